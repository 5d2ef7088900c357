"""The look of every figure: its width, its text, and what stands above and under its panels."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import NullLocator
from matplotlib.transforms import ScaledTranslation, Transform

from goodsim.report.tables.render import file_name
from goodsim.support.errors import InputError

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
MARKERS = "os^Dv<P>Xp*hHd"
_DASHES = ("--", ":", "-.", (0, (6, 1.5, 1, 1.5, 1, 1.5)))
_USUAL_SIZE = 7  # points; no text is smaller, and lengths in inches are meant for this size
STYLE: Any = {
    "font.size": _USUAL_SIZE, "axes.titlesize": "medium", "figure.labelsize": "medium", "legend.frameon": False,
    "lines.linewidth": 1.1, "lines.markersize": 2.5, "axes.spines.top": False, "axes.spines.right": False,
    "axes.linewidth": 0.6, "axes.titlepad": 3,
    "xtick.major.size": 2.5, "ytick.major.size": 2.5, "xtick.major.width": 0.6, "ytick.major.width": 0.6,
    "xtick.major.pad": 2, "ytick.major.pad": 2, "pdf.fonttype": 42, "savefig.dpi": 220,
}  # fmt: skip
MARKER_SIZE = 3.8  # points
STEP_ASIDE = 0.068  # inches, which is the width of a diamond of that size
_WIDTHS = {"column": COLUMN_WIDTH, "page": PAGE_WIDTH}
_NARROWEST, _WIDEST = 3, 20  # inches
_Y_LABELS = 0.45  # inches of a panel's width
#: An axis whose ends are this far apart has at least two round ticks.
LEAST_RATIO = 5
_STEPS = ((1, 2, 5), (1, 3), (1,))
_POINTS = 72  # in an inch
_EDGE = 0.08  # inches
_KEY_WIDTH = 3.1  # of a legend's key with the spaces around it, in ems
_LEGEND_LINE, _TEXT_LINE = 1.5, 1.3  # in ems


@dataclass(frozen=True)
class Look:
    """What the user asks of the figures."""

    width: float | None = None  # in inches; without one, each figure takes the width that suits it
    is_bare: bool = False  # without title and note
    styles: Sequence[str] = ()  # matplotlib's, by name or file

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Our style fills in what the user's matplotlibrc and styles leave open."""
        in_file = mpl.rc_params_from_file(mpl.matplotlib_fname(), use_default_template=False)
        ours = {k: v for k, v in STYLE.items() if k not in in_file and mpl.rcParams[k] == mpl.rcParamsDefault[k]}
        with mpl.rc_context(ours):
            for name in self.styles:
                try:
                    matplotlib.style.use(name)
                except (OSError, UnicodeError):
                    known = ", ".join(matplotlib.style.available)
                    raise InputError(f"--style: {name} is no style. Give a style file, or one of {known}.") from None
            token = _LOOK.set(self)
            try:
                yield
            finally:
                _LOOK.reset(token)


_LOOK = ContextVar("look", default=Look())  # noqa: B039  (it is frozen)


def inches(width: str) -> float:
    try:
        if _NARROWEST <= (found := _WIDTHS.get(width) or float(width)) <= _WIDEST:
            return found
    except ValueError:
        pass
    raise InputError(f"--width: {width} is no width. Give column, page, or inches from {_NARROWEST} to {_WIDEST}.")


def figure_width(usual: float = COLUMN_WIDTH) -> float:
    return _LOOK.get().width or usual


def scaled(length: float) -> float:
    """A length that holds text, for the size of the font in use."""
    return float(length * mpl.rcParams["font.size"] / _USUAL_SIZE)


def marker(place: int) -> str:
    return MARKERS[place % len(MARKERS)]


def dashes(place: int) -> Any:
    """The first line is solid."""
    return _DASHES[(place - 1) % len(_DASHES)] if place else "-"


def aside(axis: Axes, steps: float) -> Transform:
    """Moves a point to the right on paper, by a marker a step, so that it hides no other."""
    return axis.transData + ScaledTranslation(steps * STEP_ASIDE, 0, axis.figure.dpi_scale_trans)


def legend_keys(*axes: Axes) -> dict[str, Any]:
    return {label: key for axis in axes for key, label in zip(*axis.get_legend_handles_labels(), strict=True)}


def most_abreast(width: float, narrowest: float) -> int:
    return max(1, int(width / scaled(narrowest)))


