"""Read a file of any known format as a table."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from goodsim.data.formats.binary import read_parquet, read_workbook
from goodsim.data.formats.content import decode, read_bytes
from goodsim.data.formats.delimited import names_a_column, read_delimited
from goodsim.data.formats.learning import read_arff, read_libsvm
from goodsim.data.formats.sequences import read_fasta, read_lines
from goodsim.data.formats.table import Table, folded, quoted
from goodsim.data.spec import Reading
from goodsim.support.errors import InputError

_SUFFIXES = {
    "csv": ("csv", "tsv", "tab"),
    "xlsx": ("xlsx", "xlsm"),
    "parquet": ("parquet", "pq"),
    "arff": ("arff",),
    "libsvm": ("libsvm", "svm", "svmlight"),
    "fasta": ("fasta", "fa", "faa", "fna", "fas"),
}
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook. Save it as xlsx or CSV",
    b"%PDF": "a PDF document. Export the table as CSV",
    b"BZh9": "packed with bzip2. Unpack it first",
    b"\xfd7zXZ": "packed with xz. Unpack it first",
}


def read_table(path: Path, reading: Reading | None = None, names: Iterable[str] = (), *, items: bool = False) -> Table:
    """`names` are columns that the caller will ask for. With `items`, text of no known format is one item a line."""
    reading = reading or Reading()
    # A number may be a position, and would match a cell of data.
    wanted = {folded(name) for name in names if not name.isdecimal()}
    content = read_bytes(path)
    for mark, what in _NOT_READ.items():
        if content.startswith(mark):
            raise InputError(f"{path}: it is {what}.")
    notices: list[str] = []
    if reading.format == "xlsx" or content.startswith(b"PK\x03\x04"):
        table = read_workbook(path, content, wanted, reading.sheet, reading.header)
    elif reading.format == "parquet" or (content.startswith(b"PAR1") and b"\0" in content):
        table = read_parquet(path, content)
    else:
        table = _from_text(path, decode(path, content, reading.encoding, notices), reading, wanted, items)
    if not len(table):
        raise InputError(f"{path}: it holds no rows. Add some, or export the file again.")
    return replace(table, notices=[*notices, *table.notices], decimal=reading.decimal or table.decimal)


def _from_text(path: Path, text: str, reading: Reading, names: set[str], items: bool) -> Table:
    format = reading.format or _format_of(path, text, names, items)
    if format in ("csv", "tsv"):
        separator = reading.separator or ("\t" if format == "tsv" else None)
        table = read_delimited(path, text, names, separator, reading.header)
        if items and len(table.columns) == 1 and ".csv" not in path.name.lower() and not reading.format:
            table.notify(
                f"{quoted(table.columns[0].name)} was read as a header. If it is an item, set format to lines."
            )
        return table
    return {"arff": read_arff, "libsvm": read_libsvm, "fasta": read_fasta, "lines": read_lines}[format](path, text)


def _format_of(path: Path, text: str, names: set[str], items: bool) -> str:
    start = text[:100_000].lstrip()
    if re.match(r"(?i)<!doctype html|<html|<\?xml", start):
        raise InputError(f"{path}: it is a web page or XML, not a table. Download the raw file, or save it as CSV.")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix[1:]
    if suffix in ("json", "jsonl"):
        raise InputError(f"{path}: JSON is not read. Save the table as CSV.")
    for format, suffixes in _SUFFIXES.items():
        if suffix in suffixes:
            return "csv" if format in ("xlsx", "parquet") else format  # text under a borrowed name
    if re.search(r"(?im)^\s*@relation\s", start):
        return "arff"
    if start.startswith(">"):
        return "fasta"
    if items and not names_a_column(start, names):
        return "lines"
    return "libsvm" if re.search(r"(?m)^[-+]?[\d.]+[ \t]+(qid:\d+ )?\d+:[-+.\d]", start[:2000]) else "csv"
