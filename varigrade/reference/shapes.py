"""The shapes that RANSAC fits: through a minimal sample, and by least squares.

A model is an array of numbers in the order of its shape's `keys`. Many models are its rows.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from varigrade.reference.polynomials import fit_polynomial, polynomial
from varigrade.reference.vectors import Array, mean, squares

_ITERATIONS, _HALVINGS = 100, 12  # of Gauss-Newton, and of each of its steps


class Shape(ABC):
    keys: tuple[str, ...]

    @property
    def size(self) -> int:
        """How many points make a minimal sample."""
        return len(self.keys)

    @abstractmethod
    def through(self, x: Array, y: Array) -> Array:
        """The model through each column of points; one that is not finite, if there is none."""

    @abstractmethod
    def residuals(self, models: Array, x: Array, y: Array) -> Array:
        """The signed residual of each point: under one model, or a row for each of many."""

    @abstractmethod
    def fit(self, x: Array, y: Array, near: Array | None = None) -> Array:
        """The least sum of squared residuals; of several local minima, the one `near` a model."""

    @abstractmethod
    def outline(self, model: Array, x: Array, residual: float = 0.0) -> tuple[Array, Array]:
        """Points to draw the curve with this residual by: over the range of x, or all round."""


@dataclass(frozen=True)
class Polynomial(Shape):
    """The residual is y minus the polynomial."""

    keys: tuple[str, ...]

    def through(self, x: Array, y: Array) -> Array:
        slope = (y[1] - y[0]) / (x[1] - x[0])
        if self.size == 2:
            return np.column_stack([y[0] - slope * x[0], slope])
        bend = ((y[2] - y[1]) / (x[2] - x[1]) - slope) / (x[2] - x[0])
        constant = y[0] - slope * x[0] + bend * x[0] * x[1]
        return np.column_stack([constant, slope - bend * (x[0] + x[1]), bend])

    def residuals(self, models: Array, x: Array, y: Array) -> Array:
        values: Array = models[..., -1, None] * x  # Horner's scheme, in place
        for power in range(self.size - 2, 0, -1):
            values += models[..., power, None]
            values *= x
        values += models[..., 0, None]
        np.subtract(y, values, out=values)
        return values

    def fit(self, x: Array, y: Array, near: Array | None = None) -> Array:
        return fit_polynomial(x, y, self.size - 1).coefficients

    def outline(self, model: Array, x: Array, residual: float = 0.0) -> tuple[Array, Array]:
        grid = np.linspace(x.min(), x.max(), 2 if self.size == 2 else 61)
        return grid, polynomial(model, grid) + residual


class Closed(Shape):
    """The residual is some norm of the offset from the centre (c1, c2), minus r."""

    keys = ("c1", "c2", "r")
    points = 8  # of its outline

    @abstractmethod
    def norm(self, dx: Array, dy: Array) -> Array: ...

    @abstractmethod
    def normals(self, dx: Array, dy: Array) -> tuple[Array, Array]:
        """The norm's gradient."""

    def residuals(self, models: Array, x: Array, y: Array) -> Array:
        values = self.norm(x - models[..., 0, None], y - models[..., 1, None])
        values -= models[..., 2, None]
        return values

    def fit(self, x: Array, y: Array, near: Array | None = None) -> Array:
        """By Gauss-Newton. On straight sides, a step fits each point to the side it is nearest."""
        model = algebraic_circle(x, y) if near is None else near
        errors = self.residuals(model, x, y)
        sse = squares(errors)
        for _ in range(_ITERATIONS):
            slopes = np.array([*self.normals(x - model[0], y - model[1]), np.ones(len(x))]).T
            step = np.linalg.lstsq(slopes, errors)[0]
            if step @ (errors @ slopes) <= 1e-10 * sse:  # the fall that it promises
                break
            for _ in range(_HALVINGS):
                errors = self.residuals(model + step, x, y)
                if squares(errors) < sse:
                    break
                step /= 2
            else:
                break
            model, sse = model + step, squares(errors)
        return model

    def outline(self, model: Array, x: Array, residual: float = 0.0) -> tuple[Array, Array]:
        turn = np.linspace(0, 2 * math.pi, self.points + 1)
        dx, dy = np.cos(turn), np.sin(turn)
        reach = max(model[2] + residual, 0.0) / self.norm(dx, dy)
        return model[0] + reach * dx, model[1] + reach * dy


