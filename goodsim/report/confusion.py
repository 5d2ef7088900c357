"""The confusion matrix of the best method, from a run that kept its predictions."""

from collections.abc import Iterator

from goodsim.report.render import ReportTable
from goodsim.report.results import Results
from goodsim.report.scores import best_of, by_method, predictions_of

_MOST_CLASSES = 40  # of a matrix that can still be read


def confusion_tables(results: Results) -> Iterator[ReportTable]:
    has_classes = results.predictions is not None and not results.manifest.get("predicts_numbers")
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
