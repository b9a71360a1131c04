"""Standardization, the three matrices, and a line and a parabola by the normal equations."""

from __future__ import annotations  # spares a check the import of numpy.random

import math
from collections.abc import Callable

import numpy as np

from varigrade.model import Array, Draw, Lab, Number, Row, Unsolvable, say
from varigrade.reference.polynomials import Fit, fit_polynomial, normal_equations
from varigrade.reference.vectors import mean, rms, sd, squares
from varigrade.variants.least_squares import display

lab = Lab(__file__, columns=("x1", "x2"))
lab.parameter("row_i", Row(), default=1)
lab.parameter("row_j", Row(), default=lambda x1: min(2, len(x1)))

# The cloud's direction; its bend and its scatter, both relative to its slope.
VARIANTS = {
    1: (+1, +0.11, 0.7),
    2: (-1, +0.11, 0.7),
    3: (+1, -0.11, 0.7),
    4: (-1, -0.11, 0.7),
    5: (+1, +0.10, 1.4),
    6: (-1, +0.18, 1.4),
    7: (+1, -0.18, 1.4),
    8: (-1, -0.10, 1.4),
    9: (+1, -0.28, 1.0),
    10: (-1, +0.28, 1.0),
}

FLOOR = 0.002  # of a value's natural scale: keeps the tolerance fair when the key is near zero


def coefficient_floor(power: int) -> Callable[..., float]:
    return lambda x1, sd_x2: FLOOR * sd_x2 / rms(x1**power)


FLOORS = [coefficient_floor(power) for power in range(3)]
STANDARDIZED = Number(floor=FLOOR)


@lab.draw
def cloud(rng: np.random.Generator, variant: int) -> Draw:
    direction, bend, scatter = VARIANTS[variant]
    size = rng.integers(12, 21)
    x1 = rng.uniform(-3, 7, size).round(1)
    shape = direction * (x1 - 2) + bend * rng.uniform(0.7, 1.4) * (x1 - 2) ** 2
    noise = rng.normal(0, scatter * rng.uniform(0.7, 1.4), size)
    x2 = rng.uniform(-9, 9) + rng.uniform(0.6, 2.2) * (shape + noise)
    row_i, row_j = rng.choice(size, 2, replace=False) + 1
    return Draw({"x1": x1, "x2": x2.round(1)}, {"row_i": row_i, "row_j": row_j})


# The columns


@lab.step
def n(x1: Array) -> int:
    return len(x1)


@lab.step
def sd_x1(x1: Array) -> float:
    return sd(x1)


@lab.step
def sd_x2(x2: Array) -> float:
    return sd(x2)


@lab.answer(Number(floor=lambda sd_x1: FLOOR * sd_x1))
def mean_x1(x1: Array) -> float:
    return mean(x1)


@lab.answer(Number(floor=lambda sd_x2: FLOOR * sd_x2))
def mean_x2(x2: Array) -> float:
    return mean(x2)


@lab.answer(Number())
def var_x1(x1: Array, mean_x1: float) -> float:
    return rms(x1 - mean_x1) ** 2


@lab.answer(Number())
def var_x2(x2: Array, mean_x2: float) -> float:
    return rms(x2 - mean_x2) ** 2


@lab.answer(Number(floor=lambda sd_x1, sd_x2: FLOOR * sd_x1 * sd_x2))
def cov(x1: Array, x2: Array, mean_x1: float, mean_x2: float, n: int) -> float:
    return float((x1 - mean_x1).dot(x2 - mean_x2)) / n


def divisor(variance: float, centre: float, column: str) -> float:
    """A variance to divide by. That of a constant column may be off zero by rounding."""
    if variance <= 1e-28 * centre**2:
        raise Unsolvable(say("The column {name} is constant.", name=column))
    return variance


@lab.answer(STANDARDIZED)
def corr(cov: float, var_x1: float, var_x2: float, mean_x1: float, mean_x2: float) -> float:
    return cov / math.sqrt(divisor(var_x1, mean_x1, "x1") * divisor(var_x2, mean_x2, "x2"))


@lab.answer(STANDARDIZED)
def z1(x1: Array, row_i: int, mean_x1: float, var_x1: float) -> float:
    return float(x1[row_i - 1] - mean_x1) / math.sqrt(divisor(var_x1, mean_x1, "x1"))


