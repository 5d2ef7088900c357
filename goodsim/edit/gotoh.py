"""Alignment scores with affine gaps (Gotoh, 1982), of one sequence with several at once. See `lanes` for the layout.

A sequence that is far longer than the others is cut into parts that lie in neighbouring lanes, so that no lane waits.
Gaps that run from one part into the next are added after each row, as in Daily's scan (parasail, 2016).
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from goodsim.edit.corpus import Corpus
from goodsim.edit.lanes import table_by_lanes
from goodsim.support.arrays import Floats, Ints
from goodsim.support.compiled import kernel
from goodsim.support.memory import require_memory

_LANES = 32
_NUMBERS = ((np.int16, 2**15), (np.int32, 2**31), (np.float64, np.inf))
_JOINING = 24  # joining a row's parts takes about as long as this many cells of each lane


@dataclass(frozen=True)
class Scoring:
    """`matrix` is indexed by a corpus's symbols, and is 0 at index 0. A gap of k costs open + (k − 1)·extend."""

    matrix: Floats
    gap_open: float
    gap_extend: float
    is_local: bool

    @cached_property
    def is_whole(self) -> bool:
        return not ((self.matrix % 1).any() or self.gap_open % 1 or self.gap_extend % 1)

    def edge(self, gaps: Ints) -> Floats:
        """The score after so many symbols of one sequence, and none of the other."""
        return np.where((gaps == 0) | self.is_local, 0, -self.gap_open - (gaps - 1) * self.gap_extend)


def alignment_scores(corpus: Corpus, rows: Ints, columns: Ints, scoring: Scoring) -> Floats:
    if len(rows) > len(columns) < _LANES:  # fill the lanes
        return np.ascontiguousarray(
            alignment_scores(corpus, columns, rows, replace(scoring, matrix=scoring.matrix.T)).T
        )

    def measure(chosen: Ints, group: Ints) -> Floats:
        # Parts would change the order of the sums, and with it the rounding of scores that are not whole.
        lots = _lots(corpus.lengths[columns[group]]) if scoring.is_whole else [slice(None)]
        return np.hstack([_lot_scores(corpus, rows[chosen], columns[group[lot]], scoring) for lot in lots][::-1])

    is_symmetric = rows is columns and np.array_equal(scoring.matrix, scoring.matrix.T)
    return table_by_lanes(measure, len(rows), corpus.lengths[columns], _LANES, is_symmetric=is_symmetric)


def _lots(lengths: Ints) -> Iterator[slice]:
    """Which of the rising lengths share the lanes, from the longest down: each time, the lot that wastes least."""
    stop = len(lengths)
    while stop:
        n_parts = _LANES // np.arange(1, stop + 1)
        costs = np.minimum(lengths[stop - 1] / n_parts + _JOINING, lengths[stop - 1] + 1)
        count = int((np.cumsum(lengths[stop - 1 :: -1] + 1) / costs).argmax()) + 1
        yield slice(stop - count, stop)
        stop -= count


