"""How a config describes a method."""

from itertools import product
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from goodsim.data.spec import Folds, ImportString, KindName
from goodsim.protocol.parts import PREDICTORS, SPACES
from goodsim.support.model import AS_LIST, SOME, Parameters, Strict, with_numbers

SpaceName = Annotated[str, AfterValidator(SPACES.checked)]
PredictorName = Annotated[str, AfterValidator(PREDICTORS.checked)]


class Budget(Strict):
    """A model may cost this share of the kernel evaluations of a rival, tuned on the same rows."""

    share: PositiveFloat
    of: "Method"
    least_per_class: NonNegativeInt = 0


class Method(Strict):
    estimator: ImportString
    #: A function of two items. It is the `estimator` too, so that all that follows a method's code finds it.
    function: ImportString | None = None
    returns: Literal["distance", "similarity"] | None = None
    label: str | None = None
    note: str | None = None
    kinds: Annotated[list[KindName], AS_LIST, SOME] = ["vectors"]
    params: Parameters = Field(default_factory=dict)
    grid: Annotated[
        list[dict[str, Annotated[list[Any], AS_LIST, SOME]]], AS_LIST, SOME, BeforeValidator(with_numbers)
    ] = [{}]
    #: Further values, tried at the grid's best point only.
    refine: Annotated[dict[str, Annotated[list[Any], AS_LIST, SOME]], BeforeValidator(with_numbers)] | None = None
    spaces: Annotated[list[SpaceName], AS_LIST, SOME] = ["standard"]
    classifiers: Annotated[list[PredictorName], AS_LIST, SOME] = ["linear", "knn"]
    lams: Annotated[list[PositiveFloat], AS_LIST, SOME] = [1e2, 1e1, 1, 1e-1, 1e-2, 1e-3]
    landmarks: PositiveInt | None = None
    n_neighbors: PositiveInt = 3
    ties: Literal["nearest", "first"] = "nearest"
    class_weight: Literal["balanced"] | dict[Any, NonNegativeFloat] | None = None
    pool_rows: bool = False
    selection: Literal["best", "one-standard-error"] = "best"
    inner_folds: Folds | None = None
    tuning_rows: PositiveInt | None = None
    validate_alone: bool = True
    patience: PositiveInt = 2
    keep_path: bool = False
    budget: Budget | None = None
    #: Keys that replace the others on a regression task.
    regression: dict[str, Any] | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_function(cls, entry: Any) -> Any:
        if not isinstance(entry, dict) or not (entry.get("function") or entry.get("returns")):
            return entry
        if not entry.get("returns"):
            raise ValueError("say what the function returns: add returns: distance, or returns: similarity")
        function = entry.get("function") or entry.get("estimator")
        if entry.get("estimator", function) != function or not function:
            raise ValueError("returns goes with function, in place of estimator")
        return entry | {"estimator": function}

    def points(self) -> list[dict[str, Any]]:
        """The grid's points, in the order written, which is also the order that breaks ties."""
        return [dict(zip(part, values, strict=True)) for part in self.grid for values in product(*part.values())]

    def refinements(self, point: dict[str, Any]) -> list[dict[str, Any]]:
        refine = self.refine or {}
        points = (point | dict(zip(refine, values, strict=True)) for values in product(*refine.values()))
        return [other for other in points if other != point]

    def weights_for(self, y: Any) -> dict[str, Any]:
        """The argument `class_weight`, if there is one. A config spells every class as text, whatever its type."""
        if not isinstance(self.class_weight, dict):
            return {"class_weight": self.class_weight} if self.class_weight else {}
        classes = {str(label): label for label in set(y.tolist())}
        return {"class_weight": {classes.get(str(key), key): weight for key, weight in self.class_weight.items()}}

    def all_spaces(self) -> list[str]:
        """Its own spaces, and those of the rival that sets its budget."""
        return [*self.spaces, *(self.budget.of.all_spaces() if self.budget else ())]
