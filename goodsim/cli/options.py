"""The options that say how to read a user's data. Each has the name of its key in the config."""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from pydantic import BaseModel, ValidationError

from goodsim.cli.console import notify, progress_bar
from goodsim.data.formats.content import unpacked_name
from goodsim.data.spec import DEFAULT_TASK, TASKS, Columns, Dataset, Reading
from goodsim.support.errors import InputError

if TYPE_CHECKING:
    from goodsim.data.labelled import Labelled
    from goodsim.data.tasks import Task


def _column(help: str, metavar: str = "COLUMN") -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel="Columns")


def _file(help: str, *flags: str) -> Any:
    return typer.Option(*flags, help=help, rich_help_panel="File (found from its content unless set)")


Files = Annotated[list[Path], typer.Argument(help="A table, or one file for each class.", metavar="FILE...")]
Configfile = Annotated[Path | None, typer.Option(help="A config that defines further methods, with their grids.")]
Returns = Annotated[str | None, typer.Option(help="What your function of two items gives: distance or similarity.")]
Metrics = Annotated[
    list[str] | None,
    typer.Option(
        help="A scorer of scikit-learn. Repeatable; the first chooses parameters. "
        "On two classes, balanced_accuracy, f1 and recall also tune a threshold."
    ),
]
ClassWeight = Annotated[
    list[str] | None, typer.Option(help="balanced, or a class's weight in training, as in fraud=10. Repeatable.")
]
_Text, _Texts = str | None, list[str] | None
# Groups of flags, which a command gets from `with_flags`.
FILE = {
    "format": (_Text, _file("csv, tsv, xlsx, parquet, arff, libsvm, fasta, fastq, newick, nexus, lines or ts.")),
    "encoding": (_Text, _file("Such as cp1251 or shift_jis.")),
    "separator": (_Text, _file("The character between cells; \\t for a tab.")),
    "decimal": (_Text, _file("The decimal mark: . or ,")),
    "header": (bool | None, _file("Whether a row names the columns.", "--header/--no-header")),
    "sheet": (_Text, _file("The sheet of a workbook, or the array of a .mat or .npz file.")),
}
COLUMNS = {
    "target": (_Text, _column("The column to predict, by name or position. By default, the last.")),
    "column": (_Text, _column("Learn from this column of strings, trees or series alone.")),
    "notation": (_Text, _column("Of trees: bracket, newick or iupac.", "NAME")),
    "ignore": (_Texts, _column("Leave this column out. Repeat for more.")),
    "categorical": (_Texts, _column("Read this column as categories. Repeat for more.")),
    "numeric": (_Texts, _column("Read this column as numbers. Repeat for more.")),
    "missing": (_Texts, _column("What marks a missing cell, in place of ? and NA. Repeatable.", "TEXT")),
    "match_case": (
        bool,
        typer.Option("--match-case", help="Keep A and a apart in labels and categories.", rich_help_panel="Columns"),
    ),
}
KIND = {
    "kind": (
        _Text,
        _column("vectors, strings, trees, series, matrix or file.py:Name. By default, found from the columns.", "KIND"),
    ),
    "labels": (Path | None, _column("A file with the class of each row, for a matrix or embeddings.", "FILE")),
    "holds": (_Text, _column("FILE is a square matrix of these: distances or similarities.", "WHAT")),
}
LEARNING = {
    "task": (_Text, _column("classification (the default), regression, matching, retrieval or file.py:Name.", "TASK")),
    "positive": (
        _Text,
        _column("The class that recall, f1 and such are about. By default 1, true, yes or the rarer.", "CLASS"),
    ),
    "groups": (_Text, typer.Option(help="Rows that share a value in this column stay on one side.", metavar="COLUMN")),
    "order_by": (
        _Text,
        typer.Option(help="Hold out the latest rows by this column. There is then no certificate.", metavar="COLUMN"),
    ),
    "independent_rows": (
        bool,
        typer.Option("--independent-rows", help="Equal rows are separate observations, and not copies."),
    ),
    "new_classes": (bool, typer.Option("--new-classes", help="For retrieval: test on classes that training lacks.")),
    "among": (Path | None, typer.Option(help="For matching: the list that you will search.", metavar="FILE")),
    "test_file": (
        list[Path] | None,
        typer.Option(help="Test on this file, and train on all of FILE. With a file for each class, repeat it."),
    ),
}


