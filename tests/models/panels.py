"""Simulated rivers as panels, and studies of them, without the importer or the analyses."""

from dataclasses import replace

import numpy as np

from wqdesk.data.censoring import Bounds
from wqdesk.data.panel import Panel, first_test_row
from wqdesk.data.parameters import Parameter
from wqdesk.models.settings import ModelSettings
from wqdesk.models.virtual_station.study import Study
from wqdesk.runtime.progress import no_progress

BRIEF = ModelSettings(trials=2, generations=5)
JANUARY_2000 = 360


def panel_of(values, steps=None):
    """From periods × stations, or periods × stations × parameters. The stations lie 7 km apart on one stem."""
    values = np.atleast_3d(values).astype(float)
    periods, stations, parameters = values.shape
    return Panel(
        values=values,
        bounds=Bounds(values, values),
        non_detects=np.zeros(values.shape, np.float32),
        steps=JANUARY_2000 + np.arange(periods) if steps is None else np.array(steps),
        period="month",
        stations=tuple(f"S{number}" for number in range(stations)),
        parameters=tuple(Parameter(f"compound {number}", "mg/L") for number in range(parameters)),
        km=7.0 * np.abs(np.subtract.outer(range(stations), range(stations))),
    )


def concentrations(seed=0, periods=120, stations=5, parameters=1, spread=0.4):
    """Log-normal values with a season. Neighbours share more of their noise than distant stations do."""
    rng = np.random.default_rng(seed)
    shared = np.linalg.cholesky(np.exp(-np.abs(np.subtract.outer(range(stations), range(stations))) / 8))
    noise = shared @ rng.standard_normal((periods, stations, parameters))
    noise += 0.2 * rng.standard_normal(noise.shape)
    season = np.sin(2 * np.pi * np.arange(periods) / 12)[:, None, None]
    return rng.uniform(3, 5, (stations, parameters)) * np.exp(0.2 * season + spread * noise)


def with_values(panel, values):
    return replace(panel, values=values, bounds=Bounds(values, values))


def study_of(panel, station=2, parameter=0, start=None):
    if start is None:
        start = first_test_row(~np.isnan(panel.values[:, station, parameter]))
    return Study(panel, panel.without(panel.whole_station(station)), (station, parameter), start)


def adoption_study(panel, station=2, parameter=0):
    """Trained on the whole record, as when a plan is adopted."""
    last = np.flatnonzero(~np.isnan(panel.values[:, station, parameter]))[-1]
    return study_of(panel, station, parameter, int(last) + 1)


def virtual_station(study, model, settings=BRIEF):
    return study.fit(model, study.origins(), settings, no_progress)[0]
