"""How a model explains itself, and the wording that models share. The commands print what a model returns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from goodsim.data.formats.table import printable
from goodsim.support.arrays import Floats
from goodsim.support.model import Strict

MOST_REASONS = 3
NO_REASON = "no landmark speaks for it"
COMMONEST = "the commonest training class"


class Prototype(Strict):
    """A training row that the model compares with, or a learned landmark, which is saved without any row."""

    place: str | None = None
    label: str | None = None
    content: str | None = None
    # Of a learned landmark:
    speaks_for: str | None = None
    weight: float | None = None
    attends_to: str | None = None
    n_covered: int | None = None
    # Of a piece: how common it is in its class and elsewhere.
    shares: tuple[float, float] | None = None
    # Of a motif: the place of an earlier one that matches where it does.
    goes_with: int | None = None


@dataclass(frozen=True)
class Legend:
    """What a model cannot know of the user's data, since it saw only X."""

    #: For each column of X, its name and the category that it marks, if any.
    columns: Sequence[tuple[str, str | None]]
    #: A row of X in a line of text.
    described: Callable[[Any], str]
    #: What the model's `prototypes` returned when it was fitted.
    prototypes: Sequence[Prototype] = ()
    #: What each column was multiplied by on its way to the model. None if the columns were mixed.
    scales: Floats | None = None
    #: The most entries in a list.
    top: int = 10
    #: A column's cells as the user wrote them, in the rows whose reasons are asked for.
    cells: Callable[[str], Sequence[str]] = lambda name: ()


class Explainable(Protocol):
    def prototypes(self, X: Any, y: Any, legend: Legend, of_row: Callable[[int], Prototype]) -> list[Prototype]:
        """What is worth saving about each landmark, given the training rows. `of_row` describes one of those."""

    def explanation(self, legend: Legend) -> Iterator[str]:
        """The whole model, in lines of text."""

    def reasons(self, X: Any, legend: Legend) -> list[str]:
        """For each row, what did most for its prediction."""


def similarity_lines(similarity: Any, legend: Legend, linear: Any = None) -> Iterator[str]:
    """The `explanation(legend, linear)` of a similarity that has one. `linear` is the linear model built on it."""
    if hasattr(similarity, "explanation") and (lines := list(similarity.explanation(legend, linear))):
        yield from ["", *lines]


def weight_headings(classes: np.ndarray) -> list[str]:
    return [f"weight {label}" for label in classes] if len(classes) > 2 else ["weight"]


def weighted_prototypes(coef: Floats, headings: list[str], rule: list[str], legend: Legend) -> Iterator[str]:
    """`headings` are those of the weights and of the rows' targets, and `rule` says how the weights predict."""
    weights = np.atleast_2d(coef)
    order = np.argsort(-np.abs(weights).max(axis=0), kind="stable")[: legend.top]
    yield f"The {len(order)} weightiest of {weights.shape[1]} prototypes. A row's score is Σ weight × similarity."
    yield from rule
    rows = [[*headings, "from", "prototype"]]
    for index in order:
        one = legend.prototypes[index]
        rows.append(
            [*(f"{weight:+.4g}" for weight in weights[:, index]), *map(str, (one.label, one.place, one.content))]
        )
    yield from aligned(rows)


def strongest(gains: Floats, count: int) -> list[int]:
    """The places of the highest gains that are above 0, the highest first."""
    return [k for k in np.argsort(-gains, kind="stable")[:count].tolist() if gains[k] > 0]


def leaders(gains: Floats) -> list[int]:
    """In each row, the column of the highest gain, or −1 if none is above 0."""
    return (np.column_stack([np.zeros(len(gains)), gains]).argmax(axis=1) - 1).tolist()


def aligned(rows: list[list[str]]) -> Iterator[str]:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
