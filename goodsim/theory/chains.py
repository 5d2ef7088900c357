"""From a learned similarity to the true error of the classifier on it, term by term.

The classifier is `SparseLinearClassifier("precomputed", gamma=γ)`, fitted on the similarities of fresh labelled
rows with the reasonable points. Both chains are for two classes, and take each row for an independent draw, so leave
out rows that were copied.
"""

from math import inf, log, sqrt, tanh
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from goodsim.similarities.gesl import GESL
from goodsim.similarities.sllc import SLLC
from goodsim.support.arrays import dense
from goodsim.support.errors import InputError
from goodsim.support.validation import as_items, require_probabilities
from goodsim.theory.checks import require_above_zero, require_share, require_unit_ball
from goodsim.theory.goodness import hinge_goodness, margins
from goodsim.theory.stability import sllc_bound
from goodsim.theory.terms import Terms


def l1_margin_bound(loss: float, norm: float, n_labels: int, n_columns: int, delta: float = 0.05) -> float:
    """The true error of any α with ‖α‖₁ ≤ `norm` and mean hinge `loss`, on a map in [−1, 1].

    `norm` and the map must be fixed before the labelled points are drawn.
    """
    require_above_zero(norm=norm, n_labels=n_labels, n_columns=n_columns)
    require_probabilities(delta=delta)
    return loss + 2 * norm * sqrt(2 * log(2 * n_columns) / n_labels) + sqrt(log(1 / delta) / (2 * n_labels))


def classifier_risk_bound(
    epsilon: float,
    gamma: float,
    n_labels: int,
    n_landmarks: int,
    *,
    tau: float | None = None,
    largest_similarity: float = 1.0,
    delta: float = 0.05,
) -> float:
    """The true error of the constrained program's answer, if K is (ε, γ)-good in hinge loss.

    The labelled points are fresh. With `tau=None` the landmarks include the reasonable points; otherwise they are
    drawn at random, and a share τ of the distribution is reasonable. If ε is itself a bound, add its δ to this one.
    """
    require_above_zero(gamma=gamma, n_labels=n_labels, n_landmarks=n_landmarks, largest_similarity=largest_similarity)
    require_probabilities(delta=delta)
    norm, share = largest_similarity / gamma, delta / (2 if tau is None else 4)
    if tau is not None:
        require_share(tau)
        n_reasonable = tau * n_landmarks - sqrt(2 * tau * n_landmarks * log(1 / share))  # Chernoff's lower tail
        if n_reasonable < 1:
            return inf
        epsilon += norm * (1 + sqrt(2 * log(1 / share))) / sqrt(n_reasonable)
    # The program does at least as well on the sample as the average over the reasonable points.
    sample_loss = epsilon + (1 + norm) * sqrt(log(1 / share) / (2 * n_labels))
    return l1_margin_bound(sample_loss, norm, n_labels, n_landmarks, share)


def sllc_chain(fitted: SLLC, X: Any, y: ArrayLike, n_labels: int, delta: float = 0.05) -> Terms:
    """X and y are the rows of the fit, which are the reasonable points. The classifier gets `n_labels` fresh rows.

    β and γ must be fixed in advance, and all rows, future ones too, must be in the unit ball.
    """
    require_probabilities(delta=delta)
    if np.ndim(n_labels):
        raise InputError("sllc_chain: n_labels is no count. Give the number of fresh rows, and not the rows.")
    is_batch = isinstance(fitted, SLLC) and hasattr(fitted, "convergence_")
    if not (is_batch and fitted.beta and fitted.regularizer == "frobenius" and fitted.reasonable is None):
        raise InputError(
            "sllc_chain: stability does not cover this fit. Give SLLC(beta, gamma).fit(X, y), with no strength, "
            "regularizer or reasonable."
        )
    signs = np.where(_two_classes("sllc_chain", fitted, y) == fitted.classes_[1], 1, -1)
    rows, n, gamma = require_unit_ball("sllc_chain", dense(X)), fitted.n_samples_seen_, fitted.gamma
    is_whole = rows.shape == (n, fitted.n_features_in_) and len(signs) == n
    if not (is_whole and np.allclose(signs @ rows / n, fitted.centroids_[0])):
        raise InputError("sllc_chain: these are not the rows of the fit. Give its X and y.")
    loss = hinge_goodness(gamma * signs * (rows @ fitted.directions_[0]), gamma)
    epsilon = sllc_bound(loss, n, fitted.beta, gamma, delta=delta / 2)
    largest = float(np.linalg.norm(fitted.matrix_, 2))
    risk = classifier_risk_bound(epsilon, gamma, n_labels, n, largest_similarity=largest, delta=delta / 2)
    capacity = l1_margin_bound(0, largest / gamma, n_labels, n, delta / 4)
    return Terms(
        {
            "goodness on the sample": loss,
            "stability": epsilon - loss,
            "sampling of the fresh rows": risk - epsilon - capacity,
            "capacity of the L1 ball": capacity,
        },
        gamma,
    )


def gesl_chain(
    fitted: GESL,
    reasonable: Any,
    y_reasonable: ArrayLike,
    X: Any,
    y: ArrayLike,
    delta: float = 0.05,
    *,
    gamma: float | None = None,
) -> Terms:
    """X and y are the classifier's fresh rows. The reasonable points may be the rows of the fit.

    `gesl_bound` is no guarantee, so the goodness is measured on X. γ must be chosen without X; by default it is
    tanh(η/2), the margin for which GESL's thresholds are η apart.
    """
    if not (isinstance(fitted, GESL) and hasattr(fitted, "costs_")):
        raise InputError("gesl_chain: this is no fitted GESL. Fit one on other rows than X.")
    if gamma is None and not fitted.eta:
        raise InputError("gesl_chain: with eta=0, GESL aims at no margin. Give gamma.")
    gamma = tanh(fitted.eta / 2) if gamma is None else gamma
    own, theirs = (_two_classes("gesl_chain", fitted, labels) for labels in (y, y_reasonable))
    if len(own) == len(theirs) and all(map(np.array_equal, as_items(fitted, X), as_items(fitted, reasonable))):
        raise InputError("gesl_chain: X is the reasonable points. Give fresh rows, which had no part in the fit.")
    # The weights y′/(γ·|R|) are feasible and have this loss, so the program's is no higher.
    loss = hinge_goodness(margins(fitted.pairwise(X, reasonable), own, theirs), gamma)
    capacity = l1_margin_bound(0, 1 / gamma, len(own), len(theirs), delta)
    return Terms({"goodness on the fresh rows": loss, "capacity of the L1 ball": capacity}, gamma)


def _two_classes(place: str, fitted: Any, y: ArrayLike) -> np.ndarray:
    labels = np.asarray(y)
    if len(fitted.classes_) != 2 or labels.ndim != 1 or not np.isin(labels, fitted.classes_).all():
        raise InputError(
            f"{place}: it takes two classes, those of the fit, and one label a row. Use error_certificate."
        )
    return labels
