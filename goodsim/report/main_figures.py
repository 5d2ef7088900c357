"""Figures of the main runs: accuracy against sparsity, and the similarity map."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from goodsim.experiment.records import OWN_CLASSIFIER
from goodsim.report.results import Results
from goodsim.report.scores import scores
from goodsim.report.style import COLOURS, method_colour, new_figure, plain


def sparsity_figure(results: Results) -> Iterator[tuple[str, Figure]]:
    """Each method's linear classifier as a point with its 95% interval; a baseline without landmarks as a line."""
    shown = [score for score in scores(results) if score.classifier != "knn" and len(score.done)]
    datasets = list(dict.fromkeys(score.dataset for score in shown))
    if not datasets:
        return
    figure, axes = new_figure(len(datasets), height=1.1 if len(datasets) > 2 else 1.7, extra=0.9)
    handles = {}
    for score in shown:
        axis, colour = axes[datasets.index(score.dataset)], method_colour(results, score.method)
        accuracy, label = 100 * score.mean("accuracy"), plain(results.label("methods", score.method))
        if score.classifier == OWN_CLASSIFIER:
            handles[label] = axis.axhline(accuracy, color=colour, linestyle="--", linewidth=0.8)
        else:
            landmarks = max(1.0, score.mean("n_landmarks"))
            axis.plot([landmarks] * 2, 100 * np.array(score.interval), color=colour, linewidth=0.8)
            (handles[label],) = axis.plot(landmarks, accuracy, "o", color=colour, markersize=3.5)
    widest = max([10.0, *(score.mean("n_landmarks") for score in shown if score.classifier == "linear")])
    for axis, dataset in zip(axes, datasets, strict=True):
        axis.set(xscale="log", xlim=(0.6, 2 * widest), title=plain(results.label("datasets", dataset)))
        axis.xaxis.set_minor_formatter(NullFormatter())
        if axis.get_ylim()[1] > 100:
            axis.set_ylim(min(99, axis.dataLim.y0 - 0.3), 100.2)
    for axis in axes[-2:]:
        axis.set_xlabel("landmarks")
    figure.supylabel("test accuracy, %", fontsize=7)
    n_columns = 3 if max(map(len, handles)) <= 15 else 2
    figure.legend(handles.values(), handles.keys(), loc="outside lower center", ncols=n_columns)
    yield "accuracy-sparsity", figure


def map_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    """The first two principal components of each method's similarity map, on the first split's test points."""
    maps = [entry for entry in results.details if "map" in entry]
    for dataset in dict.fromkeys(entry["dataset"] for entry in maps):
        entries = [entry for entry in maps if entry["dataset"] == dataset]
        figure, axes = new_figure(len(entries), height=1.5, extra=0.5)
        for axis, entry in zip(axes, entries, strict=True):
            points, labels = np.array(entry["map"]["points"]), np.array(entry["map"]["labels"])
            for index, label in enumerate(np.unique(labels)):
                style: dict[str, Any] = {
                    "color": COLOURS[index % len(COLOURS)],
                    "marker": "ox^+"[index % 4],
                    "markersize": 2,
                    "alpha": 0.7,
                }
                axis.plot(*points[labels == label].T, linestyle="", label=plain(f"class {label}"), **style)
            first, second = entry["map"]["variance"]
            axis.set(
                title=plain(results.label("methods", entry["method"])),
                xlabel=f"PC 1 ({first:.0%})",
                ylabel=f"PC 2 ({second:.0%})",
            )
            axis.set_aspect("equal", adjustable="datalim")
        figure.suptitle(plain(f"The similarity map of {results.label('datasets', dataset)}"))
        figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
        yield f"map-{dataset}", figure
