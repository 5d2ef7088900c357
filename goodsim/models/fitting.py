"""Tune one method as the pipeline does on one split, and test the very model that is kept."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from goodsim.data.formats.table import listed
from goodsim.data.from_files import examples_of
from goodsim.data.labelled import Labelled
from goodsim.landmarks.base import LandmarkModel
from goodsim.models import quality
from goodsim.models.assembling import assembled
from goodsim.models.holding_out import hold_out
from goodsim.models.model import Model, Summary
from goodsim.models.wording import figure
from goodsim.protocol.choice import TunedPipeline
from goodsim.protocol.estimators import build, predictor_names
from goodsim.protocol.method import Method
from goodsim.protocol.parts import RAW
from goodsim.protocol.preparation import TrainingRows, prepare
from goodsim.protocol.scoring import score, worse_of
from goodsim.protocol.search import search
from goodsim.support.errors import InputError
from goodsim.theory.checks import require_probabilities


def count_fits(method: Method, kind: str) -> int:
    candidates = len(method.points()) * (len(method.spaces) if kind == "vectors" else 1)
    candidates += len(method.refinements(method.points()[0]))
    return 1 if candidates == 1 and not method.validate_alone else candidates * (method.inner_folds or 1) + 1


def fit_model(
    data: Labelled,
    name: str,
    method: Method,
    *,
    test: float = 0.3,
    delta: float = 0.05,
    seed: int = 0,
    on_fit: Callable[[], None] = lambda: None,
    independent_rows: bool = False,
    on_notice: Callable[[str], None] = lambda notice: None,
    on_progress: Callable[[float], None] = lambda fits: None,
    metrics: Sequence[str] = (),
    on_scores: Callable[[Mapping[str, Any]], None] = lambda scores: None,
) -> Model:
    """The method's first classifier, fitted on all rows but the data's test file, or else a random share `test`.

    The first of `metrics` chooses parameters, and `on_scores` gets them all for the test rows.
    """
    require_probabilities(delta=delta, **({"test": test} if test else {}))
    has_landmarks = learns_landmarks(method)
    classifier = "landmarks" if has_landmarks else predictor_names(method)[0]
    if has_landmarks and method.spaces != [RAW]:
        method = method.model_copy(update={"spaces": [RAW]})  # it scales for itself, and is shown in the user's units
    examples = examples_of(data)
    split, certifies = hold_out(examples, test, seed, independent_rows, on_notice)
    rows = split.training
    has_classes = not examples.task.predicts_numbers
    if has_classes and (unseen := sorted(set(data.y.tolist()) - set(data.y[rows].tolist()))):
        on_notice(f"no row of {listed(unseen)} is among the training rows, so the model never predicts that.")
    with threadpool_limits(1):  # as in the pipeline, so that the numbers do not depend on the machine's cores
        prepared = prepare(examples, split, seed)
        metric = metrics[0] if metrics else None
        pipeline = _searched(name, method, prepared.training, metric=metric, on_fit=on_fit, on_progress=on_progress)
        tests = prepared.readings.values() or [prepared.test] * bool(len(split.test))
        tested = [score(pipeline, test, list(metrics) or [examples.task.default_metric]) for test in tests]
    if has_classes and not hasattr(pipeline["model"], "classes_"):
        raise InputError(f"{name} has no classes_ after its fit. Set that to the sorted labels, as scikit-learn does.")
    on_scores(worse_of(tested) if tested else {})
    for fault in dict.fromkeys(fault for scores in tested for fault in scores.faults):
        on_notice(fault)
    choice, answers = pipeline.choice_, [scores.answers.predicted.ravel() for scores in tested]
    for predicted in () if has_classes else answers:
        if len(wrong := predicted[~np.isfinite(predicted)]):
            raise InputError(f"{name} predicts {wrong[0]} for a held-out row. Mend it, or choose another method.")
    if answers and len(set(answers[0].tolist())) == 1 < len(set(examples.y[split.samples[0].rows].tolist())):
        answer = listed([str(answers[0][0])]) if has_classes else figure(answers[0][0])
        on_notice(f"the model answers {answer} for every held-out row, so it has learnt nothing.")
    samples = list(zip(split.samples, answers, strict=False))
    summary = Summary(
        method=name,
        classifier=classifier,
        parameters=choice.parameters,
        n_train=len(rows),
        delta=delta,
        converged=choice.has_converged,
        prototypes=[],
        **quality.judged(examples, rows, samples, delta if certifies else None, seed),
    )
    return assembled(pipeline, data, rows, summary)


def learns_landmarks(method: Method) -> bool:
    return isinstance(build(method, method.points()[0], 0), LandmarkModel)


def _searched(name: str, method: Method, training: TrainingRows, **options: Any) -> TunedPipeline:
    try:
        return search(method, training, **options)
    except InputError:
        raise
    except Exception as error:  # the user's method may raise anything
        frame = traceback.extract_tb(error.__traceback__)[-1]
        raise InputError(
            f"{name} failed at {frame.filename}, line {frame.lineno}, with {type(error).__name__}: {error}. "
            "Mend it with the help of `goodsim check`, or choose another method."
        ) from error
