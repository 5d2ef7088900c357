"""The look of every figure: one column wide, embedded fonts, and a fixed colour-blind-safe colour for each method."""

import warnings
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from goodsim.report.results import Results

COLUMN_WIDTH = 3.4  # inches
#: Okabe and Ito's palette without its yellow, then five of Paul Tol's muted colours.
COLOURS = [
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#000000",
    "#332288",
    "#882255",
    "#999933",
    "#888888",
    "#44AA99",
]
_METHOD_COLOURS = {"ki": 0, "sllc": 1, "lmnn": 2, "itml": 3, "levenshtein": 5, "gesl": 4, "ngram-logistic": 6,
                   "stochastic": 7, "gesl-mean": 8, "gesl-ngrams": 9, "ngram-sllc": 10, "ngram-cosine": 11}  # fmt: skip
STYLE: Any = {
    "font.size": 7, "axes.titlesize": 7, "figure.titlesize": 8, "legend.frameon": False, "lines.linewidth": 1.1,
    "lines.markersize": 2.5, "axes.spines.top": False, "axes.spines.right": False, "axes.linewidth": 0.6,
    "pdf.fonttype": 42, "savefig.dpi": 220,
}  # fmt: skip


def method_colour(results: Results, method: str) -> str:
    """A built-in method has one colour everywhere. Others take the colours that the experiment leaves free."""
    if method in _METHOD_COLOURS:
        return COLOURS[_METHOD_COLOURS[method]]
    methods = list(results.runs["method"].unique())
    free = [colour for index, colour in enumerate(COLOURS) if index not in map(_METHOD_COLOURS.get, methods)]
    return free[[name for name in methods if name not in _METHOD_COLOURS].index(method) % len(free)]


def new_figure(
    n_panels: int = 1, *, height: float = 1.6, extra: float = 0.7, **options: Any
) -> tuple[Figure, list[Axes]]:
    """Panels two abreast, each row `height` inches high, with `extra` for the title and legend."""
    n_columns = min(2, n_panels)
    n_rows = -(-n_panels // n_columns)
    figure = Figure((COLUMN_WIDTH, extra + height * n_rows), layout="constrained")
    axes = list(figure.subplots(n_rows, n_columns, squeeze=False, **options).flat)
    for spare in axes[n_panels:]:
        spare.remove()
    return figure, axes[:n_panels]


def plain(text: object) -> str:
    """Users' text as a label: not mathematics, and not hidden from a legend by a leading underscore."""
    escaped = str(text).replace("$", r"\$")
    return " " + escaped if escaped.startswith("_") else escaped


def save(figure: Figure, folder: Path, name: str) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("once", "Glyph .* missing")
        # Without dates, equal records give equal files.
        figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
        figure.savefig(folder / f"{name}.png")
