"""The family "pieces", as the estimators see it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from goodsim.edit.trees import Tree
from goodsim.explanations import Legend, Prototype, aligned
from goodsim.landmarks.family import Problem, Wording
from goodsim.landmarks.items import ItemFamily
from goodsim.landmarks.pieces.motifs import Motif, written
from goodsim.landmarks.pieces.piece import Match, Pieces, edits
from goodsim.landmarks.pieces.shapelets import Shapelet
from goodsim.landmarks.pieces.strands import is_dna
from goodsim.landmarks.pieces.subtrees import Subtree
from goodsim.landmarks.pieces.training import SORTS, PieceSettings, train_pieces
from goodsim.landmarks.pieces.tuning import search_pieces
from goodsim.landmarks.progress import Progress
from goodsim.landmarks.search import Folds, Offer
from goodsim.support.arrays import Bools, shuffled

_MOST_CHARACTERS = 60
#: The sample in which the places of motifs are compared.
_FEWEST_ROWS, _MOST_ROWS, _MOST_SYMBOLS = 10, 100, 30_000


class PieceFamily(ItemFamily):
    parts = (Pieces, Motif, Subtree, Shapelet)
    function: Pieces

    def fit(self, problem: Problem, progress: Progress) -> None:
        given = problem.parameters
        settings = PieceSettings(int(given["n_landmarks"]), float(given["ridge"]), bool(given["both_strands"]))
        self.function, self.convergence = train_pieces(problem, self.kind, settings, progress)

    def search(self, problem: Problem, folds: Folds, rng: np.random.Generator, progress: Progress) -> Offer:
        size, both = problem.parameters["n_landmarks"], problem.parameters["both_strands"]
        strands = (False, True) if both is None and is_dna(problem.rows) else (bool(both),)
        return search_pieces(folds, self.kind, size and int(size), strands, rng, progress)

    def finish(self, problem: Problem, folds: Folds, offer: Offer, progress: Progress) -> dict[str, Any]:
        self.function, self.convergence = train_pieces(problem, self.kind, offer.choice.settings, progress)
        return asdict(offer.choice.settings)

    @property
    def landmarks(self) -> list[Any]:
        return self.function.pieces

    def matches(self, rows: np.ndarray) -> list[dict[int, Match]]:
        return [
            {j: self.landmarks[j].locate(item) for j in np.flatnonzero(similarities).tolist()}
            for item, similarities in zip(rows, self.function.similarities(rows), strict=True)
        ]

    def shares(self, rows: np.ndarray, is_own: list[Bools]) -> list[tuple[float, float]]:
        pairs = zip(self.function.similarities(rows).T > 0, is_own, strict=True)
        return [(float(holds[own].mean()), float(holds[~own].mean())) for holds, own in pairs]

    def explanation(self, wording: Wording, legend: Legend) -> Iterator[str]:
        shown, total, side = legend.prototypes[: legend.top], len(legend.prototypes), wording.side
        yield f"The {len(shown)} of {total} landmarks that part the {wording.sides} most. Each is a piece of a row."
        yield f"A perfect match adds the weight to {wording.score}, and a rough one adds less. A weight corrects"
        yield f"the others, so a piece may speak for a {side} in which it is rarer."
        yield SORTS[self.kind].notation
        if any(one.goes_with is not None for one in shown):
            yield "An indented motif mostly matches the same places as the one that heads it, and corrects it."
        counted = [f"in {side}", "in others"] * bool(shown[0].shares)
        rows = [["landmark", side, "weight", *counted, "piece", *["example"] * bool(shown[0].place)]]
        heads = [j if one.goes_with is None else one.goes_with for j, one in enumerate(shown)]
        for j, one in sorted(enumerate(shown), key=lambda pair: heads[pair[0]]):
            number = f"{'  ' * (heads[j] != j)}{j + 1}"
            shares = [f"{share:.0%}" for share in one.shares or ()]
            example = [f"{one.place}: {one.content}" if one.content else "none in the file"] * bool(one.place)
            rows.append([number, str(one.speaks_for), wording.weights[j], *shares, str(one.attends_to), *example])
        yield from aligned(rows)

    def companions(self, rows: np.ndarray) -> dict[int, int]:
        """Over half of such a motif's matches, weighed by similarity, overlap one of the earlier motif by half."""
        if self.kind != "strings":
            return {}
        count = np.clip(_MOST_SYMBOLS // np.mean([len(row) + 1 for row in rows]), _FEWEST_ROWS, _MOST_ROWS)
        rows, found = rows[shuffled(len(rows), 0)[: int(count)]], dict[int, int]()
        similarities, spans = self.function.similarities(rows).T, np.zeros((2, len(self.landmarks), len(rows)))
        for row, matches in enumerate(self.matches(rows)):
            for j, match in matches.items():
                spans[:, j, row] = match.start, match.end
        (starts, ends), lengths = spans, spans[1] - spans[0]
        for j, own in enumerate(similarities):
            overlaps = np.minimum(ends, ends[j]) - np.maximum(starts, starts[j])
            shared = ((overlaps > 0) & (2 * overlaps >= np.minimum(lengths, lengths[j]))) @ own
            earlier = [k for k in range(j) if k not in found and 2 * shared[k] > own.sum()]
            if earlier and np.count_nonzero(own) > 2:
                found[j] = earlier[0]
        return found

    def matched(self, landmark: int, item: Any, similarity: float) -> str:
        return place_of(self.landmarks[landmark].locate(item))

    def examples(self, rows: np.ndarray, X: np.ndarray, legend: Legend) -> list[tuple[int, str | None]]:
        """Of the rows that hold a piece, those that get the class it speaks for come first."""
        own, similarities = (
            self.pushes().argmax(axis=1) == self.leanings(rows)[:, None],
            self.function.similarities(rows),
        )
        best = (similarities.astype(float) * (1 + 1e6 * own)).argmax(axis=0).tolist()
        found = zip(self.landmarks, best, similarities.max(axis=0) > 0, strict=True)
        return [(row, place_of(piece.locate(rows[row])) if is_held else None) for piece, row, is_held in found]

    def probes(self, count: int) -> np.ndarray:
        pieces = self.landmarks[:count]
        if self.n_channels is None:
            return np.fromiter([piece.content for piece in pieces] or [SORTS[self.kind].blank], dtype=object)
        columns = [np.zeros(1), *(np.repeat(piece.content, piece.step) for piece in pieces)]
        return np.fromiter((np.tile(column[:, None], self.n_channels) for column in columns), dtype=object)

    def rules(self, prototypes: Sequence[Prototype]) -> Iterator[tuple[bool, str]]:
        described = [one.attends_to for one in prototypes]
        yield described == list(map(str, self.landmarks)), "it describes other landmarks than it holds"
        yield all(0 < piece.reach < np.inf for piece in self.landmarks), "a piece has no reach"


def place_of(match: Match) -> str:
    """Positions count from 1, and include both ends."""
    if isinstance(match.content, np.ndarray):
        return f"points {match.start + 1}-{match.end}, {match.distance:.3g} away"
    if isinstance(match.content, Tree):
        text = str(match.content)
        found = f"{text[:_MOST_CHARACTERS]}{'…' * (len(text) > _MOST_CHARACTERS)} at node {match.end}"
    else:
        span = f"{match.start + 1}-{match.end}" if match.end > match.start + 1 else match.end
        found = f"{written(match.content)} at {span}{' on the other strand' * match.is_reversed}"
    return f"{found}, {edits(match.distance)} away" if match.distance else found
