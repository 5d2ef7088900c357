"""Columns that number or name the rows. As quantities they would teach a model the order of the file."""

import re

import numpy as np

from goodsim.support.arrays import Floats

#: More different values than these are too many to be a few categories, and too many to line up by chance.
FEW_VALUES = 20
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|identifier)|id[\W_].*|index|idx|row|#)|.*[a-z]I[dD]"
    r"|(?i:(row|record|sample|case|serial|patient|subject|customer|account)[\W_]?(no\.?|nr\.?|num|number|#|id))"
    # What pandas and R call row names that have been through a file.
    r"|(?i:unnamed: [\d.]+|__index_level_\d+__|level_0|row[._ ]?names?|\.\.\.1)"
)
_FEWEST_TO_COUNT = 5
#: So many pairs of equal values are expected of a quantity that to find none has a chance of under 1 in 1,000.
_EXPECTED_TIES = 7
_LONGEST_RUN = 10


def is_named_as_id(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(name))


def counts_rows(numbers: Floats) -> bool:
    """Whether these whole numbers, in the order of the rows, were handed out and not measured."""
    if (n := len(numbers)) < _FEWEST_TO_COUNT:
        return False
    steps = np.diff(numbers)
    if n < FEW_VALUES:
        return numbers[0] in (0, 1) and bool((steps == 1).all())
    distinct, sizes = np.unique(numbers, return_counts=True)
    if len(distinct) == n:  # shuffled, thinned out, or in steps of any one size
        gaps = np.diff(distinct)
        has_too_few_ties = n * (n - 1) / 2 >= _EXPECTED_TIES * (np.ptp(distinct) + 1)
        return bool(has_too_few_ties or np.mean(gaps == np.median(gaps)) > 0.8)
    # A few rows for each patient in turn. A sorted quantity starts anywhere, and has runs of any length.
    is_in_turn = len(distinct) > max(FEW_VALUES, n / _LONGEST_RUN - 1) and np.isin(steps, (0, 1)).all()
    return bool(is_in_turn and (numbers[0] == 1 or not np.ptp(sizes)))
