"""Objects named by import string: `package.module:name` or `file.py:name`."""

import ast
import hashlib
import importlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from goodsim.support.errors import InputError
from goodsim.support.files import file_sha256, short_digest

_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def resolve(name: str) -> Any:
    home, _, attribute = name.rpartition(":")
    if not home:
        raise InputError(f'"{name}" is not an import string. Write file.py:Name or package.module:Name.')
    try:
        module = _load_file(Path(home)) if home.endswith(".py") else importlib.import_module(home)
    except InputError:
        raise
    except (Exception, SystemExit) as error:  # the user's module may raise anything
        raise InputError(
            f"{name}: importing {home} failed with {type(error).__name__}: {error}. Mend or install it."
        ) from error
    if not hasattr(module, attribute):
        raise InputError(f'{name}: {home} defines no "{attribute}". Check the name after the colon.')
    return getattr(module, attribute)


def source_digest(name: str) -> str:
    """What changes when the code behind an import string does: its files, and the version of its package."""
    if not (files := source_files(name)):
        return ""
    version = getattr(sys.modules.get(name.partition(":")[0].partition(".")[0]), "__version__", "")
    # Nobody comments in an installed package, and reading a large one as syntax would take long.
    digests = [file_sha256(path) if "site-packages" in path.parts else syntax_of(path).digest for path in files]
    return short_digest("" if name.rpartition(":")[0].endswith(".py") else str(version), digests)


def source_files(name: str) -> list[Path]:
    home = name.rpartition(":")[0]
    if home.endswith(".py"):
        return _with_neighbours(_existing(Path(home)))
    package = home.partition(".")[0]
    if package in ("goodsim", "sklearn"):  # in the job's own digest
        return []
    resolve(name)
    top = sys.modules[package]
    if hasattr(top, "__path__"):
        return sorted(path for folder in top.__path__ for path in Path(folder).rglob("*.py"))
    return _with_neighbours(Path(top.__file__)) if getattr(top, "__file__", None) and top.__file__ else []


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"{path}: no such file. Paths are relative to the folder of the run, {Path.cwd()}.")
    return path


def _with_neighbours(path: Path) -> list[Path]:
    """The file, and the modules of its own folder that it imports, at any remove."""
    found = [path]
    for file in found:
        for top in (path.parent / name.partition(":")[0].partition(".")[0] for name in syntax_of(file).imports):
            is_package = (top / "__init__.py").is_file() and top.name != "goodsim"
            modules = sorted(top.rglob("*.py")) if is_package else [top.with_suffix(".py")]
            found += [module for module in modules if module.is_file() and module not in found]
    return found


def _load_file(path: Path) -> ModuleType:
    name = f"goodsim_user_{file_sha256(_existing(path))[:12]}"
    if name not in sys.modules:
        module = ModuleType(name)
        module.__file__ = str(path.resolve())
        sys.modules[name] = module
        if (folder := str(path.resolve().parent)) not in sys.path:
            sys.path.append(folder)  # last, so that a neighbour never hides an installed package
        try:
            # Compiled afresh: cached bytecode misses an edit of equal length within the same second.
            exec(compile(path.read_bytes(), module.__file__, "exec"), module.__dict__)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


@dataclass(frozen=True)
class Syntax:
    digest: str
    #: `import a.b` gives "a.b", and `from a import b` gives "a:b". Imports for type checkers alone are left out.
    imports: tuple[str, ...]


def syntax_of(path: Path) -> Syntax:
    """Comments, docstrings and layout count for nothing."""
    return _parsed(path.read_bytes())


@cache
def _parsed(source: bytes) -> Syntax:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # importing it reports the line
        return Syntax(hashlib.sha256(source).hexdigest(), ())
    words, imports = [], []
    for node in _nodes(tree):
        words.append(type(node).__name__ if isinstance(node, ast.AST) else repr(node))
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            imports += [f"{node.module}:{alias.name}" for alias in node.names]
    return Syntax(hashlib.sha256(" ".join(words).encode(errors="backslashreplace")).hexdigest(), tuple(imports))


def _nodes(tree: ast.AST) -> Iterator[object]:
    """Nodes, and the names, lengths and values of their fields. Unlike `ast.dump`, it is the same in every Python."""
    waiting: list[object] = [tree]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, ast.Constant):
            yield repr(node.value)
        elif isinstance(node, ast.AST):
            for name, value in _fields(node):
                waiting += [*value, (name, len(value))] if isinstance(value, list) else [value, name]


def _fields(node: ast.AST) -> Iterator[tuple[str, object]]:
    for name, value in ast.iter_fields(node):
        if name == "body" and isinstance(node, _DOCUMENTED) and ast.get_docstring(node, clean=False) is not None:
            value = value[1:]
        elif name == "body" and isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
            continue
        if value is not None and value != []:
            yield name, value
