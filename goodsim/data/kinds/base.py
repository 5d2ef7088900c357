"""What every kind of data can be asked to do."""

import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from goodsim.data.columns.features import Feature
from goodsim.data.formats.frames import is_frame
from goodsim.data.formats.table import Column, Table, listed
from goodsim.data.kinds.layout import Layout, Offer, own_items
from goodsim.data.spec import Dataset, Reading
from goodsim.support.arrays import Ints
from goodsim.support.errors import InputError
from goodsim.support.validation import as_items, as_pandas

#: From a table and its column of targets, the rows that have one, and their targets.
WithTargets = Callable[[Table, Column], tuple[Table, np.ndarray]]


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


class Training(NamedTuple):
    """The rows of a training file that have a target."""

    table: Table
    layout: Layout
    y: np.ndarray
    #: The table that holds the targets and the groups, and the name of the targets' column if that is `table`.
    labels: Table
    target: str | None


class Kind:
    """A column of any objects. Override what differs: for items that a file holds as text, `parse` and `methods`."""

    #: Its name in configs and saved models, which `kind_named` sets.
    name: str
    #: Whether a method's `spaces` apply. If not, methods get the rows as they are.
    has_spaces = False
    #: Whether each example is one item in one column, and not a row of many columns.
    is_one_column = True
    #: Whether all its files have the same columns.
    has_fixed_width = True
    #: What its items are instances of.
    item_type: type = object
    #: How long a fit takes, next to one on a table with as many rows.
    cost = 3
    #: Most similarities of items have full rank, so their map grows with rows × landmarks.
    most_landmarks: int | None = 2000
    #: By what the task answers with: "classes" or "numbers".
    methods: ClassVar[dict[str, Methods]] = {}
    #: Similarities that need no labels. The first is the default.
    for_clusters: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        """What messages call it."""
        return self.name

    # Examples in memory

    def recognises(self, X: Any) -> bool:
        """Whether X holds this kind, given that it holds none that comes earlier in the table of kinds."""
        return True

    def check(self, owner: Any, X: Any, *, fitting: bool = False, sparse: bool = False) -> Any:
        """What the estimator `owner` was given, in this kind's one form. With `sparse`, it takes a sparse matrix."""
        return as_items(owner, X, fitting=fitting)

    def validate(self, X: Any, dataset: Dataset) -> np.ndarray:
        """What a data set's function returned, as an array with an entry for each example."""
        return as_items(dataset, X)

    def take(self, X: np.ndarray, rows: Ints, training: Ints) -> np.ndarray:
        """These rows, as a model that is fitted on the rows `training` may see them."""
        return X[rows]

    def content(self, X: np.ndarray) -> bytes:
        """What the data's digest is taken of."""
        return json.dumps(X.tolist(), default=str).encode()

    def comparable(self, X: np.ndarray) -> np.ndarray:
        """X in a form in which copies of an example are equal."""
        return X

    def described(self, item: Any) -> str:
        """One item in a line of text."""
        return str(item)

    def also_compared(self, X: np.ndarray) -> tuple[str, ...]:
        """What `compare` runs on these very examples, beside the `methods`."""
        return ()

    def made_up(self, X: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        """Up to `count` examples that resemble X and are not in it. A saved model is tested on them when it opens."""
        return X[:0]

    def sample(self, sides: Ints, rng: np.random.Generator) -> np.ndarray:
        """An example of the class 0 or 1 for each side, for `goodsim check`. The last two are empty and outlandish."""
        raise InputError(f"There are no examples of {self.title} to try it on. Give data.")

    # Examples in files

    def finds(self, offer: Offer) -> bool:
        """Whether a table holds this kind. One that no kind finds holds vectors."""
        return False

    def layout(self, offer: Offer) -> Layout:
        """Settle where the training table holds X, and how it is read."""
        table, column = offer.table, offer.item_column()
        if others := [other.name for other in offer.columns if other is not column and not own_items(table)]:
            table.notify(f"learning from column {listed([column.name])} alone; left out {listed(others)}.")
        return offer.layout([Feature(name=column.name)])

    def details_of(self, X: np.ndarray) -> dict[str, Any]:
        """The details of a layout for items that came from no file."""
        return {}

    def read(self, table: Table, layout: Layout) -> np.ndarray:
        """X, from the training table or any other."""
        column, items = items_in(table, layout), np.empty(len(table), dtype=object)
        for row, text in enumerate(column.texts()):
            try:
                items[row] = self.parse(text)
            except ValueError as error:
                raise InputError(f"{table.place(row, column)}: {error}") from None
        return items

    def parse(self, text: str) -> Any:
        """The item in a cell. A ValueError is reported with the cell's place."""
        return text

    def require_values(self, table: Table, layout: Layout) -> None:
        """Refuse a table of further rows in which every answer would rest on a guess."""

    def known_from(self, layout: Layout, X: np.ndarray, rows: Ints) -> dict[str, Any]:
        """The fields of the layout that differ for a model that was fitted on only these rows of X."""
        return {}

    def faults(self, layout: Layout, X: np.ndarray) -> Iterator[str]:
        """What is wrong with a saved layout, if X is to be what it reads."""
        if not all(isinstance(item, self.item_type) for item in X):
            yield f"its schema says {self.name}, which it was not fitted on"
        if len(layout.names) != 1:
            yield f"its schema has {len(layout.names)} columns of {self.name}"

    # Files that are not a plain table with named columns

    def open(self, path: Path, reading: Reading | None, layout: Layout | None) -> Table | None:
        """The table in a file, or None to leave that to the usual readers."""
        return None

    def gathered(self, table: Table, dataset: Dataset) -> Table:
        """A training table with one row for each example, if the file gives an example several."""
        return table

    def gathered_alike(self, table: Table, layout: Layout) -> Table:
        """The same for a further table."""
        return table

    def training(self, dataset: Dataset, paths: Mapping[str, Path], with_targets: WithTargets) -> Training | None:
        """None if they are one table with a column of targets."""
        return None

    def target(self, columns: list[Column]) -> Column:
        """The column of targets, if the user names none."""
        return columns[-1]

    def item_names(self, layout: Layout) -> list[str]:
        """The names of training items that the layout holds, and that a saved model so gives away."""
        return []

    def spread_over(self, layout: Layout) -> list[str]:
        """The columns to expect, if one item runs along a row. Another file may then have more of them, or fewer."""
        return []


def items_in(table: Table, layout: Layout) -> Column:
    return own_items(table) or table.named(layout.names[0])


def unseen(make: Callable[[], Any], X: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` items from `make` that X lacks."""
    taken, items = set(map(str, X)), [make() for _ in range(2 * count)]
    return np.fromiter([item for item in items if str(item) not in taken][:count], dtype=object)


def median_length(items: Any) -> int:
    return max(1, int(np.median(list(map(len, items)))))


def first_item(X: Any) -> Any:
    """The first entry of a list or a column that is neither a plain value nor an empty row. None if X is a table."""
    X = X if is_frame(X) else as_pandas(X)
    if not (isinstance(X, list | tuple) or (getattr(X, "ndim", None) == 1 and hasattr(X, "__iter__"))):
        return None
    telling = (item for item in X if isinstance(item, str | bytes) or not pd.api.types.is_scalar(item))
    return next((item for item in telling if not is_row(item) or len(item)), None)


def is_nested(X: Any) -> bool:
    """Whether X is a frame with a pandas Series in each cell, as sktime holds series."""
    return isinstance(X, pd.DataFrame) and X.size > 0 and isinstance(X.iat[0, 0], pd.Series)


def is_row(item: Any) -> bool:
    return isinstance(item, list | tuple) or (isinstance(item, np.ndarray | pd.Series) and item.ndim > 0)
