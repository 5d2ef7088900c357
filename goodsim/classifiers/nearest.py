"""Each row's most similar landmarks, most similar first. Of those equal up to rounding, the earlier is taken."""

from typing import Any

import numpy as np

from goodsim.classifiers.maps import map_blocks, thin_factors
from goodsim.support.arrays import Floats, Ints, squared_row_norms
from goodsim.support.compiled import kernel

_TILE = 256
TIE = 2.0**-46  # similarities that differ by this share of their size are equal: 64 units of rounding


def most_similar(similarity: Any, X: Any, landmarks: Any, count: int) -> Ints:
    if not (factors := thin_factors(similarity, X, landmarks)):
        return np.vstack([largest_columns(values, count) for _, values in map_blocks(similarity, X, landmarks)])
    left, right = factors
    candidates = _extremes(right[:, 0], count) if right.shape[1] == 1 else np.arange(len(right))
    sizes = np.sqrt(squared_row_norms(left)) * np.sqrt(squared_row_norms(right).max())
    found = np.zeros((len(left), count), np.int64)
    _search_tiles(left, right[candidates], sizes, np.full(found.shape, -np.inf), found)
    return candidates[found]


def largest_columns(similarities: Floats, count: int) -> Ints:
    found = np.zeros((len(similarities), count), np.int64)
    _keep_best(similarities, np.zeros(len(found)), 0, np.full(found.shape, -np.inf), found)
    return found


def _extremes(values: Floats, count: int) -> Ints:
    """Under a rank-one similarity only the largest and smallest can win, or the first where all tie at 0."""
    ordered, slack = np.sort(values), 4 * TIE * np.abs(values).max()
    is_extreme = (values <= ordered[count - 1] + slack) | (values >= ordered[-count] - slack)
    return np.union1d(np.flatnonzero(is_extreme), np.arange(count))


@kernel
def _keep_best(similarities: Floats, sizes: Floats, offset: int, best: Floats, found: Ints) -> None:
    """A column passes an earlier one only by more than rounding. `sizes` bounds the terms that each row summed."""
    last = best.shape[1] - 1
    for row in range(len(similarities)):
        line, floor = similarities[row], best[row, last]
        above = 0  # counted first, in a loop without branches, because most lines hold none
        for column in range(len(line)):
            above += line[column] > floor
        if not above:
            continue
        for column in range(len(line)):
            if line[column] > floor:
                least, place = line[column] - TIE * max(abs(line[column]), sizes[row]), last
                if least <= floor:
                    continue
                while place and best[row, place - 1] < least:
                    best[row, place], found[row, place] = best[row, place - 1], found[row, place - 1]
                    place -= 1
                best[row, place], found[row, place] = line[column], offset + column
                floor = best[row, last]


@kernel
def _search_tiles(left: Floats, right: Floats, sizes: Floats, best: Floats, found: Ints) -> None:
    for top in range(0, len(left), _TILE):
        rows = slice(top, top + _TILE)
        for start in range(0, len(right), _TILE):
            _keep_best(left[rows] @ right[start : start + _TILE].T, sizes[rows], start, best[rows], found[rows])
