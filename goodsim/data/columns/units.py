"""Percentages and amounts of money: a sign that every cell of a column has is taken off."""

import re
from dataclasses import replace
from functools import cache

import numpy as np

from goodsim.data.formats.table import Column

_SIGN = r"%|[A-Z]{0,2}[$€£¥₹₩₽₺₪₦₱₫฿]|USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR"
_DIGITS = r"[.,]?\d(?:[\d.,\s'’]*\d)?"
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<minus>[-−+])?(?:(?P<before>{_SIGN})\s*)?(?P<inner>\()?(?P<number>[-−]?{_DIGITS})(?(inner)\))"
    rf"(?(before)|\s*(?P<after>{_SIGN}))(?(open)\))"
)


def unit_in(cell: str) -> str | None:
    return (match["before"] or match["after"]) if (match := _AMOUNT.fullmatch(cell)) else None


def without_unit(column: Column, unit: str) -> Column:
    """Cells that have no unit or another stay as they are."""

    @cache
    def bare(cell: str) -> str:
        if cell.replace(unit, "").strip() == "-" != cell:  # how accounts show 0
            return "0"
        if not (match := _AMOUNT.fullmatch(cell)) or unit not in (match["before"], match["after"]):
            return cell
        number = match["number"]
        if unit in "$£¥" and re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+", number):  # these come with no decimal comma
            number = number.replace(",", "")
        return ("-" if match["open"] or match["inner"] else match["minus"] or "") + number  # as accounts show a loss

    return replace(column, cells=np.fromiter(map(bare, column.cells), dtype=object))
