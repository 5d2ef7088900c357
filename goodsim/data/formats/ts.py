"""The .ts format of aeon and sktime: tags, and after @data a series a line, with colons before channels and class.

aeon's reader cannot be used, since aeon needs an older numba than ours.
"""

import re
from pathlib import Path

import numpy as np

from goodsim.data.formats.stamps import moments, uneven
from goodsim.data.formats.table import Table, quoted, require_size, text_column
from goodsim.support.errors import InputError

_POINT = re.compile(r"\(([^(),]*+),([^(),]*+)\)")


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
        rows = _without_stamps(path, rows)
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


def _without_stamps(path: Path, rows: dict[int, str]) -> dict[int, str]:
    """Each point is written (stamp,value). Its channels share their stamps, and all series their step."""
    plain = {number: _POINT.sub(r"\2", line) for number, line in rows.items()}
    lines, stamps = [], []
    for number, line in rows.items():
        first, *others = ([stamp.strip() for stamp, _ in _POINT.findall(one)] for one in re.split(r":(?=\s*\()", line))
        if not first or any(other != first for other in others):
            raise InputError(
                f"{path}, line {number}: write each point as (stamp,value), at the same stamps in all channels."
            )
        lines += [number] * len(first)
        stamps += first
    later = np.flatnonzero(np.diff(lines) == 0) + 1
    for at in later[uneven(np.diff(moments(stamps))[later - 1])][:1]:
        raise InputError(
            f"{path}, line {lines[at]}: the time stamps {quoted(stamps[at - 1])} and {quoted(stamps[at])} are not the "
            "usual step apart. Resample the series at even steps, stamped with numbers or as 2021-03-04 08:00."
        )
    return plain
