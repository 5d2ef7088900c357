"""How a config describes a data set: its files, its loader and its split policy."""

from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, Self, TypeAlias
from urllib.parse import urlparse

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveFloat,
    PositiveInt,
    SerializerFunctionWrapHandler,
    StringConstraints,
    model_serializer,
    model_validator,
)

from goodsim.support.model import Parameters, Strict
from goodsim.support.parts import Parts

#: In the order in which they are asked whether they recognise some data.
KINDS = Parts(
    "kind of data",
    {
        "vectors": "goodsim.data.kinds.vectors:Vectors",
        "trees": "goodsim.data.kinds.trees:Trees",
        "series": "goodsim.data.kinds.series:Series",
        "strings": "goodsim.data.kinds.strings:Strings",
        "matrix": "goodsim.data.kinds.matrix:Matrix",
        "objects": "goodsim.data.kinds.base:Kind",
    },
)
TASKS = Parts(
    "task",
    {
        "classification": "goodsim.data.tasks.classification:Classification",
        "regression": "goodsim.data.tasks.regression:Regression",
        "matching": "goodsim.data.tasks.matching:Matching",
        "retrieval": "goodsim.data.tasks.retrieval:Retrieval",
    },
)
DEFAULT_TASK = "classification"

KindName = Annotated[str, AfterValidator(KINDS.checked)]
Folds = Annotated[int, Field(ge=2)]
ImportString = Annotated[str, StringConstraints(pattern=r"^.+:[^\W\d]\w*$")]
Size: TypeAlias = PositiveInt | Annotated[float, Field(gt=0, lt=1)]
Notation: TypeAlias = Literal["auto", "bracket", "newick", "iupac"]
Holds: TypeAlias = Literal["distances", "similarities"]
Format: TypeAlias = Literal[
    "csv", "tsv", "xlsx", "parquet", "arff", "libsvm", "fasta", "fastq", "newick", "nexus", "lines", "ts"
]
# YAML makes a number of a name such as 11.
Text = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) in (int, float) else value)]
Texts = Annotated[list[Text], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]


class Reading(Strict):
    """How to read a file. What is left out is found from its name and content."""

    format: Format | None = None
    encoding: str | None = None
    separator: Annotated[str, StringConstraints(pattern=r'^[^"\r\n]$')] | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    sheet: Text | None = None


class Columns(Strict):
    """Which columns to learn from, by name or by position from 1. The class is the last, unless `target` is set."""

    target: Text | None = None
    column: Text | None = None
    ignore: Texts = []
    categorical: Texts = []
    numeric: Texts = []
    missing: Texts | None = None
    match_case: bool = False
    #: As in the papers: a gap is only filled, no category is pooled, and a date is just a number.
    plain_columns: bool = False


class Shape(Strict):
    """What a file must hold, where no digest is known. `classes` is their number, or their sizes in any order."""

    rows: PositiveInt
    features: PositiveInt
    classes: PositiveInt | list[PositiveInt]


class Source(Reading):
    """One file: on this machine (`path`), at a `url`, or on OpenML. `name` is its place in a mirror."""

    path: str | None = None
    url: Annotated[str, StringConstraints(pattern=r"^https?://")] | None = None
    openml: PositiveInt | None = None
    name: str | None = None
    sha256: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")] | None = None
    shape: Shape | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        if isinstance(value, str):
            return {"url" if value.startswith(("http://", "https://")) else "path": value}
        return value

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if sum(origin is not None for origin in (self.path, self.url, self.openml)) != 1:
            raise ValueError("give exactly one of path, url and openml")
        return self

    @property
    def mirror_name(self) -> str:
        if self.name:
            return self.name
        return (
            f"openml/{self.openml}.arff" if self.openml else PurePosixPath(urlparse(self.url or "").path).name or "data"
        )


def roles_beside(path: Path) -> Path:
    """Where OpenML's word on a file's target and ignored columns is kept, since ARFF has no place for it."""
    return path.with_name(f"{path.name}.roles.json")


class Downloads(Strict):
    timeout: PositiveFloat = 60
    attempts: PositiveInt = 5
    openml_server: str = "https://www.openml.org/api/v1/xml"


class SplitPolicy(Strict):
    """Sizes are numbers of rows, or shares. See docs/config.md."""

    train: Size | None = None
    test: Size | None = None
    validation: Size = 0.3
    similarity: Size | None = None
    repeats: PositiveInt | None = None
    #: What equal rows are. With neither, each model is tested under both readings, and the worse result leads.
    independent_rows: bool = False
    keep_duplicates_together: bool = False
    groups: Text | None = None
    #: A column of dates or numbers. The latest rows are the test rows.
    order_by: Text | None = None
    #: Each class goes whole to one side, so that the test is of classes that training never saw.
    new_classes: bool = False
    stratify: bool = False
    folds: Folds | None = None
    inner_folds: Folds | None = None
    splitter: ImportString | None = None
    params: Parameters = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_one_way_to_split(self) -> Self:
        if self.independent_rows and self.keep_duplicates_together:
            raise ValueError("give independent_rows or keep_duplicates_together, not both")
        if self.folds and self.splitter:
            raise ValueError("give folds or splitter, not both")
        if (self.folds or self.splitter) and (self.train or self.test):
            raise ValueError("folds and splitter choose the test rows, so leave train and test out")
        if self.order_by and (self.folds or self.splitter or self.groups or self.stratify):
            raise ValueError("order_by chooses the test rows, so leave folds, splitter, groups and stratify out")
        if self.new_classes and (self.stratify or self.order_by):
            raise ValueError("new_classes holds whole classes out, so leave stratify and order_by out")
        if self.params and not self.splitter:
            raise ValueError("params go with splitter")
        if self.inner_folds and self.similarity:
            raise ValueError("with similarity, the validation rows are set aside, so leave inner_folds out")
        return self


