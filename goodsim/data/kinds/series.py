"""Time series, with one channel or several."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from goodsim.data.columns.features import Feature
from goodsim.data.columns.numerals import holds_numbers, read_numbers
from goodsim.data.formats.table import Column, Table, are_unnamed, listed, quoted
from goodsim.data.kinds.base import Kind, Methods, first_item, is_nested, is_row, median_length
from goodsim.data.kinds.layout import CELLS_TO_JUDGE, Layout, Offer, missing_marks, own_items
from goodsim.data.kinds.long_tables import TIME_WORDS, Gathered, Long, gather, long_in
from goodsim.data.kinds.vectors import Vectors
from goodsim.data.spec import Dataset
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError
from goodsim.support.model import Strict
from goodsim.support.validation import as_pandas

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_ENDS_IN_TIME = re.compile(rf"(?i)(?<![a-z])(?:{TIME_WORDS})[\W_]*$")
_FEWEST_POINTS = 5  # a shorter last axis is more likely channels than time
_LARGEST = 1e100  # sums of squared differences must stay finite
_NUMBERS = re.compile(r"[\[(]? *-?\d+\.\d+([eE][-+]?\d+)?([,; ]+-?\d+\.?\d*([eE][-+]?\d+)?){2,} *[\])]?")


class _Details(Strict):
    n_channels: int
    #: Of a wide table, each channel's columns in the order of time.
    channels: list[list[str]] = []
    #: The training file's other columns.
    left_out: list[str] = []
    long: Long | None = None


class Series(Kind):
    """Arrays of shape (length, channels). They have no spaces, since scaling each time point would bend them."""

    has_fixed_width = False
    item_type = np.ndarray
    methods: ClassVar = {
        "classes": Methods("landmarks", "dtw", ("landmarks", "dtw", "majority"), "dtw"),
        "numbers": Methods("landmarks", "dtw", ("landmarks", "dtw", "mean"), "dtw"),
    }
    for_clusters = ("dtw",)

    def recognises(self, X: Any) -> bool:
        """Three dimensions, or rows of floats. Rows of whole numbers are lists of tokens."""
        if not is_row(first := first_item(X)):
            return getattr(X, "ndim", None) == 3 or is_nested(X) or isinstance(first, pd.DataFrame)
        if any(isinstance(value, str) for value in first):
            return False
        rows = (row for row in X if is_row(row) and len(row))
        return is_row(next(iter(first))) or any(np.asarray(row).dtype.kind == "f" for row in rows)

    def check(self, owner: Any, X: Any, *, fitting: bool = False, sparse: bool = False) -> Any:
        series = as_series(X, getattr(owner, "n_channels_", None), fitting=fitting)
        if fitting:
            owner.n_channels_ = series[0].shape[1]
        return series

    def validate(self, X: Any, dataset: Dataset) -> np.ndarray:
        return as_series(X, fitting=True)

    def content(self, X: np.ndarray) -> bytes:
        return json.dumps([series.shape for series in X]).encode() + b"".join(series.tobytes() for series in X)

    def described(self, item: Any) -> str:
        start = ", ".join(f"{value:.3g}" for value in item[:4, 0]) + ", ..." * (len(item) > 4)
        return f"{len(item)} time points: {start}"

    def made_up(self, X: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        points, length = np.vstack(list(X)), median_length(X)
        return np.fromiter((Vectors().made_up(points, length, rng) for _ in range(count)), dtype=object)

    def sample(self, sides: Ints, rng: np.random.Generator) -> np.ndarray:
        series = [rng.normal(side, size=(rng.integers(8, 13), 1)) for side in sides]
        return np.fromiter([*series[:-2], np.zeros((8, 1)), 9 * series[-1]], dtype=object)

    def finds(self, offer: Offer) -> bool:
        cells = offer.chosen.texts()[:CELLS_TO_JUDGE] if offer.chosen else []
        return 2 * sum(bool(_NUMBERS.fullmatch(cell)) for cell in cells) > len(cells)

    def layout(self, offer: Offer) -> Layout:
        """A column whose cells hold whole series, or a wide table with a column for each time point."""
        table, numeric = offer.table, offer.having("number", "counter", "empty")
        if isinstance(table, Gathered) and table.long:
            name, details = table.long.channels[0], _Details(n_channels=len(table.long.channels), long=table.long)
            if table.named(name) not in offer.columns:
                raise InputError(f"{table.path}: its series have no targets. Add a column with one for each series.")
        elif offer.chosen or len(numeric) < 2:
            column = offer.item_column([one for one in offer.columns if re.search(r"\d[,; ]+[-+.\d]", one.texts()[0])])
            name, left_out = column.name, [other.name for other in table.columns if other is not column]
            first = _parsed(table, column, 0, missing_marks(offer.dataset))
            details = _Details(n_channels=first.shape[1], left_out=left_out)
        else:
            details = _details_of_columns(table, numeric)
            name = f"{details.channels[0][0]} to {details.channels[-1][-1]}"
        if others := [column.name for column in offer.columns if column.name in details.left_out]:
            table.notify(f"left out {listed(others)}, beside the series.")
        return offer.layout([Feature(name=name)], **details.model_dump())

    def details_of(self, X: np.ndarray) -> dict[str, Any]:
        return {"n_channels": X[0].shape[1]}

    def read(self, table: Table, layout: Layout) -> np.ndarray:
        return _read(table, _Details(**layout.details), layout.names[0], layout.missing)

    def faults(self, layout: Layout, X: np.ndarray) -> Iterator[str]:
        yield from super().faults(layout, X)
        if any(series.shape[1] != _Details(**layout.details).n_channels for series in X):
            yield "its schema has other channels than it was fitted on"

    def target(self, columns: list[Column]) -> Column:
        return _class_column(columns)

    def spread_over(self, layout: Layout) -> list[str]:
        details = _Details(**layout.details)
        if details.long:
            return [details.long.series, details.long.time, *details.long.channels]
        return [*details.channels[0], *details.left_out] if details.channels else []

    def gathered(self, table: Table, dataset: Dataset) -> Table:
        long = None if own_items(table) else long_in(table, dataset)
        return gather(table, long, missing_marks(dataset), dataset.ignore) if long else table

    def gathered_alike(self, table: Table, layout: Layout) -> Table:
        long = None if own_items(table) or isinstance(table, Gathered) else _Details(**layout.details).long
        return gather(table, long, layout.missing, [column.name for column in table.columns]) if long else table


def as_series(X: Any, n_channels: int | None = None, *, fitting: bool = False) -> np.ndarray:
    """Check a list of 1-D or 2-D arrays, a table with one series a row, a 3-D array, or sktime's frames.

    `n_channels` is that of the training series. NaN is padding at the ends, and is filled in elsewhere.
    """
    if sparse.issparse(X):
        raise InputError("The series are a sparse matrix. Pass X.toarray().")
    if isinstance(X, str | bytes | Mapping) or not isinstance(X, Iterable) or getattr(X, "ndim", 1) == 0:
        raise InputError(f"The series are a single {type(X).__name__}. Give a list with an array for each series.")
    items = _each_series(as_pandas(X))
    if not (arrays := [_checked(item, index) for index, item in enumerate(items)]):
        raise InputError("There are no series. Give at least one.")
    # Frames name their channels, and an array of objects is what this function returns.
    is_settled = isinstance(items[0], pd.DataFrame) or (isinstance(X, np.ndarray) and X.ndim == 1)
    if not is_settled and all(one.ndim == 2 for one in arrays) and _are_channels_first(arrays, n_channels, fitting):
        arrays = [one.T for one in arrays]
    series = np.fromiter((_usable(one.reshape(len(one), -1), index) for index, one in enumerate(arrays)), dtype=object)
    for index, one in enumerate(series):
        if one.shape[1] != series[0].shape[1]:
            raise InputError(
                f"Series {index} has {one.shape[1]} channels, and series 0 has {series[0].shape[1]}. "
                "Give all the same channels, with a row for each time point and a column for each channel."
            )
    return series


def _each_series(X: Any) -> list[Any]:
    if getattr(X, "ndim", 1) != 2:
        return list(X)
    # sktime's index of series and time points
    if isinstance(X, pd.DataFrame) and X.index.nlevels == 2 and X.index.get_level_values(1).dtype.kind in "iufM":
        frames = [frame.sort_index() for _, frame in X.groupby(level=0, sort=False)]
        if len(X) > len(frames) * X.shape[1]:
            return frames
    cells = np.asarray(X)
    if not cells.size or not np.ndim(cells[0, 0]):
        return list(cells)
    if cells.shape[1] == 1:  # its one column holds whole series
        return list(cells[:, 0])
    return [pd.DataFrame(dict(enumerate(map(pd.Series, row)))) for row in cells]


def _are_channels_first(arrays: list[Floats], n_channels: int | None, fitting: bool) -> bool:
    """As in aeon. All series have the same channels, but their lengths may differ."""
    heights, widths = ({one.shape[axis] for one in arrays} for axis in (0, 1))
    if not fitting:
        return heights == {n_channels} != widths and min(widths) >= min(heights)
    if len(heights) > 1 or (len(widths) == 1 and max(widths) < _FEWEST_POINTS):
        return False
    if len(widths) > 1 or max(heights) == 1:
        return True
    if max(heights) < min(widths):
        raise InputError(
            f"The series have {max(heights)} time points and {min(widths)} channels. If the channels come first, as in "
            "aeon and sktime, pass X.transpose(0, 2, 1), or [one.T for one in X]. If not, pass a list of data frames."
        )
    return False


def _checked(item: Any, index: int) -> Floats:
    try:
        values = np.asarray(item)
        values = values.astype(np.float64, casting="unsafe" if values.dtype == object else "same_kind", copy=False)
    except (TypeError, ValueError):
        raise InputError(
            f"Series {index}: {item!r:.60} is not an array of real numbers. "
            "Give a number for each time point and channel."
        ) from None
    if values.ndim == 0:
        raise InputError(f"Series {index} is {item!r}, not an array. If X is one series, put it in a list.")
    if values.ndim > 2:
        raise InputError(f"Series {index} has shape {values.shape}. Give (length,) or (length, channels).")
    if not values.size:
        raise InputError(f"Series {index} is empty. Give it a time point, or leave it out.")
    return values


def _usable(values: Floats, index: int) -> Floats:
    if np.abs(values).max() <= _LARGEST:
        return np.ascontiguousarray(values)
    for time, channel in np.argwhere(np.abs(values) > _LARGEST)[:1]:
        raise InputError(
            f"Series {index} is {values[time, channel]:g} at time point {time}. Keep values within ±{_LARGEST:g}."
        )
    if np.isnan(values).all(axis=0).any():
        raise InputError(f"Series {index}, or one of its channels, has no value. Leave it out.")
    return _filled(_unpadded(values))


def _details_of_columns(table: Table, numeric: list[Column]) -> _Details:
    """Names that differ by a number alone are one channel, such as x1, x2, ... beside y1, y2, ..."""
    names = [column.name for column in numeric]
    if 2 * len(numbered := [name for name in names if _NUMBER.search(name)]) > len(names):
        names = numbered = _without_strays(numbered)
    by_stem: dict[str, list[str]] = defaultdict(list)
    place, is_named = _place_of_time(names)
    for name in names:
        by_stem[_stem(name, place)].append(name)
    channels = list(by_stem.values())
    times = {tuple(_NUMBER.findall(name)[place] for name in one) for one in channels} if names == numbered else ()
    are_words = all(re.search(r"[^\W\d_]", stem) for stem in by_stem)  # unlike the years of 2024-01 and 2025-01
    if len(times) != 1 or (len(channels) > 1 and not (are_words and (is_named or len(channels[0]) > len(channels)))):
        channels = [names]
    elif "-0" not in _stem(names[0], place):  # t1, t10, t2 are put in order, and t-2, t-1 are in it
        channels = [sorted(one, key=lambda name: float(_NUMBER.findall(name)[place])) for one in channels]
    spans = "; ".join(f"{quoted(one[0])} to {quoted(one[-1])}" for one in channels[:5])
    table.notify(f"each row is a series with {len(channels)} channel(s), in the columns {spans}.")
    taken = set(names)
    left_out = [column.name for column in table.columns if column.name not in taken]
    return _Details(n_channels=len(channels), channels=channels, left_out=left_out)


def _place_of_time(names: list[str]) -> tuple[int, bool]:
    """Which of a name's numbers is the time, from the end, and whether the names say so, as t0_ch1 and ch1_t0 do."""
    numbers = list(map(_NUMBER.findall, names))
    counts = {place: len({one[place] for one in numbers}) for place in range(-1, -1 - min(map(len, numbers)), -1)}
    if len(varying := [place for place, count in counts.items() if count > 1]) < 2:
        return (varying or [-1])[0], False
    before = _NUMBER.split(names[0])[:-1]
    if named := [place for place in varying if _ENDS_IN_TIME.search(before[place])]:
        return named[0], len(named) == 1 and all(re.search("[a-zA-Z]", before[place]) for place in varying)
    return max(varying, key=counts.__getitem__) if re.search("[a-zA-Z]", before[-1]) else -1, False


