"""Test rows from a splitter in scikit-learn's sense: the shipped folds, or any that a config names."""

import inspect
import warnings
from itertools import islice
from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold, KFold, StratifiedGroupKFold, StratifiedKFold

from goodsim.data.spec import SplitPolicy
from goodsim.support.arrays import Ints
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
