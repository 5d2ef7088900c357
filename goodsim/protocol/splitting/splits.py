"""Seeded splits. Every method gets the same ones, and only a stratified one looks at labels."""

import hashlib
import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from goodsim.data.examples import Examples
from goodsim.data.spec import SplitPolicy
from goodsim.edit.copies import joined
from goodsim.protocol.splitting.repeats import Sample, with_chosen_test, with_random_test
from goodsim.protocol.splitting.splitters import Dealer, folds, outer_split
from goodsim.support.arrays import Bools, Floats, Ints, one_of_each, shuffled
from goodsim.support.errors import InputError


@dataclass(frozen=True)
class Split:
    """Row numbers. With no `similarity` rows, the chosen model is refitted on `fit` and `validation` together.

    With them, the similarity learns from those rows, the classifier from `fit`, and nothing is refitted.
    """

    fit: Ints
    validation: Ints
    test: Ints
    similarity: Ints | None = None
    #: What made the split. Inner folds keep to its groups and strata.
    policy: SplitPolicy = SplitPolicy()  # noqa: RUF009
    #: A splitter's training rows in its own order, which the refit keeps so that it equals scikit-learn's.
    in_order: Ints | None = None
    #: If rows repeat, the test rows under each reading of that. `test` has those of the last, which no copy flatters.
    readings: tuple[Sample, ...] = ()
    #: If training rows repeat, a number for each row. Inner folds keep those that share one together.
    together: Ints | None = None
    #: What a user who sees this one split should know of it.
    notices: tuple[str, ...] = ()

    @property
    def samples(self) -> tuple[Sample, ...]:
        return self.readings or (Sample("independent", self.test),)

    @property
    def training(self) -> Ints:
        roles = [rows for rows in (self.similarity, self.fit, self.validation) if rows is not None]
        return np.concatenate(roles) if self.in_order is None else self.in_order

    @property
    def digest(self) -> str:
        roles = [rows.tolist() for rows in (self.fit, self.validation, self.test, self.similarity) if rows is not None]
        roles += [sample.rows.tolist() for sample in self.readings[:-1]]
        return hashlib.sha256(str(roles).encode()).hexdigest()[:12]


def make_split(examples: Examples, policy: SplitPolicy, seed: int, *, has_test: bool = True) -> Split:
    """A random split that would leave one class only to fit on is stratified instead."""
    policy = examples.task.policy(policy)
    split, is_random = _dealt(examples, policy, seed, has_test), not (policy.folds or policy.splitter)
    if is_random and not policy.stratify and _has_one_class(examples, split.fit):
        notice = "a plain random split would leave one class only to fit on, so this one keeps the classes' shares."
        split = _noted(_dealt(examples, policy.model_copy(update={"stratify": True}), seed, has_test), notice)
    if not split.readings:
        return split
    n_rows, n_sets = len(examples.y), examples.copies.max() + 1
    if len(split.readings) == 1:
        notice = f"the {n_rows} rows form {n_sets} sets of equal or nearly equal rows, too few to hold whole sets out."
        return _noted(split, f"{notice} So the test says nothing of rows unlike those.")
    return _noted(
        split,
        f"{n_rows - n_sets} of the {n_rows} rows repeat another, or nearly "
        "so. They may be copies or separate observations, so the model is tested both ways, and the worse result "
        "leads. If they are separate observations, --independent-rows trains on more of them.",
    )


def independent(split: Split, examples: Examples, seed: int) -> tuple[Split, bool]:
    """The split with one test row of each group, and whether its test rows can then give a certificate."""
    if examples.task.searches:
        return split, False
    if examples.order is not None and len(split.test):
        notice = f"the latest {len(split.samples[0].rows)} rows are held out."
        return _noted(split, f"{notice} They are no random draw, and give no certificate."), False
    # Equal rows may be separate observations, but rows that are nearly equal are variants of one another.
    certifies = len(split.readings) != 1 or examples.n_distinct == examples.copies.max() + 1
    if not certifies:
        notice = "test rows are variants of other rows, and give no certificate, unless you pass --independent-rows."
        split = _noted(split, notice)
    if examples.groups is None or not len(split.test):
        return split, certifies
    if (examples.groups[split.test] < 0).any():
        notice = "the test file has no column of groups, so its rows may not be independent, and give no certificate."
        return _noted(split, notice), False
    samples = [replace(one, rows=np.sort(one_of_each(one.rows, examples.groups, seed))) for one in split.samples]
    n_groups = len(samples[0].rows)
    notice = f"rows of a group are not independent, so one random row of each of the {n_groups} held out is scored."
    split = replace(split, test=samples[-1].rows, readings=tuple(samples) if split.readings else ())
    return _noted(split, notice), certifies


def _has_one_class(examples: Examples, rows: Ints) -> bool:
    """Whether these rows hold one class only, of several outside a given test set."""
    classes = examples.task.classes
    return len(classes(examples.y[rows])) == 1 < len(classes(examples.y[: len(examples.y) - examples.n_given_test]))


def _noted(split: Split, notice: str) -> Split:
    return replace(split, notices=(*split.notices, notice))