def _without_strays(names: list[str]) -> list[str]:
    """Beside long runs such as t1, t2, t3, a lone name with other letters, such as trial1, is no time point."""
    letters = [re.sub(r"[\W\d_]", "", name) for name in names]
    counts = Counter(letters)
    kept = [name for name, word in zip(names, letters, strict=True) if not word or counts[word] > 1]
    return kept if 2 not in counts.values() and 2 * len(kept) > len(names) else names


def _read(table: Table, details: _Details, name: str, missing: Collection[str]) -> np.ndarray:
    """`name` is the column of whole series, if the table has one."""
    if column := own_items(table) or table.find(name):
        found = [_parsed(table, column, row, missing) for row in range(len(table))]
    else:
        channels = _time_columns(table, details, missing)
        values = np.array(read_numbers(table, [column for one in channels for column in one], missing))
        found = list(values.reshape(len(channels), -1, len(table)).T)
    for line, series in zip(table.lines, found, strict=True):
        place = f"{table.path}, {table.unit} {line}"
        if series.shape[1] != details.n_channels:
            raise InputError(
                f"{place}: this series has {series.shape[1]} channel(s), and the first training series has "
                f"{details.n_channels}. Give all the same channels."
            )
        if np.isnan(series).all(axis=0).any():
            raise InputError(f"{place}: this series, or one of its channels, has no value. Remove the row.")
        if np.nanmax(np.abs(series)) > _LARGEST:
            raise InputError(f"{place}: a value is too large to compute with. Keep them within ±{_LARGEST:g}.")
    if late := [line for line, series in zip(table.lines, found, strict=True) if np.isnan(series[0]).all()]:
        table.notify(f"gaps at the start of {len(late)} series were cut off, the first at {table.unit} {late[0]}.")
    found = list(map(_unpadded, found))
    if gappy := [line for line, series in zip(table.lines, found, strict=True) if np.isnan(series).any()]:
        table.notify(f"gaps in {len(gappy)} series were filled in linearly, the first at {table.unit} {gappy[0]}.")
    return np.fromiter(map(_filled, found), dtype=object)


