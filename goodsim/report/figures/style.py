"""The look of every figure: a column or a page wide, embedded fonts, and a fixed colour for each method."""

import colorsys
import io
import warnings
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation, Transform

from goodsim.report.results import Results
from goodsim.report.tables.render import file_name

COLUMN_WIDTH = 3.4  # inches
PAGE_WIDTH = 2 * COLUMN_WIDTH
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
#: The rest are from Paul Tol's other schemes. So many colours are not all safe, so methods also differ in shape.
_METHOD_COLOURS = {
    "ki": COLOURS[0], "sllc": COLOURS[1], "lmnn": COLOURS[2], "itml": COLOURS[3], "gesl": COLOURS[4],
    "levenshtein": COLOURS[5], "ngram-logistic": COLOURS[6], "stochastic": COLOURS[7], "gesl-mean": COLOURS[8],
    "gesl-ngrams": COLOURS[9], "ngram-sllc": COLOURS[10], "ngram-cosine": COLOURS[11],
    "levenshtein-pooled": "#004488", "gesl-pooled": "#CC3311", "gesl-mean-pooled": "#EE99AA",
    "ngram-pruned": "#117733", "logistic": "#555555", "nystroem": "#AA4499", "boosting": "#997700",
    "majority": "#BBBBBB", "rbf-svm": COLOURS[6],  # it takes vectors, so it never meets the n-grams' black
}  # fmt: skip
_MARKERS = "os^Dv<P>Xp*hHd"
_DASHES = ("--", ":", "-.", (0, (6, 1.5, 1, 1.5, 1, 1.5)))
_GOLDEN_TURN = 0.381966  # of the circle of hues: no later hue meets an earlier one
STYLE: Any = {
    "font.size": 7, "axes.titlesize": 7, "figure.titlesize": 8, "legend.frameon": False, "lines.linewidth": 1.1,
    "lines.markersize": 2.5, "axes.spines.top": False, "axes.spines.right": False, "axes.linewidth": 0.6,
    "xtick.major.size": 2.5, "ytick.major.size": 2.5, "xtick.major.width": 0.6, "ytick.major.width": 0.6,
    "xtick.major.pad": 2, "ytick.major.pad": 2, "pdf.fonttype": 42, "savefig.dpi": 220,
}  # fmt: skip
NOTE_STYLE: Any = {"fontsize": 6, "color": "0.3"}
STEP_ASIDE = 0.04  # inches


def method_colour(results: Results, method: str) -> str:
    """A built-in method has one colour everywhere. Others take the colours that the experiment leaves free."""
    if method in _METHOD_COLOURS:
        return _METHOD_COLOURS[method]
    # The main runs choose first, since their methods share a figure.
    methods = list(dict.fromkeys([*results.main["method"].unique(), *results.runs["method"].unique()]))
    free = [colour for colour in COLOURS if colour not in map(_METHOD_COLOURS.get, methods)]
    place = [name for name in methods if name not in _METHOD_COLOURS].index(method)
    return free[place] if place < len(free) else to_hex(colorsys.hsv_to_rgb(place * _GOLDEN_TURN % 1, 0.75, 0.5))


def marker(place: int) -> str:
    return _MARKERS[place % len(_MARKERS)]


def dashes(place: int) -> Any:
    """The first line is solid."""
    return _DASHES[(place - 1) % len(_DASHES)] if place else "-"


def aside(axis: Axes, steps: float) -> Transform:
    """Moves a point to the right on paper, by most of a marker a step, so that it hides no other."""
    return axis.transData + ScaledTranslation(steps * STEP_ASIDE, 0, axis.figure.dpi_scale_trans)


def legend_keys(*axes: Axes) -> dict[str, Any]:
    return {label: key for axis in axes for key, label in zip(*axis.get_legend_handles_labels(), strict=True)}


def new_figure(
    n_panels: int = 1,
    *,
    n_columns: int = 2,
    width: float = COLUMN_WIDTH,
    height: float = 1.6,
    extra: float = 0.7,
    **options: Any,
) -> tuple[Figure, list[Axes]]:
    """Each row of panels is `height` inches high, with `extra` for the title."""
    n_columns = min(n_columns, n_panels)
    n_rows = -(-n_panels // n_columns)
    figure = Figure((width, extra + height * n_rows), layout="constrained")
    axes = list(figure.subplots(n_rows, n_columns, squeeze=False, **options).flat)
    for spare in axes[n_panels:]:
        spare.remove()
    return figure, axes[:n_panels]


def plain(text: object) -> str:
    """Users' text as a label: not mathematics, and not hidden from a legend by a leading underscore."""
    escaped = str(text).replace("$", r"\$")
    return " " + escaped if escaped.startswith("_") else escaped


def _unlog_empty_axes(figure: Figure) -> None:
    """A log axis cannot be drawn without a finite value, as when no seed reaches its target error."""
    for axis in figure.axes:
        if axis.get_xscale() == "log" and axis.get_xlim()[0] <= 0:
            axis.set_xscale("linear")
        if axis.get_yscale() == "log" and axis.get_ylim()[0] <= 0:
            axis.set_yscale("linear")


def save(figure: Figure, folder: Path, name: str) -> None:
    _unlog_empty_axes(figure)
    with warnings.catch_warnings():
        warnings.filterwarnings("once", "Glyph .* missing")
        if engine := figure.get_layout_engine():  # the slowest part of drawing, so once for both files
            engine.execute(figure)
            figure.set_layout_engine(None)
        # Without dates, equal records give equal files.
        figure.savefig(pdf := io.BytesIO(), format="pdf", metadata={"CreationDate": None})
        # On a full disk, matplotlib's PDF writer hides the cause behind an error of its own.
        (folder / f"{file_name(name)}.pdf").write_bytes(pdf.getvalue())
        figure.savefig(folder / f"{file_name(name)}.png")
