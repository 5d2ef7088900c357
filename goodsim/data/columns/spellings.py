"""Labels and categories: spellings that differ only in case, padding or the way a number is written are one value."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from goodsim.data.columns.numerals import parse_number
from goodsim.data.formats.table import Column, Table, folded, quoted

MAX_VALUES = 1000
_SHORT_LABEL = 40


def identity(text: str, exact: bool) -> str:
    if exact:
        return text
    # A leading zero makes a code, and a float would round a long one.
    if len(text) < 16 and not (text[:1] == "0" and text[1:2].isdigit()):
        for mark in ".,":
            if (number := parse_number(text, mark)) is not None:
                return repr(number + 0.0)
    return folded(text).removesuffix(".") or text


def unify(
    table: Table, column: Column, missing: Collection[str], exact: bool, known: Collection[str] = ()
) -> list[str]:
    """Each cell in its `known` spelling, or else its most frequent one. A missing cell is empty."""
    cells = column.texts()
    chosen = {identity(text, exact): text for text in known}
    spelling = {
        text: chosen.setdefault(identity(text, exact), text)
        for text, _ in Counter(cells).most_common()
        if text and (text in known or text not in missing)
    }
    if changed := [f"{quoted(text)} as {quoted(usual)}" for text, usual in spelling.items() if text != usual]:
        table.notify(
            f"in column {quoted(column.name)}, read {', '.join(changed[:5])}{' and so on' * (len(changed) > 5)}. "
            "Set match_case to keep them apart."
        )
    return [spelling.get(cell, "") for cell in cells]


def label_array(labels: Sequence[str]) -> np.ndarray:
    """NumPy gives every string the room of the longest, so long labels are held as objects, which rows share."""
    return np.array(labels, dtype=str if max(map(len, labels), default=0) <= _SHORT_LABEL else object)
