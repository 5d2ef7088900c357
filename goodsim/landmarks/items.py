"""What the families of strings, trees and series share."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from goodsim.landmarks.family import Family
from goodsim.landmarks.pieces.strands import is_dna
from goodsim.landmarks.pieces.training import SORTS, searched_rows
from goodsim.landmarks.search import Candidate
from goodsim.support.arrays import Bools, Floats, Ints
from goodsim.support.errors import InputError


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


@dataclass(frozen=True)
class Scored(Candidate):
    """With its outputs on the held-out rows, so that it can be blended with another."""

    scores: Floats
