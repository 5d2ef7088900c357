"""Intervals and paired tests for scores.

Random splits share most of their rows, so the plain t-test is far too confident. Nadeau and Bengio (2003) correct
its variance. A single split has no variance between runs. Its accuracy gets Wilson's interval, and a difference of two
accuracies gets Tango's (1998) score interval and McNemar's exact test.
"""

import numpy as np
from scipy import optimize, special, stats

from goodsim.support.arrays import Bools, Floats

LEVEL = 0.05


def corrected_standard_error(values: Floats, test_to_train: float) -> float:
    return float(np.sqrt((1 / len(values) + test_to_train) * np.var(values, ddof=1)))


def corrected_interval(
    accuracies: Floats, test_to_train: float, limits: tuple[float, float] = (0, 1)
) -> tuple[float, float]:
    """For the mean of any score over several splits, cut to the `limits` that the score can reach."""
    reach = special.stdtrit(len(accuracies) - 1, 1 - LEVEL / 2) * corrected_standard_error(accuracies, test_to_train)
    return max(limits[0], accuracies.mean() - reach), min(limits[1], accuracies.mean() + reach)


def corrected_p_value(differences: Floats, test_to_train: float) -> float:
    """Two-sided, for a mean difference of zero."""
    error = corrected_standard_error(differences, test_to_train)
    if error < 1e-12:  # a few counts can tie by chance, so this is the sign test and not a p of 0
        return 1.0 if abs(differences.mean()) < 1e-12 else 2.0 ** (1 - len(differences))
    return float(2 * special.stdtr(len(differences) - 1, -abs(differences.mean()) / error))


def wilson_interval(accuracy: float, n: int) -> tuple[float, float]:
    low, high = stats.binomtest(round(accuracy * n), n).proportion_ci(1 - LEVEL, method="wilson")
    return float(low), float(high)


def tango_interval(first_wrong: Bools, second_wrong: Bools) -> tuple[float, float]:
    """For the first model's accuracy minus the second's, on the same independent rows."""
    gains, losses = int((second_wrong & ~first_wrong).sum()), int((first_wrong & ~second_wrong).sum())
    return _tango_lower(gains, losses, len(first_wrong)), -_tango_lower(losses, gains, len(first_wrong))


def _tango_lower(gains: int, losses: int, n: int) -> float:
    def excess(difference: float) -> float:
        """Positive where the score test rejects this difference."""
        linear = (2 * n - gains + losses) * difference - gains - losses
        root = np.sqrt(max(0, linear**2 + 8 * n * losses * difference * (1 - difference)))
        likeliest_loss_rate = (root - linear) / (4 * n)
        variance = n * (2 * likeliest_loss_rate + difference * (1 - difference))
        return float((gains - losses - n * difference) ** 2 - special.ndtri(1 - LEVEL / 2) ** 2 * variance)

    # The variance can be 0 at the observed difference, so the search starts just below it.
    return -1.0 if losses == n else float(optimize.brentq(excess, -1, (gains - losses - 0.01) / n))


def mcnemar_p_value(first_wrong: Bools, second_wrong: Bools) -> float:
    only_first, only_second = int((first_wrong & ~second_wrong).sum()), int((second_wrong & ~first_wrong).sum())
    return 1.0 if only_first == only_second else float(stats.binomtest(only_first, only_first + only_second).pvalue)


def t_interval(values: Floats) -> tuple[float, float]:
    """For the mean of independent values, such as one from each data set."""
    return corrected_interval(values, 0, (-np.inf, np.inf)) if len(values) > 1 else (np.nan, np.nan)


def wilcoxon_p_value(differences: Floats) -> float:
    """Two-sided. Ties are left out, and an infinite difference counts as the largest."""
    unequal = differences[differences != 0]
    ranks = np.sign(unequal) * stats.rankdata(np.abs(unequal))
    return float(stats.wilcoxon(ranks).pvalue) if len(unequal) > 1 else 1.0


def holm(p_values: list[float]) -> list[float]:
    """Adjusted so that the chance of any false rejection stays within the level."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.minimum(1, np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1)))
    return adjusted.tolist()
