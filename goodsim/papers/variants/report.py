"""Indefinite similarities, and the variants of SLLC."""

from collections.abc import Iterator

from matplotlib.figure import Figure

from goodsim.protocol.parts import PLAIN
from goodsim.report.figures.style import COLOURS, finish, label_round_ticks, legend_keys, marker, new_figure
from goodsim.report.results import Results
from goodsim.report.statistics.scores import trouble
from goodsim.report.tables.render import ReportTable, count, number, percent


def tables(results: Results) -> Iterator[ReportTable]:
    yield from _indefinite_table(results)
    yield from _sllc_table(results)


def _indefinite_table(results: Results) -> Iterator[ReportTable]:
    lines = []
    for _, part in results.study_rows("indefinite").groupby(["study", "method"], sort=False):
        ours, svm = (part[part["classifier"] == name] for name in ("linear", PLAIN))
        lines.append([
            results.dataset_of(part), part["curve"].iloc[0], str(len(ours)),
            number(svm["asymmetry"].mean()), percent(svm["negative_share"].mean()),
            *(f"{percent(rows['accuracy'].mean())} ({rows['n_landmarks'].mean():.0f}){trouble(rows)}"
              for rows in (ours, svm)),
        ])  # fmt: skip
    header = ["Data set", "Similarity", "Splits", "Asymmetry", "Negative spectrum %", "L1 classifier", "Clipped SVM"]
    note = "Test accuracy in % (landmarks). Clipping maps a new point through every training row."
    yield ReportTable("indefinite", "Similarities that are not kernels", header, lines, note, 2)


def _sllc_table(results: Results) -> Iterator[ReportTable]:
    lines = [
        [
            results.dataset_of(part),
            part["curve"].iloc[0],
            str(len(part)),
            percent(part["accuracy"].mean()) + trouble(part),
            count(part["n_features"].mean()),
        ]
        for _, part in results.study_rows("sllc-variants").groupby(["study", "method"], sort=False)
    ]
    header = ["Data set", "Variant", "Splits", "Accuracy %", "Features kept"]
    yield ReportTable("sllc-variants", "SLLC's regularisers and reasonable sets", header, lines, "", 2)


def figures(results: Results) -> Iterator[tuple[str, Figure]]:
    for name, rows in results.studies("online").items():
        figure, (axis,) = new_figure()
        for place, (method, part) in enumerate(rows.groupby("method", sort=False)):
            gaps, colour = part.groupby("swept")["objective_gap"].mean(), COLOURS[place % len(COLOURS)]
            axis.plot(gaps, marker=marker(place), color=colour, label=method)
        axis.set(
            xscale="log", yscale="log", xlabel="passes over the training rows", ylabel="objective / batch optimum − 1"
        )
        label_round_ticks(axis.xaxis, 6)
        label_round_ticks(axis.yaxis, 6)
        finish(figure, f"Online SLLC on {results.dataset_of(rows)}", legend_keys(axis), "Means over the seeds.")
        yield name, figure
