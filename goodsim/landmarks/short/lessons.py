"""What a fit learns from: rows whose values are sorted into slots, their targets, and the loss.

A condition is then a table with a factor for each slot, whether it is an edge or a set.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from goodsim.landmarks.goals import Goal
from goodsim.landmarks.short.model import FIRST_CATEGORY, GAP, OTHER
from goodsim.landmarks.short.terms import Term
from goodsim.support.arrays import Bools, Floats, Ints

SLOTS = 128
#: Stands for the logarithm of 0 and below.
_FAR_BELOW = -1e9
#: The share of the slots that go by distance rather than by rank, so that a long tail is not lumped together.
_BY_DISTANCE = 0.25
_LEAST_CURVATURE = 1e-6


@dataclass(frozen=True)
class Grid:
    """Slot 0 of a column is a gap. Numbers follow in order, or else any other category and then the commonest."""

    is_category: Bools
    is_date: Bools
    #: Columns × slots: the mean number or the category's code, and whether any row is there.
    values: Floats
    seen: Bools
    #: The logarithms of `values`.
    logs: Floats
    #: For each column, the least number in each slot of numbers, or the code in each slot of categories.
    keys: list[Floats]

    @classmethod
    def of(cls, rows: Floats, terms: Sequence[Term]) -> Self:
        is_category, is_date = np.array([(term.labels is not None, term.is_date) for term in terms]).T.copy()
        shape = (rows.shape[1], SLOTS)
        values, seen, keys = np.zeros(shape), np.zeros(shape, bool), []
        for k, column in enumerate(rows.T):
            known = column[~np.isnan(column)].astype(float)
            keys.append(_commonest(known) if is_category[k] else _lower_ends(known))
            slots = _slots(column, keys[k], is_category[k])
            counts = np.bincount(slots, minlength=SLOTS)
            seen[k] = counts > 0
            values[k] = np.bincount(slots, np.nan_to_num(column) / counts[slots], SLOTS)
        logs = np.log(values, np.full(shape, _FAR_BELOW), where=values > 0)
        return cls(is_category, is_date, values, seen, logs, keys)

    @property
    def sizes(self) -> Ints:
        """How many slots each column uses."""
        return np.array([len(keys) for keys in self.keys]) + np.where(self.is_category, FIRST_CATEGORY, 1)

    def slots(self, rows: Floats) -> Ints:
        """Columns × rows."""
        return np.array(list(map(_slots, rows.T, self.keys, self.is_category)))


def _commonest(codes: Floats) -> Floats:
    distinct, counts = np.unique(codes[codes >= 0], return_counts=True)
    return np.sort(distinct[np.argsort(-counts, kind="stable")[: SLOTS - FIRST_CATEGORY]])


def _lower_ends(numbers: Floats) -> Floats:
    distinct, counts = np.unique(numbers, return_counts=True)
    if len(distinct) < SLOTS:
        return distinct
    # A very common value needs a slot of its own, but no more.
    masses = np.minimum(counts, 4 * np.sort(counts)[:-8].sum() / SLOTS)
    ranks = (np.cumsum(masses) - masses / 2) / masses.sum()
    low, middle, high = np.quantile(distinct, [0.25, 0.5, 0.75])
    places = np.arcsinh((distinct - middle) / (high - low))
    mixed = (1 - _BY_DISTANCE) * ranks + _BY_DISTANCE * (places - places[0]) / np.ptp(places)
    return distinct[np.unique((mixed * (SLOTS - 1)).astype(int), return_index=True)[1]]


def _slots(column: Floats, keys: Floats, is_category: bool) -> Ints:
    above = np.searchsorted(keys, column, side="right")
    slots = np.where(np.isin(column, keys), above - 1 + FIRST_CATEGORY, OTHER) if is_category else np.maximum(above, 1)
    return np.where(np.isnan(column), GAP, slots).astype(np.uint8)


class SquaredLoss:
    """A standardised number has one output. Scores, answers and predictions are outputs × rows."""

    #: The columns of the targets that are fitted, and the decimals of a weight.
    fitted, decimals = slice(0, 1), 3

    def predictions(self, scores: Floats) -> Floats:
        return scores

    def losses(self, scores: Floats, answers: Floats) -> Floats:
        return ((scores - answers) ** 2).sum(axis=0) / 2

    def curvatures(self, predictions: Floats) -> Floats:
        """The second derivative of a row's loss in each of its scores."""
        return np.ones_like(predictions)

    def start(self, means: Floats) -> Floats:
        return means

    def noise(self, mean_loss: float) -> float:
        """What the loss must be divided by to be a log likelihood."""
        return max(2 * mean_loss, 1e-3)

    def outputs(self, fitted: Floats) -> Floats:
        """From the fitted outputs, along the last axis, to those of the goal."""
        return fitted


