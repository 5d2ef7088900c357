"""CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from goodsim.data.formats.grid import HEADER_SEARCH_ROWS, NUMBER_LIKE, Row, tabulate
from goodsim.data.formats.table import Table, require_size
from goodsim.support.errors import InputError

# Where two fit equally well the earlier wins, because commas also stand inside numbers.
_SEPARATORS = "\t;,| "


def read_delimited(path: Path, text: str, names: Collection[str], separator: str | None, header: bool | None) -> Table:
    if fenced := re.fullmatch(r"\s*?```\w*(\n.*\n)```\s*", text, re.DOTALL):
        text = fenced[1]
    if declared := re.match(r'"?sep=(.)"?(?=\n)', text):
        text, separator = text[declared.end() :], separator or declared[1]
    separator = separator or max(_SEPARATORS, key=lambda candidate: _fitness(path, text, candidate, names))
    require_size(path, 1, (text.count(separator) + text.count("\n")) // (text.count("\n") + 1))
    require_size(path, text.count(separator) + text.count("\n"), 1)
    rows = list(_rows(path, text, separator))
    return replace(tabulate(path, "csv", rows, names, header), separator=separator)


def names_a_column(text: str, names: Collection[str]) -> bool:
    """Whether the first line is a header with one of these names, and so no item of a list."""
    first = text.lstrip().partition("\n")[0]
    return any(
        Row(1, [cell.strip('" ') for cell in first.split(separator)]).count_names(names)
        for separator in _SEPARATORS.strip(" ")
    )


def _rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    lines: Iterator[str] = io.StringIO(text)
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        cause = (
            f"a cell is past the limit of {csv.field_size_limit()} characters. Shorten it, or close its quote."
            if "field limit" in str(error)
            else 'a quote is left open, or text follows it. Close it, and write a quote inside a cell as "".'
        )
        raise InputError(f"{path}, line {line}: {cause}") from None


def _fitness(path: Path, text: str, separator: str, names: Collection[str]) -> tuple[bool, float, bool]:
    """Whether the separator brings out a wanted name, and the share of rows that it cuts to one width."""
    rows: list[Row] = []
    try:
        rows.extend(
            islice((row for row in _rows(path, text[:2_000_000], separator) if row.n_filled), HEADER_SEARCH_ROWS)
        )
    except InputError:
        if not rows:
            return False, -1.0, False
    if not rows:
        return False, 0.0, separator == ","
    width, count = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0]
    is_named = any(row.count_names(names) and len(row.cells) == width > 1 for row in rows)
    if separator == " " and not is_named and sum(bool(NUMBER_LIKE.fullmatch(cell)) for cell in rows[-1].cells) < 2:
        return False, -1.0, False
    if width > 1:
        return is_named, count / len(rows), False
    # One column, whose cells may hold other separators. A header that is just the wanted name says so.
    is_alone = count == len(rows) and any(row.count_names(names) for row in rows[:1])
    return is_alone, 0.5, separator == ","
