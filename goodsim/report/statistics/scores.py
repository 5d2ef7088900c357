"""The runs of one method and classifier on one data set, summed up and paired with a rival's."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import starmap
from math import isclose, isnan, nan
from statistics import fmean
from typing import Any, Self

import numpy as np
import pandas as pd

from goodsim.protocol.records import unpack_bits
from goodsim.report.metrics import ACCURACY, Metric
from goodsim.report.results import Results
from goodsim.report.statistics import intervals

#: Stands for the classifier of a method that has several, where each split takes the one that validated best.
VALIDATED = "validated"
_GUESSERS = ("sklearn.dummy:DummyClassifier", "sklearn.dummy:DummyRegressor")
RBF_SVM, RBF_SVR = "goodsim.classifiers.svm:RbfSVM", "goodsim.regressors.rivals:RbfSVR"
_NO_INTERVAL = (nan, nan)
RUN = ["dataset", "method", "classifier", "seed"]
READINGS = ("observations", "copies")


@dataclass(frozen=True)
class Splitting:
    """What an interval must know of how a data set was split."""

    test_to_train: float
    has_groups: bool = False  # then test rows are not independent, and one split gives no interval
    has_fixed_test: bool = False  # then the spread between splits leaves out the test rows' own noise

    @classmethod
    def of(cls, runs: pd.DataFrame, dataset: dict[str, Any]) -> Self:
        """The ratio says how far two test sets overlap, so a method that leaves training rows unused shares it."""
        split, done = dataset.get("split", {}), runs[runs["status"] != "failed"]
        if split.get("folds"):
            return cls(1 / (split["folds"] - 1), bool(split.get("groups")))
        # Training rows hold copies, so a count of distinct test rows would make the overlap look too small.
        done = done.assign(n_test=done.get("n_test_if_observations", done["n_test"]).fillna(done["n_test"]))
        sizes = done.groupby("seed")[["n_test", "n_train"]].max().mean()
        has_fixed_test = bool(dataset.get("test_file") or dataset.get("test_files"))
        return cls(float(sizes["n_test"] / sizes["n_train"]), bool(split.get("groups")), has_fixed_test)


@dataclass(frozen=True, eq=False)
class Score:
    dataset: str
    method: str
    classifier: str
    runs: pd.DataFrame  # failed ones included
    metric: Metric
    splits: Splitting
    is_largest_class: bool = False  # or, for numbers, the mean

    @cached_property
    def done(self) -> pd.DataFrame:
        return self.runs[self.runs["status"] != "failed"].set_index("seed")

    @cached_property
    def values(self) -> pd.Series:
        """The metric by seed, on the splits that have it."""
        return self.done[self.metric.column].dropna()

    @property
    def value(self) -> float:
        return self.mean(self.metric.column)

    @property
    def unit(self) -> float:
        """What a difference is small against. An error has the targets' unit, which may itself be tiny."""
        return (abs(self.value) or 1.0) if self.metric.is_loss else 1.0

    @lru_cache(4096)  # noqa: B019  (as for `difference`)
    def mean(self, column: str) -> float:
        return float(self.done[column].mean())

    @property
    def microseconds(self) -> float:
        """For one prediction."""
        return float(1e6 * (self.done["predict_seconds"] / self.done["n_test"]).mean())

    @cached_property
    def labels(self) -> dict[int, float]:
        """How many labelled rows each split's model learnt from, by seed."""
        return dict(zip(self.done.index, self.done["n_train"], strict=True))

    def varies(self, n_splits: int) -> bool:
        """Whether the spread over so many splits gives an interval."""
        return n_splits > 1 and not self.splits.has_fixed_test

    def counts_rows(self, n_splits: int) -> bool:
        """Whether the rows of one test set give an interval."""
        are_alike = not self.splits.has_groups and not self.done["weighted"].any()
        return n_splits == 1 and self.metric.column == ACCURACY.column and are_alike

    def standard_error(self, column: str) -> float:
        values = self.done[column].dropna().to_numpy()
        return (
            intervals.corrected_standard_error(values, self.splits.test_to_train) if self.varies(len(values)) else nan
        )

    @cached_property
    def interval(self) -> tuple[float, float]:
        if self.varies(len(self.values)):
            return intervals.corrected_interval(self.values.to_numpy(), self.splits.test_to_train, self.metric.limits)
        if self.counts_rows(len(self.values)):
            sizes = [(self.mean(f"accuracy{suffix}"), int(self.mean(f"n_test{suffix}"))) for suffix in self.readings]
            lows, highs = zip(*starmap(intervals.wilson_interval, sizes), strict=True)
            return min(lows), min(highs)
        return _NO_INTERVAL

    @property
    def cells(self) -> list[str]:
        """The mean and the ends of its interval, as printed."""
        return [self.metric.text(self.value), *self.metric.ends(self.interval)]

    @cached_property
    def readings(self) -> list[str]:
        """The endings of the columns that hold each reading of repeated rows. Without repeats, there is one, ""."""
        filled = self.done.columns[self.done.notna().any()]
        return [f"_if_{reading}" for reading in READINGS if f"n_test_if_{reading}" in filled] or [""]

    def under(self, suffix: str) -> pd.Series:
        """The metric by seed under one of the `readings`. A split that was not scored under it keeps its one score."""
        plain = self.done[self.metric.column]
        return self.done.get(self.metric.column + suffix, plain).fillna(plain)

    @cached_property
    def n_constant(self) -> int:
        return n_constant(self.done)

    @property
    def can_succeed(self) -> bool:
        return not (self.n_constant or self.is_largest_class)

    @property
    def learns(self) -> bool:
        """Whether it has a score, and on some split gave more than one answer."""
        return bool(len(self.values)) and self.n_constant < len(self.done) and not self.is_largest_class

    @cached_property
    def trouble(self) -> str:
        """What a reader must know before trusting the mean."""
        runs = self.runs.assign(constant=False) if self.is_largest_class else self.runs
        return trouble(runs) + self.lacks(self.metric)

    def lacks_others(self, metrics: list[Metric]) -> str:
        return "".join(self.lacks(metric) for metric in metrics if metric != self.metric)

    def lacks(self, metric: Metric) -> str:
        n_empty = len(self.done) - self.done[metric.column].count()
        return f" [{n_empty}/{len(self.runs)} without {metric.phrase}]" if n_empty else ""


