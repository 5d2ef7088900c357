"""Balcan, Blum and Vempala's theorems on planted similarities, and how far real ones are from their conditions."""

from collections.abc import Iterator
from typing import ClassVar, Self

import numpy as np
from pydantic import PositiveInt, model_validator

from goodsim.clustering import best_pruning, clustering_error, properties
from goodsim.clustering.trees import cut, grow, symmetric
from goodsim.papers.shared import Methods
from goodsim.protocol.estimators import build, is_similarity
from goodsim.protocol.feature_map import FeatureMap
from goodsim.protocol.records import Record
from goodsim.protocol.splitting.splits import make_split
from goodsim.protocol.studies import Procedure, StudyRun, status_of
from goodsim.support.arrays import Floats, Ints

_N_CLASSES, _CLASS_SIZE = 4, 10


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
