"""The config: it defines data sets, methods and studies, and experiments select from them."""

import difflib
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt, StringConstraints, ValidationError

from goodsim.data.spec import Dataset, Downloads, ImportString, Kind, Shape, Source, SplitPolicy
from goodsim.support.errors import InputError
from goodsim.support.model import Parameters, Strict, with_numbers

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$", max_length=80)]
Space: TypeAlias = Literal["raw", "original", "kpca-ball", "kpca-box"]
Classifier: TypeAlias = Literal["linear", "knn"]
_AS_LIST = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
_SOME = Field(min_length=1)
_RESERVED = ("all", "published", "download", "prepare", "fit", "study", "stamp", "records", "tables", "figures",
             "summary", "recheck", "verify")  # fmt: skip


class Budget(Strict):
    """A linear classifier may cost this share of the kernel evaluations of a rival, tuned on the same rows."""

    share: PositiveFloat
    of: "Method"


class Method(Strict):
    estimator: ImportString
    label: str | None = None
    note: str | None = None
    kinds: Annotated[list[Kind], _AS_LIST, _SOME] = ["vectors"]
    params: Parameters = Field(default_factory=dict)
    grid: Annotated[
        list[dict[str, Annotated[list[Any], _AS_LIST, _SOME]]], _AS_LIST, _SOME, BeforeValidator(with_numbers)
    ] = [{}]
    spaces: Annotated[list[Space], _AS_LIST, _SOME] = ["original"]
    classifiers: Annotated[list[Classifier], _AS_LIST, _SOME] = ["linear", "knn"]
    lams: Annotated[list[PositiveFloat], _AS_LIST, _SOME] = [1e2, 1e1, 1, 1e-1, 1e-2, 1e-3]
    landmarks: PositiveInt | None = None
    n_neighbors: PositiveInt = 3
    pool_rows: bool = False
    selection: Literal["best", "one-standard-error"] = "best"
    tuning_rows: PositiveInt | None = None
    patience: PositiveInt = 2
    keep_path: bool = False
    budget: Budget | None = None

    def points(self) -> list[dict[str, Any]]:
        """The grid's points, in the order written, which is also the order that breaks ties."""
        return [dict(zip(part, values, strict=True)) for part in self.grid for values in product(*part.values())]


class Study(Strict):
    """Runs beside the tables, such as the points of a bound plot."""

    kind: str
    dataset: Name | None = None
    repeats: PositiveInt = 10
    params: Parameters = Field(default_factory=dict)


class Experiment(Strict):
    datasets: list[Name] = Field(default_factory=list)
    methods: list[Name] = Field(default_factory=list)
    studies: list[Name] = Field(default_factory=list)
    splits: PositiveInt = 100
    leave_out: dict[Name, Annotated[list[Name], _AS_LIST]] = Field(default_factory=dict)


class Config(Strict):
    datasets: dict[Name, Dataset]
    methods: dict[Name, Method]
    studies: dict[Name, Study] = Field(default_factory=dict)
    experiments: dict[Name, Experiment]
    default: Name = "demo"
    mirror: Annotated[str, BeforeValidator(str)] | None = None
    skip: Annotated[list[Name], _AS_LIST] = []
    solver: Literal["fast", "cvxpy"] = "fast"
    batch: PositiveInt = 25
    downloads: Downloads = Downloads()


def parse_config(raw: Mapping[str, Any]) -> Config:
    """Validate everything that needs no import of a method. The error lists every fault."""
    try:
        config = Config.model_validate(raw)
    except ValidationError as error:
        raise InputError("\n".join(map(describe_fault, error.errors()))) from None
    faults = _unknown("skip", config.skip, [*config.datasets, *config.methods, *config.studies])
    faults += _unknown("default", [config.default], config.experiments)
    for name, study in config.studies.items():
        faults += _unknown(f"studies.{name}.dataset", [study.dataset] if study.dataset else [], config.datasets)
    for name, experiment in config.experiments.items():
        if name in _RESERVED:
            faults.append(f"config, experiments.{name}: the workflow uses this name itself. Choose another.")
        faults += _unknown(f"experiments.{name}.leave_out", experiment.leave_out, experiment.datasets)
        for dataset, methods in experiment.leave_out.items():
            faults += _unknown(f"experiments.{name}.leave_out.{dataset}", methods, experiment.methods)
        for group in ("datasets", "methods", "studies"):
            chosen = getattr(experiment, group)
            faults += _unknown(f"experiments.{name}.{group}", chosen, getattr(config, group))
            if len(set(chosen)) < len(chosen):
                faults.append(f"config, experiments.{name}.{group}: a name is listed twice. Remove one.")
    if faults:
        raise InputError("\n".join(faults))
    return config


def suggestion(word: str, known: Iterable[str]) -> str:
    known = list(known)
    close = difflib.get_close_matches(word, known, 1)
    return f'Did you mean "{close[0]}"?' if close else f"Choose from: {', '.join(known)}."


def describe_fault(fault: Any, within: tuple[str, ...] = ()) -> str:
    place = ".".join(map(str, (*within, *fault["loc"])))
    if fault["type"] == "extra_forbidden":
        models = (Config, Experiment, Method, Study, Dataset, SplitPolicy, Source, Shape, Downloads)
        close = difflib.get_close_matches(
            str(fault["loc"][-1]), [key for model in models for key in model.model_fields], 1
        )
        hint = (
            f'Did you mean "{close[0]}"?'
            if close and close[0] != fault["loc"][-1]
            else "Remove it, or check its indentation."
        )
        return f"config, {place}: unknown key. {hint}"
    if fault["type"] == "missing":
        return f"config, {place}: this key is required. Add it."
    return (
        f"config, {place}: {fault['msg'].removeprefix('Value error, ')} (found {fault['input']!r:.80}). "
        "See docs/config.md."
    )


def _unknown(place: str, names: Iterable[str], known: Iterable[str]) -> list[str]:
    return [
        f'config, {place}: "{name}" is not defined. {suggestion(name, known)}' for name in names if name not in known
    ]
