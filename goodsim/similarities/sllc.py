"""SLLC: Similarity Learning for Linear Classification (Bellet, Habrard and Sebban, 2012)."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_array
from sklearn.utils.metaestimators import available_if

from goodsim.explanations import Legend, aligned, weight_headings
from goodsim.similarities.base import FactoredSimilarity, choose_reasonable, is_own_sample
from goodsim.solvers.hinge import HingeSolution, solve_hinge
from goodsim.solvers.l1_hinge import L1HingePath
from goodsim.solvers.margin_matrix import MarginMatrix
from goodsim.solvers.online_hinge import take_steps
from goodsim.solvers.result import Convergence, combined, warn_if_unconverged
from goodsim.support.arrays import Bools, Floats, Ints, Matrix, dense, row_blocks, squared_row_norms
from goodsim.support.errors import InputError
from goodsim.support.memory import require_memory
from goodsim.support.reuse import remembered
from goodsim.support.validation import encode_labels, require_choice, require_positive, signs_against_rest

REGULARIZERS = ("frobenius", "l21", "l1")


class SLLC(ClassNamePrefixFeaturesOutMixin, TransformerMixin, FactoredSimilarity):
    """K(x, x′) = xᵀ A x′, where A minimises  mean_i [1 − y_i x_iᵀ A μ / γ]_+ + β‖A‖²_F.

    μ is the mean of y·x over the reasonable points. With more than two classes, A is the sum of the matrices
    learned for each class against the rest.

    Parameters
    ----------
    beta, gamma : the regularisation and the margin. Only βγ² affects predictions (βγ, with "l21" and "l1").
    strength : instead of `beta`, the SVM constant C = ‖μ‖²/(2nβγ²) times the mean of ‖x‖². It does not depend on
        the scale of X. Larger fits closer. With neither given it is 1. With "l21" and "l1" it is the root mean
        square of X's entries over the λ of the equivalent linear program.
    regularizer : "frobenius"; "l21", the sum of the norms of A's rows; or "l1". The last two select features.
    reasonable : all training rows (None), a random share τ of them (a float), their indices, or a Boolean mask.
        Or a pair (rows, labels) of other points. Their number of features may differ: A is then not square, and
        landmarks must come from their space.
    tol, max_iter : the relative duality gap at which to stop, and the most Newton steps, for "frobenius".
    solver : "fast", or "cvxpy" for the literal problem over the whole matrix.
    random_state : seeds the share of reasonable rows.

    Attributes
    ----------
    matrix_ : A, formed only when asked for. It is `left_.T @ right_`.
    selected_features_ : the features of x on which K depends.
    beta_, centroids_, directions_ : β, μ and Aμ/γ, for each binary problem.
    convergence_ : objective, relative gap and whether it converged. `partial_fit` keeps no rows, and so has none.

    Examples
    --------
    >>> X, y = [[1, 3], [2, -3], [-1, 3], [-2, -3]], ["a", "a", "b", "b"]
    >>> (SLLC().fit(X, y).pairwise(X[:1], X) > 0).tolist()
    [[True, True, False, False]]

    Rows may also come in batches:

    >>> online = SLLC().partial_fit(X[::2], y[::2]).partial_fit(X[1::2], y[1::2])
    >>> online.n_samples_seen_
    4

    References
    ----------
    Bellet, Habrard and Sebban, "Similarity learning for provably accurate sparse linear classification", ICML 2012.
    """

    learns_from_labels = True
    _takes_sparse = True

    def __init__(
        self,
        beta: float | None = None,
        gamma: float = 1.0,
        *,
        strength: float | None = None,
        regularizer: str = "frobenius",
        reasonable: Any = None,
        tol: float = 1e-7,
        max_iter: int = 1000,
        solver: str = "fast",
        random_state: Any = 0,
    ) -> None:
        self.beta = beta
        self.gamma = gamma
        self.strength = strength
        self.regularizer = regularizer
        self.reasonable = reasonable
        self.tol = tol
        self.max_iter = max_iter
        self.solver = solver
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        self._check_parameters()
        X = self._check(X, fitting=True)
        n = X.shape[0]
        self.classes_, codes = encode_labels(self, y, n)
        self.n_samples_seen_, self.mean_square_ = n, float(squared_row_norms(X).mean())
        if is_own_sample(self.reasonable):
            pool, pool_codes = self._own_sample(self.classes_)
            self.reasonable_indices_: Ints = np.arange(len(pool_codes))
        else:
            pool, pool_codes, self.reasonable_indices_ = X, codes, choose_reasonable(self, n)
        signs, pool_signs = (signs_against_rest(part, len(self.classes_)) for part in (codes, pool_codes))
        self.centroids_ = _centroids(pool, pool_signs, self.reasonable_indices_)
        _require_signal(self.centroids_, float(squared_row_norms(pool).mean()))
        self.beta_ = np.array([self._beta(centroid) for centroid in self.centroids_])
        if self.solver == "cvxpy":
            fits = [self._solve_literally(X, signs[k], pool, pool_signs[k], self.beta_[k]) for k in range(len(signs))]
        else:
            fits = [self._solve(X, *problem) for problem in zip(signs, self.centroids_, self.beta_, strict=True)]
        lefts, rights, reports = zip(*fits, strict=True)
        self.left_, self.right_ = np.vstack(lefts), np.vstack(rights)
        pulled = [(right @ mu) @ left for left, right, mu in zip(lefts, rights, self.centroids_, strict=True)]
        self.directions_ = self.iterates_ = np.array(pulled) / self.gamma
        self.convergence_ = combined(list(reports))
        self.n_iter_ = max(1, self.convergence_.iterations)
        warn_if_unconverged(self, self.convergence_)
        return self

    @available_if(lambda self: self.regularizer == "frobenius")
    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Take a stochastic subgradient step for each row, in order, and keep no row. It may follow `fit`.

        Give `classes` if the first batch may lack one. For several passes over the same rows give `beta`, because
        `strength` counts each row that comes as a new one. Only the "frobenius" regulariser has this method.
        While μ is zero, as it may be after the first few rows, A is zero and no step is taken.
        """
        self._check_parameters()
        if not (self.reasonable is None or is_own_sample(self.reasonable)):
            raise InputError(
                "SLLC: partial_fit keeps no rows to choose reasonable points among. "
                "Leave reasonable out, give a pair (rows, labels), or use fit."
            )
        is_first = not hasattr(self, "directions_")
        X = self._check(X, fitting=is_first)
        n, earlier = X.shape[0], 0 if is_first else self.n_samples_seen_
        if is_first and classes is None and len(set(np.ravel(y).tolist())) == 1:
            raise InputError("SLLC: the first batch holds one class only. Name them all, with classes=[…].")
        named = y if classes is None else classes
        known = encode_labels(self, named, n if classes is None else len(classes))[0] if is_first else self.classes_
        signs = signs_against_rest(_codes_among(known, y, n), len(known))
        share, mean_square = n / (earlier + n), float(squared_row_norms(X).mean())
        if not is_first:
            mean_square = self.mean_square_ + share * (mean_square - self.mean_square_)
        if self.reasonable is None:
            centroids = _centroids(X, signs, np.arange(n))
            centroids = centroids if is_first else self.centroids_ + share * (centroids - self.centroids_)
        else:
            pool, pool_codes = self._own_sample(known)
            centroids = _centroids(pool, signs_against_rest(pool_codes, len(known)), np.arange(len(pool_codes)))
            _require_signal(centroids, float(squared_row_norms(pool).mean()))
        self.classes_, self.centroids_ = known, centroids
        self.n_samples_seen_, self.mean_square_ = earlier + n, mean_square
        self._step(X, signs, earlier)
        return self

    @property
    def matrix_(self) -> Floats:
        self._require_fitted("left_")
        require_memory(
            8 * self.left_.shape[1] * self.right_.shape[1], "SLLC: matrix_", "Use its factors left_ and right_."
        )
        return self.left_.T @ self.right_

    @property
    def selected_features_(self) -> Ints:
        self._require_fitted("left_")
        sizes = np.abs(self.left_).max(axis=0)
        return np.flatnonzero(sizes > (1e-6 * sizes.max() if self.solver == "cvxpy" else 0))

    def transform(self, X: Any) -> Floats:
        """All that K sees of its first argument: one coordinate for two classes, and else one for each class."""
        return self._check(X) @ self.left_.T

    @property
    def _n_features_out(self) -> int:
        return len(self.left_)

    def factors(self, X: Any, landmarks: Any) -> tuple[Floats, Floats]:
        left = self._check(X) @ self.left_.T
        if not is_own_sample(self.reasonable):
            return left, self._check(landmarks) @ self.right_.T
        landmarks = check_array(landmarks, accept_sparse="csr", dtype=np.float64)
        if landmarks.shape[1] != self.right_.shape[1]:
            raise InputError(
                f"SLLC: the landmarks have {landmarks.shape[1]} features, and the reasonable points "
                f"{self.right_.shape[1]}. Give the classifier landmarks from the reasonable points' space."
            )
        return left, landmarks @ self.right_.T

    def explanation(self, legend: Legend, linear: Any) -> Iterator[str]:
        """The score of a `linear` classifier on this similarity is linear in the features that it is given."""
        if linear is None:
            return
        if legend.scales is None:
            yield "SLLC's score is linear in features such as those of a kernel PCA, so no column has a weight of its"
            yield "own. Its prototype only sets the scale. For a model that can be read, fit with --method landmarks."
            return
        names = [name if category is None else f"{name}={category}" for name, category in legend.columns]
        scaled = linear.decision_function(sparse.eye_array(len(names), format="csr")).reshape(len(names), -1)
        order = np.argsort(-np.abs(scaled).max(axis=1), kind="stable")[: legend.top]
        yield (
            "SLLC's score is linear in the columns. "
            "These are the weights for one of your units, the most telling first."
        )
        rows = [[*(f"{weight:+.4g}" for weight in scaled[at] * legend.scales[at]), names[at]] for at in order]
        yield from aligned([[*weight_headings(linear.classes_), "column"], *rows])

    def _beta(self, centroid: Floats) -> float:
        if self.beta is not None:
            return self.beta
        n, strength = self.n_samples_seen_, self.strength or 1.0
        if self.regularizer == "frobenius":
            return float(centroid @ centroid * self.mean_square_ / (2 * n * strength * self.gamma**2))
        lam = np.sqrt(self.mean_square_ / self.n_features_in_) / strength
        return float(lam / (n * self.gamma * np.linalg.norm(self._right_factor(centroid))))

    def _right_factor(self, centroid: Floats) -> Floats:
        """The w with w·μ = 1 that the regulariser charges least for. The loss sees only Aμ, so A = γ v wᵀ."""
        if self.regularizer != "l1":
            return centroid / (centroid @ centroid)
        largest = np.abs(centroid).argmax()
        return (np.arange(len(centroid)) == largest) / centroid[largest]

    def _solve(self, X: Matrix, signs: Floats, centroid: Floats, beta: float) -> tuple[Floats, Floats, Convergence]:
        signed, right = _signed(X, signs), self._right_factor(centroid)
        if self.regularizer == "frobenius":
            penalty = float(beta * self.gamma**2 / (centroid @ centroid))
            earlier: list[HingeSolution | None] = remembered(("sllc", signed), lambda: [None])
            earlier[0] = solution = solve_hinge(signed, penalty, self.tol, self.max_iter, earlier[0])
            return self.gamma * solution.vector[None], right[None], solution.convergence
        n, d = signed.shape
        require_memory(24 * n * d, "SLLC: the linear program over features", 'Use regularizer="frobenius".')
        # The simplex method's tolerances are set for entries in [−1, 1].
        scale = float(abs(signed).max()) or 1.0
        lam = n * beta * self.gamma * float(np.linalg.norm(right)) / scale
        vertex = L1HingePath(MarginMatrix(dense(signed) / scale)).solve(lam)
        left, report = np.zeros((1, d)), vertex.convergence
        left[0, vertex.columns] = self.gamma * vertex.weights / scale
        return left, right[None], Convergence(report.objective / n, report.gap, report.converged, report.iterations)

    def _solve_literally(
        self, X: Matrix, signs: Floats, pool: Matrix, pool_signs: Floats, beta: float
    ) -> tuple[Floats, Floats, Convergence]:
        from goodsim.solvers import reference

        chosen = self.reasonable_indices_
        sample = dense(pool[chosen]), pool_signs[chosen]
        answer = reference.sllc(dense(X), signs, beta, self.gamma, sample, self.regularizer)
        left, spectrum, right = np.linalg.svd(answer.value, full_matrices=False)
        kept = spectrum >= 1e-6 * spectrum[0]  # the rest is the interior-point method's noise
        return (left * spectrum).T[kept], right[kept], answer.convergence

    def _step(self, X: Matrix, signs: Floats, earlier: int) -> None:
        start = np.zeros((2, len(signs), X.shape[1])) if not earlier else np.array([self.iterates_, self.directions_])
        self.iterates_, self.directions_ = start
        self.beta_ = np.array([self._beta(centroid) for centroid in self.centroids_])
        live = np.flatnonzero(_has_signal(self.centroids_, self.mean_square_ if self.reasonable is None else 0))
        penalties = self.beta_[live] * self.gamma**2 / squared_row_norms(self.centroids_[live])
        for block in row_blocks(*X.shape):
            rows = dense(X[block])
            for k, penalty in zip(live, penalties, strict=True):
                signed = signs[k, block, None] * rows
                take_steps(signed, penalty, earlier + block.start, self.iterates_[k], self.directions_[k])
        self.left_ = self.gamma * self.directions_
        self.right_ = np.zeros_like(self.centroids_)
        for k in live:
            self.right_[k] = self._right_factor(self.centroids_[k])
        for stale in ("convergence_", "reasonable_indices_"):
            self.__dict__.pop(stale, None)

    def _own_sample(self, classes: np.ndarray) -> tuple[Matrix, Ints]:
        rows = check_array(self.reasonable[0], accept_sparse="csr", dtype=np.float64, input_name="reasonable")
        return rows, _codes_among(classes, self.reasonable[1], rows.shape[0])

    def _check_parameters(self) -> None:
        if self.beta is not None and self.strength is not None:
            raise InputError("SLLC: beta and strength set the same thing. Give one of them.")
        for name in ("beta", "strength"):
            if getattr(self, name) is not None:
                require_positive(self, name, getattr(self, name))
        require_positive(self, "gamma", self.gamma)
        require_positive(self, "tol", self.tol)
        require_positive(self, "max_iter", self.max_iter, integer=True)
        require_choice(self, "regularizer", self.regularizer, REGULARIZERS)
        require_choice(self, "solver", self.solver, ("fast", "cvxpy"))


