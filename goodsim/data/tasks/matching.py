"""Pairs that match or do not. The first item of a matching pair is a query, which searches all second items."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from goodsim.data.columns.features import Feature
from goodsim.data.columns.spellings import identity
from goodsim.data.examples import Examples
from goodsim.data.formats.readers import read_table
from goodsim.data.formats.table import Column, Table, listed, quoted, text_column
from goodsim.data.kinds import Kind, Methods
from goodsim.data.kinds.pairs import Pairs, numbered
from goodsim.data.positions import positions_of
from goodsim.data.schema import Schema, infer_schema
from goodsim.data.spec import Dataset, SplitPolicy
from goodsim.data.tasks import Queries
from goodsim.data.tasks.classification import Classification, class_called
from goodsim.data.tasks.retrieval import Searching
from goodsim.edit.copies import joined
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError

_MEANINGS = dict.fromkeys(("1.0", "true", "yes", "y", "t", "match"), 1)
_MEANINGS |= dict.fromkeys(("0.0", "-1.0", "false", "no", "n", "f", "non-match", "no match", "nonmatch"), 0)
_LARGEST_GROUP = 0.2  # of the rows
_FIXED = ("levenshtein", "normalised-levenshtein", "swaps", "indel", "jaro-winkler", "ngram-cosine", "token-tfidf")


class Matching(Searching):
    answers, role, targets = "matches", "matcher", "labels"
    methods: ClassVar = {
        "strings": Methods(
            "ranked-edits", "ranked-edits", ("ranked-edits", "stochastic-pairs", *_FIXED), "levenshtein"
        ),
        "trees": Methods(
            "ranked-edits", "ranked-edits", ("ranked-edits", "levenshtein", "ngram-cosine"), "levenshtein"
        ),
    }

    def kind_for(self, kind: Kind) -> Kind:
        return Pairs(kind)

    def validate(self, y: Any, n_rows: int, dataset: Dataset) -> np.ndarray:
        labels = np.ones(n_rows, int) if y is None else np.asarray(y)
        if labels.shape != (n_rows,) or not set(labels.tolist()) <= {-1, 0, 1}:
            raise InputError("y must be None, or hold 1 for each match and 0 or −1 for each non-match.")
        return (labels == 1).astype(int)

    def tables(
        self, dataset: Dataset, paths: Mapping[str, Path], kind: str | None
    ) -> tuple[Schema, list[tuple[Table, np.ndarray]]]:
        if not dataset.file or dataset.labels or dataset.column or dataset.split.groups:
            raise InputError("matching takes one file, with two columns of items. Leave labels, column and groups out.")
        table = read_table(paths["file"], dataset.file, [*dataset.named_columns, *dataset.ignore])
        names, target = _columns(table, dataset)
        sides = [_labelled(table, names, target, dataset)]
        # Both columns settle what the items are, and how they are spelt.
        table = sides[0][0]
        both = text_column(names[1], [cell for name in names for cell in table.named(name).texts()])
        stacked = replace(table, columns=[both], lines=np.tile(table.lines, 2))
        schema = infer_schema(stacked, None, dataset.model_copy(update={"ignore": [], "column": names[1]}), kind)
        if schema.kind not in self.methods and ":" not in schema.kind:
            raise InputError(f"{table.path}: a file of pairs holds strings or trees, not {schema.kind}. Set kind.")
        features, positions = [Feature(name=name) for name in names], positions_of(table, target, ())
        schema = schema.changed(features=features, positions=positions, is_paired=True)
        if dataset.test_file:
            test = schema.read(paths["test_file"], dataset.test_file, [target] if target else [])
            known = [test.find(name) for name in (*names, *dataset.ignore)]
            others = [column for column in test.columns if column not in known]
            labels = target if target and test.find(target) else _marks(others)
            if labels != target:
                test.notify(
                    f"{quoted(labels)} says which pairs match." if labels else "all its pairs count as matches."
                )
            sides.append(_labelled(test, names, labels, dataset))
        return schema, sides

    def positive(self, y: np.ndarray, weights: Floats | None, named: Any) -> Any:
        return None

    def further_scores(self, y: np.ndarray) -> tuple[str, ...]:
        """None of them depends on the share of matches, which rises where a split has to leave non-matches out."""
        return self.also_shown + ("balanced_accuracy", "roc_auc") * (not y.all())

    def method_keys(self, method: Any) -> dict[str, Any]:
        return {"within": "goodsim:Matcher", "validate_alone": False, "spaces": ["raw"]}

    def policy(self, given: SplitPolicy) -> SplitPolicy:
        """Equal pairs are in one group anyway."""
        return super().policy(given).model_copy(update={"independent_rows": True, "keep_duplicates_together": False})

    def arranged(self, examples: Examples) -> Examples:
        """Pairs that share an item form a group. If non-matches join too many, only those that share a query do."""
        is_pair = np.array([query is not None for query in examples.X[:, 0]])
        X, y = examples.X[is_pair], examples.y[is_pair]
        n_test = int(is_pair[len(is_pair) - examples.n_given_test :].sum())
        further = np.concatenate(
            [examples.X[~is_pair, 1], examples.X[:0, 1] if examples.among is None else examples.among]
        )
        items, places = numbered(np.concatenate([X[:, 1], X[:, 0], further]))
        seconds, paired = places[: len(y)], places[: X.size]
        n_queries = len(np.intersect1d(places[X.size :], np.setdiff1d(paired, seconds)))
        notice = f"{n_queries} queries were left out of the list. In a search of it, each would find itself first."
        entities = _entities(X[: len(y) - n_test], y[: len(y) - n_test])
        groups = joined(entities.max() + 1, *entities.T)[entities[:, 0]]
        groups = groups if np.bincount(groups).max() <= _LARGEST_GROUP * len(groups) else entities[:, 0]
        groups = np.append(np.unique(groups, return_inverse=True)[1], np.full(n_test, -1))
        among, notices = items[paired.max() + 1 :], examples.notices + (notice,) * bool(n_queries)
        return replace(examples, X=X, y=y, n_given_test=n_test, groups=groups, among=among, notices=notices)

    def apart(self, examples: Examples, roles: list[Ints]) -> list[Ints]:
        """An item goes to the first role that has it as a query, or else at all. A given test set keeps its own."""
        entities = _entities(examples.X, examples.y)
        owners = np.full(entities.max() + 1, -1)
        if examples.n_given_test:
            owners[entities[roles[0]]] = 0
        for side in entities.T:
            for number, rows in enumerate(roles):
                owners[side[rows][owners[side[rows]] < 0]] = number
        return [rows[(owners[entities[rows]] == number).all(axis=1)] for number, rows in enumerate(roles)]

    def listed(self, examples: Examples) -> np.ndarray:
        return np.concatenate([examples.X[:, 1], examples.X[:0, 1] if examples.among is None else examples.among])

    def queries(self, X: np.ndarray, y: np.ndarray, among: np.ndarray | None) -> Queries:
        """A query that is also some pair's second item earns nothing for finding itself, unless that is its match."""
        items, places = numbered(np.concatenate([X[:, 1], X[:0, 1] if among is None else among, X[:, 0]]))
        seconds, firsts, n_listed = places[: len(X)], places[-len(X) :], places[: -len(X)].max() + 1
        rows, codes = np.flatnonzero(y == 1), np.full(len(items), -1)
        rows = np.sort(rows[np.unique(firsts[rows], return_index=True)[1]])
        codes[firsts], codes[seconds] = _entities(X, y).T
        asked, own_matches = firsts[rows], firsts[(firsts == seconds) & (y == 1)]
        own = np.where((asked < n_listed) & ~np.isin(asked, own_matches), asked, -1)
        return Queries(rows, _stacked(X[rows, 0]), _stacked(items[:n_listed]), codes[asked], codes[:n_listed], own)


