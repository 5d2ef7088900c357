"""Tree edit distances and scripts (Zhang and Shasha, 1989), without recursion.

Trees are in postorder; `leftmost[v]` is the first node of v's subtree, counted within its tree. The script is read
back from the roots, with the tie rule of strings: match or relabel, else delete, else insert.
"""

import numpy as np

from goodsim.support.arrays import Bools, Floats, Ints
from goodsim.support.compiled import kernel


@kernel
def _fill(
    source: Ints, source_left: Ints, target: Ints, target_left: Ints, x: int, y: int,
    costs: Floats, forests: Floats, trees: Floats,
) -> None:  # fmt: skip
    """Distances between all prefixes of the subtrees at x and y. Row i + 1 of `forests` ends at node i."""
    top, left = source_left[x], target_left[y]
    forests[top, left] = 0.0
    for j in range(left, y + 1):
        forests[top, j + 1] = forests[top, j] + costs[0, target[j]]
    for i in range(top, x + 1):
        prices, above, here, before = costs[source[i]], forests[i], forests[i + 1], forests[source_left[i]]
        best = here[left] = above[left] + prices[0]
        is_whole = source_left[i] == top
        for j in range(left, y + 1):
            at, after = np.uint64(j), np.uint64(j + 1)  # unsigned indices need no check for wrapping
            best = min(above[after] + prices[0], best + costs[0, target[at]])
            if is_whole and target_left[at] == left:
                best = trees[i, at] = min(best, above[at] + prices[target[at]])
            else:
                best = min(best, before[target_left[at]] + trees[i, at])
            here[after] = best


@kernel
def align_trees(
    symbols: Ints, leftmost: Ints, is_keyroot: Bools, starts: Ints, first: Ints, second: Ints,
    costs: Floats, distances: Floats, ends: Ints, operations: Ints,
) -> None:  # fmt: skip
    """Fill `distances`, and with room in `operations` also the scripts, laid out as for strings."""
    longest, width, written = (starts[1:] - starts[:-1]).max(), len(costs), 0
    forests, trees = np.empty((longest + 1, longest + 1)), np.empty((longest, longest))
    pending = np.empty((longest, 2), np.int64)
    for pair in range(len(first)):
        one, other = (
            slice(starts[first[pair]], starts[first[pair] + 1]),
            slice(starts[second[pair]], starts[second[pair] + 1]),
        )
        source, source_left, target, target_left = symbols[one], leftmost[one], symbols[other], leftmost[other]
        source_keys, target_keys = is_keyroot[one], is_keyroot[other]
        for x in range(len(source)):
            if source_keys[x]:
                for y in range(len(target)):
                    if target_keys[y]:
                        _fill(source, source_left, target, target_left, x, y, costs, forests, trees)
        distances[pair] = trees[len(source) - 1, len(target) - 1]
        if len(operations) == 0:
            continue
        x, y, n_pending = len(source) - 1, len(target) - 1, 0
        while True:
            i, j, top, left = x, y, np.int64(source_left[x]), np.int64(target_left[y])
            while i >= top or j >= left:
                reached = forests[i + 1, j + 1] + 1e-12
                if i >= top and j >= left:
                    if source_left[i] == top and target_left[j] == left:
                        if forests[i, j] + costs[source[i], target[j]] <= reached:
                            operations[written] = source[i] * width + target[j]
                            i, j, written = i - 1, j - 1, written + 1
                            continue
                    elif forests[source_left[i], target_left[j]] + trees[i, j] <= reached:
                        pending[n_pending, 0], pending[n_pending, 1] = i, j
                        i, j, n_pending = int(source_left[i]) - 1, int(target_left[j]) - 1, n_pending + 1
                        continue
                if i >= top and (j < left or forests[i, j + 1] + costs[source[i], 0] <= reached):
                    operations[written], i = source[i] * width, i - 1
                else:
                    operations[written], j = target[j], j - 1
                written += 1
            if n_pending == 0:
                break
            n_pending -= 1
            x, y = pending[n_pending, 0], pending[n_pending, 1]
            _fill(source, source_left, target, target_left, x, y, costs, forests, trees)
        ends[pair] = written
