"""Local and global alignment scores as a similarity."""

from dataclasses import astuple
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from goodsim.edit.corpus import Corpus, Symbol
from goodsim.edit.gotoh import Scoring, alignment_scores
from goodsim.edit.substitution import (
    FOR_PROTEINS,
    Scheme,
    is_score,
    match_or_mismatch,
    places_in,
    read_matrix,
    scheme_for,
    scores_among,
    scores_from_costs,
)
from goodsim.similarities.base import EditSimilarity, learns_from_labels
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError
from goodsim.support.reuse import remembered
from goodsim.support.validation import as_items, require_choice, require_positive

LONGEST = 50_000  # the longest known proteins fit


class Alignment(EditSimilarity):
    """K = s(x, x′)/√(w(x) w(x′)), where s is the score of the best alignment, which `scores` returns.

    w(x) sums what the symbols of x score against themselves, so K(x, x) is 1 under the usual matrices. A symbol that
    gains nothing against itself, such as X, counts as the one that gains least, and so does the empty string.
    Sequences hold at most 50,000 symbols.

    Parameters
    ----------
    mode : "local" aligns the best pair of parts, and scores 0 or more; "global" aligns the whole, end gaps included.
    matrix : "auto" takes "NUC.4.4" if the training items are DNA or RNA, "BLOSUM62" if they are proteins, and (2, −1)
        for other text. Or give the name of one of Biopython's; two scores (match, mismatch); a Biopython matrix; a dict
        from pairs of symbols, in which one order is enough; or `GESL()`, whose costs are learned by `fit`, and become
        whole scores with about the mean and spread of BLOSUM62.
        Ambiguous letters score as the matrix says. A symbol that it lacks is tried in the other case, and otherwise
        gets the mean of the other symbol's scores, rounded down if they are whole.
    gap_open, gap_extend : a gap of k symbols costs gap_open + (k − 1)·gap_extend. BLAST's "11, 1" is 12 and 1 here.
        By default they are 16 and 4, 11 and 1, or 2 and 1 for the three choices of "auto", and otherwise 11 and 1.

    Attributes
    ----------
    scores_used_ : in words, the matrix and the gap costs.
    alphabet_, matrix_ : `matrix_[i, j]` scores `alphabet_[i]` in X against `alphabet_[j]` in a landmark. With two
        scores, `alphabet_` is None and `matrix_` is that of any two symbols.

    Examples
    --------
    >>> peptides = ["HEAGAWGHEE", "PAWHEAE"]
    >>> Alignment("local", "BLOSUM50", gap_open=8, gap_extend=8).fit(peptides).scores(peptides[:1], peptides[1:])
    array([[28.]])

    References
    ----------
    Smith and Waterman, "Identification of common molecular subsequences", 1981.
    Gotoh, "An improved algorithm for matching biological sequences", 1982.
    Global alignment is Needleman and Wunsch's (1970).
    """

    def __init__(
        self, mode: str = "local", matrix: Any = "auto", gap_open: float | None = None, gap_extend: float | None = None
    ) -> None:
        self.mode = mode
        self.matrix = matrix
        self.gap_open = gap_open
        self.gap_extend = gap_extend

    @property
    def learns_from_labels(self) -> bool:  # type: ignore[override]
        return hasattr(self.matrix, "fit") and learns_from_labels(self.matrix)

    def fit(self, X: Any, y: Any = None) -> Self:
        self._check_parameters()
        items = as_items(self, X)
        corpus, is_auto = _corpus(items), isinstance(self.matrix, str) and self.matrix == "auto"
        scheme = scheme_for(corpus) if is_auto else Scheme(self.matrix, FOR_PROTEINS.gaps)
        symbols, (alphabet, scores) = corpus.alphabet, _read_matrix(scheme.matrix, items, y)
        if alphabet is not None and symbols and (places_in(alphabet, symbols) < 0).all():
            raise InputError(
                f"Alignment: the matrix has none of the items' symbols, such as {symbols[0]!r}. "
                "Give a matrix over them, or two scores such as matrix=(5, -4)."
            )
        self.alphabet_, self.matrix_, self.usual_gaps_ = alphabet, scores, scheme.gaps
        name = scheme.matrix if isinstance(scheme.matrix, str) else "a matrix of its own"
        name = "{:g} for a match and {:g} for a mismatch".format(*scores[0]) if alphabet is None else name
        self.scores_used_ = "{}, with gap_open={:g} and gap_extend={:g}".format(name, *self._gaps())
        return self

    def _gaps(self) -> tuple[float, float]:
        """One that is not given is the usual one, as far as the other allows."""
        first = max(self.usual_gaps_[0], self.gap_extend or 0) if self.gap_open is None else self.gap_open
        return float(first), float(min(self.usual_gaps_[1], first) if self.gap_extend is None else self.gap_extend)

    def scores(self, X: Any, landmarks: Any) -> Floats:
        """The raw score of each item of X with each landmark."""
        return self._scores_and_weights(X, landmarks)[0].copy()

    def pairwise(self, X: Any, landmarks: Any) -> Floats:
        scores, row_weights, column_weights = self._scores_and_weights(X, landmarks)
        return scores / np.sqrt(np.outer(row_weights, column_weights))

    def _scores_and_weights(self, X: Any, landmarks: Any) -> tuple[Floats, Floats, Floats]:
        self._require_fitted("matrix_")
        self._check_parameters()
        items = as_items(self, X)
        corpus = _corpus(items if landmarks is X else [*items, *as_items(self, landmarks)])
        rows = np.arange(len(items))
        columns = rows if landmarks is X else np.arange(len(items), len(corpus))
        if self.alphabet_ is None:
            matrix = match_or_mismatch(corpus.width - 1, *self.matrix_[0])
        else:
            matrix = scores_among(corpus.alphabet, self.alphabet_, self.matrix_)
        scoring = Scoring(np.pad(matrix, (1, 0)), *self._gaps(), self.mode == "local")
        gains = self.matrix_.diagonal()[self.matrix_.diagonal() > 0]
        least = gains.min() if len(gains) else 1.0
        owners = np.repeat(np.arange(len(corpus)), corpus.lengths)
        own_scores = np.maximum(scoring.matrix.diagonal(), least)[corpus.symbols]
        weights = np.maximum(np.bincount(owners, own_scores, len(corpus)), least)
        # The same scores come back at each point of a grid over the classifier's parameters.
        key = ("alignment", corpus.content, len(rows), astuple(scoring))
        scores = remembered(key, partial(alignment_scores, corpus, rows, columns, scoring))
        return scores, weights[rows], weights[columns]

    def _check_parameters(self) -> None:
        require_choice(self, "mode", self.mode, ("local", "global"))
        for name, cost in (("gap_open", self.gap_open), ("gap_extend", self.gap_extend)):
            if cost is not None:
                require_positive(self, name, cost, or_zero=True)
        if self.gap_open is not None and (self.gap_extend or 0) > self.gap_open:
            raise InputError(
                f"Alignment: gap_extend={self.gap_extend} exceeds gap_open={self.gap_open}, which is the whole cost "
                "of a gap's first symbol. Raise gap_open, or swap the two."
            )


def _read_matrix(matrix: Any, items: np.ndarray, y: Any) -> tuple[list[Symbol] | None, Floats]:
    if isinstance(matrix, list | tuple) and len(matrix) == 2 and all(map(is_score, matrix)):
        if matrix[0] <= max(matrix[1], 0):
            raise InputError(
                f"Alignment: matrix={matrix!r} does not reward a match. Give (match, mismatch), such as (5, -4)."
            )
        return None, match_or_mismatch(2, *matrix)
    if not hasattr(matrix, "fit") or isinstance(matrix, type):
        return read_matrix(matrix)
    learner = clone(matrix, safe=False).fit(items, y)
    if not hasattr(learner, "costs_"):
        raise InputError(f"Alignment: matrix={matrix!r:.60} learns no edit costs. Give goodsim.GESL().")
    return list(learner.alphabet_), scores_from_costs(learner.costs_)


def _corpus(items: Any) -> Corpus:
    corpus = Corpus(items, longest=LONGEST)
    if corpus.holds_trees:
        raise InputError("Alignment: the items are trees, and it reads sequences. Use GESL or Levenshtein.")
    return corpus
