"""FASTA and FASTQ files, and lists of one item a line. Biopython is imported late, since that takes a moment."""

import io
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from goodsim.data.formats.table import Table, blank_lines, quoted, require_size, text_column
from goodsim.support.errors import InputError

_COMMENT = re.compile(r"^!.*|(?<!\S)[#;].*")
_NO_RESIDUE = re.compile(r"[^A-Za-z*.-]")
_IN_BRACKETS = r"(?:[^\[\]]++|\[[^\[\]]*+\])*+"
_NEXT_KEY = r"\w++="
# Each style of a header's fields has a group for the key and one for the value.
_STYLES = (
    rf"\[ ?(\w[\w -]{{0,40}}?) ?=({_IN_BRACKETS})\]",  # NCBI: [organism=Avis alba]
    r'(?<![^ ;|])(\w++)="([^"]*+)"',
    rf"(?<![^ ])(OS|GN|Tax)=(.*?)(?= {_NEXT_KEY}| \[{_NEXT_KEY}|$)",  # UniProt: OS=Homo sapiens OX=9606
    r"(?<=;)(\w++)=([^;=]*+)(?=;)",  # USEARCH: ;size=9;label=at;
    rf"(?<![^ ;|])(\w++)=([^ ]*?)(?=[;|]{_NEXT_KEY}|;?(?: |$))",  # one word: family=a
)
_FIELD = re.compile("|".join(_STYLES))
_MORE_WORDS = re.compile(r" \w++(?![=:])")
_LAST_BRACKETS = re.compile(rf" \[(?=[A-Z\[])(?![^\[\]=]*+=)({_IN_BRACKETS})\]$")


class _Record(NamedTuple):
    line: int
    header: str
    sequence: str


def read_fasta(path: Path, text: str) -> Table:
    from Bio.SeqIO.FastaIO import SimpleFastaParser

    require_size(path, text.count("\n"), 1)
    # Biopython would join comments to the sequence above, and pass over whatever precedes the first header.
    kept: list[str] = []
    starts: list[int] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith(">"):
            starts.append(number)
            kept.append(line)
        elif residues := "".join(_COMMENT.sub("", line).split()):
            if not starts:
                raise InputError(
                    f"{path}, line {number}: this comes before any >header of the FASTA file. Add a header above it, "
                    "or start it with # if it is a comment."
                )
            if re.search(r"[A-Za-z*]>", residues):
                raise InputError(f"{path}, line {number}: a >header follows a sequence. Start it on a new line.")
            kept.append(residues)
    entries = SimpleFastaParser(io.StringIO("\n".join(kept)))
    return _tabulate(path, "fasta", [_Record(line, *entry) for line, entry in zip(starts, entries, strict=True)])


def read_fastq(path: Path, text: str) -> Table:
    """The qualities are checked for their length, and left out."""
    from Bio.SeqIO.QualityIO import FastqGeneralIterator

    require_size(path, text.count("\n"), 1)
    records: list[_Record] = []
    start = re.match(r"(?:\s++|#.*+)*+", text).end()  # type: ignore[union-attr]
    line, file = text.count("\n", 0, start) + 1, io.StringIO(text)
    file.seek(start)
    try:
        for header, sequence, _ in FastqGeneralIterator(file):
            records.append(_Record(line, header, sequence))
            following = text.rfind("\n", 0, file.tell() - 1) + 1  # the parser has read one line ahead
            line, start = line + text.count("\n", start, following), following
    except ValueError as error:
        raise InputError(
            f"{path}, line {line}: this FASTQ record is damaged or cut short: {quoted(str(error))}. Mend or remove it."
        ) from None
    return _tabulate(path, "fastq", records)


def _tabulate(path: Path, format: str, records: list[_Record]) -> Table:
    """Columns: id, sequence, one for each field in the headers, and description (all after the id)."""
    for record in records:
        if not record.sequence and format == "fasta":  # trimming may leave nothing of a FASTQ read
            raise InputError(f"{path}, line {record.line}: this header has no sequence. Add it, or remove the header.")
    headers = [record.header.strip() for record in records]
    parts = [[*re.split(r"\s+" if " " in one or "\t" in one else r"\|", one, maxsplit=1), ""] for one in headers]
    found = [header_fields(header) for header in headers]
    keys = dict.fromkeys(key for fields, _ in found for key in fields if key not in ("id", "sequence", "description"))
    require_size(path, len(records), len(keys))
    columns = [
        text_column("id", (part[0] for part in parts)),
        text_column("sequence", (record.sequence.upper() for record in records)),
        *(text_column(key, (fields.get(key, "") for fields, _ in found)) for key in keys),
        text_column("description", (part[1] for part in parts)),
    ]
    table = Table(path, format, columns, np.array([record.line for record in records]))
    if any(record.sequence != record.sequence.upper() for record in records):
        table.notify("lower-case residues were read as upper-case.")
    for record in records:
        if odd := _NO_RESIDUE.search(record.sequence):
            table.notify(f"the sequence at line {record.line} holds {quoted(odd[0])}, which is kept as a residue.")
            break
    for record, (_, cut) in zip(records, found, strict=True):
        if cut:
            table.notify(f"at line {record.line}, {quoted(cut)} ends at a space. For more words, write [key=a b].")
            break
    return table


def header_fields(header: str) -> tuple[dict[str, str], str | None]:
    """The fields, and the key of one whose value may go on past the space where it was cut."""
    header = " ".join(header.split())
    fields, cut = {}, None
    for match in _FIELD.finditer(header):
        key, value = (group for group in match.groups() if group is not None)
        fields[key] = value
        if match.lastindex == 2 * len(_STYLES) and value[-1:].isalpha() and _MORE_WORDS.match(header, match.end()):
            cut = key
    if organism := _LAST_BRACKETS.search(header):  # NCBI's proteins: insulin [Homo sapiens]
        fields.setdefault("organism", organism[1])
    return fields, cut


def read_lines(path: Path, text: str) -> Table:
    require_size(path, text.count("\n"), 1)
    items = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    column = text_column("item", items.values())
    return Table(path, "lines", [column], np.array(list(items)), passed_over=blank_lines(text))
