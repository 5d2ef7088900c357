"""A matrix of similarities or distances: a square one to learn from, and new items' rows against its columns."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from goodsim.data.columns.encoding import Feature
from goodsim.data.columns.numerals import read_numbers
from goodsim.data.formats.arrays import ARRAY_FORMATS, array_format, read_matrix_arrays
from goodsim.data.formats.content import decode, read_unpacked
from goodsim.data.formats.delimited import read_delimited
from goodsim.data.formats.readers import read_table
from goodsim.data.formats.table import Column, Table, are_unnamed, folded, quoted
from goodsim.data.formats.triangles import filled_up, read_phylip
from goodsim.data.kinds.base import Kind, Methods, Training, WithTargets
from goodsim.data.kinds.label_files import read_labels, row_names, target_among, unmatched
from goodsim.data.kinds.layout import Layout, Offer, missing_marks
from goodsim.data.kinds.vectors import Vectors
from goodsim.data.spec import Dataset, Holds, Reading
from goodsim.support.arrays import Floats, Ints, dense
from goodsim.support.errors import InputError
from goodsim.support.model import Strict

_COMPARED = ("precomputed", "svm-clip", "svm-flip", "svm-shift", "majority")


class _Details(Strict):
    holds: Holds
    #: The training file's columns, in the order of its rows. Those of a file with no header are named by position.
    names: list[str]
    has_header: bool
    #: Which of them X has, in its order.
    used: list[int]
    #: The training file's other columns.
    left_out: list[str] = []


class Matrix(Vectors):
    """How alike each pair of items is. A model sees only the columns of its training rows, in their order."""

    has_spaces = False
    title = "a matrix"
    cost = Kind.cost
    most_landmarks = Kind.most_landmarks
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
        return _as_likeness(values, dataset.holds)

    def take(self, X: np.ndarray, rows: Ints, training: Ints) -> np.ndarray:
        return X[np.ix_(rows, training)]

    def comparable(self, X: np.ndarray) -> np.ndarray:
        """Each item's likeness to itself becomes that to its nearest, since a diagonal of zeros would hide copies."""
        if len(X) < 2 or len(X) != X.shape[1]:
            return X
        others = X.copy()
        np.fill_diagonal(others, -np.inf)
        np.fill_diagonal(others, others.max(axis=1))
        return others

    def described(self, item: Any) -> str:
        return "a row of the matrix"

    def sample(self, sides: Ints, rng: np.random.Generator) -> np.ndarray:
        raise InputError("A matrix holds its similarities already, so there is none to check. Choose another kind.")

    def layout(self, offer: Offer) -> Layout:
        return _layout(offer.table, offer.dataset, [offer.table.column(name).name for name in offer.dataset.ignore])

    def read(self, table: Table, layout: Layout) -> np.ndarray:
        return _read(table, _Details(**layout.details), layout.missing)

    def require_values(self, table: Table, layout: Layout) -> None:
        """`read` refuses even one gap."""

    def known_from(self, layout: Layout, X: np.ndarray, rows: Ints) -> dict[str, Any]:
        return {"details": layout.details | {"used": [layout.details["used"][row] for row in rows]}}

    def faults(self, layout: Layout, X: np.ndarray) -> Iterator[str]:
        details = _Details(**layout.details)
        if X.shape[1:] != (len(details.used),):
            yield "its schema has other columns than it was fitted on"
        if not set(details.used) <= set(range(len(details.names))):
            yield "it uses unknown columns"

    def item_names(self, layout: Layout) -> list[str]:
        return layout.details["names"] if layout.details["has_header"] else []

    def open(self, path: Path, reading: Reading | None, layout: Layout | None) -> Table:
        return _read_matrix_table(path, reading, self.item_names(layout) if layout else ())

    def training(self, dataset: Dataset, paths: Mapping[str, Path], with_targets: WithTargets) -> Training:
        """The targets have a file of their own, or a further column."""
        names = dataset.named_columns
        table = labels = _read_matrix_table(paths["file"], dataset.file, () if dataset.labels else names)
        if dataset.labels:
            labels = read_labels(paths["labels"], dataset.labels, table, names)
        if table.weights is not None or labels.weights is not None:
            raise InputError(f"{table.path}: a matrix and its labels take no instance weights. Remove them.")
        left_out = [table.column(name).name for name in (*dataset.ignore, *(names if labels is table else ()))]
        spare = [one for one in table.columns if one.name not in left_out]
        if labels is table and not dataset.target and len(spare) != len(table) + 1 + bool(row_names(table)):
            raise InputError(
                f"{table.path}: it is not clear where the classes are. Set labels to their file, or target."
            )
        target = target_among(labels, dataset, left_out)
        layout = _layout(table, dataset, left_out + [target.name] * (labels is table))
        table = _mirrored(table, _Details(**layout.details), layout.missing)
        # Labels may share a line, so the rows are followed by a column of their numbers.
        kept, y = with_targets(replace(labels, columns=[*labels.columns, Column("", np.arange(len(labels)))]), target)
        rows = kept.columns[-1].cells
        layout = layout.changed(details=layout.details | {"used": rows.tolist()})
        return Training(table.only(rows), layout, y, kept, None if dataset.labels else target.name)

    def spread_over(self, layout: Layout) -> list[str]:
        return list(layout.details["names"])


def _as_likeness(values: Floats, holds: Holds) -> Floats:
    """Distances are only negated here. Any scale must come from the training rows alone."""
    return 0.0 - values if holds == "distances" else values


