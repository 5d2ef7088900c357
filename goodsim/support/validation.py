"""Checks on labels, parameters and columns of items, shared by all estimators."""

import numbers
from collections.abc import Collection, Iterable
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d, validate_data

from goodsim.support.arrays import Floats, Ints, Matrix
from goodsim.support.errors import InputError

_ROWS = (list, tuple, np.ndarray)
_FOR_PAIRS = "To learn from pairs or triplets, use goodsim.Matcher(similarity)."


def encode_labels(owner: Any, y: Any, n_rows: int) -> tuple[np.ndarray, Ints]:
    """The sorted classes, and each row's index among them. `owner` is an estimator, or a function's name."""
    name = owner if isinstance(owner, str) else type(owner).__name__
    if y is None:
        raise InputError(f"{name} requires y to be passed, but the target y is None.")
    if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biuU"):
        y = column_or_1d(y, warn=True)
        if y.dtype.kind == "f" and not np.isfinite(y).all():
            raise InputError(f"{name}: y contains NaN or infinity. Label those rows or leave them out.")
        if y.dtype.kind == "O":
            y = _of_one_type(name, y)
        check_classification_targets(y)
    if len(y) != n_rows:
        raise InputError(
            f"{name}: inconsistent numbers of samples, {n_rows} rows and {len(y)} labels. Give one label a row."
        )
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise InputError(f"{name}: y holds one class only, {classes.tolist()}. Give examples of two classes or more.")
    return classes, codes


def _of_one_type(name: str, y: np.ndarray) -> np.ndarray:
    """Labels held as objects, as pandas holds text and any column that once had a gap."""
    are_text = [isinstance(label, str) for label in y]
    for row, label in enumerate(y):
        if not are_text[row] and not (isinstance(label, numbers.Real | np.bool_) and label == label):
            raise InputError(f"{name}: the label of row {row} is {label!r}. Label that row or leave it out.")
    if any(are_text) and not all(are_text):
        raise InputError(f"{name}: y mixes text and numbers, from row {are_text.index(not are_text[0])}. Use one kind.")
    return y if any(are_text) else np.array(y.tolist())


def signs_against_rest(codes: Ints, n_classes: int) -> Floats:
    """A row of ±1 for each binary problem: one for two classes, where the later class is +1, else one a class."""
    positives = np.arange(n_classes)[1 if n_classes == 2 else 0 :]
    return np.where(codes == positives[:, None], 1.0, -1.0)


def check_vectors(owner: Any, X: Any, *, reset: bool, sparse: bool = False) -> Matrix:
    # scikit-learn's validation costs more than many of our solves, so clean arrays go round it.
    is_plain = type(X) is np.ndarray and X.ndim == 2 and X.dtype == np.float64 and X.size and X.flags.c_contiguous
    if is_plain and not hasattr(owner, "feature_names_in_") and np.isfinite(X).all():
        if reset:
            owner.n_features_in_ = X.shape[1]
        if X.shape[1] == owner.n_features_in_:
            return X
    if _holds_pairs_of_rows(X):
        raise InputError(f"{type(owner).__name__}: each row of X holds several vectors. {_FOR_PAIRS}")
    return validate_data(owner, X, reset=reset, dtype=np.float64, order="C", accept_sparse="csr" if sparse else False)


def _holds_pairs_of_rows(X: Any) -> bool:
    first = X[0] if isinstance(X, _ROWS) and getattr(X, "shape", None) != () and len(X) else None
    return isinstance(first, _ROWS) and len(first) in (2, 3) and all(isinstance(cell, _ROWS) for cell in first)


def as_pandas(X: Any) -> Any:
    """A frame or a column of polars or Arrow as one of pandas. Anything else stays as it is."""
    if hasattr(X, "to_pylist") and hasattr(X, "to_pandas"):  # narwhals does not know Arrow's plain arrays
        return X.to_pandas()
    is_foreign = nw.dependencies.is_into_dataframe(X) or nw.dependencies.is_into_series(X)
    if not is_foreign or nw.dependencies.is_pandas_dataframe(X) or nw.dependencies.is_pandas_series(X):
        return X
    return nw.from_native(X, allow_series=True).to_pandas()


def as_items(owner: Any, X: Any, *, fitting: bool = False) -> np.ndarray:
    """Strings, token lists or trees as a one-dimensional array of objects. A table of one column counts as one."""
    name, is_packed = type(owner).__name__, isinstance(X, np.ndarray) and X.ndim == 1
    if isinstance(X, str | bytes) or not isinstance(X, Iterable):
        raise InputError(f"{name}: X is a single {type(X).__name__}. Put it in a list.")
    X = as_pandas(X)
    if getattr(X, "ndim", 1) == 2 and X.shape[1] == 1:
        X = np.asarray(X, dtype=object)[:, 0]
    elif hasattr(X, "columns"):
        raise InputError(f"{name}: X has {len(X.columns)} columns. Pass the one that holds the strings. {_FOR_PAIRS}")
    items = np.fromiter(X, dtype=object)
    if not len(items):
        raise InputError(f"{name}: X is empty. Give at least one item.")
    if fitting and not is_packed and _are_pairs(items):
        way_out = "If they are tokens, pass np.fromiter(X, object)."
        raise InputError(f"{name}: each row of X holds whole items. {_FOR_PAIRS} {way_out}")
    return items


def _are_pairs(rows: np.ndarray) -> bool:
    """Whether all rows are pairs or triplets of items. Lists of tokens vary in length, or have few and short tokens."""
    size = len(rows[0]) if isinstance(rows[0], _ROWS) else 0
    if size not in (2, 3) or len(rows) < 2 or not all(isinstance(row, _ROWS) and len(row) == size for row in rows):
        return False
    cells = [cell for row in rows for cell in row]
    if not all(isinstance(cell, str) for cell in cells):
        return not any(np.isscalar(cell) for cell in cells)
    return bool(np.median(list(map(len, cells))) > 1 and (size == 2 or len(set(cells)) > len(rows)))


def require_probabilities(**values: float) -> None:
    for name, value in values.items():
        if not 0 < value < 1:
            raise InputError(f"{name}={value!r} is not a probability. Give a number between 0 and 1.")


def require_positive(owner: Any, name: str, value: Any, *, integer: bool = False, or_zero: bool = False) -> None:
    is_number = isinstance(value, numbers.Integral if integer else numbers.Real) and not isinstance(value, bool)
    if not (is_number and np.isfinite(value) and (value > 0 or (or_zero and value == 0))):
        kind = "a whole number" if integer else "a number"
        raise InputError(
            f"{type(owner).__name__}: {name}={value!r} is not allowed. "
            f"Give {kind} {'of 0 or more' if or_zero else 'above 0'}."
        )


def require_choice(owner: Any, name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in tuple(choices):
        raise InputError(
            f"{type(owner).__name__}: {name}={value!r} is unknown. Choose from {', '.join(map(repr, choices))}."
        )
