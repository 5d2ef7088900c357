"""A figure's legend and note. They are measured, so that no label is cropped however long it is."""

import warnings
from collections.abc import Mapping
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from goodsim.report.figures.style import NOTE_STYLE

_POINTS = 72  # in an inch
_EDGE = 0.08  # inches
_KEY_WIDTH = 3.8  # of a legend's key with the spaces around it, in ems
_LEGEND_LINE, _NOTE_LINE = 1.5, 1.3  # in ems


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
    """Make the figure higher by a legend of these labels and their artists, and by a note under it."""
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
