"""ARFF by Weka's rules: commas, tabs and spaces all part values, and % starts a comment anywhere outside quotes.

liac-arff refuses Weka's tabs, trailing commas and row weights, and SciPy's reader drops the weights.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from goodsim.data.formats.table import Column, Table, cleaned, quoted, require_size, text_column
from goodsim.support.errors import InputError

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_WEKA_TOKEN = re.compile(_QUOTED + r"""|%.*|[{},]|[^\s,{}%'"][^\s,{}%]*|['"].*""")
# Other programs write a value such as 50% without quotes.
_LOOSE_TOKEN = re.compile(_QUOTED + r"""|%.*|[{},]|[^\s,{}%'"][^\s,{}]*|['"].*""")
_ESCAPE = re.compile(r"\\(u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[0-3][0-7]{2}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
_Cell = float | str


class _BadLineError(Exception):
    """What is wrong with a line, and the way out."""


@dataclass(frozen=True)
class _Attribute:
    name: str
    is_numeric: bool = False
    values: frozenset[str] | None = None
    #: What a sparse row means by leaving it out.
    absent: _Cell = ""
    #: Whether it holds rows of its own. In the UEA archive, each is a channel of a series.
    is_relational: bool = False

    def read(self, token: str) -> _Cell:
        if token == "?":
            return np.nan if self.is_numeric else ""
        value = _unquoted(token)
        if self.is_relational:  # as a .ts file writes a series
            return value.strip().replace("\n", ":")
        if self.is_numeric:
            try:
                return float(value)
            except ValueError:
                raise _BadLineError(
                    f"{quoted(value)} in {quoted(self.name)} is not a number. Write one, or ?"
                ) from None
        if self.values is not None and value not in self.values:
            raise _BadLineError(f"{quoted(value)} is not a value of {quoted(self.name)}. Add it to its @attribute line")
        return value


def read_arff(path: Path, text: str) -> Table:
    """Dense or sparse. A sparse row's absent cell is 0, or a nominal attribute's first value."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()[:1] not in ("", "%")]
    start = next((at for at, (_, line) in enumerate(lines) if re.match(r"(?i)\s*@data[\s,]*(%|$)", line)), None)
    if start is None:
        raise InputError(f"{path}: it has no @data line, so it is not ARFF or was cut short. Copy it again.")
    attributes = _attributes(path, lines[:start])
    if not attributes:
        raise InputError(f"{path}: it has no @attribute line. Declare each column above @data.")
    body = [(number, line) for number, line in lines[start + 1 :] if line.replace(",", "").strip()]
    require_size(path, len(body), len(attributes))
    rows, weights = [], []
    for number, line in body:
        with _at(path, number):
            try:
                cells, weight = _row(_tokens(line, _LOOSE_TOKEN), attributes)
            except _BadLineError:
                cells, weight = _row(_tokens(line, _WEKA_TOKEN), attributes)
        rows.append(cells)
        weights.append(weight)
    columns = [
        Column(cleaned(one.name), np.array(cells, dtype=float))
        if one.is_numeric
        else text_column(one.name, cells, nominal=one.values is not None)
        for one, cells in zip(attributes, zip(*rows, strict=True), strict=False)
    ]
    given = np.array(weights) if set(weights) - {1} else None
    format = "relational" if any(one.is_relational for one in attributes) else "arff"
    return Table(path, format, columns, np.array([number for number, _ in body]), decimal=".", weights=given)


def _attributes(path: Path, lines: list[tuple[int, str]]) -> list[_Attribute]:
    """Those inside a relational attribute, down to its @end, are time points and no columns."""
    attributes: list[_Attribute] = []
    opened = None
    for number, line in lines:
        with _at(path, number):
            if opened and line.lstrip().lower().startswith("@end"):
                opened = None
                continue
            for one in _declared(line):
                if opened and not one.is_numeric:
                    raise _BadLineError(
                        f"The relational attribute of line {opened} is no series of numbers. Flatten it"
                    )
                if one.is_relational and any(other.is_relational for other in attributes):
                    raise _BadLineError("This is a second relational attribute. Put all channels in one")
                if not opened:
                    attributes.append(replace(one, name="series") if one.is_relational else one)
                    opened = number if one.is_relational else None
    if opened:
        raise InputError(f"{path}, line {opened}: this relational attribute is left open. Close it with @end.")
    return attributes


@contextmanager
def _at(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except _BadLineError as fault:
        raise InputError(f"{path}, line {line}: it cannot be read as ARFF. {fault}.") from None


def _tokens(line: str, pattern: re.Pattern[str]) -> list[str]:
    tokens = pattern.findall(line)
    if tokens and tokens[-1][0] in "'\"" and not re.fullmatch(_QUOTED, tokens[-1]):
        raise _BadLineError("A quote is left open. Close it")
    return tokens[:-1] if tokens and tokens[-1][0] == "%" else tokens


def _unquoted(token: str) -> str:
    return _ESCAPE.sub(_unescaped, token[1:-1]) if token[0] in "'\"" else token


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) == 1:
        return _ESCAPED.get(code, code)
    return chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))


def _declared(line: str) -> list[_Attribute]:
    if line.lstrip().lower().startswith("@relation"):
        return []
    tokens = [token for token in _LOOSE_TOKEN.findall(line) if token != "," and token[0] != "%"]
    if not tokens:
        return []
    if len(tokens) < 3 or tokens[0].lower() != "@attribute":
        raise _BadLineError("Write @attribute, a name and a type, or start a comment with %")
    _, name, kind, *rest = tokens
    name = name[1:-1] if name[0] in "'\"" else name
    if kind == "{":
        if "}" not in rest:
            raise _BadLineError("The list of values is left open. Close it with } on the same line")
        values = [_unquoted(token) for token in rest[: rest.index("}")]]
        return [_Attribute(name, values=frozenset(values), absent=values[0] if values else "")]
    if re.match(r"(?i)(numeric|real|integer)\b", kind):
        return [_Attribute(name, is_numeric=True, absent=0.0)]
    if re.match(r"(?i)(string|date)\b", kind):
        return [_Attribute(name)]
    if kind.lower() == "relational":
        return [_Attribute(name, is_relational=True)]
    raise _BadLineError(
        f"{quoted(kind)} is not numeric, string, date or a list in braces. Put quotes round a name that has spaces"
    )


def _row(tokens: list[str], attributes: list[_Attribute]) -> tuple[list[_Cell], float]:
    """The row's cells and its weight."""
    values, weight = [token for token in tokens if token != ","], 1.0
    if len(values) > 3 and values[-3] == "{" and values[-1] == "}":
        weight = float(_Attribute("the instance weight", is_numeric=True).read(values[-2]))
        if not 0 <= weight < np.inf:
            raise _BadLineError(f"{quoted(values[-2])} is no weight. Write a number of 0 or more in the last braces")
        values, tokens = values[:-3], values[:-3]
    is_sparse = values[:1] == ["{"] and values[-1] == "}"
    if not {"{", "}"}.isdisjoint(values := values[1:-1] if is_sparse else values):
        raise _BadLineError("A brace is out of place. Write a sparse row as {0 1.5, 3 x}, and a weight last, as {2}")
    if is_sparse:
        return _sparse_row(values, attributes), weight
    if len(values) < len(attributes) == tokens.count(",") + 1:  # outside Weka, a missing value may be left empty
        pairs = pairwise([",", *tokens, ","])
        values = ["?" if token == "," else token for before, token in pairs if before == "," or token != ","]
    if len(values) != len(attributes):
        raise _BadLineError(
            f"It has {len(values)} value(s) for {len(attributes)} attribute(s). "
            "Write ? for a missing one, and put quotes round text that has spaces or commas"
        )
    return [attribute.read(value) for attribute, value in zip(attributes, values, strict=True)], weight


def _sparse_row(tokens: list[str], attributes: list[_Attribute]) -> list[_Cell]:
    indices = [int(token) if token.isdecimal() and len(token) < 10 else -1 for token in tokens[::2]]
    if len(tokens) != 2 * len(set(indices)) or not all(0 <= index < len(attributes) for index in indices):
        raise _BadLineError(f"Give each index once, from 0 to {len(attributes) - 1}, and a value after it")
    cells = [attribute.absent for attribute in attributes]
    for index, token in zip(indices, tokens[1::2], strict=True):
        cells[index] = attributes[index].read(token)
    return cells