@dataclass(frozen=True)
class Difference:
    """A score minus its reference's, on the splits where both have one. What cannot be known is NaN."""

    n_splits: int
    mean: float = nan
    interval: tuple[float, float] = _NO_INTERVAL
    p_value: float = nan
    caveats: str = ""

    @property
    def clear_sign(self) -> int:
        """1 or −1 if the interval excludes 0. One of no width shows nothing, so the sign test must agree."""
        low, high = self.interval
        if isclose(low, high) and self.p_value >= intervals.LEVEL:
            return 0
        return int(low > 0) - int(high < 0)

    def cells(self, metric: Metric) -> list[str]:
        return [metric.signed(value) for value in (self.mean, *self.interval)]


def scores(results: Results) -> list[Score]:
    return [score for rivals in by_dataset(results).values() for score in rivals]


@lru_cache(1)
def by_dataset(results: Results) -> dict[str, list[Score]]:
    found = {}
    for dataset, rows in results.main.groupby("dataset", sort=False):
        metric, splitting = results.metric_on(dataset), Splitting.of(rows, results.manifest["datasets"][dataset])
        found[dataset] = [
            Score(dataset, method, classifier, runs, metric, splitting, _is_largest_class(results, method))
            for (method, classifier), runs in rows.groupby(["method", "classifier"], sort=False)
        ]
    return found


@lru_cache(1)
def by_method(results: Results) -> dict[str, list[Score]]:
    """One score for each method on each data set."""
    return {dataset: list(map(_validated, _families(rivals))) for dataset, rivals in by_dataset(results).items()}


def in_detail(results: Results) -> dict[str, list[Score]]:
    """Each method's score as in `by_method`, and after it those of its classifiers, if it has several."""
    return {
        dataset: [
            score
            for chosen, family in zip(by_method(results)[dataset], _families(rivals), strict=True)
            for score in dict.fromkeys([chosen, *family])
        ]
        for dataset, rivals in by_dataset(results).items()
    }


def _families(rivals: list[Score]) -> list[list[Score]]:
    methods = dict.fromkeys(score.method for score in rivals)
    return [[score for score in rivals if score.method == method] for method in methods]


def _validated(family: list[Score]) -> Score:
    """Each split chooses for itself, because the other splits validate on its test rows. Ties go to the first."""
    if len(family) == 1:
        return family[0]
    runs = pd.concat([score.runs for score in family])
    merit = runs["validation_score"]
    order = pd.DataFrame({"failed": runs["status"] == "failed", "loss": -merit, "place": range(len(runs))})
    chosen = runs.iloc[order.sort_values(list(order))["place"]].drop_duplicates("seed").sort_values("seed")
    return replace(family[0], classifier=VALIDATED, runs=chosen)


def _is_largest_class(results: Results, method: str) -> bool:
    entry = results.manifest["methods"][method]
    strategy = entry.get("params", {}).get("strategy", "prior")
    return entry["estimator"] in _GUESSERS and strategy in ("prior", "most_frequent", "mean")


