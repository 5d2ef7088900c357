"""A similarity whose values are given."""

from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from goodsim.similarities.base import VectorSimilarity
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError
from goodsim.support.likeness import require_likeness


class Precomputed(VectorSimilarity):
    """X[i, j] says how like item i is to training item j, on any scale. Negate distances.

    The training values' range is mapped to [−1, 1], which for distances gives K = 1 − 2d/max d. The matrix need be
    neither symmetric nor positive semi-definite (Balcan, Blum and Srebro, "A theory of learning with similarity
    functions", 2008). A landmark is the number of a column.

    Attributes
    ----------
    centre_, radius_ : the middle of the training values' range, and half of its width.

    Examples
    --------
    >>> from goodsim import NeighborsClassifier
    >>> model = NeighborsClassifier(Precomputed(), 1).fit([[9, 2], [1, 9]], ["a", "b"])
    >>> model.predict([[3, 7]]).tolist()
    ['b']
    """

    unit_range = True
    reads_columns = True

    def fit(self, X: Any, y: Any = None) -> Self:
        X = self._check(X, fitting=True)
        if len(X) > X.shape[1]:  # there are fewer rows when parameters are tuned on the first few
            raise InputError(
                f"Precomputed: X has shape {X.shape}. Give a column for each training row, in their order."
            )
        require_likeness("Precomputed", X)
        low, high = float(X.min()), float(X.max())
        self.centre_, self.radius_ = (low + high) / 2, (high - low) / 2 or 1.0
        return self

    def pairwise(self, X: Any, landmarks: Any) -> Floats:
        columns = np.asarray(landmarks)
        if columns.ndim != 1 or columns.dtype.kind not in "iu":
            raise InputError("Precomputed: its landmarks are columns of the matrix. Give their numbers.")
        return (self._check(X)[:, columns] - self.centre_) / self.radius_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = True
        return tags
