"""Liao and Noble's classifier: a sequence is described by its alignment scores with the training sequences."""

from typing import Any, Self

import numpy as np
from sklearn.preprocessing import normalize

from goodsim.classifiers.logistic import LogisticOnFeatures
from goodsim.data.kinds import items_for
from goodsim.similarities.alignment import Alignment
from goodsim.support.arrays import Floats
from goodsim.support.memory import require_memory
from goodsim.support.validation import encode_labels, require_positive
from goodsim.support.weights import row_weights


class LiaoNoble(LogisticOnFeatures):
    """Logistic regression on a sequence's alignment scores with every training sequence.

    A sequence's scores are standardised over the landmarks to z, turned into exp(sharpness·z), and scaled to length 1.
    In training, its score with itself is left out and has z = 0, since a new sequence has no such score.

    Parameters
    ----------
    mode, matrix, gap_open, gap_extend : as for `Alignment`.
    sharpness : how much the best scores stand out. 0 takes z itself.
    C : the weight of the loss against the penalty.
    class_weight : "balanced", or a weight for each label in a dict.

    Attributes
    ----------
    landmark_indices_, landmarks_ : the training rows, less any of weight 0.
    similarity_, logistic_ : the fitted `Alignment` and `LogisticRegression`.

    Examples
    --------
    >>> peptides = ["KWKLFKKI", "KWKKLLKK", "RWKLFKKL", "DEGSDEAG", "DEGSNEAD", "EEGSDDAG"]
    >>> LiaoNoble().fit(peptides, ["active"] * 3 + ["inert"] * 3).predict(["KWKLLKKI"]).tolist()
    ['active']

    References
    ----------
    After Liao and Noble, "Combining pairwise sequence similarity and support vector machines for remote protein
    homology detection", RECOMB 2002, who used an SVM and other scaling.
    """

    def __init__(
        self,
        mode: str = "local",
        matrix: Any = "auto",
        gap_open: float | None = None,
        gap_extend: float | None = None,
        *,
        sharpness: float = 0.5,
        C: float = 100.0,
        class_weight: Any = None,
    ) -> None:
        self.mode = mode
        self.matrix = matrix
        self.gap_open = gap_open
        self.gap_extend = gap_extend
        self.sharpness = sharpness
        self.C = C
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        require_positive(self, "sharpness", self.sharpness, or_zero=True)
        require_positive(self, "C", self.C)
        items = items_for(self, X, fitting=True)
        self.classes_, codes = encode_labels(self, y, len(items))
        weights = row_weights(self, self.classes_, codes, self.class_weight, sample_weight)
        rows = np.arange(len(items)) if weights is None else np.flatnonzero(weights)
        require_memory(48 * len(rows) ** 2, f"LiaoNoble on {len(rows)} sequences", "Use fewer rows.")
        self.landmark_indices_, self.landmarks_ = rows, items[rows]
        self.similarity_ = Alignment(self.mode, self.matrix, self.gap_open, self.gap_extend)
        scores = self.similarity_.fit(self.landmarks_, codes[rows]).scores(self.landmarks_, self.landmarks_)
        # The mean of the other scores has z = 0, and adds nothing to their spread.
        np.fill_diagonal(scores, (scores.sum(axis=1) - scores.diagonal()) / (len(rows) - 1))
        self._fit_logistic(
            self._from_scores(scores, len(rows) - 1), codes[rows], None if weights is None else weights[rows]
        )
        return self

    def _features(self, X: Any) -> Floats:
        return self._from_scores(self.similarity_.scores(items_for(self, X), self.landmarks_), len(self.landmarks_))

    def _from_scores(self, scores: Floats, n_counted: int) -> Floats:
        z = normalize(scores - scores.mean(axis=1, keepdims=True)) * np.sqrt(n_counted)
        return normalize(np.exp(self.sharpness * (z - z.max(axis=1, keepdims=True))) if self.sharpness else z)
