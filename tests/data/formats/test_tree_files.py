import io
from collections import Counter

import numpy as np
import pytest
from Bio import Phylo
from hypothesis import given
from item_files import (
    CASES,
    GLYCAN_DIALECTS,
    as_tree,
    glycan_tree,
    items_in,
    iupac,
    labelled,
    newick,
    nexus,
    pick,
    random_glycan,
    random_phylogeny,
    written,
)
from problems import seeds

from goodsim import Tree, parse_tree
from goodsim.data.formats import content
from goodsim.support.errors import InputError, TooLargeError


def from_biopython(clade):
    return Tree.node(clade.name or "", map(from_biopython, clade.clades))


@pytest.mark.parametrize(
    ("files", "format"), [(["ladder.nwk", "balanced.nwk"], "newick"), (["nexus-a.nex", "nexus-b.nex"], "nexus")]
)
def test_tree_files_give_the_trees_that_biopython_finds(files, format):
    expected = [from_biopython(tree.root) for file in files for tree in Phylo.parse(CASES / file, format)]
    assert labelled(*files).X.tolist() == expected
    assert len(expected) == 16


@pytest.mark.parametrize("file", ["ladder.nwk", "nexus-a.nex"])
def test_one_file_of_trees_has_no_classes(file):
    with pytest.raises(InputError, match="class"):
        labelled(file)


def test_a_rooting_mark_is_passed_over():
    cells = [line.split("\t")[0] for line in (CASES / "newick-rooted-mark.tsv").read_text().splitlines()[1:]]
    expected = [from_biopython(Phylo.read(io.StringIO(cell), "newick").root) for cell in cells]
    assert labelled("newick-rooted-mark.tsv").X.tolist() == expected
    assert len(expected) == 40


def test_support_values_are_not_labels():
    found = labelled("newick-support.tsv")
    assert Counter(map(str, found.X)) == {"{{{A}{B}}{{C}{D}}}": 10, "{{{A}{C}}{{B}{D}}}": 10}
    assert "support values" in "".join(found.notices)


@pytest.mark.parametrize(
    ("file", "n_rows", "row", "tree"),
    [
        ("glycan-greek.csv", 40, 0, "{GlcNAc{b1-4{Gal{b1-2{Gal}}{a1-3{Man}}}}}"),
        ("glycan-extended.csv", 20, 1, "{GlcNAc{b1-4{Gal{b1-4{Gal}}{a1-6{Fuc}}}}}"),
        ("glycan-open-linkage.csv", 16, 0, "{a1-{Gal}}"),
        ("glycan-floating.csv", 40, 3, "{Glc{floating{a2-?{Neu5Ac}}}{b1-4{Man{b1-2{Glc}}{a1-6{Fuc}}}}}"),
    ],
)
def test_each_dialect_of_glycans_is_read_as_trees(file, n_rows, row, tree):
    found = labelled(file).X
    assert (len(found), str(found[row])) == (n_rows, tree)
    assert found.tolist() == labelled(file, kind="trees").X.tolist()


