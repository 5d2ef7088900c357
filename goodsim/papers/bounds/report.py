"""The stability bounds against the size of the training sample."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from goodsim.report.figures.style import (
    COLOURS,
    COLUMN_WIDTH,
    add_footer,
    label_round_ticks,
    legend_keys,
    new_figure,
    plain,
)
from goodsim.report.results import Results
from goodsim.report.tables.render import ReportTable

#: Of two curves that may coincide, the second is dashed and its markers are large and hollow.
_SOLID = {"marker": "o"}
_HOLLOW = {"marker": "s", "markersize": 4.5, "markeredgewidth": 0.7, "fillstyle": "none", "linestyle": "--"}
_CURVES: dict[str, tuple[str, str, Any]] = {
    "bound": ("sound bound", COLOURS[1], _SOLID),
    "published_bound": ("published bound", COLOURS[7], _HOLLOW),
    "held_out_loss": ("held-out loss", COLOURS[0], _SOLID),
    "empirical_loss": ("empirical loss", COLOURS[2], _HOLLOW),
}
_SYMBOLS = {"beta": "β", "gamma": "γ", "eta": "η"}


def _studies(results: Results) -> Iterator[tuple[str, str, pd.DataFrame]]:
    for kind in ("sllc-bound", "gesl-bound"):
        for name, rows in results.studies(kind).items():
            yield name, f"{rows['method'].iloc[0].upper()} on {results.dataset_of(rows)}", rows


def _describe(rows: pd.DataFrame) -> str:
    parameters = json.loads(rows["parameters"].iloc[0])
    return ", ".join(f"{symbol} = {parameters[name]:g}" for name, symbol in _SYMBOLS.items() if name in parameters)


def bound_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    """The bounds above, and the losses below on a scale of their own, since they can be many decades apart."""
    for name, title, rows in _studies(results):
        settings = [part for _, part in rows.groupby("setting", sort=False)]
        n_columns = len(settings)
        width = COLUMN_WIDTH * max(1, n_columns / 2)
        figure, axes = new_figure(2 * n_columns, n_columns=n_columns, width=width, height=1.3, extra=0.4, sharex="col")
        for above, below, part in zip(axes[:n_columns], axes[n_columns:], settings, strict=True):
            _draw_setting(above, below, part)
        axes[0].set_ylabel("bound on the loss")
        axes[n_columns].set_ylabel("hinge loss")
        figure.suptitle(plain(title))
        note = "Means over the seeds. A bound in the grey, at 1 or more, says nothing."
        add_footer(figure, legend_keys(*axes), note)
        yield name, figure


def _draw_setting(above: Axes, below: Axes, rows: pd.DataFrame) -> None:
    means = rows.groupby("n_train").mean(numeric_only=True)
    for column, (label, colour, style) in _CURVES.items():
        if column in means and means[column].notna().any():
            axis = above if column.endswith("bound") else below
            axis.plot(means[column], color=colour, label=label, linewidth=0.9, **style)
    above.set(xscale="log", yscale="log", title=_describe(rows))
    low, high = above.get_ylim() if above.get_ylim()[0] > 0 else (1, 10)  # when no bound is finite
    reach = (max(high, 1) / min(low, 1)) ** 0.08
    above.set_ylim(min(low, 1) / reach, max(high, 1) * reach)
    label_round_ticks(above.yaxis, 5)
    above.axhspan(1, above.get_ylim()[1], color="0.94", linewidth=0, zorder=0)
    top = max(1.08, 1.05 * below.get_ylim()[1])
    below.set(xlabel="training size", ylim=(-0.05 * top, top))
    label_round_ticks(below.xaxis, 4)


def bound_table(results: Results) -> Iterator[ReportTable]:
    lines = []
    for _, title, rows in _studies(results):
        for _, part in rows.groupby("setting", sort=False):
            largest = part[part["n_train"] == part["n_train"].max()].mean(numeric_only=True)
            values = [largest.get(column, float("nan")) for column in reversed(_CURVES)]
            unconverged = (part["status"] != "ok").sum()
            setting = _describe(part) + (f" [{unconverged}/{len(part)} unconverged]" if unconverged else "")
            lines.append(
                [
                    title,
                    setting,
                    f"{largest['n_train']:.0f}",
                    *("" if value != value else f"{value:.3g}" for value in values),
                ]
            )
    header = ["Study", "Setting", "Training size", *(label.capitalize() for label, _, _ in reversed(_CURVES.values()))]
    yield ReportTable(
        "bounds",
        "Stability bounds at the largest training size",
        header,
        lines,
        "Means over the seeds. A bound of 1 or more says nothing.",
        2,
    )
