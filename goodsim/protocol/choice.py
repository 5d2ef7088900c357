"""A model with the point of the search that it came from, and which of the validated ones wins."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import special
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from goodsim.protocol.estimators import has_converged
from goodsim.protocol.predictors import Predictor
from goodsim.protocol.rows import LearningRows
from goodsim.protocol.scores import Score
from goodsim.protocol.thresholds import Threshold, deciding
from goodsim.similarities.base import learns_from_labels
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError

_CLEARLY = 0.01


@dataclass(frozen=True)
class Choice:
    model: Any
    #: None if the model is a plain classifier.
    similarity: Any
    space: str
    point: dict[str, Any]
    predictor: Predictor
    learning: LearningRows
    #: The first metric on the validation rows, in each fold.
    fold_scores: tuple[float, ...] = ()
    validation_score: float = float("nan")
    #: What was fitted again after the choice: "all", "classifier" or "nothing".
    refitted: str = "nothing"
    #: The columns that the space knows, if it was fitted on rows that lack some categories of the training rows.
    columns: Ints | None = None
    #: Where the pipeline cuts the model's scores, if not where the model itself does.
    threshold: Threshold | None = None

    @property
    def n_landmarks(self) -> int | None:
        return self.predictor.cost(self.model)

    @property
    def kernel_evaluations(self) -> int | None:
        """For one prediction, those of the KPCA projection included."""
        return None if self.n_landmarks is None else self.n_landmarks + self.learning.spaces.cost(self.space)

    @property
    def n_train(self) -> int:
        """The rows whose labels the model has learnt from."""
        is_fixed = self.similarity is not None and not learns_from_labels(self.similarity)
        return len(self.learning.classifier) if is_fixed else self.learning.n_rows

    @property
    def parameters(self) -> dict[str, Any]:
        cut = {"threshold": self.threshold.value} if self.threshold else {}
        return {"space": self.space, **self.point, **self.predictor.parameters(self.model), **cut}

    @property
    def has_converged(self) -> bool:
        return has_converged(self.model) and has_converged(self.similarity)

    def transformers(self) -> list[tuple[str, Any]]:
        steps = [("space", self.learning.spaces.transformer(self.space))]
        if self.columns is not None:
            steps.insert(0, ("columns", FunctionTransformer(np.take, kw_args={"indices": self.columns, "axis": 1})))
        return steps

    def pipeline(self) -> "TunedPipeline":
        pipeline = TunedPipeline([*self.transformers(), ("model", deciding(self.model, self.threshold))])
        pipeline.choice_ = self
        return pipeline


class TunedPipeline(Pipeline):
    """The fitted space and model, which take rows as they were read. `choice_` says how they were chosen."""

    choice_: Choice

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves out `choice_`, which holds the training rows."""
        return {name: value for name, value in super().__getstate__().items() if name != "choice_"}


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
