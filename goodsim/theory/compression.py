"""The sample compression bound of Littlestone and Warmuth, which certifies a rule that a few training rows define."""

from math import lgamma, log
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from goodsim.support.errors import InputError
from goodsim.support.validation import require_probabilities
from goodsim.theory.certificates import samples_of
from goodsim.theory.pac_bayes import inverse_kl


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
