"""`goodsim cluster`. Imports are late, to keep `--help` quick."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from goodsim.cli import options
from goodsim.cli.console import notify, progress_bar
from goodsim.support.errors import InputError
from goodsim.support.files import write_text
from goodsim.support.owned import delivering
from goodsim.support.spreadsheets import as_text

if TYPE_CHECKING:
    from goodsim.clustering.estimator import SimilarityClustering
    from goodsim.data.formats.table import Table
    from goodsim.data.kinds import Kind
    from goodsim.data.schema import Schema

_TABLE, _HEADING = "clusters.csv", ["file", "line", "item", "cluster"]
_MOST_SIZES = 20


@options.with_flags(options.COLUMNS, options.KIND, options.FILE)
def cluster(
    context: typer.Context,
    files: options.Files,
    out: Annotated[Path, typer.Option(help="The folder for clusters.csv and the picture.")] = Path("clusters"),
    method: Annotated[
        str | None,
        typer.Option(
            help="A similarity that needs no labels, or file.py:Name. By default, gaussian, levenshtein or dtw."
        ),
    ] = None,
    clusters: Annotated[
        int | None, typer.Option(min=1, help="How many. By default, one for each class, or at the tree's widest gap.")
    ] = None,
    smallest: Annotated[
        int | None,
        typer.Option(
            min=1, help="Branches of fewer rows are outliers. By default 2% of the rows, or less if many clusters."
        ),
    ] = None,
    linkage: Annotated[str, typer.Option(help="average, single or complete.")] = "average",
    configfile: options.Configfile = None,
    target: Annotated[
        str | None,
        typer.Option(
            help="A column of classes, to check the tree against.", metavar="COLUMN", rich_help_panel="Columns"
        ),
    ] = None,
    task: Annotated[
        str | None,
        typer.Option(help="classification, to take a --target of many numbers for classes.", rich_help_panel="Columns"),
    ] = None,
    returns: options.Returns = None,
) -> None:
    """Draw a tree of the rows and write a pruning of it. Classes, if given, check the tree and do not shape it."""
    from goodsim.clustering.estimator import SimilarityClustering
    from goodsim.protocol.feature_map import FeatureMap
    from goodsim.report.figures.dendrogram import draw_tree

    options.task_given(context.params).require_classes(
        "--task: a tree is checked against classes only. Pass --ignore for the column, not --target."
    )
    _require_own_folder(out, files)
    X, y, schema, tables = _read(options.dataset_entry(context.params, files))
    if len(X) < max(2, clusters or 0):
        raise InputError(f"{files[0]}: {len(X)} row(s) are too few. Give two or more, and no fewer than --clusters.")
    if any(table.weights is not None for table in tables):
        notify(["the tree and its errors count every row once, whatever its instance weight."])
    kind = schema.reader
    if not (name := method or next(iter(kind.for_clusters), None)):
        raise InputError(f"{kind.title} has no usual similarity to cluster by. Give --method.")
    n_clusters = clusters or (None if y is None else len(set(y)))
    smallest = smallest or max(1, len(X) // max(50, 5 * (n_clusters or 0)))
    similarity = _similarity(name, kind, configfile, returns)
    model = SimilarityClustering(similarity, n_clusters, linkage=linkage, min_cluster_size=smallest)
    with progress_bar("Clustering", None):
        model.fit(FeatureMap("standard", indicators=schema.indicators).fit_transform(X) if kind.has_spaces else X)
        lines, best = ([], None) if y is None else _checked(model, y)
    places = [(str(table.path), int(line)) for table in tables for line in table.lines]
    items = list(_names(X, schema, tables))
    rows = [[*place, item, found + 1 or ""] for place, item, found in zip(places, items, model.labels_, strict=True)]
    if y is not None and best is not None:
        rows = [[*row, *more] for row, *more in zip(rows, y, best, strict=True)]
    with delivering(out) as fresh:
        _write(fresh / _TABLE, [_HEADING + ["class", "best pruning"] * (y is not None), *rows])
        draw_tree(model.tree_, model.labels_, items, y, fresh)
    sizes = [str((model.labels_ == found).sum()) for found in range(min(model.n_clusters_, _MOST_SIZES))]
    shown = ", ".join(sizes + ["…"] * (model.n_clusters_ > _MOST_SIZES))
    if n_outliers := (model.labels_ < 0).sum():
        lines.insert(0, f"Outliers: {n_outliers} row(s), in branches of under {smallest}, have no cluster")
    if model.n_clusters_ < (wanted := n_clusters or min(2, smallest)):
        notify([f"the tree has no {wanted} branches of {smallest} rows. Lower --smallest, or change --linkage."])
    print(f"{model.n_clusters_} cluster(s) by {linkage} linkage on {name}, with {shown} rows", *lines, sep="\n")
    print(f"Wrote {out / _TABLE}, {out / 'tree.png'} and {out / 'tree.pdf'}")


def _require_own_folder(out: Path, files: list[Path]) -> None:
    table = out / _TABLE
    if any(table.resolve() == file.resolve() for file in files):
        raise InputError(f"{table} is the file to read, so it was left as it is. Choose another --out.")
    if table.is_file() and table.read_bytes().startswith(",".join(_HEADING).encode()):
        return
    taken = [out] if out.is_file() else [path for path in (table, out / "tree.png", out / "tree.pdf") if path.exists()]
    if taken:
        raise InputError(f"{taken[0]} is not from goodsim cluster, so it was left as it is. Choose another --out.")


def _read(entry: dict[str, Any]) -> tuple[Any, list[str] | None, "Schema", list["Table"]]:
    from goodsim.data.formats.accounts import blank_rows, read_as
    from goodsim.data.schema import read_unlabelled
    from goodsim.data.spec import Dataset

    if entry.keys() & {"target", "labels", "files"}:
        data = options.read_data(entry)
        return data.X, data.y.tolist(), data.schema, data.tables
    X, schema, table = read_unlabelled(
        options._validated(Dataset, entry), Path(entry["file"]["path"]), entry.get("kind")
    )
    notify([read_as([table], schema.reader.title), *blank_rows(table, most=10), *table.notices])
    if schema.reader.has_spaces or not schema.reader.has_fixed_width:
        notify(["no column is taken for classes. If one holds them, name it with --target, or it may shape the tree."])
    return X, None, schema, [table]


def _similarity(name: str, kind: "Kind", configfile: Path | None, returns: str | None) -> Any:
    """At the method's fixed parameters. Without labels, nothing could choose among the points of its grid."""
    from goodsim.cli.methods import method_entries
    from goodsim.protocol.estimators import build, check_method, is_similarity
    from goodsim.protocol.method import Method

    way_out = f"Choose from {', '.join(kind.for_clusters)}, or give file.py:Name."
    try:
        entries = method_entries([name], kind.name, 0, configfile)
    except InputError as error:
        if not str(error).startswith("--method"):  # its advice names classifiers
            raise
        raise InputError(f'--method: "{name}" is not defined for {kind.name}. {way_out}') from None
    (entry,) = options.with_returns(entries, returns).values()
    check_method(name, method := Method.model_validate(entry))
    points = method.points()
    if not is_similarity(similarity := build(method, points[0] if len(points) == 1 else {}, 0)):
        raise InputError(f'--method: "{name}" is a classifier, and gives no similarity. {way_out}')
    return similarity


