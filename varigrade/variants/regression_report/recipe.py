"""A personal sample of the variant's rows, and what makes it fair."""

from __future__ import annotations  # spares a check the import of numpy.random

import math

import numpy as np

from varigrade.model import Draw, Lab, Problem, Source, say

SIZE = 50
CLEAR_LEAD = 1.005  # the second least error over the least, above which one model is the best


def sample(rng: np.random.Generator, source: Source) -> Draw:
    if count := int(np.count_nonzero(source.columns["y"] <= 0)):
        raise Problem(
            say(
                "{name}: {column} is 0 or negative in {n} row, but the exponential model needs its "
                "logarithm. Remove that row, or set another `y` in course.yaml.",
                "{name}: {column} is 0 or negative in {n} rows, but the exponential model needs "
                "its logarithm. Remove those rows, or set another `y` in course.yaml.",
                name=source.name,
                column=source.labels["y"],
                n=count,
            )
        )
    columns = source.sample(rng, SIZE)
    low, width = float(columns["x"].min()), float(np.ptp(columns["x"]))
    decimals = 1 - math.floor(math.log10(width or 1))
    x_new = round(low + width * rng.uniform(0.1, 0.9), decimals)
    return Draw(columns, {**source.parameters, "x_new": x_new})


def significance_is_clear(p_slope: float) -> bool:
    return not 0.04 < p_slope < 0.06


def one_model_is_clearly_best(errors: dict[str, float]) -> bool:
    least, second, _ = sorted(errors.values())
    return second > CLEAR_LEAD * least


def declare(lab: Lab) -> None:
    lab.draw(sample)
    lab.require(significance_is_clear)
    lab.require(one_model_is_clearly_best)
