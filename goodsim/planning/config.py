"""The config: it defines data sets, methods and studies, and experiments select from them."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt, ValidationError

from goodsim.data.spec import Dataset, Downloads
from goodsim.planning.overlay import shipped_config
from goodsim.protocol.method import Method
from goodsim.protocol.studies import Study
from goodsim.support.errors import InputError
from goodsim.support.faults import describe_fault, suggestion
from goodsim.support.model import AS_LIST, Name, Strict

_RESERVED = ("all", "published", "download", "prepare", "fit", "study", "stamp", "records", "figures", "summary",
             "recheck", "verify", "fit_pack")  # fmt: skip


class Experiment(Strict):
    datasets: list[Name] = Field(default_factory=list)
    methods: list[Name] = Field(default_factory=list)
    studies: list[Name] = Field(default_factory=list)
    splits: PositiveInt = 100
    leave_out: dict[Name, Annotated[list[Name], AS_LIST]] = Field(default_factory=dict)
    fewer_splits: dict[Name, dict[Name, PositiveInt]] = Field(default_factory=dict)
    metrics: Annotated[list[str], AS_LIST] = []
    lead_with: dict[Name, str] = Field(default_factory=dict)
    reference: Annotated[list[Name], AS_LIST] = []
    keep_predictions: bool = False


class Config(Strict):
    datasets: dict[Name, Dataset]
    methods: dict[Name, Method]
    studies: dict[Name, Study] = Field(default_factory=dict)
    experiments: dict[Name, Experiment]
    default: Name = "demo"
    mirror: Annotated[str, BeforeValidator(str)] | None = None
    supplied: Annotated[str, BeforeValidator(str)] | None = None
    skip: Annotated[list[Name], AS_LIST] = []
    solver: Literal["fast", "cvxpy"] = "fast"
    instructions: Literal["avx2", "native"] = "avx2"
    verify_effort: PositiveFloat = 1
    batch: PositiveInt = 25
    time_limit: PositiveFloat | None = None
    downloads: Downloads = Downloads()


def parse_config(raw: Mapping[str, Any]) -> Config:
    """Validate everything that needs no import of a method. The error lists every fault."""
    try:
        config = Config.model_validate(raw)
    except ValidationError as error:
        raise InputError("\n".join(describe_fault(fault, model=Config) for fault in error.errors())) from None
    faults = _unknown("skip", config.skip, [*config.datasets, *config.methods, *config.studies])
    faults += _unknown("default", [config.default], config.experiments)
    for name, study in config.studies.items():
        faults += _unknown(f"studies.{name}.dataset", [study.dataset] if study.dataset else [], config.datasets)
    shipped = shipped_config()["experiments"]
    for name, experiment in config.experiments.items():
        if name in _RESERVED:
            faults.append(f"config, experiments.{name}: the workflow uses this name itself. Choose another.")
        # A user's shorter lists may lie over a shipped experiment, whose other keys then name more than they list.
        listed = config if name in shipped else experiment
        leading = {key: metric for key, metric in experiment.lead_with.items() if key in experiment.datasets}
        faults += _unknown(f"experiments.{name}.reference", experiment.reference, listed.methods)
        faults += _unknown(f"experiments.{name}.lead_with", experiment.lead_with, listed.datasets)
        faults += _unknown(f"experiments.{name}.lead_with", leading.values(), experiment.metrics)
        for key, by_dataset in (("leave_out", experiment.leave_out), ("fewer_splits", experiment.fewer_splits)):
            faults += _unknown(f"experiments.{name}.{key}", by_dataset, listed.datasets)
            for dataset, methods in by_dataset.items():
                faults += _unknown(f"experiments.{name}.{key}.{dataset}", methods, listed.methods)
        for group in ("datasets", "methods", "studies"):
            chosen = getattr(experiment, group)
            faults += _unknown(f"experiments.{name}.{group}", chosen, getattr(config, group))
            if len(set(chosen)) < len(chosen):
                faults.append(f"config, experiments.{name}.{group}: a name is listed twice. Remove one.")
    if faults:
        raise InputError("\n".join(faults))
    return config


def _unknown(place: str, names: Iterable[str], known: Iterable[str]) -> list[str]:
    return [
        f'config, {place}: "{name}" is not defined. {suggestion(name, known)}' for name in names if name not in known
    ]
