"""Indefinite similarities and the variants of SLLC, on the splits of the main runs."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from goodsim.classifiers.svm import ClippedSVM
from goodsim.papers.certificates.study import sllc_loss
from goodsim.papers.shared import Methods, main_split, scored, tuned_linear
from goodsim.protocol.choice import TunedPipeline
from goodsim.protocol.estimators import build
from goodsim.protocol.method import Method
from goodsim.protocol.parts import PLAIN
from goodsim.protocol.preparation import PreparedSplit
from goodsim.protocol.records import Record
from goodsim.protocol.search import search
from goodsim.protocol.studies import Procedure, StudyRun, status_of
from goodsim.similarities.sllc import SLLC
from goodsim.support.model import SOME


class Indefinite(Procedure):
    """The L1 classifier on each similarity as it is, and an SVM on its clipped matrix. Both search the same grid."""

    takes: ClassVar = ("vectors",)
    methods: Methods
    Cs: Annotated[list[PositiveFloat], SOME] = [0.1, 1, 10, 100]

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        prepared = main_split(job, seed)
        for name, method in self.methods.items():
            yield _record(name, method, "linear", tuned_linear(method, prepared, job.solver), prepared)
            grid = {"similarity": [build(method, point, seed) for point in method.points()], "C": self.Cs}
            svm = Method(estimator=f"{ClippedSVM.__module__}:{ClippedSVM.__name__}", grid=[grid], spaces=method.spaces)
            choice = (pipeline := search(svm, prepared.training)).choice_
            yield _record(name, method, PLAIN, pipeline, prepared) | {
                "parameters": choice.parameters | {"similarity": repr(choice.point["similarity"])},
                "asymmetry": choice.model.asymmetry_,
                "negative_share": choice.model.negative_share_,
            }


class SllcVariants(Procedure):
    takes: ClassVar = ("vectors",)
    methods: Methods

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        prepared = main_split(job, seed)
        for name, method in self.methods.items():
            pipeline = tuned_linear(method, prepared, job.solver)
            n_features = len(pipeline.choice_.similarity.selected_features_)
            yield _record(name, method, "linear", pipeline, prepared) | {"n_features": n_features}


class Online(Procedure):
    """The objective of `partial_fit` after whole passes in random order, relative to the batch optimum."""

    takes: ClassVar = ("vectors",)
    strengths: Annotated[list[PositiveFloat], SOME]
    passes: Annotated[list[PositiveInt], SOME]

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        part, rng = main_split(job, seed).training.final.similarity, np.random.default_rng(seed)
        X, y = part.spaces["kpca-ball"], part.y
        for strength in self.strengths:
            batch = SLLC(strength=strength).fit(X, y)
            beta = float(batch.beta_[0])
            online = SLLC(beta)
            for done in range(1, max(self.passes) + 1):
                order = rng.permutation(len(y))
                online.partial_fit(X[order], y[order])
                if done in self.passes:
                    objective = sllc_loss(online, X, y) + beta * (online.matrix_**2).sum()
                    yield {
                        "method": f"strength {strength:g}",
                        "setting": f"passes={done}",
                        "n_train": len(y),
                        "status": status_of(batch),
                        "swept": done,
                        "objective_gap": float(objective / batch.convergence_.objective - 1),
                    }


def _record(name: str, method: Method, classifier: str, pipeline: TunedPipeline, prepared: PreparedSplit) -> Record:
    return scored(pipeline, prepared.test) | {
        "method": name,
        "classifier": classifier,
        "setting": "tuned",
        "curve": method.label or name,
        "validation_accuracy": pipeline.choice_.validation_score,
    }
