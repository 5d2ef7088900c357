"""One table as Markdown, CSV, HTML and booktabs LaTeX, and the page that joins all. Text stays text in each."""

import csv
import html
import io
import re
from dataclasses import dataclass, replace
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from goodsim.support.files import write_text
from goodsim.support.spreadsheets import as_text as spreadsheet

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "\n": " ", "–": "--", "−": "$-$",
    "±": r"$\pm$", "≤": r"$\le$", "×": r"$\times$", "→": r"$\to$", "β": r"$\beta$", "γ": r"$\gamma$", "δ": r"$\delta$",
    "ε": r"$\varepsilon$", "η": r"$\eta$", "κ": r"$\kappa$", "λ": r"$\lambda$", "τ": r"$\tau$",
    "≥": r"$\ge$", "α": r"$\alpha$", "σ": r"$\sigma$", "μ": r"$\mu$", "‖": r"$\|$", "²": "$^2$", "₁": "$_1$",
    "₂": "$_2$", "·": r"$\cdot$", "√": r"$\surd$", "∞": r"$\infty$", "°": r"$^\circ$", "’": "'", '"': "''",
}  # fmt: skip
_LATIN_WITHOUT_GLYPH = "ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų"
_FLAG = re.compile(r"(?:^| )\[([^\[\]]* [^\[\]]*)\]")
#: In the folder of tables: their names, in the order of the page.
ORDER = "order.txt"


@dataclass(frozen=True)
class ReportTable:
    name: str
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    n_text_columns: int = 1
    numbers: "ReportTable | None" = None  # for the CSV, where cells of this table hold several numbers each
    n_closing_rows: int = 0  # they sum up the others, and LaTeX has a rule above them

    def markdown(self) -> str:
        def line(cells: list[str]) -> str:
            return "| " + " | ".join(map(markdown, cells)) + " |\n"

        rule = "|" + "---|" * self.n_text_columns + "--:|" * (len(self.header) - self.n_text_columns) + "\n"
        note = f"\n{markdown(self.note)}\n" if self.note else ""
        return f"### {markdown(self.title)}\n\n" + line(self.header) + rule + "".join(map(line, self.rows)) + note

    def csv(self) -> str:
        if self.numbers:
            return self.numbers.csv()
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([map(spreadsheet, row) for row in (self.header, *self.rows)])
        return text.getvalue()

    def html(self) -> str:
        def line(cells: list[str], tag: str) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"

        style = (
            "body{font:14px sans-serif}td,th{padding:.2em .7em;text-align:left}th{border-bottom:1px solid}"
            f"tr>:nth-child(n+{self.n_text_columns + 1}){{text-align:right}}"
        )
        title, body = html.escape(self.title), line(self.header, "th") + "".join(line(row, "td") for row in self.rows)
        return (
            f'<!doctype html>\n<meta charset="utf-8"><title>{title}</title><style>{style}</style>\n'
            f"<h3>{title}</h3>\n<table>\n{body}</table>\n<p>{html.escape(self.note)}</p>\n"
        )

    def latex(self) -> str:
        """A tabular to put in a float. The flags in square brackets become its footnotes."""
        marks: dict[str, str] = {}

        def cell(text: str, has_flags: bool) -> str:
            flags = _FLAG.findall(text) if has_flags else []
            shown = latex(_FLAG.sub("", text) if flags else text)
            letters = ",".join(marks.setdefault(flag, _letters(len(marks))) for flag in flags)
            return shown + _raised(letters)

        def line(cells: list[str], n_plain: int) -> str:
            return " & ".join(cell(text, place >= n_plain) for place, text in enumerate(cells)) + " \\\\\n"

        width = len(self.header)
        columns = "l" * self.n_text_columns + "r" * (width - self.n_text_columns)
        comment = "".join(f"% {' '.join(text.split())}\n" for text in (self.title, self.note) if text)
        lines = [line(row, self.n_text_columns) for row in self.rows]
        if self.n_closing_rows:
            lines.insert(-self.n_closing_rows, "\\midrule\n")
        body = line(self.header, width) + "\\midrule\n" + "".join(lines)
        notes = "".join(
            rf"\multicolumn{{{width}}}{{l}}{{\footnotesize{_raised(letters)} {latex(flag)}}} \\" + "\n"
            for flag, letters in marks.items()
        )
        return f"{comment}\\begin{{tabular}}{{{columns}}}\n\\toprule\n{body}\\bottomrule\n{notes}\\end{{tabular}}\n"

    def write(self, folder: Path) -> None:
        texts = {"md": self.markdown(), "csv": self.csv(), "html": self.html(), "tex": self.latex()}
        for suffix, text in texts.items():
            write_text(folder / f"{self.name}.{suffix}", text)


def with_notes(table: ReportTable, notes: list[str]) -> ReportTable:
    """A last column for what must be said of each row, so that the numbers' columns hold only numbers."""
    if not any(notes):
        return table
    rows = [[*row, note.strip()] for row, note in zip(table.rows, notes, strict=True)]
    return replace(table, header=[*table.header, "Notes"], rows=rows)


def file_name(name: str) -> str:
    return re.sub(r"[^\w.+-]", "-", name)


def latex(text: str) -> str:
    return "".join(map(_latex_character, text))


def _letters(place: int) -> str:
    """a to z, then aa to zz, and so on. A raised number would read as a power."""
    return ascii_lowercase[place % 26] * (place // 26 + 1)


def _raised(letters: str) -> str:
    return rf"\textsuperscript{{{letters}}}" if letters else ""


def _latex_character(character: str) -> str:
    """pdfLaTeX stops at a character that its default fonts lack, so those are shown by their code point."""
    if character in _LATEX:
        return _LATEX[character]
    is_latin = character.isalpha() and character <= "ž" and character not in _LATIN_WITHOUT_GLYPH
    return character if " " <= character <= "~" or is_latin else rf"\textless{{}}U+{ord(character):04X}\textgreater{{}}"


def markdown(text: str) -> str:
    return re.sub(r"([\\`*_|<>$~&]|\](?=[(\[]))", r"\\\1", " ".join(text.splitlines()))


def percent(share: float) -> str:
    return "" if share != share else f"{100 * share:.2f}"


def count(mean: float) -> str:
    return "" if mean != mean else f"{mean:.0f}" if mean == round(mean) else f"{mean:.2f}"


def number(value: float) -> str:
    return "" if value != value else f"{value:.0f}" if 1000 <= value < 1e5 else f"{value:.3g}"


def yes_or_no(holds: bool) -> str:
    return "yes" if holds else "no"


def write_summary(manifest: dict[str, Any], output: Path) -> None:
    """From the tables and figures that have been drawn beside `output`."""
    tables = output.parent / "tables"
    names = (tables / ORDER).read_text(encoding="utf-8").splitlines()
    skipped = f" Skipped: {markdown(', '.join(manifest['skipped']))}." if manifest["skipped"] else ""
    parts = [
        f"# {markdown(manifest['experiment'])}\n",
        "Computed from [runs.csv](runs.csv). "
        f"The config and versions are in [manifest.json](manifest.json).{skipped}\n",
        "## Tables\n",
        *((tables / f"{name}.md").read_text(encoding="utf-8") for name in names),
        "## Figures\n",
        *(f"![{path.stem}](figures/{path.name})\n" for path in sorted(output.parent.glob("figures/*.png"))),
    ]
    write_text(output, "\n".join(parts))
