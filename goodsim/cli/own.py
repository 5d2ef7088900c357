"""Commands for one's own data and methods. Imports are late, to keep `--help` quick."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer

from goodsim.cli import options
from goodsim.cli.comparing import compare as compare
from goodsim.cli.console import notify, progress_bar
from goodsim.cli.options import Configfile as Configfile
from goodsim.cli.saved import Code as Code
from goodsim.cli.saved import ModelFile as ModelFile
from goodsim.cli.saved import explain as explain
from goodsim.cli.saved import predict as predict
from goodsim.support.errors import InputError

_ALWAYS_PRINTED = ("accuracy", "neg_root_mean_squared_error")


def init(folder: Annotated[Path, typer.Argument(help="Where to write it.")]) -> None:
    """Write a commented study, with a similarity and a table to replace by your own."""
    from goodsim.cli.studies import write_example

    for path in write_example(folder):
        print(f"Wrote {path}")
    print("Run it with `goodsim run` in that folder.")


def fit(
    context: typer.Context,
    files: options.Files,
    out: Annotated[Path, typer.Option(help="The model file to write.")],
    method: Annotated[
        str | None,
        typer.Option(help="A name, or file.py:Name. By default, landmarks; on trees gesl, and on series dtw."),
    ] = None,
    classifier: Annotated[
        str | None, typer.Option(help="Over a similarity (sllc, unless named): linear (sparse, on prototypes) or knn.")
    ] = None,
    configfile: Configfile = None,
    test: Annotated[
        float, typer.Option(help="The share of rows held out. With 0, all rows train and there is no certificate.")
    ] = 0.3,
    delta: Annotated[float, typer.Option(help="The probability that the certificate fails.")] = 0.05,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Of the split.")] = 0,
    target: options.Target = None,
    column: options.Column = None,
    kind: options.Kind = None,
    notation: options.Notation = None,
    ignore: options.Ignore = None,
    categorical: options.Categorical = None,
    numeric: options.Numeric = None,
    missing: options.Missing = None,
    match_case: options.MatchCase = False,
    format: options.Format = None,
    encoding: options.Encoding = None,
    separator: options.Separator = None,
    decimal: options.Decimal = None,
    header: options.Header = None,
    sheet: options.Sheet = None,
    groups: options.Groups = None,
    independent_rows: options.IndependentRows = False,
    test_file: options.TestFile = None,
    labels: options.Labels = None,
    holds: options.Holds = None,
    returns: options.Returns = None,
    metric: Annotated[
        list[str] | None, typer.Option(help="A scorer of scikit-learn. Repeatable; the first chooses parameters.")
    ] = None,
    task: options.Task = None,
    positive: options.Positive = None,
) -> None:
    """Tune and save a model, and print its held-out score and certificate."""
    from goodsim.cli.methods import DEFAULT, DEFAULT_FOR_NUMBERS, FIXED, LEARNED, method_entries, slowness_notices
    from goodsim.data.from_files import examples_of
    from goodsim.models.explaining import describe_quality
    from goodsim.models.fitting import count_fits, fit_model
    from goodsim.models.storage import is_model_file, save_model
    from goodsim.models.wording import contents, figure, printable
    from goodsim.planning.config import Method, suggestion
    from goodsim.protocol.estimators import predictor_names
    from goodsim.protocol.parts import PLAIN
    from goodsim.protocol.scores import scores_named
    from goodsim.protocol.suitability import for_task, require_scores_of_numbers

    if out.exists() and not is_model_file(out) and (out.is_dir() or out.stat().st_size):
        raise InputError(f"{out} exists and is not a model, so it was left as it is. Choose another --out.")
    if classifier not in (None, "linear", "knn"):
        raise InputError(f'--classifier: "{classifier}" is unknown. {suggestion(str(classifier), ("linear", "knn"))}')
    try:
        metrics = scores_named(metric or [])
        require_scores_of_numbers(metrics if task == "regression" else ())
    except InputError as error:
        raise InputError(f"--metric: {error}") from None
    dataset = options.dataset_entry(context.params, files) | {"split": {"groups": groups}}
    data = options.read_data(dataset)
    similarities, defaults = (FIXED, DEFAULT_FOR_NUMBERS) if task == "regression" else (LEARNED, DEFAULT)
    name = method or (similarities if classifier else defaults)[data.schema.kind]
    (entry,) = options.with_returns(method_entries([name], data.schema.kind, len(data.y), configfile), returns).values()
    notify(slowness_notices({name: entry}, data.schema.kind, len(data.y)))
    chosen = Method.model_validate(entry)
    # Scripts rely on the linear classifier for vectors, strings and trees, whatever the method's entry lists.
    usual = "knn" if chosen.classifiers == ["knn"] and data.schema.kind in ("series", "matrix") else "linear"
    chosen = chosen.model_copy(update={"classifiers": [classifier or usual]})
    chosen = for_task(name, chosen, predicts_numbers=task == "regression")
    if classifier and predictor_names(chosen) == [PLAIN]:
        role = "regressor" if task == "regression" else "classifier"
        notify([f'"{name}" is a {role} itself, so --classifier is not used.'])
    scores: dict[str, Any] = {}
    with progress_bar("Tuning", count_fits(chosen, data.schema.kind)) as update:
        model = fit_model(
            data,
            name,
            chosen,
            test=test,
            delta=delta,
            seed=seed,
            on_progress=lambda fits: update(completed=fits),
            independent_rows=independent_rows,
            on_notice=lambda notice: notify([notice]),
            metrics=metric or (),
            on_scores=scores.update,
        )
    needs_code = save_model(model, out, chosen.estimator)
    others = [
        one for one in metrics if one.name not in _ALWAYS_PRINTED and math.isfinite(scores.get(one.name, math.nan))
    ]
    values = [abs(scores[one.name]) if one.is_loss else scores[one.name] for one in others]
    label = examples_of(data).positive
    about = "" if label is None else printable(f' (the positive class is "{label}"; --positive changes it)')
    held_out = [
        f"Held-out {one.label}: " + (f"{value:.2%}" if one.is_share else figure(value)) + about * one.uses_positive
        for one, value in zip(others, values, strict=True)
    ]
    print(*describe_quality(model), *held_out, contents(model), f"Saved {out}", sep="\n")
    if needs_code:
        notify([f"the file holds no code, so predict and explain need --code {chosen.estimator}"])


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
    target: options.Target = None,
    column: options.Column = None,
    notation: options.Notation = None,
    ignore: options.Ignore = None,
    categorical: options.Categorical = None,
    numeric: options.Numeric = None,
    missing: options.Missing = None,
    match_case: options.MatchCase = False,
    format: options.Format = None,
    encoding: options.Encoding = None,
    separator: options.Separator = None,
    decimal: options.Decimal = None,
    header: options.Header = None,
    sheet: options.Sheet = None,
) -> None:
    """Check that your own similarity keeps the rules that the classifiers rely on."""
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
        rows = space.fit_transform(read.X) if kind == "vectors" else read.X, read.y
    with progress_bar("Checking", None):
        rules = check_similarity(instance, kind or "vectors", returns=returns, data=rows)
    for rule in rules:
        print(f"ok  {rule}")
