"""A file's columns as written, with the place of each row for messages."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from goodsim.support.arrays import Bools, Floats, Ints
from goodsim.support.errors import InputError, TooLargeError
from goodsim.support.memory import require_memory

MAX_COLUMNS = 100_000
MAX_CELLS = 100_000_000


@dataclass(frozen=True, eq=False)
class Column:
    """`cells` holds floats where the format stores numbers, else text. `nominal` is a format's word for categories."""

    name: str
    cells: np.ndarray
    nominal: bool = False
    #: Whether it holds what R calls row names and pandas an index.
    names_rows: bool = False

    @property
    def holds_floats(self) -> bool:
        return self.cells.dtype.kind == "f"

    def texts(self) -> list[str]:
        return [number_as_text(cell) for cell in self.cells.tolist()] if self.holds_floats else self.cells.tolist()


@dataclass(frozen=True, eq=False)
class Table:
    path: Path
    format: str
    columns: list[Column]
    lines: np.ndarray
    notices: list[str] = field(default_factory=list)
    #: The decimal mark, where the user or the format says it.
    decimal: str | None = None
    separator: str | None = None
    #: The lines of rows that are blank or repeat the header.
    passed_over: tuple[int, ...] = ()
    #: Whether the header has no cell above the row names, as R writes it.
    has_short_header: bool = False
    #: The cells in a row, if no header names them. Columns that are empty throughout count, and are not in `columns`.
    width: int | None = None
    #: gzip, bzip2 or xz, if the file was packed.
    packing: str | None = None
    #: How much each row counts, if the file says so.
    weights: Floats | None = None

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def is_file(self) -> bool:
        return self.format not in ("frame", "array")

    @property
    def unit(self) -> str:
        return "row" if not self.is_file or self.format in ("xlsx", "parquet", "npy", "npz", "mat") else "line"

    @cached_property
    def ids(self) -> list[str] | None:
        """What a sequence file calls its rows, unless its headers are just classes."""
        if self.format not in ("fasta", "fastq"):
            return None
        ids = self.named("id").texts()
        return ids if 2 * len(set(ids)) > len(ids) else None

    def place(self, row: int, column: Column) -> str:
        return f"{self.path}, {self.unit} {self.lines[row]}, column {quoted(column.name)}"

    def notify(self, text: str) -> None:
        self.notices.append(f"{self.path}: {text}")

    def find(self, name: str) -> Column | None:
        """The column of this name, whatever its padding and letter case."""
        alike = self._by_folded_name.get(folded(name), [])
        matches = [column for column in alike if column.name == name] or alike
        if len(spellings := list(dict.fromkeys(column.name for column in matches))) > 1:
            raise InputError(
                f"{self.path}: {quoted(name)} could be any of {listed(spellings)}. Spell it as one of them."
            )
        if len(matches) > 1:
            raise InputError(f"{self.path}: {len(matches)} columns are named {quoted(name)}. Rename all but one.")
        return matches[0] if matches else None

    def named(self, name: str) -> Column:
        if found := self.find(name):
            return found
        if self.format == "libsvm" and name.isdecimal():  # an index that no row uses is 0 throughout
            return Column(name, np.zeros(len(self)))
        # Older models took a header that does not name the row names for a title, and know columns by position.
        if name.isdecimal() and (self.has_short_header or (self.separator and self._has_several_row_names)):
            self.notify('columns are matched by position, and "1" is the row names.')
            return self.column(name)
        raise self._lacks(name)

    def column(self, name: str) -> Column:
        """The column of this name, or at this position, counted from 1."""
        if found := self.find(name):
            return found
        if name.isdecimal() and 0 < int(name) <= len(self.columns):
            return self.columns[int(name) - 1]
        raise self._lacks(name)

    def _lacks(self, name: str) -> InputError:
        names = [column.name for column in self.columns]
        close = difflib.get_close_matches(name, [one for one in names[:1000] if len(one) < 200], 1)
        hint = f"Did you mean {quoted(close[0])}?" if close else f"Its columns are {listed(names, 12)}."
        if self.separator and not close:
            hint += f" If {quoted(self.separator)} does not part them, set separator, or quote the cells that hold it."
        return InputError(f"{self.path}: there is no column {quoted(name)}. {hint}")

    def only(self, kept: Bools | Ints) -> "Table":
        columns = [replace(column, cells=column.cells[kept]) for column in self.columns]
        weights = None if self.weights is None else self.weights[kept]
        return replace(self, columns=columns, lines=self.lines[kept], weights=weights)

    @property
    def _has_several_row_names(self) -> bool:
        return sum(column.names_rows for column in self.columns) > 1

    @cached_property
    def _by_folded_name(self) -> dict[str, list[Column]]:
        found: dict[str, list[Column]] = {}
        for column in self.columns:
            found.setdefault(folded(column.name), []).append(column)
        return found


def text_column(name: str, cells: Iterable[str], *, nominal: bool = False) -> Column:
    # Equal cells share one string, so a text that the file stores once is held once.
    return Column(cleaned(name), np.fromiter(map(cache(cleaned), cells), dtype=object), nominal)


def are_unnamed(columns: list[Column]) -> bool:
    return all(column.name == str(place) for place, column in enumerate(columns, 1))


def blank_lines(text: str) -> tuple[int, ...]:
    return tuple(number for number, line in enumerate(text.removesuffix("\n").split("\n"), 1) if not line.strip())


def cleaned(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def number_as_text(value: float) -> str:
    return "" if value != value else repr(value).removesuffix(".0")


def quoted(text: str) -> str:
    """A user's text for a message: short, and with nothing that a terminal would act on."""
    return f'"{printable(text[:60])}{"..." if len(text) > 60 else ""}"'


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def listed(texts: Sequence[str], most: int = 5) -> str:
    return ", ".join(map(quoted, texts[:most])) + (f" and {len(texts) - most} more" if len(texts) > most else "")


def require_size(path: Path, n_rows: int, n_columns: int, bytes_per_cell: int = 80) -> None:
    if n_columns > MAX_COLUMNS or n_rows * n_columns > MAX_CELLS:
        raise TooLargeError(
            f"{path}: {n_rows} rows of {n_columns} columns are past the limit of {MAX_COLUMNS} columns and "
            f"{MAX_CELLS} cells. Keep fewer rows or columns."
        )
    require_memory(bytes_per_cell * n_rows * n_columns, f"Reading {path}", "Keep fewer rows or columns.")
