"""Any vector similarity on n-gram counts, and the combinations that the shipped experiments use."""

from collections import Counter
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin, clone
from sklearn.preprocessing import normalize
from sklearn.utils._set_output import _get_output_config
from sklearn.utils.metaestimators import available_if

from goodsim.edit.corpus import Corpus
from goodsim.edit.ngrams import ngrams
from goodsim.similarities.base import EditSimilarity, learns_from_labels, needs_dense_rows
from goodsim.similarities.concatenated import Concatenated
from goodsim.similarities.cosine import Cosine
from goodsim.similarities.gesl import GESL
from goodsim.similarities.sllc import SLLC
from goodsim.support.arrays import Floats, Matrix, dense
from goodsim.support.memory import require_memory
from goodsim.support.reuse import remembered
from goodsim.support.validation import as_items, require_positive

_READABLE = str.maketrans({"\x02": "^", "\x03": "$", "\x1f": " "} | {mark: f"\\{mark}" for mark in "^$ \\"})


class NGrams(TransformerMixin, EditSimilarity):
    """`similarity` on counts of n-grams, scaled to unit length. N-grams unseen in training are ignored.

    X holds strings, token lists or trees, which are read in postorder. An item's start and end count as symbols.

    Parameters
    ----------
    similarity : any vector similarity, or None for the cosine. One of your own must take sparse rows.
    longest : the n-grams have 1 to this many symbols.
    idf : whether rare n-grams count for more.

    Attributes
    ----------
    vocabulary_, weights_ : each n-gram's column in what `transform` returns, and each column's weight.
    similarity_ : the fitted similarity.

    Examples
    --------
    >>> similarity = NGrams(longest=2).fit(["ab", "ac"])
    >>> similarity.get_feature_names_out().tolist()
    ['^', '^ a', '$', 'a', 'a b', 'a c', 'b', 'b $', 'c', 'c $']
    >>> int(similarity.pairwise(["cac"], ["ab", "ac"]).argmax())
    1

    References
    ----------
    After Leslie, Eskin and Noble, "The spectrum kernel: a string kernel for SVM protein classification", 2002.
    """

    def __init__(self, similarity: Any = None, longest: int = 3, *, idf: bool = True) -> None:
        self.similarity = similarity
        self.longest = longest
        self.idf = idf

    @property
    def learns_from_labels(self) -> bool:  # type: ignore[override]
        return self.similarity is not None and learns_from_labels(self.similarity)

    def fit(self, X: Any, y: Any = None) -> Self:
        require_positive(self, "longest", self.longest, integer=True)
        items = as_items(self, X, fitting=True)
        holders = Counter(gram for grams in self._grams(items) for gram in set(grams))
        self.vocabulary_ = {gram: index for index, gram in enumerate(sorted(holders))}
        rarity = 1 + np.log((1 + len(items)) / (1 + np.array([holders[gram] for gram in self.vocabulary_])))
        self.weights_ = rarity if self.idf else np.ones(len(rarity))
        self.similarity_ = Cosine() if self.similarity is None else clone(self.similarity, safe=False)
        self.similarity_.fit(self._rows(items), y)
        if hasattr(self.similarity_, "convergence_"):
            self.convergence_ = self.similarity_.convergence_
        return self

    def transform(self, X: Any) -> Matrix:
        """The scaled counts: a sparse matrix, or a dense data frame if `set_output` asks for one."""
        counts = self._counts(X)
        return counts if _get_output_config("transform", self)["dense"] == "default" else _densified(counts)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Such as "^ a b": symbols apart by spaces, and ^ and $ for the ends. A backslash marks those as symbols."""
        self._require_fitted("vocabulary_")
        return np.array([gram.translate(_READABLE) for gram in self.vocabulary_], dtype=object)

    @available_if(lambda self: self.similarity is None or self.similarity.factors)
    def factors(self, X: Any, landmarks: Any) -> tuple[Matrix, Matrix]:
        left = self._rows(X)
        return self.similarity_.factors(left, left if landmarks is X else self._rows(landmarks))

    def pairwise(self, X: Any, landmarks: Any) -> Floats:
        left, right = self._rows(X), self._rows(landmarks)
        return dense(self.similarity_.pairwise(left, right))

    def _rows(self, X: Any) -> Matrix:
        counts = self._counts(X)
        return _densified(counts) if needs_dense_rows(self.similarity_) else counts

    def _counts(self, X: Any) -> Matrix:
        self._require_fitted("vocabulary_")
        vocabulary = self.vocabulary_
        rows = [[vocabulary[gram] for gram in grams if gram in vocabulary] for grams in self._grams(as_items(self, X))]
        columns = np.concatenate(rows).astype(np.int32)
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        counts = sparse.csr_array((self.weights_[columns], columns, starts), shape=(len(rows), len(vocabulary)))
        counts.sum_duplicates()
        return normalize(counts)

    def _grams(self, items: np.ndarray) -> list[list[str]]:
        corpus = Corpus(items)  # checks the items
        key = ("ngrams", corpus.content, tuple(corpus.alphabet), self.longest)
        return remembered(key, lambda: [ngrams(item, self.longest) for item in items])


def _densified(counts: Matrix) -> Floats:
    n, d = counts.shape
    require_memory(8 * n * d, f"NGrams: dense counts of {d} n-grams in {n} items", "Lower longest.")
    return dense(counts)


def ngram_sllc(strength: float = 1.0, idf: bool = True) -> NGrams:
    return NGrams(SLLC(strength=strength), idf=idf)


def gesl_and_ngrams(random_state: Any = 0, **gesl: Any) -> Concatenated:
    return Concatenated([GESL(random_state=random_state, **gesl), NGrams()])
