"""The condensed 1-NN beside 3-NN, SLLC across two views, and Balcan, Blum and Vempala's clustering."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt, model_validator
from sklearn.neighbors import KNeighborsClassifier

from goodsim import theory
from goodsim.classifiers.condensed import CondensedNeighborsClassifier
from goodsim.classifiers.neighbors import NeighborsClassifier
from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.clustering import best_pruning, clustering_error, properties
from goodsim.clustering.trees import cut, grow, symmetric
from goodsim.papers.shared import Methods, distinct_rows
from goodsim.protocol.estimators import build, is_similarity
from goodsim.protocol.feature_map import FeatureMap
from goodsim.protocol.records import Record
from goodsim.protocol.splitting.splits import make_split
from goodsim.protocol.studies import Procedure, Share, StudyRun, status_of
from goodsim.similarities.levenshtein import Levenshtein
from goodsim.similarities.sllc import SLLC
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError
from goodsim.support.model import SOME

_N_CLASSES, _CLASS_SIZE = 4, 10


class Condensing(Procedure):
    """The bound needs a metric fixed in advance, so `feature_share` of a table's training rows only standardise it."""

    takes: ClassVar = ("vectors", "strings", "trees")
    feature_share: Share = 0.1
    delta: Share = 0.05

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        examples, (rows, test) = job.examples, distinct_rows(job, seed)
        X, y, rows = examples.X, examples.y, np.random.default_rng(seed).permutation(rows)
        rival: Any
        if X.ndim == 2:
            aside, rows = np.split(rows, [max(2, round(self.feature_share * len(rows)))])
            X = examples.as_known_from(aside)
            X = FeatureMap("standard", indicators=examples.indicators_known_from(aside)).fit(X[aside]).transform(X)
            metric, rival = "euclidean", KNeighborsClassifier(3)
        else:
            metric, rival = "edit", NeighborsClassifier(Levenshtein(), 3, ties="first")
        condensed = CondensedNeighborsClassifier(metric).fit(X[rows], y[rows])
        classes, counts = np.unique(y[rows], return_counts=True)

        def record(method: str, predicted: Any, n_landmarks: int) -> Record:
            sizes = {"n_train": len(rows), "n_test": len(test), "n_landmarks": n_landmarks}
            return {"method": method, "setting": metric, "accuracy": float(np.mean(predicted == y[test])), **sizes}

        bound = theory.compression_certificate(condensed, X[rows], y[rows], self.delta)
        yield record("condensed", condensed.predict(X[test]), len(condensed.landmarks_)) | {
            "bound": bound,
            "delta": self.delta,
        }
        yield record("3-nn", rival.fit(X[rows], y[rows]).predict(X[test]), len(rows))
        yield record("majority", classes[counts.argmax()], 0)


class TwoViews(Procedure):
    """`views` names the two runs of columns, with their widths. The split's `similarity` rows are the reasonable
    points and the landmarks, and its other rows fit A and the classifier, so no item is labelled in both views.
    Each view's feature map is fitted on those other rows, without their labels.
    """

    takes: ClassVar = ("vectors",)
    views: Annotated[dict[str, PositiveInt], Field(min_length=2, max_length=2)]
    strengths: Annotated[list[PositiveFloat], SOME] = [10, 1000]
    lam: PositiveFloat = 0.01

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        X, y, split = job.examples.X, job.examples.y, make_split(job.examples, job.policy, seed)
        if sum(self.views.values()) != X.shape[1] or split.similarity is None:
            raise InputError(
                f"config, studies.{job.name}: the views' widths must add up to the {X.shape[1]} columns, and the data "
                "set's split must have similarity rows. Mend views, or the split."
            )
        gallery, parts = split.similarity, np.split(X, [next(iter(self.views.values()))], axis=1)
        mapped = {
            name: FeatureMap(random_state=seed).fit(part[split.fit]).transform(part)
            for name, part in zip(self.views, parts, strict=True)
        }
        for (own, rows), (other, landmarks) in product(mapped.items(), repeat=2):
            models = [
                SparseLinearClassifier(
                    SLLC(strength=strength, reasonable=(landmarks[gallery], y[gallery]), solver=job.solver),
                    self.lam,
                    landmarks=landmarks[gallery],
                    solver=job.solver,
                ).fit(rows[split.fit], y[split.fit])
                for strength in self.strengths
            ]
            scores = [model.score(rows[split.validation], y[split.validation]) for model in models]
            model = models[int(np.argmax(scores))]
            nearest = model.similarity_.pairwise(rows[split.test], landmarks[gallery]).argmax(axis=1)
            yield {
                "method": own,
                "classifier": "linear",
                "setting": other,
                "n_train": len(split.fit),
                "n_test": len(split.test),
                "accuracy": model.score(rows[split.test], y[split.test]),
                "n_landmarks": len(model.landmark_indices_),
                "status": status_of(model, model.similarity_),
                "parameters": {"strength": model.similarity.strength},
                "validation_accuracy": max(scores),
                "n_features": rows.shape[1],
                "n_landmark_features": landmarks.shape[1],
                "retrieval": float(np.mean(y[gallery][nearest] == y[split.test])),
            }


