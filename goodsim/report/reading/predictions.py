"""predictions.csv: each test row's label, prediction and scores."""

import io
from pathlib import Path

import pandas as pd

from goodsim.report.reading.damage import damaged, read_text

RUN = ["dataset", "method", "classifier", "seed"]
_TEXT = ["dataset", "method", "classifier", "label", "prediction"]
_POSITIVE = "positive"  # the class that `score` speaks for, in the files that name it


def read_predictions(path: Path) -> pd.DataFrame:
    as_written = dict.fromkeys([*_TEXT, _POSITIVE], str)
    try:
        rows = pd.read_csv(io.StringIO(read_text(path)), dtype=as_written, keep_default_na=False, na_values=[""])
    except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        raise damaged(path, "its table", str(error).strip()) from None
    for column in (*_TEXT, "seed"):
        if column not in rows:
            raise damaged(path, "line 1", f"the header lacks the column {column}; commas part the columns")
    for column in rows.columns.difference(list(as_written)):
        numbers = pd.to_numeric(rows[column], errors="coerce")
        if (is_text := rows[column].notna() & numbers.isna()).any():
            raise damaged(path, f"row {is_text.argmax() + 1}", f"{column} must be a number")
        rows[column] = numbers
    rows["weight"] = rows["weight"].fillna(1) if "weight" in rows else 1
    return rows.fillna(dict.fromkeys(_TEXT, ""))
