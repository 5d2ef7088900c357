"""How often each bound fails, on a finite population whose true error and loss are known exactly."""

from collections.abc import Iterator

import numpy as np
from pydantic import NonNegativeFloat, PositiveInt

from goodsim import theory
from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.papers.bounds.study import SllcSetting
from goodsim.papers.certificates.study import chain, sllc_loss
from goodsim.protocol.records import Record
from goodsim.protocol.studies import Procedure, Share, StudyRun, status_of
from goodsim.similarities.sllc import SLLC
from goodsim.support.arrays import Floats, Ints

#: The binomial bound misused on the training rows. It shows that this check can fail.
CONTROL = "control"
_POPULATION = 5000


class Scenario(SllcSetting):
    """Two Gaussian classes with centres at ±`separation`, put on the unit sphere."""

    n: PositiveInt
    dimension: PositiveInt
    separation: NonNegativeFloat


class Coverage(Procedure):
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
