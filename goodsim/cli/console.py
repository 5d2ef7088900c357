"""Notices and progress bars. Both go to standard error, so that standard output holds results alone."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any


def notify(notices: Iterable[str]) -> None:
    for notice in dict.fromkeys(notices):
        print(f"Notice: {notice}", file=sys.stderr)


@contextmanager
def progress_bar(title: str, total: int | None) -> Iterator[Any]:
    """Yields a function that takes `advance`, or `completed` and `total`. Only a terminal shows the bar."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (title, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        yield partial(bar.update, bar.add_task(title, total=total))
