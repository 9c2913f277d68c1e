from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.programme.records import chances_above, log_error, lognormal_river, record, rotated
from tests.rivers import data_of, river
from wqdesk.engine.filling.constants import CONSTANTS
from wqdesk.engine.filling.fill import fill, whole_years
from wqdesk.engine.filling.record import Status
from wqdesk.engine.filling.single_samples import Distribution
from wqdesk.errors import Cancelled, InputError
from wqdesk.models.programme_record import record_of

NOISE = 0.15
"""Of the simulated rivers, on the log scale: no estimate can do better."""


@pytest.fixture(scope="module")
def truth():
    return lognormal_river(periods=240, stations=8, parameters=3)


@pytest.fixture(scope="module")
def filled(truth):
    return fill(record(rotated(truth, 96)))


def test_gaps_are_estimated_nearly_as_well_as_the_noise_allows(truth, filled):
    assert log_error(filled.completed.value, truth, ~filled.measured) < 1.25 * NOISE
    assert all((array[filled.measured] == truth[filled.measured]).all() for array in filled.completed)


def test_each_tail_holds_a_twentieth_and_the_upper_is_longer(truth, filled):
    value, lower, upper = (array[~filled.measured] for array in filled.completed)
    assert 0.025 < np.mean(truth[~filled.measured] < lower) < 0.07
    assert 0.025 < np.mean(truth[~filled.measured] > upper) < 0.07
    assert np.mean(upper - value) > 1.05 * np.mean(value - lower)


def test_annual_means_are_covered_and_exact_when_fully_measured(truth, filled):
    means = truth.reshape(20, 12, 8, 3).mean(axis=1)
    _, lower, upper = filled.annual
    assert 0.86 < np.mean(((lower <= means) & (means <= upper))[8:]) < 0.97
    assert all(array[:8] == pytest.approx(means[:8]) for array in filled.annual)
    assert filled.annual_measured[:, 0, 0].tolist() == [12] * 8 + [6] * 12
    assert filled.years.tolist() == list(range(2000, 2020))


def test_chances_agree_with_the_intervals_and_with_what_happens(truth, filled):
    assert chances_above(filled, filled.estimates.upper) == pytest.approx(0.05)
    assert chances_above(filled, filled.estimates.lower) == pytest.approx(0.95)
    chances, breaches = chances_above(filled, np.array(5.0))[~filled.measured], truth[~filled.measured] > 5
    for low, high in (0, 0.2), (0.2, 0.8), (0.8, 1):
        chosen = (low <= chances) & (chances <= high)
        assert breaches[chosen].mean() == pytest.approx(chances[chosen].mean(), abs=0.06)


def test_the_estimate_without_a_visit_is_what_hiding_that_visit_gives():
    values = lognormal_river(together=0.8)
    values[130, 2] *= 1.5
    hidden = values.copy()
    hidden[130, 2] = np.nan
    audit, without = fill(record(values)).estimates, fill(record(hidden)).completed
    assert np.array(audit)[:, 130, 2] == pytest.approx(np.array(without)[:, 130, 2], rel=0.05)


def test_a_thousandfold_slip_moves_the_estimates_little(truth, filled):
    values = rotated(truth, 96)
    values[200, 0, 0] *= 1000
    slipped = fill(record(values))
    assert slipped.completed.value[~filled.measured] == pytest.approx(
        filled.completed.value[~filled.measured], rel=0.35
    )
    assert chances_above(slipped, values)[200, 0, 0] < 1e-3


def test_an_event_that_the_stations_share_is_passed_on(truth, filled):
    values = rotated(truth, 96)
    values[200, :, 0] *= 3
    assert fill(record(values)).completed.value[200, 1, 0] > 2 * filled.completed.value[200, 1, 0]


def test_a_lasting_step_at_one_station_is_followed():
    values = lognormal_river()
    values[110:, 0, 0] *= 0.25
    estimates = fill(record(rotated(values, 96, every=3))).completed.value
    assert estimates[120:, 0, 0].mean() == pytest.approx(values[120:, 0, 0].mean(), rel=0.25)


def test_field_readings_improve_the_other_parameters():
    values = lognormal_river(together=0.9)
    thin = rotated(values, 96)
    with_field = np.dstack([values[..., :1], thin[..., 1:]])
    errors = [log_error(fill(record(v)).completed.value, values, np.isnan(with_field)) for v in (thin, with_field)]
    assert errors[1] < 0.85 * errors[0]


def test_a_high_detection_limit_is_not_taken_for_a_high_value(truth):
    values = rotated(truth, 96)
    censored = ~np.isnan(values)
    censored[:200], censored[:, 2:] = False, False
    stand_ins = np.where(censored, 25.0, values)
    bounded = fill(record(stand_ins, np.where(censored, 0, values), np.where(censored, 50, values)))
    gaps = np.isnan(values)
    gaps[:200] = False
    assert log_error(bounded.completed.value, truth, gaps) < 2 * NOISE
    assert (bounded.annual.lower[-1, :2] < truth[-12:, :2].mean(axis=0)).all()
    assert (bounded.annual.upper[-1, :2] > 25).all()


