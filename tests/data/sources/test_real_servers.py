"""Replies as real services give them. OpenML's are modelled on its server's templates and its list of error codes."""

import gzip
import json
import time
from email.utils import formatdate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from servers import serving
from test_download import ARFF, BODY, description, pinned

from goodsim.data.formats.readers import read_table
from goodsim.data.sources.download import fetch, why_unavailable
from goodsim.data.sources.openml_roles import with_openml_roles
from goodsim.data.spec import Dataset, Downloads, Source, roles_beside
from goodsim.support.errors import InputError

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


def test_the_waits_grow_and_each_is_announced(tmp_path, waits, capsys):
    with serving({"/toy": [503, 502, 500, 504, BODY]}) as (url, _):
        fetch(pinned(url), tmp_path / "toy", None, Downloads(attempts=5))
    assert waits == [4, 8, 16]
    assert "Notice, toy: 504 Gateway Timeout. Trying again in 16 s." in capsys.readouterr().err


@pytest.mark.parametrize("status", [429, 503, 403])
@pytest.mark.parametrize(("header", "expected"), [("37", [37]), ("a date", [60]), ("soon", [])])
def test_retry_after_is_obeyed(tmp_path, waits, status, header, expected):
    header = formatdate(time.time() + 60, usegmt=True) if header == "a date" else header
    with serving({"/toy": [(status, {"Retry-After": header}, b""), BODY]}) as (url, _):
        cause = why_unavailable(pinned(url), None, Downloads())
    assert cause == ("403 Forbidden" if status == 403 and not expected else None)
    assert waits == pytest.approx(expected, abs=20 * header.endswith("GMT"))


@pytest.mark.parametrize(("reply", "cause"), [(404, "404"), ((429, {"Retry-After": 3600}, b""), "wait of 3600 s")])
def test_a_missing_file_or_a_long_wait_ends_the_attempts(tmp_path, waits, reply, cause):
    with serving({"/toy": [reply, BODY]}) as (url, asked), pytest.raises(InputError, match=cause):
        fetch(pinned(url), tmp_path / "toy", None, Downloads())
    assert (asked, waits) == (["/toy"], [])


@pytest.mark.parametrize(
    ("code", "message", "n_requests"),
    [(111, "Unknown dataset", 1), (112, "No access granted", 1), (107, "Database connection error", 3)],
)
def test_openmls_refusals_are_quoted_and_only_a_busy_database_is_asked_again(waits, code, message, n_requests):
    with serving({ENTRY: [refusal(code, message)]}) as (url, asked):
        assert why_unavailable(Source(openml=7), None, at(url)) == f'OpenML says "{message}" (its error {code})'
    assert len(asked) == n_requests


@pytest.mark.parametrize(
    ("reply", "cause"), [((412, {}, b"<html>No"), "412 Precondition"), (b"<!DOCTYPE html><p>Sign in", "not OpenML's")]
)
def test_a_reply_that_is_not_openmls_is_named(waits, reply, cause):
    with serving({ENTRY: [reply]}) as (url, _):
        assert cause in why_unavailable(Source(openml=7), None, at(url))


@pytest.mark.parametrize(
    ("reply", "cause"), [(404, "404 Not Found, for its ARFF file"), (b"", "empty"), (b"<html>Gone", "web page")]
)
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
