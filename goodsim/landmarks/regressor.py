"""Regressors made of a few learned landmarks."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.explanations import Legend
from goodsim.landmarks.base import LIGHTEST, LandmarkModel
from goodsim.landmarks.family import Wording
from goodsim.landmarks.goals import NUMBERS
from goodsim.landmarks.progress import Progress
from goodsim.landmarks.search import MOST_ROWS
from goodsim.support.arrays import Bools, Floats
from goodsim.support.figures import figure
from goodsim.support.targets import mean_and_scale, numeric_targets
from goodsim.support.validation import require_positive
from goodsim.support.weights import sample_weights

_SIDES = ("higher", "lower")


class Regressing(RegressorMixin, LandmarkModel):
    _goal = NUMBERS

    def predict(self, X: Any) -> Floats:
        standardised = self._scores(X)[:, 0]
        return self.target_mean_ + self.target_scale_ * standardised

    def contributions(self, X: Any) -> Floats:
        """Each landmark's term in each row's prediction. A row's sum, plus `intercept_`, is `predict(X)`."""
        return self.similarities(X) * self.coef_

    def explanation(self, legend: Legend) -> Iterator[str]:
        start = figure(self.intercept_, 6)
        if not legend.prototypes:
            yield f"No landmark lowers the error, so the model predicts {start} for every row."
            return
        yield from self.fitted_.overview("the prediction", self.target_scale_, legend.top)
        if not self.fitted_.states_its_formula:
            yield f'A prediction is {start} + Σ weight × similarity. Its side is "higher" or "lower" than the mean.'
        weights = [f"{weight:+.4g}" for weight in self.coef_]
        yield from self.fitted_.explanation(Wording("side", "sides", "the prediction", weights), legend)

    def _weigh(self, y: Any, n_rows: int, sample_weight: Any) -> tuple[Floats, Floats, Bools]:
        y, weights = numeric_targets(self, y, n_rows), sample_weights(self, sample_weight, n_rows)
        kept = (weights := weights / weights.max()) > LIGHTEST
        self.target_mean_, self.target_scale_ = mean_and_scale(y[kept], weights[kept])
        standardised = (y[kept] - self.target_mean_) / self.target_scale_
        targets = np.column_stack([standardised, 1 - standardised]) * (weights[kept] / weights[kept].mean())[:, None]
        return weights, targets.astype(np.float32), kept

    def _keep_weights(self, weights: Floats, bias: Floats) -> None:
        self.coef_ = self.target_scale_ * weights[:, 0]
        self.intercept_ = self.target_mean_ + self.target_scale_ * float(bias[0])

    def _sides(self) -> tuple[list[Any], float]:
        return list(_SIDES), self.target_scale_

    def _units(self) -> tuple[float, float]:
        return self.target_mean_, self.target_scale_

    def _side_of(self, y: np.ndarray) -> np.ndarray:
        return np.where(y > self.target_mean_, *_SIDES)


