"""Tune one method as the pipeline does on one split, and test the very model that is kept."""

import math
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from goodsim.data.formats.table import listed, quoted
from goodsim.data.labelled import Labelled
from goodsim.data.spec import SplitPolicy
from goodsim.explanations import Legend, Prototype
from goodsim.landmarks.base import LandmarkModel
from goodsim.models import quality
from goodsim.models.explaining import described, place_of
from goodsim.models.held_rows import held_rows
from goodsim.models.model import Measure, Model, Summary
from goodsim.protocol import thresholds
from goodsim.protocol.choice import TunedPipeline
from goodsim.protocol.estimators import build, predictor_names
from goodsim.protocol.method import Method
from goodsim.protocol.parts import RAW
from goodsim.protocol.preparation import TrainingRows, prepare
from goodsim.protocol.scores import scores_named
from goodsim.protocol.scoring import Scores, measured, score, worse_of
from goodsim.protocol.search import search
from goodsim.protocol.splitting.splits import independent, make_split
from goodsim.support.arrays import Ints
from goodsim.support.errors import InputError
from goodsim.support.validation import require_probabilities

HELD_OUT_SHARE = 0.3
#: With so many, a 95% certificate is within a point of the held-out error.
MOST_HELD_OUT = 10_000
_N_PROBES = 8


def fit_model(
    data: Labelled,
    name: str,
    method: Method,
    *,
    test: float | None = None,
    delta: float = 0.05,
    seed: int = 0,
    picked_from: int = 1,
    independent_rows: bool = False,
    new_classes: bool = False,
    on_notice: Callable[[str], None] = lambda notice: None,
    on_progress: Callable[[float], None] = lambda fits: None,
    metrics: Sequence[str] = (),
    threshold: float | None = None,
) -> Model:
    """The method's first classifier, fitted on all rows but the data's test file, or else a random share `test`.

    The first of `metrics` chooses parameters. If the method was `picked_from` several candidates by its results on
    these rows, each gets an equal share of δ, so that the certificate holds whichever won. A `threshold` takes
    the place of the model's own, or of the tuned one.
    """
    require_probabilities(delta=delta, **({"test": test} if test else {}))
    if threshold is not None and data.task.searches:
        raise InputError(f"--threshold: {data.task} takes none. Filter the scores that `goodsim search` prints.")
    if threshold is not None and (data.positive is None or not math.isfinite(threshold)):
        raise InputError("--threshold: it is a finite number, and decides between two classes. Leave it out.")
    if test is None:
        test = _default_share(data, independent_rows, on_notice)
    has_landmarks = learns_landmarks(method)
    classifier = "landmarks" if has_landmarks else predictor_names(method)[0]
    if has_landmarks and method.spaces != [RAW]:
        method = method.model_copy(update={"spaces": [RAW]})  # it scales for itself, and is shown in the user's units
    task, share = data.task, None if data.n_given_test else test or None
    policy = SplitPolicy(test=share, independent_rows=independent_rows, new_classes=new_classes)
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
        if threshold is not None:
            pipeline = _cut_at(threshold, name, pipeline, data.positive)
        tests = prepared.readings.values() or [prepared.test] * bool(len(split.test))
        tested = [score(pipeline, test, list(metrics) or [task.default_metric]) for test in tests]
    for fault in dict.fromkeys(fault for scores in tested for fault in scores.faults):
        on_notice(fault)
    choice, answers = pipeline.choice_, [scores.answers.predicted.ravel() for scores in tested]
    task.require_answers(name, choice.model, np.concatenate(answers or [data.y[:0]]))
    is_tilted = bool(choice.threshold or method.class_weight)
    if (rare := thresholds.rare_class(data)) is not None and not (is_tilted or metrics):
        flag = "--class-weight balanced" if data.positive is None else "--metric balanced_accuracy"
        on_notice(f"the class {quoted(str(rare))} is rare, so accuracy says little of it. To find more, pass {flag}.")
    if (
        answers
        and not task.searches
        and len(set(answers[0].tolist())) == 1 < len(set(data.y[split.samples[0].rows].tolist()))
    ):
        answer = task.shown_target(answers[0][0])
        verdict = ", so it has learnt nothing" * (rare is None and threshold is None)  # else it may still rank well
        on_notice(f"the model answers {answer} for every held-out row{verdict}.")
    samples = [(sample, scores.answers) for sample, scores in zip(split.samples, tested, strict=False)]
    risk = delta / picked_from if certifies else None
    further = [one for one in task.further_scores(data.y[split.test]) if one not in metrics]
    with threadpool_limits(1):
        findings, guess = quality.judged(data, rows, samples, risk, seed, is_tilted=is_tilted)
        for scores, held in zip(tested, tests, strict=True):
            scores.update(measured(scores.answers, held, further))
    summary = Summary(
        task_name=data.task_name,
        method=name,
        classifier=classifier,
        parameters=choice.parameters | ({"class_weight": method.class_weight} if method.class_weight else {}),
        n_train=len(rows),
        delta=delta,
        picked_from=picked_from,
        converged=choice.has_converged,
        prototypes=[],
        findings=findings,
        measures=_measures([*metrics, *further], tested, task.measure),
        guess=guess,
        positive=None if data.positive is None else str(data.positive),
        threshold=choice.threshold,
    )
    return assembled(pipeline, data, rows, summary)


