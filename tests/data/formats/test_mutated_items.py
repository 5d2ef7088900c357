"""Whatever a sequence or tree file holds, reading it ends in items or in an InputError."""

import bz2
import gzip
import lzma
import signal
import tracemalloc
from contextlib import contextmanager

import numpy as np
import pytest
from item_files import (
    GLYCAN_DIALECTS,
    fasta,
    fastq,
    items_in,
    iupac,
    newick,
    nexus,
    pick,
    random_glycan,
    random_phylogeny,
    random_sequence,
)
from problems import random_tree

from goodsim.support.errors import InputError

HEADERS = ["s OS=Avis alba OX=1", "s [organism=Avis alba]", "s;size=2;label=a;"]
WRITERS = {
    "fasta": lambda rng: fasta(rng, HEADERS, [random_sequence(rng) for _ in HEADERS]).encode(),
    "fastq": lambda rng: fastq(rng, HEADERS, [random_sequence(rng) for _ in HEADERS]).encode(),
    "nwk": lambda rng: "\n".join(newick(rng, random_phylogeny(rng, 1)) for _ in range(2)).encode(),
    "nex": lambda rng: nexus(rng, [random_phylogeny(rng, 1)]).encode(),
    "iupac": lambda rng: ("{Fuc(a1-?)}" + iupac(random_glycan(rng), pick(rng, *GLYCAN_DIALECTS))).encode(),
    "bracket": lambda rng: str(random_tree(rng.integers(99), 9)).encode(),
    "packed": lambda rng: pick(rng, gzip.compress, bz2.compress, lambda data: lzma.compress(data, preset=0))(b">s\nA"),
}


@contextmanager
def capped():
    """The cap on processor time is far above any honest need: it only turns a hang into a failure."""
    previous = signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail("reading does not end"))
    signal.setitimer(signal.ITIMER_VIRTUAL, 30)
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def mutated(rng, content):
    for _ in range(rng.integers(1, 4)):
        start = rng.integers(len(content) + 1)
        end = start + pick(rng, 0, 1, 1, 8, 10**6)
        mark = bytes([pick(rng, *b"()[]{}',;:=>@+#-\n \\\0\xff")])
        content = content[:start] + pick(rng, b"", mark, mark, content[start:end][:20] * 3) + content[end:]
    return content


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_mutated_file_gives_items_or_a_message_that_names_it(tmp_path, suffix):
    rng, n_refused = np.random.default_rng(0), 0
    items_in(tmp_path, WRITERS[suffix](rng))
    with capped():
        for _ in range(60):
            path = tmp_path / pick(rng, "class.txt", f"class.{suffix}")
            try:
                table, items = items_in(tmp_path, mutated(rng, WRITERS[suffix](rng)), path.name)
                assert len(items) == len(table) > 0
            except InputError as error:
                assert str(error).startswith(str(path))
                n_refused += 1
    assert n_refused
