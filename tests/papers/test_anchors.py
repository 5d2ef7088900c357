import pytest
from made_records import rows_of, store

from goodsim.papers.published.report import anchors_table

METRICS = {"accuracy": {"label": "Accuracy", "is_share": True}, "roc_auc": {"label": "ROC AUC", "is_share": True}}


def table(folder, compare_with, n_splits=1):
    rows = [
        *rows_of("lucky", [0.9] * n_splits, roc_auc=0.99, validation_score=0.7),
        *rows_of("sound", [0.8] * n_splits, roc_auc=0.95, validation_score=0.6),
        *rows_of("sound", [0.7] * n_splits, roc_auc=0.91, validation_score=0.8, classifier="knn"),
    ]
    results = store(folder, rows, {"compare_with": compare_with}, metrics=METRICS, lead_with={"toy": "roc_auc"})
    return [row[1:] for found in anchors_table(results) for row in found.rows]


def test_published_figures_stand_under_their_metric_and_validation_alone_picks_ours(tmp_path):
    lucky, sound, krein, scanner = table(tmp_path, "peptides")
    assert lucky == ["lucky", "this run", "70.00", "90.00", "99.00", "5", ""]
    assert sound == ["sound", "this run", "80.00", "70.00", "91.00", "5", "best on validation"]
    assert krein[:5] == ["Krein SVM", "Redshaw et al. (2023)", "", "", "96.70"]
    assert scanner[3:5] == ["91.01", ""]


def test_no_method_is_picked_across_splits(tmp_path):
    assert not any("best on validation" in row for row in table(tmp_path, "peptides", n_splits=2))


@pytest.mark.parametrize("compare_with", [None, "breast"])
def test_other_data_sets_get_no_table(tmp_path, compare_with):
    assert table(tmp_path, compare_with) == []