def _read_matrix_table(path: Path, reading: Reading | None = None, names: Sequence[str] = ()) -> Table:
    """`names` are the columns that the caller expects."""
    reading = reading or Reading()
    content, packing = read_unpacked(path)
    if array_format(content):
        return replace(read_matrix_arrays(path, content, reading.sheet), packing=packing)
    text = ""
    with suppress(InputError):  # it may be a workbook
        text = (
            ""
            if reading.format or content.startswith((b"PK", b"PAR1"))
            else decode(path, content, reading.encoding, [])
        )
    if phylip := read_phylip(path, text):
        return replace(phylip, packing=packing)
    if filled := filled_up(text):
        table = read_delimited(path, filled, set(map(folded, names)), reading.separator, reading.header)
        return replace(table, decimal=reading.decimal, packing=packing)
    table = read_table(path, reading, names)
    if reading.header is not None:
        return table
    # Items are often named by numbers, and 0, 1, 2, ... may be the first item's distances.
    top = [column.texts()[0] for column in table.columns] if are_unnamed(table.columns) else None
    if top and (not top[0] or top == list(names)):
        return read_table(path, reading.model_copy(update={"header": True}), names)
    if not names and [column.name for column in table.columns] == list(map(str, range(len(table) + 1))):
        return read_table(path, reading.model_copy(update={"header": False}))
    return table


def _value_columns(table: Table, left_out: Collection[str]) -> list[Column]:
    if table.format in ARRAY_FORMATS:
        return [column for column in table.columns if column.holds_floats and column.name not in left_out]
    items = row_names(table)
    return [column for column in table.columns if column is not items and column.name not in left_out]


def _layout(table: Table, dataset: Dataset, left_out: Collection[str]) -> Layout:
    assert dataset.holds
    names, items = [column.name for column in _value_columns(table, left_out)], row_names(table)
    if len(names) != len(table):
        raise InputError(
            f"{table.path}: the matrix has {len(table)} rows and {len(names)} columns. Give a square one. If a row or "
            "a column holds names or classes, set header, ignore or target."
        )
    has_header = table.format not in ARRAY_FORMATS and not are_unnamed(table.columns)
    if has_header and items and items.texts() != names and sorted(items.texts()) == sorted(names):
        names = items.texts()
        table.notify("its columns were put in the order of its rows, by their names.")
    elif has_header and items and (lost := unmatched(items.texts(), names)):
        raise InputError(
            f"{table.path}: its columns are in another order than its rows, and none is named {quoted(lost[0])}. "
            "Give each item's row and column the same name."
        )
    taken = set(names)
    others = [column.name for column in table.columns if column.name not in taken]
    details = _Details(
        holds=dataset.holds, names=names, has_header=has_header, used=list(range(len(names))), left_out=others
    )
    return Layout(features=[Feature(name="matrix")], missing=missing_marks(dataset), details=details.model_dump())


def _columns(table: Table, details: _Details, places: Iterable[int]) -> list[Column]:
    """Those of the training file's items at these places."""
    if details.has_header and table.format not in ARRAY_FORMATS and not are_unnamed(table.columns):
        return [table.named(details.names[index]) for index in places]
    options = (_value_columns(table, ()), _value_columns(table, details.left_out))
    if not (every := next((one for one in options if len(one) == len(details.names)), None)):
        raise InputError(
            f"{table.path}: it has {len(options[0])} columns. Give a row for each new item, with its "
            f"{details.holds} to all {len(details.names)} items of the training file, in their order."
        )
    return [every[index] for index in places]


def _mirrored(table: Table, details: _Details, missing: Collection[str]) -> Table:
    """The training items' own table as numbers, with the other half filled in if it is a triangle."""
    columns = _columns(table, details, range(len(table)))
    values, are_distances = np.column_stack(read_numbers(table, columns, missing)), details.holds == "distances"
    # Distinct items are not all at the distance 0, but they may all have the similarity 0.
    is_blank = np.isnan(values) | (are_distances & (values == 0))
    lower = np.tri(len(values), k=-1, dtype=bool)
    halves = [half for half in (lower, lower.T) if is_blank[half].all()]
    if len(halves) == 1 and (is_blank.diagonal().all() or not are_distances):
        values = np.where(halves[0], values.T, values)
        if np.isnan(values.diagonal()).all() and (are_distances or np.nanmax(values) <= 1):
            np.fill_diagonal(values, 0 if are_distances else 1)
        table.notify("it holds one triangle of the matrix, and the other was taken to be the same.")
    cells = dict(zip(columns, values.T, strict=True))
    return replace(table, columns=[replace(one, cells=cells.get(one, one.cells)) for one in table.columns])


def _read(table: Table, details: _Details, missing: Collection[str]) -> Floats:
    """The columns that are used, with greater values for more alike items."""
    items = row_names(table)
    is_own = items.texts() == details.names if items and details.has_header else len(table) == len(details.names)
    if is_own and (not details.has_header or all(map(table.find, details.names))):
        table = _mirrored(table, details, missing)
    columns = _columns(table, details, details.used)
    values = np.column_stack(read_numbers(table, columns, missing))
    if len(gaps := np.argwhere(np.isnan(values))):
        row, column = gaps[0]
        raise InputError(
            f"{table.place(row, columns[column])}: the value is missing. Fill in the whole matrix, or a triangle."
        )
    return _as_likeness(values, details.holds)
