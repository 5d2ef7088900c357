"""The wording and layout that the explanations of classifiers and regressors share."""

from collections.abc import Iterator

from goodsim.data.formats.table import printable
from goodsim.models.model import Model, Prototype

NOTATIONS = {
    "strings": "^ ties a piece to the start and $ to the end. [ab] is a or b.",
    "trees": "^ ties a piece to the root, and with $ it is a whole subtree. Nodes are numbered in postorder.",
    "series": "^ ties a piece to the start and $ to the end. Distances are root mean squares, in your units.",
}


def figure(value: float, digits: int = 4) -> str:
    """With at least so many digits, and no exponent for a number such as a price."""
    return f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value:.{digits}g}"


def covers(landmark: Prototype) -> str:
    return f"covers {landmark.n_covered} row{'s' * (landmark.n_covered != 1)}"


def row_of(prototype: Prototype) -> list[str]:
    return [str(prototype.label), str(prototype.place), str(prototype.content)]


def nearest_row(landmark: Prototype) -> Iterator[str]:
    if landmark.place:
        yield printable(f"  nearest row: {landmark.place}: {landmark.content}")


def with_matches(rows: list[list[str]], pieces: list[Prototype]) -> list[list[str]]:
    """A table with a heading and a row for each piece gains their best matches, if a file was searched."""
    matches = [f"{one.place}: {one.content}" if one.content else "none in the file" for one in pieces if one.place]
    return [[*row, cell] for row, cell in zip(rows, ["example", *matches], strict=True)] if matches else rows


def contents(model: Model) -> str:
    """What a person who is given the file can read of the data."""
    count, total = model.n_rows_held, model.summary.n_train
    if count is None:
        return "The file is of an earlier format, and may hold training rows. Fit it again before you share it."
    if count:
        share = f"all {total}" if count == total else f"{count} of the {total}"
        return f"The file holds {share} training rows, so share it as you would the data."
    if model.schema.matrix and model.schema.matrix.has_header:
        return "The file holds no training row, but it names the matrix's items and may reveal their targets."
    has_pieces = model.schema.kind != "vectors" and model.summary.classifier == "landmarks" and model.summary.prototypes
    return "The file holds no training row" + (", only the pieces that `explain` shows." if has_pieces else ".")


def aligned(rows: list[list[str]]) -> Iterator[str]:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
