"""Deal rows to their roles in a seeded random order."""

import numpy as np

from goodsim.support.arrays import Ints, shuffled
from goodsim.support.errors import InputError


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
