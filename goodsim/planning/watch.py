"""See which local files the code of a job reads, imports, lists or looks for, and note them at once.

Python's audit events show most. Compiled readers and other programs open files unseen, so a file also counts if the
user's code, the job's parameters or a command names it.
"""

import json
import os
import re
import sys
import sysconfig
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, wraps
from importlib.util import source_from_cache
from pathlib import Path
from traceback import walk_stack
from types import CodeType, FrameType
from typing import Any

from goodsim.planning.digests import PACKAGE, roots_of_file
from goodsim.planning.jobs import JOB_FILE
from goodsim.planning.reads import (
    LIBRARY,
    LISTED,
    NAMED,
    NO_FILE,
    NOTES,
    READ,
    REMOVED,
    WORK,
    Note,
    state_of,
    written_mark,
)
from goodsim.support.files import write_text

_LIBRARIES = (sysconfig.get_path("stdlib"), str(PACKAGE))  # which may lie in the folder of the run
_SYSTEM = ("/proc", "/sys", "/etc", "/lib", "/usr/lib", "/usr/share")
_INSTALLED = {"site-packages", "dist-packages", "__pycache__", ".snakemake"}
_IMPORT_SYSTEM = ("importlib._bootstrap", "_frozen_importlib", "importlib.metadata", "zipimport")
#: These raise no audit event. Arrow and polars call `expanduser` on a path before their compiled code opens it.
_UNAUDITED = ((os, "stat"), (os, "lstat"), (os, "access"), (os.path, "expanduser"))
_READ_WHOLE_FOLDERS = ("pyarrow", "polars")


@dataclass
class _Watch:
    home: Path
    notes: Path
    roots: list[str]
    seen: set[tuple[str, str]] = field(default_factory=set)
    made: set[str] = field(default_factory=set)
    rewritten: set[str] = field(default_factory=set)

    def local(self, given: Any) -> str | None:
        """The name under which a path is noted, or None if it is not the user's."""
        if not isinstance(given, str | bytes | os.PathLike):
            return None
        path = Path(os.fsdecode(given)).absolute()
        if any(map(Path(os.path.normpath(path)).is_relative_to, _LIBRARIES)):
            return None
        if path.is_relative_to(self.home):
            path = path.relative_to(self.home)
        elif any(map(path.is_relative_to, _SYSTEM)):
            return None
        is_cache = path.suffix in (".nbi", ".nbc")  # numba's
        return None if is_cache or path.is_relative_to(WORK) or _INSTALLED & {*path.parts} else str(path)

    def note(self, how: str, given: Any) -> None:
        name = given if how == LIBRARY else self.local(given)
        if name and (how, name) not in self.seen and self.made.isdisjoint([name, *map(str, Path(name).parents)]):
            self.seen.add((how, name))
            note = Note(how, name, state_of(how, name if how == LIBRARY else self.from_here(name)))
            # Libraries probe the folders above any path, and those may differ among the nodes of a cluster.
            if not (note.state == NO_FILE and Path(name).is_absolute()):
                _earlier.setdefault(self.home, []).append(note)
                self.append([note])

    def from_here(self, name: str) -> str:
        return name if Path.cwd() == self.home else str(self.home / name)

    def append(self, notes: list[Note]) -> None:
        self.notes.parent.mkdir(exist_ok=True)
        with self.notes.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(note) + "\n" for note in notes)

    def mention(self, text: str, *folders: Path) -> None:
        """Text that may be a file's name or a pattern for several, or quote one as SQL does."""
        for word in {text, *re.findall(r"['\"]([^'\"\n]+)['\"]", text)}:
            for folder in (Path(), *folders):
                with suppress(OSError, ValueError, RuntimeError):  # no path at all
                    path = folder / Path(word).expanduser()
                    is_pattern = "*" in path.stem and path.suffix[1:].isalnum() and path.parent.is_dir()
                    if is_pattern:
                        self.note(LISTED, path.parent)
                    for file in filter(Path.is_file, path.parent.glob(path.name) if is_pattern else [path]):
                        self.note(NAMED, file)

    def write(self, given: Any, *, is_whole: bool) -> None:
        if (name := self.local(given)) and name not in self.made:
            (mark := self.home / written_mark(name)).parent.mkdir(parents=True, exist_ok=True)
            mark.touch()
            if is_whole:
                self.rewritten.add(name)
            if is_whole or not (self.home / name).exists():
                self.made.add(name)

    def sign(self) -> None:
        """Only the content that a job left is its own. A later edit is the user's."""
        for name in self.rewritten & self.made:
            write_text(self.home / written_mark(name), state_of(READ, str(self.home / name)))

    def runs_in(self, frame: FrameType) -> bool:
        """Whether any caller is code of the user's."""
        files = {one.f_code.co_filename for one, _ in walk_stack(frame)}
        return any((READ, self.local(file)) in self.seen for file in files if not file.startswith(_LIBRARIES))

    def remove(self, given: Any) -> None:
        if not (name := self.local(given)):
            return
        if {(READ, name), (NAMED, name)} & self.seen:
            self.append([Note(REMOVED, name, None)])
        if name in self.made:  # so that temporary files leave nothing behind
            self.made.remove(name)
            (self.home / written_mark(name)).unlink(missing_ok=True)


