"""How a fitted model did on its held-out rows, in figures and in words."""

import math
from collections.abc import Iterator
from decimal import ROUND_CEILING, Context
from typing import Any

import numpy as np
from scipy import special

from goodsim.data.examples import Examples
from goodsim.data.formats.table import printable, quoted
from goodsim.models.model import Errors, Finding, Summary
from goodsim.models.wording import figure
from goodsim.protocol.splitting.repeats import Sample
from goodsim.support.arrays import Floats, Ints
from goodsim.theory.certificates import binomial_bound
from goodsim.theory.conformal import conformal_radius

_LEVEL = 0.05
_CONDITIONS = {
    "independent": "if rows are independent draws",
    "unchecked": "if rows are independent draws and none repeats another",
    "observations": "if repeated rows are separate observations",
    "copies": "if repeated rows are copies",
}
_EITHER = "if rows are independent draws, or copies of such draws"


class _OfClasses:
    name, worst_loss, no_rows = "accuracy", 1.0, "accuracy"

    def guess(self, y: np.ndarray, weights: Floats) -> Any:
        classes, first, codes = np.unique(y, return_index=True, return_inverse=True)
        return classes[np.lexsort((first, -np.bincount(codes, weights)))[0]]

    def bound(self, losses: Floats, delta: float) -> float | None:
        return bound if len(losses) and (bound := binomial_bound(int(losses.sum()), len(losses), delta)) < 1 else None

    def fields(self, loss: float | None, guess_loss: float | None, bound: float | None) -> dict[str, Any]:
        scores = [None if one is None else 1 - one for one in (loss, guess_loss)]
        return {"accuracy": scores[0], "majority_accuracy": scores[1], "certificate": bound or 1.0}

    def score(self, loss: float) -> str:
        return f"{1 - loss:.2%}"

    def guessing(self, guess: str | None) -> str:
        return f"{f'{quoted(guess)}, ' if guess else ''}the commonest training class"

    def promise(self, bound: float) -> str:
        return f"true error at most {np.ceil(bound * 1e4) / 1e4:.2%}"  # rounded up, so that it is still a bound

    def why_none(self, delta: float) -> str:
        return "The held-out rows do not bound the true error."


class _OfNumbers:
    name, worst_loss, no_rows = "RMSE", math.inf, "error"

    def guess(self, y: np.ndarray, weights: Floats) -> Any:
        return np.average(y, weights=weights)

    def bound(self, losses: Floats, delta: float) -> float | None:
        return radius if (radius := conformal_radius(np.sqrt(losses), delta)) < math.inf else None

    def fields(self, loss: float | None, guess_loss: float | None, bound: float | None) -> dict[str, Any]:
        rmse, of_mean = (None if one is None else math.sqrt(one) for one in (loss, guess_loss))
        errors = Errors(rmse=rmse, rmse_of_mean=of_mean, radius=bound)
        return {"accuracy": None, "majority_accuracy": None, "certificate": 1.0, "errors": errors}

    def score(self, loss: float) -> str:
        return figure(math.sqrt(loss))

    def guessing(self, guess: str | None) -> str:
        return "the training mean"

    def promise(self, bound: float) -> str:
        radius = float(Context(4, ROUND_CEILING).create_decimal(repr(bound)))  # so that it is still a bound
        return f"a new row's target is within ±{figure(radius)} of its prediction"

    def why_none(self, delta: float) -> str:
        return f"It takes at least {math.ceil(1 / delta - 1 - 1e-9)} independent held-out rows."


def judged(
    examples: Examples, training: Ints, tested: list[tuple[Sample, np.ndarray]], delta: float | None, seed: int
) -> dict[str, Any]:
    """Fields of the `Summary`, from each sample and its predictions. With no `delta`, nothing is certified."""
    task, judge = examples.task, _OfNumbers() if examples.task.predicts_numbers else _OfClasses()
    weights = np.ones(len(examples.y)) if examples.weights is None else examples.weights
    guess = judge.guess(examples.y[training], weights[training])
    # Rows that are kept in proportion to their weights are independent draws from what the weights describe.
    luck = np.random.RandomState([int.from_bytes(b"kept"), seed]).random_sample(len(weights))
    is_kept, findings = luck < weights / weights.max(), []
    for sample, predicted in tested:
        truth, own = examples.y[sample.rows], weights[sample.rows]
        losses = task.losses(truth, predicted)
        counted = np.append(losses[is_kept[sample.rows]], [judge.worst_loss] * sample.n_kept_in_training)
        gains = own * (task.losses(truth, np.array([judge.guess(truth, own)])) - losses)
        findings.append(
            Finding(
                reading=sample.reading,
                n_rows=len(truth),
                loss=float(np.average(losses, weights=own)),
                guess_loss=float(np.average(task.losses(truth, np.array([guess])), weights=own)),
                bound=None if delta is None else judge.bound(counted, delta),
                is_like_chance=len(set(truth.tolist())) > 1 and not _is_clearly_positive(gains),
            )
        )
    if not findings:
        return {"n_test": 0, **judge.fields(None, None, None)}
    worse = _worse(findings)
    figures = judge.fields(worse.loss, worse.guess_loss, _wider_bound(findings))
    return {"n_test": worse.n_rows, "findings": findings, "guess": str(guess), **figures}


def _is_clearly_positive(gains: Floats) -> bool:
    """By the one-sided t-test."""
    gains = gains / (np.abs(gains).max() or 1)
    return bool(gains.mean() > special.stdtrit(len(gains) - 1, 1 - _LEVEL) * gains.std(ddof=1) / math.sqrt(len(gains)))


def _worse(findings: list[Finding]) -> Finding:
    return max(findings, key=lambda finding: (finding.loss, -finding.n_rows))


def _wider_bound(findings: list[Finding]) -> float | None:
    bounds = [finding.bound for finding in findings if finding.bound is not None]
    return max(bounds) if len(bounds) == len(findings) else None


def chance_warning(summary: Summary) -> Iterator[str]:
    if summary.findings and (worse := _worse(summary.findings)).is_like_chance:
        if worse.loss >= worse.guess_loss:
            yield "No better than chance: on the held-out rows, always giving one answer does as well as this model."
        else:
            yield "Perhaps no better than chance: on the held-out rows, its lead over one fixed answer may be luck."


def held_out_lines(summary: Summary) -> Iterator[str]:
    judge, findings = _OfNumbers() if summary.errors else _OfClasses(), summary.findings
    if not findings:
        yield f"No rows were held out, so there is no {judge.no_rows} and no certificate."
        return
    worse, bound = _worse(findings), _wider_bound(findings)
    condition = _CONDITIONS[worse.reading] if len(findings) == 1 else _EITHER
    alone = f", {condition}" if [one.reading for one in findings] == ["observations"] else ""
    yield printable(
        f"Held-out {judge.name}: {judge.score(worse.loss)} on {worse.n_rows} rows{alone} "
        f"(always guessing {judge.guessing(summary.guess)}: {judge.score(worse.guess_loss)})"
    )
    if bound is None:
        yield f"Certificate: none. {judge.why_none(summary.delta)}"
    else:
        yield f"Certificate: {judge.promise(bound)}, with probability {100 * (1 - summary.delta):.6g}%, {condition}"
    for one in findings if len(findings) > 1 else ():
        promise = "no certificate" if one.bound is None else judge.promise(one.bound)
        yield f"  {_CONDITIONS[one.reading]}: {judge.name} {judge.score(one.loss)} on {one.n_rows} rows; {promise}"
