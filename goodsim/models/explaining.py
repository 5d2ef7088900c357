"""A model in words: how well it did, its prototypes and their weights, and its edit costs."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from goodsim.data.formats.table import listed, printable
from goodsim.models.explaining_numbers import explain_numbers
from goodsim.models.model import Model
from goodsim.models.quality import chance_warning, held_out_lines
from goodsim.models.wording import NOTATIONS, aligned, contents, covers, nearest_row, row_of, with_matches
from goodsim.protocol.feature_map import FeatureMap
from goodsim.protocol.parts import PLAIN
from goodsim.protocol.readable import HasEditCosts
from goodsim.similarities.sllc import SLLC


def describe_quality(model: Model) -> Iterator[str]:
    summary = model.summary
    yield from chance_warning(summary)
    chosen = ", ".join(f"{name}={value}" for name, value in summary.parameters.items())
    role = "regressor" if summary.errors else "classifier"
    built_on = "" if summary.classifier in ("landmarks", PLAIN) else f" with the {summary.classifier} {role}"
    yield printable(f"Model: {summary.method}{built_on} ({chosen})")
    yield f"Trained on {summary.n_train} rows of {listed(model.schema.names, 8)}"
    if scores := getattr(getattr(model.classifier, "similarity_", None), "scores_used_", None):
        yield printable(f"Alignment scores: {scores}")
    if summary.classifier in ("linear", "landmarks"):
        yield f"{'Prototypes' if summary.classifier == 'linear' else 'Landmarks'}: {len(summary.prototypes)}"
    yield from held_out_lines(summary)
    if not summary.converged:
        score = "error" if summary.errors else "accuracy"
        yield f"Warning: a solver stopped before it converged. Any {score} and certificate above still hold."


def explain(model: Model, top: int) -> Iterator[str]:
    yield from describe_quality(model)
    yield contents(model)
    yield ""
    if model.summary.errors:
        yield from explain_numbers(model, top)
        return
    if model.summary.classifier == PLAIN:
        yield "It is a plain classifier, with no prototypes to show."
        return
    if model.summary.classifier == "landmarks":
        yield from (_landmarks if model.schema.kind == "vectors" else _pieces)(model, top)
        return
    if model.summary.classifier != "linear":
        yield f"The {model.classifier.n_neighbors} most similar training rows vote, so there are no weights."
    elif not model.summary.prototypes:
        yield "Every weight is zero, so the model predicts the largest class."
    else:
        yield from _prototypes(model, top)
        yield from _feature_weights(model, top)
    similarity = getattr(model.classifier.similarity_, "estimator", model.classifier.similarity_)
    if isinstance(similarity, HasEditCosts):
        yield ""
        yield from _costs(similarity.costs_, similarity.alphabet_, top)


def _landmarks(model: Model, top: int) -> Iterator[str]:
    landmarks = sorted(enumerate(model.summary.prototypes, 1), key=lambda pair: -(pair[1].n_covered or 0))[:top]
    yield f"The {len(landmarks)} of {len(model.summary.prototypes)} landmarks that cover the most training rows."
    yield "A landmark adds its weight to the log odds of its class, in so far as a row resembles it. It covers the rows"
    yield "whose predicted class it helps most. It is a learned point, and may lie beyond the data."
    for number, one in landmarks:
        yield ""
        yield printable(f'Landmark {number} speaks for "{one.speaks_for}": weight {one.weight:.3g}, {covers(one)}')
        yield printable(f"  attends most to: {one.attends_to}")
        yield from nearest_row(one)


def _pieces(model: Model, top: int) -> Iterator[str]:
    pieces = model.summary.prototypes
    if not pieces:
        yield "No piece tells the classes apart, so the model predicts the largest class."
        return
    yield f"The {len(pieces[:top])} of {len(pieces)} landmarks that part the classes most. Each is a piece of a row."
    yield "A perfect match adds the weight to the log odds of its class, and a rough one adds less. A weight corrects"
    yield "the others, so a piece may speak for a class in which it is rarer."
    yield NOTATIONS[model.schema.kind]
    rows = [["landmark", "class", "weight", "in class", "in others", "piece"]]
    for number, one in enumerate(pieces[:top], 1):
        figures = [f"{one.weight:.3g}", *(f"{share:.0%}" for share in one.shares or ())]
        rows.append([str(number), str(one.speaks_for), *figures, str(one.attends_to)])
    yield from aligned(with_matches(rows, pieces[:top]))


def _prototypes(model: Model, top: int) -> Iterator[str]:
    weights, classes = np.atleast_2d(model.classifier.coef_), [str(label) for label in model.classifier.classes_]
    order = np.argsort(-np.abs(weights).max(axis=0), kind="stable")[:top]
    yield f"The {len(order)} weightiest of {weights.shape[1]} prototypes. A row's score is Σ weight × similarity."
    if len(weights) == 1:
        yield f"A score above 0 predicts {listed(classes[1:])}, and below 0 {listed(classes[:1])}."
        yield f"So resembling a prototype speaks for {listed(classes[1:])} if its weight is positive, else against."
    else:
        yield "Each class has its own weights, and the highest score wins."
        yield "Resembling a prototype speaks for a class if that weight is positive, and against it if not."
    yield "The sign need not agree with the prototype's own class, since prototypes also correct each other."
    rows = [[*_weight_headings(model), "class", "from", "prototype"]]
    for index in order:
        one = model.summary.prototypes[index]
        rows.append([*(f"{weight:+.4g}" for weight in weights[:, index]), *row_of(one)])
    yield from aligned(rows)


def _feature_weights(model: Model, top: int) -> Iterator[str]:
    """SLLC's score is linear in the features of its space."""
    similarity, features, columns = model.classifier.similarity_, model.features, model.schema.expanded
    if not isinstance(getattr(similarity, "estimator", similarity), SLLC) or not isinstance(features, FeatureMap):
        return
    yield ""
    if features.space.startswith("kpca"):
        yield "SLLC's score is linear in the components of a kernel PCA, so no column has a weight of its own. Its"
        yield "prototype only sets the scale. For a model that can be read, fit with --method landmarks."
        return
    scaled = model.classifier.decision_function(sparse.eye_array(len(columns), format="csr")).reshape(len(columns), -1)
    order = np.argsort(-np.abs(scaled).max(axis=1), kind="stable")[:top]
    yield "SLLC's score is linear in the columns. These are the weights for one of your units, the most telling first."
    per_unit = scaled * features.scalings_[features.space][1][:, None]
    names = [name if category is None else f"{name}={category}" for name, category in columns]
    rows = [[*(f"{weight:+.4g}" for weight in per_unit[index]), names[index]] for index in order]
    yield from aligned([[*_weight_headings(model), "column"], *rows])


def _weight_headings(model: Model) -> list[str]:
    classes = model.classifier.classes_
    return ["weight"] if len(classes) == 2 else [f"weight {label}" for label in classes]


def _costs(costs: np.ndarray, alphabet: Sequence[object], top: int) -> Iterator[str]:
    def operation(source: int, target: int) -> str:
        old, new = (f'"{alphabet[at - 1]}"' if alphabet[at - 1] != "" else "an unnamed node" for at in (source, target))
        return f"insert {new}" if not source else f"delete {old}" if not target else f"{old} -> {new}"

    order = np.argsort(-costs, axis=None, kind="stable")[: min(top, np.count_nonzero(costs))]
    yield f"The {len(order)} highest of {np.count_nonzero(costs)} edit costs above 0. A costly edit parts the classes."
    yield from aligned(
        [["cost", "edit"], *([f"{costs.flat[at]:.4g}", operation(*divmod(int(at), len(costs)))] for at in order)]
    )
