"""Scores and certificates hold whether repeated rows are observations or copies."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.repeats import SCENARIOS, trial
from goodsim import load_model, theory
from goodsim.data.examples import Examples
from goodsim.data.spec import SplitPolicy
from goodsim.protocol.evaluation import evaluate
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import prepare
from goodsim.protocol.splitting.splits import make_split
from tests.commands import call
from tests.shipped import ROOT

CASES = ROOT / "tests/cases"
NEAREST = Method(estimator="sklearn.neighbors:KNeighborsClassifier", params={"n_neighbors": 1})


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def copied(counts, seed=0, **options):
    """Noise in two classes, with each row so many times."""
    rng = np.random.default_rng(seed)
    rows = rng.permutation(np.repeat(np.arange(len(counts)), counts))
    return Examples(rng.normal(size=(len(counts), 3))[rows], rng.integers(2, size=len(counts))[rows], **options)


def fitted(file, *flags):
    return call("fit", file, "--out", "m.model", *flags).out, load_model("m.model")


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_certificates_seldom_fail_and_intervals_cover(scenario):
    assert sum(trial(scenario, "classification", seed) < 0 for seed in range(20)) <= 3
    assert np.mean([trial(scenario, "regression", seed) for seed in range(10)]) > 0.935


@given(st.integers(0, 1000), st.sampled_from([{}, {"stratify": True}, {"folds": 4}, {"test": 0.6}, {"train": 60}]))
def test_no_copy_of_a_distinct_test_row_is_in_training_and_validation_parts_none(seed, policy):
    examples = copied(np.random.default_rng(seed).integers(1, 5, 100), seed)
    split, sets = make_split(examples, SplitPolicy(**policy), seed), examples.copies
    observed, distinct = split.readings
    plain = make_split(examples, SplitPolicy(**policy, independent_rows=True), seed)
    assert observed.rows.tolist() == plain.test.tolist()
    assert not set(observed.rows) & set(split.training)
    assert len(set(sets[distinct.rows]) - set(sets[split.training])) == len(distinct.rows)
    assert not set(sets[split.fit]) & set(sets[split.validation])
    inner = prepare(examples, split, seed).training.folds(3)
    assert not any(set(map(bytes, fold.validation.X)) & set(map(bytes, fold.classifier.X)) for fold in inner)


def test_a_set_is_drawn_as_often_whatever_its_size():
    examples = copied(np.repeat([1, 2, 3, 8], 100))
    sizes = np.bincount(examples.copies)[examples.copies]
    drawn = np.concatenate([sizes[make_split(examples, SplitPolicy(), seed).test] for seed in range(100)])
    assert np.bincount(drawn)[[1, 2, 3, 8]] / 10_000 == pytest.approx([0.3] * 4, abs=0.015)


def test_one_repeat_costs_next_to_no_training_rows_and_none_leaves_the_split_plain():
    assert len(make_split(copied([2] + [1] * 998), SplitPolicy(), 0).training) >= 698
    plain, declared = (make_split(copied([1] * 99), SplitPolicy(independent_rows=flag), 0) for flag in (False, True))
    assert (plain.digest, plain.readings) == (declared.digest, ())


def test_a_frequent_value_stays_in_training_and_counts_as_an_error_if_drawn():
    examples = copied([300] + [1] * 300)
    splits = [make_split(examples, SplitPolicy(), seed) for seed in range(40)]
    frequent = examples.copies == np.bincount(examples.copies).argmax()
    assert all(frequent[split.fit].any() and not frequent[split.test].any() for split in splits)
    assert 4 < sum(split.readings[1].n_kept_in_training for split in splits) < 22


@pytest.mark.parametrize("given_test", [0, 200])
def test_the_worse_reading_leads_a_record_and_the_other_stands_beside_it(given_test):
    examples = copied([2] * 400, n_given_test=given_test)
    (record,) = evaluate(NEAREST, prepare(examples, make_split(examples, SplitPolicy(), 0), 0))
    assert record["accuracy"] == record["accuracy_if_copies"] == pytest.approx(0.5, abs=0.15)
    assert record["accuracy_if_observations"] > 0.7
    assert (record["reading"], record["n_test"]) == ("copies", record["n_test_if_copies"])


def test_a_test_file_is_no_excuse_for_an_unfair_sample_of_sets():
    examples = copied(np.repeat([1, 10], [300, 100]), n_given_test=400)
    sizes = np.bincount(examples.copies)[examples.copies]
    splits = [make_split(examples, SplitPolicy(), seed) for seed in range(20)]
    assert np.mean(np.concatenate([sizes[split.test] for split in splits]) == 10) == pytest.approx(0.25, abs=0.05)
    assert not any(set(examples.copies[split.test]) & set(examples.copies[split.training]) for split in splits)


def test_a_test_file_that_only_repeats_training_rows_does_not_flatter():
    X, y = np.random.default_rng(0).normal(size=(400, 3)), np.arange(400) % 2
    examples = Examples(np.vstack([X, X]), np.append(y, y), 400)
    (record,) = evaluate(NEAREST, prepare(examples, make_split(examples, SplitPolicy(), 0), 0))
    assert record["accuracy"] == pytest.approx(0.5, abs=0.12)


@pytest.mark.parametrize("policy", [{"train": 100}, {"test": 0.9}])
def test_one_repeat_costs_a_small_training_set_next_to_nothing(policy):
    assert len(make_split(copied([2] + [1] * 998), SplitPolicy(**policy), 0).training) >= 98


def test_the_library_is_not_misled_by_the_copies_of_training_rows_that_it_is_shown():
    examples = copied([4] * 200)
    X, y = examples.X, examples.y
    model = KNeighborsClassifier(1).fit(X[:400], y[:400])
    assert theory.error_certificate(model, X[400:], y[400:], X_train=X[:400]) > 0.5


def test_the_library_does_not_favour_the_rows_that_have_no_copies():
    """The model is right on the 300 single rows, and wrong on the 300 that are copied ten times."""
    ids = np.random.default_rng(0).permutation(np.repeat(np.arange(600), [1] * 300 + [10] * 300))
    X, y = ids[:, None].astype(float), ids >= 300

    class Remembering:
        def predict(self, rows):
            return np.isin(rows[:, 0], X[:2300, 0]) & (rows[:, 0] >= 300)

    assert theory.error_certificate(Remembering(), X[2300:], y[2300:], X_train=X[:2300]) > 0.5


@pytest.mark.parametrize("name", ["zeros", "survey"])
def test_the_certificate_on_observations_is_above_the_true_error(name):
    out, model = fitted(CASES / f"{name}.csv.gz")
    new = CASES / f"{name}-new.csv.gz"
    assert model.summary.certificate > np.mean(model.predict_file(new) != pd.read_csv(new)["y"]) > 0.1
    assert "if repeated rows are separate observations: accuracy" in out
    assert "if repeated rows are copies: accuracy" in out


def test_the_interval_covers_amounts_that_are_often_zero():
    model, new = fitted(CASES / "amounts.csv.gz", "--task", "regression")[1], CASES / "amounts-new.csv.gz"
    assert np.mean(np.abs(model.predict_file(new) - pd.read_csv(new)["y"]) <= model.summary.errors.radius) > 0.93


def test_families_of_mutants_with_arbitrary_labels_are_at_chance():
    out, model = fitted(CASES / "families.fasta.gz", "--target", "label")
    assert (model.summary.accuracy < 0.75, model.summary.certificate > 0.5) == (True, True)
    assert "no better than chance" in out.splitlines()[0].lower()


def test_a_few_distinct_rows_give_one_result_with_its_condition():
    pd.DataFrame({"a": [0, 1, 0, 1] * 20, "b": [0, 0, 1, 1] * 20, "y": list("pqpq") * 20}).to_csv("t.csv", index=False)
    out, model = fitted("t.csv", "--method", "logistic")
    assert (model.summary.accuracy, model.summary.certificate) == (1, theory.binomial_bound(0, 24))
    assert out.count("if repeated rows are separate observations") == 2
    assert "chance" not in out
