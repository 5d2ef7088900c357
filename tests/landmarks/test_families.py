"""A landmark family in a file of its own reaches the library, the commands and an experiment."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import call
from shipped import CONFIG

from goodsim import LandmarkClassifier, LandmarkClassifierCV, LandmarkRegressorCV, load_model
from goodsim.data.examples import Examples
from goodsim.data.spec import SplitPolicy
from goodsim.landmarks.base import FAMILIES
from goodsim.planning.plan import method_code
from goodsim.protocol.preparation import prepare
from goodsim.protocol.scoring import score
from goodsim.protocol.search import search
from goodsim.protocol.splitting.splits import make_split
from goodsim.support.errors import InputError
from goodsim.support.imports import resolve

TOY = "lengths.py:Lengths"
CODE = '''
from dataclasses import dataclass

import numpy as np

from goodsim.landmarks.family import Family
from goodsim.landmarks.search import Candidate, Offer, best_of, brier_losses


@dataclass
class Steps:
    lengths: list
    weights: np.ndarray = None
    bias: np.ndarray = None

    def similarities(self, words):
        return np.greater_equal.outer(list(map(len, words)), self.lengths).astype(np.float32)

    def scores(self, words):
        return self.similarities(words) @ self.weights + self.bias


@dataclass
class Size:
    n_landmarks: int


def steps(words, targets, goal, size):
    lengths = np.quantile(list(map(len, words)), np.arange(1, size + 1) / (size + 1)).tolist()
    fit = goal.fit_weights(Steps(lengths).similarities(words).T, targets, 0.1, np.zeros((size, targets.shape[1])), 1e-6)
    return Steps(lengths, fit.weights, fit.bias)


class Lengths(Family):
    """A landmark is a length, which a word has reached or not."""

    kinds = ("strings",)

    def fit(self, problem, progress):
        self.function = steps(problem.rows, problem.targets, problem.goal, problem.parameters["n_landmarks"])

    def search(self, problem, folds, rng, progress):
        rows, tried = folds.rows, []
        for size in (1, 2):
            found = [steps(rows[a], folds.targets[a], folds.goal, size).scores(rows[b]) for a, b in folds.splits]
            tried.append(Candidate(Size(size), brier_losses(folds.goal.shares(np.vstack(found)), folds.held_out)))
        return Offer(best_of(tried), tried)

    def finish(self, problem, folds, offer, progress):
        self.function = steps(problem.rows, problem.targets, problem.goal, offer.choice.settings.n_landmarks)
        return vars(offer.choice.settings)

    @property
    def landmarks(self):
        return [f"at least {length:g} letters" for length in self.function.lengths]

    def explanation(self, wording, legend):
        for one, weight in zip(legend.prototypes, wording.weights):
            yield f"{weight} for {one.speaks_for} if it has {one.attends_to}"
'''
SIZES = np.array(["short", "long"] * 30)
WORDS = [
    "".join(np.random.default_rng(seed).choice(list("abcdefghijklmnopqrstuvwxyz"), 7 + 2 * (seed % 2)))
    for seed in range(60)
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lengths.py").write_text(CODE)


def test_it_fits_with_given_parameters_and_tunes_for_numbers():
    given = LandmarkClassifier(1, family=TOY).fit(WORDS, SIZES)
    assert (given.family_, given.landmarks_, given.score(WORDS, SIZES)) == (TOY, ["at least 8 letters"], 1)
    tuned = LandmarkRegressorCV(family=TOY).fit(WORDS, list(map(len, WORDS)))
    assert tuned.predict(["x" * 7, "x" * 9]) == pytest.approx([7, 9], abs=0.01)


def test_it_is_fitted_saved_and_explained_by_the_commands():
    pd.DataFrame({"word": WORDS, "size": SIZES}).to_csv("w.csv", index=False)
    Path("toy.yaml").write_text(f"methods: {{landmarks: {{params: {{family: '{TOY}'}}}}}}")
    assert f"--code {TOY}" in call("fit", "w.csv", "--configfile", "toy.yaml", "--out", "m.model").err
    assert "name it with --code" in call("predict", "m.model", "w.csv", succeeds=False).err
    assert load_model("m.model", TOY).classifier.family_ == TOY
    _, *rows = call("predict", "m.model", "w.csv", "--why", "--code", TOY).out.splitlines()
    assert [row.partition(",")[0] for row in rows] == SIZES.tolist()
    assert re.fullmatch(r"long,landmark \d: at least [89] letters", rows[1])
    assert re.search("for long if it has at least [89] letters", call("explain", "m.model", "--code", TOY).out)


def test_an_experiment_runs_it_and_knows_its_code():
    method = CONFIG.methods["landmarks"].model_copy(update={"params": {"family": TOY}})
    examples = Examples(np.array(WORDS, dtype=object), SIZES, kind_name="strings")
    prepared = prepare(examples, make_split(examples, SplitPolicy(test=0.3), 0), 0)
    assert score(search(method, prepared.training), prepared.test, ["accuracy"])["accuracy"] == 1
    assert TOY in method_code(method)


@pytest.mark.parametrize(("y", "best"), [(SIZES, "lengths"), ([word[0] < "n" for word in WORDS], "pieces")])
def test_auto_searches_the_same_folds_and_finishes_only_the_best_family(y, best, monkeypatch):
    monkeypatch.setitem(FAMILIES, "lengths", resolve(TOY))
    for name in ("whole", "both"):
        monkeypatch.delitem(FAMILIES, name)
    calls = []

    def watch(name, step):
        method = getattr(FAMILIES[name], step)

        def watched(self, problem, folds, *rest):
            calls.append((step, name, [folds.rows[held].tolist() for _, held in folds.splits]))
            return method(self, problem, folds, *rest)

        monkeypatch.setattr(FAMILIES[name], step, watched)

    for name in ("pieces", "lengths"):
        watch(name, "search")
        watch(name, "finish")
    model = LandmarkClassifierCV(2).fit(WORDS, y)
    assert [call[:2] for call in calls] == [("search", "pieces"), ("search", "lengths"), ("finish", best)]
    assert calls[0][2] == calls[1][2]
    assert model.family_ == model.best_params_["family"] == best
    assert set(model.cv_results_["family"]) == {"pieces", "lengths"}


@pytest.mark.parametrize(
    ("family", "message"),
    [("wide", "X holds strings, and family='wide' takes vectors"), ("piece", "pieces"), ("lengths.py:Size", "Derive")],
)
def test_a_family_that_is_unknown_or_for_other_data_is_refused(family, message):
    with pytest.raises(InputError, match=message):
        LandmarkClassifier(family=family).fit(WORDS, SIZES)
