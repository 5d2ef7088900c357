"""What a similarity has learnt: the test points in its map, and its edit costs as a heat map."""

from collections.abc import Iterator, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from goodsim.report.figures.style import (
    COLOURS,
    COLUMN_WIDTH,
    PAGE_WIDTH,
    figure_width,
    finish,
    new_figure,
    plain,
    room_in,
    scaled,
    text_width,
    wrapped,
)
from goodsim.report.results import Results

_NO_VARIANCE = 1e-4  # as a share
_CELL, _LEAST_CELL, _MARGINS = 0.125, 0.092, 0.32  # inches
#: The palest part is left out, so that a small cost differs from a blank cell.
_SHADES = ListedColormap(mpl.colormaps["YlGnBu"](np.linspace(0.12, 1, 64)))
_NOTE = "From (none) is an insertion, and to (none) a deletion. A blank cell's cost rounds to 0."


def map_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    """The first two principal components of each method's similarity map, on the first split's test points."""
    maps = [entry for entry in results.details if "map" in entry]
    for dataset in dict.fromkeys(entry["dataset"] for entry in maps):
        entries = [entry for entry in maps if entry["dataset"] == dataset]
        figure, axes = new_figure(len(entries), usual_width=COLUMN_WIDTH if len(entries) <= 6 else PAGE_WIDTH)
        keys: dict[str, Line2D] = {}
        for axis, entry in zip(axes, entries, strict=True):
            keys |= draw_map(axis, **entry["map"])
            axis.set_title(wrapped(plain(results.label("methods", entry["method"])), room_in(axis)))
        note = (
            "Test points of the first split, on the principal components (PC) of their similarities to training "
            "points, with each one's share of the variance. Classes that mix here may part in a later component."
        )
        flat = any(_is_flat(entry["map"]["variance"]) for entry in entries)
        note += " A map with only one component is a histogram." * flat
        finish(figure, f"{results.label('datasets', dataset)} in each similarity's map", keys, note)
        yield f"map-{dataset}", figure


def _is_flat(variance: Sequence[float]) -> bool:
    return len(variance) < 2 or bool(variance[1] < _NO_VARIANCE)


def draw_map(axis: Axes, points: Any, labels: Any, variance: Sequence[float]) -> dict[str, Line2D]:
    """Returns the classes' keys. Points on one line would hide each other, so those are counted."""
    points, labels, keys, is_flat = np.array(points), np.array(labels), {}, _is_flat(variance)
    for index, label in enumerate(np.unique(labels)):
        members, colour = points[labels == label], COLOURS[index % len(COLOURS)]
        style: Any = {"color": colour, "marker": "o+^xs"[index % 5], "linestyle": "", "fillstyle": "none"}
        keys[plain(f"class {label}")] = Line2D([], [], markersize=4.5, **style)
        if is_flat:
            edges = np.histogram_bin_edges(points[:, 0], 30)
            axis.stairs(np.histogram(members[:, 0], edges)[0], edges, color=colour, fill=True, alpha=0.7)
        else:
            size = 0.36 * mpl.rcParams["font.size"]
            axis.plot(*members.T, markersize=size, markeredgewidth=size / 6, **style)
    axis.set(xlabel=f"PC 1 ({variance[0]:.0%})", ylabel="points" if is_flat else f"PC 2 ({variance[1]:.0%})")
    if not is_flat:
        axis.set_yticks([])
        axis.set_aspect("equal", adjustable="datalim")
    axis.set_xticks([])  # a component's units mean nothing
    return keys


def edit_cost_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    for entry in results.details:
        if "costs" in entry:
            yield f"costs-{entry['dataset']}-{entry['method']}", edit_cost_figure(results, entry)


def edit_cost_figure(results: Results, entry: dict[str, Any]) -> Figure:
    """Where not all symbols can be named, those with the dearest edits stay."""
    symbols = np.array(["(none)", *(plain(symbol[:14]) for symbol in entry["costs"]["symbols"])])
    values, around = np.array(entry["costs"]["values"]), scaled(_MARGINS) + max(map(text_width, symbols))
    width = figure_width(float(np.clip(scaled(_CELL) * len(symbols) + around, COLUMN_WIDTH, PAGE_WIDTH)))
    is_lettered = max(map(len, symbols[1:]), default=1) == 1  # words need more room than letters
    n_most = max(2, int((width - around) / scaled(_LEAST_CELL if is_lettered else 1.12 * _LEAST_CELL)))
    kept = np.sort(np.r_[0, 1 + np.argsort(-(values.sum(axis=0) + values.sum(axis=1))[1:], kind="stable")][:n_most])
    figure = Figure((width, width + scaled(0.45)), layout="constrained")
    axis, edges = figure.subplots(), np.arange(len(kept) + 1) - 0.5
    costs = np.ma.masked_equal(values[np.ix_(kept, kept)], 0)
    image = axis.imshow(costs, cmap=_SHADES, vmin=0, vmax=costs.filled(0).max() or 1, interpolation="none")
    for lines in (axis.hlines, axis.vlines):
        lines(edges, edges[0], edges[-1], color="0.85", linewidth=0.3)
    axis.set_xticks(range(len(kept)), symbols[kept])
    for label in axis.get_xticklabels():
        label.set_rotation(90 if len(label.get_text()) > 1 else 0)
    axis.set_yticks(range(len(kept)), symbols[kept])
    axis.tick_params(length=0)
    axis.grid(visible=False)
    axis.spines[:].set_visible(False)
    axis.set(xlabel="to this symbol", ylabel="from this symbol")
    title = f"Edit costs on {results.label('datasets', entry['dataset'])}: {results.label('methods', entry['method'])}"
    bar: Any = {"location": "bottom", "shrink": 0.7, "aspect": 12 * width, "pad": 0.01, "ticks": MaxNLocator(5)}
    figure.colorbar(image, label="edit cost", **bar)
    which = f"the {len(kept) - 1} with the dearest edits among " * (len(kept) < len(symbols))
    finish(figure, title, note=f"The first split, and {which}its commonest symbols. {_NOTE}")
    return figure