def _checked(model: "SimilarityClustering", y: list[str]) -> tuple[list[str], list[str]]:
    """The report, and the class that each row's node stands for in the best pruning."""
    from goodsim.clustering import best_pruning, clustering_error, properties

    found, best = properties(model.affinity_matrix_, y), best_pruning(model.tree_, y)
    verdicts = {True: "holds", False: "fails", None: "undecided: no breach found, but too many subsets to try"}

    def by_rows(share: float) -> str:
        return f"fails at {round(share * len(y))} of {len(y)} rows" if share else "holds"

    lines = [
        f"Error of these clusters: {clustering_error(model.labels_, y):.2%}",
        f"Error of the best pruning, which the classes chose: {best.error:.2%}",
        f"Threshold separation: {verdicts[found.threshold_separation]}",
        f"Strict separation: {by_rows(found.unseparated)}",
        f"Strong stability: {verdicts[found.strong_stability]}",
        f"Average attraction: {by_rows(found.unattracted)}",
    ]
    classes = [*best.nodes, ""]
    return lines, [classes[place] for place in best.clusters]


def _names(X: Any, schema: "Schema", tables: list["Table"]) -> Iterator[str]:
    """What its file calls each row; failing that, a string itself, or else its place."""
    import numpy as np

    from goodsim.data.kinds.label_files import row_names

    rows, is_text = iter(X), X.ndim == 1 and not isinstance(X[0], np.ndarray)
    for table in tables:
        own = None if is_text or table.columns[0].name in schema.names else row_names(table)
        given = table.ids or (own.texts() if own else [""] * len(table))
        for name, line, row in zip(given, table.lines, rows, strict=False):
            yield name or (row if isinstance(row, str) else f"{table.unit} {line}")


def _write(path: Path, rows: list[list[Any]]) -> None:
    text = io.StringIO()
    cells = ([as_text(cell, is_label=True) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(cells)
    write_text(path, text.getvalue())
