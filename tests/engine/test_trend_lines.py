"""The regression, the river's trend and the steps, against independent answers and known truth."""

import numpy as np
import pytest
from scipy import optimize, stats

from tests.engine.trend_records import bounds, log_records, trends_of
from wqdesk.engine.regression.censored import Censored
from wqdesk.engine.trends.detection_limits import unmarked_limits
from wqdesk.engine.trends.lines import HUBER, fit_lines
from wqdesk.engine.trends.network import Network, cycle_covariates, find_trends
from wqdesk.engine.trends.seasons import seasonal_values

TIME = np.arange(144) / 12


@pytest.mark.parametrize("limit", [-np.inf, -0.3])
def test_the_line_solves_hubers_equations_with_non_detects_integrated_numerically(limit):
    time = TIME[:72:3]
    values = 0.3 * (time - 3) + np.random.default_rng(0).standard_t(4, len(time))
    below, design = values < limit, np.column_stack([np.tile(np.eye(4), (6, 1)), time])
    grid = np.linspace(-12, 12, 4801)
    mass = stats.norm.pdf(grid) * (grid[1] - grid[0])
    under = [np.cumsum(mass * grid.clip(-HUBER, HUBER) ** power) / np.cumsum(mass) for power in (1, 2)]
    freedom = len(time) - (~below).reshape(6, 4).mean(axis=0).sum() - 1

    def equations(x):
        score = (np.maximum(values, limit) - design @ x[:-1]) / x[-1]
        pull, square = (
            np.where(below, np.interp(score, grid, mean), score.clip(-HUBER, HUBER) ** power)
            for power, mean in enumerate(under, 1)
        )
        return [*design.T @ pull, square.sum() - under[1][-1] * freedom]

    expected = optimize.fsolve(equations, [-1, -1, -1, -1, 0.3, 1])[4]
    y = Censored(np.maximum(values, limit).reshape(1, 6, 4), -1 * below.reshape(1, 6, 4))
    assert fit_lines(y, time.reshape(1, 6, 4), np.zeros((1, 0, 6, 4))).slope[0] == pytest.approx(expected, abs=0.01)


def rivers(change, count=30, stations=6, shared=0.0):
    """So many parameters at each station. `shared` is the deviation of the wet and dry years that stations share."""
    rng = np.random.default_rng(0)
    years = rng.normal(0, shared, (count, 12)).repeat(stations, axis=0).repeat(12, axis=1)
    noise = log_records(rng, count * stations, 12, 0.3) + years
    return np.exp(0.5 * (noise.reshape(count, stations, -1) + change)).reshape(noise.shape)


def test_the_river_shows_a_change_that_its_stations_seldom_do():
    found = trends_of(rivers(0.06 * TIME), stations=6).whole
    assert (found.river.p < 0.05).mean() > 0.75 > 0.4 > (found.slopes.p < 0.05).mean()
    assert ((found.river.lower < 0.03) & (found.river.upper > 0.03)).mean() > 0.9


def test_wet_years_and_one_stations_change_make_no_trend_of_the_river():
    wet = trends_of(rivers(0, count=300, shared=0.35), stations=6)
    assert (wet.whole.river.p < 0.05).mean() < 0.08 and len(wet.steps) < 0.1 * 1800
    one = trends_of(rivers(np.eye(6)[:, :1] * TIME), stations=6).whole
    assert (one.slopes.q[::6] < 0.05).all() and not (one.river.p < 0.05).any()


def test_years_that_dwarf_the_seasons_are_judged_by_themselves():
    wet = trends_of(rivers(0, count=200, shared=1), stations=6)
    assert (wet.whole.river.p < 0.05).mean() < 0.12 and len(wet.steps) < 0.05 * 1200


def test_calm_seasons_count_for_more():
    logs = np.random.default_rng(0).standard_normal((300, 144)) * np.tile([0.3, 0.9], 12).repeat(6)
    rates = trends_of(np.exp(logs + 0.05 * TIME), stations=6).whole.slopes.rate
    assert rates.mean() == pytest.approx(0.05, abs=0.002)
    assert rates.std() < 0.8 * np.polyfit(TIME, logs.T, 1)[0].std()


def test_a_turn_shows_in_the_last_five_years():
    found = trends_of(rivers(0.8 * np.abs(TIME - 7), count=5), stations=6)
    assert (found.whole.slopes.rate < 0).all() and (found.recent[5].slopes.lower > 0).all()
    assert found.recent[5].slopes.rate.mean() == pytest.approx(0.4, rel=0.1)


