"""goodsim removes or overwrites only what it wrote."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from commands import call
from hypothesis import given
from hypothesis import strategies as st
from made_records import rows_of, store

from goodsim.report import publishing
from goodsim.report.results import Results
from goodsim.support.errors import InputError
from goodsim.support.files import write_text
from goodsim.support.owned import KEPT, LIST, RECORDS, delivering, keep_edits

MINE = ("figures/my-plot.png", "figures/drafts/a.pdf", "tables/my-table.tex", "notes.txt")


def put(folder, names, text="mine"):
    for name in names:
        write_text(folder / name, text)


def texts(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("[!.]*") if path.is_file()}


def deliver(folder, names, text="ours"):
    with delivering(folder, ["tables", "figures"]) as fresh:
        put(fresh, names, text)


@pytest.fixture
def quick_figures(monkeypatch):
    names = ["first"]
    monkeypatch.setattr(publishing, "write_figures", lambda _, to, __: put(to, [f"{one}.png" for one in names], "ours"))
    monkeypatch.setattr(publishing, "fitting_digest", lambda *_: "same")
    return names


@pytest.mark.parametrize(("command", "written"), [("figures results/e", "e"), ("publish", "published/e")])
def test_a_users_files_stay_and_outdated_figures_go(tmp_path, monkeypatch, quick_figures, command, written):
    monkeypatch.chdir(tmp_path)
    store(Path("results/e"), rows_of("a", [0.5, 0.6]), code_digest="same")
    call(*command.split())
    put(folder := Path("results", written), MINE)
    quick_figures[:] = ["second"]
    assert "Notice" not in call(*command.split()).err
    found = texts(folder)
    assert [found[name] for name in MINE] == ["mine"] * len(MINE)
    assert "figures/second.png" in found and "figures/first.png" not in found
    assert "my-plot" not in found["summary.md"]
    assert not (folder / KEPT).exists()


def test_a_users_own_predictions_stay_where_they_are_and_are_not_taken_for_records(tmp_path):
    put(tmp_path, ["predictions.csv"])
    assert keep_edits(tmp_path, list(RECORDS)) == []
    with delivering(tmp_path, RECORDS) as fresh:
        store(fresh, rows_of("a", [0.5, 0.6]))
    assert (tmp_path / "predictions.csv").read_text() == "mine"
    assert not (tmp_path / KEPT).exists()
    assert Results.read(tmp_path).predictions is None


def test_an_edited_table_is_kept_and_redrawn(tmp_path, quick_figures):
    store(tmp_path, rows_of("a", [0.5, 0.6]))
    call("figures", tmp_path)
    drawn = (table := tmp_path / "tables/scores.tex").read_text()
    table.write_text("mine")
    assert f"{table} may hold work of yours" in call("figures", tmp_path).err
    assert table.read_text() == drawn
    assert list(texts(tmp_path / KEPT).values()) == ["mine"]


def test_a_folder_without_a_list_loses_nothing(tmp_path):
    put(tmp_path, ["tables/old.md", "tables/again.md"], "perhaps edited")
    deliver(tmp_path, ["tables/again.md"])
    assert list(texts(tmp_path / KEPT).values()) == ["perhaps edited"]
    assert [texts(tmp_path)[f"tables/{name}.md"] for name in ("old", "again")] == ["perhaps edited", "ours"]


def test_a_list_from_elsewhere_cannot_remove_a_file_outside_its_folder(tmp_path):
    deliver(tmp_path / "e", ["tables/a.md"])
    digest = json.loads((tmp_path / "e" / LIST).read_text())["tables/a.md"]
    put(tmp_path, ["outside.md"], "ours")
    put(tmp_path / "e", [LIST], json.dumps({"tables/../../outside.md": digest}))
    deliver(tmp_path / "e", [])
    assert (tmp_path / "outside.md").exists()


def test_a_folder_in_the_place_of_a_file_is_refused(tmp_path):
    put(tmp_path, ["tables/a.md/mine.txt"])
    with pytest.raises(InputError, match=r"a\.md is a folder"):
        deliver(tmp_path, ["tables/a.md"])
    assert texts(tmp_path) == {"tables/a.md/mine.txt": "mine"}


def test_edited_clusters_are_kept(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("words.txt").write_text("walking\nparler\ntalking\nparles\n")
    call("cluster", "words.txt")
    (table := Path("clusters/clusters.csv")).write_text(edited := table.read_text() + "my note\n")
    call("cluster", "words.txt")
    assert list(texts(Path("clusters", KEPT)).values()) == [edited]


NAMES = st.sets(st.sampled_from(["tables/a.md", "tables/b.md", "figures/a.png"]))


@given(st.lists(st.tuples(NAMES, NAMES), min_size=1, max_size=4))
def test_in_any_history_the_users_last_words_survive_and_only_our_latest_files_remain(history):
    with TemporaryDirectory() as temporary:
        folder, said = Path(temporary), {}
        for turn, (edited, made) in enumerate(history):
            for name in edited:
                said[name] = f"mine {turn} {name}"
                put(folder, [name], said[name])
            deliver(folder, made, f"ours {turn}")
            found = texts(folder)
            assert set(said.values()) <= set(found.values())
            assert {name: text for name, text in found.items() if "ours" in text} == dict.fromkeys(made, f"ours {turn}")
