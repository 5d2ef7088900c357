"""The family "wide", as the estimators see it."""

import math
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.columns.features import Feature
from goodsim.data.columns.frames import columns_for
from goodsim.data.formats.table import printable
from goodsim.explanations import Legend, strongest
from goodsim.landmarks.family import Attention, Portrait, Problem, Wording
from goodsim.landmarks.progress import Progress, between
from goodsim.landmarks.search import Folds, Offer, best_of, choose_size
from goodsim.landmarks.tables import N_NAMED, TableFamily
from goodsim.landmarks.wide import teacher
from goodsim.landmarks.wide.bumps import Bumps
from goodsim.landmarks.wide.graph import similarities
from goodsim.landmarks.wide.scaling import Scaling
from goodsim.landmarks.wide.training import Settings, train
from goodsim.landmarks.wide.tuning import try_shapes, try_sizes
from goodsim.support.arrays import Bools, Floats, Ints
from goodsim.support.tensors import Tensor

_AMPLE = 32


class WideFamily(TableFamily):
    parts = (Bumps, ColumnEncoder, Feature, Scaling)
    function: Bumps

    def prepare(self, owner: Any, X: Any, weights: Floats, kept: Bools) -> Floats:
        self.columns = columns_for(X, kept, self.columns)
        features = self.columns.encode(X)
        if not kept.all():
            features, weights = features[kept], weights[kept]
        self.scaling = Scaling.of(features, weights)
        return self.scaling.apply(features)

    def encode(self, X: Any) -> Floats:
        return self.scaling.apply(self.columns.encode(X))

    def fit(self, problem: Problem, progress: Progress) -> None:
        given, rows = problem.parameters, problem.rows
        settings = Settings(int(given["n_landmarks"]), *(float(given[name]) for name in ("sharpness", "ridge", "pull")))
        trained = train(rows, problem.targets, settings, problem.seed, given["max_iter"], progress, problem.goal)
        self.function, self.convergence = trained.bumps, trained.convergence

    def search(self, problem: Problem, folds: Folds, rng: np.random.Generator, progress: Progress) -> Offer:
        size, seed = problem.parameters["n_landmarks"], problem.seed
        tried = try_sizes(folds, seed, progress) if size is None else [try_shapes(folds, int(size), seed, progress)]
        choice = choose_size(list(map(best_of, tried)), folds, _AMPLE)
        return Offer(choice, [trial for of_size in tried for trial in of_size])

    def finish(self, problem: Problem, folds: Folds, offer: Offer, progress: Progress) -> dict[str, Any]:
        rows, goal, seed, settings = problem.rows, problem.goal, problem.seed, offer.choice.settings
        is_small = len(rows) <= goal.few_rows
        steps, teaches = goal.steps if is_small else goal.last_steps, is_small and problem.parameters["teach"]
        refitted = 0.4 if teaches else 1.0
        trained = train(rows, problem.targets, settings, seed, steps, between(progress, 0, refitted), goal)
        if is_small:  # stopping there is the regularisation that validation chose, however fast the loss still falls
            report = trained.convergence
            trained = replace(trained, convergence=replace(report, converged=math.isfinite(report.objective)))
        trials = [trial for trial in offer.tried if trial.settings.n_landmarks == settings.n_landmarks]
        pupil = teacher.taught(trained, folds, trials, seed, between(progress, refitted, 1)) if teaches else None
        self.taught = pupil is not None
        self.function, self.convergence = (pupil or trained).bumps, (pupil or trained).convergence
        return asdict(settings) | {"max_iter": steps}

    def factors(self, rows: Floats) -> Iterator[tuple[Ints, Floats]]:
        ends, by_slot = np.array([0, *(span.stop for span in self.columns.spans)]), rows.T.astype(float, order="C")
        used, sums = np.flatnonzero(np.diff(ends)), csr_array((np.ones(ends[-1]), np.arange(ends[-1]), np.unique(ends)))
        for centre, sharpness in zip(self.function.centres, self.function.sharpness, strict=True):
            sums.data[:] = -sharpness
            yield used, np.exp(sums @ (by_slot - centre[:, None]) ** 2)

    @property
    def landmarks(self) -> np.ndarray:
        """In the user's units. A 0/1 column or a category gets the value that is most similar."""
        return self.columns.values(self._places())

    def _places(self) -> Floats:
        """The landmarks as rows of the encoder's matrix, where a category has what it adds to the log similarity."""
        bumps, scaling = self.function, self.scaling
        features = scaling.undo(bumps.centres)
        at_0, at_1 = scaling.apply(np.repeat([[0.0], [1.0]], features.shape[1], axis=1))
        liking = bumps.sharpness * ((at_0 - bumps.centres) ** 2 - (at_1 - bumps.centres) ** 2)
        features = np.where(scaling.is_indicator & (scaling.factor > 0), liking > 0, features)
        marks = list(self.columns.indicators)
        features[:, marks] = liking[:, marks]
        return features

    def main_columns(self, count: int) -> list[list[Attention]]:
        found = []
        for shares, values in zip(self.attention, self.landmarks.tolist(), strict=True):
            first = strongest(shares, count)
            found.append([Attention(self.columns.names[k], values[k], float(shares[k])) for k in first])
        return found

    def graph(self) -> Tensor:
        return similarities(self.columns, self.scaling, self.function)

    def nearest(self, rows: Floats) -> list[int]:
        """By distance, since the similarities of far rows all round to the same."""
        pairs = zip(self.function.centres, self.function.sharpness, strict=True)
        return [int(((rows - centre) ** 2 @ sharpness).argmin()) for centre, sharpness in pairs]

    def texts(self, portraits: list[Portrait], legend: Legend) -> list[str]:
        pairs = zip(portraits, map(self.columns.phrases, self._places()), strict=True)
        return [", ".join(phrases[one.column] for one in portrait.columns) for portrait, phrases in pairs]

    def explanation(self, wording: Wording, legend: Legend) -> Iterator[str]:
        shown = sorted(enumerate(legend.prototypes), key=lambda pair: -(pair[1].n_covered or 0))[: legend.top]
        which = "come first" if shown[0][1].n_covered is None else "cover the most training rows"
        if len(shown) < len(legend.prototypes):
            yield f"The {len(shown)} of {len(legend.prototypes)} landmarks that {which}."
        yield f"A landmark adds its weight to {wording.score}, in so far as a row resembles it. It covers the rows"
        yield f"whose predicted {wording.side} it helps most. It is a learned point, and may lie beyond the data."
        yield ""
        places = self._places()
        for j, one in shown:
            covers = f", covers {one.n_covered} row{'s' * (one.n_covered != 1)}" * (one.n_covered is not None)
            yield printable(f'Landmark {j + 1} speaks for "{one.speaks_for}": weight {wording.weights[j]}{covers}')
            if self.knows_effects and (first := strongest(self.attention[j], N_NAMED)):
                phrases = self.columns.phrases(places[j])
                named = ", ".join(phrases[self.columns.names[k]] for k in first)
                yield printable(f"  {self.attention[j, first].sum():.0%} of its effect: {named}")
            if one.place:
                yield printable(f"  nearest row: {one.place}: {one.content}")
