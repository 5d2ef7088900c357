"""Columns as people have them: times, units, gaps, rare categories, ids, and labels that look alike."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import call
from shipped import CONFIG
from sklearn.base import BaseEstimator

from goodsim import LandmarkClassifier, LandmarkClassifierCV, load_model
from goodsim.data.columns.frames import as_table, columns_for
from goodsim.data.labelled import read_labelled
from goodsim.data.spec import Dataset, SplitPolicy
from goodsim.models.fitting import fit_model
from goodsim.models.storage import save_model
from goodsim.protocol.method import Method
from goodsim.protocol.splitting.splits import make_split
from goodsim.support.errors import InputError

CASES = Path(__file__).parents[2] / "cases" / "columns"
LANDMARKS = Method(estimator="goodsim:LandmarkClassifier", params={"n_landmarks": 4, "pull": 0.3})


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(path, **options):
    return read_labelled(Dataset(file=str(path), **options), {"file": Path(path)})


def written(y=None, /, **columns):
    """The columns beside one of noise, and two classes in turn."""
    n = len(next(iter(columns.values())))
    frame = pd.DataFrame({"x": np.random.default_rng(0).normal(size=n).round(3), **columns})
    frame.assign(y=np.resize(["p", "q"], n) if y is None else y).to_csv("t.csv", index=False)
    return "t.csv"


def fitted(path, **options):
    return fit_model(read(path, **options), "few", LANDMARKS)


def learnt(X):
    table = as_table(owner := BaseEstimator(), X, reset=True)
    columns = columns_for(table, np.ones(len(table), bool))
    return columns, lambda rows: columns.encode(as_table(owner, rows, reset=False))


@pytest.mark.parametrize("name", ["dates.csv", "waits.parquet", "genotype-column.csv"])
def test_the_column_that_decides_is_learnt_from(name):
    assert fitted(CASES / name).summary.accuracy > 0.9


DAYS = pd.to_datetime(["2022-03-06", "2021-12-25", "1999-01-02", "2024-02-29"])


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%d %b %Y", "%d-%b-%y", "%B %d, %Y",
     "%A, %d %B %Y", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d 02:00:00+02:00", "%m/%d/%Y 12:00 AM",
     "%Y-%m-%d 01:00 CET", "%Y-%m-%d 02:00 UTC+2", "%d/%b/%y", "%Y-%b-%d", "%a %b %d 00:00:00 +0000 %Y", "%c",
     "%dth %B %Y", "%Y-%m-%d 00:00:00,000", "%d-%b-%y 00:00"],
)  # fmt: skip
def test_dates_are_days_however_they_are_written(form):
    days = read(written(day=[*DAYS.strftime(form), ""])).X[:, 1]
    np.testing.assert_array_equal(days, [19057, 18986, 10593, 19782, np.nan])


@pytest.mark.parametrize(
    "cells",
    [["0 days 01:30:00", "1 days 00:00:30"], ["1:30:00", "1 day, 0:00:30"], ["01:30", "24:00:30"],
     ["PT1H30M", "P1DT30S"], ["90 min", "24h 30s"], ["1.5 hrs", "1d 30s"], ["89m 60s", "1 Day, 30 secs"],
     ["1:30 AM", "24:00:30"]],
)  # fmt: skip
def test_durations_are_seconds(cells):
    assert read(written(waited=cells)).X[:, 1].tolist() == [5400, 86430]


@pytest.mark.parametrize(
    "cells",
    [["1.2.10", "1.3.11"], ["5m", "10m"], ["2020-21", "2021-22"], ["May", "June"], ["1980s", "1990s"], ["2D", "3D"],
     [*(f"{n} years" for n in range(2, 15)), "15+ years"], ["3.8", "3.9", "3.10"]],
)  # fmt: skip
def test_what_only_resembles_a_time_is_a_category(cells):
    assert sorted(read(written(c=cells * 3)).schema.features[1].categories) == sorted(cells)


def test_a_short_year_is_from_1950_to_2049():
    assert read(written(born=["13/01/65", "13-Jan-30"])).X[:, 1].tolist() == [-1814, 21927]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["13/01/48", "13/01/52"], "the year of dates"),
        (pd.date_range("2022-01-01", periods=60).strftime("%y-%m-%d"), "the year of dates"),
        (["59:30", "48:10", "1:02:10"], '"59:30" may start with hours or minutes'),
    ],
)
def test_times_with_two_readings_are_refused(cells, message):
    with pytest.raises(InputError, match=message):
        read(written(c=cells))


def test_a_dot_in_euros_may_mark_thousands():
    with pytest.raises(InputError, match=r"may be 1\.2 or 1200"):
        learnt(pd.DataFrame({"rent": ["950 €", "1.200 €"]}))


def test_day_and_month_are_settled_by_the_file_or_else_by_training():
    with pytest.raises(InputError, match='line 2, column "day": "03/06/2022" may have the day or the month first'):
        read(written(day=["03/06/2022", "04/06/2022"]))
    schema = read(written(day=["03/06/2022", "24/06/2022"])).schema
    assert schema.encode(schema.read(Path(written(day=["01/02/1970"]))))[0, 1] == 31
    with pytest.raises(InputError, match='line 3, column "day": "06/25/2022" is not a date'):
        read(written(day=["24/06/2022", "06/25/2022"]))


def test_a_date_offers_its_weekday_and_month_where_they_vary():
    def parts(days):
        return {slot.part for slot in learnt(pd.DataFrame({"day": days}))[0].slots}

    assert parts(pd.date_range("2024-01-01", periods=20)) == {"value", "weekday"}
    assert parts(pd.date_range("2024-01-01", periods=20, freq="7D")) == {"value", "month"}
    days = pd.date_range("2021-01-01", periods=400)
    model = fitted(written(np.where(days.day_of_week > 4, "weekend", "work"), day=days))
    assert model.summary.accuracy == 1 and " near 202" in model.summary.prototypes[0].attends_to
    save_model(model, "m")
    assert load_model("m").predict(pd.DataFrame({"x": 0.0, "day": ["8 Jan 2022", "10 Jan 2022"]})).tolist() == [
        "weekend",
        "work",
    ]


@pytest.mark.parametrize("name", ["shares-percent.csv", "shares-dollar.csv"])
def test_percentages_and_money_are_the_numbers_of_their_twin(name):
    np.testing.assert_array_equal(read(CASES / name).X, read(CASES / "shares.csv").X)


@pytest.mark.parametrize(
    "cells",
    [["$1,200", "-$5", "$0"], ["£1,200.00", "(£5.00)", "£ -"], ["1.200,00 €", "-5,00 €", "0,00 €"],
     ["USD 1200", "USD -5", "0"], ["120000 %", "-500%", "0%"], ["1 200,00 kr", "-5 kr", "0 kr"],
     ["Rs. 1,200", "Rs. -5", "0"]],
)  # fmt: skip
def test_amounts_in_any_style(cells):
    assert read(written(c=cells)).X[:, 1].tolist() == [1200, -5, 0]


def test_units_that_do_not_agree_are_refused():
    for cells, message in ((["$1", "$2", "€3"], '"€3" is not a number'), (["1%", "2%", "3"], '"3" may be a share')):
        with pytest.raises(InputError, match=message):
            read(written(c=cells))
    _, encode = learnt(pd.DataFrame({"rate": ["10%", "20%"], "price": ["$1", "$2"], "size": [1.5, 2.5]}))
    row = {"rate": [0.3], "price": [3], "size": [1]}
    assert encode(pd.DataFrame(row)).tolist() == [[0.3, 3, 1]]
    for name, cell in (("rate", 30), ("price", "€3"), ("size", "1%")):
        with pytest.raises(InputError, match=f'"{name}": its cells are'):
            encode(pd.DataFrame(row | {name: [cell]}))


def test_bounds_among_numbers_are_numbers_and_a_common_word_makes_categories():
    years = ["1", "2", "20", "3.5", "4", "5", ">20", "<1", "90+", "<0.05", ">= 7", "6"]
    assert read(written(years=years)).X[:, 1].tolist() == [1, 2, 20, 3.5, 4, 5, 21, 0, 90, 0.05, 7, 6]
    assert read(written(c=["1", "2", "3", ">4", "never"] * 5)).schema.features[1].categories[-2:] == [">4", "never"]
    with pytest.raises(InputError, match='line 5, column "c": "thre" is not a number'):
        read(written(c=["1", "2", "3", "thre", *"123" * 9]))


def test_a_gap_is_learnt_from_in_files_frames_and_arrays():
    rng = np.random.default_rng(0)
    y, X = rng.random(200) < 0.3, rng.normal(size=(200, 2))
    X[y, 1] = np.nan
    assert fitted(written(y, income=X[:, 1])).summary.accuracy == 1
    for rows in (X, pd.DataFrame(X, columns=["a", "b"])):
        model = LandmarkClassifier(2).fit(rows, y)
        assert model.score(rows, y) == 1 and model.landmarks_.shape == (2, 2)


def test_rare_and_unseen_categories_are_one_and_a_gap_is_not():
    columns, encode = learnt(pd.DataFrame({"c": ["a"] * 300 + ["b"] * 300 + list("rrsstu")}))
    assert columns.categories == [["a", "b", "(other)"]]
    assert encode(pd.DataFrame({"c": ["a", "r", "new", None]})).tolist() == [[1, 0, 0], [0, 0, 1], [0, 0, 1], [0, 0, 0]]


def test_categories_that_are_all_small_are_kept():
    assert len(learnt(pd.DataFrame({"c": [f"c{k}" for k in range(150)] * 4}))[0].categories[0]) == 150


def test_held_out_rows_settle_nothing_and_are_encoded_as_the_saved_model_would():
    training = {"c": ["a", "b"] * 200 + list("rstu"), "v": [0.5] * 404, "day": ["2024-01-01"] * 404}
    Path(written(**training)).rename("train.csv")
    written(c=["r", "a"] * 15 + ["new", ""], v=[np.nan] * 31 + [1], day=pd.date_range("2024-01-01", periods=32))
    data = read_labelled(
        Dataset(file="train.csv", test_file="t.csv"), {"file": Path("train.csv"), "test_file": Path("t.csv")}
    )
    schema = data.schema.known_from(data.X, rows := np.arange(404))
    assert [slot.category for slot in schema.columns.slots] == [None, "a", "b", "(other)", None, None]
    np.testing.assert_array_equal(data.take(np.arange(404, 436), rows), schema.encode(schema.read(Path("t.csv"))))


def test_one_and_zero_are_true_and_false():
    for one, other in (("flags.csv", "flags-01.csv"), ("flags-01.csv", "flags.csv")):
        model = fitted(CASES / one)
        assert model.predict_file(CASES / other).tolist() == model.predict_file(CASES / one).tolist()


@pytest.mark.parametrize(
    ("trained", "given"),
    [([10, 20], ["10", "20"]), (["10", "20"], [10.0, 20.0]), ([10, 20], ["10.0", "20.0"]), (["007", "012"], [7, 12]),
     ([False, True], [0, 1]), ([False, True], ["FALSE", "true"]), ([0, 1], [False, True]),
     (["no", "yes"], [False, True])],
)  # fmt: skip
def test_a_category_is_the_same_however_it_is_typed(trained, given):
    _, encode = learnt(pd.DataFrame({"c": pd.Categorical(trained * 5)}))
    assert encode(pd.DataFrame({"c": given * 3})).tolist() == [[1, 0], [0, 1]] * 3


def test_a_stored_model_reads_its_columns_as_it_did():
    for feature in load_model(CASES.parents[1] / "samples" / "landmarks-v3.model").schema.features:
        assert not (feature.any_type or feature.pools or feature.marks or feature.is_open)


def test_the_library_takes_any_type_and_any_frame():
    pl, rng = pytest.importorskip("polars"), np.random.default_rng(0)
    X = pd.DataFrame({"weight": rng.normal(size=90), "abroad": rng.random(90) < 0.5})
    X["depot"] = rng.choice(["10", "20", "30"], 90)
    y = (X.abroad ^ (X.depot == "20")).to_numpy()
    model = LandmarkClassifierCV(4).fit(pl.from_pandas(X), y)
    assert model.score(X.astype({"depot": int}), y) == model.score(X.astype({"abroad": str}), y) == 1
    assert {one.column for one in model.describe()[0].columns} == set(X)
    words = ["jumping", "cooking", "sailing", "helping", "sauter", "laver", "nager", "aider"]
    pieces = [LandmarkClassifier(2).fit(form(words), list("eeeeffff")).landmarks_ for form in (pl.Series, pd.Series)]
    assert list(map(str, pieces[0])) == list(map(str, pieces[1]))


@pytest.mark.parametrize("name", ["id-sample.csv", "id-record-no.csv", "id-patient-id.csv"])
def test_the_ids_of_the_cases_are_left_out(name):
    assert read(CASES / name).schema.names == ["a", "b"]


ROWS = np.arange(120)


@pytest.mark.parametrize(
    ("name", "cells"),
    [("n", ROWS[::-1]), ("n", 500 + 10 * ROWS), ("n", np.random.default_rng(0).permutation(300)[:120]),
     ("n", ROWS + 1000 * (1 + ROWS // 60)), ("n", 1 + ROWS // 3), ("n", ROWS * 1.0), ("PatientID", 7 * (ROWS % 30)),
     ("userid", ROWS**2), ("S.No", ROWS**2), ("order_number", ROWS**2), ("n", [*ROWS, 5]), ("case_id", ROWS**2 - 1),
     ("patient", 101 + np.sqrt(9 * ROWS).astype(int)), ("Record No.", ROWS**2),
     ("patient_id", [f"P{row // 4}" for row in ROWS])],
)  # fmt: skip
def test_counters_and_ids_are_left_out_of_files_and_frames(name, cells):
    assert read(written(**{name: cells})).schema.names == ["x"]
    assert read("t.csv", numeric=[name] * (name != "patient_id")).X.shape[1] == 2 - (name == "patient_id")
    with pytest.warns(UserWarning, match=name):
        assert len(learnt(pd.read_csv("t.csv").drop(columns="y"))[0].slots) == 1


@pytest.mark.parametrize(
    ("name", "cells"),
    [("year", 1900 + ROWS), ("FiscalYear", 1980 + ROWS // 3), ("Age", 1 + ROWS // 2), ("dose (mg)", 5 * ROWS),
     ("humid", ROWS**2), ("paid", ROWS**2), ("NO", ROWS % 37), ("Reynolds_number", ROWS**2), ("offset", ROWS - 60)],
)  # fmt: skip
def test_what_only_resembles_a_counter_or_an_id_is_a_number(name, cells):
    assert read(written(**{name: cells})).X[:, 1].tolist() == cells.tolist()


def test_quantities_stay_numbers_and_a_few_ids_are_categories():
    rng = np.random.default_rng(0)
    numbers = {
        "age": np.sort(rng.integers(18, 50, 120)),
        "price": np.sort(rng.permutation(10**6)[:120]),
        "hour": ROWS % 24,
    }
    assert read(written(**numbers, shop_id=ROWS % 3)).schema.columns.categories == [*[None] * 4, ["0", "1", "2"]]


@pytest.mark.parametrize(("name", "n_classes"), [("genotype-classes.csv", 4), ("versions.csv", 3)])
def test_labels_keep_their_distinctions(name, n_classes):
    assert len(set(read(CASES / name).y)) == n_classes


@pytest.mark.parametrize(
    ("labels", "n_classes"),
    [(["Yes", "yes", "NO", "no"], 2), (["M", "m", "F", "f"], 2), (["1", "1.0", "2"], 2), (["P1", "p1", "P2"], 2),
     (["AaBb", "AABB", "aabb"], 3), (["T/t", "T/T", "t/t"], 3), (["1.2", "1.20", "1.3"], 3), (["yes", "no", "NA"], 2)],
)  # fmt: skip
def test_which_spellings_are_one_label(labels, n_classes):
    assert len(set(read(written(labels * 4, c=np.linspace(0, 1, 4 * len(labels)))).y)) == n_classes


def test_labels_that_are_ambiguous_are_refused_with_the_flag_that_settles_them():
    with pytest.raises(InputError, match=r'"NA" may be a class or a missing label.*--missing ""'):
        read(CASES / "region-na.csv")
    assert [len(set(read(CASES / "region-na.csv", missing=[mark]).y)) for mark in ("", "NA")] == [3, 2]
    with pytest.raises(InputError, match=r'"CO", "Co" may be one value or several.*--match-case'):
        read(written(["CO", "Co", "Ni"] * 4, c=np.linspace(0, 1, 12)))
    assert len(set(read("t.csv", match_case=True).y)) == 3


@pytest.mark.parametrize("cells", [["CO", "Co", "Ni"], ["EU", "NA", "SA"], ["3.1", "3.10", "3.9"], ["AA", "Aa", "aa"]])
def test_categories_keep_their_distinctions(cells):
    data = read(written(c=cells * 4))
    assert data.schema.features[1].categories == cells and (data.X[:3, 1:] == np.eye(3)).all()


def test_free_text_is_reported_apart_with_its_flag():
    written(remark=[f"remark number {row}" for row in range(40)], c=["a", "a", "b", "b"] * 10)
    notices, warning = call("fit", "t.csv", "--method", "majority", "--out", "m").err.split("\n\nWarning: ")
    assert "remark" not in notices and '--column "remark"' in warning.splitlines()[0]


def test_order_by_holds_out_the_latest_rows_and_gives_no_certificate():
    days = pd.date_range("2024-01-01", periods=50).repeat(2)[np.random.default_rng(0).permutation(100)]
    data = read(written(day=days.strftime("%d/%m/%Y")), split={"order_by": "day"})
    split = make_split(data, SplitPolicy(order_by="day", independent_rows=True), 0)
    assert (len(split.test), len(split.training), data.schema.names) == (30, 70, ["x"])
    assert days[split.test].min() > days[split.training].max()
    assert read("t.csv", split={"order_by": "day"}, numeric=["day"]).schema.names == ["x", "day"]
    done = call("fit", "t.csv", "--method", "majority", "--order-by", "day", "--out", "m")
    assert "the latest 30 rows" in done.err and "at most" not in done.out and load_model("m").summary.bound is None
    with pytest.raises(InputError, match='line 3, column "day": the cell is empty'):
        read(written(day=["2024-01-01", ""]), split={"order_by": "day"})


def test_plain_columns_and_so_the_papers_breast_get_no_marks():
    path = written(v=[np.nan, 0.5, 1.5] * 10)
    assert [read(path, plain_columns=plain).as_known_from(np.arange(30)).shape[1] for plain in (True, False)] == [2, 3]
    assert CONFIG.datasets["breast"].plain_columns
