"""A few plain lines on one data set: what is best, by how much, how sure that is, and what it costs."""

from dataclasses import replace
from math import isnan

from goodsim.protocol.parts import PLAIN
from goodsim.report.metrics import ACCURACY
from goodsim.report.results import Results
from goodsim.report.statistics.scores import (
    Difference,
    Score,
    against_the_best,
    best_of,
    by_dataset,
    by_method,
    difference,
    is_level,
)
from goodsim.report.tables.names import CLASSIFIER_LABELS, repeats_notes

_FEW_SPLITS = 5
#: In these, guessing at random beats always giving one answer, or the reverse, so the baseline does not show chance.
_NOT_FOR_CHANCE = ("f1", "precision", "recall", "jaccard")
_PICKED = "It was picked on these test rows, which flatters its score and its lead."


def usual_classifier(score: Score) -> str | None:
    """The one that most splits chose; None for a method that is its own classifier."""
    chosen = score.done["classifier"].tolist()
    name: str = max(chosen, key=chosen.count)
    return None if name == PLAIN else name


def n_candidates(results: Results, dataset: str) -> int:
    """The pairs of a method and a classifier that could have come out best, whatever their results were."""
    return sum(not score.is_largest_class for score in by_dataset(results)[dataset])


def verdict(results: Results, dataset: str) -> tuple[Score | None, list[str]]:
    """The best method, if one learns and scores above the baseline, and the lines."""
    rivals = [score for score in by_method(results)[dataset] if len(score.values)]
    first, positive = _chance(results, rivals), results.positives.get(dataset)
    last = [f'Class  The positive class is "{positive}". --positive changes it.'] if positive else []
    if (best := best_of(rivals)) is None:
        reason = "each either lacks a score or gave one answer for every row"
        return None, [*first, f"No method is best: {reason}.", *last]
    if first and any(score.is_largest_class and score.value >= best.value for score in rivals):
        advice = " If a rare class matters, compare with --metric balanced_accuracy." * (best.metric == ACCURACY)
        return None, [
            *first,
            f"No method is best: none scores above the baseline.{advice}",
            f"Next   {_best(results, best)}",
            *last,
        ]
    p_values = dict(zip(rivals, against_the_best(results, rivals), strict=True))
    others = sorted((score for score in rivals if score is not best), key=lambda score: -score.value)
    untested = [score for score in by_method(results)[dataset] if p_values.get(score) is None]
    lines = {
        "Best": _best(results, best),
        "Lead": _lead(results, best, others),
        "Sure?": _sureness(results, best, {score: p_values[score] for score in others}, untested),
        "Cost": _cost(results, best, [score for score in others if score.can_succeed and is_level(p_values[score])]),
        "Rows": " ".join(repeats_notes(results, [best])),
        "Note": _PICKED * any(score.learns for score in others),
    }
    return best, [*first, *(f"{heading:<7}{text}" for heading, text in lines.items() if text), *last]


def _chance(results: Results, rivals: list[Score]) -> list[str]:
    """A line if no method is ahead of the baseline by more than its 95% interval."""
    fair = next((metric for metric in results.metrics if metric.column == "balanced_accuracy"), ACCURACY)
    scores = [replace(one, metric=fair) if one.metric.column.startswith(_NOT_FOR_CHANCE) else one for one in rivals]
    if (guess := next((score for score in scores if score.is_largest_class), None)) is None:
        return []
    leads = [difference(results, score, guess) for score in scores if not score.is_largest_class]
    if not leads or any(lead.interval[0] > 0 for lead in leads):
        return []
    shown = guess.metric.text(guess.value) + "%" * guess.metric.is_share
    if any(lead.mean > 0 and isnan(lead.interval[0]) for lead in leads):
        finding = "Better than chance is unknown: these splits allow no test of a lead over"
    else:
        finding = "No better than chance: no method is clearly ahead of"
    return [f"{finding} always guessing the {results.guess} (test {guess.metric.phrase} {shown})."]


