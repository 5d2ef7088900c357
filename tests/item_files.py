"""Read sequence and tree files as `goodsim fit` does, and write random ones in each dialect."""

import textwrap
from pathlib import Path

from goodsim import Tree
from goodsim.cli.options import dataset_entry
from goodsim.data.formats.readers import read_table
from goodsim.data.labelled import read_labelled
from goodsim.data.schema import infer_schema
from goodsim.data.spec import Dataset

CASES = Path(__file__).parent / "cases"


def labelled(*files, **options):
    """A bare name is a file of tests/cases."""
    dataset = Dataset.model_validate(dataset_entry(options, [CASES / file for file in files]))
    return read_labelled(dataset, {role: Path(one.path) for role, one in dataset.sources.items()}, options.get("kind"))


def written(folder, content, name="class.txt"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def items_in(folder, content, name="class.txt"):
    """The table and the items of one class's file."""
    table = read_table(written(folder, content, name), items=True)
    return table, infer_schema(table, None, Dataset(file=name), None).encode(table).tolist()


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def random_sequence(rng, letters="ACDEFGHIKLMNPQRSTVWY"):
    return "".join(rng.choice(list(letters), rng.integers(1, 90)))


def fasta(rng, headers, sequences):
    lines = []
    for header, sequence in zip(headers, sequences, strict=True):
        lines += pick(rng, [], ["# a note, > no header"], ["; a note"], [""])
        lines.append(f">{header}")
        for piece in textwrap.wrap(pick(rng, sequence, sequence.lower()), pick(rng, 10, 60, 80)):
            lines += [piece, *pick(rng, [], [], [";ACGT"], ["#ACGT"])]
    return pick(rng, "\n", "\r\n", "\r").join(lines)


def fastq(rng, headers, sequences):
    lines, width = [], pick(rng, 20, 1000)
    for header, sequence in zip(headers, sequences, strict=True):
        qualities = "".join(rng.choice(list("@+>#;!I"), len(sequence)))
        wrapped = [[text[at : at + width] for at in range(0, len(text), width)] for text in (sequence, qualities)]
        lines += [f"@{header}", *wrapped[0], pick(rng, "+", f"+{header}"), *wrapped[1]]
    return "\n".join(lines) + pick(rng, "", "\n", "\n\n")


TAXA = ["A", "Homo_sapiens", "Avis alba", "it's", "a;b", "(x, y)", "[z]:1", "7", "é"]


def random_phylogeny(rng, depth=3):
    """Nested lists of names."""
    return [
        random_phylogeny(rng, depth - 1) if depth and rng.random() < 0.4 else pick(rng, *TAXA)
        for _ in range(rng.integers(2, 4))
    ]


def as_tree(nested):
    return Tree.node(nested) if isinstance(nested, str) else Tree.node("", map(as_tree, nested))


def label(name):
    return name if name.replace("_", "").isalnum() else "'" + name.replace("'", "''") + "'"


def newick(rng, nested, name=label, is_root=True):
    def gap():
        return pick(rng, "", "", "", " ", "\n", "\n\t", "[it's (a; note]", "[a [nested] note]")

    length = pick(rng, "", ":0.1", ":1e-05", ": -2", ":0.3[&&NHX:S=human:B=90]", "[&r={1,2}]:[&x=1]0.5", ":1[95]")
    if isinstance(nested, str):
        return gap() + name(nested) + length + gap()
    inside = ",".join(newick(rng, child, name, False) for child in nested)
    support = pick(rng, "", "100", "0.95", "80.5/99", "-/0.9/72")
    return f"{pick(rng, '', '[&R] ', '[&U]') if is_root else gap()}({inside}){support}{length}{';' * is_root}"


def nexus(rng, trees):
    style = pick(rng, "names", "translated", "positions")
    keys = {name: str(position) for position, name in enumerate(TAXA, 1)}
    keys["7"] = "7" if style == "positions" else keys["7"]  # a name comes before a position
    keys["[z]:1"] = label("[z]:1") if style == "positions" else keys["[z]:1"]
    lines = [pick(rng, "#NEXUS", "#nexus"), "[written; by a test]"]
    if style == "positions" or rng.random() < 0.5:
        lines += ["BEGIN TAXA;", f"DIMENSIONS NTAX={len(TAXA)};", f"TAXLABELS {' '.join(map(label, TAXA))};", "END;"]
    lines += ["begin paup; log file='a;b'; end;", "Begin Trees;"]
    if style == "translated":
        lines += ["\tTranslate", ",\n".join(f"\t\t{key} {label(name)}" for name, key in keys.items()), ";"]
    for number, tree in enumerate(trees):
        heading = pick(rng, "tree t{} = ", "TREE * t{}=", "tree 't{}' [&lnP=-3.5] =\n", "utree t{} = ").format(number)
        lines.append(heading + newick(rng, tree, label if style == "names" else keys.get))
    return "\n".join([*lines, pick(rng, "End;", "ENDBLOCK;")])


RESIDUES = {"Gal": "D-Galp", "GlcNAc": "D-GlcpNAc", "Fuc": "L-Fucp", "Neu5Ac": "D-Neup5Ac", "Galf": "D-Galf"}


def random_glycan(rng, depth=3):
    """A residue, and the anomer, position and glycan of each branch."""
    n_branches = rng.integers(depth == 3, 4) if depth else 0
    branches = [(pick(rng, *"ab?"), pick(rng, *"2346?"), random_glycan(rng, depth - 1)) for _ in range(n_branches)]
    return pick(rng, *RESIDUES), branches


def glycan_tree(glycan):
    return Tree.node(glycan[0], [Tree.node(f"{a}1-{at}", [glycan_tree(child)]) for a, at, child in glycan[1]])


def iupac(glycan, dialect, anomer=None, at=None):
    chains = [iupac(child, dialect, *link) for *link, child in glycan[1]]
    dash = "-" if "extended" in dialect else ""
    before = "".join(f"[{chain}]{dash}" if index else chain + dash for index, chain in enumerate(chains))
    if anomer is None:
        return before + (RESIDUES[glycan[0]] if dash else glycan[0])
    greek, word = {"a": ("α", "alpha"), "b": ("β", "beta"), "?": ("?", "?")}[anomer]
    return (
        before
        + {
            "condensed": f"{glycan[0]}({anomer}1-{at})",
            "greek": f"{glycan[0]}({greek}1-{at})",
            "typeset": f"{glycan[0]}({greek}1–{at})",
            "extended": f"{greek}-{RESIDUES[glycan[0]]}-(1→{at})",
            "extended in words": f"{word}-{RESIDUES[glycan[0]]}-(1->{at})",
            "extended in ASCII": f"{anomer}-{RESIDUES[glycan[0]]}-(1-{at})",
        }[dialect]
    )


GLYCAN_DIALECTS = ("condensed", "greek", "typeset", "extended", "extended in words", "extended in ASCII")
