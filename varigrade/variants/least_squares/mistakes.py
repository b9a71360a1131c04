"""The named mistakes."""

import math
from collections.abc import Callable

import numpy as np

from varigrade.model import Lab
from varigrade.reference.polynomials import Fit, fit_polynomial
from varigrade.reference.vectors import rms


def instead_of_the_sum(lab: Lab, name: str, wrong: Callable[[Fit], float]) -> None:
    lab.mistake(
        name,
        sse=lambda line: wrong(line),
        sse_std=lambda line_std: wrong(line_std),
        sse2=lambda parabola: wrong(parabola),
        sse2_std=lambda parabola_std: wrong(parabola_std),
    )


def declare(lab: Lab) -> None:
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
        b=lambda cov, var_x2, mean_x1, mean_x2: mean_x1 - cov / var_x2 * mean_x2,
        line=lambda x1, x2: fit_polynomial(x2, x1, 1),
        solved=lambda x1, x2: fit_polynomial(x2, x1, 2).coefficients,
        parabola=lambda x1, x2, a0, a1, a2: Fit(x2, x1, np.array([a0, a1, a2])),
        solved_std=lambda std_x1, std_x2: fit_polynomial(std_x2, std_x1, 2).coefficients,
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
    instead_of_the_sum(lab, "mean_of_squares", lambda fit: fit.sse / len(fit.y))
    instead_of_the_sum(lab, "root_of_squares", lambda fit: math.sqrt(fit.sse))
    instead_of_the_sum(lab, "root_mean_square", lambda fit: rms(fit.residuals))
    lab.mistake(
        "theil_over_x2_alone",
        theil=lambda line: rms(line.residuals) / rms(line.y),
        theil_std=lambda line_std: rms(line_std.residuals) / rms(line_std.y),
        theil2=lambda parabola: rms(parabola.residuals) / rms(parabola.y),
        theil2_std=lambda parabola_std: rms(parabola_std.residuals) / rms(parabola_std.y),
    )
