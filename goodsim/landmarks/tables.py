"""What the families of tables share: a similarity is a product over the user's columns, so each has an exact effect."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.columns.frames import as_table
from goodsim.landmarks.family import Family
from goodsim.landmarks.shapley import shares
from goodsim.support.arrays import Floats, Ints, row_blocks, shuffled

_MOST_ROWS, _CACHED = 5000, 1 << 16


class TableFamily(Family):
    kinds = ("vectors",)
    columns: ColumnEncoder
    #: Landmarks × columns: each factor's mean, and each column's share in what the landmark does to the rows.
    means: Floats
    attention: Floats
    #: Each column's mean absolute Shapley value, as in `pushes`.
    effects: Floats
    #: Whether those three are of the training rows. Models of earlier releases were stored without.
    knows_training = False

    def read(self, owner: Any, X: Any, *, fitting: bool) -> Any:
        return as_table(owner, X, reset=fitting)

    def factors(self, rows: Floats) -> Iterator[tuple[Ints, Floats]]:
        """For each landmark, the places of distinct columns of the user's, and their factors: columns × rows."""
        raise NotImplementedError

    def summarise(self, rows: Floats, *, are_training: bool = False) -> None:
        if self.knows_training:
            return
        rows = rows if len(rows) <= _MOST_ROWS else rows[shuffled(len(rows), 0)[:_MOST_ROWS]]
        totals, sizes = np.zeros((2, len(self.function.weights), len(self.columns.features)))
        named = np.zeros(totals.shape, bool)
        for block in row_blocks(*rows.shape, _CACHED):
            for j, (columns, factors) in enumerate(self.factors(rows[block])):
                totals[j, columns] += factors.sum(axis=1)
                named[j, columns] = True
        self.means = np.where(named, totals / len(rows), 1)
        self.effects = np.abs(self.shapley_values(rows, self.pushes(), sizes)).mean(axis=(0, 2))
        self.attention = sizes / np.maximum(sizes.sum(axis=1, keepdims=True), np.finfo(float).tiny)
        self.knows_training = are_training

    def shapley_values(self, rows: Floats, weights: Floats, sizes: Floats | None = None) -> Floats:
        """Rows × columns × outputs. `sizes`, landmarks × columns, gains the absolute shares in each similarity."""
        values = np.empty((len(rows), len(self.columns.features), weights.shape[1]))
        for block in row_blocks(*rows.shape, _CACHED):
            total = np.zeros(values[block].shape[::-1])
            for j, (columns, factors) in enumerate(self.factors(rows[block])):
                found = shares(factors, self.means[j, columns])
                for output in np.flatnonzero(weights[j]):
                    total[output, columns] += weights[j, output] * found
                if sizes is not None:
                    sizes[j, columns] += np.abs(found).sum(axis=1)
            values[block] = total.T
        return values
