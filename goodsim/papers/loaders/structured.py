"""Handwritten digits as Freeman chain codes, the Copenhagen chromosomes, and glycans from GlycoBase."""

import csv
import gzip
from pathlib import Path

import numpy as np
from scipy import ndimage

# Code 0 is east, and codes go anticlockwise in steps of 45°. Rows count downwards.
_MOVES = ((0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1))
_INK = 128


def chain_code(ink: np.ndarray) -> str:
    """The outer contour of the largest 8-connected stroke, clockwise from the first pixel of its top row."""
    strokes, count = ndimage.label(np.pad(ink, 1), np.ones((3, 3)))
    if not count:
        return ""
    shape = strokes == 1 + np.bincount(strokes.ravel())[1:].argmax()
    start = row, column = divmod(int(shape.argmax()), shape.shape[1])
    pixels, heading = shape.tolist(), 0
    codes: list[int] = []
    while True:
        # Turn as far left as can be free, then sweep clockwise to the first inked neighbour.
        sweep = ((heading + 1 + heading % 2 - turn) % 8 for turn in range(8))
        heading = next((code for code in sweep if pixels[row + _MOVES[code][0]][column + _MOVES[code][1]]), -1)
        if heading < 0 or (codes and (row, column) == start and heading == codes[0]):
            return "".join(map(str, codes))
        codes.append(heading)
        row, column = row + _MOVES[heading][0], column + _MOVES[heading][1]


def mnist_chain_codes(images: Path, labels: Path) -> tuple[list[str], np.ndarray]:
    """From MNIST's gzipped IDX files. A pixel of 128 or more is ink."""
    pixels = np.frombuffer(gzip.decompress(images.read_bytes()), np.uint8, offset=16).reshape(-1, 28, 28)
    return [chain_code(image >= _INK) for image in pixels], np.frombuffer(
        gzip.decompress(labels.read_bytes()), np.uint8, offset=8
    ).astype(int)


def copenhagen(**classes: Path) -> tuple[list[str], list[str]]:
    """Each string codes the rises and falls of the stain along one chromosome, and each keyword names a class.

    The strings alone: the fields before a line's tab hold the class too.
    """
    rows = [
        (line.split()[-1], label)
        for label, path in classes.items()
        for line in path.read_text(encoding="ascii").splitlines()
        if line.strip()
    ]
    return [string for string, _ in rows], [label for _, label in rows]


def glycobase(table: Path) -> tuple[list[str], list[str]]:
    """Whether each is immunogenic, from its structure alone: an empty `Link` column almost gives the label away."""
    with table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["Glycan"] for row in rows], [row["Immunogenic"] for row in rows]
