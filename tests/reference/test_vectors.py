"""Statistics of one column, against NumPy."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from varigrade.reference.vectors import mean, median, rms, sd

columns = st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=40).map(np.array)


@given(columns)
def test_the_statistics_agree_with_numpy(x):
    expected = np.mean(x), np.median(x), np.std(x), np.sqrt(np.mean(x**2))
    assert (mean(x), median(x), sd(x), rms(x)) == pytest.approx(expected)


def test_a_column_with_an_undefined_value_has_no_median():
    assert math.isnan(median(np.array([1, np.nan, 2, 3, 4])))
