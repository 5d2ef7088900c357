"""A similarity's ε(γ) curve, the constructions of Balcan's talk, and sample sizes under a planted goodness."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field, PositiveInt
from scipy.linalg import hadamard
from sklearn.svm import SVC

from goodsim import theory
from goodsim.classifiers.averaging import AveragingClassifier
from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.papers.shared import Methods, main_split, tuned_linear
from goodsim.protocol.records import Record
from goodsim.protocol.scoring import score
from goodsim.protocol.studies import Procedure, Share, StudyRun, status_of
from goodsim.support.arrays import Floats, Ints
from goodsim.support.model import SOME

_GAMMAS = np.linspace(0, 0.6, 61)
_N_TEST = 2000
_N_PLANTED_TEST = 1000
_GROWTH = 1.1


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


def planted(y: Floats, pulls: Floats, rng: np.random.Generator) -> Floats:
    """Random signs with the means y_i·pulls_j.

    With pulls of γ·y′ for reasonable landmarks and 0 for the others, K is exactly (0, γ, τ)-good.
    """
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
        y, y_test = np.resize([1.0, -1.0], most), np.resize([1.0, -1.0], _N_PLANTED_TEST)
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
        y, y_test = np.resize([1.0, -1.0], self.most_labels), np.resize([1.0, -1.0], _N_PLANTED_TEST)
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
