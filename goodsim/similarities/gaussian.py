"""The Gaussian similarity."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist, pdist

from goodsim.similarities.base import VectorSimilarity
from goodsim.similarities.concatenated import Concatenated
from goodsim.support.arrays import Floats
from goodsim.support.validation import require_positive

_ROWS_FOR_MEAN_DISTANCE = 2000


class Gaussian(VectorSimilarity):
    """K(x, x′) = 2·exp(−‖x − x′‖² / (2·width²)) − 1.

    With `width=None`, the width is `scale` times the mean distance between training rows (at most 2,000 of them,
    evenly spaced). It is stored as `width_`.
    """

    unit_range = True

    def __init__(self, width: float | None = None, *, scale: float = 1.0) -> None:
        self.width = width
        self.scale = scale

    def fit(self, X: Any, y: Any = None) -> Self:
        X = self._check(X, fitting=True)
        if self.width is None:
            require_positive(self, "scale", self.scale)
            distances = pdist(X[:: -(-len(X) // _ROWS_FOR_MEAN_DISTANCE)])
            self.width_ = self.scale * (float(distances.mean()) if distances.any() else 1.0)
        else:
            require_positive(self, "width", self.width)
            self.width_ = float(self.width)
        return self

    def pairwise(self, X: Any, landmarks: Any) -> Floats:
        return 2 * np.exp(cdist(self._check(X), self._check(landmarks), "sqeuclidean") / (-2 * self.width_**2)) - 1


def gaussians(scales: Sequence[float] = (0.25, 0.5, 1.0)) -> Concatenated:
    """Gaussian similarities of several widths at once, so that each landmark takes the width that suits it."""
    return Concatenated([Gaussian(scale=scale) for scale in scales])
