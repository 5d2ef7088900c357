"""Digests of our own code. Snakemake does not notice edits to a package, so they go into the jobs' paths.

A job names its roots: the modules that run it, and the import strings in its config. Its digest covers all of our
modules that those import at any remove, inside functions too.
"""

import platform
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info

import goodsim
from goodsim.planning.instructions import AVX2, NATIVE, is_pinned
from goodsim.support.files import file_sha256, short_digest
from goodsim.support.imports import source_files, syntax_of

PACKAGE = Path(__file__).parents[1]
#: As a root, the whole library: after a bare `import goodsim`, a user's file can reach any part of it.
EVERYTHING = "goodsim"
# These name jobs and move files; no number depends on them, nor on what draws results.
_PLUMBING = ("cli", "planning", "_workflow", "__init__.py", "__main__.py")
# Except these, which put the records together. Their imports are not followed, since they serve every kind of job.
_RUNNERS = ("planning/instructions.py", "planning/running.py")
_LIBRARIES = (
    *("numpy", "scipy", "scikit-learn", "numba", "highspy", "cvxpy", "rapidfuzz", "wordfreq"),
    *("pandas", "pyarrow", "openpyxl", "biopython", "charset-normalizer"),  # these decide what a file is read as
)


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES}


def fitting_digest(roots: Iterable[str] = (EVERYTHING,)) -> str:
    return short_digest([(name, _syntax_digest(name)) for name in [*modules_of(roots), *_RUNNERS]], library_versions())


def text_digest(modules: Iterable[str]) -> str:
    """Of the files byte for byte. It is much quicker, so a job asks this first whether anything may have changed."""
    return short_digest(
        [(PACKAGE / name).is_file() and file_sha256(PACKAGE / name) for name in [*modules, *_RUNNERS]],
        library_versions(),
    )


def report_digest() -> str:
    """Of the report's files, and of the code that they compute with, such as a bound."""
    files = sorted(path for path in (*_files(), *PACKAGE.glob("papers/**/*.csv")) if _draws(path.relative_to(PACKAGE)))
    roots = {root for path in files if path.suffix == ".py" for root in roots_of_file(path)}
    return short_digest(list(map(file_sha256, files)), fitting_digest(roots))


def modules_of(roots: Iterable[str]) -> list[str]:
    """The files, within the package, of the roots and of all that they import."""
    found = {name for root in roots for name in _named_by(root)}
    waiting = list(found)
    while waiting:
        fresh = _imported_by(waiting.pop()) - found
        found |= fresh
        waiting += fresh
    return sorted(found)


def roots_in(name: str) -> list[str]:
    """What of ours the code behind an import string uses: itself, or what its files import."""
    if _is_ours(name):
        return [name]
    return sorted({root for path in source_files(name) for root in roots_of_file(path)})


def roots_of_file(path: Path) -> set[str]:
    imports = syntax_of(path).imports if b"goodsim" in path.read_bytes() else ()
    # `import goodsim.theory` binds the name goodsim too.
    return {one if ":" in one else EVERYTHING for one in imports if _is_ours(one)}


def _is_ours(name: str) -> bool:
    home = name.partition(":")[0]
    return home.partition(".")[0] == "goodsim" and not home.endswith(".py")


@cache
def _syntax_digest(name: str) -> str:
    return syntax_of(PACKAGE / name).digest


@cache
def _imported_by(name: str) -> frozenset[str]:
    return frozenset(file for one in syntax_of(PACKAGE / name).imports if _is_ours(one) for file in _named_by(one))


@cache
def _named_by(name: str) -> frozenset[str]:
    """The files that importing this runs at once: the module, and the packages that hold it."""
    home, _, attribute = name.partition(":")
    if home == "goodsim" and attribute in goodsim._HOMES:
        home, attribute = f"goodsim.{goodsim._HOMES[attribute]}", ""
    if name in (EVERYTHING, "goodsim:*"):
        paths = list(PACKAGE.rglob("*.py"))
    else:
        parts = [*home.split(".")[1:], *filter(None, [attribute])]
        stems = [PACKAGE.joinpath(*parts[: count + 1]) for count in range(len(parts))]
        # By exact name, since some file systems would take the class Cosine for the module cosine.
        paths = [path for stem in stems for path in (stem / "__init__.py", stem.with_suffix(".py")) if path in _files()]
    inside = (path.relative_to(PACKAGE) for path in paths)
    return frozenset(path.as_posix() for path in inside if path.parts[0] not in _PLUMBING and not _draws(path))


def _draws(path: Path) -> bool:
    """Whether a file of the package is for tables and figures alone."""
    return path.parts[0] == "report" or path.name == "report.py" or path.suffix == ".csv"


@cache
def _files() -> frozenset[Path]:
    return frozenset(PACKAGE.rglob("*.py"))


def blas_kernel() -> str:
    """Such as "openblas Haswell". Only libraries that are already loaded are seen."""
    libraries = [one for one in threadpool_info() if one["user_api"] == "blas"]
    names = sorted({f"{one['internal_api']} {one.get('architecture') or ''}".strip() for one in libraries})
    return ", ".join(names) or "unknown"


@cache  # finding the libraries takes as long as a small fit
def machine() -> dict[str, str]:
    """What of this machine can change the last digits of a result."""
    blas = blas_kernel()
    instructions = AVX2 if is_pinned() and "openblas Haswell" in blas else NATIVE  # another BLAS ignores the pin
    return {
        "instructions": instructions,
        "blas": blas,
        "cpu": platform.machine(),
        "libc": " ".join(platform.libc_ver()),
    }
