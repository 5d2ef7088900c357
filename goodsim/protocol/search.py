"""Choose a method's parameters on validation rows, and fit the chosen model. No test row reaches this file."""

import math
import re
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import has_fit_parameter

from goodsim.data.kinds import kind_named
from goodsim.protocol import thresholds
from goodsim.protocol.choice import Choice, Selection, TunedPipeline, is_clearly_worse
from goodsim.protocol.estimators import build, has_converged, predictor_names
from goodsim.protocol.method import Method, Point
from goodsim.protocol.parts import PLAIN, RAW, predictors_of
from goodsim.protocol.predictors import Plain, Predictor
from goodsim.protocol.preparation import TrainingRows
from goodsim.protocol.rows import LearningRows, Rows
from goodsim.protocol.scores import Answers, UndefinedScoreError, score_named
from goodsim.protocol.suitability import require_suitable
from goodsim.similarities.base import learns_from_labels
from goodsim.support.errors import InputError
from goodsim.support.parts import short_name
from goodsim.support.reuse import shared_work
from goodsim.support.weights import row_weights


def search(method: Method, training: TrainingRows, **options: Any) -> TunedPipeline:
    """The method with its first classifier, tuned and fitted. `options` are those of `Search`."""
    first = method.model_copy(update={"classifiers": method.classifiers[:1]})
    (pipeline,) = Search(first, training, **options).run().values()
    return pipeline


def count_fits(method: Method, kind: str, *, tunes_threshold: bool = False) -> int:
    """The most that there can be."""
    candidates = len(method.points()) * (len(method.spaces) if kind_named(kind).has_spaces else 1)
    candidates += len(method.refinements(method.points()[0]))
    if tunes_threshold:
        return candidates * (method.inner_folds or thresholds.N_FOLDS) + 1
    return 1 if candidates == 1 and not method.validate_alone else candidates * (method.inner_folds or 1) + 1


