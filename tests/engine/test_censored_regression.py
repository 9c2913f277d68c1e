import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import norm

from tests.engine.trend_records import bounds
from wqdesk.engine.regression.censored import Censored, CensoredRegression, censored_from_bounds, has_information


@pytest.mark.parametrize(("floor", "ceiling"), [(-9, 9), (0, 9), (-1, 2), (2.5, 9)])
def test_each_fit_maximises_its_weighted_likelihood(floor, ceiling):
    rng = np.random.default_rng(0)
    x = np.column_stack([np.ones(120), rng.standard_normal((120, 2))])
    true = x @ [0.5, 1, -1] + rng.standard_normal(120)
    y = Censored(np.clip(true, floor, ceiling), (true > ceiling).astype(int) - (true < floor))
    weights = rng.random((3, 120))

    def minus_log_likelihood(parameters, weight):
        mean, sigma = x @ parameters[:3], np.exp(parameters[3])
        measured = norm.logpdf(y.value, mean, sigma)
        return -weight @ np.where(y.side == 0, measured, norm.logcdf(y.side * (mean - y.value) / sigma))

    for weight, beta, sigma in zip(weights, *CensoredRegression(x, y).fit(weights), strict=True):
        best = minimize(minus_log_likelihood, np.zeros(4), (weight,)).x
        assert [*beta, np.log(sigma)] == pytest.approx(best, abs=1e-4)


def test_bounds_become_limits_and_sides():
    low, high = bounds([2, 3, 4, 0], [False, True, False, False], [False, False, True, False])
    y = censored_from_bounds(np.append(low, 1), np.append(high, 2))
    assert y.value == pytest.approx([2, 3, 4, 0, 1.5])
    assert y.side.tolist() == [0, -1, 1, 0, 0]
    assert has_information(np.array([np.nan, 0, 0]), np.array([np.nan, np.inf, 1])).tolist() == [False, False, True]
