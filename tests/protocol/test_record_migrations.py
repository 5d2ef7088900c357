"""A stored manifest plans the fits that made it."""

import json

import pytest
from shipped import ROOT

from goodsim.data.spec import Dataset
from goodsim.protocol.method import Method
from goodsim.protocol.migrations import current_manifest
from goodsim.protocol.records import OPTIONAL
from goodsim.report.results import Results
from goodsim.support.imports import resolve

STORED = sorted([*ROOT.glob("results/published/*/manifest.json"), *ROOT.glob("tests/samples/*/manifest.json")])


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.parent.name)
def test_all_of_our_code_that_a_stored_manifest_names_is_found(path):
    manifest = current_manifest(json.loads(path.read_bytes()))
    datasets = list(map(Dataset.model_validate, manifest["datasets"].values()))
    names = [Method.model_validate(entry).estimator for entry in manifest["methods"].values()]
    names += [name for dataset in datasets for name in (dataset.load, dataset.split.splitter) if name]
    assert all(callable(resolve(name)) for name in names if name.startswith("goodsim"))
    assert current_manifest(manifest) == manifest


def migrated(split, method, kind="sweep"):
    studies = {"s": {"kind": kind, "params": {"curves": {"c": method}}}}
    manifest = current_manifest({"datasets": {"d": {"split": split}}, "studies": studies})
    return manifest["datasets"]["d"]["split"]["independent_rows"], manifest["studies"]["s"]["params"]["curves"]["c"]


def test_the_defaults_of_an_earlier_manifest_are_spelt_out_and_a_present_one_is_kept():
    plain, original = {"estimator": "a:B"}, {"spaces": ["original"]}
    method = plain | {"params": {"similarity": plain}, "budget": {"of": plain}}
    assert migrated({}, method) == (True, method | original | {"budget": {"of": plain | original}})
    assert migrated({"keep_duplicates_together": True}, plain, "clusterings") == (False, plain)
    assert "spaces" not in migrated({}, {"function": "a:f", "returns": "distance"})[1]
    assert migrated({"independent_rows": False}, method) == (False, method)


def test_the_first_records_get_every_column():
    runs = Results.read(ROOT / "tests/samples/records-1").runs
    assert set(OPTIONAL) <= set(runs)
    assert runs["validation_score"].equals(runs["validation_accuracy"])
