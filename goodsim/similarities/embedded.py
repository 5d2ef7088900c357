"""Any transformer as a similarity."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics.pairwise import euclidean_distances

from goodsim.similarities.base import Similarity
from goodsim.support.arrays import Floats, Matrix, dense, row_blocks, squared_row_norms

_ROWS_FOR_SCALE = 2000


class Embedded(Similarity):
    """K = 1 − 2d²/max d², where d is the Euclidean distance between a transformer's outputs.

    So its nearest neighbours are those of the transformed rows, and K has the form that LMNN and ITML have here
    (Bellet, Habrard and Sebban, "Similarity learning for provably accurate sparse linear classification", ICML 2012).

    Parameters
    ----------
    transformer : anything with `fit(X, y)` and `transform(X)`. Labels of text reach it as 0, 1, ..., which is all
        that metric-learn takes.

    Attributes
    ----------
    transformer_ : its fitted clone.
    squared_diameter_ : max d², over at most 2,000 evenly spaced training rows.

    Examples
    --------
    >>> from sklearn.decomposition import PCA
    >>> rows = [[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]
    >>> Embedded(PCA(1)).fit(rows).pairwise(rows[:1], rows).round(2).tolist()
    [[1.0, 0.5, -1.0]]
    """

    unit_range = True
    learns_from_labels = True  # it is given them

    def __init__(self, transformer: Any) -> None:
        self.transformer = transformer

    def fit(self, X: Any, y: Any = None) -> Self:
        self.transformer_ = clone(self.transformer, safe=False)
        is_text = y is not None and np.asarray(y).dtype.kind in "UO"
        self.transformer_.fit(X, np.unique(y, return_inverse=True)[1] if is_text else y)
        placed = self._transformed(X)
        # Centred, so that expanding the square loses no digits. Sparse rows stay sparse.
        self.centre_ = None if sparse.issparse(placed) else placed.mean(axis=0)
        sample = self._centred(placed[:: -(-placed.shape[0] // _ROWS_FOR_SCALE)])
        blocks = row_blocks(sample.shape[0], sample.shape[0])
        widest = max(euclidean_distances(sample[block], sample, squared=True).max() for block in blocks)
        self.squared_diameter_ = float(widest) or 1.0
        return self

    def factors(self, X: Any, landmarks: Any) -> tuple[Matrix, Matrix]:
        self._require_fitted("transformer_")
        scale = np.sqrt(2 / self.squared_diameter_)
        left = self._centred(self._transformed(X)) * scale
        right = left if landmarks is X else self._centred(self._transformed(landmarks)) * scale
        return (
            _widened(2 * left, 1 - squared_row_norms(left), np.ones(left.shape[0])),
            _widened(right, np.ones(right.shape[0]), -squared_row_norms(right)),
        )

    def pairwise(self, X: Any, landmarks: Any) -> Floats:
        left, right = self.factors(X, landmarks)
        return dense(left @ right.T)

    def _transformed(self, X: Any) -> Matrix:
        placed = self.transformer_.transform(X)
        if sparse.issparse(placed):
            return sparse.csr_array(placed, dtype=float)
        return np.asarray(placed, dtype=float).reshape(len(placed), -1)

    def _centred(self, placed: Matrix) -> Matrix:
        return placed if self.centre_ is None else dense(placed) - self.centre_


def needs_classes(similarity: Any) -> bool:
    """Ours learn from classes if they learn from labels at all. A user's own may well learn from numbers."""
    return isinstance(similarity, Similarity) and not isinstance(similarity, Embedded) and similarity.learns_from_labels


def _widened(rows: Matrix, *columns: Floats) -> Matrix:
    if sparse.issparse(rows):
        return sparse.hstack([rows, np.column_stack(columns)], format="csr")
    return np.column_stack([rows, *columns])
