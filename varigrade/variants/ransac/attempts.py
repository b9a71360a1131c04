"""What a method makes of the data, and the shortcuts that students take instead of RANSAC."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from varigrade.model import Array
from varigrade.reference.shapes import Circle, Diamond, Shape, algebraic_circle
from varigrade.reference.vectors import mean, rms, squares

RowsTest = Callable[[Array], bool]


@dataclass(frozen=True)
class Attempt:
    models: Array  # a row for each usual way of doing it; the first is the plainest
    kept: Array  # true or false for each row


def all_but(rows: Array, size: int) -> Array:
    """True for each row of the table that is not among these, which count from 1."""
    marked = np.ones(size + 1, dtype=bool)
    marked[rows] = False
    return marked[1:]


def numbered(marked: Array) -> Array:
    return np.flatnonzero(marked) + 1


def plain(form: Shape, x1: Array, x2: Array) -> Attempt:
    """Least squares on all rows."""
    return _fitted(form, x1, x2, np.ones(len(x1), dtype=bool), None)


def trimmed(form: Shape, x1: Array, x2: Array, plain: Attempt) -> Attempt:
    """Drop the rows beyond 2 rms of the plain fit, and fit once more."""
    residuals = form.residuals(plain.models[0], x1, x2)
    return _fitted(form, x1, x2, np.abs(residuals) <= 2 * rms(residuals), plain.models[0])


def boxed(form: Shape, x1: Array, x2: Array) -> Attempt:
    """The centre of the bounding box, with half its longer, mean or shorter side for r."""
    models = _boxes(x1, x2)
    if isinstance(form, Diamond):
        models = np.vstack([form.from_squares(_boxes(x1 + x2, x1 - x2)), models])
    return Attempt(models, np.ones(len(x1), dtype=bool))


def _fitted(form: Shape, x1: Array, x2: Array, kept: Array, near: Array | None) -> Attempt:
    models = [form.fit(x1[kept], x2[kept], near)]
    if isinstance(form, Circle):
        models.append(algebraic_circle(x1[kept], x2[kept]))
    elif form.size == 2:
        models.append(_principal_axis(x1[kept], x2[kept]))
    return Attempt(np.array(models), kept)


def _principal_axis(x: Array, y: Array) -> Array:
    """The line with the least squares of perpendicular distances, which scikit-image fits."""
    dx, dy = x - mean(x), y - mean(y)
    slope = np.tan(np.arctan2(2 * dx.dot(dy), squares(dx) - squares(dy)) / 2)
    return np.array([mean(y) - slope * mean(x), slope])


def _boxes(x: Array, y: Array) -> Array:
    centre = (x.min() + x.max()) / 2, (y.min() + y.max()) / 2
    short, long = sorted([np.ptp(x), np.ptp(y)])
    return np.array([[*centre, side / 2] for side in (long, (long + short) / 2, short)])
