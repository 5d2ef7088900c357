"""Learned landmarks against the tuned RBF SVM on the tables of the `tabular` experiment, and on many rows."""

import tracemalloc
import warnings
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from benchmarks.inputs import CONFIG, Inputs
from benchmarks.rows import Check, Race, Scale, figure, release
from benchmarks.scale import growth, one_size
from benchmarks.timing import once, timed
from goodsim import FeatureMap, LandmarkClassifier, LandmarkClassifierCV
from goodsim.support.arrays import Floats, Ints

_MOST_ROWS, _MOST_TUNING_ROWS, _N_PREDICTED = 3000, 5000, 10_000
_N_LANDMARKS, N_FEATURES, N_TEST = 32, 20, 10_000


def against_svm(inputs: Inputs, names: Sequence[str] | None = None) -> Iterator[Race]:
    """Each row shows the table with the median ratio. The SVM is given scaled rows, and the landmarks raw ones."""
    LandmarkClassifierCV(2, family="wide").fit(*generated(60))
    found = {name: _one_table(inputs, name) for name in names or CONFIG["experiments"]["tabular"]["datasets"]}
    accuracy, brier = (np.mean([table[key] for table in found.values()], axis=0) for key in ("accuracy", "brier"))
    check = Check(
        bool(accuracy[0] > accuracy[1] - 0.01 and brier[0] <= brier[1]),
        f"mean accuracy {accuracy[0]:.1%} against {accuracy[1]:.1%}; "
        f"Brier loss {brier[0]:.3f} against {brier[1]:.3f} with Platt scaling",
    )
    for key, step, peer in (
        ("search", "Landmarks, whole search", "SVC, 16 points × 3 folds"),
        ("predict", f"Landmarks, predict {_N_PREDICTED:,} rows", "SVC.predict"),
    ):
        ratios = {name: table[key][1] / table[key][0] for name, table in found.items()}
        median = sorted(ratios, key=ratios.__getitem__)[(len(ratios) - 1) // 2]
        spread = f"{figure(min(ratios.values()))}× to {figure(max(ratios.values()))}×"
        described = f"{median}, the median of {len(ratios)} tables ({spread})"
        yield Race(step, described, f"{release('scikit-learn')}, {peer}", *found[median][key], check)


def _one_table(inputs: Inputs, name: str) -> dict[str, tuple[float, float]]:
    """Our figure and the SVM's, for each measure."""
    examples, split = inputs.first_split(name)
    train = np.concatenate([split.fit, split.validation])[:_MOST_ROWS]
    raw, y = examples.as_known_from(train), examples.y
    scaled = FeatureMap("standard", indicators=examples.indicators_known_from(train)).fit(raw[train]).transform(raw)
    svm_seconds, svm = once(partial(_tuned_svm, scaled[train], y[train]))
    seconds, ours = once(lambda: LandmarkClassifierCV(_tenth_of(svm), family="wide").fit(raw[train], y[train]))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)  # its successor lacks libsvm's coupling of pairs of classes
        platt = clone(svm).set_params(probability=True, random_state=0).fit(scaled[train], y[train])
    many = np.resize(split.test, _N_PREDICTED)
    return {
        "search": (seconds, svm_seconds),
        "predict": (timed(partial(ours.predict, raw[many]))[0], once(partial(svm.predict, scaled[many]))[0]),
        "accuracy": (ours.score(raw[split.test], y[split.test]), svm.score(scaled[split.test], y[split.test])),
        "brier": (_brier(ours, raw[split.test], y[split.test]), _brier(platt, scaled[split.test], y[split.test])),
    }


