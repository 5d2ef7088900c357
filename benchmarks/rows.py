"""The rows of the two tables, and the check of each."""

from dataclasses import dataclass
from importlib.metadata import version

Cells = tuple[str, ...]


@dataclass(frozen=True)
class Check:
    """Whether goodsim's answer is right, and the evidence."""

    passed: bool
    text: str

    @property
    def cell(self) -> str:
        return self.text if self.passed else f"**check failed**: {self.text}"


def no_worse(ours: list[float], theirs: list[float], tol: float, gap: float | None = None) -> Check:
    """Compare objectives, as far as the peer got. Our own duality `gap` must be within `tol` too."""
    texts = [] if gap is None else [f"gap {gap:.0e}"]
    excesses = [mine / other - 1 for mine, other in zip(ours, theirs, strict=False)]
    if excesses:
        share = f" ({len(theirs)} of {len(ours)} fits)" if len(theirs) < len(ours) else ""
        texts.insert(0, f"objective {max(excesses):+.1e}{share}")
    evidence = excesses if gap is None else [*excesses, gap]
    return Check(bool(evidence) and all(value <= tol for value in evidence), ", ".join(texts))


def same_distances(ours: list[int], theirs: list[int]) -> Check:
    equal = sum(mine == other for mine, other in zip(ours, theirs, strict=True))
    return Check(equal == len(ours), f"{equal:,} of {len(ours):,} lengths equal")


def release(package: str) -> str:
    return f"{package} {version(package)}"


@dataclass(frozen=True)
class Race:
    """A step beside a peer. With `capped`, the peer was stopped, so its time and the ratio are lower bounds.

    Without `peer_seconds`, the peer could not be run, and the check's text says why.
    """

    step: str
    input: str
    peer: str
    seconds: float
    peer_seconds: float | None
    check: Check
    capped: bool = False

    HEADER = ("Step", "Input", "Peer", "goodsim", "Peer's time", "Ratio", "Check")

    @property
    def failed(self) -> bool:
        return self.peer_seconds is not None and not self.check.passed

    @property
    def cells(self) -> Cells:
        ours = self.step, self.input, self.peer, duration(self.seconds)
        if self.peer_seconds is None:
            return *ours, "–", "–", f"**not measured**: {self.check.text}"
        bound, ratio = "≥ " if self.capped else "", figure(self.peer_seconds / self.seconds)
        return *ours, bound + duration(self.peer_seconds), f"{bound}{ratio}×", self.check.cell


@dataclass(frozen=True)
class Scale:
    """A large run of goodsim alone."""

    run: str
    input: str
    time: str
    memory: str
    check: Check

    HEADER = ("Run", "Input", "Time", "Peak memory", "Check")

    @property
    def failed(self) -> bool:
        return not self.check.passed

    @property
    def cells(self) -> Cells:
        return self.run, self.input, self.time, self.memory, self.check.cell


def figure(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def duration(seconds: float) -> str:
    unit, size = next((pair for pair in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)) if seconds >= pair[1]), ("ns", 1e-9))
    return f"{figure(seconds / size)} {unit}"


def megabytes(n_bytes: float) -> str:
    return f"{figure(n_bytes / 1e6)} MB"


def markdown(header: Cells, rows: list[Cells]) -> str:
    lines = [header, ("---",) * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "/") for cell in line) + " |" for line in lines)
