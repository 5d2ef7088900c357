"""The earlier names of `goodsim.protocol.rows` and `goodsim.protocol.preparation`."""

from dataclasses import dataclass
from typing import Any

from goodsim.data.examples import Examples
from goodsim.data.spec import SplitPolicy
from goodsim.protocol import preparation
from goodsim.protocol.feature_map import SPACES
from goodsim.protocol.preparation import Fold, PreparedSplit, TrainingRows
from goodsim.protocol.rows import LearningRows, Rows
from goodsim.protocol.splitting.splits import Split

Part, Prepared = Rows, PreparedSplit


def prepare(examples: Examples, split: Split, seed: int) -> PreparedSplit:
    return preparation.prepare(examples, split, seed, ("raw", *SPACES))


@dataclass(frozen=True)
class _AlreadyMapped:
    kernel_rows: int

    def transformer(self, space: str) -> str:
        return "passthrough"

    def cost(self, space: str) -> int:
        return self.kernel_rows if space.startswith("kpca") else 0


class Stage(LearningRows):
    def __init__(self, similarity: Rows, classifier: Rows, kernel_rows: int) -> None:
        spaces: Any = _AlreadyMapped(kernel_rows)
        super().__init__(similarity, classifier, spaces)


class Training(TrainingRows):
    def __init__(self, tuning: LearningRows, validation: Rows, final: LearningRows) -> None:
        rows = final.classifier
        examples = Examples(next(iter(rows.spaces.values())) if rows.spaces else rows.X, rows.y)
        super().__init__(Fold(tuning, validation), final, examples, SplitPolicy(), 0)
