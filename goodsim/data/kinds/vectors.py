"""Tables: each example is a row of numbers."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from goodsim.data.columns.roles import USED, features_of
from goodsim.data.formats.table import Table
from goodsim.data.kinds.base import Kind, Methods, first_item, is_nested, is_row
from goodsim.data.kinds.layout import Layout, Offer, missing_marks
from goodsim.data.spec import Dataset
from goodsim.support.arrays import Floats, Ints, dense
from goodsim.support.errors import InputError
from goodsim.support.validation import check_vectors

_ENOUGH_ROWS = 5000
_SIMILARITIES = ("ki", "sllc", "lmnn", "itml", "gaussian")
_RIVALS = ("logistic", "rbf-svm", "nystroem", "boosting", "majority")
_REGRESSORS = ("kar-jain", "rbf-svr", "kernel-ridge", "boosting", "ridge", "mean")


class Vectors(Kind):
    """Rows of numbers, with NaN for a gap."""

    has_spaces = True
    is_one_column = False
    cost = 1
    most_landmarks: int | None = None
    methods: ClassVar = {
        "classes": Methods("landmarks", "sllc", ("landmarks", *_SIMILARITIES, *_RIVALS), "rbf-svm"),
        "numbers": Methods("landmarks", "kar-jain", ("landmarks", *_REGRESSORS), "rbf-svr"),
    }
    for_clusters: tuple[str, ...] = ("gaussian", "ki")

    def recognises(self, X: Any) -> bool:
        """What has two dimensions is a table, and so is a plain list of equally long rows."""
        if (first := first_item(X)) is None:
            return getattr(X, "ndim", None) != 3 and not is_nested(X)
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

    def made_up(self, X: np.ndarray, count: int, rng: np.random.Generator) -> Floats:
        """Within a standard deviation of each column's mean, and within its range, since a method may need that."""
        known = np.ma.masked_invalid(X[:: 1 + len(X) // _ENOUGH_ROWS])
        mean, spread = known.mean(axis=0), known.std(axis=0)
        low, high = np.maximum(mean - spread, known.min(axis=0)), np.minimum(mean + spread, known.max(axis=0))
        return np.ma.filled(low + (high - low) * rng.random((count, X.shape[1])), np.nan)

    def sample(self, sides: Ints, rng: np.random.Generator) -> np.ndarray:
        rows = rng.normal(sides[:, None] - 0.5, size=(len(sides), 4)) / 8
        rows[-2], rows[-1] = 0, 2
        return rows

    def layout(self, offer: Offer) -> Layout:
        table, dataset = offer.table, offer.dataset
        if offer.chosen or not offer.having(*USED):
            has_text = offer.chosen or offer.having("text")
            way_out = "Set kind to strings or trees." if has_text else "Check the separator, target and ignore."
            raise InputError(
                f"{table.path}: beside the class it has no column of numbers or categories to use. {way_out}"
            )
        features = features_of(table, offer.roles, missing_marks(dataset), dataset.match_case)
        return offer.layout([replace(one, is_open=False) for one in features] if dataset.plain_columns else features)

    def read(self, table: Table, layout: Layout) -> np.ndarray:
        return layout.columns.encode(table)

    def require_values(self, table: Table, layout: Layout) -> None:
        layout.columns.require_values(table)

    def known_from(self, layout: Layout, X: np.ndarray, rows: Ints) -> dict[str, Any]:
        return {"features": layout.columns.learnt_from(X[rows]).features}

    def faults(self, layout: Layout, X: np.ndarray) -> Iterator[str]:
        if len(set(slots := layout.columns.slots)) < len(slots) or len(set(layout.names)) < len(layout.names):
            yield "its schema repeats a column or a category"
        if X.shape[1:] != (len(slots),):
            yield "its schema has other columns than it was fitted on"
