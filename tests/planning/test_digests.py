"""A job's digest covers all the code that it runs, and no other."""

import ast
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from shipped import ROOT, raw_config
from studies import OWN_CODE

from goodsim.cli import steps
from goodsim.planning import digests
from goodsim.planning.config import parse_config
from goodsim.planning.jobs import DataJob, FitJob, StudyJob, splits_of
from goodsim.planning.plan import Plan
from goodsim.planning.running import fit_batch
from goodsim.support.errors import InputError
from goodsim.support.imports import syntax_of

SHIPPED = raw_config()
IN_THIS_PROCESS = SimpleNamespace(call=lambda function, *arguments, **_: function(*arguments))  # which is traced


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def planned(datasets, methods, studies=(), /, **entries):
    experiment = {"datasets": datasets, "methods": methods, "studies": list(studies), "splits": 1}
    config = SHIPPED | {group: SHIPPED[group] | own for group, own in entries.items()}
    return Plan(parse_config(config | {"experiments": {"demo": experiment}}), "demo").batches


@pytest.fixture
def renamed_by(tmp_path, monkeypatch):
    """The methods whose jobs get a new name when a file in a copy of the package is edited."""

    def forget():
        for cached in (digests._syntax_digest, digests._imported_by, digests._named_by, digests._files):
            cached.cache_clear()

    def edit(file, change):
        Path("mine.py").write_text("from goodsim import ITML\n" + OWN_CODE)
        path, own = digests.PACKAGE / file, {"methods": {"mine": {"estimator": "mine.py:Dot"}}}
        before = planned(["rings"], ["ki", "itml", "logistic", "mine"], **own)
        path.write_text(change(path.read_text(encoding="utf-8")), encoding="utf-8")
        forget()
        fresh = set(planned(["rings"], ["ki", "itml", "logistic", "mine"], **own)) - set(before)
        return {batch.parent.name.partition(".")[0] for batch in fresh}

    copy = shutil.copytree(ROOT / "goodsim", tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(digests, "PACKAGE", copy)
    forget()
    yield edit
    forget()


@pytest.mark.parametrize(
    ("file", "refitted"),
    [
        ("similarities/itml.py", {"itml", "mine"}),
        ("solvers/itml.py", {"itml", "mine"}),
        ("similarities/cosine.py", {"ki", "itml", "mine"}),
        ("protocol/feature_map.py", {"ki", "itml", "logistic", "mine"}),
        ("data/formats/delimited.py", set()),
        ("papers/bounds/study.py", set()),
    ],
)
def test_an_edit_refits_the_jobs_that_import_the_file(renamed_by, file, refitted):
    assert renamed_by(file, lambda text: text + "EDITED = True\n") == refitted


def test_a_studys_tables_are_in_the_reports_digest_and_in_no_jobs(renamed_by):
    def digests_now():
        return digests.fitting_digest(), digests.report_digest()

    fitting, report = digests_now()
    assert renamed_by("papers/bounds/report.py", lambda text: text + "EDITED = True\n") == set()
    assert digests_now()[0] == fitting and digests_now()[1] != report


def test_a_job_that_was_planned_before_an_edit_does_not_run_after_it(renamed_by):
    (batch,) = planned(["rings"], ["itml"])
    renamed_by("solvers/itml.py", lambda text: text + "EDITED = True\n")
    with pytest.raises(InputError, match="planned for other code"):
        steps.fit(splits_of(batch), batch)


@pytest.mark.parametrize("library", ["numpy", "pandas", "pyarrow"])
def test_another_version_of_a_library_refits(monkeypatch, library):
    before = planned(["rings"], ["ki"])
    assert library in digests.library_versions()
    monkeypatch.setitem(digests.library_versions(), library, "0")
    assert planned(["rings"], ["ki"]) != before


def test_comments_docstrings_and_layout_refit_nothing(renamed_by):
    def reworded(text):
        return "# A comment.\n" + ast.unparse(ast.parse(text.replace('"""A dense', '"""Our dense')))

    assert renamed_by("solvers/simplex.py", reworded) == set()


@pytest.mark.parametrize(
    ("first", "second"),
    [("x = 1", "x = 1.0"), ("x = '1'", "x = 1"), ("x = 0", "x = False"), ("f(a, b)", "f(b, a)"), ("x[a:]", "x[:a]"),
     ("if a:\n  b\nc", "if a:\n  b\n  c"), ("x = None", "x = ..."), ("{**a, b: c}", "{b: a, **c}")],
)  # fmt: skip
def test_different_code_has_different_digests(first, second):
    Path("a.py").write_text(first)
    Path("b.py").write_text(second)
    assert syntax_of(Path("a.py")).digest != syntax_of(Path("b.py")).digest


@contextmanager
def watching():
    """The files of the package in which a function is called, but for those that only plan and start the job."""
    files, found = set(), set()
    sys.settrace(
        lambda frame, *_: None if frame.f_code.co_name.startswith("<") else files.add(frame.f_code.co_filename)
    )
    try:
        yield found
    finally:
        sys.settrace(None)
    inside = (Path(file).relative_to(digests.PACKAGE) for file in files if Path(file).is_relative_to(digests.PACKAGE))
    found |= {path.as_posix() for path in inside if path.parts[0] not in ("cli", "planning", "__init__.py")}


def cheap(name):
    method = parse_config(SHIPPED).methods[name]
    return SHIPPED["methods"][name] | {"grid": [{key: [value] for key, value in method.points()[0].items()}]}


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("vectors", ["ki", "sllc", "lmnn", "itml", "gaussians", "rbf-svm", "nystroem", "logistic"]),
        ("strings", ["stochastic", "gesl-mean", "gesl-ngrams", "ngram-sllc", "ngram-logistic", "ngram-pruned"]),
        ("trees", ["levenshtein", "gesl"]),
    ],
)
def test_no_module_that_a_job_runs_is_missing_from_its_digest(kind, names):
    cell = {"vectors": "{0},{1}", "strings": "w{1}x{0}", "trees": "{{a{{b{1}}}{{c{0}}}}}"}[kind]
    header = "a,b" if kind == "vectors" else "a"
    Path("t.csv").write_text(
        f"{header},y\n" + "".join(f"{cell.format(i * i % 47, i % 2)},{i % 2}\n" for i in range(44))
    )
    dataset = {"file": "t.csv", "kind": kind, "split": {"folds": 2}}
    batches = planned(["t"], names, datasets={"t": dataset}, methods={name: cheap(name) for name in names})
    splits = batches[0].parents[1] / "0-0.splits"
    with watching() as ran:
        steps.prepare(splits)
    of_data = set(DataJob.read(splits.parent).modules)
    assert ran - of_data == set()
    for batch in batches:
        with watching() as ran:
            fit_batch(FitJob.read(batch.parent), splits, batch, IN_THIS_PROCESS)
        assert "protocol/search.py" in ran
        assert '"failed"' not in batch.read_text()
        assert ran - of_data - set(FitJob.read(batch.parent).modules) == set()


def test_no_module_that_a_study_runs_is_missing_from_its_digest():
    small = {"repeats": 1, "dataset": "few"}
    studies = {name: SHIPPED["studies"][name] | small for name in ("certificates-pima", "indefinite-pima")}
    studies["averaging"] = {"kind": "averaging", "repeats": 1}
    few = {"load": "goodsim.papers.loaders.builtin:rings", "params": {"n": 100}}
    for batch in planned([], [], list(studies), datasets={"few": few}, studies=studies):
        with watching() as ran:
            steps.study(batch)
        assert "solvers/l1_hinge.py" in ran
        assert ran - set(StudyJob.read(batch.parent).modules) == set()
