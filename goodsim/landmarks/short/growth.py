"""Grow a model landmark by landmark."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from goodsim.landmarks.goals import CLASSES, Goal
from goodsim.landmarks.progress import Progress, unwatched
from goodsim.landmarks.short.draft import Draft
from goodsim.landmarks.short.lessons import Grid, Lessons
from goodsim.landmarks.short.model import ShortLandmarks
from goodsim.landmarks.short.proposals import Proposer
from goodsim.landmarks.short.teacher import taught
from goodsim.landmarks.short.terms import Term
from goodsim.solvers.result import Convergence
from goodsim.support.arrays import Floats

_SEARCHED_ROWS, _REFITTED_ROWS = 20_000, 200_000
#: Landmarks come one at a time up to the first size, and then one for each so many that are there.
_SINGLY, _PACE = 20, 6
_LAST_STEPS, _SPARE = 12, 2
#: The last model gets this many tries at swapping landmarks, divided by its size, as a try's cost grows with that.
_SWAPPING, _MOST_SWAPS = 200, 10
#: A refit has levelled off if one more step gains at most this share of the objective.
_LEVEL = 0.002


class Growth:
    """The lessons of one set of rows. `targets` are as in `goals`, and a category is its code."""

    def __init__(self, rows: Floats, terms: Sequence[Term], targets: Floats, seed: int, goal: Goal = CLASSES) -> None:
        self.seed, rng = seed, np.random.default_rng(seed)
        sample = rng.permutation(len(rows))[:_REFITTED_ROWS]
        rows = rows[sample]
        given = Lessons.of(Grid.of(rows, terms), rows, targets[sample], goal)
        searched, noise = taught(given.take(slice(_SEARCHED_ROWS)), rng)
        self.searched = self.refitted = replace(searched, weights=searched.weights / noise)
        if len(rows) > _SEARCHED_ROWS:
            self.refitted = replace(given, weights=given.weights / noise)

    def stages(self, most: int) -> Iterator["Stage"]:
        """One for each of `sizes(most)`."""
        proposer, draft, steps = self.proposer(0), Draft.empty(self.searched), 0
        for size in sizes(most):
            draft, report = _round(proposer, self.searched, draft, size, _SPARE, steps=1)
            steps += report.iterations
            yield Stage(self, size, draft, steps)

    def model(self, size: int, progress: Progress = unwatched) -> tuple[ShortLandmarks, Convergence]:
        for stage in self.stages(size):
            progress(0.9 * stage.size / size)
        return stage.polished()

    def proposer(self, size: int) -> Proposer:
        """With chances of its own, so that a stage's model does not depend on how far the growth went on."""
        return Proposer(self.searched, np.random.default_rng([self.seed, size + 1]))


@dataclass(frozen=True)
class Stage:
    """Its draft has fewer than `size` landmarks if no more are of use."""

    growth: Growth
    size: int
    draft: Draft
    steps: int

    def model(self) -> ShortLandmarks:
        return self.draft.finished(self.growth.searched)

    def polished(self) -> tuple[ShortLandmarks, Convergence]:
        """The model after some swaps of landmarks and a long refit."""
        searched, refitted, proposer = self.growth.searched, self.growth.refitted, self.growth.proposer(self.size)
        draft, report = self.draft.refitted(searched, 2)
        for _ in range(min(_MOST_SWAPS, _SWAPPING // self.size, self.size)):
            trial, trial_report = _round(proposer, searched, draft, self.size, 2 * _SPARE, steps=2)
            if trial_report.objective < report.objective:
                draft, report = trial, trial_report
        draft, report = draft.refitted(refitted, _LAST_STEPS)
        steps = self.steps + report.iterations
        if not report.converged:
            draft, last = draft.refitted(refitted, 1)
            report = replace(last, converged=last.objective >= (1 - _LEVEL) * report.objective)
        return draft.finished(refitted), replace(report, iterations=steps)


def _round(
    proposer: Proposer, lessons: Lessons, draft: Draft, size: int, spare: int, steps: int
) -> tuple[Draft, Convergence]:
    """Add more than are wanted and drop the least useful, so that a new landmark can take an old one's place."""
    draft, _ = proposer.extended(draft, size - draft.size + spare).refitted(lessons, 1, move_edges=False)
    draft, first = draft.refitted(lessons, steps)
    draft, second = draft.pruned(lessons, size).refitted(lessons, steps)
    return draft, replace(second, iterations=first.iterations + second.iterations)


def sizes(most: int) -> list[int]:
    """Every size up to 20, and then steps of a sixth."""
    found = [1]
    while found[-1] < most:
        found.append(min(most, found[-1] + (1 if found[-1] < _SINGLY else found[-1] // _PACE)))
    return found