def test_a_step_is_dated_and_measured():
    steps = trends_of(rivers(np.eye(6)[:, :1] * 4 * (TIME >= 7.25)), stations=6).steps
    assert len(steps) >= 28 and all(step.series % 6 == 0 and step.shared_in is None for step in steps)
    assert np.mean([step.month == np.datetime64("2007-04") for step in steps]) > 0.8
    assert np.mean([step.after - step.before for step in steps]) == pytest.approx(2, rel=0.07)


@pytest.mark.parametrize("change", [0.4 * TIME, 0.7 * np.maximum(TIME - 6, 0), np.clip(TIME - 4, 0, 4)])
def test_a_gradual_change_is_no_step(change):
    steps = trends_of(rivers(change), stations=6).steps
    assert len(steps) < 0.08 * 180 and not any(step.shared_in for step in steps)


@pytest.mark.parametrize(("slope", "least", "most"), [(0, 0, 0.05), (0.4, 0.95, 1)])
def test_a_step_at_every_station_makes_no_trend_and_hides_no_large_one(slope, least, most):
    found = trends_of(rivers(3 * (TIME >= 5.5) + slope * TIME), stations=6)
    assert np.mean([step.shared_in == np.datetime64("2005-07") for step in found.steps]) > 0.9
    assert least <= (found.whole.slopes.p < 0.05).mean() <= most
    assert found.whole.slopes.rate.mean() == pytest.approx(slope / 2, abs=0.015)


def test_a_pollutant_that_appears_is_tested_however_long_it_was_absent():
    values = rivers(8 * (TIME >= 10), count=1, stations=2)
    found = trends_of(*bounds(np.maximum(values, 10), values < 10))
    assert not found.whole.too_few_detects.any()
    assert [str(step.month) for step in found.steps] == ["2010-01"] * 2


def test_a_floor_is_a_limit_only_where_it_moves_and_rounding_does_not_explain_it():
    def limits(values):
        found = unmarked_limits(np.zeros(144, int), TIME.astype(int), values, values)
        return sorted(set(found[~np.isnan(found)].round(1)))

    values = rivers(0, count=1, stations=1)[0]
    limit = np.where(TIME < 6, 1.2, 0.8)
    assert limits(np.maximum(values, limit)) == limits(np.where(values < limit, limit / 2, values)) == [0.8, 1.2]
    assert limits(np.maximum(values, 1)) == limits(np.round(3 + TIME / 3 + np.log(values))) == []


def test_a_few_visits_at_odd_days_and_hours_make_no_more_trends_than_chance():
    rng, count, visits = np.random.default_rng(0), 500, 14
    days = np.arange(visits) * 183 + rng.integers(0, 183, (count, visits))
    times, values = np.datetime64("2010-01-01") + days.ravel(), rng.lognormal(size=days.size)
    hours, every = rng.uniform(9, 12, days.size), np.ones(count, bool)
    seasonal = seasonal_values(np.arange(count).repeat(visits), times, values, values, count, conditions=[hours])
    fit = find_trends(
        seasonal, Network(np.arange(count) // 50, every, every), cycle_covariates(seasonal.conditions[0] / 24)
    )
    for period in (fit.whole, fit.recent[5]):
        p = period.slopes.p[~np.isnan(period.slopes.p)]
        assert len(p) > 100 and (p < 0.05).mean() < 0.08 and (period.slopes.q < 0.05).sum() <= 2


def test_the_last_years_of_a_parameter_do_not_depend_on_another_parameter():
    values = rivers(0, count=2, stations=3)
    values[:3, -24:] = np.nan
    alone, together = trends_of(values[:3]), trends_of(values, stations=3)
    assert together.recent[5].slopes.p[:3] == pytest.approx(alone.recent[5].slopes.p, abs=0.01)


def test_rounding_seldom_makes_a_floor_in_some_year_of_a_long_record():
    values = np.round(0.12 * np.exp(0.25 * log_records(np.random.default_rng(0), 300, 40, 0.5)), 2).ravel()
    series, years = np.arange(300).repeat(480), np.tile(np.arange(480) // 12, 300)
    assert len(set(series[~np.isnan(unmarked_limits(series, years, values, values))])) < 0.06 * 300


def test_five_years_that_line_up_by_chance_are_judged_by_the_years_before_them():
    wet = trends_of(rivers(0, count=300, shared=1), stations=6).recent[5]
    assert (wet.slopes.p < 0.05).mean() < 0.1 and (wet.river.p < 0.05).mean() < 0.12