def _lot_scores(corpus: Corpus, rows: Ints, columns: Ints, scoring: Scoring) -> Floats:
    lengths, n_parts = corpus.lengths[columns], _LANES // len(columns)
    if not scoring.is_whole or lengths.max() / n_parts + _JOINING > lengths.max():
        n_parts = 1
    depth = -(-lengths.max() // n_parts)
    targets = np.zeros((_LANES, depth), np.intp)
    for place, start in enumerate(corpus.starts[columns]):
        targets[place * n_parts :].ravel()[: lengths[place]] = corpus.symbols[start : start + lengths[place]]
    require_memory(8 * corpus.width * targets.size, f"Aligning {corpus.width - 1} symbols", "Merge the rare ones.")
    part = np.maximum(lengths - 1, 0) // max(depth, 1)
    last_cells = (lengths - part * depth) * _LANES + np.arange(len(columns)) * n_parts + part
    top = scoring.edge((np.arange(depth + 1)[:, None] + np.arange(_LANES) % n_parts * depth).ravel())
    heights = corpus.lengths[rows]
    # No number met in aligning is lower than minus this, since no cell is worse than two gaps.
    reach = 4 * scoring.gap_open + np.abs(scoring.matrix).max()
    reach += scoring.gap_extend * (np.full(len(rows), 2) if scoring.is_local else heights + depth * n_parts + 2)
    scores, pending = np.empty((len(rows), len(columns))), np.ones(len(rows), bool)
    for number, limit in _NUMBERS[0 if scoring.is_whole else -1 :]:
        if (these := pending & (reach + scoring.gap_extend < limit)).any():
            profile = scoring.matrix.astype(number).take(targets.T.ravel(), axis=1)
            edges = np.append(scoring.edge(np.arange(heights[these].max(), 0, -1)).repeat(_LANES), top).astype(number)
            prices = np.array([scoring.gap_open, scoring.gap_extend, 0 if scoring.is_local else -reach[these].max()])
            highest, last = _align(
                corpus.symbols, corpus.starts, rows[these], profile, edges, prices.astype(number), n_parts, last_cells
            )
            scores[these] = highest if scoring.is_local else last
            # A score rises by steps, so one that overflowed was first seen close to the limit.
            pending[these] = highest.max(axis=1) + scoring.matrix.max() >= limit
    return scores


@kernel
def _align(
    symbols: Ints, starts: Ints, rows: Ints, profile: np.ndarray, edges: np.ndarray, prices: np.ndarray, n_parts: int,
    last_cells: Ints,
) -> tuple[Floats, Floats]:  # fmt: skip
    """The highest and the last cell of each table. The type of `profile` is that of all the arithmetic.

    `profile[a]` scores symbol a against every cell of the lanes. `edges` are the first column, upwards, and the first
    row. `prices` are those of opening and extending a gap, and the least score of a cell.
    """
    number, size = profile.dtype.type, np.uint64(profile.shape[1])  # unsigned indices need no check for wrapping
    gap_open, step = prices[0], np.uint64(_LANES)
    corner = np.uint64(len(edges)) - size - step
    # Cell (i, j) takes the place of cell (i − 1, j − 1), on its diagonal.
    diagonals = np.empty(len(edges), number)
    # The best scores that reach each cell by a gap from above, and by one from the left; each column's best.
    down, across, best = np.empty(size + step, number), np.empty(size + step, number), np.empty(size + step, number)
    highest, last = np.empty((len(rows), len(last_cells))), np.empty((len(rows), len(last_cells)))
    for place in range(len(rows)):
        start, n = starts[rows[place]], starts[rows[place] + 1] - starts[rows[place]]
        end = corner - np.uint64(n * _LANES)
        for k in range(end, corner + step + size):
            diagonals[k] = edges[k]
        for k in range(size):
            down[k] = edges[corner + step + k] - gap_open
        for k in range(size + step):
            best[k] = 0
        for i in range(n):
            shift = corner - np.uint64(i * _LANES)
            for k in range(step):
                across[k] = edges[shift - step] - gap_open
            if n_parts > 1:
                for k in range(step):  # a lower bound, until the parts are joined
                    across[k] = diagonals[shift + k] - 2 * gap_open
                for lane in range(0, _LANES, n_parts):
                    across[lane] = edges[shift - step] - gap_open
            _next_row(profile[symbols[start + i]], diagonals[shift:], down, across, best, prices)
            if n_parts > 1:
                _join(diagonals[shift - step : shift + size], across, prices, n_parts)
        for k in range(size):
            best[k + step] = max(best[k + step], best[k])
        for column in range(len(last_cells)):
            top = best[np.int64(size) + column * n_parts]
            for part in range(1, n_parts):
                top = max(top, best[np.int64(size) + column * n_parts + part])
            highest[place, column], last[place, column] = top, diagonals[np.int64(end) + last_cells[column]]
    return highest, last


@kernel
def _join(row: Floats, across: Floats, prices: Floats, n_parts: int) -> None:
    """Let gaps run on from each part into the next, and give each part the last cell of the one before as its edge.

    A gap from above need not follow such a gap, because the two score the same in the other order.
    """
    depth, gap_extend, floor = len(row) // _LANES - 1, prices[1], prices[2]
    entering, most, part = floor, floor, 0
    for lane in range(_LANES):
        entering = max(entering - depth * gap_extend, across[depth * _LANES + lane - 1]) if part else floor
        across[lane], most, part = max(entering, floor), max(most, entering), part + 1 if part + 1 < n_parts else 0
    reached = depth if most - floor >= depth * gap_extend else int((most - floor) // gap_extend)
    _run_on(row[_LANES : (min(reached + 1, depth) + 1) * _LANES], across, prices)
    for first in range(0, _LANES, n_parts):
        for lane in range(first + 1, min(first + n_parts, _LANES)):
            row[lane] = row[depth * _LANES + lane - 1]


@kernel
def _run_on(cells: Floats, across: Floats, prices: Floats) -> None:
    number, gap_extend, floor = cells.dtype.type, prices[1], prices[2]
    for k in range(len(cells)):
        cells[k], across[k + _LANES] = max(cells[k], across[k]), max(number(across[k] - gap_extend), floor)


@kernel
def _next_row(matches: Floats, cells: Floats, down: Floats, across: Floats, best: Floats, prices: Floats) -> None:
    # The compiler vectorises this loop only while it has a function to itself. Each sum is cast back from 64 bits.
    number, gap_open, gap_extend, floor = matches.dtype.type, prices[0], prices[1], prices[2]
    for k in range(len(matches)):
        from_above, from_left = down[k], across[k]
        score = max(max(max(number(cells[k] + matches[k]), floor), from_above), from_left)
        cells[k], best[k], opened = score, max(best[k], score), number(score - gap_open)
        down[k] = max(number(from_above - gap_extend), opened)
        across[k + _LANES] = max(number(from_left - gap_extend), opened)
