"""Tune one method as the pipeline does on one split, and test the very model that is kept."""

import traceback
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from goodsim.data.features import FeatureMap
from goodsim.data.formats.table import number_as_text
from goodsim.data.labelled import Labelled
from goodsim.data.loading import Examples
from goodsim.data.schema import Schema
from goodsim.data.spec import SplitPolicy
from goodsim.data.splits import make_split
from goodsim.experiment.config import Method
from goodsim.experiment.methods import build, is_similarity
from goodsim.experiment.stages import prepare
from goodsim.experiment.tuning import Tuner, has_converged
from goodsim.models.model import Model, Prototype, Summary
from goodsim.support.errors import InputError
from goodsim.theory.certificates import binomial_bound
from goodsim.theory.checks import require_probabilities

_PROBE_ROWS = 8


@dataclass
class _ReportingTuner(Tuner):
    on_fit: Callable[[], None] = lambda: None

    def _fit_estimator(self, *arguments: Any, **options: Any) -> Any:
        estimator = super()._fit_estimator(*arguments, **options)
        self.on_fit()
        return estimator


def count_fits(method: Method, kind: str) -> int:
    return len(method.points()) * (len(method.spaces) if kind == "vectors" else 1) + 1


def fit_model(
    data: Labelled,
    name: str,
    method: Method,
    *,
    test: float = 0.3,
    delta: float = 0.05,
    seed: int = 0,
    on_fit: Callable[[], None] = lambda: None,
) -> Model:
    """The method's first classifier, fitted on all rows but a random share `test`."""
    require_probabilities(test=test, delta=delta)
    if not is_similarity(build(method, method.points()[0], seed)):
        raise InputError(f'"{name}" is a plain classifier, which a model file cannot hold. Choose a similarity.')
    method = method.model_copy(update={"classifiers": method.classifiers[:1]})
    examples = Examples(data.X, data.y, indicators=data.schema.indicators)
    split = make_split(examples, SplitPolicy(test=test), seed)
    rows = np.concatenate([split.fit, split.validation])
    X, schema = examples.as_known_from(rows), data.schema.seen_in(data.X[rows])
    with threadpool_limits(1):  # as in the pipeline, so that the numbers do not depend on the machine's cores
        training = prepare(examples, split, seed).training
        try:
            (choice,) = _ReportingTuner(method, seed, on_fit=on_fit).fit(training).values()
        except InputError:
            raise
        except Exception as error:  # the user's method may raise anything
            frame = traceback.extract_tb(error.__traceback__)[-1]
            raise InputError(
                f"{name} failed at {frame.filename}, line {frame.lineno}, with {type(error).__name__}: {error}. "
                "Mend it with the help of `goodsim check`, or choose another method."
            ) from error
        features = None if choice.space == "raw" else FeatureMap(choice.space, random_state=seed).fit(X[rows])
        whole = choice.model if features is None else make_pipeline(features, choice.model)
        n_errors = int((whole.predict(X[split.test]) != data.y[split.test]).sum())
    places = [f"{table.path.name}, {table.unit} {line}" for table in data.tables for line in table.lines]
    kept = rows[choice.model.landmark_indices_] if hasattr(choice.model, "coef_") else rows[:0]
    summary = Summary(
        method=name,
        classifier=method.classifiers[0],
        parameters=choice.parameters,
        n_train=len(rows),
        n_test=len(split.test),
        accuracy=1 - n_errors / len(split.test),
        majority_accuracy=float(np.mean(data.y[split.test] == Counter(data.y[rows]).most_common(1)[0][0])),
        delta=delta,
        certificate=binomial_bound(n_errors, len(split.test), delta),
        converged=bool(has_converged(choice.model) and has_converged(choice.similarity)),
        prototypes=[
            Prototype(place=places[row], label=str(data.y[row]), content=_described(schema, X[row])) for row in kept
        ],
    )
    return Model(schema, features, choice.model, summary, X[rows[:_PROBE_ROWS]])


def _described(schema: Schema, row: Any) -> str:
    if schema.kind != "vectors":
        return str(row)
    return ", ".join(
        f"{name}={number_as_text(value) or '?'}" if category is None else f"{name}={category}"
        for (name, category), value in zip(schema.expanded, row.tolist(), strict=True)
        if category is None or value
    )
