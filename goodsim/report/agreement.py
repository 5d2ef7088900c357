"""What `verify` found."""

from pathlib import Path

from goodsim.experiment.records import Record
from goodsim.report.render import Table
from goodsim.support.errors import InputError
from goodsim.support.files import write_text

_VERDICTS = {True: "agrees", False: "DIFFERS", None: "not run"}


def report_agreement(checks: list[Record], output: Path) -> str:
    """Write every check to `output`. Returns the tally, or raises it if a check differs or none was run."""
    verdicts = [check["agrees"] for check in checks]
    tally = f"{verdicts.count(True)} checks agree, {verdicts.count(False)} differ, {verdicts.count(None)} were not run."
    if older := sorted({check["experiment"] for check in checks if not check["same_code"]}):
        tally += f" Published from other code or library versions: {', '.join(older)}."
    rows = [
        [
            check["experiment"],
            check["subject"],
            str(check["seed"]),
            check["check"],
            _VERDICTS[verdict],
            check["finding"],
        ]
        for check, verdict in zip(checks, verdicts, strict=True)
    ]
    header = ["Experiment", "Records", "Seed", "Check", "Verdict", "Finding"]
    write_text(output, Table("verify", "Published records against fresh fits", header, rows, tally, 6).markdown())
    if False in verdicts or True not in verdicts:
        raise InputError(f"{tally} See {output}. If the code has changed, run the experiment and publish it again.")
    return f"{tally} See {output}."
