"""Labelled rows from a data set's files: one table, a table and its test file, or one file for each class."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from goodsim.data.columns.spellings import label_array, unify
from goodsim.data.columns.times import read_order
from goodsim.data.examples import Examples
from goodsim.data.formats.accounts import blank_rows, read_as
from goodsim.data.formats.arrays import ARRAY_FORMATS
from goodsim.data.formats.table import Column, Table, quoted
from goodsim.data.kinds import Kind, kind_named
from goodsim.data.kinds.base import Training
from goodsim.data.kinds.label_files import with_labels
from goodsim.data.kinds.layout import missing_marks, own_items
from goodsim.data.positions import positions_of
from goodsim.data.schema import Schema, infer_schema, open_training, training_rows
from goodsim.data.sources.openml_roles import with_openml_roles
from goodsim.data.spec import Dataset
from goodsim.data.tasks import task_of
from goodsim.support.arrays import Floats, Ints, natural_order
from goodsim.support.errors import InputError

_WITH_HEADERS = ("fasta", "fastq")


@dataclass(frozen=True, kw_only=True)
class Labelled(Examples):
    """Examples that know the files that they came from."""

    schema: Schema
    tables: list[Table]


def load(dataset: Dataset, paths: Mapping[str, Path]) -> Examples:
    """For an experiment, which has no use for the tables."""
    found = read_labelled(dataset, paths, dataset.kind)
    # LIBSVM's labels are numbers, and the classes' order should not hang on whether a file writes 1 or +1.
    are_numbers = dataset.file and found.tables[0].format == "libsvm" and found.task.classes(found.y)
    y = found.y.astype(float).astype(str) if are_numbers else found.y
    return replace(found, y=y, tables=[]).with_positive(dataset.positive)


def read_labelled(dataset: Dataset, paths: Mapping[str, Path], kind: str | None = None) -> Labelled:
    """With no `kind`, it is found from the columns."""
    task = task_of(dataset)
    if own := task.tables(dataset, paths, kind):
        schema, sides = own
        blocks, tables = [schema.encode(table) for table, _ in sides], [table for table, _ in sides]
        read = _joined(dataset, schema, blocks, [([table], y) for table, y in sides], tables)
        if dataset.among:
            table, of_items = schema.read_items(paths["among"], dataset.among, side=1)
            read = replace(read, among=of_items.encode(table), notices=(*read.notices, *table.notices))
        return task.arranged(read)
    if dataset.among:
        raise InputError(f"among: {task} searches no list. Leave it out, or set task to matching.")
    if dataset.file is None:
        return _read_classes(dataset, paths, kind)
    if kind and (found := kind_named(kind).training(dataset, paths, partial(_training_targets, dataset))):
        schema = Schema(kind=kind, **dict(found.layout))
    else:
        schema, found = _read_with_targets(dataset, paths, kind)
    table, y = found.table, found.y
    if found.target is not None:
        schema = schema.changed(positions=positions_of(table, found.target, task.classes(y)))
    X = training_rows(schema, table, dataset)
    if not dataset.test_file:
        return _joined(dataset, schema, [X], [([table], y)], [found.labels])
    assert found.target is not None
    test = schema.known_from(X, np.arange(len(X))).read(paths["test_file"], dataset.test_file, [found.target])
    known = tuple(np.unique(y).tolist())
    in_headers = test.format in _WITH_HEADERS and not dataset.target
    test_target = _header_classes(test, known) if in_headers else test.named(found.target)
    test, test_y = _labelled_rows(test, test_target, dataset, known)
    return _joined(dataset, schema, [X, schema.encode(test)], [([table], y), ([test], test_y)], [table, test])


def _joined(
    dataset: Dataset,
    schema: Schema,
    blocks: list[np.ndarray],
    sides: list[tuple[list[Table], np.ndarray]],
    labels: list[Table],
) -> Labelled:
    """`sides` has the tables and targets for training, and then any for testing. `labels` hold the groups."""
    tables = [table for some, _ in sides for table in some]
    test = tables[len(sides[0][0]) :]
    groups = _group_codes(dataset, labels, test)
    weights = np.concatenate([np.ones(len(one)) if one.weights is None else one.weights for one in tables])
    # What each file was taken for, and then all that was left out, filled in or retyped.
    notices = [read_as(some, schema.reader.title, task_of(dataset).classes(y)) for some, y in sides]
    notices += [notice for table in tables for notice in (*blank_rows(table, most=10), *table.notices)]
    notices += [notice for table in labels for notice in table.notices]
    return Labelled(
        np.concatenate(blocks) if blocks[1:] else blocks[0],
        np.concatenate([y for _, y in sides]),
        n_given_test=sum(map(len, test)),
        columns=schema.columns if schema.reader.has_spaces else None,
        notices=tuple(dict.fromkeys(notices)),
        groups=groups,
        order=_order(dataset, tables),
        kind_name=schema.kind,
        task_name=dataset.task,
        weights=weights if np.ptp(weights) else None,
        schema=schema,
        tables=tables,
    ).with_positive(dataset.positive)


def _read_with_targets(dataset: Dataset, paths: Mapping[str, Path], kind: str | None) -> tuple[Schema, Training]:
    assert dataset.file
    reader = kind_named(kind) if kind else Kind()
    table = open_training(kind, paths["file"], dataset.file, dataset, items=bool(dataset.labels))
    if dataset.labels:
        table, name = with_labels(table, dataset, paths["labels"])
        dataset = dataset.model_copy(update={"target": name})
    elif table.format in ARRAY_FORMATS and table.width and not dataset.target:
        raise InputError(f"{table.path}: it is not clear where the targets are. Set labels to their file, or target.")
    if dataset.file and dataset.file.openml:
        dataset = with_openml_roles(dataset, table)
    aside = dataset.split.groups or dataset.split.order_by
    group = table.column(aside) if aside else None
    others = [column for column in table.columns if column is not group] or table.columns
    target = table.column(dataset.target) if dataset.target else _default_target(table, others, reader)
    task = task_of(dataset)
    if len(table.columns) == 1:
        task.require_classes(f"{table.path}: it has one column only. Add a column of targets, or set separator.")
        way_out = "Add a column of classes, set separator"
        if table.format == "ts":
            way_out = "Write @classLabel true above @data, and end each series with :CLASS"
        elif not reader.has_fixed_width:
            way_out = "If its rows differ in length, fill them up with empty cells. Else add a column of classes"
        raise InputError(
            f"{table.path}: it has one column only, and so no classes. {way_out}, or give one file for each class."
        )
    dataset = _without_aside(dataset, table, target)
    if not dataset.target and table.format != "libsvm":
        place = (
            "the last column"
            if target is table.columns[-1]
            else f"the last column beside {'the groups' if dataset.split.groups else 'the order'}"
        )
        place = place if target is others[-1] else "the first column"
        table.notify(f"the {task.targets} are taken from {place}, {quoted(target.name)}. Set target to change that.")
    table, y = _training_targets(dataset, table, target)
    schema = infer_schema(table, table.find(target.name), dataset, kind)
    return schema, Training(table, schema, y, table, target.name)


def _training_targets(dataset: Dataset, table: Table, target: Column) -> tuple[Table, np.ndarray]:
    table, y = _labelled_rows(table, target, dataset)
    task_of(dataset).require_usable(table, target.name, y, dataset)
    return table, y


def _default_target(table: Table, columns: list[Column], kind: Kind) -> Column:
    if table.format in _WITH_HEADERS and not any(columns[-1].texts()):
        return _header_classes(table)
    return kind.target(columns)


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


def _without_aside(dataset: Dataset, table: Table, target: Column | None) -> Dataset:
    """The same data set, with the column of groups or of the order among the ignored ones.

    The latest rows lie beyond all that a model could learn of the order, so it is a feature only on request.
    """
    key, what = ("groups", "the groups") if dataset.split.groups else ("order_by", "the order")
    if not (name := getattr(dataset.split, key)):
        return dataset
    aside = table.column(name)
    if key == "order_by" and aside is not target and aside in map(table.column, dataset.numeric):
        return dataset
    items = table.column(dataset.column) if dataset.column else own_items(table)
    if aside is target or aside is items or all(column in (aside, target) for column in table.columns):
        role = "the classes" if aside is target else "the only column to learn from"
        raise InputError(f"{table.path}: {quoted(aside.name)} is both {what} and {role}. Set {key} to another column.")
    if key == "order_by":
        table.notify(f"column {quoted(aside.name)} only orders the rows. List it as numeric to learn from it too.")
    return dataset.model_copy(update={"ignore": [*dataset.ignore, aside.name]})


def _order(dataset: Dataset, tables: list[Table]) -> Floats | None:
    if not dataset.split.order_by:
        return None
    name = tables[0].column(dataset.split.order_by).name
    return np.concatenate([read_order(table, table.named(name), missing_marks(dataset)) for table in tables])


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
        cells = unify(table, column, () if column.nominal else missing_marks(dataset), exact, codes.keys())
        if "" in cells:
            raise InputError(
                f"{table.place(cells.index(''), column)}: the row has no group. Fill the cell, or remove the row."
            )
        found += [codes.setdefault(cell, len(codes)) for cell in cells]
    # In sorted order, since scikit-learn's folds depend on it. The last entry keeps −1 as it is.
    return np.append(np.argsort(natural_order(codes)), -1)[found]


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


def _read_classes(dataset: Dataset, paths: Mapping[str, Path], kind: str | None) -> Labelled:
    roles, n_files = [*dataset.training_roles, *dataset.test_roles], len(dataset.training_roles)
    tables = [open_training(kind, paths[role], source, dataset, items=True) for _, role, source in roles]
    tables = list(map(_with_weight, tables))
    dataset = _without_aside(dataset, tables[0], None)
    whole = tables[0] if kind and not kind_named(kind).has_fixed_width else _stacked(tables[:n_files])
    schema = infer_schema(whole, None, dataset, kind).changed(positions=positions_of(whole, None, ()))
    tables = list(map(schema.aligned, tables))
    y = np.repeat(label_array([label for label, _, _ in roles]), [len(table) for table in tables])
    X, n_rows = np.concatenate([schema.encode(table) for table in tables]), sum(map(len, tables[:n_files]))
    if (test := tables[n_files:]) and not schema.reader.is_one_column:  # together, since a gap may go with one class
        schema.reader.require_values(_stacked(test, schema.names), schema.known_from(X, np.arange(n_rows)))
    sides = [(tables[:n_files], y[:n_rows]), (test, y[n_rows:])]
    return _joined(dataset, schema, [X], sides if test else sides[:1], tables)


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
