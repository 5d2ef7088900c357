"""Evaluate one method on one split: search on the training rows, score on the test rows, and write it down."""

import errno
import math
import os
import time
import traceback
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from goodsim.classifiers.maps import as_landmarks
from goodsim.protocol.choice import Choice, TunedPipeline
from goodsim.protocol.estimators import convergence_of, predictor_names
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import PreparedSplit
from goodsim.protocol.records import Record, pack_bits
from goodsim.protocol.rows import Rows
from goodsim.protocol.scores import Answers
from goodsim.protocol.scoring import Scores, score, worse_of
from goodsim.protocol.search import Search
from goodsim.support.errors import InputError, MemoryLimitError

_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.ESTALE)
_MAP_POINTS = 300
_MAP_LANDMARKS = 2000
_MOST_PROTOTYPES, _MOST_SYMBOLS = 20, 30


def evaluate(
    method: Method,
    prepared: PreparedSplit,
    solver: str = "fast",
    *,
    keep_errors: bool = False,
    keep_map: bool = False,
    keep_predictions: bool = False,
    metrics: Sequence[str] = (),
    rival_cost: int | None = None,
    on_progress: Callable[[float], None] = lambda fits: None,
) -> list[Record]:
    """A record for each classifier. A method's failure is recorded, so that it stays visible and stops nothing else."""
    started, task = time.process_time(), prepared.training.examples.task
    metrics = list(dict.fromkeys([*metrics, task.default_metric]))
    has_classes = bool(task.classes(prepared.training.examples.y))  # the errors, the map and the path are of classes
    keep_errors, keep_map, keep_path = (has_classes and kept for kept in (keep_errors, keep_map, method.keep_path))
    keep_errors &= prepared.test.weights is None  # the tests that use them count every row once
    try:
        search = Search(method, prepared.training, metrics[0], solver, on_progress, rival_cost)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ConvergenceWarning)
            pipelines = search.run()
        started += search.rival_seconds
        # Ours both warn and report; scikit-learn's only warn.
        n_warnings = sum(issubclass(item.category, ConvergenceWarning) for item in caught)
        for message in dict.fromkeys(str(item.message) for item in caught):
            print(f"seed {prepared.seed}: {message}", flush=True)
        records: list[Record] = [
            {"classifier": name, "unconverged_fits": max(search.unconverged_fits, n_warnings)}
            | _tested(pipeline, prepared, metrics, keep_errors, keep_predictions)
            for name, pipeline in pipelines.items()
        ]
        for record, pipeline in zip(records, pipelines.values(), strict=True):
            if keep_map and record["classifier"] == "linear":
                record["details"]["map"] = _projected_map(pipeline.choice_, prepared.test)
            if keep_path and record["classifier"] == "linear":
                record["details"]["path"] = _scored_path(pipeline.choice_, prepared.test)
    except Exception as error:
        if _is_the_machines_fault(error):
            raise
        print(f"seed {prepared.seed}: {error if isinstance(error, InputError) else traceback.format_exc()}", flush=True)
        return failure(method, prepared, f"{type(error).__name__}: {error}", time.process_time() - started)
    return _on_split(prepared, records, time.process_time() - started)


def _tested(
    pipeline: TunedPipeline, prepared: PreparedSplit, metrics: list[str], keep_errors: bool, keep_predictions: bool
) -> Record:
    choice, tests = pipeline.choice_, prepared.readings or {"": prepared.test}
    tested = {reading: score(pipeline, rows, metrics) for reading, rows in tests.items()}
    leading = min(reversed(tested), key=lambda reading: next(iter(tested[reading].values())))
    test, scores = tests[leading], tested[leading]
    predicted, faults = scores.answers.predicted, [fault for one in tested.values() for fault in one.faults]
    similarity, classifier = map(convergence_of, (choice.similarity, choice.model))
    searches = prepared.training.examples.task.searches
    record: Record = {
        **worse_of(list(tested.values())),
        "n_test": len(test),
        "n_train": choice.n_train,
        "n_landmarks": choice.n_landmarks,
        "status": "ok" if choice.has_converged else "unconverged",
        "parameters": choice.parameters,
        "validation_accuracy": choice.validation_score if metrics[0] == "accuracy" else None,
        "validation_score": choice.validation_score,
        "kernel_evaluations": choice.kernel_evaluations,
        "similarity_gap": similarity and similarity.gap,
        "classifier_gap": classifier and classifier.gap,
        "refitted": choice.refitted,
        "constant": not searches and _is_constant(choice, predicted, test.y),
        "predict_seconds": scores.answers.seconds,
        "message": "; ".join(dict.fromkeys(faults)) or None,
        "details": {},
    }
    if searches:  # a search compares with a list, and with no training row
        record |= dict.fromkeys(("n_landmarks", "kernel_evaluations", "predict_seconds"))
    if family := getattr(choice.model, "family_", None):
        record["family"] = family
    if prepared.readings:
        record |= {"reading": leading, **_by_reading(tested)}
    for reading, rows in tests.items() if keep_errors else ():
        name = f"errors_if_{reading}" if reading else "errors"
        record["details"][name] = pack_bits(tested[reading].answers.predicted != rows.y)
    if test.weights is not None:
        record["weighted"] = 1
    if scores.positive is not None:
        record["positive"] = str(scores.positive)
    if prepared.seed == 0:
        record["details"] |= _readable_parts(choice)
    if keep_predictions and not searches:
        record["predictions"] = _predictions(scores.answers, test)
    return record


