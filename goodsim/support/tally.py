"""Count the repeats in each row of a ragged array, without the sort that SciPy's `sum_duplicates` needs."""

from typing import Any

import numpy as np
from scipy import sparse

from goodsim.support.arrays import Floats, Ints
from goodsim.support.compiled import kernel


def tally(starts: Ints, codes: Ints, shares: Floats | None, n_codes: int) -> sparse.csr_array:
    """Row p counts the values of `codes[starts[p]:starts[p + 1]]`, each with its share or 1. Columns are unsorted."""
    index: Any = np.int32 if max(len(codes), len(starts), n_codes) < 2**31 else np.int64
    counts, columns, ends = np.zeros(len(codes)), np.empty(len(codes), index), np.zeros(len(starts), index)
    _tally(starts, codes, shares, np.zeros(n_codes, np.uint64), counts, columns, ends)
    return sparse.csr_array((counts[: ends[-1]], columns[: ends[-1]], ends), shape=(len(starts) - 1, n_codes))


@kernel
def _tally(
    starts: Ints, codes: Ints, shares: Floats | None, slots: Ints, counts: Floats, columns: Ints, ends: Ints
) -> None:
    """`slots[code]` is one past the entry that last counted this code."""
    written, one = np.uint64(0), np.uint64(1)
    for row in range(len(starts) - 1):
        row_start = written
        for place in range(starts[row], starts[row + 1]):
            code = codes[place]
            is_new = np.uint64(slots[code] <= row_start)
            written += is_new
            slot = slots[code] = max(slots[code], is_new * written)
            columns[slot - one] = code
            counts[slot - one] += 1.0 if shares is None else shares[place]
        ends[row + 1] = written
