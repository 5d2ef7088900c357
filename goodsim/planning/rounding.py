"""The rule by which `verify` tells rounding from a real change. docs/solvers.md explains it.

A value that differs is put down to rounding only if a change to the last digit of the inputs moves that very value,
and about as far.
"""

import inspect
import json
import math
from collections.abc import Callable
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from goodsim.data.examples import Examples
from goodsim.protocol.method import Method
from goodsim.protocol.records import Record
from goodsim.support.imports import resolve

TRIALS = 10
_NOT_COMPARED = ("code_digest", "format_version", "message", "details", "unconverged_fits")
_ROWS = ("data_digest", "split_digest", "n_train", "n_test")
_RMSE, _KURTOSIS = "neg_root_mean_squared_error", 6

Refit = Callable[[int], list[Record]]  # of the trial's number; trial 0 changes nothing


def compare(stored: list[Record], refit: Refit, trials: int = TRIALS) -> Record:
    """`agrees`, a `finding`, and whether it agrees only up to `rounding`."""
    runs = [refit(0)]
    if len(runs[0]) != len(stored):
        return {"agrees": False, "finding": f"{len(stored)} rows became {len(runs[0])}"}
    places = [
        (row, column)
        for row, record in enumerate(runs[0])
        for column, value in record.items()
        if column in stored[row] and _is_compared(column) and not _same(stored[row][column], value)
    ]
    if not places:
        return {"agrees": True, "finding": f"{len(stored)} row(s) equal"}
    left = places
    if any(column.endswith("_digest") for _, column in places):  # other data, or another split
        trials = 0
    for trial in range(1, trials + 1):
        if len(run := refit(trial)) == len(stored):
            runs.append(run)
        left = [(row, key) for row, key in left if not _is_reached(stored[row][key], [r[row].get(key) for r in runs])]
        if not left:
            why = f"{trial} refit(s) with other last digits vary as much"
            return {"agrees": True, "rounding": True, "finding": f"{_listed(places, stored, runs[0])}; {why}"}
    why = f"{trials} refits with other last digits do not explain it" if trials else "not tested for rounding"
    return {"agrees": False, "finding": f"{_listed(left, stored, runs[0])}; {why}"}


def compare_scores(stored: list[Record], fresh: list[Record]) -> Record:
    """For a fit that is not convex, where rounding leads to another model: the same rows, and about the same score.

    The tolerance is two standard errors of the stored score: for accuracy with Agresti and Coull's four extra rows,
    and for the RMSE as if the errors had Laplace's distribution.
    """
    exact = compare(stored, lambda _: fresh, trials=0)
    if exact["agrees"] or len(stored) != 1 or len(fresh) != 1:
        return exact
    (then,), (now,) = stored, fresh
    if "failed" in (then["status"], now["status"]) or not all(_same(then[column], now[column]) for column in _ROWS):
        return exact
    if "accuracy" in now:
        name, was, found, n = "accuracy", then["accuracy"], now["accuracy"], then["n_test"] + 4
        share = (was * then["n_test"] + 2) / n
        tolerance = 2 * math.sqrt(share * (1 - share) / n)
    else:
        name, was, found = "RMSE", -then[_RMSE], -now[_RMSE]
        tolerance = 2 * was * math.sqrt((_KURTOSIS - 1) / (4 * then["n_test"]))
    finding = f"{name} was {was:.4f}, is {found:.4f}; not convex, so ±{tolerance:.4f} is allowed"
    agrees = bool(abs(found - was) <= tolerance)
    return {"agrees": agrees, "rounding": agrees, "finding": finding}


def nudged_examples(examples: Examples, trial: int) -> Examples:
    """Each column in slightly other units, so that equal values stay equal and constant columns constant."""
    if not trial or examples.X.dtype.kind != "f":
        return examples
    factors = 1 - 2.0**-53 * np.random.default_rng(trial).integers(1, 9, examples.X.shape[-1])
    return replace(examples, X=examples.X * factors)


def nudged_method(method: Method, trial: int) -> Method:
    """With other last digits in its grid, which holds the only real numbers of a fit on strings or trees."""
    if not trial:
        return method
    factor = 1 - trial * 2.0**-52  # under 1, so that a share stays a share
    parameters = inspect.signature(resolve(method.estimator)).parameters
    reals = {name for name, parameter in parameters.items() if isinstance(parameter.default, float)}

    def nudged(name: str, value: Any) -> Any:
        # A config writes C: 10 for the real number 10.0, and longest: 3 for a count.
        return value * factor if type(value) is float or (type(value) is int and name in reals) else value

    grid = [{name: [nudged(name, one) for one in values] for name, values in part.items()} for part in method.grid]
    return method.model_copy(update={"grid": grid})


def _is_compared(column: str) -> bool:
    return column not in _NOT_COMPARED and not column.endswith(("seconds", "_gap"))


def _is_reached(stored: Any, values: list[Any]) -> bool:
    """A choice must come up again. A number may lie outside the range of the values by the width of that range."""
    if any(_same(stored, value) for value in values):
        return True
    numbers = [float(value) for value in values if isinstance(value, Real) and math.isfinite(value)]
    if not numbers or not isinstance(stored, Real):
        return False
    low, high = min(numbers), max(numbers)
    return 2 * low - high <= float(stored) <= 2 * high - low


def _same(stored: Any, value: Any) -> bool:
    if pd.isna(stored):
        return value is None or value == "" or value != value
    if isinstance(value, dict):
        return _parameters(stored) == _parameters(json.dumps(value))
    if isinstance(stored, str) or isinstance(value, str) or value is None:
        return str(stored) == str(value)
    return math.isclose(stored, value, rel_tol=1e-6, abs_tol=1e-9)


def _parameters(text: str) -> Any:
    return json.loads(text, parse_float=lambda digits: float(f"{float(digits):.10g}"))


def _listed(places: list[tuple[int, str]], stored: list[Record], fresh: list[Record]) -> str:
    return "; ".join(f"{column} was {stored[row][column]}, is {fresh[row][column]}" for row, column in places[:3])
