import pickle
from unittest.mock import Mock

import numpy as np
import pytest
from problems import blobs, words
from shipped import CONFIG

from goodsim.classifiers import boosters
from goodsim.data.examples import Examples
from goodsim.data.kinds.series import as_series
from goodsim.data.spec import SplitPolicy
from goodsim.planning.config import Method
from goodsim.protocol import evaluation
from goodsim.protocol.evaluation import evaluate
from goodsim.protocol.preparation import prepare
from goodsim.protocol.search import Search, search
from goodsim.protocol.splitting.splits import make_split


def toy(kind):
    if kind == "vectors":
        X, y = blobs(0, n=90, d=3, gap=0.7)
        X[::7, 0] = np.nan
        return X, y, SplitPolicy()
    if kind in ("series", "matrix"):
        X, y = blobs(0, n=60, d=6, gap=0.7)
        return as_series(X) if kind == "series" else np.tanh(X @ X.T / 6), y, SplitPolicy()
    X, y = words(0, 100, alphabets=("aabcd", "abcdd"))
    # Some words repeat, and spoiling them would otherwise change the split itself.
    return np.array(X, dtype=object), y, SplitPolicy(similarity=0.4, independent_rows=True)


def prepared(kind="vectors", spoil=None, task="classification"):
    X, y, policy = toy(kind)
    if spoil:
        rows = getattr(make_split(Examples(X, y), policy, 3), spoil)
        X[rows], y[rows] = "zzzzzzzzzzzzzzzzzzq" if kind == "strings" else 50 * X[rows] + 9, y[rows][::-1]
        if kind == "matrix":
            X[:, rows] = -X[:, rows]
    examples = Examples(X, y, kind_name=kind, task_name=task)
    return prepare(examples, make_split(examples, policy, 3), 3)


class Booster:
    """Keeps all that it is given. The real ones are slow, may be absent, and write the time into their models."""

    def __init__(self, **options):
        self.options = options

    def fit(self, X, y, sample_weight):
        self.given = X.to_csv(), y, sample_weight

    def predict_proba(self, X):
        return np.full((len(X), 2), 0.5)


@pytest.mark.usefixtures("small_teacher")
@pytest.mark.parametrize("name", CONFIG.methods)
def test_test_rows_and_labels_change_no_fitted_model_and_no_chosen_parameter(monkeypatch, name):
    def everything_fitted(spoil):
        records = evaluate(method, prepared(method.kinds[0], spoil, task))
        assert {record["status"] for record in records} == {"unconverged" if name == "lmnn-early" else "ok"}
        return fitted.pop(), [record["parameters"] for record in records]

    class Watched(Search):
        def run(self):
            pipelines = super().run()
            for pipeline in pipelines.values():  # scikit-learn's vectoriser keeps the address of an object
                vars(getattr(pipeline[-1], "steps", [(0, pipeline)])[0][1]).pop("_stop_words_id", None)
            fitted.append(pickle.dumps((self.training.examples.X, self.training.examples.y, pipelines)))
            return pipelines

    method, fitted = CONFIG.methods[name], []
    task = "regression" if name in ("rbf-svr", "kernel-ridge", "ridge", "ngram-ridge", "mean") else "classification"
    # Two points make a choice, and the whole grids would take minutes.
    first, *others = method.points()
    ends = [first, *others[-1:]]
    method = method.model_copy(update={"grid": [{key: [value] for key, value in point.items()} for point in ends]})
    monkeypatch.setattr(evaluation, "Search", Watched)
    package = Mock(CatBoostClassifier=Booster, ExplainableBoostingClassifier=Booster)
    monkeypatch.setattr(boosters, "find_spec", lambda _: package)
    monkeypatch.setattr(boosters, "import_module", lambda _: package)
    clean = everything_fitted(None)
    assert everything_fitted("test") == clean
    assert everything_fitted("fit")[0] != clean[0], "the comparison must be able to fail"


def test_the_choice_is_the_most_accurate_on_validation_then_the_sparsest():
    from goodsim import Gaussian, SparseLinearClassifier

    split, lams, widths = prepared("vectors"), [3, 1, 0.3], [0.1, 0.3, 1]
    part, validation = split.training.tuning.classifier, split.training.tuning.validation
    ranks = {}
    for width in widths:
        for lam in lams:
            model = SparseLinearClassifier(Gaussian(width), lam).fit(part.spaces["original"], part.y)
            ranks[width, lam] = model.score(validation.spaces["original"], validation.y), -len(model.coef_)
    width, lam = max(ranks, key=ranks.get)
    record = evaluate(
        Method(estimator="goodsim:Gaussian", grid={"width": widths}, lams=lams, spaces="original"), split
    )[0]
    assert record["parameters"] == {"space": "original", "width": width, "lam": lam}
    final = split.training.final.classifier
    refitted = SparseLinearClassifier(Gaussian(width), lam).fit(final.spaces["original"], final.y)
    assert record["accuracy"] == pytest.approx(refitted.score(split.test.spaces["original"], split.test.y))
    assert record["n_train"] == 63


