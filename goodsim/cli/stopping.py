"""Run Snakemake so that Ctrl-C or SIGTERM leaves no process, here or on a cluster."""

import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil

from goodsim.planning.isolation import descendants, kill

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
#: The exit statuses of a run that one of them stopped, as a shell would give them.
INTERRUPTED = tuple(128 + number for number in _SIGNALS)
_POLL_SECONDS, _CANCEL_SECONDS, _KILL_SECONDS = 0.5, 3, 30


def supervise(command: list[str], poll: Callable[[], None] = lambda: None, **options: Any) -> int:
    """The exit status. `poll` is called now and then until the end, or until a signal comes."""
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
