"""A panel for each data set, with each method's score against its size and cost, or else by itself."""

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

from goodsim.report.figures.marks import mark
from goodsim.report.figures.style import (
    COLUMN_WIDTH,
    LEAST_RATIO,
    MARKER_SIZE,
    PAGE_WIDTH,
    STEP_ASIDE,
    aside,
    figure_width,
    finish,
    marker,
    most_abreast,
    n_abreast,
    new_figure,
    plain,
    room_in,
    round_ticks,
    scaled,
    text_width,
    tick_text,
    wrapped,
)
from goodsim.report.results import Results
from goodsim.report.statistics.scores import Score, by_dataset
from goodsim.report.tables.names import method_name
from goodsim.support.arrays import Floats

_TALLEST = 7.9  # inches of panels and legend on one page
_MOST_LARGE = 12  # panels; more are lower
_SIZE, _COST = "n_landmarks", "kernel_evaluations"
_TAIL: dict[str, Any] = {"linestyle": ":", "linewidth": 0.7, "marker": "|", "markevery": [1], "markersize": 4}
_FLOOR: dict[str, Any] = {"color": "0.65", "linewidth": 0.7, "linestyle": "--"}
_WITH_KPCA, _FLAGGED = "cost with kernel PCA", "flagged in the tables"
_KEYS = {
    _WITH_KPCA: Line2D([], [], color="0.3", linestyle=":", linewidth=0.7),
    "baseline": Line2D([], [], **_FLOOR),
    _FLAGGED: Line2D([], [], color="0.3", linestyle="", marker="o", markersize=4, fillstyle="none"),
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
        right = self.slot(self.n_uncounted - 0.25) if self.n_uncounted else self.high
        return self._at(-2 * _ZERO * self.has_zero), right

    def steps_aside(self, places: list[float], width: float) -> Floats:
        """The least moves that leave a step between any two points, in a panel `width` inches wide."""
        if not places:
            return np.zeros(0)
        left, right = self.limits
        wanted = np.log(places) / np.log(right / left) * width / STEP_ASIDE
        order = np.argsort(wanted, kind="stable")
        packed, moves = wanted[order] - np.arange(len(places)), np.zeros(len(places))
        first = np.log(left) / np.log(right / left) * width / STEP_ASIDE + 0.5
        last = first + width / STEP_ASIDE - len(places)
        moves[order] = isotonic_regression(packed).x.clip(first, max(first, last)) - packed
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


def _has_counts(panel: list[Score]) -> bool:
    return any(not isnan(score.mean(_SIZE)) for score in panel)


def _pages(name: str, panels: list[list[Score]], n_most: int) -> Iterator[tuple[str, list[list[Score]]]]:
    """More panels than fit on a page go to further figures."""
    n_pages = -(-len(panels) // max(1, n_most))
    for page, places in enumerate(np.array_split(range(len(panels)), n_pages), 1):
        yield name + f"-{page}" * (page > 1), [panels[place] for place in places]


def _styles(results: Results, drawn: list[Score]) -> dict[Score, tuple[str, dict[str, Any]]]:
    """Each score's name and mark. The further classifiers of a method keep its colour, and take other markers."""
    found, shapes = {}, dict[str, dict[str, str]]()
    for score in drawn:
        style, used = mark(results, score.method), shapes.setdefault(score.method, {})
        free = (shape for shape in (style["marker"], *map(marker, range(len(used) + 1))) if shape not in used.values())
        shape = used.get(score.classifier) or used.setdefault(score.classifier, next(free, "o"))
        found[score] = plain(method_name(results, score, drawn)), style | {"marker": shape}
    return found


def sparsity_figure(results: Results) -> Iterator[tuple[str, Figure]]:
    """Each score is a point with its interval, at its mean number of landmarks."""
    if not (panels := list(filter(_has_counts, _panel_scores(results)))):
        return
    styles = _styles(results, [score for panel in panels for score in panel if not score.is_largest_class])
    usual_width, height = (COLUMN_WIDTH, 2.1) if len(panels) == 1 else (PAGE_WIDTH, 1.5)
    legend = scaled(0.25) * len({name for name, _ in styles.values()}) / figure_width(usual_width)
    height = 1.2 if len(panels) > _MOST_LARGE else height
    narrowest = max(1.5, 0.55 + 1.7 * STEP_ASIDE * max(sum(score in styles for score in panel) for panel in panels))
    n_most = most_abreast(figure_width(usual_width), narrowest) * int((_TALLEST - legend) / scaled(height))
    for name, page in _pages("accuracy-sparsity", panels, n_most):
        figure, axes = new_figure(len(page), usual_width=usual_width, narrowest=narrowest, height=height)
        drawn, used = [score for panel in page for score in panel if score in styles], set()
        for axis, panel in zip(axes, page, strict=True):
            used |= _draw_points(axis, {score: styles[score][1] for score in panel if score in styles})
            used |= _frame(results, axis, panel)
        for axis in axes[-n_abreast(axes[0]) :]:
            axis.set_xlabel("landmarks")
        figure.supylabel(plain(results.metric.axis_label))
        named = [styles[score] for score in drawn]
        keys = {label: Line2D([], [], linestyle="", markersize=4, **style) for label, style in named}
        keys |= {label: key for label, key in _KEYS.items() if label in used}
        title = f"Test {results.metric.phrase} against the number of landmarks"
        finish(figure, title, keys, _note(results, drawn, used))
        yield name, figure


def scores_figure(results: Results) -> Iterator[tuple[str, Figure]]:
    """Where no method has landmarks, each has a line with its score and interval."""
    if not (panels := [panel for panel in _panel_scores(results) if not _has_counts(panel)]):
        return
    styles = _styles(results, [score for panel in panels for score in panel])
    usual_width = COLUMN_WIDTH if len(panels) == 1 else PAGE_WIDTH
    names = {score: wrapped(name, scaled(1.6)) for score, (name, _) in styles.items()}
    narrowest = 1.5 + max(map(text_width, names.values())) / scaled(1)
    n_lines = max(len(name.splitlines()) for name in names.values()) * max(map(len, panels))
    height = 0.45 + 0.14 * n_lines
    n_most = most_abreast(figure_width(usual_width), narrowest) * int(_TALLEST / scaled(height))
    for name, page in _pages("scores", panels, n_most):
        figure, axes = new_figure(len(page), usual_width=usual_width, narrowest=narrowest, height=height)
        for axis, panel in zip(axes, page, strict=True):
            for row, score in enumerate(panel):
                unit, style = score.metric.scale, styles[score][1]
                axis.plot(unit * np.array(score.interval), [row] * 2, color=style["color"], linewidth=0.8)
                face = "white" if score.trouble else style["color"]
                axis.plot(unit * score.value, row, markersize=MARKER_SIZE, mew=0.6, mfc=face, **style)
            axis.set_yticks(range(len(panel)), [names[score] for score in panel])
            title = wrapped(plain(results.label("datasets", panel[0].dataset)), scaled(1.4))
            axis.set(ylim=(len(panel) - 0.5, -0.5), title=title)
            axis.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
            axis.grid(color="0.9", linewidth=0.4)
        for axis in axes[-n_abreast(axes[0]) :]:
            axis.set_xlabel(wrapped(plain(results.metric.axis_label), scaled(1.4)))
        drawn = [score for panel in page for score in panel]
        keys = {_FLAGGED: _KEYS[_FLAGGED]} if any(score.trouble for score in drawn) else {}
        finish(figure, f"Test {results.metric.phrase} of each method", keys, _note(results, drawn, set()))
        yield name, figure


def _draw_points(axis: Axes, points: dict[Score, dict[str, Any]]) -> set[str]:
    """Returns the keys that the legend needs for them."""
    width = room_in(axis) - scaled(0.1)  # too little only parts the points further
    uncounted = [score for score in points if isnan(score.mean(_SIZE))]
    costs = {score: cost for score in points if (cost := score.mean(_COST)) > score.mean(_SIZE)}
    scale = PanelScale.of([*(score.mean(_SIZE) for score in points), *costs.values()], len(uncounted))
    scale.draw(axis, most_ticks=3 if width < scaled(1.1) else 4 if width < scaled(1.6) else 5)
    places = [
        scale.slot(uncounted.index(score)) if score in uncounted else scale.place(score.mean(_SIZE)) for score in points
    ]
    used = {UNCOUNTED} if uncounted else set()
    for (score, style), place, steps in zip(points.items(), places, scale.steps_aside(places, width), strict=True):
        unit, colour, beside = score.metric.scale, style["color"], aside(axis, steps)
        level, face = unit * score.value, "white" if score.trouble else colour
        axis.plot([place] * 2, unit * np.array(score.interval), color=colour, linewidth=0.6, transform=beside)
        axis.plot(place, level, markersize=MARKER_SIZE, mew=0.6, mfc=face, zorder=3, transform=beside, **style)
        if score in costs:
            axis.plot([place, costs[score]], [level] * 2, color=colour, **_TAIL)
            used.add(_WITH_KPCA)
        if score.trouble:
            used.add(_FLAGGED)
        if abs(steps) > 0.01 and score not in uncounted:
            axis.vlines(place, 0, 0.06, color=colour, linewidth=0.8, transform=axis.get_xaxis_transform())
            used.add("aside")
    return used


def _frame(results: Results, axis: Axes, panel: list[Score]) -> set[str]:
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
    title = wrapped(plain(results.label("datasets", panel[0].dataset)), room_in(axis))
    for score in panel:
        if score.is_largest_class:
            title += f"\n(baseline: {metric.text(score.value)})"
            used.add("guess")
            if low - margin < score.value < high + margin:
                axis.axhline(metric.scale * score.value, zorder=1, **_FLOOR)
                used.add("baseline")
    axis.set_title(title)
    return used


def _note(results: Results, drawn: list[Score], used: set[str]) -> str:
    has_interval = [not isnan(score.interval[0]) for score in drawn]
    sentences = {
        "Bars are 95% intervals; the tables have the paired differences.": any(has_interval),
        "Where there is no bar, the splits give no interval.": not all(has_interval),
        "A dotted line ends at all the kernel evaluations for one prediction.": _WITH_KPCA in used,
        f"{UNCOUNTED}: methods without this count.": UNCOUNTED in used,
        f"The baseline answers the {results.guess}.": "guess" in used,
        "Points of nearly equal count are moved apart, and ticks on the axis mark their counts.": "aside" in used,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)
