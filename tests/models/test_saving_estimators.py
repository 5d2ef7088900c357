"""`save_model` on estimators that were fitted in Python."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from typer.testing import CliRunner

import goodsim as gs
from goodsim.classifiers.nystroem import NystroemLogistic
from goodsim.classifiers.svm import RbfSVM
from goodsim.cli.main import app
from goodsim.protocol.parts import PLAIN
from goodsim.regressors.rivals import RbfRidge
from goodsim.support.errors import InputError

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
RNG = np.random.default_rng(0)
NUMBERS = pd.DataFrame(RNG.normal(5, 2, (60, 3)).round(3), columns=["a", "b", "c"])
GAPPY = NUMBERS.assign(a=NUMBERS.a.mask(NUMBERS.c > 7))
MIXED = GAPPY.assign(region=RNG.choice(["north", "south"], 60))
SIDES = (NUMBERS.b > 5).to_numpy()
WORDS = ["".join(RNG.choice(list("abcd"), 4)) + ("ing" if side else "er") for side in SIDES]
TREES = [gs.Tree.node("r", list(map(gs.Tree.node, word))) for word in WORDS]
SERIES = (RNG.normal(size=(60, 12)) + 3 * np.outer(SIDES, np.arange(12) % 4)).round(3)


def run(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def mapped(estimator, space="standard"):
    return make_pipeline(gs.FeatureMap(space), estimator)


@pytest.mark.parametrize(
    ("estimator", "X", "y"),
    [
        (gs.LandmarkClassifier(3), MIXED, SIDES),
        (gs.LandmarkClassifier(3, family="short"), MIXED, SIDES * 7),
        (gs.LandmarkRegressor(3), MIXED, NUMBERS.b),
        (gs.LandmarkClassifier(3), GAPPY.to_numpy(), SIDES),
        (gs.LandmarkClassifier(3), MIXED.to_numpy(), SIDES),
        (gs.LandmarkClassifier(2), WORDS, np.where(SIDES, "en", "fr")),
        (gs.LandmarkClassifier(2), TREES, SIDES),
        (gs.LandmarkClassifier(2, kind="series"), SERIES, SIDES),
        (gs.SparseLinearClassifier(gs.Gaussian(), 0.1), NUMBERS, SIDES),
        (gs.SparseLinearClassifier(gs.Levenshtein(), 0.1), TREES, SIDES),
        (gs.NeighborsClassifier(gs.DTW()), SERIES, SIDES),
        (gs.AveragingClassifier(gs.Levenshtein()), WORDS, SIDES),
        (gs.CondensedNeighborsClassifier(), NUMBERS, SIDES),
        (mapped(gs.SparseLinearClassifier(gs.SLLC(), 0.1), "original"), GAPPY, SIDES),
        (mapped(gs.SparseLinearRegressor(n_landmarks=3), "kpca-ball"), GAPPY.to_numpy(), NUMBERS.b),
        (mapped(gs.NeighborsClassifier()).set_output(transform="pandas"), GAPPY, SIDES),
        (mapped(gs.LandmarkClassifier(3)), GAPPY, SIDES),
        (mapped(RbfSVM()), NUMBERS, SIDES),
        (NystroemLogistic(), NUMBERS, SIDES),
        (RbfRidge(), NUMBERS, NUMBERS.b),
    ],
)
def test_the_file_answers_as_the_estimator_does(estimator, X, y, tmp_path):
    gs.save_model(estimator.fit(X, y), path := tmp_path / "m.model")
    expected, model = estimator.predict(X), gs.load_model(path)  # the estimator still takes what it took
    is_frame, is_items = isinstance(X, pd.DataFrame), isinstance(X, list)
    found = model.predict(X.assign(spare="x").iloc[:, ::-1] if is_frame else X)
    assert found.dtype == expected.dtype
    assert found.tolist() == pytest.approx(expected.tolist())
    if hasattr(estimator, "predict_proba"):
        np.testing.assert_allclose(model.predict_proba(X), estimator.predict_proba(X))

    table = pd.DataFrame({"item": list(map(str, X))} if is_items else X)
    table.to_csv(rows := tmp_path / "rows.csv", index=False, header=is_frame or is_items)
    printed = run("predict", path, rows, *["--why"] * (model.summary.classifier != PLAIN)).splitlines()[1:]
    assert [line.split(",")[0][:8] for line in printed] == [str(one)[:8] for one in expected.tolist()]
    text = run("explain", path, rows)
    assert "No rows were held out" in text
    assert not any(word in text for word in ("None", "Held-out", "earlier format"))

    gs.save_model(model, again := tmp_path / "again.model")
    assert gs.load_model(again).predict(X).tolist() == found.tolist()


def test_a_column_that_was_left_out_is_not_asked_for(tmp_path):
    X = MIXED.assign(id=[f"row-{row}" for row in range(60)]).iloc[:, ::-1]
    with pytest.warns(UserWarning, match="left out"):
        estimator = gs.LandmarkClassifier(3).fit(X, SIDES)
    gs.save_model(estimator, tmp_path / "m")
    np.testing.assert_allclose(gs.load_model(tmp_path / "m").predict_proba(MIXED), estimator.predict_proba(X))


@pytest.mark.parametrize("estimator", [gs.NeighborsClassifier(), gs.SparseLinearClassifier(lam=0.01)])
def test_a_model_that_was_fitted_on_a_sparse_matrix(estimator, tmp_path):
    X = NUMBERS.to_numpy() - 5
    gs.save_model(estimator.fit(csr_array(X), SIDES), tmp_path / "m")
    assert gs.load_model(tmp_path / "m").predict(X).tolist() == estimator.predict(X).tolist()


def test_rows_that_were_only_offered_as_landmarks_are_not_saved(tmp_path):
    X = NUMBERS.to_numpy().copy()
    estimator = gs.SparseLinearClassifier(gs.Gaussian(), 1.0, landmarks=X).fit(X, SIDES)
    gs.save_model(estimator, tmp_path / "m")
    with zipfile.ZipFile(tmp_path / "m") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    held = [row for row in range(60) if X[row].tobytes() in content]
    assert held == sorted(estimator.landmark_indices_)
    assert 0 < len(held) < 60


@pytest.mark.parametrize(
    ("estimator", "X", "cause"),
    [
        (LogisticRegression(), NUMBERS, "this is LogisticRegression"),
        (make_pipeline(StandardScaler(), gs.NeighborsClassifier()), NUMBERS, "StandardScaler and then Neighbors"),
        (gs.Gaussian(), NUMBERS, "this is Gaussian"),
        (gs.NeighborsClassifier("precomputed"), np.eye(60), "precomputed"),
        (gs.NeighborsClassifier(gs.Levenshtein()), [[*word] for word in WORDS], "Lists of tokens"),
        (gs.LandmarkClassifier(), None, "not fitted"),
    ],
)
def test_what_a_file_cannot_stand_for_is_refused(estimator, X, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        gs.save_model(estimator if X is None else estimator.fit(X, SIDES), tmp_path / "m")
    assert not list(tmp_path.iterdir())


def test_only_a_model_is_overwritten(tmp_path):
    estimator = gs.NeighborsClassifier().fit(NUMBERS, SIDES)
    (notes := tmp_path / "notes.txt").write_text("mine")
    for path in (notes, tmp_path):
        with pytest.raises(InputError, match="is not a model"):
            gs.save_model(estimator, path)
    assert notes.read_text() == "mine"
    gs.save_model(estimator, tmp_path / "m")
    gs.save_model(estimator.fit(NUMBERS, SIDES * 2), tmp_path / "m")
    assert gs.load_model(tmp_path / "m").classes_.tolist() == [0, 2]
