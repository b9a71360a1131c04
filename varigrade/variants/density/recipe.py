"""A small sample from a mixture of beta distributions, and what makes it fair."""

from __future__ import annotations  # spares a check the import of numpy.random

import numpy as np

from varigrade.model import Array, Draw, Lab
from varigrade.reference.densities import Histogram

# Each value comes from one of these beta distributions, and the sample is then stretched.
VARIANTS = {
    1: [(4, 4)],  # symmetric
    2: [(2, 5)],  # skewed
    3: [(5, 2)],
    4: [(1, 1)],  # flat
    5: [(4, 12), (12, 4)],  # two-peaked
    6: [(12, 12)],
    7: [(1.2, 4)],
    8: [(4, 1.2)],
    9: [(1.3, 1.3)],
    10: [(4, 14), (4, 14), (12, 4)],
}
SIZES = (20, 21, 24, 25, 27, 28, 30)
CLEAR = 0.05 - 1e-9  # between a value and any edge, so that no convention or rounding moves it


def is_clear(edges: Array, x: Array) -> Array:
    clear: Array = np.abs(edges[..., None] - x).min(axis=-1) >= CLEAR
    return clear


def sample(rng: np.random.Generator, once: np.random.Generator, variant: int) -> Draw:
    size = SIZES[once.integers(len(SIZES))]
    divisors = [one for one in range(3, 8) if size % one == 0]
    bins, k, part = once.integers((4, 3, 0), (8, 8, len(divisors))).tolist()
    peaks = np.array(VARIANTS[variant])
    shape = rng.beta(*peaks[rng.permutation(size) % len(peaks)].T)
    low, span = rng.integers((10, 200), (191, 801)) / 10
    x = (low + span * (shape - shape.min()) / np.ptp(shape)).round(1)
    # One point in each third of the stretch that no cut rectangle reaches, and none with a value
    # at the end of its window, or of the window twice as wide that a student may take for it.
    d = span / k
    margin = max(d, span / bins / 2) + 0.1
    thirds = (np.arange(3)[:, None] + rng.uniform(0.1, 0.9, (3, 8))) / 3
    tries = (low + margin + (span - 2 * margin) * thirds).round(1)
    clear = is_clear(tries[..., None] + d * np.array([-1, -0.5, 0.5, 1]), x).all(axis=-1)
    points = tries[range(3), clear.argmax(axis=1)]
    return Draw({"x": x}, {"bins": bins, "parts": divisors[part], "k": k, "points": points})


def values_are_clear_of_the_equal_edges(x: Array, counted: Histogram) -> bool:
    return bool(is_clear(counted.edges[1:-1], x).all())


def values_are_clear_of_the_filled_edges(x: Array, edges_eq: Array) -> bool:
    return bool(is_clear(edges_eq, x).all())


def values_are_clear_of_the_windows_ends(x: Array, points: Array, d: float) -> bool:
    return bool(is_clear(np.concatenate([points - d / 2, points + d / 2]), x).all())


def declare(lab: Lab) -> None:
    lab.draw(sample)
    lab.require(values_are_clear_of_the_equal_edges)
    lab.require(values_are_clear_of_the_filled_edges)
    lab.require(values_are_clear_of_the_windows_ends)
