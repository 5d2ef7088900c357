"""The printed report, and its place in docs/performance.md."""

import platform
from pathlib import Path

import psutil

from benchmarks.rows import Race, Scale, markdown, release
from goodsim.support.errors import InputError
from goodsim.support.files import write_text

_START, _END = "<!-- bench:start -->", "<!-- bench:end -->"


def report(rows: list[Race | Scale], seconds: float) -> str:
    races, scales = [row for row in rows if isinstance(row, Race)], [row for row in rows if isinstance(row, Scale)]
    verdicts = [row.verdict.strip("*") for row in rows]
    tally = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in dict.fromkeys(verdicts))
    software = ", ".join([f"Python {platform.python_version()}", *map(release, ("numpy", "scipy", "numba"))])
    machine = f"{_processor()}, {psutil.cpu_count()} cores, {psutil.virtual_memory().total / 1e9:.0f} GB"
    summary = f"Rows: {tally}. The run took {seconds / 60:.1f} minutes.\n\nHardware: {machine}, {platform.system()}."
    return "\n\n".join([*(markdown(table) for table in (races, scales) if table), f"{summary} {software}."])


def write_between_markers(page: Path, text: str) -> None:
    before, start, rest = page.read_text(encoding="utf-8").partition(_START)
    _, end, after = rest.partition(_END)
    if not (start and end):
        raise InputError(f"{page}: the tables have no place. Add the lines {_START} and {_END}.")
    write_text(page, f"{before}{start}\n\n{text}\n\n{end}{after}")


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.is_file() else []
    return next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine())
