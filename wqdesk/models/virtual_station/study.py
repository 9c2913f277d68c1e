"""The one door to a model: fit it on what a closure leaves, validate it forward in time, and estimate with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wqdesk.data.names import counted
from wqdesk.data.panel import Panel, Series
from wqdesk.data.parameters import ANYTHING, Range
from wqdesk.engine.statistics.intervals import Calibration, calibrate
from wqdesk.errors import InputError
from wqdesk.language import listed
from wqdesk.models.settings import ModelSettings
from wqdesk.models.virtual_station.availability import usable_inputs
from wqdesk.models.virtual_station.contract import Target
from wqdesk.models.virtual_station.references import References, choose_references
from wqdesk.models.virtual_station.registry import MODELS, Fitted
from wqdesk.runtime.progress import Progress, no_progress, part_of

LEAST_TRAINING = 18
ORIGINS = (0.4, 0.6, 0.8)
"""Validation refits a model, tuning and all, on these shares of the training years, and predicts the rest."""


class CannotJudge(InputError):
    """A series is too short, too flat or too often below its limit."""


class Estimates(NamedTuple):
    predicted: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    trials: np.ndarray


@dataclass(frozen=True, eq=False)
class VirtualStation:
    model: str
    fitted: Fitted
    references: References
    possible: Range
    last_measured: float
    """In years since 1970."""
    trained_range: Range
    """The target's lowest and highest training value."""
    calibration: Calibration

    def estimate(self, open_data: Panel) -> Estimates:
        trials = np.clip(self.fitted.predict(open_data), *self.possible)
        predicted = trials.mean(axis=0)
        years_ahead = open_data.years - self.last_measured
        bounds = self.calibration.bounds(predicted, years_ahead, self._added_variance(open_data, predicted))
        lower, upper = np.clip(bounds, *self.possible)
        return Estimates(predicted, lower, upper, trials)

    def _added_variance(self, open_data: Panel, predicted: np.ndarray) -> np.ndarray | float:
        """The variance from missing references and from extrapolation.

        No training period vouches for an extrapolation, so its standard deviation is taken to be its own size.
        """
        if not self.fitted.details.inputs:
            return 0.0
        beyond_training = np.abs(predicted - np.clip(predicted, *self.trained_range))
        extrapolation = np.maximum(self.references.extrapolation(open_data), beyond_training)
        return self.references.gap_variance(open_data) + extrapolation**2


class Study:
    """One closed series, with its record up to `start` and the open data that it may be estimated from."""

    def __init__(self, panel: Panel, open_data: Panel, series: Series, start: int, named: Sequence[int] = ()) -> None:
        self.open_data, self.series, self.start, self.named = open_data, series, start, list(named)
        self.history = panel.values[:start, *series].copy()
        measured = np.flatnonzero(~np.isnan(self.history))
        if len(measured) < LEAST_TRAINING:
            raise CannotJudge(f"it has {counted(len(measured), panel.period)} to train on, and needs {LEAST_TRAINING}")
        if not np.ptp(self.history[measured]):
            raise CannotJudge("it is constant in the training years, so there is nothing to learn")
        self.last_measured = float(panel.years[measured[-1]])
        self.possible = panel.parameters[series[1]].possible()
        if self.possible == ANYTHING and not panel.parameters[series[1]].kind and self.history[measured].min() >= 0:
            self.possible = (0.0, np.inf)
        self.usable = usable_inputs(panel, open_data, series, start)
        if named:
            self.usable &= np.isin(np.arange(len(panel.stations)), named)[:, None]
        self.target = self.target_before(start, LEAST_TRAINING)

    def target_before(self, end: int, least: int) -> Target:
        """The target as it was known before row `end`, its references chosen then."""
        training, history = self.open_data.rows(slice(end)), self.history[:end]
        values = training.values[:, :, self.series[1]]
        stations = self.named or choose_references(values, history, self.usable[:, self.series[1]], least)
        shared = int((~np.isnan(history) & ~np.isnan(values[:, stations]).any(axis=1)).sum())
        if not self.usable[:, self.series[1]].any() and not stations:
            raise CannotJudge("no open station goes on measuring it after the training years")
        if not stations:
            raise CannotJudge(f"no open station that varies shares {least} of its training {training.period}s")
        if shared < least:
            names = listed([training.stations[station] for station in stations])
            raise CannotJudge(
                f"it shares {counted(shared, f'training {training.period}')} with {names}, and needs {least}"
            )
        return Target(*self.series, history, References.learn(training, history, stations, self.series[1]), self.usable)

    def origins(self, shares: Sequence[float] = ORIGINS) -> list[tuple[Target, np.ndarray]]:
        """For each origin, the target as known then, and the later training rows to predict."""
        known = np.flatnonzero(~np.isnan(self.history) & self.target.references.complete(self.open_data)[: self.start])
        found = []
        for share in shares:
            first = int(share * len(known))
            target = self.target_before(known[first], min(first, LEAST_TRAINING))
            answerable = ~np.isnan(target.references.measured(self.open_data)[known[first:]]).all(axis=1)
            found.append((target, known[first:][answerable]))
        return found

    def predict_from(
        self,
        model: str,
        target: Target,
        rows: np.ndarray,
        settings: ModelSettings | None = None,
        progress: Progress = no_progress,
    ) -> np.ndarray:
        training = self.open_data.rows(slice(len(target.history)))
        fitted = MODELS[model].fit(training, target, settings or ModelSettings(), progress)
        trials = fitted.predict(self.open_data.rows(slice(rows.max(initial=0) + 1)))
        return np.clip(trials[:, rows], *self.possible).mean(axis=0)

    def fit(
        self, model: str, origins: list[tuple[Target, np.ndarray]], settings: ModelSettings, progress: Progress
    ) -> tuple[VirtualStation, np.ndarray]:
        """The fitted model, and its errors on the validation rows of every origin in turn."""
        training = self.open_data.rows(slice(self.start))
        fitted = MODELS[model].fit(training, self.target, settings, part_of(progress, 0, 2))
        years, parts = training.years, []
        for index, (target, rows) in enumerate(origins):
            step = part_of(part_of(progress, 1, 2), index, len(origins))
            predicted = self.predict_from(model, target, rows, settings.for_validation(), step)
            ahead = years[rows] - years[len(target.history) - 1]
            parts.append(np.stack([predicted - self.history[rows], predicted, ahead, rows]))
        validation = np.concatenate(parts, axis=1)
        errors, predicted, ahead, rows = validation[:, ~np.isnan(validation[0])]
        if not len(errors):
            raise InputError("it could not be validated within the training years")
        observed = self.history[rows.astype(int)]
        calibration = calibrate(observed, predicted, ahead, len(np.unique(rows)), self.possible[0] == 0)
        trained_range = float(np.nanmin(self.history)), float(np.nanmax(self.history))
        station = VirtualStation(
            model, fitted, self.target.references, self.possible, self.last_measured, trained_range, calibration
        )
        return station, validation[0]
