"""One page with all of an experiment's tables and figures. A run's last step only joins files."""

from pathlib import Path
from typing import Any

from goodsim.report.tables.render import markdown
from goodsim.support.files import write_text

#: In the folder of tables: their names, in the order of the page.
ORDER = "order.txt"


def write_summary(manifest: dict[str, Any], output: Path) -> None:
    """From the tables and figures that have been drawn beside `output`."""
    tables = output.parent / "tables"
    names = (tables / ORDER).read_text(encoding="utf-8").splitlines()
    skipped = f" Skipped: {markdown(', '.join(manifest['skipped']))}." if manifest["skipped"] else ""
    parts = [
        f"# {markdown(manifest['experiment'])}\n",
        "Computed from [runs.csv](runs.csv). "
        f"The config and versions are in [manifest.json](manifest.json).{skipped}\n",
        "## Tables\n",
        *((tables / f"{name}.md").read_text(encoding="utf-8") for name in names),
        "## Figures\n",
        *(f"![{path.stem}](figures/{path.name})\n" for path in sorted(output.parent.glob("figures/*.png"))),
    ]
    write_text(output, "\n".join(parts))
