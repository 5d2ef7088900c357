"""What a similarity can learn from in place of classes: matches, non-matches and triplets."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from goodsim.edit.copies import joined
from goodsim.similarities.index import prepare
from goodsim.support.arrays import Bools, Ints
from goodsim.support.errors import InputError
from goodsim.support.memory import require_memory

_MATCHES_OF_AN_ITEM = 5


@dataclass(frozen=True)
class Constraints:
    """Rows of places in `items`. A pair is a query and an item, and a triplet a query, a nearer and a farther item."""

    items: np.ndarray
    matches: Ints
    non_matches: Ints
    #: The items that a search may return. Rivals are found among them.
    listed: Ints
    #: A number for each item, which those share that are known to match.
    entities: Ints
    triplets: Ints = field(default_factory=lambda: np.zeros((0, 3), int))

    @classmethod
    def of_pairs(cls, items: np.ndarray, pairs: Ints, same: Bools, among: Ints) -> Self:
        entities = joined(len(items), *pairs[same].T)
        return cls(items, pairs[same], pairs[~same], np.union1d(pairs[:, 1], among), entities)

    @classmethod
    def of_triplets(cls, items: np.ndarray, triplets: Ints) -> Self:
        nearer, farther = (np.unique(triplets[:, [0, side]], axis=0) for side in (1, 2))
        return cls(items, nearer, farther, np.arange(len(items)), joined(len(items), *nearer.T), triplets)

    @classmethod
    def of_classes(cls, items: np.ndarray, codes: Ints, seed: int) -> Self:
        """Each item matches a few random others of its class."""
        rng, matches = np.random.default_rng(seed), [np.zeros((0, 2), int)]
        for code in np.unique(codes):
            members = rng.permutation(np.flatnonzero(codes == code))
            shifts = range(1, min(_MATCHES_OF_AN_ITEM + 1, len(members)))
            matches += [np.column_stack([members, np.roll(members, shift)]) for shift in shifts]
        if len(matches) == 1:
            raise InputError("No class has two items, so there is no match to learn from. Add some.")
        return cls(items, np.vstack(matches), matches[0], np.arange(len(items)), codes)

    @property
    def are_labelled_pairs(self) -> bool:
        return bool(len(self.non_matches)) and not len(self.triplets)

    def as_pairs(self, similarity: Any, n_rivals: int) -> tuple[Ints, Bools]:
        """All pairs, and which of them match. If no non-match was given, each query gets its nearest rivals."""
        others = self.non_matches if len(self.non_matches) else self.rivals(similarity, self.matches[:, 0], n_rivals)
        return np.vstack([self.matches, others]), np.arange(len(self.matches) + len(others)) < len(self.matches)

    def as_triplets(self, similarity: Any, n_rivals: int, fewest: int = 1) -> Ints:
        """Each match with its query's non-matches, and with its nearest rivals if those are under `fewest`."""
        if len(self.triplets):
            return self.triplets
        others = np.unique(np.vstack([self.non_matches, self.non_matches[:, ::-1]]), axis=0)
        queries = self.matches[:, 0]
        lacking = queries[np.bincount(others[:, 0], minlength=len(self.items))[queries] < fewest]
        if len(lacking):
            others = np.unique(np.vstack([others, self.rivals(similarity, lacking, n_rivals)]), axis=0)
        count = int(np.bincount(others[:, 0], minlength=len(self.items))[queries].sum())
        require_memory(80 * count, f"Learning from {count} triplets", "Give fewer pairs for each item.")
        sides = pd.DataFrame(self.matches, columns=["query", "near"]), pd.DataFrame(others, columns=["query", "far"])
        return pd.merge(*sides).to_numpy()

    def rivals(self, similarity: Any, queries: Ints, count: int) -> Ints:
        """Each query paired with the nearest listed items that it does not match, by a fitted similarity."""
        queries, found = np.unique(queries), []
        own = np.bincount(self.entities[self.listed], minlength=self.entities.max() + 1)[self.entities[queries]]
        index = prepare(similarity, self.items[self.listed])
        for n_own in np.unique(own):
            some = queries[own == n_own]
            nearest = self.listed[index.search(self.items[some], count + n_own)[1]]
            is_rival = self.entities[nearest] != self.entities[some, None]
            rows, columns = np.nonzero(is_rival & (is_rival.cumsum(axis=1) <= count))
            found.append(np.column_stack([some[rows], nearest[rows, columns]]))
        if not (len(rivals := np.vstack(found)) or len(self.non_matches)):
            raise InputError("The training pairs join all their items, so nothing is a non-match. Add other pairs.")
        return rivals
