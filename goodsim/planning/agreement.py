"""When fresh fits agree with stored records. docs/solvers.md explains the rules.

With the same code, versions and instructions they must be equal. Elsewhere rounding can lead to another model, so a
method's scores and sizes are held to their records on average over its data sets.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from goodsim.protocol.parts import PLAIN
from goodsim.protocol.records import Record

_NOT_COMPARED = ("code_digest", "format_version", "message", "details")
_ROW = ["method", "classifier", "setting"]
_STORED_DIGITS = 1e-9  # runs.csv has ten
_SIZES = ("n_landmarks", "kernel_evaluations")
_LEAST_SIZE_ERROR = math.log(1.5)
_KURTOSIS = 6  # of the errors, as if they had Laplace's distribution
# In standard errors. One fit counts for so little that it cannot fail a method which has others.
_MOST_POOLED, _MOST_OF_ONE = 3.5, 4.9
_STUDY_TOLERANCE = {"rel_tol": 0.1, "abs_tol": 1e-3}


@dataclass(frozen=True)
class Refit:
    """One split of a method on a data set, or one repeat of a study."""

    stored: list[Record]
    fresh: list[Record]
    #: The stored rows of all splits, whose spread shows how much a value varies by chance.
    splits: pd.DataFrame
    #: Data that a function computes, unlike a file's, may have other last digits elsewhere.
    has_files: bool = True

    def differences(self) -> list[str]:
        if len(self.stored) != len(self.fresh):
            return [f"{len(self.stored)} rows became {len(self.fresh)}"]
        return [
            f"{column} was {then[column]}, is {value}"
            for then, now in zip(self.stored, self.fresh, strict=True)
            for column, value in now.items()
            if column in then and _is_compared(column) and not _same(then[column], value)
        ]

    @property
    def is_same_work(self) -> bool:
        """No rounding changes a file's data, the split, or whether a fit fails."""
        digests = ["split_digest", *["data_digest"] * self.has_files]
        return len(self.stored) == len(self.fresh) and all(
            (then["status"] == "failed") == (now["status"] == "failed")
            and all(_same(then.get(column), now.get(column)) for column in digests)
            for then, now in zip(self.stored, self.fresh, strict=True)
        )

    def shifts(self, metrics: Mapping[str, Any]) -> Iterator[tuple[str, float]]:
        """Of each score and size, how many standard errors it has moved."""
        for then, now in zip(self.stored, self.fresh, strict=True):
            alike = self.splits[(self.splits[_ROW] == [then[column] for column in _ROW]).all(axis=1)]
            for column in (*metrics, *_SIZES):
                was, found = (math.nan if pd.isna(row.get(column)) else row[column] for row in (then, now))
                if math.isnan(was) and math.isnan(found):
                    continue
                values = pd.to_numeric(alike.get(column, pd.Series()))
                if column in _SIZES:
                    moved, spread, error = math.log((1 + found) / (1 + was)), np.log1p(values).std(), _LEAST_SIZE_ERROR
                else:
                    moved, spread = found - was, values.std()
                    error = _standard_error(was, then["n_test"], metrics[column]["is_share"])
                name = column if then["classifier"] in ("none", PLAIN) else f"{column} ({then['classifier']})"
                yield name, moved and moved / np.nanmax([spread, error, 1e-300])


def drifts(refits: list[Refit], metrics: Mapping[str, Any]) -> list[str]:
    """What has moved further than chance explains, over one method's data sets."""
    return [
        f"{name} is {abs(pooled):.1f} standard errors {'above' if pooled > 0 else 'below'} its records"
        if math.isfinite(pooled)
        else f"{name} is missing on one side"
        for name, shifts in _gathered(refits, metrics).items()
        if not abs(pooled := sum(shifts) / math.sqrt(len(shifts))) <= _MOST_POOLED
    ]


def _gathered(refits: list[Refit], metrics: Mapping[str, Any]) -> dict[str, list[float]]:
    """The rows of one refit share their data, so they count as one."""
    gathered = defaultdict(list)
    for refit in refits:
        rows = defaultdict(list)
        for name, shift in refit.shifts(metrics):
            rows[name].append(np.clip(shift, -_MOST_OF_ONE, _MOST_OF_ONE))
        for name, shifts in rows.items():
            gathered[name].append(float(np.mean(shifts)))
    return gathered


def moved_measures(refit: Refit, metrics: Mapping[str, Any]) -> list[str]:
    """A study's other numbers, such as its bounds. A close call may move some rows of one, but not most."""
    moved = defaultdict(list)
    for then, now in zip(refit.stored, refit.fresh, strict=True):
        for column in now.keys() & then.keys() - {*metrics, *_SIZES, "unconverged_fits"}:
            if _is_compared(column) and isinstance(now[column], Real) and isinstance(then[column], Real):
                is_close = math.isclose(then[column], now[column], **_STUDY_TOLERANCE)
                moved[column].append(not (is_close or _same(then[column], now[column])))
    return [
        f"{column} has moved by over a tenth in most rows" for column in sorted(moved) if np.mean(moved[column]) > 0.5
    ]


def _standard_error(score: float, n_test: float, is_share: bool) -> float:
    if not is_share:
        return abs(score) * math.sqrt((_KURTOSIS - 1) / (4 * n_test))
    share = (min(abs(score), 1) * n_test + 2) / (n_test + 4)  # Agresti and Coull's, which is never 0 or 1
    return math.sqrt(share * (1 - share) / (n_test + 4))


def _is_compared(column: str) -> bool:
    return column not in _NOT_COMPARED and not column.endswith(("seconds", "_gap"))


def _same(stored: Any, value: Any) -> bool:
    if pd.isna(stored):
        return value is None or value == "" or value != value
    if isinstance(value, dict):
        return bool(json.loads(stored) == json.loads(json.dumps(value)))
    if isinstance(stored, str) or isinstance(value, str) or value is None:
        return str(stored) == str(value)
    return math.isclose(stored, value, rel_tol=_STORED_DIGITS)
