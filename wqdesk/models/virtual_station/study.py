"""Fitting a model on what a closure leaves, validating it forward in time, and estimating with it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from wqdesk.data.panel import Panel, Series
from wqdesk.data.parameters import ANYTHING, Parameter
from wqdesk.data.substances import Range
from wqdesk.engine.statistics.correlation import pearson
from wqdesk.engine.statistics.folds import scattered
from wqdesk.engine.statistics.intervals import Calibration, calibrate
from wqdesk.models.fill_support import seen_months
from wqdesk.models.settings import ModelSettings
from wqdesk.models.virtual_station import reasons
from wqdesk.models.virtual_station.availability import usable_inputs
from wqdesk.models.virtual_station.contract import CannotJudge, Target
from wqdesk.models.virtual_station.references import (
    References,
    choose_references,
    measured_correlations,
    wanted_in_common,
)
from wqdesk.models.virtual_station.registry import MODELS, Fitted, predict_rows
from wqdesk.models.virtual_station.seasons import Seasons
from wqdesk.models.virtual_station.stand_ins import misleading, without_misleading
from wqdesk.runtime.progress import Progress, no_progress, part_of

LEAST_TRAINING = 18
ORIGINS = (0.4, 0.6, 0.8)
"""Validation refits a model, tuning and all, on these shares of the training years, and predicts the rest."""
VALIDATION_PERIODS = 4000
"""A longer record is validated on a sample of this many periods, which if anything overstates the error."""
_LAST_RESORT = -2.0
"""Under any correlation. It ranks a station that is censored too often to have one."""


class Estimates(NamedTuple):
    """For each period: the estimate, its 90% interval, and each trial's own estimate."""

    predicted: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    trials: np.ndarray


