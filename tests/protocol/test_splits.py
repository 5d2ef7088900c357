"""Folds, strata, groups and splitters."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import seeds

from goodsim.data.examples import Examples, load
from goodsim.data.spec import Dataset, SplitPolicy
from goodsim.protocol.splitting.splits import inner_folds, make_split
from goodsim.protocol.splitting.splitters import most_splits
from goodsim.support.errors import InputError


def grouped(seed, n=150):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 2))
    X[:6] = X[6:12]
    return Examples(X, rng.integers(3, size=n), groups=np.unique(rng.integers(50, size=n), return_inverse=True)[1])


@given(seeds, st.booleans(), st.sampled_from([None, 3, 5]))
def test_no_group_and_no_copy_is_ever_parted(seed, stratify, folds):
    examples = grouped(seed)
    policy = SplitPolicy(stratify=stratify, folds=folds, keep_duplicates_together=True)
    split = make_split(examples, policy, seed % 1000)
    assert sorted([*split.fit, *split.validation, *split.test]) == list(range(150))
    inner = inner_folds(examples.only(split.training), policy, 3, seed)
    pairs = [(split.fit, split.validation), (split.training, split.test)]
    pairs += [(split.training[fit], split.training[held]) for fit, held in inner]
    for first, second in pairs:
        for sides in (examples.groups, examples.copies):
            assert not set(sides[first]) & set(sides[second])


@given(seeds, st.lists(st.integers(3, 80), min_size=2, max_size=4))
def test_a_stratified_hold_out_keeps_the_shares_of_the_classes(seed, sizes):
    y = np.repeat(np.arange(len(sizes)), sizes)
    split = make_split(Examples(np.zeros((len(y), 1)), y), SplitPolicy(stratify=True), seed)
    assert np.bincount(y[split.test], minlength=len(sizes)) == pytest.approx(0.3 * np.array(sizes), abs=1.7)
    assert len(set(y[split.fit])) == len(sizes)


def test_seeds_count_through_the_folds_and_then_through_a_new_shuffle():
    tests = [
        make_split(grouped(0), SplitPolicy(folds=3, independent_rows=True), seed).test.tolist() for seed in range(6)
    ]
    assert sorted(np.concatenate(tests[:3])) == sorted(np.concatenate(tests[3:])) == list(range(150))
    assert tests[3] not in tests[:3]


def test_a_splitter_that_cannot_shuffle_ends_and_one_that_parts_a_group_is_refused():
    series = SplitPolicy(splitter="sklearn.model_selection:TimeSeriesSplit", params={"n_splits": 4})
    examples = Examples(grouped(0).X, grouped(0).y)
    assert most_splits(series) == 4
    assert make_split(examples, series, 3).training.tolist() == list(range(120))
    with pytest.raises(InputError, match=r"Set split\.repeats to 4"):
        make_split(examples, series, 4)
    with pytest.raises(InputError, match="puts a group on both sides"):
        make_split(grouped(0), series, 0)
    with pytest.raises(InputError, match=r"split\.folds: .*greater than the number of"):
        make_split(grouped(0), SplitPolicy(folds=99), 0)


def test_a_group_in_both_files_is_refused_and_few_groups_make_fewer_inner_folds():
    examples = grouped(0)
    with pytest.raises(InputError, match="in both the training and the test file"):
        make_split(Examples(examples.X, examples.y, 50, groups=examples.groups), SplitPolicy(), 0)
    assert len(inner_folds(Examples(examples.X, examples.y, groups=np.arange(150) % 2), SplitPolicy(), 3, 0)) == 2


def visits(third):
    frame = pd.DataFrame({"a": [1.0, 2, 3, 4], "subject": list("yxyz")})
    return (frame[["a"]], [0, 1, 0, 1], frame["subject"]) if third else (frame, [0, 1, 0, 1])


@pytest.mark.parametrize("third", [False, True])
def test_a_function_gives_groups_as_a_column_or_as_a_third_value(third):
    examples = load(Dataset(load="test_splits:visits", params={"third": third}, split={"groups": "subject"}), {})
    assert (examples.X.shape, examples.groups.tolist()) == ((4, 1), [1, 0, 1, 2])


def test_groups_that_a_function_does_not_give_are_an_error():
    with pytest.raises(InputError, match="neither a column of X nor a third value"):
        load(Dataset(load="goodsim.papers.loaders.builtin:rings", split={"groups": "subject"}), {})
