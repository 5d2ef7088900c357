"""From a learned similarity to the true error of the classifier on it, term by term.

The classifier is `SparseLinearClassifier("precomputed", gamma=γ)`, fitted on the similarities of fresh labelled
rows with the reasonable points. Both chains are for two classes, and take each row for an independent draw, so leave
out rows that were copied.
"""

from math import tanh
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from goodsim.similarities.gesl import GESL
from goodsim.similarities.sllc import SLLC
from goodsim.support.arrays import dense
from goodsim.support.errors import InputError
from goodsim.support.validation import as_items, require_probabilities
from goodsim.theory.checks import require_unit_ball
from goodsim.theory.goodness import hinge_goodness, margins
from goodsim.theory.risk import classifier_risk_bound, l1_margin_bound
from goodsim.theory.stability import sllc_bound
from goodsim.theory.terms import Terms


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
