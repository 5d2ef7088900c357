"""Where a panel puts a count: on a log scale, with a place of its own for 0 and a strip for methods without one."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator
from scipy.optimize import isotonic_regression

from goodsim.report.figures.style import LEAST_RATIO, STEP_ASIDE, round_ticks, tick_text
from goodsim.support.arrays import Floats

UNCOUNTED = "n/a"
# In widths of the log scale.
_MARGIN, _ZERO, _GAP, _SLOT = 0.1, 0.12, 0.08, 0.08


@dataclass(frozen=True)
class PanelScale:
    low: float
    high: float
    has_zero: bool
    n_uncounted: int

    @classmethod
    def of(cls, counts: list[float], n_uncounted: int) -> Self:
        positive = [count for count in counts if count > 0] or [1]
        ratio = max(positive) / min(positive)
        room = max(ratio**_MARGIN, 1.01 * np.sqrt(LEAST_RATIO / ratio))
        return cls(min(positive) / room, max(positive) * room, 0 in counts, n_uncounted)

    def place(self, count: float) -> float:
        return count if count > 0 else self._at(-_ZERO)

    def slot(self, number: float) -> float:
        """In the strip, counting from 0."""
        return self._at(1 + _GAP + _SLOT * (number + 0.75))

    @property
    def limits(self) -> tuple[float, float]:
        return self._at(-2 * _ZERO * self.has_zero), self.slot(
            self.n_uncounted - 0.25
        ) if self.n_uncounted else self.high

    def steps_aside(self, places: list[float], width: float) -> Floats:
        """The least moves that leave a step between any two points, in a panel `width` inches wide."""
        if not places:
            return np.zeros(0)
        left, right = self.limits
        wanted = np.log(places) / np.log(right / left) * width / STEP_ASIDE
        order = np.argsort(wanted, kind="stable")
        packed, moves = wanted[order] - np.arange(len(places)), np.zeros(len(places))
        moves[order] = isotonic_regression(packed).x - packed
        return moves

    def draw(self, axis: Axes, most_ticks: int) -> None:
        ticks = {tick: tick_text(tick) for tick in round_ticks(self.low, self.high, most_ticks)}
        if self.has_zero:
            ticks[self.place(0)] = "0"
        if self.n_uncounted:
            axis.axvspan(self._at(1 + _GAP), self.limits[1], color="0.94", linewidth=0, zorder=0)
            ticks[self.slot((self.n_uncounted - 1) / 2)] = UNCOUNTED
        axis.set(xscale="log", xlim=self.limits)
        axis.set_xticks(list(ticks), list(ticks.values()))
        axis.xaxis.set_minor_locator(NullLocator())
        axis.spines["bottom"].set_bounds(self.low, self.high)

    def _at(self, share: float) -> float:
        return float(self.low * (self.high / self.low) ** share)
