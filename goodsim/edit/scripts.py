"""Edit scripts of many pairs in one flat array."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from goodsim.support.arrays import Floats, Ints
from goodsim.support.compiled import scalar_kernel
from goodsim.support.tally import tally


@dataclass(frozen=True)
class Scripts:
    """Script p is `operations[starts[p]:starts[p + 1]]`. The operation i → j is i·width + j; 0 is the empty symbol.

    The last operation comes first. A mean of several scripts lists each once, with its mean count in `shares`.
    """

    starts: Ints
    operations: Ints
    width: int
    shares: Floats | None = None
    #: With several matrices of costs, an operation's number counts on through them.
    n_layers: int = 1

    def prices(self, costs: Floats) -> Floats:
        """e_C of each script."""
        return _sum_costs(self.starts, self.operations, self.shares, np.ascontiguousarray(costs, dtype=float).ravel())

    def counts(self) -> sparse.csr_array:
        """A row for each script: its count matrix #(x, x′), flattened."""
        return tally(self.starts, self.operations, self.shares, self.n_layers * self.width**2)


@scalar_kernel
def _sum_costs(starts: Ints, operations: Ints, shares: Floats | None, costs: Floats) -> Floats:
    prices = np.empty(len(starts) - 1)
    for pair in range(len(prices)):
        total = 0.0
        for place in range(starts[pair], starts[pair + 1]):
            total += costs[operations[place]] * (1.0 if shares is None else shares[place])
        prices[pair] = total
    return prices
