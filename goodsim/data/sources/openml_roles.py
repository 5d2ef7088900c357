"""Apply OpenML's word on which column is the target, and which are not for learning."""

import csv
import json

from goodsim.data.formats.table import Table, listed
from goodsim.data.spec import Dataset, roles_beside
from goodsim.support.errors import InputError


def with_openml_roles(dataset: Dataset, table: Table) -> Dataset:
    if not (stored := roles_beside(table.path)).is_file():
        return dataset
    try:
        roles = json.loads(stored.read_bytes())
        entries = [(entry or "").strip() for entry in (roles["target"], *roles["ignore"])]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            f"{stored}: it is damaged. Remove it and {table.path.name}, so that both are fetched again."
        ) from None
    targets, *marked = (_names(entry, table) for entry in entries)
    if len(targets) > 1 and not dataset.target:
        raise InputError(f"{table.path}: OpenML gives it several targets, {listed(targets)}. Set target to one.")
    target = dataset.target or next(iter(targets), None)
    kept = [table.column(name) for name in (target, dataset.column, *dataset.numeric, *dataset.categorical) if name]
    kept += [table.column(dataset.split.groups)] if dataset.split.groups else []
    ignore = list(dataset.ignore)
    for names, role in (
        ([name for entry in marked for name in entry], "an id or as not for learning"),
        (targets if len(targets) > 1 else [], "a target too"),
    ):
        if spare := [name for name in names if (found := table.find(name)) and all(found is not one for one in kept)]:
            table.notify(f"left out {listed(spare)}, which OpenML marks as {role}.")
            ignore += spare
    return dataset.model_copy(update={"target": target, "ignore": list(dict.fromkeys(ignore))})


def _names(entry: str, table: Table) -> list[str]:
    """OpenML joins names with commas, sometimes in quotes. A column's own name may hold a comma too."""
    if entry and table.find(entry):
        return [entry]
    return [name.strip() for row in csv.reader(entry.splitlines(), skipinitialspace=True) for name in row if name]
