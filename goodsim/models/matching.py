"""A model of pieces in words: where each piece matches in a row."""

import numpy as np

from goodsim.edit.trees import Tree
from goodsim.landmarks.base import LandmarkModel
from goodsim.landmarks.pieces.motifs import written
from goodsim.landmarks.pieces.piece import Match, edits
from goodsim.landmarks.portraits import leanings, pushes

_MOST_REASONS, _MOST_CHARACTERS = 3, 60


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


def reasons_for(classifier: LandmarkModel, items: np.ndarray, nothing: str) -> list[str]:
    """For each row, the pieces that do most for its class. If none does, the first piece that it lacks of another."""
    pieces, weights = classifier.landmarks_, pushes(classifier.pieces_).T
    names = [f"landmark {number} ({piece})" for number, piece in enumerate(pieces, 1)]
    predicted, found = leanings(classifier.pieces_, items), []
    for item, similarities, own in zip(items, classifier.similarities(items), weights[predicted], strict=True):
        gains = similarities * own
        if leaders := [j for j in np.argsort(-gains, kind="stable")[:_MOST_REASONS] if gains[j] > 0]:
            found.append("; ".join(f"{names[j]}: {place_of(pieces[j].locate(item))}" for j in leaders))
        else:
            lacking = np.flatnonzero((similarities == 0) & (own < 0))
            found.append(f"{nothing}, and it lacks {names[lacking[0]]}" if len(lacking) else nothing)
    return found
