"""Notices and the progress display. Both go to standard error, so that standard output holds results alone."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from goodsim.support.errors import Caution

if TYPE_CHECKING:
    from rich.progress import Task

#: Without a terminal, a line is printed after so many seconds: the first, and each later one. Their sum is the longest
#: silence between two displays.
LINE_SECONDS = (2.0, 7.5)


def notify(notices: Iterable[str]) -> None:
    for notice in sorted(dict.fromkeys(notices), key=lambda notice: isinstance(notice, Caution)):
        print(f"\nWarning: {notice}" if isinstance(notice, Caution) else f"Notice: {notice}", file=sys.stderr)


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


@contextmanager
def progress_bar(title: str, total: int | None) -> Iterator[Callable[..., None]]:
    """A terminal shows a bar, and anything else gets a line every few seconds.

    It yields rich's `update` for the task. That also takes a `note`, and the `share` of the time that has passed where
    steps are not equally long.
    """
    from rich.console import Console
    from rich.progress import BarColumn, Progress, ProgressColumn, TextColumn
    from rich.text import Text

    class Status(ProgressColumn):
        def render(self, task: "Task") -> Text:
            return Text(status(task), no_wrap=False, overflow="fold")

    progress = Progress(
        TextColumn("{task.description}"),
        BarColumn(20),
        Status(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
    task = progress.add_task(title, total=total)
    with progress if sys.stderr.isatty() else _as_lines(progress.tasks[0]):
        yield partial(progress.update, task)


def status(task: "Task") -> str:
    elapsed, share = task.elapsed or 0, task.fields.get("share", task.percentage / 100)
    parts = [f"{int(task.completed)} of {task.total:.0f}"] if task.total else []
    parts.append(f"{duration(elapsed)} so far")
    # The first steps also compile kernels, so an estimate from them alone would be many times too long.
    if share and (share > 0.25 or elapsed >= 60) and (left := elapsed / share - elapsed) >= 1:
        parts.append(f"about {duration(left)} left")
    return ", ".join(parts) + task.fields.get("note", "")


@contextmanager
def _as_lines(task: "Task") -> Iterator[None]:
    has_ended = threading.Event()

    def report() -> None:
        pause, later = LINE_SECONDS
        while not has_ended.wait(pause):
            print(f"{task.description}: {status(task)}\n", end="", file=sys.stderr, flush=True)
            pause = later

    (reporter := threading.Thread(target=report, daemon=True)).start()
    try:
        yield
    finally:
        has_ended.set()
        reporter.join()
