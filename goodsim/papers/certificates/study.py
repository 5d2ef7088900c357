"""Bounds on the true error from the training rows alone. The test rows only check them."""

from collections.abc import Iterator
from typing import ClassVar, Self

import numpy as np
from pydantic import PositiveInt, model_validator
from sklearn.pipeline import make_pipeline

from goodsim import theory
from goodsim.classifiers.maps import training_map
from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.data.examples import Examples
from goodsim.data.spec import SplitPolicy
from goodsim.papers.bounds.study import SllcSetting
from goodsim.papers.shared import Methods, distinct_rows, scored
from goodsim.protocol.estimators import check_method
from goodsim.protocol.feature_map import FeatureMap
from goodsim.protocol.method import Method
from goodsim.protocol.parts import RAW
from goodsim.protocol.preparation import prepare
from goodsim.protocol.records import Record
from goodsim.protocol.rows import Rows
from goodsim.protocol.scoring import score
from goodsim.protocol.search import search
from goodsim.protocol.splitting.splits import Split, make_split
from goodsim.protocol.studies import Procedure, Share, StudyRun, status_of
from goodsim.similarities.base import Fitted
from goodsim.similarities.sllc import SLLC
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError


class Certificates(Procedure):
    """`methods` get the held-out certificate. `sllc` gets the bounds that need only a separate feature map."""

    takes: ClassVar = ("vectors",)
    methods: Methods
    sllc: Method
    fixed: SllcSetting
    held_out: Share = 0.3
    feature_share: Share = 0.2
    most_feature_rows: PositiveInt = 1000
    delta: Share = 0.05

    @model_validator(mode="after")
    def _is_linear_sllc(self) -> Self:
        check_method("sllc", self.sllc)
        if self.sllc.estimator != "goodsim:SLLC" or "raw" in self.sllc.spaces or "linear" not in self.sllc.classifiers:
            raise ValueError("give sllc the estimator goodsim:SLLC, the linear classifier and no raw space")
        return self

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        examples = job.examples
        if len(np.unique(examples.y)) != 2:
            raise InputError(f"config, studies.{job.name}: SLLC's bounds are for two classes. Change dataset.")
        rows, test = distinct_rows(job, seed)
        training = examples.only(rows)

        def set_aside(size: float) -> Split:
            """The training rows dealt again: for fitting, for validation, and aside in the place of the test rows."""
            dealt = make_split(training, SplitPolicy(test=size), seed)
            return Split(rows[dealt.fit], rows[dealt.validation], rows[dealt.test])

        n_feature_rows = min(self.most_feature_rows, round(self.feature_share * len(rows)))
        for record in (
            *self._held_out(examples, set_aside(self.held_out), test, seed, job.solver),
            *self._on_the_sample(examples, set_aside(n_feature_rows), test, seed, job.solver),
        ):
            yield record | {"classifier": "linear", "n_test": len(test), "delta": self.delta}

    def _held_out(self, examples: Examples, roles: Split, test: Ints, seed: int, solver: str) -> Iterator[Record]:
        prepared = prepare(examples, roles, seed)
        tested = Rows({RAW: examples.take(test, roles.training)}, examples.y[test])
        for name, method in self.methods.items():
            linear = method.model_copy(update={"classifiers": ["linear"]}) if "linear" in method.classifiers else method
            pipeline = search(linear, prepared.training, solver=solver)
            bound = theory.error_certificate(pipeline, prepared.test.X, prepared.test.y, self.delta)
            yield scored(pipeline, tested) | {"method": name, "setting": "held-out", "bound": bound}

    def _on_the_sample(self, examples: Examples, roles: Split, test: Ints, seed: int, solver: str) -> Iterator[Record]:
        features, spaces = FeatureMap(random_state=seed), tuple(self.sllc.spaces)
        # SLLC's predictions do not depend on the scale, and its stability bounds are least when the ball is filled.
        radii = {
            space: np.linalg.norm(rows, axis=1).max() or 1.0
            for space, rows in features.fit_spaces(examples.take(roles.test, roles.test), spaces).items()
        }
        chosen = np.append(roles.training, test)
        fit, validation, new = np.split(np.arange(len(chosen)), [len(roles.fit), len(roles.training)])
        found, best = features.transform_spaces(examples.take(chosen, roles.test), spaces), []
        as_it_is = self.sllc.model_copy(update={"spaces": [RAW], "classifiers": ["linear"]})
        for space in spaces:
            X = found[space] / radii[space]
            mapped = Examples(X / np.maximum(1, np.linalg.norm(X, axis=1, keepdims=True)), examples.y[chosen])
            prepared = prepare(mapped, Split(fit, validation, new), seed)
            best.append((space, search(as_it_is, prepared.training, solver=solver), prepared))
        space, pipeline, prepared = max(best, key=lambda one: one[1].choice_.validation_score)
        sample, similarity = prepared.training.final.classifier, pipeline.choice_.similarity
        n_choices, n = len(spaces) * len(self.sllc.points()) * len(self.sllc.lams), len(sample)
        beta, gamma, loss = float(similarity.beta_[0]), similarity.gamma, sllc_loss(similarity, sample.X, sample.y)
        yield scored(pipeline, prepared.test) | {
            "method": "sllc",
            "setting": "pac-bayes",
            "parameters": pipeline.choice_.parameters | {"space": space},
            "bound": theory.pac_bayes_certificate(pipeline[-1], sample.X, sample.y, self.delta, n_choices),
            "empirical_loss": loss,
            "published_bound": theory.sllc_published_bound(loss, n, beta, gamma, delta=self.delta),
            "published_size": theory.sllc_published_size(loss, beta, gamma, delta=self.delta),
        }
        space, _, prepared = best[0]
        sample = prepared.training.final.classifier
        model, bound = chain(sample.X, sample.y, self.fixed, self.delta, solver)
        yield {
            "method": "sllc",
            "setting": "chain",
            **score(make_pipeline(model), prepared.test),
            "n_landmarks": len(model.landmark_indices_),
            "status": status_of(model, model.similarity_.estimator),
            "n_train": n,
            "bound": bound,
            "parameters": {"space": space, **self.fixed.model_dump()},
        }


