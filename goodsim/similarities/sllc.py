"""SLLC: Similarity Learning for Linear Classification (Bellet, Habrard and Sebban, 2012)."""

import numbers
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state

from goodsim.similarities.base import FactoredSimilarity
from goodsim.solvers.hinge import HingeSolution, solve_hinge
from goodsim.solvers.result import Convergence, combined, warn_if_unconverged
from goodsim.support.arrays import Floats, Ints, Matrix, dense, squared_row_norms
from goodsim.support.errors import InputError
from goodsim.support.memory import require_memory
from goodsim.support.reuse import remembered
from goodsim.support.validation import encode_labels, require_choice, require_positive, signs_against_rest


class SLLC(FactoredSimilarity):
    """K(x, x′) = xᵀ A x′, where A minimises  mean_i [1 − y_i x_iᵀ A μ / γ]_+ + β‖A‖²_F.

    μ is the mean of y·x over the reasonable points. With more than two classes, A is the sum of the matrices
    learned for each class against the rest.

    Parameters
    ----------
    beta, gamma : the regularisation and the margin. Only βγ² affects predictions.
    strength : instead of `beta`, the SVM constant C = ‖μ‖²/(2nβγ²) times the mean of ‖x‖². It does not depend on
        the scale of X. Larger fits closer. With neither given it is 1.
    reasonable : all training rows (None), a random share of them (a float), their indices, or a Boolean mask.
    tol, max_iter : the relative duality gap at which to stop, and the most Newton steps.
    solver : "fast", or "cvxpy" for the literal d × d problem.

    Attributes
    ----------
    matrix_ : A, formed only when asked for. It is `left_.T @ right_`.
    beta_ : the β that was used, for each binary problem.
    convergence_ : objective, relative gap and whether it converged.
    """

    _learns_from_labels = True
    _takes_sparse = True

    def __init__(
        self,
        beta: float | None = None,
        gamma: float = 1.0,
        *,
        strength: float | None = None,
        reasonable: Any = None,
        tol: float = 1e-7,
        max_iter: int = 1000,
        solver: str = "fast",
        random_state: Any = 0,
    ) -> None:
        self.beta = beta
        self.gamma = gamma
        self.strength = strength
        self.reasonable = reasonable
        self.tol = tol
        self.max_iter = max_iter
        self.solver = solver
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        self._check_parameters()
        X = self._check(X, fitting=True)
        self.classes_, codes = encode_labels(self, y, X.shape[0])
        self.reasonable_indices_ = self._choose_reasonable(X.shape[0])
        fits = [self._fit_binary(X, signs) for signs in signs_against_rest(codes, len(self.classes_))]
        lefts, rights, betas, reports = zip(*fits, strict=True)
        self.left_, self.right_, self.beta_ = np.vstack(lefts), np.vstack(rights), np.array(betas)
        self.convergence_ = combined(list(reports))
        self.n_iter_ = max(1, self.convergence_.iterations)
        warn_if_unconverged(self, self.convergence_)
        return self

    @property
    def matrix_(self) -> Floats:
        self._require_fitted("left_")
        require_memory(
            8 * self.left_.shape[1] * self.right_.shape[1], "SLLC: matrix_", "Use its factors left_ and right_."
        )
        return self.left_.T @ self.right_

    def factors(self, X: Any, landmarks: Any) -> tuple[Floats, Floats]:
        return self._check(X) @ self.left_.T, self._check(landmarks) @ self.right_.T

    def _fit_binary(self, X: Matrix, signs: Floats) -> tuple[Floats, Floats, float, Convergence]:
        n = len(signs)
        signed = (sparse.diags_array(signs) @ X).tocsr() if sparse.issparse(X) else signs[:, None] * X
        centroid = np.bincount(self.reasonable_indices_, minlength=n) @ signed / len(self.reasonable_indices_)
        size, mean_square = centroid @ centroid, squared_row_norms(X).mean()
        if size <= 1e-28 * mean_square:
            raise InputError(
                "SLLC: the mean of y·x over the reasonable points is zero, so no matrix can tell the classes apart. "
                "Map the features first (goodsim.FeatureMap), or choose other reasonable points."
            )
        beta = self.beta or size * mean_square / (2 * n * (self.strength or 1.0) * self.gamma**2)
        if self.solver == "cvxpy":
            from goodsim.solvers import reference

            answer = reference.sllc(dense(X), signs, beta, self.gamma, self.reasonable_indices_)
            left, spectrum, right = np.linalg.svd(answer.value)
            kept = spectrum >= 1e-6 * spectrum[0]  # the rest is the interior-point method's noise
            return (left * spectrum).T[kept], right[kept], beta, answer.convergence
        # The loss sees A only through A @ centroid, so the best A has rank one.
        earlier: list[HingeSolution | None] = remembered(("sllc", signed), lambda: [None])
        earlier[0] = solution = solve_hinge(signed, beta * self.gamma**2 / size, self.tol, self.max_iter, earlier[0])
        return self.gamma * solution.vector, centroid / size, beta, solution.convergence

    def _choose_reasonable(self, n: int) -> Ints:
        if self.reasonable is None:
            return np.arange(n)
        if isinstance(self.reasonable, numbers.Real) and 0 < float(self.reasonable) <= 1:
            count = max(1, round(float(self.reasonable) * n))
            return np.sort(check_random_state(self.random_state).choice(n, count, replace=False))
        chosen = np.asarray(self.reasonable)
        if chosen.dtype == bool and chosen.shape == (n,):
            chosen = np.flatnonzero(chosen)
        if (
            chosen.ndim != 1
            or chosen.dtype.kind not in "iu"
            or not len(chosen)
            or chosen.min() < 0
            or chosen.max() >= n
        ):
            raise InputError(
                f"SLLC: reasonable={self.reasonable!r:.60} does not select among the {n} training rows. "
                "Give a share in (0, 1], row indices, or a Boolean mask."
            )
        return chosen.astype(np.int64)

    def _check_parameters(self) -> None:
        if self.beta is not None and self.strength is not None:
            raise InputError("SLLC: beta and strength set the same thing. Give one of them.")
        for name in ("beta", "strength"):
            if getattr(self, name) is not None:
                require_positive(self, name, getattr(self, name))
        require_positive(self, "gamma", self.gamma)
        require_positive(self, "tol", self.tol)
        require_positive(self, "max_iter", self.max_iter, integer=True)
        require_choice(self, "solver", self.solver, ("fast", "cvxpy"))
