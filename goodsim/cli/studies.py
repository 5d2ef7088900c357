"""Write a study into a folder: the commented example, or the one that `compare` makes for a user's file."""

import re
import shutil
from itertools import chain, count
from pathlib import Path
from typing import Any

import yaml

from goodsim.cli.options import sources_in, stem
from goodsim.cli.workflow import STUDY_FILE
from goodsim.planning.config import parse_config
from goodsim.planning.overlay import overlaid, shipped_config, workflow_home
from goodsim.support.errors import InputError
from goodsim.support.files import file_sha256, replacing, short_digest, write_text

EXPERIMENT = "compare"
_EXAMPLE_FILES = (STUDY_FILE, "mine.py", "synthetic.csv")


def write_example(folder: Path) -> list[Path]:
    targets = [folder / name for name in _EXAMPLE_FILES]
    if taken := [path for path in targets if path.exists()]:
        raise InputError(f"{taken[0]} exists, and was left as it is. Choose another folder.")
    for target in targets:
        _copy(workflow_home() / "examples" / "own_study" / target.name, target)
    return targets


def write_comparison(
    folder: Path,
    dataset: dict[str, Any],
    methods: dict[str, Any],
    splits: int,
    time_limit: float | None = None,
    **experiment: Any,
) -> None:
    """The study, with a copy of the data, so that the folder reproduces its results wherever it is moved."""
    study = folder / STUDY_FILE
    if study.exists() and not _is_as_written(study):
        raise InputError(f"{study} was written or edited by hand, and was left as it is. Choose another --out.")
    training = [dataset["file"]] if "file" in dataset else dataset["files"].values()
    label = " vs ".join(stem(Path(source["path"])) for source in training)
    sources = sources_in(dataset)
    taken: set[Path] = set()
    originals = [Path(source["path"]) for source in sources]
    for source, original in zip(sources, originals, strict=True):
        source["path"] = _free_name(folder, original, taken).as_posix()
        taken.add(Path(source["path"]))
    name = re.sub(r"[^A-Za-z0-9]+", "-", label).strip("-")[:60] or "data"
    config = {
        "default": EXPERIMENT,
        **({"time_limit": time_limit} if time_limit else {}),
        "experiments": {EXPERIMENT: {"datasets": [name], "methods": list(methods), "splits": splits, **experiment}},
        "datasets": {name: {"label": label, **dataset}},
        "methods": _with_full_paths(methods),
    }
    parse_config(overlaid(shipped_config(), config))
    for source, original in zip(sources, originals, strict=True):
        if not (folder / source["path"]).exists():
            _copy(original, folder / source["path"])
    body = yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
    write_text(study, _heading(body) + body)


def _heading(body: str) -> str:
    return f"# Written by `goodsim compare` ({short_digest(body)}). Repeat it with `goodsim run` in this folder.\n"


def _is_as_written(study: Path) -> bool:
    heading, _, body = study.read_text(encoding="utf-8", errors="replace").partition("\n")
    return heading + "\n" == _heading(body)


def _free_name(folder: Path, original: Path, taken: set[Path]) -> Path:
    """A changed file, or a second of the same name, gets a folder of its own, so that no copy is lost."""
    digest = file_sha256(original)
    subfolders = chain(["", digest[:12]], (f"{digest[:12]}-{n}" for n in count(2)))
    names = (Path("data", subfolder, original.name) for subfolder in subfolders)
    return next(
        name
        for name in names
        if name not in taken and (not (folder / name).exists() or file_sha256(folder / name) == digest)
    )


def from_anywhere(name: str) -> str:
    """An import string with the full path of its file, which the study's folder does not hold."""
    home, _, attribute = name.rpartition(":")
    return f"{Path(home).resolve()}:{attribute}" if home.endswith(".py") else name


def _with_full_paths(entry: Any) -> Any:
    if isinstance(entry, dict):
        return {key: _with_full_paths(value) for key, value in entry.items()}
    if isinstance(entry, list):
        return list(map(_with_full_paths, entry))
    return from_anywhere(entry) if isinstance(entry, str) and re.fullmatch(r".+\.py:\w+", entry) else entry


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as temporary:
        shutil.copyfile(source, temporary)
