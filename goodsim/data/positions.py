"""Files with no header. Their columns are known by position alone, so one more or less would shift all the others."""

from collections.abc import Collection
from dataclasses import replace
from typing import Literal

import numpy as np

from goodsim.data.columns.spellings import identity
from goodsim.data.formats.table import Column, Table, quoted, text_column
from goodsim.support.errors import InputError
from goodsim.support.model import Strict

Look = Literal["counter", "whole", "other"]
_FEWEST_TO_JUDGE = 3


class Positions(Strict):
    """The layout of the training file. Positions count from 1."""

    width: int
    target: int | None
    #: Empty if the targets are numbers to predict.
    classes: list[str]
    #: What the first column beside the target holds, since that is where row numbers would land.
    first: Look

    def aligned(self, table: Table, used: Collection[str], missing: Collection[str]) -> Table:
        """The table with its columns under the numbers that they had in the training file, or else a refusal."""
        if table.width is None:
            if table.find("0"):
                raise self._refusal(table, "its header counts the columns from 0")
            return table
        cells = {int(column.name): column for column in table.columns}
        # Empty cells at the end of every row may be gaps, or just spare separators.
        width = max(*cells, min(table.width, self.width))
        places = list(range(1, self.width + 1))
        if width == self.width - 1 and self.target:
            places.remove(self.target)
        elif width > self.width or (width < self.width and not self._are_leading(used, width)):
            raise self._refusal(table, f"it has {width} column(s)")
        empty = text_column("", [""] * len(table))
        columns = {place: replace(cells.get(at, empty), name=str(place)) for at, place in enumerate(places[:width], 1)}
        if not self._has_its_classes(table, columns.get(self.target or 0), missing):
            self._require_same_start(table, next(one for place, one in columns.items() if place != self.target))
        return replace(table, columns=list(columns.values()))

    def _are_leading(self, used: Collection[str], width: int) -> bool:
        """Whether only spare columns were cut off the end."""
        return (self.target or self.width) > width >= max(map(int, used))

    def _has_its_classes(self, table: Table, column: Column | None, missing: Collection[str]) -> bool:
        """Whether words for classes stand in their place, which settles it. Numbers may match by chance."""
        if column is None or not self.classes:
            return False
        known = {identity(label, exact=False) for label in self.classes}
        cells = [cell for cell in column.texts() if cell and cell not in missing]
        strange = [cell for cell in cells if identity(cell, exact=False) not in known]
        is_placeholder = len(set(cells)) == 1 < len(cells)
        if 2 * len(strange) > len(cells) and not is_placeholder:
            raise self._refusal(table, f"its column {self.target} holds {quoted(strange[0])}, which is no class")
        return len(strange) < len(cells) and all(any(map(str.isalpha, label)) for label in self.classes)

    def _require_same_start(self, table: Table, column: Column) -> None:
        cells = column.texts()
        if self.first == "counter" and _look(cells) == "other" and any(cells):
            raise self._refusal(table, f"it lacks the row numbers of column {column.name}")
        are_ids = all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells) >= _FEWEST_TO_JUDGE
        counts_rows = _look(cells) == "counter" and len(cells) > _FEWEST_TO_JUDGE
        if (self.first == "other" and are_ids) or (self.first == "whole" and counts_rows):
            raise self._refusal(table, f"its column {column.name} looks like row numbers or ids")

    def _refusal(self, table: Table, cause: str) -> InputError:
        target = f", with or without the targets in column {self.target}" if self.target else ""
        return InputError(
            f"{table.path}: {cause}, so its columns may be shifted. The training file had no header, and columns are "
            f"matched by position. Give the same {self.width} columns{target}, and no others."
        )


def positions_of(table: Table, target: str | None, classes: Collection[str]) -> Positions | None:
    if table.width is None:
        return None
    first = next(column for column in table.columns if column.name != target)
    return Positions(
        width=int(table.columns[-1].name),
        target=int(target) if target else None,
        classes=sorted(set(classes)),
        first=_look(first.texts()),
    )


def _look(cells: list[str]) -> Look:
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 19]
    if len(numbers) == len(cells) > 1 and np.mean(np.diff(numbers) == 1) > 0.8:
        return "counter"
    return "whole" if 5 * len(numbers) >= len(cells) else "other"
