"""Agglomerative clustering under any similarity."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin, clone
from sklearn.utils import Tags, get_tags

from goodsim.classifiers.maps import as_landmarks, map_blocks
from goodsim.clustering.trees import LINKAGES, cut, grow, symmetric
from goodsim.data.kinds import kind_for
from goodsim.similarities.base import VectorSimilarity, learns_from_labels
from goodsim.similarities.gaussian import Gaussian
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError
from goodsim.support.likeness import require_likeness
from goodsim.support.memory import require_memory
from goodsim.support.validation import require_choice, require_positive


class SimilarityClustering(ClusterMixin, BaseEstimator):
    """A tree of the rows, by SciPy's linkage, and one pruning of it.

    Balcan, Blum and Vempala say when some pruning is the target. `goodsim.clustering` has `properties` and
    `best_pruning` to check that.

    Parameters
    ----------
    similarity : a similarity, None for `Gaussian()`, or "precomputed". It gets no labels, so put one that was learned
        on other rows in a `FrozenEstimator`. One that is not symmetric is averaged with its transpose. Larger must
        mean more alike, so negate a matrix of distances.
    n_clusters : the size of the pruning. None cuts where merges are furthest apart, into at most 20.
    linkage : "average", "single" or "complete".
    min_cluster_size : smaller branches above the cut are outliers, labelled −1. Real trees often end in a few stray
        rows, which would otherwise use up `n_clusters`. A large value may leave fewer clusters than that.

    Attributes
    ----------
    affinity_matrix_ : the symmetric K.
    tree_ : SciPy's linkage matrix. A height is how far the merge's similarity is below the largest in K.
    labels_, n_clusters_ : each row's cluster, and their number.

    Examples
    --------
    >>> from goodsim import Levenshtein
    >>> SimilarityClustering(Levenshtein()).fit_predict(["walking", "parler", "talking", "parles"]).tolist()
    [0, 1, 0, 1]

    References
    ----------
    Balcan, Blum and Vempala, "A discriminative framework for clustering via similarity functions", STOC 2008.
    """

    def __init__(
        self,
        similarity: Any = None,
        n_clusters: int | None = None,
        *,
        linkage: str = "average",
        min_cluster_size: int = 1,
    ) -> None:
        self.similarity = similarity
        self.n_clusters = n_clusters
        self.linkage = linkage
        self.min_cluster_size = min_cluster_size

    def fit(self, X: Any, y: Any = None) -> Self:
        require_choice(self, "linkage", self.linkage, LINKAGES)
        require_positive(self, "min_cluster_size", self.min_cluster_size, integer=True)
        if self.n_clusters is not None:
            require_positive(self, "n_clusters", self.n_clusters, integer=True)
        X = self._check(X)
        if (n := X.shape[0]) < max(2, self.n_clusters or 0):
            raise InputError(f"SimilarityClustering: {n} sample(s) are too few. Give two or more, and one a cluster.")
        require_memory(32 * n**2, f"Clustering {n} rows", "Cluster a sample of them.")
        self.affinity_matrix_ = symmetric("SimilarityClustering", X if self._is_precomputed else self._matrix(X))
        if self._is_precomputed:
            require_likeness("SimilarityClustering", self.affinity_matrix_)
        self.tree_ = grow(self.affinity_matrix_, self.linkage)
        self.labels_ = cut(self.tree_, self.n_clusters, self.min_cluster_size)
        self.n_clusters_ = int(self.labels_.max()) + 1
        return self

    @property
    def _is_precomputed(self) -> bool:
        return isinstance(self.similarity, str) and self.similarity == "precomputed"

    def _check(self, X: Any) -> Any:
        kind = kind_for(self.similarity, X)
        if kind.is_one_column and (self.similarity is None or isinstance(self.similarity, VectorSimilarity)):
            raise InputError(
                "SimilarityClustering: X holds no vectors. Give a similarity for its items, such as "
                "goodsim.Levenshtein() for strings and trees, or goodsim.DTW() for series."
            )
        return kind.check(self, X, fitting=True, sparse=get_tags(self).input_tags.sparse)

    def _matrix(self, X: Any) -> Floats:
        template = Gaussian() if self.similarity is None else self.similarity
        if not (hasattr(template, "fit") and hasattr(template, "pairwise")):
            raise InputError(
                f"SimilarityClustering: similarity={template!r:.80} has no fit and pairwise. "
                'Give one similarity, such as goodsim.Cosine(), or "precomputed".'
            )
        self.similarity_ = clone(template, safe=False)
        try:
            self.similarity_.fit(X, None)
        except (TypeError, ValueError) as error:
            if not learns_from_labels(template):
                raise
            raise InputError(
                f"{type(template).__name__} could not be fitted without labels, and clustering gives it none. Choose "
                f"a similarity that needs none, or fit it on other rows and freeze it. It said: {error}"
            ) from error
        if hasattr(self.similarity_, "parts_"):
            raise InputError("SimilarityClustering: several similarities give no one tree. Give one of them.")
        return np.vstack([values for _, values in map_blocks(self.similarity_, X, as_landmarks(self.similarity_, X))])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if hasattr(self.similarity, "__sklearn_tags__"):
            tags.input_tags = get_tags(self.similarity).input_tags
        tags.input_tags.pairwise |= self._is_precomputed
        return tags
