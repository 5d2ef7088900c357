"""Refit a sample of published records, with our solvers and through cvxpy, and compare."""

import json
import pickle
import platform
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from sklearn.base import clone

from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.data.tasks import task_of
from goodsim.landmarks.base import LandmarkModel
from goodsim.planning.agreement import Refit, drifts, moved_measures
from goodsim.planning.digests import fitting_digest, machine
from goodsim.planning.instructions import AVX2
from goodsim.planning.jobs import StudyJob, VerifyJob
from goodsim.planning.plan import rival_among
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

# In recorded seconds, times the config's `verify_effort`: the longest fit, and a method's time. Rounding changes
# learned landmarks most, so they get theirs for each data set.
_LONGEST, _PER_METHOD = 10, 1.6
_SECONDS_PER_ROW = 3e-5  # to read and prepare it, which no record counts
_MOST_ROWS, _MOST_FEATURES, _MOST_PAIRS = 700, 32, 50_000  # for cvxpy
_MOST_LISTED = 3


def recheck_sample(job: VerifyJob, runs: pd.DataFrame, manifest: dict[str, Any]) -> Iterator[Record]:
    """Each check has a `verdict`: equal, pooled, agrees, differs, or passed over, with a `count` of fits."""
    same_code = manifest["code_digest"] == fitting_digest(manifest["code_roots"])
    recheck = _Recheck(job, runs, manifest, _other_conditions(manifest) if same_code else "other fitting code")
    origin = {"experiment": job.published.name, "same_code": same_code, "conditions": recheck.other_conditions}
    for name, rows in runs[runs["setting"] == "main"].groupby("method", sort=False):
        yield from (origin | check for check in recheck.method(str(name), rows))
    for name, entry in manifest["studies"].items():
        yield from (origin | check for check in recheck.study(name, Study.model_validate(entry)))


def _other_conditions(manifest: dict[str, Any]) -> str:
    """Why the same code need not give equal records here. It is empty if it must."""
    then, now = manifest["machine"], machine()
    if then.get("instructions") != AVX2:
        return "published without the pin to AVX2"
    if now["instructions"] != AVX2:
        return f"refitted without the pin to AVX2, on {now['blas']}"
    if then["libc"] != now["libc"]:
        return f"published with {then['libc']}"
    python = manifest["versions"]["python"].rpartition(".")[0]
    return "" if platform.python_version().startswith(f"{python}.") else f"published with Python {python}"


