"""Accuracy and sparsity along one axis: the size of the similarity's training sample, or a parameter."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from goodsim.protocol.estimators import check_method
from goodsim.protocol.evaluation import evaluate
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import prepare
from goodsim.protocol.records import Record
from goodsim.protocol.splitting.splits import make_split
from goodsim.protocol.studies import Procedure, StudyRun
from goodsim.support.errors import InputError

SIZE_AXIS = "similarity_rows"


class Sweep(Procedure):
    """Every point is tuned on validation, on the splits of the main runs. Smaller samples lie inside larger ones.

    The curves named in `references` do not vary: they are fitted once, on the whole split.
    """

    takes: ClassVar = ("vectors", "strings", "trees")
    vary: str
    values: Annotated[list[int | float], Field(min_length=1)]
    curves: dict[str, Method]
    references: list[str] = []

    @model_validator(mode="after")
    def _methods_can_be_built(self) -> Self:
        if unknown := set(self.references) - set(self.curves):
            raise ValueError(f'references: "{min(unknown)}" is not one of the curves')
        for name, method in self.curves.items():
            for value in self.values:
                check_method(name, method if name in self.references else self._at(method, value))
        return self

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        whole = make_split(job.examples, job.policy, seed)
        level = {
            name: evaluate(self.curves[name], prepare(job.examples, whole, seed), job.solver)[:1]
            for name in self.references
        }
        for value in self.values:
            split = whole
            if self.vary == SIZE_AXIS:
                if whole.similarity is None or not 0 < value <= len(whole.similarity):
                    raise InputError(
                        f"config, studies.{job.name}: the split has no {value} rows for the similarity. "
                        "Set split.similarity."
                    )
                split = replace(whole, similarity=whole.similarity[: int(value)])
            prepared = prepare(job.examples, split, seed)
            for name, method in self.curves.items():
                for record in level.get(name) or evaluate(self._at(method, value), prepared, job.solver):
                    point = {"setting": f"{self.vary}={value}", "swept": value, "curve": method.label or name}
                    yield record | point | {"method": name, "details": None}

    def _at(self, method: Method, value: float) -> Method:
        swept = {} if self.vary == SIZE_AXIS else {self.vary: value}
        # A grid would override the swept value.
        parts = [{name: values for name, values in part.items() if name not in swept} for part in method.grid]
        grid = [part for index, part in enumerate(parts) if part not in parts[:index]]
        changes = {"params": method.params | swept, "grid": grid, "classifiers": method.classifiers[:1]}
        return method.model_copy(update=changes)
