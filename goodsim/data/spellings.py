"""Labels and categories: spellings that differ only in case, padding or the way a number is written are one value."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from goodsim.data.formats.table import Column, Table, folded, quoted
from goodsim.data.numerals import parse_number
from goodsim.data.quantities import FEW_CLASSES, refuse_quantity
from goodsim.support.errors import InputError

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


def read_labels(
    table: Table, column: Column, missing: Collection[str], exact: bool, known: Sequence[str] = ()
) -> tuple[Table, np.ndarray]:
    """The rows that have a label, and their labels."""
    labels = label_array(unify(table, column, () if column.nominal else missing, exact, known))
    if not (labelled := labels != "").any():
        raise InputError(f"{table.path}: column {quoted(column.name)} holds no labels. Fill it, or set target.")
    if not labelled.all():
        first = int(labelled.argmin())
        table.notify(
            f"left out {(~labelled).sum()} row(s) with no label in column {quoted(column.name)}, the first at "
            f"{table.unit} {table.lines[first]}. Set missing to change which cells count as empty."
        )
        table, labels = table.only(labelled), labels[labelled]
    if folded(labels[-1]) in ("total", "totals", "sum", "mean", "average") and (labels == labels[-1]).sum() == 1:
        raise InputError(f"{table.place(-1, column)}: {quoted(labels[-1])} looks like a row of totals. Remove it.")
    return table, labels


def require_classes(table: Table, name: str, labels: np.ndarray, *, as_told: bool) -> None:
    """`as_told` is whether the user said that they are classes."""
    sizes = Counter(labels.tolist())
    place = f"{table.path}, column {quoted(name)}"
    if len(sizes) < 2:
        raise InputError(f"{place}: it holds one class only, {quoted(labels[0])}. Add another, or set target.")
    if not as_told and not table.named(name).nominal:
        refuse_quantity(place, labels)
    if len(sizes) > MAX_VALUES:
        raise InputError(
            f"{place}: {len(sizes)} different values are too many for classes, of which {MAX_VALUES} are the limit. "
            "Set target to the column of classes or, to predict numbers, pass --task regression."
        )
    if not as_told and len(sizes) > max(FEW_CLASSES, len(labels) / 2):
        raise InputError(
            f"{place}: {len(sizes)} different values in {len(labels)} rows are too many for classes. "
            "Set target to the column of classes or, if this is it, pass --task classification."
        )
    for label in [label for label, size in sizes.items() if size == 1][:5]:
        line = table.lines[labels.tolist().index(label)]
        table.notify(f"the class {quoted(label)} has one row only, at {table.unit} {line}. Check its spelling.")
