"""Certificates from the training set: the PAC-Bayes bound of Langford and Shawe-Taylor for linear rules, and the
compression bound of Littlestone and Warmuth for rules that a few rows define.
"""

from math import lgamma, log, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, special

from goodsim.support.arrays import Floats, row_blocks, squared_row_norms
from goodsim.support.errors import InputError
from goodsim.support.validation import require_probabilities
from goodsim.theory.certificates import samples_of
from goodsim.theory.checks import require_above_zero

_FEWEST_POINTS = 8  # Maurer's inequality
_POSTERIOR_NORMS = np.geomspace(0.1, 1000, 100)


def pac_bayes_certificate(
    fitted: Any, X: Any, y: ArrayLike, delta: float = 0.05, n_choices: int = 1, *, independent_rows: bool = False
) -> float:
    """With probability 1 − δ, the true error of a two-class rule sign(w·x), such as SLLC's, is at most this.

    X and y may be the training set. Whatever made the features must not have seen them; `n_choices` is the number
    of feature maps and settings among which they helped to choose. Copies of a point never tighten the bound, unless
    `independent_rows` says that they are separate draws.
    """
    X, labels = X if sparse.issparse(X) else np.asarray(X, dtype=float), np.asarray(y)
    if X.ndim != 2 or labels.shape != X.shape[:1]:
        raise InputError(f"pac_bayes_certificate: X has shape {X.shape} and y {labels.shape}. Give one label a row.")
    if len(fitted.classes_) != 2 or not np.isin(labels, fitted.classes_).all():
        raise InputError("pac_bayes_certificate: it takes two classes, those of the fit. Use error_certificate.")
    direction = _direction(fitted, X)
    lengths = np.sqrt(squared_row_norms(X)) * np.linalg.norm(direction)
    signed = np.where(labels == fitted.classes_[1], 1, -1) * (X @ direction)
    cosines = np.divide(signed, lengths, out=np.zeros(len(signed)), where=lengths > 0)
    return max(pac_bayes_bound(cosines[rows], delta, n_choices) for rows, _ in samples_of(X, labels, independent_rows))


def pac_bayes_bound(cosines: ArrayLike, delta: float = 0.05, n_choices: int = 1) -> float:
    """The same bound from the normalised margins y·w·x / (‖w‖‖x‖) of the whole sample."""
    require_probabilities(delta=delta)
    require_above_zero(n_choices=n_choices)
    cosines = np.asarray(cosines, dtype=float)
    if cosines.ndim != 1 or not (np.abs(cosines) <= 1 + 1e-9).all():
        raise InputError("pac_bayes_bound: the margins are not all in [−1, 1]. Divide each by ‖w‖‖x‖.")
    n = len(cosines)
    if n < _FEWEST_POINTS:
        return 1.0
    # The bound holds for all posteriors at once, so the best norm is free.
    gibbs_errors = np.array([special.ndtr(-norm * cosines).mean() for norm in _POSTERIOR_NORMS])
    budgets = (_POSTERIOR_NORMS**2 / 2 + log(2 * sqrt(n) * n_choices / delta)) / n
    # Where the rule errs, so does half of a posterior that is symmetric about it.
    return min(1.0, 2 * float(inverse_kl(gibbs_errors, budgets).min()))


def inverse_kl(observed: Floats, budget: Floats) -> Floats:
    """The largest p with kl(observed ‖ p) ≤ budget, rounded up."""
    low, high = observed, np.ones_like(observed)
    for _ in range(40):
        middle = (low + high) / 2
        within = special.rel_entr(observed, middle) + special.rel_entr(1 - observed, 1 - middle) <= budget
        low, high = np.where(within, middle, low), np.where(within, high, middle)
    return high


def _direction(fitted: Any, X: Any) -> Floats:
    """w, read off the scores of the unit vectors."""
    d = X.shape[1]
    basis = sparse.eye_array(d, format="csr")
    blocks = (basis[block] if sparse.issparse(X) else basis[block].toarray() for block in row_blocks(d, d))
    direction = np.concatenate([fitted.decision_function(block) for block in blocks])
    scores = fitted.decision_function(X)
    if np.abs(scores - X @ direction).max() > 1e-8 * np.abs(scores).max():
        raise InputError(
            "pac_bayes_certificate: the model's score is not w·x. Pass the classifier alone with the mapped rows, "
            "or use error_certificate."
        )
    return direction


def compression_certificate(
    fitted: Any, X: Any, y: ArrayLike, delta: float = 0.05, *, independent_rows: bool = False
) -> float:
    """With probability 1 − δ, the true error of a `CondensedNeighborsClassifier` is at most this.

    X and y are its training set. The metric, and so any scaling, must not have seen them. Copies of a point never
    tighten the bound, unless `independent_rows` says that they are separate draws.
    """
    if not hasattr(fitted, "misclassified_"):
        raise InputError(
            "compression_certificate: it takes a fitted CondensedNeighborsClassifier, and no pipeline, whose scaling "
            "has seen the sample. Scale by other rows, or use error_certificate."
        )
    labels = np.asarray(y).ravel()
    predicted = fitted.predict(X)
    is_whole = len(labels) == len(predicted) == fitted.n_samples_fit_
    if not (is_whole and np.array_equal(np.flatnonzero(predicted != labels), fitted.misclassified_)):
        raise InputError("compression_certificate: these are not the rows of the fit. Give its X and y, in order.")
    wrong, n_kept = predicted != labels, len(fitted.landmark_indices_)
    counts = [(len(rows), int(wrong[rows].sum())) for rows, _ in samples_of(X, labels, independent_rows)]
    # Near copies may leave fewer points than the rule keeps.
    return max(compression_bound(n_kept, n, errors, delta) if n_kept + errors <= n else 1.0 for n, errors in counts)


def compression_bound(n_kept: int, n: int, n_errors: int = 0, delta: float = 0.05) -> float:
    """The true error of a rule that depends on `n_kept` of n rows alone, and errs on `n_errors` of the others.

    The others are a test set for each fixed subset (Chernoff). δ is shared among the n sizes and their subsets.
    """
    require_probabilities(delta=delta)
    if not (1 <= n_kept <= n and 0 <= n_errors <= n - n_kept) or n_kept % 1 or n_errors % 1:
        raise InputError(
            f"compression_bound: {n_kept} kept rows and {n_errors} errors among {n} rows cannot be. "
            "Give whole counts, with 1 ≤ n_kept ≤ n and 0 ≤ n_errors ≤ n − n_kept."
        )
    if not (n_others := n - n_kept):
        return 1.0
    log_subsets = lgamma(n + 1) - lgamma(n_kept + 1) - lgamma(n_others + 1)
    return float(inverse_kl(np.array(n_errors / n_others), np.array((log_subsets + log(n / delta)) / n_others)))
