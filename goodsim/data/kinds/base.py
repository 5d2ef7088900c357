"""What every kind of data can be asked to do."""

import json
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from goodsim.data.spec import Dataset
from goodsim.support.arrays import Ints
from goodsim.support.validation import as_items


class Methods(NamedTuple):
    """What the commands run unless they are told otherwise: names in the config, or import strings."""

    #: What `fit` fits.
    default: str
    #: What `fit` fits under a given `--classifier`.
    similarity: str
    #: What `compare` runs.
    compared: tuple[str, ...]
    #: The one among those that the others are measured against.
    reference: str | None = None


class Kind:
    """A column of any objects. Override what differs."""

    #: Its name in configs and saved models, which `kind_named` sets.
    name: str
    #: Whether a method's `spaces` apply. If not, methods get the rows as they are.
    has_spaces = False
    #: By what the task answers with: "classes" or "numbers".
    methods: ClassVar[dict[str, Methods]] = {}
    #: Similarities that need no labels. The first is the default.
    for_clusters: tuple[str, ...] = ()

    def recognises(self, X: Any) -> bool:
        """Whether X holds this kind, given that it holds none that comes earlier in the table of kinds."""
        return True

    def check(self, owner: Any, X: Any, *, fitting: bool = False, sparse: bool = False) -> Any:
        """What the estimator `owner` was given, in this kind's one form. With `sparse`, it takes a sparse matrix."""
        return as_items(owner, X)

    def validate(self, X: Any, dataset: Dataset) -> np.ndarray:
        """What a data set's function returned, as an array with an entry for each example."""
        return as_items(dataset, X)

    def take(self, X: np.ndarray, rows: Ints, training: Ints) -> np.ndarray:
        """These rows, as a model that is fitted on the rows `training` may see them."""
        return X[rows]

    def content(self, X: np.ndarray) -> bytes:
        """What the data's digest is taken of."""
        return json.dumps(X.tolist(), default=str).encode()

    def described(self, item: Any) -> str:
        """One item in a line of text."""
        return str(item)


def first_item(X: Any) -> Any:
    """The first entry of a list or a column that is neither a plain value nor an empty row. None if X is a table."""
    if not (isinstance(X, list | tuple) or (getattr(X, "ndim", None) == 1 and hasattr(X, "__iter__"))):
        return None
    telling = (item for item in X if isinstance(item, str | bytes) or not pd.api.types.is_scalar(item))
    return next((item for item in telling if not is_row(item) or len(item)), None)


def is_row(item: Any) -> bool:
    return isinstance(item, list | tuple) or (isinstance(item, np.ndarray | pd.Series) and item.ndim > 0)
