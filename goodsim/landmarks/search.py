"""How all families are validated: by the squared error on held-out folds, the Brier loss for classes.

Accuracy is too noisy.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from goodsim.edit.copies import FEW_DISTINCT, copies_of
from goodsim.landmarks.goals import CLASSES, Goal
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError

MOST_LANDMARKS = 512
_N_FOLDS, _ENOUGH_HELD_OUT, MOST_ROWS = 3, 1000, 20_000
#: The share of the held-out loss that a more readable family may cost, and that a smaller model may.
PRICE, SIZE_PRICE = 0.01, 0.003
#: The standard errors in a one-sided bound of 95%.
_SURELY = 1.645
#: A value in more than this share of the rows is a common case, which new rows will have too.
_COMMON = 0.05


@dataclass(frozen=True)
class Folds:
    """Scaled rows or items, and their targets, with the row numbers that each fold fits on and holds out."""

    rows: Floats
    targets: Floats
    splits: list[tuple[Ints, Ints]]
    goal: Goal = CLASSES

    @classmethod
    def of(
        cls,
        rows: Floats,
        targets: Floats,
        groups: Ints | None,
        rng: np.random.Generator,
        goal: Goal = CLASSES,
        most_rows: int = MOST_ROWS,
    ) -> Self:
        """Thirds that keep groups, or else copies, whole and share out each class.

        Large tables are sampled, and use one third.
        """
        sample = rng.permutation(len(rows))[:most_rows]
        labels = targets[sample].argmax(axis=1)
        thirds = _deal(labels, _copies(rows[sample]) if groups is None else pd.factorize(groups[sample])[0], rng)
        splits: list[tuple[Ints, Ints]] = []
        for third in np.unique(thirds):
            if sum(len(held) for _, held in splits) < _ENOUGH_HELD_OUT:
                splits.append((sample[thirds != third], sample[thirds == third]))
        return cls(rows, targets, splits, goal)

    @property
    def held_out(self) -> Floats:
        """The targets of the held-out rows, fold after fold."""
        return np.vstack([self.targets[held] for _, held in self.splits])


def _copies(rows: np.ndarray) -> Ints:
    """A group for each row. A held-out copy of a fitted row would reward learning by heart."""
    codes, apart = copies_of(rows), np.arange(len(rows))
    sizes = np.bincount(codes)
    if len(sizes) < FEW_DISTINCT:
        return apart
    return np.where(sizes[codes] > _COMMON * len(rows), len(sizes) + apart, codes)


def _deal(labels: Ints, groups: Ints, rng: np.random.Generator) -> Ints:
    """Each row's fold. Groups are dealt in turn: by the class of their first row, and then from the largest down."""
    _, first, members, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        raise InputError("groups: the rows are all in one group, so none can be held out. Give two groups or more.")
    folds = np.empty(len(sizes), int)
    folds[np.lexsort((rng.random(len(sizes)), -sizes, labels[first]))] = np.arange(len(sizes)) % _N_FOLDS
    return folds[members]


@dataclass(frozen=True)
class Candidate:
    """A dataclass of parameters, and the `brier_losses` that they give on the rows `Folds.held_out`."""

    settings: Any
    losses: Floats

    @property
    def loss(self) -> float:
        return float(self.losses.mean())


@dataclass(frozen=True)
class Offer:
    """The candidate that a family would finish, among all that it tried."""

    choice: Candidate
    tried: Sequence[Any]

    @property
    def loss(self) -> float:
        """The least that it found. The choice may lean to a safer size, which is nothing against the family."""
        return float(min(one.loss for one in (self.choice, *self.tried)))

    def decline(self) -> None:
        """Another family was chosen, so any work towards finishing this one can stop."""


Tried = TypeVar("Tried", bound=Candidate)


def best_of(tried: Sequence[Tried]) -> Tried:
    return min(tried, key=lambda candidate: candidate.loss)


def brier_losses(probabilities: Floats, targets: Floats) -> Floats:
    """Each row's squared error, times its share of the weight and the number of rows."""
    weights = targets.sum(axis=1, dtype=float)
    return ((probabilities - targets / weights[:, None]) ** 2).sum(axis=1) * weights / weights.mean()


def cannot_tell(one: Candidate, best: Candidate, goal: Goal) -> bool:
    """Whether its loss exceeds the best by no more than the standard error of the difference."""
    return one.loss - best.loss <= max(goal.negligible, _standard_error(one, best))


def _standard_error(one: Candidate, other: Candidate) -> float:
    return float((one.losses - other.losses).std() / np.sqrt(len(one.losses)))


def choose_size(tried: Sequence[Tried], folds: Folds, ample: float = math.inf) -> Tried:
    """The smallest model that surely costs at most `SIZE_PRICE`, against the safe one. Settings have `n_landmarks`.

    Too few landmarks lose far more than too many. So the safe model is the largest, up to `ample` landmarks, that is
    not surely worse than the best, or else the best itself.
    """

    def size(one: Tried) -> int:
        return one.settings.n_landmarks

    n_classes = folds.targets.shape[1]
    fewest = min(n_classes if n_classes > 2 else 1, max(map(size, tried)))
    enough = [one for one in tried if size(one) >= fewest]
    best = best_of(enough)
    level = [one for one in enough if one.loss - best.loss <= _SURELY * _standard_error(one, best)]
    safe = max([best, *(one for one in level if size(one) <= ample)], key=lambda one: (size(one), -one.loss))
    price = max(SIZE_PRICE * best.loss, folds.goal.negligible)
    # A small model's lead is mostly luck, and shrinks once all rows are fitted, so it does not count.
    cheap = [one for one in enough if max(one.loss - safe.loss, 0) + _SURELY * _standard_error(one, safe) <= price]
    return min([safe, *cheap], key=lambda one: (size(one), one.loss))


def choose_family(offers: Sequence[Offer], readabilities: Sequence[int], goal: Goal = CLASSES) -> int:
    """The place of the most readable offer among those that cost at most `PRICE`."""
    losses = [offer.loss for offer in offers]
    limit = min(losses) + max(PRICE * min(losses), goal.negligible)
    cheap = [k for k, loss in enumerate(losses) if not loss > limit]
    return min(cheap, key=lambda k: (-readabilities[k], losses[k]))
