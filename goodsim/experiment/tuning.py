"""Choose a method's parameters on validation, and fit the chosen model. No test row reaches this file."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from goodsim.classifiers.neighbors import NeighborsClassifier
from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.experiment.config import Method
from goodsim.experiment.methods import build, is_similarity
from goodsim.experiment.records import OWN_CLASSIFIER
from goodsim.experiment.stages import Part, Stage, Training
from goodsim.similarities.base import Fitted
from goodsim.support.errors import InputError
from goodsim.support.reuse import shared_work


@dataclass
class Choice:
    """A fitted model, and the candidate that it came from."""

    model: BaseEstimator
    space: str
    point: dict[str, Any]
    validation_accuracy: float
    similarity: Any = None

    @property
    def n_landmarks(self) -> int | None:
        return len(self.model.landmark_indices_) if hasattr(self.model, "landmark_indices_") else None

    def kernel_evaluations(self, stage: Stage) -> int | None:
        """For one prediction, those of the KPCA projection included."""
        projection = stage.kernel_rows if self.space.startswith("kpca") else 0
        return None if self.n_landmarks is None else self.n_landmarks + projection

    @property
    def parameters(self) -> dict[str, Any]:
        return {"space": self.space, **self.point} | ({"lam": self.model.lam} if hasattr(self.model, "lam") else {})


@dataclass
class Tuner:
    method: Method
    seed: int
    solver: str = "fast"
    unconverged_fits: int = field(default=0, init=False)
    _most_evaluations: float = field(default=np.inf, init=False)

    def fit(self, training: Training) -> dict[str, Choice]:
        """The model that validation chooses, for each classifier."""
        self._most_evaluations = self._budget(training)
        whole = training.tuning.pooled() if self.method.pool_rows else training.tuning
        stage, validation = whole.head(self.method.tuning_rows), training.validation
        contenders: dict[str, list[Choice]] = {}
        with shared_work():
            for classifier, candidate in self._candidates(stage, validation):
                contenders[classifier] = self._near_best([*contenders.get(classifier, []), candidate], len(validation))
        if self.method.budget and "linear" not in contenders:
            raise InputError(
                f"budget: no linear classifier costs {self._most_evaluations:g} kernel evaluations or fewer. "
                "Raise its share, add a larger λ to lams, or use a space without KPCA."
            )
        # The sparsest contender, then the first in the grid.
        best = {
            name: min(choices, key=lambda choice: _rank(choice, training.final, self.method.selection))
            for name, choices in contenders.items()
        }
        if training.final is training.tuning and stage is whole:
            return best
        refitted: dict[str, Any] = {}
        final = whole if training.final is training.tuning else training.final
        return {name: self._refit(name, choice, final, refitted) for name, choice in best.items()}

    def path(self, choice: Choice, stage: Stage) -> Iterator[Choice]:
        """The chosen similarity's linear classifier at each λ, from the largest down."""
        part = (stage.pooled() if self.method.pool_rows else stage).classifier
        for model in self._path(choice.similarity, part, choice.space, self.method.lams):
            yield replace(choice, model=model)

    def _budget(self, training: Training) -> float:
        if self.method.budget is None:
            return np.inf
        choices = Tuner(self.method.budget.of, self.seed, self.solver).fit(training)
        cost = (choices.get("linear") or next(iter(choices.values()))).kernel_evaluations(training.final)
        if cost is None:
            raise InputError("budget: the rival has no landmarks to count. Give goodsim.classifiers.svm:RbfSVM.")
        return self.method.budget.share * cost

    def _is_affordable(self, choice: Choice, stage: Stage) -> bool:
        return (choice.kernel_evaluations(stage) or 0) <= self._most_evaluations

    def _near_best(self, choices: list[Choice], n_validation: int) -> list[Choice]:
        top = max(choice.validation_accuracy for choice in choices)
        slack = 0 if self.method.selection == "best" else np.sqrt(top * (1 - top) / n_validation)
        return [choice for choice in choices if choice.validation_accuracy >= top - slack]

    def _candidates(self, stage: Stage, validation: Part) -> Iterator[tuple[str, Choice]]:
        spaces = self.method.spaces if len(validation.spaces) > 1 else ["raw"]
        for point in self.method.points():
            for space in spaces:
                estimator = self._fit_estimator(point, space, stage)
                if not is_similarity(estimator):
                    yield OWN_CLASSIFIER, Choice(estimator, space, point, _accuracy(estimator, validation, space))
                    continue
                if "knn" in self.method.classifiers:
                    model = self._neighbors(estimator, stage.classifier, space)
                    yield "knn", Choice(model, space, point, _accuracy(model, validation, space), estimator)
                if "linear" in self.method.classifiers:
                    record, stalled = -1.0, 0
                    for model in self._path(estimator, stage.classifier, space, self.method.lams):
                        accuracy = _accuracy(model, validation, space)
                        if not self._is_affordable(
                            candidate := Choice(model, space, point, accuracy, estimator), stage
                        ):
                            break
                        yield "linear", candidate
                        # A full-rank map grows dense and slow at small λ, so its path ends when it stops gaining.
                        if len(model.landmark_indices_) and not model.is_low_rank_:
                            record, stalled = max(record, accuracy), 0 if accuracy > record else stalled + 1
                        if stalled == self.method.patience:
                            break

    def _refit(self, classifier: str, choice: Choice, stage: Stage, refitted: dict[str, Any]) -> Choice:
        key = repr((choice.point, choice.space))
        if key not in refitted:
            refitted[key] = self._fit_estimator(choice.point, choice.space, stage)
        model = estimator = refitted[key]
        if classifier == "knn":
            model = self._neighbors(estimator, stage.classifier, choice.space)
        elif classifier == "linear":
            # λ may lie just where the model turns empty. If the refit crosses that line, take the next λ.
            lams = [lam for lam in self.method.lams if lam <= choice.model.lam]
            for model in self._path(estimator, stage.classifier, choice.space, lams):
                if len(model.landmark_indices_) or not choice.n_landmarks:
                    break
            # More rows can take more landmarks. If they break the budget, go back up the path.
            for lam in sorted(lam for lam in self.method.lams if lam > model.lam):
                if self._is_affordable(replace(choice, model=model), stage):
                    break
                model = next(self._path(estimator, stage.classifier, choice.space, [lam]))
        similarity = None if classifier == OWN_CLASSIFIER else estimator
        return Choice(model, choice.space, choice.point, choice.validation_accuracy, similarity)

    def _fit_estimator(self, point: dict[str, Any], space: str, stage: Stage) -> Any:
        estimator = build(self.method, point, self.seed, self.solver)
        part = (stage if is_similarity(estimator) else stage.pooled()).similarity
        estimator.fit(part.spaces[space], part.y)
        return self._counted(estimator)

    def _neighbors(self, similarity: Any, part: Part, space: str) -> NeighborsClassifier:
        return NeighborsClassifier(Fitted(similarity), self.method.n_neighbors).fit(part.spaces[space], part.y)

    def _path(self, similarity: Any, part: Part, space: str, lams: list[float]) -> Iterator[SparseLinearClassifier]:
        template = SparseLinearClassifier(
            Fitted(similarity), landmarks=self.method.landmarks, solver=self.solver, random_state=self.seed
        )
        return map(self._counted, template.path(part.spaces[space], part.y, sorted(lams, reverse=True)))

    def _counted(self, estimator: Any) -> Any:
        self.unconverged_fits += not has_converged(estimator)
        return estimator


def has_converged(estimator: Any) -> bool:
    return getattr(getattr(estimator, "convergence_", None), "converged", True)


def _rank(choice: Choice, stage: Stage, selection: str) -> tuple[int, float]:
    if choice.n_landmarks is None:
        return 0, 0.0
    cost = choice.n_landmarks if selection == "best" else choice.kernel_evaluations(stage)
    return cost or 0, -choice.validation_accuracy


def _accuracy(model: Any, part: Part, space: str) -> float:
    return float(np.mean(model.predict(part.spaces[space]) == part.y))
