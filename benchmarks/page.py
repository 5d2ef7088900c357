"""The printed report, and its place in benchmarks/RESULTS.md."""

import platform
from pathlib import Path

import psutil

from benchmarks.rows import Cells, Race, Scale, markdown, release
from goodsim.support.errors import InputError
from goodsim.support.files import write_text

_START, _END = "<!-- bench:start -->", "<!-- bench:end -->"
_HARDWARE = "Hardware: "


def report(found: dict[str, list[Race | Scale]], seconds: float, earlier: str = "") -> str:
    """The tables of the rows that each benchmark found. The other benchmarks keep their rows of an `earlier` report."""
    tables = {}
    for kind in (Race, Scale):
        header = (*kind.HEADER, "Benchmark")
        new = {name: [(*row.cells, name) for row in rows if isinstance(row, kind)] for name, rows in found.items()}
        tables[header] = [cells for rows in (_rows_by_benchmark(earlier, header) | new).values() for cells in rows]
    n_new, n_rows = sum(map(len, found.values())), sum(map(len, tables.values()))
    run = "The run" if n_new == n_rows else f"The latest run, which gave {n_new} of the {n_rows} rows,"
    software = ", ".join([f"Python {platform.python_version()}", *map(release, ("numpy", "scipy", "numba"))])
    machine = f"{_processor()}, {psutil.cpu_count()} cores, {psutil.virtual_memory().total / 1e9:.0f} GB"
    hardware = [f"{_HARDWARE}{machine}, {platform.system()}. {software}."]
    if n_new < n_rows:  # the kept rows may come from another machine
        hardware += [line for line in earlier.splitlines() if line.startswith(_HARDWARE) and line not in hardware]
    summary = f"{run} took {seconds / 60:.1f} minutes." + " Its hardware is the first below." * (len(hardware) > 1)
    texts = [markdown(header, table) for header, table in tables.items() if table]
    return "\n\n".join([*texts, summary, *hardware])


def between_markers(page: Path) -> str:
    return _parts(page)[1]


def write_between_markers(page: Path, text: str) -> None:
    before, _, after = _parts(page)
    write_text(page, f"{before}{_START}\n\n{text}\n\n{_END}{after}")


def _parts(page: Path) -> tuple[str, str, str]:
    before, start, rest = page.read_text(encoding="utf-8").partition(_START)
    inside, end, after = rest.partition(_END)
    if not (start and end):
        raise InputError(f"{page}: the tables have no place. Add the lines {_START} and {_END}.")
    return before, inside, after


def _rows_by_benchmark(text: str, header: Cells) -> dict[str, list[Cells]]:
    """Only the last column tells whose a row is: benchmarks share steps, and inputs and peers vary between runs."""
    rows: dict[str, list[Cells]] = {}
    for line in text.splitlines():
        cells = tuple(line[2:-2].split(" | "))
        if len(cells) == len(header) and cells[0] not in (header[0], "---"):
            rows.setdefault(cells[-1], []).append(cells)
    return rows


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.is_file() else []
    return next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine())
