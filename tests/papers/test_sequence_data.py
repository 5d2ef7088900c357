"""The real data of `sequences`, against the counts that its sources state."""

from collections import Counter

import pytest
from shipped import CONFIG

from goodsim.data.examples import load
from goodsim.data.sources.download import fault_in
from goodsim.papers.loaders.structured import copenhagen
from goodsim.planning.jobs import FitJob
from goodsim.planning.plan import Plan
from goodsim.protocol.estimators import predictor_names
from goodsim.protocol.parts import PLAIN
from goodsim.protocol.splitting.splits import make_split


@pytest.mark.parametrize(
    ("name", "train", "test", "lengths"),
    [
        ("chromosomes", [100] * 22, [100] * 22, (21, 106)),
        ("peptides", [1066, 1066], [712, 712], (11, 183)),
        ("ep300", [1000, 1000], [1000, 1000], (100, 100)),
        ("scop", [1150, 1189], [8, 1227], (16, 905)),
        ("arrowhead", [12, 12, 12], [53, 53, 69], (251, 251)),
        ("gunpoint", [24, 26], [74, 76], (150, 150)),
        ("italy-power", [33, 34], [513, 516], (24, 24)),
        ("acsf1", [10] * 10, [10] * 10, (1460, 1460)),
        ("basic-motions", [10] * 4, [10] * 4, (100, 100)),
        ("beef", [6] * 5, [6] * 5, (470, 470)),
        ("japanese-vowels", [30] * 9, [24, 29, 29, 31, 35, 40, 44, 50, 88], (7, 29)),
        ("osu-leaf", [15, 29, 33, 34, 36, 53], [23, 32, 42, 44, 46, 55], (427, 427)),
        ("pickup-gesture", [5] * 10, [5] * 10, (29, 361)),
    ],
)
def test_each_data_set_matches_its_pins_and_keeps_its_given_test_set(mirror, name, train, test, lengths):
    dataset = CONFIG.datasets[name]
    paths = {role: mirror / source.mirror_name for role, source in dataset.sources.items()}
    assert all(source.sha256 and not fault_in(paths[role], source) for role, source in dataset.sources.items())
    examples = load(dataset, paths)
    split = make_split(examples, dataset.split.model_copy(update={"independent_rows": True}), 0)
    assert [sorted(Counter(examples.y[rows]).values()) for rows in (split.training, split.test)] == [train, test]
    assert (min(map(len, examples.X)), max(map(len, examples.X))) == lengths
    assert dataset.n_splits(5) == 1
    if name in ("ep300", "scop"):  # letter case would give the class away
        assert all(item.isupper() for item in examples.X)


def test_a_chromosome_is_its_string_without_the_fields_that_name_its_class(tmp_path):
    (tmp_path / "seven").write_bytes(b"/ 12 3 7 5 2 /\tA=a=B\r\n\r\n/ 9 4 7 3 1 /\tA=a\r\n")
    assert copenhagen(**{"7": tmp_path / "seven"}) == (["A=a=B", "A=a"], ["7", "7"])


def test_the_experiment_gives_equal_labels_and_the_right_alphabet_and_leads_with_auc_where_published(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    jobs = [FitJob.read(batch.parent) for batch in Plan(CONFIG, "sequences").batches]
    assert {job.dataset for job in jobs if job.metrics[0] == "roc_auc"} == {"peptides", "ep300", "scop"}
    aligned = [job for job in jobs if job.method.estimator in ("goodsim:Alignment", "goodsim:LiaoNoble")]
    assert {job.dataset for job in aligned if "matrix" not in job.method.params} == {"peptides", "scop"}
    for job in jobs:
        assert job.method.pool_rows or predictor_names(job.method) == [PLAIN]
        assert not (job.method.inner_folds or job.method.tuning_rows)  # so that validation scores can be compared
