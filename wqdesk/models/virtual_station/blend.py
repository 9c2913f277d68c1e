"""The blend: a Gaussian process on every open station, their other parameters, the season and slow drift."""

from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from wqdesk.data.panel import Panel
from wqdesk.engine.preparation.asinh_scale import AsinhScale
from wqdesk.engine.preparation.gaps import column_medians, correlation_for_filling, fill_gaps
from wqdesk.engine.regression.gaussian_process import Inputs, Priors, Process, fit_process
from wqdesk.engine.statistics.correlation import pearson
from wqdesk.engine.statistics.folds import thinned
from wqdesk.models.settings import ModelSettings
from wqdesk.models.virtual_station.contract import Details, Target
from wqdesk.models.virtual_station.references import COUNT, References
from wqdesk.runtime.progress import Progress

_MOST_STATIONS, _MOST_OTHERS = 40, 80
_LEAST_SHARED = 8
_SUMMARY_ROWS = 3000
_CLOSEST = 4
_MEMORY_YEARS = 1.3
_CARRY = 0.8
_MARGIN = 1.5
"""How far past its training range an input is believed, in standard deviations."""
_DISSENT = 1.9
"""How far a station may depart from what the others imply, in its usual departures."""


@dataclass(frozen=True, eq=False)
class Features:
    """How the open series become the process's inputs."""

    series: np.ndarray
    """Stations and parameters. The target's own parameter comes first, its best correlated station leading."""
    r: np.ndarray
    scale: AsinhScale
    bounds: np.ndarray
    between: np.ndarray
    """The correlations among the series of the target's own parameter."""
    seasonal: np.ndarray
    """The yearly wave of their average."""

    def standardised(self, panel: Panel) -> np.ndarray:
        return self.scale.apply(panel.columns(self.series))

    def inputs(self, panel: Panel, z: np.ndarray) -> tuple[Inputs, np.ndarray, np.ndarray]:
        """The inputs, and two of them again: the stations' weighted mean, and the lasting shift in the network."""
        own, z = len(self.between), np.clip(z, *self.bounds)
        same = _reconciled(fill_gaps(z[:, :own], self.between)[0], self.between)
        others = 2.25 * np.tanh(np.nan_to_num(z[:, own:]) / 2.25)
        mean, season = _weighted_mean(same, self.r[:own], 4.5), _season(panel)
        lasting = _running_mean(_weighted_mean(same, self.r[:own], 1) - season[:, :2] @ self.seasonal, panel.years)
        previous = np.where(np.diff(panel.steps, prepend=panel.steps[:1]) == 1, np.roll(mean, 1), mean)
        linear = np.column_stack([np.ones(len(mean)), mean, lasting, previous, season, same, others])

        # Each smooth part's coordinates are divided by its length scale.
        closest = same[:, :_CLOSEST] / np.sqrt(min(own, _CLOSEST)) / 1.2
        relevance = self.r**2 * np.where(np.arange(len(self.r)) < own, 1, 0.66) + 1e-12
        everything = np.column_stack([same, others]) * np.sqrt(relevance / relevance.sum()) / 1.35
        parts = (season / np.sqrt(2), np.column_stack([closest, season / 2]), everything)
        return Inputs(linear, parts, panel.years), mean, lasting

    def priors(self, seasons: int) -> Priors:
        """The share of the target's variance that each part is expected to explain, before the data speak."""
        own, closest = len(self.between), min(len(self.between), _CLOSEST)
        kinds = np.unique(self.series[own:, 1], return_inverse=True)[1]
        constant, mean, lasting, previous, season, near, far, other = (
            1.0,
            0.125,
            0.005,
            0.003,
            0.004,
            0.06,
            0.025,
            0.0007,
        )
        variances = [
            constant,
            mean,
            lasting,
            previous,
            *[season] * seasons,
            *[near] * closest,
            *[far] * (own - closest),
        ]
        variances += [other * min(1, 40 / max(len(kinds), 1))] * len(kinds)
        group = np.concatenate([range(4), [4] * seasons, 5 + np.arange(own), 5 + own + kinds]).astype(int)
        main = np.isin(np.arange(group.max() + 1), [0, 1, 2, *range(5, 5 + closest)])
        return Priors(np.array(variances), group, main, np.array([0.01, 0.045, 0.035, 0.025, 0.04, 0.012]), noise=0.21)

    def event(self, z: np.ndarray) -> np.ndarray:
        """What clipping hides, as a change in asinh: a rise that the closest stations share passes on in proportion."""
        count = min(len(self.between), COUNT)
        excess = (z[:, :count] - np.clip(z[:, :count], *self.bounds[:, :count])) * self.scale.deviation[:count]
        return np.nan_to_num(column_medians(excess.T)) * np.sqrt(max(self.r[:count].mean(), 0))


def _reconciled(values: np.ndarray, between: np.ndarray) -> np.ndarray:
    """One station far from what the rest imply is more often a local event or a slip than news about the target."""
    precision = np.linalg.inv(between + 0.1 * np.eye(len(between)))
    room, result = _DISSENT / np.sqrt(precision.diagonal()), values
    for _ in range(2 if len(between) > 1 else 0):
        implied = result - result @ precision / precision.diagonal()
        result = implied + room * np.tanh((values - implied) / room)
    return result


