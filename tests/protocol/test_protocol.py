"""The search and the scores, against scikit-learn's own machinery."""

import csv
import pickle

import numpy as np
import pandas as pd
import pytest
from problems import blobs, words
from shipped import CONFIG
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, get_scorer, roc_auc_score
from sklearn.model_selection import GridSearchCV, StratifiedGroupKFold, cross_validate
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from studies import run_steps, runs

from goodsim import Gaussian, LandmarkClassifierCV, NeighborsClassifier, SparseLinearClassifier
from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.columns.features import Feature
from goodsim.data.examples import Examples
from goodsim.data.spec import SplitPolicy
from goodsim.papers.loaders.builtin import rings
from goodsim.protocol.estimators import build, check_method
from goodsim.protocol.evaluation import evaluate
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import prepare
from goodsim.protocol.scoring import score
from goodsim.protocol.search import Search, search
from goodsim.protocol.splitting.splits import inner_folds, make_split
from goodsim.support.errors import InputError

METRICS = ["roc_auc", "balanced_accuracy"]  # in the other order, a threshold would be tuned
LOGISTIC = "sklearn.linear_model:LogisticRegression"


def prepared(examples, seed=0, spaces=(), **policy):
    return prepare(examples, make_split(examples, SplitPolicy(**policy), seed), seed, spaces)


def subjects(seed, signal, n_subjects=40):
    """Six rows of each subject, which has a class and a place of its own."""
    rng = np.random.default_rng(seed)
    subject = rng.permutation(np.repeat(np.arange(n_subjects), 6))
    sick = (np.arange(n_subjects) % 5 < 2)[subject]
    X = rng.normal(size=(n_subjects, 4))[subject] + 0.05 * rng.normal(size=(len(subject), 4)) + signal * sick[:, None]
    return X, np.where(sick, "sick", "well"), subject


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder, (X, y, subject) = tmp_path_factory.mktemp("subjects"), subjects(0, 0.8)
    frame = pd.DataFrame(X.round(6), columns=list("abcd")).assign(subject=subject, outcome=y)
    frame.to_csv(folder / "visits.csv", index=False)
    split = {"folds": 5, "stratify": True, "groups": "subject"}
    experiment = {"datasets": ["visits"], "methods": ["forest", "mine"], "splits": 5, "metrics": METRICS}
    config = {
        "datasets": {"visits": {"file": "visits.csv", "target": "outcome", "split": split}},
        "methods": {
            "forest": {
                "estimator": "sklearn.ensemble:RandomForestClassifier",
                "params": {"n_estimators": 9, "random_state": 4},
                "spaces": "standard",
            },
            "mine": {"estimator": "goodsim:Gaussian", "spaces": "standard", "lams": 1},
        },
        "experiments": {"small": experiment | {"keep_predictions": True}},
    }
    run_steps(folder, config, "small")
    return folder, X.round(6), y, subject


@pytest.mark.parametrize(
    ("classifier", "model"),
    [
        ("own", RandomForestClassifier(9, random_state=4)),
        ("linear", SparseLinearClassifier(Gaussian(), 1)),
        ("knn", NeighborsClassifier(Gaussian())),
    ],
)
def test_a_study_with_grouped_folds_gives_what_cross_validate_gives(study, classifier, model):
    folder, X, y, subject = study
    folds = StratifiedGroupKFold(5, shuffle=True, random_state=0)
    expected = cross_validate(make_pipeline(StandardScaler(), model), X, y, groups=subject, cv=folds, scoring=METRICS)
    rows = [row for row in runs(folder) if row["classifier"] == classifier]
    for metric in METRICS:
        assert [float(row[metric]) for row in rows] == pytest.approx(expected[f"test_{metric}"], abs=1e-9)
    assert all(float(row["predict_seconds"]) >= 0 for row in rows)


def test_kept_predictions_cover_each_row_once_and_give_the_recorded_scores(study):
    folder, _, y, _ = study
    with (folder / "results/small/predictions.csv").open(encoding="utf-8") as file:
        kept = pd.DataFrame(csv.DictReader(file)).astype({"row": int, "score": float})
    for record in runs(folder):
        rows = kept[(kept["classifier"] == record["classifier"]) & (kept["seed"] == record["seed"])]
        assert rows["label"].tolist() == y[rows["row"]].tolist()
        assert np.mean(rows["label"] == rows["prediction"]) == pytest.approx(float(record["accuracy"]))
        area = roc_auc_score(rows["label"] == rows["positive"], rows["score"])
        assert area == pytest.approx(float(record["roc_auc"]))
    assert sorted(kept["row"]) == sorted([*range(len(y))] * 3)


