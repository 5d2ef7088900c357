"""Dates as days since 1970, and durations as seconds."""

import re
from collections.abc import Callable, Collection
from typing import Literal

import numpy as np
import pandas as pd

from goodsim.data.columns.numerals import filled_sample, is_missing, read_numbers
from goodsim.data.formats.table import Column, Table, quoted
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError

Form = Literal["date", "duration"]
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_MONTH = f"(?:{'|'.join(f'{month}|{month[:3]}' for month in MONTHS)}|Sept)\\.?"
_CLOCK = r"(?:(?:T|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?))?)?"
# 1.2.10 is a version, so with dots a short year needs two digits throughout.
_YEAR_LAST = re.compile(r"(?!\d\.\d\d?\.\d\d$|\d\d\.\d\.\d\d$)(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)(.*)")
_DATE = re.compile(
    rf"(?:[12]\d{{3}}([-/.])(?:0?[1-9]|1[0-2])\1\d\d?|(?:19|20)\d\d-(?:0[1-9]|1[0-2])"
    rf"|\d\d?([-/.])\d\d?\2(?:\d\d){{1,2}}"
    rf"|(?:[a-z]+day,? |[a-z]{{3}}, )?(?:\d\d?[-. ]*{_MONTH}[-, ]*(?:\d\d){{1,2}}"
    rf"|{_MONTH}[- ](?:\d\d?,? )?\d{{4}})){_CLOCK}",
    re.IGNORECASE,
)
# A lone m may be metres.
_AMOUNT = r"\d+(?:\.\d+)? ?(?:days?|hours?|hr|h|minutes?|min|seconds?|sec|ms|s)"
_DURATION = re.compile(
    rf"(?:-?\d+ days?,? \+?|-)?\d+:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?|-?{_AMOUNT}(?: ?(?:{_AMOUNT}|\d+m))*"
    r"|-?P(?=.*\d[DHMS])(?:\d+D)?(?:T(?:\d+H)?(?:\d+M)?(?:\d+(?:\.\d+)?S)?)?"
)
_EPOCH = pd.Timestamp(0, unit="s", tz="UTC")
_NEARLY_ALL = 0.9


def form_of(column: Column, missing: Collection[str]) -> Form | None:
    """What nearly all of its cells are. A stray word then gets an error."""
    if column.holds_floats or column.nominal or not (cells := filled_sample(column, missing, 100)):
        return None
    if np.mean([_is_date(cell) for cell in cells]) >= _NEARLY_ALL:
        return "date"
    return "duration" if np.mean([bool(_DURATION.fullmatch(cell)) for cell in cells]) >= _NEARLY_ALL else None


def is_day_first(table: Table, column: Column, usually: bool | None = None) -> bool | None:
    """Whether 03/06/2022 is in June, if the column has such dates. A day past the 12th settles it."""
    found = [match for cell in dict.fromkeys(column.texts()) if (match := _YEAR_LAST.fullmatch(cell))]
    if telling := next((match for match in found if max(int(match[1]), int(match[3])) > len(MONTHS)), None):
        return int(telling[1]) > len(MONTHS)
    unclear = [match for match in found if int(match[1]) != int(match[3])]
    if usually is not None or not unclear:
        return usually
    if unclear[0][2] == ".":  # nobody who writes dots puts the month first
        return True
    raise InputError(
        f"{table.place(column.texts().index(cell := unclear[0][0]), column)}: {quoted(cell)} may have the day or the "
        "month first, and no other date settles it. Write dates as 2024-12-31, or list the column under ignore."
    )


def read_dates(table: Table, column: Column, missing: Collection[str], day_first: bool | None = None) -> Floats:
    """`day_first` is how the training file had it. A time with no zone is taken as UTC."""
    day_first = is_day_first(table, column, day_first)

    def days(cells: list[str]) -> pd.Index:
        texts = [_year_first(cell, bool(day_first)) if _is_date(cell) else None for cell in cells]
        dates = pd.to_datetime(texts, format="mixed", utc=True, errors="coerce").as_unit("us")
        return (dates - _EPOCH) / pd.Timedelta(days=1)

    return _read(table, column, missing, days, "a date")


def read_durations(table: Table, column: Column, missing: Collection[str]) -> Floats:
    """A time of day is the time since midnight."""

    def seconds(cells: list[str]) -> pd.Index:
        texts = [cell + ":00" * (cell.count(":") == 1) if _DURATION.fullmatch(cell) else None for cell in cells]
        return pd.to_timedelta(texts, errors="coerce").total_seconds()

    return _read(table, column, missing, seconds, "a duration")


def read_order(table: Table, column: Column, missing: Collection[str]) -> Floats:
    """When each row came, from a column of dates, durations or numbers."""
    way_out = "To order the rows, give each a date or a number there."
    if form := form_of(column, missing):
        order = (read_dates if form == "date" else read_durations)(table, column, missing)
    else:
        (order,) = read_numbers(table, [column], missing, way_out)
    if np.isnan(order).any():
        raise InputError(f"{table.place(int(np.isnan(order).argmax()), column)}: the cell is empty. {way_out}")
    return order


def calendar(days: Floats) -> tuple[Ints, Ints]:
    """The place of each date's weekday and month among their names, and -1 for a gap."""
    is_gap, whole = np.isnan(days), np.floor(np.nan_to_num(days)).astype(int)
    months = whole.astype("datetime64[D]").astype("datetime64[M]").astype(int)
    return np.where(is_gap, -1, (whole + 3) % 7), np.where(is_gap, -1, months % 12)


def time_as_text(value: float, form: Form) -> str:
    if form == "duration":
        return str(pd.Timedelta(seconds=round(value, 3))).removeprefix("0 days ")
    return str(np.datetime64(round(value * 86400), "s")).replace("T", " ").removesuffix(" 00:00:00")


def _is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell)) and (not re.match(r"\d\d?\.\d", cell) or bool(_YEAR_LAST.fullmatch(cell)))


def _year_first(cell: str, day_first: bool) -> str | None:
    """pandas would swap a day and a month that do not fit, and settle the century by today's date."""
    if not (match := _YEAR_LAST.fullmatch(cell)):
        return re.sub(r"(?<=[a-zA-Z][- ])\d\d$", lambda year: _whole_year(year[0]), cell)
    day, month = map(int, (match[1], match[3]) if day_first else (match[3], match[1]))
    return f"{_whole_year(match[4])}-{month:02}-{day:02}{match[5]}" if month <= len(MONTHS) else None


def _whole_year(year: str) -> str:
    return year if len(year) == 4 else ("19" if year >= "69" else "20") + year


def _read(
    table: Table, column: Column, missing: Collection[str], parse: Callable[[list[str]], pd.Index], what: str
) -> Floats:
    codes, distinct = pd.factorize(np.array(column.texts(), dtype=object))
    values = parse(distinct.tolist()).to_numpy(dtype=float, copy=True)
    values[is_gap := np.array([is_missing(cell, missing) for cell in distinct])] = np.nan
    if len(faults := np.flatnonzero(np.isnan(values) & ~is_gap)):
        raise InputError(
            f"{table.place(int((codes == faults[0]).argmax()), column)}: {quoted(distinct[faults[0]])} is not {what} "
            "like those that the column is meant to hold. Fix the cell or leave it empty, or list the column under "
            "ignore."
        )
    return values[codes]
