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


def test_what_is_said_of_learned_landmarks_is_in_the_records():
    ours, said = table("tabular", "ranks")[0], page("landmarks")
    lead = "by {Mean lead} points of accuracy on average, with a 95% interval from {Lead low} to {Lead high}"
    assert lead.format_map(ours) in said
    assert f"lead the SVM by {float(ours['Mean lead'])} points" in README
    against = {name: cell.rstrip("\\*").split("–") for name, cell in table("tabular", "wins")[0].items()}
    nystroem, boosting = against["Nyström logistic"], against["Gradient boosting"]
    assert f"on {nystroem[0]} tables, and gradient boosting on {boosting[0]}" in said
    assert f"beats them on {boosting[2]} of the 28" in README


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
        best = max((cell.split()[0] for cell in variants), key=float)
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
        "Learned landmarks", "6–0–0", "3–0–3", "4–0–2",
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