def test_where_the_subject_is_the_only_signal_groups_score_at_chance_also_on_validation():
    def means(examples, **policy):
        method = Method(estimator="goodsim:Gaussian", classifiers="knn")
        splits = (prepared(examples, seed, folds=5, stratify=True, **policy) for seed in range(5))
        records = pd.DataFrame(evaluate(method, split, metrics=METRICS)[0] for split in splits)
        return records[[*METRICS, "validation_score"]].mean().to_numpy()

    X, y, subject = subjects(1, signal=0, n_subjects=150)
    for policy in ({}, {"inner_folds": 3}):
        assert means(Examples(X, y, groups=subject), **policy) == pytest.approx(0.5, abs=0.1)
    assert means(Examples(X, y)).min() > 0.9


@pytest.mark.parametrize("metric", ["accuracy", "roc_auc", "neg_log_loss"])
def test_inner_folds_choose_as_a_grid_search_does(metric):
    X, y, subject = subjects(2, 0.6)
    training = prepared(Examples(X, y, groups=subject), inner_folds=4, stratify=True).training
    Cs, known = [1e-3, 0.03, 1, 30], training.examples
    folds = inner_folds(known, training.policy, 4, 0)
    assert not any(set(known.groups[fit]) & set(known.groups[held]) for fit, held in folds)
    oracle = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-9))
    oracle = GridSearchCV(oracle, {"logisticregression__C": Cs}, scoring=metric, cv=folds).fit(known.X, known.y)
    method = Method(estimator=LOGISTIC, params={"tol": 1e-9}, grid={"C": Cs}, spaces="standard")
    found = search(method, training, metric=metric)
    assert oracle.best_params_["logisticregression__C"] == found[-1].C
    assert found.choice_.validation_score == pytest.approx(oracle.best_score_, abs=1e-6)


def test_the_search_widens_its_grid_until_the_choice_lies_inside():
    X = np.random.default_rng(0).normal(size=(200, 2))
    training, fits = prepared(Examples(X, np.sin(3 * X[:, 0]), task_name="regression")).training, []
    grid = {"alpha": [1e4, 1e3, 100, 10, 1, 0.1, 0.01], "gamma_d": [1e-4, 1e-3, 0.01, 0.1, 1, 10, 100, 1e3, 1e4]}
    whole = Method(estimator="goodsim.regressors.rivals:RbfRidge", grid=grid)
    widening = whole.model_copy(update={"start_within": {"alpha": (1, 10), "gamma_d": (0.01, 0.1)}})
    chosen = search(widening, training, on_progress=fits.append).choice_.point
    assert chosen == search(whole, training).choice_.point
    assert chosen not in widening.first_points()
    assert len(fits) < len(whole.points()) / 2


def test_a_grid_outside_the_range_to_start_within_is_searched_whole():
    method = Method(estimator=LOGISTIC, grid={"C": [1e3, 1e4]}, start_within={"C": [1, 10], "tol": [0, 1]})
    assert method.first_points() == method.points()
    assert not method.points_beyond(method.points(), {"C": 1e3})


def test_a_rival_chooses_the_landmarks_scaling_where_long_tails_hide_the_class():
    X, y = blobs(0, n=150, gap=2)
    X[::10] *= 1e4
    pipeline = search(CONFIG.methods["logistic"], (split := prepared(Examples(X, y))).training)
    assert pipeline.choice_.space == "arcsinh"
    assert score(pipeline, split.test)["accuracy"] > 0.9


def test_the_search_returns_a_whole_pipeline_that_takes_raw_rows():
    split = prepared(Examples(*blobs(0, n=90)))
    pipeline = search(CONFIG.methods["ki"], split.training)
    again = pickle.loads(pickle.dumps(pipeline))
    assert isinstance(pipeline, Pipeline)
    assert score(pipeline, split.test)["accuracy"] == pytest.approx(again.score(split.test.X, split.test.y))


