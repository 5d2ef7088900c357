"""Tell a quantity, such as a price, an age or a count, from classes that are merely numbered."""

from collections import Counter

import numpy as np

from goodsim.data.numerals import parse_number
from goodsim.support.errors import InputError

#: More different values than these are no classes, if some are fractions or most occur once.
_FEW_NUMBERS = 10
FEW_CLASSES = 20
_MOST_NUMBERED = 30
_WAY_OUT = (
    "To predict the numbers, pass --task regression (in a config, task: regression). "
    "If they are classes, pass --task classification (task: classification)."
)


def refuse_quantity(place: str, labels: np.ndarray) -> None:
    """For labels that are taken for classes only because nobody said what they are."""
    counts = Counter(map(str, labels.tolist()))
    # A few words may stand among numbers, as "90+" does among ages.
    found = sorted((number, size) for label, size in counts.items() if (number := _number(label)) is not None)
    if len(found) > max(_FEW_NUMBERS, 0.8 * len(counts)) and not _are_classes(*np.array(found).T):
        raise InputError(
            f"{place}: {len(found)} different numbers in {len(labels)} rows are too many for classes, "
            f"and look like a quantity. {_WAY_OUT}"
        )


def _number(label: str) -> float | None:
    """Without its unit. A leading zero makes a code."""
    text = label.strip("$€£¥% ")
    if text.isdecimal() and len(text) > 1 and text[0] == "0":
        return None
    return number if (number := parse_number(text)) is not None else parse_number(text, ",")


def _are_classes(numbers: np.ndarray, sizes: np.ndarray) -> bool:
    """Many classes are numbered from 0 or 1 with few gaps, and their sizes do not die away as those of counts do."""
    n = len(numbers)
    if (numbers != numbers.round()).any() or sizes.mean() < 2:
        return False
    if n <= FEW_CLASSES:
        return True
    if numbers[0] not in (0, 1) or numbers[-1] > 1.2 * n:
        return False
    return bool(np.ptp(sizes) <= 1 or (n <= _MOST_NUMBERED and sizes[-(n // 5) :].mean() > sizes.mean() / 4))
