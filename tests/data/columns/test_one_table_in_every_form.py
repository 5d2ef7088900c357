"""One table gives one model, whichever form it comes in, and whether `fit` or the library gets it."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodsim import LandmarkClassifier
from goodsim.data.labelled import read_labelled
from goodsim.data.spec import Dataset, SplitPolicy
from goodsim.models.fitting import fit_model
from goodsim.protocol.method import Method
from goodsim.protocol.splitting.splits import make_split

pl = pytest.importorskip("polars")
METHOD = Method(estimator="goodsim:LandmarkClassifier", params={"n_landmarks": 3, "max_iter": 10})


def table(seed, n=130):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "size": np.where(rng.random(n) < 0.1, np.nan, rng.normal(size=n).round(2)),
            "sample": np.arange(n) + 1,
            "share": rng.integers(1000, size=n) / 1000,
            "price": rng.integers(500_000, size=n) / 100,
            "made": pd.Timestamp("2023-01-01") + pd.to_timedelta(rng.integers(60, size=n), "D"),
            "waited": pd.to_timedelta(rng.integers(80_000, size=n), "s"),
            "abroad": rng.random(n) < 0.5,
            "site": [*rng.choice(["north", "south", "east", None], n - 2), "moon", "mars"],
        }
    )
    return frame.assign(outcome=np.where(frame.abroad ^ (frame.share > 0.5), "late", "prompt"))


def as_people_write(frame):
    return frame.assign(
        share=frame.share.map("{:.1%}".format),
        price=frame.price.map("${:,.2f}".format),
        made=frame.made.dt.strftime("%d/%m/%Y"),
        abroad=frame.abroad.astype(str),
    )


def as_arff(frame, path):
    kinds = ["numeric" if frame[name].dtype.kind in "if" else "string" for name in frame]
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in zip(frame, kinds, strict=True))
    rows = (",".join("?" if pd.isna(cell) else repr(str(cell)) for cell in row) for row in frame.to_numpy())
    path.write_text(f"@relation t\n{header}@data\n" + "\n".join(rows) + "\n")


FILES = {
    "t.csv": lambda frame, path: frame.to_csv(path, index=False),
    "t.tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t", na_rep="NA"),
    "german.csv": lambda frame, path: frame.to_csv(path, index=False, sep=";", decimal=",", date_format="%d.%m.%Y"),
    "typed.csv": lambda frame, path: as_people_write(frame).to_csv(path, index=False),
    "t.xlsx": lambda frame, path: frame.astype({"waited": str}).to_excel(path, index=False),
    "t.parquet": lambda frame, path: frame.to_parquet(path),
    "t.arff": as_arff,
}
FRAMES = [
    lambda frame: frame,
    lambda frame: frame.astype(object),
    lambda frame: frame.astype({"site": "category"}),
    lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    as_people_write,
    pa.Table.from_pandas,
    pl.from_pandas,
]


@settings(max_examples=3, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 1000))
@pytest.mark.filterwarnings("ignore:X. left out")
def test_every_form_gives_the_same_model(seed):
    frame, answers = table(seed), {}
    X = frame.drop(columns="outcome")
    with tempfile.TemporaryDirectory() as folder:
        for name, write in FILES.items():
            write(frame, path := Path(folder, name))
            data = read_labelled(Dataset(file=str(path)), {"file": path})
            answers[name] = fit_model(data, "few", METHOD, test=0).predict_proba(X)
    rows = frame.iloc[make_split(data, SplitPolicy(), 0, has_test=False).training]
    for number, form in enumerate(FRAMES):
        model = LandmarkClassifier(**METHOD.params).fit(form(rows[list(X)].reset_index(drop=True)), rows.outcome)
        answers[number] = model.predict_proba(X)
    assert {"gap", "weekday", "month"} < {slot.part for slot in model.columns_.slots}
    assert model.columns_.categories[-1] == ["east", "north", "south", "(other)"]
    for form, found in answers.items():
        np.testing.assert_allclose(found, answers["t.csv"], atol=1e-6, err_msg=str(form))
