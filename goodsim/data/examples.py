"""A data set's rows."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.kinds import Kind, kind_named, kind_of
from goodsim.data.spec import Dataset
from goodsim.data.tasks import Task, task_named
from goodsim.edit.copies import copies_of, equal_rows
from goodsim.support.arrays import Floats, Ints
from goodsim.support.imports import resolve


@dataclass(frozen=True)
class Examples:
    """X has an entry for each example. The last `n_given_test` of them are a test set given in advance."""

    X: np.ndarray
    y: np.ndarray
    n_given_test: int = 0
    #: What made X, if it came from the columns of a table.
    columns: ColumnEncoder | None = None
    #: All that reading left out, filled in or retyped.
    notices: tuple[str, ...] = ()
    #: A number for each row. Rows that share one stay on the same side of every split.
    groups: Ints | None = None
    #: When each row came, if the latest are to be the test rows.
    order: Floats | None = None
    #: If it is not given, it is recognised.
    kind_name: str | None = None
    task_name: str = "classification"
    #: How much each row counts in fitting and in scores, above 0. Only their ratios matter. None if all count alike.
    weights: Floats | None = None
    #: Of two classes, the one that scores such as recall are about. Any part of the rows keeps it.
    positive: Any = None
    #: Items that are in no row, for queries to search among. Any part of the rows keeps them.
    among: np.ndarray | None = None

    def __post_init__(self) -> None:
        if self.positive is None:
            object.__setattr__(self, "positive", self._positive(None))

    def with_positive(self, named: Any) -> Self:
        """With the class that the user named as the positive one, or with the usual one if that is None."""
        return replace(self, positive=self._positive(named))

    def _positive(self, named: Any) -> Any:
        own = slice(len(self.y) - self.n_given_test)
        return self.task.positive(self.y[own], None if self.weights is None else self.weights[own], named)

    @property
    def kind(self) -> Kind:
        return self.task.kind_for(kind_named(self.kind_name) if self.kind_name else kind_of(self.X))

    @property
    def task(self) -> Task:
        return task_named(self.task_name)

    def take(self, rows: Ints, training: Ints) -> np.ndarray:
        """These rows of X, with nothing that only rows outside `training` could have told."""
        taken, known = self.kind.take(self.X, rows, training), self.columns_known_from(training)
        return known.recode(taken, self.columns) if known and self.columns else taken

    def as_known_from(self, rows: Ints) -> np.ndarray:
        return self.take(np.arange(len(self.y)), rows)

    def columns_known_from(self, training: Ints) -> ColumnEncoder | None:
        """The encoder of a model that is fitted on these rows. Held-out rows must not change the dimension."""
        return self.columns.learnt_from(self.X[training]) if self.columns and self._has_to_learn else self.columns

    @cached_property
    def _has_to_learn(self) -> bool:
        return self.columns is not None and (not self.columns.is_plain or bool(np.isnan(self.X).any()))

    def indicators_known_from(self, training: Ints) -> tuple[int, ...]:
        return known.indicators if (known := self.columns_known_from(training)) else ()

    def only(self, rows: Ints) -> "Examples":
        """These examples, with no trace of the others."""
        X, columns = self.kind.take(self.X, rows, rows), self.columns
        if self.columns and self._has_to_learn:
            columns = self.columns.seen_in(X)
            X = columns.recode(X, self.columns)
        return Examples(
            X=X,
            y=self.y[rows],
            columns=columns,
            groups=None if self.groups is None else np.unique(self.groups[rows], return_inverse=True)[1],
            weights=None if self.weights is None else self.weights[rows],
            kind_name=self.kind_name,
            task_name=self.task_name,
            positive=self.positive,
            among=self.among,
        )

    @cached_property
    def copies(self) -> Ints:
        """A number for each row, which equal rows share, and long sequences that are nearly identical."""
        return copies_of(self.kind.comparable(self.X))

    @cached_property
    def n_distinct(self) -> int:
        return int(equal_rows(self.kind.comparable(self.X)).max()) + 1

    @cached_property
    def digest(self) -> str:
        labels = json.dumps(self.y.tolist(), default=str).encode()
        weights = b"" if self.weights is None else json.dumps(self.weights.tolist()).encode()
        among = b"" if self.among is None else self.kind.content(self.among)
        return hashlib.sha256(self.kind.content(self.X) + labels + weights + among).hexdigest()[:12]


def load(dataset: Dataset, paths: Mapping[str, Path]) -> Examples:
    """`paths` has the local file of each of the data set's sources."""
    return resolve(dataset.loader)(dataset, paths)
