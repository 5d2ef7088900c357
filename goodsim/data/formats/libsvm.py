"""LIBSVM's format."""

import io
import re
from pathlib import Path

import numpy as np

from goodsim.data.formats.table import Column, Table, blank_lines, printable, quoted, require_size, text_column
from goodsim.support.arrays import Matrix
from goodsim.support.errors import InputError

_PADDING = re.compile(r":[ \t]+")
_HEXADECIMAL = re.compile(r"(?i)(?<![\w.])0x[\da-f]{1,20}(\.[\da-f]{0,20})?(p[-+]?\d{1,2})?(?!\S)")


def read_libsvm(path: Path, text: str) -> Table:
    """The columns are named by their index in the file, and the last is "label"."""
    # LIBSVM reads a value with C's strtod, which skips padding and knows hexadecimal.
    text = _HEXADECIMAL.sub(lambda match: repr(float.fromhex(match[0])), _PADDING.sub(":", text))
    lines = {number: line for number, raw in enumerate(text.split("\n"), 1) if (line := raw.partition("#")[0].strip())}
    try:
        X = _parse_libsvm("\n".join(lines.values()))
    except (ValueError, OverflowError) as error:
        number = _first_bad_line(list(lines.items()))
        raise InputError(
            f"{path}, line {number}: {quoted(lines[number])} is not LIBSVM ({printable(str(error))}). "
            "Write a number, then index:value pairs in rising order."
        ) from None
    require_size(path, X.shape[0], X.shape[1], bytes_per_cell=24)
    first = 0 if (X.indices == 0).any() else 1
    columns = [Column(str(index), cells) for index, cells in enumerate(X.T.toarray()) if index >= first]
    columns.append(text_column("label", (line.split(None, 1)[0] for line in lines.values())))
    return Table(path, "libsvm", columns, np.array(list(lines)), decimal=".", passed_over=blank_lines(text))


def _parse_libsvm(text: str) -> Matrix:
    from sklearn.datasets import load_svmlight_file  # late, since every command imports the readers

    return load_svmlight_file(io.BytesIO(text.encode()), zero_based=True)[0]


def _first_bad_line(lines: list[tuple[int, str]]) -> int:
    while len(lines) > 1:
        half = lines[: len(lines) // 2]
        try:
            _parse_libsvm("\n".join(line for _, line in half))
            lines = lines[len(half) :]
        except (ValueError, OverflowError):
            lines = half
    return lines[0][0]
