"""Stochastic subgradient steps on  mean_i [1 − z_i·v]_+ + penalty·‖v‖²  (Pegasos, with a weighted average)."""

import numpy as np

from goodsim.support.arrays import Floats
from goodsim.support.compiled import kernel


@kernel
def take_steps(signed: Floats, penalty: float, n_earlier: int, iterate: Floats, average: Floats) -> None:
    """One step for each row, in place. The average favours late iterates, and its gap falls like 1/(penalty·steps)."""
    for index in range(len(signed)):
        step = n_earlier + index + 1
        is_losing = (signed[index] * iterate).sum() < 1
        iterate *= 1 - 2 / (step + 1)
        if is_losing:
            iterate += signed[index] / (penalty * (step + 1))
        # The optimum has 2·penalty·‖v‖² ≤ 1, so the long early steps can be cut short.
        iterate /= max(1.0, np.sqrt(2 * penalty * (iterate * iterate).sum()))
        average += 4 / (step + 3) * (iterate - average)
