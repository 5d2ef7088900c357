"""From an estimator that was fitted in Python to a model that can be saved. Its training data is not at hand."""

from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import is_regressor
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from goodsim.classifiers.matcher import Matcher
from goodsim.data.columns.features import Feature
from goodsim.data.formats.table import cleaned
from goodsim.data.kinds import kind_named, kind_of
from goodsim.data.positions import Positions
from goodsim.data.schema import Schema
from goodsim.explanations import Legend, Prototype
from goodsim.landmarks.base import LandmarkModel
from goodsim.models.explaining import described
from goodsim.models.model import Model, Summary
from goodsim.models.state import shipped_classes
from goodsim.protocol.feature_map import FeatureMap
from goodsim.protocol.parts import PLAIN
from goodsim.support.arrays import dense
from goodsim.support.errors import InputError

_N_PROBES = 8
_WAY_OUT = "Fit it with `goodsim fit`, or keep it with joblib."


def adopted(given: Any) -> Model:
    """The estimator itself is left as it is."""
    *before, last = [step for _, step in given.steps] if isinstance(given, Pipeline) else [given]
    name, is_ours = type(last).__name__, shipped_classes().get(type(last).__name__) is type(last)
    if not (is_ours and hasattr(last, "predict")) or list(map(type, before)) not in ([], [FeatureMap]):
        raise InputError(
            f"save_model: it takes a classifier or regressor of goodsim, alone or after a FeatureMap, and this is "
            f"{' and then '.join(type(step).__name__ for step in (*before, last))}. {_WAY_OUT}"
        )
    check_is_fitted(last)
    if get_tags(last).input_tags.pairwise:
        raise InputError(f"save_model: this {name} takes a precomputed matrix, whose columns have no names. {_WAY_OUT}")
    if isinstance(last, Matcher) and not before:
        return _matching(last)
    first, estimator = (*before, last)[0], _bare(last)
    features, shows = _bare(first) if before else None, _shows(last, is_mapped=bool(before))
    schema, probe = _table(first, estimator) if hasattr(first, "n_features_in_") else _items(estimator)
    legend, prototypes = Legend(schema.expanded, partial(described, schema)), []
    if shows == "landmarks":
        portraits = estimator.describe()
        for one, text in zip(portraits, estimator.fitted_.texts(portraits, legend), strict=True):
            prototypes.append(Prototype(speaks_for=str(one.label), weight=one.weight, attends_to=text))
    elif shows == "linear":
        for row, item in zip(estimator.landmark_indices_, estimator.landmarks_, strict=True):
            content = "(mapped)" if before else legend.described(item.toarray().ravel() if issparse(item) else item)
            prototypes.append(Prototype(place=f"row {row}", label="?", content=content))
    settings = getattr(last, "best_params_", None) or last.get_params(deep=False)
    summary = _summary("regression" if is_regressor(last) else "classification", last, shows, settings, prototypes)
    return Model(schema, features, estimator, summary, probe, None)


def _matching(matcher: Matcher) -> Model:
    if matcher.kind_ not in ("strings", "trees"):
        raise InputError("save_model: a model file reads pairs of strings or trees. Keep this Matcher with joblib.")
    features, items = [Feature("query"), Feature("item")], kind_named(matcher.kind_)
    probe = items.sample(np.arange(2 * _N_PROBES) % 2, np.random.default_rng(0)).reshape(-1, 2)
    summary = _summary("matching", matcher, PLAIN, matcher.get_params(), [])
    return Model(Schema(kind=matcher.kind_, features=features, is_paired=True), None, matcher, summary, probe, None)


def _summary(task: str, estimator: Any, shows: str, settings: dict[str, Any], prototypes: list[Prototype]) -> Summary:
    return Summary(
        task_name=task,
        method=type(estimator).__name__,
        classifier=shows,
        parameters={key: value for key, value in settings.items() if isinstance(value, str | int | float)},
        n_train=None,
        delta=0.05,
        converged=getattr(getattr(estimator, "convergence_", None), "converged", True),
        prototypes=prototypes,
    )


def _shows(estimator: Any, *, is_mapped: bool) -> str:
    """Which sort of explanation it has. Landmarks among mapped rows say nothing in the user's units."""
    if isinstance(estimator, LandmarkModel):
        return PLAIN if is_mapped else "landmarks"
    return "linear" if hasattr(estimator, "prototypes") else "knn" if hasattr(estimator, "explanation") else PLAIN


def _bare(estimator: Any) -> Any:
    """A copy that takes arrays, without what served only to fit it, such as the rows that were offered as landmarks."""
    bare = copy(estimator)
    for name in ("feature_names_in_", "_sklearn_output_config"):
        vars(bare).pop(name, None)
    for name in {"landmarks", "random_state"} & vars(bare).keys():
        if not isinstance(getattr(bare, name), int):
            setattr(bare, name, None)
    return bare


def _table(first: Any, estimator: Any) -> tuple[Schema, np.ndarray]:
    """Columns without names are counted from 1, as in a file with no header."""
    width, rng = first.n_features_in_, np.random.default_rng(0)
    names = list(map(cleaned, getattr(first, "feature_names_in_", map(str, range(1, width + 1)))))
    positions = (
        None if hasattr(first, "feature_names_in_") else Positions(width=width, target=None, classes=[], first="whole")
    )
    features = list(map(Feature, names))
    if columns := getattr(first, "columns_", None):  # in a model, the schema encodes the rows
        features = [replace(one, name=name) for one, name in zip(columns.features, names, strict=True)]
        estimator.fitted_ = copy(first.fitted_)
        estimator.fitted_.columns = replace(columns, features=features, is_numbered=False, takes_encoded=True)
        estimator.n_features_in_ = width = len(columns.slots)
    probe, rows = rng.random((_N_PROBES, width)), vars(estimator).get("landmarks_", np.empty(0))
    if get_tags(first).input_tags.allow_nan:  # gaps become medians, which keeps the rows near the data
        probe[rng.random(probe.shape) > 2 / (width + 2)] = np.nan
    elif np.shape(rows)[1:] == (width,) and rows.shape[0] > 1:
        probe = kind_named("vectors").made_up(dense(rows[:100]), _N_PROBES, rng)
    return Schema(kind="vectors", features=[one for one in features if one.slots], positions=positions), probe


def _items(estimator: Any) -> tuple[Schema, np.ndarray]:
    """It is tested on items that it holds anyway."""
    is_learned = isinstance(estimator, LandmarkModel)
    items: Any = estimator.fitted_.probes(_N_PROBES) if is_learned else getattr(estimator, "landmarks_", None)
    kind = kind_of(items) if items is not None and len(items) else None
    if not kind or not all(isinstance(item, kind.item_type) for item in items):
        raise InputError(
            f"save_model: a model file reads tables, strings, trees or series, and this {type(estimator).__name__} "
            f"holds none that shows which it takes. Lists of tokens are none of those. {_WAY_OUT}"
        )
    probe = items[:_N_PROBES]
    return Schema(kind=kind.name, features=[Feature("item")], details=kind.details_of(probe)), probe
