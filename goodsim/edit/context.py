"""Edit costs that depend on where an edit stands in the source: on doubled letters, swaps and the two ends.

The costs are `N_LAYERS` matrices. An edit a → b costs its entry in PLAIN or SPECIAL, plus that in START, MIDDLE or END.
SPECIAL serves to delete or insert a symbol beside its like, and to swap "ab" for "ba". A symbol that stays is free.
"""

import numpy as np

from goodsim.edit.corpus import Corpus
from goodsim.edit.scripts import Scripts
from goodsim.support.arrays import Floats, Ints
from goodsim.support.compiled import scalar_kernel

PLAIN, SPECIAL, START, MIDDLE, END = range(N_LAYERS := 5)


def in_context(corpus: Corpus, first: Ints, second: Ints) -> Scripts:
    """Each pair's Levenshtein script, as places in the flattened layers."""
    plain = corpus.scripts(first, second)
    starts, slots = _slots(corpus.symbols, corpus.starts, first, plain.starts, plain.operations, corpus.width)
    return Scripts(starts, slots, corpus.width, n_layers=N_LAYERS)


@scalar_kernel
def _place(before: int, after: int) -> int:
    """Of an edit with so many symbols of the source before and after it."""
    return START if before == 0 else END if after == 0 else MIDDLE


@scalar_kernel
def _layer(source: Ints, left: int, right: int, symbol: int) -> int:
    """Of deleting or inserting a symbol between the places `left` and `right`."""
    is_doubled = (left >= 0 and source[left] == symbol) or (right < len(source) and source[right] == symbol)
    return SPECIAL if is_doubled else PLAIN


@scalar_kernel
def _slots(
    symbols: Ints, starts: Ints, first: Ints, script_starts: Ints, operations: Ints, width: int
) -> tuple[Ints, Ints]:
    ends, slots, written = np.zeros(len(first) + 1, np.uint64), np.empty(2 * len(operations), np.uint32), 0
    for pair in range(len(first)):
        source = symbols[starts[first[pair]] : starts[first[pair] + 1]]
        at, last, done = np.int64(script_starts[pair + 1]) - 1, np.int64(script_starts[pair]), 0
        while at >= last:
            operation = int(np.int64(operations[at]))
            old, new = operation // width, operation % width
            layer, taken = PLAIN, 1 if old else 0
            if old != new:
                if not old or not new:
                    layer = _layer(source, done - 1, done + taken, old + new)
                elif at > last and operations[at - 1] == new * width + old:
                    layer, taken, at = SPECIAL, 2, at - 1
                slots[written] = layer * width * width + operation
                slots[written + 1] = _place(done, len(source) - done - taken) * width * width + operation
                written += 2
            at, done = at - 1, done + taken
        ends[pair + 1] = written
    return ends, slots[:written]


@scalar_kernel
def profile(source: Ints, costs: Floats) -> tuple[Floats, Floats, Floats]:
    """The cost of every edit of one source, under one plain layer of costs or under all.

    `changes[b, i]` turns its symbol i into b, or deletes it if b is 0. `inserts[b, i]` puts b before that symbol, and
    `swaps[i]` swaps it with the next.
    """
    m, width, is_plain = len(source), costs.shape[1], len(costs) == 1
    changes, inserts, swaps = np.zeros((width, m + 1)), np.zeros((width, m + 1)), np.full(m + 1, np.inf)
    for i in range(m + 1):
        old = int(np.int64(source[i])) if i < m else 0
        for new in range(width):
            if is_plain:
                changes[new, i], inserts[new, i] = costs[0, old, new], costs[0, 0, new]
                continue
            inserts[new, i] = costs[_layer(source, i - 1, i, new), 0, new] + costs[_place(i, m - i), 0, new]
            if new != old:
                layer = PLAIN if new else _layer(source, i - 1, i + 1, old)
                changes[new, i] = costs[layer, old, new] + costs[_place(i, m - i - 1), old, new]
        if not is_plain and i + 1 < m:
            swaps[i] = costs[SPECIAL, old, source[i + 1]] + costs[_place(i, m - i - 2), old, source[i + 1]]
    return changes, inserts, swaps
