"""The cheapest edit script of two sequences under any cost matrix (Wagner and Fischer, 1974)."""

import numpy as np

from goodsim.support.arrays import Floats, Ints
from goodsim.support.compiled import kernel


@kernel
def align_weighted(
    symbols: Ints, starts: Ints, first: Ints, second: Ints,
    costs: Floats, distances: Floats, ends: Ints, operations: Ints,
) -> None:  # fmt: skip
    """Fill `distances`, and with room in `operations` also the scripts, with the layout and tie rule of `align`."""
    longest, width, written = (starts[1:] - starts[:-1]).max(), len(costs), 0
    table = np.empty((longest + 1 if len(operations) else 2, longest + 1))
    height, inserts = len(table), costs[0]
    for pair in range(len(first)):
        source = symbols[starts[first[pair]] : starts[first[pair] + 1]]
        target = symbols[starts[second[pair]] : starts[second[pair] + 1]]
        above = table[0]
        above[0] = 0.0
        for j in range(len(target)):
            above[j + 1] = above[j] + inserts[target[j]]
        for i in range(len(source)):
            prices, here = costs[source[i]], table[(i + 1) & 1 if height == 2 else i + 1]
            best = here[0] = above[0] + prices[0]
            for j in range(len(target)):
                best = here[j + 1] = min(
                    min(above[j] + prices[target[j]], above[j + 1] + prices[0]), best + inserts[target[j]]
                )
            above = here
        distances[pair] = above[len(target)]
        if len(operations) == 0:
            continue
        i, j = len(source), len(target)
        while i or j:
            reached = table[i, j] + 1e-12
            if i and j and table[i - 1, j - 1] + costs[source[i - 1], target[j - 1]] <= reached:
                operations[written], i, j = source[i - 1] * width + target[j - 1], i - 1, j - 1
            elif i and (j == 0 or table[i - 1, j] + costs[source[i - 1], 0] <= reached):
                operations[written], i = source[i - 1] * width, i - 1
            else:
                operations[written], j = target[j - 1], j - 1
            written += 1
        ends[pair] = written
