"""Sampling a long record, and work that models share, leave the answers as they should be."""

import numpy as np
import pytest

from tests.models.panels import concentrations, panel_of, study_of, virtual_station, with_values
from wqdesk.engine.statistics.folds import scattered
from wqdesk.models.virtual_station import study as studies
from wqdesk.models.virtual_station.registry import MODELS


@pytest.mark.parametrize("hours_apart", [6, 24])
def test_a_sample_of_hours_covers_the_whole_day(hours_apart):
    rows = scattered(1200 * hours_apart, 1200)
    assert (np.diff(rows) > 0).all()
    assert np.bincount(rows % 24, minlength=24) == pytest.approx(50, abs=10)


@pytest.mark.parametrize("model", ["linear", "blend"])
def test_a_sample_validates_as_the_whole_record_does_and_sees_no_test_value(monkeypatch, model):
    values = concentrations(periods=2400)
    panel = panel_of(values)
    whole = virtual_station(study_of(panel), model).calibration
    monkeypatch.setattr(studies, "VALIDATION_PERIODS", 600)
    study = study_of(panel)
    assert sum(len(rows) for _, rows in study.origins()) == pytest.approx(1.2 * 600, abs=3)
    sampled = virtual_station(study, model).calibration
    at = np.array([sampled.level]), np.zeros(1)
    assert np.ptp(sampled.bounds(*at)) == pytest.approx(np.ptp(whole.bounds(*at)), rel=0.15)

    changed = values.copy()
    changed[study.start :] *= 3
    assert virtual_station(study_of(with_values(panel, changed)), model).calibration == sampled


@pytest.mark.parametrize("model", MODELS)
def test_the_later_rows_are_estimated_as_in_the_whole_record(model):
    values = concentrations(parameters=2)
    values[np.random.default_rng(0).random(values.shape) < 0.05] = np.nan
    study = study_of(panel_of(values))
    station = virtual_station(study, model)
    for later, whole in zip(station.estimate(study.open_data, 90), station.estimate(study.open_data), strict=True):
        assert later == pytest.approx(whole[..., 90:], rel=1e-6, nan_ok=True)


def test_the_genetic_bpnn_is_the_same_after_the_plain_one():
    first, second = study_of(panel_of(concentrations())), study_of(panel_of(concentrations()))
    virtual_station(second, "bpnn")
    alone, after, again = (
        virtual_station(one, "ga-bpnn").estimate(one.open_data).predicted for one in (first, second, second)
    )
    assert alone.tolist() == after.tolist() == again.tolist()
