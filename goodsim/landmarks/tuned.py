"""The landmark classifier that chooses its own parameters."""

import math
from dataclasses import replace
from typing import Any, Self

from goodsim.landmarks import teacher
from goodsim.landmarks.classifying import Classifying
from goodsim.landmarks.goals import CLASSES
from goodsim.landmarks.progress import Progress, between
from goodsim.landmarks.search import MOST_ROWS, Folds, Trial, best_of
from goodsim.landmarks.self_tuning import SelfTuning
from goodsim.landmarks.training import Trained, train
from goodsim.support.validation import require_choice


class LandmarkClassifierCV(Classifying, SelfTuning):
    """A `LandmarkClassifier` whose parameters are chosen by the Brier loss on held-out thirds of the rows.

    Parameters
    ----------
    n_landmarks : the most landmarks. With None, their number doubles from one a class, up to 512, and the smallest
        model within one standard error of the best is kept. Pieces grow from one up to 100, or 20 a class.
    teach : on tables of up to 4,000 rows, finish by imitating a blend of the search's models and a kernel ridge
        classifier, on the training rows and on made-up rows near them. The teacher is not kept.
    kind : what X holds, as in `LandmarkClassifier`.
    both_strands : whether pieces of DNA also match as their reverse complement. With None, strings of A, C, G and T
        are tried both ways.
    class_weight : None, "balanced", or a weight for each label. The choice is weighted too.
    random_state : seeds the folds, the starting rows, the made-up rows and the pieces to try.

    Attributes
    ----------
    best_params_ : the chosen `n_landmarks`, `sharpness`, `ridge`, `pull` and `max_iter`, for a `LandmarkClassifier`.
        For pieces, `n_landmarks`, `ridge` and `both_strands`.
    cv_results_ : lists of the first four and of "brier", with the best pull of each size and sharpness tried.
        For pieces, those three and "brier", with the best ridge of each size.
    taught_ : whether the model is the teacher's pupil.
    landmarks_, n_landmarks_, kind_, attention_, coef_, intercept_, convergence_ : as in `LandmarkClassifier`.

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

    _reported_loss = "brier"
    taught_ = False  # only a table has a teacher

    def __init__(
        self,
        n_landmarks: int | None = None,
        *,
        teach: bool = True,
        kind: str = "auto",
        both_strands: bool | None = None,
        class_weight: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.n_landmarks = n_landmarks
        self.teach = teach
        self.kind = kind
        self.both_strands = both_strands
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None, progress: Progress | None = None
    ) -> Self:
        """Rows with equal `groups` stay in one fold. `progress` is called with the share done, rising to 1."""
        require_choice(self, "teach", self.teach, (True, False))
        self._search(X, y, sample_weight, groups, progress, MOST_ROWS)
        return self

    def _finish(self, folds: Folds, trials: list[Trial], seed: int, progress: Progress) -> tuple[Trained, int]:
        is_small = len(folds.rows) <= teacher.MOST_ROWS
        # A small table overfits in more steps than were validated.
        steps = CLASSES.steps if is_small else CLASSES.last_steps
        teaches = self.teach and is_small
        refitted = 0.4 if teaches else 1.0
        trained = train(
            folds.rows, folds.targets, best_of(trials).settings, seed, steps, between(progress, 0, refitted)
        )
        if is_small:  # stopping there is the regularisation that validation chose, however fast the loss still falls
            report = trained.convergence
            trained = replace(trained, convergence=replace(report, converged=math.isfinite(report.objective)))
        pupil = teacher.taught(trained, folds, trials, seed, between(progress, refitted, 1)) if teaches else None
        self.taught_ = pupil is not None
        return pupil or trained, steps
