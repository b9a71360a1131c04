"""Five ways to free the columns of a table from their units."""

import numpy as np
from numpy.typing import ArrayLike

from varigrade.language import Unsolvable, say
from varigrade.reference.matrices import standardize
from varigrade.reference.vectors import Array

NORMALIZATIONS = ("zscore", "mean", "reference", "max", "range")


def normalize(objects: ArrayLike, normalization: str, reference: ArrayLike = ()) -> Array:
    """`mean`, `reference` and `max` divide each column by that value. The others centre it too."""
    table = np.asarray(objects, dtype=float)
    match normalization:
        case "zscore":
            normalized, divisors = standardize(table), np.ones(table.shape[1])
        case "mean":
            normalized, divisors = table, table.mean(axis=0)
            divisors[np.abs(divisors) < 1e-12 * np.abs(table).max(axis=0)] = 0  # but for rounding
        case "reference":
            normalized, divisors = table, np.asarray(reference, dtype=float)
        case "max":
            normalized, divisors = table, table.max(axis=0)
        case "range":
            normalized, divisors = table - table.mean(axis=0), np.ptp(table, axis=0)
        case _:
            raise Unsolvable(
                say("The normalization must be one of: {names}.", names=NORMALIZATIONS)
            )
    if divisors.shape != table.shape[1:]:
        raise Unsolvable(say("The reference needs one value for each column."))
    if not divisors.all():
        raise Unsolvable(
            say(
                "The normalization {name} would divide column {column} by zero.",
                name=normalization,
                column=int(np.abs(divisors).argmin()) + 1,
            )
        )
    result: Array = normalized / divisors
    return result
