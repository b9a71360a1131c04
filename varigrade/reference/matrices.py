"""Standardization, and the three matrices that describe a table of objects and features."""

import numpy as np
from numpy.typing import ArrayLike

from varigrade.language import Unsolvable, say
from varigrade.reference.distances import distance_matrix
from varigrade.reference.vectors import Array


def standardize(objects: ArrayLike) -> Array:
    """The object-feature matrix with each column at mean 0 and variance 1, dividing by N."""
    table = np.asarray(objects, dtype=float)
    if (np.ptp(table, axis=0) == 0).any():
        raise Unsolvable(say("A constant column cannot be standardized."))
    # A power of two scales without rounding, and keeps the squares in range.
    table = np.ldexp(table, -np.frexp(np.abs(table).max(axis=0))[1])
    standardized: Array = (table - table.mean(axis=0)) / table.std(axis=0)
    return standardized


def feature_feature(objects: ArrayLike) -> Array:
    """Covariances of the columns, dividing by N: correlations, if they are standardized."""
    table = np.asarray(objects, dtype=float)
    centred = table - table.mean(axis=0)
    covariances: Array = centred.T @ centred / len(table)
    return covariances


def object_object(objects: ArrayLike) -> Array:
    """Euclidean distances between the rows."""
    return distance_matrix(objects, "euclidean")
