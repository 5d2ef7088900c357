"""What the families of tables share: a similarity is a product over the user's columns, so each has an exact effect."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.columns.frames import as_table
from goodsim.explanations import MOST_REASONS, Legend, aligned, strongest
from goodsim.landmarks.family import Family
from goodsim.landmarks.shapley import shares
from goodsim.support.arrays import Floats, Ints, row_blocks, shuffled
from goodsim.support.figures import figure, signed

_MOST_ROWS, _CACHED = 5000, 1 << 16
_TINY = np.finfo(float).tiny
N_NAMED = 3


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

    @property
    def knows_effects(self) -> bool:
        return "effects" in vars(self)

    def summarise(self, rows: Floats, *, are_training: bool = False) -> None:
        if self.knows_training:
            return
        rows = rows if len(rows) <= _MOST_ROWS else rows[shuffled(len(rows), 0)[:_MOST_ROWS]]
        totals, sizes = np.zeros((2, len(self.function.weights), len(self.columns.features)))
        named = np.zeros(totals.shape, bool)
        for block in row_blocks(len(rows), rows.shape[1], _CACHED):
            for j, (columns, factors) in enumerate(self.factors(rows[block])):
                totals[j, columns] += factors.sum(axis=1)
                named[j, columns] = True
        self.means = np.where(named, totals / len(rows), 1)
        self.effects = np.abs(self.shapley_values(rows, self.pushes(), sizes)).mean(axis=(0, 2))
        # Landmarks may cancel each other in a column, so only the part that is left in the score counts.
        sizes *= self.effects / np.maximum(np.abs(self.pushes()).mean(axis=1) @ sizes, _TINY)
        self.attention = sizes / np.maximum(sizes.sum(axis=1, keepdims=True), _TINY)
        self.knows_training = are_training

    def shapley_values(self, rows: Floats, weights: Floats, sizes: Floats | None = None) -> Floats:
        """Rows × columns × outputs. `sizes`, landmarks × columns, gains the absolute shares in each similarity."""
        values = np.empty((len(rows), len(self.columns.features), weights.shape[1]))
        for block in row_blocks(len(rows), rows.shape[1], _CACHED):
            total = np.zeros(values[block].shape[::-1])
            for j, (columns, factors) in enumerate(self.factors(rows[block])):
                found = shares(factors, self.means[j, columns])
                for output in np.flatnonzero(weights[j]):
                    total[output, columns] += weights[j, output] * found
                if sizes is not None:
                    sizes[j, columns] += np.abs(found).sum(axis=1)
            values[block] = total.T
        return values

    def overview(self, score: str, unit: float, top: int) -> Iterator[str]:
        if not self.knows_effects:
            yield from ["An earlier release saved this model. Give a data file too, to see the columns' effects.", ""]
            return
        order, parts = strongest(self.effects, top), self.effects / (self.effects.sum() or 1)
        whose = "training rows" if self.knows_training else "rows given"
        yield f"The columns by their mean effect: how far each moves {score}, up or down, over the {whose}."
        rows = [[self.columns.features[k].name, figure(unit * self.effects[k], 3), f"{parts[k]:.0%}"] for k in order]
        if (n_others := len(parts) - len(order)) > 0:
            rows.append([f"({n_others} more)", "", f"{np.delete(parts, order).sum():.0%}"])
        yield from [*aligned([["column", "effect", "share"], *rows]), ""]

    def examples(self, rows: np.ndarray, X: np.ndarray, legend: Legend) -> list[tuple[int, str | None]]:
        """A row shows the columns that count most for the landmark."""
        self.summarise(rows)
        features, spans, found = self.columns.features, self.columns.spans, list[tuple[int, str | None]]()
        for row, attention in zip(self.nearest(rows), self.attention, strict=True):
            matrix = self.columns.encode(X[row : row + 1])
            values = {k: features[k].values(matrix[:, spans[k]]).item() for k in sorted(strongest(attention, N_NAMED))}
            found.append((row, ", ".join(f"{features[k].name}={features[k].shown(one)}" for k, one in values.items())))
        return found

    def reasons(self, rows: np.ndarray, legend: Legend, labels: list[Any], unit: float) -> list[str]:
        self.summarise(rows)
        names, sides, found = [one.name for one in self.columns.features], self.leanings(rows), [""] * len(rows)
        among = "" if self.knows_training else "among the rows given, "

        def cell(row: int, name: str) -> str:
            return f"{name}={text}" if (text := legend.cells(name)[row]) else f"{name} is missing"

        for side in np.unique(sides):
            own, weights = np.flatnonzero(sides == side), self.toward(side, unit)[:, None]
            opening = among + f"for {labels[side]}: " * (len(self.function.bias) > 1)
            for places in (own[block] for block in row_blocks(len(own), len(names))):
                for row, values in zip(places, self.shapley_values(rows[places], weights)[:, :, 0], strict=True):
                    first = strongest(np.abs(values), MOST_REASONS)
                    text = "; ".join(f"{cell(row, names[k])} ({signed(values[k])})" for k in first)
                    found[row] = opening + text if first else f"{among}no column sets it apart"
        return found
