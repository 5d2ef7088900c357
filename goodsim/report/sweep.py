"""The table and the figure of a sweep."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from goodsim.report.figures.marks import mark
from goodsim.report.figures.style import (
    MARKER_SIZE,
    PAGE_WIDTH,
    aside,
    dashes,
    finish,
    label_ticks,
    legend_keys,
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
        points, axis, metrics = _points(results, rows), _axis(results, name), _metrics(results, rows)
        sizes = _sizes(rows)
        lines = [
            [
                curve, f"{value:g}", str(len(score.runs)), count(score.mean("n_train")),
                *(cell for metric in metrics for cell in replace(score, metric=metric).cells),
                *(count(score.mean(column)) for column in sizes),
            ]
            for (curve, value), score in points.items()
        ]  # fmt: skip
        scored = (heading for metric in metrics for heading in metric.headings)
        header = ["Method", axis, "Splits", "Labels", *scored, *["Landmarks"] * len(sizes)]
        note = "Low and high are the ends of a 95% interval. Where they are missing, the splits give no sound one."
        table = ReportTable(name, f"{results.dataset_of(rows)}, by {axis}", header, lines, note)
        yield with_notes(table, [score.trouble for score in points.values()])


def sweep_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    for name, rows in results.studies("sweep").items():
        yield name, _sweep(results, name, rows)


def _metrics(results: Results, rows: pd.DataFrame) -> list[Metric]:
    """The experiment's metrics that the study recorded, or else its accuracy."""
    return [metric for metric in results.metrics if rows[metric.column].notna().any()] or [ACCURACY]


def _sizes(rows: pd.DataFrame) -> list[str]:
    return ["n_landmarks"] * bool(rows["n_landmarks"].notna().any())


def _points(results: Results, rows: pd.DataFrame) -> dict[tuple[str, float], Score]:
    dataset, metric = rows["dataset"].iloc[0], _metrics(results, rows)[0]
    splitting = Splitting.of(rows, results.manifest["datasets"].get(dataset, {}))
    return {
        point: Score(dataset, part["method"].iloc[0], part["classifier"].iloc[0], part, metric, splitting)
        for point, part in rows.groupby(["curve", "swept"], sort=False)
    }


def _axis(results: Results, name: str) -> str:
    varied = results.manifest["studies"][name]["params"]["vary"]
    return {"similarity_rows": "similarity's training size", "n_partners": "partners"}.get(varied, varied)


def _sweep(results: Results, name: str, rows: pd.DataFrame) -> Figure:
    metric, points = _metrics(results, rows)[0], _points(results, rows)
    panels = [(metric.column, metric.scale, plain(metric.axis_label)), *((one, 1, "landmarks") for one in _sizes(rows))]
    figure, axes = new_figure(len(panels), usual_width=PAGE_WIDTH * len(panels) / 2, narrowest=2.8, height=1.8)
    curves, values = list(dict.fromkeys(curve for curve, _ in points)), sorted({value for _, value in points})
    for index, curve in enumerate(curves):
        line = {value: score for (label, value), score in sorted(points.items()) if label == curve}
        style = mark(results, next(iter(line.values())).method) | {"linestyle": dashes(index)}
        label = plain(curve) + " (flagged in the table)" * any(score.trouble for score in line.values())
        for axis, (column, scale, _) in zip(axes, panels, strict=True):
            means = scale * np.array([score.mean(column) for score in line.values()])
            errors = scale * np.array([score.standard_error(column) for score in line.values()])
            beside = aside(axis, index - (len(curves) - 1) / 2)
            axis.plot(list(line), means, markersize=MARKER_SIZE, label=label, transform=beside, **style)
            bars = [list(line)] * 2, [means - errors, means + errors]
            axis.plot(*bars, linewidth=0.5, alpha=0.7, color=style["color"], transform=beside)
            # What is moved aside does not count towards the limits.
            axis.update_datalim(np.c_[list(line) * 3, np.r_[means, means - errors, means + errors]])
    for axis, (_, _, label) in zip(axes, panels, strict=True):
        axis.set(xscale="log" if values[0] > 0 else "linear", xlabel=plain(_axis(results, name)), ylabel=label)
        axis.margins(x=0.05 + 0.015 * len(curves))
        label_ticks(axis.xaxis, values[:: -(-len(values) // _MOST_TICKS)])
    for axis in axes[1:]:
        axis.set_ylim(bottom=0)
    n_splits = rows["seed"].nunique()
    note = f"Means of {n_splits} splits ± one corrected standard error." if n_splits > 1 else "One split."
    note += " The curves are moved slightly apart." * (len(curves) > 1)
    finish(figure, f"{results.dataset_of(rows)}, by {_axis(results, name)}", legend_keys(axes[0]), note)
    return figure
