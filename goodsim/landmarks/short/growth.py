"""Grow a model landmark by landmark, and hold the models on the way against held-out rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from goodsim.landmarks.goals import CLASSES, Goal
from goodsim.landmarks.progress import Progress, unwatched
from goodsim.landmarks.search import Folds, brier_losses
from goodsim.landmarks.short.draft import Draft
from goodsim.landmarks.short.lessons import Grid, Lessons
from goodsim.landmarks.short.model import ShortLandmarks
from goodsim.landmarks.short.proposals import Proposer
from goodsim.landmarks.short.teacher import taught
from goodsim.solvers.result import Convergence
from goodsim.support.arrays import Bools, Floats

MOST_LANDMARKS = 100
_SEARCHED_ROWS, _REFITTED_ROWS = 20_000, 200_000
#: Landmarks come one at a time up to the first size, and then one for each so many that are there.
_SINGLY, _PACE = 20, 6
_LAST_STEPS, _SPARE = 12, 2
#: The last model gets this many tries at swapping landmarks, divided by its size, as a try's cost grows with that.
_SWAPPING, _MOST_SWAPS = 200, 10
#: The search for a size ends when this many times the landmarks, and a few more, have gained nothing.
_PATIENCE, _FEW = 1.5, 8


@dataclass(frozen=True)
class ShortTrial:
    """One size: a model for each fold, their probabilities for the held-out rows, and those rows' losses."""

    n_landmarks: int
    models: list[ShortLandmarks]
    probabilities: Floats
    losses: Floats

    @property
    def loss(self) -> float:
        return float(self.losses.mean())


class Growth:
    """One run on one set of rows. `targets` are as in `goals`, and a category is its code, or −1."""

    def __init__(self, rows: Floats, is_category: Bools, targets: Floats, seed: int, goal: Goal = CLASSES) -> None:
        self._rng = np.random.default_rng(seed)
        sample = self._rng.permutation(len(rows))[:_REFITTED_ROWS]
        rows = rows[sample]
        given = Lessons.of(Grid.of(rows, np.asarray(is_category, bool)), rows, targets[sample], goal)
        searched, noise = taught(given.take(slice(_SEARCHED_ROWS)), self._rng)
        self._searched = replace(searched, weights=searched.weights / noise)
        self._refitted = self._searched
        if len(rows) > _SEARCHED_ROWS:
            self._refitted = replace(given, weights=given.weights / noise)
        self._proposer, self._draft = Proposer(self._searched, self._rng), Draft.empty(self._searched)
        self._steps = 0

    def models(self, most: int = MOST_LANDMARKS) -> Iterator[tuple[int, ShortLandmarks]]:
        """A model for each of `sizes(most)`. It has fewer landmarks if no more are of use."""
        for size in sizes(most):
            self._grow_to(size)
            yield size, self._draft.finished(self._searched)

    def model(self, size: int, progress: Progress = unwatched) -> tuple[ShortLandmarks, Convergence]:
        """The model of at most this size, refitted to the end."""
        for reached in sizes(size):
            self._grow_to(reached)
            progress(0.9 * reached / size)
        draft, report = self._draft.refitted(self._searched, 2)
        for _ in range(min(_MOST_SWAPS, _SWAPPING // size)):
            trial, trial_report = self._round(draft, size, spare=2 * _SPARE, steps=2)
            if trial_report.objective < report.objective:
                draft, report = trial, trial_report
        draft, report = draft.refitted(self._refitted, _LAST_STEPS)
        return draft.finished(self._refitted), replace(report, iterations=self._steps + report.iterations)

    def _grow_to(self, size: int) -> None:
        if size > self._draft.size:
            self._draft, _ = self._round(self._draft, size, _SPARE, steps=1)

    def _round(self, draft: Draft, size: int, spare: int, steps: int) -> tuple[Draft, Convergence]:
        """Add more than are wanted and drop the least useful, so that a new landmark can take an old one's place."""
        lessons = self._searched
        draft = self._proposer.extended(draft, size - draft.size + spare)
        draft, _ = draft.refitted(lessons, 1, move_edges=False)
        draft, first = draft.refitted(lessons, steps)
        draft, second = draft.pruned(lessons, size).refitted(lessons, steps)
        self._steps += first.iterations + second.iterations
        return draft, second


def sizes(most: int) -> list[int]:
    """Every size up to 20, and then steps of a sixth."""
    found = [1]
    while found[-1] < most:
        found.append(min(most, found[-1] + (1 if found[-1] < _SINGLY else found[-1] // _PACE)))
    return found


def try_sizes(
    folds: Folds, is_category: Bools, seed: int, most: int = MOST_LANDMARKS, progress: Progress = unwatched
) -> list[ShortTrial]:
    """Grow in all folds together while the held-out loss falls. The folds' rows are in the user's units."""
    runs = [
        Growth(folds.rows[fit], is_category, folds.targets[fit], seed + k, folds.goal).models(most)
        for k, (fit, _) in enumerate(folds.splits)
    ]
    held_rows, held_targets = [folds.rows[held] for _, held in folds.splits], folds.held_out
    trials: list[ShortTrial] = []
    for stage in zip(*runs, strict=True):
        size, models = stage[0][0], [model for _, model in stage]
        found = folds.goal.shares(np.vstack([one.scores(rows) for one, rows in zip(models, held_rows, strict=True)]))
        trials.append(ShortTrial(size, models, found, brier_losses(found, held_targets)))
        progress(size / most)
        if size >= _PATIENCE * min(trials, key=lambda trial: trial.loss).n_landmarks + _FEW:
            break
    return trials
