"""Strings, and lists of tokens."""

import unicodedata
from typing import Any, ClassVar, Literal

import numpy as np
from Bio.Seq import MutableSeq, Seq
from Bio.SeqRecord import SeqRecord

from goodsim.data.columns.encoding import require_text
from goodsim.data.formats.table import Column, Table
from goodsim.data.kinds.base import Kind, Methods, first_item, is_row, items_in, median_length, unseen
from goodsim.data.kinds.layout import Layout, Offer, own_items
from goodsim.edit.corpus import MAX_LENGTH, Corpus, normalised
from goodsim.edit.substitution import FOR_PROTEINS, scheme_for
from goodsim.support.arrays import Ints
from goodsim.support.errors import InputError, TooLargeError
from goodsim.support.validation import as_items

LetterCase = Literal["upper", "lower"]
_TEXT = (str, Seq, MutableSeq, SeqRecord)
_COMPARED = ("landmarks", "levenshtein", "gesl", "ngram-logistic", "ngram-pruned", "majority")


class Strings(Kind):
    """Each item is a str in Unicode's composed form, or a tuple of tokens."""

    item_type = str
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

    def also_compared(self, X: np.ndarray) -> tuple[str, ...]:
        return ("alignment",) * (scheme_for(Corpus(X)) == FOR_PROTEINS)

    def made_up(self, X: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        symbols, length = "".join(X) or " ", median_length(X)
        return unseen(lambda: "".join(symbols[at] for at in rng.integers(len(symbols), size=length)), X, count)

    def sample(self, sides: Ints, rng: np.random.Generator) -> np.ndarray:
        words = ["".join(rng.choice(list("abcd"[side : side + 3]), rng.integers(2, 7))) for side in sides]
        return np.array([*words[:-2], "", "xyé"], dtype=object)

    def finds(self, offer: Offer) -> bool:
        return offer.chosen is not None

    def layout(self, offer: Offer) -> Layout:
        """It notes the case that the training sequences are read in, and that further ones are put in."""
        case = _case_of_sequences(offer.table, offer.item_column(), offer.dataset.match_case)
        return super().layout(offer).changed(details={"letter_case": case})

    def read(self, table: Table, layout: Layout) -> np.ndarray:
        items = np.array(_strings(table, items_in(table, layout)), dtype=object)
        return _in_case(table, items, case) if (case := layout.details.get("letter_case")) else items

    def require_values(self, table: Table, layout: Layout) -> None:
        require_text(table, own_items(table) or table.find(layout.names[0]))


def _strings(table: Table, column: Column) -> list[str]:
    texts = column.texts()
    for row, text in enumerate(texts):
        if len(text) > MAX_LENGTH:
            raise TooLargeError(
                f"{table.place(row, column)}: {len(text)} symbols are past the limit of {MAX_LENGTH}. Shorten it."
            )
    if empty := [line for line, text in zip(table.lines, texts, strict=True) if not text]:
        table.notify(f"{len(empty)} empty cell(s) were read as empty strings, the first at {table.unit} {empty[0]}.")
    return texts


def _case_of_sequences(table: Table, column: Column, match_case: bool) -> LetterCase | None:
    """The case to read a sequence file in, or a column of DNA or RNA. In other text, case may well mean something."""
    if table.format in ("fasta", "fastq"):
        return "upper"
    text = "".join(column.texts())
    counts = list(map(text.upper().count, "ACGTUN"))
    if sum(counts) <= 0.9 * len(text) or not all(counts[:3]):
        return None
    if text.isupper() or text.islower():
        return "upper" if text.isupper() else "lower"
    return None if match_case else "upper"


def _in_case(table: Table, items: np.ndarray, case: LetterCase) -> np.ndarray:
    changed = np.fromiter(map(str.upper if case == "upper" else str.lower, items), dtype=object)
    if count := int((changed != items).sum()):
        table.notify(f"{count} sequence(s) were put in {case} case, in which the model reads them.")
    return changed


def _sequence(item: Any, index: int) -> Any:
    if isinstance(item, _TEXT):
        return unicodedata.normalize("NFC", str(item.seq if isinstance(item, SeqRecord) else item))
    if is_row(item) and all(isinstance(token, str | int | np.integer) for token in item):
        return tuple(map(normalised, item))
    raise InputError(
        f"Item {index}: {item!r:.60} is not a string or a list of tokens (strings or whole numbers). "
        "Mend it or leave it out. If X is a table, give all its rows the same length."
    )
