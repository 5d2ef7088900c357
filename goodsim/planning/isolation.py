"""A second process for a job's fits, so that the job outlives a method that crashes or hangs."""

import faulthandler
import math
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Self

import psutil

# A fork repeats no import, but the system libraries of macOS do not survive one.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_POLL_SECONDS, _EXIT_SECONDS = 0.2, 2


class WorkerLostError(Exception):
    """The call gave no answer."""


class WorkerKilledError(WorkerLostError):
    """By SIGKILL, which is how a system ends a process that takes too much memory."""


class TimeLimitError(WorkerLostError):
    pass


class Worker:
    """One process serves all calls, so that compiled code is loaded once. A lost one is replaced."""

    def __init__(self) -> None:
        self._process: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._stop(patience=0 if error else _EXIT_SECONDS)

    def call(self, function: Callable[..., Any], *arguments: Any, log: Path, time_limit: float | None = None) -> Any:
        """What the function returns or raises. All that it prints is appended to `log`."""
        if self._process is None:
            self._start()
        deadline = time.monotonic() + (time_limit or math.inf)
        try:
            self._connection.send((function, arguments, log))
            while not self._connection.poll(_POLL_SECONDS):
                if not self._process.is_alive():  # a process that it started may keep the pipe open
                    raise EOFError
                if time.monotonic() > deadline:
                    self._stop(patience=0)
                    raise TimeLimitError(f"it was stopped at the time limit of {time_limit:g} s")
            result, error = self._connection.recv()
        except (EOFError, ConnectionError):
            status = self._stop(patience=_EXIT_SECONDS)
            raise (WorkerKilledError if status == -signal.SIGKILL else WorkerLostError)(ending(status)) from None
        if error:
            raise error
        return result

    def _start(self) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, self._connection))
        self._process.start()
        theirs.close()

    def _stop(self, patience: float) -> int:
        if (process := self._process) is None:
            return 0
        self._process, started = None, descendants(process.pid)
        self._connection.close()
        process.join(patience)
        process.kill()
        kill(started)
        process.join()
        return int(process.exitcode)


def _serve(connection: Connection, callers: Connection) -> None:
    callers.close()  # else the pipe would stay open when the job ends
    sys.stdout, sys.stderr = (os.fdopen(one, "w", 1, "utf-8", "backslashreplace", closefd=False) for one in (1, 2))
    faulthandler.enable()
    with suppress(EOFError, ConnectionError):
        while True:
            function, arguments, log = connection.recv()
            with log.open("ab") as file:  # by descriptor, to catch what compiled code prints
                os.dup2(file.fileno(), 1)
                os.dup2(file.fileno(), 2)
            try:
                answer: tuple[Any, Exception | None] = function(*arguments), None
            except Exception as error:
                error.add_note(traceback.format_exc())
                answer = None, error
            sys.stdout.flush()
            connection.send(answer)


def ending(status: int) -> str:
    """How a process ended too early, from its exit status."""
    if status == -signal.SIGKILL:
        return "it was killed, perhaps for lack of memory"
    return (
        f"it crashed ({signal.strsignal(-status)})" if status < 0 else f"it ended its process with exit code {status}"
    )


def descendants(pid: int) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return list(psutil.Process(pid).children(recursive=True))
    return []


def kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
