"""The runs of one method and classifier on one data set, summed up and compared with their rivals."""

from dataclasses import dataclass

import pandas as pd

from goodsim.experiment.records import unpack_bits
from goodsim.report import statistics
from goodsim.report.results import Results


@dataclass(frozen=True)
class Score:
    dataset: str
    method: str
    classifier: str
    runs: pd.DataFrame  # failed ones included

    @property
    def done(self) -> pd.DataFrame:
        return self.runs[self.runs["status"] != "failed"].set_index("seed")

    def mean(self, column: str) -> float:
        return float(self.done[column].mean())

    @property
    def test_to_train(self) -> float:
        return self.mean("n_test") / self.mean("n_train")

    @property
    def interval(self) -> tuple[float, float]:
        if len(self.done) == 1:
            return statistics.wilson_interval(self.mean("accuracy"), int(self.mean("n_test")))
        return statistics.corrected_interval(self.done["accuracy"].to_numpy(), self.test_to_train)

    @property
    def trouble(self) -> str:
        """What a reader must know before trusting the mean."""
        counts = self.runs["status"].value_counts()
        return "".join(
            f" [{counts[status]}/{len(self.runs)} {status}]" for status in ("failed", "unconverged") if status in counts
        )


def scores(results: Results) -> list[Score]:
    groups = results.main.groupby(["dataset", "method", "classifier"], sort=False)
    return [Score(dataset, method, classifier, runs) for (dataset, method, classifier), runs in groups]


def against_the_best(results: Results, rivals: list[Score]) -> list[float | None]:
    """Each rival's Holm-adjusted p-value against the most accurate: 1 for that one, None if it cannot be tested."""
    standing = [rival for rival in rivals if len(rival.done)]
    if not standing:
        return [None] * len(rivals)
    best = max(standing, key=lambda rival: rival.mean("accuracy"))
    raw = [None if rival is best else _p_value(results, best, rival) for rival in rivals]
    adjusted = iter(statistics.holm([p for p in raw if p is not None]))
    return [
        1.0 if rival is best else None if p is None else next(adjusted) for rival, p in zip(rivals, raw, strict=True)
    ]


def is_level(p_value: float | None) -> bool:
    return p_value is not None and p_value >= statistics.LEVEL


def _p_value(results: Results, best: Score, rival: Score) -> float | None:
    differences = (best.done["accuracy"] - rival.done["accuracy"]).dropna()
    if len(differences) > 1:
        return statistics.corrected_p_value(differences.to_numpy(), best.test_to_train)
    errors = [results.detail(score.runs.iloc[0], "errors") for score in (best, rival)]
    if None in errors:
        return None
    first, second = (unpack_bits(bits, int(best.mean("n_test"))) for bits in errors)
    return statistics.mcnemar_p_value(first, second)
