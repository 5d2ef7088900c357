"""The family "short", as the estimators see it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from goodsim.data.columns.frames import columns_for
from goodsim.data.formats.table import printable
from goodsim.explanations import Legend
from goodsim.landmarks.family import Attention, Portrait, Problem, Wording
from goodsim.landmarks.progress import Progress
from goodsim.landmarks.search import Folds, Offer
from goodsim.landmarks.short.graph import similarities
from goodsim.landmarks.short.growth import Growth
from goodsim.landmarks.short.model import ShortLandmarks
from goodsim.landmarks.short.terms import Term, term_values, terms_of
from goodsim.landmarks.short.text import as_text, conditions_of, phrases
from goodsim.landmarks.short.tuning import ShortOffer, SizeSearch
from goodsim.landmarks.tables import TableFamily
from goodsim.support.arrays import Bools, Floats, Ints
from goodsim.support.tensors import Tensor


class ShortFamily(TableFamily):
    """Its rows have a column for each of `terms`."""

    readability = 1
    states_its_formula = True
    parts = (ShortLandmarks,)
    function: ShortLandmarks

    @property
    def terms(self) -> list[Term]:
        return terms_of(self.columns)

    def prepare(self, owner: Any, X: Any, weights: Floats, kept: Bools) -> Floats:
        self.columns = columns_for(X, kept, self.columns)
        return self.encode(X) if kept.all() else self.encode(X)[kept]

    def encode(self, X: Any) -> Floats:
        return term_values(self.columns, self.columns.encode(X))

    def fit(self, problem: Problem, progress: Progress) -> None:
        growth = Growth(problem.rows, self.terms, problem.targets, problem.seed, problem.goal)
        model, self.convergence = growth.model(int(problem.parameters["n_landmarks"]), progress)
        self._keep(model, problem)

    def anticipate(self, problem: Problem, folds: Folds) -> None:
        self._search = SizeSearch(problem, folds, self.terms)

    def search(self, problem: Problem, folds: Folds, rng: np.random.Generator, progress: Progress) -> Offer:
        search = self._search
        del self._search  # it holds the rows, and this object is saved
        return search.offer(problem.rival, progress)

    def finish(self, problem: Problem, folds: Folds, offer: Offer, progress: Progress) -> dict[str, Any]:
        assert isinstance(offer, ShortOffer)
        model, self.convergence = offer.model(progress)
        self._keep(model, problem)
        return {"n_landmarks": offer.choice.settings.n_landmarks}

    def _keep(self, model: ShortLandmarks, problem: Problem) -> None:
        self.units = problem.units
        if self.units:  # the weights are rounded where they are printed, in the user's units
            (mean, scale), rounded = self.units, model.in_units(*self.units)
            model = replace(model, weights=rounded.weights / scale, bias=(rounded.bias - mean) / scale)
        self.function = model

    @property
    def landmarks(self) -> list[str]:
        """The conditions of each, in words."""
        return conditions_of(self.function, self.terms)

    def factors(self, rows: Floats) -> Iterator[tuple[Ints, Floats]]:
        """Conditions on one column, or on parts of one date, make one factor."""
        owners = np.array([*(term.column for term in self.terms), -1])[self.function.columns]
        for own, factors in zip(owners, self.function.factors(rows), strict=True):
            columns = np.unique(own[own >= 0])
            yield columns, np.array([factors[own == k].prod(axis=0) for k in columns])

    def main_columns(self, count: int) -> list[list[Attention]]:
        return [
            [Attention(self.columns.names[term.column], phrase, 1 / len(own)) for term, phrase in own[:count]]
            for own in phrases(self.function, self.terms)
        ]

    def graph(self) -> Tensor:
        return similarities(self.columns, self.function)

    def texts(self, portraits: list[Portrait], legend: Legend) -> list[str]:
        return self.landmarks

    def explanation(self, wording: Wording, legend: Legend) -> Iterator[str]:
        model = self.function.in_units(*self.units) if self.units else self.function
        yield from ["This is the whole model, with the strongest landmarks first.", ""]
        yield from map(printable, as_text(model, self.terms, wording.classes).split("\n"))
        for number, one in enumerate(legend.prototypes[: legend.top], 1):
            if one.place:
                yield from [""] * (number == 1)
                yield printable(f"Landmark {number}, nearest row: {one.place}: {one.content}")
