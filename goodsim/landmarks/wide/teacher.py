"""Compress an ensemble into the one small model, by labelling made-up rows with it (Buciluă et al., 2006).

The ensemble costs little: it is the search's own models, and a kernel ridge classifier that keeps every row.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import nnls
from scipy.special import softmax

from goodsim.landmarks.progress import Progress
from goodsim.landmarks.search import Folds, best_of, brier_losses
from goodsim.landmarks.wide.bumps import Bumps
from goodsim.landmarks.wide.start import gaussians, squared_distances
from goodsim.landmarks.wide.training import Trained, retrain, spread
from goodsim.landmarks.wide.tuning import Trial
from goodsim.support.arrays import Floats, Ints, row_blocks
from goodsim.support.cores import each

_SHARPNESSES, _RIDGE, _CONFIDENCES = (1.0, 3.0), 0.1, (3.0, 4.5, 7.0, 10.0, 15.0)
_NEIGHBOURS, _SWAPPED = 10, 0.4
_MADE_UP, _MOST_COPIES = 3000, 30
_TRUST = 0.5


@dataclass(frozen=True)
class _Member:
    held_out: Floats
    predict: Callable[[Floats], Floats]


def taught(student: Trained, folds: Folds, trials: list[Trial], seed: int, progress: Progress) -> Trained | None:
    """The student after its lessons, or None if it proves too small to follow the teacher."""
    rows, targets, best = folds.rows, folds.targets, best_of(trials)
    # The student saw all rows, so it counts as much as all of the folds' models.
    members = [_averaged(trial, [student.bumps] * len(trial.models) * (trial is best)) for trial in trials]
    teacher = _blend([*members, _kernel_ridge(folds)], folds.held_out)
    made_up, sources = _made_up_rows(rows, np.random.default_rng(seed))
    lessons, weights = np.vstack([rows, made_up]), targets.sum(axis=1, keepdims=True)
    answers = teacher(lessons) * np.vstack([weights, weights[sources]])
    answers[: len(rows)] = _TRUST * answers[: len(rows)] + (1 - _TRUST) * targets
    result = retrain(lessons, answers, student, best.settings, progress)
    training_loss = brier_losses(softmax(result.bumps.scores(rows), axis=1), targets).mean()
    return result if training_loss <= best.loss else None


def _averaged(trial: Trial, others: list[Bumps]) -> _Member:
    models = [*trial.models, *others]
    return _Member(
        trial.probabilities, lambda rows: np.mean([softmax(model.scores(rows), axis=1) for model in models], axis=0)
    )


def _blend(members: list[_Member], held_out: Floats) -> Callable[[Floats], Floats]:
    """The mixture with the least Brier loss on the held-out rows."""
    roots = np.sqrt(held_out.sum(axis=1, keepdims=True))
    shares, _ = nnls(np.column_stack([(one.held_out * roots).ravel() for one in members]), (held_out / roots).ravel())
    shares = shares + 1e-9
    used = [(share, one) for share, one in zip(shares, members, strict=True) if share >= 0.05 * shares.sum()]
    return lambda rows: np.average([one.predict(rows) for _, one in used], axis=0, weights=[share for share, _ in used])


def _kernel_ridge(folds: Folds) -> _Member:
    rows, held_out, unit = folds.rows, folds.held_out, 1 / spread(folds.rows)

    def held_out_scores(sharpness: float) -> Floats:
        return np.vstack(
            [_ridge(rows[fit], folds.targets[fit], sharpness * unit)(rows[held]) for fit, held in folds.splits]
        )

    tried = []
    for sharpness, scores in zip(_SHARPNESSES, each(held_out_scores, _SHARPNESSES), strict=True):
        for confidence in _CONFIDENCES:
            found = softmax(confidence * scores, axis=1)
            tried.append((brier_losses(found, held_out).mean(), sharpness, confidence, found))
    _, sharpness, confidence, found = min(tried, key=lambda one: one[0])
    return _Member(found, lambda new: softmax(confidence * _ridge(rows, folds.targets, sharpness * unit)(new), axis=1))


def _ridge(rows: Floats, targets: Floats, sharpness: float) -> Callable[[Floats], Floats]:
    weights = targets.sum(axis=1, keepdims=True)
    mean, gram = targets.sum(axis=0) / weights.sum(), gaussians(rows, rows, sharpness)
    # The floor keeps rounding in float32 from making the matrix indefinite.
    np.fill_diagonal(gram, 1 + np.maximum(_RIDGE / weights[:, 0], _RIDGE / 2))
    factor = cho_factor(gram.T, lower=True, overwrite_a=True, check_finite=False)
    duals = cho_solve(factor, targets / weights - mean, check_finite=False)

    def predict(new: Floats) -> Floats:
        blocks = row_blocks(len(new), len(rows), 1 << 17)
        return mean + np.vstack(each(lambda block: gaussians(new[block], rows, sharpness) @ duals, blocks))

    return predict


def _made_up_rows(rows: Floats, rng: np.random.Generator) -> tuple[Floats, Ints]:
    """Copies of rows that take some features from a near neighbour, and the row that each copies."""
    n, k = len(rows), min(_NEIGHBOURS, len(rows) - 1)
    neighbours = np.vstack(
        each(lambda part: squared_distances(rows[part], rows).argpartition(k)[:, : k + 1].copy(), row_blocks(n, n))
    )
    sources = rng.permutation(n)[np.arange(min(_MADE_UP, _MOST_COPIES * n)) % n]
    partners = np.sort(neighbours, axis=1)[sources, rng.integers(k + 1, size=len(sources))]
    return np.where(rng.random((len(sources), rows.shape[1])) < _SWAPPED, rows[partners], rows[sources]), sources
