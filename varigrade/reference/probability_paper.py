"""Normal probability paper, on which a normal sample lies along a straight line."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from varigrade.language import Unsolvable, say
from varigrade.reference.vectors import Array, mean, rms

TRANSFORMS: dict[str, Callable[[Array], Array]] = {
    "none": np.asarray,
    "log": np.log,
    "sqrt": np.sqrt,
}


@dataclass(frozen=True)
class Reading:
    """What the least-squares line of V on the values shows."""

    correlation: float
    mu: float  # the value at V = 0
    sigma: float  # from there to the value at V = 1


def transformed(x: ArrayLike, transform: str) -> Array:
    values = np.asarray(x, dtype=float)
    if transform == "log" and values.min() <= 0:
        raise Unsolvable(say("The logarithm needs every value to be positive."))
    if transform == "sqrt" and values.min() < 0:
        raise Unsolvable(say("The square root needs every value to be zero or more."))
    return TRANSFORMS[transform](values)


def normal_quantiles(probabilities: ArrayLike) -> Array:
    return np.array(list(map(NormalDist().inv_cdf, np.asarray(probabilities).tolist())))


@lru_cache(maxsize=64)
def paper_levels(n: int) -> Array:
    """V for all but the greatest of `n` sorted values, whose quantile would be infinite."""
    if n < 4:
        raise Unsolvable(say("Probability paper needs at least 4 values."))
    levels = normal_quantiles(np.arange(1, n) / n)
    levels.flags.writeable = False
    return levels


def read_paper(values: Array, levels: Array) -> Reading:
    """Fit the line through the points (value, V), as far as there are levels."""
    values = values[: len(levels)]
    if values.min() == values.max():
        raise Unsolvable(say("All the points on the paper have the same value."))
    centre, level = mean(values), mean(levels)
    across, up = values - centre, levels - level
    spread, height = rms(across), rms(up)
    correlation = float(across.dot(up)) / (len(values) * spread * height)
    sigma = spread / (correlation * height)
    return Reading(correlation, centre - sigma * level, sigma)
