"""Part a data set by a split, so that the search can be given the training rows alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from goodsim.data.examples import Examples
from goodsim.data.spec import SplitPolicy
from goodsim.protocol.rows import FittedSpaces, LearningRows, Rows
from goodsim.protocol.splitting.splits import Split, inner_folds
from goodsim.support.arrays import Ints
from goodsim.support.reuse import shared_work


@dataclass(frozen=True)
class TrainingRows:
    """All that a search may see. `tuning` has the hold-out's rows, and is `final` too when nothing is refitted."""

    tuning: LearningRows
    final: LearningRows
    examples: Examples
    policy: SplitPolicy
    seed: int
    _folds: dict[int, list[LearningRows]] = field(default_factory=dict)

    def folds(self, n_folds: int | None = None) -> list[LearningRows]:
        """The hold-out, unless the method or the split asks for folds. Rows set aside for validation stay so."""
        n_folds = n_folds or self.policy.inner_folds
        if not n_folds or self.final is self.tuning:
            return [self.tuning]
        if n_folds not in self._folds:
            parts = inner_folds(self.examples, self.policy, n_folds, self.seed)
            self._folds[n_folds] = [_fold(self.examples, fit, validation, self.seed) for fit, validation in parts]
        return self._folds[n_folds]


@dataclass(frozen=True)
class PreparedSplit:
    seed: int
    training: TrainingRows
    test: Rows
    data_digest: str
    split_digest: str
    #: If rows repeat, the test rows under each reading of that. `test` is the last.
    readings: dict[str, Rows] = field(default_factory=dict)


def prepare(examples: Examples, split: Split, seed: int, spaces: Iterable[str] = ()) -> PreparedSplit:
    """`spaces` are fitted now, once for all methods. Any other is fitted when a method asks, with the same result."""
    rows = split.training
    known, order = examples.only(rows), np.argsort(rows)
    if split.together is not None:
        known = replace(known, groups=np.unique(split.together[rows], return_inverse=True)[1])

    def placed(role: Ints) -> Ints:
        return order[np.searchsorted(rows[order], role)]

    if split.similarity is None:
        hold_out, basis = _fold(known, placed(split.fit), placed(split.validation), seed), rows
        fitted = FittedSpaces(known, np.arange(len(rows)), seed)
        final = LearningRows.shared(fitted.own_rows, fitted)
    else:
        fitted, basis = FittedSpaces(known, placed(split.similarity), seed), split.similarity
        fit, validation = (
            _mapped(known, placed(role), placed(basis), fitted) for role in (split.fit, split.validation)
        )
        final = hold_out = LearningRows(fitted.own_rows, fit, fitted, validation)
    training = TrainingRows(hold_out, final, known, split.policy, seed)
    tests = {sample.reading: _mapped(examples, sample.rows, basis, fitted) for sample in split.samples}
    spaces = list(spaces if examples.kind.has_spaces else ())
    with shared_work():
        for part, space in product([final.classifier, *(fold.validation for fold in training.folds())], spaces):
            part.spaces[space]
    for test, space in product(tests.values(), spaces):  # sharing nothing, as the time counts as that of predicting
        test.spaces[space]
    readings: dict[str, Rows] = {one.reading: tests[one.reading] for one in split.readings}
    return PreparedSplit(seed, training, [*tests.values()][-1], examples.digest, split.digest, readings)


def _fold(examples: Examples, fit: Ints, validation: Ints, seed: int) -> LearningRows:
    fitted = FittedSpaces(examples, fit, seed)
    return LearningRows.shared(fitted.own_rows, fitted, _mapped(examples, validation, fit, fitted))


def _mapped(examples: Examples, rows: Ints, training: Ints, fitted: FittedSpaces) -> Rows:
    weights = None if examples.weights is None else examples.weights[rows]
    mapped = fitted.applied_to(examples.take(rows, training), examples.y[rows], rows, weights)
    return replace(mapped, among=examples.task.listed(examples))
