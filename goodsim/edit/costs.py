"""Cost matrices over an alphabet. Index 0 is the empty symbol."""

import numpy as np

from goodsim.support.arrays import Floats
from goodsim.support.memory import require_memory


def require_room_for_costs(width: int) -> None:
    require_memory(32 * width**2, f"The edit costs of {width - 1} symbols", "Merge the rare symbols.")


def unit_costs(width: int) -> Floats:
    require_room_for_costs(width)
    return 1 - np.eye(width)


def widened(known: Floats, width: int) -> Floats:
    """Add rows and columns for symbols unseen in training. Each new operation gets the mean of its kind."""
    size = len(known)
    if width == size or size == 1:
        return np.pad(known, (0, width - size))
    require_room_for_costs(width)
    symbols = known[1:, 1:]
    substitutions = symbols[~np.eye(size - 1, dtype=bool)]
    costs = np.full((width, width), substitutions.mean() if size > 2 else known[1, 0] + known[0, 1])
    np.fill_diagonal(costs, symbols.diagonal().mean())
    costs[0], costs[:, 0] = known[0, 1:].mean(), known[1:, 0].mean()
    costs[:size, :size] = known
    return costs
