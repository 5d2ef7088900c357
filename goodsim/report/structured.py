"""Strings and trees: sweeps, learned edit costs and prototypes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from goodsim.report.render import Table, count, percent
from goodsim.report.results import Results
from goodsim.report.scores import Score
from goodsim.report.style import method_colour, new_figure, plain

_LONGEST_SHOWN = 70


def tables(results: Results) -> Iterator[Table]:
    for name, rows in results.studies("sweep").items():
        lines = []
        for (curve, value), part in rows.groupby(["curve", "swept"], sort=False):
            score = Score(name, curve, "linear", part)
            lines.append(
                [
                    curve,
                    f"{value:g}",
                    str(len(part)),
                    percent(score.mean("accuracy")) + score.trouble,
                    count(score.mean("n_landmarks")),
                ]
            )
        axis = _axis(results, name)
        title = f"{results.label('datasets', rows['dataset'].iloc[0])}, by {axis}"
        yield Table(name, title, ["Method", axis, "Splits", "Accuracy %", "Landmarks"], lines)
    for dataset in results.datasets("strings", "trees"):
        lines = [
            [results.label("methods", entry["method"]), _shortened(item), str(side), f"{weight:+.3f}"]
            for entry in results.details
            if entry["dataset"] == dataset
            for item, side, weight in entry.get("prototypes", [])[:10]
        ]
        title = f"The heaviest prototypes on {results.label('datasets', dataset)}, first split"
        if lines:
            note = (
                "With a positive weight, resembling the prototype speaks for the class; with a negative one, against "
                "it."
            )
            yield Table(
                f"prototypes-{dataset}", title, ["Method", "Prototype", "Weight is for", "Weight"], lines, note, 3
            )


def figures(results: Results) -> Iterator[tuple[str, Figure]]:
    for name, rows in results.studies("sweep").items():
        yield name, _sweep(results, name, rows[rows["status"] != "failed"])
    for entry in results.details:
        if "costs" in entry:
            yield f"costs-{entry['dataset']}-{entry['method']}", _heat_map(results, entry)


def _axis(results: Results, name: str) -> str:
    varied = results.manifest["studies"][name]["params"]["vary"]
    return {"similarity_rows": "similarity's training size", "n_partners": "partners"}.get(varied, varied)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 3] + "..."


def _sweep(results: Results, name: str, rows: pd.DataFrame) -> Figure:
    figure, axes = new_figure(2, extra=0.9)
    for index, (curve, part) in enumerate(rows.groupby("curve", sort=False)):
        style: dict[str, Any] = {
            "color": method_colour(results, part["method"].iloc[0]),
            "linestyle": ("-", "--", ":", "-.")[index % 4],
        }
        for axis, values in zip(axes, (100 * part["accuracy"], part["n_landmarks"]), strict=True):
            grouped = values.groupby(part["swept"])
            # Nadeau and Bengio's correction, because the splits overlap.
            axis.errorbar(
                grouped.mean().index,
                grouped.mean(),
                grouped.sem()
                * np.sqrt(1 + grouped.size() * (part["n_test"] / part["n_train"]).groupby(part["swept"]).mean()),
                marker="o",
                elinewidth=0.6,
                label=plain(curve),
                **style,
            )
    for axis, label in zip(axes, ("test accuracy, %", "landmarks"), strict=True):
        axis.set(xscale="log", xlabel=plain(_axis(results, name)), ylabel=label)
        axis.xaxis.set_minor_formatter(NullFormatter())
    dataset = results.label("datasets", results.manifest["studies"][name]["dataset"])
    figure.suptitle(plain(f"{dataset}: mean ± corrected standard error"))
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def _heat_map(results: Results, entry: dict[str, Any]) -> Figure:
    symbols = ["(none)", *(plain(symbol)[:14] for symbol in entry["costs"]["symbols"])]
    figure, (axis,) = new_figure(height=2.8, extra=0.3)
    image = axis.imshow(np.array(entry["costs"]["values"]), cmap="viridis", vmin=0)
    axis.set_xticks(range(len(symbols)), symbols, fontsize=5)
    for label in axis.get_xticklabels():
        label.set_rotation(90 if len(label.get_text()) > 1 else 0)
    axis.set_yticks(range(len(symbols)), symbols, fontsize=5)
    title = f"{results.label('methods', entry['method'])} on {results.label('datasets', entry['dataset'])}, first split"
    axis.set(xlabel="to", ylabel="from", title=plain(title))
    figure.colorbar(image, shrink=0.7, label="edit cost")
    return figure
