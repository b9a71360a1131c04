"""Fit a line a x + b by gradient descent with step halving, or by the stochastic gradient."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from varigrade.language import Unsolvable, say
from varigrade.reference.vectors import Array, mean, squares

MOST_STEPS = 100_000
MOST_UPDATES = 5_000_000  # of the stochastic gradient: rows times epochs

Point = tuple[float, float]
"""A line, as (a, b)."""

Move = Callable[[Point, float], Point]
"""The trial point that a step size leads to from a point."""

Stop = Literal["epsilon", "delta", "stalled", "limit"]


@dataclass(frozen=True)
class Loss:
    """L(a, b) = sum (a x + b - y)^2, held as a paraboloid: a value takes no pass over the data."""

    n: float
    mean_x: float
    mean_y: float
    spread: float  # the sum of squared deviations of x
    slope: float  # at the minimum
    least: float

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike) -> "Loss":
        x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
        if not len(x):
            raise Unsolvable(say("There are no rows to fit a line to."))
        mean_x, mean_y = mean(x) if x.min() < x.max() else float(x[0]), mean(y)
        across, up = x - mean_x, y - mean_y
        spread = squares(across)
        slope = float(across.dot(up)) / spread if spread else 0.0
        loss = cls(len(x), mean_x, mean_y, spread, slope, squares(up - slope * across))
        if not math.isfinite(loss((0.0, 0.0)) + loss.curvature):
            raise Unsolvable(say("The numbers are too large to square. Use larger units."))
        return loss

    def __call__(self, point: Point) -> float:
        a, b = point
        tilt, lift = a - self.slope, a * self.mean_x + b - self.mean_y
        return self.least + self.spread * tilt * tilt + self.n * lift * lift

    def gradient(self, point: Point) -> Point:
        a, b = point
        by_b = 2 * self.n * (a * self.mean_x + b - self.mean_y)
        return 2 * self.spread * (a - self.slope) + self.mean_x * by_b, by_b

    def times(self, factor: float) -> "Loss":
        """A multiple of L, such as the mean of the squares."""
        return replace(
            self, n=self.n * factor, spread=self.spread * factor, least=self.least * factor
        )

    def move(self, point: Point, alpha: float) -> Point:
        return moved(point, alpha, self.gradient(point))

    @property
    def minimum(self) -> Point:
        """The analytic solution."""
        if not self.spread:
            raise Unsolvable(say("A line needs at least two different values of x."))
        return self.slope, self.mean_y - self.slope * self.mean_x

    @property
    def curvature(self) -> float:
        """The largest eigenvalue of 2 X'X. A fixed alpha above 2 / curvature diverges."""
        xx = self.spread + self.n * self.mean_x * self.mean_x
        return xx + self.n + math.hypot(xx - self.n, 2 * self.n * self.mean_x)

    def contour(self, level: float, points: int = 120) -> tuple[Array, Array]:
        """The ellipse on which L has this level, as its a and its b."""
        turn = np.linspace(0, 2 * math.pi, points + 1)
        excess = max(level - self.least, 0.0)
        a = self.minimum[0] + math.sqrt(excess / self.spread) * np.cos(turn)
        return a, self.mean_y - a * self.mean_x + math.sqrt(excess / self.n) * np.sin(turn)


class Step(NamedTuple):
    point: Point
    loss: float
    alpha: float  # with which it was accepted
    rejected: tuple[Point, ...] = ()  # the trial points before it: one for each halving


@dataclass(frozen=True)
class Descent:
    trace: tuple[Step, ...]  # the start, then the accepted steps
    stop: Stop


@dataclass(frozen=True)
class Stochastic:
    """Both traces hold rows of (a, b), and begin with the start."""

    by_row: Array  # through the first epoch
    by_epoch: Array


def moved(point: Point, alpha: float, gradient: Point) -> Point:
    return point[0] - alpha * gradient[0], point[1] - alpha * gradient[1]


def halving_step(loss: Loss, move: Move, point: Point, alpha: float) -> Step | None:
    """The first trial that lowers the loss, halving alpha after each that does not, if any does."""
    check_step_size(alpha)
    before = loss(point)
    rejected: list[Point] = []
    while alpha and (trial := move(point, alpha)) != point:
        if (after := loss(trial)) < before:
            return Step(trial, after, alpha, tuple(rejected))
        rejected.append(trial)
        alpha /= 2
    return None


def descend(
    loss: Loss,
    start: Point,
    alpha: float,
    epsilon: float,
    delta: float,
    most_steps: int = MOST_STEPS,
    advance: Callable[[Point, float], Step | None] | None = None,
    kept: int = MOST_STEPS,
) -> Descent:
    """Step until L < epsilon, or a step changes L by less than delta. A halved alpha is kept.

    `advance` takes one step from a point with a step size; by default, a `halving_step`.
    The trace holds the start, the first `kept` steps and the last one.
    """
    check_step_size(alpha)
    last = Step(start, loss(start), alpha)
    if not math.isfinite(last.loss):
        raise Unsolvable(say("The start is so far from the data that L overflows."))
    advance = advance or partial(halving_step, loss, loss.move)
    trace, steps = [last], 0
    stop: Stop = "epsilon"
    while last.loss >= epsilon:
        if steps >= most_steps:
            stop = "limit"
            break
        step = advance(last.point, last.alpha)
        if step is None:
            stop = "stalled"
            break
        trace[kept + 1 :], steps = [step], steps + 1
        if abs(step.loss - last.loss) < delta:
            stop = "delta"
            break
        last = step
    return Descent(tuple(trace), stop)


def sweep(rows: Iterable[Point], point: Point, alpha: float) -> Point:
    """Move against the gradient of each row's own squared error, one (x, y) after another."""
    a, b = point
    for x, y in rows:
        shift = 2 * alpha * (a * x + b - y)
        a, b = a - shift * x, b - shift
    if not math.isfinite(a + b):
        raise Unsolvable(say("The stochastic gradient diverges. Take a smaller step size."))
    return a, b


def stochastic(x: ArrayLike, y: ArrayLike, start: Point, alpha: float, epochs: int) -> Stochastic:
    """The stochastic gradient, taking the rows in their order in every epoch."""
    rows = as_rows(x, y)
    check_step_size(alpha)
    check_epochs(epochs, len(rows))
    by_row, by_epoch = [start], [start]
    for row in rows:
        by_row.append(sweep([row], by_row[-1], alpha))
    for _ in range(epochs):
        by_epoch.append(sweep(rows, by_epoch[-1], alpha))
    return Stochastic(np.array(by_row), np.array(by_epoch))


def as_rows(x: ArrayLike, y: ArrayLike) -> list[Point]:
    """Python's own floats, with which a loop is several times faster than with NumPy's."""
    return list(zip(np.asarray(x, float).tolist(), np.asarray(y, float).tolist(), strict=True))


def check_epochs(epochs: int, rows: int) -> None:
    most = max(1, min(MOST_STEPS, MOST_UPDATES // max(rows, 1)))
    if not 1 <= epochs <= most:
        raise Unsolvable(
            say("With this many rows, the number of epochs must be from 1 to {most}.", most=most)
        )


def check_step_size(alpha: float) -> None:
    if not 0 < alpha < math.inf:
        raise Unsolvable(say("A step size must be above zero, and {alpha} is not.", alpha=alpha))
