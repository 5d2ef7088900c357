"""The tables on nearest neighbours, clustering and two views."""

from collections.abc import Iterator

from goodsim.report.results import Results
from goodsim.report.statistics.scores import trouble
from goodsim.report.tables.render import ReportTable, count, percent


def tables(results: Results) -> Iterator[ReportTable]:
    yield _condensing(results)
    yield _clusterings(results, "planted-clusters", "Clustering planted similarities")
    yield _clusterings(results, "clusterings", "Clustering test rows, before and after learning")
    yield _two_views(results)


def _condensing(results: Results) -> ReportTable:
    lines = []
    for rows in results.studies("condensing").values():
        ours, rival, majority = (rows[rows["method"] == name] for name in ("condensed", "3-nn", "majority"))
        lines.append([
            results.dataset_of(rows) + trouble(rows), rows["setting"].iloc[0],
            str(len(ours)), count(ours["n_train"].mean()), count(ours["n_landmarks"].mean()),
            *(percent(1 - part["accuracy"].mean()) for part in (ours, rival, majority)),
            percent(ours["bound"].mean()), str((1 - ours["accuracy"] > ours["bound"]).sum()),
        ])  # fmt: skip
    header = [
        "Data set", "Metric", "Splits", "Rows", "Kept", "Error %", "3-NN error %", "Baseline error %", "Bound %",
        "Exceeded",
    ]  # fmt: skip
    note = (
        "Means over the splits. 3-NN keeps all rows, under the same metric. The baseline guesses the commonest "
        "training class. Equal rows count once. The bound is on the condensed rule's true error; Exceeded counts the "
        "splits whose test error is above it."
    )
    return ReportTable("condensing", "The condensed 1-NN beside 3-NN", header, lines, note, 2)


def _clusterings(results: Results, kind: str, title: str) -> ReportTable:
    lines = []
    for rows in results.studies(kind).values():
        for _, part in rows.groupby("method", sort=False):
            single, average = (part[part["setting"] == linkage] for linkage in ("single", "average"))
            undecided = average["stable"].isna().sum()
            shares = [
                average["unattracted"], single["pruning_error"], average["pruning_error"], 1 - average["accuracy"],
                average["one_cluster_error"],
            ]  # fmt: skip
            lines.append([
                results.dataset_of(part), part["curve"].iloc[0] + trouble(part),
                str(len(average)), percent(average["unseparated"].mean()),
                f"{average['stable'].sum():.0f}" + f" [{undecided} undecided]" * bool(undecided),
                *(percent(share.mean()) for share in shares),
            ])  # fmt: skip
    header = [
        "Data set", "Similarity", "Runs", "Unseparated %", "Stable runs", "Unattracted %", "Best pruning, single %",
        "Best pruning, average %", "Cut, average %", "One cluster %",
    ]  # fmt: skip
    note = (
        "Means over the runs. Unseparated and unattracted are the rows at which strict separation and average "
        "attraction fail. The last four columns are errors. The labels choose the best pruning of each linkage's "
        "tree; the cut is told only the number of classes."
    )
    return ReportTable(kind, title, header, lines, note, 2)


def _two_views(results: Results) -> ReportTable:
    lines = []
    for (_, own, other), part in results.study_rows("two-views").groupby(["study", "method", "setting"], sort=False):
        lines.append([
            results.dataset_of(part), own, other + trouble(part), str(len(part)),
            " × ".join(count(part[column].mean()) for column in ("n_features", "n_landmark_features")),
            percent(part["accuracy"].mean()), count(part["n_landmarks"].mean()), percent(part["retrieval"].mean()),
        ])  # fmt: skip
    header = [
        "Data set",
        "Rows' view",
        "Landmarks' view",
        "Splits",
        "Shape of A",
        "Accuracy %",
        "Landmarks",
        "Retrieval %",
    ]
    note = (
        "Means over the splits, in each view's own kernel PCA space. Accuracy is the sparse linear classifier's. "
        "Retrieval is how often a test row's most similar candidate landmark has its class."
    )
    return ReportTable("two-views", "SLLC within and across two views", header, lines, note, 3)