def test_sllc_costs_one_landmark_and_the_kpca_projection():
    record = evaluate(CONFIG.methods["sllc"], prepared())[0]
    assert (record["n_landmarks"], record["kernel_evaluations"]) == (1, 64)


@pytest.mark.parametrize(
    ("estimator", "kind", "params"), [("SLLC", "vectors", {}), ("GESL", "strings", {"beta": 0.01, "tol": 1e-9})]
)
def test_the_cvxpy_solver_is_used_and_agrees(estimator, kind, params):
    method = Method(estimator=f"goodsim:{estimator}", params=params, classifiers=["linear"], lams=[1])
    (fast,), (literal,) = (evaluate(method, prepared(kind), solver) for solver in ("fast", "cvxpy"))
    assert np.isnan(literal["similarity_gap"])
    assert (literal["accuracy"], literal["n_landmarks"]) == (fast["accuracy"], fast["n_landmarks"])


def test_failures_and_unconverged_fits_stay_visible():
    failed = evaluate(Method(estimator="goodsim:SLLC", params={"reasonable": [999]}), prepared())
    assert [(record["status"], "reasonable" in record["message"]) for record in failed] == [("failed", True)] * 2
    stopped = evaluate(Method(estimator="goodsim:SLLC", params={"max_iter": 1}), prepared())[0]
    assert (stopped["status"], stopped["unconverged_fits"]) == ("unconverged", 2)


def test_the_one_standard_error_rule_takes_the_sparsest_model_near_the_best():
    from goodsim import Gaussian, SparseLinearClassifier

    lams, given_up = [30, 10, 3, 1, 0.3, 0.1], []
    method = Method(
        estimator="goodsim:Gaussian", spaces="original", lams=lams, patience=9, selection="one-standard-error"
    )
    for seed in range(6):
        examples = Examples(*blobs(seed, n=200, d=3, gap=0.7))
        training = prepare(examples, make_split(examples, SplitPolicy(), 0), 0).training
        part, validation, found = training.tuning.classifier, training.tuning.validation, []
        for lam in lams:
            model = SparseLinearClassifier(Gaussian(), lam).fit(part.spaces["original"], part.y)
            found.append((len(model.coef_), 1 - model.score(validation.spaces["original"], validation.y), -lam))
        least = min(error for _, error, _ in found)
        _, error, lam = min(one for one in found if one[1] <= least + np.sqrt(least * (1 - least) / len(validation)))
        assert search(method, training)[-1].lam == -lam
        given_up.append(error - least)
    assert max(given_up) > 0, "the rule must differ from the best somewhere"


def test_tuning_rows_caps_the_search_but_not_the_final_fit(monkeypatch):
    from goodsim import Gaussian

    sizes, fit = [], Gaussian.fit
    monkeypatch.setattr(Gaussian, "fit", lambda self, X, y: sizes.append(len(X)) or fit(self, X, y))
    evaluate(Method(estimator="goodsim:Gaussian", grid={"scale": [2, 1]}, tuning_rows=20), prepared())
    assert sizes[:2] == [20, 20]
    assert set(sizes[2:]) == {63}


def test_the_kept_path_passes_through_the_chosen_model():
    (record,) = evaluate(CONFIG.methods["gaussian"], prepared())
    chosen = (record["parameters"]["lam"], record["kernel_evaluations"], round(record["accuracy"], 4))
    assert chosen in record["details"]["path"]
    assert [lam for lam, _, _ in record["details"]["path"]] == CONFIG.methods["gaussian"].lams


@pytest.mark.parametrize("seed", range(4))
def test_a_budget_holds_the_final_model_to_a_share_of_the_rivals_cost(seed):
    examples = Examples(*blobs(seed, n=300, d=3, gap=0.7))
    split = prepare(examples, make_split(examples, SplitPolicy(), 0), 0)
    svm, free = (
        Method(estimator="goodsim.classifiers.svm:RbfSVM", grid={"C": [0.1, 1, 10], "scale": [2, 1, 0.5]}),
        Method(estimator="goodsim:Gaussian", classifiers=["linear"], lams=[0.01]),
    )
    held = Method(**free.model_dump() | {"lams": [1e3, 30, 10, 3, 1, 0.01], "budget": {"share": 0.1, "of": svm}})
    costs = [evaluate(method, split)[0]["kernel_evaluations"] for method in (held, svm, free)]
    assert costs[0] <= 0.1 * costs[1] < costs[2]
    (failed,) = evaluate(free.model_copy(update={"budget": held.budget}), split)
    assert "Raise its share" in failed["message"]
