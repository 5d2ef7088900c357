"""Indefinite similarities and the variants of SLLC, on the splits of the main runs."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import PositiveFloat, PositiveInt, model_validator

from goodsim.classifiers.svm import ClippedSVM
from goodsim.papers.certificates.study import sllc_loss
from goodsim.protocol.choice import TunedPipeline
from goodsim.protocol.estimators import build, check_method
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import PreparedSplit, prepare
from goodsim.protocol.records import OWN_CLASSIFIER, Record
from goodsim.protocol.scoring import score
from goodsim.protocol.search import search
from goodsim.protocol.splitting.splits import make_split
from goodsim.protocol.studies import Procedure, StudyRun, status_of
from goodsim.similarities.sllc import SLLC
from goodsim.support.model import SOME


class _Comparison(Procedure):
    takes: ClassVar = ("vectors",)
    methods: dict[str, Method]

    @model_validator(mode="after")
    def _methods_can_be_built(self) -> Self:
        for name, method in self.methods.items():
            check_method(name, method)
        return self


class Indefinite(_Comparison):
    """The L1 classifier on each similarity as it is, and an SVM on its clipped matrix. Both search the same grid."""

    Cs: Annotated[list[PositiveFloat], SOME] = [0.1, 1, 10, 100]

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        prepared = _prepared(job, seed)
        for name, method in self.methods.items():
            yield _record(name, method, "linear", _linear(method, prepared, job.solver), prepared)
            grid = {"similarity": [build(method, point, seed) for point in method.points()], "C": self.Cs}
            svm = Method(estimator=f"{ClippedSVM.__module__}:{ClippedSVM.__name__}", grid=[grid], spaces=method.spaces)
            choice = (pipeline := search(svm, prepared.training)).choice_
            yield _record(name, method, OWN_CLASSIFIER, pipeline, prepared) | {
                "parameters": choice.parameters | {"similarity": repr(choice.point["similarity"])},
                "asymmetry": choice.model.asymmetry_,
                "negative_share": choice.model.negative_share_,
            }


class SllcVariants(_Comparison):
    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        prepared = _prepared(job, seed)
        for name, method in self.methods.items():
            pipeline = _linear(method, prepared, job.solver)
            n_features = len(pipeline.choice_.similarity.selected_features_)
            yield _record(name, method, "linear", pipeline, prepared) | {"n_features": n_features}


class Online(Procedure):
    """The objective of `partial_fit` after whole passes in random order, relative to the batch optimum."""

    takes: ClassVar = ("vectors",)
    strengths: Annotated[list[PositiveFloat], SOME]
    passes: Annotated[list[PositiveInt], SOME]

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        part, rng = _prepared(job, seed).training.final.similarity, np.random.default_rng(seed)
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


def _prepared(job: StudyRun, seed: int) -> PreparedSplit:
    return prepare(job.examples, make_split(job.examples, job.policy, seed), seed)


def _linear(method: Method, prepared: PreparedSplit, solver: str) -> TunedPipeline:
    linear = method.model_copy(update={"classifiers": ["linear"]})
    return search(linear, prepared.training, solver=solver)


def _record(name: str, method: Method, classifier: str, pipeline: TunedPipeline, prepared: PreparedSplit) -> Record:
    choice, test = pipeline.choice_, prepared.test
    return {
        "method": name,
        "classifier": classifier,
        "setting": "tuned",
        "curve": method.label or name,
        "n_train": choice.n_train,
        "n_test": len(test),
        **score(pipeline, test),
        "n_landmarks": choice.n_landmarks,
        "status": status_of(choice.model, choice.similarity),
        "parameters": choice.parameters,
        "validation_accuracy": choice.validation_score,
    }
