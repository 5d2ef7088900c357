"""Choose the pairs that an edit similarity learns from."""

import numpy as np

from goodsim.edit.corpus import Corpus
from goodsim.support.arrays import Ints, row_blocks

PAIRINGS = ("levenshtein", "random")


def choose_pairs(corpus: Corpus, classes: Ints, n_partners: int, pairing: str, seed: int) -> tuple[Ints, Ints]:
    """Give each item `n_partners` partners, half from its own class, or as many as there are; never itself.

    `levenshtein` takes the nearest of its class and the farthest of the others, with ties broken at random.
    """
    rng = np.random.default_rng(seed)
    firsts, seconds = [], []
    for label in np.unique(classes):
        members, others = np.flatnonzero(classes == label), np.flatnonzero(classes != label)
        n_same, n_other = min(n_partners - n_partners // 2, len(members) - 1), min(n_partners // 2, len(others))
        for block in row_blocks(len(members), len(classes)):
            rows = members[block]
            if pairing == "random":
                same = np.array([rng.choice(len(members) - 1, n_same, replace=False) for _ in rows])
                same += same >= np.arange(block.start, block.stop)[:, None]
                other = np.array([rng.choice(len(others), n_other, replace=False) for _ in rows])
            else:
                nearness = corpus.distance_table(rows, members) + rng.random((len(rows), len(members)))
                nearness[np.arange(len(rows)), np.arange(block.start, block.stop)] = np.inf
                farness = rng.random((len(rows), len(others))) - corpus.distance_table(rows, others)
                same, other = _smallest(nearness, n_same), _smallest(farness, n_other)
            firsts.append(np.repeat(rows, n_same + n_other))
            seconds.append(np.hstack([members[same], others[other]]).ravel())
    return np.concatenate(firsts), np.concatenate(seconds)


def _smallest(keys: np.ndarray, count: int) -> Ints:
    # Sorted, because the order that a partition leaves depends on the processor.
    return np.sort(np.argpartition(keys, max(count - 1, 0), axis=1)[:, :count], axis=1)
