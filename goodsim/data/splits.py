"""Seeded splits. They never look at labels, and every method gets the same ones."""

import hashlib
from dataclasses import dataclass

import numpy as np

from goodsim.data.loading import Examples
from goodsim.data.spec import SplitPolicy
from goodsim.support.arrays import Ints
from goodsim.support.errors import InputError

_SALT = int.from_bytes(b"good")


@dataclass(frozen=True)
class Split:
    """Row numbers. With no `similarity` rows, the chosen model is refitted on `fit` and `validation` together.

    With them, the similarity learns from those rows, the classifier from `fit`, and nothing is refitted.
    """

    fit: Ints
    validation: Ints
    test: Ints
    similarity: Ints | None = None

    @property
    def digest(self) -> str:
        roles = [rows.tolist() for rows in (self.fit, self.validation, self.test, self.similarity) if rows is not None]
        return hashlib.sha256(str(roles).encode()).hexdigest()[:12]


def make_split(examples: Examples, policy: SplitPolicy, seed: int) -> Split:
    n = len(examples.y) - examples.n_given_test
    dealer = _Dealer(_groups(examples.X[:n]) if policy.keep_duplicates_together else np.arange(n), seed)
    test: Ints
    if examples.n_given_test:
        test = np.arange(n, len(examples.y))
    else:
        test = dealer.take("test", _count(policy.test, n) if policy.test else n - _count(policy.train or 0.7, n))
    n_train = _count(policy.train, n) if policy.train and (policy.test or examples.n_given_test) else dealer.left
    if n_train > dealer.left and not policy.keep_duplicates_together:
        raise InputError(
            f"split: {n_train} training rows are wanted, and the test set leaves {dealer.left}. Lower train or test."
        )
    validation = dealer.take("validation", _count(policy.validation, n_train))
    similarity = dealer.take("similarity", _count(policy.similarity, n_train)) if policy.similarity else None
    n_fit = n_train - len(validation) - (0 if similarity is None else len(similarity))
    return Split(dealer.take("the classifier", min(n_fit, dealer.left)), validation, test, similarity)


def shuffled(n: int, seed: int) -> Ints:
    """A permutation that is fixed for good, because RandomState's stream is frozen across NumPy releases.

    The salt parts it from the shuffle of a generator with the same seed, which it could otherwise undo.
    """
    return np.random.RandomState([_SALT, seed]).permutation(n)


def _count(size: float, total: int) -> int:
    return size if isinstance(size, int) else round(size * total)


def _groups(X: np.ndarray) -> Ints:
    """A number for each row, shared by equal rows."""
    seen: dict[object, int] = {}
    keys = (row.tobytes() for row in X + 0.0) if X.ndim == 2 else map(repr, X)
    return np.array([seen.setdefault(key, len(seen)) for key in keys])


class _Dealer:
    """Deals rows in random order, and never parts a group."""

    def __init__(self, groups: Ints, seed: int) -> None:
        ranks = shuffled(int(groups.max()) + 1, seed)[groups]
        self._order = np.argsort(ranks, kind="stable")
        self._ranks, self._dealt = ranks[self._order], 0

    @property
    def left(self) -> int:
        return len(self._order) - self._dealt

    def take(self, role: str, count: int) -> Ints:
        if not 0 < count <= self.left:
            raise InputError(
                f"split: {role} would get {count} rows, with {self.left} of {len(self._order)} left. "
                "Change the sizes under split, or add rows."
            )
        start, self._dealt = (
            self._dealt,
            int(np.searchsorted(self._ranks, self._ranks[self._dealt + count - 1], "right")),
        )
        return self._order[start : self._dealt]
