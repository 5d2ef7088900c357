"""The learned function: a weighted sum of Gaussian bumps, each with its own width along each feature."""

from dataclasses import dataclass

import numpy as np

from goodsim.landmarks.wide.kernels import evaluate
from goodsim.support.arrays import Floats


@dataclass(frozen=True)
class Bumps:
    """Output c at x is bias[c] + Σ_j weights[j, c] · exp(−Σ_k sharpness[j, k] · (x[k] − centres[j, k])²)."""

    centres: Floats
    sharpness: Floats
    weights: Floats
    bias: Floats

    def scores(self, rows: Floats) -> Floats:
        return self._evaluate(rows, np.empty((0, 0), np.float32))

    def similarities(self, rows: Floats) -> Floats:
        bumps = np.empty((len(rows), len(self.centres)), np.float32)
        self._evaluate(rows, bumps)
        return bumps

    def _evaluate(self, rows: Floats, bumps: Floats) -> Floats:
        # The kernel checks no bounds, and these arrays may come from a file.
        shape = (len(self.weights), rows.shape[1])
        if not (self.centres.shape == self.sharpness.shape == shape and self.weights.shape[1:] == self.bias.shape):
            raise ValueError("the landmarks' arrays do not fit each other or the rows")
        scores = np.tile(self.bias.astype(float), (len(rows), 1))
        # Copies, because read-only arrays would have the kernel compiled again.
        evaluate(rows, self.centres.copy(), self.sharpness.copy(), self.weights.copy(), scores, bumps)
        return scores