def test_an_extended_glycan_has_a_node_for_each_residue_and_linkage():
    assert {len(tree.labels) for tree in labelled("glycan-extended.csv").X} == {4 + 3}


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("[&U] (a,b) ; [the end]", "(a,b);"),
        ("[&R] (a,b)", "(a,b);"),
        ("((a,2)95/100:0.1,c)root;", "{root{{a}{2}}{c}}"),
        ("((1,2)95,3);", "{{{1}{2}}{3}}"),
        ("((1,2)3,4)5;", "{5{3{1}{2}}{4}}"),
        ("((a,b)'95',c)-;", "{-{95{a}{b}}{c}}"),
        ("(Galb1-4Glc,'Gal(b1-4)Glc')", "{{Galb1-4Glc}{Gal(b1-4)Glc}}"),
        ("{Gal(b1-4){a}}", "(a)'Gal(b1-4)';"),
        ("β-D-Galp-(1→3)-α-D-GalpNAc-(1→", "Gal(b1-3)GalNAc(a1-"),
        ("β-D-Galp-(1→4)-[α-L-Fucp-(1→3)-]D-GlcpNAc", "Gal(b1-4)[Fuc(a1-3)]GlcNAc"),
        ("α-D-Fucp-(1→2)-L-Galp", "D-Fuc(a1-2)L-Gal"),
        ("β-D-Fruf-(2↔1)-α-D-Glcp", "{a-Glc{b2-1{Fruf}}}"),
        ("β-D-Gal(1→4)-D-Glc", "Gal(b1-4)Glc"),
        ("Gal(β-1,4)Glc(ß1-3)Man", "Gal(b1-4)Glc(b1-3)Man"),
        ("((a,b)'[pp1=0.9;pp2=0.1]':1,c);", "((a,b),c);"),
        ("Galβ(1-4)GlcNAc", "Gal(b1-4)GlcNAc"),
        ("Neu5Ac(α2→3/6)Gal(β1-", "{b1-{Gal{a2-3/6{Neu5Ac}}}}"),
        ("(3S)Gal(b1-4)Glc", "{Glc{b1-4{Gal{3S}}}}"),
        ("{Fuc(a1-?)}{6S}Gal(b1-4)Glc", "{Glc{floating{a1-?{Fuc}}}{floating{6S}}{b1-4{Gal}}}"),
    ],
)
def test_a_dialect_gives_the_plain_tree(text, plain):
    assert parse_tree(text) == parse_tree(plain)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("WURCS=2.0/2,2,1/[a2122h-1b_1-5][a2112h-1b_1-5]/1-2/a4-b1", "WURCS"),
        ("RES 1b:b-dglc-HEX-1:5 2b:b-dgal-HEX-1:5 LIN 1:1o(4+1)2d", "GlycoCT"),
        ("Ab4GNb2Ma3(Ab4GNb2Ma6)Mb4GNb4GN", "LinearCode"),
        ("NNa3Ab4Gb;Cer", "LinearCode"),
        ("DGalpb1-4[LFucpa1-3]DGlcpNAcb1-OH", "GLYCAM"),
        ("[][b-D-Glcp]{[(4+1)][b-D-Galp]{}}", "LINUCS"),
        ("freeEnd--?b1D-GlcNAc,p--4b1D-Gal,p$MONO,Und,0,0,freeEnd", "GlycoWorkbench"),
        ("Galβ1-4(Fucα1-3)GlcNAcβ-Sp0", "IUPAC-short or CFG"),
        ("(3S)Galb1-4Glcb-Sp8", "IUPAC-short or CFG"),
        ("Neu5Aca3Galb4Glc", "IUPAC-short or CFG"),
        ("(S (NP (DT the) (NN cat)) (VP sat))", "Lisp-style"),
        ("Gal(b1-4)Glc{Fuc(a1-?)}", "floating part"),
        ("{Fuc(a1-?)Gal(b1-4)Glc", "floating part"),
    ],
)
def test_a_notation_that_is_not_read_is_named(tmp_path, text, name):
    path = written(tmp_path, f"glycan\tclass\n{text}\ta\n{text}\tb\n", "t.tsv")
    with pytest.raises(InputError, match=f"line 2.*{name}"):
        labelled(path, column="glycan")
    assert labelled(path, column="glycan", kind="strings").X.tolist() == [text, text]


def test_lone_residues_do_not_outvote_glycans(tmp_path):
    assert items_in(tmp_path, "Gal\nMan\nGlcNAc\nGal(b1-4)Glc\n")[1][0] == Tree.node("Gal")


@pytest.mark.parametrize("text", ["# best trees\n(a,b);(b,c);\n(c,\nd)", "(a,b);\n(b,c)\n(c,d)\n"])
def test_a_newick_file_may_have_notes_and_lack_semicolons(tmp_path, text):
    assert list(map(str, items_in(tmp_path, text)[1])) == ["{{a}{b}}", "{{b}{c}}", "{{c}{d}}"]


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("tree\n(a,b);\n(b,c);\n", "from line 1 on, plain text was read as a tree of one node"),
        ("(a_b,c);\n('a b',c);\n", '"a_b" and "a b" count as two labels'),
        ("{Fuc(a1-?)}Gal(b1-4)Glc\n", "floating part"),
        ("one\ntwo\n(a,b);\n", "some look like trees"),
        ("#NEXUS\nbegin trees;\ntree t = (a,b);\n", "may be cut short"),
    ],
)
def test_a_doubtful_reading_has_a_notice(tmp_path, text, notice):
    assert notice in "".join(items_in(tmp_path, text)[0].notices)