@lab.answer(STANDARDIZED)
def z2(x2: Array, row_i: int, mean_x2: float, var_x2: float) -> float:
    return float(x2[row_i - 1] - mean_x2) / math.sqrt(divisor(var_x2, mean_x2, "x2"))


def standardized(deviations: Array, variance: float, row: int, z: float) -> Array:
    """The column on the scale that its one asked entry shows, so a wrong scale follows through."""
    return deviations * (z / float(deviations[row - 1]) if z else 1 / math.sqrt(variance))


@lab.step
def std_x1(x1: Array, mean_x1: float, var_x1: float, row_i: int, z1: float) -> Array:
    return standardized(x1 - mean_x1, var_x1, row_i, z1)


@lab.step
def std_x2(x2: Array, mean_x2: float, var_x2: float, row_i: int, z2: float) -> Array:
    return standardized(x2 - mean_x2, var_x2, row_i, z2)


@lab.answer(Number())
def dist(x1: Array, x2: Array, row_i: int, row_j: int) -> float:
    return math.hypot(x1[row_i - 1] - x1[row_j - 1], x2[row_i - 1] - x2[row_j - 1])


@lab.answer(Number())
def dist_std(std_x1: Array, std_x2: Array, row_i: int, row_j: int) -> float:
    return dist(std_x1, std_x2, row_i, row_j)


# The line


def theil_of(fit: Fit, sse: float) -> float:
    return math.sqrt(sse / len(fit.y)) / (rms(fit.y) + rms(fit.fitted))


@lab.answer(Number(floor=FLOORS[1]))
def a(cov: float, var_x1: float, mean_x1: float) -> float:
    return cov / divisor(var_x1, mean_x1, "x1")


@lab.answer(Number(floor=FLOORS[0]))
def b(a: float, mean_x1: float, mean_x2: float) -> float:
    return mean_x2 - a * mean_x1


@lab.step
def line(x1: Array, x2: Array, a: float, b: float) -> Fit:
    return Fit(x1, x2, np.array([b, a]))


@lab.answer(Number())
def sse(line: Fit) -> float:
    return line.sse


@lab.answer(Number())
def theil(line: Fit, sse: float) -> float:
    return theil_of(line, sse)


@lab.answer(STANDARDIZED)
def a_std(std_x1: Array, std_x2: Array) -> float:
    centred = std_x1 - mean(std_x1)
    return float(centred.dot(std_x2) / squares(centred))


@lab.answer(STANDARDIZED, weight=0)  # it is 0 for everyone
def b_std(std_x1: Array, std_x2: Array, a_std: float) -> float:
    return round(mean(std_x2) - a_std * mean(std_x1), 12)


@lab.step
def line_std(std_x1: Array, std_x2: Array, a_std: float, b_std: float) -> Fit:
    return line(std_x1, std_x2, a_std, b_std)


@lab.answer(Number())
def sse_std(line_std: Fit) -> float:
    return line_std.sse


@lab.answer(Number())
def theil_std(line_std: Fit, sse_std: float) -> float:
    return theil_of(line_std, sse_std)


# The parabola


@lab.step
def solved(x1: Array, x2: Array) -> list[float]:
    coefficients: list[float] = fit_polynomial(x1, x2, 2).coefficients.tolist()
    return coefficients


@lab.answer(Number(floor=FLOORS[0]))
def a0(solved: list[float]) -> float:
    return solved[0]


@lab.answer(Number(floor=FLOORS[1]))
def a1(solved: list[float]) -> float:
    return solved[1]


@lab.answer(Number(floor=FLOORS[2]))
def a2(solved: list[float]) -> float:
    return solved[2]


@lab.step
def parabola(x1: Array, x2: Array, a0: float, a1: float, a2: float) -> Fit:
    return Fit(x1, x2, np.array([a0, a1, a2]))


@lab.answer(Number())
def sse2(parabola: Fit) -> float:
    return parabola.sse


@lab.answer(Number())
def theil2(parabola: Fit, sse2: float) -> float:
    return theil_of(parabola, sse2)


@lab.step
def solved_std(std_x1: Array, std_x2: Array) -> list[float]:
    return solved(std_x1, std_x2)


@lab.answer(STANDARDIZED)
def a0_std(solved_std: list[float]) -> float:
    return solved_std[0]


@lab.answer(STANDARDIZED)
def a1_std(solved_std: list[float]) -> float:
    return solved_std[1]


