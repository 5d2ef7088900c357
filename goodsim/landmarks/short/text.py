"""A model of short landmarks in plain words. The text holds every number that the model has."""

import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from goodsim.landmarks.short.model import FIRST_CATEGORY, GAP, OTHER, ShortLandmarks

_CLASSES = "Each class adds up its points, and its probability is in proportion to exp(points)."
_NUMBER = "The prediction is the sum of the points."
_RULES = (
    "A line's points are multiplied by each of its conditions: 1 if it holds, and 0 if not.",
    "A condition that fades from a to b is an S-curve, 1 / (1 + 81^(0.5 - t)) with t = (x - a) / (b - a):",
    "0.1 at a, and 0.9 at b. On a log scale, take the logarithms of x, a and b, with minus infinity for x <= 0.",
    'A gap meets only the conditions that say "missing".',
)


def plain(value: float, tolerance: float) -> float:
    """The roundest number within `tolerance` of `value`."""
    if abs(value) <= tolerance:
        return 0.0
    first = math.floor(math.log10(abs(value)))
    for power in range(first, first - 15, -1):
        for multiple, exponent in ((1, power), (5, power - 1)):
            # By way of text, since 3 · 0.1 is not 0.3.
            rounded = float(f"{round(value / 10.0**exponent / multiple) * multiple}e{exponent}")
            if abs(rounded - value) <= tolerance:
                return rounded
    return value


def as_text(
    model: ShortLandmarks,
    names: Sequence[Any],
    categories: Sequence[Sequence[Any] | None],
    classes: Sequence[Any] | None = None,
) -> str:
    """`categories` has each column's labels by their codes, or None for numbers. A number has no `classes`."""
    sides = [""] if classes is None else [f" for {_quoted(label)}" for label in classes]
    lines = [f"{_signed(bias)}{side} to start with" for side, bias in zip(sides, model.bias, strict=True)]
    for j, weights in enumerate(model.weights):
        output = int(np.abs(weights).argmax())
        conditions = [
            f"{_name(names[k])} {_condition(model, j, i, categories[k])}"
            for i, k in enumerate(model.columns[j].tolist())
            if k >= 0
        ]
        lines.append(f"{_signed(weights[output])}{sides[output]} when {' and '.join(conditions)}")
    lines += ["", _NUMBER if classes is None else _CLASSES, *_RULES]
    filled = [k for k in np.unique(model.columns).tolist() if k >= 0 and not np.isnan(model.fills[k])]
    if filled:
        readings = "; ".join(f"{_name(names[k])} as {_number(model.fills[k])}" for k in filled)
        lines.append(f"Training had no gaps in these columns, so read a gap in {readings}.")
    return "\n".join(lines)


def _condition(model: ShortLandmarks, j: int, i: int, labels: Sequence[Any] | None) -> str:
    members, start, end = model.members[j, i], float(model.starts[j, i]), float(model.ends[j, i])
    or_missing = " or missing" * bool(members[GAP])
    if not math.isnan(start):
        is_log = bool(model.logarithmic[j, i])
        middle = math.sqrt(start) * math.sqrt(end) if is_log else start / 2 + end / 2
        middle = plain(middle, 0.2 * (middle - min(start, end)))
        fading = f"fading from {_number(start)} to {_number(end)}{' on a log scale' * is_log}"
        return f"is {'above' if end > start else 'below'} {_number(middle)} ({fading}){or_missing}"
    named = [
        _quoted(label)
        for label, member in zip(labels or [], members[FIRST_CATEGORY:], strict=False)
        if member != members[OTHER]
    ]
    if not named:
        return f"is known{or_missing}" if members[OTHER] else "is missing" if members[GAP] else "is one of nothing"
    verbs = ("is not", "is none of") if members[OTHER] else ("is", "is one of")
    return f"{verbs[len(named) > 1]} {', '.join(named)}{or_missing}"


def _name(name: Any) -> str:
    """Quotes keep a name from being read as a part of the sentence."""
    if not isinstance(name, str):
        return f"column {name}"
    return name if name.replace("-", "_").replace(".", "_").isidentifier() else _quoted(name)


def _quoted(label: Any) -> str:
    return json.dumps(str(label), ensure_ascii=False)


def _number(value: float) -> str:
    # No commas below five digits, where a number may be a year.
    return (f"{value + 0.0:,}" if abs(value) >= 10_000 else f"{value + 0.0}").removesuffix(".0")


def _signed(value: float) -> str:
    return "+" * bool(value >= 0) + _number(value)
