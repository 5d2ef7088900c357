"""What `compare` says at its end, and what it draws from kept predictions."""

import shlex
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import typer
from commands import call
from made_records import rows_of, store, tables_of
from sklearn.metrics import confusion_matrix, roc_auc_score

from goodsim.cli import workflow
from goodsim.cli.comparing import _fit_command
from goodsim.cli.main import app
from goodsim.report.figures.roc import roc_figures
from goodsim.report.results import Results
from goodsim.report.verdict import n_candidates, usual_classifier, verdict
from goodsim.support.errors import InputError

BEST = np.array([0.8, 0.82, 0.84, 0.86, 0.88])
NOISE = np.array([0.01, -0.01, 0, 0.01, -0.01])


def test_the_verdict_names_the_best_its_lead_and_those_that_it_does_not_beat(tmp_path):
    def rows(method, accuracies, predict_seconds=3e-3, **columns):
        return rows_of(method, list(accuracies), predict_seconds=predict_seconds, **columns)

    records = rows("best", BEST, validation_accuracy=[1, 1, 0, 0, 0]) + rows("far", BEST - 0.2 + NOISE)
    records += rows("best", BEST, classifier="knn", validation_accuracy=0.5)
    records += rows("close", BEST + np.array([0.02, -0.04, 0.02, -0.04, -0.01]), 3e-5, kernel_evaluations=None)
    best, lines = verdict(store(tmp_path, records + rows("majority", BEST - 0.3 + NOISE, constant=True)), "toy")
    assert n_candidates(Results.read(tmp_path), "toy") == 4
    assert (best.method, usual_classifier(best)) == ("best", "knn")
    assert lines == [
        "Best   best with the k-NN classifier on 3 of 5 splits: test accuracy 84.00%, the mean of 5 splits.",
        "Lead   +1.00 points over close (95% interval -5.60 to +7.60); "
        "+30.00 points over majority (95% interval +27.80 to +32.20).",
        "Sure?  No: a test at 5% with Holm's correction does not put it ahead of close. "
        "It is ahead of far and majority.",
        "Cost   2.0 s to tune and fit; 5 kernel evaluations and 100 µs a prediction. "
        "Of those not clearly behind, close is quickest: 1.0 µs a prediction.",
        "Note   It was picked on these test rows, which flatters its score and its lead.",
    ]


@pytest.mark.parametrize(
    ("records", "words"),
    [
        (rows_of("a", [0.9]) + rows_of("b", [0.5]), "Unknown"),
        (rows_of("a", list(BEST)) + rows_of("b", list(BEST - 0.1 + NOISE)), "Yes"),
        (rows_of("a", [0.9, 0.8]) + rows_of("b", [0.89, 0.79]), "over b.\nSure?  No"),
        (
            rows_of("a", list(BEST)) + rows_of("b", list(BEST - 0.1 + NOISE)) + rows_of("c", [0.79]),
            "possible against c",
        ),
        (rows_of("a", list(BEST)) + rows_of("majority", list(BEST + 0.1)), "No method is best: none scores above"),
        (rows_of("a", [0.9], constant=True), "No method is best"),
    ],
)
def test_the_verdict_claims_no_more_than_the_splits_show(tmp_path, records, words):
    assert words in "\n".join(verdict(store(tmp_path, records), "toy")[1])


@pytest.mark.parametrize(("baseline", "winner"), [(0.97, None), (0.5, "wary")])
def test_a_method_that_gave_one_answer_on_some_splits_is_not_passed_over_for_a_worse_one(tmp_path, baseline, winner):
    rows = rows_of("wary", list(0.96 + NOISE), constant=[True, True, False, False, False])
    rows += rows_of("bold", list(0.8 + NOISE)) + rows_of("majority", [baseline] * 5, constant=True)
    best, lines = verdict(store(tmp_path, rows), "toy")
    assert (best and best.method) == winner
    assert any(line.startswith("Best   wary" if winner else "Next   wary") for line in lines)


