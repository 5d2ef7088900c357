"""From the goodness of a similarity to the risk of the classifier that is built on it."""

from math import inf, log, sqrt

from goodsim.support.validation import require_probabilities
from goodsim.theory.checks import require_above_zero, require_share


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
