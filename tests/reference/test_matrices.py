"""The three matrices, against scikit-learn, NumPy and SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.preprocessing import StandardScaler

from varigrade.language import Unsolvable
from varigrade.reference.matrices import feature_feature, object_object, standardize

TABLE = np.random.default_rng(0).normal([5, -300, 0.1], [1, 40, 0.01], (15, 3))


def test_standardizing_divides_by_n_as_scikit_learn_does():
    assert standardize(TABLE) == pytest.approx(StandardScaler().fit_transform(TABLE))


def test_features_give_covariances_and_standardized_ones_correlations():
    assert feature_feature(TABLE) == pytest.approx(np.cov(TABLE.T, ddof=0))
    assert feature_feature(standardize(TABLE)) == pytest.approx(np.corrcoef(TABLE.T))


def test_objects_give_euclidean_distances():
    assert object_object(TABLE) == pytest.approx(cdist(TABLE, TABLE))


@given(st.floats(1e-3, 1e3), st.floats(-1e3, 1e3))
def test_standardized_data_do_not_depend_on_units(scale, shift):
    assert standardize(TABLE * scale + shift) == pytest.approx(standardize(TABLE), abs=1e-6)


@pytest.mark.parametrize("unit", [1e-200, 1e200, (1e-200, 1, 1e200)])
def test_values_whose_squares_are_out_of_range_are_standardized_too(unit):
    assert standardize(TABLE * unit) == pytest.approx(standardize(TABLE))


def test_a_constant_column_is_refused_though_its_mean_is_inexact():
    with pytest.raises(Unsolvable, match="constant column"):
        standardize([[1, 0.1], [2, 0.1], [4, 0.1]])
