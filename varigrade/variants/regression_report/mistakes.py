"""The named mistakes."""

import math

import numpy as np

from varigrade.model import Lab


def declare(lab: Lab) -> None:
    lab.mistake("swapped_x_and_y", x=lambda y: y, y=lambda x: x)
    lab.mistake(
        "swapped_intercept_and_slope",
        slope=lambda intercept: intercept,
        intercept=lambda slope: slope,
        se_slope=lambda se_intercept: se_intercept,
        se_intercept=lambda se_slope: se_slope,
        residuals=lambda residuals: residuals,
    )
    lab.mistake("divided_by_n", df=lambda n: lambda _: n)
    lab.mistake("divided_by_n_minus_1", df=lambda n: lambda _: n - 1)
    lab.mistake("one_sided_p", certified=False, p_slope=lambda p_slope: p_slope / 2)
    lab.mistake(
        "reversed_coefficients",
        a0=lambda a2: a2,
        a2=lambda a0: a0,
        sse_poly=lambda sse_poly: sse_poly,
    )
    lab.mistake("base_10_logarithm", log_y=lambda y: np.log10(y), sse_exp=lambda sse_exp: sse_exp)
    lab.mistake(
        "exponentiated_coefficients",
        exp_a=lambda exp_a: math.exp(exp_a),
        exp_b=lambda exp_b: math.exp(exp_b),
        log_residuals=lambda log_residuals: log_residuals,
    )
    lab.mistake(
        "whole_dataset", x=lambda source: source.columns["x"], y=lambda source: source.columns["y"]
    )
