"""CSV, TSV and their kin. `csv` cuts the rows; here we choose the separator, and whether quotes are plain text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from goodsim.data.formats.content import unpacked_name
from goodsim.data.formats.grid import HEADER_SEARCH_ROWS, NUMBER_LIKE, Row, tabulate
from goodsim.data.formats.table import Table, require_size
from goodsim.support.errors import InputError

# Where two fit equally well the earlier wins, because commas also stand inside numbers.
_SEPARATORS = "\t;,| "
_AS_TEXT = "quotation marks were read as text, since {}. If they enclose cells, save the file as CSV."


def read_delimited(path: Path, text: str, names: Collection[str], separator: str | None, header: bool | None) -> Table:
    if fenced := re.fullmatch(r"\s*?```\w*(\n.*\n)```\s*", text, re.DOTALL):
        text = fenced[1]
    if declared := re.match(r'"?sep=(.)"?(?=\n)', text):
        text, separator = text[declared.end() :], separator or declared[1]
    is_tsv = unpacked_name(path).suffix.lower() in (".tsv", ".tab")
    separator = separator or max(_SEPARATORS, key=lambda candidate: _fitness(path, text, candidate, names, is_tsv))
    require_size(path, 1, (text.count(separator) + text.count("\n")) // (text.count("\n") + 1))
    require_size(path, text.count(separator) + text.count("\n"), 1)
    rows, notices = _read_rows(path, text, separator)
    bare_commas = separator == "," and not text.rstrip().rpartition("\n")[2].startswith('"')
    table = replace(tabulate(path, "csv", rows, names, header, bare_commas), separator=separator)
    for notice in notices:
        table.notify(notice)
    return table


def names_a_column(text: str, names: Collection[str]) -> bool:
    """Whether the first line is a header with one of these names, and so no item of a list."""
    first = text.lstrip().partition("\n")[0]
    return any(
        Row(1, [cell.strip('" ') for cell in first.split(separator)]).count_names(names)
        for separator in _SEPARATORS.strip(" ")
    )


def _fitness(path: Path, text: str, separator: str, names: Collection[str], is_tsv: bool) -> tuple[bool, float, bool]:
    """Whether the separator brings out a wanted name, and the share of rows that it cuts to one width."""
    rows: list[Row] = []
    text, is_expected = text[:2_000_000], separator == ("\t" if is_tsv else ",")
    try:
        rows.extend(_top(_quoted_rows(path, text, separator)))
    except InputError:
        if separator == "\t" and (is_tsv or "\t" in text):
            rows = list(_top(_literal_rows(text, separator)))
        if not rows:
            return False, -1.0, False
    if not rows:
        return False, 0.0, is_expected
    width, count = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0]
    is_named = any(
        row.count_names(names) and width > 1 and len(row.cells) in {width, max(width - 1, 2)} for row in rows
    )
    if separator == " " and not is_named and sum(bool(NUMBER_LIKE.fullmatch(cell)) for cell in rows[-1].cells) < 2:
        return False, -0.5, False  # only where quotes rule out every other separator
    if width > 1:
        return is_named, count / len(rows), False
    # One column, whose cells may hold other separators. A header that is just the wanted name says so.
    is_alone = count == len(rows) and any(row.count_names(names) for row in rows[:1])
    return is_alone, 0.5, is_expected


def _top(rows: Iterable[Row]) -> Iterator[Row]:
    return islice((row for row in rows if row.n_filled), HEADER_SEARCH_ROWS)


def _read_rows(path: Path, text: str, separator: str) -> tuple[list[Row], list[str]]:
    """The rows, and notices on how their quotes were read."""
    try:
        rows = _well_quoted_rows(path, text, separator)
    except InputError:
        may_be_text = separator == "\t" and '"' in text and not _is_quoted_throughout(text)
        if not (may_be_text and _is_even(rows := list(_literal_rows(text, "\t")))):
            raise
        return rows, [_AS_TEXT.format("some do not enclose a whole cell")]
    if '"' not in text:
        return rows, []
    if separator == "\t" and not _is_even(rows) and _is_even(literal := list(_literal_rows(text, "\t"))):
        return literal, [_AS_TEXT.format("some would join cells")]
    spans = [(row.line, row.line + breaks) for row in rows if (breaks := sum(cell.count("\n") for cell in row.cells))]
    if not spans:
        return rows, []
    first = f"lines {spans[0][0]} to {spans[0][1]}"
    if not _is_quoted_throughout(text) and _hide_rows(
        spans, rows, literal := list(_literal_rows(text, separator)), separator
    ):
        if separator == "\t":
            return literal, [_AS_TEXT.format(f"they would join {first} into one row")]
        raise InputError(
            f"{path}, {first}: each looks like a row, but a pair of quotes joins them into one. "
            'Put quotes round the whole of a cell that holds one, and write that one as "".'
        )
    return rows, [f"quotes join several lines into one row {len(spans)} time(s), first at {first}. Check them."]


def _quoted_rows(path: Path, text: str, separator: str) -> Iterator[Row]:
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
            else 'a quote is left open, or text follows it. Close it, and write a quote inside a cell as "". '
            f"If {separator!r} does not part the cells, set separator."
        )
        raise InputError(f"{path}, line {line}: {cause}") from None


def _literal_rows(text: str, separator: str) -> Iterator[Row]:
    return (Row(number, line.removesuffix("\n").split(separator)) for number, line in enumerate(io.StringIO(text), 1))


def _well_quoted_rows(path: Path, text: str, separator: str) -> list[Row]:
    """A quote inside a cell is doubled, or follows a backslash as in R's write.table."""
    if '\\"' not in text or not _is_quoted_throughout(text):
        return list(_quoted_rows(path, text, separator))
    try:
        return list(_quoted_rows(path, text, separator))
    except InputError:
        return list(_quoted_rows(path, text.replace('\\"', '""'), separator))


def _is_quoted_throughout(text: str) -> bool:
    """Whether a program quoted each name in the header, and so every other text too."""
    return bool(re.match(r'\s*"[^"\n]*"([^"\n]"[^"\n]*")+\n', text))


def _is_even(rows: list[Row]) -> bool:
    """Whether the rows have one width, below any title."""
    widths = [len(row.cells) for row in rows if row.n_filled]
    return len(set(widths[widths.index(max(widths)) + 1 :])) <= 1 and widths[-1] == max(widths) if widths else False


def _hide_rows(spans: list[tuple[int, int]], rows: list[Row], lines: list[Row], separator: str) -> bool:
    """Whether the lines that quotes join are rows in their own right, rather than one cell's text."""
    starts = {start for start, _ in spans}
    others = [row for row in rows if row.n_filled and row.line not in starts][:HEADER_SEARCH_ROWS]
    joined = [[line.cells for line in lines[start - 1 : end] if line.n_filled] for start, end in spans]
    width = Counter(len(row.cells) for row in others).most_common(1)[0][0] if others else 0
    if any(len(cells) != width for span in joined for cells in span):
        return False
    if separator == "\t" and (width == 1 or max(map(len, joined)) > 2):  # text seldom holds tabs so evenly
        return True
    known = [{row.cells[index] for row in others if len(row.cells) == width} - {""} for index in range(width)]
    return width > 1 and all(
        any(all(cells[at] in known[at] or NUMBER_LIKE.fullmatch(cells[at]) for cells in span) for at in range(width))
        for span in joined
    )