@dataclass
class _Recheck:
    job: VerifyJob
    runs: pd.DataFrame
    manifest: dict[str, Any]
    other_conditions: str
    _splits: dict[tuple[str, ...], bytes] = field(default_factory=dict)

    def method(self, name: str, rows: pd.DataFrame) -> Iterator[Record]:
        by_dataset = {str(dataset): splits for dataset, splits in rows.groupby("dataset", sort=False)}
        if reason := self.job.not_installed.get(name):
            yield _passed_over(name, list(by_dataset), reason)
            return
        stored = {on: self._one_seed(on, splits) for on, splits in by_dataset.items() if on in self.job.data}
        sample = self._affordable(name, {on: by_dataset[on] for on in stored}) if stored else []
        if skipped := [on for on in by_dataset if on not in stored]:
            yield _passed_over(name, skipped, "under skip")
        if slow := [on for on in stored if on not in sample]:
            yield _passed_over(name, slow, "beyond verify_effort")
        refits, programs = [], list[Record]()
        for on in sample:
            method, seed = self._method_on(on, name), int(stored[on]["seed"].iloc[0])
            prepared, about = self._prepared(on, seed, method), {"subject": f"{name} on {on}", "seed": seed}
            metrics = self.manifest["scorers_on"].get(on, self.manifest["scorers"])
            cost = self._rival_cost(on, seed, method)
            fresh = evaluate(method, prepared, self.manifest["solver"], metrics=metrics, rival_cost=cost)
            refits.append(refit := Refit(_records(stored[on]), fresh, by_dataset[on], bool(self.job.data[on].paths)))
            yield about | self._compared(refit)
            for chosen in stored[on].loc[stored[on]["classifier"] == "linear", "parameters"].dropna():
                programs = programs or [about | one for one in _through_cvxpy(method, prepared, json.loads(chosen))]
        yield from programs
        if self.other_conditions and (refits := [refit for refit in refits if refit.is_same_work]):
            yield _pooled(f"{name} on {len(refits)} data set(s)", drifts(refits, self.manifest["metrics"]))

    def study(self, name: str, study: Study) -> Iterator[Record]:
        rows, metrics = self.runs[self.runs["study"] == name], self.manifest["metrics"]
        stored, data = self._one_seed(name, rows), self.job.data.get(study.dataset or "")
        if study.dataset and not data:
            yield _passed_over(name, [study.dataset], "under skip")
        elif _seconds(rows) > _LONGEST * self.job.effort:
            yield _passed_over(name, [study.dataset or "its own data"], "beyond verify_effort")
        else:
            again = StudyJob(name=name, study=study, data=data, solver=self.manifest["solver"], code_digest="")
            seed = int(stored["seed"].iloc[0])
            refit = Refit(_records(stored), list(study_seed(again, seed)), rows, bool(data and data.paths))
            yield {"subject": name, "seed": seed} | self._compared(refit)
            if self.other_conditions and refit.is_same_work:
                yield _pooled(name, drifts([refit], metrics) + moved_measures(refit, metrics))

    def _compared(self, refit: Refit) -> Record:
        if not (differences := refit.differences()):
            return {"check": "refit", "verdict": "equal", "finding": f"{len(refit.stored)} row(s)"}
        verdict = "pooled" if self.other_conditions and refit.is_same_work else "differs"
        return {"check": "refit", "verdict": verdict, "finding": "; ".join(differences[:_MOST_LISTED])}

    def _one_seed(self, name: str, rows: pd.DataFrame) -> pd.DataFrame:
        """A hash of the name picks it."""
        seeds = sorted(rows["seed"].unique())
        return rows[rows["seed"] == seeds[zlib.crc32(f"{self.job.published.name}/{name}".encode()) % len(seeds)]]

    def _affordable(self, name: str, stored: dict[str, pd.DataFrame]) -> list[str]:
        """At least one data set, unless all are too slow. Those that tell most in a second come first."""
        sizes = {on: rows[["n_train", "n_test"]].max() for on, rows in stored.items()}
        costs = {on: _seconds(rows) + _SECONDS_PER_ROW * sizes[on].sum() for on, rows in stored.items()}
        method = self._method_on(next(iter(stored)), name)
        has_landmarks = isinstance(build(method, method.points()[0], 0), LandmarkModel)
        left, sample = _PER_METHOD * self.job.effort * (len(stored) if has_landmarks else 1), list[str]()
        for on in sorted(stored, key=lambda on: costs[on] / sizes[on]["n_test"] ** 0.5):
            if costs[on] <= (left if sample else max(left, _LONGEST * self.job.effort)):
                sample.append(on)
                left -= costs[on]
        return sample

    def _method_on(self, dataset: str, name: str) -> Method:
        method = Method.model_validate(self.manifest["methods"][name])
        # With several tasks, methods are stored as written, for all of them.
        return method_for(task_of(self.job.data[dataset].dataset), name, method) if "tasks" in self.manifest else method

    def _prepared(self, dataset: str, seed: int, method: Method) -> PreparedSplit:
        """Through a pickle, as a job gets it: that lays arrays out anew, which can change the order of a sum."""
        data = self.job.data[dataset]
        spaces = [space for space in data.spaces if space in method.all_spaces()]
        if (key := (dataset, str(seed), *spaces)) not in self._splits:
            split = make_split(data.examples, data.dataset.split, seed)
            self._splits[key] = pickle.dumps(prepare(data.examples, split, seed, spaces))
        return pickle.loads(self._splits[key])

    def _rival_cost(self, dataset: str, seed: int, method: Method) -> int | None:
        """From its record, so that the rival that sets a budget need not be tuned again."""
        rows = self.runs[(self.runs["dataset"] == dataset) & (self.runs["seed"] == seed)].query("setting == 'main'")
        names = {*rows["method"]} - {*self.job.not_installed} if method.budget else ()
        rival = rival_among({name: self._method_on(dataset, name) for name in sorted(names)}, method)
        costs = rows.loc[rows["method"] == rival, "kernel_evaluations"]
        return int(costs.iloc[0]) if len(costs) == costs.count() == 1 else None


def _seconds(rows: pd.DataFrame) -> float:
    """Of a usual split. A job's first may have paid for compiling."""
    return float(rows.groupby("seed")["seconds"].sum().median())


def _records(rows: pd.DataFrame) -> list[Record]:
    return [{str(column): value for column, value in row.items()} for row in rows.to_dict("records")]


def _passed_over(name: str, datasets: list[str], reason: str) -> Record:
    about = {"subject": f"{name} on {', '.join(datasets)}", "count": len(datasets)}
    return about | {"check": "refit", "verdict": "passed over", "finding": reason}


def _pooled(subject: str, faults: list[str]) -> Record:
    verdict, finding = ("differs", "; ".join(faults)) if faults else ("agrees", "within what chance explains")
    return {"subject": subject, "check": "scores and sizes", "verdict": verdict, "finding": finding}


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
    verdict = "agrees" if difference <= tolerance else "differs"
    return {"check": f"{program} in cvxpy", "verdict": verdict, "finding": finding}
