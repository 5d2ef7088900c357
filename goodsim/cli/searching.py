"""The command `search`. Imports are late, to keep `--help` quick."""

from pathlib import Path
from typing import Annotated

import typer

from goodsim.cli import options
from goodsim.cli.console import notify, progress_bar
from goodsim.cli.saved import Code, ModelFile, print_csv


@options.with_flags(options.FILE)
def search(
    context: typer.Context,
    model: ModelFile,
    queries: Annotated[Path, typer.Argument(help="The items to find matches for: a table, or one on each line.")],
    items: Annotated[Path, typer.Argument(help="The items to search, in the same way.", metavar="LIST")],
    top: Annotated[int, typer.Option(min=1, help="The number of matches for each query.")] = 1,
    column: Annotated[str | None, typer.Option(help="The column of queries, if the file has several.")] = None,
    list_column: Annotated[str | None, typer.Option(help="The column of LIST, if it has several.")] = None,
    keep: Annotated[list[str] | None, typer.Option(help="Also print this column of LIST. Repeatable.")] = None,
    code: Code = None,
) -> None:
    """Print CSV with each query's best matches in a list, the best first."""
    import numpy as np

    from goodsim.data.formats.accounts import read_as
    from goodsim.data.spec import Reading
    from goodsim.models import searching
    from goodsim.models.storage import load_model

    searching.require_similarity(loaded := load_model(model, code))
    reading, sides = Reading(**options.reading_entry(context.params)), []
    with progress_bar("Reading", None):
        for side, (path, name) in enumerate(((queries, column), (items, list_column))):
            table, schema = loaded.schema.read_items(path, reading, side, name)
            sides.append(searching.Items(table, schema, schema.encode(table)))
    asked, listed = sides
    kept = [listed.table.column(name) for name in keep or []]
    notify([notice for one in sides for notice in (read_as([one.table], one.schema.reader.title), *one.table.notices)])
    with progress_bar("Searching", len(asked.X)) as update:
        scores, found = searching.search(loaded, asked, listed, top, lambda count: update(completed=count))
    rows, ranks = np.indices(found.shape).reshape(2, -1)
    places = found.ravel()
    print_csv([
        ["query", *np.array(asked.names(), object)[rows]],
        ["rank", *(ranks + 1).tolist()],
        ["match", *np.array(listed.names(), object)[places]],
        ["score", *(float(f"{score:.6g}") for score in scores.flat)],
        [f"query_{asked.table.unit}", *asked.table.lines[rows].tolist()],
        [f"match_{listed.table.unit}", *listed.table.lines[places].tolist()],
        *([one.name, *np.array(one.texts(), object)[places]] for one in kept),
    ])  # fmt: skip
