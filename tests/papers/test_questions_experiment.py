"""The studies of `questions` on toy data, stored, read back and drawn as tables."""

import numpy as np
import pytest
from problems import blobs
from shipped import CONFIG

from goodsim.data.examples import Examples
from goodsim.data.spec import Dataset
from goodsim.papers.loaders.views import side_by_side
from goodsim.planning.jobs import DataJob, StudyJob
from goodsim.planning.running import study_seed
from goodsim.protocol.records import write_results
from goodsim.protocol.studies import Study
from goodsim.report.results import Results
from goodsim.report.tables.writing import all_tables
from goodsim.support.errors import InputError

DATASET = Dataset(load="goodsim.papers.loaders.builtin:rings", split={"test": 40, "validation": 20, "similarity": 30})
X, Y = blobs(0, n=130, gap=8)
STUDIES = {
    "condensed": Study(kind="condensing", dataset="toy"),
    "planted": Study(kind="planted-clusters"),
    "real": Study(kind="clusterings", dataset="toy", params=CONFIG.studies["clusterings-segment"].params),
    "views": Study(kind="two-views", dataset="toy", params={"views": {"wide": X.shape[1], "narrow": 2}}),
}


def run(name, rows):
    data = DataJob(name="toy", dataset=DATASET, paths={}, markers=[], code_digest="")
    vars(data)["examples"] = Examples(rows, Y)
    study = STUDIES[name]
    return list(
        study_seed(StudyJob(name=name, study=study, data=study.dataset and data, solver="fast", code_digest=""), 0)
    )


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder, second = tmp_path_factory.mktemp("questions"), np.random.default_rng(1).normal(size=(len(Y), 2))
    both = np.hstack([X, second + 6 * (Y[:, None] == Y[0])])
    manifest = {
        "experiment": "questions",
        "datasets": {"toy": DATASET.model_dump(mode="json")},
        "methods": {},
        "studies": {name: study.model_dump(mode="json") for name, study in STUDIES.items()},
    }
    write_results(folder, [record for name in STUDIES for record in run(name, both)], manifest)
    made = all_tables(Results.read(folder))
    return {table.name: [dict(zip(table.header, row, strict=True)) for row in table.rows] for table in made}


def test_each_planted_similarity_has_its_property_and_lacks_the_next(tables):
    columns = ("Cut, average %", "Unseparated %", "Best pruning, single %", "Best pruning, average %", "Unattracted %")
    assert [[float(row[name]) > 0 for name in columns] for row in tables["planted-clusters"]] == [
        [False, False, False, False, False],
        [True, False, False, False, False],
        [False, True, True, False, False],
        [True, True, True, True, False],
    ]
    assert [row["Stable runs"] for row in tables["planted-clusters"]] == ["1", "1", "1", "0"]


def test_the_other_tables_on_separate_classes(tables):
    (row,) = tables["condensing"]
    assert float(row["Error %"]) < float(row["Bound %"]) < float(row["Baseline error %"])
    assert (row["Rows"], row["Kept"]) == ("81", "2")
    assert [float(row["Best pruning, average %"]) < 5 for row in tables["clusterings"]] == [True] * 3
    shapes = [row["Shape of A"].split(" × ") for row in tables["two-views"]]
    assert [rows == columns for rows, columns in shapes] == [True, False, False, True]
    assert min(float(row[name]) for row in tables["two-views"] for name in ("Accuracy %", "Retrieval %")) > 90


def test_views_must_agree(tmp_path):
    with pytest.raises(InputError, match="must add up"):
        run("views", X)
    for name, text in {"a": "u,c\n.5,p\n.7,q\n", "b": "v,c\n.1,p\n.2,q\n", "c": "v,c\n.2,q\n.1,p\n"}.items():
        (tmp_path / f"{name}.csv").write_text(text)
    assert side_by_side(tmp_path / "a.csv", tmp_path / "b.csv")[0].tolist() == [[0.5, 0.1], [0.7, 0.2]]
    with pytest.raises(InputError, match="same order"):
        side_by_side(tmp_path / "a.csv", tmp_path / "c.csv")
