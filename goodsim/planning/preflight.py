"""Stop a run at its start if a file cannot be had, and say how to go on."""

import os
import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml

from goodsim.data.sources.download import address, require_available, why_unavailable
from goodsim.data.sources.transfer import HostDownError, host_of
from goodsim.data.spec import Source
from goodsim.planning.jobs import DownloadJob
from goodsim.support.errors import InputError

Failures = list[tuple[DownloadJob, str]]

_AT_ONCE = 4


def folder_for(source: Source, supplied: str | None, mirror: str | None) -> Path | None:
    """The folder to copy the source's file from, or None to download it."""
    if supplied and (Path(supplied).expanduser() / source.mirror_name).is_file():
        return Path(supplied).expanduser()
    return Path(mirror).expanduser() if mirror else None


def require_files(downloads: Iterable[DownloadJob]) -> None:
    by_place = defaultdict(list)
    for job in downloads:
        if not job.target.is_file():
            by_place[job.mirror or host_of(address(job.source, job.settings))].append(job)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        failures = [failure for found in pool.map(_failures_at, by_place.values()) for failure in found]
    if failures:
        raise unavailable(failures)


def _failures_at(jobs: list[DownloadJob]) -> Failures:
    """The first file goes alone, so that a host which is down is waited for once."""
    first, *others = jobs
    failures = []
    try:
        require_available(first.source, first.mirror, first.settings)
    except HostDownError as error:
        return [(first, str(error)), *((job, "its host is down or busy") for job in others)]
    except InputError as error:
        failures.append((first, str(error)))
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        causes = pool.map(lambda job: why_unavailable(job.source, job.mirror, job.settings), others)
    return failures + [(job, cause) for job, cause in zip(others, causes, strict=True) if cause]


def unavailable(failures: Failures) -> InputError:
    flags = failures[0][0].flags
    skip = list(dict.fromkeys([*flags.get("skip", []), *(name for job, _ in failures for name in job.needed_by)]))
    folder = flags.get("supplied") or "supplied"
    lines = [
        f"{job.source.mirror_name} ({address(job.source, job.settings)}) cannot be had: {cause}."
        for job, cause in failures
    ]
    lines += [
        "To go on without that data, add to your command:",
        *_to_paste({**flags, "skip": skip}),
        f"Or put your own copies, under the names above, in the folder {folder}, and add:",
        *_to_paste({**flags, "supplied": folder}),
    ]
    return InputError("\n".join(lines))


def _to_paste(flags: Mapping[str, Any]) -> list[str]:
    """The last `--config` replaces any other, and so does make's last FLAGS. Hence each repeats what was given."""
    arguments = shlex.join(["--config", *(f"{key}={_as_typed(value)}" for key, value in flags.items())])
    earlier = os.environ.get("FLAGS", "") if "MAKELEVEL" in os.environ else ""
    for_make = f"{earlier} {arguments}".strip().replace("$", "$$")
    quoted = shlex.quote(for_make) if set(for_make) & set('"$`\\!') else f'"{for_make}"'
    return [f"    {arguments}", "  or, with make:", f"    FLAGS={quoted}"]


def _as_typed(value: Any) -> str:
    """Snakemake reads a value as YAML, but first strips its outer quotes."""
    if isinstance(value, list | dict):
        return yaml.safe_dump(value, default_flow_style=True, allow_unicode=True, width=1 << 30).strip()
    return "" if value is None else str(value)
