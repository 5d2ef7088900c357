"""The n-grams of a string, a token list or a tree."""

import unicodedata
from typing import Any


def ngrams(item: Any, longest: int = 3) -> list[str]:
    """The runs of 1 to `longest` symbols, with both ends marked. A tree gives its labels in postorder."""
    symbols = unicodedata.normalize("NFC", item) if isinstance(item, str) else getattr(item, "labels", item)
    marked = ["\x02", *(unicodedata.normalize("NFC", str(symbol)) for symbol in symbols), "\x03"]
    return [
        "\x1f".join(marked[start : start + n]) for n in range(1, longest + 1) for start in range(len(marked) - n + 1)
    ]
