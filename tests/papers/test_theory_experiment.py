import csv

import numpy as np
import pytest
from problems import blobs
from shipped import CONFIG

from goodsim.data.examples import Examples
from goodsim.data.spec import Dataset
from goodsim.papers.certificates import study as certificates
from goodsim.papers.report import FIGURES
from goodsim.planning.jobs import DataJob, StudyJob
from goodsim.planning.running import study_seed
from goodsim.protocol.evaluation import evaluate
from goodsim.protocol.migrations import current_runs
from goodsim.protocol.preparation import prepare
from goodsim.protocol.records import write_results
from goodsim.protocol.splitting.splits import make_split
from goodsim.protocol.studies import Study
from goodsim.report.results import Results
from goodsim.report.tables.differences import svm_tables
from goodsim.report.tables.writing import write_tables
from goodsim.support.errors import InputError

THEORY, DATASET = CONFIG.experiments["theory"], Dataset(load="goodsim.papers.loaders.builtin:rings")
SMALLER = {
    "coverage": {"trials": 2},
    "stability": {"trials": 2},
    "sample-sizes": {"sizes": [5, 200]},
    "useless-similarities": {"counts": [1, 64]},
    "parities": {"bits": [4, 7]},
    "online": {"passes": [1, 3]},
}


def small(name):
    study = CONFIG.studies[name]
    params = study.params | SMALLER.get(study.kind, {})
    return Study(kind=study.kind, dataset=study.dataset and "toy", params=params)


def run(name, X, y):
    study, data = small(name), DataJob(name="toy", dataset=DATASET, paths={}, markers=[], code_digest="")
    vars(data)["examples"] = Examples(X, y)
    job = StudyJob(name=name, study=study, data=data if study.dataset else None, solver="fast", code_digest="")
    return list(study_seed(job, 0))


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """One study of each kind and all methods, on a toy data set, stored and read back."""
    folder, (X, y) = tmp_path_factory.mktemp("theory"), blobs(0, n=150, gap=1.5)
    names = list({CONFIG.studies[name].kind: name for name in reversed(THEORY.studies)}.values())
    records = [record for name in names for record in run(name, X, y)]
    for seed in range(2):
        prepared = prepare(Examples(X, y), make_split(Examples(X, y), DATASET.split, seed), seed)
        for name in THEORY.methods:
            records += [row | {"dataset": "toy", "method": name} for row in evaluate(CONFIG.methods[name], prepared)]
    manifest = {
        "experiment": "theory",
        "datasets": {"toy": DATASET.model_dump(mode="json")},
        "methods": {name: CONFIG.methods[name].model_dump(mode="json") for name in THEORY.methods},
        "studies": {name: small(name).model_dump(mode="json") for name in names},
    }
    write_results(folder, records, manifest)
    return Results.read(folder)


def test_every_study_gives_its_table_or_figure(results, tmp_path):
    assert set(results.runs["status"]) == {"ok"}
    write_tables(results, tmp_path / "tables")
    assert {path.stem for path in (tmp_path / "tables").glob("*.md")} >= {
        "svm", "svm-target", "certificates", "coverage", "stability", "agreement", "averaging", "parities",
        "useless-similarities", "indefinite", "sllc-variants",
    }  # fmt: skip
    figures = {name for make in FIGURES for name, _ in make(results)}
    assert figures == {
        "goodness-ionosphere", "sample-sizes", "kernel-margin", "parities", "useless-similarities",
        "online-pima",
    }  # fmt: skip
    with (tmp_path / "tables" / "stability.csv").open(encoding="utf-8") as file:
        first = next(csv.DictReader(file))
    assert (first["Holds"], first["Holds too"]) == ("yes", "no")


@pytest.mark.parametrize(("accuracy", "cost", "met"), [(0.895, 10, "yes"), (0.894, 10, "no"), (0.95, 11, "no")])
def test_the_target_needs_both_the_accuracy_and_the_cost(results, accuracy, cost, met):
    runs = results.main[results.main["method"].isin(["rbf-svm", "gaussian"])].copy()
    is_svm = runs["method"] == "rbf-svm"
    runs["accuracy"], runs["kernel_evaluations"] = np.where(is_svm, 0.9, accuracy), np.where(is_svm, 100, cost)
    assert next(svm_tables(Results(runs, [], results.manifest))).rows[0][-1] == met


def test_averaging_fails_where_a_reasonable_set_and_landmarks_succeed(results):
    assert results.studies("averaging")["averaging"]["accuracy"].tolist() == [0.75, 1, 1]


def test_a_kernel_with_margin_gamma_has_an_l1_margin_of_gamma_squared(results):
    rows = results.studies("kernel-margin")["kernel-margin"]
    assert rows["l1_margin"].to_numpy() == pytest.approx(rows["swept"].to_numpy() ** 2, rel=1e-3)


def test_parities_cost_an_svm_many_more_labels_than_the_l1_classifier(results):
    needed = results.studies("parities")["parities"].set_index(["method", "swept"])["labels_needed"]
    assert needed["L1 classifier", 128] < 20
    assert needed["SVM", 128] > 64


def test_the_test_rows_change_no_certificate():
    def bounds(role=None):
        X, y = blobs(0, n=300, gap=1.5)
        if role:
            rows = getattr(make_split(Examples(X, y), DATASET.split, 0), role)
            X[rows], y[rows] = 50 * X[rows] + 9, y[rows][::-1]
        return [record["bound"] for record in run("certificates-breast", X, y)]

    clean = bounds()
    assert bounds("test") == pytest.approx(clean, rel=1e-9)
    assert bounds("validation") != pytest.approx(clean, rel=1e-3)


def test_no_certified_row_has_fitted_the_feature_map_or_the_held_out_model(monkeypatch):
    def watched_fit(self, X, spaces):
        fitted.append(set(X[:, 0]))
        return fit_spaces(self, X, spaces)

    def watched_transform(self, X, spaces):
        assert not fitted[-1] & set(X[:, 0])
        mapped.append(len(X))
        return transform_spaces(self, X, spaces)

    fitted, mapped, features = [], [], certificates.FeatureMap
    fit_spaces, transform_spaces = features.fit_spaces, features.transform_spaces
    monkeypatch.setattr(features, "fit_spaces", watched_fit)
    monkeypatch.setattr(features, "transform_spaces", watched_transform)
    records = run("certificates-breast", *blobs(0, n=200))
    # 140 training rows: 42 held out beside the 60 test rows, or 28 for the feature map and 112 for the bound.
    assert ({len(rows) for rows in fitted}, set(mapped)) == ({69, 98, 28}, {29, 42, 60, 112 + 60})
    assert [record["n_train"] for record in records] == [98, 98, 112, 112]


def test_a_bound_plot_counts_copies_once():
    X, y = blobs(0, n=200)
    with pytest.raises(InputError, match="none of the 200 distinct rows"):
        run("sllc-bound-pima", np.tile(X, (5, 1)), np.tile(y, 5))


def test_copies_of_the_rows_change_no_certificate():
    X, y = blobs(0, n=150, gap=1.5)
    once, thrice = (run("certificates-breast", np.tile(X, (count, 1)), np.tile(y, count)) for count in (1, 3))
    for column in ("n_train", "n_test", "bound", "accuracy"):
        assert [record[column] for record in thrice] == pytest.approx([record[column] for record in once])


def test_an_experiment_without_studies_still_gives_its_tables(results, tmp_path):
    runs = current_runs(results.main.drop(columns="study"))
    write_tables(Results(runs, [], results.manifest | {"studies": {}}), tmp_path / "tables")
    assert (tmp_path / "tables" / "svm.md").is_file()
