"""Data frames of pandas, polars and Arrow, and arrays of mixed cells, as the table that a file of them would give."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from goodsim.data.formats.table import Column, Table, cleaned, number_as_text, quoted, text_column
from goodsim.support.errors import InputError
from goodsim.support.validation import as_pandas

_NUMBERS = ("integer", "floating", "mixed-integer-float")


def is_frame(X: Any) -> bool:
    return nw.dependencies.is_into_dataframe(X)


def table_of(X: Any, names: Sequence[str] | None = None) -> Table:
    """`names` replace the frame's own. Columns that have none are numbered from 1, as in a file with no header."""
    frame = pd.DataFrame(as_pandas(X))
    if not frame.size:
        raise InputError(f"X has shape {frame.shape}. Give at least one row and one column.")
    width = frame.shape[1]
    is_named = frame.columns.tolist() != list(range(width))
    if names is None:
        names = list(map(str, frame.columns if is_named else range(1, width + 1)))
    columns = [_column(cleaned(name), cells) for name, (_, cells) in zip(names, frame.items(), strict=True)]
    return Table(Path("X"), "frame", columns, np.arange(len(frame)), width=None if is_named else width)


def _column(name: str, cells: pd.Series) -> Column:
    nominal = cells.dtype == "category" or str(cells.dtype).startswith("dictionary")
    if cells.dtype.kind == "c":
        raise InputError(f"X, column {quoted(name)}: it holds complex numbers. Give their two parts as two columns.")
    if not nominal and (cells.dtype.kind in "iuf" or pd.api.types.infer_dtype(cells) in _NUMBERS):
        numbers = cells.to_numpy(dtype=float, na_value=np.nan)
        if cells.dtype.kind not in "iu" or not (np.abs(numbers) >= 2**53).any():  # a float would round a long code
            return Column(name, numbers)
    try:
        codes, distinct = pd.factorize(cells)
    except (TypeError, NotImplementedError):
        raise TypeError(
            f"X, column {quoted(name)}: it holds lists or records, and the argument must be a string or a number in "
            "each cell. Flatten or remove the column."
        ) from None
    texts = [number_as_text(float(cell)) if isinstance(cell, float) else str(cell) for cell in distinct.tolist()]
    return Column(name, text_column(name, [*texts, ""]).cells[codes], nominal)
