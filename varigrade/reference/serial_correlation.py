"""Serial correlation of residuals: the lag-1 coefficient, and Durbin and Watson's test."""

import math
from dataclasses import dataclass

import numpy as np

from varigrade.reference.vectors import Array, squares

EXACT_UP_TO = 1000  # rows: the exact distribution takes the eigenvalues of a matrix of that size


@dataclass(frozen=True)
class DurbinWatson:
    """The chances are those under independent normal errors."""

    d: float
    p: float  # as packages print it: the lower tail at min(d, 4 - d)
    upper: float  # the upper tail at d
    exact: bool  # otherwise from the normal law with the exact mean and variance of d


def lag_one(residuals: Array) -> float:
    return float(residuals[1:].dot(residuals[:-1])) / squares(residuals)


def durbin_watson(residuals: Array) -> float:
    return squares(residuals[1:] - residuals[:-1]) / squares(residuals)


def durbin_watson_test(residuals: Array, regressors: Array) -> DurbinWatson:
    """The rows of `regressors` are orthonormal, and leave at least two degrees of freedom."""
    d, n = durbin_watson(residuals), len(residuals)
    lesser = min(d, 4 - d)
    if n > EXACT_UP_TO:
        mean, variance = _moments(regressors)
        lower, upper = (
            math.erfc(gap / math.sqrt(2 * variance)) / 2 for gap in (mean - lesser, d - mean)
        )
        return DurbinWatson(d, lower, upper, exact=False)
    # d is a mean of these eigenvalues, weighted by independent squares of normal variables.
    steps = np.diff(np.eye(n) - regressors.T @ regressors, axis=0)
    roots = np.linalg.eigvalsh(steps.T @ steps)[len(regressors) :]
    return DurbinWatson(d, _below_zero(roots - lesser), _below_zero(d - roots), exact=True)


def _moments(regressors: Array) -> tuple[float, float]:
    """The mean and variance of d = e'Ae / e'e, from the traces of MA and of its square."""
    count, n = regressors.shape
    steps = np.diff(regressors)
    inner = steps @ steps.T
    second_steps = np.diff(steps, prepend=0, append=0)
    trace = 2 * (n - 1) - np.trace(inner)
    squared = 2 * (3 * n - 4) - 2 * np.sum(second_steps**2) + np.sum(inner**2)
    df = n - count
    return trace / df, 2 * (squared - trace**2 / df) / (df * (df + 2))


def _below_zero(weights: Array) -> float:
    """The chance that a weighted sum of squares of standard normal variables is negative.

    Its moment generating function is inverted along the line through the saddle point, where
    the integrand hardly oscillates, so that a tiny chance keeps its digits.
    """
    if weights.sum() < 0:
        return 1 - _below_zero(-weights)
    if weights.min() >= 0:
        return 0.0

    def log_integrand(s: Array) -> Array:
        logs: Array = -np.log(1 - 2 * np.outer(s, weights)).sum(axis=1) / 2 - np.log(-s)
        return logs

    pole = 0.5 / weights.min()
    saddle, width = pole / 2, -pole / 2
    for _ in range(4):  # a finer grid each time
        tried = saddle + width * np.arange(-7, 8) / 8
        saddle, width = tried[log_integrand(tried).argmin()], width / 8
    # The trapezoid rule, in a variable that is fine across the peak and stretches beyond it.
    curvature = 2 * np.sum((weights / (1 - 2 * saddle * weights)) ** 2) + saddle**-2
    step, reach = 0.7 / math.sqrt(30 + len(weights)), curvature**-0.5
    along = np.arange(step / 2, 16 + 32 / len(weights), step)
    heights = np.exp(log_integrand(saddle + 1j * reach * np.sinh(along))).real
    return float(heights @ np.cosh(along) * reach * step / math.pi)
