"""Logarithmic axes whose ticks are few, round and written out."""

from itertools import count

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import NullLocator

#: An axis whose ends are this far apart has at least two round ticks.
LEAST_RATIO = 5
_STEPS = ((1, 2, 5), (1, 3), (1,))


def round_ticks(low: float, high: float, most: int) -> list[float]:
    """The closest round numbers of which at most `most` lie between two positive ends."""
    powers = range(int(np.floor(np.log10(low))), int(np.ceil(np.log10(high))) + 1)
    for steps in _STEPS:
        ticks = [tick for power in powers for step in steps if low <= (tick := step * 10.0**power) <= high]
        if len(ticks) <= most - (2 in steps):  # 1 and 2 stand close
            return ticks
    return next(ticks[::stride] for stride in count(2) if len(ticks[::stride]) <= most)


def tick_text(value: float) -> str:
    """Round thousands are short, as in 10k and 2M, so that their labels fit a narrow panel."""
    for unit, letter in ((1e6, "M"), (1e3, "k")):
        if unit <= value < 1000 * unit and value % (unit / 10) == 0:
            return f"{value / unit:g}{letter}"
    return f"{value:g}"


def label_ticks(axis: Axis, ticks: list[float]) -> None:
    axis.set_ticks(ticks, [tick_text(tick) for tick in ticks])
    axis.set_minor_locator(NullLocator())


def label_round_ticks(axis: Axis, most: int) -> None:
    """For a log axis that has its data. A narrow one is widened, and one without a finite value is left alone."""
    low, high = axis.get_view_interval()
    if low > 0 and np.isfinite(axis.get_minpos()):
        room = max(1, np.sqrt(LEAST_RATIO * low / high))
        axis.set_view_interval(low / room, high * room)
        label_ticks(axis, round_ticks(low / room, high * room, most))
