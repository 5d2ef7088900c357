"""A panel for each data set, with each method's score against its size and cost."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import isnan
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator
from scipy.optimize import isotonic_regression

from goodsim.report.figures.style import (
    COLUMN_WIDTH,
    LEAST_RATIO,
    PAGE_WIDTH,
    STEP_ASIDE,
    add_footer,
    aside,
    marker,
    method_colour,
    new_figure,
    plain,
    round_ticks,
    tick_text,
    wrapped,
)
from goodsim.report.results import Results
from goodsim.report.statistics.scores import Score, by_dataset
from goodsim.report.tables.names import method_name
from goodsim.support.arrays import Floats

_CROWD = 6  # more methods than this need larger panels
_MOST_LARGE = 12  # panels; more must be small to fit on a page
_Y_LABELS = 0.4  # inches of a panel's width
_SIZE, _COST = "n_landmarks", "kernel_evaluations"
_TAIL: dict[str, Any] = {"linestyle": ":", "linewidth": 0.7, "marker": "|", "markevery": [1], "markersize": 4}
_FLOOR: dict[str, Any] = {"color": "0.65", "linewidth": 0.7, "linestyle": "--"}
_WITH_KPCA = "to the cost with its KPCA"
_KEYS = {
    _WITH_KPCA: Line2D([], [], color="0.3", linestyle=":", linewidth=0.7),
    "commonest training class": Line2D([], [], **_FLOOR),
    "mean": Line2D([], [], **_FLOOR),
    "flagged in the tables": Line2D([], [], color="0.3", linestyle="", marker="o", markersize=4, fillstyle="none"),
}
UNCOUNTED = "n/a"
# In widths of the log scale.
_MARGIN, _ZERO, _GAP, _SLOT = 0.1, 0.12, 0.08, 0.08


@dataclass(frozen=True)
class PanelScale:
    """Where a panel puts a count: on a log scale, with a place for 0 and a strip for methods without one."""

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


def _panel_scores(results: Results) -> list[list[Score]]:
    """k-NN keeps every training row, so it is shown only for a method that has no other classifier."""
    panels = []
    for rivals in by_dataset(results).values():
        sparse = {score.method for score in rivals if score.classifier != "knn"}
        shown = (score for score in rivals if score.classifier != "knn" or score.method not in sparse)
        panels.append([score for score in shown if len(score.values)])
    return [panel for panel in panels if panel]


def sparsity_figure(results: Results) -> Iterator[tuple[str, Figure]]:
    """Each score is a point with its interval, at its mean number of landmarks."""
    if not (panels := _panel_scores(results)):
        return
    drawn = [score for panel in panels for score in panel if not score.is_largest_class]
    names = {score: plain(method_name(results, score, drawn)) for score in drawn}
    styles: dict[str, dict[str, Any]] = {}
    for score, name in names.items():
        if name not in styles:
            styles[name] = {"color": method_colour(results, score.method), "marker": marker(len(styles))}
    n_columns, width, height = _grid(panels)
    figure, axes = new_figure(len(panels), n_columns=n_columns, width=width, height=height, extra=0.2)
    used = set()
    for axis, panel in zip(axes, panels, strict=True):
        points = {score: styles[names[score]] for score in panel if score in names}
        used |= _draw_points(axis, points, width / n_columns - _Y_LABELS)
        used |= _frame(results, axis, panel, width / n_columns - _Y_LABELS)
    for axis in axes[-n_columns:]:
        axis.set_xlabel("landmarks")
    figure.supylabel(plain(results.metric.axis_label), fontsize=7)
    keys = {name: Line2D([], [], linestyle="", markersize=4, **style) for name, style in styles.items()}
    keys |= {label: key for label, key in _KEYS.items() if label in used}
    add_footer(figure, keys, _note(drawn, used))
    yield "accuracy-sparsity", figure


def _grid(panels: list[list[Score]]) -> tuple[int, float, float]:
    """Panels abreast, the figure's width and a row's height."""
    is_crowded = max(sum(not score.is_largest_class for score in panel) for panel in panels) > _CROWD
    if len(panels) == 1:
        return 1, COLUMN_WIDTH, 2.1
    if len(panels) > _MOST_LARGE:
        return 4, PAGE_WIDTH, 1.2
    if len(panels) <= 3 or is_crowded:
        return min(3, len(panels)), PAGE_WIDTH, 1.9
    return 3 if len(panels) in (5, 6, 9) else 4, PAGE_WIDTH, 1.6


def _draw_points(axis: Axes, points: dict[Score, dict[str, Any]], width: float) -> set[str]:
    """Returns the keys that the legend needs for them."""
    uncounted = [score for score in points if isnan(score.mean(_SIZE))]
    costs = {score: cost for score in points if (cost := score.mean(_COST)) > score.mean(_SIZE)}
    scale = PanelScale.of([*(score.mean(_SIZE) for score in points), *costs.values()], len(uncounted))
    scale.draw(axis, most_ticks=4 if width < 1.6 else 5)
    places = [
        scale.slot(uncounted.index(score)) if score in uncounted else scale.place(score.mean(_SIZE)) for score in points
    ]
    used = set()
    for (score, style), place, steps in zip(points.items(), places, scale.steps_aside(places, width), strict=True):
        unit, colour, beside = score.metric.scale, style["color"], aside(axis, steps)
        level, face = unit * score.value, "white" if score.trouble else colour
        axis.plot([place] * 2, unit * np.array(score.interval), color=colour, linewidth=0.6, transform=beside)
        axis.plot(place, level, markersize=3.8, mew=0.6, mfc=face, zorder=3, transform=beside, **style)
        if score in costs:
            axis.plot([place, costs[score]], [level] * 2, color=colour, **_TAIL)
            used.add(_WITH_KPCA)
        if score.trouble:
            used.add("flagged in the tables")
        if steps:
            used.add("aside")
    return used


def _frame(results: Results, axis: Axes, panel: list[Score], width: float) -> set[str]:
    """The range is that of the methods that learn. The largest class and the start of a path would flatten them."""
    metric, used = panel[0].metric, set()
    learners = [score for score in panel if not score.is_largest_class] or panel
    ends = [end for score in learners for end in (score.value, *score.interval)]
    low, high = np.nanmin(ends), np.nanmax(ends)
    margin = max(0.08 * (high - low), 0.002 * (metric.is_share or max(abs(low), abs(high)) or 1))
    axis.set_ylim(metric.scale * (low - margin), metric.scale * min(high + margin, metric.limits[1] + margin / 2))
    axis.yaxis.set_inverted(False)  # an error's scale is negative
    axis.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], min_n_ticks=3))
    axis.grid(axis="y", color="0.9", linewidth=0.4)
    axis.set_axisbelow(True)
    title = wrapped(plain(results.label("datasets", panel[0].dataset)), width, 7)
    for score in panel:
        if score.is_largest_class:
            guess = results.guess
            title += f"\n({guess}: {metric.text(score.value)})"
            if low - margin < score.value < high + margin:
                axis.axhline(metric.scale * score.value, zorder=1, **_FLOOR)
                used.add(results.guess)
    axis.set_title(title, pad=3)
    return used


def _note(drawn: list[Score], used: set[str]) -> str:
    has_interval = [not isnan(score.interval[0]) for score in drawn]
    sentences = {
        "Bars are 95% intervals; the tables have the paired differences.": any(has_interval),
        "Where there is no bar, the splits give no interval.": not all(has_interval),
        "A dotted line ends at all the kernel evaluations for one prediction.": _WITH_KPCA in used,
        f"{UNCOUNTED}: methods without this count.": any(isnan(score.mean(_SIZE)) for score in drawn),
        "Points of equal or nearly equal count are moved slightly apart.": "aside" in used,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)