def _weighted_mean(values: np.ndarray, r: np.ndarray, power: float) -> np.ndarray:
    weights = np.maximum(r, 0.01) ** power
    return values @ weights / weights.sum()


def _season(panel: Panel) -> np.ndarray:
    turns = [panel.years, *([panel.steps / 24] if panel.period == "hour" else [])]
    return np.sqrt(2) * np.column_stack([wave(2 * np.pi * turn) for turn in turns for wave in (np.sin, np.cos)])


def _running_mean(values: np.ndarray, years: np.ndarray) -> np.ndarray:
    """An exponential mean of the periods so far, which starts from zero."""
    growth = np.exp((years - years[:1]) / _MEMORY_YEARS)
    return np.cumsum(values * growth) / (np.cumsum(growth) + 3 * growth)


class Blend(Struct, frozen=True, tag="blend"):
    details: Details
    features: Features
    scale: AsinhScale
    process: Process
    carry: float
    """How much of a lasting shift in the network reaches the target, beyond what the process finds."""

    def predict(self, panel: Panel) -> np.ndarray:
        z = self.features.standardised(panel)
        inputs, _, lasting = self.features.inputs(panel, z)
        standardised = (
            self.process.predict(inputs) + self.carry * lasting + self.features.event(z) / self.scale.deviation
        )
        return np.where(np.isnan(z).all(axis=1), np.nan, self.scale.undo(standardised))[None]


def fit_blend(panel: Panel, target: Target, settings: ModelSettings, progress: Progress) -> Blend:
    scale = AsinhScale.learn(target.history[:, None])
    t = scale.apply(target.history)
    features, rows = _learn_features(panel, target, t), np.flatnonzero(~np.isnan(t))
    inputs, mean, lasting = features.inputs(panel, features.standardised(panel))
    # Noise in the inputs flattens a regression's slope, but a lasting shift is not noise.
    carry = _CARRY * (1 - max(float(np.nan_to_num(pearson(t[:, None], mean[:, None])[0].item())), 0))
    priors = features.priors(seasons=inputs.smooth[0].shape[1])
    process = fit_process(inputs.rows(rows), (t - carry * lasting)[rows], priors, progress)
    series = tuple((station, parameter) for station, parameter in features.series.tolist())
    chosen = f"{len(series)} series at {len({station for station, _ in series})} stations"
    return Blend(Details(series, chosen), features, scale, process, carry)


def _learn_features(panel: Panel, target: Target, t: np.ndarray) -> Features:
    """Every usable series, the best correlated first. A very large network keeps its best."""
    references = np.zeros_like(target.usable)
    references[list(target.references.stations), target.parameter] = True
    series, rows = np.argwhere(target.usable | references), _summary_rows(panel, target.references, t)
    values = panel.values[rows][:, *series.T]
    shared = (~np.isnan(values) & ~np.isnan(t[rows, None])).sum(axis=0)
    varies = np.fmax.reduce(values, axis=0) > np.fmin.reduce(values, axis=0)
    enough = references[*series.T] | (varies & (shared >= max(_LEAST_SHARED, shared.max() / 10)))
    series, values = series[enough], values[:, enough]
    scale = AsinhScale.learn(values)
    z = scale.apply(values)
    r = np.nan_to_num(pearson(t[rows, None], z)[0][0])

    same, others = np.flatnonzero(series[:, 1] == target.parameter), np.flatnonzero(series[:, 1] != target.parameter)
    same = same[np.argsort(-r[same], kind="stable")][:_MOST_STATIONS]
    chosen = np.concatenate([same, others[np.argsort(-np.abs(r[others]), kind="stable")][:_MOST_OTHERS]])
    between = correlation_for_filling(z[:, same])
    average = _weighted_mean(fill_gaps(z[:, same], between)[0], r[same], 1)
    waves = np.column_stack([_season(panel)[rows, :2], np.ones(len(rows))])
    return Features(
        series[chosen],
        r[chosen],
        AsinhScale(scale.knee[chosen], scale.mean[chosen], scale.deviation[chosen]),
        np.array([np.nanmin(z, axis=0) - _MARGIN, np.nanmax(z, axis=0) + _MARGIN])[:, chosen],
        between,
        np.linalg.solve(waves.T @ waves + np.diag([1.0, 1.0, 0.0]), waves.T @ average)[:2],
    )


def _summary_rows(panel: Panel, references: References, t: np.ndarray) -> np.ndarray:
    """A long record is summarised on some of its rows: those with each series' extremes, and a spread of the rest."""
    if len(t) <= _SUMMARY_ROWS:
        return np.arange(len(t))
    paired, flat = np.flatnonzero(~np.isnan(t) & references.complete(panel)), panel.values.reshape(len(t), -1)
    extremes = [(flat == bound.reduce(flat, axis=0)).argmax(axis=0) for bound in (np.fmin, np.fmax)]
    return np.unique(np.concatenate([paired[thinned(len(paired), _SUMMARY_ROWS)], *extremes]))
