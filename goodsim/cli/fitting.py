"""The command `fit`. Imports are late, to keep `--help` quick."""

from pathlib import Path
from typing import Annotated

import typer

from goodsim.cli import options
from goodsim.cli.console import notify, progress_bar
from goodsim.support.errors import InputError


@options.with_flags(options.LEARNING, options.COLUMNS, options.KIND, options.FILE)
def fit(
    context: typer.Context,
    files: options.Files,
    out: Annotated[Path, typer.Option(help="The model file to write.")],
    method: Annotated[
        str | None,
        typer.Option(help="A name, or file.py:Name. By default, landmarks, or learned edit costs for matching."),
    ] = None,
    classifier: Annotated[
        str | None, typer.Option(help="Over a similarity (sllc, unless named): linear (sparse, on prototypes) or knn.")
    ] = None,
    configfile: options.Configfile = None,
    test: Annotated[
        float | None,
        typer.Option(help="The share of rows held out: by default 0.3, up to 10,000 rows. With 0, no certificate."),
    ] = None,
    delta: Annotated[float, typer.Option(help="The probability that the certificate fails.")] = 0.05,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Of the split.")] = 0,
    picked_from: Annotated[
        int,
        typer.Option(min=1, help="If you chose the method by its results on this data: from how many candidates."),
    ] = 1,
    cores: Annotated[int, typer.Option(min=1, help="For learned landmarks. The model is the same with any.")] = 1,
    returns: options.Returns = None,
    metric: options.Metrics = None,
    class_weight: options.ClassWeight = None,
    threshold: Annotated[
        float | None, typer.Option(help="Predict the positive class from this probability on (or score, if none).")
    ] = None,
) -> None:
    """Tune and save a model, and print its held-out score and certificate."""
    from goodsim.cli.methods import class_weight_given, method_entries, slowness_notices, with_class_weight
    from goodsim.models.explaining import contents, describe_quality
    from goodsim.models.fitting import fit_model
    from goodsim.models.storage import is_model_file, save_model
    from goodsim.protocol.estimators import predictor_names
    from goodsim.protocol.method import Method
    from goodsim.protocol.parts import PLAIN
    from goodsim.protocol.search import count_fits
    from goodsim.protocol.suitability import method_for, scores_for
    from goodsim.protocol.thresholds import is_tuned
    from goodsim.support.cores import using_cores
    from goodsim.support.faults import suggestion
    from goodsim.support.files import require_replaceable

    given, task = context.params, options.task_given(context.params)
    require_replaceable(out, is_model_file, "a model")
    if classifier and classifier not in task.predictors:
        raise InputError(f'--classifier: "{classifier}" is unknown. {suggestion(classifier, task.predictors)}')
    scores_for(task, metric or [], "--metric")
    data = options.read_data(options.dataset_entry(given, files))
    kind = data.schema.kind
    usual = getattr(task.methods_for(data.kind), "similarity" if classifier else "default")
    name = method or usual
    (entry,) = options.with_returns(method_entries([name], kind, len(data.y), configfile, usual), returns).values()
    entry = with_class_weight(entry, class_weight_given(class_weight, data))
    if class_weight and not entry.get("class_weight"):
        raise InputError(f'--class-weight: "{name}" takes none. Leave it out, or try --metric balanced_accuracy.')
    notify(slowness_notices({name: entry}, data))
    chosen = method_for(task, name, Method.model_validate(entry | ({"classifiers": classifier} if classifier else {})))
    if classifier and predictor_names(chosen) == [PLAIN]:
        notify([f'"{name}" is a {task.role} itself, so --classifier is not used.'])
    n_fits = count_fits(chosen, kind, tunes_threshold=is_tuned(metric[0] if metric else None, data))
    with progress_bar("Tuning", n_fits) as update, using_cores(cores):
        model = fit_model(
            data,
            name,
            chosen,
            test=test,
            delta=delta,
            seed=seed,
            picked_from=picked_from,
            independent_rows=given["independent_rows"],
            new_classes=given["new_classes"],
            metrics=metric or (),
            threshold=threshold,
            on_progress=lambda fits: update(completed=fits),
            on_notice=lambda notice: notify([notice]),
        )
    code = family if ":" in (family := str(getattr(model.classifier, "family_", ""))) else chosen.estimator
    codes = [code] * save_model(model, out, code)
    print(*describe_quality(model), contents(model), f"Saved {out}", sep="\n")
    if codes := codes + [part for part in (kind, model.summary.task_name) if ":" in part]:
        notify([f"the file holds no code, so predict and explain need --code {' --code '.join(codes)}"])
