"""What happens in a run. `goodsim run` names a file, and the workflow and its jobs append their events to it."""

import json
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from goodsim.planning.jobs import seeds_of

VARIABLE = "GOODSIM_PROGRESS"
_PAUSE_SECONDS = 2


def tell(*event: Any) -> None:
    """`Tally.read` lists the events."""
    if name := os.environ.get(VARIABLE):
        with suppress(OSError), Path(name).open("a", encoding="utf-8") as file:  # a display must not fail a job
            file.write(json.dumps(event, default=str) + "\n")


def say(event: str, text: str) -> None:
    """For the user, whether Snakemake's output is on the screen or in a file."""
    print(text, file=sys.stderr, flush=True)
    tell(event, text)


@contextmanager
def computing(batch: Path, name: str) -> Iterator[None]:
    tell("begun", batch, name)
    try:
        yield
    finally:
        tell("ended", batch)


def of_split(batch: Path, n_fits: int) -> Callable[[float], None]:
    """Takes the number of fits so far, and tells how far a long split has come."""
    told = time.monotonic()

    def on_progress(fits: float) -> None:
        nonlocal told
        if time.monotonic() - told >= _PAUSE_SECONDS:
            tell("part", batch, min(fits / n_fits, 0.99))  # the test rows are still to come
            told = time.monotonic()

    return on_progress


class Tally:
    """The state of a run, from its events."""

    def __init__(self) -> None:
        self.has_started = False
        self.has_finished = False  # all jobs, though methods may have failed
        self.total = 0  # splits
        self.jobs = (0, 0)  # done, and in all
        self.running: dict[str, tuple[float, str]] = {}  # by batch: since when, and its name
        self.parts: dict[str, float] = {}  # by batch: the share of its present split that is done
        self.failed_logs: dict[int, list[str]] = {}  # by job
        self.errors: list[str] = []
        self._guesses: dict[str, float] = {}  # for one split
        self._seeds: dict[str, set[int]] = {}  # still to do
        self._times: dict[str, list[float]] = defaultdict(list)

    def read(self, event: Any) -> None:
        match event:
            case ["planned", seconds]:
                self._seeds = {batch: set(seeds_of(Path(batch))) for batch in seconds}
                self._guesses = {batch: guess / len(self._seeds[batch]) for batch, guess in seconds.items()}
                self.total, self.has_started = sum(map(len, self._seeds.values())), True
            case ["begun", batch, name]:
                self.running[batch] = time.monotonic(), name
            case ["part", batch, share]:
                self.parts[batch] = share
            case ["split", batch, seed, seconds] if seed in self._seeds.get(batch, ()):
                self.parts.pop(batch, None)
                self._seeds[batch].remove(seed)
                self._times[batch] += [] if seconds is None else [seconds]  # None if its records were at hand
            case ["ended", batch]:
                self.running.pop(batch, None)
            case ["jobs", done, total]:
                self.jobs = done, total
            case ["job failed", job, logs]:
                self.failed_logs[job] = logs
            case ["job done", job]:
                self.failed_logs.pop(job, None)  # on a later try
            case ["error", text]:
                self.errors.append(text)
            case ["finished"]:
                self.has_finished = True

    def now(self) -> list[tuple[float, str, float | None]]:
        """What is being computed, the slowest first: for how many seconds, its name, and how far its split has come."""
        batches = sorted(self.running.items(), key=lambda item: item[1])
        return [(time.monotonic() - since, name, self.parts.get(batch)) for batch, (since, name) in batches]

    @property
    def completed(self) -> int:
        return self.total - sum(map(len, self._seeds.values()))

    @property
    def share(self) -> float:
        """Of the time. A guess is scaled by how wrong it has been for that batch, else that method, else all."""
        taken: dict[str, float] = defaultdict(float)
        guessed: dict[str, float] = defaultdict(float)
        for batch, times in self._times.items():
            for group in _groups(batch) if times else ():
                taken[group] += sum(times)
                guessed[group] += len(times) * self._guesses[batch]
        if not taken[""]:
            return 0
        left = 0.0
        for batch, seeds in self._seeds.items():
            group = next(group for group in _groups(batch) if group in guessed)
            left += (len(seeds) - self.parts.get(batch, 0)) * self._guesses[batch] * taken[group] / guessed[group]
        return taken[""] / (taken[""] + left)


def _groups(batch: str) -> tuple[str, str, str]:
    return batch, Path(batch).parent.name.rpartition(".")[0], ""
