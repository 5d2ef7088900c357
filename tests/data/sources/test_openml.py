"""OpenML on a loopback server. The replies have the fields and codes that the openml package itself parses."""

import gzip
import hashlib
import io
import json
import os
import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from servers import serving

from goodsim.data.examples import load
from goodsim.data.formats.readers import read_table
from goodsim.data.sources.download import fetch, why_unavailable
from goodsim.data.sources.openml_roles import with_openml_roles
from goodsim.data.spec import Dataset, Downloads, Source, roles_beside
from goodsim.support.errors import InputError

ARFF = b"@relation toy\n@attribute a numeric\n@attribute class {x,y}\n@data\n1,x\n2,y\n"
ENTRY = "/api/v1/xml/data/7"


@pytest.fixture
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr("goodsim.data.sources.transfer.sleep", asked.append)
    return asked


def at(url, attempts=3):
    return Downloads(attempts=attempts, openml_server=f"{url}/api/v1/xml")


def refusal(code, message):
    inside = f"<oml:code>{code}</oml:code>\n\t<oml:message>{message}</oml:message>"
    return 412, {}, f'<oml:error xmlns:oml="http://openml.org/openml">\n\t{inside}\n</oml:error>\n'.encode()


def description(url, /, body=ARFF, **roles):
    fields = {
        "id": 7,
        "name": "toy",
        "version": 1,
        "format": "ARFF",
        "url": f"{url}/toy.arff",
        "parquet_url": f"{url}/toy.pq",
        "md5_checksum": hashlib.md5(body).hexdigest(),
        **roles,
    }
    inside = "".join(f"<oml:{name}>{value}</oml:{name}>" for name, value in fields.items())
    return (
        f'<oml:data_set_description xmlns:oml="http://openml.org/openml">{inside}</oml:data_set_description>'.encode()
    )


@pytest.mark.parametrize(
    ("reply", "timeout", "cause"), [(ARFF, 6, None), (ARFF[:-4], 6, "checksum"), ("stall", 0.3, "timed out")]
)
def test_openml_files_come_as_checked_arff(tmp_path, reply, timeout, cause):
    answers = {"/toy.arff": [reply]}
    with serving(answers) as (url, asked):
        answers["/api/v1/xml/data/7"] = [description(url)]
        settings = Downloads(timeout=timeout, attempts=1, openml_server=f"{url}/api/v1/xml")
        if cause:
            with pytest.raises(InputError, match=cause):
                fetch(Source(openml=7), tmp_path / "toy.arff", None, settings)
        else:
            fetch(Source(openml=7), tmp_path / "toy.arff", None, settings)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == ([] if cause else [ARFF])
    assert "/toy.pq" not in asked


def test_any_openml_data_set_gets_its_own_target_and_loses_its_row_ids(tmp_path):
    body = b"@relation t\n@attribute class {x,y}\n@attribute case real\n@attribute a real\n@data\nx,7,1.5\ny,9,2.5\n"
    answers, dataset = {"/toy.arff": [body]}, Dataset(file={"openml": 7})
    with serving(answers) as (url, _):
        answers["/api/v1/xml/data/7"] = [
            description(url, body, default_target_attribute="class", row_id_attribute="case")
        ]
        fetch(dataset.file, tmp_path / "7.arff", None, Downloads(attempts=1, openml_server=f"{url}/api/v1/xml"))
    examples = load(dataset, {"file": tmp_path / "7.arff"})
    assert (examples.X.tolist(), examples.y.tolist()) == ([[1.5], [2.5]], ["x", "y"])


@pytest.mark.parametrize(
    ("code", "message", "n_requests"),
    [(111, "Unknown dataset", 1), (112, "No access granted", 1), (107, "Database connection error", 3)],
)
def test_openmls_refusals_are_quoted_and_only_a_busy_database_is_asked_again(waits, code, message, n_requests):
    with serving({ENTRY: [refusal(code, message)]}) as (url, asked):
        assert why_unavailable(Source(openml=7), None, at(url)) == f'OpenML says "{message}"'
    assert len(asked) == n_requests


@pytest.mark.parametrize(
    ("reply", "cause"),
    [((412, {}, b"<html>No"), "not OpenML's"), (503, "down or busy"), (b"<!DOCTYPE html><p>Sign in", "not OpenML's")],
)
def test_a_reply_that_is_not_openmls_is_named(waits, reply, cause):
    with serving({ENTRY: [reply]}) as (url, _):
        assert cause in why_unavailable(Source(openml=7), None, at(url))


@pytest.mark.parametrize(("reply", "cause"), [(404, "404 Not Found"), (b"", "empty"), (b"<html>Gone", "web page")])
def test_a_missing_arff_fails_the_preflight(waits, reply, cause):
    answers = {"/toy.arff": [reply]}
    with serving(answers) as (url, _):
        answers[ENTRY] = [description(url)]
        assert cause in why_unavailable(Source(openml=7), None, at(url))
        answers["/toy.arff"] = [ARFF]
        assert why_unavailable(Source(openml=7), None, at(url)) is None