@dataclass
class Search:
    """The search for all of a method's classifiers, which share each fitted similarity."""

    method: Method
    training: TrainingRows
    #: The score to choose by; by default, the task's.
    metric: str | None = None
    solver: str = "fast"
    #: Called with the number of the estimator's fits so far, and part of one if `fit` takes `progress`.
    on_progress: Callable[[float], None] = lambda fits: None
    #: The kernel evaluations of the rival that sets the budget, if it has been fitted on these rows already.
    rival_cost: int | None = None
    unconverged_fits: int = field(default=0, init=False)
    #: CPU time spent on the rival that sets the budget, which is no cost of this method.
    rival_seconds: float = field(default=0.0, init=False)

    def __post_init__(self) -> None:
        self._task = self.training.examples.task
        require_suitable(self._task, self.method.estimator, self.method)
        self._score = score_named(self.metric or self._task.default_metric)
        self._tunes_threshold = thresholds.is_tuned(self.metric, self.training.examples)
        self._spaces = self.method.spaces if self.training.examples.kind.has_spaces else [RAW]
        self._is_plain = predictor_names(self.method) == [PLAIN]
        self._predictors: dict[str, type[Predictor]] = {PLAIN: Plain}
        if not self._is_plain:
            known = predictors_of(self._task)
            self._predictors = {short_name(one): known.subclass(one, Predictor) for one in self.method.classifiers}
        self._budget, self._undefined, self._n_fits = math.inf, "", 0

    def run(self) -> dict[str, TunedPipeline]:
        """The pipeline that validation chooses, for each classifier."""
        started = time.process_time()
        self._budget = self._rivals_share()
        self.rival_seconds = time.process_time() - started
        final = self._for_roles(self.training.final)
        has_choice = self._tunes_threshold or self.method.refine or len(self.method.points()) * len(self._spaces) > 1
        if self._is_plain and not self.method.validate_alone and not has_choice:
            return {PLAIN: self._fitted_once(final).pipeline()}
        whole = self.training.folds(self._n_folds())
        is_refitted = self.training.final is not self.training.tuning
        folds = [(fold if is_refitted else final).head(self.method.tuning_rows) for fold in whole]
        for fold in folds:
            for rows in (fold.similarity, fold.classifier):
                self._task.require_learnable(rows.y, self.training.examples.y)
        n_validation = sum(fold.validation.effective_size for fold in folds)
        selections = {name: Selection(self.method.selection, self._score, n_validation) for name in self._predictors}
        with shared_work():
            for name, candidate in self._candidates(folds, self.method.first_points(), self._spaces, self._predictors):
                selections[name].offer(candidate)
            for name, selection in selections.items():
                for points, spaces in self._further_points(selection, final):
                    for _, candidate in self._candidates(folds, points, spaces, [name]):
                        selection.offer(candidate)
        chosen = {name: self._best(selection, final) for name, selection in selections.items()}
        if folds[0] is not final:
            fitted: dict[str, Any] = {}
            for name, choice in chosen.items():
                chosen[name] = self._refit(name, choice, final, fitted)
                if is_refitted and selections[name].n_offered > 1:
                    chosen[name] = self._unless_collapsed(name, choice, chosen[name], whole[0])
        return {name: choice.pipeline() for name, choice in chosen.items()}

    def _further_points(self, selection: Selection, final: LearningRows) -> Iterator[tuple[list[Point], list[str]]]:
        """Points and the spaces to try them in. Each lot depends on how those before it have validated."""
        tried = self.method.first_points()
        while points := self.method.points_beyond(tried, self._best(selection, final).point):
            yield points, self._spaces
            tried += points
        for stage in range(len(self.method.refine or ())):
            best = self._best(selection, final)
            yield self.method.refinements(best.point, slice(stage, stage + 1)), [best.space]

    def _n_folds(self) -> int | None:
        given, rows = self.method.inner_folds or self.training.policy.inner_folds, self.training.tuning.validation
        if given or not self._tunes_threshold:
            return given
        fewest = np.bincount(rows.y == rows.positive, minlength=2).min()
        return thresholds.N_FOLDS if fewest < thresholds.FEWEST_OF_A_CLASS else None

    def _fitted_once(self, final: LearningRows) -> Choice:
        (point,), (space,) = self.method.points(), self._spaces
        self._task.require_learnable(final.classifier.y, self.training.examples.y)
        estimator = self._fit_estimator(point, space, final)
        final = self._weighed(PLAIN, estimator, final)
        choice = Choice(estimator, None, space, point, self._predictor(PLAIN, space, final), final)
        return replace(choice, refitted="all")

    def _for_roles(self, learning: LearningRows) -> LearningRows:
        return learning.pooled() if self.method.pool_rows or self._is_plain else learning

    def _rivals_share(self) -> float:
        if self.method.budget is None:
            return math.inf
        rival = self.method.budget.of
        rival = rival.model_copy(update={"classifiers": ["linear"]}) if "linear" in rival.classifiers else rival
        if (cost := self.rival_cost) is None:
            # Its warnings are not this method's, whose record is the same whether the cost was given or not.
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                cost = search(rival, self.training, metric=self.metric, solver=self.solver).choice_.kernel_evaluations
        if cost is None:
            raise InputError("budget: the rival has no landmarks to count. Give goodsim.classifiers.svm:RbfSVM.")
        least = self.method.budget.least_per_class
        return max(self.method.budget.share * cost, least and least * len(np.unique(self.training.examples.y)))

    def _candidates(
        self, folds: list[LearningRows], points: list[dict[str, Any]], spaces: list[str], names: Iterable[str]
    ) -> Iterator[tuple[str, Choice]]:
        for point in points:
            for space in spaces:
                estimators = [self._fit_estimator(point, space, fold) for fold in folds]
                for name in names:
                    yield from ((name, choice) for choice in self._path(name, point, space, estimators, folds))

    def _path(
        self, name: str, point: dict[str, Any], space: str, estimators: list[Any], folds: list[LearningRows]
    ) -> Iterator[Choice]:
        """One predictor's candidates, in step over the folds. The first fold's model stands for each."""
        folds = [self._weighed(name, estimators[0], fold) for fold in folds]
        predictors = [self._predictor(name, space, fold) for fold in folds]
        paths = [
            predictor.candidates(estimator, fold.classifier.spaces[space], fold.classifier.y)
            for predictor, estimator, fold in zip(predictors, estimators, folds, strict=True)
        ]
        similarity, record, stalled = None if self._is_plain else estimators[0], -math.inf, 0
        for models in zip(*paths, strict=False):
            held, threshold = [fold.validation for fold in folds], None
            if self._tunes_threshold:
                threshold, *scores = thresholds.tuned(self._score.name, models, held, space)
            else:
                scores = [self._validate(model, rows, space) for model, rows in zip(models, held, strict=True)]
            defined = tuple(value for value in scores if not math.isnan(value))
            mean = self._task.rounded(math.fsum(defined) / len(defined)) if defined else math.nan
            yield Choice(
                models[0], similarity, space, point, predictors[0], folds[0], defined, mean, threshold=threshold
            )
            if predictors[0].is_growing_slow(models[0]):
                record, stalled = max(record, mean), 0 if mean > record else stalled + 1
            if stalled == self.method.patience:
                return

    def _validate(self, model: Any, rows: Rows, space: str) -> float:
        try:
            return self._score.weighted(
                Answers(model, rows.spaces[space], positive=rows.positive, queries=rows.queries), rows.y, rows.weights
            )
        except UndefinedScoreError as error:
            self._undefined = str(error)
            return math.nan

    def _best(self, selection: Selection, final: LearningRows) -> Choice:
        if not selection.n_offered:
            raise InputError(
                f"budget: no linear classifier costs {self._budget:g} kernel evaluations or fewer. "
                "Raise its share, add a larger λ to lams, or use a space without KPCA."
                if self.method.budget
                else "The classifier offered no candidate. Have its `candidates` yield a fitted model."
            )
        if (best := selection.best(final)) is None:
            raise InputError(
                f"{self._score.name} cannot choose parameters, because {self._undefined}. "
                "Put another first under metrics, or list only the classifiers that can give it."
            )
        return best

    def _refit(self, name: str, choice: Choice, final: LearningRows, fitted: dict[str, Any]) -> Choice:
        if (key := repr((choice.point, choice.space))) not in fitted:
            fitted[key] = self._fit_estimator(choice.point, choice.space, final)
        return self._with_classifier(name, choice, fitted[key], final, "all")

    def _with_classifier(self, name: str, choice: Choice, estimator: Any, rows: LearningRows, what: str) -> Choice:
        rows = self._weighed(name, estimator, rows)
        predictor, labelled = self._predictor(name, choice.space, rows), rows.classifier
        model = predictor.refit(choice.model, estimator, labelled.spaces[choice.space], labelled.y)
        similarity = None if self._is_plain else estimator
        return replace(choice, model=model, similarity=similarity, predictor=predictor, learning=rows, refitted=what)

    def _unless_collapsed(self, name: str, chosen: Choice, refit: Choice, fold: LearningRows) -> Choice:
        """Keep the space and similarity that were validated, if the parameters do not suit those of the refit.

        On more rows, kernel PCA can cut off the component that held the class, and a learned distance can stretch so
        far to one outlier that the same λ is far too strong. The refit has seen the validation rows, so it has no
        other reason to do clearly worse on them.
        """
        space = chosen.space
        if self._is_plain and space == RAW:
            return refit

        def losses(choice: Choice, rows: Rows) -> np.ndarray:
            return self._task.losses(rows.y, choice.model.predict(rows.spaces[space]))

        seen = self.training.final.classifier.rows(fold.validation.places)
        if not is_clearly_worse(losses(refit, seen), losses(chosen, fold.validation)):
            return refit
        validated, final, columns = fold.spaces.columns, self.training.final.spaces.columns, None
        if validated and final and validated.slots != final.slots:
            if (columns := validated.places_in(final)) is None:
                return refit
        elif seen.X.shape[1:] != fold.validation.X.shape[1:]:
            return refit  # the kind's columns are training rows, so new rows would not fit the validated model
        rows = LearningRows.shared(fold.classifier.followed_by(fold.validation), fold.spaces)
        estimator = self._fit_estimator(chosen.point, space, rows) if self._is_plain else chosen.similarity
        kept = self._with_classifier(name, chosen, estimator, rows, "classifier")
        ours, theirs = (thresholds.deciding(one.model, one.threshold) for one in (kept, refit))
        is_better = self._validate(ours, fold.validation, space) > self._validate(theirs, seen, space)
        return replace(kept, columns=columns) if is_better else refit

    def _fit_estimator(self, point: dict[str, Any], space: str, learning: LearningRows) -> Any:
        rows = learning.similarity
        if self._is_plain:
            point, rows = self._with_class_weights(point, rows)
            if self.method.budget:
                point |= {"n_landmarks": max(1, math.floor(self._budget - learning.spaces.cost(space) + 1e-9))}
        estimator = build(self.method, point, self.training.seed, self.solver)
        offered: dict[str, Any] = {"progress": lambda share: self.on_progress(self._n_fits + share)}
        if rows.weights is not None and Plain.takes_weights(estimator):
            offered["sample_weight"] = rows.sample_weight
        elif self._is_plain or learns_from_labels(estimator):
            rows = self._drawn(rows)
        # An estimator that validates within its fit must keep the groups whole too.
        if (groups := self.training.examples.groups) is not None:
            offered["groups"] = groups[rows.places]
        elif self.training.policy.independent_rows:  # or it might keep equal rows together
            offered["groups"] = rows.places
        if rows.among is not None:
            offered["among"] = rows.among
        if space == RAW:
            offered["columns"] = learning.spaces.columns
        taken = {name: value for name, value in offered.items() if has_fit_parameter(estimator, name)}
        estimator.fit(rows.spaces[space], rows.y, **taken)
        self._n_fits += 1
        self.on_progress(self._n_fits)
        return self._counted(estimator)

    def _with_class_weights(self, point: dict[str, Any], rows: Rows) -> tuple[dict[str, Any], Rows]:
        """A weight for each class goes to the rows if it can, since scikit-learn misreads labels in `class_weight`."""
        given = self.method.weights_for(rows.y)
        if not isinstance(named := given.get("class_weight"), dict):
            return point | given, rows
        estimator, (classes, codes) = build(self.method, point, 0), np.unique(rows.y, return_inverse=True)
        weights = row_weights(estimator, classes, codes, named, rows.weights)
        if Plain.takes_weights(estimator):
            return point, replace(rows, weights=weights)
        named = dict.fromkeys(classes.tolist(), 1.0) | named
        numbered = {int(label): named[label] for label in named if re.fullmatch(r"[-+]?\d+", str(label))}
        return point | {"class_weight": numbered | named}, rows  # it looks "1" up as 1

    def _predictor(self, name: str, space: str, learning: LearningRows) -> Predictor:
        left = self._budget - learning.spaces.cost(space)
        weights = learning.classifier.sample_weight
        return self._predictors[name](self.method, self.training.seed, self.solver, left, self._counted, weights)

    def _weighed(self, name: str, estimator: Any, learning: LearningRows) -> LearningRows:
        """The rows as the predictor's model sees them, so that its landmarks' numbers point into them."""
        if learning.classifier.weights is None or self._predictors[name].takes_weights(estimator):
            return learning
        rows = self._drawn(learning.classifier)
        is_shared = learning.similarity is learning.classifier
        return replace(learning, similarity=rows if is_shared else learning.similarity, classifier=rows)

    def _drawn(self, rows: Rows) -> Rows:
        return rows.drawn(self.training.seed, keep_classes=bool(self._task.classes(rows.y)))

    def _counted(self, estimator: Any) -> Any:
        self.unconverged_fits += not has_converged(estimator)
        return estimator
