"""One of the user's columns, and the columns of the matrix that it gives."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

import numpy as np

from goodsim.data.columns.times import MONTHS, WEEKDAYS, calendar, time_as_text
from goodsim.data.formats.table import number_as_text
from goodsim.support.arrays import Bools, Floats, Ints
from goodsim.support.figures import figure

OTHER, GAP = "(other)", "missing"
UNSEEN = -1
_PARTS = {GAP: "gap"} | dict.fromkeys(WEEKDAYS, "weekday") | dict.fromkeys(MONTHS, "month")
_FEWEST_GAPS = 3
# A category is rare in under 5 rows and under 1% of them. Together, the rare ones have at most a fifth.
_FEW_ROWS, _SMALL_SHARE, _MOST_POOLED = 5, 0.01, 0.2
_MOST_CATEGORIES = 200


class Slot(NamedTuple):
    """What a column of the matrix stands for: a `part` of the user's `column`, and the `category` that it marks.

    The parts are "value", "gap", "weekday" and "month". With no category it holds a number, and else 0 or 1.
    """

    column: str
    part: str = "value"
    category: str | None = None


@dataclass(frozen=True)
class Feature:
    """A column of numbers, which gives a slot and one for each mark, or of categories, which gives a slot for each.

    Its *values* are a float for each row: the number, or the category's place or `UNSEEN`. A gap is NaN.
    The defaults are those of the first models that were saved.
    """

    name: str
    categories: list[str] | None = None
    #: Whether a category must be spelt as it is here.
    exact: bool = False
    #: The share of the training rows in which it told nothing: a gap, or a category that no other row has.
    blank_share: float = 0.0
    #: Whether a category may come in another type than in training, such as 1 for True.
    any_type: bool = False
    #: Whether the last category is `OTHER`, which stands for all that were rare or unseen in training.
    pools: bool = False
    #: What a number was written as. A date counts days since 1970, and a duration seconds.
    form: Literal["number", "date", "duration"] = "number"
    unit: str = ""
    day_first: bool | None = None
    #: What is marked beside a number: `GAP`, and for a date the weekdays and months.
    marks: tuple[str, ...] = ()
    #: Whether training rows have yet to settle its marks and its pool.
    is_open: bool = False

    @property
    def slots(self) -> list[Slot]:
        if self.categories is None:
            return [Slot(self.name), *(Slot(self.name, _PARTS[mark], mark) for mark in self.marks)]
        return [Slot(self.name, "value", category) for category in self.categories]

    def block(self, values: Floats) -> np.ndarray:
        """Its columns of the matrix."""
        if self.categories is None:
            return np.column_stack([values, *_marked(values, self.marks)]) if self.marks else values[:, None]
        block = values[:, None] == np.arange(len(self.categories))
        # An unseen category may yet join the pool, so until then it must differ from a gap.
        is_unseen = values == UNSEEN
        return np.where(is_unseen[:, None], np.nan, block) if self.is_open and is_unseen.any() else block

    def values(self, block: Floats) -> Floats:
        """The reverse of `block`."""
        if self.categories is None:
            return block[:, 0]
        return np.where(block.any(axis=1), np.nan_to_num(block @ np.arange(block.shape[1]), nan=UNSEEN), np.nan)

    def seen_in(self, values: Floats) -> Self:
        """Without the categories that none of these rows has."""
        if self.categories is None:
            return self
        return replace(self, categories=np.array(self.categories, object)[self._sizes(values) > 0].tolist())

    def learnt_from(self, values: Floats) -> Self:
        """With all that these training rows settle."""
        if self.categories is None:
            known = values[~np.isnan(values)]
            n_telling = len(known) if len(known) and np.ptp(known) else 0  # a constant is no loss
            marks = self._telling_marks(values) if self.is_open else self.marks
            return replace(self, blank_share=1 - n_telling / len(values), marks=marks, is_open=False)
        categories, sizes = np.array(self.categories, object), self._sizes(values)
        is_rare = _are_rare(sizes, len(values)) if self.is_open else np.zeros(len(sizes), bool)
        if pools := is_rare.sum() > 1:  # a lone one may as well keep its name
            sizes = np.where(is_rare | (categories == OTHER), 0, sizes)
        share = 1 - float(sizes[sizes > 1].sum()) / len(values)
        kept = categories[sizes > 0].tolist() + [OTHER] * int(pools)
        return replace(self, categories=kept, blank_share=share, pools=bool(pools) or self.pools, is_open=False)

    def recoded(self, values: Floats, source: "Feature") -> Floats:
        """From the values of the feature that this one was learnt from."""
        if self.categories is None or source.categories is None:
            return values
        places = np.append(self.places(source.categories), [np.nan, self._unknown])
        return places[np.nan_to_num(values, nan=-2).astype(int)]

    def places(self, cells: Iterable[str]) -> Floats:
        """The values of cells that are spelt as the categories are."""
        places = {"": np.nan} | {category: place for place, category in enumerate(self.categories or ())}
        unknown = self._unknown
        return np.array([places.get(cell, unknown) for cell in cells], dtype=float)

    def shown(self, value: float) -> str:
        """One of its values as the user would write it."""
        if np.isnan(value) or (self.categories is not None and value == UNSEEN):
            return "?"
        if self.categories is not None:
            return self.categories[int(value)]
        if self.form != "number":
            return time_as_text(value, self.form)
        return f"{100 * value:.12g}%" if self.unit == "%" else number_as_text(value)

    def phrase(self, block: Floats) -> str:
        """In words, a point that has a number, and how far it favours or shuns each category or mark."""
        if self.categories is not None:
            place = block.argmax() if len(block) == 2 else np.abs(block).argmax()
            return f"is {'not ' * bool(block[place] < 0 and len(block) != 2)}{self.categories[place]}"
        if self.form == "number" and self.unit != "%":
            near = figure(block[0])
        else:
            near = self.shown(float(round(block[0]) if self.form == "date" else f"{block[0]:.4g}"))
        if not self.marks or np.abs(block[1:]).max() < 1:
            return f"near {near}"
        place = np.abs(block[1:]).argmax()
        return f"near {near} and {'not ' * bool(block[1 + place] < 0)}{self.marks[place]}"

    @property
    def _unknown(self) -> int:
        return len(self.categories) - 1 if self.categories and self.pools else UNSEEN

    def _sizes(self, values: Floats) -> Ints:
        return np.bincount(values[values >= 0].astype(int), minlength=len(self.categories or ()))

    def _telling_marks(self, values: Floats) -> tuple[str, ...]:
        marks = [GAP] * bool(_FEWEST_GAPS <= np.isnan(values).sum() < len(values))
        for names, places in zip((WEEKDAYS, MONTHS), calendar(values), strict=True) if self.form == "date" else ():
            seen = np.unique(places[places >= 0]).tolist()
            marks += [names[place] for place in seen] * (len(seen) > 1)
        return tuple(marks)


def _marked(values: Floats, marks: tuple[str, ...]) -> list[Bools]:
    found = {GAP: np.isnan(values)}
    for names, places in zip((WEEKDAYS, MONTHS), calendar(values), strict=True) if marks != (GAP,) else ():
        found |= {name: places == place for place, name in enumerate(names)}
    return [found[mark] for mark in marks]


def _are_rare(sizes: Ints, n_rows: int) -> Bools:
    """Where most rows have a small category, those tell more apart than pooled, unless they are seen just once."""
    small = [size for size in range(1, _FEW_ROWS) if size < _SMALL_SHARE * n_rows]
    limit = max((size for size in small if size == 1 or sizes[sizes <= size].sum() <= _MOST_POOLED * n_rows), default=0)
    is_rare = sizes <= limit
    is_rare[np.argsort(-sizes, kind="stable")[_MOST_CATEGORIES:]] = True
    return is_rare & (sizes > 0)