def _has_spread(paired: Difference, best: Score) -> bool:
    low, high = paired.interval
    return high - low > 1e-9 * best.unit


def _name(results: Results, score: Score) -> str:
    return " ".join(results.label("methods", score.method).split())


def _listed(results: Results, scores: list[Score]) -> str:
    *first, last = (_name(results, score) for score in scores)
    separator = "; " if any("," in name for name in first) else ", "
    return f"{separator.join(first)} and {last}" if first else last


def _best(results: Results, best: Score) -> str:
    metric, n_splits, classifier = best.metric, len(best.values), usual_classifier(best)
    how = f" with the {CLASSIFIER_LABELS.get(classifier, classifier)} {results.predictor}" if classifier else ""
    if (n_chosen := (best.done["classifier"] == classifier).sum()) and n_chosen < len(best.done):
        how += f" on {n_chosen} of {len(best.done)} splits"
    over = f"the mean of {n_splits} splits" if n_splits > 1 else "on one split"
    score = metric.text(best.value) + "%" * metric.is_share
    return f"{_name(results, best)}{how}: test {metric.phrase} {score}, {over}{best.trouble}."


def _lead(results: Results, best: Score, others: list[Score]) -> str:
    """Over the runner-up, and over the baseline."""
    metric, parts = best.metric, []
    shown = [score for score in others if not score.is_largest_class][:1]
    for other in shown + [score for score in others if score.is_largest_class][:1]:
        paired = difference(results, best, other)
        mean, low, high = paired.cells(metric)
        interval = f" (95% interval {low} to {high})" if _has_spread(paired, best) else ""
        lead = f"{mean.removeprefix('+')} less than" if metric.is_loss else f"{mean}{' points' * metric.is_share} over"
        parts.append(f"{lead} {_name(results, other)}{interval}{paired.caveats}")
    return "; ".join(parts) + "." * bool(parts)


def _sureness(results: Results, best: Score, p_values: dict[Score, float | None], untested: list[Score]) -> str:
    tested = {score: p_value for score, p_value in p_values.items() if p_value is not None}
    if not tested:
        return "Unknown: these splits allow no test of the lead." * bool(p_values)
    doubtful = [score for score, p_value in tested.items() if is_level(p_value) or score.value >= best.value]
    beaten = [score for score in tested if score not in doubtful]
    if untested and not doubtful:
        return (
            f"Partly: a test at 5% with Holm's correction puts it ahead of {_listed(results, list(tested))}, "
            f"but none was possible against {_listed(results, untested)}."
        )
    if not doubtful:
        return "Yes: it is ahead of every other method, by a test at 5% with Holm's correction."
    text = f"No: a test at 5% with Holm's correction does not put it ahead of {_listed(results, doubtful)}."
    text += f" It is ahead of {_listed(results, beaten)}." if beaten else ""
    text += f" No test was possible against {_listed(results, untested)}." if untested else ""
    return text + " So few splits can show little." * (1 < len(best.values) < _FEW_SPLITS)


def _cost(results: Results, best: Score, level: list[Score]) -> str:
    runs = results.main[(results.main["dataset"] == best.dataset) & (results.main["method"] == best.method)]
    text = f"{runs.groupby('seed')['seconds'].sum().mean():.1f} s to tune and fit; {_prediction_cost(best)}."
    cheapest = min(
        (score for score in level if score.microseconds > 0), key=lambda score: score.microseconds, default=None
    )
    if cheapest and cheapest.microseconds < best.microseconds / 2:
        text += f" Of those not clearly behind, {_name(results, cheapest)} is quickest: {_prediction_cost(cheapest)}."
    return text


def _prediction_cost(score: Score) -> str:
    evaluations, time = score.mean("kernel_evaluations"), score.microseconds
    parts = [] if isnan(evaluations) else [f"{evaluations:.0f} kernel evaluations"]
    parts += [] if isnan(time) else [f"{time:.{0 if time >= 10 else 1}f} µs"]
    return f"{' and '.join(parts) or 'an unknown time'} a prediction"
