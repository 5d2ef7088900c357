"""GESL's quadratic program, by dual coordinate descent.

    min_{C ≥ 0, B₂}  mean over pairs of  [e_C − B₂]_+ (same class) or [B₂ + η − e_C]_+ (else)  +  β‖C‖²
    subject to       max(0, ln 2 − η) ≤ B₂ ≤ ln 2

Given the duals, C has a closed form. B₂ has no penalty, so it takes proximal steps between passes. Descent is slow
when β is tiny, so once it has cost as much as an interior-point solve would, that method takes over.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from goodsim.solvers.edit_costs_interior import solve_interior
from goodsim.solvers.result import Convergence, certify
from goodsim.support.arrays import Bools, Floats, Ints
from goodsim.support.compiled import scalar_kernel
from goodsim.support.tally import tally

_LARGEST_INTERIOR_SOLVE = 4000
_LONG_SCRIPT = 30
_VISITS_PER_PAIR = 200  # descent has then cost about as much as an interior-point solve


@dataclass(frozen=True)
class CostSolution:
    costs: Floats
    threshold: float  # B₂
    dual: Floats  # in [0, 1]
    convergence: Convergence


def threshold_range(eta: float) -> tuple[float, float]:
    return max(0.0, np.log(2) - eta), np.log(2)


def solve_edit_costs(
    starts: Ints, operations: Ints, same: Bools, n_operations: int, beta: float, eta: float,
    tol: float = 1e-5, max_passes: int = 100_000, start: CostSolution | None = None,
    shares: Floats | None = None,
) -> CostSolution:  # fmt: skip
    """Pair p's script is `operations[starts[p]:starts[p + 1]]`, each an index into the flattened costs.

    With `shares`, each operation counts that many times.
    """
    low, high = threshold_range(eta)
    dual = np.zeros(len(same)) if start is None else start.dual.copy()
    threshold = (low + high) / 2 if start is None else min(max(start.threshold, low), high)
    signs = np.where(same, -1.0, 1.0)
    used = np.flatnonzero(np.bincount(operations, minlength=n_operations))
    if len(operations) > _LONG_SCRIPT * len(same):  # long scripts repeat their operations
        counts = tally(starts, operations, shares, n_operations)
        starts, operations, shares = counts.indptr.astype(np.uint64), counts.indices.astype(np.uint32), counts.data
    budget = (
        _VISITS_PER_PAIR * len(same) + len(used) ** 3 // 80 + 10**5 if len(used) <= _LARGEST_INTERIOR_SOLVE else 2**62
    )
    costs, threshold, objective, lower, passes = _descend(
        starts, operations, shares, signs, n_operations, float(beta), float(eta), low, high, threshold, dual,
        tol, max_passes, budget,
    )  # fmt: skip
    if objective - lower > tol * objective and passes < max_passes:
        values = np.ones(len(operations)) if shares is None else shares.copy()
        entries = values, np.searchsorted(used, operations), starts.astype(np.int64)
        counts = sparse.csr_array(entries, shape=(len(same), len(used)))
        point, dual, objective, lower, steps = solve_interior(counts, signs, beta, eta, low, high, tol)
        costs[used], threshold, passes = point[:-1], point[-1], passes + steps
    return CostSolution(costs, threshold, dual, certify(objective, lower, tol, passes))


@scalar_kernel
def _share(shares: Floats | None, place: int) -> float:
    return 1.0 if shares is None else shares[place]  # numba compiles each case apart


@scalar_kernel
def _squared_counts(starts: Ints, operations: Ints, shares: Floats | None, n_operations: int) -> Floats:
    seen, squares = np.zeros(n_operations), np.zeros(len(starts) - 1)
    for pair in range(len(squares)):
        total = 0.0
        for place in range(starts[pair], starts[pair + 1]):
            share = _share(shares, place)
            total += share * (2 * seen[operations[place]] + share)
            seen[operations[place]] += share
        for place in range(starts[pair], starts[pair + 1]):
            seen[operations[place]] = 0
        squares[pair] = total
    return squares


@scalar_kernel
def _descend(
    starts: Ints, operations: Ints, shares: Floats | None, signs: Floats, n_operations: int, beta: float, eta: float,
    low: float, high: float, threshold: float, dual: Floats, tol: float, max_passes: int, budget: int,
) -> tuple[Floats, float, float, float, int]:  # fmt: skip
    n = len(signs)
    gain = 1 / (2 * beta * n)
    inverse_curvatures = 1 / (gain * (_squared_counts(starts, operations, shares, n_operations) + 1))
    raw, balance = np.zeros(n_operations), 0.0  # C = max(raw, 0) and B₂ = clip(anchor + balance)
    for pair in range(n):
        if dual[pair]:
            for place in range(starts[pair], starts[pair + 1]):
                raw[operations[place]] += gain * signs[pair] * dual[pair] * _share(shares, place)
            balance -= gain * signs[pair] * dual[pair]
    anchor = threshold - balance if dual.any() else threshold
    active, state, passes = np.arange(n, dtype=np.uint32), np.uint64(88172645463325252), 0
    violations = np.empty(n)
    while True:
        # A pass over all pairs measures the gap, and sets aside those that rest firmly on a bound.
        costs, threshold = np.maximum(raw, 0.0), min(max(anchor + balance, low), high)
        count, loss, linear, worst = 0, 0.0, 0.0, 0.0
        for pair in range(n):
            price = 0.0
            for place in range(starts[pair], starts[pair + 1]):
                price += costs[operations[place]] * _share(shares, place)
            margin = eta * (signs[pair] > 0)
            violation = margin + signs[pair] * (threshold - price)
            loss += max(violation, 0.0)
            linear += dual[pair] * margin
            worst = max(worst, violation * (dual[pair] < 1), -violation * (dual[pair] > 0))
            violations[pair] = violation
        reach = min(0.02, 0.3 * worst)
        for pair in range(n):
            active[count] = pair
            count += ((dual[pair] > 0) | (violations[pair] > -reach)) & ((dual[pair] < 1) | (violations[pair] < reach))
        penalty = beta * (costs @ costs)
        objective = loss / n + penalty
        lower = (linear + min(-low * balance, -high * balance) / gain) / n - penalty
        if objective - lower <= tol * objective or passes >= max_passes or budget < 0:
            return costs, threshold, objective, lower, passes
        work = 0
        while work < n and passes < max_passes:
            passes += 1
            work, budget = work + count + 1, budget - count - 1
            for slot in range(count - 1, 0, -1):
                state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                other = np.int64(((state >> np.uint64(32)) * np.uint64(slot + 1)) >> np.uint64(32))
                active[slot], active[other] = active[other], active[slot]
            anchor = min(max(anchor + balance, low), high)
            for pair in active[:count]:
                price = 0.0
                for place in range(starts[pair], starts[pair + 1]):
                    price += max(raw[operations[place]], 0.0) * _share(shares, place)
                threshold = min(max(anchor + balance, low), high)
                violation = eta * (signs[pair] > 0) + signs[pair] * (threshold - price)
                updated = min(max(dual[pair] + violation * inverse_curvatures[pair], 0.0), 1.0)
                if updated != dual[pair]:
                    change = gain * signs[pair] * (updated - dual[pair])
                    for place in range(starts[pair], starts[pair + 1]):
                        raw[operations[place]] += change * _share(shares, place)
                    balance -= change
                    dual[pair] = updated
