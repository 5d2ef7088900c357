"""A model in words: how well it did, its prototypes and their weights, and its edit costs."""

from collections.abc import Iterator, Sequence

import numpy as np

from goodsim.data.formats.table import listed, printable
from goodsim.models.model import Model

_MOST_CHARACTERS = 100


def describe_quality(model: Model) -> Iterator[str]:
    summary = model.summary
    chosen = ", ".join(f"{name}={value}" for name, value in summary.parameters.items())
    yield printable(f"Model: {summary.method} with the {summary.classifier} classifier ({chosen})")
    yield f"Trained on {summary.n_train} rows of {listed(model.schema.names, 8)}"
    if summary.classifier == "linear":
        yield f"Prototypes: {len(summary.prototypes)}"
    yield (
        f"Held-out accuracy: {summary.accuracy:.2%} on {summary.n_test} rows "
        f"(always guessing the largest class: {summary.majority_accuracy:.2%})"
    )
    yield (
        # Rounded up, so that the printed figure is still a bound.
        f"Certificate: true error at most {np.ceil(summary.certificate * 1e4) / 1e4:.2%}, with probability "
        f"{100 * (1 - summary.delta):.6g}%, if rows are independent draws"
    )
    if not summary.converged:
        yield "Warning: a solver stopped before it converged. The accuracy and the certificate still hold."


def explain(model: Model, top: int) -> Iterator[str]:
    yield from describe_quality(model)
    yield ""
    if model.summary.classifier != "linear":
        yield f"The {model.classifier.n_neighbors} most similar training rows vote, so there are no weights."
    elif not model.summary.prototypes:
        yield "Every weight is zero, so the model predicts the largest class."
    else:
        yield from _prototypes(model, top)
    similarity = model.classifier.similarity_
    if hasattr(similarity, "costs_") and hasattr(similarity, "alphabet_"):
        yield ""
        yield from _costs(similarity.costs_, similarity.alphabet_, top)


def _prototypes(model: Model, top: int) -> Iterator[str]:
    weights, classes = np.atleast_2d(model.classifier.coef_), [str(label) for label in model.classifier.classes_]
    order = np.argsort(-np.abs(weights).max(axis=0), kind="stable")[:top]
    yield f"The {len(order)} weightiest of {weights.shape[1]} prototypes. A row's score is Σ weight × similarity."
    if len(weights) == 1:
        yield f"A score above 0 predicts {listed(classes[1:])}, and below 0 {listed(classes[:1])}."
    else:
        yield "Each class has its own weights, and the highest score wins."
    rows = [["weight"] if len(weights) == 1 else [f"weight {label}" for label in classes]]
    rows[0] += ["class", "from", "prototype"]
    for index in order:
        one = model.summary.prototypes[index]
        content = one.content[:_MOST_CHARACTERS] + "..." * (len(one.content) > _MOST_CHARACTERS)
        rows.append([*(f"{weight:+.4g}" for weight in weights[:, index]), one.label, one.place, content])
    yield from _aligned(rows)


def _costs(costs: np.ndarray, alphabet: Sequence[object], top: int) -> Iterator[str]:
    def operation(source: int, target: int) -> str:
        old, new = (f'"{alphabet[index - 1]}"' for index in (source, target))
        return f"insert {new}" if not source else f"delete {old}" if not target else f"{old} -> {new}"

    order = np.argsort(-costs, axis=None, kind="stable")[: min(top, np.count_nonzero(costs))]
    yield f"The {len(order)} highest of {np.count_nonzero(costs)} edit costs above 0. A costly edit parts the classes."
    yield from _aligned(
        [["cost", "edit"], *([f"{costs.flat[at]:.4g}", operation(*divmod(int(at), len(costs)))] for at in order)]
    )


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
