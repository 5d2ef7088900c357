import bz2
import gzip
import io
import lzma
import shutil
from functools import partial
from pathlib import Path

import pytest
from Bio import Phylo, SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st
from item_files import CASES, items_in, labelled, written

from goodsim import parse_tree
from goodsim.data.formats.content import decode, read_bytes
from goodsim.data.formats.readers import read_table
from goodsim.data.spec import Reading
from goodsim.support.errors import InputError, TooLargeError

PACKINGS = {"gz": gzip.compress, "bz2": partial(bz2.compress, compresslevel=3), "xz": partial(lzma.compress, preset=0)}


def test_bzip2_is_read_at_its_lowest_level(tmp_path):
    plain = labelled(written(tmp_path, bz2.decompress((CASES / "libsvm-level1.bz2").read_bytes())))
    found = labelled("libsvm-level1.bz2")
    assert (len(found.X), found.X.tolist(), found.y.tolist()) == (12, plain.X.tolist(), plain.y.tolist())


@pytest.mark.parametrize(("suffix", "pack"), PACKINGS.items())
def test_packed_files_are_read_whole_and_named_without_their_suffix(tmp_path, suffix, pack):
    first = written(tmp_path, pack(b">s1\nAT\n") + pack(b">s2\nTA\n"), f"at.fa.{suffix}")
    found = labelled(first, written(tmp_path, pack(b">s3\nGC\n"), f"gc.fa.{suffix.upper()}"))
    assert (found.X.tolist(), found.y.tolist()) == (["AT", "TA", "GC"], ["at", "at", "gc"])
    packing = {"gz": "gzip", "bz2": "bzip2"}.get(suffix, suffix)
    assert f"read as FASTA (packed with {packing}), 3 rows" in found.notices[0]


@pytest.mark.parametrize("pack", PACKINGS.values())
def test_a_packed_file_that_is_huge_cut_or_packed_again_is_refused(tmp_path, pack):
    packed = pack(b"ACGT\n" * 2000)
    with pytest.raises(TooLargeError):
        read_bytes(written(tmp_path, packed), 9_999)
    with pytest.raises(InputError, match="cut short"):
        read_bytes(written(tmp_path, packed[:-5]))
    with pytest.raises(InputError, match="packed twice"):
        read_bytes(written(tmp_path, gzip.compress(packed)))


@pytest.mark.parametrize("packing", ["zip", "tar", "gztar"])
def test_an_archive_is_refused(tmp_path, packing):
    with pytest.raises(InputError, match=r"[Uu]npack it"):
        labelled(shutil.make_archive(tmp_path / "all", packing, CASES, "at.pro"))


def test_windows_text_is_read_with_a_notice_and_the_flag_overrides_the_guess(tmp_path):
    found = labelled("cp1252-guillemets.csv")
    assert (len(found.X), found.X[37]) == (40, "«\xa0créé\xa0»")
    assert any("Windows-1252. Set --encoding" in notice for notice in found.notices)
    for encoding in ("cp1251", "utf-16-be"):
        path = written(tmp_path, "слово,класс\nюжный,да\nсевер,нет\n".encode(encoding))
        with pytest.raises(InputError, match="--encoding"):
            read_table(path)
        assert read_table(path, Reading(encoding=encoding)).columns[0].texts() == ["южный", "север"]