def with_flags(*groups: Mapping[str, tuple[Any, Any]]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command these flags, unless it has one of that name. It finds their values in `context.params`."""

    def extended(command: Callable[..., None]) -> Callable[..., None]:
        own = inspect.signature(command).parameters
        added = [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=False if values is bool else None,
                annotation=Annotated[values, option],
            )
            for group in groups
            for name, (values, option) in group.items()
            if name not in own
        ]

        @wraps(command)
        def called(**given: Any) -> None:
            command(**{name: given[name] for name in own})

        vars(called)["__signature__"] = inspect.Signature([*own.values(), *added])
        return called

    return extended


def task_given(given: Mapping[str, Any]) -> "Task":
    from goodsim.data.tasks import task_named

    if ":" not in (name := given.get("task") or DEFAULT_TASK) and name not in TASKS.shipped:
        raise InputError(f'--task: "{name}" is unknown. Give {", ".join(TASKS.shipped)} or file.py:Name.')
    return task_named(name)


def reading_entry(given: Mapping[str, Any]) -> dict[str, Any]:
    entry = {key: given[key] for key in Reading.model_fields if given.get(key) is not None}
    if entry.get("separator") == "\\t":
        entry["separator"] = "\t"
    _validated(Reading, entry)
    return entry


def dataset_entry(given: Mapping[str, Any], files: list[Path]) -> dict[str, Any]:
    """The config entry that a command's options amount to."""
    sources = [{"path": str(path), **reading_entry(given)} for path in files]
    entry: dict[str, Any] = {"file": sources[0]}
    if len(files) > 1:
        entry = {"files": dict(zip(map(stem, files), sources, strict=True))}
        if len(entry["files"]) < len(files) or given.get("target"):
            raise InputError(
                "Several files are one class each, named by the file. Give distinct names and no --target."
            )
    if test_files := given.get("test_file"):
        entry |= _test_entry(
            given,
            entry,
            [Path(one) for one in test_files] if isinstance(test_files, list | tuple) else [Path(test_files)],
        )
    if split := {key: given[key] for key in ("groups", "order_by", "new_classes") if given.get(key)}:
        entry["split"] = split
    if given.get("holds"):
        entry["kind"] = "matrix"
    entry |= {key: {"path": str(given[key])} for key in ("labels", "among") if given.get(key)}
    for key in (*Columns.model_fields, "kind", "task", "notation", "holds", "positive"):
        if value := given.get(key):
            entry[key] = list(value) if isinstance(value, tuple) else value
    return entry


def sources_in(entry: dict[str, Any]) -> list[dict[str, Any]]:
    """The sources of an entry that `dataset_entry` made."""
    single = [entry[key] for key in ("file", "test_file", "labels", "among") if key in entry]
    return single + [source for key in ("files", "test_files") for source in entry.get(key, {}).values()]


def with_returns(entries: dict[str, Any], returns: str | None) -> dict[str, Any]:
    """The same methods, with those that are bare functions of two items declared as `returns` says."""
    from goodsim.protocol.estimators import compares_two_items

    if returns is None:
        return entries
    if returns not in ("distance", "similarity"):
        raise InputError(f'--returns: "{returns}" is unknown. Give distance or similarity.')
    bare = [name for name, one in entries.items() if not one.get("returns") and compares_two_items(one["estimator"])]
    if not bare:
        raise InputError("--returns goes with a --method that is a function of two items, such as mine.py:apart.")
    return entries | {name: entries[name] | {"returns": returns} for name in bare}


def _test_entry(given: Mapping[str, Any], entry: dict[str, Any], files: list[Path]) -> dict[str, Any]:
    """A test file has the class whose name it shares, as good.te.fa does with good.tr.fa, or else that in its place."""
    sources = [{"path": str(path), **reading_entry(given)} for path in files]
    classes = list(entry.get("files", ()))
    if len(files) != max(len(classes), 1):
        raise InputError(f"--test-file: give as many as there are training files, {max(len(classes), 1)}.")
    if not classes:
        return {"test_file": sources[0]}
    classes = [classes[at] for at in _partners(list(map(stem, files)), classes)]
    notify([f'{path} tests the class "{label}".' for path, label in zip(files, classes, strict=True)])
    return {"test_files": dict(zip(classes, sources, strict=True))}


def _partners(names: list[str], classes: list[str]) -> list[int]:
    """Each name's class: the one that it resembles most, if no other name does as much. The rest pair off in order."""
    likeness = [[_likeness(words, own) for own in _telling_words(classes)] for words in _telling_words(names)]
    found: dict[int, int] = {}
    for name, row in enumerate(likeness):
        at = row.index(best := max(row))
        if best and row.count(best) == 1 == sum(other[at] >= best for other in likeness):
            found[name] = at
    rest = (at for at in range(len(classes)) if at not in found.values())
    return [found[name] if name in found else next(rest) for name in range(len(names))]


def _likeness(words: frozenset[str], others: frozenset[str]) -> tuple[bool, int, int] | tuple[()]:
    """Equal sets come first, then shared words, and then shortened ones, as pos is of positive."""
    pairs = (sorted((one, other), key=len) for one in words for other in others)
    n_shortened = sum(len(short) > 2 and short.isalpha() and long.startswith(short) for short, long in pairs)
    likeness = words == others, len(words & others), n_shortened
    return likeness if any(likeness) else ()


def _telling_words(names: list[str]) -> list[frozenset[str]]:
    words = [frozenset(re.findall(r"[^\W_]+", name.casefold())) for name in names]
    return [one - frozenset.intersection(*words) for one in words]


def read_data(entry: dict[str, Any]) -> "Labelled":
    from goodsim.data.labelled import read_labelled

    dataset = _validated(Dataset, entry)
    with progress_bar("Reading", None):
        data = read_labelled(
            dataset, {role: Path(one.path) for role, one in dataset.sources.items()}, entry.get("kind")
        )
    notify(data.notices)
    return data


def stem(path: Path) -> str:
    return unpacked_name(path).stem


def _validated(model: type[BaseModel], entry: dict[str, Any]) -> Any:
    try:
        return model.model_validate(entry)
    except ValidationError as error:
        fault = error.errors()[0]
        if not fault["loc"]:
            raise InputError(f"The options: {fault['msg'].removeprefix('Value error, ')}. See --help.") from None
        option = "".join(f"--{key}" for key in fault["loc"][-1:])
        raise InputError(f"{option}: {fault['msg']} (found {fault['input']!r:.60}). See --help.") from None
