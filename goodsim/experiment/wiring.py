"""What the Snakefile asks of the package. Rules hold no logic, so their input functions are here."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from goodsim.experiment.config import parse_config
from goodsim.experiment.jobs import JOB_FILE, DataJob, StudyJob
from goodsim.experiment.plan import WORK, Plan
from goodsim.experiment.preflight import require_files
from goodsim.support.errors import InputError


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Snakemake would wrap our message in a traceback."""
    try:
        yield
    except InputError as error:
        sys.exit(f"Error: {error}")


class Wiring:
    def __init__(self, raw_config: Mapping[str, Any]) -> None:
        with _plain_errors():
            self.config = parse_config(raw_config)
        self._plans: dict[str, Plan] = {}
        # Rules say `python`, so that a conda environment can supply it; otherwise it is the one that runs Snakemake.
        os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])

    def plan(self, experiment: str) -> Plan:
        """Planned on demand, so that a run checks and fetches only what its targets need."""
        if experiment not in self._plans:
            with _plain_errors():
                self._plans[experiment] = Plan(self.config, experiment)
        return self._plans[experiment]

    def require_files(self) -> None:
        with _plain_errors():
            require_files(
                {folder: job for plan in self._plans.values() for folder, job in plan.downloads.items()}.values()
            )

    def data_files(self, wildcards: Any) -> list[Path]:
        return DataJob.model_validate_json((WORK / "fits" / wildcards.dataset / JOB_FILE).read_bytes()).markers

    def study_files(self, wildcards: Any) -> list[Path]:
        data = StudyJob.model_validate_json((WORK / "studies" / wildcards.study / JOB_FILE).read_bytes()).data
        return data.markers if data else []

    def stamp(self, wildcards: Any) -> Path:
        return self.plan(wildcards.experiment).stamp

    def batches(self, wildcards: Any) -> list[Path]:
        return self.plan(wildcards.experiment).batches
