"""The command `check`. Imports are late, to keep `--help` quick."""

from pathlib import Path
from typing import Annotated

import typer

from goodsim.cli import options
from goodsim.cli.console import progress_bar
from goodsim.support.errors import InputError


@options.with_flags(options.COLUMNS, options.FILE)
def check(
    context: typer.Context,
    similarity: Annotated[
        str, typer.Argument(help="A similarity, transformer or function, such as mine.py:Laplacian.")
    ],
    kind: Annotated[
        str | None, typer.Option(help="What it takes: vectors (the default without --data), strings, trees or series.")
    ] = None,
    returns: options.Returns = None,
    data: Annotated[
        list[Path] | None, typer.Option(help="Try it on rows of this table, or repeat for each class.", metavar="FILE")
    ] = None,
) -> None:
    """Check that your own similarity keeps the rules that the classifiers rely on."""
    from goodsim.data.kinds import kind_named
    from goodsim.models.contract import check_similarity
    from goodsim.protocol.estimators import compares_two_items
    from goodsim.protocol.feature_map import FeatureMap
    from goodsim.support.imports import resolve

    found = resolve(similarity)
    if not returns and compares_two_items(similarity):
        raise InputError(f"{similarity} is a function of two items. Add --returns distance, or --returns similarity.")
    try:
        instance = found if returns else found()
    except TypeError as error:
        raise InputError(f"{similarity}: {error}. Give each parameter a default.") from None
    rows = None
    if data:
        read = options.read_data(options.dataset_entry(context.params, data))
        kind, space = read.schema.kind, FeatureMap("standard", indicators=read.schema.indicators)
        rows = space.fit_transform(read.X) if kind_named(kind).has_spaces else read.X, read.y
    with progress_bar("Checking", None):
        rules = check_similarity(instance, kind or "vectors", returns=returns, data=rows)
    for rule in rules:
        print(f"ok  {rule}")
