"""Write into a folder that the user writes in too.

A list in the folder has the digest of each file that goodsim wrote. A file that does not match it is the user's, and
is either left alone or, where it is in the way, copied to kept/ first.
"""

import json
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from goodsim.support.errors import InputError
from goodsim.support.files import file_sha256, replacing, write_text

LIST = ".goodsim-files.json"
KEPT = "kept"
_OPTIONAL = "predictions.csv"
#: What goodsim writes in the folder of an experiment.
RECORDS = ("runs.csv", "details.json", "manifest.json", _OPTIONAL)
REPORT = ("tables", "figures", "summary.md")


@contextmanager
def delivering(folder: Path, outdated: Iterable[str] = ()) -> Iterator[Path]:
    """Yield an empty folder, whose files move to `folder` if the block succeeds.

    `outdated` names files or subfolders. What goodsim wrote there then goes, unless it was made anew.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=folder) as temporary:
        yield (fresh := Path(temporary))
        made = {path.relative_to(fresh).as_posix(): file_sha256(path) for path in fresh.rglob("*") if path.is_file()}
        listed = _listed(folder)
        gone = _files_named(outdated, listed) - made.keys()
        for notice in _keep(folder, gone | made.keys(), listed, made):
            print(f"Notice: {notice}", file=sys.stderr)
        for name in made:
            (folder / name).parent.mkdir(exist_ok=True)
            shutil.move(fresh / name, _not_a_folder(folder / name))
        for name in gone:
            if (folder / name).is_file():
                (folder / name).unlink()
        _list(folder, {name: listed[name] for name in listed.keys() - gone} | made)


def keep_edits(folder: Path, names: list[str]) -> list[str]:
    """Before another program replaces these files, as Snakemake does. Returns the notices."""
    listed = _listed(folder)
    return _keep(folder, _files_named(names, listed) | {*names} - {_OPTIONAL}, listed, {})


def records_in(folder: Path) -> list[str]:
    """The files of the last run. One that the user put there under such a name is not among them."""
    listed = _listed(folder)
    return [name for name in RECORDS if (folder / name).is_file() and (name in listed or RECORDS[0] not in listed)]


def _not_a_folder(path: Path) -> Path:
    if path.is_dir():
        raise InputError(f"{path} is a folder, where goodsim would write a file. It was left as it is. Rename it.")
    return path


def _files_named(names: Iterable[str], listed: dict[str, str]) -> set[str]:
    names = set(names)
    return {name for name in listed if name.partition("/")[0] in names}


def _keep(folder: Path, names: set[str], listed: dict[str, str], made: dict[str, str]) -> list[str]:
    kept = []
    for name in sorted(names):
        if (path := folder / name).is_file() and (digest := file_sha256(path)) not in (
            listed.get(name),
            made.get(name),
        ):
            copy = (folder / KEPT / name).with_stem(f"{path.stem}.{digest[:8]}")
            if not copy.exists():
                with replacing(copy) as temporary:
                    shutil.copy2(path, temporary)
                kept.append(path)
    if not kept:
        return []
    which = f"{kept[0]} and {len(kept) - 1} more" if kept[1:] else kept[0]
    return [f"{which} may hold work of yours, so {folder / KEPT} now has a copy."]


def _list(folder: Path, digests: dict[str, str]) -> None:
    write_text(folder / LIST, json.dumps(digests, indent=1, sort_keys=True) + "\n")


def _listed(folder: Path) -> dict[str, str]:
    try:
        listed = dict(json.loads((folder / LIST).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}  # then every file counts as the user's
    return {name: digest for name, digest in listed.items() if {"/", ".."}.isdisjoint(PurePosixPath(name).parts)}
