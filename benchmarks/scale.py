"""Large runs of goodsim alone. Each has a process to itself, so that the peak memory is its own."""

import resource
import sys
import tracemalloc
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from benchmarks.inputs import Inputs, generated_vectors, signs
from benchmarks.rows import Check, Scale, duration, figure, megabytes
from benchmarks.timing import once, timed
from goodsim import GESL, SLLC, Cosine, FeatureMap, NeighborsClassifier, SparseLinearClassifier
from goodsim.solvers.result import Convergence

_N_TRAIN, _N_TEST = 59_535, 271_617  # COD-RNA's sizes
_SIMILARITIES = {"KI": Cosine(), "SLLC": SLLC()}


def tenfold(_: Inputs) -> Iterator[Scale]:
    """The feature map is left out and memory is the fit's own, because fixed costs would flatter both ratios."""
    raw, y = generated_vectors(10 * _N_TRAIN)
    X = FeatureMap(max_rows=500).fit_spaces(raw, ("kpca-ball",))["kpca-ball"]
    for name, similarity in _SIMILARITIES.items():
        times, peaks, reports = [], [], []
        for n in (_N_TRAIN, 10 * _N_TRAIN):
            fit = partial(SparseLinearClassifier(similarity).fit, X[:n], y[:n])
            tracemalloc.start()
            fit()  # the first call also loads the kernels
            tracemalloc.reset_peak()
            held = tracemalloc.get_traced_memory()[0]
            fit()
            peaks.append(tracemalloc.get_traced_memory()[1] - held)
            tracemalloc.stop()
            seconds, model = timed(fit, warm_up=lambda: None)
            times.append(seconds)
            reports += _reports(model)
        described = f"generated, {_N_TRAIN:,} → {len(X):,} rows × {X.shape[1]}"
        yield growth(f"{name}, linear classifier, fit", described, times, peaks, _converged(reports))


def full_size(_: Inputs) -> Iterator[Scale]:
    """Each row's memory is the process's peak so far."""
    raw, y = generated_vectors(_N_TRAIN + _N_TEST)
    features, described = FeatureMap(), f"generated, {_N_TRAIN:,} rows to fit and {_N_TEST:,} to predict"
    seconds, (train, test) = once(
        lambda: (features.fit_spaces(raw[:_N_TRAIN], ("kpca-ball",))["kpca-ball"], features.transform(raw[_N_TRAIN:]))
    )
    finite = bool(np.isfinite(test).all())
    yield one_size("Feature map", described, seconds, Check(finite, f"{test.shape[1]} components"))
    majority = max(np.mean(y[_N_TRAIN:] > 0), np.mean(y[_N_TRAIN:] < 0))

    def predictions(model: Any) -> np.ndarray:
        return np.asarray(model.fit(train, y[:_N_TRAIN]).predict(test))

    for name, similarity in _SIMILARITIES.items():
        for kind, model in (("linear", SparseLinearClassifier(similarity)), ("3-NN", NeighborsClassifier(similarity))):
            model.fit(train[:10_000], y[:10_000]).predict(test[:10])
            seconds, predicted = once(partial(predictions, model))
            accuracy = np.mean(predicted == y[_N_TRAIN:])
            passed = bool(accuracy > majority) and all(report.converged for report in _reports(model))
            check = Check(passed, f"accuracy {accuracy:.1%}, larger class {majority:.1%}")
            yield one_size(f"{name}, {kind} classifier, fit and predict", described, seconds, check)


def many_pairs(inputs: Inputs) -> Iterator[Scale]:
    examples, _ = inputs.first_split("words")
    GESL().fit(examples.X[::20], examples.y[::20])
    seconds, fitted = once(lambda: GESL(n_partners=2_000_000 // len(examples.y)).fit(examples.X, examples.y))
    yield one_size("GESL, fit", f"words, {len(fitted.pairs_):,} pairs", seconds, _converged([fitted.convergence_]))


def many_features(_: Inputs) -> Iterator[Scale]:
    n, d, per_row = 20_000, 100_000, 50
    rng = np.random.default_rng(0)
    # Frequent and rare features, as with words in text.
    columns = (d ** rng.random(n * per_row)).astype(int)
    X = normalize(sparse.csr_array((np.ones(len(columns)), (np.repeat(np.arange(n), per_row), columns)), shape=(n, d)))
    scores = X @ rng.normal(size=d) + rng.normal(scale=0.3, size=n)
    y = signs(scores > np.median(scores))
    SLLC().fit(X[:200], y[:200])
    seconds, fitted = once(lambda: SLLC().fit(X, y))
    yield one_size("SLLC, fit", f"generated, sparse, {n:,} rows × {d:,}", seconds, _converged([fitted.convergence_]))


def _peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _reports(model: Any) -> list[Convergence]:
    return [part.convergence_ for part in (model, model.similarity_) if hasattr(part, "convergence_")]


def _converged(reports: list[Convergence]) -> Check:
    return Check(all(report.converged for report in reports), f"gap {max(report.gap for report in reports):.0e}")


def one_size(run: str, described: str, seconds: float, check: Check) -> Scale:
    return Scale(run, described, duration(seconds), megabytes(_peak_bytes()), check)


def growth(run: str, described: str, times: list[float], peaks: list[int], check: Check) -> Scale:
    time = f"{duration(times[0])} → {duration(times[1])} ({figure(times[1] / times[0])}×)"
    memory = f"{megabytes(peaks[0])} → {megabytes(peaks[1])} ({figure(peaks[1] / peaks[0])}×)"
    return Scale(run, described, time, memory, check)
