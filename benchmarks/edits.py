"""Edit scripts of strings and trees, and GESL's program. Our times include encoding the items."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from apted import APTED
from apted.helpers import Tree as AptedTree
from rapidfuzz.distance.Levenshtein import editops
from scipy import sparse

from benchmarks.inputs import Inputs, random_strings, random_trees
from benchmarks.peers import PeerUnavailableError, run_peer
from benchmarks.rows import Check, Race, no_worse, release, same_distances
from benchmarks.timing import timed
from goodsim import GESL, Tree
from goodsim.edit.corpus import Corpus, all_pairs
from goodsim.edit.pairing import choose_pairs
from goodsim.solvers import reference
from goodsim.solvers.edit_costs import solve_edit_costs
from goodsim.support.arrays import Floats, Ints


def string_scripts(inputs: Inputs) -> Iterator[Race]:
    words, y = inputs.words("similarity")
    yield _string_race("words", list(words), *choose_pairs(Corpus(words), y.astype(int), 100, "random", 0))
    pairs = all_pairs(np.arange(200), np.arange(200, 300))
    yield _string_race("random 100-symbol strings", random_strings(300, 100), *pairs)


def tree_scripts(inputs: Inputs) -> Iterator[Race]:
    for n_nodes, side in ((20, 20), (100, 5)):
        yield from _tree_races(inputs, random_trees(2 * side, n_nodes), *all_pairs(*np.arange(2 * side).reshape(2, -1)))


def gesl(inputs: Inputs) -> Iterator[Race]:
    words, y = (part[:1000] for part in inputs.words("similarity"))
    corpus, beta, eta = Corpus(words), GESL().beta, GESL().eta
    first, second = choose_pairs(corpus, y.astype(int), 100, "random", 0)
    scripts, same = corpus.scripts(first, second), y[first] == y[second]
    counts = scripts.counts()

    def objective(costs: Floats, threshold: float) -> float:
        excess = counts @ costs - threshold
        return float(np.maximum(0, np.where(same, excess, eta - excess)).mean() + beta * costs @ costs)

    seconds, ours = timed(
        lambda: solve_edit_costs(scripts.starts, scripts.operations, same, corpus.width**2, beta, eta, tol=1e-4)
    )
    peer_seconds, theirs = timed(
        lambda: reference.gesl(counts, same, beta, eta, tol_gap_rel=1e-4, tol_gap_abs=1e-5),
        lambda: reference.gesl(counts[:200], same[:200], beta, eta),
    )
    objectives = [objective(ours.costs, ours.threshold)], [objective(theirs.value, theirs.threshold)]
    check, peer = no_worse(*objectives, 1e-4, ours.convergence.gap), f"{release('cvxpy')} with Clarabel"
    yield Race("GESL program", f"words, {len(same):,} pairs", peer, seconds, peer_seconds, check)


def _time_per_script(items: Sequence[Any], first: Ints, second: Ints) -> tuple[float, list[int]]:
    """The time for a script and its operation counts, and each script's number of edits."""
    seconds, counts = timed(lambda: Corpus(items).scripts(first, second).counts())
    return seconds / len(first), _n_edits(counts)


def _n_edits(counts: sparse.csr_array) -> list[int]:
    is_edit = 1 - np.eye(round(counts.shape[1] ** 0.5)).ravel()
    return [round(total) for total in counts @ is_edit]


def _string_race(name: str, strings: list[str], first: Ints, second: Ints) -> Race:
    seconds, distances = _time_per_script(strings, first, second)
    pairs = [(strings[one], strings[other]) for one, other in zip(first, second, strict=True)]

    def bare_calls() -> None:
        for source, goal in pairs:
            editops(source, goal)

    peer_seconds = timed(bare_calls)[0] / len(pairs)
    check = same_distances(distances, [len(editops(*pair)) for pair in pairs])
    peer = f"{release('rapidfuzz')}, editops"
    return Race("Edit script and counts, per pair", name, peer, seconds, peer_seconds, check)


def _tree_races(inputs: Inputs, trees: list[Tree], first: Ints, second: Ints) -> Iterator[Race]:
    seconds, distances = _time_per_script(trees, first, second)
    pairs = list(zip(first.tolist(), second.tolist(), strict=True))
    race = partial(Race, "Tree script and counts, per pair", f"random trees, {len(trees[0].labels)} nodes")
    parsed = [AptedTree.from_text(str(tree)) for tree in trees]

    def apted(chosen: list[tuple[int, int]]) -> list[Any]:
        return [APTED(parsed[one], parsed[other]).compute_edit_mapping() for one, other in chosen]

    peer_seconds, mappings = timed(partial(apted, pairs), partial(apted, pairs[:1]))
    lengths = [sum(old is None or new is None or old.name != new.name for old, new in steps) for steps in mappings]
    yield race(release("apted"), seconds, peer_seconds / len(pairs), same_distances(distances, lengths))
    try:
        answer = run_peer("edist", inputs.cache, "edist_scripts", trees=list(map(_adjacency, parsed)), pairs=pairs)
    except PeerUnavailableError as error:
        yield race("edist", seconds, None, Check(False, str(error)))
    else:
        check = same_distances(distances, answer["distances"])
        yield race(f"edist {answer['version']}", seconds, answer["seconds"] / len(pairs), check)


def _adjacency(root: AptedTree) -> tuple[list[str], list[list[int]]]:
    labels: list[str] = []
    children: list[list[int]] = []

    def visit(node: AptedTree) -> int:
        index = len(labels)
        labels.append(node.name)
        children.append([])
        children[index] = [visit(child) for child in node.children]
        return index

    visit(root)
    return labels, children
