"""What the rows of the main tables are called, and the notes under them."""

from collections.abc import Iterable

from goodsim.protocol.parts import PLAIN
from goodsim.report.results import Results
from goodsim.report.statistics.scores import VALIDATED, Score

CLASSIFIER_LABELS = {"linear": "linear", "knn": "k-NN", PLAIN: "its own", VALIDATED: "validated best"}
_MOST_ACROSS = 9


def name_columns(results: Results) -> list[str]:
    return ["Data set", "Method", results.predictor.capitalize()]


def names_of(results: Results, score: Score) -> list[str]:
    return [
        results.label("datasets", score.dataset),
        results.label("methods", score.method),
        CLASSIFIER_LABELS.get(score.classifier, score.classifier),
    ]


def method_name(results: Results, score: Score, among: Iterable[Score]) -> str:
    """The method's label, with its classifier if it has several `among` these scores."""
    _, method, classifier = names_of(results, score)
    has_several = any(other.method == score.method and other.classifier != score.classifier for other in among)
    return f"{method}, {classifier}" if has_several else method


def crossed(
    results: Results, cells: dict[tuple[str, str], str], *, datasets_down: bool = False
) -> tuple[list[str], list[list[str]]]:
    """The header and rows for cells by method and data set. Data sets go across, unless that is the wider way."""
    methods, datasets = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    grid = [["Method", *(results.label("datasets", dataset) for dataset in datasets)]] + [
        [results.label("methods", method), *(cells.get((method, dataset), "") for dataset in datasets)]
        for method in methods
    ]
    if datasets_down or len(datasets) > max(_MOST_ACROSS, len(methods)):
        grid[0][0] = "Data set"
        grid = [list(column) for column in zip(*grid, strict=True)]
    return grid[0], grid[1:]


def validated_note(results: Results, shown: list[Score]) -> list[str]:
    chosen = dict.fromkeys(results.label("methods", score.method) for score in shown if score.classifier == VALIDATED)
    return [f"{', '.join(chosen)}: each split takes the {results.predictor} that validated best."] if chosen else []


def repeats_notes(results: Results, shown: list[Score]) -> list[str]:
    both, alone = (
        ", ".join(dict.fromkeys(results.label("datasets", one.dataset) for one in shown if one.readings == readings))
        for readings in (["_if_observations", "_if_copies"], ["_if_observations"])
    )
    return [
        f"Rows of {both} repeat, and may be copies or separate observations. Each split is scored both ways, and "
        'counts with the worse result; the table "repeats" has both.'
    ] * bool(both) + [
        f"{alone}: there are few distinct rows, so the scores hold only if repeated rows are separate observations."
    ] * bool(alone)


def footnotes(results: Results, shown: list[Score]) -> list[str]:
    """The config's notes on these data sets and methods, and what their flags mean."""
    named = [*(("datasets", score.dataset) for score in shown), *(("methods", score.method) for score in shown)]
    notes = [
        f"{results.label(group, name)}: {note}"
        for group, name in named
        if (note := results.manifest[group][name].get("note"))
    ]
    notes += validated_note(results, shown) + repeats_notes(results, shown)
    if any(score.n_constant and not score.is_largest_class for score in shown):
        notes.append("Constant: the model gave one answer for every test row; its scores are in the mean.")
    for score in shown:
        if lacking := [metric.column for metric in results.metrics if score.lacks(metric)]:
            reasons = score.done.loc[score.done[lacking].isna().any(axis=1)]
            label, reason = results.label("methods", score.method), str(reasons["message"].iloc[0]).rstrip(".")
            notes += ["A mean leaves out the splits without that score.", f"{label}: {reason}."]
    return list(dict.fromkeys(notes))
