"""LMNN's problem (Weinberger and Saul, 2009), with d the squared distance under M = LᵀL:

    min_M  (1 − push) Σ_{i, j target of i} d_ij  +  push Σ_{i, j, l of another class} [1 + d_ij − d_il]_+

L-BFGS runs on L, on a hinge that is smoothed less and less. Only pairs near enough to matter are visited, and a
blockwise pass over all pairs confirms that none was missed. See docs/solvers.md.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from goodsim.solvers.impostors import find_near_pairs, hinge_terms, triplet_terms
from goodsim.solvers.result import Convergence, relative_gap
from goodsim.support.arrays import Floats, Ints, squared_row_norms

_WINDOW = 8  # steps over which L-BFGS must lower the loss
# The last three serve a loss so small that a width of 1e-5 is still a share of it.
_WIDTHS = (0.2, 0.04, 0.008, 0.0016, 3e-4, 6e-5, 1e-5, 2e-6, 4e-7, 1e-7)
_SETTLED_SHARE = 0.005  # a width is done with once progress falls to this share of what its smoothing costs
_NO_LOSS = 1e-9  # the margin is 1, so this does not depend on the scale of X
_MOST_RETREATS = 10
_REACH = 1.3  # pairs within this multiple of a point's squared margin radius are watched


@dataclass(frozen=True)
class LmnnSolution:
    components: Floats
    convergence: Convergence


def solve_lmnn(
    X: Floats, classes: Ints, targets: Ints, push: float = 0.5, tol: float = 1e-4, max_steps: int = 5000
) -> LmnnSolution:
    """`targets[i]` lists the target neighbours of row i, padded with −1.

    It has converged when the loss has stopped falling, and smoothing costs less than `tol` of it, or when no loss
    is left. The gap is a true bound, but a loose one.
    """
    order = np.argsort(classes, kind="stable")
    position = np.argsort(order)
    targets = np.where(targets[order] >= 0, position[targets[order]], -1)
    centred = X[order] - X.mean(axis=0)
    rows, slots = np.nonzero(targets >= 0)
    pulled = np.column_stack([rows, targets[rows, slots]])
    return _solve(centred, pulled, lambda X: _ClassLoss(X, pulled, push, classes[order], targets), tol, max_steps)


def solve_lmnn_triplets(X: Floats, triplets: Ints, push: float, tol: float, max_steps: int) -> LmnnSolution:
    """The same problem, with its triplets (i, j, l) given. Each distinct (i, j) is pulled once."""
    pulled = np.unique(triplets[:, :2], axis=0)
    return _solve(X - X.mean(axis=0), pulled, lambda X: _TripletLoss(X, pulled, push, triplets), tol, max_steps)


def _solve(
    centred: Floats, pulled: Ints, loss_on: "Callable[[Floats], _Loss]", tol: float, max_steps: int
) -> LmnnSolution:
    whitening = _whitening(centred, pulled)
    if not whitening.size or not len(pulled):
        return LmnnSolution(np.eye(centred.shape[1]), Convergence(0.0, 0.0, True, 0))
    loss = loss_on(centred @ whitening.T)
    components = np.eye(len(whitening)) * np.sqrt(2 / len(whitening))
    steps, budget, converged, lower = 0, 5, False, 0.0
    loss.watch(components, components)
    for width in _WIDTHS:
        loss.width, settled = width, False
        while not settled and steps < max_steps and loss.exact > _NO_LOSS:
            # Short runs at first: the watched pairs go stale while L moves fast.
            limit = min(max_steps - steps, budget)
            enough = max(tol, _SETTLED_SHARE * loss.push * loss.blur / loss.exact)
            reached, taken, settled = minimise(loss, components, enough, limit, _NO_LOSS / 1000)
            steps, budget = steps + taken, min(2 * budget, 100)
            components, missed = loss.watch(reached, components)
            settled &= components is reached and missed <= enough * loss.exact
            if settled and (revived := _revive(loss, components, enough)) is not None:
                components, settled = revived, False
        lower = max(lower, loss.lower_bound())
        converged = loss.exact <= _NO_LOSS or (
            settled and enough <= tol and loss.push * loss.blur <= tol * loss.exact + _NO_LOSS
        )
        if converged or steps >= max_steps:
            break
    return LmnnSolution(
        components @ whitening, Convergence(loss.exact, relative_gap(loss.exact, lower, _NO_LOSS), converged, steps)
    )


def _revive(loss: "_Loss", components: Floats, tol: float) -> Floats | None:
    """Grow M along the directions in which the loss falls, if that helps.

    The gradient in L vanishes in a direction that L has collapsed, so L-BFGS alone could stop at a saddle.
    """
    best, value = None, loss(components)[0]
    spectrum, axes = np.linalg.eigh(loss.pull + loss.push_gradient())
    growth = (axes * np.sqrt(np.maximum(-spectrum, 0))).T
    if promise := float((np.minimum(spectrum, 0) ** 2).sum()):
        length, goal = 2 * tol * value / promise, (1 - tol) * value
        for _ in range(20):
            trial = np.asarray(np.linalg.qr(np.vstack([components, np.sqrt(length) * growth]), mode="r"))
            if (reached := loss(trial)[0]) >= goal:
                break
            best, goal, length = trial, reached, 4 * length
    loss(components if best is None else best)
    return best


def _whitening(centred: Floats, pulled: Ints) -> Floats:
    """A basis of the data's span in which target differences are about isotropic. The optimum ignores the basis."""
    spread = centred.std(axis=0)
    unit = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-14 * np.abs(centred).max(axis=0))
    scaled = centred * unit
    differences = scaled[pulled[:, 0]] - scaled[pulled[:, 1]]
    scatter = differences.T @ differences / max(1, len(differences)) + 1e-3 * scaled.T @ scaled / len(scaled)
    spectrum, axes = np.linalg.eigh(scatter)
    kept = spectrum > 1e-12 * spectrum[-1]
    return (axes[:, kept] / np.sqrt(spectrum[kept])).T * unit


