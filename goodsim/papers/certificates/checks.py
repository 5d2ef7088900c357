"""Checks on the bounds and the solvers, on made-up data."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveInt

from goodsim import theory
from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.papers.bounds.study import SllcSetting
from goodsim.papers.certificates.study import chain, sllc_loss
from goodsim.protocol.records import Record
from goodsim.protocol.studies import Procedure, Share, StudyRun, status_of
from goodsim.similarities.gaussian import Gaussian
from goodsim.similarities.indefinite import LocalGaussian
from goodsim.similarities.sllc import SLLC
from goodsim.support.arrays import Floats, Ints
from goodsim.support.model import SOME

#: The binomial bound misused on the training rows. It shows that this check can fail.
CONTROL = "control"
_POPULATION = 5000
# With no spread every y·x is the same vector, which is the worst case that we know.
_SPREADS = (0, 0.05, 0.3, 1)


class Scenario(SllcSetting):
    """Two Gaussian classes with centres at ±`separation`, put on the unit sphere."""

    n: PositiveInt
    dimension: PositiveInt
    separation: NonNegativeFloat


class Coverage(Procedure):
    """How often each bound fails, on a finite population whose true error and loss are known exactly."""

    scenarios: dict[str, Scenario]
    trials: PositiveInt = 1000
    delta: Share = 0.05

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        for name, scenario in self.scenarios.items():
            rng = np.random.default_rng(seed)
            y = rng.choice([-1, 1], _POPULATION)
            X = rng.normal(size=(_POPULATION, scenario.dimension))
            X[:, 0] += scenario.separation * y
            X /= np.linalg.norm(X, axis=1, keepdims=True)
            draws = (rng.integers(_POPULATION, size=(2, scenario.n)) for _ in range(self.trials))
            trials = [self._trial(scenario, X, y, *draw) for draw in draws]
            for kind in trials[0]:
                bounds, truths, statuses = map(np.array, zip(*(trial[kind] for trial in trials), strict=True))
                yield {
                    "method": kind,
                    "setting": name,
                    "n_train": scenario.n,
                    "status": "ok" if (statuses == "ok").all() else "unconverged",
                    "parameters": scenario.model_dump(),
                    "delta": self.delta,
                    "bound": float(bounds.mean()),
                    "truth": float(truths.mean()),
                    "trials": self.trials,
                    "failures": int((truths > bounds).sum()),
                }

    def _trial(
        self, scenario: Scenario, X: Floats, y: Ints, rows: Ints, held_out: Ints
    ) -> dict[str, tuple[float, float, str]]:
        """Each bound, with the true value that it claims to exceed. Independent draws may repeat."""
        n, beta, gamma, delta, sample = scenario.n, scenario.beta, scenario.gamma, self.delta, (X[rows], y[rows])
        model = SparseLinearClassifier(SLLC(beta, gamma), lam=0.01).fit(*sample)
        chained, chain_bound = chain(*sample, scenario, delta)
        frobenius, l21 = model.similarity_, SLLC(beta, gamma, regularizer="l21").fit(*sample)
        error, status = float(np.mean(model.predict(X) != y)), status_of(model, frobenius)
        stability = theory.sllc_bound(sllc_loss(frobenius, *sample), n, beta, gamma, delta=delta)
        robustness = theory.sllc_robustness_bound(sllc_loss(l21, *sample), n, X.shape[1], beta, gamma, "l21", delta)
        return {
            "held-out": (
                theory.error_certificate(model, X[held_out], y[held_out], delta, independent_rows=True),
                error,
                status,
            ),
            "pac-bayes": (theory.pac_bayes_certificate(model, *sample, delta, independent_rows=True), error, status),
            "chain": (chain_bound, float(np.mean(chained.predict(X) != y)), status_of(chained)),
            "stability": (stability, sllc_loss(frobenius, X, y), status),
            "robustness": (robustness, sllc_loss(l21, X, y), status_of(l21)),
            CONTROL: (theory.error_certificate(model, *sample, delta, independent_rows=True), error, status),
        }


class Stability(Procedure):
    """How far a loss moves when one training point is replaced, beside the κ/N that the bounds assume.

    Each trial replaces a reasonable point, in turn by its own opposite and by a random point of the sphere.
    """

    settings: Annotated[list[SllcSetting], SOME]
    shares: Annotated[list[Annotated[float, Field(gt=0, le=1)]], SOME] = [1]
    n: Annotated[int, Field(ge=10)] = 200
    trials: PositiveInt = 200

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        rng, y = np.random.default_rng(seed), np.resize([1, -1], self.n)
        for setting, share in product(self.settings, self.shares):
            beta, gamma, reasonable = setting.beta, setting.gamma, np.arange(max(3, round(share * self.n)))
            fits, moves, tau = [], [], len(reasonable) / self.n
            for trial in range(self.trials):
                X = y[:, None] * (np.eye(3)[0] + _SPREADS[trial // 2 % len(_SPREADS)] * rng.normal(size=(self.n, 3)))
                replaced = np.vstack([rng.normal(size=3) if trial % 2 else -X[0], X[1:]])
                fits += [
                    SLLC(beta, gamma, reasonable=reasonable, tol=1e-11).fit(
                        rows / np.linalg.norm(rows, axis=1, keepdims=True), y
                    )
                    for rows in (X, replaced)
                ]
                # No loss in the unit ball moves further than Aμ/γ does.
                moves.append(np.linalg.norm(fits[-1].directions_ - fits[-2].directions_))
            yield {
                "method": "sllc",
                "setting": f"beta={beta:g},gamma={gamma:g},tau={tau:g}",
                "n_train": self.n,
                "status": status_of(*fits),
                "parameters": setting.model_dump() | {"tau": tau},
                "trials": self.trials,
                "largest_move": self.n * float(max(moves)),
                "kappa": theory.sllc_kappa(beta, gamma, tau),
                "published_kappa": theory.sllc_published_kappa(beta, gamma, tau),
            }


class Agreement(Procedure):
    """Our solvers against cvxpy's optimum, on random problems. Each objective is computed anew from the model."""

    n: PositiveInt = 60
    dimension: PositiveInt = 5

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        rng, y = np.random.default_rng(seed), np.resize([1.0, -1.0], self.n)
        X, other = (rng.normal(size=(self.n, d)) + y[:, None] * rng.normal(size=d) / 2 for d in (self.dimension, 3))
        unlabelled = rng.normal(size=(self.n // 2, self.dimension))
        beta, gamma, lam = 10 ** rng.uniform([-3, -1.5, -1], [-1, 0, 0.5])
        programs = {
            "L1 ball": _classifier(X, y, [Gaussian()], X, gamma=gamma),
            "L1 ball, unlabelled landmarks": _classifier(X, y, [Gaussian()], unlabelled, gamma=gamma),
            "L1 penalty, unlabelled landmarks": _classifier(X, y, [Gaussian()], unlabelled, lam=lam),
            "L1 penalty, several similarities": _classifier(X, y, [Gaussian(), LocalGaussian()], X, lam=lam),
            "SLLC, L2,1": _sllc(X, y, SLLC(beta, gamma, regularizer="l21")),
            "SLLC, L1": _sllc(X, y, SLLC(beta, gamma, regularizer="l1")),
            "SLLC, non-square": _sllc(X, y, SLLC(beta, gamma, reasonable=(other, y))),
            "SLLC, non-square L2,1": _sllc(X, y, SLLC(beta, gamma, regularizer="l21", reasonable=(other, y))),
            "SLLC, τ = 0.3": _sllc(X, y, SLLC(beta, gamma, reasonable=0.3, random_state=seed)),
        }
        for name, record in programs.items():
            yield record | {"method": name, "setting": "cvxpy", "n_train": self.n}


def _classifier(X: Floats, y: Floats, parts: list[Any], landmarks: Floats, **program: Any) -> Record:
    from goodsim.solvers import reference

    model = SparseLinearClassifier(parts, landmarks=landmarks, **program).fit(X, y)
    signed = y[:, None] * model.similarity_.pairwise(X, landmarks)
    loss, norm = np.maximum(0, 1 - y * model.decision_function(X)).sum(), np.abs(model.coef_).sum()
    if model.gamma is None:
        return _compared(model, loss + model.lam * norm, reference.l1_hinge(signed, model.lam))
    # Going over the budget counts as a disagreement too.
    return _compared(model, loss, reference.l1_ball(signed, 1 / model.gamma), norm * model.gamma - 1)


def _sllc(X: Floats, y: Floats, model: Any) -> Record:
    from goodsim.solvers import reference

    A, chosen = model.fit(X, y).matrix_, model.reasonable_indices_
    rows, labels = model.reasonable if isinstance(model.reasonable, tuple) else (X[chosen], y[chosen])
    norms = {"frobenius": (A**2).sum(), "l21": np.linalg.norm(A, axis=1).sum(), "l1": np.abs(A).sum()}
    loss = np.maximum(0, 1 - y * (X @ A @ rows.T @ labels) / (model.gamma * len(labels))).mean()
    answer = reference.sllc(X, y, model.beta, model.gamma, (rows, labels), model.regularizer)
    return _compared(model, loss + model.beta * norms[model.regularizer], answer)


def _compared(model: Any, objective: float, answer: Any, excess: float = 0.0) -> Record:
    # A summed loss under a budget can be 0, which leaves nothing to divide by.
    difference = abs(objective - answer.objective) / (answer.objective if answer.objective > 1e-9 else 1)
    status = status_of(model) if answer.optimal else "unconverged"
    return {"status": status, "objective_gap": float(max(difference, excess))}
