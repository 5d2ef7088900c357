"""Copy finished results to results/published/, which no rule writes to, and redraw stored results."""

import shutil
from collections.abc import Sequence
from fnmatch import filter as matching
from pathlib import Path

from goodsim.planning.digests import fitting_digest
from goodsim.report.figures.style import Look
from goodsim.report.figures.writing import write_figures
from goodsim.report.results import Results
from goodsim.report.stored import reporting_damage
from goodsim.report.tables.render import write_summary
from goodsim.report.tables.writing import write_tables
from goodsim.support.errors import InputError
from goodsim.support.owned import RECORDS, REPORT, delivering, records_in


def redraw(folder: Path, look: Look | None = None) -> None:
    results = Results.read(folder)
    with reporting_damage(folder), delivering(folder, REPORT) as fresh:
        _draw(results, fresh, look)


def _draw(results: Results, folder: Path, look: Look | None = None) -> None:
    write_tables(results, folder / "tables")
    write_figures(results, folder / "figures", look)
    write_summary(results.manifest, folder / "summary.md")


def export_figures(folders: list[Path], out: Path, look: Look, only: Sequence[str]) -> list[str]:
    """Each figure's name starts with that of its folder. Returns the names."""
    prefixes = [f"{folder.resolve().name}-" for folder in folders]
    if len(set(prefixes)) < len(folders):
        raise InputError("Two of the folders have the same name, and so would their figures. Give each its own --out.")
    names = []
    with delivering(out) as fresh:
        for folder, prefix in zip(folders, prefixes, strict=True):
            results = Results.read(folder)
            with reporting_damage(folder):
                names += write_figures(results, fresh, look, only, prefix)
        if unknown := [pattern for pattern in only if not matching(names, pattern)]:
            known = ", ".join(dict.fromkeys(names)) or "none"
            raise InputError(f"--only: no figure is named {unknown[0]}. These records give {known}.")
        return sorted(path.stem for path in fresh.glob("*.pdf"))


def publish_experiments(root: Path, names: list[str]) -> list[Path]:
    finished = sorted(path.parent.name for path in root.glob("*/runs.csv"))
    names = names or [name for name in finished if name != "demo"]
    if not names:
        raise InputError(f"{root} holds no finished experiment to publish. Run one, or name demo.")
    for name in names:
        if name not in finished:
            raise InputError(f"{root / name / 'runs.csv'} does not exist. Run the experiment first.")
        manifest = Results.read(root / name).manifest
        if manifest.get("code_digest") != fitting_digest(manifest["code_roots"]):
            raise InputError(f"{root / name}: the fitting code has changed since this run. Run it again, then publish.")
    for name in names:
        with reporting_damage(root / name), delivering(root / "published" / name, [*RECORDS, *REPORT]) as fresh:
            for file in records_in(root / name):
                shutil.copyfile(root / name / file, fresh / file)
            _draw(Results.read(fresh), fresh)
    return [root / "published" / name for name in names]
