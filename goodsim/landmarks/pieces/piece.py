"""What all pieces share, a piece's place in an item, and the learned function: a weighted sum over pieces."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from goodsim.support.arrays import Floats, row_blocks


@dataclass(frozen=True, eq=False)
class Match:
    """A piece's best place: `item[start:end]`, or in a tree the subtree of those nodes in postorder.

    `content` is what stands there. With `is_reversed`, the piece matched on the other strand of DNA.
    """

    start: int
    end: int
    distance: float
    content: Any
    is_reversed: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Piece:
    """A landmark that is a part of an item. At distance d from its best place, the similarity is max(0, 1 − d/reach).

    Attributes
    ----------
    content : a string, a tuple of tokens, a `Tree`, or an array of values.
    reach : for sequences and trees, one more than the edits that it tolerates.
    at_start, at_end : whether it must begin or end with the item: in a tree, at the root or at the leaves.
    """

    content: Any
    reach: float
    at_start: bool = False
    at_end: bool = False

    @staticmethod
    def distances(pieces: Sequence[Any], items: Any) -> np.ndarray:
        """Pieces of this type × items."""
        raise NotImplementedError

    def locate(self, item: Any) -> Match:
        """The first of the best places in an item, however far that is."""
        raise NotImplementedError

    def _body(self) -> str:
        return str(self.content)

    def _remarks(self) -> list[str]:
        return [f"within {edits(self.reach - 1)}"] * (self.reach > 1)

    def __str__(self) -> str:
        return ", ".join(["^" * self.at_start + self._body() + "$" * self.at_end, *self._remarks()])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"


def edits(count: float) -> str:
    return f"{count:.0f} edit{'s' * (count != 1)}"


def similarities_at(distances: np.ndarray, reaches: Floats) -> Floats:
    """Both have a row for each piece. Edit distances are bytes, and stay in single precision."""
    shares = distances / reaches.astype(np.result_type(distances, np.float32))[:, None]
    return np.subtract(1, np.minimum(shares, 1, out=shares), out=shares).astype(np.float32, copy=False)


@dataclass(frozen=True)
class Pieces:
    """Output c for an item is bias[c] + Σ_j weights[j, c] · the item's similarity to pieces[j]."""

    pieces: list[Piece]
    weights: Floats
    bias: Floats

    def scores(self, items: np.ndarray) -> Floats:
        blocks = row_blocks(len(items), len(self.pieces))
        return np.vstack([self.similarities(items[block]) @ self.weights.astype(float) for block in blocks]) + self.bias

    def similarities(self, items: np.ndarray) -> Floats:
        return features_of(self.pieces, items).T


def features_of(pieces: list[Piece], items: np.ndarray) -> Floats:
    """Pieces × items."""
    if not pieces:
        return np.empty((0, len(items)), np.float32)
    return similarities_at(pieces[0].distances(pieces, items), np.array([piece.reach for piece in pieces]))
