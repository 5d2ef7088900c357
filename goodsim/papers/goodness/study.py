"""The ε(γ) curve of a similarity on test points, before and after learning."""

from collections.abc import Iterator
from typing import ClassVar, Self

import numpy as np
from pydantic import model_validator

from goodsim import theory
from goodsim.protocol.estimators import check_method
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import prepare
from goodsim.protocol.records import Record
from goodsim.protocol.scoring import score
from goodsim.protocol.search import search
from goodsim.protocol.splitting.splits import make_split
from goodsim.protocol.studies import Procedure, StudyRun, status_of

_GAMMAS = np.linspace(0, 0.6, 61)


class Goodness(Procedure):
    """Each similarity is tuned for the linear classifier, and divided into [−1, 1] as that classifier does."""

    takes: ClassVar = ("vectors", "strings", "trees")
    similarities: dict[str, Method]

    @model_validator(mode="after")
    def _methods_can_be_built(self) -> Self:
        for name, method in self.similarities.items():
            check_method(name, method)
        return self

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        prepared = prepare(job.examples, make_split(job.examples, job.policy, seed), seed)
        test = prepared.test
        for name, method in self.similarities.items():
            linear = method.model_copy(update={"classifiers": ["linear"]})
            pipeline = search(linear, prepared.training, solver=job.solver)
            choice, training = pipeline.choice_, pipeline.choice_.learning.classifier
            K = choice.similarity.pairwise(score(pipeline, test).answers.X, training.spaces[choice.space])
            K = K / choice.model.scale_
            margins = {
                "bellet": theory.margins(K, test.y, training.y),
                "balcan": theory.class_gaps(K, test.y, training.y),
            }
            if choice.n_landmarks:
                found = theory.reasonable_set(choice.model)
                margins["program"] = theory.margins(K[:, found.indices], test.y, found.labels, found.weights)
            for definition, values in margins.items():
                curve = {"gamma": _GAMMAS.round(3), "epsilon": theory.goodness_curve(values, _GAMMAS).round(3)}
                yield {
                    "method": name,
                    "setting": definition,
                    "curve": method.label or name,
                    "n_train": len(training),
                    "n_test": len(test),
                    "accuracy": float(np.mean(values > 0)),
                    "n_landmarks": choice.n_landmarks if definition == "program" else len(training),
                    "status": status_of(choice.model, choice.similarity),
                    "parameters": choice.parameters,
                    "details": {"goodness": {key: array.tolist() for key, array in curve.items()}},
                }
