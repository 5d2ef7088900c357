"""The local files that a job turned out to read, which no plan can know beforehand.

A job notes each in its folder, with the state that it found. A later plan passes over a folder whose notes no longer
hold, and takes the next of a numbered series. So nothing is deleted, and undoing an edit finds the earlier results.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from goodsim.planning.digests import fitting_digest
from goodsim.support.files import file_sha256, short_digest
from goodsim.support.imports import syntax_of

RESULTS = Path("results")
WORK = RESULTS / "_work"
NOTES = "reads"
#: A file was opened; was named or looked for; a folder was listed; a part of goodsim was imported; a file was removed.
READ, NAMED, LISTED, LIBRARY, REMOVED = "read", "named", "listed", "library", "removed"
MISSING, NO_FILE = "missing", "no file"


class Note(NamedTuple):
    how: str
    name: str  # a path, from the folder of the run if it lies in there
    state: Any


def state_of(how: str, name: str) -> Any:
    if how == LIBRARY:
        return fitting_digest([name])
    path = Path(name)
    try:
        if how == LISTED:
            entries = (entry for entry in path.iterdir() if entry != RESULTS and entry.name != "__pycache__")
            return sorted(entry.name for entry in entries if not entry.name.startswith("."))
        if not path.is_file():  # to read a pipe would empty it
            return NO_FILE if path.exists() else MISSING
        return syntax_of(path).digest if path.suffix == ".py" else file_sha256(path)
    except (OSError, ValueError):
        return MISSING


def written_mark(name: str) -> Path:
    """It exists if a job wrote this file. A log or a cache of the user's code must not outdate every run.

    If the job wrote the whole file, the mark holds the state that it left.
    """
    return WORK / "written" / short_digest(name)


class Reads:
    """For one plan, which looks at each file once."""

    def __init__(self) -> None:
        self._state: Callable[[str, str], Any] = cache(state_of)

    def current(self, folder: Path) -> Path:
        """The first of this folder and its successors that holds nothing outdated."""
        successors = (folder.with_name(f"{folder.name}-{n}") if n > 1 else folder for n in count(1))
        return next(one for one in successors if self._is_current(one))

    def _is_current(self, folder: Path) -> bool:
        notes = list(_notes_in(folder))
        removed = {note.name for note in notes if note.how == REMOVED}
        return all(self._holds(note) for note in notes if note.name not in removed)

    def _holds(self, note: Note) -> bool:
        if (now := self._state(note.how, note.name)) == note.state:
            return True
        if isinstance(now, list) and isinstance(note.state, list):
            return all(written_mark(str(Path(note.name, one))).exists() for one in {*now} ^ {*note.state})
        if (note.how != NAMED and note.state != MISSING) or not (mark := written_mark(note.name)).exists():
            return False
        return now == MISSING or mark.read_text() in ("", now)


def _notes_in(folder: Path) -> Iterator[Note]:
    for file in folder.glob(f"{NOTES}/*.jsonl"):
        for line in file.read_bytes().splitlines():
            with suppress(ValueError):  # a process was killed as it wrote, and so gave no result
                yield Note(*json.loads(line))
