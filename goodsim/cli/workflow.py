"""Run the workflow that ships with the package."""

import json
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

from goodsim.cli.configs import overlap_notices, read_config, workflow_home
from goodsim.cli.console import notify, progress_bar
from goodsim.support.errors import InputError
from goodsim.support.files import short_digest, write_text

STUDY_FILE = "study.yaml"
_CONFIG_FLAGS = ("--configfile", "--configfiles")
_STEPS_DONE = re.compile(r"(\d+) of (\d+) steps \(")


def run_snakemake(arguments: list[str], folder: Path | None = None) -> int:
    with subprocess.Popen(_command(arguments, folder), cwd=folder) as process:
        return _wait(process)


def run_with_bar(arguments: list[str], folder: Path, log: Path) -> int:
    """Show a bar for Snakemake's long account, which goes to `log`."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with (
        log.open("wb", buffering=0) as file,
        progress_bar("Running jobs", None) as update,
        subprocess.Popen(
            _command(arguments, folder), cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as process,
    ):
        assert process.stdout is not None
        try:
            for line in process.stdout:
                file.write(line)
                if done := _STEPS_DONE.match(line.decode(errors="replace")):
                    update(completed=int(done[1]), total=int(done[2]))
        except KeyboardInterrupt:
            file.write(process.stdout.read())
            raise
        return _wait(process)


def _wait(process: "subprocess.Popen[bytes]") -> int:
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # Snakemake got it too, and needs time to tidy up
            continue


def _command(arguments: list[str], folder: Path | None) -> list[str]:
    """Snakemake gets each config as checked JSON, since its own reader takes UTF-8 alone and names no cause."""
    here = folder or Path()
    configs, others = _take_configs(arguments)
    work = here / next((others[at + 1] for at, flag in enumerate(others[:-1]) if flag in ("-d", "--directory")), "")
    paths = [here / name for name in configs] or [path for path in [work / STUDY_FILE] if path.is_file()]
    copies = []
    for path in paths:
        config = read_config(path)
        notify(overlap_notices(path, config))
        text = json.dumps(config, default=str)
        write_text(copy := work.resolve() / ".snakemake" / "goodsim" / f"{short_digest(text)}.json", text)
        copies.append(str(copy))
    if not (here / "slurm" / "config.yaml").is_file():
        shipped = str(workflow_home() / "workflow" / "profiles" / "slurm")
        others = [shipped if pair == ("--profile", "slurm") else pair[1] for pair in pairwise(["", *others])]
    snakefile = ["--snakefile", str(workflow_home() / "Snakefile")]
    return [sys.executable, "-m", "snakemake", *(["--configfile", *copies] if copies else []), *snakefile, *others]


def _take_configs(arguments: list[str]) -> tuple[list[str], list[str]]:
    configs, others, left = [], [], list(arguments)
    while left:
        flag, has_value, value = (argument := left.pop(0)).partition("=")
        if flag not in _CONFIG_FLAGS:
            others.append(argument)
            continue
        if not has_value and not left:
            raise InputError(f"{flag}: no file follows it. Name one.")
        configs.append(value if has_value else left.pop(0))
        while left and not left[0].startswith("-") and left[0].lower().endswith((".yaml", ".yml", ".json")):
            configs.append(left.pop(0))
    return configs, others