def _dealt(examples: Examples, policy: SplitPolicy, seed: int, has_test: bool) -> Split:
    n = len(examples.y) - examples.n_given_test
    together, y = _kept_together(examples, policy, n), examples.y[:n]
    groups = np.arange(n) if together is None else together
    strata = examples.task.strata(y) if policy.stratify else None
    in_order, is_ordered = None, examples.order is not None and has_test
    if policy.folds or policy.splitter:
        in_order, test = outer_split(policy, examples.X[:n], y, together, seed)
    elif examples.order is not None and has_test:
        n_test = _count(policy.test, n) if policy.test else n - _count(policy.train or 0.7, n)
        is_late = _are_latest(examples.order, n_test)
        in_order, test = np.flatnonzero(~is_late), np.flatnonzero(is_late)
    dealer = Dealer(np.arange(n) if in_order is None else np.unique(in_order), groups, strata, seed)
    if examples.n_given_test:
        test = np.arange(n, len(examples.y))
        if examples.groups is not None and len(shared := np.intersect1d(examples.groups[:n], examples.groups[n:])):
            raise InputError(
                f"groups: {len(shared)} group(s) have rows in both the training and the test file. Keep each in one "
                "file, or remove that column from the test file if the overlap is meant."
            )
    elif not has_test:
        test = np.arange(0)
    elif in_order is None:
        test = dealer.take("test", _count(policy.test, n) if policy.test else n - _count(policy.train or 0.7, n))
    n_train = _count(policy.train, n) if policy.train and (policy.test or examples.n_given_test) else dealer.left
    if n_train > dealer.left and together is None:
        raise InputError(
            f"split: {n_train} training rows are wanted, and the test set leaves {dealer.left}. Lower train or test."
        )
    readings, repeats = tuple[Sample, ...](), None
    if not (policy.independent_rows or policy.keep_duplicates_together):
        settle = with_chosen_test if examples.n_given_test or policy.splitter or is_ordered else with_random_test
        repeats = settle(examples, dealer.rest, test, seed)
    if repeats:
        readings, test = repeats.samples, repeats.samples[-1].rows if repeats.samples else test
        in_order = None if in_order is None else in_order[np.isin(in_order, repeats.training)]
        if repeats.together is not None or len(repeats.training) < dealer.left:
            dealer = Dealer(repeats.training, groups if repeats.together is None else repeats.together, strata, seed)
            n_train = min(n_train, dealer.left)
    validation = dealer.take("validation", _count(policy.validation, n_train))
    similarity = dealer.take("similarity", _count(policy.similarity, n_train)) if policy.similarity else None
    n_fit = n_train - len(validation) - (0 if similarity is None else len(similarity))
    fit = dealer.take("the classifier", min(n_fit, dealer.left))
    in_order = None if is_ordered else in_order  # `train` may have left some of them out
    split = Split(fit, validation, test, similarity, policy, in_order, readings, repeats.together if repeats else None)
    return _apart(split, examples)


def _apart(split: Split, examples: Examples) -> Split:
    roles = {
        name: rows for name in ("test", "validation", "similarity", "fit") if (rows := getattr(split, name)) is not None
    }
    kept: dict[str, Any] = dict(zip(roles, examples.task.apart(examples, list(roles.values())), strict=True))
    if not (n_left_out := sum(len(roles[name]) - len(kept[name]) for name in roles)):
        return split
    if empty := [name for name in roles if len(roles[name]) and not len(kept[name])]:
        raise InputError(f"split: every {empty[0]} row shares an item with another side. Add rows of other items.")
    in_order = (
        None if split.in_order is None else split.in_order[np.isin(split.in_order, np.hstack(list(kept.values())))]
    )
    notice = f"{n_left_out} rows would put an item on two sides, and were left out. The labels' shares may shift."
    return _noted(replace(split, in_order=in_order, **kept), notice)


def inner_folds(training: Examples, policy: SplitPolicy, n_folds: int, seed: int) -> list[tuple[Ints, Ints]]:
    """The rows for fitting, in random order, and for validation in each fold of the training rows."""
    n = len(training.y)
    groups = _kept_together(training, policy, n)
    n_folds = max(2, min(n_folds, n if groups is None else len(np.unique(groups))))

    def dealt(stratify: bool) -> list[tuple[Ints, Ints]]:
        found = folds(n_folds, stratify, groups is not None, seed).split(np.arange(n), training.y, groups)
        kept = (training.task.apart(training, [validation, fit]) for fit, validation in found)
        return [(fit[shuffled(len(fit), seed)], validation) for validation, fit in kept if len(validation)]

    try:
        parts = dealt(policy.stratify)
        if any(_has_one_class(training, fit) for fit, _ in parts):
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # that a class is rare
                parts = dealt(True)
        # A class of one row still leaves a fold with nothing to tell apart.
        return [(fit, validation) for fit, validation in parts if not _has_one_class(training, fit)] or parts
    except ValueError as error:
        raise InputError(f"inner_folds: {str(error).rstrip('.')}. Use fewer folds, or add rows.") from None


def _are_latest(order: Floats, count: int) -> Bools:
    """About so many rows. Those of one moment stay on one side."""
    moments, sizes = np.unique(order, return_counts=True)
    if len(moments) < 2:
        raise InputError("order_by: all rows have the same value in that column. Name one that tells when each came.")
    n_later = len(order) - np.cumsum(sizes)[:-1]
    return order > moments[np.abs(n_later - count).argmin()]


def _count(size: float, total: int) -> int:
    return size if isinstance(size, int) else round(size * total)


def _kept_together(examples: Examples, policy: SplitPolicy, n: int) -> Ints | None:
    """A number for each of the first n rows, shared by those that no split may part."""
    groups = None if examples.groups is None else examples.groups[:n]
    if policy.new_classes:
        classes = examples.task.strata(examples.y[:n])
        groups = classes if groups is None else joined(2 * n, classes, n + groups)[classes]
    if not policy.keep_duplicates_together:
        return groups
    copies = (examples.only(np.arange(n)) if examples.n_given_test else examples).copies
    # A row that two groups both hold joins them.
    return copies if groups is None else joined(n + int(groups.max()) + 1, copies, n + groups)[copies]
