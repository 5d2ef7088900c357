"""The printed text of short landmarks is the whole model."""

import json
import math
import re

import numpy as np
import pandas as pd
import pytest
from commands import call
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax

from goodsim import load_model
from goodsim.landmarks.short.model import ShortLandmarks
from goodsim.landmarks.short.terms import Term
from goodsim.landmarks.short.text import as_text, plain

NAMES = ["age", "debt and fees", "dose", "town", "member"]
CATEGORIES = [None, None, None, ["Ayr", 'the "old" one', "Ely, or missing", "Rye and Deal", "Łódź", "7"], [False, True]]
TERMS = list(map(Term, NAMES, CATEGORIES))

QUOTED, NUMBER = r'"(?:[^"\\]|\\.)*"', r"[-+]?\d(?:[\d,]*\d)?(?:\.\d+)?(?:e[-+]\d+)?"
NAME = rf"(?:the (?:weekday|month) of )?(?:{QUOTED}|[\w.-]+)"
VALUE = rf"\d{{4}}-\d\d-\d\d(?: [\d:]{{8}})?|{NUMBER}"
CONDITION = re.compile(
    rf"(?: when | and )(?P<name>{NAME}) is (?:"
    rf"(?:above|below|after|before) (?:{VALUE}) \(fading from (?P<a>{VALUE}) to (?P<b>{VALUE})"
    rf"(?P<log> on a log scale)?\)"
    rf"|(?P<known>known)|(?P<missing>missing)"
    rf"|(?:(?P<none>not |none of )|one of )?(?P<labels>{QUOTED}(?:, {QUOTED})*)"
    rf")(?P<gap> or missing)?"
)


def number(text):
    return pd.Timestamp(text).timestamp() if re.match(r"\d{4}-", text) else float(text.replace(",", ""))


def unquoted(text):
    return json.loads(text) if text.startswith('"') else text


def factor(condition, x):
    if x is None:
        return float(bool(condition["gap"] or condition["missing"]))
    if condition["labels"]:
        return float((x in map(unquoted, re.findall(QUOTED, condition["labels"]))) != bool(condition["none"]))
    if not condition["a"]:
        return float(bool(condition["known"]))
    a, b = number(condition["a"]), number(condition["b"])
    if condition["log"]:
        x, a, b = math.log(x) if x > 0 else -math.inf, math.log(a), math.log(b)
    return 1 / (1 + 81 ** min(100, 0.5 - (x - a) / (b - a)))


def points_from(text, record):
    """What a reader computes who has only the text."""
    *_, lines, rules = text.split("\n\n")
    record = dict(record)
    for name, known, rest in re.findall(rf"In ({NAME}), all but (.*) counts as (a gap|{QUOTED})", rules):
        if record[unquoted(name)] not in [None, *map(unquoted, re.findall(QUOTED, known))]:
            record[unquoted(name)] = None if rest == "a gap" else unquoted(rest)
    for name, fill in re.findall(rf"({NAME}) as ({VALUE}|{QUOTED})", rules.partition("read a gap in ")[2]):
        if record[unquoted(name)] is None:
            record[unquoted(name)] = unquoted(fill) if fill.startswith('"') else number(fill)
    points = {}
    for line in lines.splitlines():
        head = re.match(rf"({NUMBER})(?: for ({QUOTED}))?(?: to start with)?", line)
        term, place = number(head[1]), head.end()
        while place < len(line):
            condition = CONDITION.match(line, place)
            term, place = term * factor(condition, record[unquoted(condition["name"])]), condition.end()
        points[head[2]] = points.get(head[2], 0) + term
    return list(points.values())


def records(rows):
    def cell(value, labels):
        if math.isnan(value):
            return None
        return value if labels is None else "never seen" if value < 0 else str(labels[int(value)])

    return [dict(zip(NAMES, map(cell, row, CATEGORIES), strict=True)) for row in rows.tolist()]


def table(n, rng):
    age, debt = rng.integers(18, 90, n), np.exp(rng.normal(9, 2, n)) * (rng.random(n) < 0.9)
    dose = np.where(rng.random(n) < 0.2, np.nan, rng.normal(0, 1e-5, n))
    town, member = np.where(rng.random(n) < 0.1, np.nan, rng.integers(6, size=n)), rng.integers(2, size=n)
    first = 3 * (age > 50) * member - 2 * np.isnan(dose) + 0.6 * np.log(debt + 50) - 5.5
    second = 3 * np.isin(town, [1, 2, 3]) + 2 * np.isnan(town) - 3 * (dose > 0)
    return np.column_stack([age, debt, dose, town, member]), np.column_stack([first, second, np.zeros(n)])


