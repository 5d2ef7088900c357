"""The manual's examples run as written, and its tables keep up with the code."""

import inspect
import re
import runpy
import shlex
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from commands import call
from shipped import ROOT, raw_config
from studies import runs

import goodsim
from goodsim.cli import configs
from goodsim.data import spec
from goodsim.data.columns.spellings import MAX_VALUES
from goodsim.data.formats import content, table
from goodsim.edit.corpus import MAX_LENGTH
from goodsim.edit.trees import MAX_NODES
from goodsim.models.storage import MAX_MODEL_BYTES
from goodsim.planning import config
from goodsim.planning.overlay import overlaid
from goodsim.planning.plan import Plan
from goodsim.support.model import Strict


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def form(line):
    """A line of output without what another processor's rounding can change: numbers, flags, winners and landmarks."""
    if opening := re.match(r"(Best|Lead|Sure\?|  \d+% of its effect:|  nearest row:|Landmark) ", line):
        return re.sub(r"\d", "", opening[1])
    line = re.sub(r"(pass|fail),for \1: .*", "a class and its reasons", line)
    line = re.sub(r"^(length|weight|site) +[\d.]+ +\d+%$", "a column and its effect", line)
    return re.sub(r"[-+]?\d[\d.]*| \[.*?\]", "", line)


def assert_shows(shown, printed):
    """The lines were printed in that order, and their first scores are as near as a few test rows allow."""
    lines = iter(printed.splitlines())
    for line in filter(None, shown.splitlines()):
        found = next((one for one in lines if form(one) == form(line)), None)
        assert found is not None, f"{line}\nis not in\n{printed}"
        if score := re.match(r"(?:\| |Best |Held-out |Certificate).*?([-+]?\d+\.\d\d)", line):
            assert float(re.search(r"[-+]?\d+\.\d\d", found)[0]) == pytest.approx(float(score[1]), abs=10), found


@pytest.fixture
def follow(tmp_path, monkeypatch, no_snakemake):
    """Do what a page says, in an empty folder: save its files, run its code and commands, and check its output."""
    (tmp_path / "my work").mkdir()
    monkeypatch.chdir(tmp_path / "my work")

    def run_command(program, *arguments):
        if program == "cd":
            return monkeypatch.chdir(*arguments)
        if program == "cat":
            return SimpleNamespace(out=Path(*arguments).read_text(encoding="utf-8"))
        assert program == "goodsim"
        return call(*arguments)

    def run_page(name, heading=None):
        printed, namespace, last = {}, {}, None
        text = page(name).split(f"\n## {heading}\n")[1].partition("\n## ")[0] if heading else page(name)
        for file, language, code in re.findall(r"(?s)(?:Save this as `(\S+)`:\n\n)?```(\w+)\n(.*?)```", text):
            if file:
                Path(file).write_text(code, encoding="utf-8")
            elif language == "python":
                exec(code, namespace)
            elif language == "text":
                assert_shows(code, last.out)
            else:
                for command in map(shlex.split, code.replace("\\\n", "").splitlines()):
                    printed[command[1]] = last = run_command(*command)
        return printed | namespace

    return run_page


def planned(experiment):
    study = overlaid(raw_config(), configs.read_config(Path("study.yaml")))
    return Plan(config.parse_config(study), experiment).batches


def test_the_walk_that_reproduces_the_papers_repeats_their_published_first_splits(follow):
    follow("walks", "Reproduce the papers")

    def splits(rows):
        return {(row["method"], row["seed"], row["split_digest"]) for row in rows if row["dataset"] == "rings"}

    walked = splits(runs(Path(), "rings"))
    assert len(walked) == 4
    assert walked < splits(runs(ROOT, "published/paper"))


def test_the_walks_that_compare_a_similarity_and_explain_a_model(follow, monkeypatch):
    printed = follow("walks", "Compare my similarity") | follow("walks", "Fit and explain a model")
    assert 'left out column "id"' in printed["compare"].err
    assert re.search(r"\nCost .*\nNote .*\n(.*\n)+goodsim fit study/", printed["compare"].out)
    assert "Logistic regression" in Path("comparison/results/compare/summary.md").read_text(encoding="utf-8")
    accuracy = {
        (row["method"], row["classifier"]): float(row["accuracy"])
        for row in runs(Path("comparison"), "compare")
        if row["seed"] == "0"
    }
    assert f"{accuracy['landmarks', 'own']:.2%}" in printed["fit"].out
    assert accuracy["sllc", "linear"] > next(value for (name, _), value in accuracy.items() if "majority" in name)
    assert len(printed["predict"].out.splitlines()) == 121
    assert "synthetic.csv, line" in printed["explain"].out

    with Path("comparison/study.yaml").open("a") as study:
        study.write("# mine now\n")
    assert "edited by hand" in call("compare", "study/synthetic.csv", "--out", "comparison", succeeds=False).err
    assert "exists" in call("init", "example", succeeds=False).err
    shutil.rmtree("study")
    monkeypatch.chdir(Path("comparison").rename("moved"))
    assert all(batch.is_file() for batch in planned("compare"))


