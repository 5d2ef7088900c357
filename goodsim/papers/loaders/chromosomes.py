"""The Copenhagen chromosomes: each string codes the rises and falls of the stain along one chromosome."""

from pathlib import Path


def copenhagen(**classes: Path) -> tuple[list[str], list[str]]:
    """Each keyword names a class. The strings alone: the fields before a line's tab hold the class too."""
    rows = [
        (line.split()[-1], label)
        for label, path in classes.items()
        for line in path.read_text(encoding="ascii").splitlines()
        if line.strip()
    ]
    return [string for string, _ in rows], [label for _, label in rows]
