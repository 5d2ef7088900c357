"""`fit`, `explain` and `predict` with learned landmarks, and their further options."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import call
from shipped import CONFIG

from goodsim import load_model
from goodsim.cli.options import read_data
from goodsim.models.fitting import fit_model
from goodsim.protocol.search import count_fits


def patients(seed, n=240):
    """Sick if the dose is high and the ward is north. Weight is noise, and has gaps."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "dose": rng.uniform(0, 1000, n).round(3),
            "weight": np.where(rng.random(n) < 0.1, np.nan, rng.normal(70, 9, n).round(3)),
            "ward": rng.choice(["north", "south"], n),
        }
    )
    return frame.assign(outcome=np.where((frame["dose"] > 400) & (frame["ward"] == "north"), "sick", "well"))


@pytest.fixture(scope="module", autouse=True)
def folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("landmarks"))
        patients(0).to_csv("t.csv", index=False)
        patients(1, 80).to_csv("new.csv", index=False)
        Path("wide.yaml").write_text("methods: {landmarks: {params: {family: wide}}}")
        call("fit", "t.csv", "--configfile", "wide.yaml", "--test-file", "new.csv", "--out", "m.model")
        yield


def predicted(model, *flags):
    return pd.read_csv(io.StringIO(call("predict", model, "new.csv", "--keep", "outcome", *flags).out))


def test_the_test_file_is_scored_and_further_columns_leave_the_predictions_as_they_are():
    summary, plain, full = (
        load_model("m.model").summary,
        predicted("m.model"),
        predicted("m.model", "--why", "--probabilities"),
    )
    assert (summary.n_train, summary.n_test) == (240, 80)
    assert summary.accuracy == pytest.approx(np.mean(plain["prediction"] == plain["outcome"]))
    assert summary.accuracy > 0.9
    pd.testing.assert_frame_equal(full[plain.columns], plain)
    np.testing.assert_allclose(full["probability_sick"] + full["probability_well"], 1, atol=1e-5)
    assert ((full["probability_sick"] > 0.5) == (full["prediction"] == "sick")).all()
    model, new = load_model("m.model"), pd.read_csv("new.csv", dtype=str, keep_default_na=False)
    values = model.classifier.shapley_values(model.schema.encode(model.read("new.csv")))
    for row, (reason, label) in enumerate(zip(full["why"], full["prediction"], strict=True)):
        assert reason.startswith(f"for {label}: ")
        name, cell, share = re.search(r": (\w+)(?:=(\S+)| is missing) \((\S+)\)", reason).groups("")
        k = np.abs(values[row]).argmax()
        assert (name, cell) == (model.schema.names[k], new[name][row])
        assert float(share) == pytest.approx(values[row, k] * (1 if label == "well" else -1), rel=0.01)


def test_explain_shows_the_planted_rule_in_the_users_units_and_real_rows():
    assert "nearest row" not in call("explain", "m.model").out
    out = call("explain", "m.model", "new.csv", "--keep", "outcome").out
    attended = re.search(r'speaks for "sick".*\n  \d+% of its effect: (.*)', out)[1]
    assert re.search("ward is (north|not south)", attended)
    assert float(re.search(r"dose near ([-\d.e+]+)", attended)[1]) > 400
    nearest = re.findall(r"nearest row: new.csv, line (\d+), outcome=(\w+): dose=([\d.]+)", out)
    assert len(nearest) == out.count("of its effect")
    for line, label, dose in nearest:
        assert patients(1, 80).loc[int(line) - 2, ["dose", "outcome"]].tolist() == [float(dose), label]


def test_all_rows_can_train_and_then_there_is_no_certificate():
    assert "no certificate" in call("fit", "t.csv", "--method", "ki", "--test", 0, "--out", "all.model").out
    summary = load_model("all.model").summary
    assert (summary.n_train, summary.n_test, summary.accuracy) == (240, 0, None)
    assert (
        "linear classifier gives none" in call("predict", "all.model", "new.csv", "--probabilities", succeeds=False).err
    )
    assert predicted("all.model", "--why")["why"].str.fullmatch(r"(un)?like t.csv, line \d+ \(\w+\)").all()


def test_test_rows_that_repeat_training_rows_are_not_also_learnt_from():
    pd.concat([patients(0)[:50], patients(1, 30)]).to_csv("leaky.csv", index=False)
    done = call("fit", "t.csv", "--method", "ki", "--test-file", "leaky.csv", "--out", "leaky.model")
    assert "50 of the 320 rows repeat" in done.err
    summary = load_model("leaky.model").summary
    (as_copies,) = (one for one in summary.findings if one.reading == "copies")
    assert summary.n_train + as_copies.n_rows == 270  # each distinct row is on one side only


def test_sllcs_weights_by_column_are_the_slopes_of_its_score():
    Path("plain.yaml").write_text("methods: {sllc: {spaces: [original], grid: {strength: [10]}}}")
    call("fit", "t.csv", "--method", "sllc", "--configfile", "plain.yaml", "--out", "sllc.model")
    model, out = load_model("sllc.model"), call("explain", "sllc.model").out
    scores = model.classifier.decision_function(model.mapped(np.array([[0, 70, 0, 1, 0], [1, 70, 0, 1, 0]], float)))
    assert float(re.search(r"(?m)^(\S+) +dose$", out)[1]) == pytest.approx(scores[1] - scores[0], rel=1e-3)


def test_tables_get_landmarks_unless_a_classifier_is_named(small_teacher):
    call("fit", "t.csv", "--out", "default.model")
    call("fit", "t.csv", "--classifier", "knn", "--out", "knn.model")
    summaries = [load_model(name).summary for name in ("default.model", "knn.model")]
    assert [(one.method, one.classifier) for one in summaries] == [("landmarks", "landmarks"), ("sllc", "knn")]


def test_landmarks_are_fitted_once_and_report_their_progress_within_that_fit(small_teacher):
    data, method, told = read_data({"file": {"path": "t.csv"}}), CONFIG.methods["landmarks"], []
    fit_model(data, "landmarks", method, on_progress=told.append)
    assert told == sorted(told)
    assert 0 < told[0] < 0.5 < told[-1] == count_fits(method, "vectors") == 1