class Circle(Closed):
    points = 96

    def norm(self, dx: Array, dy: Array) -> Array:
        lengths: Array = np.sqrt(dx * dx + dy * dy)  # several times faster than np.hypot
        return lengths

    def normals(self, dx: Array, dy: Array) -> tuple[Array, Array]:
        lengths = np.maximum(self.norm(dx, dy), 1e-300)
        return dx / lengths, dy / lengths

    def through(self, x: Array, y: Array) -> Array:
        (px, qx), (py, qy) = x[1:] - x[0], y[1:] - y[0]
        p, q, area = px * px + py * py, qx * qx + qy * qy, 2 * (px * qy - py * qx)
        area[np.abs(area) <= 1e-12 * np.sqrt(p * q)] = np.nan  # in line, but for rounding
        dx, dy = (qy * p - py * q) / area, (px * q - qx * p) / area
        return np.column_stack([x[0] + dx, y[0] + dy, self.norm(dx, dy)])


class Square(Closed):
    """Its sides are parallel to the axes, and 2 r long."""

    def norm(self, dx: Array, dy: Array) -> Array:
        lengths: Array = np.maximum(np.abs(dx), np.abs(dy))
        return lengths

    def normals(self, dx: Array, dy: Array) -> tuple[Array, Array]:
        upright = np.abs(dx) >= np.abs(dy)
        return np.sign(dx) * upright, np.sign(dy) * ~upright

    def through(self, x: Array, y: Array) -> Array:
        """The two points farthest apart along an axis are on opposite sides, the third between."""
        wide = np.ptp(x, axis=0) >= np.ptp(y, axis=0)
        along, across = np.where(wide, x, y), np.where(wide, y, x)
        low, high = along.min(axis=0), along.max(axis=0)
        r = np.where(high > low, (high - low) / 2, np.nan)
        side = across[np.argsort(along, axis=0)[1], np.arange(len(r))]
        # That side must have both the other points on one hand.
        top, bottom = side == across.max(axis=0), side == across.min(axis=0)
        centre = (low + high) / 2, np.where(top, side - r, np.where(bottom, side + r, np.nan))
        return np.column_stack([*np.where(wide, centre, centre[::-1]), r])


class Diamond(Closed):
    """A square in the coordinates (x + y, x - y)."""

    def norm(self, dx: Array, dy: Array) -> Array:
        lengths: Array = np.abs(dx) + np.abs(dy)
        return lengths

    def normals(self, dx: Array, dy: Array) -> tuple[Array, Array]:
        return np.sign(dx), np.sign(dy)

    def through(self, x: Array, y: Array) -> Array:
        return self.from_squares(Square().through(x + y, x - y))

    @staticmethod
    def from_squares(models: Array) -> Array:
        u, v, r = models.T
        return np.column_stack([(u + v) / 2, (u - v) / 2, r])


SHAPES: dict[str, Shape] = {
    "line": Polynomial(("a0", "a1")),
    "parabola": Polynomial(("a0", "a1", "a2")),
    "circle": Circle(),
    "square": Square(),
    "diamond": Diamond(),
}


def algebraic_circle(x: Array, y: Array) -> Array:
    """The circle with the least sum of (distance^2 - r^2)^2, which is a linear problem."""
    mean_x, mean_y = mean(x), mean(y)
    offsets = np.column_stack([x - mean_x, y - mean_y])
    radii = (offsets * offsets).sum(axis=1)  # squared, about the mean
    dx, dy = np.linalg.lstsq(2 * offsets, radii - mean(radii))[0]
    return np.array([mean_x + dx, mean_y + dy, math.sqrt(mean(radii) + dx * dx + dy * dy)])