def test_openmls_file_keeps_its_bytes_through_a_redirect_and_compression(tmp_path):
    body = b"% Jos\xe9\r\n% \r" + ARFF
    packed = 200, {"Content-Encoding": "gzip", "Content-Type": "text/plain"}, gzip.compress(body)
    answers = {"/toy.arff": [(302, {"Location": "/moved"}, b"")], "/moved": [packed]}
    with serving(answers) as (url, _):
        answers[ENTRY] = [description(url, body)]
        fetch(Source(openml=7), tmp_path / "toy.arff", None, at(url))
    assert (tmp_path / "toy.arff").read_bytes() == body


def test_each_ignored_column_of_a_description_is_stored(tmp_path):
    answers = {"/toy.arff": [ARFF]}
    with serving(answers) as (url, _):
        entry = description(url, default_target_attribute="u,v", row_id_attribute="id", ignore_attribute="a|b")
        answers[ENTRY] = [entry.replace(b"|", b"</oml:ignore_attribute><oml:ignore_attribute>")]
        fetch(Source(openml=7), tmp_path / "toy.arff", None, at(url))
    stored = json.loads(roles_beside(tmp_path / "toy.arff").read_text())
    assert (stored["target"], stored["ignore"]) == ("u,v", ["id", "a", "b"])


@pytest.mark.parametrize("changed", [{}, {"url": ""}])
def test_the_parquet_file_stands_in_where_there_is_no_arff(tmp_path, changed):
    pd.DataFrame({"class": ["x", "y"], "a": [1.5, 2.5]}).to_parquet(file := io.BytesIO())
    answers, dataset = {"/toy.pq": [file.getvalue()]}, Dataset(file={"openml": 7})
    with serving(answers) as (url, asked):
        answers[ENTRY] = [description(url, default_target_attribute="class", **changed)]
        fetch(dataset.file, tmp_path / "7.arff", None, at(url))
    assert asked == [ENTRY, *([] if changed else ["/toy.arff"]), "/toy.pq"]
    examples = load(dataset, {"file": tmp_path / "7.arff"})
    assert (examples.X.tolist(), examples.y.tolist()) == ([[1.5], [2.5]], ["x", "y"])


def test_a_mirror_needs_no_package_and_a_silent_server_neither_hangs_a_run_nor_touches_the_home(tmp_path):
    code = """
import os, sys
from pathlib import Path
from goodsim.data.sources.download import Downloads, Source, why_unavailable
settings = Downloads(timeout=0.3, attempts=1, openml_server=sys.argv[1])
why_unavailable(Source(openml=7), Path("mirror"), settings)
print("openml" in sys.modules, why_unavailable(Source(openml=7), None, settings), os.environ["HOME"])
"""
    homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(tmp_path))
    with serving({ENTRY: ["stall"]}) as (url, _):
        command = [sys.executable, "-c", code, at(url).openml_server]
        done = subprocess.run(command, env=os.environ | homes, capture_output=True, text=True, timeout=50)
    assert done.stdout == f"False the connection to {url.removeprefix('http://')} failed (timed out) {tmp_path}\n"
    assert (done.stderr, list(tmp_path.iterdir())) == ("", [])


COLUMNS = ["id", "a b", "c", "x, y", "u", "v"]


def roles_applied(folder, stored_target, ignore, **keys):
    path = folder / "toy.arff"
    attributes = "".join(f"@attribute '{name}' real\n" for name in COLUMNS)
    path.write_text(f"@relation t\n{attributes}@data\n1,2,3,4,5,6\n")
    roles_beside(path).write_text(json.dumps({"version": 1, "target": stored_target, "ignore": ignore}))
    dataset = with_openml_roles(Dataset(file={"openml": 7}, **keys), read_table(path))
    return dataset.target, dataset.ignore


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(COLUMNS[:3]), unique=True), st.sampled_from([",", ", "]), st.sampled_from(["", '"']))
def test_ignored_columns_may_be_joined_by_commas(tmp_path_factory, names, comma, quote):
    joined = comma.join(f"{quote}{name}{quote}" for name in names)
    assert roles_applied(tmp_path_factory.mktemp("roles"), "v", [joined, "x, y"]) == ("v", [*names, "x, y"])


@pytest.mark.parametrize("target", ["u", "U", "5"])
def test_of_several_targets_one_is_chosen_and_the_others_are_no_features(tmp_path, target):
    with pytest.raises(InputError, match='several targets, "u", "v"'):
        roles_applied(tmp_path, "u,v", [])
    assert roles_applied(tmp_path, "u,v", [], target=target) == (target, ["v"])
    assert roles_applied(tmp_path, "x, y", []) == ("x, y", [])
