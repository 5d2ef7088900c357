"""One page with all of an experiment's tables and figures. A run's last step only joins files, so imports are late."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from goodsim.report.render import markdown
from goodsim.support.files import write_text

if TYPE_CHECKING:
    from goodsim.report.results import Results

#: In the folder of tables: their names, in the order of the page.
ORDER = "order.txt"


def summarise(folder: Path, output: Path) -> None:
    """For a folder whose tables have been drawn beside `output`, which has checked its records."""
    manifest = json.loads((folder / "manifest.json").read_bytes())
    _write(manifest, _stored_markdown(output.parent / "tables"), output)


def write_summary(results: "Results", output: Path, tables: Path | None = None) -> None:
    """`tables` is a folder that `write_tables` has filled from these results. Without it, they are computed."""
    from goodsim.report.tables import all_tables

    pages = _stored_markdown(tables) if tables else [table.markdown() for table in all_tables(results)]
    _write(results.manifest, pages, output)


def _stored_markdown(folder: Path) -> list[str]:
    names = (folder / ORDER).read_text(encoding="utf-8").splitlines()
    return [(folder / f"{name}.md").read_text(encoding="utf-8") for name in names]


def _write(manifest: dict[str, Any], pages: list[str], output: Path) -> None:
    skipped = f" Skipped: {markdown(', '.join(manifest['skipped']))}." if manifest.get("skipped") else ""
    parts = [
        f"# {markdown(manifest['experiment'])}\n",
        "Computed from [runs.csv](runs.csv). "
        f"The config and versions are in [manifest.json](manifest.json).{skipped}\n",
        "## Tables\n",
        *pages,
        "## Figures\n",
        *(f"![{path.stem}](figures/{path.name})\n" for path in sorted(output.parent.glob("figures/*.png"))),
    ]
    write_text(output, "\n".join(parts))
