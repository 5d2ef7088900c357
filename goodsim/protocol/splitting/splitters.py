"""Who chooses the rows of each role: a seeded dealer, or a splitter in scikit-learn's sense."""

import inspect
import warnings
from itertools import islice
from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold, KFold, StratifiedGroupKFold, StratifiedKFold

from goodsim.data.spec import SplitPolicy
from goodsim.support.arrays import Ints, shuffled
from goodsim.support.errors import InputError
from goodsim.support.imports import resolve

_FOLDS = {
    (False, False): KFold,
    (True, False): StratifiedKFold,
    (False, True): GroupKFold,
    (True, True): StratifiedGroupKFold,
}


def folds(n_folds: int, stratify: bool, grouped: bool, seed: int) -> Any:
    return _FOLDS[stratify, grouped](n_folds, shuffle=True, random_state=seed)


def outer_split(policy: SplitPolicy, X: np.ndarray, y: np.ndarray, groups: Ints | None, seed: int) -> tuple[Ints, Ints]:
    """Training and test rows. Seeds count through the splitter's splits, and then through those of a new shuffle."""
    place = f"split.{'folds' if policy.folds else 'splitter'}"
    try:
        n_splits = _splitter(policy, groups is not None, 0).get_n_splits(X, y, groups)
        repeat, index = divmod(seed, n_splits)
        if repeat and not _shuffles(policy):
            raise InputError(f"{policy.splitter} gives {n_splits} splits. Set split.repeats to {n_splits}")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The groups parameter is ignored")  # checked below
            splits = _splitter(policy, groups is not None, repeat).split(X, y, groups)
            training, test = map(np.asarray, next(islice(splits, index, None)))
    except MemoryError:
        raise
    except Exception as error:  # the user's splitter may raise anything
        raise InputError(f"{place}: {str(error).rstrip('.') or type(error).__name__}. See docs/config.md.") from error
    if not len(training) or not len(test) or {training.dtype.kind, test.dtype.kind} - {"i", "u"}:
        raise InputError(f"{place}: split {seed} lacks the numbers of its training or test rows. Use fewer folds.")
    sides = np.arange(len(y)) if groups is None else groups
    if len(np.intersect1d(sides[training], sides[test])):
        raise InputError(
            f"{place}: {policy.splitter} puts a {'row' if groups is None else 'group'} on both sides of split {seed}. "
            "Give one that keeps them apart, such as sklearn.model_selection:GroupShuffleSplit."
        )
    return training, test


def most_splits(policy: SplitPolicy) -> int | None:
    """The number of splits of a splitter that cannot be shuffled anew, if it tells that without the data."""
    if not policy.splitter:
        return None
    try:
        splitter = _splitter(policy, False, 0)
    except (TypeError, ValueError) as error:
        raise InputError(f"{policy.splitter}: {error}. Check split.splitter and split.params.") from None
    if _shuffles(policy):
        return None
    try:
        return int(splitter.get_n_splits())
    except (TypeError, ValueError, AttributeError):
        return None


def _splitter(policy: SplitPolicy, grouped: bool, repeat: int) -> Any:
    if policy.folds:
        return folds(policy.folds, policy.stratify, grouped, repeat)
    seeded = {"random_state": repeat} if _shuffles(policy) else {}
    return resolve(str(policy.splitter))(**policy.params, **seeded)


def _shuffles(policy: SplitPolicy) -> bool:
    """Whether the splitter's randomness is ours to seed."""
    if not policy.splitter:
        return True
    accepted = inspect.signature(resolve(policy.splitter)).parameters
    is_on = "shuffle" not in accepted or policy.params.get("shuffle", accepted["shuffle"].default)
    return "random_state" in accepted and "random_state" not in policy.params and bool(is_on)


class Dealer:
    """Never parts a group. With `strata`, every stretch of the order holds them in about their proportions."""

    def __init__(self, rows: Ints, groups: Ints, strata: Ints | None, seed: int) -> None:
        groups = np.unique(groups[rows], return_inverse=True)[1]
        self._n_groups = int(groups.max()) + 1
        ranks = shuffled(self._n_groups, seed)
        ranks = (ranks if strata is None else _interleaved(ranks, groups, strata[rows]))[groups]
        order = np.argsort(ranks, kind="stable")
        self._order, self._ranks, self._dealt = rows[order], ranks[order], 0

    @property
    def left(self) -> int:
        return len(self._order) - self._dealt

    @property
    def rest(self) -> Ints:
        return np.sort(self._order[self._dealt :])

    def take(self, role: str, count: int) -> Ints:
        if not 0 < count <= self.left:
            grouped = f" They form {self._n_groups} group(s) that stay whole." * (self._n_groups < len(self._order))
            raise InputError(
                f"split: {role} would get {count} rows, with {self.left} of {len(self._order)} left.{grouped} "
                "Change the sizes under split, or add rows."
            )
        start, self._dealt = (
            self._dealt,
            int(np.searchsorted(self._ranks, self._ranks[self._dealt + count - 1], "right")),
        )
        return self._order[start : self._dealt]


def _interleaved(ranks: Ints, groups: Ints, strata: Ints) -> Ints:
    """New ranks, which spread the groups of each stratum evenly. A group belongs to the stratum of most of its rows."""
    pairs, counts = np.unique(np.column_stack([groups, strata]), axis=0, return_counts=True)
    pairs = pairs[np.lexsort((-counts, pairs[:, 0]))]
    homes, sizes = pairs[np.unique(pairs[:, 0], return_index=True)[1], 1], np.bincount(groups)
    places, order = np.empty(len(ranks)), np.argsort(ranks)
    for stratum in np.unique(homes):
        members = order[homes[order] == stratum]
        ends = np.cumsum(sizes[members])
        # The rows for fitting are dealt last, so a stratum of one group goes there.
        places[members] = (ends - sizes[members] / 2) / ends[-1] if len(members) > 1 else 1
    return np.argsort(np.lexsort((ranks, places)))