def _default_share(data: Labelled, independent_rows: bool, on_notice: Callable[[str], None]) -> float:
    """A certificate counts a group or a set of copies once, and rows in proportion to their weights."""
    if data.n_given_test:
        return HELD_OUT_SHARE
    units = [data.groups, None if independent_rows else data.copies]
    n_counted = float(min((int(one.max()) + 1 for one in units if one is not None), default=len(data.y)))
    n_counted *= 1 if data.weights is None else data.weights.mean() / data.weights.max()
    if (share := MOST_HELD_OUT / n_counted) < HELD_OUT_SHARE:
        on_notice(f"{100 * share:.3g}% of the rows are held out, enough for a tight certificate. --test changes that.")
    return min(float(share), HELD_OUT_SHARE)


def _cut_at(value: float, name: str, pipeline: TunedPipeline, positive: Any) -> TunedPipeline:
    if (evidence := thresholds.evidence_name(pipeline.choice_.model)) is None:
        raise InputError(f"--threshold: {name} gives no probabilities or scores. Leave it out.")
    if evidence == "probability" and not 0 < value < 1:
        raise InputError(f"--threshold: {name} gives probabilities, and {value:g} is not between 0 and 1. Change it.")
    return replace(pipeline.choice_, threshold=thresholds.Threshold(positive=str(positive), value=value)).pipeline()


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


def assembled(pipeline: TunedPipeline, data: Labelled, rows: Ints, summary: Summary) -> Model:
    """The model to save, with no training row that it does not predict from. The pipeline was given `rows`."""
    choice = pipeline.choice_
    # The model knows the categories of the rows that its space was fitted on.
    basis = rows[choice.learning.spaces.own_rows.places]
    schema, labelled = data.schema.known_from(data.X, basis), choice.learning.classifier
    features = None if choice.space == RAW else pipeline["space"]

    def of_row(index: int) -> Prototype:
        row = rows[labelled.places[index]]
        return Prototype(
            place=place_of(data.tables, row), label=str(data.y[row]), content=described(data.schema, data.X[row])
        )

    shown: list[Prototype] = []
    if summary.classifier in ("linear", "landmarks"):
        legend = Legend(schema.expanded, partial(described, schema))
        shown = choice.model.prototypes(labelled.X, labelled.y, legend, of_row)
    probe = choice.model.fitted_.probes(_N_PROBES) if isinstance(choice.model, LandmarkModel) else None
    if probe is None:
        probe = schema.reader.made_up(labelled.X, _N_PROBES, np.random.default_rng(0))
    X = data.take(rows, basis)
    held = held_rows(features, choice.model, X, labelled.places)
    model = Model(
        schema, features, choice.model, summary.model_copy(update={"prototypes": shown}), probe, int(held.sum())
    )
    with suppress(Exception), np.errstate(all="ignore"):
        if np.isfinite(model.response()).all():
            return model
    # A user's method may take only rows of a certain form. It is then tested on those that it holds anyway, if any.
    return replace(model, probe=X[held][:_N_PROBES])
