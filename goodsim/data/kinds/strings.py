"""Strings, and lists of tokens."""

import re
import unicodedata
from typing import Any, ClassVar

import numpy as np
from Bio.Seq import MutableSeq, Seq
from Bio.SeqRecord import SeqRecord

from goodsim.data.columns.encoding import require_text
from goodsim.data.formats.table import Column, Table
from goodsim.data.kinds.base import Kind, Methods, first_item, is_row, items_in, median_length, unseen
from goodsim.data.kinds.layout import CELLS_TO_JUDGE, Layout, Offer, own_items
from goodsim.data.kinds.residues import residues_in, respelled, spelling_of
from goodsim.data.spec import Dataset
from goodsim.edit.corpus import MAX_LENGTH, Corpus, normalised
from goodsim.edit.substitution import FOR_PROTEINS, scheme_for
from goodsim.support.arrays import Ints
from goodsim.support.errors import InputError, TooLargeError
from goodsim.support.validation import as_items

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
        """`fit` notes in the owner's `spelling_` whether they are biological sequences. Older models have none."""
        items = [_sequence(item, index) for index, item in enumerate(as_items(owner, X, fitting=fitting))]
        if fitting:
            owner.spelling_ = spelling_of(items, match_case=True)
        return _respelled(items, **getattr(owner, "spelling_", {}))

    def validate(self, X: Any, dataset: Dataset) -> np.ndarray:
        items = as_items(dataset, X).tolist()
        return _respelled(items, **spelling_of(items, match_case=True))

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
        """It notes how the training sequences are spelt, and whether a line may hold several fields."""
        table, texts = offer.table, offer.item_column().texts()
        spelling = spelling_of(texts, match_case=offer.dataset.match_case)
        if table.format in ("fasta", "fastq"):
            spelling["letter_case"] = "upper"
        is_told = any(source.format == "lines" for source in offer.dataset.sources.values())
        is_bare = not is_told if table.format == "lines" else not _have_fields(texts)
        return super().layout(offer).changed(details={**spelling, "is_bare": is_bare})

    def read(self, table: Table, layout: Layout) -> np.ndarray:
        column, details = items_in(table, layout), layout.details
        items = np.array(column.texts(), dtype=object)
        if details.get("is_bare") and table.format == "lines" and _have_fields(column.texts()):
            raise InputError(
                f"{table.path}: its lines hold several fields, such as an id and a string. Read the strings alone, as "
                "with --format tsv --no-header --column 2. To fit on whole lines, set format to lines."
            )
        cased = _respelled(items, letter_case=details.get("letter_case"))
        if count := (cased != items).sum():
            table.notify(
                f"{count} sequence(s) were put in {details['letter_case']} case, in which the model reads them."
            )
        items = _respelled(cased, residues=details.get("residues"))
        if count := (cased != items).sum():
            of_bases = ", and with T for U" * (details["residues"] == "bases")
            table.notify(f"{count} sequence(s) were read without gaps or a final stop sign{of_bases}.")
        _check_lengths(table, column, items)
        return items

    def require_values(self, table: Table, layout: Layout) -> None:
        require_text(table, own_items(table) or table.find(layout.names[0]))


def _check_lengths(table: Table, column: Column, texts: np.ndarray) -> None:
    for row, text in enumerate(texts):
        if len(text) > MAX_LENGTH:
            raise TooLargeError(
                f"{table.place(row, column)}: {len(text)} symbols are past the limit of {MAX_LENGTH}. Shorten it."
            )
    if empty := [line for line, text in zip(table.lines, texts, strict=True) if not text]:
        table.notify(f"{len(empty)} empty cell(s) were read as empty strings, the first at {table.unit} {empty[0]}.")


def _have_fields(lines: list[str]) -> bool:
    """Whether most have a tab, or each has a sequence after something else. Metadata can give the class away."""
    lines = lines[:: 1 + len(lines) // CELLS_TO_JUDGE]
    if 2 * sum("\t" in line for line in lines) > len(lines):
        return True
    fields = [re.split(r"[,;| ]+", line) for line in lines]
    first, last = (residues_in([one[end] for one in fields]) for end in (0, -1))
    return min(map(len, fields)) > 1 and (first is None) != (last is None)


def _respelled(items: Any, **spelling: Any) -> np.ndarray:
    return np.fromiter((respelled(item, **spelling) for item in items) if any(spelling.values()) else items, object)


def _sequence(item: Any, index: int) -> Any:
    if isinstance(item, _TEXT):
        return unicodedata.normalize("NFC", str(item.seq if isinstance(item, SeqRecord) else item))
    if is_row(item) and all(isinstance(token, str | int | np.integer) for token in item):
        return tuple(map(normalised, item))
    raise InputError(
        f"Item {index}: {item!r:.60} is not a string or a list of tokens (strings or whole numbers). "
        "Mend it or leave it out. If X is a table, give all its rows the same length."
    )
