"""Following a calendar through the test years, and scoring what it would have lost."""

from dataclasses import replace
from datetime import date

import numpy as np

from wqdesk.analyses.programme.classes import YearlyClasses
from wqdesk.analyses.programme.options import Planner
from wqdesk.analyses.programme.practice import Practice
from wqdesk.analyses.programme.results import Breaches, Scores, SeriesScore
from wqdesk.analyses.programme.stakes import FAR_UNDER
from wqdesk.data.censoring import Bounds
from wqdesk.data.panel import TRAINING_SHARE, Panel, Series
from wqdesk.data.project_data import ProjectData
from wqdesk.data.series_breaches import SeriesBreaches
from wqdesk.data.series_samples import OneSeries
from wqdesk.engine.filling.constants import CONSTANTS
from wqdesk.engine.filling.fill import fill, fill_later
from wqdesk.engine.filling.posterior import sums_by_year
from wqdesk.engine.filling.pulse import Pulse, Pulsing
from wqdesk.engine.filling.record import MONTHS, Record, Status
from wqdesk.engine.programme.calendars import Visit
from wqdesk.engine.programme.replay import as_followed, thinned
from wqdesk.models.breach_chances import LIKELY, breach_chances
from wqdesk.models.fill_support import Withheld, withheld_gaps
from wqdesk.models.programme_record import record_of
from wqdesk.runtime.progress import Progress
from wqdesk.runtime.workers import WorkerPool

LEAST_TRAINING_MONTHS = 24
_ENOUGH_OF_A_YEAR = 0.75
"""A series' year is scored if it has this share of the results of its fullest test year."""
_LEAST_RESULTS = 2
_LEAST_MONTHS = 10
"""A record that ends before its last year's fourth quarter gives that year no annual mean."""


def first_test_day(record: Record, wanted: date | None) -> date | None:
    """The January after the first 70% of the record, or the latest one that leaves a whole year to test on."""
    januaries = np.flatnonzero(record.months == 0)
    usable = januaries[(januaries >= LEAST_TRAINING_MONTHS) & (januaries <= len(record.dates) - MONTHS)]
    if wanted is None:
        later = usable[usable > TRAINING_SHARE * len(record.dates)]
        rows = later if len(later) else usable[-1:]
    else:
        rows = usable[record.years[usable] >= wanted.year]
    return date(int(record.years[rows[0]]), 1, 1) if len(rows) else None


def _nine_in_ten_of(errors: np.ndarray) -> np.ndarray:
    """Along the first axis: the least error that nine in ten of the known ones are within. NaN if none is known."""
    ranks = np.ceil(0.9 * (~np.isnan(errors)).sum(axis=0, keepdims=True) - 1e-9).astype(int)
    return np.take_along_axis(np.sort(errors, axis=0), np.maximum(ranks - 1, 0), axis=0)[0]


def _nine_in_ten(errors: np.ndarray) -> float:
    return float(_nine_in_ten_of(errors.ravel()))


