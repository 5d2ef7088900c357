"""How a fitted model did on its held-out rows, in figures and in words."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import special

from goodsim.data.examples import Examples
from goodsim.data.formats.table import printable, quoted
from goodsim.models.model import Bin, Finding, Summary
from goodsim.protocol.scores import Answers
from goodsim.protocol.splitting.repeats import Sample
from goodsim.support.arrays import Floats, Ints
from goodsim.support.figures import figure

_LEVEL = 0.05
_N_BINS, _MOST_CLASSES = 10, 10
_CONDITIONS = {
    "independent": "if rows are independent draws",
    "unchecked": "if rows are independent draws and none repeats another",
    "observations": "if repeated rows are separate observations",
    "copies": "if repeated rows are copies",
}
_EITHER = "if rows are independent draws, or copies of such draws"


def judged(
    examples: Examples,
    training: Ints,
    tested: list[tuple[Sample, Answers]],
    delta: float | None,
    seed: int,
    *,
    is_tilted: bool = False,
) -> tuple[list[Finding], str]:
    """What each sample's predictions show, and the baseline's answer. With no `delta`, nothing is certified.

    A model that `is_tilted` towards a class gives up accuracy for it, so it may beat chance with classes counted alike.
    """
    task, weights = examples.task, np.ones(len(examples.y)) if examples.weights is None else examples.weights
    if task.searches:
        return _searches_judged(tested, weights)
    guess = task.guess(examples.y[training], weights[training])
    # Rows that are kept in proportion to their weights are independent draws from what the weights describe.
    luck = np.random.RandomState([int.from_bytes(b"kept"), seed]).random_sample(len(weights))
    is_kept, findings = luck < weights / weights.max(), []
    for sample, answers in tested:
        truth, own, predicted = examples.y[sample.rows], weights[sample.rows], answers.predicted.ravel()
        losses = task.losses(truth, predicted)
        counted = np.append(losses[is_kept[sample.rows]], [task.worst_loss] * sample.n_kept_in_training)
        gains = own * (task.losses(truth, np.array([task.guess(truth, own)])) - losses)
        is_ahead, has_classes = _is_clearly_positive(gains), bool(task.classes(truth))
        if is_tilted and not is_ahead:
            strata = task.strata(truth)
            is_ahead = _is_clearly_positive(gains / np.bincount(strata, own)[strata])
        findings.append(
            Finding(
                reading=sample.reading,
                n_rows=len(truth),
                loss=float(np.average(losses, weights=own)),
                guess_loss=float(np.average(task.losses(truth, np.array([guess])), weights=own)),
                bound=None if delta is None else task.bound(counted, delta),
                # A fixed answer is perfect where all targets are equal, and so may the model be.
                is_like_chance=(len(set(truth.tolist())) > 1 or bool(losses.any())) and not is_ahead,
                confusion=_confusion(truth, predicted, own / own.mean()) if has_classes else {},
                calibration=_calibration(truth, answers, own / own.mean()) if has_classes else [],
            )
        )
    return findings, str(guess)


def _searches_judged(tested: list[tuple[Sample, Answers]], weights: Floats) -> tuple[list[Finding], str]:
    """By whether each query's first item is a match. In place of the baseline's answer comes the length of the list."""
    if not tested:
        return [], ""
    ((sample, answers),) = tested
    found, chance = answers.ranking.recall_at(1), answers.ranking.chance()
    own = weights[sample.rows[answers.ranking.rows]]
    finding = Finding(
        reading=sample.reading,
        n_rows=len(found),
        loss=float(np.average(1 - found, weights=own)),
        guess_loss=float(np.average(1 - chance, weights=own)),
        bound=None,
        is_like_chance=not _is_clearly_positive(own * (found - chance)),
    )
    return [finding], str(answers.ranking.n_items)


def _confusion(truth: np.ndarray, predicted: np.ndarray, weights: Floats) -> dict[str, dict[str, float]]:
    """In sorted order, so that it tells nothing of the order of the rows."""
    counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for label, answer, weight in sorted(zip(map(str, truth), map(str, predicted), weights.tolist(), strict=True)):
        counts[label][answer] += weight
    return counts


def _calibration(truth: np.ndarray, answers: Answers, weights: Floats) -> list[Bin]:
    if (found := answers.probabilities) is None or not (found >= 0).all():
        return []
    about = found.argmax(axis=1) if answers.positive is None else np.ones(len(truth), int)
    chances, is_right = found[np.arange(len(truth)), about], answers.classes[about] == truth
    bins = np.minimum(chances * _N_BINS, _N_BINS - 1).astype(int)
    sums = np.array([np.bincount(bins, weights * values) for values in (1, chances, is_right)]).round(2)
    return [
        Bin(low=at / _N_BINS, n_rows=n_rows, n_expected=n_expected, n_found=n_found)
        for at, (n_rows, n_expected, n_found) in enumerate(sums.T)
        if n_rows
    ]


def _is_clearly_positive(gains: Floats) -> bool:
    """By the one-sided t-test."""
    if len(gains) < 2:
        return False
    gains = gains / (np.abs(gains).max() or 1)
    return bool(gains.mean() > special.stdtrit(len(gains) - 1, 1 - _LEVEL) * gains.std(ddof=1) / math.sqrt(len(gains)))


def chance_warning(summary: Summary) -> Iterator[str]:
    if (worse := summary.worse) and worse.is_like_chance:
        is_tilted = summary.threshold or "class_weight" in summary.parameters
        finds_more = sum(row.get(label, 0) / sum(row.values()) for label, row in worse.confusion.items()) > 1
        if summary.task.searches:
            yield "Perhaps no better than chance: on the held-out rows, it is not clearly ahead of a random order."
        elif worse.loss >= worse.guess_loss and not (is_tilted and finds_more):
            yield "No better than chance: on the held-out rows, always giving one answer does as well as this model."
        else:
            yield "Perhaps no better than chance: on the held-out rows, its lead over one fixed answer may be luck."


def held_out_lines(summary: Summary) -> Iterator[str]:
    task, findings = summary.task, summary.findings
    if not (worse := summary.worse):
        yield f"No rows were held out, so there is no {task.measure} and no certificate."
        return
    condition = _CONDITIONS[worse.reading] if len(findings) == 1 else _EITHER
    alone = f", {condition}" if [one.reading for one in findings] == ["observations"] else ""
    yield printable(
        f"Held-out {task.measure}: {task.shown(worse.loss)} on {worse.n_rows} rows{alone} "
        f"(always guessing {task.guessing(summary.guess)}: {task.shown(worse.guess_loss)})"
    )
    picked = f" (it allows for a pick from {summary.picked_from} candidates)" * (summary.picked_from > 1)
    if summary.bound is None:
        yield f"Certificate: none{picked}. {task.why_no_bound(summary.delta / summary.picked_from)}"
    else:
        sureness = f"{100 * (1 - summary.delta):.6g}%"
        yield f"Certificate: {task.promise(summary.bound)}, with probability {sureness}, {condition}{picked}"
    for one in findings if len(findings) > 1 else ():
        promise = "no certificate" if one.bound is None else task.promise(one.bound)
        yield f"  {_CONDITIONS[one.reading]}: {task.measure} {task.shown(one.loss)} on {one.n_rows} rows; {promise}"
    for measure in summary.measures:
        value = f"{measure.value:.2%}" if measure.is_share else figure(measure.value)
        about = f' (the positive class is "{measure.positive}"; --positive changes it)' * (measure.positive is not None)
        label = measure.label[:1].lower() + measure.label[1:] if measure.label[1:2].islower() else measure.label
        yield printable(f"Held-out {label}: {value}{about}")
    yield from _class_lines(findings)


def _class_lines(findings: list[Finding]) -> Iterator[str]:
    """Each figure is the worse one of the findings."""
    precisions: dict[str, list[float]] = defaultdict(list)
    recalls: dict[str, list[float]] = defaultdict(list)
    for confusion in (one.confusion for one in findings):
        for label, answers in confusion.items():
            recalls[label].append(answers.get(label, 0) / sum(answers.values()))
        for label in {answer for answers in confusion.values() for answer in answers}:
            said = sum(answers.get(label, 0) for answers in confusion.values())
            precisions[label].append(confusion.get(label, {}).get(label, 0) / said)
    labels = sorted(recalls.keys() | precisions.keys())
    shown = sorted(sorted(labels, key=lambda label: min(recalls[label], default=1))[:_MOST_CLASSES])
    for label in shown:
        precision = f"precision {min(precisions[label]):.2%}" if precisions[label] else "never predicted"
        recall = f"recall {min(recalls[label]):.2%}" if recalls[label] else "no held-out row"
        yield printable(f"Class {quoted(label)}: {precision}, {recall}")
    if len(labels) > len(shown):
        yield f"Of the {len(labels)} classes, these have the lowest recall."
