from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn.linear_model import SGDRegressor

from varigrade.language import Unsolvable
from varigrade.reference.descent import Loss, descend, stochastic

numbers = st.integers(-100, 100).map(lambda tenths: tenths / 10)
points = st.tuples(numbers, numbers)
tables = st.lists(points, min_size=1, max_size=12).map(lambda rows: np.array(rows).T)

X, Y = np.array([0.5, 1.0, 2.5, 3.0, 4.5]), np.array([2.1, 2.8, 6.3, 6.9, 10.4])


@given(tables, points)
def test_the_loss_and_its_gradient_are_those_of_the_sum_over_rows(table, point):
    x, y = table

    def summed(line):
        return np.sum((line[0] * x + line[1] - y) ** 2)

    loss = Loss.of(x, y)
    assert loss(point) == pytest.approx(summed(point), abs=1e-9)
    assert loss.gradient(point) == pytest.approx(approx_fprime(point, summed, 1e-6), abs=0.01)


def test_the_minimum_and_the_curvature_agree_with_numpy():
    loss, design = Loss.of(X, Y), np.vander(X, 2)
    assert loss.minimum == pytest.approx(np.polyfit(X, Y, 1))
    assert loss.curvature == pytest.approx(np.linalg.eigvalsh(2 * design.T @ design)[-1])


def test_the_loss_is_level_along_a_contour():
    a, b = Loss.of(X, Y).contour(40.0)
    assert ((a[:, None] * X + b[:, None] - Y) ** 2).sum(axis=1) == pytest.approx(40)


@given(tables, points, st.floats(1e-4, 1e6))
def test_each_step_lowers_the_loss_after_halving_for_each_trial_that_did_not(table, start, alpha):
    loss = Loss.of(*table)
    for before, step in pairwise(descend(loss, start, alpha, 0.01, 1e-4, 50).trace):
        assert step.loss < before.loss
        assert all(loss(trial) >= before.loss for trial in step.rejected)
        assert step.alpha == before.alpha / 2 ** len(step.rejected)


@pytest.mark.parametrize(
    ("epsilon", "delta", "most", "stop"),
    [
        (1, 0, 9999, "epsilon"),
        (0, 1e-4, 9999, "delta"),
        (0, 0, 9999, "stalled"),
        (0, 0, 5, "limit"),
    ],
)
def test_a_run_says_why_it_stopped(epsilon, delta, most, stop):
    run = descend(Loss.of(X, Y), (0, 0), 1.0, epsilon, delta, most)
    assert run.stop == stop
    assert len(run.trace) <= most + 1


@pytest.mark.parametrize("most", [2, 3, 4, 5, 9999])
def test_a_shortened_trace_holds_the_first_steps_and_the_last(most):
    whole, short = (
        descend(Loss.of(X, Y), (0, 0), 1.0, 0, 1e-4, most, kept=kept) for kept in (9999, 3)
    )
    assert short.trace == whole.trace[:4] + whole.trace[4:][-1:]
    assert short.stop == whole.stop


def test_a_run_left_to_itself_ends_at_the_least_squares_line():
    end = descend(Loss.of(X, Y), (-7, 30), 1e300, 0, 0).trace[-1]
    assert end.point == pytest.approx(np.polyfit(X, Y, 1), rel=1e-6)


def test_the_stochastic_gradient_agrees_with_scikit_learn():
    run = stochastic(X, Y, (0, 0), 0.01, 7)
    theirs = SGDRegressor(
        penalty=None, learning_rate="constant", eta0=0.02, shuffle=False, max_iter=7, tol=None
    ).fit(X[:, None], Y)
    assert run.by_epoch[-1] == pytest.approx([*theirs.coef_, *theirs.intercept_])
    assert run.by_row[-1].tolist() == run.by_epoch[1].tolist()


def test_a_stochastic_run_that_overflows_says_so():
    with pytest.raises(Unsolvable, match="diverges"):
        stochastic(X, Y, (0, 0), 10.0, 1000)
