"""A matrix of similarities or distances: a square one to learn from, and new items' rows against its columns."""

from typing import Any, ClassVar

import numpy as np

from goodsim.data.kinds.base import Methods
from goodsim.data.kinds.vectors import Vectors
from goodsim.data.spec import Dataset, Holds
from goodsim.support.arrays import Floats, Ints, dense
from goodsim.support.errors import InputError

_COMPARED = ("precomputed", "svm-clip", "svm-flip", "svm-shift", "majority")


class Matrix(Vectors):
    """How alike each pair of items is. A model sees only the columns of its training rows, in their order."""

    has_spaces = False
    methods: ClassVar = {
        "classes": Methods("precomputed", "precomputed", _COMPARED, "svm-clip"),
        "numbers": Methods("precomputed", "precomputed", ("precomputed", "mean")),
    }
    for_clusters = ("precomputed",)

    def recognises(self, X: Any) -> bool:
        """Only the user can tell a matrix from a square table."""
        return False

    def validate(self, X: Any, dataset: Dataset) -> np.ndarray:
        values = np.ascontiguousarray(dense(X), dtype=float)
        if values.ndim != 2 or len(values) != values.shape[1] or not np.isfinite(values).all():
            raise InputError(f"X has shape {values.shape}. Return a square matrix, without NaN or infinity.")
        assert dataset.holds
        return as_likeness(values, dataset.holds)

    def take(self, X: np.ndarray, rows: Ints, training: Ints) -> np.ndarray:
        return X[np.ix_(rows, training)]

    def described(self, item: Any) -> str:
        return "a row of the matrix"


def as_likeness(values: Floats, holds: Holds) -> Floats:
    """Distances are only negated here. Any scale must come from the training rows alone."""
    return 0.0 - values if holds == "distances" else values
