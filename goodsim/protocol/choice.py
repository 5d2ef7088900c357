"""A model, and the point of the search that it came from."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from goodsim.protocol.estimators import has_converged
from goodsim.protocol.predictors import Predictor
from goodsim.protocol.rows import LearningRows
from goodsim.protocol.thresholds import Threshold, deciding
from goodsim.similarities.base import learns_from_labels
from goodsim.support.arrays import Ints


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
