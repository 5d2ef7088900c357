import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import blobs, seeds
from scipy.spatial.distance import cdist, pdist
from shipped import CONFIG

from goodsim import FeatureMap
from goodsim.data.examples import Examples, load
from goodsim.data.sources.download import fault_in
from goodsim.data.spec import SplitPolicy
from goodsim.papers.loaders.words import language_task
from goodsim.protocol.splitting.splits import make_split
from goodsim.support.errors import InputError


def roles(split):
    return [rows for rows in (split.similarity, split.fit, split.validation, split.test) if rows is not None]


@pytest.mark.parametrize(
    ("name", "train", "test", "d"),
    [
        ("breast", 488, 211, 9),
        ("ionosphere", 245, 106, 34),
        ("pima", 537, 231, 8),
        ("rings", 700, 300, 2),
        ("splice", 1000, 2175, 60),
        ("svmguide1", 3089, 4000, 4),
        ("words", 2700, 1300, None),
    ],
)
def test_the_real_data_sets_match_their_pins_and_the_published_sizes(mirror, name, train, test, d):
    dataset = CONFIG.datasets[name]
    paths = {role: mirror / source.mirror_name for role, source in dataset.sources.items()}
    assert not any(fault_in(paths[role], source) for role, source in dataset.sources.items())
    examples = load(dataset, paths)
    sizes = [len(rows) for rows in roles(make_split(examples, dataset.split, 0))]
    assert (sum(sizes[:-1]), sizes[-1]) == (train, test)
    assert examples.X.shape[1:] == (d,) if d else sizes == [1500, 600, 600, 1300]


@given(seed=seeds, n=st.integers(60, 200), together=st.booleans(), similarity=st.sampled_from([None, 0.4]))
def test_a_split_deals_each_row_once_and_can_keep_equal_rows_together(seed, n, together, similarity):
    X = np.random.default_rng(seed).integers(n, size=(n, 1)).astype(float)
    policy = SplitPolicy(keep_duplicates_together=together, independent_rows=not together, similarity=similarity)
    parts = roles(make_split(Examples(X, np.zeros(n)), policy, seed))
    assert sorted(np.concatenate(parts)) == list(range(n))
    assert (
        sum(len(np.unique(X[rows])) for rows in parts) == len(np.unique(X))
        if together
        else len(parts[-1]) == n - round(0.7 * n)
    )


def test_a_split_does_not_undo_the_shuffle_of_a_generator_with_the_same_seed():
    rings = load(CONFIG.datasets["rings"], {})
    for rows in roles(make_split(rings, CONFIG.datasets["rings"].split, 0)):
        assert 0.4 < rings.y[rows].mean() < 0.6


@pytest.mark.parametrize("sizes", [{"test": 99}, {"train": 50, "test": 20}, {"train": 70}, {"validation": 42}])
def test_sizes_that_do_not_fit_are_refused(sizes):
    with pytest.raises(InputError, match="split: "):
        make_split(Examples(*blobs(0)), SplitPolicy(**sizes), 0)


def test_words_are_plain_distinct_and_of_one_language():
    lists = {"en": ["The", "table", "it's", "the", "of", "and"], "fr": ["cœur", "été", "ete", "table", "x2", "et"]}
    words, labels = language_task(lists, 2)
    assert list(zip(words, labels, strict=True)) == [("the", "en"), ("of", "en"), ("coeur", "fr"), ("ete", "fr")]


@given(seed=seeds, d=st.sampled_from([2, 7, 8]))
def test_the_feature_map_follows_the_protocol(seed, d):
    X, _ = blobs(seed, n=90, d=d)
    X[0, 0] = np.nan
    filled = np.where(np.isnan(X), np.nanmedian(X[:, 0]), X)
    scaled = (2 * (filled - filled.min(axis=0)) / np.ptp(filled, axis=0) - 1) / d
    centring = np.eye(90) - 1 / 90
    spectrum, axes = np.linalg.eigh(
        centring @ np.exp(-(cdist(scaled, scaled) ** 2) / (2 * pdist(scaled).mean() ** 2)) @ centring
    )
    k = {2: 8, 7: 28, 8: 24}[d]
    projected = (axes[:, -k:] * np.sqrt(spectrum[-k:]))[:, ::-1]
    assert FeatureMap("original").fit_transform(X) == pytest.approx(scaled)
    ball, box = FeatureMap("kpca-ball").fit_transform(X), FeatureMap("kpca-box").fit_transform(X)
    assert np.abs(ball) == pytest.approx(np.abs(projected) / np.linalg.norm(projected, axis=1).max(), abs=1e-6)
    assert (box.min(axis=0), box.max(axis=0)) == (pytest.approx(-1 / k), pytest.approx(1 / k))


def test_a_kernel_pca_that_cannot_fit_is_refused_with_a_size_that_can(monkeypatch):
    monkeypatch.setenv("GOODSIM_MEMORY_GB", "0.003")
    X, _ = blobs(0, n=500)
    with pytest.raises(InputError, match="max_rows=250 would fit"):
        FeatureMap().fit(X)
    assert FeatureMap(max_rows=250).fit(X).n_kernel_rows_ == 250