@dataclass(frozen=True, eq=False)
class VirtualStation:
    """A fitted model with its intervals. It is valid only for the version of the model that fitted it."""

    model: str
    fitted: Fitted
    references: References
    possible: Range
    """The values that are physically possible."""
    last_measured: float
    """In years since 1970."""
    trained_range: Range
    """The target's lowest and highest training value."""
    calibration: Calibration
    seasons: Seasons | None = None
    """None only in a model of an older version, which is refitted before use."""

    def knows_season(self, panel: Panel) -> np.ndarray:
        """Mark the periods whose time of year, and of day, the training years cover."""
        return self.seasons.cover(panel) if self.seasons else np.ones(len(panel.steps), bool)

    def estimate(self, open_data: Panel, first: int = 0) -> Estimates:
        """The estimates for the rows from `first` on. They are NaN in a season that the training years lack."""
        trials = np.clip(predict_rows(self.fitted, open_data, slice(first, None)), *self.possible)
        open_data = open_data.rows(slice(first, None))
        trials = np.where(self.knows_season(open_data), trials, np.nan)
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
    """One closed series, with its record up to row `start` and the open data that it may be estimated from.

    `named` holds the stations that the analyst chose as references, if any.
    """

    def __init__(self, panel: Panel, open_data: Panel, series: Series, start: int, named: Sequence[int] = ()) -> None:
        self.series, self.start, self.named = series, start, list(named)
        self.history, bounds = panel.values[:start, *series].copy(), panel.bounds.at(np.s_[:start, *series])
        self._exact = bounds.exact
        if bounds.censored.any():
            self.history[misleading(self.history, bounds)] = np.nan
        measured = np.flatnonzero(~np.isnan(self.history))
        if len(measured) < LEAST_TRAINING:
            raise CannotJudge(reasons.too_short(count=len(measured), period=panel.period, least=LEAST_TRAINING))
        lowest, highest = float(self.history[measured].min()), float(self.history[measured].max())
        if lowest == highest:
            raise CannotJudge(reasons.CONSTANT)
        self.trained_range = lowest, highest
        self.last_measured = float(panel.years[measured[-1]])
        self.possible = _possible_range(panel.parameters[series[1]], lowest)
        self.open_data = without_misleading(open_data, start)
        self.usable = usable_inputs(panel, self.open_data, series, start)
        if named:
            self.usable &= np.isin(np.arange(len(panel.stations)), named)[:, None]
        self._in_every_season = self._sharing_every_season(~np.isnan(panel.values[:, *series]))
        self.target = self.target_before(start, LEAST_TRAINING)
        self.seasons = Seasons.learn(self.open_data, self._paired_rows())

    def _sharing_every_season(self, visited: np.ndarray) -> np.ndarray:
        """Mark the stations that have results in all the target's seasons, in its training and in its test years."""
        shared = visited[:, None] & ~np.isnan(self.open_data.values[:, :, self.series[1]])
        training = (np.arange(len(visited)) < self.start)[:, None]
        found = np.ones(shared.shape[1], bool)
        for part in (training, ~training):
            seen = seen_months(np.column_stack([visited, shared]) & part, self.open_data.dates).T
            found &= (seen[1:] >= seen[0]).all(axis=1)
        return found

    def target_before(self, end: int, least: int) -> Target:
        """The target as it was known before row `end`, with references that share `least` of those periods."""
        training, history, parameter = self.open_data.rows(slice(end)), self.history[:end], self.series[1]
        values, usable = training.values[:, :, parameter], self.usable[:, parameter]
        measured = np.where(self._exact[:end], history, np.nan)
        r, pairs = measured_correlations(training, measured, parameter)
        stations = self.named or self._references(values, history, np.where(pairs >= least / 2, r, np.nan), least)
        if not stations and not usable.any():
            raise CannotJudge(reasons.NO_OPEN_STATION)
        if not stations:
            raise CannotJudge(reasons.no_reference(period=training.period, least=least))
        shared = int(np.sum(~np.isnan(history) & ~np.isnan(values[:, stations]).any(axis=1)))
        if shared < least:
            names = [training.stations[station] for station in stations]
            raise CannotJudge(
                reasons.too_little_shared(count=shared, period=training.period, references=names, least=least)
            )
        references = References.learn(training, history, stations, parameter, r[stations])
        return Target(*self.series, history, measured, references, self.usable)

    def _references(self, values: np.ndarray, history: np.ndarray, r: np.ndarray, least: int) -> list[int]:
        """The best correlated stations. One that lacks a season would cost the target that season, so it comes last."""
        usable = self.usable[:, self.series[1]]
        varies = ~np.isnan(pearson(history[:, None], values)[0][0])
        counts = wanted_in_common(int((~np.isnan(history)).sum()), least), least
        rankings = r, np.where(varies, _LAST_RESORT, np.nan)
        for count, ranking, allowed in product(counts, rankings, (usable & self._in_every_season, usable)):
            if chosen := choose_references(values, history, np.where(allowed, ranking, np.nan), count):
                return chosen
        return []

    def origins(self, shares: Sequence[float] = ORIGINS) -> list[tuple[Target, np.ndarray]]:
        """For each origin of the validation, the target as known then, and the later training rows to predict.

        The rows of a long record are those of its sample.
        """
        sample, found = self._sample or self, []
        known = sample._paired_rows()
        for share in shares:
            count = int(share * len(known))
            later = known[count:]
            target = sample.target_before(later[0], min(count, LEAST_TRAINING))
            has_a_reference = ~np.isnan(target.references.measured(sample.open_data)[later]).all(axis=1)
            found.append((target, later[has_a_reference]))
        return found

    def _paired_rows(self) -> np.ndarray:
        """The training rows that have the target and all its references."""
        complete = self.target.references.complete(self.open_data)[: self.start]
        return np.flatnonzero(~np.isnan(self.history) & complete)

    @cached_property
    def _sample(self) -> "Study | None":
        """The training years of a long record, cut down for validation. None for a short one."""
        paired = len(self._paired_rows())
        if paired <= VALIDATION_PERIODS:
            return None
        measured = ~np.isnan(self.history)
        rows, is_chosen = sampled_rows(measured, int(measured.sum()) * VALIDATION_PERIODS // paired)
        sample = copy(self)
        sample.open_data, sample.start = self.open_data.rows(rows), len(rows)
        sample.history, sample._exact = np.where(is_chosen, self.history[rows], np.nan), self._exact[rows]
        return sample

    def predict_from(
        self,
        model: str,
        target: Target,
        rows: np.ndarray,
        settings: ModelSettings | None = None,
        progress: Progress = no_progress,
    ) -> np.ndarray:
        """Fit a model on the target's history, and estimate these rows."""
        training = self.open_data.rows(slice(len(target.history)))
        fitted = MODELS[model].fit(training, target, settings or ModelSettings(), progress)
        trials = predict_rows(fitted, self.open_data.rows(slice(rows.max(initial=0) + 1)), rows)
        return np.clip(trials, *self.possible).mean(axis=0)

    def fit(
        self, model: str, origins: list[tuple[Target, np.ndarray]], settings: ModelSettings, progress: Progress
    ) -> tuple[VirtualStation, np.ndarray]:
        """The fitted model, and its errors on the validation rows of every origin in turn. A stand-in has none."""
        training = self.open_data.rows(slice(self.start))
        fitted = MODELS[model].fit(training, self.target, settings, part_of(progress, 0, 2))
        sample = self._sample or self
        calibration, errors = sample._validate(model, origins, settings.for_validation(), part_of(progress, 1, 2))
        station = VirtualStation(
            model,
            fitted,
            self.target.references,
            self.possible,
            self.last_measured,
            self.trained_range,
            calibration,
            self.seasons,
        )
        return station, errors

    def _validate(
        self, model: str, origins: list[tuple[Target, np.ndarray]], settings: ModelSettings, progress: Progress
    ) -> tuple[Calibration, np.ndarray]:
        predictions = [
            self.predict_from(model, target, rows, settings, part_of(progress, index, len(origins)))
            for index, (target, rows) in enumerate(origins)
        ]
        years = self.open_data.years
        years_ahead = np.concatenate([years[rows] - years[len(target.history) - 1] for target, rows in origins])
        rows = np.concatenate([rows for _, rows in origins])
        observed, predicted = self.history[rows], np.concatenate(predictions)
        answered = ~np.isnan(predicted)
        if not answered.any():
            raise CannotJudge(reasons.NOT_VALIDATED)
        calibration = calibrate(
            observed[answered],
            predicted[answered],
            years_ahead[answered],
            periods=len(np.unique(rows[answered])),
            never_negative=self.possible[0] == 0,
        )
        return calibration, np.where(self._exact[rows], predicted - observed, np.nan)


def sampled_rows(measured: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows of a sample of the measured periods, and which of them were chosen.

    Each comes with the row before it, which the blend reads too.
    """
    chosen = np.flatnonzero(measured)
    chosen = chosen[scattered(len(chosen), most)]
    rows = np.union1d(chosen, np.maximum(chosen - 1, 0))
    return rows, np.isin(rows, chosen)


def _possible_range(parameter: Parameter, lowest: float) -> Range:
    """An unknown parameter that has never been negative is taken to be a concentration."""
    possible = parameter.possible()
    if possible == ANYTHING and not parameter.kind and lowest >= 0:
        return 0.0, np.inf
    return possible