class Replay:
    def __init__(self, data: ProjectData, panel: Panel, practice: Practice, test_from: date) -> None:
        """`panel` is monthly, with its stand-ins learned before `test_from`. Call `learn` before any replay."""
        self._data, self._panel, self._practice = data, panel, practice
        record = record_of(panel)
        self._row = int(np.searchsorted(record.years, test_from.year))
        # Whether a parameter can go negative is learned too, and so from the training years.
        self._record = replace(record, minimum=record_of(panel.rows(slice(panel.row_of(test_from)))).minimum)
        self.training = self._record.before(self._row)
        self._first_step = int(panel.steps[0]) + self._row
        record = record.with_non_detects_bounded()
        self._years, self._truth = record.years[self._row :], record.values[self._row :]
        self._proved = Bounds(record.low[self._row :], record.high[self._row :])
        self._known = ~np.isnan(self._truth)
        self._visited = (self._known & (practice.needed > Visit.NONE) & ~practice.gauged).any(axis=2)

        counts = sums_by_year(self._known.astype(int), self._years)
        modelled = (self.training.statuses(CONSTANTS) == Status.ESTIMATED) & (practice.judged > Visit.NONE)
        self._deviations = np.ma.masked_invalid(record.values).std(axis=0).filled(np.nan)
        enough = counts >= np.maximum(_ENOUGH_OF_A_YEAR * counts.max(axis=0), _LEAST_RESULTS)
        if not practice.only_seasonal:
            whole = np.unique(self._years, return_counts=True)[1] >= _LEAST_MONTHS
            enough &= whole[:, None, None] & ~practice.seasonal
        self._scored = enough & modelled
        """Years × stations × parameters."""
        self._true_means = self._annual_means(self._truth)
        self._means_known = Bounds(*map(self._annual_means, self._proved)).exact
        self._samples = data.judged_samples
        self._limits = {
            (station, parameter): limit
            for station, parameter in np.argwhere(practice.judged > Visit.NONE).tolist()
            if (limit := data.limits.of(panel.stations[station], panel.parameters[parameter]))
        }
        breaches = SeriesBreaches(self._samples)
        varying = (
            one
            for one in practice.stakes.limited
            if data.limits.varying(panel.stations[one[0]], panel.parameters[one[1]])
        )
        with_limit = {*self._limits, *varying}
        self._tested = {series: self._in_test_years(breaches.of(series)) for series in with_limit}
        self._classes = YearlyClasses(data, test_from, np.asarray(practice.calendar.any(axis=1)))
        self._found: dict[bytes, Scores] = {}

    @property
    def years(self) -> list[int]:
        """Those with an annual mean to score."""
        return np.unique(self._years)[self._scored.any(axis=(1, 2))].tolist()

    @property
    def scored_series(self) -> np.ndarray:
        return np.asarray(self._scored.any(axis=0))

    def learn(self, fewer_analyses: bool, progress: Progress, pool: WorkerPool) -> Planner:
        """Fit the training years, and give the planner that chooses calendars from them."""
        filled = fill(self.training, progress, pool=pool)
        self._learned = filled if len(filled.groups) > 1 else None
        self._planner = Planner(filled, self._practice, fewer_analyses)
        return self._planner

    def scores(self, calendar: np.ndarray | None, progress: Progress, pool: WorkerPool) -> Scores:
        """With no calendar, today's programme: the visits that were made, up to today's number in a year."""
        key = b"" if calendar is None else calendar.astype(np.int8).tobytes()
        if key not in self._found:
            progress = Pulsing(progress)
            self._found[key] = self._score(calendar, *self.follow(calendar, progress, pool), progress.pulse)
        return self._found[key]

    def follow(
        self, calendar: np.ndarray | None, progress: Progress, pool: WorkerPool
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """In the test years: the cells that the calendar keeps, their values with the estimates made from them, and
        the cells in which those make a breach likely.

        A small network's model is learned again, as a fill would. A large one keeps that of the training years.
        """
        thin, tested = thinned(self._record, self._taken(calendar), self._row), slice(-len(self._years), None)
        kept = ~np.isnan(thin.values[tested])
        if (kept == self._known).all():
            return kept, self._truth, np.zeros_like(kept)
        filled = fill_later(self._learned, thin, progress, pool) if self._learned else fill(thin, progress, pool=pool)
        alarms = breach_chances(filled, self._samples, self._limits, lambda done: progress(1))[tested] >= LIKELY
        if alarms.any():  # where a fill would give no estimate, it gives no alarm either
            alarms &= withheld_gaps(thin, lambda done: progress(1))[tested] == Withheld.NO
        return kept, filled.completed.value[tested], alarms

    def error_of_averaging(self, calendar: np.ndarray) -> float:
        """Scores.error with no estimates: each annual mean is that of the samples kept."""
        means = self._annual_means(np.where(self._taken(calendar), self._truth, np.nan))
        return self._mean_error(np.abs(means - self._true_means))

    def surprises(self) -> tuple[int, int, int]:
        """In the series that were quiet in the training years: the later results, those that were not, and breaches."""
        quiet, later = self._planner.quiet, self._record.rows(slice(self._row, None))
        loud, breached = self._known & (later.non_detects < 1), np.zeros_like(self._known)
        for series, limited in self._practice.stakes.limited.items():
            loud[:, *series] &= later.low[:, *series] > FAR_UNDER * limited.maximum
            breached[:, *series] = later.low[:, *series] > limited.maximum
        return int(self._known[:, quiet].sum()), int(loud[:, quiet].sum()), int(breached[:, quiet].sum())

    def _taken(self, calendar: np.ndarray | None) -> np.ndarray:
        """Mark the test years' cells whose samples the calendar keeps, whether or not a fill can use them."""
        today, count = self._practice.calendar, len(self._visited)
        years = np.pad(self._visited, ((0, -count % MONTHS), (0, 0))).reshape(-1, MONTHS, len(today))
        if calendar is None or ((calendar == today).all() and not self._planner.yearly.any()):
            skipped = np.concatenate([made & (as_followed(today, today, made.T).T == Visit.NONE) for made in years])
            return np.asarray(~skipped[:count, :, None] | self._practice.gauged)
        return np.concatenate([self._planner.measured(as_followed(calendar, today, made.T)) for made in years])[:count]

    def _annual_means(self, values: np.ndarray) -> np.ndarray:
        """Over the months whose true value is known, in the years that are scored."""
        used = self._known & ~np.isnan(values)
        counts = sums_by_year(used.astype(int), self._years)
        return sums_by_year(np.where(used, values, 0), self._years) / np.where(
            self._scored & (counts > 0), counts, np.nan
        )

    def _mean_error(self, errors: np.ndarray, weights: np.ndarray | float = 1.0) -> float:
        by_series = np.ma.masked_invalid(errors / np.where(self._scored, self._deviations, np.nan)).mean(axis=0)
        weights = weights * ~np.ma.getmaskarray(by_series)
        return float(np.average(by_series.filled(0), weights=weights)) if weights.any() else np.nan

    def _score(
        self, calendar: np.ndarray | None, kept: np.ndarray, completed: np.ndarray, alarms: np.ndarray, pulse: Pulse
    ) -> Scores:
        """An estimate of a censored result errs only by as much as it lies outside the result's bounds."""
        errors = np.abs(self._annual_means(completed - np.clip(completed, *self._proved)))
        true_zero, known = self._practice.true_zero, np.where(self._means_known, errors, np.nan)
        shares = known / np.where(true_zero & (self._true_means != 0), np.abs(self._true_means), np.nan)
        amounts = np.where(true_zero, np.nan, known)
        panel, taken, series = self._panel, self._taken(calendar), []
        all_skipped = ~kept & self._proved.exact & ~np.isnan(completed)
        annual, annual_amounts, years = _nine_in_ten_of(shares), _nine_in_ten_of(amounts), self._scored.sum(axis=0)
        for station, parameter in np.argwhere(self._practice.judged > Visit.NONE).tolist():
            pulse()
            own = slice(None), station, parameter
            skipped, monthly = all_skipped[own], None
            if skipped.any():
                tolerance = self._data.parameter_setups[parameter].tolerance
                tolerance = replace(tolerance, percent=tolerance.percent and bool(true_zero[parameter]))
                monthly = tolerance.reached(completed[own][skipped], self._proved.at(own).at(skipped))
            series.append(
                SeriesScore(
                    panel.stations[station],
                    panel.parameters[parameter],
                    years=int(years[station, parameter]),
                    annual=float(annual[station, parameter]),
                    monthly=monthly,
                    breaches=self._breaches((station, parameter), taken[own], alarms[own]),
                    annual_amount=float(annual_amounts[station, parameter]),
                )
            )
        counts = [list(vars(one.breaches).values()) for one in series]
        stakes, is_limited = self._practice.stakes, np.zeros(years.shape)
        for one in stakes.limited:
            is_limited[one] = 1
        calendar = self._practice.calendar if calendar is None else calendar
        planned = calendar.T[self._record.months[self._row :]] > Visit.NONE
        enough = (calendar == Visit.FULL).sum(axis=1) >= stakes.least_months(self._practice.visits_a_month).max(axis=1)
        visited = (self._known & (self._practice.needed > Visit.NONE)).any(axis=2)
        return Scores(
            self._mean_error(errors),
            _nine_in_ten(shares),
            self._by_parameter(shares),
            Breaches(*np.sum(counts, axis=0).tolist()),
            *self._classes.changed(kept, enough),
            float(visited[planned].mean()) if planned.any() else 1.0,
            tuple(series),
            self._by_parameter(amounts),
            self._mean_error(errors, stakes.weights),
            self._mean_error(errors, is_limited),
        )

    def _by_parameter(self, errors: np.ndarray) -> dict[str, float]:
        found = {one.name: _nine_in_ten(errors[:, :, at]) for at, one in enumerate(self._panel.parameters)}
        return {name: error for name, error in found.items() if not np.isnan(error)}

    def _in_test_years(self, own: OneSeries) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each of the series' samples in them: its row, whether it breached, and whether it cannot be judged."""
        own = own.at((own.steps >= self._first_step) & (own.steps < self._first_step + len(self._years)))
        return own.steps - self._first_step, own.results["breached"].to_numpy(), own.results["unjudged"].to_numpy()

    def _breaches(self, series: Series, taken: np.ndarray, alarms: np.ndarray) -> Breaches:
        """The series' breaches by their fate. `taken` marks the months kept, and `alarms` those with a likely one."""
        if series not in self._tested:
            return Breaches()
        rows, breached, unjudged = self._tested[series]
        measured, flagged = breached & taken[rows], breached & ~taken[rows] & alarms[rows]
        clear = np.setdiff1d(rows, rows[breached | unjudged])
        counts = measured, flagged, breached & ~measured & ~flagged, (alarms & ~taken)[clear], unjudged
        return Breaches(*(int(marked.sum()) for marked in counts))
