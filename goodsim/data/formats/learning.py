"""The formats of machine-learning repositories: ARFF and LIBSVM."""

import io
import re
from pathlib import Path

import arff
import numpy as np
from sklearn.datasets import load_svmlight_file

from goodsim.data.formats.table import Column, Table, cleaned, printable, quoted, require_size, text_column
from goodsim.support.arrays import Matrix
from goodsim.support.errors import InputError

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+('(?:\\.|[^'\\])*'|"[^"]*"|[^\s{]+)\s*(.*?)\s*""", re.IGNORECASE)


def read_arff(path: Path, text: str) -> Table:
    """Dense or sparse. A sparse row's absent cell is 0, or a nominal attribute's first value."""
    lines = text.split("\n")
    start = next((number for number, line in enumerate(lines, 1) if line.strip().lower().startswith("@data")), None)
    if start is None:
        raise InputError(f"{path}: it has no @data line, so it is not ARFF or was cut short. Copy it again.")
    header = list(map(_plain_declaration, lines[:start]))
    numbers = [number for number, line in enumerate(lines[start:], start + 1) if line.strip()[:1] not in ("", "%")]
    require_size(path, len(numbers), sum(line.startswith("@attribute") for line in header))
    try:
        content = arff.load(iter([*header, *lines[start:]]))
    except (ValueError, IndexError, arff.ArffException) as error:
        line = getattr(error, "line", -1)
        place = f"{path}, line {line}" if line > 0 else str(path)
        raise InputError(f"{place}: it cannot be read as ARFF ({_arff_cause(error)}). Mend it.") from None
    columns = [
        Column(cleaned(name), np.array(cells, dtype=float))
        if kind in ("NUMERIC", "REAL")
        else text_column(name, (cell or "" for cell in cells), nominal=isinstance(kind, list))
        for (name, kind), cells in zip(content["attributes"], zip(*content["data"], strict=True), strict=False)
    ]
    return Table(path, "arff", columns, np.array(numbers), decimal=".")


def _arff_cause(error: Exception) -> str:
    try:
        return printable(str(error))[:200]
    except (TypeError, ValueError):  # the library formats its message with %, which the quoted data may hold
        return type(error).__name__


def _plain_declaration(line: str) -> str:
    """liac-arff cuts the decimals off an `integer`, knows no dates, and wants spaces where Weka takes tabs."""
    if not (match := _ATTRIBUTE.fullmatch(line)):
        return " ".join(line.split())
    name, kind = match.groups()
    kind = re.sub(r"(?i)^(integer|real|numeric)\b.*", "numeric", kind)
    return f"@attribute {name} {re.sub(r'(?i)^date.*', 'string', kind)}"


def read_libsvm(path: Path, text: str) -> Table:
    """The columns are named by their index in the file, and the last is "label"."""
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
    return Table(path, "libsvm", columns, np.array(list(lines)), decimal=".")


def _parse_libsvm(text: str) -> Matrix:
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
