"""Where a search puts the items that each query should find. Equally close items count as if in random order."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import digamma

from goodsim.data.tasks import Queries
from goodsim.similarities.index import prepare
from goodsim.support.arrays import Floats, Ints


@dataclass(frozen=True)
class Ranking:
    #: The rows that are the queries.
    rows: Ints
    n_items: int
    #: For each query, a column for each tie with a wanted item: how many items are ahead, in it, and wanted in it.
    ties: list[Ints]

    def recall_at(self, k: int) -> Floats:
        """The chance that a query's first k items hold one that it wants."""
        ahead, tied, wanted = np.array([ties[:, 0] for ties in self.ties]).T
        missed = np.ones(len(ahead))
        for drawn in range(min(k, int(tied.max()))):
            is_shown = (drawn < tied) & (ahead + drawn < k)
            missed[is_shown] *= (1 - wanted[is_shown] / (tied[is_shown] - drawn)).clip(0)
        return 1 - missed

    def average_precision(self) -> Floats:
        """Its mean over all orders of the ties (McSherry and Najork, 2008)."""
        found = []
        for ahead, tied, wanted in self.ties:
            harmonic, pace = digamma(ahead + tied + 1) - digamma(ahead + 1), (wanted - 1) / np.maximum(tied - 1, 1)
            sums = (wanted.cumsum() - wanted + 1) * harmonic + pace * (tied - (ahead + 1) * harmonic)
            found.append((wanted / tied * sums).sum() / wanted.sum())
        return np.array(found)

    def chance(self) -> Floats:
        """Recall at 1, were the list in random order."""
        return np.array([ties[2].sum() for ties in self.ties]) / self.n_items


def ranking_of(similarity: Any, asked: Queries) -> Ranking:
    members = pd.Series(asked.item_codes).groupby(asked.item_codes).indices
    own = np.full(len(asked.rows), -1) if asked.own is None else asked.own
    wanted = [members[code][members[code] != place] for code, place in zip(asked.codes, own, strict=True)]
    found, ties = prepare(similarity, asked.items).near(asked.queries, wanted=wanted), []
    for (places, closeness), code, place in zip(found, asked.codes, own, strict=True):
        places, closeness = places[places != place], closeness[places != place]
        levels, counts = np.unique(-closeness[asked.item_codes[places] == code], return_counts=True)
        near = np.sort(-closeness[-closeness <= levels[-1]])
        ahead = np.searchsorted(near, levels)
        ties.append(np.array([ahead, np.searchsorted(near, levels, "right") - ahead, counts]))
    return Ranking(asked.rows, len(asked.items) - bool((own >= 0).all()), ties)
