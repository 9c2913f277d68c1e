"""Correlations and scores against pandas and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from wqdesk.engine.statistics.correlation import pearson
from wqdesk.engine.statistics.scores import score, skill


def test_correlations_and_scores_agree_with_pandas_and_scikit_learn(rng):
    values = 1e6 + rng.standard_normal((50, 4)).cumsum(axis=1)
    observed, predicted = values[:, 0] - 1e6 + 9, values[:, 1] - 1e6 + 9
    values[rng.random(values.shape) < 0.3] = np.nan
    assert pearson(values, values)[0] == pytest.approx(pd.DataFrame(values).corr().to_numpy(), abs=1e-8)
    peers = [metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.mean_absolute_percentage_error]
    expected = [peer(observed, predicted) for peer in peers]
    expected += [
        np.corrcoef(observed, predicted)[0, 1],
        (predicted - observed).mean(),
        metrics.r2_score(observed, predicted),
    ]
    assert score(observed, predicted) == pytest.approx(expected)


def test_undefined_scores_are_blank():
    found = score(np.array([0.0, 1.0, 2.0]), np.full(3, 0.1))
    assert np.isnan([found.mape, found.r]).all()


def test_skill_interval_holds_zero_for_equal_models(rng):
    found = [skill(*rng.standard_normal((2, 120)) ** 2, seed) for seed in range(200)]
    assert 0.88 <= np.mean([one.lower < 0 < one.upper for one in found]) <= 0.99
