"""The notices that account for a file's rows: what the file was taken for, and which rows were passed over."""

from collections.abc import Sequence
from itertools import groupby

from goodsim.data.formats.table import Table, quoted

_FORMAT_NAMES = {
    "xlsx": "an Excel sheet",
    "parquet": "Parquet",
    "newick": "Newick",
    "lines": "one item a line",
    "ts": "a .ts file",
    "relational": "relational ARFF",
    "npy": "a NumPy array",
    "npz": "a NumPy archive",
    "mat": "a MATLAB file",
}
_DELIMITED_NAMES = {",": "CSV", "\t": "TSV"}
_MOST_PATHS = 3


def read_as(tables: Sequence[Table], kind: str, labels: Sequence[object] = ()) -> str:
    paths = ", ".join(str(table.path) for table in tables[:_MOST_PATHS])
    if len(tables) > _MOST_PATHS:
        paths += f" and {len(tables) - _MOST_PATHS} more"
    formats = " and ".join(dict.fromkeys(map(_format_name, tables)))
    rows = _counted(sum(map(len, tables)), "row", "rows")
    classes = f" in {_counted(len(labels), 'class', 'classes')}" if labels else ""
    return f"{paths}: read as {formats}, {rows} of {kind}{classes}."


def blank_rows(table: Table, most: int | None = None) -> list[str]:
    """A notice that names the rows that were passed over, if there are any. `most` limits the runs of rows named."""
    if not table.passed_over:
        return []
    runs = [[line for _, line in run] for _, run in groupby(enumerate(table.passed_over), lambda at: at[1] - at[0])]
    named = [f"{run[0]} to {run[-1]}" if len(run) > 5 else ", ".join(map(str, run)) for run in runs[:most]]
    reason = "are blank or repeat the header" if table.format in ("csv", "xlsx") else "are blank"
    return [
        f"{table.path}: passed over {len(table.passed_over)} {table.unit}(s) that {reason}: "
        f"{', '.join(named)}{' and more' * (len(named) < len(runs))}."
    ]


def _format_name(table: Table) -> str:
    if table.separator:
        name = _DELIMITED_NAMES.get(table.separator, f"CSV with {quoted(table.separator)} between cells")
    else:
        name = _FORMAT_NAMES.get(table.format, table.format.upper())
    return f"{name} (packed with {table.packing})" if table.packing else name


def _counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"
