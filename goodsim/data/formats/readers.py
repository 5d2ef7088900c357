"""Read a file of any known format as a table."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from goodsim.data.formats.arff import read_arff
from goodsim.data.formats.arrays import array_format, read_matrix_arrays
from goodsim.data.formats.binary import read_parquet, read_workbook
from goodsim.data.formats.content import decode, read_unpacked
from goodsim.data.formats.delimited import read_delimited
from goodsim.data.formats.libsvm import read_libsvm
from goodsim.data.formats.phylogenies import read_newick_file, read_nexus
from goodsim.data.formats.recognition import text_format
from goodsim.data.formats.sequences import read_fasta, read_fastq, read_lines
from goodsim.data.formats.table import Table, are_unnamed, folded, quoted
from goodsim.data.formats.ts import read_ts
from goodsim.data.spec import Reading
from goodsim.support.errors import InputError

_TEXT_READERS = {
    "arff": read_arff,
    "libsvm": read_libsvm,
    "fasta": read_fasta,
    "fastq": read_fastq,
    "newick": read_newick_file,
    "nexus": read_nexus,
    "lines": read_lines,
    "ts": read_ts,
}


def read_table(path: Path, reading: Reading | None = None, names: Iterable[str] = (), *, items: bool = False) -> Table:
    """`names` are columns that the caller will ask for. With `items`, text of no known format is one item a line."""
    reading = reading or Reading()
    # A number may be a position, and would match a cell of data.
    wanted = {folded(name) for name in names if not name.isdecimal()}
    content, packing = read_unpacked(path)
    if array_format(content):
        table = read_matrix_arrays(path, content, reading.sheet)
        return replace(table, packing=packing, width=len(table.columns) if are_unnamed(table.columns) else None)
    notices: list[str] = []
    if reading.format == "xlsx" or content.startswith(b"PK\x03\x04"):
        table = read_workbook(path, content, wanted, reading.sheet, reading.header)
    elif reading.format == "parquet" or (content.startswith(b"PAR1") and b"\0" in content):
        table = read_parquet(path, content)
    else:
        table = _from_text(path, decode(path, content, reading.encoding, notices), reading, wanted, items)
    if not len(table):
        raise InputError(f"{path}: it holds no rows. Add some, or export the file again.")
    return replace(table, notices=[*notices, *table.notices], decimal=reading.decimal or table.decimal, packing=packing)


def _from_text(path: Path, text: str, reading: Reading, names: set[str], items: bool) -> Table:
    format = reading.format or text_format(path, text, names, items)
    if format in ("csv", "tsv"):
        separator = reading.separator or ("\t" if format == "tsv" else None)
        table = read_delimited(path, text, names, separator, reading.header)
        if items and len(table.columns) == 1 and ".csv" not in path.name.lower() and not reading.format:
            table.notify(
                f"{quoted(table.columns[0].name)} was read as a header. If it is an item, set format to lines."
            )
        return table
    return _TEXT_READERS[format](path, text)
