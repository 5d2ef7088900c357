"""Labelled items, each of which searches the other held-out items for those of its class."""

import warnings
from typing import Any, ClassVar

import numpy as np

from goodsim.data.formats.table import Table, quoted
from goodsim.data.kinds import Kind, Methods
from goodsim.data.spec import Dataset, SplitPolicy
from goodsim.data.tasks import Task
from goodsim.data.tasks.classification import Classification
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError

_EDITS = ("ranked-edits", "levenshtein", "ngram-cosine")


class Searching(Task):
    """What tasks share whose models are judged by the order in which they put a list."""

    default_metric = "recall_at_1"
    also_shown: tuple[str, ...] = ("recall_at_10", "mean_average_precision")
    searches = True
    worst_loss = 1.0
    baseline, measure = "random order", "recall at 1"
    #: By the name of the kind of data.
    methods: ClassVar[dict[str, Methods]] = {}

    def methods_for(self, kind: Kind) -> Methods:
        if kind.name not in self.methods:
            raise InputError(f"{self} has no methods for {kind.title}. It takes {', '.join(self.methods)}.")
        return self.methods[kind.name]

    def classes(self, y: np.ndarray) -> list[Any]:
        return []

    def rare_class(self, y: np.ndarray, weights: Floats | None) -> Any:
        return None

    def require_numbers(self, fault: str) -> None:
        raise InputError(fault)

    def losses(self, y: np.ndarray, predicted: np.ndarray) -> Floats:
        return (predicted != y).astype(float)

    def shown(self, loss: float) -> str:
        return f"{1 - loss:.2%}"

    def guessing(self, guess: str | None) -> str:
        return f"at random among the {guess} items"

    def figures(self, loss: float | None, guess_loss: float | None, bound: float | None) -> dict[str, Any]:
        return {}

    def why_no_bound(self, delta: float) -> str:
        return "Queries that search one list are not independent, and a longer list is harder."


class Retrieval(Searching, Classification):
    answers = "neighbours"
    methods: ClassVar = {
        "vectors": Methods("lmnn", "lmnn", ("lmnn", "itml", "euclidean", "ki"), "euclidean"),
        "strings": Methods(
            "ranked-edits", "ranked-edits", (*_EDITS, "normalised-levenshtein", "token-tfidf"), "levenshtein"
        ),
        "trees": Methods("ranked-edits", "ranked-edits", _EDITS, "levenshtein"),
        "series": Methods("dtw", "dtw", ("dtw", "dtw-1nn"), "dtw-1nn"),
    }

    def validate(self, y: Any, n_rows: int, dataset: Dataset) -> np.ndarray:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that there are many classes
            return super().validate(y, n_rows, dataset)

    def require_usable(self, table: Table, name: str, y: np.ndarray, dataset: Dataset) -> None:
        if not 1 < len(set(y.tolist())) < len(y):
            raise InputError(
                f"{table.path}, column {quoted(name)}: retrieval needs two classes, and one with two items. "
                "Set target to the column that says which items belong together."
            )

    def positive(self, y: np.ndarray, weights: Floats | None, named: Any) -> Any:
        return Task.positive(self, y, weights, named)

    def method_keys(self, method: Any) -> dict[str, Any]:
        return {"classifiers": ["knn"], "n_neighbors": 1}

    def policy(self, given: SplitPolicy) -> SplitPolicy:
        return given.model_copy(update={"keep_duplicates_together": not given.independent_rows})
