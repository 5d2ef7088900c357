"""What `verify` found."""

from collections import Counter, defaultdict
from pathlib import Path

from goodsim.protocol.records import Record
from goodsim.report.tables.render import ReportTable
from goodsim.support.errors import InputError
from goodsim.support.files import write_text
from goodsim.support.owned import delivering

_FIELDS = ("experiment", "subject", "seed", "check", "verdict", "finding")


def report_agreement(checks: list[Record], output: Path) -> str:
    """Write every check to `output`. Returns the tally, or raises it if a check differs or none was run."""
    count, lines = Counter(check["verdict"] for check in checks), []
    tally = f"{count['equal']} refits are equal, {count['agrees']} other checks agree, and {count['differs']} differ."
    if count["pooled"]:
        lines.append(f"{count['pooled']} refits are not equal, and count in their method's scores and sizes.")
    elsewhere, passed_over = defaultdict(set), Counter[str]()
    for check in checks:
        elsewhere[check["conditions"]].add(check["experiment"])
        passed_over[check["finding"]] += check.get("count", 0)
    lines += [f"Not held to equality ({why}): {', '.join(sorted(names))}." for why, names in elsewhere.items() if why]
    lines += [f"Passed over {n_fits} fit(s): {why.rstrip('.')}." for why, n_fits in passed_over.items() if n_fits]
    rows = [[str(check.get(field, "")) for field in _FIELDS] for check in checks]
    header = ["Experiment", "Records", "Seed", "Check", "Verdict", "Finding"]
    table = ReportTable("verify", "Published records against fresh fits", header, rows, " ".join([tally, *lines]), 6)
    with delivering(output.parent) as fresh:
        write_text(fresh / output.name, table.markdown())
    differing = [check for check in checks if check["verdict"] == "differs"]
    lines += [f"Differs in {check['experiment']}: {check['subject']}: {check['finding']}." for check in differing]
    message = "\n".join([tally, *lines, f"See {output}."])
    if differing or count["passed over"] == len(checks):
        raise InputError(f"{message} {_way_out(differing)}")
    return message


def _way_out(differing: list[Record]) -> str:
    if not differing:
        return "Shorten skip, or raise verify_effort."
    if all(check["same_code"] for check in differing):
        return (
            "goodsim and its libraries are those that made these records. Check that the records, the data and any "
            "methods of your own are unchanged. If so, this machine computes differently: see docs/solvers.md."
        )
    return "The code or a library has changed. If that should change results, run the experiment and publish it again."
