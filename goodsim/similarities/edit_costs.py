"""What similarities with a cost for each edit can show."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from goodsim.edit.trees import Tree
from goodsim.explanations import Legend, aligned
from goodsim.support.arrays import Floats


class ShowsEditCosts:
    costs_: Floats
    alphabet_: list[Any]

    def explanation(self, legend: Legend, linear: Any) -> Iterator[str]:
        costs, alphabet, count = self.costs_, self.alphabet_, np.count_nonzero(self.costs_)

        def operation(source: int, target: int) -> str:
            old, new = (
                f'"{alphabet[at - 1]}"' if alphabet[at - 1] != "" else "an unnamed node" for at in (source, target)
            )
            return f"insert {new}" if not source else f"delete {old}" if not target else f"{old} -> {new}"

        order = np.argsort(-costs, axis=None, kind="stable")[: min(legend.top, count)]
        yield f"The {len(order)} highest of {count} edit costs above 0. A costly edit parts the classes."
        yield from aligned(
            [["cost", "edit"], *([f"{costs.flat[at]:.4g}", operation(*divmod(int(at), len(costs)))] for at in order)]
        )

    def cost_table(self, items: Any, count: int) -> dict[str, Any]:
        """For a run's record: the costs among the symbols that are commonest in the items."""
        uses = Counter(symbol for item in items for symbol in (item.labels if isinstance(item, Tree) else item))
        shown = np.sort(np.argsort([-uses[symbol] for symbol in self.alphabet_], kind="stable")[:count])
        rows = np.append(0, shown + 1)
        values = self.costs_[np.ix_(rows, rows)].round(3).tolist()
        return {"symbols": [self.alphabet_[index] for index in shown], "values": values}
