"""What several studies do alike."""

from typing import Annotated

import numpy as np
from pydantic import AfterValidator

from goodsim.protocol.choice import TunedPipeline
from goodsim.protocol.estimators import check_method
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import PreparedSplit, prepare
from goodsim.protocol.records import Record
from goodsim.protocol.rows import Rows
from goodsim.protocol.scoring import score
from goodsim.protocol.search import search
from goodsim.protocol.splitting.splits import make_split
from goodsim.protocol.studies import StudyRun, status_of
from goodsim.support.arrays import Ints, one_of_each
from goodsim.support.errors import InputError


def _buildable(methods: dict[str, Method]) -> dict[str, Method]:
    for name, method in methods.items():
        check_method(name, method)
    return methods


Methods = Annotated[dict[str, Method], AfterValidator(_buildable)]


def main_split(job: StudyRun, seed: int) -> PreparedSplit:
    return prepare(job.examples, make_split(job.examples, job.policy, seed), seed)


def tuned_linear(method: Method, prepared: PreparedSplit, solver: str) -> TunedPipeline:
    return search(method.model_copy(update={"classifiers": ["linear"]}), prepared.training, solver=solver)


def scored(pipeline: TunedPipeline, test: Rows) -> Record:
    choice = pipeline.choice_
    return {
        **score(pipeline, test),
        "n_train": choice.n_train,
        "n_test": len(test),
        "n_landmarks": choice.n_landmarks,
        "status": status_of(choice.model, choice.similarity),
        "parameters": choice.parameters,
    }


def require_ungrouped(job: StudyRun) -> None:
    if job.examples.groups is not None:
        raise InputError(f"config, studies.{job.name}: a bound needs independent rows, not groups. Change dataset.")


def distinct_rows(job: StudyRun, seed: int) -> tuple[Ints, Ints]:
    """For training and for the test. A copy of a row is no new draw, so equal rows stay on one side and count once."""
    require_ungrouped(job)
    split = make_split(job.examples, job.policy.model_copy(update={"keep_duplicates_together": True}), seed)
    rows = one_of_each(split.training, copies := job.examples.copies, seed)
    return rows, one_of_each(split.test[~np.isin(copies[split.test], copies[rows])], copies, seed)
