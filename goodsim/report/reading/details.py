"""details.json: the arrays that belong to rows of runs.csv."""

import base64
import zlib
from pathlib import Path
from typing import Annotated, Any, Self

import pandas as pd
from pydantic import Field, Strict, model_validator

from goodsim.protocol.records import KEY, unpack_bits
from goodsim.report.reading.damage import Stored, damaged, read_json, require

_Number = Annotated[float, Field(ge=-1e100, le=1e100)]  # an axis cannot be drawn near the largest float
_Pair = Annotated[list[_Number], Field(min_length=2, max_length=2)]


class _Map(Stored):
    points: Annotated[list[_Pair], Field(min_length=1)]
    labels: list[str] | list[float] | list[bool]
    variance: _Pair

    @model_validator(mode="after")
    def _has_a_label_for_each_point(self) -> Self:
        if len(self.points) != len(self.labels):
            raise ValueError("points and labels differ in length")
        return self


class _Costs(Stored):
    symbols: list[Any]
    values: list[list[_Number]]

    @model_validator(mode="after")
    def _is_square(self) -> Self:
        if {len(self.values), *map(len, self.values)} != {len(self.symbols) + 1}:
            raise ValueError("values needs a row and a column for each symbol, and for none")
        return self


class _Goodness(Stored):
    gamma: list[_Number]
    epsilon: list[_Number]

    @model_validator(mode="after")
    def _is_a_curve(self) -> Self:
        if len(self.gamma) != len(self.epsilon):
            raise ValueError("gamma and epsilon differ in length")
        return self


class _Entry(Stored):
    """A part may be absent, but not null."""

    dataset: str
    method: str
    classifier: str
    setting: str
    seed: int
    n_train: int | None
    errors: str = ""
    map: _Map = _Map.model_construct()
    costs: _Costs = _Costs.model_construct()
    goodness: _Goodness = _Goodness.model_construct()
    prototypes: list[Annotated[tuple[str, Any, float], Strict(False)]] = []
    path: list[Annotated[tuple[float, _Number | None, _Number], Strict(False)]] = []


class _Details(Stored):
    details: list[_Entry]


def read_details(path: Path, runs: pd.DataFrame) -> list[dict[str, Any]]:
    stored = read_json(path)
    require(_Details, stored, path)
    keys = runs[list(KEY)].astype(object).where(runs[list(KEY)].notna(), None)
    positions = {key: position for position, key in enumerate(keys.itertuples(index=False, name=None))}
    lengths: dict[tuple[Any, ...], int] = {}
    for index, entry in enumerate(stored["details"]):
        key, place = tuple(entry[name] for name in KEY), f"key details.{index}"
        if key not in positions:
            named = ", ".join(f"{name} {entry[name]}" for name in KEY)
            raise damaged(path, place, f"runs.csv has no row with {named}")
        for name in (name for name in entry if name.startswith("errors")):
            row, reading = runs.iloc[positions[key]], name.removeprefix("errors")
            if not _errors_agree(entry[name], row.get(f"n_test{reading}", 0), row.get(f"accuracy{reading}")):
                cause = "the errors do not give the n_test and accuracy of their row in runs.csv"
                raise damaged(path, f"{place}.{name}", cause)
        # These curves are averaged over the seeds.
        curves = {"path": entry.get("path"), "goodness": entry.get("goodness", {}).get("gamma")}
        for name, curve in curves.items():
            series = (name, entry["dataset"], entry["method"], entry["setting"])
            if curve is not None and lengths.setdefault(series, len(curve)) != len(curve):
                raise damaged(path, f"{place}.{name}", "its length differs from that of an earlier seed")
    return stored["details"]


def _errors_agree(text: str, n_test: float, accuracy: float) -> bool:
    try:
        n_bits = 8 * len(zlib.decompress(base64.b64decode(text)))
    except (TypeError, ValueError, zlib.error):
        return False
    if not max(0, n_bits - 8) < n_test <= n_bits:
        return False
    return bool(abs(unpack_bits(text, int(n_test)).sum() - (1 - accuracy) * n_test) < 0.5)
