"""CPU time after warm-up, and a cap on slow peers. Standard library only: the peers' environments load it too."""

import multiprocessing
import signal
import statistics
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

Result = TypeVar("Result")
_ENOUGH_SECONDS = 1.0


def once(work: Callable[[], Result], clock: Callable[[], float] = time.process_time) -> tuple[float, Result]:
    started = clock()
    result = work()
    return clock() - started, result


def timed(
    work: Callable[[], Result], warm_up: Callable[[], object] | None = None, runs: int = 1
) -> tuple[float, Result]:
    """The median of at least `runs` runs that fill a second. The warm-up is `work`, unless a cheaper one is given."""
    (warm_up or work)()
    times: list[float] = []
    while True:
        seconds, result = once(work)
        times.append(seconds)
        if sum(times) >= _ENOUGH_SECONDS and len(times) >= runs:
            return statistics.median(times), result


def within(cap: float, steps: Callable[[], Iterator[Result]]) -> tuple[list[Result], bool]:
    """What `steps` yields in `cap` CPU seconds, and whether it was cut short.

    It runs in a forked copy of this process, because compiled code cannot be interrupted in any other way.
    """
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def send_all() -> None:
        signal.setitimer(signal.ITIMER_PROF, cap)
        for result in steps():
            sender.send(result)

    child = multiprocessing.get_context("fork").Process(target=send_all)
    child.start()
    sender.close()
    results = []
    try:
        while True:
            results.append(receiver.recv())
    except EOFError:
        child.join()
    if child.exitcode not in (0, -signal.SIGPROF):
        raise RuntimeError(f"the peer ended with status {child.exitcode}")
    return results, child.exitcode != 0
