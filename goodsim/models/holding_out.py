"""The split of `goodsim fit`, whose test rows must be new, independent draws for the certificate to hold."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from goodsim.data.examples import Examples
from goodsim.data.spec import SplitPolicy
from goodsim.protocol.splitting.splits import Split, make_split
from goodsim.support.arrays import one_of_each
from goodsim.support.errors import InputError


def hold_out(
    examples: Examples, test: float, seed: int, independent_rows: bool, notify: Callable[[str], None]
) -> tuple[Split, bool]:
    """The split, and whether its test rows can give a certificate. With a `test` of 0, only given rows are tested."""
    share = None if examples.n_given_test else test or None
    policy = SplitPolicy(test=share, independent_rows=independent_rows)
    split = _with_two_classes(examples, policy, seed, bool(test or examples.n_given_test), notify)
    if len(split.readings) > 1:
        notify(
            f"{len(examples.y) - examples.copies.max() - 1} of the {len(examples.y)} rows repeat another, or nearly "
            "so. They may be copies or separate observations, so the model is tested both ways, and the worse result "
            "leads. If they are separate observations, --independent-rows trains on more of them."
        )
    if examples.groups is None or not len(split.test):
        return split, True
    if (examples.groups[split.test] < 0).any():
        notify("the test file has no column of groups, so its rows may not be independent, and give no certificate.")
        return split, False
    samples = [replace(one, rows=np.sort(one_of_each(one.rows, examples.groups, seed))) for one in split.samples]
    n_groups = len(samples[0].rows)
    notify(f"rows of a group are not independent, so one random row of each of the {n_groups} held out is scored.")
    return replace(split, test=samples[-1].rows, readings=tuple(samples) if split.readings else ()), True


def _with_two_classes(
    examples: Examples, policy: SplitPolicy, seed: int, has_test: bool, notify: Callable[[str], None]
) -> Split:
    split = make_split(examples, policy, seed, has_test=has_test)
    if len(set(examples.y[split.fit])) > 1 or examples.task.predicts_numbers:
        return split
    split = make_split(examples, policy.model_copy(update={"stratify": True}), seed, has_test=has_test)
    if len(left := set(examples.y[split.fit].tolist())) == 1:
        rare = min(set(examples.y.tolist()) - left)
        raise InputError(f'The split leaves no row of the class "{rare}" to fit on. Add rows of it, or lower --test.')
    notify("a plain random split would leave one class only to fit on, so this one keeps the classes' shares.")
    return split