class PlantedClusters(Procedure):
    """Four classes of ten rows. Each similarity has one property, and lacks the next stronger."""

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        y = np.repeat(np.arange(_N_CLASSES), _CLASS_SIZE)
        for name, K in planted(y, np.random.default_rng(seed)).items():
            yield from _measured(name, K, y)


def planted(y: Ints, rng: np.random.Generator) -> dict[str, Floats]:
    """y is sorted, in four classes of ten."""
    same, noise = y[:, None] == y, rng.uniform(0, 0.02, (len(y), len(y)))
    levels = np.where(y < 2, 0.5, 0)  # two classes are more like each other than the others are within
    bridged = 0.6 * same
    for code in range(_N_CLASSES - 1):  # one pair of rows joins each class to the next
        first, second = _CLASS_SIZE * code + 1, _CLASS_SIZE * (code + 1)
        bridged[first, second] = bridged[second, first] = 0.55
    # Each class has one loose row, which single linkage takes in only after those pairs.
    last = np.arange(len(y)) % _CLASS_SIZE == _CLASS_SIZE - 1
    bridged[same & (last[:, None] | last)] = 0.4
    halves = np.arange(len(y)) % 2
    is_level = halves[:, None] == halves
    found = {
        "threshold separation": 0.5 * same,
        "strict separation": np.minimum.outer(levels, levels) + 0.3 * same,
        "strong stability": bridged,
        "average attraction": np.where(same, np.where(is_level, 0.9, 0.2), 0.4 * is_level),
    }
    return {name: symmetric(name, K + noise) for name, K in found.items()}


class Clusterings(Procedure):
    """Each similarity is fitted on the training rows at fixed parameters, and clusters some of the test rows."""

    takes: ClassVar = ("vectors", "strings", "trees")
    similarities: Methods
    training_rows: PositiveInt = 400
    rows: PositiveInt = 200

    @model_validator(mode="after")
    def _are_fixed_similarities(self) -> Self:
        for name, method in self.similarities.items():
            if (
                method.points() != [{}]
                or "spaces" in method.model_fields_set
                or not is_similarity(build(method, {}, 0))
            ):
                raise ValueError(f"make {name} a similarity with no grid and no spaces; tables are standardised")
        return self

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        examples = job.examples
        split = make_split(examples, job.policy.model_copy(update={"keep_duplicates_together": True}), seed)
        rng = np.random.default_rng(seed)  # the split's own shuffle, applied again, would favour one end of the file
        rows, test = rng.permutation(split.training)[: self.training_rows], rng.permutation(split.test)[: self.rows]
        X, new = examples.take(rows, rows), examples.take(test, rows)
        if X.ndim == 2:
            features = FeatureMap("standard", indicators=examples.indicators_known_from(rows)).fit(X)
            X, new = features.transform(X), features.transform(new)
        for name, method in self.similarities.items():
            similarity = build(method, {}, seed, job.solver)
            similarity.fit(X, examples.y[rows])
            about = {"curve": method.label or name, "n_train": len(rows), "status": status_of(similarity)}
            for record in _measured(name, symmetric(name, similarity.pairwise(new, new)), examples.y[test]):
                yield record | about


def _measured(name: str, K: Floats, y: np.ndarray) -> Iterator[Record]:
    found, sizes = properties(K, y), np.unique(y, return_counts=True)[1]
    for linkage in ("single", "average"):
        tree = grow(K, linkage)
        yield {
            "method": name,
            "setting": linkage,
            "curve": name,
            "n_test": len(y),
            "accuracy": 1 - clustering_error(cut(tree, len(sizes)), y),
            "pruning_error": best_pruning(tree, y).error,
            "one_cluster_error": 1 - float(sizes.max() / len(y)),
            "unseparated": found.unseparated,
            "unattracted": found.unattracted,
            "stable": None if found.strong_stability is None else int(found.strong_stability),
        }
