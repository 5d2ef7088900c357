"""A landmark fit is called unconverged when something is wrong, and only then."""

from pathlib import Path

import numpy as np
import pytest
from commands import call
from sklearn.datasets import make_moons

from goodsim import LandmarkClassifier, LandmarkClassifierCV, LandmarkRegressor
from goodsim.landmarks.optimiser import descend

SMOOTH = Path(__file__).parents[1] / "cases" / "smooth.csv"


def fitted(tmp_path, params):
    config = tmp_path / "config.yaml"
    config.write_text(f"methods: {{mine: {params}}}")
    flags = ["--task", "regression", "--configfile", config, "--method", "mine"]
    return call("fit", SMOOTH, "--out", tmp_path / "m", *flags).out


def test_fit_warns_of_a_regression_that_was_cut_short_and_not_of_a_good_one(tmp_path):
    # The size is given to save time. The steps are the default's.
    good = '{estimator: "goodsim:LandmarkRegressorCV", params: {n_landmarks: 8, family: wide}, validate_alone: false}'
    assert "converge" not in fitted(tmp_path, good)
    assert "converge" in fitted(tmp_path, '{estimator: "goodsim:LandmarkRegressor", params: {max_iter: 6, pull: 3}}')


@pytest.mark.parametrize("estimator", [LandmarkClassifier, LandmarkRegressor])
def test_a_loss_that_still_falls_fast_is_a_fault(estimator):
    X, y = make_moons(200, noise=0.15, random_state=0)
    cut, done = (estimator(4, pull=30, max_iter=steps).fit(X, y).convergence_ for steps in (6, 200))
    assert (cut.converged, done.converged) == (False, True) and done.objective < cut.objective


def test_running_out_of_steps_on_a_level_loss_is_none():
    X = np.random.default_rng(0).uniform(-2, 2, (150, 2))
    y = np.sin(2 * X[:, 0]) * X[:, 1]
    model, longer = (LandmarkRegressor(16, pull=3e-4, max_iter=steps).fit(X, y) for steps in (200, 210))
    assert longer.n_iter_ > model.n_iter_ and model.convergence_.converged and model.score(X, y) > 0.99


def test_stopping_after_the_validated_steps_is_none():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(150, 4))
    model = LandmarkClassifierCV(8, teach=False, family="wide").fit(X, X[:, 0] * X[:, 1] > 0)
    assert model.convergence_.converged


@pytest.mark.parametrize(("value", "slope"), [(np.nan, 1), (np.inf, 1), (1.0, np.nan)])
def test_a_loss_that_diverged_is_a_fault(value, slope):
    ones = np.ones(2, np.float32)
    assert not descend(lambda point: (value, ones * np.float32(slope)), ones, ones, 20, 1e-3).settled
