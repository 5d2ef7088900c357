"""How all families are validated: by the squared error on held-out folds, the Brier loss for classes.

Accuracy is too noisy.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np

from goodsim.landmarks.goals import CLASSES, Goal
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError

MOST_LANDMARKS = 512
_N_FOLDS, _ENOUGH_HELD_OUT, MOST_ROWS = 3, 1000, 20_000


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
        """Thirds that keep groups whole and share out each class. Large tables are sampled, and use one third."""
        sample = rng.permutation(len(rows))[:most_rows]
        labels = targets[sample].argmax(axis=1)
        thirds = _deal(labels, np.arange(len(sample)) if groups is None else groups[sample], rng)
        splits: list[tuple[Ints, Ints]] = []
        for third in np.unique(thirds):
            if sum(len(held) for _, held in splits) < _ENOUGH_HELD_OUT:
                splits.append((sample[thirds != third], sample[thirds == third]))
        return cls(rows, targets, splits, goal)

    @property
    def held_out(self) -> Floats:
        """The targets of the held-out rows, fold after fold."""
        return np.vstack([self.targets[held] for _, held in self.splits])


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


Tried = TypeVar("Tried", bound=Candidate)


def best_of(tried: Sequence[Tried]) -> Tried:
    return min(tried, key=lambda candidate: candidate.loss)


def brier_losses(probabilities: Floats, targets: Floats) -> Floats:
    """Each row's squared error, times its share of the weight and the number of rows."""
    weights = targets.sum(axis=1, dtype=float)
    return ((probabilities - targets / weights[:, None]) ** 2).sum(axis=1) * weights / weights.mean()


def is_as_good(losses: Floats, best: Floats, goal: Goal) -> bool:
    excess = losses - best
    return bool(excess.mean() <= max(goal.negligible, excess.std() / np.sqrt(len(excess))))
