"""What the families of strings, trees and series share."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from goodsim.explanations import MOST_REASONS, NO_REASON, Legend, strongest
from goodsim.landmarks.family import Family
from goodsim.landmarks.pieces.strands import is_dna
from goodsim.landmarks.pieces.training import SORTS, searched_rows
from goodsim.landmarks.search import Candidate
from goodsim.support.arrays import Bools, Floats, Ints
from goodsim.support.errors import InputError
from goodsim.support.figures import signed


class ItemFamily(Family):
    kinds = tuple(SORTS)
    #: Only series have channels.
    n_channels: int | None = None

    def read(self, owner: Any, X: Any, *, fitting: bool) -> np.ndarray:
        items = super().read(owner, X, fitting=fitting)
        found = items[0].shape[1] if isinstance(items[0], np.ndarray) else None
        if fitting:
            self.n_channels = found
        elif found != self.n_channels:
            raise InputError(
                f"{type(owner).__name__}: the series have {found} channels, and those of the fit had "
                f"{self.n_channels}. Give the same channels, one in each column."
            )
        return items

    def prepare(self, owner: Any, X: Any, weights: Floats, kept: Bools) -> np.ndarray:
        if owner.both_strands and not is_dna(X[kept]):
            raise InputError(
                f"{type(owner).__name__}: both_strands=True is for strings of A, C, G and T, and X holds others. "
                "Leave it out, or write RNA's U as T."
            )
        return X[kept]

    def sample(self, rows: np.ndarray, rng: np.random.Generator) -> Ints:
        return searched_rows(rows, self.kind, rng)

    def matched(self, landmark: int, item: Any, similarity: float) -> str:
        """How an item resembles a landmark."""
        return f"similarity {similarity:.2f}"

    def named_in_reasons(self, terms: Floats) -> list[int]:
        """`terms` are what each landmark adds to a row's side."""
        return strongest(terms, MOST_REASONS)

    def reasons(self, rows: np.ndarray, legend: Legend, labels: list[Any], unit: float) -> list[str]:
        """The landmarks that do most for a row's side. If none does, the first that it lacks of another."""
        names = [f"landmark {number} ({one.attends_to})" for number, one in enumerate(legend.prototypes, 1)]
        pushes, found = self.pushes().T, []
        weights = [self.toward(side, unit) for side in range(len(pushes))]
        for item, similarities, side in zip(rows, self.function.similarities(rows), self.leanings(rows), strict=True):
            if first := self.named_in_reasons(similarities * pushes[side]):
                terms = similarities * weights[side]
                texts = (f"{names[j]}: {self.matched(j, item, similarities[j])} ({signed(terms[j])})" for j in first)
                found.append("; ".join(texts))
            else:
                lacking = np.flatnonzero((similarities == 0) & (pushes[side] < 0))
                found.append(f"{NO_REASON}, and it lacks {names[lacking[0]]}" if len(lacking) else NO_REASON)
        return found


@dataclass(frozen=True)
class Scored(Candidate):
    """With its outputs on the held-out rows, so that it can be blended with another."""

    scores: Floats
