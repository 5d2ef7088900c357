"""What the search asks of a kind of data."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from goodsim.landmarks.pieces.piece import Piece
from goodsim.landmarks.weights import WeightFit
from goodsim.support.arrays import Floats, Ints


class Source(Protocol):
    """The pieces that some training items offer. It knows each by a hashable key, which leaves the reach open."""

    def propose(self, fit: WeightFit, parents: Sequence[Any]) -> list[Any]:
        """Pieces worth trying: new ones that may explain the residuals, and variants of the `parents`."""

    def distances(self, keys: Sequence[Any]) -> np.ndarray:
        """Keys × items."""

    def reaches(self, keys: Sequence[Any], distances: Any) -> tuple[Ints, Floats]:
        """The reaches to try, each with the position of its key."""

    def cost(self, key: Any) -> float:
        """How much more than a plain piece this one must gain."""

    def piece(self, key: Any, reach: float) -> Piece: ...


def edit_reaches(lengths: Sequence[int], distances: Ints) -> tuple[Ints, Floats]:
    """Each tolerance at which a piece matches two items, if it leaves more than three fifths of the piece unedited."""
    second = 1 if distances.shape[1] > 4 else 0  # among so few, one match must do
    lowest, highest = np.partition(distances, second, axis=1)[:, second], (np.array(lengths) - 1) * 2 // 5
    edits = np.arange(highest.max() + 1)
    owners, chosen = np.nonzero((edits >= lowest[:, None]) & (edits <= highest[:, None]))
    return owners, chosen + 1.0


def worst_fitted(fit: WeightFit, count: int, rng: np.random.Generator) -> Ints:
    """Random rows, drawn in proportion to their residuals."""
    errors = np.abs(fit.residuals).sum(axis=1, dtype=float) + 1e-12
    return rng.choice(len(errors), count, p=errors / errors.sum())
