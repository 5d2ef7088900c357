"""The command `compare`. Imports are late, to keep `--help` quick."""

import re
import shlex
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from goodsim.cli import options
from goodsim.cli.console import notify
from goodsim.support.errors import InputError

_MODEL_FILE = "best.model"
_NOT_FOR_FIT = ("files", "out", "method", "returns", "skip", "splits", "cores", "time_limit", "folds", "stratify")
_OF_THE_SPLIT = ("folds", "stratify", "groups", "order_by", "independent_rows", "new_classes")
_FOR_RARE = ["balanced_accuracy", "roc_auc"]
_MOST_KEPT_ROWS = 50_000  # predictions.csv has a line for each test row, method and split


@options.with_flags(options.LEARNING, options.COLUMNS, options.KIND, options.FILE)
def compare(
    context: typer.Context,
    files: options.Files,
    out: Annotated[Path, typer.Option(help="The folder for the study and its results.")],
    method: Annotated[list[str] | None, typer.Option(help="Add a method: a name, or file.py:Name. Repeatable.")] = None,
    skip: Annotated[list[str] | None, typer.Option(help="Leave out a method. Repeatable.")] = None,
    configfile: options.Configfile = None,
    splits: Annotated[int, typer.Option(min=1, help="Random 70/30 splits, or folds in all.")] = 10,
    cores: Annotated[int | None, typer.Option(min=1, help="Jobs at once. By default, one a core.")] = None,
    time_limit: Annotated[
        float | None, typer.Option(min=0.001, help="Seconds that a method may take on one split. By default, any.")
    ] = None,
    metric: options.Metrics = None,
    class_weight: options.ClassWeight = None,
    folds: Annotated[int | None, typer.Option(min=2, help="Cross-validate. Each fold is one of the splits.")] = None,
    stratify: Annotated[bool, typer.Option("--stratify", help="Keep the classes' shares in every split.")] = False,
    returns: options.Returns = None,
) -> None:
    """Run suitable methods and baselines on your data, and say which is best and how to fit it."""
    from goodsim.cli.methods import class_weight_given, method_entries, slowness_notices, with_class_weight
    from goodsim.cli.studies import EXPERIMENT, from_anywhere, write_comparison
    from goodsim.cli.workflow import run_with_bar
    from goodsim.data.formats.table import quoted
    from goodsim.planning.config import suggestion
    from goodsim.protocol.method import Method
    from goodsim.protocol.suitability import method_for, scores_for
    from goodsim.protocol.thresholds import is_tuned, rare_class
    from goodsim.report.results import Results
    from goodsim.report.verdict import n_candidates, usual_classifier, verdict

    entry = options.dataset_entry(context.params, files)
    if split := {key: context.params[key] for key in _OF_THE_SPLIT if context.params[key]}:
        entry["split"] = split
    metrics = [from_anywhere(name) for name in metric or []]
    scores_for(task := options.task_given(context.params), metrics, "--metric")
    if ":" in entry.get("task", ""):
        entry["task"] = from_anywhere(entry["task"])
    data = options.read_data(entry)
    weights = class_weight_given(class_weight, data)
    if (rare := rare_class(data)) is not None:
        entry["split"] = split | {"stratify": True}
        lead = ", and balanced accuracy leads, as accuracy would hardly notice it. --metric changes that" * (
            not metrics
        )
        notify([f"the class {quoted(str(rare))} is rare, so every split keeps its share{lead}."])
        metric = metric or _FOR_RARE
        metrics = metrics or _FOR_RARE
    if metrics and is_tuned(metrics[0], data):  # the verdict asks this one whether any method beats chance
        metrics = list(dict.fromkeys([*metrics, "balanced_accuracy"]))
    usual = task.methods_for(data.kind)
    names = [*usual.compared, *data.kind.also_compared(data.X), *(method or [])]
    for name in skip or []:
        if name not in names:
            raise InputError(f'--skip: "{name}" is not among the methods. {suggestion(name, names)}')
    undeclared = method_entries(
        [name for name in names if name not in (skip or [])], data.schema.kind, len(data.y), configfile, usual.default
    )
    declared = options.with_returns(undeclared, returns)
    methods = {name: with_class_weight(one, weights) for name, one in declared.items()}
    if weights and (plain := [name for name, one in methods.items() if not one.get("class_weight")]):
        notify([f"--class-weight is not taken by {', '.join(plain)}."])
    for name in methods if method else ():
        method_for(task, name, Method.model_validate(methods[name]))
    entry["kind"] = from_anywhere(data.schema.kind)
    reference = [usual.reference] if usual.reference in methods else []
    settings = {"metrics": metrics, "keep_predictions": len(data.y) <= _MOST_KEPT_ROWS}
    write_comparison(
        out,
        entry,
        methods,
        splits,
        time_limit,
        reference=reference,
        **{key: value for key, value in settings.items() if value},
    )
    notify(slowness_notices(methods, data))
    print(f"Comparing {', '.join(methods)} on {len(data.y)} rows of {data.kind.title}.", file=sys.stderr)
    summary = out / "results" / EXPERIMENT / "summary.md"
    outcome = run_with_bar(["--cores", str(cores or "all")], out, with_notices=False)
    # The jobs name their files from the study's folder.
    fault = outcome.status and re.sub(r"(?<!\S)(?=results/(?:_work|compare)\b)", lambda _: f"{out}/", outcome.message())
    if fault and not outcome.tally.has_finished:
        raise InputError(fault)
    results = Results.read(summary.parent)
    (dataset,) = results.manifest["datasets"]
    best, lines = verdict(results, dataset)
    print(*lines, sep="\n")
    print(f"All tables and figures: {summary}\nTo repeat or change the comparison: {out / 'study.yaml'}")
    if best:
        chosen = methods[best.method]
        name = best.method if best.method in names else chosen["estimator"]
        flags = {"method": name, "classifier": usual_classifier(best), "out": out / _MODEL_FILE}
        flags["returns"] = returns if declared[best.method] != undeclared[best.method] else None
        flags |= {"metric": metric, "class_weight": class_weight if chosen.get("class_weight") else None}
        # The pick has seen the rows that `fit` will hold out, so its certificate must hold for every candidate.
        flags["picked_from"] = count if (count := n_candidates(results, dataset)) > 1 else None
        print(f"To fit the best method and save it:\n{_fit_command(context, files, flags)}")
    if fault:
        raise InputError(fault)


def _fit_command(context: typer.Context, files: list[Path], flags: dict[str, Any]) -> str:
    """With all that says how to read and score the data, quoted for a POSIX shell."""
    words = ["goodsim", "fit", *(f"./{path}" if str(path).startswith("-") else str(path) for path in files)]
    given = {option.name or "": context.params[option.name or ""] for option in context.command.params}
    for name, value in ({name: value for name, value in given.items() if name not in _NOT_FOR_FIT} | flags).items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words += [f"--{flag}"] if value else ["--no-header"] if name == "header" else []
        else:
            values = value if isinstance(value, list | tuple) else [] if value is None else [value]
            words += [word for one in values for word in (f"--{flag}", str(one))]
    return shlex.join(words)