class LandmarkRegressor(Regressing):
    """A weighted sum of similarities to a few learned landmarks, fitted by the squared loss.

    It takes the same X as `LandmarkClassifier`: tables as they come, strings, token lists, trees or series.
    `LandmarkRegressorCV` chooses the parameters, and is usually the better choice.

    Parameters
    ----------
    n_landmarks : the most landmarks; a prediction costs one similarity for each.
    sharpness : how narrow the similarities start. At 1, two typical rows have a similarity of about exp(−2).
    pull : the penalty that holds landmarks and widths near their start. The less noise, the less is needed.
    ridge : the penalty on the weights, as a multiple of `pull`. For pieces it is a multiple of 100, and `sharpness`,
        `pull` and `max_iter` play no part.
    max_iter : the most L-BFGS steps at the final `pull`. Fewer steps at each of some larger pulls come first.
    family, kind : the sort of landmark and what X holds, as in `LandmarkClassifier`.
    both_strands : whether pieces of DNA also match as their reverse complement. None is False.
    random_state : seeds the choice of starting rows, or of the pieces to try.

    Attributes
    ----------
    coef_, intercept_ : `predict` is `similarities(X) @ coef_ + intercept_`, in the units of y. Far from all landmarks
        it tends to `intercept_`, so the model does not carry a trend beyond the data.
    target_mean_, target_scale_ : the mean and standard deviation of y, by which it is standardised for the fit.
    landmarks_, n_landmarks_, family_, kind_, mean_effects_, expected_value_, and the rest : as in `LandmarkClassifier`.

    Examples
    --------
    >>> X = [[step / 10] for step in range(-20, 21)]
    >>> model = LandmarkRegressor(3).fit(X, [10 * x * x for (x,) in X])
    >>> round(model.predict([[1.0]])[0], -1).item()
    10.0

    References
    ----------
    Poggio and Girosi, "Networks for approximation and learning", Proceedings of the IEEE, 1990.
    """

    def __init__(
        self,
        n_landmarks: int = 20,
        *,
        sharpness: float = 0.5,
        pull: float = 0.1,
        ridge: float = 0.1,
        max_iter: int = NUMBERS.last_steps,
        family: str = "auto",
        kind: str = "auto",
        both_strands: bool | None = None,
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


class LandmarkRegressorCV(Regressing):
    """A `LandmarkRegressor` whose parameters are chosen by the squared error on held-out thirds of the rows.

    Parameters
    ----------
    n_landmarks : the most landmarks. With None, their number is chosen as in `LandmarkClassifierCV`.
    tuning_rows : the most rows, drawn at random, that a trial is fitted on. The chosen model is fitted on all.
    family, kind : the sort of landmark and what X holds, as in `LandmarkClassifier`. Here "auto" tries each family
        that takes the data, and keeps the most readable one whose held-out loss is within 1% of the best.
    both_strands : whether pieces of DNA also match as their reverse complement. With None, strings of A, C, G and T
        are tried both ways.
    n_jobs : the threads of a fit, or -1 for one a core. The model is the same with any number.
    random_state : seeds the folds, the starting rows and the pieces to try.

    Attributes
    ----------
    best_params_ : the chosen parameters, for a `LandmarkRegressor`.
    cv_results_ : lists of the parameters tried, and of their "rmse" on the held-out rows, in the units of y.
    landmarks_, n_landmarks_, family_, kind_, coef_, intercept_, and the rest : as in `LandmarkRegressor`.

    Examples
    --------
    >>> words = [stem + end for stem in ("walk", "sing", "read", "talk", "jump") for end in ("", "s", "ing")]
    >>> model = LandmarkRegressorCV(1).fit(words, [50 * word.endswith("king") + 50 * (len(word) > 6) for word in words])
    >>> bool(model.predict(["cooking"]) > model.predict(["cooks"]))
    True

    References
    ----------
    Poggio and Girosi, "Networks for approximation and learning", Proceedings of the IEEE, 1990.
    """

    def __init__(
        self,
        n_landmarks: int | None = None,
        *,
        tuning_rows: int = MOST_ROWS,
        family: str = "auto",
        kind: str = "auto",
        both_strands: bool | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.n_landmarks = n_landmarks
        self.tuning_rows = tuning_rows
        self.family = family
        self.kind = kind
        self.both_strands = both_strands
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
        """Rows with equal `groups`, or else copies, stay in one fold. The rest is as in `LandmarkRegressor`."""
        require_positive(self, "tuning_rows", self.tuning_rows, integer=True)
        self._tune(X, y, sample_weight, groups, columns, progress, max(2, self.tuning_rows * 3 // 2), "rmse")
        # The search's loss counts the error in both shares of a standardised target.
        self.cv_results_["rmse"] = [self.target_scale_ * (loss / 2) ** 0.5 for loss in self.cv_results_["rmse"]]
        return self
