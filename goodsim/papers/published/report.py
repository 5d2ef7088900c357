"""Our scores beside those of the papers, and beside those that others published on the same test sets."""

from collections.abc import Iterator
from math import nan
from pathlib import Path

import pandas as pd

from goodsim.report.results import Results
from goodsim.report.statistics.scores import Score, by_method, scores
from goodsim.report.tables.names import footnotes, name_columns, names_of
from goodsim.report.tables.render import ReportTable, count, percent, with_notes


def published_table(results: Results) -> Iterator[ReportTable]:
    published = pd.read_csv(Path(__file__).with_name("published.csv")).set_index(["dataset", "method", "classifier"])
    rows, notes = [], []
    for score in scores(results):
        key = (results.manifest["datasets"][score.dataset].get("compare_with"), score.method, score.classifier)
        if key in published.index and results.has_accuracy:
            accuracy, landmarks = published.loc[key]
            ours = score.mean("accuracy")
            rows.append([
                *names_of(results, score), percent(ours), f"{accuracy:.2f}",
                f"{100 * ours - accuracy:+z.2f}" if len(score.done) else "",
                count(score.mean("n_landmarks")) if score.classifier == "linear" else "", count(landmarks),
            ])  # fmt: skip
            notes.append(score.trouble)
    header = [*name_columns(results), "Ours %", "Published %", "Difference", "Our landmarks", "Published landmarks"]
    note = "Test accuracy. Published figures: Bellet, PhD defence, 2012."
    yield with_notes(ReportTable("published", "Ours against the published figures", header, rows, note, 3), notes)


def anchors_table(results: Results) -> Iterator[ReportTable]:
    anchors = pd.read_csv(Path(__file__).with_name("anchors.csv"), keep_default_na=False)
    metrics = [metric for metric in results.metrics if metric.column in set(anchors["metric"])]
    anchors = anchors[anchors["metric"].isin([metric.column for metric in metrics])]
    rows, notes, shown = [], [], []
    for dataset, rivals in by_method(results).items():
        theirs = anchors[anchors["dataset"] == results.manifest["datasets"][dataset].get("compare_with")]
        if theirs.empty:
            continue
        label, best = results.label("datasets", dataset), _validated_best(rivals)
        for score in rivals:
            rows.append([
                label, results.label("methods", score.method), "this run",
                score.metric.text(score.mean("validation_score")),
                *(metric.text(score.mean(metric.column)) for metric in metrics), count(score.mean("n_landmarks")),
            ])  # fmt: skip
            notes.append("best on validation" * (score in best) + score.trouble)
        for (method, credit), figures in theirs.groupby(["method", "credit"], sort=False):
            values = dict(zip(figures["metric"], figures["value"], strict=True))
            rows.append([label, method, credit, "", *(one.text(values.get(one.column, nan)) for one in metrics), ""])
            notes.append(figures["caveat"].iloc[0])
        shown += rivals
    header = ["Data set", "Method", "Source", "Validation", *(metric.heading for metric in metrics), "Landmarks"]
    note = [
        "Test scores. Validation is in the metric that chose the parameters on that data set. Published figures are "
        "quoted, not rerun, and hold for the data set's given test rows only.",
        *footnotes(results, shown),
    ]
    yield with_notes(ReportTable("anchors", "Ours beside others' figures", header, rows, " ".join(note), 3), notes)


def _validated_best(rivals: list[Score]) -> list[Score]:
    """All that tie. With several splits there is none, since each validates on the others' test rows."""
    merits = {score: score.mean("validation_score") for score in rivals if len(score.runs) == 1}
    highest = pd.Series(merits.values(), dtype=float).max()
    return [score for score, merit in merits.items() if merit == highest and len(merits) == len(rivals)]
