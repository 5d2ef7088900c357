"""What all landmark models share: their input, their fit with or without tuning, and their explanations."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import asdict, replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.kinds import kind_of
from goodsim.explanations import Legend, Prototype
from goodsim.landmarks.family import Family, Portrait, Problem
from goodsim.landmarks.goals import Goal
from goodsim.landmarks.pieces.family import PieceFamily
from goodsim.landmarks.progress import Progress, between, unwatched
from goodsim.landmarks.search import Folds, Offer, choose_family
from goodsim.landmarks.short.family import ShortFamily
from goodsim.landmarks.whole.both import BothFamily
from goodsim.landmarks.whole.family import WholeFamily
from goodsim.landmarks.wide.family import WideFamily
from goodsim.support.arrays import Bools, Floats, Ints
from goodsim.support.cores import using_cores
from goodsim.support.errors import InputError
from goodsim.support.parts import Parts
from goodsim.support.validation import require_choice, require_positive

#: "auto" tunes all that take the kind of data, in this order. With given parameters, it is the first of those.
FAMILIES: dict[str, type[Family]] = {
    "wide": WideFamily,
    "short": ShortFamily,
    "pieces": PieceFamily,
    "whole": WholeFamily,
    "both": BothFamily,
}
LIGHTEST = 1e-12


class LandmarkModel(BaseEstimator):
    _goal: Goal
    coef_: Floats
    intercept_: Any
    family: str
    kind: str
    both_strands: bool | None
    random_state: Any

    def _weigh(self, y: Any, n_rows: int, sample_weight: Any) -> tuple[Floats, Floats, Bools]:
        """All rows' weights, the targets of those that have weight, as `goals` has them, and which those are."""
        raise NotImplementedError

    def _keep_weights(self, weights: Floats, bias: Floats) -> None:
        raise NotImplementedError

    def _sides(self) -> tuple[list[Any], float]:
        """What a landmark can speak for, and the unit of its weight."""
        raise NotImplementedError

    def _units(self) -> tuple[float, float] | None:
        return None

    def _side_of(self, y: np.ndarray) -> np.ndarray:
        return y

    # Fitting

    def _fit_as_set(
        self, X: Any, y: Any, sample_weight: Any, columns: ColumnEncoder | None, progress: Progress | None
    ) -> None:
        for name in ("n_landmarks", "sharpness", "pull", "ridge", "max_iter"):
            require_positive(self, name, getattr(self, name), integer=name in ("n_landmarks", "max_iter"))
        name, family = next(iter(self._begin(X).items()))
        (problem,), _ = self._problems([family], X, y, sample_weight, columns)
        family.fit(problem, progress or unwatched)
        self._keep(name, family, problem, progress or unwatched)

    def _tune(
        self,
        X: Any,
        y: Any,
        sample_weight: Any,
        groups: Any,
        columns: ColumnEncoder | None,
        progress: Progress | None,
        most_rows: int,
        loss: str,
    ) -> None:
        """Each family searches the same folds, and only the chosen one is finished."""
        if (size := vars(self)["n_landmarks"]) is not None:
            require_positive(self, "n_landmarks", size, integer=True)
        if (n_jobs := vars(self)["n_jobs"]) is not None and not (isinstance(n_jobs, Integral) and n_jobs):
            raise InputError(f"{type(self).__name__}: n_jobs is {n_jobs!r}. Give a number of cores, or -1 for all.")
        progress, named = progress or unwatched, self._begin(X)
        names, families = list(named), list(named.values())
        problems, kept = self._problems(families, X, y, sample_weight, columns)
        first, rng = problems[0], np.random.default_rng(problems[0].seed)
        if len(first.rows) < 2:
            raise InputError(f"{type(self).__name__}: with 1 sample, none can be held out. Give more rows.")
        sample = families[0].sample(first.rows, rng)
        codes = None if groups is None else self._group_codes(groups, len(kept))[kept][sample]
        dealt = Folds.of(first.rows[sample], first.targets[sample], codes, rng, self._goal, most_rows)
        folds = [replace(dealt, rows=problem.rows[sample]) for problem in problems]
        # The search sees a sample of large data, and so takes a smaller share of the time.
        marks = np.linspace(0, 0.6 * sum(map(len, dealt.splits[0])) / len(first.rows), len(families) + 1).tolist()
        offers: list[Offer] = []
        with using_cores(vars(self)["n_jobs"]):
            for k, family in enumerate(families):
                family.anticipate(problems[k], folds[k])
            for k, family in enumerate(families):
                rival = min((one.loss for one in offers), default=np.inf)
                problem = replace(problems[k], rival=rival, offers=dict(zip(names, offers, strict=False)))
                offers.append(family.search(problem, folds[k], deepcopy(rng), between(progress, *marks[k : k + 2])))
            k = choose_family(offers, [family.readability for family in families], self._goal)
            for other in offers[:k] + offers[k + 1 :]:
                other.decline()
            chosen = families[k].finish(problems[k], folds[k], offers[k], between(progress, marks[-1], 1))
        self.best_params_ = chosen | {"family": names[k]}
        results: list[dict[str, Any]] = [
            asdict(one.settings) | {"family": name, loss: one.loss}
            for name, offer in zip(names, offers, strict=True)
            for one in offer.tried
        ]
        keys = dict.fromkeys(key for one in results for key in one)
        self.cv_results_: dict[str, list[Any]] = {key: [one.get(key) for one in results] for key in keys}
        self._keep(names[k], families[k], problems[k], progress)

    def _begin(self, X: Any) -> dict[str, Family]:
        """Forget any earlier fit, which may have been on another kind of data, and find the families for this one."""
        require_choice(self, "both_strands", self.both_strands, (None, True, False))
        if ":" in str(self.family):
            asked = {self.family: Parts("landmark family", {}).subclass(self.family, Family)}
        else:
            require_choice(self, "family", self.family, ("auto", *FAMILIES))
            asked = {name: one for name, one in FAMILIES.items() if self.family in ("auto", name)}
        kinds = list(dict.fromkeys(kind for one in asked.values() for kind in one.kinds))
        require_choice(self, "kind", self.kind, ("auto", *kinds))
        for name in [name for name in vars(self) if name.endswith("_") and not name.startswith("_")]:
            delattr(self, name)
        self.kind_ = kind_of(X).name if self.kind == "auto" else self.kind
        if self.kind_ not in kinds:
            raise InputError(
                f"{type(self).__name__}: X holds {self.kind_}, and family={self.family!r} takes {', '.join(kinds)}. "
                "Give such data, or another family."
            )
        return {name: one(self.kind_) for name, one in asked.items() if self.kind_ in one.kinds}

    def _problems(
        self, families: list[Family], X: Any, y: Any, sample_weight: Any, columns: ColumnEncoder | None
    ) -> tuple[list[Problem], Bools]:
        """One for each family, and which rows have weight."""
        for family in families:
            family.columns = columns
        given = [family.read(self, X, fitting=True) for family in families]
        weights, targets, kept = self._weigh(y, len(given[0]), sample_weight)
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        rows = [family.prepare(self, one, weights, kept) for family, one in zip(families, given, strict=True)]
        parameters = self.get_params(deep=False)
        return [Problem(one, targets, self._goal, seed, parameters, self._units()) for one in rows], kept

    def _group_codes(self, groups: Any, n_rows: int) -> Ints:
        groups, place = np.asarray(groups), f"{type(self).__name__}, groups"
        if groups.shape != (n_rows,):
            raise InputError(f"{place}: its shape is {groups.shape}, and there are {n_rows} rows. Give one a row.")
        codes = pd.factorize(groups)[0]
        if codes.min() < 0:
            raise InputError(f"{place}: row {codes.argmin()} has no group. Give it one, or leave it out.")
        return codes

    def _keep(self, name: str, family: Family, problem: Problem, progress: Progress) -> None:
        family.summarise(problem.rows, are_training=True)
        self.family_, self.fitted_, self.convergence_ = name, family, family.convergence
        self.n_landmarks_, self.n_iter_ = len(family.function.weights), max(1, family.convergence.iterations)
        self._keep_weights(family.function.weights.astype(float), family.function.bias.astype(float))
        progress(1.0)

    # The fitted model

    @property
    def landmarks_(self) -> Any:
        """It is not stored, because a landmark whose categories are rounded off can look like a training row."""
        return self.fitted_.landmarks

    @property
    def columns_(self) -> ColumnEncoder | None:
        """For a table, the user's columns, and what each column of the model's matrix stands for."""
        return self.fitted_.columns

    @property
    def attention_(self) -> Floats:
        return self.fitted_.attention  # type: ignore[attr-defined]

    def _rows(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "coef_")
        return self.fitted_.encode(self.fitted_.read(self, X, fitting=False))

    def _scores(self, X: Any) -> Floats:
        rows = self._rows(X)
        return self.fitted_.function.scores(rows)

    def similarities(self, X: Any) -> Floats:
        """Rows × landmarks, each between 0 and 1."""
        rows = self._rows(X)
        return self.fitted_.function.similarities(rows).astype(float)

    def shapley_values(self, X: Any) -> Floats:
        """For a table, each column's share in each row's score: rows × columns, and × classes if more than two.

        Their sum over the columns, plus `expected_value_`, is `decision_function(X)`, or the predicted number.
        They are exact, with the columns taken as independent and as spread as in training. A model of an earlier
        release does not know that spread, and takes it from each X anew.
        """
        rows = self._rows(X)
        self.fitted_.summarise(rows)
        values = self.fitted_.shapley_values(rows, np.atleast_2d(self.coef_).T)
        return values if values.shape[2] > 1 else values[:, :, 0]

    @property
    def expected_value_(self) -> Any:
        """The score from which the Shapley values start: the mean, were the columns independent."""
        value = np.atleast_2d(self.coef_) @ self.fitted_.means.prod(axis=1) + self.intercept_  # type: ignore[attr-defined]
        return value if len(value) > 1 else float(value[0])

    @property
    def mean_effects_(self) -> Floats:
        """Each column's mean absolute Shapley value. Of more classes than two, each is set against the others' mean."""
        return self._sides()[1] * self.fitted_.effects  # type: ignore[attr-defined]

    def leading_landmarks(self, X: Any) -> Ints:
        """For each row, the landmark that does most for its prediction, or −1 if no landmark speaks for it."""
        rows = self._rows(X)
        return self.fitted_.leading(rows)

    def matches(self, X: Any) -> list[dict[int, Any]]:
        """For each string, tree or series, the `Match` of each piece that it holds, by the landmark's number."""
        rows = self._rows(X)
        return self.fitted_.matches(rows)

    def describe(self, X: Any = None, n_columns: int = 3) -> list[Portrait]:
        """A `Portrait` of each landmark, with at most `n_columns` columns. With X, it also points to rows of X."""
        check_is_fitted(self, "coef_")
        require_positive(self, "n_columns", n_columns, integer=True)
        family, (labels, unit) = self.fitted_, self._sides()
        found = [
            Portrait(labels[pushes.argmax()], unit * float(pushes.max()), columns, None, None)
            for pushes, columns in zip(family.pushes(), family.main_columns(n_columns), strict=True)
        ]
        if X is None:
            return found
        leaders, nearest = family.leading(rows := self._rows(X)), family.nearest(rows)
        return [replace(one, covers=np.flatnonzero(leaders == j), nearest=nearest[j]) for j, one in enumerate(found)]

    # What the commands save and print: see `explanations.Explainable`

    def prototypes(self, X: Any, y: Any, legend: Legend, of_row: Callable[[int], Prototype]) -> list[Prototype]:
        family, rows, portraits = self.fitted_, self._rows(X), self.describe()
        counts = np.bincount(family.leading(rows) + 1, minlength=len(portraits) + 1)[1:].tolist()
        shares = family.shares(rows, [self._side_of(y) == one.label for one in portraits])
        texts, companions = family.texts(portraits, legend), family.companions(rows)
        return [
            Prototype(
                speaks_for=str(one.label),
                weight=one.weight,
                attends_to=texts[j],
                n_covered=counts[j],
                shares=shares[j],
                goes_with=companions.get(j),
            )
            for j, one in enumerate(portraits)
        ]

    def examples(self, X: Any, legend: Legend) -> list[tuple[int, str | None]]:
        return self.fitted_.examples(self._rows(X), X, legend)

    def reasons(self, X: Any, legend: Legend) -> list[str]:
        return self.fitted_.reasons(self._rows(X), legend, *self._sides())

    def _rules(self, prototypes: Sequence[Prototype]) -> Iterator[tuple[bool, str]]:
        function, (labels, _) = self.fitted_.function, self._sides()
        yield from self.fitted_.rules(prototypes)
        yield function.weights.shape == (len(prototypes), len(function.bias)), "its weights are for other landmarks"
        yield self.fitted_.pushes().shape[1] == len(labels), "its weights are for other classes"
        for one in prototypes:
            yield str(one.speaks_for) in map(str, labels), "a landmark speaks for an unknown class"
            yield None not in (one.weight, one.attends_to), "a landmark is not described"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