TREES = "#NEXUS\nbegin trees;\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(a,\nb);\n(a,\n(b,c);\n", "line 3.*never closed"),
        ("(a,\nb\nc);\n", "two labels"),
        ("(a,\nb);\n(a,\n'b);\n", "line 4: a ' is never closed"),
        ("first (a,b);\nsecond (b,c);\n", "line 1.*comma is missing"),
        ("My trees\n(a,\nb);\n", "line 1.*no Newick tree"),
        ("#NEXUS\nbegin data;\nmatrix a ACGT\nb ACGA;\nend;\n", "NEXUS with no trees"),
        (TREES + "translate 1 a 2 b;\ntree t = (1,2);\nend;", "line 3: in the TRANSLATE table"),
        (TREES + "tree t = (a,b);\ntree u = (a,", "line 4.*cut short"),
        (TREES + "tree t (a,b);\nend;", "line 3.*has no ="),
        (TREES + "tree t = (a,b);\ntre u = (a,b);\nend;", 'line 4: "tre" is no NEXUS command'),
        (TREES + "tree t = (a,b)\ntree u = (a,b);\nend;", "line 3.*comma is missing"),
    ],
)
def test_a_damaged_file_is_refused_at_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        items_in(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        TREES + "Title 'Trees (1)';\nLINK Taxa = Taxa;\nTREE 'a b+' = (a,b);\nEND;",
        TREES + 'translate 1 a, 2 b;\ntree con = [&U] (1[&prob(percent)="100"]:1.0e-02[&x={1,2}],2);\nend;',
        TREES + 'tree t = (a,b);\nend;\nbegin figtree;\nset a.b="User\'s choice";\nset c=#-1;\nend;',
        "[a note]\n" + TREES + "tree t = (a,b);\nend;",
    ],
    ids=["Mesquite", "MrBayes", "FigTree", "noted"],
)
def test_nexus_is_read_as_programs_write_it(tmp_path, text):
    assert items_in(tmp_path, text)[1] == [parse_tree("(a,b);")]


def test_each_nexus_block_has_its_own_translation_and_trees_may_be_deep(tmp_path):
    deep = "(1," * 2000 + "1" + ")" * 2000
    text = f"{TREES}translate 1 a;\ntree t = {deep};\nend;\nbegin trees;\ntree u = (1,b);\nend;"
    trees = items_in(tmp_path, text)[1]
    assert (Counter(trees[0].labels), trees[1].labels) == ({"a": 2001, "": 2000}, ("1", "b", ""))


def test_translated_names_count_towards_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(content, "MAX_BYTES", 10_000)
    with pytest.raises(TooLargeError):
        items_in(tmp_path, f"{TREES}translate 1 {'a' * 1000};\ntree t = ({'1,' * 20}1);\nend;")


@given(seed=seeds)
def test_random_phylogenies_are_read_back(tmp_path_factory, seed):
    rng, folder = np.random.default_rng(seed), tmp_path_factory.getbasetemp()
    trees = [random_phylogeny(rng) for _ in range(rng.integers(1, 5))]
    expected = list(map(as_tree, trees))
    assert items_in(folder, pick(rng, "\n", "\n\n", "").join(newick(rng, tree) for tree in trees))[1] == expected
    table, found = items_in(folder, nexus(rng, trees))
    assert (found, table.named("name").texts()) == (expected, [f"t{number}" for number in range(len(trees))])


@given(seed=seeds)
def test_random_glycans_are_read_back_from_each_dialect(tmp_path_factory, seed):
    glycan = random_glycan(np.random.default_rng(seed))
    for dialect in GLYCAN_DIALECTS:
        assert items_in(tmp_path_factory.getbasetemp(), iupac(glycan, dialect))[1] == [glycan_tree(glycan)]
