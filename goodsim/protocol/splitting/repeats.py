"""Test rows for data in which rows repeat.

Equal rows are separate observations, as in a survey, or copies, as after a join, and a file does not say which. A
random split flatters a model on copies, and counting each distinct row once flatters it on observations. So one model
is tested on a sample for each reading. docs/certificates.md says why both are valid.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from goodsim.data.examples import Examples
from goodsim.edit.copies import FEW_DISTINCT, joined
from goodsim.support.arrays import Bools, Ints, one_of_each
from goodsim.support.errors import InputError

#: Under what a sample's figures hold. It is "independent" where no rows repeat, or where the user says what they are.
Reading: TypeAlias = Literal["independent", "observations", "copies"]

_FEWEST_SETS, _OFTEN = 10, 3
_LARGE_SHARE = 1 / 20


@dataclass(frozen=True)
class Sample:
    reading: Reading
    rows: Ints
    #: Large sets of copies that were drawn, and stayed in training. A certificate counts each as a failure.
    n_kept_in_training: int = 0


@dataclass(frozen=True)
class Repeats:
    """`together` numbers the rows that validation must not part, if there are any."""

    samples: tuple[Sample, ...]
    training: Ints
    together: Ints | None


def with_random_test(examples: Examples, training: Ints, test: Ints, seed: int) -> Repeats | None:
    """Draw sets of copies too, and take them out of training. None if no rows repeat."""
    units, sets = _units_and_sets(examples)
    if sets.max() == units.max():
        return None
    if _are_few(examples, sets):
        return Repeats((Sample("observations", test),) * bool(len(test)), training, None)
    counts = _units_in_each(sets, units, training)
    is_large = _are_large(counts)
    together = _together(units, sets, is_large)
    if not len(test):
        return Repeats((), training, together)
    luck = np.random.RandomState([int.from_bytes(b"sets"), seed]).random_sample(len(counts))
    is_drawn = luck < _chances(counts, share=1 - counts.sum() / (units.max() + 1))
    if not (is_drawn & ~is_large).any():
        is_drawn[(luck + is_large).argmin()] = True
    is_out = (is_drawn & ~is_large)[sets]
    distinct = Sample("copies", one_of_each(np.flatnonzero(is_out), sets, seed), int((is_drawn & is_large).sum()))
    return Repeats((Sample("observations", test), distinct), training[~is_out[training]], together)


def with_chosen_test(examples: Examples, training: Ints, test: Ints, seed: int) -> Repeats | None:
    """For a test file or a user's splitter, whose training rows stay as they are. None if no rows repeat."""
    units, sets = _units_and_sets(examples)
    if sets.max() == units.max():
        return None
    observed, is_new = Sample("observations", test), ~np.isin(sets[test], sets[training])
    if is_new.all() and len(np.unique(sets[test])) == len(np.unique(units[test])):
        samples: tuple[Sample, ...] = ()
    elif _are_few(examples, sets):
        samples = (observed,)
    elif is_new.any():
        samples = (observed, Sample("copies", one_of_each(test[is_new], sets, seed)))
    else:
        raise InputError(
            "Every test row repeats a training row, so the test says nothing of new rows. Give other test rows. If "
            "equal rows are separate observations, pass --independent-rows (in a config, split.independent_rows)."
        )
    # Found anew, because a test row may link two sets, and must have no part in tuning.
    units, sets = _units_and_sets(known := examples.only(training))
    if sets.max() == units.max() or _are_few(known, sets):
        return Repeats(samples, training, None)
    together = np.zeros(len(examples.y), int)
    together[training] = _together(units, sets, _are_large(_units_in_each(sets, units, np.arange(len(units)))))
    return Repeats(samples, training, together)


def _chances(counts: Ints, share: float) -> np.ndarray:
    """The chance to draw a set, from its number of rows outside the test.

    It must not hang on the test rows, and must be `share` for a set of any size. A constant would do, and would take
    that share of the training rows for a single repeat. Each row is a test row with that chance, so the mean of this
    is `share` too, while a lone row is drawn just if it is a test row. Beyond a half, it would leave [0, 1].
    """
    return share + (1 - share) * (share / (share - 1)) ** counts if share <= 0.5 else np.full(len(counts), share)


def _units_and_sets(examples: Examples) -> tuple[Ints, Ints]:
    """Each row's unit, which is its group or else itself, and its set of copies, which holds whole units."""
    rows = np.arange(len(examples.y))
    if examples.groups is None:
        return rows, examples.copies
    units = np.unique(np.where(examples.groups < 0, -1 - rows, examples.groups), return_inverse=True)[1]
    return units, joined(2 * len(rows), examples.copies, len(rows) + units)[examples.copies]


def _units_in_each(sets: Ints, units: Ints, rows: Ints) -> Ints:
    return np.bincount(sets[rows[np.unique(units[rows], return_index=True)[1]]], minlength=sets.max() + 1)


def _are_few(examples: Examples, sets: Ints) -> bool:
    """Too few to hold some out: they are the cells of a small table, or the variants of a few sequences."""
    return bool(sets.max() + 1 < _FEWEST_SETS or examples.n_distinct < min(FEW_DISTINCT, len(sets) / _OFTEN))


def _are_large(counts: Ints) -> Bools:
    """Such as the zeros of a column, without which the model would be a poor one."""
    return counts > max(_LARGE_SHARE, _OFTEN / np.count_nonzero(counts)) * counts.sum()


def _together(units: Ints, sets: Ints, is_large: Bools) -> Ints:
    return np.unique(np.where(is_large[sets], len(is_large) + units, sets), return_inverse=True)[1]
