"""Which of the validated candidates wins."""

import math
from dataclasses import dataclass, field

import numpy as np
from scipy import special

from goodsim.protocol.choice import Choice
from goodsim.protocol.rows import LearningRows
from goodsim.protocol.scores import Score
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError

_CLEARLY = 0.01


@dataclass
class Selection:
    """Keeps only the candidates that may still win, since each holds a fitted similarity."""

    rule: str
    score: Score
    n_validation: float
    n_offered: int = 0
    _contenders: list[Choice] = field(default_factory=list)
    _unscored: Choice | None = None

    def offer(self, candidate: Choice) -> None:
        self.n_offered += 1
        if math.isnan(candidate.validation_score):
            self._unscored = candidate
            return
        choices = [*self._contenders, candidate]
        top = max(choices, key=lambda choice: choice.validation_score)
        least = top.validation_score - (0 if self.rule == "best" else self._standard_error(top))
        self._contenders = [choice for choice in choices if choice.validation_score >= least]

    def best(self, final: LearningRows) -> Choice | None:
        """The sparsest contender, then the first in the grid. A lone candidate needs no score."""

        def rank(choice: Choice) -> tuple[int, float]:
            if choice.n_landmarks is None:
                return 0, 0.0
            projection = 0 if self.rule == "best" else final.spaces.cost(choice.space)
            return choice.n_landmarks + projection, -choice.validation_score

        return min(self._contenders, key=rank, default=self._unscored if self.n_offered == 1 else None)

    def _standard_error(self, top: Choice) -> float:
        if self.score.is_share:
            return math.sqrt(top.validation_score * (1 - top.validation_score) / self.n_validation)
        if len(top.fold_scores) < 2:
            raise InputError(f"selection: one hold-out gives {self.score.name} no standard error. Set inner_folds.")
        return float(np.std(top.fold_scores, ddof=1) / math.sqrt(len(top.fold_scores)))


def is_clearly_worse(losses: Floats, others: Floats) -> bool:
    """By the one-sided sign test on the same rows, at the 1% level."""
    worse, better = int(np.sum(losses > others)), int(np.sum(losses < others))
    return worse > better and special.bdtr(better, worse + better, 0.5) < _CLEARLY
