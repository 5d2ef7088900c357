"""Methods for a user's data: named in a config, given by import string, or chosen to suit its kind."""

from pathlib import Path
from typing import Any

from goodsim.cli.configs import merged, read_config, shipped_config
from goodsim.experiment.config import parse_config, suggestion
from goodsim.support.errors import InputError

LEARNED = {"vectors": "sllc", "strings": "gesl", "trees": "gesl"}
_ON_ITEMS = ("levenshtein", "gesl", "ngram-logistic", "baseline-majority")
SUITABLE = {
    "vectors": ("ki", "sllc", "lmnn", "itml", "baseline-logistic", "rbf-svm", "baseline-majority"),
    "strings": _ON_ITEMS,
    "trees": _ON_ITEMS,
}
# Features reach a method within [−1/d, 1/d], so a linear model needs a large C.
_BASELINES = {
    "baseline-logistic": {
        "label": "Logistic regression",
        "estimator": "sklearn.linear_model:LogisticRegression",
        "params": {"max_iter": 5000},
        "grid": {"C": [1, 10, 100, 1000, 10000, 100000]},
    },
    "baseline-majority": {
        "label": "Largest class",
        "estimator": "sklearn.dummy:DummyClassifier",
        "kinds": ["vectors", "strings", "trees"],
    },
}
# Edit similarities have full rank, so their map grows with rows × landmarks.
_MOST_LANDMARKS = 2000


def method_entries(names: list[str], kind: str, n_rows: int, configfile: Path | None = None) -> dict[str, Any]:
    """The config entry of each method, set to take this kind of data."""
    config = merged(shipped_config(), {"methods": _BASELINES})
    config = merged(config, read_config(configfile)) if configfile else config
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
            raise InputError(f'--method: "{name}" takes {takes}, and the data holds {kind}. Try {LEARNED[kind]}.')
        else:
            key, entry = name, config["methods"][name]
        few_landmarks = {"landmarks": _MOST_LANDMARKS} if kind != "vectors" and n_rows > _MOST_LANDMARKS else {}
        entries[key] = entry | {"kinds": [kind]} | (few_landmarks if not entry.get("landmarks") else {})
    return entries