class _Loss:
    """The smoothed loss and its gradient in L."""

    def __init__(self, X: Floats, pulled: Ints, push: float) -> None:
        self.X, self.push = X, push
        self.width, self.exact = _WIDTHS[0], np.inf
        self.pairs: Ints = np.zeros((0, 2), np.int32)
        self._last_question: tuple[float, Ints, Floats] = (0.0, self.pairs, np.zeros(0))
        differences = X[pulled[:, 0]] - X[pulled[:, 1]]
        self.pull = (1 - push) * differences.T @ differences

    def __call__(self, components: Floats) -> tuple[float, Floats]:
        width, pairs, point = self._last_question
        if width != self.width or pairs is not self.pairs or not np.array_equal(point, components):
            self._last_question = self.width, self.pairs, components.copy()
            self._last_answer = self._evaluate(components)
        return self._last_answer

    def _evaluate(self, components: Floats) -> tuple[float, Floats]:
        self.mapped = self.X @ components.T
        smooth, exact, self.blur, self.weight, forces = self._hinges(self.mapped)
        pulled = components @ self.pull
        pull = max(0.0, float(np.vdot(pulled, components)))  # a sum of squares, but for rounding
        self.exact = pull + self.push * exact
        return pull + self.push * smooth, 2 * (pulled + self.push * forces.T @ self.X)

    def _hinges(self, carrier: Floats) -> tuple[float, float, float, float, Floats]:
        """As `hinge_terms`, at the last point evaluated."""
        raise NotImplementedError

    def watch(self, components: Floats, last: Floats) -> tuple[Floats, float]:
        """The point to go on from, and the loss that was being missed. None is, if all triplets are visited."""
        self(components)
        return components, 0.0

    def push_gradient(self) -> Floats:
        """The gradient in M of the push term, at the last point evaluated."""
        return self.push * self._hinges(self.X)[-1].T @ self.X

    def lower_bound(self) -> float:
        """The slopes of the smoothed hinges, shrunk until they are feasible for the dual semidefinite program."""
        spectrum, axes = np.linalg.eigh(self.pull)
        if spectrum[0] <= 1e-12 * spectrum[-1]:
            return 0.0
        root = axes / np.sqrt(spectrum)
        least = np.linalg.eigvalsh(root.T @ self.push_gradient() @ root)[0]
        return self.push * self.weight / max(1.0, -least)


