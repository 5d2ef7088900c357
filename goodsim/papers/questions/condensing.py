"""The condensed 1-NN with its compression bound, beside 3-NN on all rows."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from goodsim import theory
from goodsim.classifiers.condensed import CondensedNeighborsClassifier
from goodsim.classifiers.neighbors import NeighborsClassifier
from goodsim.papers.shared import distinct_rows
from goodsim.protocol.feature_map import FeatureMap
from goodsim.protocol.records import Record
from goodsim.protocol.studies import Procedure, Share, StudyRun
from goodsim.similarities.levenshtein import Levenshtein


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
