"""Refit a sample of published records, with our solvers and through cvxpy, and compare."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import pandas as pd
from sklearn.base import clone

from goodsim.classifiers.nystroem import NystroemLogistic
from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.landmarks.base import LandmarkModel
from goodsim.planning.digests import blas_kernel, fitting_digest
from goodsim.planning.jobs import DataJob, StudyJob, VerifyJob
from goodsim.planning.rounding import TRIALS, Refit, compare, compare_scores, nudged_examples, nudged_method
from goodsim.planning.running import study_seed
from goodsim.protocol.estimators import build
from goodsim.protocol.evaluation import evaluate
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import PreparedSplit, prepare
from goodsim.protocol.records import Record
from goodsim.protocol.search import search
from goodsim.protocol.splitting.splits import make_split
from goodsim.protocol.studies import Study
from goodsim.protocol.suitability import method_for
from goodsim.similarities.base import Fitted
from goodsim.similarities.gesl import GESL
from goodsim.similarities.sllc import SLLC

_MOST_SECONDS = 20  # as recorded, for one split
_MOST_ROWS, _MOST_FEATURES, _MOST_PAIRS = 700, 32, 50_000  # for cvxpy
_NOT_CONVEX = (LandmarkModel, NystroemLogistic)  # the second places its centres by k-means


@dataclass
class _Judge:
    """Trials are slow, so they end with the first real difference: the run has failed by then."""

    trials: int

    def __call__(self, stored: pd.DataFrame, refit: Refit, is_convex: bool = True) -> Record:
        rows = [{str(column): value for column, value in row.items()} for row in stored.to_dict("records")]
        check = compare(rows, refit, self.trials) if is_convex else compare_scores(rows, refit(0))
        if not check["agrees"]:
            self.trials = 0
        return {"check": "refit"} | check


def recheck_sample(job: VerifyJob, runs: pd.DataFrame, manifest: dict[str, Any]) -> Iterator[Record]:
    """One split of each method on each data set, and one repeat of each study. A hash of the name picks it."""
    origin = {
        "experiment": job.published.name,
        "same_code": manifest["code_digest"] == fitting_digest(manifest["code_roots"]),
        "blas_then": manifest["machine"].get("blas"),
        "blas_now": blas_kernel(),
    }
    judge = _Judge(TRIALS)
    for check in chain(_recheck_main(job, runs, manifest, judge), _recheck_studies(job, runs, manifest, judge)):
        yield origin | check


def _recheck_main(job: VerifyJob, runs: pd.DataFrame, manifest: dict[str, Any], judge: _Judge) -> Iterator[Record]:
    for name, rows in runs[runs["setting"] == "main"].groupby("dataset", sort=False):
        seed, prepared = _sampled_seed(job, name, rows), None
        for method_name, stored in rows[rows["seed"] == seed].groupby("method", sort=False):
            about = {"subject": f"{name}, {method_name}", "seed": seed}
            if reason := _why_not(stored, name in job.data):
                yield about | reason
                continue
            data, method = job.data[name], Method.model_validate(manifest["methods"][method_name])
            if "tasks" in manifest:  # its methods are then stored as written, for all tasks
                method = method_for(data.examples.task, method_name, method)
            prepared = prepared or _prepared(data, seed, 0)
            is_convex = not isinstance(build(method, method.points()[0], seed), _NOT_CONVEX)
            yield about | judge(stored, partial(_refit_method, method, data, prepared, manifest), is_convex)
            for parameters in stored.loc[stored["classifier"] == "linear", "parameters"].dropna():
                yield from (about | check for check in _through_cvxpy(method, prepared, json.loads(parameters)))


def _recheck_studies(job: VerifyJob, runs: pd.DataFrame, manifest: dict[str, Any], judge: _Judge) -> Iterator[Record]:
    for name, entry in manifest["studies"].items():
        study, rows = Study.model_validate(entry), runs[runs["study"] == name]
        seed = _sampled_seed(job, name, rows)
        stored, about = rows[rows["seed"] == seed], {"subject": name, "seed": seed}
        if reason := _why_not(stored, study.dataset is None or study.dataset in job.data):
            yield about | reason
            continue
        data = job.data[study.dataset] if study.dataset else None
        again = StudyJob(name=name, study=study, data=data, solver=manifest["solver"], code_digest=job.code_digest)
        yield about | judge(stored, partial(_refit_study, again, seed))


def _prepared(data: DataJob, seed: int, trial: int) -> PreparedSplit:
    return prepare(nudged_examples(data.examples, trial), make_split(data.examples, data.dataset.split, seed), seed)


def _refit_method(
    method: Method, data: DataJob, prepared: PreparedSplit, manifest: dict[str, Any], trial: int
) -> list[Record]:
    split = _prepared(data, prepared.seed, trial) if trial else prepared
    metrics = manifest["scorers_on"].get(data.name, manifest["scorers"])
    return evaluate(nudged_method(method, trial), split, manifest["solver"], metrics=metrics)


def _refit_study(job: StudyJob, seed: int, trial: int) -> list[Record]:
    return list(study_seed(job, seed, nudged_examples(job.data.examples, trial) if job.data else None))


def _sampled_seed(job: VerifyJob, name: str, rows: pd.DataFrame) -> int:
    seeds = sorted(rows["seed"].unique())
    return int(seeds[zlib.crc32(f"{job.published.name}/{name}".encode()) % len(seeds)])


def _why_not(stored: pd.DataFrame, has_data: bool) -> Record | None:
    if has_data and stored["seconds"].sum() <= _MOST_SECONDS:
        return None
    return {"check": "refit", "agrees": None, "finding": "too slow to sample" if has_data else "under skip"}


def _through_cvxpy(method: Method, prepared: PreparedSplit, parameters: dict[str, Any]) -> Iterator[Record]:
    """The chosen model's programs, solved again as the papers state them."""
    labelled = (prepared.training.final.pooled() if method.pool_rows else prepared.training.final).classifier
    if "lam" not in parameters or len(labelled) > _MOST_ROWS or len(set(labelled.y)) > 2:
        return
    point = {name: [value] for name, value in parameters.items() if name not in ("space", "lam")}
    only = {"grid": [point], "spaces": [parameters["space"]], "lams": [parameters["lam"]], "classifiers": ["linear"]}
    choice = search(method.model_copy(update=only), prepared.training).choice_
    stage = choice.learning
    model = SparseLinearClassifier(
        Fitted(choice.similarity),
        parameters["lam"],
        landmarks=method.landmarks,
        solver="cvxpy",
        random_state=prepared.seed,
        **method.weights_for(labelled.y),
    ).fit(stage.classifier.spaces[choice.space], stage.classifier.y)
    yield _objectives("the linear program", choice.model, model, 1e-6)
    similarity, X = choice.similarity, stage.similarity.spaces[choice.space]
    is_small_gesl = isinstance(similarity, GESL) and len(similarity.pairs_) <= _MOST_PAIRS
    if is_small_gesl or (isinstance(similarity, SLLC) and X.shape[1] <= _MOST_FEATURES):
        literal = clone(similarity).set_params(solver="cvxpy").fit(X, stage.similarity.y)
        yield _objectives(type(similarity).__name__, similarity, literal, 1e-4 if is_small_gesl else 1e-6)


def _objectives(program: str, ours: Any, literal: Any, tolerance: float) -> Record:
    first, second = ours.convergence_.objective, literal.convergence_.objective
    difference = abs(first - second) / max(first, second, 1e-12)
    finding = f"objectives differ by {difference:.0e}; {tolerance:.0e} is allowed"
    return {"check": f"{program} in cvxpy", "agrees": bool(difference <= tolerance), "finding": finding}
