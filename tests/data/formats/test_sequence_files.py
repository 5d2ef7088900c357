from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from item_files import CASES, fasta, fastq, items_in, labelled, pick, random_sequence
from problems import seeds

from goodsim.data.formats.sequences import header_fields
from goodsim.support.errors import InputError


def test_a_bracketed_value_keeps_its_spaces():
    classes = Counter(labelled("two-word-value.fasta", target="organism").y)
    assert classes == dict.fromkeys(["Avis alba", "Avis nigra", "Piscis longus", "Piscis brevis"], 10)


def test_usearch_fields_are_columns():
    assert Counter(labelled("usearch-fields.fasta", target="label").y) == {"at": 10, "gc": 10}


@pytest.mark.parametrize(
    ("files", "n_rows"),
    [(["hash-comment.fasta"], 40), (["at.pro", "gc.pro"], 20), (["reads-at.fastq", "reads-gc.fastq"], 20)],
)
def test_only_residues_become_sequences(files, n_rows):
    lines = [line for file in files for line in (CASES / file).read_text().splitlines()]
    expected = [line for line in lines if set(line) <= set("ACGT")]
    assert labelled(*files).X.tolist() == expected
    assert len(expected) == n_rows


@pytest.mark.parametrize(
    ("header", "fields"),
    [
        (
            "sp|P1|X_ECOLI A protein OS=Escherichia coli (strain K12) OX=83333 GN=thr L PE=1 SV=2",
            {"OS": "Escherichia coli (strain K12)", "OX": "83333", "GN": "thr L", "PE": "1", "SV": "2"},
        ),
        ("UniRef90_Q1 Titin n=2 Tax=Mus musculus TaxID=10090", {"n": "2", "Tax": "Mus musculus", "TaxID": "10090"}),
        (
            "lcl|s1 [organism=[Clostridium] innocuum][collection-date = May 2020] [protein=acyl-[ACP] ligase] cds",
            {"organism": "[Clostridium] innocuum", "collection-date": "May 2020", "protein": "acyl-[ACP] ligase"},
        ),
        ("NP_1.1 insulin [Homo sapiens]", {"organism": "Homo sapiens"}),
        ("s1 [Note=Two words]", {"Note": "Two words"}),
        ("s1;tax=d:Bacteria,g:Bacillus;size=3", {"tax": "d:Bacteria,g:Bacillus", "size": "3"}),
        ("s1;sample=gut 2;size=3; a remark", {"sample": "gut 2", "size": "3"}),
        ("s1 type=CDS; species=Dmel;", {"type": "CDS", "species": "Dmel"}),
        ('s1|family=a|size=2 note="x=1 y"', {"family": "a", "size": "2", "note": "x=1 y"}),
        ("s1 ref=sp|P1|X empty= n=1", {"ref": "sp|P1|X", "empty": "", "n": "1"}),
    ],
)
def test_each_style_of_header_gives_its_fields(header, fields):
    assert {key: value.strip() for key, value in header_fields(header)[0].items()} == fields


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (">s1 organism=Avis alba\nAC\n", 'line 1, "organism" ends at a space'),
        (">s1\nAC\n>s2\nACGU\n(..)\n", 'line 3 holds "("'),
    ],
)
def test_a_doubtful_reading_has_a_notice(tmp_path, text, notice):
    assert notice in "".join(items_in(tmp_path, text)[0].notices)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("My sequences\n>s1\nAC\n>s2\nGT\n", "line 1: this comes before any >header"),
        (">s1\n# nothing\n>s2\nGT\n", "line 1: this header has no sequence"),
        (">s1\nAC>s2\nGT\n", "line 2: a >header follows a sequence"),
        ("Run 7\n@r1\nAC\n+\nII\n@r2\nAC\n+\nII\n", "line 1: this FASTQ record is damaged"),
        ("\n@r1\nAC\n+\nII\n@r2\nACGT\n+\nII\n", "line 6: this FASTQ record is damaged"),
        ("@r1\nAC\n+\nII\n\n@r2\nAC\n+\nII\n@r3\nAC", "line 10: this FASTQ record is damaged"),
    ],
)
def test_a_damaged_file_is_refused_at_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        items_in(tmp_path, text)


@pytest.mark.parametrize("name", ["reads.fasta", "reads.csv"])
def test_plain_content_overrules_a_wrong_suffix(tmp_path, name):
    assert items_in(tmp_path, "@r1\nAC\n+\nII\n", name)[1] == items_in(tmp_path, ">r1\nAC\n", name)[1] == ["AC"]


@pytest.mark.parametrize("write", [fasta, fastq])
@given(seed=seeds)
def test_random_sequences_and_fields_are_read_back(tmp_path_factory, write, seed):
    rng = np.random.default_rng(seed)
    sequences = [random_sequence(rng) for _ in range(rng.integers(1, 6))]
    organisms = [pick(rng, "Avis alba", "Piscis sp. (strain K-12)", "Mus") for _ in sequences]
    style = pick(rng, "s x OS={} OX=1", "s [a=b] [OS={}] cds", "s;size=2;OS={};", 's OS="{}" n=1')
    table, items = items_in(tmp_path_factory.getbasetemp(), write(rng, map(style.format, organisms), sequences))
    assert (table.format, items, table.named("OS").texts()) == (write.__name__, sequences, organisms)
