"""LMNN and ITML against pylmnn and metric-learn. One function here scores both sides' maps."""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.exceptions import ConvergenceWarning

from benchmarks.inputs import Inputs, label
from benchmarks.peers import PeerUnavailableError, run_peer
from benchmarks.rows import Check, Race, duration, no_worse
from benchmarks.timing import once, timed
from goodsim import ITML, LMNN, Matcher
from goodsim.support.arrays import Floats, Ints

_DATASETS = ("splice", "svmguide1")
_CAP = 15.0
# pylmnn's default of 50 steps stops well short of the optimum, so it also runs with metric-learn's 1,000.
_LMNN_PEERS = (
    ("pylmnn", "pylmnn_lmnn", 50),
    ("pylmnn", "pylmnn_lmnn", 1000),
    ("metric-learn", "metric_learn_lmnn", 1000),
)
_SLACK = 1.0  # the default of both


def lmnn(inputs: Inputs) -> Iterator[Race]:
    warnings.simplefilter("ignore", ConvergenceWarning)
    for name in _DATASETS:
        X, y = inputs.vectors(name)
        X /= (
            X.std()
        )  # the optimum ignores the scale, but metric-learn's default step is far too short for the unit ball
        LMNN(max_iter=50).fit(X[:, :4], y)
        converged_seconds, converged = once(partial(LMNN().fit, X, y))
        for peer, task, steps in _LMNN_PEERS:
            try:
                answer = run_peer(peer, inputs.cache, task, X=X, y=y, steps=steps, cap=_CAP)
            except PeerUnavailableError as error:
                yield Race("LMNN", label(name, X), peer, converged_seconds, None, Check(False, str(error)))
                continue
            theirs = _lmnn_loss(X @ np.array(answer["components"]).T, y, converged.targets_)
            seconds, fitted = timed(partial(_cheapest_to_reach(theirs, X, y).fit, X, y), warm_up=lambda: None)
            check = no_worse([_lmnn_loss(fitted.transform(X), y, fitted.targets_)], [theirs], 0)
            whole = (
                f"{converged.convergence_.objective / theirs - 1:+.1e} at convergence, in {duration(converged_seconds)}"
            )
            yield Race(
                "LMNN, to the peer's loss", label(name, X), f"{peer} {answer['version']}, up to {steps:,} steps",
                seconds, answer["seconds"], Check(check.passed, f"{check.text}; {whole}"), answer["capped"],
            )  # fmt: skip


def _cheapest_to_reach(loss: float, X: Floats, y: Floats) -> LMNN:
    """The first of a rising series of step limits that reaches the loss, or else a fit to convergence."""
    for steps in (5, 10, 15, 20, 30, 40, 60, 80, 120, 160, 240):
        if LMNN(max_iter=steps).fit(X, y).convergence_.objective <= loss:
            return LMNN(max_iter=steps)
    return LMNN()


def itml(inputs: Inputs) -> Iterator[Race]:
    for name in _DATASETS:
        X, y = inputs.vectors(name)
        drawn = ITML(_SLACK).fit(X, y)
        pairs, signs, bounds = X[drawn.pairs_], y[drawn.pairs_].prod(axis=1), drawn.bounds_
        seconds, matcher = timed(partial(Matcher(ITML(_SLACK, bounds=bounds)).fit, pairs, signs))
        fitted = matcher.similarity_
        try:
            answer = run_peer(
                "metric-learn", inputs.cache, "metric_learn_itml", pairs=pairs, signs=signs, bounds=bounds, slack=_SLACK
            )
        except PeerUnavailableError as error:
            yield Race("ITML", label(name, X), "metric-learn", seconds, None, Check(False, str(error)))
            continue
        maps = fitted.components_, np.array(answer["components"])
        ours, theirs = (_itml_objective(components, pairs, signs, bounds) for components in maps)
        check = no_worse([ours], [theirs], 1e-6, fitted.convergence_.gap)
        ours, theirs = (components.T @ components for components in maps)
        check = Check(
            check.passed, f"{check.text}; metrics differ by {np.linalg.norm(ours - theirs) / np.linalg.norm(ours):.0e}"
        )
        yield Race("ITML", label(name, X), f"metric-learn {answer['version']}", seconds, answer["seconds"], check)


def _lmnn_loss(mapped: Floats, y: Floats, targets: Ints) -> float:
    distances = cdist(mapped, mapped, "sqeuclidean")
    near = np.take_along_axis(distances, targets, axis=1)
    pushes = sum(np.maximum(0, 1 + column[:, None] - distances)[y[:, None] != y].sum() for column in near.T)
    return float(near.sum() + pushes) / 2


def _itml_objective(components: Floats, pairs: Floats, signs: Floats, bounds: tuple[float, float]) -> float:
    ratios = (((pairs[:, 0] - pairs[:, 1]) @ components.T) ** 2).sum(axis=1) / np.where(signs > 0, *bounds)
    broken, A = ratios[signs * (ratios - 1) > 0], components.T @ components
    return float(np.trace(A) - np.linalg.slogdet(A)[1] - len(A) + _SLACK * (broken - np.log(broken) - 1).sum())
