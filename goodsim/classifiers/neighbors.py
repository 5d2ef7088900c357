"""Nearest neighbours under any similarity."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from goodsim.classifiers.base import SimilarityClassifier
from goodsim.classifiers.maps import as_landmarks
from goodsim.classifiers.nearest import TIE, largest_columns, most_similar
from goodsim.explanations import Legend, similarity_lines
from goodsim.support.arrays import Floats, Ints, dense
from goodsim.support.errors import InputError
from goodsim.support.likeness import require_likeness
from goodsim.support.validation import require_choice, require_positive
from goodsim.support.weights import row_weights

_CASTING_VOTE = 1e-9


class NeighborsClassifier(SimilarityClassifier):
    """A vote of the `n_neighbors` most similar training points.

    Of points that are equally similar, up to rounding, the earlier is taken. A tied vote goes to the class of the most
    similar voter.

    Parameters
    ----------
    similarity : as for `SparseLinearClassifier`.
    n_neighbors : the number of voters.
    class_weight : the weight of a vote for each label, or "balanced". It multiplies the `sample_weight` of `fit`.
        A row of weight 0 is no one's neighbour. The similarity is fitted without weights.
    ties : "first" gives a tied vote to the first class in sorted order instead, as scikit-learn does.

    Attributes
    ----------
    landmark_indices_, landmarks_ : the training rows that may vote.
    landmark_classes_, vote_weights_ : each one's index in `classes_`, and its weight (None if none was given).

    Examples
    --------
    >>> from goodsim import Levenshtein
    >>> words = ["walking", "singing", "reading", "parler", "chanter", "manger"]
    >>> model = NeighborsClassifier(Levenshtein(), n_neighbors=1).fit(words, ["en"] * 3 + ["fr"] * 3)
    >>> model.predict(["talking"]).tolist(), model.kneighbors(["talking"]).tolist()
    (['en'], [[0]])

    References
    ----------
    Cover and Hart, "Nearest neighbor pattern classification", 1967.
    """

    def __init__(
        self, similarity: Any = None, n_neighbors: int = 3, *, class_weight: Any = None, ties: str = "nearest"
    ) -> None:
        self.similarity = similarity
        self.n_neighbors = n_neighbors
        self.class_weight = class_weight
        self.ties = ties

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        require_positive(self, "n_neighbors", self.n_neighbors, integer=True)
        require_choice(self, "ties", self.ties, ("nearest", "first"))
        X, codes = self._prepare(X, y)
        weights = row_weights(self, self.classes_, codes, self.class_weight, sample_weight)
        voters = np.arange(len(codes)) if weights is None else np.flatnonzero(weights)
        if self.n_neighbors > len(voters):
            rows = "training rows" if len(voters) == len(codes) else "training rows whose weight is not zero"
            raise InputError(
                f"NeighborsClassifier: n_neighbors={self.n_neighbors} exceeds the {len(voters)} {rows}. Lower it."
            )
        if hasattr(self.similarity_, "parts_"):
            raise InputError("NeighborsClassifier: several similarities give no one ranking. Give one of them.")
        if self._is_precomputed and X.shape[0] != X.shape[1]:
            raise InputError(f"NeighborsClassifier: the precomputed K has shape {X.shape}. Give a square matrix.")
        if self._is_precomputed:
            require_likeness("NeighborsClassifier", dense(X))
        pool = as_landmarks(self.similarity_, X)
        self.landmarks_ = None if self._is_precomputed else pool if weights is None else pool[voters]
        self.landmark_indices_, self.landmark_classes_ = voters, codes[voters]
        self.vote_weights_ = None if weights is None else weights[voters]
        return self

    def kneighbors(self, X: Any) -> Ints:
        """The training rows most similar to each row of X, most similar first."""
        nearest = self._nearest_landmarks(X)
        return self.landmark_indices_[nearest]

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the votes. The winner of a tie gets about 1e-9 more, so that it has the most."""
        nearest = self._nearest_landmarks(X)
        votes, rows = self.landmark_classes_[nearest], np.arange(len(nearest))
        shares = np.zeros((len(votes), len(self.classes_)))
        np.add.at(shares, (rows[:, None], votes), 1 if self.vote_weights_ is None else self.vote_weights_[nearest])
        shares /= shares.sum(axis=1, keepdims=True)
        leads = shares >= shares.max(axis=1, keepdims=True) - TIE
        nearest_leaders = votes[rows, leads[rows[:, None], votes].argmax(axis=1)]
        winners = nearest_leaders if self.ties == "nearest" else leads.argmax(axis=1)
        tied = np.flatnonzero(leads.sum(axis=1) > 1)
        shares[tied] *= 1 - _CASTING_VOTE
        shares[tied, winners[tied]] += _CASTING_VOTE
        return shares

    def decision_function(self, X: Any) -> Floats:
        """The shares of the votes; with two classes, the later class's lead, in [−1, 1]."""
        shares = self.predict_proba(X)
        return 2 * shares[:, 1] - 1 if len(self.classes_) == 2 else shares

    def predict(self, X: Any) -> np.ndarray:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def explanation(self, legend: Legend) -> Iterator[str]:
        yield f"The {self.n_neighbors} most similar training rows vote, so there are no weights."
        yield from similarity_lines(self.similarity_, legend)

    def reasons(self, X: Any, legend: Legend) -> list[str]:
        voters = "nearest neighbour" if self.n_neighbors == 1 else f"{self.n_neighbors} neighbours"
        return [f"{share:.0%} of the votes of its {voters}" for share in self.predict_proba(X).max(axis=1)]

    def _nearest_landmarks(self, X: Any) -> Ints:
        X = self._check(X)
        if not self._is_precomputed:
            return most_similar(self.similarity_, X, self.landmarks_, self.n_neighbors)
        columns = X if self.vote_weights_ is None else X.take(self.landmark_indices_, axis=1)
        return largest_columns(columns, self.n_neighbors)
