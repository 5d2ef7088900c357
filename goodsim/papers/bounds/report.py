"""The stability bounds against the size of the training sample, beside what held-out rows certify."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf, nan
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from goodsim.report.figures.style import (
    COLOURS,
    figure_width,
    finish,
    label_round_ticks,
    label_ticks,
    legend_keys,
    scaled,
)
from goodsim.report.results import Results
from goodsim.report.tables.render import ReportTable, number, percent

_BOUNDS = {"bound": "sound bound", "published_bound": "published bound"}
_DASHES: dict[str, Any] = {"bound": "-", "published_bound": "--"}
_SETTING_COLOURS = [COLOURS[k] for k in (8, 7, 9, 11, 5, 3)]
_LOSSES = {"held_out_loss": ("held-out loss", COLOURS[0], "o"), "empirical_loss": ("training loss", COLOURS[2], "^")}
_ERRORS = {"certificate": ("certificate", COLOURS[1], "v"), "error": ("held-out error", COLOURS[6], "s")}
_SYMBOLS = {"beta": "β", "gamma": "γ", "eta": "η"}
_SIDE_BY_SIDE = 6  # inches
_BEYOND_ANY_SIZE = 10**40


@dataclass(frozen=True, eq=False)
class _Setting:
    """The rows of a study that share their parameters."""

    rows: pd.DataFrame

    @cached_property
    def largest(self) -> pd.Series:
        """Means over the seeds, at the largest training size."""
        return self.rows[self.rows["n_train"] == self.rows["n_train"].max()].mean(numeric_only=True)

    @cached_property
    def parameters(self) -> dict[str, float]:
        return dict(json.loads(self.rows["parameters"].iloc[self.rows["n_train"].argmax()]))

    @property
    def name(self) -> str:
        return ", ".join(f"{_SYMBOLS[name]} = {value:g}" for name, value in self.parameters.items() if name in _SYMBOLS)

    @cached_property
    def formulas(self) -> dict[str, Callable[[int], float]]:
        """Each bound by the training size, if the training loss stayed what it is at the largest."""
        from goodsim.theory.stability import gesl_bound, sllc_bound, sllc_published_bound  # late: it loads slowly

        given, loss, delta = self.parameters, self.largest["empirical_loss"], self.largest["delta"]
        if "eta" in given:
            rest = given["eta"], given["n_partners"] / self.largest["n_train"], self.largest["count_norm"]
            return {"published_bound": lambda n: gesl_bound(loss, n, given["beta"], *rest, delta)}
        return {
            "bound": lambda n: sllc_bound(loss, n, given["beta"], given["gamma"], delta=delta),
            "published_bound": lambda n: sllc_published_bound(loss, n, given["beta"], given["gamma"], delta=delta),
        }

    def size_needed(self, column: str) -> float:
        """For this bound to fall below 1."""
        from goodsim.theory.sample_sizes import least_size

        if (formula := self.formulas.get(column)) is None:
            return nan
        return float(least_size(lambda n: formula(n) < 1)) if formula(_BEYOND_ANY_SIZE) < 1 else inf


def _studies(results: Results) -> Iterator[tuple[str, str, list[_Setting]]]:
    for kind in ("sllc-bound", "gesl-bound"):
        for name, rows in results.studies(kind).items():
            if len(done := rows[rows["status"] != "failed"]):
                settings = [_Setting(part) for _, part in _certified(done).groupby("setting", sort=False)]
                yield name, f"{rows['method'].iloc[0].upper()} on {results.dataset_of(rows)}", settings


def _certified(rows: pd.DataFrame) -> pd.DataFrame:
    """With the held-out error and its certificate. Older records of GESL have neither."""
    from goodsim.data.tasks.classification import binomial_bound

    errors = 1 - rows["accuracy"].astype(float)
    certificates = [
        binomial_bound(round(error * n), int(n), delta) if error == error else nan
        for error, n, delta in zip(errors, rows["n_test"], rows["delta"], strict=True)
    ]
    return rows.assign(error=errors, certificate=certificates)


def bound_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    """The bounds of every setting. Then the losses and the certificate of the one that fits its sample best."""
    for name, title, settings in _studies(results):
        learner = min(settings, key=lambda setting: setting.largest["empirical_loss"])
        is_certified, width = bool(learner.rows["certificate"].notna().any()), figure_width()
        below = ["losses", "errors"][: 1 + is_certified]
        is_wide = width >= scaled(_SIDE_BY_SIDE)
        figure = Figure((width, scaled(2 if is_wide else 3.4)), layout="constrained")
        grid: Any = [["bounds", "bounds", *below]] if is_wide else [["bounds"] * len(below), below]
        axes = figure.subplot_mosaic(grid)
        keys = _draw_bounds(axes["bounds"], settings)
        _draw_spread(axes["losses"], learner, _LOSSES, 1, "hinge loss")
        n_seeds = learner.rows["seed"].nunique()
        note = (
            "A bound in the grey, at 1 or more, says nothing. Past the last point, it assumes that the training loss "
            "stays as in the legend. The smaller panels show the setting with the least training loss. "
            f"Lines are means of {n_seeds} seed{'s' * (n_seeds > 1)}, and bands their range."
        )
        if is_certified:
            _draw_spread(axes["errors"], learner, _ERRORS, 100, "error, %")
            note += (
                f" With probability {1 - learner.largest['delta']:.0%}, the {learner.largest['n_test']:.0f} held-out "
                "rows certify that the averaging classifier's true error is at most the certificate."
            )
        finish(figure, title, keys | legend_keys(*(axes[panel] for panel in below)), note)
        yield name, figure


def _draw_bounds(axis: Axes, settings: list[_Setting]) -> dict[str, Line2D]:
    """Each goes on to the size at which it falls below 1. The first bound of a setting has that size beside it."""
    keys = {}
    for place, setting in enumerate(settings):
        colour = _SETTING_COLOURS[place % len(_SETTING_COLOURS)]
        keys[f"{setting.name}: loss {setting.largest['empirical_loss']:.4g}"] = Line2D([], [], color=colour, marker="o")
        for column, formula in setting.formulas.items():
            means, needed = setting.rows.groupby("n_train")[column].mean(), setting.size_needed(column)
            further: Any = np.geomspace(means.index[-1], needed, 30)[1:] if means.index[-1] < needed < inf else []
            is_first = column == next(iter(setting.formulas))
            axis.plot(
                [*means.index, *further], [*means, *map(formula, further)], _DASHES[column], color=colour,
                linewidth=0.9, marker="o" * is_first, markersize=1.8, markevery=slice(len(means)),
            )  # fmt: skip
            if is_first and needed < inf:
                # The labels stand in steps, since two settings may need the same size.
                axis.annotate(
                    f"below 1 at {_size_text(needed)}", (needed, 1), (-3, -scaled(10) * (place + 1)),
                    textcoords="offset points", ha="right", color=colour,
                )  # fmt: skip
                drop = {"arrowstyle": "-", "color": colour, "linewidth": 0.5, "shrinkA": 0, "shrinkB": 0}
                axis.annotate(
                    "", (needed, 1), (0, -scaled(10) * (place + 1)), textcoords="offset points", arrowprops=drop
                )
    keys |= {_BOUNDS[one]: Line2D([], [], color="0.2", linestyle=_DASHES[one]) for one in settings[0].formulas}
    axis.set(xscale="log", yscale="log", xlabel="training size", ylabel="bound on the loss")
    top = 2 * max(axis.get_ylim()[1], 2)
    axis.set_ylim(min(axis.get_ylim()[0], top ** (-0.06 - 0.17 * len(settings))), top)
    axis.axhspan(1, top, color="0.94", linewidth=0, zorder=0)
    label_ticks(axis.yaxis, [10.0**power for power in range(0, int(np.log10(top)) + 1, 1 + int(np.log10(top) / 4))])
    label_round_ticks(axis.xaxis, 6)
    return keys


def _draw_spread(axis: Axes, setting: _Setting, curves: dict[str, Any], scale: int, label: str) -> None:
    for column, (name, colour, shape) in curves.items():
        found = scale * setting.rows.groupby("n_train")[column].agg(["mean", "min", "max"])
        face = "none" if column == next(iter(curves)) else colour  # where two meet, one shows within the other
        size = 4.5 if face == "none" else 2.2
        axis.plot(found["mean"], color=colour, marker=shape, markersize=size, mfc=face, mew=0.6, lw=0.9, label=name)
        axis.fill_between(found.index, found["min"], found["max"], color=colour, alpha=0.15, linewidth=0)
    axis.set(xscale="log", xlabel="training size", ylabel=label, title=setting.name)
    axis.set_ylim(-0.04 * axis.get_ylim()[1], 1.04 * axis.get_ylim()[1])
    label_round_ticks(axis.xaxis, 3)


def _size_text(size: float) -> str:
    if size != size or size == inf:
        return "never" if size == inf else ""
    return f"{size:.0f}" if size < 1e5 else f"{size:.0e}".replace("e+0", "e").replace("e+", "e")


def bound_table(results: Results) -> Iterator[ReportTable]:
    lines, shown = [], ("empirical_loss", "held_out_loss", "published_bound", "bound")
    for _, title, settings in _studies(results):
        for setting in settings:
            largest, unconverged = setting.largest, (setting.rows["status"] != "ok").sum()
            lines.append([
                title, setting.name + f" [{unconverged}/{len(setting.rows)} unconverged]" * bool(unconverged),
                f"{largest['n_train']:.0f}", *(number(largest.get(column, nan)) for column in shown),
                *(_size_text(setting.size_needed(column)) for column in reversed(_BOUNDS)),
                *(percent(largest[column]) for column in reversed(_ERRORS)),
            ])  # fmt: skip
    header = [
        "Study", "Setting", "Training size", "Empirical loss", "Held-out loss", "Published bound", "Sound bound",
        "Published below 1 at", "Sound below 1 at", "Held-out error %", "Certificate %",
    ]  # fmt: skip
    note = (
        "Means over the seeds. A bound of 1 or more says nothing. It would fall below 1 at the training size given, if "
        "the empirical loss stayed as it is. The error is the averaging classifier's, and the certificate is what the "
        "held-out rows prove of it."
    )
    yield ReportTable("bounds", "Stability bounds at the largest training size", header, lines, note, 2)
