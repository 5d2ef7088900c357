"""Long tables, which have a row for each time point of each series."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from goodsim.data.columns.numerals import holds_numbers, read_numbers
from goodsim.data.columns.times import form_of, read_dates, read_durations
from goodsim.data.formats.stamps import moments, uneven
from goodsim.data.formats.table import Column, Table, are_unnamed, listed, quoted
from goodsim.data.kinds.layout import missing_marks
from goodsim.data.spec import Dataset
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError
from goodsim.support.model import Strict

TIME_WORDS = (
    "t|ts|time|times?tamp|time_?(?:step|point)s?|step|date|datetime|frame|cycle|lag|ms|sec|min|h|hr|hour|day|week|month"
)
_TIME = re.compile(rf"(?i)(?:.*[\W_])?(?:{TIME_WORDS})s?(?:[\W_]\D*)?")
_TIME_POINT = re.compile(rf"(?i)(?:.*[\W_])?(?:{TIME_WORDS})[\W_]*\d+(?:[\W_].*)?")
_SERIES_IN_CELL = re.compile(r"\d[,; ]+[-+.\d]+[,; ]+[-+.\d]")
_COLUMNS_TO_TRY, _FEWEST = 12, 3
_LAYOUT = "it looks like a long table, with a row for each time point"


class Long(Strict):
    """The names of a long table's columns."""

    series: str
    time: str
    channels: list[str]


@dataclass(frozen=True, eq=False)
class Gathered(Table):
    """A long table with a row for each series. The column of its first channel holds the whole series."""

    long: Long | None = None


def long_in(table: Table, dataset: Dataset) -> Long | None:
    """None for a table that has a row for each series."""
    missing, ignored = missing_marks(dataset), [table.column(name) for name in dataset.ignore]
    target = table.column(dataset.target) if dataset.target else None
    columns = [column for column in table.columns if column is not target]
    if sum(bool(_TIME_POINT.fullmatch(one.name)) for one in columns) >= _FEWEST or any(
        _SERIES_IN_CELL.search(str(one.cells[0])) for one in columns
    ):
        return None
    is_numbered = sum(bool(re.search(r"\d", one.name)) for one in columns) >= _FEWEST
    tried = columns if len(columns) <= 2 * _COLUMNS_TO_TRY else columns[:_COLUMNS_TO_TRY] + columns[-_COLUMNS_TO_TRY:]
    clocks = [one for one in tried if one not in ignored]
    named = [one for one in clocks if _TIME.fullmatch(one.name)]
    counting = [one for one in clocks if one not in named and _counts_up_again(one)]
    gridded = [one for one in clocks if one not in named + counting and _is_on_a_grid(one)]
    for time in named + gridded + counting:
        if not (series := _series_column([one for one in tried if one is not time], _times(table, time))):
            continue
        codes = pd.factorize(series.cells, use_na_sentinel=False)[0]
        varying = [one for one in table.columns if one not in (time, *ignored) and _varies(one, codes)]
        if time in gridded and (target or table.columns[-1]) in varying:  # the series' numbers are on a grid too
            continue
        # Numbered columns, or a counter that is not called a time, may as well belong to trials of whole series.
        if (is_numbered or time not in named) and len(table) <= (codes.max() + 1) * len(varying):
            continue
        if are_unnamed(table.columns):
            raise InputError(f"{table.path}: {_LAYOUT}. Add a header, or ignore column {time.name} if it is not.")
        for one in varying:
            if one is target or one.name == dataset.split.groups or not holds_numbers(one, missing):
                raise InputError(
                    f"{table.path}: {_LAYOUT}, but {quoted(one.name)} changes within a {quoted(series.name)}. "
                    "Give each series one value, or ignore that column. "
                    f"If each row is a series, ignore {quoted(time.name)}."
                )
        if channels := [table.column(dataset.column).name] if dataset.column else [one.name for one in varying]:
            return Long(series=series.name, time=time.name, channels=channels)
    if named and not is_numbered:
        raise InputError(
            f"{table.path}: {_LAYOUT}, but no column parts it into series that have each {quoted(named[0].name)} once. "
            "Give a column of ids, one of times as numbers or as 2021-03-04 08:00, and one for each channel. "
            f"If each row is a series, ignore {quoted(named[0].name)}."
        )
    return None


