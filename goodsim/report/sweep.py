"""The table and the figure of a sweep."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from goodsim.report.figures.style import (
    PAGE_WIDTH,
    add_footer,
    aside,
    dashes,
    label_ticks,
    legend_keys,
    marker,
    method_colour,
    new_figure,
    plain,
)
from goodsim.report.metrics import ACCURACY, Metric
from goodsim.report.results import Results
from goodsim.report.statistics.scores import Score, Splitting
from goodsim.report.tables.render import ReportTable, count, with_notes

_MOST_TICKS = 7


def sweep_tables(results: Results) -> Iterator[ReportTable]:
    for name, rows in results.studies("sweep").items():
        points, metric, axis = _points(results, rows), _metric(results, rows), _axis(results, name)
        lines = [
            [
                curve, f"{value:g}", str(len(score.runs)), count(score.mean("n_train")), metric.text(score.value),
                count(score.mean("n_landmarks")),
            ]
            for (curve, value), score in points.items()
        ]  # fmt: skip
        title = f"{results.dataset_of(rows)}, by {axis}"
        table = ReportTable(name, title, ["Method", axis, "Splits", "Labels", metric.heading, "Landmarks"], lines)
        yield with_notes(table, [score.trouble for score in points.values()])


def sweep_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    for name, rows in results.studies("sweep").items():
        yield name, _sweep(results, name, rows)


def _metric(results: Results, rows: pd.DataFrame) -> Metric:
    """A study that did not record the experiment's first metric shows its accuracy."""
    return results.metric if rows[results.metric.column].notna().any() else ACCURACY


def _points(results: Results, rows: pd.DataFrame) -> dict[tuple[str, float], Score]:
    dataset, metric = rows["dataset"].iloc[0], _metric(results, rows)
    splitting = Splitting.of(rows, results.manifest["datasets"].get(dataset, {}))
    return {
        point: Score(dataset, part["method"].iloc[0], part["classifier"].iloc[0], part, metric, splitting)
        for point, part in rows.groupby(["curve", "swept"], sort=False)
    }


def _axis(results: Results, name: str) -> str:
    varied = results.manifest["studies"][name]["params"]["vary"]
    return {"similarity_rows": "similarity's training size", "n_partners": "partners"}.get(varied, varied)


def _sweep(results: Results, name: str, rows: pd.DataFrame) -> Figure:
    figure, axes = new_figure(2, width=PAGE_WIDTH, height=2.1, extra=0.2)
    metric, points = _metric(results, rows), _points(results, rows)
    curves, values = list(dict.fromkeys(curve for curve, _ in points)), sorted({value for _, value in points})
    for index, curve in enumerate(curves):
        line = {value: score for (label, value), score in sorted(points.items()) if label == curve}
        colour = method_colour(results, next(iter(line.values())).method)
        style: dict[str, Any] = {"marker": marker(index), "linestyle": dashes(index)}
        label = plain(curve) + " (flagged in the table)" * any(score.trouble for score in line.values())
        for axis, column, scale in zip(axes, (metric.column, "n_landmarks"), (metric.scale, 1), strict=True):
            means = scale * np.array([score.mean(column) for score in line.values()])
            errors = scale * np.array([score.standard_error(column) for score in line.values()])
            shared: dict[str, Any] = {"color": colour, "transform": aside(axis, index - (len(curves) - 1) / 2)}
            axis.plot(list(line), means, markersize=3.5, label=label, **style, **shared)
            axis.plot([list(line)] * 2, [means - errors, means + errors], linewidth=0.5, alpha=0.7, **shared)
            # What is moved aside does not count towards the limits.
            axis.update_datalim(np.c_[list(line) * 3, np.r_[means, means - errors, means + errors]])
    for axis, label in zip(axes, (plain(metric.axis_label), "landmarks"), strict=True):
        axis.set(xscale="log" if values[0] > 0 else "linear", xlabel=plain(_axis(results, name)), ylabel=label)
        axis.margins(x=0.08)
        label_ticks(axis.xaxis, values[:: -(-len(values) // _MOST_TICKS)])
    axes[1].set_ylim(bottom=0)
    figure.suptitle(plain(f"{results.dataset_of(rows)}, by {_axis(results, name)}"))
    n_splits = rows["seed"].nunique()
    note = f"Means of {n_splits} splits ± one corrected standard error." if n_splits > 1 else "One split."
    add_footer(figure, legend_keys(axes[0]), note + " The curves are moved slightly apart." * (len(curves) > 1))
    return figure
