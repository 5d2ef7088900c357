"""Methods compared across data sets, each data set counting once (Demšar, 2006; Benavoli et al., 2016)."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np
import pandas as pd

from goodsim.report.metrics import Metric
from goodsim.report.results import Results
from goodsim.report.statistics import intervals
from goodsim.report.statistics.scores import Score, by_method, difference, reference_of

_FEWEST_DATASETS = 3
_TINY = 1e-150  # stands for an error of 0
_DIGITS = 9  # records keep ten, so smaller differences are rounding


@dataclass(frozen=True, eq=False)
class League:
    """Some methods, and the data sets on which all of them ran."""

    results: Results
    scores: dict[str, dict[str, Score]]  # by data set and method
    suffix: str = ""  # of its tables' and figures' names

    @property
    def methods(self) -> list[str]:
        return list(next(iter(self.scores.values())))

    @property
    def reference(self) -> str:
        named = [name for name in self.results.manifest["reference"] if name in self.methods]
        return (named or self.methods)[0]

    @property
    def metric(self) -> Metric:
        """How the leads print."""
        metric = self.results.metric
        return replace(metric, is_share=True, is_loss=False) if metric.is_loss else metric

    @cached_property
    def levels(self) -> pd.DataFrame:
        """Data sets down, methods across: the paired lead over one of them. Empty where every split failed.

        Errors have each data set's own unit, so their leads are logarithms of ratios. Half and double then cancel.
        """
        rows = {}
        for dataset, scores in self.scores.items():
            base = reference_of(self.results, list(scores.values()))
            rows[dataset] = {
                method: 0 * base.value if score is base else difference(self.results, score, base).mean
                for method, score in scores.items()
            }
            if base.metric.is_loss:
                size = max(-base.value, _TINY)
                rows[dataset] = {method: -np.log(max(1 - lead / size, _TINY)) for method, lead in rows[dataset].items()}
        return pd.DataFrame.from_dict(rows, orient="index").round(_DIGITS)

    @cached_property
    def mean_ranks(self) -> pd.Series:
        """The best first. Equal scores share their ranks, and a method without a score comes last."""
        return self.levels.rank(axis=1, ascending=False, na_option="bottom").mean().sort_values(kind="stable")

    def leads(self, method: str, over: str) -> pd.Series:
        """On the data sets where both have a score."""
        return (self.levels[method] - self.levels[over]).round(_DIGITS).dropna()

    def outcomes(self, method: str, against: str) -> pd.Series:
        """The leads on all data sets. To have no score is the heaviest loss."""
        levels = self.levels.fillna(-np.inf)
        return (levels[method] - levels[against]).round(_DIGITS).fillna(0)

    def tally(self, method: str, against: str) -> tuple[int, int, int]:
        """Wins, ties and losses."""
        outcomes = self.outcomes(method, against)
        return int((outcomes > 0).sum()), int((outcomes == 0).sum()), int((outcomes < 0).sum())

    def cost_shares(self, method: str, of: str) -> pd.Series:
        """Kernel evaluations for one prediction, as a share of another method's, where both have some."""
        costs = pd.DataFrame.from_dict(
            {
                dataset: [scores[name].mean("kernel_evaluations") for name in (method, of)]
                for dataset, scores in self.scores.items()
            },
            orient="index",
        )
        costs = costs[(costs > 0).all(axis=1)]
        return costs[0] / costs[1]

    def p_values(self, pairs: list[tuple[str, str]]) -> dict[tuple[str, str], float]:
        """Wilcoxon's test, with Holm's correction for so many pairs."""
        raw = [intervals.wilcoxon_p_value(self.outcomes(*pair).to_numpy()) for pair in pairs]
        return dict(zip(pairs, intervals.holm(raw), strict=True))

    @cached_property
    def differing(self) -> set[frozenset[str]]:
        """The pairs that the test tells apart, among all pairs."""
        found = self.p_values(list(combinations(self.methods, 2)))
        return {frozenset(pair) for pair, p_value in found.items() if p_value < intervals.LEVEL}

    @property
    def groups(self) -> list[list[str]]:
        """The longest runs of methods, in the order of their ranks, of which no two differ."""
        order, runs, reached = list(self.mean_ranks.index), [], 0
        for start in range(len(order)):
            end = start + 1
            while end < len(order) and not any({name, order[end]} in self.differing for name in order[start:end]):
                end += 1
            if end > max(reached, start + 1):
                runs.append(order[start:end])
            reached = max(reached, end)
        return runs


@lru_cache(1)
def leagues(results: Results) -> list[League]:
    """Ranks need every method on every data set: so the largest such block, then the largest of the other data sets.

    The largest class is a floor and no rival. It would only weaken the corrected tests.
    """
    left = {
        dataset: {score.method: score for score in rivals if not score.is_largest_class}
        for dataset, rivals in by_method(results).items()
    }
    found: list[League] = []
    while True:
        blocks = [
            {
                dataset: {name: scores[name] for name in methods}
                for dataset, scores in left.items()
                if scores.keys() >= set(methods)
            }
            for methods in dict.fromkeys(tuple(scores) for scores in left.values() if len(scores) > 1)
        ]
        if not (blocks := [block for block in blocks if len(block) >= _FEWEST_DATASETS]):
            return found
        largest = max(blocks, key=lambda block: sum(map(len, block.values())))
        found.append(League(results, largest, f"-{len(found) + 1}" if found else ""))
        left = {dataset: scores for dataset, scores in left.items() if dataset not in largest}
