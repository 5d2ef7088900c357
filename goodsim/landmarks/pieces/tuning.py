"""Choose the number of pieces, the ridge and the strands by the squared error on held-out folds."""

import numpy as np

from goodsim.landmarks.items import Scored
from goodsim.landmarks.pieces.growth import ROUGH_TOL, Growth, round_sizes
from goodsim.landmarks.pieces.piece import features_of
from goodsim.landmarks.pieces.training import RIDGE_UNIT, SORTS, PieceSettings
from goodsim.landmarks.progress import Progress
from goodsim.landmarks.search import MOST_LANDMARKS, Candidate, Folds, Offer, brier_losses, choose_size

_RIDGES = (0.1, 0.03, 0.01, 0.003, 0.001, 0.0003)
_READABLE, _PER_CLASS = 100, 20
_STRANDS_SETTLED = 7


class _Run:
    """A growing model for each fold. No held-out item offers a piece."""

    def __init__(self, folds: Folds, kind: str, both_strands: bool, rng: np.random.Generator) -> None:
        self.folds, self.both_strands = folds, both_strands
        self.growths = [
            Growth(SORTS[kind].source(folds.rows[fit].tolist(), both_strands, rng), folds.targets[fit], folds.goal)
            for fit, _ in folds.splits
        ]

    def outcome(self, size: int) -> Candidate:
        """That of the best ridge. The ridge is weakened for as long as the loss falls."""
        pairs = zip(self.growths, self.folds.splits, strict=True)
        held = [features_of(growth.pieces, self.folds.rows[rows]).T for growth, (_, rows) in pairs]
        fits, tried = [growth.fit for growth in self.growths], list[Candidate]()
        for ridge in _RIDGES:
            fits = [
                growth.goal.fit_weights(growth.features, growth.targets, RIDGE_UNIT * ridge, fit.weights, ROUGH_TOL)
                for growth, fit in zip(self.growths, fits, strict=True)
            ]
            scores = np.vstack([features @ fit.weights + fit.bias for features, fit in zip(held, fits, strict=True)])
            losses = brier_losses(self.folds.goal.shares(scores), self.folds.held_out)
            if tried and losses.mean() >= tried[-1].loss:
                break
            tried.append(Scored(PieceSettings(size, ridge, self.both_strands), losses, scores))
        return tried[-1]


def search_pieces(
    folds: Folds,
    kind: str,
    n_landmarks: int | None,
    strands: tuple[bool, ...],
    rng: np.random.Generator,
    progress: Progress,
) -> Offer:
    """Without `n_landmarks`, the size is chosen too."""
    runs = [_Run(folds, kind, both_strands, rng) for both_strands in strands]
    most = min(MOST_LANDMARKS, max(_READABLE, _PER_CLASS * folds.targets.shape[1]))
    sizes = round_sizes(n_landmarks or most)
    tried: list[Candidate] = []
    for done, (size, following) in enumerate(zip(sizes, [*sizes[1:], None], strict=True), 1):
        for growth in (growth for run in runs for growth in run.growths):
            growth.advance(size)
        progress(done / len(sizes))
        settles_strands = len(runs) > 1 and (size >= _STRANDS_SETTLED or following is None)
        if following is None or settles_strands or (n_landmarks is None and following > size):
            outcomes = [run.outcome(size) for run in runs]
            tried += outcomes
            runs = [runs[int(np.argmin([outcome.loss for outcome in outcomes]))]] if settles_strands else runs
    return Offer(choose_size(tried if n_landmarks is None else outcomes, folds), tried)
