"""The look of every figure: a column or a page wide, embedded fonts, and a fixed colour for each method."""

import colorsys
import io
import warnings
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import NullLocator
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
#: An axis whose ends are this far apart has at least two round ticks.
LEAST_RATIO = 5
_STEPS = ((1, 2, 5), (1, 3), (1,))
_POINTS = 72  # in an inch
_EDGE = 0.08  # inches
_KEY_WIDTH = 3.8  # of a legend's key with the spaces around it, in ems
_LEGEND_LINE, _NOTE_LINE = 1.5, 1.3  # in ems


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


def text_width(text: str, size: float) -> float:
    """In inches, of the longest line."""
    with warnings.catch_warnings(action="ignore"):  # a missing glyph is reported when it is drawn
        font = FontProperties(size=size)
        widths = (text_to_path.get_text_width_height_descent(line, font, False)[0] for line in text.split("\n"))
        return 1.03 * max(widths) / _POINTS  # hinting widens a PNG's letters


def wrapped(text: str, width: float, size: float) -> str:
    """Broken between words into lines of at most `width` inches."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return "\n".join(lines)


def add_footer(figure: Figure, keys: Mapping[str, Any] | None = None, note: str = "") -> None:
    """Make the figure higher by a legend of these labels and their artists, and by a note under it. None is cropped."""
    (width, height), size = figure.get_size_inches(), mpl.rcParams["font.size"]
    room, key_width = width - 2 * _EDGE, _KEY_WIDTH * size / _POINTS
    note = wrapped(note, room, NOTE_STYLE["fontsize"])
    note_top = _EDGE + len(note.splitlines()) * _NOTE_LINE * NOTE_STYLE["fontsize"] / _POINTS
    labels = [wrapped(label, room - key_width, size) for label in keys or ()]
    widest = key_width + max((text_width(label, size) for label in labels), default=0)
    n_rows = -(-len(labels) // max(1, int(room / widest)))
    n_lines = n_rows + sum(label.count("\n") for label in labels)
    top = note_top + (_EDGE + n_lines * _LEGEND_LINE * size / _POINTS) * bool(labels)
    height += top
    figure.set_figheight(height)
    figure.set_layout_engine("constrained", rect=(0, top / height, 1, 1 - top / height))
    figure.text(0.5, _EDGE / height, note, ha="center", va="bottom", **NOTE_STYLE)
    if keys:
        figure.legend(
            keys.values(), labels, loc="lower center", bbox_to_anchor=(0.5, note_top / height), borderaxespad=0,
            ncols=-(-len(labels) // n_rows), columnspacing=1, handletextpad=0.6,
        )  # fmt: skip
