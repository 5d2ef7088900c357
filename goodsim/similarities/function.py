"""Any function of two items as a similarity."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np

from goodsim.similarities.base import Similarity
from goodsim.support.arrays import Floats, dense
from goodsim.support.errors import InputError
from goodsim.support.likeness import require_likeness
from goodsim.support.validation import require_choice

_ITEMS_FOR_SCALE = 100


class FunctionSimilarity(Similarity):
    """A function of an item and a landmark, with the range of its training values mapped to [−1, 1].

    For a distance that gives K = 1 − 2d/max d. The function need be neither symmetric nor a metric (Balcan, Blum and
    Srebro, "A theory of learning with similarity functions", 2008). It is called once for each pair.

    Parameters
    ----------
    function : takes two rows of numbers, strings, trees or series, and gives a number.
    returns : "distance" or "similarity".
    arguments : its further arguments, by name.

    Attributes
    ----------
    centre_, radius_ : the middle of the range over at most 100 evenly spaced training items, and half of its width.

    Examples
    --------
    >>> words = ["a", "ab", "abc"]
    >>> FunctionSimilarity(lambda a, b: abs(len(a) - len(b))).fit(words).pairwise(["a"], words).tolist()
    [[1.0, 0.0, -1.0]]
    """

    unit_range = True

    def __init__(
        self, function: Callable[..., float], returns: str = "distance", arguments: dict[str, Any] | None = None
    ) -> None:
        self.function = function
        self.returns = returns
        self.arguments = arguments

    def fit(self, X: Any, y: Any = None) -> Self:
        self._check_parameters()
        items = _items(X)
        sample = items[:: -(-len(items) // _ITEMS_FOR_SCALE)]
        values = self._values(sample, sample)
        other = "similarity" if self.returns == "distance" else "distance"
        way_out = f"If it gives a {other}, pass --returns {other} (in a config, returns: {other})."
        require_likeness(f"{self._name}, as a {self.returns}", -values if other == "similarity" else values, way_out)
        low, high = float(values.min()), float(values.max())
        self.centre_, self.radius_ = (low + high) / 2, (high - low) / 2 or 1.0
        return self

    def pairwise(self, X: Any, landmarks: Any) -> Floats:
        self._require_fitted("radius_")
        scaled = (self._values(_items(X), _items(landmarks)) - self.centre_) / self.radius_
        return 0.0 - scaled if self.returns == "distance" else scaled

    @property
    def _name(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__)

    def _check_parameters(self) -> None:
        require_choice(self, "returns", self.returns, ("distance", "similarity"))
        if isinstance(self.function, type) or not callable(self.function):
            raise InputError(f"{self._name} is no function of two items. Give it as estimator, without returns.")
        if inspect.isfunction(self.function):
            try:
                inspect.signature(self.function).bind(0, 0, **(self.arguments or {}))
            except TypeError as error:
                raise InputError(f"{self._name}: {error}. It gets two items, and then params by name.") from None

    def _values(self, rows: list[Any], landmarks: list[Any]) -> Floats:
        function = partial(self.function, **self.arguments) if self.arguments else self.function
        values = np.empty((len(rows), len(landmarks)))
        for index, row in enumerate(rows):
            found = [function(row, landmark) for landmark in landmarks]
            try:
                values[index] = np.array(found, dtype=float).reshape(len(landmarks))
            except (TypeError, ValueError):
                raise InputError(f"{self._name} returned {found[0]!r:.60}. Return one number for two items.") from None
        if not np.isfinite(values).all():
            raise InputError(f"{self._name} returned None, NaN or infinity. Make it a finite number for every pair.")
        return values


def _items(X: Any) -> list[Any]:
    return list(dense(X) if hasattr(X, "shape") else X)