def chain(
    X: Floats, y: Ints, setting: SllcSetting, delta: float, solver: str = "fast"
) -> tuple[SparseLinearClassifier, float]:
    """SLLC on half of the rows and the constrained program on the other half, with the bound on its true error."""
    half, beta, gamma = len(y) // 2, setting.beta, setting.gamma
    landmarks, labelled = X[:half], X[half:]
    similarity = SLLC(beta, gamma, solver=solver).fit(landmarks, y[:half])
    epsilon = theory.sllc_bound(sllc_loss(similarity, landmarks, y[:half]), half, beta, gamma, delta=delta / 2)
    # The classifier divides its map, and the theorem's budget of 1/γ is on the map as it is.
    scale = float(training_map(similarity, labelled, landmarks)[2][0])
    model = SparseLinearClassifier(Fitted(similarity), gamma=gamma / scale, landmarks=landmarks, solver=solver)
    largest = float(np.linalg.norm(similarity.matrix_, 2))
    bound = theory.classifier_risk_bound(
        epsilon, gamma, len(labelled), half, largest_similarity=largest, delta=delta / 2
    )
    return model.fit(labelled, y[half:]), bound


def sllc_loss(fitted: SLLC, X: Floats, y: Ints) -> float:
    """The mean hinge loss of a two-class fit. It goes through Aμ, so that no n × n matrix is formed."""
    margins = np.where(y == fitted.classes_[1], 1, -1) * (X @ fitted.directions_[0]) * fitted.gamma
    return theory.hinge_goodness(margins, fitted.gamma)
