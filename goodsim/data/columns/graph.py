"""What the encoder does, as a graph for export. Each tensor has a row for each row of the table."""

from collections.abc import Collection

import numpy as np

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.columns.features import Feature
from goodsim.data.columns.spellings import identity
from goodsim.data.columns.times import MONTHS, WEEKDAYS
from goodsim.support.tensors import Tensor, side_by_side

_DAYS_TO_1970, _DAYS_OF_400_YEARS = 719_468, 146_097  # from 1 March of the year 0, a Wednesday


def matrix(columns: ColumnEncoder) -> Tensor:
    """As `ColumnEncoder.encode`."""
    blocks = []
    for feature in filter(lambda one: one.slots, columns.features):
        value = values(feature, columns.missing)
        if feature.categories:
            blocks.append(value.then("Equal", np.arange(len(feature.categories), dtype=float)).cast(float))
            continue
        blocks.append(value)
        for _, part, mark in feature.slots[1:]:
            if part == "gap":
                blocks.append(value.then("IsNaN").cast(float))
            else:
                place = (WEEKDAYS if part == "weekday" else MONTHS).index(str(mark))
                blocks.append(values(feature, columns.missing, part).then("Equal", float(place)).cast(float))
    return side_by_side(blocks)


def values(feature: Feature, missing: Collection[str], part: str = "value") -> Tensor:
    """One column: the number, or the place of the category, "weekday" or "month". A gap is NaN."""
    given = Tensor("Input", name=feature.name).then("Unsqueeze", [1])
    if feature.categories:
        places = dict.fromkeys(missing, np.nan) | _spellings(feature, missing) | {"": np.nan}
        unseen = len(feature.categories) - 1.0 if feature.pools else np.nan
        table = {"keys_strings": list(places), "values_floats": list(places.values()), "default_float": unseen}
        return given.then("LabelEncoder", domain="ai.onnx.ml", **table).cast(float)
    if part == "value":
        return given
    days = (given.or_else(0.0) + float(_DAYS_TO_1970)).cast(np.int64)
    place = (days + 2) % 7 if part == "weekday" else _month(days % _DAYS_OF_400_YEARS)
    return given.then("IsNaN").then("Where", given, place.cast(float))


def _month(day: Tensor) -> Tensor:
    """By Hinnant's `civil_from_days`, whose years begin in March."""
    year = (day - day // 1460 + day // 36524 - day // 146096) // 365
    day_of_year = day - (year * 365 + year // 4 - year // 100)
    return ((day_of_year * 5 + 2) // 153 + 2) % 12


def _spellings(feature: Feature, missing: Collection[str]) -> dict[str, float]:
    """A graph cannot fold text, so it lists the usual other spellings that the encoder takes for a category."""
    own = {category: float(place) for place, category in enumerate(feature.categories or ())}
    meant: dict[str, list[float]] = {}
    for category, place in own.items():
        meant.setdefault(identity(category, feature.exact), []).append(place)
    others = [text for one in own for text in (one.lower(), one.upper(), one.title(), one.capitalize(), f"{one}.0")]
    found = {text: meant.get(identity(text, feature.exact), []) for text in others if text not in missing}
    return {text: places[0] for text, places in found.items() if len(places) == 1} | own
