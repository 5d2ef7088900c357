"""The `goodsim` command."""

import atexit
import gc
import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from goodsim import __version__
from goodsim.cli import clustering, comparing, fitting, options, saved, searching
from goodsim.cli.console import progress_bar
from goodsim.cli.steps import steps
from goodsim.support.errors import InputError

app = typer.Typer(
    help="Learn with good similarity functions.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(steps, name="step", hidden=True)
Experiments = Annotated[list[str] | None, typer.Argument(help="Experiments, by name.", show_default=False)]
for command in (comparing.compare, fitting.fit, saved.predict, saved.explain, searching.search, clustering.cluster):
    app.command()(command)


@app.command()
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


@app.command()
def export(
    model: saved.ModelFile, out: Annotated[Path, typer.Option(help="The ONNX file to write.")], code: saved.Code = None
) -> None:
    """Write a landmark model of a table as an ONNX file, which predicts without goodsim."""
    from goodsim.data.formats.table import printable
    from goodsim.models.exporting import export_model
    from goodsim.models.storage import load_model

    inputs = export_model(load_model(model, code), out)
    print(f"Saved {out}. Its inputs:", *(printable(f"  {name}: {takes}") for name, takes in inputs.items()), sep="\n")


@app.command()
def init(folder: Annotated[Path, typer.Argument(help="Where to write it.")]) -> None:
    """Write a commented study, with a similarity and a table to replace by your own."""
    from goodsim.cli.studies import write_example

    for path in write_example(folder):
        print(f"Wrote {path}")
    print("Run it with `goodsim run` in that folder.")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"goodsim {__version__}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    pass


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    options_metavar="[EXPERIMENT] [SNAKEMAKE FLAGS]",
)
def run(context: typer.Context) -> None:
    """Run an experiment into ./results: that of ./study.yaml if there is one, else demo.

    Flags go to Snakemake. Its log goes to a file under .snakemake/goodsim/, unless you add --show-log.
    """
    from goodsim.cli.workflow import run_snakemake

    raise typer.Exit(run_snakemake(context.args))


@app.command()
def publish(experiments: Experiments = None) -> None:
    """Copy finished experiments to results/published/. With no name: every finished one but demo."""
    from goodsim.report.publishing import publish_experiments

    with progress_bar("Publishing", None):
        folders = publish_experiments(Path("results"), experiments or [])
    for folder in folders:
        print(f"Published {folder}")


@app.command()
def figures(
    folders: Annotated[list[Path], typer.Argument(help="Folders that hold a runs.csv.")],
    width: Annotated[
        str | None, typer.Option(metavar="column|page|INCHES", help="Every figure's width. A column has 3.4 inches.")
    ] = None,
    bare: Annotated[bool, typer.Option("--bare", help="Put each title and note in a text file instead.")] = False,
    style: Annotated[list[str] | None, typer.Option(help="A matplotlib style, by name or file. Repeatable.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write just the figures, and to this folder.")] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="With --out: a figure, or a pattern with *. Repeatable.")
    ] = None,
) -> None:
    """Redraw every table and figure from stored records, with no data and no fitting."""
    from goodsim.report.figures.style import Look, inches
    from goodsim.report.publishing import export_figures, redraw

    look = Look(None if width is None else inches(width), bare, style or ())
    if out:
        with progress_bar("Drawing", None):
            names = export_figures(folders, out, look, only or ())
        print(f"Wrote to {out}: {', '.join(names) or 'nothing, as these records give no figure'}.")
        return
    if only:
        raise InputError("--only: a folder of results keeps all of its figures. Add --out FOLDER for a choice of them.")
    with progress_bar("Drawing", len(folders)) as update:
        for folder in folders:
            redraw(folder, look)
            print(f"Redrew {folder}")
            update(advance=1)


def main() -> None:
    # The collector's sweeps over freshly imported modules would be a third of a short command's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # users' labels must survive a locale that cannot spell them
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="goodsim")
    except InputError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(
            f"Error: {error.filename or 'A file'}: {error.strerror or error}. "
            "Check the path, its permissions and the free space."
        )