class _TripletLoss(_Loss):
    def __init__(self, X: Floats, pulled: Ints, push: float, triplets: Ints) -> None:
        super().__init__(X, pulled, push)
        self.triplets = np.ascontiguousarray(triplets)

    def _hinges(self, carrier: Floats) -> tuple[float, float, float, float, Floats]:
        return triplet_terms(self.mapped, carrier, self.triplets, self.width)


class _ClassLoss(_Loss):
    """Over all rows of other classes, of which only the near ones are visited. Rows are sorted by class."""

    def __init__(self, X: Floats, pulled: Ints, push: float, classes: Ints, targets: Ints) -> None:
        super().__init__(X, pulled, push)
        self.targets, self.class_ends = targets, np.searchsorted(classes, classes, side="right")

    def _hinges(self, carrier: Floats) -> tuple[float, float, float, float, Floats]:
        return hinge_terms(self.mapped, carrier, self.targets, self.pairs, self.width)

    def watch(self, components: Floats, last: Floats) -> tuple[Floats, float]:
        """Renew the watched pairs from all pairs. Returns the point, and the loss that the old pairs were missing.

        With few pairs watched, the pull can collapse the map until every pair is near. So where their number would
        leap, the point retreats towards the `last` one.
        """
        room, retreats = max(4 * len(self.pairs), 50 * len(self.X)), 0
        while True:
            self(components)
            radii = np.zeros(len(self.X))
            for column in self.targets.T:
                distances = squared_row_norms(self.mapped - self.mapped[column])
                radii = np.maximum(radii, np.where(column >= 0, _REACH * (1 + distances), 0))
            if (pairs := find_near_pairs(self.mapped, self.class_ends, radii, room)) is not None:
                break
            if components is last or retreats == _MOST_RETREATS:
                room *= 4
            else:
                components, retreats = 0.8 * components + 0.2 * last, retreats + 1
        before, self.pairs = self.exact, pairs
        self(components)
        return components, self.exact - before


def minimise(
    loss: Callable[[Floats], tuple[float, Floats]], start: Floats, tol: float, max_steps: int, noise: float = 0.0
) -> tuple[Floats, int, bool]:
    """By L-BFGS: the last point, the number of steps, and whether the loss stalled before `max_steps`.

    A fall within `noise` is none, so that a loss on its way to 0 stalls too.
    """
    history: list[float] = []
    # SciPy's first step has length 1, so measure in units in which that is a modest move.
    # A power of two scales without rounding, so `loss` can recognise the point that it saw last.
    unit = 2.0 ** round(np.log2(0.05 * float(np.linalg.norm(start)) or 1.0))

    def flat_loss(point: Floats) -> tuple[float, Floats]:
        value, gradient = loss(unit * point.reshape(start.shape))
        return value, unit * gradient.ravel()

    def stop_if_stalled(intermediate_result: OptimizeResult) -> None:
        history.append(intermediate_result.fun)
        if len(history) > _WINDOW and history[-1 - _WINDOW] - history[-1] <= max(tol * history[-1], noise):
            raise StopIteration

    options = {"maxiter": max_steps, "maxcor": 6, "ftol": 0, "gtol": 0, "maxls": 40}
    result = minimize(
        flat_loss, start.ravel() / unit, jac=True, method="L-BFGS-B", callback=stop_if_stalled, options=options
    )
    return unit * result.x.reshape(start.shape), max(1, result.nit), result.nit < max_steps
