"""The constructions of Balcan's talk: the case that defeats averaging, kernels as similarities, and parities."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import Field, PositiveInt
from scipy.linalg import hadamard
from sklearn.svm import SVC

from goodsim.classifiers.averaging import AveragingClassifier
from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.papers.goodness.planted import labels_to_reach
from goodsim.protocol.records import Record
from goodsim.protocol.studies import Procedure, Share, StudyRun, status_of
from goodsim.support.arrays import Floats, Ints
from goodsim.support.model import SOME

_N_TEST = 2000


def three_clusters(n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
    """Points of the unit circle: half of the positives at 30° and half at 150°, and the negatives at −30°."""
    degrees = rng.permutation(np.resize([30, -30, 150, -30], n))
    angles = np.radians(degrees + rng.uniform(-3, 3, n))
    return np.column_stack([np.cos(angles), np.sin(angles)]), np.sign(degrees)


class Averaging(Procedure):
    n: Annotated[int, Field(ge=4)] = 200
    landmarks: PositiveInt = 20

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        rng = np.random.default_rng(seed)
        (X, y), test, (unlabelled, _) = (three_clusters(n, rng) for n in (self.n, _N_TEST, self.landmarks))
        models = {
            "averaging over all points": AveragingClassifier(),
            "averaging over the known reasonable set": AveragingClassifier(reasonable=X[:, 0] > 0),
            "L1 classifier on unlabelled landmarks": SparseLinearClassifier(landmarks=unlabelled),
        }
        for name, model in models.items():
            yield {
                "method": name,
                "setting": "three-clusters",
                "n_train": self.n,
                "n_test": _N_TEST,
                "accuracy": model.fit(X, y).score(*test),
                "n_landmarks": len(model.landmark_indices_),
                "status": status_of(model),
            }


class KernelMargin(Procedure):
    """Points of the sphere, each at distance γ from a plane, and the best L1 margin that their dot products give."""

    margins: Annotated[list[Share], SOME]
    n: Annotated[int, Field(ge=2)] = 300
    dimension: Annotated[int, Field(ge=2)] = 10

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        rng, y = np.random.default_rng(seed), np.resize([1, -1], self.n + _N_TEST)
        rest = rng.normal(size=(len(y), self.dimension - 1))
        rest /= np.linalg.norm(rest, axis=1, keepdims=True)
        for gamma in self.margins:
            X = np.column_stack([gamma * y, np.sqrt(1 - gamma**2) * rest])
            # A λ below the best L1 margin leaves no hinge loss, so the program then maximises that margin.
            model = SparseLinearClassifier(lam=gamma**2 / 2).fit(X[: self.n], y[: self.n])
            smallest = (y * model.decision_function(X))[: self.n].min()
            yield {
                "method": "l1",
                "setting": f"margin={gamma:g}",
                "n_train": self.n,
                "n_test": _N_TEST,
                "accuracy": model.score(X[self.n :], y[self.n :]),
                "n_landmarks": len(model.coef_),
                "status": status_of(model),
                "swept": gamma,
                "l1_margin": float(smallest / np.abs(model.coef_).sum()),
            }


class Parities(Procedure):
    """C is all parities of k bits. A point has k more bits, which name a parity f, and K(x, x′) = f(x)·f(x′) for x′'s.

    So K is (0, 1, 1/|C|)-good for every target in C. The SVM gets the same landmark map, with a linear kernel.
    """

    bits: Annotated[list[Annotated[int, Field(ge=1, le=11)]], SOME]
    error: Share = 0.1
    landmarks_per_parity: PositiveInt = 10

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        for bits in self.bits:
            yield from self._one_class(2**bits, np.random.default_rng([seed, bits]))

    def _one_class(self, size: int, rng: np.random.Generator) -> Iterator[Record]:
        parities = hadamard(size).astype(float)  # a row for each pattern of bits, a column for each parity
        patterns, named = rng.integers(size, size=(2, self.landmarks_per_parity * size))
        K, y = parities[:, named] * parities[patterns, named], parities[:, rng.integers(1, size)]
        kernel, stream = K @ K.T / K.shape[1], rng.integers(size, size=20 * size)
        fits = []

        def l1_error(n: int) -> float:
            fits.append(SparseLinearClassifier("precomputed", lam=0.1).fit(K[stream[:n]], y[stream[:n]]))
            return float(np.mean(fits[-1].predict(K) != y))

        def svm_error(n: int) -> float:
            svm = SVC(C=1e3, kernel="precomputed").fit(kernel[np.ix_(stream[:n], stream[:n])], y[stream[:n]])
            return float(np.mean(svm.predict(kernel[:, stream[:n]]) != y))

        for name, error_at in (("L1 classifier", l1_error), ("SVM", svm_error)):
            needed = labels_to_reach(self.error, error_at, y[stream])
            yield {"method": name, "setting": f"size={size}", "swept": size, "status": status_of(*fits)} | needed
