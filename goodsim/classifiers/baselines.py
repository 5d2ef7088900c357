"""The n-gram rivals that our methods on strings and trees are measured against."""

from typing import Any, Self

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils import Tags

from goodsim.classifiers.logistic import LogisticOnFeatures
from goodsim.classifiers.ngram_counts import SEPARATOR, Items, NGramCounts, all_ngrams, count_ngrams
from goodsim.classifiers.pruning import l1_columns
from goodsim.support.arrays import Floats
from goodsim.support.reuse import remembered
from goodsim.support.validation import encode_labels, require_positive
from goodsim.support.weights import row_weights


def ngram_logistic(C: float = 1.0, longest: int = 3, *, class_weight: Any = None) -> Pipeline:
    """Logistic regression on the counts of 1- to `longest`-grams, by Newton's method. A grid shares its counting."""
    logistic = LogisticRegression(C=C, class_weight=class_weight, solver="newton-cg", tol=1e-7, max_iter=200)
    return make_pipeline(NGramCounts(longest), logistic)


class PrunedNGramLogistic(LogisticOnFeatures):
    """Logistic regression on the counts of a few n-grams of strings, token lists or trees.

    An L1 penalty chooses the n-grams, each class against the rest. The model is then fitted again on those alone.
    Weights act on both steps.

    Parameters
    ----------
    n_landmarks : the most n-grams to keep, for all classes together. Fewer are kept only if no more are of use.
    longest : the most symbols in an n-gram. The start and the end of an item count as symbols.
    C : the inverse strength of the second fit's L2 penalty.
    class_weight : "balanced", or a weight for each label in a dict.
    random_state : seeds the order in which the L1 solver visits the n-grams.

    Attributes
    ----------
    landmarks_ : the n-grams, each a tuple of symbols. "\\x02" marks an item's start and "\\x03" its end.
    landmark_indices_ : their places among all the sorted n-grams of the training items.
    logistic_ : scikit-learn's fitted `LogisticRegression`, with a coefficient for each n-gram.

    Examples
    --------
    >>> words = ["walking", "singing", "reading", "parler", "chanter", "manger"]
    >>> model = PrunedNGramLogistic(n_landmarks=2).fit(words, ["en"] * 3 + ["fr"] * 3)
    >>> model.predict(["talking", "danser"]).tolist()
    ['en', 'fr']

    References
    ----------
    Tibshirani, "Regression shrinkage and selection via the lasso", 1996.
    """

    def __init__(
        self,
        n_landmarks: int = 100,
        longest: int = 3,
        C: float = 1.0,
        *,
        class_weight: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.n_landmarks = n_landmarks
        self.longest = longest
        self.C = C
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self._check_parameters()
        items = Items.read(self, X, fitting=True)
        self.classes_, codes = encode_labels(self, y, len(items.values))
        weights = row_weights(self, self.classes_, codes, self.class_weight, sample_weight)
        key = ("pruned n-grams", items, codes, weights, self.n_landmarks, self.longest, self.random_state)
        self.landmark_indices_, names = remembered(key, lambda: self._choose(items, codes, weights))
        self.vocabulary_ = {name: column for column, name in enumerate(names)}
        self.landmarks_ = np.fromiter((tuple(name.split(SEPARATOR)) for name in names), dtype=object)
        self._fit_logistic(self._features(items.values), codes, weights)
        return self

    def _check_parameters(self) -> None:
        require_positive(self, "n_landmarks", self.n_landmarks, integer=True)
        require_positive(self, "longest", self.longest, integer=True)
        require_positive(self, "C", self.C)

    def _choose(self, items: Items, codes: np.ndarray, weights: Floats | None) -> tuple[np.ndarray, np.ndarray]:
        vocabulary = all_ngrams(items, self.longest)
        counts = count_ngrams(items, vocabulary, self.longest)
        weights = np.ones(len(codes)) if weights is None else weights
        columns = l1_columns(counts, codes, weights, self.n_landmarks, self.random_state)
        return columns, np.array(list(vocabulary), dtype=object)[columns]

    def _features(self, X: Any) -> Floats:
        items = Items.read(self, X)
        if not self.vocabulary_:  # scikit-learn wants a column, even to fit the intercept alone
            return np.zeros((len(items.values), 1))
        return count_ngrams(items, self.vocabulary_, self.longest).toarray()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.one_d_array = tags.input_tags.string = True
        return tags
