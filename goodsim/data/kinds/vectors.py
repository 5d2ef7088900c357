"""Tables: each example is a row of numbers."""

from typing import Any, ClassVar

import numpy as np

from goodsim.data.kinds.base import Kind, Methods, first_item, is_row
from goodsim.data.spec import Dataset
from goodsim.support.arrays import dense
from goodsim.support.errors import InputError
from goodsim.support.validation import check_vectors

_SIMILARITIES = ("ki", "sllc", "lmnn", "itml", "gaussian")
_RIVALS = ("logistic", "rbf-svm", "nystroem", "boosting", "majority")
_REGRESSORS = ("kar-jain", "rbf-svr", "kernel-ridge", "boosting", "ridge", "mean")


class Vectors(Kind):
    """Rows of numbers, with NaN for a gap."""

    has_spaces = True
    methods: ClassVar = {
        "classes": Methods("landmarks", "sllc", ("landmarks", *_SIMILARITIES, *_RIVALS), "rbf-svm"),
        "numbers": Methods("landmarks", "kar-jain", ("landmarks", *_REGRESSORS), "rbf-svr"),
    }
    for_clusters: tuple[str, ...] = ("gaussian", "ki")

    def recognises(self, X: Any) -> bool:
        """What has two dimensions is a table, and so is a plain list of equally long rows."""
        if (first := first_item(X)) is None:
            return getattr(X, "ndim", None) != 3
        if not (isinstance(X, list | tuple) and is_row(first)) or is_row(next(iter(first))):
            return False
        return all(is_row(item) and len(item) == len(first) for item in X)

    def check(self, owner: Any, X: Any, *, fitting: bool = False, sparse: bool = False) -> Any:
        return check_vectors(owner, X, reset=fitting, sparse=sparse)

    def validate(self, X: Any, dataset: Dataset) -> np.ndarray:
        rows = np.ascontiguousarray(dense(X), dtype=float)
        if rows.ndim != 2:
            raise InputError(f"X has shape {rows.shape}. Return a row of numbers for each example.")
        if np.isinf(rows).any():
            raise InputError(f"row {np.isinf(rows).any(axis=1).argmax()} of X holds infinity. Use NaN for a gap.")
        return rows

    def content(self, X: np.ndarray) -> bytes:
        return X.tobytes()
