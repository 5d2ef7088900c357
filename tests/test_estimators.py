import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from problems import blobs, words
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from goodsim import (
    GESL,
    ITML,
    LMNN,
    SLLC,
    AveragingClassifier,
    Cosine,
    FeatureMap,
    Gaussian,
    Levenshtein,
    LocalGaussian,
    NeighborsClassifier,
    NGrams,
    Sigmoid,
    SparseLinearClassifier,
    StochasticEdit,
)
from goodsim.classifiers.nystroem import NystroemLogistic
from goodsim.classifiers.svm import RbfSVM
from goodsim.support.errors import InputError

VECTOR_SIMILARITIES = [Cosine(), Gaussian(), SLLC(), LMNN(), ITML()]
CLASSIFIERS = [SparseLinearClassifier, NeighborsClassifier]


def checks_that_do_not_apply(estimator):
    reasons = {}
    if isinstance(estimator, NeighborsClassifier):
        reasons["check_class_weight_classifiers"] = "no weight helps a class that has no voter"
        for rows in ("dense", "sparse"):
            reasons[f"check_sample_weight_equivalence_on_{rows}_data"] = "a heavy row is one voter, and copies are many"
        if estimator.similarity == "precomputed":
            reasons["check_decision_proba_consistency"] = "the check gives no square matrix"
    if isinstance(estimator, SparseLinearClassifier) and estimator.similarity == "precomputed":
        reasons["check_nonsquare_error"] = "landmarks need not be the training rows"
    elif isinstance(estimator, SparseLinearClassifier):
        if not isinstance(estimator.similarity, Gaussian):
            reasons["check_class_weight_classifiers"] = "with no intercept, x and −x cannot have one class"
        for rows in ("dense", "sparse") if estimator.similarity is not None else ():
            reasons[f"check_sample_weight_equivalence_on_{rows}_data"] = "the similarity is learned without weights"
    return reasons


@parametrize_with_checks(
    [
        *VECTOR_SIMILARITIES,
        FeatureMap(),
        *(kind(similarity) for kind in CLASSIFIERS for similarity in (None, Gaussian(), "precomputed")),
        SparseLinearClassifier(SLLC()),
        NystroemLogistic(5),
    ],
    expected_failed_checks=checks_that_do_not_apply,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_pipelines_and_grid_search_work_on_vectors_and_on_strings():
    pipeline = make_pipeline(FeatureMap(), SparseLinearClassifier(SLLC()))
    grid = {"sparselinearclassifier__similarity__strength": [0.1, 10]}
    assert GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(*blobs(0, gap=3)).best_score_ > 0.9
    search = GridSearchCV(SparseLinearClassifier(GESL()), {"similarity__eta": [0.1, 0.7]}, cv=2, error_score="raise")
    assert search.fit(*words(0, 100)).best_score_ > 0.8


def duplicates_with_opposite_labels(X, y):
    return np.vstack([X, X[:9], X[:9]]), np.concatenate([y, y[:9], -y[:9]])


AWKWARD = {
    "duplicates": duplicates_with_opposite_labels,
    "constant column": lambda X, y: (np.column_stack([X, np.full(len(X), 2.0)]), y),
    "more columns than rows": lambda X, y: (np.tile(X[:12], 8), y[:12]),
    "tiny": lambda X, y: (X * 1e-9, y),
    "huge": lambda X, y: (X * 1e9, y),
    "float32": lambda X, y: (X.astype(np.float32), y),
    "uint8": lambda X, y: (np.clip(128 + 8 * X, 0, 255).astype(np.uint8), y),
    "Boolean labels": lambda X, y: (X, y > 0),
    "0/1 labels": lambda X, y: (X, (y > 0).astype(np.uint8)),
    "labels held as objects": lambda X, y: (X, pd.Series(y > 0, dtype=object)),
    "text labels": lambda X, y: (pd.DataFrame(X, columns=list("abcd")), pd.Series(np.where(y > 0, "yes", "no"))),
    "a class of one": lambda X, y: (X, np.append(7, y[1:])),
    "a class of three": lambda X, y: (X, np.append([7, 7, 7], y[3:])),
    "no impostors": lambda X, y: (X + 1000 * y[:, None], y),
}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("similarity", VECTOR_SIMILARITIES, ids=repr)
def test_awkward_data_is_still_learned(similarity, case):
    X, y = AWKWARD[case](*blobs(0, gap=3))
    if case == "uint8":
        expected = clone(similarity).fit(X.astype(float), y).pairwise(X.astype(float), X.astype(float))
        assert clone(similarity).fit(X, y).pairwise(X, X) == pytest.approx(expected)
    else:
        uncontradicted = slice(9, 60)
        model = SparseLinearClassifier(similarity, lam=0.01).fit(X, y)
        assert np.mean(model.predict(X[uncontradicted]) == y[uncontradicted]) > 0.85


OTHER_VECTOR_MODELS = [
    *(NeighborsClassifier(similarity) for similarity in (Gaussian(), LMNN(), ITML())),
    SparseLinearClassifier(LocalGaussian(), lam=0.01),
    SparseLinearClassifier([Cosine(), Gaussian()], lam=0.01),
    make_pipeline(FeatureMap("original"), SparseLinearClassifier(Sigmoid(), lam=0.01)),
    make_pipeline(FeatureMap(), SparseLinearClassifier(SLLC(), lam=0.01)),
    RbfSVM(),
]


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("model", OTHER_VECTOR_MODELS, ids=lambda model: "".join(repr(model).split()))
def test_awkward_data_is_learned_by_the_other_models_and_labels_come_back_as_given(model, case):
    X, y = AWKWARD[case](*blobs(0, gap=3))
    predicted, y = clone(model).fit(X, y).predict(X), np.asarray(y)
    assert set(predicted.tolist()) <= set(y.tolist())
    assert np.mean(predicted[9:60] == y[9:60]) > 0.85


@pytest.mark.parametrize("case", AWKWARD)
def test_on_awkward_data_averaging_still_takes_the_most_similar_class(case):
    # It optimises nothing, and a class of one can draw many points, so its definition is the oracle.
    X, y = AWKWARD[case](*blobs(0, gap=3))
    K, labels = Gaussian().fit(X).pairwise(X, X), sorted(set(y))
    means = np.array([K[:, np.asarray(y) == label].mean(axis=1) for label in labels])
    assert AveragingClassifier(Gaussian()).fit(X, y).predict(X).tolist() == [labels[at] for at in means.argmax(axis=0)]


@pytest.mark.parametrize("size", [1, 3])
def test_a_member_of_a_small_class_is_never_its_own_target_neighbour(size):
    X, y = blobs(0)
    X[:size], y[:size] = X[0], 7
    targets = LMNN(n_neighbors=3).fit(X, y).targets_
    assert [set(row) - {-1} for row in targets[:size]] == [set(range(size)) - {row} for row in range(size)]


ITEM_SIMILARITIES = [Levenshtein(), GESL(), GESL(pairing="levenshtein"), StochasticEdit(), NGrams(), NGrams(SLLC())]


@pytest.mark.parametrize("labels", [(-1, 1), (0, 1), (False, True), ("007", "NA")], ids=repr)
@pytest.mark.parametrize("similarity", ITEM_SIMILARITIES, ids=repr)
def test_the_type_of_the_labels_changes_no_prediction_on_strings(similarity, labels):
    X, y = words(0)
    expected = SparseLinearClassifier(similarity).fit(X, y).predict(X)
    found = SparseLinearClassifier(similarity).fit(X, [labels[code] for code in y]).predict(X)
    assert found.tolist() == [labels[code] for code in expected]


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA, 3], ids=repr)
def test_a_gap_or_a_number_among_text_labels_is_named(gap):
    with pytest.raises(InputError, match="row 2"):
        SLLC().fit(blobs(0)[0], pd.Series(["a", "b", gap, "a"] * 15, dtype=object))


