"""Regression of y on one x, with everything that a statistics package prints about it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from varigrade.language import Unsolvable, say
from varigrade.reference.polynomials import LeastSquares, fit_polynomial
from varigrade.reference.serial_correlation import DurbinWatson, durbin_watson_test, lag_one
from varigrade.reference.vectors import Array, mean, squares

HIGHEST_DEGREE = 50


@dataclass(frozen=True)
class Regression:
    """A polynomial for y or, if `logarithmic`, for ln y, which is then the statistics' scale.

    What an exact fit leaves undefined is NaN, or None.
    """

    fit: LeastSquares
    y: Array
    logarithmic: bool = False

    @property
    def df_model(self) -> int:
        return len(self.fit.coefficients) - 1

    @property
    def df_residual(self) -> int:
        return len(self.y) - len(self.fit.coefficients)

    @property
    def exact(self) -> bool:
        return not self.fit.sse

    @property
    def ss_model(self) -> float:
        return squares(self.fit.weights[1:])

    @property
    def ss_total(self) -> float:
        return self.ss_model + self.fit.sse

    @property
    def see(self) -> float:
        """The standard error of the estimate."""
        return math.sqrt(self.fit.sse / self.df_residual)

    @property
    def see_of_y(self) -> float:
        """The same on the scale of y, where models can be compared."""
        errors = self.y - self._as_y(self.fit.fitted)
        return 0.0 if self.exact else math.sqrt(squares(errors) / self.df_residual)

    @property
    def mae(self) -> float:
        return mean(np.abs(self.fit.residuals))

    @property
    def r2(self) -> float:
        return self.ss_model / self.ss_total

    @property
    def r2_adjusted(self) -> float:
        return 1 - (1 - self.r2) * (len(self.y) - 1) / self.df_residual

    @property
    def correlation(self) -> float:
        """Of x and y for a line; otherwise of the fitted values and y."""
        return math.copysign(math.sqrt(self.r2), self.fit.weights[1] if self.df_model == 1 else 1)

    @property
    def standard_errors(self) -> Array:
        errors: Array = self.see * np.hypot.reduce(self.fit.basis.powers, axis=0)
        return errors

    @property
    def t_values(self) -> Array:
        values: Array = self.fit.coefficients / (math.nan if self.exact else self.standard_errors)
        return values

    @property
    def p_values(self) -> Array:
        from scipy.special import stdtr

        values: Array = 2 * stdtr(self.df_residual, -np.abs(self.t_values))
        return values

    @property
    def f_ratio(self) -> float:
        return math.nan if self.exact else self.ss_model / self.df_model / self.see**2

    @property
    def f_p_value(self) -> float:
        from scipy.special import fdtrc

        return float(fdtrc(self.df_model, self.df_residual, self.f_ratio))

    @property
    def lag_one(self) -> float:
        return math.nan if self.exact else lag_one(self.fit.residuals)

    @cached_property
    def durbin_watson(self) -> DurbinWatson | None:
        """With one degree of freedom left, x alone fixes the statistic, and there is no test."""
        if self.exact or self.df_residual < 2:
            return None
        return durbin_watson_test(self.fit.residuals, self.fit.basis.values)

    def __call__(self, x: ArrayLike) -> Array:
        return self._as_y(self.fit(x))

    def band(self, x: Array, *, single: bool, level: float = 0.95) -> tuple[Array, Array]:
        """Limits at each x: for a `single` new value of y, or else for the curve itself."""
        from scipy.special import stdtrit

        spread = self.see * np.sqrt(single + (self.fit.basis.at(x) ** 2).sum(axis=0))
        centre, margin = self.fit(x), stdtrit(self.df_residual, (1 + level) / 2) * spread
        return self._as_y(centre - margin), self._as_y(centre + margin)

    def _as_y(self, values: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.exp(values) if self.logarithmic else values


def regress(x: ArrayLike, y: ArrayLike, degree: int = 1, logarithmic: bool = False) -> Regression:
    """Fit a polynomial. With `logarithmic`, a line gives the model y = exp(a + b x)."""
    y = np.asarray(y, dtype=float)
    if not 1 <= degree <= HIGHEST_DEGREE:
        raise Unsolvable(say("The degree must be from 1 to {most}.", most=HIGHEST_DEGREE))
    degrees_of_freedom(len(y), degree + 1)
    total_squares(y)
    with np.errstate(all="ignore"):
        fit = fit_polynomial(x, logarithm(y) if logarithmic else y, degree)
        leading = abs(fit.basis.powers[-1, -1])
    if not (leading > 1e-300 and np.isfinite([*fit.coefficients, fit.sse]).all()):
        raise Unsolvable(say("The numbers are too large or too small for this fit. Rescale them."))
    return Regression(fit, y, logarithmic)


def degrees_of_freedom(rows: int, coefficients: int) -> int:
    if rows <= coefficients:
        raise Unsolvable(
            say(
                "The error of a model with {count} coefficients needs at least {least} rows.",
                count=coefficients,
                least=coefficients + 1,
            )
        )
    return rows - coefficients


def total_squares(y: Array) -> float:
    """The sum of squares about the mean, which a model is to explain."""
    if y.min() == y.max():
        raise Unsolvable(say("The column {name} is constant.", name="y"))
    return squares(y - mean(y))


def logarithm(y: Array) -> Array:
    if count := int(np.count_nonzero(y <= 0)):
        raise Unsolvable(
            say(
                "The exponential model needs y above 0, and {n} value of y is 0 or negative.",
                "The exponential model needs y above 0, and {n} values of y are 0 or negative.",
                n=count,
            )
        )
    logarithms: Array = np.log(y)
    return logarithms


def two_sided_p(t: float, df: int) -> float:
    """Both tails of Student's t, accurate however tiny, and without the wait for SciPy."""
    a, b, x, rest = df / 2, 0.5, df / (df + t * t), t * t / (df + t * t)
    if x <= (a + 1) / (a + b + 2):
        return _incomplete_beta(a, b, x, rest)
    return 1 - _incomplete_beta(b, a, rest, x)


def _incomplete_beta(a: float, b: float, x: float, rest: float) -> float:
    """By its hypergeometric series, whose terms are all positive. `rest` is 1 - x."""
    term, total, k = 1.0, 1.0, 0
    while term > 1e-16 * total:
        term *= x * (a + b + k) / (a + 1 + k)
        total, k = total + term, k + 1
    scale = math.exp(math.lgamma(a + b) - math.lgamma(a + 1) - math.lgamma(b))
    return total * scale * math.pow(x, a) * math.pow(rest, b)
