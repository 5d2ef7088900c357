"""The family "whole", as the estimators see it."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, cast

import numpy as np

from goodsim.explanations import Legend, Prototype, aligned
from goodsim.landmarks.family import Portrait, Problem, Wording
from goodsim.landmarks.items import ItemFamily
from goodsim.landmarks.progress import Progress, between
from goodsim.landmarks.search import MOST_ROWS, Folds, Offer
from goodsim.landmarks.whole.measures import Aligned, Edits, Grams, Warped
from goodsim.landmarks.whole.model import Likeness, WholeItems
from goodsim.landmarks.whole.patterns import Patterns
from goodsim.landmarks.whole.ridge import Ridge
from goodsim.landmarks.whole.tuning import PICKING, WholeCandidate, candidates, search_whole
from goodsim.support.errors import InputError

_MOST_CHARACTERS, _CONSTANT = 70, 1e-14


class SelfTuning(ItemFamily):
    """No parameter names the similarity, so even a fit with a given size validates it."""

    def fit(self, problem: Problem, progress: Progress) -> None:
        if len(problem.rows) < 2:
            raise InputError("Whole items: with 1 sample, none can be held out to choose a similarity. Give more rows.")
        rng = np.random.default_rng(problem.seed)
        rows = self.sample(problem.rows, rng)
        folds = Folds.of(problem.rows[rows], problem.targets[rows], None, rng, problem.goal)
        offer = self.search(problem, folds, rng, between(progress, 0, 0.6))
        self.finish(problem, folds, offer, between(progress, 0.6, 1))


class WholeFamily(SelfTuning):
    parts = (WholeItems, Likeness, Edits, Aligned, Grams, Warped, Patterns)
    readability = -1
    function: WholeItems

    def search(self, problem: Problem, folds: Folds, rng: np.random.Generator, progress: Progress) -> Offer:
        size = problem.parameters["n_landmarks"]
        return search_whole(folds, self.kind, size and int(size), len(problem.rows), rng, progress)

    def finish(self, problem: Problem, folds: Folds, offer: Offer, progress: Progress) -> dict[str, Any]:
        """The item with the largest weights comes first."""
        choice, rng = cast(WholeCandidate, offer.choice), np.random.default_rng(problem.seed)
        items = problem.rows[candidates(problem.targets, choice.n_candidates, rng)]
        rows = np.sort(rng.permutation(len(problem.rows))[:MOST_ROWS])
        ridge = Ridge(choice.likeness.between(problem.rows[rows], items), problem.targets[rows], problem.goal)
        chosen = ridge.best(choice.settings.n_landmarks, PICKING)
        chosen = chosen[ridge.gram.diagonal()[chosen] > _CONSTANT]  # the others would be stored for nothing
        weights, bias = ridge.solve(chosen, choice.settings.ridge)
        bias = choice.gain * bias if len(chosen) else problem.goal.bias(ridge.level)
        order = np.argsort(-np.abs(weights).max(axis=1), kind="stable")
        # Copies, since a series may be a view of the user's array.
        kept = np.fromiter(map(copy, items[chosen[order]]), dtype=object)
        self.function = WholeItems(kept, choice.likeness, choice.gain * weights[order], bias)
        return {"n_landmarks": choice.settings.n_landmarks}

    @property
    def landmarks(self) -> list[Any]:
        return list(self.function.items)

    def texts(self, portraits: list[Portrait], legend: Legend) -> list[str]:
        whole = map(legend.described, self.function.items)
        return [f"like {text[:_MOST_CHARACTERS]}{'…' * (len(text) > _MOST_CHARACTERS)}" for text in whole]

    def explanation(self, wording: Wording, legend: Legend, first: int = 1) -> Iterator[str]:
        shown, total = legend.prototypes[: legend.top], len(legend.prototypes)
        yield f"The {len(shown)} weightiest of {total} landmarks that are whole training rows."
        yield f"Rows are compared with them by {self.function.likeness}."
        yield f"An equal row adds the weight to {wording.score}, and a less similar one adds less. A weight corrects"
        yield f"the others, so a row may speak for another {wording.side} than its own."
        rows = [["landmark", wording.side, "weight", "row", *["nearest"] * bool(shown[0].place)]]
        for j, one in enumerate(shown):
            place = [one.place] if one.place else []
            rows.append([str(first + j), str(one.speaks_for), wording.weights[j], str(one.attends_to), *place])
        yield from aligned(rows)

    def probes(self, count: int) -> np.ndarray:
        return self.function.items[:count]

    def rules(self, prototypes: Sequence[Prototype]) -> Iterator[tuple[bool, str]]:
        yield from super().rules(prototypes)
        yield all(0 < reach < np.inf for reach in self.function.likeness.reaches), "a similarity has no reach"
        if self.n_channels is not None:
            are_series = all(one.shape[1:] == (self.n_channels,) and len(one) for one in self.function.items)
            yield are_series, "a landmark is no series of its channels"