def test_the_walk_from_pairs_to_matches(follow):
    assert "chance" not in follow("matching", "From a file of pairs to a list of matches")["fit"].out
    follow("matching", "In Python")


def test_the_page_on_rare_classes(follow):
    assert "chance" not in follow("rare-classes")["fit"].out


def test_the_readmes_script_makes_a_model_like_the_one_that_it_shows(tmp_path, monkeypatch):
    """Not the same one, since another processor may find other landmarks."""
    monkeypatch.chdir(tmp_path)
    script = runpy.run_path(str(ROOT / "docs" / "readme.py"))
    texts = (
        script["make"](Path("page.png")),
        script["BLOCK"].search((ROOT / "README.md").read_text(encoding="utf-8"))[1],
    )
    made, shown = (float(re.search(r"accuracy: ([\d.]+)", text)[1]) for text in texts)
    assert made == pytest.approx(shown, abs=2.5)
    assert [text.count(" when ") for text in texts] == [4, 4]
    assert Path("page.png").read_bytes().startswith(b"\x89PNG")


def test_own_methods_and_the_example_study(follow):
    printed = follow("own-methods")
    assert set(printed["predict"].out.split()) == {"prediction", "pass", "fail"}
    found = runs(Path(), "mine")
    assert {(row["dataset"], row["method"], row["status"]) for row in found} == {
        (dataset, method, "ok") for dataset in ("synthetic", "moons") for method in ("sllc", "laplacian")
    }
    with Path("mine.py").open("a") as code:
        code.write("edited = True\n")
    kept = [batch for batch in planned("mine") if batch.is_file()]
    assert [[part.partition(".")[0] for part in batch.parts[-3:-1]] for batch in kept] == [["synthetic", "sllc"]]


def test_motifs(follow):
    assert follow("motifs")["model"].predict(["dancing", "danser"]).tolist() == ["en", "fr"]


def test_regression(follow):
    printed = follow("regression")
    assert printed["predict"].out.startswith("id,prediction,low,high\n1,")
    assert 0 < printed["radius"] < 2 * printed["y"].std()


def test_questions(follow):
    printed = follow("questions")
    assert printed["model"].score(printed["X"], printed["y"]) == 1
    assert printed["cluster"].out.startswith("2 cluster(s)")


def test_every_config_key_is_described():
    models = [kind for module in (config, spec) for kind in vars(module).values() if inspect.isclass(kind)]
    keys = {key for kind in models if issubclass(kind, Strict) for key in kind.model_fields}
    assert {key for key in keys if f"`{key}`" not in page("config")} == set()


def test_every_public_name_is_in_the_index():
    assert [name for name in (*goodsim.__all__, *goodsim.theory.__all__) if f"`{name}`" not in page("api")] == []


def test_the_stated_limits_are_the_codes():
    stated = [int(number.replace(",", "")) for number in re.findall(r"(?m)\| ([\d,]+)(?: MB)? \|$", page("own-data"))]
    sizes = [table.MAX_COLUMNS, table.MAX_CELLS, MAX_VALUES, MAX_LENGTH, MAX_NODES]
    assert stated == [content.MAX_BYTES / 1e6, *sizes, MAX_MODEL_BYTES / 1e6]
    assert f"{configs.MAX_CONFIG_BYTES / 1e6:g} MB, {configs.MAX_DEPTH} levels and {configs.MAX_VALUES:,}" in page(
        "config"
    )


@pytest.mark.parametrize("path", ["README.md", "docs/structured.md"])
def test_the_string_and_tree_examples_learn_their_training_set(path):
    names = {}
    exec(re.search(r"(?s)```python\n(.*?)```", (ROOT / path).read_text(encoding="utf-8"))[1], names)
    predicted = names["model"].predict(names.get("words") or names["trees"]).tolist()
    assert predicted == names.get("languages", [0, 0, 0, 1, 1, 1])


def test_the_page_on_explanations(follow):
    assert follow("explanations")["values"].shape == (442, 10)
