"""The rows of a file that has no classes."""

from pathlib import Path

import numpy as np

from goodsim.data import matrices
from goodsim.data.formats.readers import read_table
from goodsim.data.formats.table import Table, folded, quoted
from goodsim.data.numerals import MISSING
from goodsim.data.schema import Feature, Schema, infer_schema
from goodsim.data.spec import Dataset, Kind
from goodsim.support.errors import InputError
from goodsim.support.likeness import require_as_declared

_TOTALS = ("total", "totals", "sum", "mean", "average")


def read_unlabelled(dataset: Dataset, path: Path, kind: Kind | None = None) -> tuple[np.ndarray, Schema, Table]:
    """With no `kind`, it is found from the columns."""
    if kind == "matrix":
        assert dataset.holds
        table = matrices.read_matrix_table(path, dataset.file)
        layout = matrices.layout_of(table, dataset.holds, [table.column(name).name for name in dataset.ignore])
        missing = list(MISSING) if dataset.missing is None else dataset.missing
        schema = Schema(kind="matrix", features=[Feature(name="matrix")], missing=missing, matrix=layout)
        require_as_declared(str(path), X := schema.encode(table), dataset.holds)
        return X, schema, table
    names = [dataset.column] if dataset.column else []
    table = read_table(path, dataset.file, [*names, *dataset.ignore], items=kind != "vectors" and not names)
    labels = table.columns[-1] if table.format == "libsvm" else None  # that format always has them
    schema = infer_schema(table, labels, dataset, kind, dataset.notation)
    first = table.columns[0]
    if schema.kind == "vectors" and first.name not in schema.names and folded(last := first.texts()[-1]) in _TOTALS:
        raise InputError(f"{table.place(-1, first)}: {quoted(last)} looks like a row of totals. Remove it.")
    return schema.encode(table), schema, table
