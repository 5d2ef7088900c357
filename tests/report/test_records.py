"""Stored records keep opening, and damaged ones are named."""

import random
import re
import shutil

import pytest
from made_records import mutate, rows_of, store
from shipped import ROOT

from goodsim.protocol.records import FORMAT_VERSION
from goodsim.report import publishing
from goodsim.report.publishing import redraw
from goodsim.report.results import FILES, Results
from goodsim.report.tables import writing as tables
from goodsim.support.errors import InputError
from goodsim.support.owned import LIST


def copy_of(version, tmp_path):
    return shutil.copytree(ROOT / f"tests/samples/records-{version}", tmp_path / "records")


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_the_sample_of_every_format_opens_whole(tmp_path, version):
    redraw(folder := copy_of(version, tmp_path))
    assert len(Results.read(folder).runs) == 14
    assert "| dot | 100.00 (6) |" in (folder / "tables/linear.md").read_text(encoding="utf-8")
    assert {path.stem for path in folder.glob("figures/*.pdf")} == {"accuracy-sparsity", "map-toy", "b"}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("kept", [0, 0.5, 0.97])
def test_a_file_cut_short_is_refused(tmp_path, name, kept):
    path = copy_of(1, tmp_path) / name
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(InputError, match="damaged"):
        Results.read(path.parent)


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    path = copy_of(1, tmp_path) / "manifest.json"
    path.write_text(path.read_text().replace('"format_version": 1', '"format_version": 99'))
    with pytest.raises(InputError, match="Upgrade goodsim"):
        Results.read(path.parent)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name not in FILES}


def with_earlier_report(folder):
    for name in ("tables/linear.md", "figures/frontier.png", "summary.md"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("earlier")
    return contents(folder)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("runs.csv", ",0.4444444444,", ",,", "line 9: .*accuracy is empty"),
        ("runs.csv", ",0.4444444444,", ",44.4,", 'line 9: .*accuracy is "44.4", but must be from 0 to 1'),
        ("runs.csv", ",0.4444444444,", ",-0.1,", "line 9: .*must be from 0 to 1"),
        ("runs.csv", ",0.4444444444,", ",0,44,", "line 9: .*the row has 30 cells"),
        ("runs.csv", ",10,20,0.6,", ",10,20,,", "line 14: .*accuracy is empty"),
        ("runs.csv", "toy,dot,knn,main,1", "toy,dot,knn,main,0", "line 11: .*an earlier row"),
        ("runs.csv", "toy,dot,", "toy,Dot,", 'line 8: .*method is "Dot", but manifest.json has none'),
        ("runs.csv", ",", ";", "line 1: .*commas"),
        ("manifest.json", '"small",', '"small"', "line 5: .*not JSON"),
        ("details.json", '"dataset": "toy"', '"dataset": "other"', "key details.0: .*runs.csv has no row"),
    ],
)
def test_an_edit_is_named_by_its_place_and_the_report_stays(tmp_path, name, old, new, message):
    path = copy_of(1, tmp_path) / name
    before = with_earlier_report(path.parent)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=f"{name}, {message}.*Undo the edit"):
        redraw(path.parent)
    assert contents(path.parent) == before


def test_mutated_records_give_a_report_or_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.setattr(publishing, "write_figures", lambda *_: None)
    folder, rng, n_refused = copy_of(1, tmp_path), random.Random(0), 0
    for name in FILES * 8:
        before = (folder / name).read_bytes()
        mutate(folder / name, rng)
        try:
            redraw(folder)
        except InputError as error:
            assert re.match(rf"{folder}.*: the records .*(Undo the edit|Upgrade goodsim)", str(error), re.S)
            n_refused += 1
        (folder / name).write_bytes(before)
    assert 3 < n_refused < 21


def test_a_sheet_resaved_by_a_spreadsheet_reads_the_same(tmp_path):
    clean = store(tmp_path, rows_of("a", [0.5, 0.7], constant=[True, False], other=True)).runs
    text = (tmp_path / "runs.csv").read_text().replace("True", "TRUE").replace("False", "FALSE") + ",,,\n\n"
    (tmp_path / "runs.csv").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert Results.read(tmp_path).runs.equals(clean)
    assert clean[["constant", "other"]].to_numpy().tolist() == [[True, True], [False, True]]


def test_publishing_copies_predictions_where_they_were_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(publishing, "_draw", lambda *_: None)
    monkeypatch.setattr(publishing, "fitting_digest", lambda *_: "same")
    for name in ("kept", "plain"):
        store(tmp_path / name, rows_of("a", [0.5]), code_digest="same")
    (tmp_path / "kept/predictions.csv").write_text("row,prediction\n3,yes\n")
    kept, plain = publishing.publish_experiments(tmp_path, [])
    assert (kept / "predictions.csv").read_text() == "row,prediction\n3,yes\n"
    assert {path.name for path in plain.iterdir()} == {*FILES, LIST}


def test_a_failure_while_drawing_leaves_the_tables_too(tmp_path, monkeypatch):
    before = with_earlier_report(folder := copy_of(1, tmp_path))
    monkeypatch.setattr(publishing, "write_figures", lambda *_: 1 / 0)
    with pytest.raises(InputError, match=r"may be damaged \(ZeroDivisionError"):
        redraw(folder)
    assert contents(folder) == before


def test_redrawing_computes_each_table_once_and_gives_the_whole_summary(tmp_path, monkeypatch):
    folder, calls = copy_of(1, tmp_path), []
    monkeypatch.setattr(publishing, "write_figures", lambda *_: None)
    monkeypatch.setattr(tables, "_MAKERS", (*tables._MAKERS, lambda results: calls.append(results) or []))
    redraw(folder)
    assert len(calls) == 1
    page = (folder / "summary.md").read_text(encoding="utf-8")
    assert "\n".join(table.markdown() for table in tables.all_tables(calls[0])) in page
