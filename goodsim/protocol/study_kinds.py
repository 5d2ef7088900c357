"""How a config describes a study, and the kinds that there are. Reports read this too, so it imports no procedure."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import Field, PositiveInt

from goodsim.support.imports import resolve
from goodsim.support.model import Name, Parameters, Strict

SCORED = ("accuracy", "n_train", "n_test")


class Study(Strict):
    """Runs beside the tables, such as the points of a bound plot."""

    kind: str
    dataset: Name | None = None
    repeats: PositiveInt = 10
    params: Parameters = Field(default_factory=dict)


@dataclass(frozen=True)
class StudyKind:
    """The import string of a `Procedure`, and what its tables and figures need of the records."""

    procedure: str
    #: The columns that a finished row fills, and those that it may leave empty.
    filled: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    #: The numbers in the column `parameters`.
    parameters: tuple[str, ...] = ()
    #: The type and the default of each of the study's `params` that is read from the manifest.
    params: dict[str, Any] = field(default_factory=dict)


def study_kinds() -> dict[str, StudyKind]:
    sweep = StudyKind("goodsim.protocol.sweep:Sweep", (*SCORED, "swept", "curve"), params={"vary": (str, ...)})
    return {"sweep": sweep, **resolve("goodsim.papers.kinds:KINDS")}
