"""Studies: runs beside the main tables. Each kind is a model of its parameters, with a `run` method for one seed."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from pydantic import ValidationError

from goodsim.experiment.config import Study, describe_fault, suggestion
from goodsim.experiment.records import Record
from goodsim.support.errors import InputError
from goodsim.support.imports import resolve
from goodsim.support.model import Strict

if TYPE_CHECKING:
    from goodsim.experiment.jobs import StudyJob

KINDS = {
    "sllc-bound": "bounds:SllcBound",
    "gesl-bound": "bounds:GeslBound",
    "sweep": "sweep:Sweep",
}


class Procedure(Strict):
    #: The kinds of data set that it takes; none if it makes its own data.
    takes: ClassVar[tuple[str, ...]] = ()

    def run(self, job: "StudyJob", seed: int) -> Iterator[Record]:
        raise NotImplementedError


def procedure_for(name: str, study: Study) -> Procedure:
    if study.kind not in KINDS:
        raise InputError(f'config, studies.{name}.kind: "{study.kind}" is unknown. {suggestion(study.kind, KINDS)}')
    try:
        return resolve(f"{__name__}.{KINDS[study.kind]}").model_validate(study.params)
    except ValidationError as error:
        raise InputError(
            "\n".join(describe_fault(fault, ("studies", name, "params")) for fault in error.errors())
        ) from None
