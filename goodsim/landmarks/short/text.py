"""A model of short landmarks in plain words. The text holds every number that the model has."""

import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from goodsim.landmarks.short.model import FIRST_CATEGORY, GAP, OTHER, ShortLandmarks
from goodsim.landmarks.short.terms import Term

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


def as_text(model: ShortLandmarks, terms: Sequence[Term], classes: Sequence[Any] | None = None) -> str:
    """A number has no `classes`."""
    sides = [""] if classes is None else [f" for {_quoted(label)}" for label in classes]
    lines = [f"{_signed(bias)}{side} to start with" for side, bias in zip(sides, model.bias, strict=True)]
    for weights, conditions in zip(model.weights, conditions_of(model, terms), strict=True):
        output = int(np.abs(weights).argmax())
        lines.append(f"{_signed(weights[output])}{sides[output]} when {conditions}")
    lines += ["", _NUMBER if classes is None else _CLASSES, *_RULES]
    used = {k: terms[k] for k in np.unique(model.columns).tolist() if k >= 0}
    for term in used.values():
        if term.labels and term.part == "value":
            known = ", ".join(_quoted(label) for label in term.labels if label != term.pool)
            lines.append(f"In {_name(term)}, all but {known} counts as {_quoted(term.pool) if term.pool else 'a gap'}.")
    if filled := [
        f"{_name(one)} as {_value(one, model.fills[k])}" for k, one in used.items() if np.isfinite(model.fills[k])
    ]:
        lines.append(f"Training had no gaps in these columns, so read a gap in {'; '.join(filled)}.")
    return "\n".join(lines)


def conditions_of(model: ShortLandmarks, terms: Sequence[Term]) -> list[str]:
    return [" and ".join(phrase for _, phrase in own) for own in phrases(model, terms)]


def phrases(model: ShortLandmarks, terms: Sequence[Term]) -> list[list[tuple[Term, str]]]:
    """Each landmark's conditions, each with the term that it is about."""
    return [
        [(terms[k], f"{_name(terms[k])} {_condition(model, j, i, terms[k])}") for i, k in enumerate(named) if k >= 0]
        for j, named in enumerate(model.columns.tolist())
    ]


def _condition(model: ShortLandmarks, j: int, i: int, term: Term) -> str:
    members, start, end = model.members[j, i], float(model.starts[j, i]), float(model.ends[j, i])
    or_missing = " or missing" * bool(members[GAP])
    if not math.isnan(start):
        is_log = bool(model.logarithmic[j, i])
        middle = math.sqrt(start) * math.sqrt(end) if is_log else start / 2 + end / 2
        middle = plain(middle, 0.2 * (middle - min(start, end)))
        fading = f"fading from {_value(term, start)} to {_value(term, end)}{' on a log scale' * is_log}"
        side = ("before", "after") if term.is_date else ("below", "above")
        return f"is {side[end > start]} {_value(term, middle)} ({fading}){or_missing}"
    named = [
        _quoted(label)
        for label, member in zip(term.labels or [], members[FIRST_CATEGORY:], strict=False)
        if member != members[OTHER]
    ]
    if not named:
        return f"is known{or_missing}" if members[OTHER] else "is missing" if members[GAP] else "is one of nothing"
    verbs = ("is not", "is none of") if members[OTHER] else ("is", "is one of")
    return f"{verbs[len(named) > 1]} {', '.join(named)}{or_missing}"


def _name(term: Term) -> str:
    """Quotes keep a name from being read as a part of the sentence."""
    if not isinstance(name := term.name, str):
        name = f"column {name}"
    elif not name.replace("-", "_").replace(".", "_").isidentifier():
        name = _quoted(name)
    return name if term.part == "value" else f"the {term.part} of {name}"


def _value(term: Term, value: float) -> str:
    return _quoted(term.labels[int(value)]) if term.labels else (term.shown or _number)(float(value))


def _quoted(label: Any) -> str:
    return json.dumps(str(label), ensure_ascii=False)


def _number(value: float) -> str:
    # No commas below five digits, where a number may be a year.
    return (f"{value + 0.0:,}" if abs(value) >= 10_000 else f"{value + 0.0}").removesuffix(".0")


def _signed(value: float) -> str:
    return "+" * bool(value >= 0) + _number(value)
