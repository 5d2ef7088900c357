"""The default model against the pipeline's tuned RBF SVM, which predicts in float32 NumPy, as ours does in float32."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.svm import SVC

from benchmarks.default import compile_kernels, first_split, fitted, median_of
from benchmarks.inputs import CONFIG, Inputs
from benchmarks.rows import Check, Race, release
from benchmarks.timing import timed
from goodsim.support.arrays import Floats, Ints

_N_PREDICTED = 10_000
_BLOCK = 2**17  # kernel values at a time, so that they stay in the processor's cache
_AGREEMENT = 0.995
_TABLES = CONFIG["experiments"]["tabular"]["datasets"][::4]


@dataclass(frozen=True)
class _Measured:
    """Our figure and the SVM's, on one table."""

    fitting: tuple[float, float]
    predicting: tuple[float, float]
    accuracy: tuple[float, float]
    #: The share of rows on which NumPy gives libsvm's answer.
    agreement: float
    needs_doubles: bool


def small_tables(inputs: Inputs, names: Sequence[str] = _TABLES) -> Iterator[Race]:
    """Every fourth table of `tabular`. Each row shows the table with the median ratio."""
    compile_kernels()
    found = {name: _measured(inputs, name) for name in names}
    ours, theirs = np.mean([one.accuracy for one in found.values()], axis=0)
    agreement = min(one.agreement for one in found.values())
    doubles = "".join(f"; float64 on {name}" for name, one in found.items() if one.needs_doubles)
    yield Race(
        "The default, whole fit",
        *_against(f"{release('scikit-learn')}, SVC, tuned", {name: one.fitting for name, one in found.items()}),
        Check(bool(ours > theirs - 0.01), f"mean accuracy {ours:.1%} against {theirs:.1%}"),
    )
    yield Race(
        f"The default, predict {_N_PREDICTED:,} rows",
        *_against("the same SVM in float32 NumPy", {name: one.predicting for name, one in found.items()}),
        Check(agreement > _AGREEMENT, f"libsvm's answer on at least {agreement:.1%} of a table's rows{doubles}"),
    )


def large_table(inputs: Inputs) -> Iterator[Race]:
    return small_tables(inputs, ["cod-rna"])


def _against(peer: str, seconds: dict[str, tuple[float, float]]) -> tuple[str, str, float, float]:
    median, described = median_of(seconds)
    return described, peer, *seconds[median]


def _measured(inputs: Inputs, name: str) -> _Measured:
    split = first_split(inputs, name)
    (our_fit, ours), (their_fit, theirs) = (fitted(method, split) for method in ("landmarks", "rbf-svm"))
    rows = np.resize(np.random.default_rng(0).permutation(len(split.test)), _N_PREDICTED)
    X, y = split.test.X[rows], split.test.y[rows]
    our_time, our_answers = timed(partial(ours.predict, X))
    libsvms = theirs.predict(X)
    for precision in (np.float32, np.float64):  # at a large C, the weights cancel beyond single precision
        their_time, their_answers = timed(partial(_predict_in_numpy, theirs, X, precision))
        if (agreement := float(np.mean(their_answers == libsvms))) > _AGREEMENT:
            break
    return _Measured(
        (our_fit, their_fit),
        (our_time, their_time),
        (np.mean(our_answers == y), np.mean(their_answers == y)),
        agreement,
        precision is np.float64,
    )


def _predict_in_numpy(pipeline: Any, X: Floats, precision: type[np.floating]) -> np.ndarray:
    """From raw rows, as our time is."""
    return pipeline[-1].classes_[votes_of(pipeline[-1].svm_, pipeline[0].transform(X), precision)]


def votes_of(svm: SVC, X: Floats, precision: type[np.floating] = np.float32) -> Ints:
    """The number of the class that `svm.predict` gives. One matrix product makes all the exponents of a block."""
    vectors, gamma, n_classes = svm.support_vectors_, svm.gamma, len(svm.classes_)
    right = np.column_stack([2 * gamma * vectors, -gamma * (vectors**2).sum(axis=1), np.full(len(vectors), -gamma)])
    left = np.column_stack([X, np.ones(len(X)), np.einsum("ij,ij->i", X, X)]).astype(precision)
    right, weights = np.ascontiguousarray(right.T, precision), np.ascontiguousarray(svm._dual_coef_.T, precision)
    ends, height = np.cumsum([0, *svm.n_support_]), max(_BLOCK // len(vectors), 16)
    sums = np.empty((n_classes, len(X), n_classes - 1), precision)
    for start in range(0, len(X), height):
        K = left[start : start + height] @ right
        np.exp(np.maximum(K, -50, out=K), out=K)  # subnormal numbers would be slow
        for c in range(n_classes):
            sums[c, start : start + height] = K[:, ends[c] : ends[c + 1]] @ weights[ends[c] : ends[c + 1]]
    wins = np.zeros((n_classes, len(X)), np.int16)
    for (i, j), bias in zip(combinations(range(n_classes), 2), svm._intercept_, strict=True):
        is_first = sums[i, :, j - 1] + sums[j, :, i] > -bias
        wins[i] += is_first
        wins[j] += ~is_first
    return wins.argmax(axis=0)
