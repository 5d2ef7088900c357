"""Choose the number of landmarks, their sharpness, the ridge and the pull on held-out folds."""

from dataclasses import dataclass, replace

import numpy as np

from goodsim.landmarks.progress import Progress, between
from goodsim.landmarks.search import MOST_LANDMARKS, Candidate, Folds, best_of, brier_losses, cannot_tell
from goodsim.landmarks.wide.bumps import Bumps
from goodsim.landmarks.wide.training import Settings, path
from goodsim.support.arrays import Floats
from goodsim.support.cores import each

_PATIENCE, _HORIZON = 2, 3
_CLEARLY_WORSE, _CLEARLY_BETTER = 1.03, 0.99


@dataclass(frozen=True)
class Trial(Candidate):
    """With a model for each fold, and their probabilities for the held-out rows."""

    models: list[Bumps]
    probabilities: Floats


def try_shapes(folds: Folds, n_landmarks: int, seed: int, progress: Progress) -> list[Trial]:
    """The best trial of each sharpness and ridge."""
    trials: list[Trial] = []
    shapes = folds.goal.shapes
    for k, (sharpness, ridge) in enumerate(shapes):
        settings = Settings(n_landmarks, sharpness, ridge, folds.goal.pulls[-1])
        rival = min((one.loss for one in trials), default=np.inf)
        trials.append(
            _try_pulls(folds, settings, rival, seed, between(progress, k / len(shapes), (k + 1) / len(shapes)))
        )
    return trials


def _try_pulls(folds: Folds, settings: Settings, rival: float, seed: int, progress: Progress) -> Trial:
    """Loosen the pull in all folds together, while there is hope of a lower held-out loss."""
    goal = folds.goal
    paths = [
        path(folds.rows[fit], folds.targets[fit], settings, seed + k, goal.steps, goal=goal)
        for k, (fit, _) in enumerate(folds.splits)
    ]
    held_rows, held_targets = [folds.rows[held] for _, held in folds.splits], folds.held_out
    trials: list[Trial] = []
    for _ in goal.pulls:
        stage = each(next, paths)
        models = [trained.bumps for _, trained in stage]
        found = goal.shares(np.vstack([model.scores(rows) for model, rows in zip(models, held_rows, strict=True)]))
        trials.append(Trial(replace(settings, pull=stage[0][0]), brier_losses(found, held_targets), models, found))
        progress(len(trials) / len(goal.pulls))
        if _is_hopeless([trial.loss for trial in trials], rival, len(goal.pulls)):
            break
    return best_of(trials)


def _is_hopeless(losses: list[float], rival: float, n_stages: int) -> bool:
    """Whether the losses have turned up or levelled off, or fall too slowly to catch up with the `rival`."""
    if losses[-1] > _CLEARLY_WORSE * min(losses):
        return True
    if len(losses) <= _PATIENCE:
        return False
    has_levelled = min(losses[-_PATIENCE:]) > _CLEARLY_BETTER * min(losses[:-_PATIENCE])
    stages_left = min(_HORIZON, n_stages - len(losses))
    return has_levelled or losses[-1] - stages_left * (losses[-2] - losses[-1]) > _CLEARLY_WORSE * rival


def try_sizes(folds: Folds, seed: int, progress: Progress) -> list[list[Trial]]:
    """Double the number of landmarks, from one a class, until two doublings have gained nothing."""
    sizes, most = [folds.targets.shape[1]], min(MOST_LANDMARKS, len(folds.splits[0][0]) // 2)
    while 2 * sizes[-1] <= most:
        sizes.append(2 * sizes[-1])
    tried: list[list[Trial]] = []
    for k, size in enumerate(sizes):
        tried.append(try_shapes(folds, size, seed, between(progress, k / len(sizes), (k + 1) / len(sizes))))
        bests = list(map(best_of, tried))
        if any(cannot_tell(one, best_of(bests), folds.goal) for one in bests[:-_PATIENCE]):
            break
    return tried
