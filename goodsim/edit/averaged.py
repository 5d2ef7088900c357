"""The mean operation counts over all the shortest scripts of two sequences, which needs no tie rule."""

import numpy as np

from goodsim.support.arrays import Floats, Ints
from goodsim.support.compiled import kernel


@kernel
def _log_sum(first: float, second: float) -> float:
    if first < 0:  # the logarithm of a count is never negative, so this marks none
        return second
    return max(first, second) + np.log1p(np.exp(-abs(first - second)))


@kernel
def align_averaged(symbols: Ints, starts: Ints, first: Ints, second: Ints, width: int) -> tuple[Ints, Ints, Floats]:
    """Each pair's start, its distinct operations (numbered as in `align`), and their mean counts."""
    side = (starts[1:] - starts[:-1]).max() + 1
    table = np.empty((side, side), np.int32)
    # Counts of scripts overflow near 400 symbols, hence logarithms.
    log_endings, passing = np.full((side, side), -1.0), np.zeros((side, side))
    leftmost, rightmost = np.empty(side, np.int64), np.empty(side, np.int64)
    slots, written = np.full(width * width, -1), 0
    ends, operations, shares = np.zeros(len(first) + 1, np.uint64), np.empty(0, np.uint32), np.empty(0)
    for pair in range(len(first)):
        source = symbols[starts[first[pair]] : starts[first[pair] + 1]]
        target = symbols[starts[second[pair]] : starts[second[pair] + 1]]
        m, n, begun = len(source), len(target), written
        room = written + min(width * width, (m + 1) * (n + 1))
        if room > len(operations):
            operations = np.concatenate((operations, np.empty(room, np.uint32)))
            shares = np.concatenate((shares, np.empty(room)))
        for j in range(n + 1):
            table[0, j] = j
        for i in range(m):
            best = table[i + 1, 0] = i + 1
            for j in range(n):
                best = min(min(table[i, j] + (source[i] != target[j]), table[i, j + 1] + 1), best + 1)
                table[i + 1, j + 1] = best
        # Backwards: the number of shortest ways to finish from each cell that lies on a shortest script.
        leftmost[: m + 1], rightmost[: m + 1] = n, 0
        log_endings[m, n], rightmost[m] = 0.0, n
        for i in range(m, -1, -1):
            j = rightmost[i]
            while j >= leftmost[i]:
                if log_endings[i, j] >= 0:
                    for move in range(3):
                        row, column = i - (move != 2), j - (move != 1)
                        if row < 0 or column < 0:
                            continue
                        if table[row, column] + (move != 0 or source[row] != target[column]) == table[i, j]:
                            log_endings[row, column] = _log_sum(log_endings[row, column], log_endings[i, j])
                            leftmost[row], rightmost[row] = min(leftmost[row], column), max(rightmost[row], column)
                j -= 1
        # Forwards: the share of the scripts that pass through each such cell, and so through each move.
        passing[0, 0] = 1.0
        for i in range(m + 1):
            for j in range(leftmost[i], rightmost[i] + 1):
                if log_endings[i, j] < 0:
                    continue
                for move in range(3):
                    row, column = i + (move != 2), j + (move != 1)
                    if row > m or column > n or log_endings[row, column] < 0:
                        continue
                    if table[i, j] + (move != 0 or source[i] != target[j]) == table[row, column]:
                        fewer = log_endings[row, column] - log_endings[i, j]
                        share = passing[i, j] * np.exp(fewer) if fewer else passing[i, j]
                        passing[row, column] += share
                        operation = (np.int64(source[i]) * width if move != 2 else 0) + (
                            np.int64(target[j]) if move != 1 else 0
                        )
                        if slots[operation] < begun:
                            slots[operation], operations[written], shares[written] = written, operation, 0.0
                            written += 1
                        shares[slots[operation]] += share
                log_endings[i, j], passing[i, j] = -1.0, 0.0
        ends[pair + 1] = written
    return ends, operations[:written].copy(), shares[:written].copy()