def _one_or_several(value: Any) -> Any:
    """Validated ahead of the union, which would report a fault once for each of its forms."""
    return (
        [Source.model_validate(one) for one in value or [{}]]
        if isinstance(value, list)
        else Source.model_validate(value)
    )


Sources = Annotated[Source | list[Source], BeforeValidator(_one_or_several)]


def _by_role(files: dict[str, Any] | None, prefix: str = "") -> list[tuple[str, str, Source]]:
    """Each source of `files` or `test_files`, after its key there and its name among all the data set's sources."""
    return [
        (key, f"{prefix}{key}#{number}" if number else prefix + key, source)
        for key, sources in (files or {}).items()
        for number, source in enumerate(sources if isinstance(sources, list) else [sources])
    ]


class Dataset(Columns):
    """Rows from a table (`file`), from a function (`load`), or from one file for each class (`files` alone)."""

    label: str | None = None
    kind: KindName = "vectors"
    task: Annotated[str, AfterValidator(TASKS.checked)] = DEFAULT_TASK
    notation: Notation = "auto"
    file: Source | None = None
    test_file: Source | None = None
    load: ImportString | None = None
    files: dict[Text, Sources] = Field(default_factory=dict)
    test_files: Annotated[dict[Text, Sources], Field(min_length=1)] | None = None
    labels: Source | None = None
    #: Further items for the queries of pairs to search among.
    among: Source | None = None
    holds: Holds | None = None
    positive: str | bool | int | float | None = None
    params: Parameters = Field(default_factory=dict)
    split: SplitPolicy = SplitPolicy()
    plot_map: bool = False
    compare_with: str | None = None
    note: str | None = None

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if (self.file is None) == (self.load is None and not self.files):
            raise ValueError("give exactly one of file, load, and files with one file for each class")
        if not self.file and (self.test_file or self.target):
            raise ValueError("test_file and target go with file; files takes test_files")
        if self.test_files and self.file:
            raise ValueError("test_files goes with files; file takes test_file")
        if not self.load and (unknown := [label for label in self.test_files or () if label not in self.files]):
            raise ValueError(f'test_files has the class "{unknown[0]}", which files lacks')
        if self.load and any(
            isinstance(one, list) for one in (*self.files.values(), *(self.test_files or {}).values())
        ):
            raise ValueError("with load, each name in files and test_files takes one source")
        if self.load and (chosen := [key for key in Columns.model_fields if getattr(self, key)]):
            raise ValueError(f"{chosen[0]} goes with file, not with load")
        if self.among and not self.file:
            raise ValueError("among goes with file; a function adds to the list with pairs whose query is None")
        if self.split.new_classes and self.has_given_test:
            raise ValueError("test_file is the test set, so leave split.new_classes out")
        if self.params and not self.load:
            raise ValueError("params go with load")
        if not self.load and len(self.files) == 1:
            raise ValueError("without load, files needs one file for each of two classes or more")
        if self.split.order_by and (self.load or self.has_given_test or self.holds):
            raise ValueError("order_by names a column of a table, and goes with neither load, a test file nor a matrix")
        if self.has_given_test and (self.split.test or self.split.folds or self.split.splitter):
            raise ValueError("test_file is the test set, so leave split.test, folds and splitter out")
        return self

    @model_validator(mode="after")
    def _is_a_whole_matrix(self) -> Self:
        if self.kind != "matrix":
            if self.holds:
                raise ValueError("holds goes with kind: matrix")
            if self.labels and (self.has_given_test or not self.file):
                raise ValueError("labels go with one file, and with no test file")
        elif not self.holds:
            raise ValueError("say what the matrix holds: set holds to distances or similarities")
        elif self.has_given_test or not (self.file or self.load) or (self.labels and not self.file):
            raise ValueError("a matrix is one square file with its labels, or comes from load, and has no test file")
        elif self.split.similarity:
            raise ValueError("a matrix has no similarity to learn, so leave split.similarity out")
        return self

    @model_serializer(mode="wrap")
    def _without_unstated_task(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """So that a job, which gets the data set as JSON, still knows whether the user named the task."""
        return {key: value for key, value in dump(self).items() if key != "task" or key in self.model_fields_set}

    @property
    def has_given_test(self) -> bool:
        return bool(self.test_file or self.test_files)

    @property
    def named_columns(self) -> list[str]:
        return [name for name in (self.target, self.column, self.split.groups, self.split.order_by) if name]

    @property
    def training_roles(self) -> list[tuple[str, str, Source]]:
        return _by_role(self.files)

    @property
    def test_roles(self) -> list[tuple[str, str, Source]]:
        return _by_role(self.test_files, "test_files.")

    @property
    def sources(self) -> dict[str, Source]:
        named = {"file": self.file, "test_file": self.test_file, "labels": self.labels, "among": self.among}
        named |= {role: source for _, role, source in (*self.training_roles, *self.test_roles)}
        return {role: source for role, source in named.items() if source}

    @property
    def loader(self) -> str:
        """By import string, so that the readers of files are no part of a function's digest."""
        return f"goodsim.data.{'from_function' if self.load else 'labelled'}:load"

    def n_splits(self, wanted: int) -> int:
        return min(wanted, self.split.repeats or (1 if self.has_given_test or self.split.order_by else wanted))