def shortfall(score: Score, rivals: list[Score]) -> str:
    """Says where a method had fewer splits or labels than another on its data set."""
    n_splits, labels = len(score.runs), score.labels
    text = f" [{n_splits} split{'s' * (n_splits > 1)}]" * any(len(rival.runs) > n_splits for rival in rivals)
    gaps = ([most - labels[seed] for seed, most in rival.labels.items() if seed in labels] for rival in rivals)
    if any(gap and fmean(gap) >= 0.5 for gap in gaps):
        text += f" [only {score.mean('n_train'):.0f} labels]"
    return text


def reference_of(results: Results, rivals: list[Score]) -> Score:
    """The first named reference that has a score on this data set, or else the first method that has one."""
    standing = [score for score in rivals if len(score.values)] or rivals
    named = [score for name in results.manifest["reference"] for score in standing if score.method == name]
    return (named or standing)[0]


@lru_cache(4096)  # most tables ask for the same ones
def difference(results: Results, score: Score, reference: Score) -> Difference:
    values = (score.values - reference.values).dropna()
    if score is reference or values.empty:
        return Difference(0, caveats=" [no shared split]" if score is not reference and len(score.values) else "")
    caveats = ""
    if len(values) < max(len(score.values), len(reference.values)):
        caveats += f" [{len(values)} shared split{'s' * (len(values) > 1)}]"
    labels, reference_labels = (round(fmean(map(side.labels.__getitem__, values.index))) for side in (score, reference))
    if labels != reference_labels:
        caveats += f" [{labels} labels against {reference_labels}]"
    # Two worse scores may be of different readings of repeated rows, so a lead must hold within each reading.
    leads = {suffix: (score.under(suffix) - reference.under(suffix))[values.index] for suffix in score.readings}
    ends, p_values = zip(*(_test(results, score, reference, *pair) for pair in leads.items()), strict=True)
    means, p_value = [float(lead.mean()) for lead in leads.values()], float(np.max(p_values))
    if min(means) < 0 < max(means) and not isnan(p_value):
        p_value = 1.0
    return Difference(len(values), min(means, key=abs), (float(np.min(ends)), float(np.max(ends))), p_value, caveats)


def _test(
    results: Results, score: Score, reference: Score, suffix: str, leads: pd.Series
) -> tuple[tuple[float, float], float]:
    """The interval and the p-value of the leads under one reading."""
    if score.varies(len(leads)):
        reach, ratio = score.metric.limits[1] - score.metric.limits[0], score.splits.test_to_train
        interval = intervals.corrected_interval(leads.to_numpy(), ratio, (-reach, reach))
        return interval, intervals.corrected_p_value(leads.to_numpy() / reference.unit, ratio)
    if not score.counts_rows(len(leads)):
        return _NO_INTERVAL, nan
    rows = [side.runs[side.runs["seed"] == leads.index[0]].iloc[0] for side in (score, reference)]
    if None in (errors := [results.detail(row, f"errors{suffix}") for row in rows]):
        return _NO_INTERVAL, nan
    first, second = (unpack_bits(bits, int(rows[0][f"n_test{suffix}"])) for bits in errors)
    return intervals.tango_interval(first, second), intervals.mcnemar_p_value(first, second)


def predictions_of(results: Results, score: Score) -> pd.DataFrame:
    assert results.predictions is not None
    return results.predictions.merge(score.done.reset_index()[RUN])


def best_of(rivals: list[Score]) -> Score | None:
    """The highest score among the methods that learn."""
    return max((rival for rival in rivals if rival.learns), key=lambda rival: rival.value, default=None)


def against_the_best(results: Results, rivals: list[Score]) -> list[float | None]:
    """Each rival's Holm-adjusted p-value against the highest score: 1 for that one, None if it cannot be tested."""
    if (best := best_of(rivals)) is None:
        return [None] * len(rivals)
    raw = pd.Series([difference(results, rival, best).p_value for rival in rivals]).dropna()
    adjusted = dict(zip(raw.index, intervals.holm(raw.tolist()), strict=True))
    return [1.0 if rival is best else adjusted.get(place) for place, rival in enumerate(rivals)]


def is_level(p_value: float | None) -> bool:
    return p_value is not None and p_value >= intervals.LEVEL


def trouble(rows: pd.DataFrame) -> str:
    """What a reader must know before trusting a mean over these rows."""
    counts = rows.loc[rows["status"] != "ok", "status"].value_counts()
    found = {**counts.to_dict(), "constant": n_constant(rows)}
    return "".join(f" [{number}/{len(rows)} {flag}]" for flag, number in found.items() if number)


def n_constant(rows: pd.DataFrame) -> int:
    """How many of the models gave one answer for every test row."""
    return int(rows["constant"].eq(True).sum())
