"""Which format a text is in."""

import re
from collections.abc import Collection
from pathlib import Path

from goodsim.data.formats.content import unpacked_name
from goodsim.data.formats.delimited import names_a_column
from goodsim.data.formats.table import quoted
from goodsim.edit.newick import COMMENT, QUOTED
from goodsim.support.errors import InputError

# Any text passes for a list of strings, so the lines of these formats would be learnt from as if they were items.
_NOT_READ = (
    r"(?i:<!doctype html|<html|<\?xml|<(?:\w+:)?(?:phyloxml|nexml))|\{\\rtf|%PDF-",
    r'(?!.*[\]}]\t\S)(?:(?:\[\s*+)?\{\s*+"[^"\n]*+"\s*+:|\[\s*+(?:"[^"\n]*+"\s*+,|\[\s*+[-\d"]))',  # JSON
    r"(?:.*\n){0,12}?LOCUS {2,}\S.*\s(?:bp|aa)\b|ID   \S.*(?:\b(?:BP|AA)\.|\n(?:XX\b|AC   ))",  # GenBank, EMBL
    r"CLUSTAL.*\n\s*\n|.*multiple sequence alignment.*\n\s*\n\S+ +[A-Z-]{10}|(?:.*\n){0,5}?.*\bMSF: +\d+ +Type:",
    r"# STOCKHOLM \d|(?i:#mega\s*\n\s*!?title)|##(?:maf\b|fileformat=VCF|gff-version)",
    r"\d++ ++\d++(?: [IS])? *+\n\s*+\S.{0,60}?(?:[A-Z?-]{10}|[acgtun?-]{10}|\s[ACGTUN?-]{4,}\n)",  # PHYLIP
    r">(?:P1|F1|D[1LC]|R[1LC]|N[13]|XX);[^=\n]*+\n.*\n[A-Za-z\s/-]++\*",  # PIR
    r"@(?:HD|SQ|RG|PG)\t\w\w:|\S++\t\d++\t\S++\t\d++\t\d++\t(?:\*|(?:\d++[MIDNSHP=X])++)\t",  # SAM
    r"HEADER {4}.{40}\d\d-[A-Z]{3}-\d\d|ATOM {2,}\d+ +\w+ +[A-Z]{3} |data_\w+\s*\n#\s*\n_",  # PDB, mmCIF
    r"RES\s*\n1b:|ENTRY {2,}.*Glycan",  # GlycoCT, KCF
)
_SUFFIXES = {
    "csv": ("csv", "tsv", "tab", "xlsx", "xlsm", "parquet", "pq"),  # the last four are text under a borrowed name
    "arff": ("arff",),
    "libsvm": ("libsvm", "svm", "svmlight"),
    "fasta": ("fasta", "fa", "faa", "fna", "fas"),
    "fastq": ("fastq", "fq"),
    "newick": ("nwk", "newick", "nhx", "treefile", "contree"),
    "nexus": ("nex", "nexus", "nxs"),
    "ts": ("ts",),
}
_COMMENT_LINES = r"(?:\s++|[#;!].*+)*+"
_FASTA_RECORD = r">.*+\n\s*+[A-Za-z*-]++ *+$"
_FASTQ_RECORD = r"@(.*+)\n(?:[A-Za-z.*-]++[0-3.]*+ *+\n)++\+"
# A label and a pair. What follows tells it from a row with a time of day, such as 7 12:30 late.
_LIBSVM_ROW = r"(?m)^[-+]?[\d.][-+.\de]*+[ \t]++(?:qid:\d++[ \t]++)?\d++:[ \t]*+[-+.\d]\S*+[ \t]*+(?:\d++:|#|$)"
# These are sure enough to overrule a file's name.
_SIGNATURES = {
    "ts": r"(?i)(?:\s++|[#%].*+)*+@(?:problemname|timestamps|univariate|classlabel)[ \t]",
    "nexus": rf"(?i)(?:\s++|#nexus|{COMMENT})*+begin\s++(?:taxa|trees|data|characters)\s*+;|#nexus\s*+(?:\[|begin\s)",
    "fastq": rf"(?:\s++|#.*+)*+{_FASTQ_RECORD}\1? *+\n",
    "fasta": rf"(?m){_COMMENT_LINES}{_FASTA_RECORD}(?:\s++[A-Za-z*-]++ *+$)*+\s*+(?:>|\Z)",
}
_START_LENGTH = 100_000


def text_format(path: Path, text: str, names: Collection[str], items: bool) -> str:
    """`names` are columns that the caller wants. With `items`, text of no known format is one item a line."""
    start, suffix = text[:_START_LENGTH].lstrip(), unpacked_name(path).suffix[1:].lower()
    if suffix in ("json", "jsonl") or re.match("|".join(_NOT_READ), start[:5000]):
        raise InputError(
            f"{path}: it begins {quoted(start[:30])}, as a web page or another format that is not read does. Save a "
            "table as CSV, sequences as FASTA, and trees as Newick or IUPAC-condensed. If it is one, set format."
        )
    for format, signature in _SIGNATURES.items():
        if re.match(signature, start):
            return format
    for format, suffixes in _SUFFIXES.items():
        if suffix in suffixes:
            return format
    if re.search(r"(?im)^[ \t]*@relation\s", start):
        return "arff"
    if _recurs(_FASTQ_RECORD, start):
        return "fastq"
    if _is_fasta(start):
        return "fasta"
    if _is_newick(start):
        return "newick"
    if items and not names_a_column(start, names):
        n_lines = sum(bool(line.strip()) for line in start.split("\n"))
        return "libsvm" if len(re.findall(_LIBSVM_ROW, start)) > max(1, n_lines / 2) else "lines"
    return "libsvm" if re.search(_LIBSVM_ROW, start[:2000]) else "csv"


def _recurs(record: str, start: str) -> bool:
    """This tells a format whose first lines are a title or damaged, so that its reader can name them."""
    return len(re.findall(f"(?m)^{record}", start)) > max(1, start.count("\n") / 200)


def _is_fasta(start: str) -> bool:
    if start.startswith(">"):  # unless it is a table whose first cell is such as >50
        first, second, *_ = *start.split("\n", 2), ""
        return not any(mark in first and mark in re.sub(r"(?<!\S)[#;].*", "", second).strip() for mark in ",;\t")
    follows_comments = re.match(rf"(?m){_COMMENT_LINES}>.*+{_COMMENT_LINES}[A-Za-z *.-]++$", start)
    return bool(follows_comments or re.search(r"(?m)^>.*+\n[A-Za-z*-]{30}", start) or _recurs(_FASTA_RECORD, start))


def _is_newick(start: str) -> bool:
    """Whether a tree fills the first line, as it never does in a table, or is wrapped from a line near the top."""
    bare = re.sub(rf"(?m)^#.*|{COMMENT}|{QUOTED}", "", start)
    lines = [line.strip() for line in bare.split("\n") if line.strip()][:3]
    if lines and re.fullmatch(r"\(.*\)[^();\t]*+;", lines[0]) and not re.search(r";\s*+[^(\s]", lines[0]):
        return True
    is_wrapped = any(line[0] == "(" and line.count("(") > line.count(")") and "\t" not in line for line in lines)
    return is_wrapped and bool(re.search(r"(?m)\)[^();\n]*+\s*+;[ \t]*$|[(,]\n.*[(,]\n", bare))
