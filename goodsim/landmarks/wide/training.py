"""Fit bumps to targets: start at training rows, held tightly, and loosen the hold step by step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from goodsim.landmarks.goals import CLASSES, Goal
from goodsim.landmarks.optimiser import descend
from goodsim.landmarks.progress import Progress, between, unwatched
from goodsim.landmarks.wide.bumps import Bumps
from goodsim.landmarks.wide.objective import Objective
from goodsim.landmarks.wide.start import starting_rows
from goodsim.solvers.result import Convergence
from goodsim.support.arrays import Floats


@dataclass(frozen=True)
class Settings:
    n_landmarks: int
    sharpness: float
    ridge: float
    pull: float


@dataclass(frozen=True)
class Trained:
    bumps: Bumps
    convergence: Convergence


def spread(rows: Floats) -> float:
    """The mean squared distance from the origin, which scaling puts at the rows' mean."""
    return float(np.einsum("ik,ik->", rows, rows, dtype=float)) / len(rows) or 1.0


def path(
    rows: Floats,
    targets: Floats,
    settings: Settings,
    seed: int,
    last_steps: int,
    progress: Progress = unwatched,
    goal: Goal = CLASSES,
) -> Iterator[tuple[float, Trained]]:
    """A model for each of the goal's pulls above that of `settings`, then for that one. Each starts from the last."""
    unit = settings.sharpness / spread(rows)
    centres = rows[starting_rows(rows, targets, settings.n_landmarks, unit, np.random.default_rng(seed))]
    totals = targets.sum(axis=0, dtype=float)
    bias = goal.bias(totals / totals.sum()).astype(np.float32)
    anchor = Bumps(centres, np.full_like(centres, unit), np.zeros((len(centres), len(bias)), np.float32), bias)
    stages = [*((pull, goal.steps) for pull in goal.pulls if pull > settings.pull), (settings.pull, last_steps)]
    return _follow(Objective(rows, targets, anchor, unit, settings.ridge), stages, goal.tol, progress)


def train(
    rows: Floats,
    targets: Floats,
    settings: Settings,
    seed: int,
    last_steps: int,
    progress: Progress,
    goal: Goal = CLASSES,
) -> Trained:
    *_, (_, trained) = path(rows, targets, settings, seed, last_steps, progress, goal)
    return trained


def retrain(rows: Floats, targets: Floats, start: Trained, settings: Settings, progress: Progress) -> Trained:
    """Go on from a trained classifier, on other rows."""
    objective = Objective(rows, targets, start.bumps, settings.sharpness / spread(rows), settings.ridge)
    stages = [(settings.pull, CLASSES.last_steps)]
    ((_, trained),) = _follow(objective, stages, CLASSES.tol, progress, start.convergence.iterations)
    return trained


def _follow(
    objective: Objective, stages: Sequence[tuple[float, int]], tol: float, progress: Progress, steps: int = 0
) -> Iterator[tuple[float, Trained]]:
    point, marks = objective.start, np.cumsum([0, *(limit for _, limit in stages)])
    marks = (marks / marks[-1]).tolist()
    for (pull, limit), start, end in zip(stages, marks, marks[1:], strict=False):
        descent = descend(
            partial(objective, pull=pull), point, objective.scales, limit, tol, between(progress, start, end)
        )
        point, steps = descent.point, steps + descent.steps
        # The problem is not convex, so no lower bound gives a gap.
        yield pull, Trained(objective.bumps(point), Convergence(descent.value, float("nan"), descent.settled, steps))
