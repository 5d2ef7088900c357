"""Search a file of items with a saved model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from goodsim.classifiers.matcher import Matcher
from goodsim.data.formats.table import Table
from goodsim.data.kinds.base import items_in
from goodsim.data.schema import Schema
from goodsim.models.explaining import described
from goodsim.models.model import Model
from goodsim.similarities.index import prepare, searchable
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError


@dataclass(frozen=True)
class Items:
    table: Table
    schema: Schema
    X: np.ndarray

    def names(self) -> list[str]:
        """Each item's id, or else the item as the file has it."""
        if self.table.ids:
            return self.table.ids
        if self.schema.reader.is_one_column and not self.schema.reader.spread_over(self.schema):
            return items_in(self.table, self.schema).texts()
        return [described(self.schema, row) for row in self.X]


def require_similarity(model: Model) -> None:
    if searchable(model.classifier) is None:
        raise InputError(
            f"search: the method {model.summary.method} has no similarity of two new items. "
            "Fit a model with --task matching or --task retrieval."
        )


def search(model: Model, queries: Items, items: Items, k: int, progress: Callable[[int], None]) -> tuple[Floats, Ints]:
    if isinstance(model.classifier, Matcher):
        return model.classifier.search(queries.X, items.X, k, progress)
    return prepare(searchable(model.classifier), model.mapped(items.X)).search(model.mapped(queries.X), k, progress)
