"""The columns of what an estimator is given in Python. They are read as those of a file are."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils.validation import check_array, validate_data

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.columns.features import Feature
from goodsim.data.columns.numerals import MISSING
from goodsim.data.columns.roles import features_of, roles_of
from goodsim.data.formats.frames import is_frame, table_of
from goodsim.data.formats.table import Table, listed
from goodsim.data.spec import Columns
from goodsim.support.arrays import Bools
from goodsim.support.errors import InputError

_LEFT_OUT = (
    (("id", "counter"), "as ids or counters of the rows", "To keep a counter as a number, give X as an array."),
    (("text",), "as text that seldom repeats", "To learn from such text, give that column alone."),
)


def as_table(owner: Any, X: Any, *, reset: bool) -> Table | np.ndarray:
    """A table with the columns that `owner` saw in `fit`. An array of numbers needs no reading, and stays one."""
    array = None if is_frame(X) else check_array(X, dtype=None, ensure_all_finite=False, estimator=owner)
    validate_data(owner, X, reset=reset, skip_check_array=True)
    if array is not None and array.dtype.kind in "biuf":
        return array
    # NumPy turns the numbers of a list of mixed rows into text.
    cells, names = X if array is None else np.array(X, dtype=object), getattr(owner, "feature_names_in_", None)
    if names is not None:
        return table_of(cells, names)
    return replace(table_of(cells, list(map(str, range(owner.n_features_in_)))), format="array")


def columns_for(table: Table | np.ndarray, kept: Bools, given: ColumnEncoder | None = None) -> ColumnEncoder:
    """The encoder that the rows `kept` call for, unless the table was made by the one that is `given`."""
    if given is not None:
        return replace(given, takes_encoded=True)
    if isinstance(table, np.ndarray):
        has_gaps = table.dtype.kind == "f" and bool(np.isnan(table).any())
        found = ColumnEncoder([Feature(str(k), is_open=has_gaps) for k in range(table.shape[1])], is_numbered=True)
        return found.learnt_from(found.encode(table if kept.all() else table[kept])) if has_gaps else found
    table = table if kept.all() else table.only(kept)
    roles = roles_of(table, table.columns, Columns(), list(MISSING))
    used = {feature.name: feature for feature in features_of(table, roles, list(MISSING), match_case=False)}
    if not used:
        raise InputError(
            'X holds only ids, gaps and text that never repeats. Add other columns, or set kind="strings" to learn '
            "from one column of text."
        )
    for unused, fault, way_out in _LEFT_OUT:
        if names := [name for name in roles if roles[name] in unused]:
            warnings.warn(f"X: left out {listed(names)}, {fault}. {way_out}", stacklevel=2)
    # A column that is left out keeps its place, with nothing in the matrix.
    features = [used.get(name) or Feature(name, categories=[]) for name in roles]
    return ColumnEncoder(features, is_numbered=table.format == "array").learnt_from(table)