def gather(table: Table, long: Long, missing: Collection[str], kept: Collection[str]) -> Gathered:
    """In the order of their first rows. Other columns stay if they are `kept` or never change in a series."""
    series, time, channels = table.named(long.series), table.named(long.time), list(map(table.named, long.channels))
    codes, times = pd.factorize(series.cells, use_na_sentinel=False)[0], _times(table, time)
    order, later, steps = _steps(codes, times)
    for row in later[uneven(steps)][:1]:
        raise InputError(
            f"{table.place(row, time)}: {quoted(time.texts()[row])} is not the usual step after the time point before "
            "it in this long table. Resample the series at even steps, or add rows with empty values."
        )
    points = np.column_stack(read_numbers(table, channels, missing))[order]
    parts = np.split(points, np.flatnonzero(np.diff(codes[order])) + 1)
    cells = [":".join(",".join(map(repr, channel)) for channel in part.T.tolist()) for part in parts]
    rest = [one for one in table.columns if one is not series and one not in channels]
    first = [series, *(one for one in rest if one in map(table.column, kept))]
    others = [one for one in rest if one not in first and not _varies(one, codes)]
    heads = replace(table, columns=first + others).only(np.unique(codes, return_index=True)[1])
    columns = [*heads.columns[: len(first)], Column(channels[0].name, np.array(cells, dtype=object))]
    table.notify(
        f"it is a long table: each {quoted(series.name)} is a series over {quoted(time.name)}, with the channel(s) "
        f"{listed(long.channels)}."
    )
    fields: dict[str, Any] = {name: getattr(heads, name) for name in Table.__dataclass_fields__}
    fields["columns"] = columns + heads.columns[len(first) :]
    return Gathered(**fields, long=long)


def _times(table: Table, column: Column) -> Floats:
    if form := form_of(column, ()):
        return (read_dates if form == "date" else read_durations)(table, column, ())
    return read_numbers(table, [column], ())[0] if holds_numbers(column, ()) else moments(column.texts())


def _counts_up_again(column: Column) -> bool:
    """Whether it mostly rises by one step from row to row, and then starts afresh."""
    steps = np.diff(pd.to_numeric(pd.Series(column.cells[:1000]), errors="coerce").to_numpy(float))
    return bool((steps < 0).any() and (~uneven(steps)).mean() > 0.6)


def _is_on_a_grid(column: Column) -> bool:
    """Whether its values repeat and are evenly spaced, whatever the order of the rows."""
    if not _FEWEST <= len(pd.unique(column.cells)) <= len(column.cells) / 2:
        return False
    return not uneven(np.diff(np.sort(moments(list(set(column.texts())))))).any()


def _series_column(columns: list[Column], times: Floats) -> Column | None:
    """The first that parts the rows into series in which no time comes twice. Those in even steps come first."""
    found = []
    for column in columns:
        codes = pd.factorize(column.cells, use_na_sentinel=False)[0]
        steps, sizes = _steps(codes, times)[2], np.bincount(codes)
        if len(sizes) > 1 and np.median(sizes) >= _FEWEST and (steps > 0).all():
            found.append((uneven(steps).mean(), -len(sizes), column))
    return min(found, key=lambda one: one[:2])[2] if found else None


def _steps(codes: Ints, times: Floats) -> tuple[Ints, Ints, Floats]:
    """The rows by series and time, those of them that follow another in their series, and how long after."""
    order = np.lexsort((times, codes))
    follows = np.diff(codes[order]) == 0
    return order, order[1:][follows], np.diff(times[order])[follows]


def _varies(column: Column, codes: Ints) -> bool:
    return bool(pd.Series(column.cells).groupby(codes).nunique(dropna=False).max() > 1)
