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
Grids = Annotated[list[dict[str, Annotated[list[Any], AS_LIST, SOME]]], AS_LIST, SOME, BeforeValidator(with_numbers)]
Point = dict[str, Any]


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
    #: An estimator that takes the similarity as its first argument, and stands in for the classifiers.
    within: ImportString | None = None
    label: str | None = None
    note: str | None = None
    kinds: Annotated[list[KindName], AS_LIST, SOME] = ["vectors"]
    params: Parameters = Field(default_factory=dict)
    grid: Grids = [{}]
    #: The range of a parameter in which the search begins. It goes outward while its choice lies at an edge.
    start_within: Annotated[dict[str, tuple[float, float]], BeforeValidator(with_numbers)] = {}
    #: Further grids, each tried in turn at the best point so far.
    refine: Grids | None = None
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

    def points(self) -> list[Point]:
        """The grid's points, in the order written, which is also the order that breaks ties."""
        return [point for part in self.grid for point in _points_of(part)]

    def first_points(self) -> list[Point]:
        """All of them if none lies in the range, as when a user's grid has replaced a shipped one."""
        start = self.start_within.items()
        allowed = {name: {one for one in self._axis(name) if low <= one <= high} for name, (low, high) in start}
        return self._points_among(allowed) or self.points()

    def points_beyond(self, tried: list[Point], best: Point) -> list[Point]:
        """The points that widen the tried part of the grid until it has a value on each side of the best."""
        allowed = {}
        for name in self.start_within:
            axis = self._axis(name)
            place = axis.index(best[name]) if best.get(name) in axis else 0
            allowed[name] = {*axis[max(place - 1, 0) : place + 2], *(point.get(name) for point in tried)}
        return [point for point in self._points_among(allowed) if point not in tried]

    def refinements(self, point: Point, stages: slice = slice(None)) -> list[Point]:
        """The other points that these of the further grids make of this one."""
        points = (point | change for part in (self.refine or [])[stages] for change in _points_of(part))
        return [other for other in points if other != point]

    def _axis(self, name: str) -> list[float]:
        return sorted({one for part in self.grid for one in part.get(name, ()) if _is_number(one)})

    def _points_among(self, allowed: dict[str, set[Any]]) -> list[Point]:
        def is_allowed(point: Point) -> bool:
            return all(point[name] in values for name, values in allowed.items() if _is_number(point.get(name)))

        return list(filter(is_allowed, self.points()))

    def weights_for(self, y: Any) -> dict[str, Any]:
        """The argument `class_weight`, if there is one. A config spells every class as text, whatever its type."""
        if not isinstance(self.class_weight, dict):
            return {"class_weight": self.class_weight} if self.class_weight else {}
        classes = {str(label): label for label in set(y.tolist())}
        return {"class_weight": {classes.get(str(key), key): weight for key, weight in self.class_weight.items()}}

    def all_spaces(self) -> list[str]:
        """Its own spaces, and those of the rival that sets its budget."""
        return [*self.spaces, *(self.budget.of.all_spaces() if self.budget else ())]


def _points_of(grid: dict[str, list[Any]]) -> list[Point]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float)