_watch: _Watch | None = None
#: All that this process has noted, by the folder of the run.
_earlier: dict[Path, list[Note]] = {}
_thread = threading.local()


@contextmanager
def watching(folder: Path) -> Iterator[None]:
    """Note in the folder of a job what the block reads. Enter it before the job is parsed."""
    global _watch
    job, home, outer = _unparsed(folder), Path.cwd(), _watch
    named = list(_parameters(job))
    # Our own fits read nothing that the plan has not named. A job that checks published ones may run any code.
    if not (job["sources"] or "published" in job or any(map(os.path.exists, map(os.path.expanduser, named)))):
        yield
        return
    watch = _Watch(home, home / folder / NOTES / f"{uuid.uuid4().hex}.jsonl", job["roots"])
    # A module is imported once in a process, and may remember what it read for an earlier job.
    if job["sources"] and (earlier := _earlier.get(home)):
        watch.append(earlier)
        watch.seen = {note[:2] for note in earlier}
    _install()
    with ExitStack() as undo:
        if not outer:
            for module, name in _UNAUDITED:
                undo.callback(setattr, module, name, function := getattr(module, name))
                setattr(module, name, _announced(name, function))
        _watch = None
        for text in named:
            watch.mention(text)
        _watch = watch
        try:
            yield
        finally:
            _watch = outer
            watch.sign()


def runs_users_code(folder: Path) -> bool:
    return bool(_unparsed(folder)["sources"])


def _unparsed(folder: Path) -> Any:
    """To parse a job may import the user's code."""
    return json.loads((folder / JOB_FILE).read_bytes())


def _parameters(entry: Any, *, is_inside: bool = False) -> Iterator[str]:
    if isinstance(entry, dict):
        for key, value in entry.items():
            yield from _parameters(value, is_inside=is_inside or key in ("params", "grid", "refine"))
    elif isinstance(entry, list):
        for value in entry:
            yield from _parameters(value, is_inside=is_inside)
    elif isinstance(entry, str) and is_inside:
        yield entry


@cache  # an audit hook cannot be removed
def _install() -> None:
    sys.addaudithook(_hear)
    sys.meta_path.insert(0, _Finder)


class _Finder:
    """It finds nothing, but is asked for every module, even by `importlib`."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: object = None) -> None:
        _hear("find", (name, path))


def _announced(event: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def announcing(path: Any, *others: Any, **named: Any) -> Any:
        if named.get("dir_fd") is None:
            _hear(event, (function(path) if event == "expanduser" else path,))
        return function(path, *others, **named)

    return announcing


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not (watch := _watch) or getattr(_thread, "is_busy", False):
        return
    _thread.is_busy = True
    try:
        caller, is_import = _caller(frame := sys._getframe(1))
        # goodsim itself reads only what the plan has named, unless the user's code called it.
        is_ours = caller.get("__name__", "").partition(".")[0] == "goodsim"
        if is_import or event == "exec" or not is_ours or watch.runs_in(frame):
            _EVENTS[event](watch, _Call(caller, is_import, arguments))
    finally:
        _thread.is_busy = False


def _caller(frame: FrameType | None) -> tuple[dict[str, Any], bool]:
    """The globals of the nearest caller outside Python's library, and whether it came through the import system."""
    is_import = False
    while frame:
        name = str(frame.f_globals.get("__name__"))
        if name != __name__ and name.partition(".")[0] not in sys.stdlib_module_names:
            return {"__name__": name, "__file__": frame.f_globals.get("__file__")}, is_import
        is_import |= name.startswith(_IMPORT_SYSTEM)
        frame = frame.f_back
    return {}, is_import


