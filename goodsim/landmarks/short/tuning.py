"""Choose the number of short landmarks on held-out folds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from goodsim.landmarks.family import Problem
from goodsim.landmarks.progress import Progress
from goodsim.landmarks.search import PRICE, Candidate, Folds, Offer, best_of, brier_losses, choose_size
from goodsim.landmarks.short.growth import Growth, Stage, sizes
from goodsim.landmarks.short.model import ShortLandmarks
from goodsim.landmarks.short.terms import Term
from goodsim.solvers.result import Convergence
from goodsim.support.cores import HeadStart, each

#: `_AMPLE` fit on a page. Many classes may have `_PER_CLASS` each, and few rows one for each `_ROWS_EACH`.
_AMPLE, _MOST, _PER_CLASS, _ROWS_EACH = 30, 100, 3, 8
#: From this size on, the losses show where they are heading. Beside a rival, it is also the most classes.
_TELLING = 20
#: The search ends when this many times the landmarks, and a few more, have gained nothing.
_PATIENCE, _FEW = 1.4, 6
#: Up to `_TELLING`, only these sizes are held against the rows, since neighbours differ by less than the noise.
_CHECKED = (1, 2, 3, 4, 6, 8, 12, 16)
#: Gains shrink, so all that is still to come is at most this many times the gain of the last doubling.
_HOPE = 1.5


@dataclass(frozen=True)
class Size:
    n_landmarks: int


@dataclass(frozen=True)
class ShortOffer(Offer):
    #: The growth on all rows, which a spare core may have begun.
    stages: HeadStart[Stage]

    def decline(self) -> None:
        self.stages.stop()

    def model(self, progress: Progress) -> tuple[ShortLandmarks, Convergence]:
        size = self.choice.settings.n_landmarks
        for stage in self.stages:
            progress(0.9 * stage.size / size)
            if stage.size == size:
                break
        return stage.polished()


class SizeSearch:
    def __init__(self, problem: Problem, folds: Folds, terms: Sequence[Term]) -> None:
        self._folds, self._terms, self._seed = folds, terms, problem.seed
        self._given, self._n_classes = problem.parameters["n_landmarks"], folds.targets.shape[1]
        wanted = int(self._given or max(_PER_CLASS * self._n_classes, len(problem.rows) // _ROWS_EACH))
        self._most = min(wanted, max(_MOST, _PER_CLASS * self._n_classes))
        self._ample = max(_AMPLE, _PER_CLASS * self._n_classes)
        self._trials, self._growth = HeadStart(self._tried()), self._on_all_rows(problem)
        # Only so far on a guess, since a rival's search can use the spare core too.
        self._begun = HeadStart(islice(self._growth, len(sizes(self._ample))))

    def offer(self, rival: float, progress: Progress) -> ShortOffer:
        self._begun.stop()
        stages = HeadStart(self._continued())
        if self._n_classes > _TELLING and math.isfinite(rival):  # no page holds such a model, and trying is slow
            self._trials.stop()
            return ShortOffer(Candidate(Size(0), np.array([math.inf])), [], stages)
        tried: list[Candidate] = []
        for trial in self._trials:
            tried.append(trial)
            progress(trial.settings.n_landmarks / self._most)
            if self._is_hopeless(tried, rival):
                break
        choice = tried[-1] if self._given else choose_size(tried, self._folds, self._ample)
        return ShortOffer(choice, tried, stages)

    def _continued(self) -> Iterator[Stage]:
        yield from self._begun
        yield from self._growth

    def _on_all_rows(self, problem: Problem) -> Iterator[Stage]:
        yield from Growth(problem.rows, self._terms, problem.targets, problem.seed, problem.goal).stages(self._most)

    def _tried(self) -> Iterator[Candidate]:
        """Grow in all folds together while the held-out loss falls."""
        folds, tried = self._folds, []

        def begun(k: int) -> Iterator[Stage]:
            fit = folds.splits[k][0]
            growth = Growth(folds.rows[fit], self._terms, folds.targets[fit], self._seed + k, folds.goal)
            return growth.stages(self._most)

        runs, held_rows = each(begun, range(len(folds.splits))), [folds.rows[held] for _, held in folds.splits]
        for size in sizes(self._most):
            stages = each(next, runs)
            if size in _CHECKED or size >= min(_TELLING, self._most):
                scores = [stage.model().scores(rows) for stage, rows in zip(stages, held_rows, strict=True)]
                tried.append(Candidate(Size(size), brier_losses(folds.goal.shares(np.vstack(scores)), folds.held_out)))
                yield tried[-1]
                enough = max(self._ample, _PATIENCE * best_of(tried).settings.n_landmarks + _FEW)
                if not self._given and size >= enough:
                    return

    def _is_hopeless(self, tried: list[Candidate], rival: float) -> bool:
        size = tried[-1].settings.n_landmarks
        if size < _TELLING:
            return False
        now = best_of(tried).loss
        earlier = best_of([one for one in tried if 2 * one.settings.n_landmarks <= size]).loss
        return now - min(_HOPE, math.log2(self._most / size)) * (earlier - now) > (1 + PRICE) * rival
