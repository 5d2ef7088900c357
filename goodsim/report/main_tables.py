"""The papers' tables: accuracy and sparsity, and ours beside the published."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

from goodsim.experiment.records import OWN_CLASSIFIER
from goodsim.report.render import Bold, Table, count, percent
from goodsim.report.results import Results
from goodsim.report.scores import Score, against_the_best, is_level, scores

CLASSIFIER_LABELS = {"linear": "linear", "knn": "k-NN", OWN_CLASSIFIER: "its own"}
_BOLD = "Bold: not significantly worse than the best (5% level, Holm's correction)."
_NEIGHBOUR_METHODS = ("goodsim:LMNN", "goodsim:ITML")
_OFTEN = 0.25


def accuracy_tables(results: Results) -> Iterator[Table]:
    def is_home_classifier(score: Score) -> bool:
        method = results.manifest["methods"][score.method]
        preferred = "knn" if method["estimator"] in _NEIGHBOUR_METHODS else "linear"
        return score.classifier in (preferred, OWN_CLASSIFIER) or len(method["classifiers"]) == 1

    views: dict[str, tuple[str, Callable[[Score], bool]]] = {
        "linear": ("Sparse linear classifier", lambda score: score.classifier == "linear"),
        "knn": ("Nearest neighbours", lambda score: score.classifier == "knn"),
        "overall": ("Overall (k-NN for LMNN and ITML, else linear)", is_home_classifier),
    }
    datasets = results.datasets("vectors")
    for name, (title, belongs) in views.items():
        if chosen := [score for score in scores(results) if score.dataset in datasets and belongs(score)]:
            yield _grid(results, name, f"{title}: test accuracy in % (landmarks)", chosen)


def _grid(results: Results, name: str, title: str, chosen: list[Score]) -> Table:
    datasets, cells = list(dict.fromkeys(score.dataset for score in chosen)), {}
    for dataset in datasets:
        rivals = [score for score in chosen if score.dataset == dataset]
        for score, p_value in zip(rivals, against_the_best(results, rivals), strict=True):
            landmarks = count(score.mean("n_landmarks"))
            text = (percent(score.mean("accuracy")) + (f" ({landmarks})" if landmarks else "") + score.trouble).strip()
            cells[score.method, dataset] = Bold(text) if is_level(p_value) else text
    rows = [
        [results.label("methods", method), *(cells.get((method, dataset), "") for dataset in datasets)]
        for method in dict.fromkeys(score.method for score in chosen)
    ]
    header = ["Method", *(results.label("datasets", dataset) for dataset in datasets)]
    return Table(name, title, header, rows, " ".join([_BOLD, *_notes(results, datasets)]))


def detail_tables(results: Results) -> Iterator[Table]:
    """Every method and classifier, with intervals and costs: one table for vectors, one for all that is not."""
    for name, kinds in (("vectors", ["vectors"]), ("words", ["strings"]), ("trees", ["trees"])):
        rows, datasets = [], results.datasets(*kinds)
        for dataset in datasets:
            rivals = [score for score in scores(results) if score.dataset == dataset]
            for score, p_value in zip(rivals, against_the_best(results, rivals), strict=True):
                accuracy = (percent(score.mean("accuracy")) + score.trouble).strip()
                rows.append([
                    *names_of(results, score), str(len(score.runs)), Bold(accuracy) if is_level(p_value) else accuracy,
                    "–".join(map(percent, score.interval)) if len(score.done) else "",
                    "" if p_value is None else f"{p_value:.2g}",
                    count(score.mean("n_landmarks")), count(score.mean("kernel_evaluations")),
                ])  # fmt: skip
        header = [
            "Data set",
            "Method",
            "Classifier",
            "Splits",
            "Accuracy %",
            "95% interval",
            "p",
            "Landmarks",
            "Kernel evaluations",
        ]
        note = f"{_BOLD} Kernel evaluations are for one prediction" + (
            ", and include those of the KPCA projection." if name == "vectors" else "."
        )
        if rows:
            yield Table(
                name, f"Accuracy and cost on {kinds[0]}", header, rows, " ".join([note, *_notes(results, datasets)]), 3
            )


def published_table(results: Results) -> Iterator[Table]:
    published = pd.read_csv(Path(__file__).with_name("published.csv")).set_index(["dataset", "method", "classifier"])
    rows = []
    for score in scores(results):
        key = (results.manifest["datasets"][score.dataset].get("compare_with"), score.method, score.classifier)
        if key in published.index:
            accuracy, landmarks = published.loc[key]
            ours = score.mean("accuracy")
            rows.append([
                *names_of(results, score), (percent(ours) + score.trouble).strip(), f"{accuracy:.2f}",
                f"{round(100 * ours - accuracy, 2) + 0:+.2f}" if len(score.done) else "",
                count(score.mean("n_landmarks")) if score.classifier == "linear" else "", count(landmarks),
            ])  # fmt: skip
    header = [
        "Data set",
        "Method",
        "Classifier",
        "Ours %",
        "Published %",
        "Difference",
        "Our landmarks",
        "Published landmarks",
    ]
    if rows:
        yield Table(
            "published",
            "Ours against the published figures",
            header,
            rows,
            "Published figures: Bellet, PhD defence, 2012.",
            3,
        )


def diagnostics_table(results: Results) -> Iterator[Table]:
    rows = []
    for score in scores(results):
        gaps = [score.done[column].max() for column in ("similarity_gap", "classifier_gap")]
        rows.append([
            *names_of(results, score), "; ".join(edge_warnings(results, score)),
            str((score.runs["status"] == "failed").sum()), count(score.done["unconverged_fits"].sum()),
            *("" if gap != gap else f"{gap:.0e}" for gap in gaps),
        ])  # fmt: skip
    header = [
        "Data set",
        "Method",
        "Classifier",
        "Often at the edge of its grid",
        "Failed splits",
        "Unconverged fits",
        "Similarity gap",
        "Classifier gap",
    ]
    note = (
        "Unconverged fits include those of the search. Gaps are the largest relative duality gaps of the final fits; "
        "LMNN's is a loose bound. An edge is named if a quarter of the splits or more chose it."
    )
    if rows:
        yield Table("diagnostics", "Diagnostics", header, rows, note, 4)


def edge_warnings(results: Results, score: Score) -> list[str]:
    method = results.manifest["methods"][score.method]
    axes: dict[str, list[object]] = {"lam": method["lams"]}
    for part in method["grid"]:
        for name, values in part.items():
            axes[name] = axes.get(name, []) + values
    chosen = pd.DataFrame([json.loads(text) for text in score.done["parameters"]])
    warnings = []
    for name, values in axes.items():
        numbers = sorted({value for value in values if isinstance(value, int | float)})
        for edge in (numbers[0], numbers[-1]) if len(numbers) > 2 and name in chosen else ():
            if (share := (chosen[name] == edge).mean()) >= _OFTEN:
                warnings.append(f"{name} = {edge:g} in {share:.0%}")
    return warnings


def names_of(results: Results, score: Score) -> list[str]:
    return [
        results.label("datasets", score.dataset),
        results.label("methods", score.method),
        CLASSIFIER_LABELS[score.classifier],
    ]


def _notes(results: Results, datasets: list[str]) -> list[str]:
    methods = results.main.loc[results.main["dataset"].isin(datasets), "method"].unique()
    named = [*(("datasets", name) for name in datasets), *(("methods", name) for name in methods)]
    notes = [(results.label(group, name), results.manifest[group][name].get("note")) for group, name in named]
    return [f"{label}: {note}" for label, note in notes if note]
