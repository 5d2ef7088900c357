"""Propose shapelets: random stretches of the series that are fitted worst, and neighbours of good stretches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from goodsim.landmarks.pieces.shapelets import Shapelet, best_starts, joined
from goodsim.landmarks.pieces.source import worst_fitted
from goodsim.landmarks.weights import WeightFit
from goodsim.support.arrays import Floats, Ints

_FEWEST_POINTS, _MOST_POINTS, _N_STRETCHES, _N_MUTANTS, _TIED = 3, 12, 100, 50, 0.1
#: A shapelet's reach takes in one of these shares of the series.
_SHARES = (0.25, 0.5, 0.9)


class Key(NamedTuple):
    row: int
    channel: int
    start: int
    n_points: int
    step: int
    at_start: bool
    at_end: bool
    any_level: bool


class ShapeletSource:
    def __init__(self, items: Sequence[Floats], rng: np.random.Generator) -> None:
        self.items, self.rng = items, rng
        self.values, self.starts = joined(items)

    def propose(self, fit: WeightFit, parents: Sequence[Key]) -> list[Key]:
        keys = [self._stretch(row) for row in worst_fitted(fit, _N_STRETCHES, self.rng).tolist()]
        if parents:
            keys += [self._mutant(parents[at]) for at in self.rng.integers(len(parents), size=_N_MUTANTS)]
        return keys

    def _stretch(self, row: int) -> Key:
        (length, n_channels), (channel, start, size, spread, tie, level) = self.items[row].shape, self.rng.random(6)
        n_points = min(length, _FEWEST_POINTS + int(size * (_MOST_POINTS + 1 - _FEWEST_POINTS)))
        step = int(max(1, length / n_points) ** spread)
        start *= length - (n_points - 1) * step
        ties = bool(tie < _TIED), bool(tie > 1 - _TIED), bool(level < 0.5 and n_points > 1)
        return self._inside(Key(row, int(channel * n_channels), int(start), n_points, step, *ties))

    def _mutant(self, key: Key) -> Key:
        shift, growth = self.rng.integers(-2, 3, size=2).tolist()
        most = min(_MOST_POINTS, (len(self.items[key.row]) - 1) // key.step + 1)
        n_points = min(most, max(_FEWEST_POINTS, key.n_points + growth))
        return self._inside(key._replace(start=key.start + shift * key.step, n_points=n_points))

    def _inside(self, key: Key) -> Key:
        last = len(self.items[key.row]) - (key.n_points - 1) * key.step - 1
        return key._replace(start=0 if key.at_start else last if key.at_end else min(max(key.start, 0), last))

    def distances(self, keys: Sequence[Key]) -> Floats:
        return best_starts([self.piece(key, 1) for key in keys], self.values, self.starts)[0]

    def reaches(self, keys: Sequence[Key], distances: Floats) -> tuple[Ints, Floats]:
        ordered, n_within = np.sort(distances, axis=1), np.isfinite(distances).sum(axis=1)
        reaches = np.take_along_axis(ordered, np.outer(n_within, _SHARES).astype(int), axis=1)
        owners, which = np.nonzero(reaches > 0)
        return owners, reaches[owners, which]

    def cost(self, key: Key) -> float:
        return 0.0

    def piece(self, key: Key, reach: float) -> Shapelet:
        points = self.items[key.row][key.start :: key.step, key.channel][: key.n_points].copy()
        return Shapelet(points, reach, key.at_start, key.at_end, key.channel, key.step, key.any_level)
