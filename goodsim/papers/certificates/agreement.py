"""Our solvers' answers against cvxpy's optimum, on random problems. Each objective is computed anew from the model."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from pydantic import PositiveInt

from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.protocol.records import Record
from goodsim.protocol.studies import Procedure, StudyRun, status_of
from goodsim.similarities.gaussian import Gaussian
from goodsim.similarities.indefinite import LocalGaussian
from goodsim.similarities.sllc import SLLC
from goodsim.support.arrays import Floats


class Agreement(Procedure):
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
