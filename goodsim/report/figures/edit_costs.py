"""A learned matrix of edit costs, as a heat map."""

from collections.abc import Iterator
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from goodsim.report.figures.footer import add_footer, text_width, wrapped
from goodsim.report.figures.style import COLUMN_WIDTH, PAGE_WIDTH, new_figure, plain
from goodsim.report.results import Results

_LABEL_SIZE = 6.5
_CELL, _COLOUR_BAR = 0.115, 0.95  # inches; the bar's includes the margins
#: The palest part is left out, so that a small cost differs from a blank cell.
_SHADES = ListedColormap(mpl.colormaps["YlGnBu"](np.linspace(0.12, 1, 64)))
_NOTE = (
    "The first split, and its commonest symbols. From (none) is an insertion, and to (none) a deletion. "
    "A blank cell's cost rounds to 0."
)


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
