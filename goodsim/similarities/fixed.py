"""The fixed measures of strings that people match by today, as rivals to the learned ones."""

from typing import Any, Self

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from goodsim.similarities.base import EditSimilarity
from goodsim.similarities.ngrams import NGrams
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError
from goodsim.support.validation import as_items, require_choice

_MEASURES = {
    "levenshtein": ("Levenshtein", "normalized_similarity"),
    "swaps": ("OSA", "distance"),
    "indel": ("Indel", "normalized_similarity"),
    "jaro-winkler": ("JaroWinkler", "normalized_similarity"),
}


class Fuzzy(EditSimilarity):
    """One of RapidFuzz's measures, in [0, 1].

    "levenshtein" and "indel" are divided by the strings' length. "swaps" is 1 / (1 + d), where d also counts a swap of
    two neighbours as one edit. The last is "jaro-winkler".
    """

    def __init__(self, measure: str = "levenshtein") -> None:
        self.measure = measure

    def fit(self, X: Any, y: Any = None) -> Self:
        self._check_parameters()
        as_items(self, X, fitting=True)
        return self

    def pairwise(self, X: Any, landmarks: Any) -> Floats:
        from rapidfuzz import distance, process

        module, name = _MEASURES[self.measure]
        rows, columns = as_items(self, X).tolist(), as_items(self, landmarks).tolist()
        found = process.cdist(rows, columns, scorer=getattr(getattr(distance, module), name), dtype=np.float64)
        return 1 / (1 + found) if name == "distance" else found

    def _check_parameters(self) -> None:
        require_choice(self, "measure", self.measure, _MEASURES)


class Words(NGrams):
    """The cosine of TF-IDF vectors of words, in lower case."""

    def __init__(self) -> None:
        super().__init__()

    def _grams(self, items: np.ndarray) -> list[list[str]]:
        if not all(isinstance(item, str) for item in items):
            raise InputError("Words: an item is no string. Give strings, or use NGrams(longest=1) on lists of tokens.")
        split = CountVectorizer(token_pattern=r"\w+").build_analyzer()
        return [split(item) or [""] for item in items]
