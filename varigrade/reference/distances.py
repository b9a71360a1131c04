"""Distances between objects, the rows of a table, under several metrics."""

import numpy as np
from numpy.typing import ArrayLike

from varigrade.language import Unsolvable, say
from varigrade.reference.vectors import Array

METRICS = ("manhattan", "euclidean", "minkowski", "mahalanobis")


def distance_matrix(objects: ArrayLike, metric: str, p: float = 2) -> Array:
    """The distance between every two rows. `p` is the order of `minkowski`.

    `mahalanobis` uses the covariance of all the rows, dividing by N.
    """
    if metric not in METRICS:
        raise Unsolvable(say("The metric must be one of: {names}.", names=METRICS))
    order = {"manhattan": 1, "minkowski": p}.get(metric, 2)
    if not 1 <= order <= 100:
        raise Unsolvable(say("The order p of Minkowski's distance must be from 1 to 100."))
    table = np.asarray(objects, dtype=float)
    if metric == "mahalanobis":
        table = _whitened(table)
    # A power of two scales without rounding, and keeps high powers of the gaps from overflowing.
    unit = 2.0 ** np.frexp(np.ptp(table, axis=0).max())[1]
    total = sum(np.abs(column[:, None] - column) ** order for column in table.T / unit)
    distances: Array = unit * total ** (1 / order)
    return distances


def _whitened(table: Array) -> Array:
    """The rows on axes where their covariance is the identity, so that distance is Euclidean."""
    spans = np.ptp(table, axis=0)
    if spans.all():
        scaled = (table - table.mean(axis=0)) / spans
        _, strengths, axes = np.linalg.svd(scaled, full_matrices=False)
        if len(table) > len(spans) and strengths[-1] > 1e-10 * strengths[0]:
            whitened: Array = scaled @ axes.T * (len(table) ** 0.5 / strengths)
            return whitened
    raise Unsolvable(
        say(
            "Mahalanobis distance needs more rows than columns, and no column that is constant "
            "or a linear combination of the others."
        )
    )
