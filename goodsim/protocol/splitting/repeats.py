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
from goodsim.support.arrays import Bools, Floats, Ints, one_of_each

#: Under what a sample's figures hold. It is "independent" where no rows repeat, or where the user says what they are.
Reading: TypeAlias = Literal["independent", "observations", "copies"]

_FEWEST_SETS, _OFTEN = 10, 3
_LARGE_SHARE = 1 / 20
_MOST_TAKEN = 0.3  # of the training rows, for the sample of copies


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
    together = _together(units, sets, _are_large(counts))
    if not len(test):
        return Repeats((), training, together)
    # The chance must not hang on the test rows, and must average to `share` for a set of any size. Each row is a test
    # row with that chance, so this one does, while it draws a lone row just if it is a test row.
    share = 1 - counts.sum() / (units.max() + 1)
    chances = share + (1 - share) * (share / (share - 1)) ** counts if share <= 0.5 else _by_size(units, sets, counts)
    distinct, training = _drawn(sets, counts, chances, training, seed)
    return Repeats((Sample("observations", test), distinct), training, together)


def with_chosen_test(examples: Examples, training: Ints, test: Ints, seed: int) -> Repeats | None:
    """For a test file or a user's splitter, which may have kept copies together. None if no rows repeat."""
    units, sets = _units_and_sets(examples)
    if sets.max() == units.max():
        return None
    samples, overlaps = (Sample("observations", test),), np.isin(sets[test], sets[training]).any()
    if not overlaps and len(np.unique(sets[test])) == len(np.unique(units[test])):
        return Repeats((), training, _together_within(examples, training))
    if _are_few(examples, sets):
        return Repeats(samples, training, None)
    distinct = Sample("copies", one_of_each(test, sets, seed))
    if overlaps:  # the sets without a training row would be the small ones, and no fair sample
        counts, used = _units_in_each(sets, units, training), np.concatenate([training, test])
        distinct, training = _drawn(sets, counts, _by_size(units[used], sets[used], counts), training, seed, used)
    return Repeats((*samples, distinct), training, _together_within(examples, training))


def _by_size(units: Ints, sets: Ints, counts: Ints) -> Floats:
    """Chances that are equal for sets of all sizes: a lone row needs to be a test row, and larger sets only luck.

    A test row may thus cost its copies their place in training, which can only make the result more cautious.
    """
    sizes = np.bincount(sets[np.unique(units, return_index=True)[1]], minlength=len(counts))
    share = 1 - counts.sum() / sizes.sum()
    chance = min(share, _MOST_TAKEN * counts.sum() / max(counts[sizes > 1].sum(), 1))
    return np.select([sizes > 1, sizes > counts], [chance, chance / share])


def _drawn(
    sets: Ints, counts: Ints, chances: Floats, training: Ints, seed: int, among: Ints | None = None
) -> tuple[Sample, Ints]:
    """A row of each set that is drawn, and the training rows without those sets."""
    luck, is_large = (
        np.random.RandomState([int.from_bytes(b"sets"), seed]).random_sample(len(counts)),
        _are_large(counts),
    )
    rows, is_drawn = np.arange(len(sets)) if among is None else among, luck < chances
    if not (is_drawn & ~is_large).any():
        is_drawn[sets[rows[(luck + is_large)[sets[rows]].argmin()]]] = True
    is_out = (is_drawn & ~is_large)[sets]
    distinct = Sample("copies", one_of_each(rows[is_out[rows]], sets, seed), int((is_drawn & is_large).sum()))
    return distinct, training[~is_out[training]]


def _together_within(examples: Examples, training: Ints) -> Ints | None:
    """Found anew, because a test row may link two sets, and must have no part in tuning."""
    units, sets = _units_and_sets(known := examples.only(training))
    if sets.max() == units.max() or _are_few(known, sets):
        return None
    together = np.zeros(len(examples.y), int)
    together[training] = _together(units, sets, _are_large(_units_in_each(sets, units, np.arange(len(units)))))
    return together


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
