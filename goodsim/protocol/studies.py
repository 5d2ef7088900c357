"""Studies: runs beside the main tables. Each kind is a model of its parameters, with a `run` method for one seed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from pydantic import Field, PositiveInt, ValidationError

from goodsim.data.spec import SplitPolicy
from goodsim.protocol.records import Record
from goodsim.support.errors import InputError
from goodsim.support.faults import describe_fault, suggestion
from goodsim.support.imports import resolve
from goodsim.support.model import Name, Parameters, Strict

Share = Annotated[float, Field(gt=0, lt=1)]


class Study(Strict):
    """Runs beside the tables, such as the points of a bound plot."""

    kind: str
    dataset: Name | None = None
    repeats: PositiveInt = 10
    params: Parameters = Field(default_factory=dict)


@dataclass(frozen=True)
class StudyRun:
    """What a procedure is told. It has `examples` if it takes a data set."""

    name: str
    solver: str
    examples: Any
    policy: SplitPolicy


class Procedure(Strict):
    #: The kinds of data set that it takes; none if it makes its own data.
    takes: ClassVar[tuple[str, ...]] = ()

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        raise NotImplementedError


def status_of(*estimators: Any) -> str:
    reports = [estimator.convergence_ for estimator in estimators if hasattr(estimator, "convergence_")]
    return "ok" if all(report.converged for report in reports) else "unconverged"


def procedure_name(name: str, study: Study) -> str:
    kinds = {"sweep": "goodsim.protocol.sweep:Sweep", **resolve("goodsim.papers:KINDS")}
    if study.kind not in kinds:
        raise InputError(f'config, studies.{name}.kind: "{study.kind}" is unknown. {suggestion(study.kind, kinds)}')
    return kinds[study.kind]


def procedure_for(name: str, study: Study) -> Procedure:
    model = resolve(procedure_name(name, study))
    try:
        return model.model_validate(study.params)
    except ValidationError as error:
        raise InputError(
            "\n".join(describe_fault(fault, ("studies", name, "params"), model) for fault in error.errors())
        ) from None
