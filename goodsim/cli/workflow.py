"""Run the workflow that ships with the package."""

import subprocess
import sys
from pathlib import Path

from goodsim.experiment.digests import PACKAGE


def workflow_home() -> Path:
    """A wheel carries the workflow inside the package; a checkout has it beside the package."""
    return PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parent


def run_snakemake(arguments: list[str], folder: Path | None = None) -> int:
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(workflow_home() / "Snakefile"), *arguments]
    with subprocess.Popen(command, cwd=folder) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:  # Snakemake got it too, and needs time to tidy up
                continue
