"""What a similarity has learnt: the test points in its map, and its edit costs as a heat map."""

from collections.abc import Iterator
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from goodsim.report.figures.style import (
    COLOURS,
    COLUMN_WIDTH,
    PAGE_WIDTH,
    add_footer,
    new_figure,
    plain,
    text_width,
    wrapped,
)
from goodsim.report.results import Results

_NO_VARIANCE = 1e-4  # as a share
_LABEL_SIZE = 6.5
_CELL, _COLOUR_BAR = 0.115, 0.95  # inches; the bar's includes the margins
#: The palest part is left out, so that a small cost differs from a blank cell.
_SHADES = ListedColormap(mpl.colormaps["YlGnBu"](np.linspace(0.12, 1, 64)))
_NOTE = (
    "The first split, and its commonest symbols. From (none) is an insertion, and to (none) a deletion. "
    "A blank cell's cost rounds to 0."
)


def map_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    """The first two principal components of each method's similarity map, on the first split's test points."""
    maps = [entry for entry in results.details if "map" in entry]
    for dataset in dict.fromkeys(entry["dataset"] for entry in maps):
        entries = [entry for entry in maps if entry["dataset"] == dataset]
        n_columns = 2 if len(entries) <= 6 else 4
        width = n_columns / 2 * COLUMN_WIDTH
        figure, axes = new_figure(len(entries), n_columns=n_columns, width=width, height=1.7, extra=0.2)
        keys: dict[str, Line2D] = {}
        for axis, entry in zip(axes, entries, strict=True):
            keys |= _draw_map(axis, entry["map"])
            axis.set_title(wrapped(plain(results.label("methods", entry["method"])), COLUMN_WIDTH / 2 - 0.3, 7))
        figure.suptitle(wrapped(plain(f"{results.label('datasets', dataset)} in each similarity's map"), width, 8))
        note = (
            "Test points of the first split, on the principal components (PC) of their similarities to training "
            "points, with each one's share of the variance."
        )
        flat = " A map with only one component is a histogram." * any(_is_flat(entry["map"]) for entry in entries)
        add_footer(figure, keys, note + flat)
        yield f"map-{dataset}", figure


def _is_flat(stored: dict[str, Any]) -> bool:
    return bool(stored["variance"][1] < _NO_VARIANCE)


def _draw_map(axis: Axes, stored: dict[str, Any]) -> dict[str, Line2D]:
    """Returns the classes' keys. Points on one line would hide each other, so those are counted."""
    points, labels, keys = np.array(stored["points"]), np.array(stored["labels"]), {}
    for index, label in enumerate(np.unique(labels)):
        members, colour = points[labels == label], COLOURS[index % len(COLOURS)]
        style: Any = {"color": colour, "marker": "o+^x"[index % 4], "linestyle": "", "fillstyle": "none"}
        keys[plain(f"class {label}")] = Line2D([], [], markersize=4.5, **style)
        if _is_flat(stored):
            edges = np.histogram_bin_edges(points[:, 0], 30)
            axis.stairs(np.histogram(members[:, 0], edges)[0], edges, color=colour, fill=True, alpha=0.7)
        else:
            axis.plot(*members.T, markersize=2.6, markeredgewidth=0.4, **style)
    first, second = stored["variance"]
    axis.set(xlabel=f"PC 1 ({first:.0%})", ylabel="points" if _is_flat(stored) else f"PC 2 ({second:.0%})")
    if not _is_flat(stored):
        axis.set_yticks([])
        axis.set_aspect("equal", adjustable="datalim")
    axis.set_xticks([])  # a component's units mean nothing
    return keys


def edit_cost_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    for entry in results.details:
        if "costs" in entry:
            yield f"costs-{entry['dataset']}-{entry['method']}", edit_cost_figure(results, entry)


def edit_cost_figure(results: Results, entry: dict[str, Any]) -> Figure:
    symbols = ["(none)", *(plain(symbol[:14]) for symbol in entry["costs"]["symbols"])]
    labels = max(text_width(symbol, _LABEL_SIZE) for symbol in symbols)
    width = float(np.clip(_CELL * len(symbols) + labels + _COLOUR_BAR, COLUMN_WIDTH, PAGE_WIDTH))
    figure, (axis,) = new_figure(width=width, height=width - _COLOUR_BAR, extra=0.5)
    edges = np.arange(len(symbols) + 1) - 0.5
    costs = np.ma.masked_equal(entry["costs"]["values"], 0)
    image = axis.imshow(costs, cmap=_SHADES, vmin=0, vmax=costs.filled(0).max() or 1, interpolation="none")
    for lines in (axis.hlines, axis.vlines):
        lines(edges, edges[0], edges[-1], color="0.85", linewidth=0.3)
    size = min(_LABEL_SIZE, _LABEL_SIZE * (width - labels - _COLOUR_BAR) / (_CELL * len(symbols)))
    axis.set_xticks(range(len(symbols)), symbols, fontsize=size)
    for label in axis.get_xticklabels():
        label.set_rotation(90 if len(label.get_text()) > 1 else 0)
    axis.set_yticks(range(len(symbols)), symbols, fontsize=size)
    axis.tick_params(length=0)
    axis.spines[:].set_visible(False)
    axis.set(xlabel="to", ylabel="from")
    title = f"Edit costs on {results.label('datasets', entry['dataset'])}: {results.label('methods', entry['method'])}"
    figure.suptitle(wrapped(plain(title), width, 8))
    figure.colorbar(image, shrink=0.6, label="edit cost")
    add_footer(figure, note=_NOTE)
    return figure
