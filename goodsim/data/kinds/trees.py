"""Ordered trees with labels."""

from typing import Any, ClassVar

import numpy as np

from goodsim.data.kinds.base import Kind, Methods, first_item
from goodsim.data.spec import Dataset, Notation
from goodsim.edit.notation import parse_tree
from goodsim.edit.trees import Tree
from goodsim.support.errors import InputError
from goodsim.support.validation import as_items

_COMPARED = ("landmarks", "levenshtein", "gesl", "ngram-logistic", "ngram-pruned", "majority")


class Trees(Kind):
    """Each item is a `Tree`. Text is parsed."""

    # Pieces validate as well as GESL, and no better.
    methods: ClassVar = {
        "classes": Methods("gesl", "gesl", _COMPARED, "ngram-logistic"),
        "numbers": Methods(
            "landmarks", "levenshtein", ("landmarks", "levenshtein", "ngram-ridge", "mean"), "ngram-ridge"
        ),
    }
    for_clusters = ("levenshtein", "ngram-cosine")

    def recognises(self, X: Any) -> bool:
        return isinstance(first_item(X), Tree)

    def check(self, owner: Any, X: Any, *, fitting: bool = False, sparse: bool = False) -> Any:
        return _parsed(as_items(owner, X), "auto")

    def validate(self, X: Any, dataset: Dataset) -> np.ndarray:
        return _parsed(as_items(dataset, X), dataset.notation)


def _parsed(items: np.ndarray, notation: Notation) -> np.ndarray:
    for index, item in enumerate(items):
        try:
            items[index] = item if isinstance(item, Tree) else parse_tree(item, notation)
        except InputError as error:
            raise InputError(f"Item {index}: {error}") from None
    return items
