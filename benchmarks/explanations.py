"""Whether the default model's Shapley values are right, stable and quick, and whether its export gives its answers."""

from collections.abc import Iterator, Sequence
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from benchmarks.inputs import CONFIG, Inputs
from benchmarks.rows import Check, Race, release
from benchmarks.timing import once, timed
from goodsim import LandmarkClassifierCV, LandmarkRegressorCV
from goodsim.classifiers.boosters import BoosterClassifier, BoosterRegressor
from goodsim.data.examples import Examples
from goodsim.models.adopting import adopted
from goodsim.support.arrays import Floats

_STEP, _PRACTICE = "Shapley values", CONFIG["experiments"]["practice"]
_TOLERANCE, _SHUFFLED_ROWS, _SPOILT = 1e-4, 2000, 0.05


def against_catboost(inputs: Inputs, names: Sequence[str] | None = None, n: int = 10_000) -> Iterator[Race]:
    """A row for the first split of each table of `practice`, and one for the medians. Errors are in deviations."""
    if absent := [name for name in ("catboost", "onnx", "onnxruntime") if not find_spec(name)]:
        yield Race(_STEP, "practice", "CatBoost", 0.0, None, Check(False, f"install {', '.join(absent)}"))
        return
    peer, found = release("catboost"), []
    for name in names or _PRACTICE["datasets"]:
        examples, split = inputs.first_split(name)
        X, training, rng = _frame(examples), np.union1d(split.fit, split.validation), np.random.default_rng(0)
        given, new = (X.iloc[training], examples.y[training]), X.iloc[np.resize(rng.permutation(split.test), n)]
        is_number = examples.task_name == "regression"
        ours, theirs = (
            (LandmarkRegressorCV, BoosterRegressor) if is_number else (LandmarkClassifierCV, BoosterClassifier)
        )
        model, other = (ours(random_state=seed).fit(*given) for seed in (0, 1))
        seconds, values = timed(partial(model.shapley_values, new))
        rival = _catboost_seconds(theirs("catboost").fit(*given), new)
        error = _error(values.sum(axis=1) + model.expected_value_, _scores(model, new))
        export_error = _export_error(model, _spoilt(new, rng))
        rank = spearmanr(model.mean_effects_, _shuffling_effects(model, new[:_SHUFFLED_ROWS], rng)).statistic
        shared = len(np.intersect1d(*(np.argsort(-one.mean_effects_)[:5] for one in (model, other))))
        found.append((rival / seconds, seconds, rival, rank, shared))
        text = f"sum off by {error:.0e}, ONNX by {export_error:.0e}; {_agreement(rank, shared)}"
        are_exact = error <= _TOLERANCE and export_error <= _TOLERANCE
        described = f"{name}, {n:,} × {X.shape[1]}, {model.n_landmarks_} {model.family_}"
        yield Race(_STEP, described, peer, seconds, rival, Check(are_exact, text))
    (_, seconds, rival, *_), (*_, rank, shared) = sorted(found)[(len(found) - 1) // 2], np.median(found, axis=0)
    check = Check(bool(rank >= 0.85 and shared >= 4), _agreement(rank, shared))
    yield Race(_STEP, f"the median of {len(found)} tables", peer, seconds, rival, check)


def _agreement(rank: float, shared: float) -> str:
    return f"rank correlation with shuffling {rank:.2f}; two seeds share {shared:g} of the top 5"


def _frame(examples: Examples) -> pd.DataFrame:
    """The user's columns again, so that reading them counts in the time."""
    assert examples.columns is not None
    found: dict[str, Any] = {}
    for one, span in zip(examples.columns.features, examples.columns.spans, strict=True):
        found[one.name] = values = one.values(examples.X[:, span])
        if one.categories is not None:
            found[one.name] = pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(int), one.categories)
    return pd.DataFrame(found)


def _spoilt(X: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """With gaps in every column, and a category that training never saw in every column of categories."""
    X = X.mask(rng.random(X.shape) < _SPOILT)
    for name in X.select_dtypes("category"):
        X[name] = X[name].cat.add_categories("never seen").mask(rng.random(len(X)) < _SPOILT, "never seen")
    return X


def _scores(model: Any, X: pd.DataFrame) -> Floats:
    return getattr(model, "decision_function", model.predict)(X)


def _error(found: Floats, scores: Floats) -> float:
    return float((np.abs(found - scores) / scores.std(axis=0)).max())


def _shuffling_effects(model: Any, X: pd.DataFrame, rng: np.random.Generator) -> list[float]:
    """How far a score moves, on average. What several classes gain alike changes no probability."""
    scores = _scores(model, X)
    moves = (_scores(model, X.assign(**{name: X[name].array[rng.permutation(len(X))]})) - scores for name in X)
    return [np.abs(one - one.mean(axis=1, keepdims=True) if one.ndim > 1 else one).mean() for one in moves]


def _catboost_seconds(booster: Any, X: pd.DataFrame) -> float:
    """Reading the rows is left out of its time."""
    pool = import_module("catboost").Pool(booster._frame(X), cat_features=booster.model_.get_cat_feature_indices())
    return once(partial(booster.model_.get_feature_importance, pool, type="ShapValues", thread_count=1))[0]


def _export_error(estimator: Any, X: pd.DataFrame) -> float:
    exporting, model = import_module("goodsim.models.exporting"), adopted(estimator)
    session = import_module("onnxruntime").InferenceSession(exporting.exported(model).SerializeToString())
    prediction, *others = session.run(None, exporting.inputs_of(model, X))
    return _error(others[0] if others else prediction, _scores(estimator, X))
