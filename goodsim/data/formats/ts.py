"""The .ts format of aeon and sktime: tags, and after @data a series a line, with colons before channels and class.

aeon's reader cannot be used, since aeon needs an older numba than ours.
"""

from pathlib import Path

import numpy as np

from goodsim.data.formats.table import Table, quoted, require_size, text_column
from goodsim.support.errors import InputError


def read_ts(path: Path, text: str) -> Table:
    """Columns: series, as it is written, and class if the file has one."""
    require_size(path, text.count("\n"), 1)
    tags: dict[str, list[str]] = {}
    rows: dict[int, str] = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith("@"):
            tag, *values = line.split()
            tags[tag.lower()] = values
        elif line and not line.startswith(("#", "%")):
            if "@data" not in tags:
                raise InputError(f"{path}, line {number}: this comes before @data. Add that line, or start it with #.")
            rows[number] = line

    def says(tag: str) -> bool:
        return [value.lower() for value in tags.get(tag, [])[:1]] == ["true"]

    if says("@timestamps"):
        raise InputError(f"{path}: series with time stamps are not read. Resample them at even steps.")
    lines = np.array(list(rows))
    if not says("@classlabel") and not says("@targetlabel"):
        return Table(path, "ts", [text_column("series", rows.values())], lines)
    declared = {label.lower() for label in tags.get("@classlabel", [])[1:]}
    parts = [line.rpartition(":") for line in rows.values()]
    for number, (_, colon, label) in zip(rows, parts, strict=True):
        if not colon or "," in label:
            raise InputError(f"{path}, line {number}: the series has no class, or is cut short. End it with :CLASS.")
        if declared and label.strip().lower() not in declared:
            raise InputError(f"{path}, line {number}: @classLabel does not list {quoted(label)}. Mend either.")
    are_numbered = bool(declared) and all(map(str.isdecimal, declared))  # and yet no quantity
    labels = text_column("class", (part[2] for part in parts), nominal=are_numbered)
    return Table(path, "ts", [text_column("series", (part[0] for part in parts)), labels], lines)
