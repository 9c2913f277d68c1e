"""The trends and the steps of every series of a network, over its whole record and its last years."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wqdesk.engine.regression.censored import Censored, censored_from_bounds
from wqdesk.engine.trends import FEWEST_YEARS, RECENT_YEARS
from wqdesk.engine.trends.detection_limits import at_common_limit
from wqdesk.engine.trends.kendall import without_sparse_seasons
from wqdesk.engine.trends.lines import Lines, fit_lines
from wqdesk.engine.trends.scatter import season_spreads
from wqdesk.engine.trends.seasons import SeasonalValues, years_covered
from wqdesk.engine.trends.slopes import Earlier, Slopes, confirmed_by, river_slopes, series_slopes
from wqdesk.engine.trends.steps import Step, StepSearch
from wqdesk.runtime.progress import Progress, no_progress

_CYCLE_SCALE = 0.3
"""A yearly or daily cycle is expected to be a few deviations high, which bounds one that the visits hardly show."""
_LEAST_VARIATION = 0.01
"""A covariate that varies less within the seasons is left out. For the day of a visit it is about two days."""
_LEAST_DISTINCT = 0.05
_VALUES_FOR_A_COVARIATE = 4
"""Beyond those that the seasons and the slope take. With fewer, covariates would lead the line through the noise."""
_DAY_COVARIATES = 2
_MOST_SHARED_STEPS = 3
_VALUES_AT_ONCE = 20_000


class Period(NamedTuple):
    """The tests of some years."""

    slopes: Slopes
    """By series."""
    river: Slopes
    """By group."""
    level: np.ndarray
    """Each line passes through this value at `centre`, which is a decimal year."""
    centre: np.ndarray
    censored_share: np.ndarray
    values: np.ndarray
    """The number that took part."""
    years: np.ndarray
    """The years that they cover."""
    too_few_detects: np.ndarray
    confounded: np.ndarray
    """The hour or the depth moved so steadily that its effect cannot be told from the years', or moved in a
    series with too few values to allow for it."""


class DatedStep(NamedTuple):
    series: int
    month: np.datetime64
    """The first with a value at the new level."""
    before: float
    after: float
    shared_in: np.datetime64 | None
    """The month in which most stations made this step, if they did."""
    with_new_method: bool = False
    """Whether a step of this station alone came with a change in how its results were measured."""


class NetworkFit(NamedTuple):
    """Rates and levels are logarithms where the series is marked `logarithmic`."""

    whole: Period
    recent: dict[int, Period]
    """By the number of years, which end with their group's last value. A series is tested in them only if it is still
    sampled, and its record is longer."""
    steps: list[DatedStep]


class Network(NamedTuple):
    """What is known of each series besides its values."""

    group: np.ndarray
    """The number of its parameter, from 0."""
    logarithmic: np.ndarray
    is_current: np.ndarray
    """Whether it is still sampled. Only then is it part of the river's trend."""
    method_changed: Callable[[int, np.datetime64], bool] = lambda series, month: False


def cycle_covariates(turns: np.ndarray) -> list[np.ndarray]:
    """The covariates for a place in a cycle, such as the hour of a day divided by 24."""
    angle = (2 * np.pi * (turns % 1)).astype(np.float32)
    return [_CYCLE_SCALE * np.sin(angle), _CYCLE_SCALE * np.cos(angle)]


def find_trends(
    values: SeasonalValues, network: Network, covariates: Sequence[np.ndarray] = (), progress: Progress = no_progress
) -> NetworkFit:
    """Tests every series. `covariates` have the shape of the values, and are NaN where they are unknown.

    A step that most stations share, or that comes with a new method, becomes a covariate too. Such a step may be real,
    so a trend that shows only once it is taken out is not counted either.
    """
    y = _on_scale(censored_from_bounds(values.low, values.high), network.logarithmic)
    covariates = [*cycle_covariates(values.times), *covariates]
    fit = _Fit(y, values, network, covariates, progress)
    steps, eras = _find_steps(fit, values, network, progress)

    recent, ends = {}, np.zeros(network.group.max(initial=-1) + 1)
    np.fmax.at(ends, network.group, np.fmax.reduce(values.times, axis=(1, 2), initial=0))
    begins = np.fmin.reduce(values.times, axis=(1, 2), initial=np.inf)
    for length in RECENT_YEARS:
        since = ends[network.group] - length + 1 / 24
        is_longer = (begins < since - 1 / 2) & network.is_current
        kept = values.years >= np.floor(since[is_longer].min(initial=since.max(initial=0)))
        is_recent = (values.times[:, kept] >= since[:, None, None]) & is_longer[:, None, None]
        own_values = Censored(np.where(is_recent, y.value[:, kept], np.nan), y.side[:, kept])
        part = values._replace(times=values.times[:, kept])
        is_earlier = values.times < since[:, None, None]
        earlier = Earlier(fit.lines.residuals * is_earlier, fit.lines.weights * is_earlier)
        own = _Fit(own_values, part, network, [one[:, kept] for one in covariates], progress, earlier)
        for era in eras:
            own.allow_for(era[:, kept])
        recent[length] = own.period()
    return NetworkFit(fit.period(), recent, steps)


