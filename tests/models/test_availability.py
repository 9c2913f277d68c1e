"""Which open stations may be inputs is judged over the target's own years."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.models.panels import JANUARY_2000, adoption_study, concentrations, panel_of, study_of, virtual_station
from tests.rivers import REAL_DATA, needs_real_data
from wqdesk.engine.statistics.scores import score
from wqdesk.models.virtual_station.availability import still_measured


def with_later_rows(values, station, months_later):
    """One station reports again, this many months after the last period."""
    later = np.full((len(months_later), *values.shape[1:]), np.nan)
    later[:, station] = 9.0
    steps = np.concatenate([np.arange(len(values)), len(values) - 1 + np.array(sorted(months_later))])
    return panel_of(np.concatenate([values, later]), JANUARY_2000 + steps)


@settings(max_examples=25)
@given(
    seed=st.integers(0, 100),
    station=st.sampled_from([0, 1, 3, 4]),
    months_later=st.sets(st.integers(1, 600), min_size=1, max_size=150),
    ended=st.sampled_from([70, 96]),
    make_study=st.sampled_from([study_of, adoption_study]),
    model=st.sampled_from(["blend", "linear", "kriging-anomaly"]),
)
def test_rows_after_a_series_has_ended_change_neither_its_references_nor_its_scores(
    seed, station, months_later, ended, make_study, model
):
    values = concentrations(seed, periods=96, parameters=2)
    values[ended:, 2] = np.nan
    values[45:, 4] = np.nan  # a station that stopped, and may be the one that reports again

    def outcome(panel):
        study = make_study(panel)
        estimates = virtual_station(study, model).estimate(study.open_data)
        tested = slice(ended - 20, ended)
        numbers = [*score(values[tested, 2, 0], estimates.predicted[tested]), *estimates.upper[tested]]
        return study.target.references.stations, study.usable.tolist(), numbers

    references, usable, numbers = outcome(panel_of(values))
    assert 4 not in references
    assert outcome(with_later_rows(values, station, months_later)) == (references, usable, pytest.approx(numbers))


@pytest.mark.parametrize("make_study", [study_of, adoption_study])
def test_a_year_mistyped_at_the_target_and_one_other_station_removes_no_reference(make_study):
    values = concentrations()
    mistyped = with_later_rows(values, [1, 2], [100])
    assert make_study(mistyped).usable[:, 0].tolist() == [True, True, False, True, True]


def test_one_station_that_is_sampled_far_more_often_removes_no_reference():
    values = concentrations(periods=600)
    values[np.arange(600) % 6 > 0, 1:] = np.nan
    assert study_of(panel_of(values)).usable[:, 0].tolist() == [True, True, False, True, True]


@pytest.mark.parametrize("make_study", [study_of, adoption_study])
def test_a_station_that_stops_or_thins_out_within_the_targets_years_is_no_input(make_study):
    values = concentrations()
    values[100:, 1] = np.nan
    values[np.arange(120) % 6 > 0, 3] = np.nan
    assert make_study(panel_of(values)).usable[:, 0].tolist() == [True, False, False, False, True]


@pytest.mark.parametrize("target_ended", [60, 80])
def test_a_parameter_that_every_station_stopped_years_ago_can_be_adopted(target_ended):
    values = concentrations(periods=200, parameters=2)
    values[60:, [0, 1, 3, 4], 0] = np.nan
    values[target_ended:, 2, 0] = np.nan
    study = adoption_study(panel_of(values))
    assert len(study.target.references.stations) == 3
    assert np.isfinite(virtual_station(study, "blend").estimate(study.open_data).predicted[:60]).all()


@pytest.mark.parametrize("months_later", [[100], range(1, 100)])
@pytest.mark.parametrize("start", [84, None])
def test_one_late_station_does_not_make_the_programme_look_stopped(months_later, start):
    values = concentrations()
    values[90:, 4] = np.nan
    assert still_measured(with_later_rows(values, 0, months_later), start)[:, 0].tolist() == [True] * 4 + [False]


def test_a_programme_that_has_shrunk_for_good_is_judged_on_the_stations_that_remain():
    values = concentrations(stations=20)
    values[70:, 3:] = np.nan
    assert np.flatnonzero(still_measured(panel_of(values))).tolist() == [0, 1, 2]


@needs_real_data
@pytest.mark.parametrize("name", ["date-typo-2021.csv", "one-station-newer.csv"])
def test_a_late_date_leaves_a_comparison_as_it_was(wqdesk, name):
    def result(name):
        path = REAL_DATA / "awkward" / "analysis" / name
        return wqdesk.json("compare", path, "--station=C", "--models=blend")["results"][0]

    found, control = result(name), result("date-typo-control.csv")
    assert found["references"] == control["references"]
    assert found["models"]["blend"]["rmse"] == pytest.approx(control["models"]["blend"]["rmse"], rel=0.02)
