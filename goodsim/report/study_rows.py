"""What the tables of the theory studies share."""

import pandas as pd

from goodsim.report.results import Results


def rows_of(results: Results, kind: str) -> pd.DataFrame:
    """The rows of all studies of this kind. There may be none."""
    found = list(results.studies(kind).values())
    return pd.concat(found) if found else results.runs.iloc[:0].assign(study="")


def trouble(rows: pd.DataFrame) -> str:
    """What a reader must know before trusting a mean over these rows."""
    counts = rows.loc[rows["status"] != "ok", "status"].value_counts()
    return "".join(f" [{number}/{len(rows)} {status}]" for status, number in counts.items())


def number(value: float) -> str:
    return "" if value != value else f"{value:.0f}" if 1000 <= value < 1e5 else f"{value:.3g}"


def verdict(holds: bool) -> str:
    return "yes" if holds else "no"
