"""Learn a similarity from pairs or triplets, tell matches from non-matches, and search a list."""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from goodsim.data.kinds import kind_for, kind_named
from goodsim.data.kinds.pairs import numbered, unzipped
from goodsim.explanations import Legend, aligned
from goodsim.similarities.constraints import Constraints
from goodsim.similarities.embedded import needs_classes
from goodsim.similarities.index import Index, paired_closeness, prepare, unwrapped
from goodsim.support.arrays import Bools, Floats, Ints
from goodsim.support.errors import InputError
from goodsim.support.validation import as_pandas, require_positive

_MATCHES_FOR_THRESHOLD = 500


class Matcher(ClassifierMixin, BaseEstimator):
    """Says whether two items match, and finds a query's best matches in a list.

    A pair is a query and then an item, both vectors, strings or trees. The order matters, since learned edit costs
    need not be symmetric. A score is how close they are, less `threshold_`, so that a score above 0 is a match.

    Parameters
    ----------
    similarity : `GESL`, `StochasticEdit`, `ITML` and `LMNN` learn from the pairs. Any other is used as it is.

    Attributes
    ----------
    similarity_ : the fitted similarity.
    threshold_ : the closeness that classifies most training pairs rightly. If no non-match was given, it parts the
        matches from each query's best wrong item. Closeness is minus the distance of an edit similarity, and else K.
    classes_ : what `predict` answers for a non-match and a match: 0 and 1 if y was so, and else −1 and 1.

    Examples
    --------
    >>> from goodsim import GESL
    >>> pairs = [("teh", "the"), ("adn", "and"), ("form", "from"), ("fo", "of"), ("tne", "ten"), ("ar", "are")]
    >>> scores, indices = Matcher(GESL()).fit(pairs).search(["cta"], ["eta", "cat", "dog"], k=2)
    >>> indices.tolist()
    [[1, 0]]

    References
    ----------
    Bellet, Habrard and Sebban, "A survey on metric learning for feature vectors and structured data", 2013.
    """

    def __init__(self, similarity: Any) -> None:
        self.similarity = similarity

    def fit(self, X: Any, y: Any = None, among: Any = None) -> Self:
        """Learn from pairs, with y of ±1 or of 1 and 0, or from triplets of a query, a nearer and a farther item.

        With no y, all pairs are matches, and the nearest other items serve as non-matches. `among` is the list that
        you will search, if you have it. Its items make harder non-matches than the pairs' own.
        """
        self._check_parameters()
        flat, size = unzipped("Matcher", X)
        if size == 3 and all(isinstance(item, str) and item in ("1", "0", "-1") for item in flat[2::3]):
            raise InputError("Matcher: the third item of each row is a label. Give the labels as y, in numbers.")
        n_given, kind = len(flat), kind_for(self.similarity, flat)
        flat += [] if among is None else list(_listed("among", among, may_be_empty=True))
        self.kind_ = kind.name
        # Packed, so that lists of two tokens are not taken for pairs again.
        items, places = numbered(self._items(np.fromiter(flat, object) if kind.is_one_column else flat, fitting=True))
        rows = places[:n_given].reshape(-1, size)
        same = _are_matches(y, len(rows))
        self.classes_ = np.array([-1 if y is None or -1 in np.asarray(y) else 0, 1])
        if size == 3 and not same.all():
            raise InputError("Matcher: triplets take no y. Put the nearer item second in each.")
        if not same.any():
            raise InputError("Matcher: y marks no pair as a match. Mark matches with 1.")
        known = (
            Constraints.of_triplets(items, rows)
            if size == 3
            else Constraints.of_pairs(items, rows, same, places[n_given:])
        )
        self.similarity_ = self._learnt(known)
        if hasattr(self.similarity_, "convergence_"):
            self.convergence_ = self.similarity_.convergence_
        matches, others = known.matches, known.non_matches
        if not len(others):
            matches = matches[:: -(-len(matches) // _MATCHES_FOR_THRESHOLD)]
            others = known.rivals(self.similarity_, matches[:, 0], 1)
        closeness = paired_closeness(self.similarity_, items, np.vstack([matches, others]))
        self.threshold_ = _best_cut(closeness, np.arange(len(closeness)) < len(matches))
        return self

    def calibrate_threshold(self, X: Any, y: Any) -> Self:
        """Set `threshold_` from other pairs, such as held-out ones with the share of matches that you expect."""
        closeness = self._closeness(X)
        if (same := _are_matches(y, len(closeness))).all() or not same.any() or closeness.shape[1] > 1:
            raise InputError("Matcher: calibrate_threshold takes pairs, some that match and some that do not.")
        self.threshold_ = _best_cut(closeness[:, 0], same)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Each pair's score. For a triplet, how much closer its second item is to its first than its third is."""
        closeness = self._closeness(X)
        return closeness[:, 0] - (closeness[:, 1] if closeness.shape[1] > 1 else self.threshold_)

    def predict(self, X: Any) -> np.ndarray:
        is_match = self.decision_function(X) > 0
        return self.classes_[is_match.astype(int)]

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The share of pairs that are classified rightly, or of triplets that are in order. With no y, all match."""
        is_match = self.decision_function(X) > 0
        return float(np.average(is_match == _are_matches(y, len(is_match)), weights=sample_weight))

    def prepare(self, items: Any) -> Index:
        """A list that `search` takes in place of `items`, so that many searches prepare it once."""
        check_is_fitted(self)
        return prepare(self.similarity_, self._items(_listed("items", items)))

    def search(
        self, queries: Any, items: Any, k: int = 1, progress: Callable[[int], None] | None = None
    ) -> tuple[Floats, Ints]:
        """The scores of each query's k best items, the best first, and their places in `items`.

        The result is that of scoring every item. Of equal scores, the earlier item comes first. A list of under k
        items gives that many columns. `progress` is called with the number of queries that are done.
        """
        require_positive(self, "k", k, integer=True)
        index = items if isinstance(items, Index) else self.prepare(items)
        if index.similarity is not unwrapped(self.similarity_):
            raise InputError("Matcher: the list was prepared by another model or an earlier fit. Prepare it again.")
        closeness, indices = index.search(self._items(_listed("queries", queries)), k, progress)
        return closeness - self.threshold_, indices

    @available_if(lambda self: hasattr(self.similarity, "transform"))
    def transform(self, X: Any) -> Any:
        """Single items, in the space that the similarity has learnt."""
        check_is_fitted(self)
        return self.similarity_.transform(self._items(X))

    def explanation(self, legend: Legend) -> Iterator[str]:
        similarity = unwrapped(self.similarity_)
        if not hasattr(similarity, "priced_edits"):
            yield f"A pair matches if its closeness is above {self.threshold_:.4g}. There are no edit costs to show."
            return
        yield f"A pair matches if the edits from its first item to its second cost under {-self.threshold_:.4g}."
        edits = similarity.priced_edits()
        count = min(legend.top, -(-len(edits) // 2))
        for title, sign in (("cheapest", 1), ("dearest", -1)):
            some = sorted(edits, key=lambda edit: sign * round(edit[0], 3))[:count]
            yield from ["", f"The {count} {title} of {len(edits)} edits:"]
            yield from aligned([["cost", "edit"], *([f"{cost:.3f}", text] for cost, text in some)])
        if getattr(similarity, "context_costs_", None) is not None:
            yield from [
                "",
                "These are the edits that training matches needed. At an item's two ends, their costs differ.",
            ]

    def _learnt(self, known: Constraints) -> Any:
        if hasattr(type(self.similarity), "fit_constraints"):
            return clone(self.similarity, safe=False).fit_constraints(known)
        if not needs_classes(self.similarity):
            fresh = clone(self.similarity, safe=False)
            fresh.fit(known.items, known.entities)
            return fresh
        if any(name.endswith("_") for name in vars(self.similarity)):
            return deepcopy(self.similarity)
        raise InputError(
            f"Matcher: {type(self.similarity).__name__} learns from classes, and not from pairs. Fit it on labelled "
            "items first, or choose GESL, StochasticEdit, ITML or LMNN."
        )

    def _closeness(self, X: Any) -> Floats:
        """A row for each pair or triplet, with the closeness of its first item to each of the others."""
        check_is_fitted(self)
        flat, size = unzipped("Matcher", X)
        rows = np.arange(len(flat)).reshape(-1, size)
        pairs = np.column_stack([np.repeat(rows[:, 0], size - 1), rows[:, 1:].ravel()])
        return paired_closeness(self.similarity_, self._items(flat), pairs).reshape(len(rows), -1)

    def _items(self, X: Any, *, fitting: bool = False) -> np.ndarray:
        return kind_named(self.kind_).check(self, X, fitting=fitting)

    def _check_parameters(self) -> None:
        if isinstance(self.similarity, type) or not hasattr(self.similarity, "pairwise"):
            raise InputError(f"Matcher: {self.similarity!r:.60} is no similarity. Give one such as GESL() or ITML().")
        if hasattr(self.similarity, "_check_parameters"):
            self.similarity._check_parameters()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = tags.input_tags.string = True
        tags.target_tags.required = False
        return tags


def _listed(name: str, X: Any, *, may_be_empty: bool = False) -> Any:
    X = as_pandas(X)
    if isinstance(X, str) or not np.iterable(X):
        raise InputError(f"Matcher: {name} is a single {type(X).__name__}. Put it in a list.")
    if isinstance(X, Mapping):
        raise InputError(f"Matcher: {name} is a {type(X).__name__}. Give a list of its keys or of its values.")
    is_table = len(getattr(X, "columns", ())) > 1
    X = X.to_numpy() if hasattr(X, "to_numpy") else X if hasattr(X, "shape") else list(X)
    if is_table and any(isinstance(cell, str) for cell in X[:1].flat):
        raise InputError(f"Matcher: {name} has {X.shape[1]} columns. Pass the one that holds the strings.")
    if not (len(X) or may_be_empty):
        raise InputError(f"Matcher: {name} is empty. Give at least one item.")
    return X[:, 0] if getattr(X, "shape", ())[1:] == (1,) and X.dtype.kind in "OU" else X


def _are_matches(y: Any, n_pairs: int) -> Bools:
    labels = np.ones(n_pairs) if y is None else np.asarray(as_pandas(y))
    if labels.shape != (n_pairs,):
        raise InputError(f"Matcher: there are {n_pairs} pairs, and y has shape {labels.shape}. Give one label a pair.")
    if not ((values := set(labels.tolist())) <= {0, 1} or values <= {-1, 1}):
        shown = ", ".join(sorted(map(repr, values))[:4])
        raise InputError(f"Matcher: y holds {shown}. Give 1 for a match, and either 0 or −1 for a non-match.")
    return labels == 1


def _best_cut(closeness: Floats, same: Bools) -> float:
    """Midway between the two neighbouring values that part most pairs rightly."""
    finite = closeness[np.isfinite(closeness)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    values, codes = np.unique(closeness.clip(low - 1, high + 1), return_inverse=True)
    ends = np.concatenate([[values[0] - 1], values, [values[-1] + 1]])
    at = int(np.append(0, np.cumsum(np.bincount(codes, np.where(same, -1, 1)))).argmax())
    return float(ends[at] + ends[at + 1]) / 2