def _find_steps(
    fit: "_Fit", values: SeasonalValues, network: Network, progress: Progress
) -> tuple[list[DatedStep], list[np.ndarray]]:
    """The steps, and the covariates of those that may be the laboratory's, which `fit` is made to allow for."""
    steps: list[DatedStep] = []
    eras: list[np.ndarray] = []
    rows, group = np.flatnonzero(fit.tested), network.group
    if not len(rows):
        return steps, eras
    month, start = _months_since(values.years[0], values), np.datetime64(f"{values.years[0]:04}-01")
    while len(rows):
        progress(0.5)
        search = StepSearch(_by_month(fit.levels(rows), month[rows]), group[rows])
        shared = search.shared_steps() if len(eras) < _MOST_SHARED_STEPS else {}
        again = np.isin(group[rows], list(shared))
        steps += [_dated(step, rows, start, None) for step in search.own_steps(bool(eras)) if not again[step.series]]
        if shared:
            eras.append(np.full(month.shape, np.nan))
            for parameter, (at, own) in shared.items():
                steps += [_dated(step, rows, start, start + at) for step in own]
                eras[-1][group == parameter] = month[group == parameter] >= at
            fit.allow_for(eras[-1])
        rows = rows[again]
    era = np.full(month.shape, np.nan)
    for at, step in enumerate(steps):
        if step.shared_in is None and network.method_changed(step.series, step.month):
            steps[at] = step._replace(with_new_method=True)
            era[step.series] = month[step.series] >= (step.month - start).astype(int)
    if any(step.with_new_method for step in steps):
        eras.append(era)
        fit.allow_for(era)
    return sorted(steps, key=lambda step: step[:2]), eras