def _class_column(columns: list[Column]) -> Column:
    """The last, unless only the first looks like one, as in the UCR archive's tables."""
    first, last = columns[0], columns[-1]
    if len(columns) < 3 or first.names_rows or not _holds_classes(first):
        return last
    n_first, n_second, n_before, n_last = (len(set(columns[at].texts())) for at in (0, 1, -2, -1))
    # Among whole numbers, classes stand out by having far fewer values than the time point beside them.
    are_words = not any(map(str.isdigit, "".join(last.texts())))
    if _holds_classes(last) and (are_words or 2 * n_last < n_before):
        return last
    if are_unnamed(columns):
        is_first = not _holds_classes(last) or 2 < 2 * n_first < n_second
    else:
        is_first = _stem(last.name) == _stem(columns[-2].name) != _stem(first.name) and 2 * n_first <= len(first.cells)
    return first if is_first else last


def _parsed(table: Table, column: Column, row: int, missing: Collection[str]) -> Floats:
    """Colons part the channels, and commas or else spaces the values."""
    channels = []
    for text in str(column.cells[row]).split(":"):
        text = text.strip("[]() ,")
        cells = [cell.strip() for cell in text.split(",")] if "," in text else text.replace(";", " ").split()
        try:
            channels.append([np.nan if not cell or cell in missing else float(cell) for cell in cells])
        except ValueError as error:
            cell = str(error).partition(": ")[2].strip("'")
            raise InputError(
                f"{table.place(row, column)}: {quoted(cell)} is not a number. Write a series as 0.5,1.5,2."
            ) from None
    if len({len(channel) for channel in channels}) > 1:
        raise InputError(f"{table.place(row, column)}: its channels differ in length. Fill them up with ?.")
    return np.array(channels).T


