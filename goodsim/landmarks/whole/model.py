"""The learned function: a weighted sum of similarities to whole items."""

from dataclasses import dataclass

import numpy as np

from goodsim.landmarks.whole.measures import Measure, in_order
from goodsim.support.arrays import Floats, row_blocks

#: The symbols or time points that are compared at once, and how many a shorter item counts for.
_AT_ONCE, _SHORTEST = 2_000_000, 500


@dataclass(frozen=True)
class Likeness:
    """The mean, over some measures, of exp(−(distance/reach)²)."""

    measures: list[Measure]
    reaches: list[float]

    def between(self, items: np.ndarray, landmarks: np.ndarray) -> Floats:
        found = np.zeros((len(items), len(landmarks)), np.float32)
        length = max(_SHORTEST, sum(len(in_order(item)) for item in items) // len(items))
        for measure, reach in zip(self.measures, self.reaches, strict=True):
            for block in row_blocks(len(items), length, _AT_ONCE) if len(landmarks) else ():
                found[block] += bell(measure.distances(items[block], landmarks), reach) / len(self.measures)
        return found

    def __str__(self) -> str:
        return " and ".join(map(str, self.measures))


def bell(distances: Floats, reach: float) -> Floats:
    # The limit keeps single precision clear of subnormal numbers, which are slow.
    return np.exp(-(np.minimum(distances / reach, 6) ** 2)).astype(np.float32)


@dataclass(frozen=True)
class WholeItems:
    """Output c for an item is bias[c] + Σ_j weights[j, c] · its likeness to items[j]."""

    items: np.ndarray
    likeness: Likeness
    weights: Floats
    bias: Floats

    def scores(self, items: np.ndarray) -> Floats:
        blocks = row_blocks(len(items), len(self.items))
        return np.vstack([self.similarities(items[block]) @ self.weights for block in blocks]) + self.bias

    def similarities(self, items: np.ndarray) -> Floats:
        return self.likeness.between(items, self.items)
