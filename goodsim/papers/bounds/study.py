"""Empirical loss, held-out loss and the stability bound, against the size of the training sample.

Parameters are fixed in advance, as the bounds require. A seed's samples are nested, and share their held-out rows.
`accuracy` is that of averaging the learned similarity over training rows, which has no parameter to choose.
"""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from goodsim import theory
from goodsim.classifiers.averaging import AveragingClassifier
from goodsim.edit.corpus import Corpus
from goodsim.papers.shared import require_ungrouped
from goodsim.protocol.feature_map import FeatureMap
from goodsim.protocol.records import Record
from goodsim.protocol.studies import Procedure, Share, StudyRun, status_of
from goodsim.similarities.base import Fitted
from goodsim.similarities.gesl import GESL
from goodsim.similarities.sllc import SLLC
from goodsim.support.arrays import Ints, shuffled
from goodsim.support.errors import InputError
from goodsim.support.model import Strict
from goodsim.support.reuse import shared_work

_MOST_AVERAGED = 200  # strings, since each is aligned with every held-out one


class _Bound(Procedure):
    sizes: Annotated[list[PositiveInt], Field(min_length=1)]
    delta: Share = 0.05

    def _shuffled(self, job: StudyRun, seed: int, reserved: int = 0) -> Ints:
        """The distinct rows in random order, since the bounds are for independent draws."""
        require_ungrouped(job)
        order = shuffled(len(job.examples.y) - job.examples.n_given_test, seed)
        order = order[np.sort(np.unique(job.examples.copies[order], return_index=True)[1])]
        n = len(order)
        if reserved + max(self.sizes) + 2 > n:
            raise InputError(
                f"config, studies.{job.name}: the largest size leaves none of the {n} distinct rows to hold out. "
                "Lower it."
            )
        return order

    def _record(self, method: str, setting: str, fitted: Any, parameters: dict[str, Any]) -> Record:
        return {
            "method": method,
            "setting": setting,
            "status": status_of(fitted),
            "parameters": parameters,
            "similarity_gap": fitted.convergence_.gap,
            "delta": self.delta,
        }


class SllcSetting(Strict):
    beta: PositiveFloat
    gamma: PositiveFloat


class SllcBound(_Bound):
    takes: ClassVar = ("vectors",)
    settings: dict[str, SllcSetting]
    feature_rows: PositiveInt

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        order = self._shuffled(job, seed, self.feature_rows)
        # The bound needs a sample that the feature map has not seen, inside the unit ball.
        features = FeatureMap("kpca-ball", random_state=seed).fit(job.examples.X[order[: self.feature_rows]])
        rest = order[self.feature_rows :]
        X, y = features.transform(job.examples.X[rest]), job.examples.y[rest]
        X /= np.maximum(1, np.linalg.norm(X, axis=1, keepdims=True))
        held_out = slice(max(self.sizes), None)
        for name, setting in self.settings.items():
            for n in self.sizes:
                beta, gamma = setting.beta, setting.gamma
                fitted = SLLC(beta, gamma, solver=job.solver).fit(X[:n], y[:n])
                seen, unseen = (
                    theory.margins(fitted.pairwise(X[rows], X[:n]), y[rows], y[:n]) for rows in (slice(n), held_out)
                )
                loss = theory.hinge_goodness(seen, gamma)
                yield self._record("sllc", name, fitted, setting.model_dump()) | {
                    "n_train": n,
                    "n_test": len(unseen),
                    "accuracy": float(np.mean(unseen > 0)),
                    "empirical_loss": loss,
                    "held_out_loss": theory.hinge_goodness(unseen, gamma),
                    "kappa": theory.sllc_kappa(beta, gamma),
                    "bound": theory.sllc_bound(loss, n, beta, gamma, delta=self.delta),
                    "published_bound": theory.sllc_published_bound(loss, n, beta, gamma, delta=self.delta),
                }


class GeslSetting(Strict):
    beta: PositiveFloat
    eta: NonNegativeFloat


class GeslBound(_Bound):
    takes: ClassVar = ("strings",)
    settings: dict[str, GeslSetting]
    alpha: Annotated[float, Field(gt=0, le=1)] = 0.1

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        order = self._shuffled(job, seed)
        X, y = job.examples.X[order], job.examples.y[order]
        held_out = slice(max(self.sizes), None)
        # Between strings of at most L symbols, a shortest script has at most L edits and L matches.
        count_norm = float(np.sqrt(2) * Corpus(X).lengths.max())
        for n in self.sizes:
            n_partners = max(2, round(self.alpha * n))
            with shared_work():
                for name, setting in self.settings.items():
                    beta, eta, alpha = setting.beta, setting.eta, n_partners / n
                    fitted = GESL(beta, eta, n_partners, "random", solver=job.solver, random_state=seed).fit(
                        X[:n], y[:n]
                    )
                    loss, averaged = fitted.pair_loss(X[:n], y[:n]), slice(min(n, _MOST_AVERAGED))
                    rule = AveragingClassifier(Fitted(fitted)).fit(X[averaged], y[averaged])
                    yield self._record("gesl", name, fitted, setting.model_dump() | {"n_partners": n_partners}) | {
                        "n_train": n,
                        "n_test": len(y[held_out]),
                        "accuracy": float(rule.score(X[held_out], y[held_out])),
                        "empirical_loss": loss,
                        "held_out_loss": fitted.pair_loss(X[held_out], y[held_out]),
                        "kappa": theory.gesl_kappa(beta, alpha, count_norm),
                        "count_norm": count_norm,
                        "published_bound": theory.gesl_bound(loss, n, beta, eta, alpha, count_norm, self.delta),
                    }
