"""How far a loss moves when one training point is replaced, beside the κ/N that the bounds assume."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated

import numpy as np
from pydantic import Field, PositiveInt

from goodsim import theory
from goodsim.papers.bounds.study import SllcSetting
from goodsim.protocol.records import Record
from goodsim.protocol.studies import Procedure, StudyRun, status_of
from goodsim.similarities.sllc import SLLC
from goodsim.support.model import SOME

# With no spread every y·x is the same vector, which is the worst case that we know.
_SPREADS = (0, 0.05, 0.3, 1)


class Stability(Procedure):
    """Each trial replaces a reasonable point, in turn by its own opposite and by a random point of the sphere."""

    settings: Annotated[list[SllcSetting], SOME]
    shares: Annotated[list[Annotated[float, Field(gt=0, le=1)]], SOME] = [1]
    n: Annotated[int, Field(ge=10)] = 200
    trials: PositiveInt = 200

    def run(self, job: StudyRun, seed: int) -> Iterator[Record]:
        rng, y = np.random.default_rng(seed), np.resize([1, -1], self.n)
        for setting, share in product(self.settings, self.shares):
            beta, gamma, reasonable = setting.beta, setting.gamma, np.arange(max(3, round(share * self.n)))
            fits, moves, tau = [], [], len(reasonable) / self.n
            for trial in range(self.trials):
                X = y[:, None] * (np.eye(3)[0] + _SPREADS[trial // 2 % len(_SPREADS)] * rng.normal(size=(self.n, 3)))
                replaced = np.vstack([rng.normal(size=3) if trial % 2 else -X[0], X[1:]])
                fits += [
                    SLLC(beta, gamma, reasonable=reasonable, tol=1e-11).fit(
                        rows / np.linalg.norm(rows, axis=1, keepdims=True), y
                    )
                    for rows in (X, replaced)
                ]
                # No loss in the unit ball moves further than Aμ/γ does.
                moves.append(np.linalg.norm(fits[-1].directions_ - fits[-2].directions_))
            yield {
                "method": "sllc",
                "setting": f"beta={beta:g},gamma={gamma:g},tau={tau:g}",
                "n_train": self.n,
                "status": status_of(*fits),
                "parameters": setting.model_dump() | {"tau": tau},
                "trials": self.trials,
                "largest_move": self.n * float(max(moves)),
                "kappa": theory.sllc_kappa(beta, gamma, tau),
                "published_kappa": theory.sllc_published_kappa(beta, gamma, tau),
            }
