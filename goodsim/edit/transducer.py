"""A conditional memoryless transducer (Oncina and Sebban, 2006): the sum over all edit scripts, in log space.

`logs[a, b]` is the log-probability of a → b, with 0 for the empty symbol, and `logs[0, 0]` is that of stopping.
"""

import numpy as np

from goodsim.support.arrays import Floats, Ints
from goodsim.support.compiled import kernel

_SAFE = 1e-250


@kernel
def _log_sum(first: float, second: float, third: float) -> float:
    top = max(first, second, third)
    return top if top == -np.inf else top + np.log(np.exp(first - top) + np.exp(second - top) + np.exp(third - top))


@kernel
def _forward(source: Ints, target: Ints, logs: Floats, table: Floats) -> float:
    table[0, 0] = 0.0
    for j in range(len(target)):
        table[0, j + 1] = table[0, j] + logs[0, target[j]]
    for i in range(len(source)):
        row = logs[source[i]]
        table[i + 1, 0] = table[i, 0] + row[0]
        for j in range(len(target)):
            table[i + 1, j + 1] = _log_sum(
                table[i, j] + row[target[j]], table[i, j + 1] + row[0], table[i + 1, j] + logs[0, target[j]]
            )
    return table[len(source), len(target)]


@kernel
def _plain_forward(source: Ints, target: Ints, chances: Floats, line: Floats) -> float:
    """The same sum without logarithms, which is ten times quicker and as exact until it underflows."""
    inserts = chances[0]
    line[0] = 1.0
    for j in range(len(target)):
        line[j + 1] = line[j] * inserts[target[j]]
    for symbol in source:
        row, corner = chances[symbol], line[0]
        total = line[0] = corner * row[0]
        for j in range(len(target)):
            fresh, corner = corner * row[target[j]] + line[j + 1] * row[0], line[j + 1]
            total = line[j + 1] = total * inserts[target[j]] + fresh
    return line[len(target)]


@kernel
def log_probabilities(symbols: Ints, starts: Ints, first: Ints, second: Ints, logs: Floats) -> Floats:
    """log p(second | first) for each pair."""
    longest = (starts[1:] - starts[:-1]).max()
    found, table, chances = np.empty(len(first)), np.empty((longest + 1, longest + 1)), np.exp(logs)
    for pair in range(len(first)):
        source = symbols[starts[first[pair]] : starts[first[pair] + 1]]
        target = symbols[starts[second[pair]] : starts[second[pair] + 1]]
        total = _plain_forward(source, target, chances, table[0])
        found[pair] = logs[0, 0] + (np.log(total) if total > _SAFE else _forward(source, target, logs, table))
    return found


@kernel
def expected_counts(symbols: Ints, starts: Ints, first: Ints, second: Ints, logs: Floats) -> tuple[Floats, float]:
    """The expected number of each operation over all pairs, and their log-likelihood."""
    longest = (starts[1:] - starts[:-1]).max()
    table, counts, likelihood = np.empty((longest + 1, longest + 1)), np.zeros(logs.shape), 0.0
    visits = np.zeros((longest + 1, longest + 1))
    for pair in range(len(first)):
        source = symbols[starts[first[pair]] : starts[first[pair] + 1]]
        target = symbols[starts[second[pair]] : starts[second[pair] + 1]]
        likelihood += _forward(source, target, logs, table) + logs[0, 0]
        counts[0, 0] += 1
        # The chance that the script passes through each cell flows back from the end, along the three moves.
        visits[len(source), len(target)] = 1.0
        for i in range(len(source), -1, -1):
            for j in range(len(target), -1, -1):
                passing, visits[i, j] = visits[i, j], 0.0
                if passing < 1e-18:
                    continue
                for up, back in ((1, 1), (1, 0), (0, 1)):
                    if i >= up and j >= back:
                        a, b = np.int64(source[i - 1]) if up else 0, np.int64(target[j - 1]) if back else 0
                        share = passing * np.exp(table[i - up, j - back] + logs[a, b] - table[i, j])
                        counts[a, b] += share
                        visits[i - up, j - back] += share
    return counts, likelihood
