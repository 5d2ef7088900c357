"""Methods for a user's data: named in a config, given by import string, or chosen to suit its kind."""

from pathlib import Path
from typing import Any

from goodsim.cli.configs import read_config
from goodsim.planning.config import parse_config, suggestion
from goodsim.planning.overlay import overlaid, shipped_config
from goodsim.support.errors import InputError

#: The similarity that `fit` learns for a given `--classifier`.
LEARNED = {"vectors": "sllc", "strings": "gesl", "trees": "gesl", "series": "dtw", "matrix": "precomputed"}
#: On trees and series, pieces validate as well as those similarities, and no better.
DEFAULT = LEARNED | {"vectors": "landmarks", "strings": "landmarks"}
_ON_ITEMS = ("landmarks", "levenshtein", "gesl", "ngram-logistic", "ngram-pruned", "baseline-majority")
_RIVALS = ("baseline-logistic", "rbf-svm", "nystroem", "boosting", "baseline-majority")
_ON_VECTORS = ("landmarks", "ki", "sllc", "lmnn", "itml", "gaussian", *_RIVALS)
SUITABLE = {
    "vectors": _ON_VECTORS,
    "strings": _ON_ITEMS,
    "trees": _ON_ITEMS,
    "series": ("landmarks", "dtw", "baseline-majority"),
    "matrix": ("precomputed", "svm-clip", "svm-flip", "svm-shift", "baseline-majority"),
}
#: For regression, where nothing learns a similarity from the targets but `landmarks`.
FIXED = LEARNED | {"vectors": "kar-jain", "strings": "levenshtein", "trees": "levenshtein"}
DEFAULT_FOR_NUMBERS = dict.fromkeys(FIXED, "landmarks") | {"matrix": "precomputed"}
SUITABLE_FOR_NUMBERS = {
    "vectors": ("landmarks", "kar-jain", "rbf-svr", "kernel-ridge", "boosting", "ridge", "mean"),
    "strings": ("landmarks", "levenshtein", "ngram-ridge", "mean"),
    "trees": ("landmarks", "levenshtein", "ngram-ridge", "mean"),
    "series": ("landmarks", "dtw", "mean"),
    "matrix": ("precomputed", "mean"),
}
#: The method that `compare` measures the others against.
REFERENCES = ("rbf-svm", "rbf-svr", "ngram-logistic", "ngram-ridge", "svm-clip", "dtw")
# Studies that `compare` wrote hold whole entries under these names, so the shipped config must not define them.
_BASELINES = {"baseline-logistic": "logistic", "baseline-majority": "majority"}
# Edit similarities have full rank, so their map grows with rows × landmarks.
_MOST_LANDMARKS = 2000


def method_entries(names: list[str], kind: str, n_rows: int, configfile: Path | None = None) -> dict[str, Any]:
    """The config entry of each method, set to take this kind of data."""
    config = shipped_config()
    config["methods"] |= {name: config["methods"][shipped] for name, shipped in _BASELINES.items()}
    config = overlaid(config, read_config(configfile)) if configfile else config
    known = parse_config(config).methods
    entries: dict[str, Any] = {}
    for name in names:
        if ":" in name:
            label = name.rpartition(":")[2]
            key, entry = f"own-{label}", {"label": label, "estimator": name}
            if entries.get(key, entry)["estimator"] != name:
                raise InputError(f'--method: two methods are called "{label}". Rename one.')
        elif name not in known:
            raise InputError(f'--method: "{name}" is not defined. {suggestion(name, known)} Or give file.py:Name.')
        elif kind not in known[name].kinds:
            takes = " or ".join(known[name].kinds)
            raise InputError(f'--method: "{name}" takes {takes}, and the data holds {kind}. Try {DEFAULT[kind]}.')
        else:
            key, entry = name, config["methods"][name]
        is_large = kind != "vectors" and n_rows > _MOST_LANDMARKS
        entries[key] = (_with_few_landmarks(entry) if is_large else entry) | {"kinds": [kind]}
    return entries


def slowness_notices(entries: dict[str, Any], kind: str, n_rows: int) -> list[str]:
    edit = ("goodsim:GESL", "goodsim:Levenshtein", "goodsim:StochasticEdit")
    slow = [name for name, entry in entries.items() if entry.get("estimator") in edit]
    if kind == "vectors" or n_rows <= _MOST_LANDMARKS or not slow:
        return []
    return [
        f"{' and '.join(slow)} will take several minutes or more: each point of the grid compares the {n_rows} rows "
        f"with up to {_MOST_LANDMARKS} landmarks, and solves linear programs of that size. "
        "The methods landmarks and ngram-sllc take time in proportion to the rows."
    ]


def _with_few_landmarks(entry: dict[str, Any]) -> dict[str, Any]:
    budget = entry.get("budget")
    rival = {"budget": budget | {"of": _with_few_landmarks(budget["of"])}} if budget else {}
    return entry | {"landmarks": entry.get("landmarks") or _MOST_LANDMARKS} | rival