def test_a_space_that_was_fitted_in_advance_changes_no_number():
    examples, spaces = Examples(*blobs(0, n=90, gap=0.5)), ["kpca-ball", "kpca-box"]
    early, late = (
        evaluate(CONFIG.methods["ki"], prepared(examples, spaces=one), keep_predictions=True) for one in (spaces, ())
    )
    assert [record["predictions"] for record in early] == [record["predictions"] for record in late]


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("metric", ["balanced_accuracy", "f1_macro", "matthews_corrcoef", "neg_log_loss", "roc_auc"])
def test_scores_are_scikit_learns(metric, n_classes):
    X, y = blobs(3, n=120, gap=0.6, n_classes=n_classes)
    split = prepared(Examples(X, np.array([f"class {label}" for label in y])))
    pipeline = search(Method(estimator="goodsim:Gaussian", classifiers="knn", n_neighbors=9), split.training)
    oracle = get_scorer("roc_auc_ovr" if metric == "roc_auc" else metric)
    assert score(pipeline, split.test, [metric])[metric] == pytest.approx(oracle(pipeline, split.test.X, split.test.y))


def test_the_area_of_three_classes_is_that_of_their_probabilities_and_not_of_their_scores():
    split = prepared(Examples(*blobs(3, n=120, gap=0.6, n_classes=3)))
    pipeline = search(Method(estimator=LOGISTIC, spaces="standard"), split.training)
    oracle = get_scorer("roc_auc_ovr")(pipeline, split.test.X, split.test.y)
    assert score(pipeline, split.test, ["roc_auc"])["roc_auc"] == pytest.approx(oracle)


def test_yes_is_the_positive_class():
    X, y = blobs(3, n=120, gap=0.6)
    split = prepared(Examples(X, np.where(y > 0, "yes", "no")))
    found = score(search(Method(estimator=LOGISTIC, spaces="standard"), split.training), split.test, ["f1"])
    assert found["f1"] == pytest.approx(f1_score(split.test.y, found.answers.predicted, pos_label="yes"))


def test_a_score_that_a_model_cannot_give_is_empty_with_its_reason_or_fails_if_it_must_choose():
    split, method = prepared(Examples(*blobs(0))), Method(estimator="goodsim:Cosine", classifiers="linear")
    (second,), (first,) = (
        evaluate(method, split, metrics=one) for one in (["accuracy", "neg_log_loss"], ["neg_log_loss"])
    )
    assert (second["status"], np.isnan(second["neg_log_loss"])) == ("ok", True)
    assert first["status"] == "failed"
    assert all("gives no probabilities" in record["message"] for record in (first, second))


def test_a_grid_reaches_the_parameters_of_an_inner_estimator():
    inner = {"similarity": {"estimator": "goodsim:Gaussian"}, "lam": 0.1}
    method = Method(estimator="goodsim:SparseLinearClassifier", params=inner, grid={"similarity__width": [1e-6, 0.3]})
    check_method("nested", method)
    assert build(method, method.points()[0], 0).similarity.width == 1e-6
    assert search(method, prepared(Examples(*rings(120))).training)[-1].similarity_.width_ == 0.3
    with pytest.raises(InputError, match='Did you mean "similarity__width"'):
        check_method("nested", method.model_copy(update={"grid": [{"similarity__widht": [1]}]}))
    with pytest.raises(InputError, match="Set similarity under params"):
        check_method("nested", method.model_copy(update={"params": {}}))


def test_a_constant_model_keeps_its_scores_and_is_flagged_and_class_weights_cure_it():
    X, _ = blobs(0, n=300, d=2)
    split = prepared(Examples(X, (X[:, 0] + 3 * np.random.default_rng(0).normal(size=300) > 4).astype(int)))
    plain = Method(estimator="goodsim:Gaussian", classifiers="linear", lams=3)
    methods = [plain, *(plain.model_copy(update={"class_weight": one}) for one in ("balanced", {"0": 1, "1": 9}))]
    constant, *weighted = (evaluate(method, split, metrics=METRICS)[0] for method in methods)
    assert (constant["constant"], constant["status"], constant["balanced_accuracy"]) == (True, "ok", 0.5)
    assert [record["constant"] for record in weighted] == [False, False]


def test_n_train_counts_the_labels_that_a_model_used():
    X, y = words(0, 100)
    split = prepared(Examples(np.array(X, dtype=object), y), test=20, validation=20, similarity=45)
    names = ["levenshtein", "ngram-cosine", "stochastic", "levenshtein-pooled", "majority"]
    assert [evaluate(CONFIG.methods[name], split)[0]["n_train"] for name in names] == [15, 15, 60, 60, 60]


