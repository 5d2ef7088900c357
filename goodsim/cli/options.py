"""The options that say how to read a user's data. Each has the name of its key in the config."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from pydantic import BaseModel, ValidationError

from goodsim.cli.console import notify, progress_bar
from goodsim.data.formats.content import unpacked_name
from goodsim.data.spec import TASKS, Columns, Dataset, Reading
from goodsim.support.errors import InputError

if TYPE_CHECKING:
    from goodsim.data.labelled import Labelled


def _column(help: str, metavar: str = "COLUMN") -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel="Columns")


def _file(help: str, *flags: str) -> Any:
    return typer.Option(*flags, help=help, rich_help_panel="File (found from its content unless set)")


Files = Annotated[list[Path], typer.Argument(help="A table, or one file for each class.", metavar="FILE...")]
Target = Annotated[str | None, _column("The column to predict, by name or position. By default, the last.")]
Task = Annotated[str | None, _column("classification (the default), or regression to predict numbers.", "TASK")]
Positive = Annotated[
    str | None, _column("The class that recall, f1 and such are about. By default 1, true, yes or the rarer.", "CLASS")
]
Column = Annotated[str | None, _column("Learn from this column of strings, trees or series alone.")]
Kind = Annotated[
    str | None, _column("vectors, strings, trees, series or matrix. By default, found from the columns.", "KIND")
]
Notation = Annotated[str | None, _column("Of trees: bracket, newick or iupac.", "NAME")]
Ignore = Annotated[list[str] | None, _column("Leave this column out. Repeat for more.")]
Categorical = Annotated[list[str] | None, _column("Read this column as categories. Repeat for more.")]
Numeric = Annotated[list[str] | None, _column("Read this column as numbers. Repeat for more.")]
Missing = Annotated[list[str] | None, _column("What marks a missing cell, in place of ? and NA. Repeatable.", "TEXT")]
MatchCase = Annotated[
    bool, typer.Option("--match-case", help="Keep A and a apart in labels and categories.", rich_help_panel="Columns")
]
Format = Annotated[
    str | None, _file("csv, tsv, xlsx, parquet, arff, libsvm, fasta, fastq, newick, nexus, lines or ts.")
]
Encoding = Annotated[str | None, _file("Such as cp1251 or shift_jis.")]
Separator = Annotated[str | None, _file("The character between cells; \\t for a tab.")]
Decimal = Annotated[str | None, _file("The decimal mark: . or ,")]
Header = Annotated[bool | None, _file("Whether a row names the columns.", "--header/--no-header")]
Sheet = Annotated[str | None, _file("The sheet of a workbook, or the array of a .mat or .npz file.")]
Configfile = Annotated[Path | None, typer.Option(help="A config that defines further methods, with their grids.")]
Groups = Annotated[
    str | None, typer.Option(help="Rows that share a value in this column stay on one side.", metavar="COLUMN")
]
IndependentRows = Annotated[
    bool, typer.Option("--independent-rows", help="Equal rows are separate observations, and not copies.")
]
Labels = Annotated[Path | None, _column("The file of a matrix's classes, one for each row.", "FILE")]
Holds = Annotated[str | None, _column("FILE is a square matrix of these: distances or similarities.", "WHAT")]
TestFile = Annotated[
    list[Path] | None,
    typer.Option(help="Test on this file, and train on all of FILE. With a file for each class, repeat it for each."),
]
Returns = Annotated[str | None, typer.Option(help="What your function of two items gives: distance or similarity.")]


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
    if given.get("labels") or given.get("holds"):
        entry["kind"] = "matrix"
    if given.get("labels"):
        entry["labels"] = {"path": str(given["labels"])}
    if given.get("task") not in (None, *TASKS.shipped):
        raise InputError(f'--task: "{given["task"]}" is unknown. Give classification or regression.')
    for key in (*Columns.model_fields, "kind", "task", "notation", "holds", "positive"):
        if value := given.get(key):
            entry[key] = list(value) if isinstance(value, tuple) else value
    return entry


def sources_in(entry: dict[str, Any]) -> list[dict[str, Any]]:
    """The sources of an entry that `dataset_entry` made."""
    single = [entry[key] for key in ("file", "test_file", "labels") if key in entry]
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
