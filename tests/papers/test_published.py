"""The README, the manual and the published tables say what the published records and benchmarks say."""

import re

import pytest
from shipped import CONFIG, ROOT
from studies import runs

from goodsim.report.results import Results
from goodsim.report.tables.writing import all_tables

PUBLISHED = ROOT / "results" / "published"
README = (ROOT / "README.md").read_text(encoding="utf-8")


def page(name):
    return " ".join((ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8").split())


def rows_in(text):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines() if line.startswith("| ")]


def table(experiment, name):
    """Each row by its column names, as published. The first test ties these files to the records."""
    header, *rows = rows_in((PUBLISHED / experiment / f"tables/{name}.md").read_text(encoding="utf-8"))
    return [dict(zip(header, row, strict=True)) for row in rows]


def tables_in(text):
    return [rows_in(lines) for lines in re.findall(r"(?m)(?:^\|.*\n)+", text)]


@pytest.mark.parametrize("folder", sorted(PUBLISHED.iterdir()), ids=lambda folder: folder.name)
def test_published_tables_follow_from_their_records(folder):
    tables = all_tables(Results.read(folder))
    assert [made.name for made in tables] == (folder / "tables/order.txt").read_text(encoding="utf-8").splitlines()
    for made in tables:
        assert (folder / f"tables/{made.name}.md").read_text(encoding="utf-8") == made.markdown(), "run `make figures`"


def is_short(row):
    return float(row["Difference"]) < -1


def test_the_readmes_tables_are_those_of_the_records():
    (header, *vectors), (_, *words), *_ = tables_in(README)
    shown = {
        (dataset, method, classifier): cell
        for method, classifier, *cells in vectors
        for dataset, cell in zip(header[2:], cells, strict=True)
        if cell
    }
    assert shown == {
        (row["Data set"], row["Method"], row["Classifier"]): f"{bold}{row['Ours %']}{bold} ({row['Published %']})"
        for row in table("paper", "published")
        for bold in ["**" * is_short(row)]
    }
    assert words == [
        [*(row[name] for name in ("Method", "Labels", "Splits", "Accuracy %", "Landmarks")), difference]
        for row in table("paper", "words")
        for difference in [
            "{Difference} ({Difference low}, {Difference high})".format_map(row) * bool(row["Difference"])
        ]
    ]


def by_method(experiment, name):
    return {row["Method"]: row for row in table(experiment, name)}


def test_what_is_said_of_learned_landmarks_is_in_the_records():
    said, ours = page("landmarks"), by_method("tabular", "ranks")["Learned landmarks"]
    lead = "by {Mean lead} points of accuracy on average, with a 95% interval from {Lead low} to {Lead high}"
    assert lead.format_map(ours) in said
    assert "need {Cost %}% of its kernel evaluations".format_map(ours) in said
    wins, _, losses = by_method("tabular", "wins")["Learned landmarks"]["Gradient boosting"].split("–")
    assert f"boosting on {wins} tables, and lose to it on {losses}." in said
    ours = by_method("practice", "ranks-classification")["Learned landmarks"]
    assert "{Mean lead} points, with a 95% interval from {Lead low} to {Lead high}".format_map(ours) in said


def test_the_means_of_the_default_and_its_rivals_are_those_of_the_records():
    classes, numbers = (by_method("practice", f"means-{task}") for task in ("classification", "regression"))
    _, *rows = tables_in((ROOT / "docs/landmarks.md").read_text(encoding="utf-8"))[1]
    assert sorted(rows) == sorted(
        [method, row["ROC AUC %"], numbers[method]["R2"], row["Landmarks"], row["CPU seconds"]]
        for method, row in classes.items()
    )
    header, *rows = tables_in(README)[2]
    recorded = [(classes, "ROC AUC %"), (numbers, "R2"), (by_method("tabular", "means"), "Accuracy %")]
    assert [row[2:] for row in rows] == [
        [means[method][score] if method in means else "–" for method in header[2:]] for means, score in recorded
    ]


def test_the_tables_of_matching_are_those_of_the_records():
    *_, matching, melodies = tables_in((ROOT / "docs/matching.md").read_text(encoding="utf-8"))
    for experiment, (_, *rows) in {"matching": matching, "melodies": melodies}.items():
        lines = "".join(path.read_text(encoding="utf-8") for path in (PUBLISHED / experiment).glob("tables/scores*.md"))
        shown = {cell for row in rows for cell in row[1:] if cell}
        assert shown and shown <= set(re.findall(r"([\d.]+) ±", lines))


def test_every_cell_over_a_point_under_the_published_is_named_with_its_guarded_splits_and_best_variant():
    records, expected = runs(ROOT, "published/paper"), []
    for row in filter(is_short, table("paper", "published")):
        dataset, method, classifier = row["Data set"], row["Method"], row["Classifier"].replace("k-NN", "knn")
        refits = [
            run["refitted"]
            for run in records
            if (run["setting"], run["method"], run["classifier"]) == ("main", method.lower(), classifier)
            and CONFIG.datasets[run["dataset"]].label == dataset
        ]
        variants = [one[dataset] for one in table("shortfalls", classifier) if one["Method"].startswith(method)]
        best = max((cell.split()[0] for cell in variants if cell), key=float)
        expected.append([*list(row.values())[:5], f"{refits.count('classifier')} of {len(refits)}", best])
    assert tables_in((ROOT / "docs/reproduction.md").read_text(encoding="utf-8"))[0][1:] == expected
    assert len(expected) == 3
    assert "Three LMNN and ITML cells" in README


def test_the_table_of_regression_is_that_of_the_records():
    ((header, *rows),) = tables_in((ROOT / "docs/regression.md").read_text(encoding="utf-8"))
    shown = {
        (row[0], name): float(cell) for row in rows for name, cell in zip(header[1:], row[1:], strict=True) if cell
    }
    recorded = {(row["Method"], row["Data set"]): float(row["RMSE"]) for row in table("regression", "anchors")}
    recorded |= {(row["Method"], row["Data set"]): float(row["RMSE"]) for row in table("regression", "vectors")}
    assert len(shown) == 35 and shown.items() <= recorded.items()
    against = table("regression", "wins")[0]
    assert [against[name] for name in ("Method", "RBF SVR", "Gradient boosting", "Kernel ridge")] == [
        "Learned landmarks", "4–0–2", "4–0–2", "4–0–2",
    ]  # fmt: skip


@pytest.mark.parametrize("name", ["sequences", "questions"])
def test_the_percentages_on_an_experiments_page_are_in_its_summary(name):
    quoted = set(re.findall(r"([\d.]+)%", page(name)))
    summary = (PUBLISHED / name / "summary.md").read_text(encoding="utf-8")
    assert quoted
    assert quoted <= set(re.findall(r"\d+\.\d+", summary))


def test_the_headline_speeds_are_the_benchmarks():
    measured = tables_in((ROOT / "benchmarks/RESULTS.md").read_text(encoding="utf-8"))[0]
    (_, *headlines), *_ = tables_in((ROOT / "docs/performance.md").read_text(encoding="utf-8"))
    for step, peer, shown in headlines:
        ratios = {row[5].rstrip("×") for row in measured if row[0] == step and peer in row[2]}
        least, *others = sorted(ratios, key=lambda ratio: float(ratio.replace(",", "")))
        assert shown == " to ".join([least, *others[-1:]])


def test_links_in_the_manual_lead_somewhere():
    for source in (ROOT / "README.md", ROOT / "benchmarks/RESULTS.md", *ROOT.glob("docs/*.md")):
        for target, anchor in re.findall(
            r'(?:\]\(|src=")([\w./-]*)(?:#([\w-]+))?[)"]', source.read_text(encoding="utf-8")
        ):
            path = source.parent / target if target else source
            assert path.exists(), (source, target)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
                assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings], source
