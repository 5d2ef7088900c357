"""Repeated rows, columns that are constant up to rounding, and rare classes."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pytest
from commands import call
from hypothesis import given
from hypothesis import strategies as st
from problems import blobs, seeds, words
from scipy import sparse
from shipped import ROOT
from sklearn import config_context
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from goodsim import SLLC, FeatureMap, SparseLinearClassifier, load_model, theory
from goodsim.cli import fitting
from goodsim.landmarks.wide.scaling import Scaling
from goodsim.support.errors import InputError

CASES = ROOT / "tests/cases"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fitted(file, *flags):
    return call("fit", file, "--out", "m.model", *flags).err, load_model("m.model").summary


def test_copies_stay_together_and_count_once(small_teacher):
    notices, summary = fitted(CASES / "repeated-rows.csv")
    assert "600 of the 750 rows repeat" in notices
    assert (summary.n_test < 60, summary.accuracy < 0.65, summary.certificate > 0.45) == (True, True, True)
    assert fitted(CASES / "repeated-rows.csv", "--method", "ki", "--independent-rows")[1].n_test == 225


def test_one_row_of_each_held_out_group_is_certified():
    X, y = blobs(0, n=120)
    pd.DataFrame(X).assign(subject=np.arange(120) % 30, y=y).to_csv("t.csv", index=False, header=[*"abcd", "who", "y"])
    assert fitted("t.csv", "--method", "ki", "--groups", "who")[1].n_test == 9
    assert load_model("m.model").schema.names == list("abcd")


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, pd.DataFrame, sparse.csr_array])
def test_copies_tighten_no_certificate(form):
    X, y = blobs(0, gap=2)
    constant, model = DummyClassifier().fit(X, y), SparseLinearClassifier(SLLC(strength=1)).fit(X, y)
    copies = form(np.tile(X, (5, 1))), np.tile(y, 5)
    assert theory.error_certificate(constant, *copies) == theory.binomial_bound(30, 60)
    assert theory.error_certificate(constant, *copies, independent_rows=True) == theory.binomial_bound(150, 300)
    assert theory.pac_bayes_certificate(model, *copies) == pytest.approx(theory.pac_bayes_certificate(model, X, y))


def test_a_frequent_error_still_counts_in_full():
    model = DummyClassifier().fit([[0]], ["a"])
    assert theory.error_certificate(model, [*"x" * 50, *map(str, range(50))], [*"b" * 50, *"a" * 50]) > 0.5


@pytest.mark.parametrize("method", ["landmarks", "sllc"])
def test_a_column_that_is_constant_up_to_rounding_is_no_feature(method):
    fitted(CASES / "near-constant.csv", "--method", method)
    out = call("predict", "m.model", CASES / "near-constant-new.csv", "--keep", "outcome").out
    assert [row["outcome"] == row["prediction"] for row in csv.DictReader(io.StringIO(out))] == [True] * 6


@given(seeds, st.floats(1e-3, 1e3), st.sampled_from(["original", "standard"]))
def test_rounding_is_told_from_a_small_but_real_spread(seed, value, space):
    rng = np.random.default_rng(seed)
    steps, single = rng.uniform(0, 1, 40), np.float32(value)
    noise = [
        value * (1 + steps) / (1 + steps),
        (steps + 0.1) - steps - 0.1,
        np.resize([single, np.nextafter(single, np.float32(0))], 40),
    ]
    real = [1e-20 * steps, 1.7e9 + np.arange(40), value * (1 + 1e-8 * steps)]
    scaled = FeatureMap(space).fit_transform(np.column_stack([*noise, *real]))
    assert scaled.any(axis=0).tolist() == [False] * 3 + [True] * 3
    assert (Scaling.of(np.column_stack([*noise, *real]), np.ones(40)).factor > 0).tolist() == [False] * 3 + [True] * 3


def test_the_standard_space_is_scikit_learns_but_leaves_categories_as_they_are():
    X = np.column_stack([blobs(0)[0], np.arange(60) == 3])
    scaled = FeatureMap("standard", indicators=(4,)).fit(X).transform(X)
    np.testing.assert_allclose(scaled, np.column_stack([StandardScaler().fit_transform(X[:, :4]), X[:, 4]]))


@pytest.mark.parametrize(("space", "first"), [("original", "a"), ("kpca-ball", "featuremap0")])
def test_the_feature_map_gives_data_frames_when_asked(space, first):
    X, y = blobs(0)
    frame, expected = pd.DataFrame(X, columns=list("abcd")), FeatureMap(space).fit_transform(X)
    pipeline = make_pipeline(FeatureMap(space), SparseLinearClassifier()).set_output(transform="pandas").fit(frame, y)
    with config_context(transform_output="pandas"):
        globally = FeatureMap(space).fit(frame).transform(frame)
    for found in (pipeline[0].transform(frame), globally):
        assert found.columns[0] == first
        np.testing.assert_allclose(found, expected, atol=1e-12)


def test_a_rare_class_gets_a_split_that_keeps_it():
    notices, _ = fitted(CASES / "rare-class.csv", "--method", "ki")
    assert "keeps the classes' shares" in notices
    assert len(load_model("m.model").classifier.classes_) == 2


def test_a_long_fit_on_strings_says_so_before_it_starts(monkeypatch):
    def stop(*_, **__):
        raise InputError("stopped")

    X, y = words(0, 2500, longest=12)
    pd.DataFrame({"word": [f"w{word}" for word in X], "y": y}).to_csv("t.csv", index=False)
    monkeypatch.setattr(fitting, "progress_bar", stop)
    assert re.search(
        "gesl will take several minutes.*2500 rows",
        call("fit", "t.csv", "--method", "gesl", "--out", "m", succeeds=False).err,
    )
