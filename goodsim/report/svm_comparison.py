"""Accuracy against kernel evaluations for each prediction, beside the RBF SVM."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from goodsim.report.render import Table, count, percent
from goodsim.report.results import Results
from goodsim.report.scores import Score, against_the_best, scores
from goodsim.report.study_rows import verdict
from goodsim.report.style import method_colour, new_figure, plain

_RBF_SVM = "goodsim.classifiers.svm:RbfSVM"
_POINTS_BEHIND, _COST_SHARE = 0.5, 0.1
_TARGET = (
    f"at most {_POINTS_BEHIND} points behind the RBF SVM, with at most {_COST_SHARE:.0%} of its kernel evaluations"
)


def _contests(results: Results) -> Iterator[tuple[Score, list[Score]]]:
    """For each data set that has an RBF SVM: its score, and all scores but those of k-NN."""
    shown = [score for score in scores(results) if score.classifier != "knn" and len(score.done)]
    for dataset in results.datasets("vectors"):
        rivals = [score for score in shown if score.dataset == dataset]
        if svms := [score for score in rivals if results.manifest["methods"][score.method]["estimator"] == _RBF_SVM]:
            yield svms[0], rivals


def tables(results: Results) -> Iterator[Table]:
    rows = []
    reached: dict[str, dict[str, bool]] = {}
    for svm, rivals in _contests(results):
        dataset = results.label("datasets", svm.dataset)
        for score in rivals:
            method, cost = results.label("methods", score.method), score.mean("kernel_evaluations")
            lead = 100 * (score.mean("accuracy") - svm.mean("accuracy"))
            share, p_value = (
                cost / svm.mean("kernel_evaluations"),
                min((p for p in against_the_best(results, [svm, score]) if p is not None), default=1),
            )
            comparison = ["", "", "", ""] if score is svm else [f"{lead:+.2f}", f"{p_value:.2g}", percent(share), ""]
            if score.classifier == "linear":
                reached.setdefault(method, {})[dataset] = met = (
                    round(lead, 9) >= -_POINTS_BEHIND and share <= _COST_SHARE
                )
                comparison[-1] = verdict(met)
            rows.append([dataset, method, percent(score.mean("accuracy")) + score.trouble, count(cost), *comparison])
    if not rows:
        return
    header = ["Data set", "Method", "Accuracy %", "Kernel evaluations", "Lead, points", "p", "Cost %", "On target"]
    note = (
        f"Lead, p and cost are against the RBF SVM. On target: {_TARGET}. Kernel evaluations are for one prediction "
        "and include those of the KPCA projection. A linear SVM needs one dot product and no kernel."
    )
    yield Table("svm", "Against SVMs on the same splits", header, rows, note, 2)
    totals = [
        [method, ", ".join(name for name, met in sets.items() if met), f"{sum(sets.values())} of {len(sets)}"]
        for method, sets in reached.items()
    ]
    if totals:
        yield Table(
            "svm-target", f"Data sets where a method is {_TARGET}", ["Method", "Data sets", "Count"], totals, "", 2
        )


def figures(results: Results) -> Iterator[tuple[str, Figure]]:
    contests = list(_contests(results))
    if not contests:
        return
    figure, axes = new_figure(len(contests), height=1.3, extra=1.2)
    handles = {}
    for axis, (svm, rivals) in zip(axes, contests, strict=True):
        for score in rivals:
            colour, label = method_colour(results, score.method), plain(results.label("methods", score.method))
            accuracy, cost = 100 * score.mean("accuracy"), score.mean("kernel_evaluations")
            if cost != cost:
                handles[label] = axis.axhline(accuracy, color=colour, linestyle="--", linewidth=0.8)
                continue
            marker = "s" if score is svm else "o"
            (handles[label],) = axis.plot(max(cost, 1), accuracy, marker, color=colour, markersize=3.5, zorder=3)
            if len(path := _mean_path(results, score)):
                (handles[f"{label}: λ path"],) = axis.plot(path[:, 1], 100 * path[:, 2], color=colour, linewidth=0.8)
        # The start of a path is near chance, and would flatten all the rest.
        means = [100 * score.mean("accuracy") for score in rivals]
        axis.set(xscale="log", ylim=(min(means) - 2, min(100.2, max(means) + 1.5)))
        axis.set_title(plain(results.label("datasets", svm.dataset)))
        axis.xaxis.set_minor_formatter(NullFormatter())
    for axis in axes[-2:]:
        axis.set_xlabel("kernel evaluations")
    figure.supylabel("test accuracy, %", fontsize=7)
    figure.legend(handles.values(), handles.keys(), loc="outside lower center", ncols=2)
    yield "frontier", figure


def _mean_path(results: Results, score: Score) -> np.ndarray:
    """λ, kernel evaluations and accuracy, as means over the splits."""
    wanted = (score.dataset, score.method)
    paths = [
        entry["path"] for entry in results.details if "path" in entry and (entry["dataset"], entry["method"]) == wanted
    ]
    means = np.mean(paths, axis=0) if paths else np.zeros((0, 3))
    return means[means[:, 1] >= 1]