def new_figure(
    n_panels: int = 1, *, usual_width: float = COLUMN_WIDTH, narrowest: float = 1.5, height: float = 1.7, **options: Any
) -> tuple[Figure, list[Axes]]:
    """As many panels abreast as can each have `narrowest` inches. A row is `height` high, or more if it is wide."""
    width = figure_width(usual_width)
    n_rows = -(-n_panels // most_abreast(width, narrowest))
    n_columns = -(-n_panels // n_rows)
    height = max(scaled(height), 0.4 * width / n_columns)
    figure = Figure((width, scaled(0.2) + height * n_rows), layout="constrained")
    axes = list(figure.subplots(n_rows, n_columns, squeeze=False, **options).flat)
    for spare in axes[n_panels:]:
        spare.remove()
    return figure, axes[:n_panels]


def n_abreast(axis: Axes) -> int:
    grid: Any = axis.get_gridspec()
    return int(grid.ncols)


def room_in(axis: Axes) -> float:
    """About a panel's width in inches, before the figure is laid out."""
    return float(axis.figure.bbox.width / axis.figure.dpi / n_abreast(axis) - scaled(_Y_LABELS))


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
    if _LOOK.get().is_bare:
        (folder / f"{file_name(name)}.txt").write_text(f"{figure.get_label()}\n", encoding="utf-8")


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
    return f"{value:g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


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


def text_width(text: str, size: float | str | None = None) -> float:
    """In inches, of the longest line."""
    with warnings.catch_warnings(action="ignore"):  # a missing glyph is reported when it is drawn
        font = FontProperties(size=size)
        widths = (text_to_path.get_text_width_height_descent(line, font, False)[0] for line in text.split("\n"))
        return 1.03 * max(widths) / _POINTS  # hinting widens a PNG's letters


def wrapped(text: str, width: float, size: float | str | None = None) -> str:
    """Broken between words into lines of at most `width` inches."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return "\n".join(lines)


def finish(figure: Figure, title: str, keys: Mapping[str, Any] | None = None, note: str = "") -> None:
    """Make the figure higher by a title, a legend of these labels and their artists, and a note. None is cropped.

    The title and the note are users' text. Together they are the figure's label, which a bare figure keeps apart.
    """
    figure.set_label(f"{title}. {note}".strip())
    title, note = ("", "") if _LOOK.get().is_bare else (plain(title), plain(note))
    (width, height), em = figure.get_size_inches(), _em("legend.fontsize")
    room, key_width = width - 2 * _EDGE, _KEY_WIDTH * em
    title, note = wrapped(title, room, mpl.rcParams["figure.titlesize"]), wrapped(note, room)
    note_top = _EDGE * bool(note) + len(note.splitlines()) * _TEXT_LINE * _em("font.size")
    labels = [wrapped(label, room - key_width, em * _POINTS) for label in keys or ()]
    n_columns = _legend_columns([key_width + text_width(label, em * _POINTS) for label in labels], room)
    n_rows = -(-len(labels) // n_columns)
    n_lines = n_rows + sum(label.count("\n") for label in labels)
    top = note_top + (_EDGE + n_lines * _LEGEND_LINE * em) * bool(labels)
    head = _EDGE * bool(title) + len(title.splitlines()) * _TEXT_LINE * _em("figure.titlesize")
    figure.set_figheight(whole := head + height + top)
    figure.set_layout_engine("constrained", rect=(0, top / whole, 1, height / whole))
    if title:
        figure.suptitle(title, y=1 - _EDGE / 2 / whole, in_layout=False)
    if side := figure.get_supylabel():
        figure.supylabel(side, y=(top + height / 2) / whole)
    if note:
        figure.text(0.5, _EDGE / 2 / whole, note, ha="center", va="bottom", color="0.3")
    if keys:
        figure.legend(
            keys.values(), labels, loc="lower center", bbox_to_anchor=(0.5, note_top / whole), borderaxespad=0,
            ncols=n_columns, columnspacing=0.8, handletextpad=0.5, handlelength=1.8,
        )  # fmt: skip


def _legend_columns(widths: list[float], room: float) -> int:
    """The fewest that give the lowest legend within this room."""
    for n_rows in range(1, len(widths)):
        n_columns = -(-len(widths) // n_rows)
        if sum(column.max() for column in np.array_split(widths, n_columns)) <= room:
            return n_columns
    return 1


def _em(setting: Any) -> float:
    """In inches."""
    return FontProperties(size=mpl.rcParams[setting]).get_size_in_points() / _POINTS
