"""A score that the records hold, and how it prints."""

from dataclasses import dataclass
from math import floor, inf, isnan, log10
from typing import Any


@dataclass(frozen=True)
class Metric:
    """Greater is better. A share lies in [0, 1] and prints in %. A loss is stored negated, and prints as it is.

    A signed value is always a lead: positive is better.
    """

    column: str
    label: str
    is_share: bool
    is_loss: bool = False

    @property
    def scale(self) -> int:
        return 100 if self.is_share else -1 if self.is_loss else 1

    @property
    def limits(self) -> tuple[float, float]:
        return (0, 1) if self.is_share else (-inf, 0 if self.is_loss else 1 if self.column == "r2" else inf)

    @property
    def heading(self) -> str:
        return f"{self.label} %" if self.is_share else self.label

    @property
    def headings(self) -> list[str]:
        """Of a mean and the ends of its interval."""
        return [self.heading, f"{self.label} low", f"{self.label} high"]

    @property
    def phrase(self) -> str:
        """The label inside a sentence. An abbreviation, such as ROC AUC or F1, keeps its capitals."""
        return self.label[:1].lower() + self.label[1:] if self.label[1:2].islower() else self.label

    @property
    def axis_label(self) -> str:
        return f"test {self.phrase}" + (", %" if self.is_share else "")

    def text(self, value: float) -> str:
        return self._printed(self.scale * value, "")

    def ends(self, interval: tuple[float, float]) -> list[str]:
        """As printed, the lower first."""
        return list(map(self.text, interval[::-1] if self.is_loss else interval))

    def spread(self, value: float) -> str:
        return self._printed(abs(self.scale) * value, "")

    def signed(self, value: float) -> str:
        return self._printed(abs(self.scale) * value, "+")

    def _printed(self, value: float, sign: str) -> str:
        if self.is_loss and 0 < abs(value) < inf:  # it has the targets' unit, so its digits count from the first
            return f"{value:{sign}.{max(0, 3 - floor(log10(abs(value))))}f}"
        return "" if isnan(value) else f"{value:{sign}z.{2 if self.is_share else 4}f}"


ACCURACY = Metric("accuracy", "Accuracy", is_share=True)


def metrics_of(manifest: dict[str, Any]) -> list[Metric]:
    """The experiment's metrics in their order, and then the one that its task always records."""
    return [
        Metric(column, entry["label"], entry["is_share"], entry.get("is_loss", False))
        for column, entry in manifest["metrics"].items()
    ]
