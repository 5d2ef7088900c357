"""Compare series by how often they rise and fall in certain ways, wherever that is.

The patterns are those of MiniRocket (Dempster, Schmidt and Webb, KDD 2021): of nine evenly spaced points, the mean of
three exceeds the mean of all by some level.
"""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np
from sklearn.metrics import euclidean_distances

from goodsim.support.arrays import Floats, Ints
from goodsim.support.compiled import kernel

_SPAN, _N_STEPS, _N_LEVELS, _MOST_POINTS = 9, 8, 3, 2000
_TRIPLES = np.array(list(combinations(range(_SPAN), 3)))
_N_PLACES, _N_SERIES, _LEAST_SPREAD = 400, 64, 1e-3
_ROUNDING = 1e-9  # keeps a level clear of the values that a flat or coarse series takes exactly


def shrunk(series: Floats, block: int) -> Floats:
    """The mean of each `block` of time points."""
    if block == 1:
        return series
    starts = np.arange(0, len(series), block)
    return np.add.reduceat(series, starts) / np.diff(starts, append=len(series))[:, None]


@dataclass(frozen=True)
class Patterns:
    block: int
    scales: Floats
    #: The time between a pattern's points. `channels` is steps × triples, and `levels` has several for each of those.
    steps: Ints
    channels: Ints
    levels: Floats
    #: The standard deviation of each pattern's frequency in training.
    spreads: Floats

    @classmethod
    def of(cls, items: np.ndarray, scales: Floats, rng: np.random.Generator) -> Self:
        """The levels are quantiles of what the training series reach."""
        items = items[rng.permutation(len(items))[:_N_SERIES]]
        length = np.median(list(map(len, items)))
        block = int(np.ceil(length / _MOST_POINTS))
        steps = np.unique(np.geomspace(1, max(1, (length / block - 1) / (_SPAN - 1)), _N_STEPS).astype(np.int64))
        channels = rng.integers(len(scales), size=(len(steps), len(_TRIPLES)))
        seen, offsets = [shrunk(one, block) / scales for one in items], np.outer(steps, np.arange(_SPAN) - _SPAN // 2)
        drawn = (seen[row] for row in rng.integers(len(seen), size=_N_PLACES))
        windows = np.array([one.take(rng.integers(len(one)) + offsets, axis=0, mode="clip") for one in drawn])
        windows -= windows.mean(axis=2, keepdims=True)
        heights = windows[:, np.arange(len(steps))[:, None, None], _TRIPLES, channels[:, :, None]].mean(axis=3)
        ranks = (np.arange(_N_LEVELS) + rng.random((*channels.shape, _N_LEVELS))) * _N_PLACES / _N_LEVELS
        levels = np.take_along_axis(np.sort(np.moveaxis(heights, 0, 2)), ranks.astype(int), axis=2) + _ROUNDING
        plain = cls(block, scales, steps, channels, levels, np.ones(levels.size))
        return replace(plain, spreads=plain._frequencies(items).std(axis=0) + _LEAST_SPREAD)

    def distances(self, items: np.ndarray, landmarks: np.ndarray) -> Floats:
        return euclidean_distances(self._frequencies(items), self._frequencies(landmarks))

    def _frequencies(self, items: np.ndarray) -> Floats:
        shape = (len(self.steps), len(_TRIPLES), _N_LEVELS)
        # The kernel checks no bounds, and the patterns may come from a file.
        are_inside = np.isin(self.channels, np.arange(items[0].shape[1])).all() and self.steps.min() > 0
        if not (are_inside and self.levels.shape == shape and self.channels.shape == shape[:2]):
            raise ValueError("the patterns do not fit the series")
        found = np.empty((len(items), *shape))
        for series, frequencies in zip(items, found, strict=True):
            values = np.ascontiguousarray((shrunk(series, self.block) / self.scales).T)
            _count(values, self.steps, _TRIPLES, self.channels, self.levels, frequencies)
        return found.reshape(len(items), -1) / self.spreads

    def __str__(self) -> str:
        return "how often they rise and fall alike"


@kernel
def _count(values: Floats, steps: Ints, triples: Ints, channels: Ints, levels: Floats, found: Floats) -> None:
    """`values` is channels × time. Beyond its ends, a series keeps its first and last value."""
    n_channels, length = values.shape
    points, mean = np.empty((n_channels, _SPAN, length)), np.empty(length)
    for s in range(len(steps)):
        for channel in range(n_channels):
            mean[:] = 0.0
            for k in range(_SPAN):
                for t in range(length):
                    points[channel, k, t] = values[channel, min(max(t + (k - _SPAN // 2) * steps[s], 0), length - 1)]
                    mean[t] += points[channel, k, t] / _SPAN
            for k in range(_SPAN):
                for t in range(length):
                    points[channel, k, t] = (points[channel, k, t] - mean[t]) / 3
        for p in range(len(triples)):
            own = points[channels[s, p]]
            first, second, third = own[triples[p, 0]], own[triples[p, 1]], own[triples[p, 2]]
            for place in range(_N_LEVELS):
                level, count = levels[s, p, place], 0
                for t in range(length):
                    count += first[t] + second[t] + third[t] > level
                found[s, p, place] = count / length
