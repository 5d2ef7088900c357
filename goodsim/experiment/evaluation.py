"""Evaluate one method on one split. This is the only place where test rows meet a model."""

import errno
import os
import time
import traceback
import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from goodsim.experiment.config import Method
from goodsim.experiment.methods import build, is_similarity
from goodsim.experiment.readable import readable_parts
from goodsim.experiment.records import OWN_CLASSIFIER, Record, pack_bits
from goodsim.experiment.stages import Prepared
from goodsim.experiment.tuning import Choice, Tuner, has_converged
from goodsim.support.errors import InputError, MemoryLimitError

_MAP_POINTS = 300
_MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.ENOMEM, errno.ESTALE)


def evaluate(
    method: Method, prepared: Prepared, solver: str = "fast", *, keep_errors: bool = False, keep_map: bool = False
) -> list[Record]:
    """A record for each classifier. A method's failure is recorded, so that it stays visible and stops nothing else."""
    started, tuner = time.process_time(), Tuner(method, prepared.seed, solver)
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ConvergenceWarning)
            choices = tuner.fit(prepared.training)
        # Ours both warn and report; scikit-learn's only warn.
        unconverged = max(tuner.unconverged_fits, sum(issubclass(item.category, ConvergenceWarning) for item in caught))
        for message in dict.fromkeys(str(item.message) for item in caught):
            print(f"seed {prepared.seed}: {message}", flush=True)
        records = [
            {
                "classifier": name,
                "unconverged_fits": unconverged,
                **_score(choices[name], prepared, keep_errors, keep_map),
            }
            for name in ([OWN_CLASSIFIER] if OWN_CLASSIFIER in choices else method.classifiers)
        ]
        for record in records:
            if method.keep_path and record["classifier"] == "linear":
                record["details"]["path"] = _scored_path(tuner, choices["linear"], prepared)
    except Exception as error:
        # Running out of memory or disk is the machine's fault: let the job fail, so that it is tried again.
        is_machine = isinstance(error, MemoryError) or getattr(error, "errno", None) in _MACHINE_ERRORS
        if is_machine and not isinstance(error, InputError):
            raise
        if isinstance(error, MemoryLimitError) and "SLURM_JOB_ID" in os.environ:  # the next try gets more memory
            raise
        print(f"seed {prepared.seed}: {error if isinstance(error, InputError) else traceback.format_exc()}", flush=True)
        names = method.classifiers if is_similarity(build(method, method.points()[0], 0)) else [OWN_CLASSIFIER]
        records = [
            {"classifier": name, "status": "failed", "message": f"{type(error).__name__}: {error}"} for name in names
        ]
    shared = {
        "setting": "main",
        "seed": prepared.seed,
        "n_train": prepared.training.final.n_rows,
        "n_test": len(prepared.test),
        "seconds": (time.process_time() - started) / len(records),
        "data_digest": prepared.data_digest,
        "split_digest": prepared.split_digest,
    }
    return [record | shared for record in records]


def _score(choice: Choice, prepared: Prepared, keep_errors: bool, keep_map: bool) -> Record:
    wrong = choice.model.predict(prepared.test.spaces[choice.space]) != prepared.test.y
    details: dict[str, Any] = {"errors": pack_bits(wrong)} if keep_errors else {}
    if keep_map and choice.similarity is not None and hasattr(choice.model, "coef_"):
        details["map"] = _projected_map(choice, prepared)
    if prepared.seed == 0:
        details |= readable_parts(choice.model, choice.similarity, prepared.training.final)
    return {
        "accuracy": float(1 - wrong.mean()),
        "n_landmarks": choice.n_landmarks,
        "status": "ok" if has_converged(choice.model) and has_converged(choice.similarity) else "unconverged",
        "parameters": choice.parameters,
        "validation_accuracy": choice.validation_accuracy,
        "kernel_evaluations": choice.kernel_evaluations(prepared.training.final),
        "similarity_gap": _gap(choice.similarity),
        "classifier_gap": _gap(choice.model),
        "details": details,
    }


def _scored_path(tuner: Tuner, choice: Choice, prepared: Prepared) -> list[tuple[float, int | None, float]]:
    """λ, kernel evaluations and test accuracy along the path. It is for plots, and comes after all choices."""
    final, test, points = prepared.training.final, prepared.test, []
    for step in tuner.path(choice, final):
        accuracy = float(step.model.score(test.spaces[step.space], test.y))
        points.append((step.model.lam, step.kernel_evaluations(final), round(accuracy, 4)))
    return points


def _gap(estimator: Any) -> float | None:
    return getattr(getattr(estimator, "convergence_", None), "gap", None)


def _projected_map(choice: Choice, prepared: Prepared) -> dict[str, Any]:
    """Test points on the first two principal components of their similarities with training points."""
    landmarks = prepared.training.final.classifier.spaces[choice.space][:2000]
    K = np.asarray(choice.similarity.pairwise(prepared.test.spaces[choice.space][:_MAP_POINTS], landmarks))
    left, spectrum, _ = np.linalg.svd((K - K.mean(axis=0)) / (np.abs(K).max() or 1), full_matrices=False)
    points = left[:, :2] * spectrum[:2] * np.where(left[0, :2] < 0, -1, 1)
    return {
        "points": (points.round(4) + 0.0).tolist(),
        "labels": prepared.test.y[:_MAP_POINTS].tolist(),
        "variance": (spectrum[:2] ** 2 / (spectrum @ spectrum or 1)).round(4).tolist(),
    }
