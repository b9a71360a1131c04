"""A sample that is normal under one of the transformations, and what makes it fair."""

from __future__ import annotations  # spares a check the import of numpy.random

import numpy as np

from varigrade.model import Array, Draw, Lab
from varigrade.reference.probability_paper import TRANSFORMS, paper_levels

# A typical value of x. Each student's is up to twice as small or as large, or classmates' ln x
# would agree within 1%. None is near 1, where ln x is near 0.
VARIANTS = {1: 8, 2: 12, 3: 18, 4: 25, 5: 40, 6: 60, 7: 90, 8: 130, 9: 200, 10: 300}

MARGIN = 0.002  # of the straightest paper's correlation over the next


def sample(rng: np.random.Generator, once: np.random.Generator, variant: int) -> Draw:
    # Drawn again with each try, it would favour the transformation that wins most easily.
    normal_under = list(TRANSFORMS)[once.integers(len(TRANSFORMS))]
    size = int(rng.integers(20, 31))
    typical = VARIANTS[variant] * 2 ** rng.uniform(-1, 1)
    if normal_under == "log":
        shape = rng.lognormal(0, rng.uniform(0.5, 0.8), size)
    else:
        shape = rng.normal(1, rng.uniform(0.25, 0.35), size).clip(0)
        shape **= 2 if normal_under == "sqrt" else 1
    # Near V = 0 a relative tolerance is too tight, and V = 1 is too easy a guess.
    levels = np.abs(paper_levels(size))
    ranks = np.flatnonzero((levels >= 0.55) & (np.abs(levels - 1) >= 0.05)) + 1
    x = (typical * shape).round(2 if VARIANTS[variant] < 50 else 1)
    return Draw({"x": x}, {"rank": rng.choice(ranks)}, {"normal_under": normal_under})


def values_are_positive(ordered: Array) -> bool:
    return bool(ordered[0] > 0)


def drawn_transformation_is_clearly_straightest(
    correlations: dict[str, float], normal_under: str
) -> bool:
    (name, best), (_, second), _ = correlations.items()
    return name == normal_under and best - second >= MARGIN


def declare(lab: Lab) -> None:
    lab.draw(sample)
    lab.require(values_are_positive)
    lab.require(drawn_transformation_is_clearly_straightest)