def with_dates(rows, rng):
    """The rows as a frame, and as a reader sees them."""
    days = pd.Timestamp("1975-01-01") + pd.to_timedelta(rng.integers(15_000, size=len(rows)), "D")
    frame = pd.DataFrame(records(rows)).assign(joined=days.strftime("%Y-%m-%d"))
    parts = [
        {"joined": day.timestamp(), "the weekday of joined": day.day_name(), "the month of joined": day.month_name()}
        for day in days
    ]
    return frame, days, [record | part for record, part in zip(records(rows), parts, strict=True)]


@pytest.mark.parametrize("classes", [["paid", "late"], ["a", 'b "c"', "d"], None])
def test_what_explain_prints_gives_the_models_answers(classes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    rows, signals = table(500, rng)
    frame, days, _ = with_dates(rows, rng)
    frame.loc[:3, "town"] = ["Aa", "Bb", "Cc", "Dd"]
    signals[:, 0] += 4 * (days.year > 1990) - 5 * (days.day_of_week > 4) - 1
    labels = (signals + rng.gumbel(size=signals.shape))[:, : len(classes or "ab")].argmax(axis=1)
    y = np.array(classes)[labels] if classes else 181_234.5 + 26_876.5 * signals.sum(axis=1)
    frame.assign(y=y).to_csv("a.csv", index=False)
    (tmp_path / "a.yaml").write_text("methods: {landmarks: {params: {family: short, n_landmarks: 10}}}")
    task = ["--task", "classification" if classes else "regression"]
    printed = call("fit", "a.csv", "--configfile", "a.yaml", "--out", "a.model", "--cores", "2", *task).out
    assert "Landmarks: 10, of the family short" in printed

    new, _ = table(150, rng)
    new[:30, 3:], new[30:40, 1], new[40:50, 0] = -1, -5, 1e9
    new[rng.random(new.shape) < 0.1] = np.nan
    frame, _, seen = with_dates(new, rng)
    text, model = call("explain", "a.model", "--top", "3").out, load_model("a.model")
    points = np.array([points_from(text, record) for record in seen])

    if classes:
        assert softmax(points, axis=1) == pytest.approx(model.predict_proba(frame), abs=1e-6)
    else:
        assert points[:, 0] == pytest.approx(model.predict(frame), rel=1e-9, abs=1e-6)
    assert "the weekday of joined is " in text
    assert re.search(r"joined is (after|before) 19\d\d-\d\d-\d\d", text)


def test_every_form_of_condition_reads_as_it_computes():
    nan, members = np.nan, np.zeros((3, 3, 8), bool)
    members[0, 1, 0] = members[1, 0, 0] = members[1, 1, [3, 4]] = members[2, 0, 1:] = True
    members[2, 1, :7] = members[2, 2, 3] = True
    model = ShortLandmarks(
        columns=np.array([[0, 1, -1], [2, 3, -1], [2, 3, 4]]),
        starts=np.array([[35, 90_000, nan], [nan] * 3, [nan] * 3]),
        ends=np.array([[45, 40_000, nan], [nan] * 3, [nan] * 3]),
        logarithmic=np.array([[False, True, False], [False] * 3, [False] * 3]),
        members=members,
        fills=np.array([41, nan, nan, nan, nan]),
        weights=np.array([[0, 1.9], [0, -0.25], [0, 1]]),
        bias=np.array([0, -2.0]),
    )
    text = as_text(model, TERMS, ["paid", "late"])
    assert text.splitlines()[1:5] == [
        '-2 for "late" to start with',
        '+1.9 for "late" when age is above 40 (fading from 35 to 45) and "debt and fees" is below 60,000 '
        "(fading from 90,000 to 40,000 on a log scale) or missing",
        r'-0.25 for "late" when dose is missing and town is one of "the \"old\" one", "Ely, or missing"',
        '+1 for "late" when dose is known and town is not "7" or missing and member is "True"',
    ]
    rng = np.random.default_rng(0)
    rows, _ = table(200, rng)
    rows[rng.random(rows.shape) < 0.2] = nan
    assert np.array([points_from(text, record) for record in records(rows)]) == pytest.approx(model.scores(rows))


@pytest.mark.parametrize(
    ("value", "tolerance", "expected"), [(61_234.5, 2000, 60_000), (0.2987, 0.01, 0.3), (1.47, 0.05, 1.5), (-0.1, 1, 0)]
)
def test_plain_numbers(value, tolerance, expected):
    assert plain(value, tolerance) == expected


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.floats(-1e100, 1e100, allow_subnormal=False), st.floats(0, 0.5))
def test_a_plain_number_is_within_its_tolerance(value, share):
    assert abs(plain(value, share * abs(value)) - value) <= share * abs(value)
