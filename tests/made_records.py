"""Records with chosen scores, for the tests of reports, and edits such as a person makes to them."""

import csv
import io
import json

from goodsim.protocol.records import write_results
from goodsim.report.results import Results
from goodsim.report.tables.writing import all_tables

SHIPPED = {"rbf-svm": "goodsim.classifiers.svm:RbfSVM", "majority": "sklearn.dummy:DummyClassifier"}
CELLS = [
    "",
    " ",
    "x",
    "-1",
    "0",
    "1.5",
    "96,5",
    "95%",
    "1e400",
    "nan",
    "NA",
    "TRUE",
    "main",
    "failed",
    "{",
    "[]",
    "a/b",
]
VALUES = [None, "", "x", -1, 0, 2, 1.5, True, [], {}, ["x"], [[1]], {"x": 1}]


def rows_of(method, accuracies, **columns):
    """A row for each accuracy. A list gives a column's value on each."""
    usual = {
        "dataset": "toy", "method": method, "classifier": "linear", "setting": "main", "n_train": 70, "n_test": 30,
        "n_landmarks": 5, "kernel_evaluations": 5, "status": "ok", "parameters": {}, "seconds": 1.0,
    }  # fmt: skip
    return [
        usual
        | {"seed": seed, "accuracy": accuracy}
        | {name: value[seed] if isinstance(value, list) else value for name, value in columns.items()}
        for seed, accuracy in enumerate(accuracies)
    ]


def store(folder, rows, dataset=None, method=None, **manifest):
    datasets = {row["dataset"]: {"kind": "vectors"} | (dataset or {}) for row in rows}
    methods = {
        row["method"]: {"estimator": SHIPPED.get(row["method"], "mine.py:Mine")} | (method or {}) for row in rows
    }
    write_results(folder, rows, {"experiment": "e", "datasets": datasets, "methods": methods, "studies": {}} | manifest)
    return Results.read(folder)


def tables_of(results):
    return {table.name: table for table in all_tables(results)}


def sheet(table):
    return {row["Method"]: row for row in csv.DictReader(io.StringIO(table.csv()))}


def mutate(path, rng):
    data = path.read_bytes()
    if rng.random() < 0.2:
        place = rng.randrange(len(data))
        typed = rng.choice([b"", b",", b'"', b"\n", b"\xe9", b"9"])
        path.write_bytes(data[:place] + typed + data[place + rng.randrange(3) :])
    else:
        edit = _edited_sheet if path.suffix == ".csv" else _edited_json
        path.write_text(edit(data.decode(), rng), encoding="utf-8")


def _edited_sheet(text, rng):
    rows, edited = list(csv.reader(io.StringIO(text))), io.StringIO()
    column, how = rng.randrange(len(rows[0])), rng.random()
    cell = rng.choice([*CELLS, rng.choice(rows)[column]])
    for row in rows if how < 0.1 else rows[1:] if how < 0.3 else [rng.choice(rows)]:
        row[column : column + 1] = [] if how < 0.1 else [cell]
    csv.writer(edited, lineterminator="\n").writerows(rows)
    return edited.getvalue()


def _edited_json(text, rng):
    whole = inner = json.loads(text)
    while True:
        keys = list(inner) if isinstance(inner, dict) else range(len(inner))
        nested = [key for key in keys if isinstance(inner[key], dict | list) and inner[key]]
        if not nested or rng.random() < 0.3:
            break
        inner = inner[rng.choice(nested)]
    if rng.random() < 0.3:
        del inner[rng.choice(keys)]
    else:
        inner[rng.choice(keys)] = rng.choice(VALUES)
    return json.dumps(whole)
