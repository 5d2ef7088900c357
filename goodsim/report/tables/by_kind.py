"""The tables for one kind of data: the papers' layout, and every method, classifier and metric."""

from collections.abc import Iterator

from goodsim.report.results import Results
from goodsim.report.statistics.scores import Score, difference, in_detail, reference_of, scores, shortfall
from goodsim.report.tables.differences import DIFFERENCE_COLUMNS, interval_notes
from goodsim.report.tables.names import crossed, footnotes, name_columns, names_of
from goodsim.report.tables.render import ReportTable, count, with_notes

_NEIGHBOUR_METHODS = ("goodsim:LMNN", "goodsim:ITML")
_KIND_TABLES = {"vectors": "vectors", "strings": "words", "trees": "trees"}


def accuracy_tables(results: Results) -> Iterator[ReportTable]:
    """The first metric on vectors, in the papers' layout."""
    datasets = results.datasets("vectors") if results.has_accuracy else []
    shown = [score for score in scores(results) if score.dataset in datasets]
    home: dict[tuple[str, str], Score] = {}
    for score in shown:
        preferred = "knn" if results.estimator(score.method) in _NEIGHBOUR_METHODS else "linear"
        if score.classifier == preferred or (score.dataset, score.method) not in home:
            home[score.dataset, score.method] = score
    rule = " (k-NN for LMNN and ITML, else linear)" * (len(home) < len(shown))
    views = {
        "linear": ("Sparse linear classifier", [score for score in shown if score.classifier == "linear"]),
        "knn": ("Nearest neighbours", [score for score in shown if score.classifier == "knn"]),
        "overall": (f"Overall{rule}", list(home.values())),
    }
    measure = f"test {results.metric.phrase}{' in %' * results.metric.is_share} (landmarks)"
    for name, (title, chosen) in views.items():
        if chosen:
            yield _grid(results, name, f"{title}: {measure}", chosen)


def _grid(results: Results, name: str, title: str, chosen: list[Score]) -> ReportTable:
    datasets, cells = list(dict.fromkeys(score.dataset for score in chosen)), {}
    for dataset in datasets:
        rivals = [score for score in chosen if score.dataset == dataset]
        for score in rivals:
            landmarks = count(score.mean("n_landmarks"))
            text = results.metric.text(score.value) + (f" ({landmarks})" if landmarks else "")
            cells[score.method, dataset] = (text + score.trouble + shortfall(score, rivals)).strip()
    return ReportTable(name, title, *crossed(results, cells), " ".join(footnotes(results, chosen)))


def detail_tables(results: Results) -> Iterator[ReportTable]:
    """Every method, classifier and metric, with intervals: one table for each kind of data."""
    datasets = in_detail(results)
    kinds = [results.manifest["datasets"][name]["kind"] for name in datasets]
    for kind in dict.fromkeys([*_KIND_TABLES, *kinds]):
        if names := results.datasets(kind):
            yield _detail_table(results, kind, [datasets[name] for name in names])


def _detail_table(results: Results, kind: str, datasets: list[list[Score]]) -> ReportTable:
    metric, others = results.metric, [other for other in results.metrics if other != results.metric]
    rows, notes, found = [], [], []
    for rivals in datasets:
        reference = reference_of(results, rivals)
        for score in rivals:
            found.append(paired := difference(results, score, reference))
            rows.append([
                *names_of(results, score), str(len(score.runs)), count(score.mean("n_train")),
                *score.cells, *paired.cells(metric),
                *(other.text(score.mean(other.column)) for other in others),
                count(score.mean("n_landmarks")), count(score.mean("kernel_evaluations")),
            ])  # fmt: skip
            role = "reference" if score is reference else ""
            notes.append(role + score.trouble + score.lacks_others(others) + paired.caveats)
    header = [
        *name_columns(results), "Splits", "Labels", metric.heading, "Low", "High", *DIFFERENCE_COLUMNS,
        *(other.heading for other in others), "Landmarks", "Kernel evaluations",
    ]  # fmt: skip
    note = [
        f"Low and high are the ends of a 95% interval. The difference is in {metric.phrase}, from the data set's "
        "reference." + " A positive one is a smaller error." * metric.is_loss,
        *interval_notes(found),
        "Labels are the labelled rows that the final model used. Kernel evaluations are for one prediction"
        + (", and include those of the KPCA projection." if kind == "vectors" else "."),
        *footnotes(results, [score for rivals in datasets for score in rivals]),
    ]
    name = _KIND_TABLES.get(kind, f"kind-{kind}")
    return with_notes(ReportTable(name, f"{metric.label} and size on {kind}", header, rows, " ".join(note), 3), notes)