def _time_columns(table: Table, details: _Details, missing: Collection[str]) -> list[list[Column]]:
    """Another file's series may be shorter or longer than those of the training file."""
    known = [name for channel in details.channels for name in channel]
    are_places = bool(known) and all(map(str.isdecimal, known + details.left_out))
    if are_unnamed(table.columns):
        if are_places and details.left_out and len(table.columns) == len(known) + len(details.left_out):
            return [[table.named(name) for name in known]]
        return [_without_classes(table, len(known), is_sure=not (are_places and details.left_out))]
    if not known or (are_places and not table.find(known[0])):
        rest = [one for one in table.columns if one.name not in details.left_out and not one.names_rows]
        if not (numeric := [column for column in rest if holds_numbers(column, missing)]):
            names = listed([column.name for column in table.columns])
            raise InputError(f"{table.path}: none of {names} holds time points. Set column to that of the series.")
        details = _details_of_columns(table, numeric)
    channels = [_continued(table, channel, details) for channel in details.channels]
    if len({len(channel) for channel in channels}) > 1:
        raise InputError(f"{table.path}: its channels have different numbers of columns. Add those that are missing.")
    return channels


def _continued(table: Table, names: list[str], details: _Details) -> list[Column]:
    last = max((index for index, name in enumerate(names) if table.find(name)), default=0)
    columns = [table.named(name) for name in names[: last + 1]]
    if last < len(names) - 1:
        table.notify(f"the series end at {quoted(names[last])}, and those of the training file at {quoted(names[-1])}.")
        return columns
    place = _place_of_time(names)[0]
    stem = partial(_stem, place=place) if details.n_channels > 1 else partial(re.sub, r"\d+", "0")
    seen, later = {*details.left_out, *(one.name for one in columns)}, table.columns[table.columns.index(columns[-1]) :]
    return columns + [one for one in later if one.name not in seen and stem(one.name) == stem(names[-1])]


