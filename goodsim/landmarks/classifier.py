"""Classifiers made of a few learned landmarks."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import ClassifierMixin

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.explanations import COMMONEST, Legend
from goodsim.landmarks.base import LIGHTEST, LandmarkModel
from goodsim.landmarks.family import Wording
from goodsim.landmarks.goals import CLASSES
from goodsim.landmarks.progress import Progress
from goodsim.landmarks.search import MOST_ROWS
from goodsim.support.arrays import Bools, Floats
from goodsim.support.validation import encode_labels, require_choice
from goodsim.support.weights import row_weights


class Classifying(ClassifierMixin, LandmarkModel):
    _goal = CLASSES
    class_weight: Any

    def predict(self, X: Any) -> np.ndarray:
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: Any) -> Floats:
        return softmax(self._scores(X), axis=1)

    def decision_function(self, X: Any) -> Floats:
        """For two classes, the log odds of the second. For more, a score for each, whose softmax is its probability."""
        return self._as_decisions(self._scores(X))

    def contributions(self, X: Any) -> Floats:
        """Each landmark's term in each row's score: rows × landmarks, and × classes if there are more than two.

        Their sum over the landmarks, plus `intercept_`, is `decision_function(X)`.
        """
        terms = self.similarities(X)[:, :, None] * self.coef_.T
        return terms[:, :, 0] if len(self.classes_) == 2 else terms

    def explanation(self, legend: Legend) -> Iterator[str]:
        if not legend.prototypes:
            yield f"No landmark tells the classes apart, so the model predicts {COMMONEST}."
            return
        yield from self.fitted_.overview("the log odds", 1.0, legend.top)
        weights = [f"{one.weight:.3g}" for one in legend.prototypes]
        wording = Wording("class", "classes", "the log odds of its class", weights, self.classes_.tolist())
        yield from self.fitted_.explanation(wording, legend)

    def _weigh(self, y: Any, n_rows: int, sample_weight: Any) -> tuple[Floats, Floats, Bools]:
        self.classes_, codes = encode_labels(self, y, n_rows)
        weights = row_weights(self, self.classes_, codes, self.class_weight, sample_weight)
        weights = np.ones(len(codes)) if weights is None else weights / weights.max()
        kept = weights > LIGHTEST
        targets = np.zeros((kept.sum(), len(self.classes_)), np.float32)
        targets[np.arange(len(targets)), codes[kept]] = weights[kept] / weights[kept].mean()
        return weights, targets, kept

    def _keep_weights(self, weights: Floats, bias: Floats) -> None:
        self.coef_ = np.atleast_2d(self._as_decisions(weights).T)
        self.intercept_ = self._as_decisions(bias[None]).ravel()

    def _as_decisions(self, scores: Floats) -> Floats:
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def _sides(self) -> tuple[list[Any], float]:
        return self.classes_.tolist(), 1.0


class LandmarkClassifier(Classifying):
    """A softmax over Gaussian similarities to a few landmarks, whose places and widths are learned with the weights.

    X is a table as it comes: unscaled numbers, gaps, and in a data frame also categories, text and booleans.
    Or X holds strings, token lists, trees or series. The landmarks are then pieces of those, or whole ones.
    `LandmarkClassifierCV` chooses the parameters, and is usually the better choice.

    Parameters
    ----------
    n_landmarks : the most landmarks; a prediction costs one similarity for each.
    sharpness : how narrow the similarities start. At 1, two typical rows have a similarity of about exp(−2).
    pull : the penalty that holds landmarks and widths near their start. Less fits the training rows more closely.
    ridge : the penalty on the weights, as a multiple of `pull`. For pieces it is a multiple of 100, and `sharpness`,
        `pull` and `max_iter` play no part.
    max_iter : the most L-BFGS steps at the final `pull`. A few steps at each of some larger pulls come first.
    family : the sort of landmark: "wide" or "short" for tables, "pieces", "whole" or "both" for the other kinds, or
        the import string of a `Family` of your own. "auto" is "wide" or "pieces". Of the above, "short", "whole" and
        "both" take only `n_landmarks`. The last two choose a similarity on held-out rows, and keep training rows.
    kind : what X holds: "vectors" (a table), "strings" (or token lists), "trees" or "series". With "auto", a data
        frame, a 2-D array and a plain list of equally long rows are tables. Else the items decide: rows of text or
        whole numbers are token lists, and rows of floats and 2-D items are series.
    both_strands : whether pieces of DNA also match as their reverse complement. None is False.
    class_weight : None, "balanced", or a weight for each label.
    random_state : seeds the choice of starting rows, or of the pieces to try.

    Attributes
    ----------
    landmarks_ : landmarks × columns, in the units of X. They are learned points, and may lie outside the data.
        For short landmarks, a list of their conditions in words.
        For other kinds, a list of training items, or of pieces: a `Motif`, `Subtree` or `Shapelet` prints readably.
    n_landmarks_ : their number: `n_landmarks`, or fewer if the rows or the useful pieces run out.
    family_, kind_ : the family that was fitted, and what X was taken for.
    mean_effects_, expected_value_ : for tables, each column's mean effect, and the start of `shapley_values`.
    attention_ : for tables, landmarks × columns; each column's share in each landmark's effect. Each row sums to 1.
    coef_, intercept_ : `decision_function` is `similarities(X) @ coef_.T + intercept_`.
    convergence_ : the problem is not convex, so its gap is NaN, and `converged` says that the objective is finite and
        had levelled off: its last five steps gained at most 1%. If it is False, raise `max_iter`.

    Examples
    --------
    >>> words = ["walking", "singing", "reading", "parler", "chanter", "manger"]
    >>> model = LandmarkClassifier(2).fit(words, ["en"] * 3 + ["fr"] * 3)
    >>> model.predict(["talking", "danser"]).tolist()
    ['en', 'fr']

    References
    ----------
    Gupta et al., "ProtoNN: compressed and accurate kNN for resource-scarce devices", ICML 2017.
    Demontis, Melis, Biggio, Fumera and Roli, "Super-sparse learning in similarity spaces", arXiv:1712.06131.
    Burges, "Simplified support vector decision rules", ICML 1996.
    Ye and Keogh, "Time series shapelets: a new primitive for data mining", KDD 2009.
    """

    def __init__(
        self,
        n_landmarks: int = 20,
        *,
        sharpness: float = 1.0,
        pull: float = 3.0,
        ridge: float = 0.03,
        max_iter: int = CLASSES.last_steps,
        family: str = "auto",
        kind: str = "auto",
        both_strands: bool | None = None,
        class_weight: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.n_landmarks = n_landmarks
        self.sharpness = sharpness
        self.pull = pull
        self.ridge = ridge
        self.max_iter = max_iter
        self.family = family
        self.kind = kind
        self.both_strands = both_strands
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        columns: ColumnEncoder | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Only the ratios of the weights matter. `progress` is called with the share done, rising to 1.

        `columns` is for an X that is encoded already, as the commands give it: it is the encoder that made X.
        """
        self._fit_as_set(X, y, sample_weight, columns, progress)
        return self


