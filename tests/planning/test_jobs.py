"""A job never stores numbers under a name that belongs to other code or data."""

import sys
from pathlib import Path

import pytest
from shipped import raw_config
from studies import OWN_CODE

from goodsim.cli import steps
from goodsim.planning.config import parse_config
from goodsim.planning.plan import Plan
from goodsim.protocol.records import read_batch
from goodsim.support.errors import InputError
from goodsim.support.imports import source_digest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(OWN_CODE.replace("return self\n", "open('needed').close()\n        return self\n"))
    Path("t.csv").write_text("a,b,y\n" + "".join(f"{i % 2 + i / 100},{i % 5},{i % 2}\n" for i in range(40)))


def planned(splits):
    entries = {"datasets": {"t": {"file": "t.csv"}}, "methods": {"dot": {"estimator": "mine.py:Dot"}}, "studies": {}}
    experiments = {"demo": {"datasets": ["t"], "methods": ["dot"], "splits": splits}}
    (batch,) = Plan(parse_config(entries | {"experiments": experiments}), "demo").batches
    return batch.parents[1] / f"{batch.stem}.splits", batch


def fitted(splits, batch):
    steps.prepare(splits)
    steps.fit(splits, batch)
    return {record["status"] for record in read_batch(batch)}


@pytest.mark.parametrize("edited", ["mine.py", "t.csv"])
def test_a_file_edited_while_its_job_waits_stops_the_job(edited):
    job = planned(1)
    Path(edited).write_text(Path(edited).read_text() + ("x = 1\n" if edited == "mine.py" else "\n"))
    with pytest.raises(InputError, match=f"{edited}.* has changed since this run began"):
        fitted(*job)


def test_a_methods_own_file_error_is_recorded_and_not_copied_into_later_batches():
    assert fitted(*planned(1)) == {"failed"}
    Path("needed").touch()
    assert fitted(*planned(2)) == {"ok"}


def test_an_edit_anywhere_in_a_package_changes_its_digest(monkeypatch, tmp_path):
    Path("a_users_package").mkdir()
    Path("a_users_package/__init__.py").write_text("from .core import Dot\n")
    Path("a_users_package/core.py").write_text(OWN_CODE)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    before = source_digest("a_users_package:Dot")
    Path("a_users_package/core.py").write_text(OWN_CODE + "# a comment\n")
    assert source_digest("a_users_package:Dot") == before
    Path("a_users_package/core.py").write_text(OWN_CODE + "edited = True\n")
    assert source_digest("a_users_package:Dot") != before


def test_an_edit_to_a_method_inside_a_study_reruns_the_study():
    config = raw_config()
    config["studies"]["mine"] = {
        "kind": "sweep",
        "dataset": "rings",
        "params": {"vary": "power", "values": [1], "curves": {"dot": {"estimator": "mine.py:Dot"}}},
    }
    config["experiments"]["demo"] = {"studies": ["mine"]}
    before = Plan(parse_config(config), "demo").batches
    Path("mine.py").write_text(OWN_CODE)
    assert Plan(parse_config(config), "demo").batches != before