@pytest.mark.parametrize("estimator", [GESL(), StochasticEdit(), SparseLinearClassifier(Levenshtein())], ids=repr)
def test_one_class_of_strings_is_refused(estimator):
    with pytest.raises(InputError, match="one class only"):
        estimator.fit(words(0)[0], np.ones(40))


@pytest.mark.parametrize("kind", CLASSIFIERS)
@pytest.mark.parametrize("similarity", ITEM_SIMILARITIES, ids=repr)
def test_strings_come_in_any_container_and_may_carry_both_labels(kind, similarity):
    X, y = words(0)
    X, y = [*X, "", "", X[0], "zz"], [*y, 0, 1, 1, 2]
    expected = kind(similarity).fit(X, y).predict(X)
    assert np.mean(expected == y) > 0.7
    for container in (np.array(X), pd.Series(X, index=range(44, 0, -1)), pd.DataFrame({"word": X})):
        assert (kind(similarity).fit(container, y).predict(container) == expected).all()


@pytest.mark.parametrize(
    "estimator", [SLLC(), LMNN(), ITML(), AveragingClassifier(), RbfSVM(), *(kind() for kind in CLASSIFIERS)], ids=repr
)
def test_one_class_is_refused(estimator):
    with pytest.raises(InputError, match="one class only"):
        estimator.fit(blobs(0)[0], np.ones(60))


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (SLLC(beta=-1), "beta=-1"),
        (SLLC(beta=1, strength=1), "Give one"),
        (SLLC(reasonable=[99]), "60 training rows"),
        (LMNN(push=1), "push=1"),
        (ITML(slack="1e-3"), "slack='1e-3'"),
        (GESL(pairing="near"), "'levenshtein', 'random'"),
        (SparseLinearClassifier(lam=0), "lam=0"),
        (SparseLinearClassifier("cosine"), "no fit and pairwise"),
        (NeighborsClassifier(n_neighbors=61), "60 training rows"),
    ],
    ids=repr,
)
def test_bad_parameters_are_named(estimator, message):
    with pytest.raises(InputError, match=message):
        estimator.fit(*blobs(0))


def test_the_library_loads_none_of_the_heavy_packages():
    heavy = "{'snakemake', 'matplotlib', 'cvxpy', 'openml'}"
    subprocess.run(
        [sys.executable, "-c", f"from goodsim import *; import sys; assert not {heavy} & set(sys.modules)"], check=True
    )


def test_the_command_starts_without_the_slow_imports():
    code = "import sys, goodsim.cli.main; assert not {'sklearn', 'pandas', 'numba'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