def whole_tables(inputs: Inputs) -> Iterator[Race]:
    """All of letter, with its usual last 4,000 rows to test, and COD-RNA with its given split."""
    for name in ("letter", "cod-rna"):
        examples, split = inputs.first_split(name)
        raw, y, train, test = examples.X, examples.y, np.concatenate([split.fit, split.validation]), split.test
        if name == "letter":
            train, test = np.split(np.arange(len(y)), [len(y) - 4000])
        scaled = FeatureMap("standard").fit(raw[train]).transform(raw)
        svm_seconds, svm = once(partial(_tuned_svm, scaled[train], y[train]))
        seconds, ours = once(partial(LandmarkClassifierCV(_tenth_of(svm), family="wide").fit, raw[train], y[train]))
        our_time, accuracy = once(partial(ours.score, raw[test], y[test]))
        svm_time, svm_accuracy = once(partial(svm.score, scaled[test], y[test]))
        check = Check(
            bool(accuracy > svm_accuracy - 0.02),
            f"accuracy {accuracy:.2%} with {ours.n_landmarks_:,} landmarks, "
            f"against {svm_accuracy:.2%} with {len(svm.support_):,} support vectors",
        )
        peer = f"{release('scikit-learn')}, SVC"
        tuned = f"{peer}, tuned on {_MOST_TUNING_ROWS:,} rows"
        yield Race("Landmarks, whole search", f"{name}, {len(train):,} rows", tuned, seconds, svm_seconds, check)
        yield Race("Landmarks, predict", f"{name}, {len(test):,} rows", peer, our_time, svm_time, check)


def _tuned_svm(X: Floats, y: np.ndarray) -> SVC:
    grid = {"C": [0.3, 3, 30, 300], "gamma": np.array([0.06, 0.25, 1, 4]) / X.shape[1]}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        search = GridSearchCV(SVC(), grid, cv=3, refit=False).fit(X[:_MOST_TUNING_ROWS], y[:_MOST_TUNING_ROWS])
    return SVC(**search.best_params_).fit(X, y)


def _tenth_of(svm: SVC) -> int:
    return max(2 * len(svm.classes_), len(svm.support_) // 10)


def _brier(model: SVC | LandmarkClassifierCV, X: Floats, y: np.ndarray) -> float:
    """Summed over the classes, those that the model has not seen included."""
    truth = y[:, None] == model.classes_
    return float(np.mean(np.sum((model.predict_proba(X) - truth) ** 2, axis=1) + ~truth.any(axis=1)))


def tenfold(_: Inputs, n: int = 20_000) -> Iterator[Scale]:
    """One fit, since the search samples its rows and would flatter the ratios. Memory is the fit's own."""
    X, y = generated(10 * n + N_TEST)
    model = LandmarkClassifier(_N_LANDMARKS).fit(X[:200], y[:200])
    times, peaks = [], []
    for size in (n, 10 * n):
        tracemalloc.start()
        times.append(once(partial(model.fit, X[:size], y[:size]))[0])
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    described = f"generated, {n:,} → {10 * n:,} rows × {N_FEATURES}"
    yield growth(f"{_N_LANDMARKS} landmarks, fit", described, times, peaks, has_learned(model, X, y))


def million(_: Inputs, n: int = 1_000_000) -> Iterator[Scale]:
    X, y = generated(n + N_TEST)
    seconds, model = once(lambda: LandmarkClassifierCV(_N_LANDMARKS, family="wide").fit(X[:n], y[:n]))
    described = f"generated, {n:,} rows × {N_FEATURES}"
    yield one_size(f"{_N_LANDMARKS} landmarks, whole search", described, seconds, has_learned(model, X, y))


def generated(n: int) -> tuple[Floats, Ints]:
    X, y = make_classification(n, N_FEATURES, n_informative=10, n_clusters_per_class=4, flip_y=0.05, random_state=0)
    return np.ascontiguousarray(X), y


def has_learned(model: LandmarkClassifier | LandmarkClassifierCV, X: Floats, y: Ints) -> Check:
    accuracy = model.score(X[-N_TEST:], y[-N_TEST:])
    return Check(bool(accuracy > 0.75), f"accuracy {accuracy:.1%}, two equal classes")