@given(st.text("abéñЖ中±€ß\n", max_size=40), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_utf8_is_never_taken_for_another_encoding(text, encoding):
    assert decode(Path("t"), f"w{text}".encode(encoding), None, []) == f"w{text}"


def sequences_as(format):
    records = [SeqRecord(Seq("ACGT" * 5), name, annotations={"molecule_type": "DNA"}) for name in ("s1", "s2")]
    SeqIO.write(records, file := io.StringIO(), format)
    return file.getvalue()


def trees_as(format):
    Phylo.write(Phylo.read(io.StringIO("(a,b);"), "newick"), file := io.StringIO(), format)
    return file.getvalue()


OTHER_FORMATS = [
    *(
        (name, sequences_as(name.lower()))
        for name in ("GenBank", "EMBL", "Clustal", "Stockholm", "PHYLIP", "PIR", "NEXUS")
    ),
    ("PHYLIP", sequences_as("phylip-relaxed")),
    ("PHYLIP", " 2 5\nalpha     AACGT\nbeta      AACGA\n"),
    ("phyloXML", trees_as("phyloxml")),
    ("NeXML", '<?xml version="1.0"?>\n<nex:nexml version="0.9"/>'),
    ("UniProt", "ID   X_HUMAN     Reviewed;     4 AA.\nAC   P1;\nSQ   SEQUENCE\n     MKVL\n//\n"),
    ("SAM", "@HD\tVN:1.6\nr1\t0\tref\t7\t30\t4M\t*\t0\t0\tACGT\t*\n"),
    ("SAM", "r1\t0\tref\t7\t30\t4M\t*\t0\t0\tACGT\t*\n"),
    ("BAM", gzip.compress(b"BAM\x01\0\0\0\0")),
    ("VCF", "##fileformat=VCFv4.3\n#CHROM\tPOS\n"),
    ("GFF", "##gff-version 3\nc\t.\tgene\t1\t9\t.\t+\t.\tID=g\n"),
    ("GlycoCT", "RES\n1b:b-dglc-HEX-1:5\n"),
    ("KCF", "ENTRY     G1      Glycan\nNODE      1\n///\n"),
    ("JSON", '[\n  {"sequence": "AC"}\n]'),
    ("JSON", '{"sequence": "AC"}\n{"sequence": "GT"}\n'),
    ("JSON", '["AC", "GT"]'),
    ("RTF", "{\\rtf1\\ansi >s1\\\nAC}"),
    ("Zstandard", b"\x28\xb5\x2f\xfd\x04"),
    ("7z", b"7z\xbc\xaf\x27\x1c"),
]


@pytest.mark.parametrize(("name", "content"), OTHER_FORMATS, ids=[name for name, _ in OTHER_FORMATS])
def test_a_known_format_that_is_not_read_is_never_taken_for_a_list(tmp_path, name, content):
    with pytest.raises(InputError, match=r"class\.txt.* FASTA"):
        items_in(tmp_path, content)


def test_a_named_format_overrules_the_refusal(tmp_path):
    assert len(read_table(written(tmp_path, '["a", "b"]\n["c"]\n'), Reading(format="lines"))) == 2


@pytest.mark.parametrize(
    "words",
    [
        ["LOCUS", "ID", "CLUSTAL", "RES", "ENTRY"],
        ["BZh9", "PK", "BAM"],
        ["@ann", "@bob", "+1"],
        ["#nexus", "#mega", "#tag"],
        ["(see", "above)", "so;"],
        ["((..))", "(((...)))", "(.)"],
        ["[NH4+]", "CC(=O)O", "C(C1-2)O"],
        ["pages(1-4)", "Manual", "Gala", "Allah"],
        ["12 34", "56 78"],
        ["@eve", "hello", "+1", "bye"],
        ["!", ">", "?", "word"],
        ["(2R,3S)-tartrate", "(1S,2S)-ephedrine"],
    ],
    ids=lambda words: words[0],
)
def test_a_list_of_words_is_not_taken_for_another_format(tmp_path, words):
    assert items_in(tmp_path, "\n".join(words))[1] == words


@pytest.mark.parametrize(
    "text",
    [
        "LOCUS,bp,class\n1,2,a\n3,4,b\n",
        "ID   size   class\n1   2   a\n3   4   b\n",
        "CLUSTAL,class\n1,a\n2,b\n",
        "@id,class\nx,a\n+1,b\n",
        "(a,b);\tx\n(b,c);\ty\n",
        "(a,b);x\n(b,c);y\n",
        "(mg),dose,class\n1,2,a\n3,4,b\n",
        "[mg],dose,class\n1,2,a\n3,4,b\n",
        "1 2\n3 4\n5 6\n",
        ">5mm,dose,class\n1,2,a\n3,4,b\n",
        "#age,dose,class\n>50,2,a\n<50,4,b\n",
        '{"a": 1}\tx\n{"a": 2}\ty\n{"b": 2}\tx\n',
        "day\tat\tclass\n1\t12:30\ta\n5\t13:30\tb\n",
    ],
)
def test_a_table_is_not_taken_for_another_format(tmp_path, text):
    assert read_table(written(tmp_path, text)).format == "csv"


@pytest.mark.parametrize("text", ["+1 1: 0.4\n-1 1: 7\n", "1\t1:\t0.4\n2\t1:\t7 # note\n", "1e0 1: .4\n2e0 1: 7"])
def test_padded_libsvm_needs_no_suffix(tmp_path, text):
    assert labelled(written(tmp_path, text)).X.tolist() == [[0.4], [7]]


@pytest.mark.parametrize("suffix", ["svm", "txt"])
def test_the_labels_of_libsvm_files_of_one_class_each_are_no_feature(tmp_path, suffix):
    found = labelled(*(written(tmp_path, f"{y} {y}:0.5\n{y} 1:2\n", f"{y}.{suffix}") for y in (1, 2)))
    assert found.X.tolist() == [[0.5, 0], [2, 0], [0, 0.5], [2, 0]]


def test_a_title_above_one_long_sequence_is_named(tmp_path):
    with pytest.raises(InputError, match="line 1: this comes before any >header"):
        items_in(tmp_path, "My genome\n>chr1\n" + ("ACGT" * 15 + "\n") * 5)


@pytest.mark.parametrize(
    ("text", "reads"), [("@a\nT0123\n+\n!!!!!\n", ["T0123"]), ("@a\nAC\n+a\nII\n@b\n\n+\n\n", ["AC", ""])]
)
def test_fastq_may_hold_colours_or_a_read_trimmed_to_nothing(tmp_path, text, reads):
    assert items_in(tmp_path, text)[1] == reads


@pytest.mark.parametrize("trees", [("{a{b}}", "{a{c}}"), ("(a,b);", "(a,c);"), ("Gal(b1-4)Glc", "Gal(a1-3)Glc")])
@pytest.mark.parametrize("ignore", [[], ["name"]])
def test_trees_that_repeat_are_no_categories_unless_listed_so(tmp_path, trees, ignore):
    rows = "".join(f"n{row}\t{trees[row % 2]}\t{'pq'[row % 2]}\n" for row in range(12))
    path = written(tmp_path, "name\ttree\ty\n" + rows)
    assert labelled(path, ignore=ignore).X.tolist() == list(map(parse_tree, trees)) * 6
    assert labelled(path, ignore=ignore, categorical=["tree"]).X.shape == (12, 2)


def test_double_quotes_never_cut_a_newick_label_in_two(tmp_path):
    with pytest.raises(InputError, match=r"line 1.*double quotes do not enclose"):
        items_in(tmp_path, '("Pan, wild",b);\n')


@pytest.mark.parametrize("item", ["word", "(a,b);", "1 1:2"])
def test_a_list_names_its_blank_lines_once(tmp_path, item):
    found = labelled(written(tmp_path, f"\n{item}\n \n{item}\n\n"), written(tmp_path, f"{item}\n{item}\n", "b.txt"))
    assert [notice.partition(": ")[2] for notice in found.notices if "passed over" in notice] == [
        "passed over 3 line(s) that are blank: 1, 3, 5."
    ]