@lab.answer(STANDARDIZED)
def a2_std(solved_std: list[float]) -> float:
    return solved_std[2]


@lab.step
def parabola_std(std_x1: Array, std_x2: Array, a0_std: float, a1_std: float, a2_std: float) -> Fit:
    return parabola(std_x1, std_x2, a0_std, a1_std, a2_std)


@lab.answer(Number())
def sse2_std(parabola_std: Fit) -> float:
    return parabola_std.sse


@lab.answer(Number())
def theil2_std(parabola_std: Fit, sse2_std: float) -> float:
    return theil_of(parabola_std, sse2_std)


# Other ways to work it

lab.route("slope_is_the_correlation", a_std=lambda corr: corr)

lab.mistake(
    "divided_by_n_minus_1",
    var_x1=lambda var_x1, n: var_x1 * n / (n - 1),
    var_x2=lambda var_x2, n: var_x2 * n / (n - 1),
    cov=lambda cov, n: cov * n / (n - 1),
)
lab.mistake(
    "divided_by_variance",
    z1=lambda z1, var_x1: z1 / math.sqrt(var_x1),
    z2=lambda z2, var_x2: z2 / math.sqrt(var_x2),
)
lab.mistake(
    "fitted_x1_on_x2",
    a=lambda cov, var_x2: cov / var_x2,
    b=lambda cov, var_x2, mean_x1, mean_x2: b(cov / var_x2, mean_x2, mean_x1),
    line=lambda x1, x2: fit_polynomial(x2, x1, 1),
    solved=lambda x1, x2: solved(x2, x1),
    parabola=lambda x1, x2, a0, a1, a2: parabola(x2, x1, a0, a1, a2),
    solved_std=lambda std_x1, std_x2: solved(std_x2, std_x1),
    parabola_std=lambda std_x1, std_x2: fit_polynomial(std_x2, std_x1, 2),
)
lab.mistake(
    "swapped_a_and_b",
    a=lambda b: b,
    b=lambda a: a,
    a_std=lambda b_std: b_std,
    b_std=lambda a_std: a_std,
)
lab.mistake(
    "reversed_coefficients",
    solved=lambda solved: solved[::-1],
    solved_std=lambda solved_std: solved_std[::-1],
)


def instead_of_the_sum(name: str, wrong: Callable[[Fit], float]) -> None:
    lab.mistake(
        name,
        sse=lambda line: wrong(line),
        sse_std=lambda line_std: wrong(line_std),
        sse2=lambda parabola: wrong(parabola),
        sse2_std=lambda parabola_std: wrong(parabola_std),
    )


instead_of_the_sum("mean_of_squares", lambda fit: fit.sse / len(fit.y))
instead_of_the_sum("root_of_squares", lambda fit: math.sqrt(fit.sse))
instead_of_the_sum("root_mean_square", lambda fit: rms(fit.residuals))

lab.mistake(
    "theil_over_x2_alone",
    theil=lambda line: rms(line.residuals) / rms(line.y),
    theil_std=lambda line_std: rms(line_std.residuals) / rms(line_std.y),
    theil2=lambda parabola: rms(parabola.residuals) / rms(parabola.y),
    theil2_std=lambda parabola_std: rms(parabola_std.residuals) / rms(parabola_std.y),
)


# What makes a draw fair


@lab.require
def asked_rows_are_telling(z1: float, z2: float, dist: float) -> bool:
    """From 0.2 on, dividing by N - 1 moves a z by more than its tolerance."""
    return min(abs(z1), abs(z2)) >= 0.2 and dist >= 1


@lab.require
def raw_coefficients_are_clear_of_zero(
    x1: Array, sd_x2: float, a: float, b: float, solved: list[float]
) -> bool:
    by_power = [(1, a), (0, b), *enumerate(solved)]
    return all(abs(value) >= 50 * FLOORS[power](x1, sd_x2) for power, value in by_power)


@lab.require
def standardized_coefficients_are_clear_of_zero(a_std: float, solved_std: list[float]) -> bool:
    return min(map(abs, (a_std, *solved_std))) >= 50 * FLOOR


@lab.require
def well_conditioned(x1: Array, x2: Array) -> bool:
    least, _, greatest = np.linalg.eigvalsh(normal_equations(x1, x2, 2)[0])
    return bool(greatest <= 1000 * least)


lab.show(display)
