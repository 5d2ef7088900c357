"""The default model of tables, with its whole search: against explainable boosting, on two cores, and on many rows."""

import tracemalloc
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from benchmarks.inputs import CONFIG, Inputs
from benchmarks.landmarks import N_FEATURES, N_TEST, generated, has_learned
from benchmarks.rows import Check, Race, Scale, figure, release
from benchmarks.scale import growth, one_size
from benchmarks.timing import once
from goodsim import LandmarkClassifierCV
from goodsim.protocol.estimators import build
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import PreparedSplit, prepare
from goodsim.protocol.scoring import score
from goodsim.protocol.search import search
from goodsim.protocol.suitability import method_for
from goodsim.support.cores import using_cores
from goodsim.support.errors import InputError

_STEP, _PRACTICE = "The default, whole fit", CONFIG["experiments"]["practice"]


def against_ebm(inputs: Inputs, names: Sequence[str] | None = None) -> Iterator[Race]:
    """The first split of each table of `practice`. The row shows the table with the median ratio."""
    _compile()
    try:
        build(_method("ebm"), {}, seed=0)
    except InputError as error:
        yield Race(
            _STEP, "adult", "EBM", _fitted("landmarks", _split(inputs, "adult"))[0], None, Check(False, str(error))
        )
        return
    seconds, leads = {}, []
    for name in names or _PRACTICE["datasets"]:
        split, metric = _split(inputs, name), _PRACTICE["lead_with"][name]
        seconds[name], models = zip(*(_fitted(method, split) for method in ("landmarks", "ebm")), strict=True)
        leads.append(np.subtract(*(score(model, split.test, [metric])[metric] for model in models)))
    median, described = _median(seconds)
    check = Check(bool(np.mean(leads) > -0.01), f"mean lead in AUC or R² {100 * np.mean(leads):+.2f} points")
    yield Race(_STEP, described, f"{release('interpret-core')}, 4 bags", *seconds[median], check)


def two_cores(
    inputs: Inputs, n: int = 100_000, names: Sequence[str] = ("adult", "churn", "diamonds")
) -> Iterator[Race]:
    _compile()
    X, y = generated(n)
    (two, first), (one, second) = (once(partial(LandmarkClassifierCV(n_jobs=k).fit, X, y)) for k in (2, 1))
    check = _same([np.array_equal(first.coef_, second.coef_)])
    yield Race(f"{_STEP}, two cores", f"generated, {n:,} rows × {N_FEATURES}", "one core", two, one, check)
    seconds, are_same = {}, []
    for name in names:
        split = _split(inputs, name)
        seconds[name], (first, second) = zip(*(_fitted("landmarks", split, k) for k in (2, 1)), strict=True)
        are_same.append(np.array_equal(first["model"].coef_, second["model"].coef_))
    median, described = _median(seconds)
    yield Race(f"{_STEP}, two cores", described, "one core", *seconds[median], _same(are_same))


def tenfold(_: Inputs, n: int = 10_000) -> Iterator[Scale]:
    """Memory is the fit's own."""
    _compile()
    (X, y), model, times, peaks = generated(10 * n + N_TEST), LandmarkClassifierCV(), [], []
    for size in (n, 10 * n):
        tracemalloc.start()
        times.append(once(partial(model.fit, X[:size], y[:size]))[0])
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    yield growth(_STEP, f"generated, {n:,} → {10 * n:,} rows × {N_FEATURES}", times, peaks, has_learned(model, X, y))


def million(_: Inputs, n: int = 1_000_000) -> Iterator[Scale]:
    X, y = generated(n + N_TEST)
    seconds, model = once(lambda: LandmarkClassifierCV().fit(X[:n], y[:n]))
    yield one_size(_STEP, f"generated, {n:,} rows × {N_FEATURES}", seconds, has_learned(model, X, y))


def _compile() -> None:
    for family in ("wide", "short"):
        LandmarkClassifierCV(2, family=family).fit(*generated(60))


def _method(name: str) -> Method:
    return Method.model_validate(CONFIG["methods"][name])


def _split(inputs: Inputs, name: str) -> PreparedSplit:
    return prepare(*inputs.first_split(name), seed=0)


def _fitted(name: str, split: PreparedSplit, cores: int = 1) -> tuple[float, Any]:
    method = method_for(split.training.examples.task, name, _method(name))
    with using_cores(cores):
        return once(partial(search, method, split.training))


def _median(seconds: dict[str, tuple[float, float]]) -> tuple[str, str]:
    """The table with the median ratio of the second time to the first, and its description."""
    ratios = {name: theirs / ours for name, (ours, theirs) in seconds.items()}
    median = sorted(ratios, key=ratios.__getitem__)[(len(ratios) - 1) // 2]
    spread = f"{figure(min(ratios.values()))}× to {figure(max(ratios.values()))}×"
    return median, f"{median}, the median of {len(ratios)} tables ({spread})"


def _same(are_same: list[bool]) -> Check:
    return Check(all(are_same), f"{sum(are_same)} of {len(are_same)} models are the same")
