import numpy as np
import pandas as pd
import pytest

from tests.engine.trend_records import bounds
from tests.rivers import REAL_DATA, needs_real_data
from wqdesk.engine.trends.order_statistics import summarise, summarise_groups


@needs_real_data
def test_statistics_match_nada():
    values = pd.read_csv(REAL_DATA / "censored/values.csv")
    answers = pd.read_csv(REAL_DATA / "answers/censored-ros.csv", index_col="data")
    assert len(answers) == 7
    for name, answer in answers.iterrows():
        one = values[values["data"] == name]
        found = summarise(*bounds(one["value"], one["censored"] == 1), (5, 10, 25, 50, 75, 90, 95))
        assert [found.mean, found.deviation, *found.percentiles] == pytest.approx(answer["mean":].tolist(), rel=1e-8)


def test_measured_values_get_the_ordinary_statistics():
    found = summarise(*bounds([-2, 1, np.nan, 4, 9]))
    assert (found.results, found.non_detects, found.modelled) == (4, 0, False)
    assert [found.mean, found.deviation, *found.percentiles] == pytest.approx([3, np.sqrt(22), 2.5, 7.5])


def test_the_mean_of_a_lognormal_survives_two_limits():
    values = np.exp(np.random.default_rng(0).standard_normal(4000))
    limits = np.tile([0.5, 2.0], 2000)
    found = summarise(*bounds(np.maximum(values, limits), values < limits))
    assert [found.mean, found.percentiles[0]] == pytest.approx([values.mean(), np.median(values)], rel=0.03)


def test_mostly_non_detects_give_only_the_percentiles_above_the_limits():
    found = summarise(*bounds([1] * 17 + [2, 3, 4, 5], np.arange(21) < 17), (50, 90))
    assert np.isnan([found.mean, found.deviation, found.percentiles[0]]).all()
    assert found.percentiles[1] == 3


@pytest.mark.parametrize("count", [0, 1, 3])
def test_no_detects_give_no_statistics(count):
    found = summarise(*bounds(np.ones(count), True))
    assert (found.results, found.non_detects) == (count, count)
    assert np.isnan([found.mean, *found.percentiles]).all()


def test_a_result_above_its_limit_makes_minima():
    found = summarise(*bounds([1, 2, 3, 4, 10], above=np.arange(5) == 4))
    assert found.mean == pytest.approx(4)
    assert found.mean_is_minimum
    assert found.percentile_is_minimum.tolist() == [False, True]


def test_groups_give_what_each_gives_alone():
    rng = np.random.default_rng(0)
    group = np.concatenate([np.arange(60), rng.integers(0, 50, 600)])
    values = rng.lognormal(size=len(group)).round(2) + 0.01
    below = rng.random(len(group)) < (group % 5) / 4
    low, high = bounds(values, below, ~below & (group % 7 == 0) & (values > 2))
    together = summarise_groups(group, low, high, (10, 50, 95))
    for index in range(60):
        alone = summarise(low[group == index], high[group == index], (10, 50, 95))
        for field, value in zip(together, alone, strict=True):
            np.testing.assert_allclose(field[index], value, rtol=1e-12)
