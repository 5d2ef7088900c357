"""Labels and categories: which spellings are one value. "Yes" and "yes" are, and so are 1 and 1.0."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from goodsim.data.columns.numerals import parse_number
from goodsim.data.formats.table import Column, Table, folded, listed, quoted
from goodsim.support.errors import InputError

MAX_VALUES = 1000
_SHORT_LABEL = 40
_TRUTHS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_SHORT_WORDS = frozenset(("no", "ok", "on", "up", "ja", "si", "y", "n", "t", "f", "m"))
#: Each letter comes at least twice, as in the genotypes Aa, A/a and AaBb.
_REPEATED_LETTERS = re.compile(r"(?:([^\W\d_])(?:\W?\1)+\W?)+")
_STRAY = 0.05


def identity(text: str, exact: bool) -> str:
    if exact:
        return text
    # A leading zero makes a code, and a float would round a long one.
    if len(text) < 16 and not (text[:1] == "0" and text[1:2].isdigit()):
        for mark in ".,":
            if (number := parse_number(text, mark)) is not None:
                return repr(number + 0.0)
    return folded(text).removesuffix(".") or text


def untyped(text: str) -> str:
    """What is left of a value once a program has changed its type: 7, 7.0 and "007" are one, as are True and 1."""
    whole = re.fullmatch(r"0*(-?\d+?)(?:\.0+)?", text)
    return whole[1] if whole else _TRUTHS.get(text.lower(), text)


def unify(
    table: Table,
    column: Column,
    missing: Collection[str],
    exact: bool,
    known: Collection[str] = (),
    *,
    strictly: bool = False,
) -> list[str]:
    """Each cell in its `known` spelling, or else its most frequent one. A missing cell is empty.

    Spellings that may be one value or several stay apart, or are refused if it is to be done `strictly`.
    """
    cells = column.texts()
    sizes = {
        text: size for text, size in Counter(cells).most_common() if text and (text in known or text not in missing)
    }
    alike: dict[str, dict[str, int]] = defaultdict(dict)
    for text in (*known, *sizes):
        alike[identity(text, exact)][text] = sizes.get(text, 0)
    spelling: dict[str, str] = {}
    for variants in alike.values():
        old = [text for text in variants if text in known] if len(variants) > 1 else []
        are_one = len(old) == 1 if old else len(variants) == 1 or _are_one(variants, is_alone=len(alike) == 1)
        if are_one is None and strictly:
            raise InputError(
                f"{table.path}, column {quoted(column.name)}: {listed(list(variants))} may be one value or several. "
                "To keep them apart, pass --match-case (in a config, match_case: true). Else spell them alike."
            )
        usual: dict[str, str] = {}
        for text in variants:
            key = "" if are_one else _distinction(text)
            spelling[text] = text if text in old else usual.setdefault(key, text)
            usual.setdefault(key, text)
    if changed := [f"{quoted(text)} as {quoted(usual)}" for text, usual in spelling.items() if text != usual]:
        table.notify(
            f"in column {quoted(column.name)}, read {', '.join(changed[:5])}{' and so on' * (len(changed) > 5)}. "
            "Set match_case to keep them apart."
        )
    return [spelling.get(cell, "") for cell in cells]


def _are_one(variants: Mapping[str, int], *, is_alone: bool) -> bool | None:
    """Whether these spellings, the commonest first, mean the same. None if that cannot be told."""
    if len(set(map(_distinction, variants))) == 1:
        return True
    plain = folded(next(iter(variants))).removesuffix(".")
    _, *others = variants.values()
    if not any(map(str.isalpha, plain)) or _REPEATED_LETTERS.fullmatch(
        plain
    ):  # the versions 3.1 and 3.10, or genotypes
        return False
    if len(plain) > 2 or not plain.isalpha():  # case does not change a word, though it may a symbol such as mM
        return True
    if is_alone:
        return False
    return True if plain in _SHORT_WORDS or sum(others) <= max(1, _STRAY * sum(variants.values())) else None


def _distinction(text: str) -> str:
    """All in a spelling that could have a meaning: the case of its letters, and the digits of its fraction."""
    if (number := parse_number(text)) is not None or (number := parse_number(text, ",")) is not None:
        fraction = re.fullmatch(r".*[.,](\d+)", text)
        return fraction[1] if fraction and number % 1 else ""
    return "".join(text.split()).removesuffix(".")


def codes_like_gaps(cells: Collection[str], missing: Collection[str]) -> list[str]:
    """The marks of a gap that look like the column's other values, as NA does among EU and SA."""
    others = [cell for cell in cells if cell and cell not in missing]
    are_codes = all(cell.isalpha() and cell.isupper() and cell.lower() not in _TRUTHS for cell in others)
    is_like = are_codes and any(len(cell) in (2, 3, 4) for cell in others)
    return [cell for cell in cells if cell in missing and cell.isalpha() and cell.isupper()] if is_like else []


def label_array(labels: Sequence[str]) -> np.ndarray:
    """NumPy gives every string the room of the longest, so long labels are held as objects, which rows share."""
    return np.array(labels, dtype=str if max(map(len, labels), default=0) <= _SHORT_LABEL else object)
