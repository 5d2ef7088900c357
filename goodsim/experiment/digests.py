"""Digests of our own code. Snakemake does not notice edits to a package, so they go into the jobs' paths."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

from goodsim.support.files import file_sha256, short_digest

PACKAGE = Path(__file__).parents[1]
_FITTING = ("support", "solvers", "edit", "similarities", "classifiers", "theory", "data", "experiment")
# These move files and name jobs; no number depends on them.
_PLUMBING = ("download.py", "openml_client.py", "digests.py", "plan.py", "preflight.py", "resources.py", "wiring.py",
             "verify.py")  # fmt: skip
_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "highspy", "cvxpy", "wordfreq")


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES}


def fitting_digest() -> str:
    return short_digest(_sources(_FITTING), library_versions())


def report_digest() -> str:
    return short_digest(_sources(("report",)))


@cache
def _sources(folders: tuple[str, ...]) -> list[tuple[str, str]]:
    files = (path for folder in folders for pattern in ("*.py", "*.csv") for path in (PACKAGE / folder).rglob(pattern))
    return sorted(
        (path.relative_to(PACKAGE).as_posix(), file_sha256(path)) for path in files if path.name not in _PLUMBING
    )
