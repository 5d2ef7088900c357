"""The distances between whole items that a fit tries."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from goodsim.edit.corpus import MAX_KEYROOT_NODES, Corpus
from goodsim.edit.trees import Tree
from goodsim.edit.warping import warping_costs
from goodsim.landmarks.whole.patterns import Patterns, shrunk
from goodsim.similarities.alignment import Alignment
from goodsim.support.arrays import Floats, constant_columns
from goodsim.support.errors import TooLargeError

#: DTW's window, whether it compares slopes, and about how many points a longer series is averaged down to.
_WARPINGS = ((0.0, False, 160), (0.0, True, 160), (0.1, False, 160), (0.1, True, 160), (1.0, False, 64))
_GRAMS, _ANY_LENGTH = (2, 4), 2**31


class Measure(Protocol):
    """Its `str` names it in words."""

    def distances(self, items: np.ndarray, landmarks: np.ndarray) -> Floats: ...


#: Each measure, and about how many nanoseconds a pair of items takes.
Priced = list[tuple[Measure, float]]


@dataclass(frozen=True)
class Edits:
    """The fewest edits, as a share of the two items' symbols or nodes."""

    def distances(self, items: np.ndarray, landmarks: np.ndarray) -> Floats:
        corpus, rows, columns = _together(items, landmarks)
        totals = corpus.lengths[rows, None] + corpus.lengths[columns]
        return corpus.distance_table(rows, columns) / np.maximum(totals, 1)

    def __str__(self) -> str:
        return "edit distance"


@dataclass(frozen=True)
class Aligned:
    alignment: Alignment

    def distances(self, items: np.ndarray, landmarks: np.ndarray) -> Floats:
        return np.maximum(1 - self.alignment.pairwise(items, landmarks), 0)

    def __str__(self) -> str:
        return f"{self.alignment.mode} alignment ({self.alignment.scores_used_})"


@dataclass(frozen=True)
class Grams:
    """Hellinger's distance between the counts of runs of up to `longest` symbols. An item's ends count as symbols."""

    longest: int

    def distances(self, items: np.ndarray, landmarks: np.ndarray) -> Floats:
        corpus, rows, columns = _together(list(map(in_order, items)), list(map(in_order, landmarks)))
        text = np.insert(corpus.symbols, np.repeat(corpus.starts, 2)[1:-1], 0)
        owners, places = np.repeat(np.arange(len(corpus)), corpus.lengths + 2), np.arange(len(text))
        ends, runs, blocks = np.cumsum(corpus.lengths + 2), np.zeros(len(text), np.int64), []
        for last in range(self.longest):
            fits = places + last < ends[owners]
            places, owners = places[fits], owners[fits]
            runs, distinct = pd.factorize(runs[fits] * corpus.width + text[places + last])
            blocks.append(sparse.csr_array((np.ones(len(runs)), (owners, runs)), (len(corpus), len(distinct))))
        roots = normalize(sparse.hstack(blocks, format="csr").sqrt())
        return np.sqrt(np.maximum(1 - (roots[rows] @ roots[columns].T).toarray(), 0))

    def __str__(self) -> str:
        return f"shared runs of up to {self.longest} symbols"


@dataclass(frozen=True)
class Warped:
    """Dynamic time warping of the means of each `block` of time points, or of their slopes."""

    window: float
    of_slopes: bool
    block: int
    scales: Floats

    def distances(self, items: np.ndarray, landmarks: np.ndarray) -> Floats:
        rows, columns = (np.fromiter(map(self._seen, some), dtype=object) for some in (items, landmarks))
        return np.sqrt(warping_costs(rows, columns, self.window))

    def _seen(self, series: Floats) -> Floats:
        points = shrunk(series, self.block) / self.scales
        return np.gradient(points, axis=0) if self.of_slopes and len(points) > 1 else points

    def __str__(self) -> str:
        name = f"time warping within {self.window:.0%}" if self.window else "Euclidean distance"
        return name + " of the slopes" * self.of_slopes


def in_order(item: Any) -> Any:
    """Its symbols or time points, or a tree's labels in postorder."""
    return item.labels if isinstance(item, Tree) else item


def _together(items: Collection[Any], landmarks: Collection[Any]) -> tuple[Corpus, np.ndarray, np.ndarray]:
    corpus = Corpus([*items, *landmarks], longest=_ANY_LENGTH)
    return corpus, np.arange(len(items)), np.arange(len(items), len(corpus))


def _for_strings(items: np.ndarray, rng: np.random.Generator) -> Priced:
    length = float(np.mean(list(map(len, items))))
    found: Priced = [*_grams(length), (Edits(), 100 + length**2 / 10)]
    try:
        aligners = [Alignment(mode).fit(items) for mode in ("global", "local")]
    except TooLargeError:
        return found
    return [*found, *((Aligned(one), 50 + length**2 / 5) for one in aligners)]


def _for_trees(items: np.ndarray, rng: np.random.Generator) -> Priced:
    size, visits = np.mean([(len(tree.sizes), _visits(tree)) for tree in items], axis=0).tolist()
    can_align = max(map(_visits, items)) <= MAX_KEYROOT_NODES
    return [*_grams(size), *[(Edits(), 300 + 3 * visits**2)] * can_align]


def _visits(tree: Tree) -> int:
    """Zhang and Shasha's alignment visits the largest subtree that begins at each leaf."""
    return sum({node - size: size for node, size in enumerate(tree.sizes)}.values())


def _grams(length: float) -> Priced:
    return [(Grams(longest), 20 + length * longest / 4) for longest in _GRAMS]


def _for_series(items: np.ndarray, rng: np.random.Generator) -> Priced:
    points, lengths = np.vstack(list(items)), np.array(list(map(len, items)))
    scales = np.where(constant_columns(points), 1.0, points.std(axis=0))
    found: Priced = [(Patterns.of(items, scales, rng), 200.0)]
    for window, of_slopes, n_points in _WARPINGS:
        block = int(np.ceil(lengths.mean() / n_points))
        length, band = lengths.mean() / block, min(1, 2 * window + lengths.std() / lengths.mean())
        found.append((Warped(window, of_slopes, block, scales), length * (2 + length * band) * (1 + len(scales)) / 2))
    return found


MEASURES: dict[str, Callable[[np.ndarray, np.random.Generator], Priced]] = {
    "strings": _for_strings,
    "trees": _for_trees,
    "series": _for_series,
}
