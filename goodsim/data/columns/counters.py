"""Columns that number or name the rows. As quantities they would teach a model the order of the file."""

import re

import numpy as np

from goodsim.support.arrays import Floats

#: More different values than these are too many to be a few categories, and too many to line up by chance.
FEW_VALUES = 20
_THINGS = (
    "row|record|sample|case|serial|patient|subject|participant|customer|client|user|member|student|employee|account"
    "|order|invoice|ticket|transaction|item|product"
)
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|[gu]?uid|identifier)|id[\W_].*|index|idx|row|#)|.*[a-z]I[dD]"
    rf"|(?i:({_THINGS})[\W_]?(no\.?|nr\.?|num|number|#|id|key))"
    # What pandas and R call row names that have been through a file.
    r"|(?i:unnamed: [\d.]+|__index_level_\d+__|level_0|row[._ ]?names?|\.\.\.1)"
)
#: Names of ids only where the cells are whole numbers that seldom repeat, since NO is also a gas.
_NUMBERING = re.compile(rf"(?i)(.*[\W_])?(no\.?|nr\.?|#|key)|number|accession|mrn|pid|{_THINGS}")
_PEOPLE = re.compile(r"(?i)patient|subject|participant|respondent")
#: Years and doses come in even steps too, so only the name can tell them from a counter.
_QUANTITY = re.compile(
    r"(?<![a-z])(year|yr|age|month|week|day|hour|minute|second|time|timestamp|date|duration|dose|temp|temperature"
    r"|depth|height|weight|length|width|size|distance|speed|angle|pressure|concentration|wavelength|frequency|price"
    r"|cost|amount|income|salary|score|percent|[kmc]m|nm|[km]g|ml|k?hz)s?(?![a-z])|[%°]"
)
_MOSTLY = 0.9
_FEWEST_TO_COUNT = 5
#: So many pairs of equal values are expected of a quantity that to find none has a chance of under 1 in 1,000.
_EXPECTED_TIES = 7
_LONGEST_RUN = 10


def is_named_as_id(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(name))


def is_named_as_quantity(name: str) -> bool:
    return bool(_QUANTITY.search(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).lower()))


def seldom_repeat(numbers: Floats) -> bool:
    return len(np.unique(numbers)) > _MOSTLY * len(numbers)


def are_ids(name: str, numbers: Floats) -> bool:
    """Whether the name of a column of whole numbers says that they stand for things."""
    if is_named_as_id(name) or _PEOPLE.fullmatch(name):
        return True
    return bool(_NUMBERING.fullmatch(name)) and len(numbers) >= FEW_VALUES and seldom_repeat(numbers)


def counts_rows(numbers: Floats) -> bool:
    """Whether these whole numbers, in the order of the rows, were handed out and not measured."""
    if (n := len(numbers)) < _FEWEST_TO_COUNT or numbers.min() < 0:
        return False
    steps = np.diff(numbers)
    if n < FEW_VALUES:
        return numbers[0] in (0, 1) and bool((steps == 1).all())
    distinct, sizes = np.unique(numbers, return_counts=True)
    if seldom_repeat(numbers):  # shuffled, thinned out, in steps of any one size, or with a few rows twice
        gaps = np.diff(distinct)
        has_too_few_ties = n * (n - 1) / 2 >= _EXPECTED_TIES * (1 + n - len(distinct)) * (np.ptp(distinct) + 1)
        return bool(has_too_few_ties or np.mean(gaps == np.median(gaps)) > 0.8)
    # A few rows for each patient in turn. A sorted quantity starts anywhere, and has runs of any length.
    is_in_turn = len(distinct) > max(FEW_VALUES, n / _LONGEST_RUN - 1) and np.isin(steps, (0, 1)).all()
    return bool(is_in_turn and (numbers[0] == 1 or not np.ptp(sizes)))
