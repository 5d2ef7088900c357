"""The default model of tables, with its whole search: against explainable boosting, on two cores, and on many rows."""

import time
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.datasets import make_classification

from benchmarks.inputs import CONFIG, Inputs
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
from goodsim.support.arrays import Floats, Ints
from goodsim.support.cores import using_cores
from goodsim.support.errors import InputError

_STEP, _PRACTICE = "The default, whole fit", CONFIG["experiments"]["practice"]
N_FEATURES, N_TEST = 20, 10_000


def against_ebm(inputs: Inputs, names: Sequence[str] = _PRACTICE["datasets"][::3]) -> Iterator[Race]:
    """The first split of every third table of `practice`. The row shows the table with the median ratio."""
    compile_kernels()
    try:
        build(_method("ebm"), {}, seed=0)
    except InputError as error:
        yield Race(
            _STEP, "adult", "EBM", fitted("landmarks", first_split(inputs, "adult"))[0], None, Check(False, str(error))
        )
        return
    seconds, leads = {}, []
    for name in names:
        split, metric = first_split(inputs, name), _PRACTICE["lead_with"][name]
        seconds[name], models = zip(*(fitted(method, split) for method in ("landmarks", "ebm")), strict=True)
        leads.append(np.subtract(*(score(model, split.test, [metric])[metric] for model in models)))
    median, described = median_of(seconds)
    check = Check(bool(np.mean(leads) > -0.01), f"mean lead in AUC or R² {100 * np.mean(leads):+.2f} points")
    yield Race(_STEP, described, f"{release('interpret-core')}, 4 bags", *seconds[median], check)


def two_cores(
    inputs: Inputs, n: int = 100_000, names: Sequence[str] = ("adult", "churn", "diamonds")
) -> Iterator[Race]:
    """By the clock on the wall, since CPU time adds up over the cores."""
    compile_kernels()
    X, y = generated(n)
    fits = (partial(LandmarkClassifierCV(n_jobs=k).fit, X, y) for k in (2, 1))
    (two, first), (one, second) = (once(fit, time.perf_counter) for fit in fits)
    check = _same([np.array_equal(first.coef_, second.coef_)])
    yield Race(f"{_STEP}, two cores", f"generated, {n:,} rows × {N_FEATURES}", "one core", two, one, check)
    seconds, are_same = {}, []
    for name in names:
        split = first_split(inputs, name)
        runs = (fitted("landmarks", split, k, time.perf_counter) for k in (2, 1))
        seconds[name], (first, second) = zip(*runs, strict=True)
        are_same.append(np.array_equal(first["model"].coef_, second["model"].coef_))
    median, described = median_of(seconds)
    yield Race(f"{_STEP}, two cores", described, "one core", *seconds[median], _same(are_same))


def tenfold(_: Inputs, n: int = 10_000) -> Iterator[Scale]:
    """Memory is the fit's own."""
    compile_kernels()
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


def generated(n: int) -> tuple[Floats, Ints]:
    X, y = make_classification(n, N_FEATURES, n_informative=10, n_clusters_per_class=4, flip_y=0.05, random_state=0)
    return np.ascontiguousarray(X), y


def has_learned(model: LandmarkClassifierCV, X: Floats, y: Ints) -> Check:
    accuracy = model.score(X[-N_TEST:], y[-N_TEST:])
    return Check(bool(accuracy > 0.75), f"accuracy {accuracy:.1%}, two equal classes")


def compile_kernels() -> None:
    for family in ("wide", "short"):
        LandmarkClassifierCV(2, family=family).fit(*generated(60))


def _method(name: str) -> Method:
    return Method.model_validate(CONFIG["methods"][name])


def first_split(inputs: Inputs, name: str) -> PreparedSplit:
    return prepare(*inputs.first_split(name), seed=0)


def fitted(
    name: str, split: PreparedSplit, cores: int = 1, clock: Callable[[], float] = time.process_time
) -> tuple[float, Any]:
    method = method_for(split.training.examples.task, name, _method(name))
    with using_cores(cores):
        return once(partial(search, method, split.training), clock)


def median_of(seconds: dict[str, tuple[float, float]]) -> tuple[str, str]:
    """The table with the median ratio of the second time to the first, and its description."""
    ratios = {name: theirs / ours for name, (ours, theirs) in seconds.items()}
    median = sorted(ratios, key=ratios.__getitem__)[(len(ratios) - 1) // 2]
    spread = f"{figure(min(ratios.values()))}× to {figure(max(ratios.values()))}×"
    return median, f"{median}, the median of {len(ratios)} tables ({spread})" if len(ratios) > 1 else median


def _same(are_same: list[bool]) -> Check:
    return Check(all(are_same), f"{sum(are_same)} of {len(are_same)} models are the same")
