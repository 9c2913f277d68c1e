"""Models that weigh the open stations by their distance."""

import numpy as np
from msgspec import Struct

from wqdesk.data.panel import Panel
from wqdesk.engine.preparation.gaps import column_means
from wqdesk.engine.regression.kriging import empirical_variogram, fit_variogram, inverse_distance, krige
from wqdesk.engine.statistics.correlation import monthly_means
from wqdesk.errors import InputError
from wqdesk.models.settings import ModelSettings
from wqdesk.models.virtual_station.contract import Details, Target
from wqdesk.runtime.progress import Progress

_MOST_NEIGHBOURS = 40


class InverseDistance(Struct, frozen=True, tag="idw"):
    details: Details
    km: np.ndarray

    def predict(self, panel: Panel) -> np.ndarray:
        return inverse_distance(panel.columns(self.details.inputs), self.km)[None]


class Kriging(Struct, frozen=True, tag="kriging"):
    """In each array the target comes first, then its neighbours."""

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


def _neighbours(panel: Panel, target: Target) -> tuple[Details, np.ndarray]:
    assert panel.km is not None
    away = panel.km[target.station]
    measured = (~np.isnan(panel.values[:, :, target.parameter])).sum(axis=0) >= 3
    found = np.flatnonzero(target.usable[:, target.parameter] & measured & ~np.isnan(away))
    stations = [target.station]
    for station in found[np.argsort(away[found], kind="stable")][:_MOST_NEIGHBOURS].tolist():
        if not np.isnan(panel.km[station, stations]).any():  # a typed table may have holes
            stations.append(station)
    if len(stations) < 2:
        raise InputError(f"the network connects {panel.stations[target.station]} to no open station")
    inputs = tuple((station, target.parameter) for station in stations[1:])
    return Details(inputs), panel.km[np.ix_(stations, stations)]


def fit_inverse_distance(panel: Panel, target: Target, settings: ModelSettings, progress: Progress) -> InverseDistance:
    details, km = _neighbours(panel, target)
    return InverseDistance(Details(details.inputs, "weights 1 / distance²"), km[0, 1:])


def fit_kriging(
    panel: Panel, target: Target, settings: ModelSettings, progress: Progress, *, anomalies: bool = False
) -> Kriging:
    details, km = _neighbours(panel, target)
    values = np.column_stack([target.history, panel.columns(details.inputs)])
    by_month, deviation = np.zeros((12, len(km))), np.ones(len(km))
    if anomalies:
        by_month = monthly_means(values, panel.months)
        values = values - by_month[panel.months]
        deviation = np.sqrt(column_means(values**2))
        deviation = np.where(deviation > 1e-9 * np.abs(by_month).max(axis=0), deviation, 1.0)
    points = empirical_variogram(values / deviation, km)
    if not len(points):
        raise InputError("too few periods are shared with connected stations to fit a variogram")
    variogram, gave_way = fit_variogram(points, km)
    chosen = f"c₀ = {variogram.nugget:.3g}, c = {variogram.sill:.3g}, a = {variogram.range_km:.3g} km"
    chosen += f", b = {variogram.wavelength_km:.3g} km" if variogram.wavelength_km else ", exponential"
    notes = ("Eq. 22's wavy variogram is not valid on these distances, so the exponential form is used.",) * gave_way
    return Kriging(Details(details.inputs, chosen, 1, notes, None, variogram, points), km, by_month, deviation)
