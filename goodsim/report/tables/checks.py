"""What `verify` found."""

from collections import Counter
from pathlib import Path

from goodsim.protocol.records import Record
from goodsim.report.tables.render import ReportTable
from goodsim.support.errors import InputError
from goodsim.support.files import write_text
from goodsim.support.owned import delivering

_VERDICTS = {True: "agrees", False: "DIFFERS", None: "not run"}
_FIELDS = ("experiment", "subject", "seed", "check")


def report_agreement(checks: list[Record], output: Path) -> str:
    """Write every check to `output`. Returns the tally, or raises it if a check differs or none was run."""
    verdicts = ["rounding" if check.get("rounding") else _VERDICTS[check["agrees"]] for check in checks]
    count = Counter(verdicts)
    tally = f"{count['agrees']} checks agree, {count['DIFFERS']} differ, {count['not run']} were not run."
    if count["rounding"]:
        tally += f" {count['rounding']} more agree up to rounding."
    if older := sorted({check["experiment"] for check in checks if not check["same_code"]}):
        tally += f" Published from other code or library versions: {', '.join(older)}."
    for then, now in sorted({(check["blas_then"], check["blas_now"]) for check in checks if check.get("blas_then")}):
        if then != now:
            tally += f" Published with {then}, and refitted with {now}."
    rows = [
        [*(str(check[field]) for field in _FIELDS), verdict, check["finding"]]
        for check, verdict in zip(checks, verdicts, strict=True)
    ]
    header = ["Experiment", "Records", "Seed", "Check", "Verdict", "Finding"]
    table = ReportTable("verify", "Published records against fresh fits", header, rows, tally, 6)
    with delivering(output.parent) as fresh:
        write_text(fresh / output.name, table.markdown())
    if count["DIFFERS"] or count["not run"] == len(checks):
        raise InputError(f"{tally} See {output}. {_way_out([check for check in checks if check['agrees'] is False])}")
    return f"{tally} See {output}."


def _way_out(differing: list[Record]) -> str:
    if not differing:
        return "Shorten skip, or publish an experiment whose splits are quick enough to sample."
    if all(check["same_code"] for check in differing):
        return (
            "goodsim and its libraries are those that made these records. Check that the records, the data and any "
            "methods of your own are unchanged. If so, this machine computes differently: see docs/solvers.md."
        )
    return "The code or a library has changed. If that should change results, run the experiment and publish it again."
