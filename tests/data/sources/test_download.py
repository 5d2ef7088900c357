import bz2
import gzip
import lzma
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest
from servers import BODY, pinned, serving

from goodsim.data.sources.download import fetch, why_unavailable
from goodsim.data.spec import Downloads, Source
from goodsim.support.errors import InputError

QUICK = Downloads(timeout=0.5, attempts=2)
FAULTS = {
    "503": 503,
    "IncompleteRead": ("cut", BODY),
    "timed out": "stall",
    "web page": b"<!DOCTYPE html><html>Sign in</html>",
    "SHA-256": BODY.replace(b"4", b"9"),
    "empty": b"",
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_lasting_fault_is_named_and_leaves_no_file(tmp_path, cause):
    with serving({"/toy": [FAULTS[cause]]}) as (url, asked), pytest.raises(InputError, match=cause):
        fetch(pinned(url), tmp_path / "toy", None, QUICK)
    assert len(asked) == 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("cause", FAULTS)
def test_a_passing_fault_is_retried(tmp_path, cause):
    with serving({"/toy": [FAULTS[cause], BODY]}) as (url, _):
        fetch(pinned(url), tmp_path / "toy", None, QUICK)
    assert (tmp_path / "toy").read_bytes() == BODY


def test_a_truncated_file_is_fetched_again_and_a_good_one_is_left_alone(tmp_path):
    (tmp_path / "toy").write_bytes(BODY[:10])
    with serving({"/toy": [BODY, 503]}) as (url, asked):
        for _ in range(2):
            fetch(pinned(url), tmp_path / "toy", None, QUICK)
    assert (tmp_path / "toy").read_bytes() == BODY
    assert len(asked) == 1


def test_downloads_at_the_same_time_do_not_collide(tmp_path):
    with serving({"/toy": [BODY]}) as (url, _), ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: fetch(pinned(url), tmp_path / "toy", None, Downloads()), range(4)))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [BODY]


def test_a_mirror_opens_no_connection(tmp_path):
    (tmp_path / "toy").write_bytes(BODY)
    with serving({"/toy": [BODY]}) as (url, asked):
        assert why_unavailable(pinned(url), tmp_path, QUICK) is None
        assert "not in the mirror" in why_unavailable(pinned(url), tmp_path / "elsewhere", QUICK)
        fetch(pinned(url), tmp_path / "out" / "toy", tmp_path, QUICK)
    assert asked == []
    assert (tmp_path / "out" / "toy").read_bytes() == BODY


@pytest.mark.parametrize(
    ("rows", "classes", "fits"), [(3, [1, 2], True), (3, 2, True), (4, 2, False), (3, [1, 1, 1], False), (3, 3, False)]
)
def test_a_shape_stands_in_for_a_digest(tmp_path, rows, classes, fits):
    (tmp_path / "toy").write_bytes(BODY)
    source = Source(
        url="http://127.0.0.1/toy", format="libsvm", shape={"rows": rows, "features": 2, "classes": classes}
    )
    assert (why_unavailable(source, tmp_path, QUICK) is None) == fits


def test_an_offline_node_keeps_a_good_file_and_a_damaged_one_too(tmp_path):
    with serving({}) as (url, _):
        source = pinned(url)
    (tmp_path / "toy").write_bytes(BODY)
    fetch(source, tmp_path / "toy", None, QUICK)
    assert (tmp_path / "toy").read_bytes() == BODY
    (tmp_path / "toy").write_bytes(BODY[:9])
    with pytest.raises(InputError, match="onnection"):
        fetch(source, tmp_path / "toy", None, QUICK)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [BODY[:9]]


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress], ids=["gzip", "bzip2", "xz"])
def test_a_packed_file_that_was_cut_short_is_refused_without_any_pin(tmp_path, pack):
    with serving({"/toy": [pack(BODY)[:-5]]}) as (url, _), pytest.raises(InputError, match="cut short"):
        fetch(Source(url=f"{url}/toy"), tmp_path / "toy", None, QUICK)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr("goodsim.data.sources.transfer.sleep", asked.append)
    return asked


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
