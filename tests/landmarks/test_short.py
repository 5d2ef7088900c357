"""Growing and refitting short landmarks."""

from dataclasses import astuple, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodsim.landmarks.family import Problem
from goodsim.landmarks.goals import CLASSES, NUMBERS
from goodsim.landmarks.progress import unwatched
from goodsim.landmarks.search import Folds
from goodsim.landmarks.short import growth
from goodsim.landmarks.short.draft import Draft
from goodsim.landmarks.short.growth import Growth
from goodsim.landmarks.short.lessons import Grid, Lessons
from goodsim.landmarks.short.proposals import Proposer
from goodsim.landmarks.short.terms import Term
from goodsim.landmarks.short.tuning import SizeSearch

TERMS = [Term("even"), Term("skewed"), Term("category", "abcde"), Term("gappy")]


def table(n, seed=0):
    rng = np.random.default_rng(seed)
    rows = np.column_stack(
        [rng.uniform(0, 100, n), rng.lognormal(0, 2, n), rng.integers(5, size=n), rng.normal(size=n)]
    )
    rows[rng.random(n) < 0.1, 3] = np.nan
    return rows


def problem(n_outputs, n=300):
    rows, rng = table(n), np.random.default_rng(1)
    signal = (rows[:, 0] > 60) * 2.0 + np.log(rows[:, 1]) / 2 - (rows[:, 2] == 1) + rng.normal(0, 0.3, n)
    weights = rng.uniform(0.5, 1.5, (n, 1))
    if n_outputs == 1:
        y = (signal - signal.mean()) / signal.std()
        return rows, weights * np.column_stack([y, 1 - y]), NUMBERS
    return rows, weights * np.eye(n_outputs)[signal.argsort().argsort() * n_outputs // n], CLASSES


def drafted(n_outputs):
    rows, targets, goal = problem(n_outputs)
    lessons = Lessons.of(Grid.of(rows, TERMS), rows, targets, goal)
    draft, _ = Proposer(lessons, np.random.default_rng(0)).extended(Draft.empty(lessons), 5).refitted(lessons, 2)
    return rows, lessons, draft


def differences(function, draft, n_parameters, step=0.01):
    moves = step * np.eye(n_parameters)
    return np.array([(function(draft.moved(move)) - function(draft.moved(-move))) / (2 * step) for move in moves])


@pytest.mark.parametrize("n_outputs", [1, 2, 3])
def test_the_gradient_matches_finite_differences(n_outputs):
    _, lessons, draft = drafted(n_outputs)
    n_parameters = len(draft.weights) + 2 * np.count_nonzero(draft.conditions["width"])
    draft = draft.moved(np.random.default_rng(0).normal(0, 0.3, n_parameters))
    gradient, _ = draft.newton_system(lessons, draft.scores(lessons), move_edges=True)
    expected = differences(lambda one: one.objective(lessons, one.scores(lessons)), draft, n_parameters)
    assert np.abs(expected[len(draft.weights) :]).max() > 1
    assert gradient == pytest.approx(expected, rel=5e-3, abs=0.01)


@pytest.mark.parametrize("n_outputs", [1, 2, 3])
def test_the_matrix_is_the_hessian_of_the_loss_where_the_model_is_right(n_outputs, monkeypatch):
    _, lessons, draft = drafted(n_outputs)
    lessons = replace(lessons, answers=lessons.loss.predictions(draft.scores(lessons)))
    monkeypatch.setattr("goodsim.landmarks.short.draft.RIDGE", 0.0)
    monkeypatch.setattr("goodsim.landmarks.short.draft.PULL", 0.0)
    _, matrix = draft.newton_system(lessons, draft.scores(lessons), move_edges=True)
    expected = differences(lambda one: one.newton_system(lessons, one.scores(lessons), True)[0], draft, len(matrix))
    assert matrix == pytest.approx(expected, rel=0.01, abs=0.02)


@pytest.mark.parametrize("n_outputs", [1, 2, 3])
def test_rounding_keeps_the_scores_of_the_draft(n_outputs):
    rows, lessons, draft = drafted(n_outputs)
    draft, report = draft.refitted(lessons, 100)
    expected = lessons.loss.outputs(draft.scores(lessons).T)
    assert report.converged
    assert (draft.finished(lessons).scores(rows) - expected).std() < 0.05 * expected.std()


def test_copies_of_a_landmark_become_one_line():
    rows, lessons, draft = drafted(2)
    copied = draft.plus(draft.conditions[1:3], draft.outputs[1:3]).refitted(lessons, 3, move_edges=False)[0]
    model, expected = copied.finished(lessons), lessons.loss.outputs(copied.scores(lessons).T)
    assert np.abs(copied.weights[-2:]).min() > 0.01
    assert len(np.unique(model.similarities(rows), axis=1).T) == len(model.weights) <= copied.size - 2
    assert (model.scores(rows) - expected).std() < 0.1 * expected.std()


def test_a_planted_rule_is_found():
    rows = table(1500)
    labels = (rows[:, 0] > 60) & np.isin(rows[:, 2], [1, 3])
    model, report = Growth(rows, TERMS, np.eye(2)[labels.astype(int)], 0).model(1)
    columns = model.columns[0].tolist()
    assert sorted(columns) == [-1, 0, 2]
    assert 50 < model.starts[0, columns.index(0)] < 61 < model.ends[0, columns.index(0)] + 1 < 70
    assert np.flatnonzero(model.members[0, columns.index(2), 2:]).tolist() == [1, 3]
    assert report.converged


def test_a_gap_is_a_value_of_its_own():
    rows, new = table(400), table(200, seed=1)
    model, _ = Growth(rows, TERMS, np.eye(2)[np.isnan(rows[:, 3]).astype(int)], 0).model(1)
    assert model.scores(new).argmax(axis=1).tolist() == np.isnan(new[:, 3]).tolist()


def test_weights_decide_between_rows_that_disagree():
    rows = np.tile(table(200), (2, 1))
    high = rows[:, 0] > 50
    labels, weights = np.append(high[:200], ~high[200:]).astype(int), np.repeat([[1.8], [0.2]], 200, axis=0)
    model, _ = Growth(rows, TERMS, weights * np.eye(2)[labels], 0).model(1)
    assert (model.scores(rows).argmax(axis=1) == high).mean() > 0.95


@pytest.fixture(scope="module")
def fitted():
    rows, targets, goal = problem(3)
    return rows, Growth(rows, TERMS, targets, 0, goal).model(6)[0]


def test_a_seed_fixes_the_model(fitted):
    rows, targets, goal = problem(3)
    np.testing.assert_equal(astuple(Growth(rows, TERMS, targets, 0, goal).model(6)[0]), astuple(fitted[1]))


def test_a_landmark_speaks_for_one_class(fitted):
    assert np.count_nonzero(fitted[1].weights, axis=1).tolist() == [1] * 6


def test_a_rows_scores_do_not_depend_on_the_other_rows(fitted):
    rows, model = fitted
    assert np.array_equal(np.vstack([model.scores(row[None]) for row in rows[:20]]), model.scores(rows)[:20])


def test_factors_make_the_similarities(fitted):
    rows, model = fitted
    model = replace(model, columns=np.where(np.arange(6)[:, None] == 0, [0, 1, 0], model.columns))
    model = replace(model, starts=model.starts.copy(), ends=model.ends.copy(), logarithmic=np.zeros((6, 3), bool))
    model.starts[0], model.ends[0] = [20, 0, 80], [30, 1, 70]
    factors = model.factors(rows)
    assert factors.prod(axis=1) == pytest.approx(model.similarities(rows).T)
    assert model.similarities(rows) @ model.weights + model.bias == pytest.approx(model.scores(rows))
    assert (factors[0, 0] * factors[0, 2] > 0.5).tolist() == (abs(rows[:, 0] - 50) < 25).tolist()


def test_arrays_that_do_not_fit_are_refused(fitted):
    rows, model = fitted
    for broken in (replace(model, columns=model.columns + 4), replace(model, members=model.members[:, :, :1])):
        with pytest.raises(ValueError, match="do not fit"):
            broken.scores(rows)
    with pytest.raises(ValueError, match="do not fit"):
        model.scores(rows[:, :1])


def searched(rows, targets, goal, most, rival=np.inf):
    folds = Folds(rows, targets, [(np.arange(200), np.arange(200, 300))], goal)
    return (
        SizeSearch(Problem(rows, targets, goal, 0, {"n_landmarks": most}), folds, TERMS).offer(rival, unwatched).tried
    )


@pytest.mark.parametrize("n_outputs", [1, 3])
def test_each_size_is_judged_on_rows_that_it_never_saw(n_outputs):
    rows, targets, goal = problem(n_outputs)
    trials = searched(rows, targets, goal, 5)
    assert [trial.settings.n_landmarks for trial in trials] == [1, 2, 3, 4, 5]
    assert trials[-1].loss < 0.7 * trials[0].loss

    targets[200] = targets[200:][np.abs(targets[200:] - targets[200]).sum(axis=1).argmax()]
    ratios = searched(rows, targets, goal, 5)[-1].losses / trials[-1].losses
    assert ratios[1:] == pytest.approx(ratios[1], rel=1e-9)  # only the mean weight has changed for the others
    assert ratios[0] > 2


def test_the_search_gives_up_on_a_rival_that_is_out_of_reach():
    assert searched(*problem(1), most=100, rival=1e-4)[-1].settings.n_landmarks == 20


def test_a_large_table_is_searched_on_a_sample_and_refitted_on_more(monkeypatch):
    rows, targets, goal = problem(1, n=3000)
    monkeypatch.setattr(growth, "_SEARCHED_ROWS", 60)
    losses = []
    for refitted in (60, 3000):
        monkeypatch.setattr(growth, "_REFITTED_ROWS", refitted)
        model, _ = Growth(rows, TERMS, targets, 0, goal).model(4)
        losses.append(np.mean((model.scores(rows)[:, 0] - targets[:, 0] / targets.sum(axis=1)) ** 2))
    assert losses[1] < 0.9 * losses[0]


AWKWARD = {
    "constant": lambda x: np.full_like(x, 3),
    "empty": lambda x: np.full_like(x, np.nan),
    "huge": lambda x: x * 1e150,
    "tiny": lambda x: x * 1e-150,
    "far from zero": lambda x: 1.7e9 + x,
    "mostly zero": lambda x: np.where(x > 1, np.exp(5 * x), 0),
    "one value or a gap": lambda x: np.where(x > 0, 1, np.nan),
}


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, max_examples=20, deadline=None)
@given(
    st.lists(st.sampled_from(list(AWKWARD)), min_size=1, max_size=2),
    st.sampled_from([1, 2, 5, 40, 300]),
    st.sampled_from([0, 1, 200]),
    st.integers(1, 4),
)
def test_awkward_tables_give_finite_scores(kinds, n, n_categories, n_outputs):
    rng = np.random.default_rng(n)
    x = rng.normal(size=n)
    columns = [AWKWARD[kind](x) for kind in kinds] + [rng.integers(-1, n_categories, n)] * bool(n_categories)
    rows, terms = np.column_stack(columns), [*map(Term, kinds), Term("category", range(200))][: len(columns)]
    targets = np.column_stack([x, 1 - x]) if n_outputs == 1 else np.eye(n_outputs)[(x > 0).astype(int)]
    model, _ = Growth(rows, terms, targets, 0, NUMBERS if n_outputs == 1 else CLASSES).model(3)
    assert model.scores(rows).shape == (n, n_outputs)
    assert np.isfinite(model.scores(np.vstack([rows, np.full_like(rows[:1], np.nan)]))).all()
