"""The learned function: a weighted sum of landmarks, each a product of at most three conditions."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from goodsim.support.arrays import Bools, Floats, Ints, row_blocks
from goodsim.support.compiled import scalar_kernel

MOST_CONDITIONS = 3
#: The places in a set. Category c has the place `FIRST_CATEGORY + c`, so that the code −1 is `OTHER`.
GAP, OTHER, FIRST_CATEGORY = 0, 1, 2
#: The rise in log odds from a factor of 0.1 to one of 0.9.
RISE = math.log(81)


@dataclass(frozen=True)
class ShortLandmarks:
    """Output c at x is bias[c] + Σ_j weights[j, c] · Π_i (the factor of condition i of landmark j).

    Rows are in the user's units, with NaN for a gap, and a category as its code or −1. The arrays of conditions are
    landmarks × 3. A condition is a soft edge on a number or else a set. A gap has the factor `members[j, i, GAP]` in
    both, and a set on a column of numbers only tells gaps from values.
    """

    #: The column of each condition, or −1 where a landmark has fewer.
    columns: Ints
    #: Where a logistic edge is 0.1, and where it is 0.9. Both are NaN for a set.
    starts: Floats
    ends: Floats
    #: Whether the edge is logistic in log x. It then takes its limit where x ≤ 0.
    logarithmic: Bools
    members: Bools
    #: For each column, the number or the code that a gap is read as if training had none there, and else NaN.
    fills: Floats
    #: Landmarks × outputs. A landmark speaks for one output.
    weights: Floats
    bias: Floats

    def scores(self, rows: Floats) -> Floats:
        scores = np.tile(self.bias, (len(rows), 1))
        for block in row_blocks(len(rows), self.columns.size, 1 << 18):
            # Unlike a matrix product, this gives a row the same result whatever the rows beside it.
            for similarity, weights in zip(self.factors(rows[block]).prod(axis=1), self.weights, strict=True):
                scores[block] += similarity[:, None] * weights
        return scores

    def similarities(self, rows: Floats) -> Floats:
        """Rows × landmarks, each between 0 and 1."""
        similarities = np.empty((len(rows), len(self.columns)))
        for block in row_blocks(len(rows), self.columns.size, 1 << 18):
            similarities[block] = self.factors(rows[block]).prod(axis=1).T
        return similarities

    def in_units(self, mean: float, scale: float) -> Self:
        """From a model of a standardised number to one of the number itself, with weights that print short."""
        decimals = -math.floor(math.log10(scale / 300))
        rounded = np.vectorize(lambda value: round(float(value), decimals), otypes=[float])
        return replace(self, weights=rounded(scale * self.weights), bias=rounded(mean + scale * self.bias))

    def factors(self, rows: Floats) -> Floats:
        """Landmarks × conditions × rows. A condition that is not used gives 1."""
        # The kernel checks no bounds, and these arrays may come from a file.
        shape = (len(self.weights), MOST_CONDITIONS)
        if not (
            self.columns.shape == self.starts.shape == self.ends.shape == self.logarithmic.shape == shape
            and self.members.shape[:-1] == shape
            and self.members.shape[-1] >= FIRST_CATEGORY
            and self.columns.max(initial=-1) < len(self.fills) == rows.shape[1]
        ):
            raise ValueError("the landmarks' arrays do not fit each other or the rows")
        factors = np.ones((*shape, len(rows)))
        by_column = np.ascontiguousarray(np.where(np.isnan(rows), self.fills, rows).T, dtype=float)
        # Copies, because read-only arrays would have the kernel compiled again.
        arrays: tuple[np.ndarray, ...] = (self.columns, self.starts, self.ends, self.logarithmic, self.members)
        _fill_factors(by_column, factors, *(array.copy() for array in arrays))
        return factors


@scalar_kernel
def _fill_factors(
    by_column: Floats, factors: Floats, columns: Ints, starts: Floats, ends: Floats, logarithmic: Bools, members: Bools
) -> None:
    for j in range(len(columns)):
        for i in range(MOST_CONDITIONS):
            if columns[j, i] < 0:
                continue
            values, held, start, end = by_column[columns[j, i]], members[j, i], starts[j, i], ends[j, i]
            if logarithmic[j, i]:
                start, end = math.log(start), math.log(end)
            middle, slope = start / 2 + end / 2, RISE / (end - start)
            for row in range(len(values)):
                x = values[row]
                if math.isnan(x):
                    factors[j, i, row] = held[GAP]
                elif math.isnan(start):
                    factors[j, i, row] = held[FIRST_CATEGORY + int(x) if 0 <= x < len(held) - FIRST_CATEGORY else OTHER]
                else:
                    if logarithmic[j, i]:
                        x = math.log(x) if x > 0 else -math.inf
                    factors[j, i, row] = 1 / (1 + math.exp(slope * (middle - x)))
