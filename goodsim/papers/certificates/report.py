"""The certificates on real data, and the checks on the bounds and the solvers."""

import json
from collections.abc import Iterator

from scipy import special

from goodsim.report.results import Results
from goodsim.report.statistics.scores import trouble
from goodsim.report.tables.render import ReportTable, number, percent, yes_or_no

_BOUNDS = {
    "held-out": "Held-out certificate",
    "pac-bayes": "PAC-Bayes",
    "chain": "Chain from goodness",
    "stability": "Stability, hinge loss",
    "robustness": "Robustness, L2,1, hinge loss",
    "control": "Control: held-out formula on the training rows",
}
_SAMPLING_LEVEL = 0.01
_AGREEMENT = 1e-6


def certificate_table(results: Results) -> Iterator[ReportTable]:
    lines = []
    for name, rows in results.studies("certificates").items():
        labels = results.manifest["studies"][name]["params"].get("methods", {})
        for (kind, method), part in rows.groupby(["setting", "method"], sort=False):
            errors = 1 - part["accuracy"]
            lines.append([
                results.dataset_of(part),
                labels.get(method, {}).get("label") or results.label("methods", method),
                _BOUNDS.get(kind, kind) + trouble(part), str(len(part)), percent(errors.mean()),
                number(100 * part["bound"].mean()), number(100 * (part["bound"] - errors).mean()),
                str((errors > part["bound"]).sum()),
                *(number(part[column].dropna().median()) for column in ("published_bound", "published_size")),
            ])  # fmt: skip
    header = [
        "Data set", "Method", "Certificate", "Splits", "Test error %", "Bound %", "Slack, points", "Exceeded",
        "Paper's bound", "Size for it to fall below 1",
    ]  # fmt: skip
    note = (
        "Means over the splits; each row has a model of its own, fitted on the rows that its bound allows. Exceeded "
        "counts the splits whose test error, itself an estimate, is above the bound. The last two columns are medians "
        "for the PAC-Bayes row's SLLC. The paper's bound is on a hinge loss, and says nothing at 1 or more; "
        "nor does a certificate of 100% or more. Equal rows count once, so all figures hold only if they are copies."
    )
    yield ReportTable("certificates", "Bounds on the true error", header, lines, note, 3)


def coverage_table(results: Results) -> Iterator[ReportTable]:
    lines = []
    for (_, scenario, kind), part in results.study_rows("coverage").groupby(["study", "setting", "method"], sort=False):
        trials, failures, delta = int(part["trials"].sum()), int(part["failures"].sum()), part["delta"].iloc[0]
        chance = special.bdtrc(failures - 1, trials, delta)  # of so many failures, if their rate were δ
        lines.append([
            scenario, _BOUNDS.get(kind, kind) + trouble(part), f"{part['n_train'].iloc[0]:.0f}",
            number(part["truth"].mean()), number(part["bound"].mean()), str(trials), str(failures), f"{delta:g}",
            "vacuous" if part["bound"].mean() >= 0.995 and not failures else yes_or_no(chance >= _SAMPLING_LEVEL),
        ])  # fmt: skip
    header = ["Scenario", "Bound", "Training size", "Mean truth", "Mean bound", "Trials", "Failures", "δ", "Holds"]
    note = (
        f"Holds: the failures are not significantly more than δ of the trials ({_SAMPLING_LEVEL:.0%} level). The "
        "control breaks an assumption, and should fail where the model overfits. "
        "Vacuous: the bound is 1 or more, so this is no test."
    )
    yield ReportTable("coverage", "Failures of each bound, where the truth is known", header, lines, note, 2)


def stability_table(results: Results) -> Iterator[ReportTable]:
    lines = []
    for _, part in results.study_rows("stability").groupby(["study", "setting"], sort=False):
        first, move = part.iloc[0], part["largest_move"].max()
        parameters = json.loads(first["parameters"])
        lines.append([
            *(f"{parameters[name]:g}" for name in ("beta", "gamma", "tau")),
            f"{part['trials'].sum():.0f}{trouble(part)}",
            f"{move:.4g}", f"{first['kappa']:.4g}", yes_or_no(move <= first["kappa"]),
            f"{first['published_kappa']:.4g}", yes_or_no(move <= first["published_kappa"]),
        ])  # fmt: skip
    header = ["β", "γ", "τ", "Trials", "Largest move × N", "Derived κ", "Holds", "Published κ", "Holds too"]
    yield ReportTable("stability", "How far SLLC's loss moves when one point is replaced", header, lines, "", 0)


def agreement_table(results: Results) -> Iterator[ReportTable]:
    lines = []
    for name, part in results.study_rows("agreement").groupby("method", sort=False):
        largest = part["objective_gap"].max(skipna=False)
        lines.append([name + trouble(part), str(len(part)), f"{largest:.1e}", yes_or_no(largest <= _AGREEMENT)])
    header = ["Program", "Problems", "Largest relative difference", f"Within {_AGREEMENT:.0e}"]
    yield ReportTable("agreement", "Objectives against cvxpy", header, lines)


def tables(results: Results) -> Iterator[ReportTable]:
    for make in (certificate_table, coverage_table, stability_table, agreement_table):
        yield from make(results)
