"""The edit distance of two sequences under any cost matrix (Wagner and Fischer, 1974)."""

import numpy as np

from goodsim.support.arrays import Floats, Ints
from goodsim.support.compiled import kernel


@kernel
def cheapest_prices(symbols: Ints, starts: Ints, first: Ints, second: Ints, costs: Floats) -> Floats:
    table, inserts = np.empty((2, (starts[1:] - starts[:-1]).max() + 1)), costs[0]
    distances = np.empty(len(first))
    for pair in range(len(first)):
        source = symbols[starts[first[pair]] : starts[first[pair] + 1]]
        target = symbols[starts[second[pair]] : starts[second[pair] + 1]]
        above = table[0]
        above[0] = 0.0
        for j in range(len(target)):
            above[j + 1] = above[j] + inserts[target[j]]
        for i in range(len(source)):
            prices, here = costs[source[i]], table[(i + 1) & 1]
            best = here[0] = above[0] + prices[0]
            for j in range(len(target)):
                best = min(min(above[j] + prices[target[j]], above[j + 1] + prices[0]), best + inserts[target[j]])
                here[j + 1] = best
            above = here
        distances[pair] = above[len(target)]
    return distances
