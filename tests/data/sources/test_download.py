import bz2
import gzip
import hashlib
import lzma
from concurrent.futures import ThreadPoolExecutor

import pytest
from servers import serving

from goodsim.data.loading import load
from goodsim.data.sources.download import fetch, why_unavailable
from goodsim.data.spec import Dataset, Downloads, Source
from goodsim.support.errors import InputError

BODY = b"1 1:0.5 2:1\n-1 1:2 2:3\n1 1:4 2:5\n"
ARFF = b"@relation toy\n@attribute a numeric\n@attribute class {x,y}\n@data\n1,x\n2,y\n"
QUICK = Downloads(timeout=0.5, attempts=2)
FAULTS = {
    "503": 503,
    "IncompleteRead": ("cut", BODY),
    "timed out": "stall",
    "web page": b"<!DOCTYPE html><html>Sign in</html>",
    "SHA-256": BODY.replace(b"4", b"9"),
    "empty": b"",
}


def pinned(url):
    return Source(url=f"{url}/toy", sha256=hashlib.sha256(BODY).hexdigest())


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


def description(url, body=ARFF, **roles):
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
