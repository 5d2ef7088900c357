"""Labelled rows, in whichever space a method asks for. Each space is fitted once, and each row mapped once."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np

from goodsim.data.examples import Examples
from goodsim.data.spec import DEFAULT_TASK
from goodsim.data.tasks import Queries, task_named
from goodsim.protocol.parts import RAW
from goodsim.protocol.spaces import space_named
from goodsim.support.arrays import Floats, Ints


class _OnDemand(dict[str, np.ndarray]):
    def __init__(self, compute: Callable[[str], np.ndarray]) -> None:
        self._compute = compute

    def __missing__(self, space: str) -> np.ndarray:
        self[space] = self._compute(space)
        return self[space]


class _Transformed(dict[str, np.ndarray]):
    """New rows in each space, with the time that it took to put them there."""

    def __init__(self, X: np.ndarray, fitted: "FittedSpaces") -> None:
        self.X, self.fitted = X, fitted
        self.seconds: dict[str, float] = {}

    def __missing__(self, space: str) -> np.ndarray:
        self[space], self.seconds[space] = _timed_transform([self.fitted.transformer(space)], self.X)
        return self[space]


def _timed_transform(transformers: list[Any], X: np.ndarray) -> tuple[np.ndarray, float]:
    started = time.process_time()
    for transformer in transformers:
        X = X if transformer == "passthrough" else transformer.transform(X)
    return X, time.process_time() - started


@dataclass(frozen=True)
class Rows:
    spaces: Mapping[str, np.ndarray]
    y: np.ndarray
    #: Where they stand: training rows among all training rows, and test rows in the data set.
    places: Ints = field(default_factory=lambda: np.zeros(0, int))
    #: The data set's positive class.
    positive: Any = field(default=None, kw_only=True)
    #: How much each counts, if not all alike.
    weights: Floats | None = field(default=None, kw_only=True)
    task_name: str = field(default=DEFAULT_TASK, kw_only=True)
    #: The list that their queries search.
    among: np.ndarray | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if not len(self.places):
            object.__setattr__(self, "places", np.arange(len(self.y)))

    @property
    def X(self) -> np.ndarray:
        return self.spaces[RAW]

    def __len__(self) -> int:
        return len(self.y)

    def queries(self, X: np.ndarray) -> Queries:
        """The searches that these rows stand for, if X holds them in a model's space."""
        return task_named(self.task_name).queries(X, self.y, self.among)

    def through(self, transformers: list[Any]) -> tuple[np.ndarray, float]:
        """X after these fitted transformers, and the CPU time that they take. All methods share one that is a space."""
        if isinstance(known := self.spaces, _Transformed) and len(transformers) == 1:
            for space in known.fitted.names_of(transformers[0]):
                return known[space], known.seconds[space]
        return _timed_transform(transformers, self.X)

    def rows(self, chosen: slice | Ints) -> "Rows":
        spaces, weights = _OnDemand(partial(_taken, self, chosen)), _some(self.weights, chosen)
        return replace(self, spaces=spaces, y=self.y[chosen], places=self.places[chosen], weights=weights)

    @property
    def sample_weight(self) -> Floats | None:
        """The weights with a mean of 1, so that their unit does not change how strongly a fit is regularised."""
        return None if self.weights is None else self.weights / self.weights.mean()

    @property
    def effective_size(self) -> float:
        """Kish's: so many rows of equal weight would give a mean that is as precise."""
        return len(self) if (weights := self.sample_weight) is None else len(self) / float(np.mean(weights**2))

    def drawn(self, seed: int, *, keep_classes: bool) -> "Rows":
        """For a method that takes no weights: each row about as often as its `sample_weight` says."""
        if (weights := self.sample_weight) is None:
            return self
        ends = np.floor(np.cumsum(weights) + np.random.default_rng(seed).random())  # systematic sampling
        counts = np.diff(ends, prepend=0).astype(int)
        for label in np.setdiff1d(self.y, self.y[counts > 0]) if keep_classes else ():
            counts[np.argmax(weights * (self.y == label))] = 1
        return replace(self.rows(np.repeat(np.arange(len(self)), counts)), weights=None)

    def followed_by(self, other: "Rows") -> "Rows":
        return Rows(
            _OnDemand(partial(_joined, self, other)),
            np.concatenate([self.y, other.y]),
            np.append(self.places, other.places),
            positive=self.positive,
            task_name=self.task_name,
            among=self.among,
            weights=None if self.weights is None or other.weights is None else np.append(self.weights, other.weights),
        )


def _some(weights: Floats | None, chosen: slice | Ints) -> Floats | None:
    return None if weights is None else weights[chosen]


def _taken(rows: Rows, chosen: slice | Ints, space: str) -> np.ndarray:
    return rows.spaces[space][chosen]


def _joined(first: Rows, second: Rows, space: str) -> np.ndarray:
    return np.concatenate([first.spaces[space], second.spaces[space]])


class FittedSpaces:
    """The transformer of each space, fitted on one set of training rows when it is first needed."""

    def __init__(self, examples: Examples, rows: Ints, seed: int) -> None:
        self._X, self._seed = examples.take(rows, rows), seed
        #: What the columns of the raw rows stand for, if they came from a table.
        self.columns = examples.columns_known_from(rows)
        self._transformers: dict[str, Any] = {}
        self.own_rows = Rows(
            _OnDemand(self._fit),
            examples.y[rows],
            rows,
            positive=examples.positive,
            task_name=examples.task_name,
            among=examples.among,
            weights=_some(examples.weights, rows),
        )

    def transformer(self, space: str) -> Any:
        self.own_rows.spaces[space]
        return self._transformers[space]

    def names_of(self, transformer: Any) -> list[str]:
        return [space for space, fitted in self._transformers.items() if fitted is transformer]

    def cost(self, space: str) -> int:
        return space_named(space).cost(self.transformer(space))

    def applied_to(self, X: np.ndarray, y: np.ndarray, places: Ints, weights: Floats | None = None) -> Rows:
        return replace(self.own_rows, spaces=_Transformed(X, self), y=y, places=places, weights=weights)

    def _fit(self, space: str) -> np.ndarray:
        indicators = self.columns.indicators if self.columns else ()
        made = self._transformers[space] = space_named(space).transformer(self._seed, indicators)
        return self._X if made == "passthrough" else made.fit_transform(self._X, self.own_rows.y)


@dataclass(frozen=True)
class LearningRows:
    """The rows that a similarity and its classifier learn from. They may be one and the same `Rows`."""

    similarity: Rows
    classifier: Rows
    spaces: FittedSpaces
    #: The rows to score a candidate on. The final fit has none left.
    validation: Rows

    @classmethod
    def shared(cls, rows: Rows, spaces: FittedSpaces, validation: Rows | None = None) -> Self:
        return cls(rows, rows, spaces, rows.rows(slice(0)) if validation is None else validation)

    @property
    def n_rows(self) -> int:
        return len(self.similarity) + (0 if self.classifier is self.similarity else len(self.classifier))

    def head(self, n: int | None) -> "LearningRows":
        """At most n rows for each role. A split deals its rows in random order, so these are a random sample."""
        if n is None or n >= max(len(self.similarity), len(self.classifier)):
            return self
        first = self.similarity.rows(slice(n))
        second = first if self.classifier is self.similarity else self.classifier.rows(slice(n))
        return replace(self, similarity=first, classifier=second)

    def pooled(self) -> "LearningRows":
        """The same rows, all of them for the similarity and all for the classifier."""
        if self.classifier is self.similarity:
            return self
        return LearningRows.shared(self.similarity.followed_by(self.classifier), self.spaces, self.validation)