def test_it_says_which_series_it_cannot_estimate():
    values = rotated(lognormal_river(stations=5, parameters=1), 96)
    values[:, 1], values[5:, 2], values[:96, 4], values[96:, 4] = np.nan, np.nan, 7, np.nan
    low = values.copy()
    low[:100, 3] *= 0
    result = fill(record(values, low))
    assert result.statuses[:, 0].tolist() == list(Status)[:5]
    assert np.isnan(result.estimates.value[:, 1:4]).all() and np.isnan(result.annual.value[-1, 1:4]).all()
    assert (result.completed.value[:5, 2] == values[:5, 2]).all() and (result.completed.value[:, 4] == 7).all()


def test_uncertainty_grows_after_the_record_ends():
    values = lognormal_river()
    values[120:] = np.nan
    (group,) = fill(record(values)).groups
    assert group.posterior.deviation[132].mean() > group.posterior.deviation[120].mean()


@pytest.mark.parametrize("change", [{"group_size": 8}, {"group_size": 5}, {"window": 60}])
def test_groups_and_windows_lose_little(truth, filled, change):
    pieces = fill(filled.record, constants=replace(CONSTANTS, group_helpers=4, **change))
    errors = [log_error(result.completed.value, truth, ~filled.measured) for result in (pieces, filled)]
    widths = [np.mean(result.annual.upper - result.annual.lower) for result in (pieces, filled)]
    assert errors[0] < 1.06 * errors[1] and widths[0] == pytest.approx(widths[1], rel=0.1)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.tuples(st.integers(1, 50), st.integers(1, 4), st.integers(1, 3)),
    st.sampled_from([0, 0.3, 0.8, 1]),
    st.sampled_from(["plain", "rounded", "copies", "wild", "censored", "over range", "one spike", "trend"]),
    st.sampled_from(["M", "D", "h"]),
    st.integers(0, 99),
)
def test_any_record_gives_ordered_possible_estimates(shape, gaps, kind, unit, seed):
    values = lognormal_river(seed, *shape)
    values = {
        "rounded": (values / 5).round(),
        "copies": np.broadcast_to(values[:, :1, :1], shape),
        "wild": values**12 * 1e-9,
        "one spike": np.where(values == values.max(axis=0), 1e6, 1.0),
        "trend": np.cumsum(np.ones(shape), axis=0),
    }.get(kind, values)
    values = np.where(np.random.default_rng(seed).random(shape) < gaps, np.nan, values)
    low = np.where(values < 4, 0, values) if kind == "censored" else values
    high = np.where(values > 5, np.inf, values) if kind == "over range" else values
    result = fill(record(values, low, high, unit), supported=np.ones(shape, bool))
    estimated = result.statuses == Status.ESTIMATED
    for estimates in result.estimates, result.annual:
        rows = whole_years(result.record.dates) if estimates is result.annual else slice(None)
        value, lower, upper = (array[rows][:, estimated] for array in estimates)
        assert np.isfinite(value).all() and ((lower >= 0) & (lower <= value) & (value <= upper)).all()
    chances = chances_above(result, np.array(4.0))[:, estimated]
    assert ((chances >= 0) & (chances <= 1)).all()


def test_it_can_be_cancelled(filled):
    def cancel(done):
        if done >= 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        fill(filled.record, cancel)


def test_a_panel_is_filled_in_its_empty_months_and_up_to_a_later_date(tmp_path):
    table = river(periods=60)
    panel = data_of(table[table["date"].dt.month != 3], tmp_path).panel
    result = fill(record_of(panel, date(2005, 6, 30)))
    assert result.record.months.tolist() == [*range(12)] * 5 + [*range(6)]
    assert not result.measured[2::12].any() and np.isfinite(result.completed).all()
    with pytest.raises(InputError, match="past the limit"):
        record_of(replace(panel, period="hour"), date(2900, 1, 1))


@pytest.mark.parametrize("stations", [slice(2), slice(None)])
def test_many_summers_do_not_outvote_one_winter(stations):
    rng, months = np.random.default_rng(0), np.arange(180) % 12
    season = 15 - 12 * np.cos(2 * np.pi * months / 12)
    heat = season[:, None, None] + rng.normal(0, 0.8, (180, 1, 1)) + rng.normal(0, 0.5, (180, 6, 1))
    values = heat.copy()
    values[(np.arange(180) >= 12) & ((months < 4) | (months > 8)), stations] = np.nan
    value, lower, upper = (part[np.isnan(values)] for part in fill(record(values)).completed)
    true = heat[np.isnan(values)]
    assert abs(np.mean(value - true)) < 0.7
    assert np.mean((lower <= true) & (true <= upper)) > 0.8


def test_an_amount_that_has_never_been_zero_is_not_estimated_as_zero():
    values = lognormal_river(parameters=1)
    values[-1, 1:] /= 100
    values[-1, 0] = np.nan
    values[:, 0] = (values[:, 0] / np.nanmax(values[:, 0])) ** 2
    value, _, upper = (part[-1, 0, 0] for part in fill(record(values)).completed)
    assert 0 < value <= upper


def test_a_distribution_is_moved_to_a_mean_and_keeps_its_spread():
    wide = Distribution.about(np.array([2.0, 2.0]), np.array([0.8, 0.8]), np.array([6.0, 6.0]))
    moved = wide.with_means(np.array([1]), np.array([1.1]), (0, np.inf))
    assert moved.possible_values(np.array([1])).clip(0).mean() == pytest.approx(1.1, rel=1e-3)
    assert moved.centre[0] == wide.centre[0] and (moved.deviation == wide.deviation).all()
