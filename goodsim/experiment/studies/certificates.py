"""Bounds on the true error from the training rows alone. The test rows only check them."""

from collections.abc import Iterator
from typing import ClassVar, Self

import numpy as np
from pydantic import PositiveInt, model_validator

from goodsim import theory
from goodsim.classifiers.maps import training_map
from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.data.features import FeatureMap
from goodsim.data.loading import Examples
from goodsim.data.spec import SplitPolicy
from goodsim.data.splits import Split, make_split
from goodsim.experiment.config import Method
from goodsim.experiment.jobs import StudyJob
from goodsim.experiment.methods import check_method
from goodsim.experiment.records import Record
from goodsim.experiment.stages import Part, Stage, Training, prepare
from goodsim.experiment.studies import Procedure, Share, status_of
from goodsim.experiment.studies.bounds import SllcSetting
from goodsim.experiment.tuning import Choice, Tuner
from goodsim.similarities.base import Fitted
from goodsim.similarities.sllc import SLLC
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError


class Certificates(Procedure):
    """`methods` get the held-out certificate. `sllc` gets the bounds that need only a separate feature map."""

    takes: ClassVar = ("vectors",)
    methods: dict[str, Method]
    sllc: Method
    fixed: SllcSetting
    held_out: Share = 0.3
    feature_share: Share = 0.2
    most_feature_rows: PositiveInt = 1000
    delta: Share = 0.05

    @model_validator(mode="after")
    def _methods_can_be_built(self) -> Self:
        for name, method in (*self.methods.items(), ("sllc", self.sllc)):
            check_method(name, method)
        if self.sllc.estimator != "goodsim:SLLC" or "raw" in self.sllc.spaces or "linear" not in self.sllc.classifiers:
            raise ValueError("give sllc the estimator goodsim:SLLC, the linear classifier and no raw space")
        return self

    def run(self, job: StudyJob, seed: int) -> Iterator[Record]:
        assert job.data is not None
        examples, policy = job.examples, job.data.dataset.split
        if len(np.unique(examples.y)) != 2:
            raise InputError(f"config, studies.{job.name}: SLLC's bounds are for two classes. Change dataset.")
        split = make_split(examples, policy, seed)
        rows = np.concatenate([part for part in (split.similarity, split.fit, split.validation) if part is not None])
        training = Examples(examples.X[rows], examples.y[rows])

        def set_aside(size: float) -> tuple[Ints, Ints, Ints]:
            """The training rows dealt again: for fitting, for validation, and aside."""
            again = SplitPolicy(test=size, keep_duplicates_together=policy.keep_duplicates_together)
            dealt = make_split(training, again, seed)
            return rows[dealt.fit], rows[dealt.validation], rows[dealt.test]

        n_feature_rows = min(self.most_feature_rows, round(self.feature_share * len(rows)))
        for record in (
            *self._held_out(examples, set_aside(self.held_out), split.test, seed, job.solver),
            *self._on_the_sample(examples, set_aside(n_feature_rows), split.test, seed, job.solver),
        ):
            yield record | {"classifier": "linear", "n_test": len(split.test), "delta": self.delta}

    def _held_out(
        self, examples: Examples, roles: tuple[Ints, Ints, Ints], test: Ints, seed: int, solver: str
    ) -> Iterator[Record]:
        fit, validation, aside = roles
        # Both kinds of new rows go through the fitted feature map together, and are then parted again.
        prepared, n_held = prepare(examples, Split(fit, validation, np.append(aside, test)), seed), len(aside)
        held_out, tested = prepared.test.rows(slice(n_held)), prepared.test.rows(slice(n_held, None))
        for name, method in self.methods.items():
            choices = Tuner(method, seed, solver).fit(prepared.training)
            choice = choices.get("linear") or next(iter(choices.values()))
            bound = theory.error_certificate(choice.model, held_out.spaces[choice.space], held_out.y, self.delta)
            yield _record(name, "held-out", choice, tested) | {
                "n_train": prepared.training.final.n_rows,
                "bound": bound,
            }

    def _on_the_sample(
        self, examples: Examples, roles: tuple[Ints, Ints, Ints], test: Ints, seed: int, solver: str
    ) -> Iterator[Record]:
        fit_rows, validation_rows, aside = roles
        features, spaces, raw = FeatureMap(random_state=seed), tuple(self.sllc.spaces), examples.as_known_from(aside)
        # SLLC's predictions do not depend on the scale, and its stability bounds are least when the ball is filled.
        radii = {
            space: np.linalg.norm(rows, axis=1).max() or 1.0
            for space, rows in features.fit_spaces(raw[aside], spaces).items()
        }

        def mapped(chosen: Ints) -> Part:
            found = features.transform_spaces(raw[chosen], spaces)
            return Part({space: into_unit_ball(found[space] / radii[space]) for space in spaces}, examples.y[chosen])

        sample, tested = mapped(np.append(fit_rows, validation_rows)), mapped(test)
        fit, validation = sample.rows(slice(len(fit_rows))), sample.rows(slice(len(fit_rows), None))
        stages = Training(Stage(fit, fit, len(aside)), validation, Stage(sample, sample, len(aside)))
        choice = Tuner(self.sllc, seed, solver).fit(stages)["linear"]
        X, y, n = sample.spaces[choice.space], sample.y, len(sample)
        n_choices = len(spaces) * len(self.sllc.points()) * len(self.sllc.lams)
        beta, gamma = float(choice.similarity.beta_[0]), choice.similarity.gamma
        loss = sllc_loss(choice.similarity, X, y)
        yield _record("sllc", "pac-bayes", choice, tested) | {
            "n_train": n,
            "bound": theory.pac_bayes_certificate(choice.model, X, y, self.delta, n_choices),
            "empirical_loss": loss,
            "published_bound": theory.sllc_published_bound(loss, n, beta, gamma, delta=self.delta),
            "published_size": theory.sllc_published_size(loss, beta, gamma, delta=self.delta),
        }
        model, bound = chain(sample.spaces[spaces[0]], y, self.fixed, self.delta, solver)
        fixed = Choice(model, spaces[0], self.fixed.model_dump(), float("nan"), model.similarity_.estimator)
        yield _record("sllc", "chain", fixed, tested) | {
            "n_train": n,
            "bound": bound,
            "parameters": {"space": fixed.space, **fixed.point},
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


def into_unit_ball(X: Floats) -> Floats:
    return X / np.maximum(1, np.linalg.norm(X, axis=1, keepdims=True))


def _record(method: str, certificate: str, choice: Choice, test: Part) -> Record:
    return {
        "method": method,
        "setting": certificate,
        "accuracy": float(np.mean(choice.model.predict(test.spaces[choice.space]) == test.y)),
        "n_landmarks": choice.n_landmarks,
        "status": status_of(choice.model, choice.similarity),
        "parameters": choice.parameters,
    }