def _without_classes(table: Table, n_known: int, is_sure: bool) -> list[Column]:
    """The time points of a table with no header, which may or may not have a column of classes."""
    columns = table.columns
    if len(columns) == n_known:
        return columns
    if len(columns) > 2 and not _holds_classes(columns[len(columns) // 2]):
        if not _holds_classes(classes := _class_column(columns)):
            return columns
        table.notify(f"column {quoted(classes.name)} looks like classes, and is no time point.")
        return [column for column in columns if column is not classes]
    if not is_sure:
        raise InputError(
            f"{table.path}: it has {len(columns)} unnamed columns, and the training file had {n_known} time points, so "
            "it is not clear whether one holds classes. Fill the rows up to that length, or use a .ts file."
        )
    return columns


def _holds_classes(column: Column) -> bool:
    """Whether each cell is a whole number or a word, and not a measurement or a gap."""
    for cell in set(column.texts()):
        try:
            if not float(cell.replace(",", ".")).is_integer():
                return False
        except ValueError:
            if cell in ("", "?", "NA"):
                return False
    return True


def _stem(name: str, place: int = -1) -> str:
    """The name with 0 for its number at this place."""
    numbers = list(_NUMBER.finditer(name))
    return f"{name[: numbers[place].start()]}0{name[numbers[place].end() :]}" if len(numbers) >= -place else name


def _unpadded(series: Floats) -> Floats:
    known = np.flatnonzero(~np.isnan(series).all(axis=1))
    return series[known[0] : known[-1] + 1]


def _filled(series: Floats) -> Floats:
    series, times = np.array(series, dtype=float, order="C"), np.arange(len(series))
    for channel in series.T:
        gaps = np.isnan(channel)
        channel[gaps] = np.interp(times[gaps], times[~gaps], channel[~gaps])
    return series