def _by_reading(tested: dict[str, Scores]) -> Record:
    return {
        f"{name}_if_{reading}": value
        for reading, scores in tested.items()
        for name, value in {"n_test": len(scores.answers.predicted), **scores}.items()
    }


def _is_constant(choice: Choice, predicted: np.ndarray, y: np.ndarray) -> bool:
    if (predicted == predicted[0]).all() and (y == y[0]).all():  # one answer may be right here, so ask elsewhere
        predicted = np.append(predicted, choice.model.predict(choice.learning.classifier.spaces[choice.space]))
    return bool((predicted == predicted[0]).all())


def _on_split(prepared: PreparedSplit, records: list[Record], seconds: float) -> list[Record]:
    shared: Record = {
        "setting": "main",
        "seed": prepared.seed,
        "n_train": prepared.training.final.n_rows,
        "n_test": len(prepared.test),
        "seconds": seconds / len(records),
        "data_digest": prepared.data_digest,
        "split_digest": prepared.split_digest,
    }
    return [shared | record for record in records]


def failure(method: Method, prepared: PreparedSplit, message: str, seconds: float = math.nan) -> list[Record]:
    records = [{"classifier": name, "status": "failed", "message": message} for name in predictor_names(method)]
    return _on_split(prepared, records, seconds)


def retries_with_more_memory() -> bool:
    return "SLURM_JOB_ID" in os.environ


def _is_the_machines_fault(error: Exception) -> bool:
    """A failing disk must fail the job. So must a lack of memory, where the next try gets more."""
    if isinstance(error, InputError) and not isinstance(error, MemoryLimitError):
        return False
    code = errno.ENOMEM if isinstance(error, MemoryError) else error.errno if isinstance(error, OSError) else None
    return retries_with_more_memory() if code == errno.ENOMEM else code in _DISK_ERRORS


def _predictions(answers: Answers, test: Rows) -> dict[str, Any]:
    """Columns with an entry for each test row."""
    columns = {"row": test.places, "label": test.y}
    columns["prediction"] = answers.predicted
    if test.weights is not None:
        columns["weight"] = test.weights
    if answers.scores is not None and answers.scores.ndim == 1:
        columns |= {"score": answers.scores, "positive": np.repeat(answers.classes[1:], len(test))}
    elif answers.scores is not None:
        names = (f"score_{label}" for label in answers.classes)
        columns |= dict(zip(names, answers.scores.T, strict=True))
    return {name: values.tolist() for name, values in columns.items()}


def _readable_parts(choice: Choice) -> dict[str, Any]:
    """The prototypes and edit costs of a model on strings or trees."""
    found: dict[str, Any] = {}
    if hasattr(choice.model, "weightiest") and (prototypes := choice.model.weightiest(_MOST_PROTOTYPES)):
        found["prototypes"] = prototypes
    if hasattr(choice.similarity, "cost_table"):
        found["costs"] = choice.similarity.cost_table(choice.learning.similarity.X, _MOST_SYMBOLS)
    return found


def _scored_path(choice: Choice, test: Rows) -> list[tuple[float, int | None, float]]:
    """λ, kernel evaluations and test accuracy of the chosen similarity's linear classifier, from the largest λ down."""
    rows, whole_path = choice.learning.classifier, replace(choice.predictor, most_landmarks=math.inf)
    test_X = _in_space(choice, test)
    return [
        (
            model.lam,
            replace(choice, model=model).kernel_evaluations,
            round(model.score(test_X, test.y, test.weights), 4),
        )
        for model in whole_path.candidates(choice.similarity, rows.spaces[choice.space], rows.y)
    ]


def _projected_map(choice: Choice, test: Rows) -> dict[str, Any]:
    """Test points on the first two principal components of their similarities with training points."""
    landmarks = as_landmarks(choice.similarity, choice.learning.classifier.spaces[choice.space][:_MAP_LANDMARKS])
    K = np.asarray(choice.similarity.pairwise(_in_space(choice, test)[:_MAP_POINTS], landmarks))
    left, spectrum, _ = np.linalg.svd((K - K.mean(axis=0)) / (np.abs(K).max() or 1), full_matrices=False)
    points = left[:, :2] * spectrum[:2] * np.where(left[0, :2] < 0, -1, 1)
    return {
        "points": (points.round(4) + 0.0).tolist(),
        "labels": test.y[:_MAP_POINTS].tolist(),
        "variance": (spectrum[:2] ** 2 / (spectrum @ spectrum or 1)).round(4).tolist(),
    }


def _in_space(choice: Choice, rows: Rows) -> np.ndarray:
    return rows.through([step for _, step in choice.transformers()])[0]
