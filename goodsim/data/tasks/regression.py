"""Targets that are numbers."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context
from fractions import Fraction
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from goodsim.data.columns.numerals import MISSING, read_numbers
from goodsim.data.formats.table import Column, Table, quoted
from goodsim.data.spec import Dataset
from goodsim.data.tasks import Task
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError
from goodsim.support.figures import figure
from goodsim.support.targets import numeric_targets
from goodsim.support.validation import require_probabilities

_WAY_OUT = "Write a plain number there or remove the row. If these are classes, leave task out."


@dataclass(frozen=True)
class Errors:
    """Of a regressor, on its held-out rows. `radius` is that of the conformal interval, if those rows give one."""

    rmse: float | None
    rmse_of_mean: float | None
    radius: float | None


class Regression(Task):
    default_metric = "neg_root_mean_squared_error"
    also_shown = ("r2",)
    answers = "numbers"
    predictors = MappingProxyType(
        {
            "linear": "goodsim.protocol.predictors.numbers:GreedyLinear",
            "knn": "goodsim.protocol.predictors.numbers:NeighborMean",
        }
    )
    role, baseline, measure = "regressor", "training mean", "RMSE"

    def validate(self, y: Any, n_rows: int, dataset: Dataset) -> np.ndarray:
        return numeric_targets("y", y, n_rows)

    def read(
        self, table: Table, column: Column, dataset: Dataset, known: Collection[Any] = ()
    ) -> tuple[Table, np.ndarray]:
        (targets,) = read_numbers(table, [column], MISSING if dataset.missing is None else dataset.missing, _WAY_OUT)
        if len(gaps := np.flatnonzero(np.isnan(targets))):
            raise InputError(
                f"{table.place(gaps[0], column)}: the target is missing, as it is in {len(gaps)} of the {len(table)} "
                "rows. Fill those cells or remove their rows."
            )
        return table, targets

    def require_usable(self, table: Table, name: str, y: np.ndarray, dataset: Dataset) -> None:
        if y.min() == y.max():
            raise InputError(f"{table.path}, column {quoted(name)}: it is {y[0]:g} in every row. Set another target.")

    def require_classes(self, fault: str) -> None:
        raise InputError(fault)

    def method_keys(self, method: Any) -> dict[str, Any]:
        return method.regression or {}

    def rounded(self, score: float) -> float:
        """An error in a tiny unit keeps ten digits."""
        return float(f"{score:.10g}") if abs(score) < 1e-3 else super().rounded(score)

    def require_answers(self, name: str, model: Any, predicted: np.ndarray) -> None:
        if len(wrong := predicted[~np.isfinite(predicted)]):
            raise InputError(f"{name} predicts {wrong[0]} for a held-out row. Mend it, or choose another method.")

    def losses(self, y: np.ndarray, predicted: np.ndarray) -> Floats:
        return (predicted - y) ** 2

    def guess(self, y: np.ndarray, weights: Floats) -> Any:
        return np.average(y, weights=weights)

    def bound(self, losses: Floats, delta: float) -> float | None:
        return radius if (radius := conformal_radius(np.sqrt(losses), delta)) < math.inf else None

    def interval(self, predicted: np.ndarray, bound: float | None) -> tuple[np.ndarray, np.ndarray]:
        if bound is None:
            raise InputError("--interval: this model has no certificate. Fit it again with more held-out rows.")
        return predicted - bound, predicted + bound

    def figures(self, loss: float | None, guess_loss: float | None, bound: float | None) -> dict[str, Any]:
        rmse, of_mean = (None if one is None else math.sqrt(one) for one in (loss, guess_loss))
        return {"errors": Errors(rmse, of_mean, bound)}

    def shown(self, loss: float) -> str:
        return figure(math.sqrt(loss))

    def shown_target(self, target: Any) -> str:
        return figure(target)

    def promise(self, bound: float) -> str:
        radius = float(Context(4, ROUND_CEILING).create_decimal(repr(bound)))  # so that it is still a bound
        return f"a new row's target is within ±{figure(radius)} of its prediction"

    def why_no_bound(self, delta: float) -> str:
        return f"It takes at least {math.ceil(1 / delta - 1 - 1e-9)} independent held-out rows."


def conformal_radius(errors: ArrayLike, delta: float = 0.05) -> float:
    """The ⌈(n + 1)(1 − δ)⌉-th smallest of n absolute errors. With fewer than 1/δ − 1 of them, it is infinite."""
    require_probabilities(delta=delta)
    sizes = np.sort(np.abs(np.asarray(errors, dtype=float)), axis=None)
    if np.isnan(sizes).any():
        raise InputError("conformal_radius: an error is NaN. Give a number for each held-out row.")
    rank = math.ceil((len(sizes) + 1) * (1 - Fraction(str(float(delta)))))  # in floats, 20 × 0.95 may pass 19
    return float(sizes[rank - 1]) if rank <= len(sizes) else math.inf
