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
#: Hours ahead of UTC.
_ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES |= {"BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "AEST": 10, "AEDT": 11}
_NAMED_ZONE = re.compile(rf"\b(?:{'|'.join(_ZONES)})\b|(?:UTC|GMT)(?=[-+])", re.IGNORECASE)
_ZONE = rf"(?:Z|UTC|GMT|{'|'.join(_ZONES)}|(?:UTC|GMT)?[-+]\d\d?(?::?\d\d)?)"
_CLOCK = rf"(?:(?:T|,? )\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?{_ZONE})?)?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
# 1.2.10 is a version, so with dots a short year needs two digits throughout.
_YEAR_LAST = re.compile(r"(?!\d\.\d\d?\.\d\d$|\d\d\.\d\.\d\d$)(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)(.*)")
_SHORT_YEAR = re.compile(rf"(?i)(\d\d?[-/.]\d\d?[-/.]|\D*{_DAY}[-/. ]*{_MONTH}[-/, ]*)(\d\d)(?!\d)")
_FIRST_SHORT_YEAR = 50
_DATE = re.compile(
    rf"(?:[12]\d{{3}}([-/.])(?:0?[1-9]|1[0-2]|{_MONTH})\1\d\d?|(?:19|20)\d\d-(?:0[1-9]|1[0-2])"
    rf"|\d\d?([-/.])\d\d?\2(?:\d\d){{1,2}}|(?:0?[1-9]|1[0-2])/(?:19|20)\d\d"
    rf"|(?:[a-z]+day,? |[a-z]{{3}},? )?(?:{_DAY}[-/. ]*{_MONTH}[-/, ]*(?:\d\d){{1,2}}"
    rf"|{_MONTH}[- ](?: ?{_DAY}{_CLOCK},? )?\d{{4}})){_CLOCK}",
    re.IGNORECASE,
)
_SECONDS_IN = {
    "y|yrs?|years?": 365.25 * 86400,
    "months?": 365.25 * 86400 / 12,
    "w|wks?|weeks?": 7 * 86400,
    "d|days?": 86400,
    "h|hrs?|hours?": 3600,
    "m|mins?|minutes?": 60,
    "s|secs?|seconds?": 1,
    "ms": 0.001,
}
_AMOUNT = re.compile(rf"(?i:(\d+(?:\.\d+)?) ?(?:{'|'.join(f'({unit})' for unit in _SECONDS_IN)})(?![a-z]))")
# A lone m may be metres, 5W watts, and 3D or 4S a code.
_AMOUNTS = re.compile(rf"(?![-\d.]+ ?[dmwyA-Z]$)-?(?:{_AMOUNT.pattern},? ?)+")
_TIME_OF_DAY = re.compile(r"(?i)(0?[1-9]|1[0-2])((?::[0-5]\d){1,2}) ?([ap])m")
_DURATION = re.compile(
    r"(?:-?\d+ days?,? \+?|-)?\d+:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?"
    r"|-?P(?=.*\d[DHMS])(?:\d+D)?(?:T(?:\d+H)?(?:\d+M)?(?:\d+(?:\.\d+)?S)?)?"
)
_FEW_LEVELS = 40
_EPOCH = pd.Timestamp(0, unit="s", tz="UTC")
_NEARLY_ALL = 0.9


def form_of(column: Column, missing: Collection[str]) -> Form | None:
    """What nearly all of its cells are. A stray word then gets an error."""
    if column.holds_floats or column.nominal or not (cells := filled_sample(column, missing, 100)):
        return None
    if np.mean([_is_date(cell) for cell in cells]) >= _NEARLY_ALL:
        return "date"
    if np.mean([_is_duration(cell) for cell in cells]) < _NEARLY_ALL:
        return None
    # A few values are categories if they are decades such as 1990s, or if one is like "10+ years" or "never".
    distinct = [cell for cell in set(column.cells) if not is_missing(cell, missing)]
    are_levels = len(distinct) <= _FEW_LEVELS and (
        not all(map(_is_duration, distinct)) or all(re.fullmatch(r"\d+0s", cell) for cell in distinct)
    )
    return None if are_levels else "duration"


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
    _require_clear_years(table, column)
    day_first = is_day_first(table, column, day_first)

    def days(cells: list[str]) -> pd.Index:
        texts = [_year_first(_with_offset(cell), bool(day_first)) if _is_date(cell) else None for cell in cells]
        dates = pd.to_datetime(texts, format="mixed", utc=True, errors="coerce").as_unit("us")
        return (dates - _EPOCH) / pd.Timedelta(days=1)

    return _read(table, column, missing, days, "a date")


def read_durations(table: Table, column: Column, missing: Collection[str]) -> Floats:
    """A time of day is the time since midnight."""

    def seconds(cells: list[str]) -> pd.Index:
        found = pd.to_timedelta(list(map(_with_hours_to_seconds, cells)), errors="coerce").total_seconds()
        return pd.Index(list(map(_sum_of_amounts, cells))).where(found.isna(), found)

    _require_clear_hours(table, column)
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


def _is_duration(cell: str) -> bool:
    return any(form.fullmatch(cell) for form in (_DURATION, _AMOUNTS, _TIME_OF_DAY))


def _with_hours_to_seconds(cell: str) -> str | None:
    if match := _TIME_OF_DAY.fullmatch(cell):
        cell = f"{int(match[1]) % 12 + 12 * (match[3] in 'pP')}{match[2]}"
    return cell + ":00" * (cell.count(":") == 1) if _DURATION.fullmatch(cell) else None


def _sum_of_amounts(cell: str) -> float:
    if not _AMOUNTS.fullmatch(cell):
        return np.nan
    total = sum(
        float(number) * seconds
        for number, *units in _AMOUNT.findall(cell)
        for unit, seconds in zip(units, _SECONDS_IN.values(), strict=True)
        if unit
    )
    return -total if cell.startswith("-") else total


def _require_clear_hours(table: Table, column: Column) -> None:
    """59:30 beside 1:02:10 is hardly 59 hours."""
    clocks = [cell for cell in dict.fromkeys(column.texts()) if re.fullmatch(r"\d+:\d\d(:[\d.]+)?", cell)]
    short, whole = ({cell: int(cell.split(":")[0]) for cell in clocks if cell.count(":") == n} for n in (1, 2))
    if short and whole and np.median(list(short.values())) > max(whole.values()):
        raise InputError(
            f"{table.place(column.texts().index(cell := next(iter(short))), column)}: beside "
            f"{quoted(next(iter(whole)))}, {quoted(cell)} may start with hours or minutes. Write each as 0:59:30."
        )


def _require_clear_years(table: Table, column: Column) -> None:
    """Years of two digits must not run across the turn of their century, or look more like days than the days do."""
    found = [match for cell in dict.fromkeys(column.texts()) if (match := _SHORT_YEAR.match(cell))]
    years, starts = {int(match[2]) for match in found}, {re.split(r"\D", match[1])[0] for match in found}
    are_split = {(year - _FIRST_SHORT_YEAR) // 10 for year in years} >= {-1, 0}
    if are_split or (len(years) > 2 * len(starts) and min(years) > 0 and 28 <= max(years) <= 31):
        raise InputError(
            f"{table.place(column.texts().index(cell := found[0].string), column)}: the year of dates such as "
            f"{quoted(cell)} is not clear. Write dates as 2024-12-31, or list the column under ignore."
        )


def _with_offset(cell: str) -> str:
    """pandas knows no names of zones, and takes UTC+2 to be behind UTC."""
    return _NAMED_ZONE.sub(lambda zone: f"{_ZONES[name]:+03}:00" if (name := zone[0].upper()) in _ZONES else "", cell)


def _is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell)) and (not re.match(r"\d\d?\.\d", cell) or bool(_YEAR_LAST.fullmatch(cell)))


def _year_first(cell: str, day_first: bool) -> str | None:
    """pandas would swap a day and a month that do not fit, and settle the century by today's date."""
    if short := _SHORT_YEAR.match(cell):
        cell = short[1] + ("19" if int(short[2]) >= _FIRST_SHORT_YEAR else "20") + cell[short.start(2) :]
    if not (match := _YEAR_LAST.fullmatch(cell)):
        return cell
    day, month = map(int, (match[1], match[3]) if day_first else (match[3], match[1]))
    return f"{match[4]}-{month:02}-{day:02}{match[5]}" if month <= len(MONTHS) else None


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
