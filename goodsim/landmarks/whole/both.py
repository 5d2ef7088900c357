"""The family "both": pieces and whole items, fitted apart and then added."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, cast

import numpy as np

from goodsim.explanations import MOST_REASONS, Legend, Prototype, strongest
from goodsim.landmarks.family import Function, Portrait, Problem, Wording
from goodsim.landmarks.items import Scored
from goodsim.landmarks.pieces.family import PieceFamily
from goodsim.landmarks.progress import Progress, between
from goodsim.landmarks.search import Candidate, Folds, Offer, best_of, brier_losses
from goodsim.landmarks.whole.family import SelfTuning, WholeFamily
from goodsim.support.arrays import Bools, Floats

#: The pieces' share of the sum, and a factor on it: two models that agree are surer than either.
_SHARES, _GAINS = (0.5, 0.3, 0.7), (1.0, 1.2)


@dataclass(frozen=True)
class Sum:
    terms: list[Function]

    @property
    def weights(self) -> Floats:
        return np.vstack([term.weights for term in self.terms])

    @property
    def bias(self) -> Floats:
        return np.sum([term.bias for term in self.terms], axis=0)

    def scores(self, items: np.ndarray) -> Floats:
        return np.sum([term.scores(items) for term in self.terms], axis=0)

    def similarities(self, items: np.ndarray) -> Floats:
        return np.hstack([term.similarities(items) for term in self.terms])


@dataclass(frozen=True)
class BothSettings:
    n_landmarks: int
    share_of_pieces: float


@dataclass(frozen=True)
class _Blend(Candidate):
    offers: list[Offer]
    factors: tuple[float, float]


class BothFamily(SelfTuning):
    """The pieces are the first landmarks."""

    readability = -2

    def __init__(self, kind: str) -> None:
        super().__init__(kind)
        self.pieces, self.whole = PieceFamily(kind), WholeFamily(kind)

    @property
    def function(self) -> Sum:  # type: ignore[override]
        return Sum([self.pieces.function, self.whole.function])

    def search(self, problem: Problem, folds: Folds, rng: np.random.Generator, progress: Progress) -> Offer:
        """A given size is shared equally. Without one, the two families' own searches serve, if they were made."""
        size = problem.parameters["n_landmarks"]
        if size is None and {"pieces", "whole"} <= problem.offers.keys():
            offers = [problem.offers["pieces"], problem.offers["whole"]]
        else:
            halves = (None, None) if size is None else (size - size // 2, size // 2)
            problems = [replace(problem, parameters={**problem.parameters, "n_landmarks": half}) for half in halves]
            offers = [
                family.search(problems[k], folds, rng, between(progress, k / 2, (k + 1) / 2))
                for k, family in enumerate((self.pieces, self.whole))
            ]
        first, second = (cast(Scored, offer.choice) for offer in offers)
        total, tried = first.settings.n_landmarks + second.settings.n_landmarks, []
        for share, gain in product(_SHARES, _GAINS):
            a, b = gain * share, gain * (1 - share)
            losses = brier_losses(folds.goal.shares(a * first.scores + b * second.scores), folds.held_out)
            tried.append(_Blend(BothSettings(total, share), losses, offers, (a, b)))
        return Offer(best_of(tried), [best_of(tried)])

    def finish(self, problem: Problem, folds: Folds, offer: Offer, progress: Progress) -> dict[str, Any]:
        blend = cast(_Blend, offer.choice)
        members: list[Any] = [self.pieces, self.whole]
        for k, (family, factor) in enumerate(zip(members, blend.factors, strict=True)):
            family.n_channels = self.n_channels
            family.finish(problem, folds, blend.offers[k], between(progress, k / 2, (k + 1) / 2))
            alone = family.function
            family.function = replace(alone, weights=factor * alone.weights, bias=factor * alone.bias)
        self.convergence = self.pieces.convergence
        return {"n_landmarks": blend.settings.n_landmarks, "both_strands": blend.offers[0].choice.settings.both_strands}

    @property
    def landmarks(self) -> list[Any]:
        return [*self.pieces.landmarks, *self.whole.landmarks]

    def texts(self, portraits: list[Portrait], legend: Legend) -> list[str]:
        return [*self.pieces.texts(portraits, legend), *self.whole.texts(portraits, legend)]

    def shares(self, rows: np.ndarray, is_own: list[Bools]) -> list[tuple[float, float] | None]:
        count = len(self.pieces.landmarks)
        return [*self.pieces.shares(rows, is_own[:count]), *self.whole.shares(rows, is_own[count:])]

    def explanation(self, wording: Wording, legend: Legend) -> Iterator[str]:
        count = len(self.pieces.landmarks)

        def part(some: slice) -> tuple[Wording, Legend]:
            return replace(wording, weights=wording.weights[some]), replace(legend, prototypes=legend.prototypes[some])

        yield f"The model adds up {count} piece(s) and {len(self.whole.landmarks)} whole row(s)."
        if count:
            yield from ["", *self.pieces.explanation(*part(slice(count)))]
        if self.whole.landmarks:
            yield from ["", *self.whole.explanation(*part(slice(count, None)), first=count + 1)]

    def examples(self, rows: np.ndarray, X: np.ndarray, legend: Legend) -> list[tuple[int, str | None]]:
        return [*self.pieces.examples(rows, X, legend), *self.whole.examples(rows, X, legend)]

    def matches(self, rows: np.ndarray) -> list[dict[int, Any]]:
        return self.pieces.matches(rows)

    def companions(self, rows: np.ndarray) -> dict[int, int]:
        return self.pieces.companions(rows)

    def matched(self, landmark: int, item: Any, similarity: float) -> str:
        return (self.pieces if landmark < len(self.pieces.landmarks) else self.whole).matched(
            landmark, item, similarity
        )

    def named_in_reasons(self, terms: Floats) -> list[int]:
        """Pieces come first. Whole items have the larger terms, but those mostly cancel, and point to no place."""
        count = len(self.pieces.landmarks)
        whole = [count + j for j in strongest(terms[count:], MOST_REASONS)]
        return [*strongest(terms[:count], MOST_REASONS - bool(whole)), *whole][:MOST_REASONS]

    def probes(self, count: int) -> np.ndarray:
        return np.concatenate([self.pieces.probes(count // 2), self.whole.probes(count // 2)])

    def rules(self, prototypes: Sequence[Prototype]) -> Iterator[tuple[bool, str]]:
        count = len(self.pieces.landmarks)
        yield from self.pieces.rules(prototypes[:count])
        yield from self.whole.rules(prototypes[count:])