def _entities(X: np.ndarray, y: np.ndarray) -> Ints:
    """For both items of each pair, a number that all items share which matches connect."""
    pairs = numbered(X.ravel())[1].reshape(-1, 2)
    return joined(pairs.max() + 1, *pairs[y == 1].T)[pairs]


def _stacked(items: np.ndarray) -> np.ndarray:
    are_vectors = all(isinstance(item, np.ndarray) and item.shape == (len(items[0]),) for item in items)
    return np.stack(list(items)) if are_vectors and len(items) else items


def _columns(table: Table, dataset: Dataset) -> tuple[list[str], str | None]:
    """The names of the queries and the items, and of the labels if there are any."""
    aside = [table.column(name) for name in (*dataset.ignore, dataset.split.order_by) if name]
    columns = [column for column in table.columns if column not in aside and not column.names_rows]
    labels = dataset.target or _marks(columns if len(columns) > 2 else [])
    target = table.column(labels) if labels else None
    if len(names := [column.name for column in columns if column is not target]) != 2:
        way_out = (
            "Name a column of labels as target, and any others with ignore. Write a triplet as two labelled pairs."
            if len(names) > 2
            else "Put each query beside its match, or set separator."
        )
        raise InputError(f"{table.path}: pairs take two columns of items, and it has {listed(names)}. {way_out}")
    if table.width is None and table.separator and not target and dataset.file and dataset.file.header is None:
        table.notify(f"{listed(names)} were read as the header. If they are a pair, pass --no-header.")
    table.notify(f"each {quoted(names[0])} is a query, and the items of {quoted(names[1])} are its list.")
    return names, target.name if target else None


def _marks(columns: list[Column]) -> str | None:
    """The name of the one column that reads as yes and no."""
    names = [column.name for column in columns if _has_meanings(column)]
    return names[0] if len(names) == 1 else None


def _has_meanings(column: Column) -> bool:
    """Of most cells, so that a stray one is named by its line."""
    counts = Counter(filter(None, column.texts()))
    return 2 * sum(count for cell, count in counts.items() if identity(cell, exact=False) in _MEANINGS) > counts.total()


def _labelled(table: Table, names: list[str], target: str | None, dataset: Dataset) -> tuple[Table, np.ndarray]:
    if not (is_full := np.all([[bool(cell) for cell in table.named(name).texts()] for name in names], axis=0)).any():
        raise InputError(f"{table.path}: no row has both {listed(names)}. Fill them.")
    if not is_full.all():
        first = f"{table.unit} {table.lines[is_full.argmin()]}"
        table.notify(f"left out {(~is_full).sum()} row(s) that lack an item, the first at {first}.")
        table = table.only(is_full)
    if target is None:
        return table, np.ones(len(table), int)
    table, labels = Classification().read(table, table.named(target), dataset)
    if dataset.positive is not None:
        return table, (labels == class_called("positive", dataset.positive, np.unique(labels).tolist())).astype(int)
    y = np.array([_MEANINGS.get(identity(str(label), exact=False), -1) for label in labels])
    if (y < 0).any() or not y.any():
        raise InputError(
            f"{table.place(int(y.argmin()), table.named(target))}: {quoted(str(labels[y.argmin()]))} does not mark a "
            "match. Write 1 for a match and 0 for a non-match, or name the label of matches with --positive."
        )
    return table, y