@pytest.mark.parametrize(("other", "lead", "sure"), [((0.88, 0.7), "-8.00", "No"), ((0.75, 0.7), "+5.00", "Yes")])
def test_a_lead_on_repeated_rows_must_hold_within_each_reading(tmp_path, other, lead, sure):
    def rows(method, observations, copies, noise):
        scores = {"accuracy_if_observations": list(observations + noise), "accuracy_if_copies": list(copies + noise)}
        sizes = {"n_test_if_observations": 30, "n_test_if_copies": 20}
        return rows_of(method, list(min(observations, copies) + noise), **scores, **sizes)

    lines = verdict(store(tmp_path, rows("a", 0.8, 0.9, NOISE) + rows("b", *other, 0 * NOISE)), "toy")[1]
    assert lines[1].startswith(f"Lead   {lead} points") and "to +22.20)" in lines[1]
    assert lines[2].startswith(f"Sure?  {sure}")


@pytest.mark.parametrize(("accuracy", "words"), [(0.51, "Better than chance is unknown"), (0.5, "No better than")])
def test_a_lead_without_an_interval_does_not_show_that_chance_is_beaten(tmp_path, accuracy, words):
    records = rows_of("a", [accuracy]) + rows_of("majority", [0.5])
    assert verdict(store(tmp_path, records, {"split": {"groups": "g"}}), "toy")[1][0].startswith(words)


def test_the_command_gives_fit_what_compare_was_given(tmp_path):
    commands = typer.main.get_command(app).commands
    shared = [
        "--target", "it's $HOME", "--ignore", "a b", "--ignore", "-c", "--missing", "", "--no-header", "--match-case",
        "--separator", "\\t", "--metric", "roc_auc", "--groups", "`id`", "--test-file", "new (1).csv",
    ]  # fmt: skip
    own = ["--out", "o", "--splits", "3", "--stratify", "--method", "x", "--skip", "y"]
    given = commands["compare"].make_context("compare", ["t.csv", *shared, *own]).params
    context = SimpleNamespace(command=commands["compare"], params=given)
    words = shlex.split(_fit_command(context, [Path("-t.csv")], {"method": "ki", "classifier": None, "out": "a b"}))
    expected = ["./-t.csv", *shared, "--method", "ki", "--out", "a b"]
    assert words[:2] == ["goodsim", "fit"]
    assert commands["fit"].make_context("fit", words[2:]).params == commands["fit"].make_context("fit", expected).params


@pytest.mark.parametrize("classes", [["9", "10"], ["NA", "=x", "c"]])
def test_curves_and_confusions_are_those_of_scikit_learn(tmp_path, classes):
    rng = np.random.default_rng(0)
    truth = np.arange(30) % len(classes)
    scores = rng.normal(size=(30, len(classes))) + 2 * np.eye(len(classes))[truth]
    chosen, names = scores.argmax(axis=1), np.array(classes)
    kept = {"row": list(range(30)), "label": names[truth].tolist(), "prediction": names[chosen].tolist()}
    if len(classes) == 2:
        kept["score"] = (scores[:, 1] - scores[:, 0]).tolist()
        area = roc_auc_score(truth, kept["score"])
    else:
        kept |= {f"score_{name}": column.tolist() for name, column in zip(classes, scores.T, strict=True)}
        area = roc_auc_score(np.eye(3)[truth], scores)
    results = store(tmp_path, rows_of("a", [0.8], predictions=kept) + rows_of("b", [0.5]))
    ((_, figure),) = roc_figures(results)
    assert [text.get_text() for text in figure.legends[0].get_texts()] == [f"a ({100 * area:.1f})"]
    counts = [[int(cell) for cell in row[1:-1]] for row in tables_of(results)["confusion-toy"].rows]
    assert counts == confusion_matrix(kept["label"], kept["prediction"]).tolist()
    with (tmp_path / "predictions.csv").open("a") as file:
        file.write("toy,a,linear,first,0,9,9,1\n")
    with pytest.raises(InputError, match=r"predictions\.csv, row 31: .*seed must be a number"):
        tables_of(type(results).read(tmp_path))


def test_a_failed_comparison_names_its_files_from_here(tmp_path, monkeypatch):
    said = "a failed (log: results/_work/a.log)\nThe other results are in results/compare."
    outcome = SimpleNamespace(status=1, message=lambda: said, tally=SimpleNamespace(has_finished=False))
    monkeypatch.setattr(workflow, "run_with_bar", lambda *_, **__: outcome)
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("a,y\n" + "".join(f"{i / 7},{i % 2}\n" for i in range(40)))
    assert call("compare", "t.csv", "--out", "o", succeeds=False).err.endswith(said.replace("results/", "o/results/"))
