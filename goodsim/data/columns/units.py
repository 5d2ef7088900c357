"""Percentages and amounts of money: a sign that every cell of a column has is taken off."""

import re
from dataclasses import replace
from functools import cache

import numpy as np

from goodsim.data.formats.table import Column

_SIGN = (
    r"%|[A-Z]{0,2}[$€£¥₹₩₽₺₪₦₱₫฿]|USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR|SEK|NOK|DKK|PLN|CZK|HUF|RON|RUB|UAH|TRY|BRL|MXN"
    r"|ARS|CLP|ZAR|NGN|KES|EGP|AED|ILS|NZD|SGD|HKD|TWD|KRW|THB|IDR|MYR|VND|PKR|kr\.?|zł|Kč|Rs\.?|円|元"
)
#: Those who write these use no decimal comma.
WITH_DECIMAL_POINT = ("$", "US$", "£", "¥", "円", "元", "₹", "Rs", "Rs.", "INR")
_DIGITS = r"[.,]?\d(?:[\d.,\s'’]*\d)?"
_WITH_COMMAS = re.compile(r"-?[1-9]\d{0,2}(,\d\d)*(,\d{3})+(\.\d+)?")  # India writes 12,34,567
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
        if unit in WITH_DECIMAL_POINT and _WITH_COMMAS.fullmatch(number):
            number = number.replace(",", "")
        return ("-" if match["open"] or match["inner"] else match["minus"] or "") + number  # as accounts show a loss

    return replace(column, cells=np.fromiter(map(bare, column.cells), dtype=object))
