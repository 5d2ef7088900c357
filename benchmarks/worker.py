"""What a benchmark's own process runs."""

from importlib import import_module
from pathlib import Path

from benchmarks.rows import Race, Scale


def run(benchmark: str, cache: Path, mirror: Path | None) -> list[Race | Scale]:
    # Imported here, because a child's peak memory starts from its parent's.
    from benchmarks.inputs import Inputs

    module, function = benchmark.split(":")
    return list(getattr(import_module(f"benchmarks.{module}"), function)(Inputs(cache, mirror)))
