"""The one recogniser of kinds, and the kind that docs/architecture.md adds from outside."""

import re
import shlex
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from commands import call
from hypothesis import given
from hypothesis import strategies as st
from shipped import ROOT

from goodsim import DTW, Levenshtein, Tree
from goodsim.cli.configs import read_config
from goodsim.data.examples import Examples
from goodsim.data.kinds import kind_for, kind_of
from goodsim.data.labelled import load
from goodsim.models.storage import load_model
from goodsim.planning.config import parse_config
from goodsim.planning.overlay import overlaid, shipped_config
from goodsim.protocol.preparation import prepare
from goodsim.protocol.scoring import score
from goodsim.protocol.search import search
from goodsim.protocol.splitting.splits import make_split

SECTION = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").partition("## A kind of data")[2]
CODE, COMMANDS = (re.search(rf"(?s)```{language}\n(.*?)```", SECTION)[1] for language in ("python", "sh"))
FIT, PREDICT, EXPLAIN, COMPARE = (shlex.split(line)[1:] for line in COMMANDS.splitlines())


@pytest.mark.parametrize(
    ("X", "name"),
    [
        (np.zeros((2, 3)), "vectors"),
        (pd.DataFrame({"word": ["a", "b"]}), "vectors"),
        ([[1, 2], [3, 4]], "vectors"),
        (pd.Series([None, "ab"]), "strings"),
        ([[], ["to", "be"]], "strings"),
        ([[1], [1, 2]], "strings"),
        ([Tree.node("a")], "trees"),
        ([[1], [1.5, 2]], "series"),
        ([np.zeros((4, 2))] * 2, "series"),
        (np.zeros((2, 4, 2)), "series"),
        ([{1}, {2}], "objects"),
    ],
)
def test_what_x_holds(X, name):
    assert kind_of(X).name == name


def test_what_a_similarity_declares_comes_first_and_words_are_no_numbers():
    kinds = [kind_for(similarity, [[1, 2], [3, 4]]).name for similarity in (None, DTW(), Levenshtein())]
    assert kinds == ["vectors", "series", "objects"]
    assert [kind_for(Levenshtein(), X).name for X in (["ab"], [Tree.node("a")])] == ["strings", "trees"]
    assert kind_for(None, [["to", "be"], ["or", "not"]]).name == "objects"


@given(st.lists(st.integers(0, 5), min_size=2, max_size=12), st.sampled_from([0.0, 1.0, 7.0]))
def test_a_matrix_shows_its_copies_whatever_its_diagonal(items, diagonal):
    at = np.array(items)
    K = np.exp(-np.abs(at[:, None] - at) / 3)
    np.fill_diagonal(K, diagonal)
    copies = Examples(K, np.arange(len(at)) % 2, kind_name="matrix").copies
    assert (copies[:, None] == copies)[at[:, None] == at].all()
    assert len(set(copies)) == len(set(items)) or len(at) < 4  # so few distinct items can look alike


@pytest.fixture
def trips(tmp_path, monkeypatch):
    """The class of each row of trips.csv."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "routes.py").write_text(CODE, encoding="utf-8")
    rng, stops = np.random.default_rng(0), {"north": ["Oslo", "Riga", "Turku"], "south": ["Rome", "Bari", "Nice"]}
    labels = list(stops) * 20
    routes = [" > ".join(rng.choice(stops[label], 5)) for label in labels]
    pd.DataFrame({"route": routes, "side": labels}).to_csv("trips.csv", index=False)
    return labels


def test_a_kind_of_ones_own_is_fitted_saved_and_explained(trips):
    assert "--code routes.py:Routes" in call(*FIT).err
    assert call(*PREDICT).out.split() == ["prediction", *trips]
    assert re.search(r"\w+ → \w+", call(*EXPLAIN).out)
    assert "name it with --code" in call(*PREDICT[:3], succeeds=False).err
    assert load_model("trips.model", "routes.py:Routes").n_rows_held > 0
    pd.DataFrame({"route": ["Oslo > Riga", "Oslo >"]}).to_csv("trips.csv", index=False)
    assert re.search("line 3.*a stop has no name", call(*PREDICT, succeeds=False).err)


def test_a_kind_of_ones_own_reaches_an_experiment(trips):
    with patch("goodsim.cli.workflow.run_with_bar", side_effect=SystemExit):  # its first split is run here
        call(*COMPARE)
    config = parse_config(overlaid(shipped_config(), read_config(Path("trips/study.yaml"))))
    dataset, method = config.datasets["trips"], config.methods["levenshtein"]
    assert dataset.kind in method.kinds
    examples = load(dataset, {"file": Path("trips", dataset.file.path)})
    prepared = prepare(examples, make_split(examples, dataset.split, 0), 0)
    assert score(search(method, prepared.training), prepared.test, ["accuracy"])["accuracy"] == 1
