"""A learned Mahalanobis distance as a similarity."""

from typing import Any

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.preprocessing import FunctionTransformer

from goodsim.similarities.base import FactoredSimilarity
from goodsim.similarities.embedded import Embedded
from goodsim.solvers.result import Convergence, warn_if_unconverged
from goodsim.support.arrays import Floats, row_blocks, squared_row_norms
from goodsim.support.memory import memory_limit, require_memory

_MOST_ROWS_FOR_EXACT_DIAMETER = 5000
_BYTES_PER_ENTRY = 400  # the solvers hold up to fifty arrays of the metric's size


class MahalanobisSimilarity(ClassNamePrefixFeaturesOutMixin, TransformerMixin, FactoredSimilarity):
    """K = 1 − 2d²/max d², where d(x, x′) = ‖components_ (x − x′)‖ and the maximum is over training pairs."""

    unit_range = True
    learns_from_labels = True

    def transform(self, X: Any) -> Floats:
        return self._check(X) @ self.components_.T

    def factors(self, X: Any, landmarks: Any) -> tuple[Floats, Floats]:
        left = self._place(X)
        right = left if landmarks is X else self._place(landmarks)
        return (
            np.column_stack([2 * left, 1 - squared_row_norms(left), np.ones(len(left))]),
            np.column_stack([right, np.ones(len(right)), -squared_row_norms(right)]),
        )

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _require_room_for_metric(self, n_features: int) -> None:
        fitting = int(np.sqrt(memory_limit() / 2 / _BYTES_PER_ENTRY))
        require_memory(
            _BYTES_PER_ENTRY * n_features**2,
            f"{type(self).__name__} on {n_features} features",
            f"Reduce them first: PCA(n_components={fitting}) would fit. SLLC needs no such matrix.",
        )

    def _euclidean(self, X: Floats) -> Embedded:
        """What finds the nearest non-matches."""
        return Embedded(FunctionTransformer()).fit(X)

    def _place(self, X: Any) -> Floats:
        # Centred first, so that expanding the square loses no digits.
        return (self._check(X) - self.centre_) @ (self.components_.T * np.sqrt(2 / self.squared_diameter_))

    def _finish(self, X: Floats, components: Floats, convergence: Convergence) -> None:
        self.components_, self.convergence_, self.n_iter_ = components, convergence, max(1, convergence.iterations)
        self.centre_ = X.mean(axis=0)
        self.squared_diameter_ = _squared_diameter((X - self.centre_) @ components.T) or 1.0
        warn_if_unconverged(self, convergence)


def _squared_diameter(centred: Floats) -> float:
    """The largest squared distance, or an upper bound on it if too many rows could be its ends."""
    squares = squared_row_norms(centred)
    radius = np.sqrt(squares.max())
    found = np.sqrt(squared_row_norms(centred - centred[squares.argmax()]).max())
    outer = np.sqrt(squares) >= (found - radius) * (1 - 1e-9)
    if outer.sum() > _MOST_ROWS_FOR_EXACT_DIAMETER:
        return float(4 * radius**2)
    ends, squares = centred[outer], squares[outer]
    blocks = row_blocks(len(ends), len(ends))
    return max(float(((squares - 2 * ends[block] @ ends.T).max(axis=1) + squares[block]).max()) for block in blocks)