class LandmarkClassifierCV(Classifying):
    """A `LandmarkClassifier` whose parameters are chosen by the Brier loss on held-out thirds of the rows.

    Parameters
    ----------
    n_landmarks : the most landmarks. With None, their number is chosen too: a smaller model is kept only if its
        held-out loss is surely within 0.3% of the best.
    teach : on up to 4,000 rows, wide landmarks finish by imitating a blend of the search's models and a kernel ridge
        classifier, on the training rows and on made-up rows near them. The teacher is not kept.
    family, kind : the sort of landmark and what X holds, as in `LandmarkClassifier`. Here "auto" tries each family
        that takes the data, and keeps the most readable one whose held-out loss is within 1% of the best.
    both_strands : whether pieces of DNA also match as their reverse complement. With None, strings of A, C, G and T
        are tried both ways.
    class_weight : None, "balanced", or a weight for each label. The choice is weighted too.
    n_jobs : the threads of a fit, or -1 for one a core. The model is the same with any number.
    random_state : seeds the folds, the starting rows, the made-up rows and the pieces to try.

    Attributes
    ----------
    best_params_ : the chosen `family` and `n_landmarks`, for a `LandmarkClassifier`. Wide landmarks add `ridge`,
        `sharpness`, `pull` and `max_iter`, and pieces add `ridge` and `both_strands`.
    cv_results_ : lists of the parameters tried, and of their "brier" loss on the held-out rows. Each size and sharpness
        is there with its best pull, and each number of pieces with its best ridge.
    taught_ : whether the model is the teacher's pupil.
    landmarks_, n_landmarks_, family_, kind_, coef_, intercept_, and the rest : as in `LandmarkClassifier`.

    Examples
    --------
    >>> X = [[row % 10, row // 10] for row in range(100)]
    >>> model = LandmarkClassifierCV(2).fit(X, ["in" if 2 < x < 7 else "out" for x, _ in X])
    >>> model.predict([[4.5, 3], [9, 3]]).tolist()
    ['in', 'out']

    References
    ----------
    Buciluă, Caruana and Niculescu-Mizil, "Model compression", KDD 2006.
    """

    def __init__(
        self,
        n_landmarks: int | None = None,
        *,
        teach: bool = True,
        family: str = "auto",
        kind: str = "auto",
        both_strands: bool | None = None,
        class_weight: Any = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.n_landmarks = n_landmarks
        self.teach = teach
        self.family = family
        self.kind = kind
        self.both_strands = both_strands
        self.class_weight = class_weight
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        groups: Any = None,
        columns: ColumnEncoder | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Rows with equal `groups`, or else copies, stay in one fold. The rest is as in `LandmarkClassifier`."""
        require_choice(self, "teach", self.teach, (True, False))
        self._tune(X, y, sample_weight, groups, columns, progress, MOST_ROWS, "brier")
        return self

    @property
    def taught_(self) -> bool:
        return self.fitted_.taught
