"""FASTA files, and lists of one item a line."""

import re
from pathlib import Path

import numpy as np

from goodsim.data.formats.table import Table, require_size, text_column
from goodsim.support.errors import InputError

_FIELD = re.compile(r"(?<!\S)\[?(\w+)=([^\s\]]*)")


def read_fasta(path: Path, text: str) -> Table:
    """Columns: id, sequence, one for each key=value in the headers, and description (all after the id)."""
    require_size(path, text.count("\n"), 1)
    records: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith(">"):
            records.append((number, line[1:].strip(), []))
        elif line and not line.startswith(";"):
            if not records:
                raise InputError(f"{path}, line {number}: a sequence comes before any >header. Add one above it.")
            records[-1][2].append("".join(line.split()))
    for number, _, pieces in records:
        if not pieces:
            raise InputError(f"{path}, line {number}: this header has no sequence. Add it, or remove the header.")
    headers = [
        [*re.split(r"\s+" if " " in title or "\t" in title else r"\|", title, maxsplit=1), ""]
        for _, title, _ in records
    ]
    sequences = ["".join(pieces) for _, _, pieces in records]
    fields = [dict(_FIELD.findall(header[1])) for header in headers]
    keys = [key for key in dict.fromkeys(key for found in fields for key in found) if key not in ("id", "sequence")]
    require_size(path, len(records), len(keys))
    columns = [
        text_column("id", (header[0] for header in headers)),
        text_column("sequence", map(str.upper, sequences)),
        *(text_column(key, (found.get(key, "") for found in fields)) for key in keys),
        text_column("description", (header[1] for header in headers)),
    ]
    table = Table(path, "fasta", columns, np.array([number for number, _, _ in records]))
    if any(sequence != sequence.upper() for sequence in sequences):
        table.notify("lower-case residues were read as upper-case.")
    return table


def read_lines(path: Path, text: str) -> Table:
    require_size(path, text.count("\n"), 1)
    lines = text.rstrip().split("\n")
    items = {number: line for number, line in enumerate(lines, 1) if line.strip()}
    table = Table(path, "lines", [text_column("item", items.values())], np.array(list(items)))
    if len(items) < len(lines):
        table.notify(f"passed over {len(lines) - len(items)} blank line(s).")
    return table
