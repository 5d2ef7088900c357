"""LMNN and ITML against pylmnn and metric-learn. One function here scores both sides' maps."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.inputs import Inputs, label
from benchmarks.peers import PeerUnavailableError, run_peer
from benchmarks.rows import Check, Race, no_worse
from benchmarks.timing import timed
from goodsim import ITML, LMNN
from goodsim.support.arrays import Floats, Ints

_DATASETS = ("splice", "svmguide1")
_LMNN_PEERS = (("pylmnn", "pylmnn_lmnn", 3, 20.0), ("metric-learn", "metric_learn_lmnn", 30, 40.0))
_SLACK = 1.0  # the default of both


def lmnn(inputs: Inputs) -> Iterator[Race]:
    for name in _DATASETS:
        X, y = inputs.vectors(name)
        seconds, fitted = timed(partial(LMNN().fit, X, y), partial(LMNN(tol=0.1).fit, X[:, :4], y))
        for peer, task, target, cap in _LMNN_PEERS:
            try:
                answer = run_peer(peer, inputs.cache, task, X=X, y=y, cap=cap)
            except PeerUnavailableError as error:
                yield Race("LMNN", label(name, X), peer, target, seconds, None, Check(False, str(error)))
                continue
            maps = fitted.components_, np.array(answer["components"])
            ours, theirs = (_lmnn_loss(X @ components.T, y, fitted.targets_) for components in maps)
            yield Race(
                "LMNN", label(name, X), f"{peer} {answer['version']}", target, seconds, answer["seconds"],
                no_worse([ours], [theirs], 0), answer["capped"],
            )  # fmt: skip


def itml(inputs: Inputs) -> Iterator[Race]:
    for name in _DATASETS:
        X, y = inputs.vectors(name)
        bounds = ITML(_SLACK).fit(X, y).bounds_
        seconds, fitted = timed(partial(ITML(_SLACK, bounds=bounds).fit, X, y))
        pairs, signs = X[fitted.pairs_], y[fitted.pairs_].prod(axis=1)
        try:
            answer = run_peer(
                "metric-learn", inputs.cache, "metric_learn_itml", pairs=pairs, signs=signs, bounds=bounds, slack=_SLACK
            )
        except PeerUnavailableError as error:
            yield Race("ITML", label(name, X), "metric-learn", 10, seconds, None, Check(False, str(error)))
            continue
        maps = fitted.components_, np.array(answer["components"])
        ours, theirs = (_itml_objective(components, pairs, signs, bounds) for components in maps)
        check = no_worse([ours], [theirs], 1e-6, fitted.convergence_.gap)
        yield Race("ITML", label(name, X), f"metric-learn {answer['version']}", 10, seconds, answer["seconds"], check)


def _lmnn_loss(mapped: Floats, y: Floats, targets: Ints) -> float:
    distances = cdist(mapped, mapped, "sqeuclidean")
    near = np.take_along_axis(distances, targets, axis=1)
    pushes = sum(np.maximum(0, 1 + column[:, None] - distances)[y[:, None] != y].sum() for column in near.T)
    return float(near.sum() + pushes) / 2


def _itml_objective(components: Floats, pairs: Floats, signs: Floats, bounds: tuple[float, float]) -> float:
    ratios = (((pairs[:, 0] - pairs[:, 1]) @ components.T) ** 2).sum(axis=1) / np.where(signs > 0, *bounds)
    broken, A = ratios[signs * (ratios - 1) > 0], components.T @ components
    return float(np.trace(A) - np.linalg.slogdet(A)[1] - len(A) + _SLACK * (broken - np.log(broken) - 1).sum())