def _signed(X: Matrix, signs: Floats) -> Matrix:
    return (sparse.diags_array(signs) @ X).tocsr() if sparse.issparse(X) else signs[:, None] * X


def _centroids(X: Matrix, signs: Floats, chosen: Ints) -> Floats:
    counts = np.bincount(chosen, minlength=X.shape[0])
    return np.array([counts @ _signed(X, row) / len(chosen) for row in signs])


def _has_signal(centroids: Floats, mean_square: float) -> Bools:
    return squared_row_norms(centroids) > 1e-28 * mean_square


def _require_signal(centroids: Floats, mean_square: float) -> None:
    if not _has_signal(centroids, mean_square).all():
        raise InputError(
            "SLLC: the mean of y·x over the reasonable points is zero, so no matrix can tell the classes apart. "
            "Map the features first (goodsim.FeatureMap), or choose other reasonable points."
        )


def _codes_among(classes: np.ndarray, y: Any, n: int) -> Ints:
    labels = np.asarray(y)
    if labels.shape != (n,):
        raise InputError(f"SLLC: {n} rows have labels of shape {labels.shape}. Give one label a row.")
    matches = labels[:, None] == classes
    if not matches.any(axis=1).all():
        raise InputError(
            f"SLLC: the label {labels[~matches.any(axis=1)].tolist()[0]!r} is not among {classes.tolist()}. "
            "Use the training set's classes; with partial_fit, name them all in the first call."
        )
    return matches.argmax(axis=1)
