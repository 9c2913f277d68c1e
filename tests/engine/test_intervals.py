"""Intervals against errors drawn from known distributions."""

import numpy as np
import pytest

from wqdesk.engine.statistics.intervals import calibrate

COUNT = 4000
NOW = np.zeros(COUNT)
RIVERS = {
    "log-normal": lambda rng, level: level * rng.lognormal(0, 0.8, COUNT),
    "peaks on a baseline": lambda rng, level: level + rng.exponential(1, COUNT) - 0.7,
    "normal": lambda rng, level: level + rng.normal(0, 0.2, COUNT),
}


def calibrated(draw):
    rng = np.random.default_rng(0)
    predicted = 1 + rng.lognormal(0, 0.7, COUNT)
    return calibrate(draw(rng, predicted), predicted, NOW, COUNT, True), predicted, draw(rng, predicted)


@pytest.mark.parametrize("river", RIVERS)
def test_each_tail_holds_about_one_in_twenty_and_no_bound_is_zero(river):
    calibration, predicted, observed = calibrated(RIVERS[river])
    lower, upper = calibration.bounds(predicted, NOW)
    assert np.mean(observed < lower) == pytest.approx(0.05, abs=0.015)
    assert np.mean(observed > upper) == pytest.approx(0.05, abs=0.015)
    assert lower.min() > 0


def test_a_stream_that_often_dries_has_zero_inside_its_interval():
    calibration, predicted, _ = calibrated(lambda rng, level: level * rng.choice([0, 1.25], COUNT, p=[0.2, 0.8]))
    assert np.mean(calibration.bounds(predicted, NOW)[0] <= 0) > 0.5


def test_errors_that_all_lie_on_one_side_leave_room_on_the_other():
    for bias in (-0.5, 0.5):
        calibration, predicted, _ = calibrated(lambda rng, level, bias=bias: level + bias + rng.normal(0, 0.01, COUNT))
        lower, upper = calibration.bounds(predicted, NOW)
        assert (predicted - lower).min() > 0.1
        assert (upper - predicted).min() > 0.1


def test_variances_add_and_double_in_eight_years():
    calibration, predicted, _ = calibrated(RIVERS["normal"])
    rise = calibration.bounds(predicted, NOW)[1] - predicted
    assert calibration.bounds(predicted, NOW + 8)[1] - predicted == pytest.approx(np.sqrt(2) * rise)
    assert calibration.bounds(predicted, NOW, 4.0)[1] - predicted == pytest.approx(np.hypot(rise, 1.645 * 2))


def test_an_estimate_of_zero_or_none_has_bounds_to_match():
    lower, upper = calibrated(RIVERS["log-normal"])[0].bounds(np.array([0.0, np.nan]), np.zeros(2))
    assert lower[0] == 0 < upper[0]
    assert np.isnan([lower[1], upper[1]]).all()
