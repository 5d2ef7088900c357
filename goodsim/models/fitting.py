"""Tune one method as the pipeline does on one split, and test the very model that is kept."""

import math
import traceback
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from goodsim.data.formats.table import listed
from goodsim.data.kinds import kind_named
from goodsim.data.labelled import Labelled
from goodsim.data.spec import SplitPolicy
from goodsim.landmarks.base import LandmarkModel
from goodsim.models import quality
from goodsim.models.assembling import assembled
from goodsim.models.model import Measure, Model, Summary
from goodsim.protocol.choice import TunedPipeline
from goodsim.protocol.estimators import build, predictor_names
from goodsim.protocol.method import Method
from goodsim.protocol.parts import RAW
from goodsim.protocol.preparation import TrainingRows, prepare
from goodsim.protocol.scores import scores_named
from goodsim.protocol.scoring import Scores, score, worse_of
from goodsim.protocol.search import search
from goodsim.protocol.splitting.splits import independent, make_split
from goodsim.support.errors import InputError
from goodsim.support.validation import require_probabilities


def count_fits(method: Method, kind: str) -> int:
    candidates = len(method.points()) * (len(method.spaces) if kind_named(kind).has_spaces else 1)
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
    picked_from: int = 1,
    independent_rows: bool = False,
    on_notice: Callable[[str], None] = lambda notice: None,
    on_progress: Callable[[float], None] = lambda fits: None,
    metrics: Sequence[str] = (),
) -> Model:
    """The method's first classifier, fitted on all rows but the data's test file, or else a random share `test`.

    The first of `metrics` chooses parameters. If the method was `picked_from` several candidates by its results on
    these rows, each gets an equal share of δ, so that the certificate holds whichever won.
    """
    require_probabilities(delta=delta, **({"test": test} if test else {}))
    has_landmarks = learns_landmarks(method)
    classifier = "landmarks" if has_landmarks else predictor_names(method)[0]
    if has_landmarks and method.spaces != [RAW]:
        method = method.model_copy(update={"spaces": [RAW]})  # it scales for itself, and is shown in the user's units
    task, share = data.task, None if data.n_given_test else test or None
    policy = SplitPolicy(test=share, independent_rows=independent_rows)
    split = make_split(data, policy, seed, has_test=bool(test or data.n_given_test))
    split, certifies = independent(split, data, seed)
    for notice in split.notices:
        on_notice(notice)
    rows = split.training
    if unseen := sorted(set(task.classes(data.y)) - set(task.classes(data.y[rows]))):
        on_notice(f"no row of {listed(unseen)} is among the training rows, so the model never predicts that.")
    with threadpool_limits(1):  # as in the pipeline, so that the numbers do not depend on the machine's cores
        prepared = prepare(data, split, seed)
        metric = metrics[0] if metrics else None
        pipeline = _searched(name, method, prepared.training, metric=metric, on_progress=on_progress)
        tests = prepared.readings.values() or [prepared.test] * bool(len(split.test))
        tested = [score(pipeline, test, list(metrics) or [task.default_metric]) for test in tests]
    for fault in dict.fromkeys(fault for scores in tested for fault in scores.faults):
        on_notice(fault)
    choice, answers = pipeline.choice_, [scores.answers.predicted.ravel() for scores in tested]
    task.require_answers(name, choice.model, np.concatenate(answers or [data.y[:0]]))
    if answers and len(set(answers[0].tolist())) == 1 < len(set(data.y[split.samples[0].rows].tolist())):
        answer = task.shown_target(answers[0][0])
        on_notice(f"the model answers {answer} for every held-out row, so it has learnt nothing.")
    samples = list(zip(split.samples, answers, strict=False))
    findings, guess = quality.judged(data, rows, samples, delta / picked_from if certifies else None, seed)
    summary = Summary(
        task_name=data.task_name,
        method=name,
        classifier=classifier,
        parameters=choice.parameters,
        n_train=len(rows),
        delta=delta,
        picked_from=picked_from,
        converged=choice.has_converged,
        prototypes=[],
        findings=findings,
        measures=_measures(metrics, tested, task.measure),
        guess=guess,
    )
    return assembled(pipeline, data, rows, summary)


def _measures(metrics: Sequence[str], tested: list[Scores], leading: str) -> list[Measure]:
    """Without the `leading` one, which the findings hold."""
    values = worse_of(tested) if tested else {}
    return [
        Measure(
            label=one.label,
            value=abs(values[one.name]) if one.is_loss else values[one.name],
            is_share=one.is_share,
            positive=str(tested[0].positive) if one.uses_positive and tested[0].positive is not None else None,
        )
        for one in scores_named(metrics)
        if one.label.casefold() != leading.casefold() and math.isfinite(values.get(one.name, math.nan))
    ]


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
