"""Kinds of data, a file each, and the one function that tells which of them X holds."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from sklearn.utils import get_tags

from goodsim.data.kinds.base import Kind, Methods, first_item, is_row
from goodsim.data.kinds.vectors import Vectors
from goodsim.data.spec import KINDS
from goodsim.support.validation import as_items

__all__ = ["Kind", "Methods", "Vectors", "items_for", "kind_for", "kind_named", "kind_of", "shipped_kinds"]


def kind_named(name: str) -> Kind:
    """A shipped kind, or a user's by its import string."""
    kind = _shipped(name) if name in KINDS.shipped else KINDS.subclass(name, Kind)()
    kind.name = name
    return kind


@cache
def _shipped(name: str) -> Any:
    return KINDS.subclass(name, Kind)()


def shipped_kinds() -> Iterator[Kind]:
    """In the order in which they are asked whether they recognise some data. Each is imported when its turn comes."""
    return map(kind_named, KINDS.shipped)


def kind_of(X: Any) -> Kind:
    """What X holds, to judge by its shape and its first item."""
    return next(kind for kind in shipped_kinds() if kind.recognises(X))


def kind_for(similarity: Any, X: Any) -> Kind:
    """How X is checked for a similarity: as its tags declare, or else as rows of numbers if X holds those.

    Any other items reach it as they are, since it may know them better than we do.
    """
    takes = get_tags(similarity).input_tags if hasattr(similarity, "__sklearn_tags__") else None
    if takes and takes.three_d_array:
        return kind_named("series")
    if takes and takes.string:
        return _kind_of_items(similarity, X)
    has_tokens = is_row(first := first_item(X)) and any(isinstance(cell, str) for cell in first)
    is_table = not has_tokens and kind_named("vectors").recognises(X)
    return kind_named("vectors" if is_table else "objects")


def items_for(owner: Any, X: Any, *, fitting: bool = False) -> Any:
    """X, checked for an estimator that takes strings, token lists or trees, and nothing else."""
    return _kind_of_items(owner, X).check(owner, X, fitting=fitting)


def _kind_of_items(owner: Any, X: Any) -> Kind:
    """Rows are left as they are, since only their reader knows whether they hold tokens."""
    first = first_item(as_items(owner, X))
    return kind_named("objects") if first is None or is_row(first) else kind_of([first])
