"""Models that weigh the open stations by their distance."""

import numpy as np
from msgspec import Struct

from wqdesk.data.panel import Panel, Series
from wqdesk.engine.preparation.gaps import column_means
from wqdesk.engine.regression.kriging import Variogram, empirical_variogram, fit_variogram, inverse_distance, krige
from wqdesk.engine.statistics.correlation import monthly_means
from wqdesk.language import Reason
from wqdesk.models.settings import ModelSettings
from wqdesk.models.virtual_station import reasons
from wqdesk.models.virtual_station.contract import CannotJudge, Details, Target
from wqdesk.runtime.progress import Progress

_MOST_NEIGHBOURS = 40
_LEAST_PERIODS = 3


class InverseDistance(Struct, frozen=True, tag="idw"):
    details: Details
    km: np.ndarray

    def predict(self, panel: Panel) -> np.ndarray:
        return inverse_distance(panel.columns(self.details.inputs), self.km)[None]


class Kriging(Struct, frozen=True, tag="kriging"):
    """ŷ = m₀ + s₀·Σ λᵢ·(zᵢ − mᵢ) / sᵢ, with λ the kriging weights, m a month's mean and s the deviation from it.

    Plain kriging has m = 0 and s = 1. In each array the target comes first, then its neighbours.
    """

    details: Details
    km: np.ndarray
    by_month: np.ndarray
    deviation: np.ndarray

    def predict(self, panel: Panel) -> np.ndarray:
        assert self.details.variogram is not None
        usual = self.by_month[panel.months]
        departures = (panel.columns(self.details.inputs) - usual[:, 1:]) / self.deviation[1:]
        estimates, _ = krige(departures, self.km[1:, 1:], self.km[0, 1:], self.details.variogram)
        return (usual[:, 0] + self.deviation[0] * estimates)[None]


def _neighbours(panel: Panel, target: Target) -> tuple[tuple[Series, ...], np.ndarray]:
    """The nearest usable series, and the distances among the target and them."""
    if panel.km is None:
        raise CannotJudge(reasons.NO_RIVER_NETWORK)
    km_to_target = panel.km[target.station]
    measured = (~np.isnan(panel.values[:, :, target.parameter])).sum(axis=0) >= _LEAST_PERIODS
    candidates = np.flatnonzero(target.usable[:, target.parameter] & measured & ~np.isnan(km_to_target))
    nearest = candidates[np.argsort(km_to_target[candidates], kind="stable")][:_MOST_NEIGHBOURS]
    stations = [target.station]
    for station in nearest.tolist():
        if not np.isnan(panel.km[station, stations]).any():  # a typed table of distances may have holes
            stations.append(station)
    if len(stations) < 2:
        raise CannotJudge(reasons.not_connected(station=panel.stations[target.station]))
    return tuple((station, target.parameter) for station in stations[1:]), panel.km[np.ix_(stations, stations)]


def fit_inverse_distance(panel: Panel, target: Target, settings: ModelSettings, progress: Progress) -> InverseDistance:
    inputs, km = _neighbours(panel, target)
    return InverseDistance(Details(inputs, reasons.INVERSE_SQUARE), km[0, 1:])


def fit_kriging(
    panel: Panel, target: Target, settings: ModelSettings, progress: Progress, *, anomalies: bool = False
) -> Kriging:
    inputs, km = _neighbours(panel, target)
    values = np.column_stack([target.history, panel.columns(inputs)])
    by_month, deviation = np.zeros((12, len(km))), np.ones(len(km))
    if anomalies:
        by_month = monthly_means(values, panel.months)
        values = values - by_month[panel.months]
        deviation = np.sqrt(column_means(values**2))
        deviation = np.where(deviation > 1e-9 * np.abs(by_month).max(axis=0), deviation, 1.0)
    points = empirical_variogram(values / deviation, km)
    if not len(points):
        raise CannotJudge(reasons.NO_VARIOGRAM)
    variogram, wavy_was_invalid = fit_variogram(points, km)
    notes = (reasons.WAVY_VARIOGRAM_INVALID,) if wavy_was_invalid else ()
    details = Details(inputs, _described(variogram), notes=notes, variogram=variogram, variogram_points=points)
    return Kriging(details, km, by_month, deviation)


def _described(variogram: Variogram) -> Reason:
    if variogram.wavelength_km is None:
        return reasons.exponential_variogram(nugget=variogram.nugget, sill=variogram.sill, range_km=variogram.range_km)
    return reasons.wavy_variogram(**variogram._asdict())
