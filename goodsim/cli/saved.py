"""Commands that use a saved model. Imports are late, to keep `--help` quick."""

import csv
import sys
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import typer

from goodsim.cli import options
from goodsim.cli.console import notify, progress_bar
from goodsim.support.spreadsheets import as_text

ModelFile = Annotated[Path, typer.Argument(help="A file that `goodsim fit` saved.")]
Code = Annotated[list[str] | None, typer.Option(help="The import string of your own method or task. Repeatable.")]
Column = Annotated[str | None, typer.Option(help="The column of strings or trees, if it has another name.")]
Aligned = Annotated[
    bool, typer.Option("--aligned", help="Print an empty row for each blank one, to line up with the file's rows.")
]


@options.with_flags(options.FILE)
def predict(
    context: typer.Context,
    model: ModelFile,
    file: Annotated[Path, typer.Argument(help="Rows to predict for. Other columns than the model's are passed over.")],
    keep: Annotated[list[str] | None, typer.Option(help="Also print this column, such as an id. Repeatable.")] = None,
    column: Column = None,
    code: Code = None,
    aligned: Aligned = False,
    probabilities: Annotated[bool, typer.Option("--probabilities", help="Add each class's probability.")] = False,
    interval: Annotated[bool, typer.Option("--interval", help="Add the ends of a regressor's interval.")] = False,
    why: Annotated[bool, typer.Option("--why", help="Add each row's strongest reasons, and FASTA ids.")] = False,
) -> None:
    """Print CSV with a `prediction` for each row, in order. Columns are matched by name."""
    from goodsim.data.formats.accounts import blank_rows, read_as
    from goodsim.data.spec import Reading
    from goodsim.models import explaining
    from goodsim.models.storage import load_model

    loaded = load_model(model, code).reading_from(column) if column else load_model(model, code)
    table = loaded.read(file, Reading(**options.reading_entry(context.params)))
    X, kept = loaded.schema.encode(table), [table.column(name) for name in keep or []]
    if why and table.ids and table.named("id") not in kept:
        kept.insert(0, table.named("id"))
    outcome = "Their output rows are empty." if aligned else "With --aligned, each gets an empty output row."
    notify(
        [
            read_as([table], loaded.schema.reader.title),
            *(f"{one} {outcome}" for one in blank_rows(table)),
            *table.notices,
        ]
    )
    with progress_bar("Predicting", len(X)) as update:
        labels = loaded.predict(X, lambda count: update(advance=count))
    columns = [*([one.name, *one.texts()] for one in kept), ["prediction", *labels.tolist()]]
    columns += explaining.probability_columns(loaded, X) if probabilities else []
    columns += explaining.interval_columns(loaded, labels) if interval else []
    columns += [explaining.why_column(loaded, X, table)] if why else []
    print_csv(columns, [*table.lines.tolist(), *table.passed_over] if aligned else None)


def print_csv(columns: list[list[Any]], lines: list[int] | None = None) -> None:
    """Each column starts with its heading. `lines` orders the rows, and its further entries get empty ones."""
    guarded = cache(partial(as_text, is_label=True))
    shown = [[guarded(cell) if isinstance(cell, str) else cell for cell in cells] for cells in columns]
    if shown != columns:
        notify(["text that a spreadsheet would run as a formula is printed after an apostrophe."])
    heading, *rows = zip(*shown, strict=True)
    if lines:
        rows += [("",) * len(heading)] * (len(lines) - len(rows))
        rows = [rows[index] for index in sorted(range(len(rows)), key=lines.__getitem__)]
    csv.writer(sys.stdout, lineterminator="\n").writerows([heading, *rows])


@options.with_flags(options.FILE)
def explain(
    context: typer.Context,
    model: ModelFile,
    data: Annotated[
        list[Path] | None,
        typer.Argument(help="Files whose rows to show, by each landmark or on the page.", metavar="[DATA]..."),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="The most columns, landmarks and edit costs to show.")] = 10,
    keep: Annotated[
        list[str] | None, typer.Option(help="Also show this column of DATA, such as the class. Repeatable.")
    ] = None,
    html: Annotated[Path | None, typer.Option(help="Write a page with plots to this file, in place of text.")] = None,
    column: Column = None,
    code: Code = None,
) -> None:
    """Show a model's landmarks or prototypes, their weights and its edit costs."""
    from goodsim.data.spec import Reading
    from goodsim.models import explaining
    from goodsim.models.storage import load_model

    loaded = load_model(model, code).reading_from(column) if column else load_model(model, code)
    if data and not html and loaded.summary.classifier != "landmarks":
        notify([f"this model has no learned landmarks, so {data[0]} was not read."])
        data = None
    tables = [loaded.read(path, Reading(**options.reading_entry(context.params))) for path in data or ()]
    if html:
        from goodsim.page import write_page

        write_page(html, model.name, loaded, tables, top, keep or ())
    elif tables:
        loaded = explaining.with_examples(loaded, tables, keep or ())
    notify([notice for table in tables for notice in table.notices])
    print(*[f"Wrote {html}"] if html else explaining.explain(loaded, top), sep="\n")
