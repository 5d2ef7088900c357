"""Follow a run of Snakemake: show its progress and notices, keep its long account in a file, and name what failed."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import psutil

from goodsim.cli.console import duration, progress_bar
from goodsim.planning.isolation import descendants, ending, kill
from goodsim.planning.progress import VARIABLE, Tally

_LAST_LINES = 25
_MOST_NAMED = 3
_SIGNALS = (signal.SIGINT, signal.SIGTERM)
#: The exit statuses of a run that one of them stopped, as a shell would give them.
INTERRUPTED = tuple(128 + number for number in _SIGNALS)
_POLL_SECONDS, _CANCEL_SECONDS, _KILL_SECONDS = 0.5, 3, 30


@dataclass(frozen=True)
class Outcome:
    status: int
    log: Path
    #: What Snakemake and its jobs wrote to standard output: a dry run's plan, or the run's last words.
    printed: str
    tally: Tally

    @property
    def account(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace")

    def causes(self) -> list[str]:
        """Our own message, or else the logs of the jobs that failed, or else Snakemake's last words."""
        unfinished = ", ".join(name for _, name in self.tally.running.values())
        if self.status in INTERRUPTED:
            return [f"Interrupted while computing {unfinished}." if unfinished else "Interrupted."]
        said = self.tally.errors or [_last_lines(Path(log)) for logs in self.tally.failed_logs.values() for log in logs]
        lines = [line.removeprefix("Error: ") for text in dict.fromkeys(said) for line in text.splitlines()]
        if self.status < 0:
            lines.append(f"Snakemake, which also imports your methods, stopped: {ending(self.status)}.")
        elif unfinished:
            lines.append(f"A job crashed or was killed while computing {unfinished}.")
        return lines or _last_lines(self.log).splitlines()

    def message(self) -> str:
        has_stopped = self.tally.has_started and not self.tally.has_finished
        advice = [f"The run stopped. Its log is {self.log}; finished jobs are kept."] if has_stopped else []
        return "\n".join([*self.causes(), *advice])


def _last_lines(log: Path) -> str:
    with suppress(OSError):  # a job may be killed before it opens its log
        return "\n".join(log.read_text(encoding="utf-8", errors="replace").strip().splitlines()[-_LAST_LINES:])
    return ""


def watch(command: list[str], folder: Path | None, logs: Path, *, with_notices: bool = True) -> Outcome:
    """`with_notices` shows what was found in the data's files, as well as the run's own notices."""
    log = logs / f"{time.strftime('%Y-%m-%dT%H%M%S')}-{os.getpid()}.log"
    logs.mkdir(parents=True, exist_ok=True)
    (path := log.with_suffix(".progress")).write_bytes(b"")
    tally, environment = Tally(), os.environ | {VARIABLE: str(path.resolve())}
    with (
        log.open("wb") as account,
        path.open("rb") as events,
        tempfile.TemporaryFile() as printed,
        progress_bar("Planning", None) as update,
    ):

        def follow() -> None:
            for event in _new_events(events):
                tally.read(event)
                if event[0] == "notice" or (event[0] == "data notice" and with_notices):
                    print(event[1], file=sys.stderr)
            if tally.has_started:
                _show(tally, update)

        status = supervise(command, follow, cwd=folder, stdout=printed, stderr=account, env=environment)
        printed.seek(0)
        text = printed.read().decode(errors="replace")
    path.unlink()
    return Outcome(status, log, text, tally)


def _show(tally: Tally, update: Callable[..., None]) -> None:
    if not tally.total:
        update(description="Running jobs", completed=tally.jobs[0], total=tally.jobs[1] or None)
        return
    names = ", ".join(
        f"{name} ({duration(seconds)}{f', {part:.0%} of a split' if part else ''})"
        for seconds, name, part in tally.now()[:_MOST_NAMED]
    )
    update(
        description="Fitting" if tally.completed < tally.total else "Reporting",
        completed=tally.completed,
        total=tally.total,
        share=tally.share,
        note=f"; now {names}" if names else "",
    )


def _new_events(file: BinaryIO) -> Iterator[Any]:
    """A line that is still being written waits for the next call."""
    while (line := file.readline()).endswith(b"\n"):
        with suppress(ValueError):  # nodes that append at once may garble a line
            if isinstance(event := json.loads(line), list) and event:
                yield event
    file.seek(-len(line), os.SEEK_CUR)


def supervise(command: list[str], poll: Callable[[], None] = lambda: None, **options: Any) -> int:
    """The exit status. `poll` is called now and then. Ctrl-C or SIGTERM leaves no process, here or on a cluster."""
    received: list[int] = []
    handlers = {number: signal.signal(number, lambda number, _: received.append(number)) for number in _SIGNALS}
    try:
        with subprocess.Popen(command, **options) as snakemake:
            try:
                while not _has_ended(snakemake) and not received:
                    poll()
            finally:
                _stop(snakemake)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if received:
        return 128 + received[0]
    poll()
    return snakemake.returncode


def _stop(snakemake: "subprocess.Popen[bytes]") -> None:
    """After SIGTERM, Snakemake starts no job but waits for those that run. So we end the local ones.

    SIGINT has it cancel a cluster's jobs. That comes later, so as not to break into its answer to Ctrl-C.
    """
    if snakemake.poll() is not None:
        return
    started, seen, has_cancelled = time.monotonic(), set(descendants(snakemake.pid)), False
    snakemake.terminate()
    while not _has_ended(snakemake):
        seen.update(descendants(snakemake.pid))
        kill(filter(_is_job, seen))
        if (waited := time.monotonic() - started) > _KILL_SECONDS:
            snakemake.kill()
        elif waited > _CANCEL_SECONDS and not has_cancelled:
            snakemake.send_signal(signal.SIGINT)
            has_cancelled = True
    kill(seen)


def _has_ended(process: "subprocess.Popen[bytes]") -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(_POLL_SECONDS)
    return process.returncode is not None


def _is_job(process: psutil.Process) -> bool:
    """Snakemake's other children, such as `scancel`, must be left to finish."""
    with suppress(psutil.Error):
        return "-m goodsim step " in " ".join(process.cmdline())
    return False
