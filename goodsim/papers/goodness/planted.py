"""The numbers of landmarks and labels that learning takes, on a similarity whose goodness is planted.

K(x, x′) is a random sign. Its mean is γ·y·y′ if x′ is reasonable and 0 otherwise, so K is exactly (0, γ, τ)-good.
"""

from collections.abc import Callable, Iterator
from typing import Annotated, Any

import numpy as np
from pydantic import Field, PositiveInt

from goodsim import theory
from goodsim.classifiers.averaging import AveragingClassifier
from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.protocol.records import Record
from goodsim.protocol.studies import Procedure, Share, StudyRun, status_of
from goodsim.support.arrays import Floats
from goodsim.support.model import SOME

_N_TEST = 1000
_GROWTH = 1.1


def planted(y: Floats, pulls: Floats, rng: np.random.Generator) -> Floats:
    """Random signs with the means y_i·pulls_j."""
    return np.where(2 * rng.random((len(y), len(pulls))) - 1 < np.outer(y, pulls), 1.0, -1.0)


def labels_to_reach(error: float, error_at: Callable[[int], float], y: Floats) -> Record:
    """The first number of labels, in steps of a tenth, at which the error is small enough. It is empty if none is."""
    n = int(np.argmax(y != y[0])) + 1  # the shortest start with both classes
    while 1 < n <= len(y):
        if (found := error_at(n)) <= error:
            return {"n_train": n, "accuracy": 1 - found, "labels_needed": n, "target_error": error}
        n = max(n + 1, round(_GROWTH * n))
    return {"n_train": len(y), "labels_needed": None, "target_error": error}


class SampleSizes(Procedure):
    """One count varies while the other stays at its largest. The theorems' counts are recorded beside them."""

    gamma: Share
    tau: Share
    sizes: Annotated[list[Annotated[int, Field(ge=2)]], SOME]
    excesses: Annotated[list[Share], SOME] = [0.3, 0.1, 0.03, 0.01, 0.003]
    delta: Share = 0.05

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        rng, most = np.random.default_rng(seed), max(self.sizes)
        y, y_test = np.resize([1.0, -1.0], most), np.resize([1.0, -1.0], _N_TEST)
        pulls = self.gamma * rng.choice([-1, 1], most) * (rng.random(most) < self.tau)
        K, K_test = planted(y, pulls, rng), planted(y_test, pulls, rng)
        for size in self.sizes:
            for count, n_labels, n_landmarks in (("landmarks", most, size), ("labels", size, most)):
                model = SparseLinearClassifier("precomputed", gamma=self.gamma / 2)
                model.fit(K[:n_labels, :n_landmarks], y[:n_labels])
                yield _observed(count, size, model, K_test[:, :n_landmarks], y_test)
            known = np.resize([1.0, -1.0], 2 * size)
            averaging = AveragingClassifier("precomputed").fit(planted(known, self.gamma * known, rng), known)
            yield _observed("averaging", size, averaging, planted(y_test, self.gamma * known, rng), y_test)
        for excess in self.excesses:
            landmarks = theory.landmarks_needed(self.gamma, self.tau, excess, self.delta)
            asked = {
                "averaging": theory.averaging_points_needed(2 * self.gamma, excess, self.delta),
                "landmarks": landmarks,
                "labels": theory.labels_needed(self.gamma / 2, landmarks, excess, self.delta),
            }
            for count, size in asked.items():
                yield {"method": count, "setting": f"theorem={excess:g}", "swept": size, "bound": excess}


class UselessSimilarities(Procedure):
    """The concatenated map of r similarities, of which one is good and the others are noise."""

    counts: Annotated[list[PositiveInt], SOME]
    gamma: Share = 0.7
    landmarks: PositiveInt = 10
    error: Share = 0.05
    most_labels: PositiveInt = 300

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        rng = np.random.default_rng(seed)
        y, y_test = np.resize([1.0, -1.0], self.most_labels), np.resize([1.0, -1.0], _N_TEST)
        pulls = np.zeros(max(self.counts) * self.landmarks)
        pulls[: self.landmarks] = self.gamma * rng.choice([-1, 1], self.landmarks)
        K, K_test = planted(y, pulls, rng), planted(y_test, pulls, rng)
        for r in self.counts:
            # In random order, so that a tie between columns cannot favour the good ones.
            columns = rng.permutation(r * self.landmarks)
            point = {"method": "L1 classifier", "setting": f"similarities={r}", "swept": r}
            yield point | self._needed(K[:, columns], y, np.ascontiguousarray(K_test[:, columns]), y_test)

    def _needed(self, K: Floats, y: Floats, K_test: Floats, y_test: Floats) -> Record:
        fits = []

        def error_at(n: int) -> float:
            fits.append(SparseLinearClassifier("precomputed", lam=0.1).fit(K[:n], y[:n]))
            return float(np.mean(fits[-1].predict(K_test) != y_test))

        return labels_to_reach(self.error, error_at, y) | {"status": status_of(*fits)}


def _observed(count: str, size: int, model: Any, K: Floats, y: Floats) -> Record:
    return {
        "method": count,
        "setting": f"observed={size}",
        "swept": size,
        "n_test": len(y),
        "accuracy": float(np.mean(model.predict(K) == y)),
        "status": status_of(model),
    }
