"""Labelled rows from a data set's files: one table, a table and its test file, or one file for each class."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from goodsim.data import matrices
from goodsim.data.formats.accounts import blank_rows, read_as
from goodsim.data.formats.readers import read_table
from goodsim.data.formats.table import Column, Table, quoted
from goodsim.data.items import own_items
from goodsim.data.numerals import MISSING
from goodsim.data.positions import positions_of
from goodsim.data.schema import Feature, Schema, infer_schema
from goodsim.data.series import class_column
from goodsim.data.sources.openml_roles import with_openml_roles
from goodsim.data.spec import Dataset, Kind
from goodsim.data.spellings import label_array, unify
from goodsim.data.tasks import task_named, task_of
from goodsim.support.arrays import Floats, Ints, natural_order
from goodsim.support.errors import InputError
from goodsim.support.likeness import require_as_declared

_WITH_HEADERS = ("fasta", "fastq")


@dataclass(frozen=True)
class Labelled:
    X: np.ndarray
    y: np.ndarray
    schema: Schema
    format: str
    #: The tables that the rows came from, in order.
    tables: list[Table]
    n_given_test: int = 0
    #: A code for each row's value in the column `split.groups`; -1 for the rows of a test file that lacks it.
    groups: Ints | None = None
    #: The table of a matrix's labels, if they have a file of their own.
    labels: Table | None = None
    task: str = "classification"
    #: What the user calls the positive class, if anything.
    positive: str | float | None = None

    @property
    def ids(self) -> list[str | None]:
        """What its file calls each row, if anything."""
        return [table.ids[row] if table.ids else None for table in self.tables for row in range(len(table))]

    @property
    def weights(self) -> Floats | None:
        """How much each row counts, unless all count alike."""
        weights = np.concatenate([np.ones(len(one)) if one.weights is None else one.weights for one in self.tables])
        return weights if np.ptp(weights) else None

    @property
    def notices(self) -> list[str]:
        """What each file was taken for, and then all that was left out, filled in or retyped."""
        classes = task_named(self.task).classes
        if self.format == "files":
            n_rows = len(self.y) - self.n_given_test
            n_files = np.cumsum(list(map(len, self.tables))).tolist().index(n_rows) + 1
            parts = (self.tables[:n_files], self.y[:n_rows]), (self.tables[n_files:], self.y[n_rows:])
            accounts = [read_as(tables, self.schema.kind, classes(y)) for tables, y in parts if tables]
        else:
            labels = map(classes, np.split(self.y, [len(self.tables[0])]))
            accounts = [read_as([table], self.schema.kind, y) for table, y in zip(self.tables, labels, strict=False)]
        rest = [notice for table in self.tables for notice in (*blank_rows(table, most=10), *table.notices)]
        return list(dict.fromkeys([*accounts, *rest, *(self.labels.notices if self.labels else ())]))


def read_labelled(dataset: Dataset, paths: Mapping[str, Path], kind: Kind | None = None) -> Labelled:
    """With no `kind`, it is found from the columns."""
    task_of(dataset)
    if dataset.file is None:
        found = _read_classes(dataset, paths, kind)
    else:
        found = _read_matrix(dataset, paths) if kind == "matrix" else _read_with_targets(dataset, paths, kind)
    return replace(found, task=dataset.task, positive=dataset.positive)


def _read_with_targets(dataset: Dataset, paths: Mapping[str, Path], kind: Kind | None) -> Labelled:
    assert dataset.file
    table = read_table(paths["file"], dataset.file, _named_columns(dataset))
    if dataset.file.openml:
        dataset = with_openml_roles(dataset, table)
    group = table.column(dataset.split.groups) if dataset.split.groups else None
    others = [column for column in table.columns if column is not group] or table.columns
    target = table.column(dataset.target) if dataset.target else _default_target(table, others, kind)
    task = task_of(dataset)
    if len(table.columns) == 1:
        task.require_classes(f"{table.path}: it has one column only. Add a column of targets, or set separator.")
        way_out = "Add a column of classes, set separator"
        if table.format == "ts":
            way_out = "Write @classLabel true above @data, and end each series with :CLASS"
        elif kind == "series":
            way_out = "If its rows differ in length, fill them up with empty cells. Else add a column of classes"
        raise InputError(
            f"{table.path}: it has one column only, and so no classes. {way_out}, or give one file for each class."
        )
    dataset = _without_groups(dataset, table, target)
    if not dataset.target and table.format != "libsvm":
        place = "the last column" if target is table.columns[-1] else "the last column beside the groups"
        place = place if target is others[-1] else "the first column"
        table.notify(f"the {task.targets} are taken from {place}, {quoted(target.name)}. Set target to change that.")
    table, y = _labelled_rows(table, target, dataset)
    task.require_usable(table, target.name, y, dataset)
    schema = infer_schema(table, table.find(target.name), dataset, kind, dataset.notation)
    schema = _with_positions(schema, table, target.name, task.classes(y))
    X = schema.encode(table)
    if not dataset.test_file:
        return Labelled(X, y, schema, table.format, [table], groups=_group_codes(dataset, [table]))
    test = schema.seen_in(X).read(paths["test_file"], dataset.test_file, [target.name])
    known = tuple(np.unique(y).tolist())
    in_headers = test.format in _WITH_HEADERS and not dataset.target
    test_target = _header_classes(test, known) if in_headers else test.named(target.name)
    test, test_y = _labelled_rows(test, test_target, dataset, known)
    both = np.concatenate([X, schema.encode(test)]), np.concatenate([y, test_y])
    groups = _group_codes(dataset, [table, test], [test])
    return Labelled(*both, schema, table.format, [table, test], len(test), groups)


def _default_target(table: Table, columns: list[Column], kind: Kind | None) -> Column:
    if table.format in _WITH_HEADERS and not any(columns[-1].texts()):
        return _header_classes(table)
    return class_column(columns) if kind == "series" else columns[-1]


def _header_classes(table: Table, known: Collection[str] = ()) -> Column:
    """What follows the ids, or else the ids themselves, if they repeat or are `known` classes."""
    if any(table.columns[-1].texts()):
        return table.columns[-1]
    if table.ids and not set(table.ids) <= set(known):
        raise InputError(
            f'{table.path}: its headers hold ids and no labels. Write each as ">id class" or ">class", or give '
            "one file for each class."
        )
    return table.named("id")


def _read_matrix(dataset: Dataset, paths: Mapping[str, Path]) -> Labelled:
    assert dataset.holds
    names, task = _named_columns(dataset), task_of(dataset)
    table = labels = matrices.read_matrix_table(paths["file"], dataset.file, () if dataset.labels else names)
    if dataset.labels:
        labels = matrices.read_labels_table(paths["labels"], dataset.labels, table, names)
    left_out = [table.column(name).name for name in (*dataset.ignore, *(names if labels is table else ()))]
    if dataset.target:
        target = labels.column(dataset.target)
    else:
        spare = [one for one in labels.columns if one.name not in (dataset.split.groups, *left_out)]
        if labels is table and len(spare) != len(table) + 1 + bool(matrices.row_names(table)):
            raise InputError(
                f"{table.path}: it is not clear where the classes are. Set labels to their file, or target."
            )
        target = ([one for one in spare if not one.names_rows] or labels.columns)[-1]
        left_out += [target.name] * (labels is table)
        if len(labels.columns) > 1:
            labels.notify(f"the {task.targets} are taken from {quoted(target.name)}. Set target to change that.")
    layout = matrices.layout_of(table, dataset.holds, left_out)
    # Labels may share a line, so the rows are followed by a column of their numbers.
    numbered = replace(labels, columns=[*labels.columns, Column("", np.arange(len(labels)))])
    kept, y = _labelled_rows(numbered, target, dataset)
    task.require_usable(kept, target.name, y, dataset)
    rows = kept.columns[-1].cells
    layout, table = layout.model_copy(update={"used": rows.tolist()}), table.only(rows)
    schema = Schema(kind="matrix", features=[Feature(name="matrix")], missing=list(_missing(dataset)), matrix=layout)
    if table.weights is not None or labels.weights is not None:
        raise InputError(f"{table.path}: a matrix and its labels take no instance weights. Remove them.")
    if not dataset.labels:
        schema = _with_positions(schema, table, target.name, task.classes(y))
    require_as_declared(str(table.path), X := schema.encode(table), dataset.holds)
    return Labelled(X, y, schema, table.format, [table], groups=_group_codes(dataset, [kept]), labels=kept)


def _with_positions(schema: Schema, table: Table, target: str | None, classes: Collection[str]) -> Schema:
    return schema.model_copy(update={"positions": positions_of(table, target, classes)})


def _named_columns(dataset: Dataset) -> list[str]:
    return [name for name in (dataset.target, dataset.column, dataset.split.groups) if name]


def _without_groups(dataset: Dataset, table: Table, target: Column | None) -> Dataset:
    """The same data set, with the column of groups among the ignored ones."""
    if not dataset.split.groups:
        return dataset
    group = table.column(dataset.split.groups)
    items = table.column(dataset.column) if dataset.column else own_items(table)
    if group is target or group is items or all(column in (group, target) for column in table.columns):
        role = "the classes" if group is target else "the only column to learn from"
        raise InputError(
            f"{table.path}: {quoted(group.name)} is both the groups and {role}. Set groups to another column."
        )
    return dataset.model_copy(update={"ignore": [*dataset.ignore, group.name]})


def _group_codes(dataset: Dataset, tables: list[Table], tests: Collection[Table] = ()) -> Ints | None:
    if not dataset.split.groups:
        return None
    name = tables[0].column(dataset.split.groups).name
    exact = dataset.match_case or tables[0].named(name).nominal
    codes: dict[str, int] = {}
    found: list[int] = []
    for table in tables:
        if table in tests and not table.find(name):
            found += [-1] * len(table)
            continue
        column = table.named(name)
        cells = unify(table, column, () if column.nominal else _missing(dataset), exact, codes.keys())
        if "" in cells:
            raise InputError(
                f"{table.place(cells.index(''), column)}: the row has no group. Fill the cell, or remove the row."
            )
        found += [codes.setdefault(cell, len(codes)) for cell in cells]
    # In sorted order, since scikit-learn's folds depend on it. The last entry keeps −1 as it is.
    return np.append(np.argsort(natural_order(codes)), -1)[found]


def _missing(dataset: Dataset) -> Collection[str]:
    return MISSING if dataset.missing is None else dataset.missing


def _labelled_rows(
    table: Table, target: Column, dataset: Dataset, known: tuple[str, ...] = ()
) -> tuple[Table, np.ndarray]:
    if len(weighty := _with_weight(table)) < len(table):
        table, target = weighty, weighty.named(target.name)
    return task_of(dataset).read(table, target, dataset, known)


def _with_weight(table: Table) -> Table:
    if table.weights is None:
        return table
    if not (kept := table.weights > 0).any():
        raise InputError(f"{table.path}: every row has the weight 0. Give weight to some, or remove the weights.")
    table.notify("its rows have instance weights.")
    if not kept.all():
        table.notify(f"left out {(~kept).sum()} row(s) of weight 0, the first at line {table.lines[kept.argmin()]}.")
    return table.only(kept) if not kept.all() else table


def _read_classes(dataset: Dataset, paths: Mapping[str, Path], kind: Kind | None) -> Labelled:
    names = _named_columns(dataset)
    roles, n_files = [*dataset.training_roles, *dataset.test_roles], len(dataset.training_roles)
    tables = [read_table(paths[role], source, names, items=kind != "vectors") for _, role, source in roles]
    tables = list(map(_with_weight, tables))
    dataset = _without_groups(dataset, tables[0], None)
    whole = tables[0] if kind == "series" else _stacked(tables[:n_files])
    schema = _with_positions(infer_schema(whole, None, dataset, kind, dataset.notation), whole, None, ())
    tables = list(map(schema.aligned, tables))
    y = np.repeat(label_array([label for label, _, _ in roles]), [len(table) for table in tables])
    X = np.concatenate([schema.encode(table) for table in tables])
    if (test := tables[n_files:]) and schema.kind == "vectors":  # together, since a gap may go with one class
        schema.seen_in(X[: -sum(map(len, test))]).require_values(_stacked(test, schema.names))
    return Labelled(X, y, schema, "files", tables, sum(map(len, test)), _group_codes(dataset, tables, test))


def _stacked(tables: list[Table], names: Collection[str] = ()) -> Table:
    """All classes together, since one class alone may lack a category or hold a column constant."""
    first, columns = tables[0], []
    if own_items(first):
        return first
    if first.format == "libsvm":  # a file lacks the last indices if they are 0 throughout its class
        first = max(tables, key=lambda table: len(table.columns))
    for column in map(first.named, names) if names else first.columns:
        if column.names_rows and not all(table.find(column.name) for table in tables):
            continue
        cells = [cell for table in tables for cell in table.named(column.name).texts()]
        columns.append(replace(column, cells=np.array(cells, dtype=object)))
    return replace(first, columns=columns, lines=np.concatenate([table.lines for table in tables]))