def test_a_rival_with_a_budget_gets_as_many_landmarks_as_the_method_it_is_held_to():
    split = prepared(Examples(*blobs(0, n=150, gap=0.7)))
    rival, ours = (evaluate(CONFIG.methods[name], split)[0] for name in ("nystroem", "gaussian"))
    assert rival["n_landmarks"] == ours["n_landmarks"] > 1


def test_learned_landmarks_get_a_tenth_of_the_support_vectors_and_the_groups(monkeypatch):
    def watched(self, X, y, *, groups):
        seen.append(groups)
        return fit(self, X, y, groups=groups)

    X, y, subject = subjects(0, 0.5)
    split, seen, fit = prepared(Examples(X, y, groups=subject)), [], LandmarkClassifierCV.fit
    monkeypatch.setattr(LandmarkClassifierCV, "fit", watched)
    ours, svm = (evaluate(CONFIG.methods[name], split)[0] for name in ("landmarks-tenth", "rbf-svm"))
    assert ours["kernel_evaluations"] == max(4, svm["kernel_evaluations"] // 10)
    assert seen[-1].tolist() == split.training.examples.groups.tolist()


@pytest.mark.parametrize("seed", [14, 23, 54])
def test_a_refit_whose_kpca_loses_the_class_does_not_collapse(monkeypatch, seed):
    split = prepared(Examples(*rings()), seed, train=700, test=300)
    kept = search(CONFIG.methods["ki"], split.training)
    assert (kept.choice_.refitted, kept.choice_.n_train) == ("classifier", 700)
    assert score(kept, split.test)["accuracy"] > 0.99
    monkeypatch.setattr(Search, "_unless_collapsed", lambda self, name, chosen, refit, fold: refit)
    assert score(search(CONFIG.methods["ki"], split.training), split.test)["accuracy"] < 0.92


def test_a_kept_space_takes_rows_with_a_category_that_only_validation_rows_had():
    X, y = rings()
    rare = np.arange(1000) == make_split(Examples(X, y), SplitPolicy(train=700, test=300), 14).validation[0]
    columns = ColumnEncoder([Feature("a"), Feature("b"), Feature("c", categories=["rare"])])
    split = prepared(Examples(np.column_stack([X, rare]), y, columns=columns), 14, train=700, test=300)
    kept = search(CONFIG.methods["ki"].model_copy(update={"lams": [100]}), split.training)
    assert (kept.choice_.refitted, kept.score(split.test.X, split.test.y) > 0.99) == ("classifier", True)
    assert score(kept, split.test)["accuracy"] > 0.99


def test_plus_one_is_the_positive_class_also_as_text():
    X, y = blobs(3, n=120, gap=0.6)
    method, metrics = Method(estimator=LOGISTIC, spaces="standard"), ["recall", "average_precision", "neg_brier_score"]
    numbers, text = (
        evaluate(method, prepared(Examples(X, labels)), metrics=metrics, keep_predictions=True)[0]
        for labels in (y, np.where(y > 0, "+1", "-1"))
    )
    assert [text[name] for name in metrics] == pytest.approx([numbers[name] for name in metrics])
    assert text["predictions"]["score"] == pytest.approx(numbers["predictions"]["score"])


def test_scores_come_from_what_the_fitted_model_really_offers():
    split = prepared(Examples(*blobs(0, n=90, gap=2, n_classes=3)))
    bagged, paired = (
        evaluate(method, split, metrics=["accuracy", "roc_auc"], keep_predictions=True)[0]
        for method in (
            Method(estimator="sklearn.ensemble:BaggingClassifier"),
            Method(estimator="sklearn.svm:SVC", params={"decision_function_shape": "ovo"}),
        )
    )
    assert bagged["roc_auc"] > 0.9
    assert (np.isnan(paired["roc_auc"]), "no score for each class" in paired["message"]) == (True, True)


def test_a_class_that_the_split_leaves_out_is_named():
    X, y = blobs(0, n=100)
    y = np.full(100, "common", dtype=object)
    split = make_split(Examples(X, y), SplitPolicy(), 0)
    y[split.validation[:2]] = "rare"
    (run, *_) = evaluate(CONFIG.methods["ki"], prepare(Examples(X, y), split, 0))
    assert 'all rows of "rare" to validation' in run["message"]
