"""Time series, with one channel or several."""

import json
from typing import Any, ClassVar

import numpy as np

from goodsim.data.kinds.base import Kind, Methods, first_item, is_row
from goodsim.data.spec import Dataset
from goodsim.edit.series import as_series


class Series(Kind):
    """Arrays of shape (length, channels). They have no spaces, since scaling each time point would bend them."""

    # Pieces validate as well as DTW, and no better.
    methods: ClassVar = {
        "classes": Methods("dtw", "dtw", ("landmarks", "dtw", "majority"), "dtw"),
        "numbers": Methods("landmarks", "dtw", ("landmarks", "dtw", "mean"), "dtw"),
    }
    for_clusters = ("dtw",)

    def recognises(self, X: Any) -> bool:
        """Three dimensions, or rows of floats. Rows of whole numbers are lists of tokens."""
        if not is_row(first := first_item(X)):
            return getattr(X, "ndim", None) == 3
        if any(isinstance(value, str) for value in first):
            return False
        rows = (row for row in X if is_row(row) and len(row))
        return is_row(next(iter(first))) or any(np.asarray(row).dtype.kind == "f" for row in rows)

    def check(self, owner: Any, X: Any, *, fitting: bool = False, sparse: bool = False) -> Any:
        return as_series(X)

    def validate(self, X: Any, dataset: Dataset) -> np.ndarray:
        return as_series(X)

    def content(self, X: np.ndarray) -> bytes:
        return json.dumps([series.shape for series in X]).encode() + b"".join(series.tobytes() for series in X)

    def described(self, item: Any) -> str:
        start = ", ".join(f"{value:.3g}" for value in item[:4, 0]) + ", ..." * (len(item) > 4)
        return f"{len(item)} time points: {start}"
