"""Methods for a user's data: named in a config, given by import string, or chosen to suit its kind."""

import re
from pathlib import Path
from typing import Any

from goodsim.cli.configs import read_config
from goodsim.data.examples import Examples
from goodsim.data.formats.table import quoted
from goodsim.data.kinds import kind_named
from goodsim.data.tasks.classification import class_called
from goodsim.planning.config import parse_config, suggestion
from goodsim.planning.overlay import overlaid, shipped_config
from goodsim.protocol.estimators import takes_class_weight
from goodsim.protocol.method import Method
from goodsim.support.errors import InputError

_WEIGHT = re.compile(r"(.+)[=:]\s*(\d*\.?\d+(?:[eE][-+]?\d{1,2})?)")


def method_entries(
    names: list[str], kind: str, n_rows: int, configfile: Path | None = None, usual: str | None = None
) -> dict[str, Any]:
    """The config entry of each method, set to take this kind of data. An error suggests the `usual` one."""
    config = overlaid(shipped_config(), read_config(configfile)) if configfile else shipped_config()
    if configfile:
        parse_config(config)
    known = config["methods"]
    reader, entries = kind_named(kind), dict[str, Any]()
    # A user's kind is unknown to the config's entries, so it vouches for those that it names.
    vouched = [name for one in reader.methods.values() for name in (one.default, one.similarity, *one.compared)]
    vouched += reader.for_clusters
    for name in names:
        if ":" in name:
            label = name.rpartition(":")[2]
            key, entry = f"own-{label}", {"label": label, "estimator": name}
            if entries.get(key, entry)["estimator"] != name:
                raise InputError(f'--method: two methods are called "{label}". Rename one.')
        elif name not in known:
            raise InputError(f'--method: "{name}" is not defined. {suggestion(name, known)} Or give file.py:Name.')
        elif kind not in (takes := Method.model_validate(known[name]).kinds) and name not in vouched:
            way_out = f"Try {usual or vouched[0]}." if vouched else "Give file.py:Name."
            kinds = " or ".join(takes)
            raise InputError(f'--method: "{name}" takes {kinds}, and the data holds {kind}. {way_out}')
        else:
            key, entry = name, known[name]
        most = _most_landmarks(kind, n_rows)
        entries[key] = (_with_few_landmarks(entry, most) if most else entry) | {"kinds": [kind]}
    return entries


def class_weight_given(texts: list[str] | None, data: Examples) -> str | dict[str, float] | None:
    """What `--class-weight` amounts to in a config."""
    if not texts:
        return None
    data.task.require_classes(f"--class-weight: {data.task} has no classes to weigh. Leave it out.")
    if [text.strip().lower() for text in texts] == ["balanced"]:
        return "balanced"
    classes = data.task.classes(data.y)
    weights = dict.fromkeys(map(str, classes), 1.0)
    for text in texts:
        # A label may itself hold a comma or an equals sign, as ">=50,000" does.
        for part in [text] if text.rpartition("=")[0] in weights else text.split(","):
            if not (found := _WEIGHT.fullmatch(part.strip())) or not float(found[2]):
                raise InputError(f"--class-weight: {quoted(text)} is unclear. Give balanced, or CLASS=WEIGHT above 0.")
            weights[str(class_called("--class-weight", found[1].strip(), classes))] = float(found[2])
    return weights


def with_class_weight(entry: dict[str, Any], weights: Any) -> dict[str, Any]:
    """The same method with these weights, if it takes any. So too the rival that sets its budget."""
    if not weights or not takes_class_weight(Method.model_validate(entry)):
        return entry
    budget = entry.get("budget")
    rival = {"budget": budget | {"of": with_class_weight(budget["of"], weights)}} if budget else {}
    return entry | {"class_weight": weights} | rival


def slowness_notices(entries: dict[str, Any], data: Examples) -> list[str]:
    kind, n_rows = data.kind.name, len(data.y)
    edit = ("goodsim:GESL", "goodsim:Levenshtein", "goodsim:StochasticEdit")
    slow = [name for name, entry in entries.items() if entry.get("estimator") in edit]
    if not slow or data.task.searches or not (most := _most_landmarks(kind, n_rows)):
        return []
    return [
        f"{' and '.join(slow)} will take several minutes or more: each point of the grid compares the {n_rows} rows "
        f"with up to {most} landmarks, and solves linear programs of that size. "
        "The methods landmarks and ngram-sllc take time in proportion to the rows."
    ]


def _most_landmarks(kind: str, n_rows: int) -> int | None:
    """The kind's limit, if so many rows are past it."""
    return most if (most := kind_named(kind).most_landmarks) and n_rows > most else None


def _with_few_landmarks(entry: dict[str, Any], most: int) -> dict[str, Any]:
    budget = entry.get("budget")
    rival = {"budget": budget | {"of": _with_few_landmarks(budget["of"], most)}} if budget else {}
    return entry | {"landmarks": entry.get("landmarks") or most} | rival
