"""The named mistakes."""

import math

import numpy as np

from varigrade.model import Array, Lab
from varigrade.reference.classification import Classes, Voters, vote


def shrunk(value: Array | float, n: int) -> Array | float:
    """What becomes of a standardized value when variances divide by N - 1."""
    return value * math.sqrt((n - 1) / n)


def all_together(voters: Voters, classes: Classes) -> Classes:
    return tuple(vote(near, classes, own) for near, own in zip(voters, classes, strict=True))


def declare(lab: Lab) -> None:
    lab.mistake("moved_together", make_pass=lambda: all_together)
    lab.mistake("squared_distance", dist=lambda dist: dist**2)
    lab.mistake(
        "root_left_out", when=lambda metric: metric == "minkowski", dist=lambda dist, p: dist**p
    )
    lab.mistake("not_normalized", normalized=lambda objects: objects)
    lab.mistake(
        "divided_by_n_minus_1",
        when=lambda normalization, metric: normalization == "zscore" or metric == "mahalanobis",
        z=lambda z, n, normalization: shrunk(z, n) if normalization == "zscore" else z,
        dist=lambda dist, n: shrunk(dist, n),
    )
    lab.mistake(
        "own_neighbour",
        nearest=lambda nearest, n: np.column_stack([np.arange(n), nearest[:, :-1]]),
    )
    lab.mistake(
        "rows_from_0",
        neighbours=lambda neighbours: neighbours - 1,
        voters=lambda voters: voters,
    )
