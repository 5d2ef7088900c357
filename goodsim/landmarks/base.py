"""What all landmark models share: their input, their fit and their explanations."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from goodsim.landmarks import portraits
from goodsim.landmarks.bumps import Bumps
from goodsim.landmarks.columns import Columns, as_table
from goodsim.landmarks.goals import Goal
from goodsim.landmarks.pieces.function import Pieces
from goodsim.landmarks.pieces.kinds import KINDS, kind_of, read_items
from goodsim.landmarks.pieces.piece import Match
from goodsim.landmarks.pieces.strands import is_dna
from goodsim.landmarks.pieces.training import PieceSettings, train_pieces
from goodsim.landmarks.portraits import Attention, Portrait
from goodsim.landmarks.progress import Progress, unwatched
from goodsim.landmarks.scaling import Scaling
from goodsim.landmarks.training import Settings, Trained, train
from goodsim.solvers.result import Convergence
from goodsim.support.arrays import Bools, Floats, Ints, row_blocks
from goodsim.support.errors import InputError
from goodsim.support.validation import require_choice, require_positive

LIGHTEST = 1e-12


class LandmarkModel(BaseEstimator):
    _goal: Goal
    random_state: Any
    kind: str
    both_strands: bool | None

    def _weigh(self, y: Any, n_rows: int, sample_weight: Any) -> tuple[Floats, Floats, Bools]:
        """All rows' weights, the targets of those that have weight, as `goals` has them, and which those are."""
        raise NotImplementedError

    def _keep_weights(self) -> None:
        raise NotImplementedError

    def _sides(self) -> tuple[list[Any], float]:
        """What a landmark can speak for, and the unit of its weight."""
        raise NotImplementedError

    def _fit_as_set(self, X: Any, y: Any, sample_weight: Any, progress: Progress | None) -> Self:
        given, goal, progress = vars(self), self._goal, progress or unwatched
        for name in ("n_landmarks", "sharpness", "pull", "ridge", "max_iter"):
            require_positive(self, name, given[name], integer=name in ("n_landmarks", "max_iter"))
        size, ridge = int(given["n_landmarks"]), float(given["ridge"])
        self._begin(X)
        if self.kind_ == "vectors":
            rows, targets, _ = self._prepare(X, y, sample_weight)
            settings = Settings(size, float(given["sharpness"]), ridge, float(given["pull"]))
            self._keep(train(rows, targets, settings, self._draw_seed(), given["max_iter"], progress, goal), rows)
        else:
            items, targets, _ = self._prepare_items(X, y, sample_weight)
            wanted = PieceSettings(size, ridge, bool(self.both_strands))
            self._keep_pieces(*train_pieces(items, targets, self.kind_, wanted, self._draw_seed(), progress, goal))
        progress(1.0)
        return self

    def _begin(self, X: Any) -> None:
        """Forget any earlier fit, which may have been on another kind of data, and settle this one's kind."""
        require_choice(self, "kind", self.kind, KINDS)
        require_choice(self, "both_strands", self.both_strands, (None, True, False))
        for name in [name for name in vars(self) if name.endswith("_") and not name.startswith("_")]:
            delattr(self, name)
        self.kind_ = kind_of(X) if self.kind == "auto" else self.kind

    def _prepare(self, X: Any, y: Any, sample_weight: Any) -> tuple[Floats, Floats, Bools]:
        """The scaled rows that have weight, their targets, and which rows those are."""
        table = as_table(self, X, reset=True)
        weights, targets, kept = self._weigh(y, len(table), sample_weight)
        self.columns_ = Columns.of(table, weights * kept)
        features = self.columns_.features(table)
        if not features.shape[1]:
            raise InputError(
                f"{type(self).__name__}: X holds only text that never repeats. Add other columns, or set "
                'kind="strings" to learn from one column of text.'
            )
        if not kept.all():
            features, weights = features[kept], weights[kept]
        self.scaling_ = Scaling.of(features, weights)
        return self.scaling_.apply(features), targets, kept

    def _prepare_items(self, X: Any, y: Any, sample_weight: Any) -> tuple[np.ndarray, Floats, Bools]:
        """As `_prepare`, for strings, trees and series."""
        items = read_items(self, X, self.kind_)
        _, targets, kept = self._weigh(y, len(items), sample_weight)
        if self.both_strands and not is_dna(items[kept]):
            raise InputError(
                f"{type(self).__name__}: both_strands=True is for strings of A, C, G and T, and X holds others. "
                "Leave it out, or write RNA's U as T."
            )
        if self.kind_ == "series":
            self.n_channels_ = items[0].shape[1]
        return items[kept], targets, kept

    def _draw_seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _keep(self, trained: Trained, rows: Floats) -> None:
        self.bumps_, self.convergence_ = trained.bumps, trained.convergence
        self.n_landmarks_, self.n_iter_ = len(self.bumps_.centres), max(1, self.convergence_.iterations)
        self.attention_ = portraits.attention(self.bumps_, rows, self.columns_)
        self._keep_weights()

    def _keep_pieces(self, pieces: Pieces, convergence: Convergence) -> None:
        self.pieces_, self.convergence_ = pieces, convergence
        self.n_landmarks_, self.n_iter_ = len(pieces.pieces), max(1, convergence.iterations)
        self._keep_weights()

    @property
    def landmarks_(self) -> Any:
        """It is not stored, because a landmark whose categories are rounded off can look like a training row."""
        if self.kind_ == "vectors":
            return portraits.positions(self.bumps_, self.scaling_, self.columns_)
        return self.pieces_.pieces

    @property
    def _function(self) -> Bumps | Pieces:
        return self.bumps_ if self.kind_ == "vectors" else self.pieces_

    def _rows(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "coef_")
        if self.kind_ == "vectors":
            return self.scaling_.apply(self.columns_.features(as_table(self, X, reset=False)))
        items = read_items(self, X, self.kind_)
        if self.kind_ == "series" and items[0].shape[1] != self.n_channels_:
            raise InputError(
                f"{type(self).__name__}: the series have {items[0].shape[1]} channels, and those of the fit had "
                f"{self.n_channels_}. Give the same channels, one in each column."
            )
        return items

    def _scores(self, X: Any) -> Floats:
        rows = self._rows(X)
        return self._function.scores(rows)

    def similarities(self, X: Any) -> Floats:
        """Rows × landmarks, each between 0 and 1."""
        rows = self._rows(X)
        return self._function.similarities(rows).astype(float)

    def leading_landmarks(self, X: Any) -> Ints:
        """For each row, the landmark that does most for its prediction, or −1 if no landmark speaks for it."""
        rows = self._rows(X)
        blocks = row_blocks(len(rows), self.n_landmarks_)
        return np.concatenate([portraits.leading_landmarks(self._function, rows[block]) for block in blocks])

    def describe(self, X: Any = None, n_columns: int = 3) -> list[Portrait]:
        """A `Portrait` of each landmark, with at most `n_columns` columns. With X, it also points to rows of X."""
        check_is_fitted(self, "coef_")
        require_positive(self, "n_columns", n_columns, integer=True)
        leaders = None if X is None else self.leading_landmarks(X)
        nearest = None if X is None else portraits.nearest_rows(self._function, self._rows(X))
        (labels, unit), positions, found = self._sides(), self.landmarks_, []
        for j, pushes in enumerate(portraits.pushes(self._function)):
            found.append(
                Portrait(
                    label=labels[pushes.argmax()],
                    weight=unit * float(pushes.max()),
                    columns=self._main_columns(j, positions[j], n_columns) if self.kind_ == "vectors" else [],
                    covers=None if leaders is None else np.flatnonzero(leaders == j),
                    nearest=None if nearest is None else nearest[j],
                )
            )
        return found

    def _main_columns(self, landmark: int, position: np.ndarray, count: int) -> list[Attention]:
        shares, values = self.attention_[landmark], position.tolist()
        first = [k for k in np.argsort(-shares, kind="stable")[:count] if shares[k] > 0]
        return [Attention(self.columns_.names[k], values[k], float(shares[k])) for k in first]

    def matches(self, X: Any) -> list[dict[int, Match]]:
        """For each string, tree or series, the `Match` of each piece that it holds, by the landmark's number."""
        items = self._rows(X)
        if self.kind_ == "vectors":
            raise InputError(f"{type(self).__name__}: a table's landmarks match at no place. Use contributions(X).")
        return [
            {j: self.pieces_.pieces[j].locate(item) for j in np.flatnonzero(similarities).tolist()}
            for item, similarities in zip(items, self.pieces_.similarities(items), strict=True)
        ]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
