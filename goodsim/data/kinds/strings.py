"""Strings, and lists of tokens."""

import unicodedata
from typing import Any, ClassVar

import numpy as np
from Bio.Seq import MutableSeq, Seq
from Bio.SeqRecord import SeqRecord

from goodsim.data.kinds.base import Kind, Methods, first_item, is_row
from goodsim.edit.corpus import normalised
from goodsim.support.errors import InputError
from goodsim.support.validation import as_items

_TEXT = (str, Seq, MutableSeq, SeqRecord)
_COMPARED = ("landmarks", "levenshtein", "gesl", "ngram-logistic", "ngram-pruned", "majority")


class Strings(Kind):
    """Each item is a str in Unicode's composed form, or a tuple of tokens."""

    methods: ClassVar = {
        "classes": Methods("landmarks", "gesl", _COMPARED, "ngram-logistic"),
        "numbers": Methods(
            "landmarks", "levenshtein", ("landmarks", "levenshtein", "ngram-ridge", "mean"), "ngram-ridge"
        ),
    }
    for_clusters = ("levenshtein", "ngram-cosine", "alignment")

    def recognises(self, X: Any) -> bool:
        return isinstance(first := first_item(X), _TEXT) or is_row(first)

    def check(self, owner: Any, X: Any, *, fitting: bool = False, sparse: bool = False) -> Any:
        return np.fromiter((_sequence(item, index) for index, item in enumerate(as_items(owner, X))), dtype=object)


def _sequence(item: Any, index: int) -> Any:
    if isinstance(item, _TEXT):
        return unicodedata.normalize("NFC", str(item.seq if isinstance(item, SeqRecord) else item))
    if is_row(item) and all(isinstance(token, str | int | np.integer) for token in item):
        return tuple(map(normalised, item))
    raise InputError(
        f"Item {index}: {item!r:.60} is not a string or a list of tokens (strings or whole numbers). "
        "Mend it or leave it out. If X is a table, give all its rows the same length."
    )
