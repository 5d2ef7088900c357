"""The ε(γ) curve of a similarity on test points, before and after learning."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from goodsim import theory
from goodsim.papers.shared import Methods, main_split, tuned_linear
from goodsim.protocol.records import Record
from goodsim.protocol.scoring import score
from goodsim.protocol.studies import Procedure, StudyRun, status_of

_GAMMAS = np.linspace(0, 0.6, 61)


class Goodness(Procedure):
    """Each similarity is tuned for the linear classifier, and divided into [−1, 1] as that classifier does."""

    takes: ClassVar = ("vectors", "strings", "trees")
    similarities: Methods

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        prepared = main_split(job, seed)
        test = prepared.test
        for name, method in self.similarities.items():
            pipeline = tuned_linear(method, prepared, job.solver)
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
