"""Run the workflow that ships with the package."""

import json
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

from goodsim.cli.configs import read_config
from goodsim.cli.watching import Outcome, supervise, watch
from goodsim.planning.overlay import workflow_home
from goodsim.support.errors import InputError
from goodsim.support.files import short_digest, write_text

STUDY_FILE = "study.yaml"
_CONFIG_FLAGS = ("--configfile", "--configfiles")
_SHOW_LOG = "--show-log"
# These ask for something that Snakemake writes into its log.
_ABOUT_THE_LOG = ("--printshellcmds", "-p", "--verbose", "--debug", "--debug-dag", "--lint", "--show-failed-logs")
_OWN_FILES = Path(".snakemake") / "goodsim"


def run_snakemake(arguments: list[str], folder: Path | None = None) -> int:
    if any(argument.partition("=")[0] in (_SHOW_LOG, *_ABOUT_THE_LOG) for argument in arguments):
        return supervise(_command([one for one in arguments if one != _SHOW_LOG], folder), cwd=folder)
    outcome = run_with_bar(arguments, folder)
    print(outcome.printed, end="")
    if outcome.status:
        print(f"Error: {outcome.message()}", file=sys.stderr)
    elif not outcome.tally.has_started:  # then what Snakemake said is the answer
        print(outcome.account, end="", file=sys.stderr)
    return outcome.status


def run_with_bar(arguments: list[str], folder: Path | None, *, with_notices: bool = True) -> Outcome:
    """Show the progress in place of Snakemake's long account, which goes to a file."""
    logs = _working_folder(arguments, folder) / _OWN_FILES
    return watch(_command(arguments, folder), folder, logs, with_notices=with_notices)


def _working_folder(arguments: list[str], folder: Path | None) -> Path:
    named = (value for flag, value in pairwise(arguments) if flag in ("-d", "--directory"))
    return (folder or Path()) / next(named, "")


def _command(arguments: list[str], folder: Path | None) -> list[str]:
    """Snakemake gets each config as checked JSON, since its own reader takes UTF-8 alone and names no cause."""
    here = folder or Path()
    configs, others = _take_configs(arguments)
    work = _working_folder(others, folder)
    paths = [here / name for name in configs] or [path for path in [work / STUDY_FILE] if path.is_file()]
    copies = []
    for path in paths:
        text = json.dumps(read_config(path), default=str)
        write_text(copy := work.resolve() / _OWN_FILES / f"{short_digest(text)}.json", text)
        copies.append(str(copy))
    if not (here / "slurm" / "config.yaml").is_file():
        shipped = str(workflow_home() / "workflow" / "profiles" / "slurm")
        others = [shipped if pair == ("--profile", "slurm") else pair[1] for pair in pairwise(["", *others])]
        if shipped in others and not _has_accounting():  # Snakemake would ask sacct, and wait for ever
            others = ["--slurm-status-command=squeue", *others]
    snakefile = ["--snakefile", str(workflow_home() / "Snakefile")]
    return [sys.executable, "-m", "snakemake", *(["--configfile", *copies] if copies else []), *snakefile, *others]


def _has_accounting() -> bool:
    return subprocess.run("sacct", shell=True, capture_output=True).returncode == 0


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
