"""Threads for one fit. Work is cut up in the same way however many there are, so no result depends on their number."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

from joblib import effective_n_jobs

Item = TypeVar("Item")
Result = TypeVar("Result")
#: The threads beside the caller's, and a signal that their work is no longer wanted. They do not see it themselves.
_spare: ContextVar[tuple[ThreadPoolExecutor, Event] | None] = ContextVar("spare", default=None)


@contextmanager
def using_cores(n_jobs: int | None) -> Iterator[None]:
    """−1 is all cores. None leaves it as it is, which is one unless a caller has asked for more."""
    if n_jobs is None or (count := effective_n_jobs(n_jobs)) == 1:
        yield
        return
    pool, ended = ThreadPoolExecutor(count - 1), Event()
    token = _spare.set((pool, ended))
    try:
        yield
    finally:
        _spare.reset(token)
        ended.set()
        pool.shutdown(cancel_futures=True)


def each(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """The results in order. The caller works from the last item back, on whatever no other thread has begun."""
    items = list(items)
    if (spare := _spare.get()) is None or len(items) < 2:
        return list(map(function, items))
    futures = [spare[0].submit(function, item) for item in items[:-1]]
    own = [function(items[-1])]
    while futures and futures[-1].cancel():
        futures.pop()
        own.append(function(items[len(futures)]))
    return [future.result() for future in futures] + own[::-1]


class HeadStart(Iterable[Item]):
    """Steps that a spare thread works through until the caller asks for them, or drops them."""

    def __init__(self, steps: Iterator[Item]) -> None:
        self._steps, self._done, self._stopped = steps, list[Item](), Event()
        self._future = spare[0].submit(self._work, spare[1]) if (spare := _spare.get()) else None

    def _work(self, ended: Event) -> None:
        for step in self._steps:
            self._done.append(step)
            if self._stopped.is_set() or ended.is_set():
                return

    def stop(self) -> None:
        self._stopped.set()
        if self._future:
            self._future.cancel()

    def __iter__(self) -> Iterator[Item]:
        self.stop()
        yield from (done := list(self._done))
        if self._future and not self._future.cancelled():
            self._future.result()
        yield from self._done[len(done) :]
        yield from self._steps
