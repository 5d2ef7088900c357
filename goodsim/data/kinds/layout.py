"""What a kind is shown of a training table, and what it notes down in order to read further tables alike."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.columns.features import Feature
from goodsim.data.columns.numerals import MISSING
from goodsim.data.columns.roles import USED, Role, is_free_text, roles_of
from goodsim.data.formats.table import Column, Table, listed
from goodsim.data.spec import Dataset
from goodsim.support.errors import InputError
from goodsim.support.model import Strict

CELLS_TO_JUDGE = 200
_OWN_COLUMNS = {
    "fasta": "sequence",
    "fastq": "sequence",
    "newick": "item",
    "nexus": "item",
    "lines": "item",
    "ts": "series",
    "relational": "series",
}


class Layout(Strict):
    """Where a table holds X."""

    features: list[Feature]
    missing: list[str] = list(MISSING)
    #: Whatever else the kind has to remember, as JSON.
    details: dict[str, Any] = {}

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def columns(self) -> ColumnEncoder:
        return ColumnEncoder(self.features, self.missing)

    @property
    def expanded(self) -> list[tuple[str, str | None]]:
        """For each column of X, its name in the file and the category that it marks, if any."""
        return [(slot.column, slot.category) for slot in self.columns.slots]

    @property
    def indicators(self) -> tuple[int, ...]:
        return self.columns.indicators

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


@dataclass
class Offer:
    """The columns of a training table that may be learnt from."""

    table: Table
    columns: list[Column]
    dataset: Dataset
    #: The column of items, if the user, the format or the other columns leave no doubt about it.
    chosen: Column | None

    @cached_property
    def roles(self) -> dict[str, Role]:
        return roles_of(self.table, self.columns, self.dataset, missing_marks(self.dataset))

    def having(self, *roles: Role) -> list[Column]:
        return [column for column in self.columns if self.roles[column.name] in roles]

    @property
    def lone(self) -> Column | None:
        """The only usable column, if it is text that repeats and the user did not say how to read it."""
        is_told = self.dataset.categorical or self.dataset.numeric
        categories = self.having("category")
        return categories[0] if len(categories) == 1 and not self.having("number", "time") and not is_told else None

    @property
    def holds_only_text(self) -> bool:
        if self.having("text"):  # a date beside a text is mostly when it was written
            return not self.having("number", "category")
        return bool(self.lone and is_free_text(self.lone))

    def item_column(self, likely: list[Column] | None = None) -> Column:
        """The chosen column, or else the only likely one."""
        if likely is None:
            likely = self.having("text") or self.having(*USED)
        if len(columns := [self.chosen] if self.chosen else likely or self.columns) != 1:
            names = listed([column.name for column in columns or self.table.columns])
            raise InputError(
                f"{self.table.path}: it is not clear which of {names} holds the items. Set column to its name."
            )
        return columns[0]

    def layout(self, features: list[Feature], **details: Any) -> Layout:
        return Layout(features=features, missing=missing_marks(self.dataset), details=details)


def missing_marks(dataset: Dataset) -> list[str]:
    return list(MISSING) if dataset.missing is None else dataset.missing


def own_items(table: Table) -> Column | None:
    """The column of items, in the formats that have just one."""
    return table.find(_OWN_COLUMNS[table.format]) if table.format in _OWN_COLUMNS else None
