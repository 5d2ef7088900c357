"""A classifier made of a few learned landmarks."""

from typing import Any, Self

from goodsim.landmarks.classifying import Classifying
from goodsim.landmarks.goals import CLASSES
from goodsim.landmarks.progress import Progress


class LandmarkClassifier(Classifying):
    """A softmax over Gaussian similarities to a few landmarks, whose places and widths are learned with the weights.

    X is a table as it comes: unscaled numbers, gaps, and in a data frame also categories, text and booleans.
    Or X holds strings, token lists, trees or series. The landmarks are then pieces of those, chosen greedily.
    `LandmarkClassifierCV` chooses the parameters, and is usually the better choice.

    Parameters
    ----------
    n_landmarks : the most landmarks; a prediction costs one similarity for each.
    sharpness : how narrow the similarities start. At 1, two typical rows have a similarity of about exp(−2).
    pull : the penalty that holds landmarks and widths near their start. Less fits the training rows more closely.
    ridge : the penalty on the weights, as a multiple of `pull`. For pieces it is a multiple of 100, and `sharpness`,
        `pull` and `max_iter` play no part.
    max_iter : the most L-BFGS steps at the final `pull`. A few steps at each of some larger pulls come first.
    kind : what X holds: "vectors" (a table), "strings" (or token lists), "trees" or "series". With "auto", a data
        frame, a 2-D array and a plain list of equally long rows are tables. Else the items decide: rows of text or
        whole numbers are token lists, and rows of floats and 2-D items are series.
    both_strands : whether pieces of DNA also match as their reverse complement. None is False.
    class_weight : None, "balanced", or a weight for each label.
    random_state : seeds the choice of starting rows, or of the pieces to try.

    Attributes
    ----------
    landmarks_ : landmarks × columns, in the units of X. They are learned points, and may lie outside the data.
        For other kinds, a list of pieces, each a `Motif`, `Subtree` or `Shapelet`, which prints readably.
    n_landmarks_ : their number: `n_landmarks`, or fewer if the rows or the useful pieces run out.
    kind_ : what X was taken for.
    attention_ : for tables, landmarks × columns; how much each column counts in each similarity. Each row sums to 1.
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
        self.kind = kind
        self.both_strands = both_strands
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, progress: Progress | None = None) -> Self:
        """Only the ratios of the weights matter. `progress` is called with the share done, rising to 1."""
        return self._fit_as_set(X, y, sample_weight, progress)
