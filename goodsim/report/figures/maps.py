"""The test points in each similarity's map."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from goodsim.report.figures.footer import add_footer, wrapped
from goodsim.report.figures.style import COLOURS, COLUMN_WIDTH, new_figure, plain
from goodsim.report.results import Results

_NO_VARIANCE = 1e-4  # as a share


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