class _Fit:
    """The lines of those series that have enough years and detects."""

    def __init__(
        self,
        y: Censored,
        values: SeasonalValues,
        network: Network,
        covariates: list[np.ndarray],
        progress: Progress,
        earlier: Earlier | None = None,
    ) -> None:
        value = without_sparse_seasons(y.value)
        self._earlier = earlier or Earlier(*np.zeros((2, len(value), 0, 12)))
        self._present = ~np.isnan(value)
        self._y, self._enough, self._hidden = at_common_limit(Censored(value, y.side * self._present))
        self._values, self._network, self._covariates, self._progress = values, network, list(covariates), progress
        self._spread = season_spreads(self._y, network.group, values.seasons)
        self._years = years_covered(self._present)
        self._fitted = self._enough & (self._years >= FEWEST_YEARS)
        self._before_eras, self._is_plain = len(covariates), np.zeros(len(value), bool)
        by_series, by_value = np.full((6, len(value)), np.nan), np.zeros((3, *value.shape))
        self.lines = Lines(*by_series, *by_value)
        self._fit_rows(np.flatnonzero(self._fitted))
        self._with_steps_left_in = self._slopes = self._test()

    def allow_for(self, era: np.ndarray) -> None:
        """Fit again with a covariate that is 1 after a step, and NaN for the series that have none."""
        self._covariates.append(era)
        self._fit_rows(np.flatnonzero(self._fitted & ~np.isnan(era).all(axis=(1, 2))))
        self._slopes = self._test()

    def levels(self, rows: np.ndarray) -> np.ndarray:
        """The values in which steps are sought. A non-detect counts as its limit, so one under a high limit is NaN."""
        return np.where(self._hidden[rows], np.nan, self.lines.adjusted[rows])

    def period(self) -> Period:
        slopes, river = map(confirmed_by, self._slopes, self._with_steps_left_in)
        count = self._present.sum(axis=(1, 2))
        return Period(
            slopes,
            river,
            self.lines.level,
            self.lines.centre,
            (self._y.side != 0).sum(axis=(1, 2)) / np.maximum(count, 1),
            count,
            self._years,
            ~self._enough,
            self._confounded,
        )

    @property
    def _confounded(self) -> np.ndarray:
        return self._values.moved & (self._is_plain | (self.lines.distinct < _LEAST_DISTINCT))

    @property
    def tested(self) -> np.ndarray:
        return self._fitted & ~self._confounded

    def _fit_rows(self, rows: np.ndarray) -> None:
        # Censored series take more steps, so are fitted together.
        rows = rows[np.argsort(np.abs(self._y.side[rows]).sum(axis=(1, 2)), kind="stable")]
        at_once = max(_VALUES_AT_ONCE // max(self._present[:1].size, 1), 1)
        for start in range(0, len(rows), at_once):
            self._progress(start / len(rows))
            own = rows[start : start + at_once]
            present = self._present[own]
            design = np.stack([_departures(one[own], present) for one in self._covariates], axis=1)
            design *= np.abs(design).max(axis=(2, 3), keepdims=True) >= _LEAST_VARIATION
            self._is_plain[own] = _drop_excess_covariates(design[:, : self._before_eras], present)
            time = np.where(present, self._values.times[own], 0)
            found = fit_lines(self._y.at(own), time, design[:, design.any(axis=(0, 2, 3))], self._spread[own])
            for whole, part in zip(self.lines, found, strict=True):
                whole[own] = part

    def _test(self) -> tuple[Slopes, Slopes]:
        group, counted = self._network.group, self.tested & self._network.is_current
        of_series = series_slopes(self.lines, self.tested, group, self._earlier)
        return of_series, river_slopes(self.lines, counted, group, self._values.seasons, self._earlier)


def _drop_excess_covariates(design: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Zero the covariates that a series has too few values for, the day's first. Marks the series that lost all."""
    spare = present.sum(axis=(1, 2)) - present.any(axis=1).sum(axis=1) - 1
    for part in (design[:, :_DAY_COVARIATES], design):
        too_many = spare < _VALUES_FOR_A_COVARIATE * design.any(axis=(2, 3)).sum(axis=1)
        part[too_many] = 0
    return np.asarray(too_many)


def _on_scale(y: Censored, logarithmic: np.ndarray) -> Censored:
    """The values as they are fitted. On logarithms, zero is a non-detect under the series' least value."""
    chosen = logarithmic[:, None, None]
    least = np.where(y.value > 0, y.value, np.inf).min(axis=(1, 2), keepdims=True, initial=np.inf)
    is_zero = chosen & (y.value <= 0)
    value = np.where(is_zero, np.where(np.isinf(least), 1, least), y.value)
    side = np.where(is_zero, -1, y.side)
    # A logarithm would round a non-detect up to a measured value that equals its limit.
    return Censored(np.log(value, out=value, where=chosen) - 1e-9 * (side < 0), side)


def _departures(covariate: np.ndarray, present: np.ndarray) -> np.ndarray:
    """A covariate less its mean in each season. Where it is unknown it is taken to be usual."""
    known = present & ~np.isnan(covariate)
    covariate = np.where(known, covariate, 0)
    means = covariate.sum(axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
    return (covariate - means) * known


def _months_since(year: int, values: SeasonalValues) -> np.ndarray:
    """Each value's month, counted from that year's January. It is held to its season, as months differ in length."""
    length = 12 // values.seasons[:, None, None]
    start = 12 * (values.years[:, None] - year) + np.minimum(np.arange(12) * length, 12 - length)
    return np.nan_to_num((values.times - year) * 12).astype(int).clip(start, start + length - 1)


def _by_month(values: np.ndarray, month: np.ndarray) -> np.ndarray:
    """Series × years × seasons as series × consecutive months."""
    present = np.nonzero(~np.isnan(values))
    by_month = np.full((len(values), 12 * (month.max() // 12 + 1)), np.nan)
    by_month[present[0], month[present]] = values[present]
    return by_month


def _dated(step: Step, rows: np.ndarray, start: np.datetime64, shared_in: np.datetime64 | None) -> DatedStep:
    return DatedStep(int(rows[step.series]), start + step.month, step.before, step.after, shared_in)