@dataclass(frozen=True)
class _Call:
    caller: dict[str, Any]
    is_import: bool
    arguments: tuple[Any, ...]


def _opened(watch: _Watch, call: _Call) -> None:
    path, _, flags = call.arguments
    if call.is_import and str(path).endswith(".pyc"):
        with suppress(ValueError):
            if watch.local(source_from_cache(path)):
                # Python then reads the source. Its bytecode would miss an edit of equal length and time.
                raise FileNotFoundError(path)
    elif flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
        watch.write(path, is_whole=bool(flags & (os.O_TRUNC | os.O_EXCL)))
    else:
        watch.note(READ, path)


def _executed(watch: _Watch, call: _Call) -> None:
    (code,) = call.arguments
    if isinstance(code, CodeType) and watch.local(code.co_filename) and (path := Path(code.co_filename)).is_file():
        watch.note(READ, path)
        for root in roots_of_file(path).difference(watch.roots):
            watch.note(LIBRARY, root)
        for text in set(_constants(code)):
            watch.mention(text, path.parent)


def _constants(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for part in value.co_consts if isinstance(value, CodeType) else value if isinstance(value, tuple) else ():
        yield from _constants(part)


def _sought(watch: _Watch, call: _Call) -> None:
    """A module that is absent now, or lies further down the path, may be there next time."""
    name, folders = call.arguments
    if watch.local(call.caller.get("__file__")):
        for stem in (Path(folder, name.rpartition(".")[2]) for folder in folders or sys.path):
            for path in (f"{stem}.py", stem, stem / "__init__.py"):
                watch.note(NAMED, path)


def _expanded(watch: _Watch, call: _Call) -> None:
    (path,) = call.arguments
    watch.note(NAMED, path)
    if call.caller.get("__name__", "").startswith(_READ_WHOLE_FOLDERS) and watch.local(path):
        for folder, _, files in os.walk(os.fsdecode(path)):
            watch.note(LISTED, folder)
            for file in files:
                watch.note(NAMED, Path(folder, file))


def _started(watch: _Watch, command: Any, folder: Any = None) -> None:
    for part in command if isinstance(command, list | tuple) else [command]:
        for word in {text := os.fsdecode(part), *re.split(r"[\s=<>|;]+", text)}:
            watch.mention(word, place := Path(os.fsdecode(folder or "")))
            if word.endswith(".py"):  # its process is not watched, but the files that it names can be
                with suppress(OSError, SyntaxError, ValueError):
                    code = compile((place / word).read_bytes(), place / word, "exec")
                    _executed(watch, _Call({}, False, (code,)))


def _renamed(watch: _Watch, call: _Call) -> None:
    watch.remove(call.arguments[0])
    watch.write(call.arguments[1], is_whole=True)


def _noting(how: str) -> Callable[[_Watch, _Call], None]:
    """The import system lists and probes every folder of the path, which `_sought` covers more exactly."""
    return lambda watch, call: None if call.is_import else watch.note(how, call.arguments[0] or ".")


_EVENTS: dict[str, Callable[[_Watch, _Call], None]] = {
    "open": _opened,
    "exec": _executed,
    "find": _sought,
    "import": lambda watch, call: watch.note(READ, call.arguments[1]),  # names a file for a compiled module
    "expanduser": _expanded,
    **dict.fromkeys(("stat", "lstat", "access", "sqlite3.connect", "ctypes.dlopen"), _noting(NAMED)),
    **dict.fromkeys(("os.listdir", "os.scandir"), _noting(LISTED)),
    "os.system": lambda watch, call: _started(watch, call.arguments[0]),
    "subprocess.Popen": lambda watch, call: _started(watch, *call.arguments[1:3]),
    "os.mkdir": lambda watch, call: watch.write(call.arguments[0], is_whole=False),
    "os.rename": _renamed,
    "os.remove": lambda watch, call: watch.remove(call.arguments[0] if call.arguments[1] == -1 else None),
}
