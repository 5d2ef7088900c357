"""The theory of good similarities, measured: goodness curves, sample sizes and the two theorems on kernels."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from goodsim.report.figures.marks import mark
from goodsim.report.figures.style import (
    COLOURS,
    PAGE_WIDTH,
    dashes,
    finish,
    label_round_ticks,
    label_ticks,
    legend_keys,
    marker,
    new_figure,
    plain,
    room_in,
    wrapped,
)
from goodsim.report.results import Results
from goodsim.report.statistics.scores import trouble
from goodsim.report.tables.render import ReportTable, count, number, percent

_DEFINITIONS = {
    "bellet": "Bellet's margin, over all training points",
    "balcan": "Balcan's gap, over all training points",
    "program": "Bellet's margin, over weighted landmarks",
}
_COUNTS = {"averaging": "points a class, for averaging", "landmarks": "unlabelled landmarks", "labels": "labels"}
_GROWTH = {
    "parities": ("number of parities in C", "log"),
    "useless-similarities": ("number of similarities r", "linear"),
}


def tables(results: Results) -> Iterator[ReportTable]:
    lines = [
        [name, percent(part["accuracy"].mean()) + trouble(part), count(part["n_landmarks"].mean())]
        for name, part in results.study_rows("averaging").groupby("method", sort=False)
    ]
    yield ReportTable("averaging", "The case that defeats averaging", ["Classifier", "Accuracy %", "Landmarks"], lines)
    for kind, (axis, _) in _GROWTH.items():
        for name, rows in results.studies(kind).items():
            groups = [
                [f"{size:.0f}", *(_median_labels(runs) for _, runs in part.groupby("method", sort=False))]
                for size, part in rows.groupby("swept")
            ]
            title = f"Labels needed for an error of {rows['target_error'].iloc[0]:.0%}"
            yield ReportTable(
                name,
                title,
                [axis[0].upper() + axis[1:], *rows["method"].unique()],
                groups,
                "Medians over the seeds.",
                0,
            )


def figures(results: Results) -> Iterator[tuple[str, Figure]]:
    for name, rows in results.studies("goodness").items():
        yield name, _goodness_figure(results, name, rows)
    for name, rows in results.studies("sample-sizes").items():
        yield name, _sizes_figure(results, name, rows)
    for name, rows in results.studies("kernel-margin").items():
        yield name, _margin_figure(rows)
    for kind, (label, scale) in _GROWTH.items():
        for name, rows in results.studies(kind).items():
            yield name, _growth_figure(rows, label, scale, rows["target_error"].iloc[0])


def _labels(rows: pd.DataFrame) -> pd.Series:
    """A seed that never reached the error counts as needing more than any other."""
    return rows["labels_needed"].fillna(np.inf)


def _median_labels(rows: pd.DataFrame) -> str:
    missed = rows["labels_needed"].isna().sum()
    return number(_labels(rows).median()) + (f" [{missed}/{len(rows)} never]" if missed else "") + trouble(rows)


def _goodness_figure(results: Results, name: str, rows: pd.DataFrame) -> Figure:
    figure, axes = new_figure(len(_DEFINITIONS), usual_width=PAGE_WIDTH, narrowest=1, height=2, sharey=True)
    curves = dict(zip(rows["method"], rows["curve"], strict=True))
    for axis, (definition, title) in zip(axes, _DEFINITIONS.items(), strict=True):
        for index, (method, label) in enumerate(curves.items()):
            wanted = (f"{name}/{definition}", method)
            found = [entry["goodness"] for entry in results.details if (entry["setting"], entry["method"]) == wanted]
            if found:
                gamma, shares = found[0]["gamma"], 100 * np.array([entry["epsilon"] for entry in found])
                mean, style = shares.mean(axis=0), mark(results, method) | {"linestyle": dashes(index)}
                axis.plot(
                    gamma, mean, markevery=[(1 + index) * len(gamma) // 4 % len(gamma)], label=plain(label), **style
                )
                colour = style["color"]
                axis.fill_between(gamma, shares.min(axis=0), shares.max(axis=0), color=colour, alpha=0.15, linewidth=0)
                start = f"{mean[0]:.1f}% at {gamma[0]:g}"
                level = 0.04 + 0.09 * (len(curves) - 1 - index)
                axis.text(1, level, start, color=colour, ha="right", transform=axis.transAxes)
        axis.set(title=wrapped(title, room_in(axis) + 0.25), xlabel="margin γ", ylim=(0, 102))
    axes[0].set_ylabel("ε: points below the margin, %")
    note = "Means over the splits, and their range. At γ = 0, ε is the share of points on the wrong side."
    finish(
        figure, f"Goodness on the test points of {results.dataset_of(rows)}; lower is better", legend_keys(*axes), note
    )
    return figure


def _sizes_figure(results: Results, name: str, rows: pd.DataFrame) -> Figure:
    figure, axes = new_figure(len(_COUNTS), usual_width=PAGE_WIDTH, narrowest=1, sharey=True)
    for axis, (kind, label) in zip(axes, _COUNTS.items(), strict=True):
        means = rows[rows["method"] == kind].groupby("swept")[["accuracy", "bound"]].mean()
        axis.plot(100 * (1 - means["accuracy"].dropna()), "o-", color=COLOURS[0], label="observed")
        axis.plot(
            100 * means["bound"].dropna(),
            "s--",
            color=COLOURS[1],
            markersize=4.5,
            fillstyle="none",
            label="what the theorem guarantees",
        )
        axis.set(xscale="log", xlabel=wrapped(label, room_in(axis) + 0.25))
        label_round_ticks(axis.xaxis, 3)
    axes[0].set_ylabel("error, %")
    params = results.manifest["studies"][name]["params"]
    title = f"Sample sizes for a similarity with γ = {params['gamma']:g}, τ = {params['tau']:g}"
    finish(figure, title, legend_keys(*axes))
    return figure


def _margin_figure(rows: pd.DataFrame) -> Figure:
    figure, (axis,) = new_figure()
    found = rows.groupby("swept")["l1_margin"].min()
    axis.plot(found.index, found.index, ":", color=COLOURS[-1], label="γ")
    axis.plot(found.index, found.index**2, "--", color=COLOURS[1], label="γ², the theorem's")
    axis.plot(found, "o", color=COLOURS[0], markersize=3.5, label="found, least over the seeds")
    axis.set(xscale="log", yscale="log", xlabel="margin γ as a kernel", ylabel="L1 margin as a similarity")
    label_ticks(axis.xaxis, list(found.index))
    label_round_ticks(axis.yaxis, 6)
    finish(figure, "A good kernel is a good similarity", legend_keys(axis))
    return figure


def _growth_figure(rows: pd.DataFrame, label: str, scale: str, error: float) -> Figure:
    figure, (axis,) = new_figure()
    for place, (method, part) in enumerate(rows.groupby("method", sort=False)):
        sizes, colour = _labels(part).groupby(part["swept"]), COLOURS[place % len(COLOURS)]
        low, high = (sizes.quantile(share, interpolation="nearest") for share in (0.25, 0.75))
        axis.plot(
            sizes.median(),
            marker=marker(place),
            markersize=3 + 2 * place,
            fillstyle="none" if place else "full",
            color=colour,
            label=method,
        )
        axis.fill_between(low.index, low, high, color=colour, alpha=0.2, linewidth=0)
    axis.set(xscale="log", yscale=scale, xlabel=label, ylabel="labels needed")
    label_ticks(axis.xaxis, sorted(rows["swept"].dropna().unique()))
    if scale == "log":
        label_round_ticks(axis.yaxis, 8)
    finish(
        figure,
        f"Labels needed for an error of {error:.0%}",
        legend_keys(axis),
        "Medians over the seeds, and quartiles.",
    )
    return figure