class SoftmaxLoss(SquaredLoss):
    """Three classes or more, with a score for each."""

    fitted, decimals = slice(None), 2

    def predictions(self, scores: Floats) -> Floats:
        odds = np.exp(np.maximum(scores - scores.max(axis=0), -20))
        return odds / odds.sum(axis=0)

    def losses(self, scores: Floats, answers: Floats) -> Floats:
        scores = scores - scores.max(axis=0)
        return np.log(np.exp(scores).sum(axis=0)) - (answers * scores).sum(axis=0)

    def curvatures(self, predictions: Floats) -> Floats:
        return np.maximum(predictions * (1 - predictions), _LEAST_CURVATURE)

    def start(self, means: Floats) -> Floats:
        logs = np.log(means + 1e-6)
        return logs - logs.mean()

    def noise(self, mean_loss: float) -> float:
        return 1.0


class LogisticLoss(SoftmaxLoss):
    """Of two classes, the first keeps the score 0."""

    fitted = slice(1, 2)

    def predictions(self, scores: Floats) -> Floats:
        return 1 / (1 + np.exp(-np.clip(scores, -20, 20)))

    def losses(self, scores: Floats, answers: Floats) -> Floats:
        return (np.log1p(np.exp(-np.abs(scores))) + np.maximum(scores, 0) - answers * scores)[0]

    def start(self, means: Floats) -> Floats:
        return np.log((means + 1e-6) / (1 - means + 1e-6))

    def outputs(self, fitted: Floats) -> Floats:
        return np.concatenate([np.zeros_like(fitted), fitted], axis=-1)


@dataclass(frozen=True)
class Lessons:
    grid: Grid
    #: Columns × rows.
    slots: Ints
    #: Outputs × rows: each class's share, or the number.
    answers: Floats
    weights: Floats
    loss: SquaredLoss

    @classmethod
    def of(cls, grid: Grid, rows: Floats, targets: Floats, goal: Goal) -> Self:
        n_outputs = len(goal.bias(np.ones(targets.shape[1])))
        loss = {1: SquaredLoss, 2: LogisticLoss}.get(n_outputs, SoftmaxLoss)()
        weights = targets.sum(axis=1, dtype=float)
        answers = np.ascontiguousarray((targets[:, loss.fitted] / weights[:, None]).T, np.float32)
        return cls(grid, grid.slots(rows), answers, (weights / weights.mean()).astype(np.float32), loss)

    @property
    def start(self) -> Floats:
        """The scores of a model without landmarks."""
        return self.loss.start(np.average(self.answers.astype(float), axis=1, weights=self.weights))

    def total(self, scores: Floats) -> float:
        return float((self.loss.losses(scores, self.answers) * self.weights).sum(dtype=float))

    def derivatives(self, scores: Floats) -> tuple[Floats, Floats]:
        """The first and second derivatives of the total loss in each score."""
        found = self.loss.predictions(scores)
        return (found - self.answers) * self.weights, self.loss.curvatures(found) * self.weights

    def take(self, rows: Ints | slice) -> Self:
        slots, answers = np.ascontiguousarray(self.slots[:, rows]), np.ascontiguousarray(self.answers[:, rows])
        return replace(self, slots=slots, answers=answers, weights=self.weights[rows])
