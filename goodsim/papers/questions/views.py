"""SLLC with a non-square A: rows are described in one view, and all landmarks in another."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt

from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.protocol.feature_map import FeatureMap
from goodsim.protocol.records import Record
from goodsim.protocol.splitting.splits import make_split
from goodsim.protocol.studies import Procedure, StudyRun, status_of
from goodsim.similarities.sllc import SLLC
from goodsim.support.errors import InputError
from goodsim.support.model import SOME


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
