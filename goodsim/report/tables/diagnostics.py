"""A closer look at the fits: their cost, their confusions, their prototypes and their faults."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from goodsim.report.results import Results
from goodsim.report.statistics.scores import Score, best_of, by_method, predictions_of, scores
from goodsim.report.tables.names import name_columns, names_of
from goodsim.report.tables.render import ReportTable, count, number, with_notes

_COST_NOTE = (
    "Means over the splits, in CPU time, which differs from run to run. Seconds to fit cover one split's search and "
    "refit, for all of the method's {}s together. Kernel evaluations and microseconds are for one prediction."
)
_MOST_CLASSES = 40  # of a matrix that can still be read
_LONGEST_SHOWN = 70
_OFTEN = 0.25


def cost_table(results: Results) -> Iterator[ReportTable]:
    # A method's classifiers share one search, and the records divide its time among their rows.
    done = results.main[results.main["status"] != "failed"]
    fitting = done.groupby(["dataset", "method", "seed"])["seconds"].sum(min_count=1).groupby(level=[0, 1]).mean()
    shown, rows = scores(results), []
    for score in shown:
        rows.append([
            *names_of(results, score), count(score.mean("kernel_evaluations")),
            number(fitting.get((score.dataset, score.method), float("nan"))), number(score.microseconds),
        ])  # fmt: skip
    header = [*name_columns(results), "Kernel evaluations", "Seconds to fit", "Microseconds to predict"]
    table = ReportTable("cost", "Measured cost", header, rows, _COST_NOTE.format(results.predictor), 3)
    yield with_notes(table, [score.trouble for score in shown])


def confusion_tables(results: Results) -> Iterator[ReportTable]:
    has_classes = results.predictions is not None and results.has_accuracy
    for dataset, rivals in by_method(results).items() if has_classes else ():
        if (best := best_of(rivals)) is None or (rows := predictions_of(results, best)).empty:
            continue
        if len(classes := sorted({*rows["label"], *rows["prediction"]})) <= _MOST_CLASSES:
            counts = rows.pivot_table("weight", "label", "prediction", "sum", 0).reindex(columns=classes, fill_value=0)
            yield ReportTable(
                f"confusion-{dataset}",
                f"Confusion matrix of {results.label('methods', best.method)} on {results.label('datasets', dataset)}",
                ["True class", *(f"Predicted {name}" for name in classes), "Recall %"],
                [
                    [str(name), *(f"{cell:.10g}" for cell in row), f"{100 * row[name] / row.sum():.2f}"]
                    for name, row in counts.iterrows()
                ],
                f"{'Test rows' if rows['weight'].eq(1).all() else 'The weights of test rows'}, summed over the splits, "
                "for the method with the highest mean score.",
            )


def prototype_tables(results: Results) -> Iterator[ReportTable]:
    for dataset in results.main["dataset"].unique():
        lines = [
            [results.label("methods", entry["method"]), _shortened(item), str(side), f"{weight:+.3f}"]
            for entry in results.details
            if entry["dataset"] == dataset
            for item, side, weight in entry.get("prototypes", [])[:10]
        ]
        title = f"The heaviest prototypes on {results.label('datasets', dataset)}, first split"
        note = "With a positive weight, resembling the prototype speaks for the class; with a negative one, against it."
        yield ReportTable(
            f"prototypes-{dataset}", title, ["Method", "Prototype", "Weight is for", "Weight"], lines, note, 3
        )


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 3] + "..."


def diagnostics_table(results: Results) -> Iterator[ReportTable]:
    rows, columns = [], [metric.column for metric in results.metrics]
    has_constant = results.runs["constant"].notna().any()
    for score in scores(results):
        gaps = [score.done[column].max() for column in ("similarity_gap", "classifier_gap")]
        rows.append([
            *names_of(results, score), "; ".join(edge_warnings(results, score)),
            str((score.runs["status"] == "failed").sum()), str(score.n_constant) if has_constant else "",
            str(score.done[columns].isna().any(axis=1).sum()), count(score.done["unconverged_fits"].sum()),
            *("" if gap != gap else f"{gap:.0e}" for gap in gaps),
        ])  # fmt: skip
    header = [
        *name_columns(results), "Often at the edge of its grid", "Failed splits", "Constant models",
        "Splits lacking a score", "Unconverged fits", "Similarity gap", f"{results.predictor.capitalize()} gap",
    ]  # fmt: skip
    note = (
        "A constant model gave one answer for every test row. Unconverged fits include those of the search. Gaps are "
        "the largest relative duality gaps of the final fits; LMNN's is a loose bound. An edge is named if a quarter "
        "of the splits or more chose it."
    )
    yield ReportTable("diagnostics", "Diagnostics", header, rows, note + _shares_at_an_edge(results), 4)


def edge_warnings(results: Results, score: Score) -> list[str]:
    chosen = _edges_chosen(results, score)
    counts = Counter(edge for edges in chosen for edge in edges)
    shares = {edge: n / len(chosen) for edge, n in sorted(counts.items())}
    return [f"{name} = {value:g} in {share:.0%}" for (name, value), share in shares.items() if share >= _OFTEN]


def _shares_at_an_edge(results: Results) -> str:
    """Of the methods whose search widens, and so stops at an edge only where the grid ends."""
    chosen = defaultdict[str, list[Any]](list)
    for score in scores(results):
        if results.manifest["methods"][score.method].get("start_within"):
            chosen[results.label("methods", score.method)] += _edges_chosen(results, score)
    counts = [f"{label} {sum(map(bool, edges))} of {len(edges)}" for label, edges in chosen.items()]
    return f" Choices at an edge, over all data sets: {'; '.join(counts)}." if counts else ""


def _edges_chosen(results: Results, score: Score) -> list[list[tuple[str, float]]]:
    """For each split, the chosen values that are the least or the greatest of their grid."""
    method = results.manifest["methods"][score.method]
    axes: dict[str, list[Any]] = {"lam": method.get("lams", [])}
    for part in method.get("grid", []):
        for name, values in part.items():
            axes[name] = axes.get(name, []) + values
    numbers = {name: sorted({one for one in values if type(one) in (int, float)}) for name, values in axes.items()}
    edges = [(name, edge) for name, values in numbers.items() if len(values) > 2 for edge in (values[0], values[-1])]
    points = map(json.loads, score.done["parameters"].dropna())
    return [[(name, edge) for name, edge in edges if point.get(name) == edge] for point in points]
