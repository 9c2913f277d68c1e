"""Searching every series for a step by a unit's factor."""

import math
from functools import cached_property

import numpy as np
import pandas as pd

from wqdesk.data.measurements import DETECTED, Measurements
from wqdesk.data.panel import Period, period_dates, period_steps
from wqdesk.data.parameters import Parameter
from wqdesk.data.unit_steps.step import FAHRENHEIT, UnitStep, has_no_factors, unit_factors
from wqdesk.engine.statistics import known_steps
from wqdesk.engine.statistics.known_steps import LEAST_PERIODS, Shift
from wqdesk.engine.years import decimal_years

_CLEAR, _VERY_CLEAR = 3.5, 6.0
"""In standard deviations of the series."""
_SLIPPED_POINT = (10.0, 1000.0)
"""Any parameter may step by these. One station's river can too, so such a step must be very clear, or be at all."""
_SHORT_SERIES, _NEAR_FACTOR = 16, 1.5
"""Fewer periods show a series' noise too poorly to excuse a step that misses its factor by more than this."""
_LEAST_DAYS: dict[Period, int] = {"month": 365, "week": 84, "day": 0}
"""A record is searched in the longest period that it has a dozen of."""
_SCREEN = 0.6
"""A series is searched if it jumps by this share of an amount, which could stand clear of its noise."""
_FREEZING, _HOTTEST = 32.0, 42.0
"""Water is never colder in °F, and a river never warmer in °C."""
_CONTINUOUS = 15
"""A series with this many readings in a period is a gauge's or a sensor's."""
_STUCK = 0.9
"""The share of a stretch that has one value."""
_ROUNDED_FACTOR = 0.05
"""A laboratory's own factor may differ from the exact one by this share."""
_LEAST_STATIONS = 3
_CERTAIN_FACTOR = 100
"""Stations of one network differ by less, so they can tell which side of such a step is the wrong one."""

Span = tuple[np.datetime64, np.datetime64, float]
"""The first shifted time, the first time after the stretch, and the factor."""
_NEVER = np.datetime64("9999-01-01", "s")


def find_unit_steps(measurements: Measurements) -> tuple[UnitStep, ...]:
    """The steps in all series, at most one in each."""
    results = measurements.results
    usable = (results["censor"].to_numpy() == DETECTED) & (results["value"].to_numpy() > 0)
    if np.count_nonzero(usable) < 2 * LEAST_PERIODS:
        return ()
    search = _Search(measurements, usable)
    shifts = search.shifts_of_one_station() | search.shifts_of_all_stations()
    spans = {series: search.span_of(series, shift) for series, shift in shifts.items()} | search.jumps_in_readings()
    spans |= search.stretches_in_fahrenheit()
    return tuple(
        search.step(series, span)
        for series, span in sorted(spans.items())
        if not search.is_stuck(series, span) and not search.is_a_limit(series, span)
    )


def _amounts(parameter: Parameter) -> dict[float, float]:
    """The logarithm of each factor, and how clear a step by it must be."""
    if has_no_factors(parameter):
        return {}
    clarity = dict.fromkeys(_SLIPPED_POINT, _VERY_CLEAR) | dict.fromkeys(unit_factors(parameter), _CLEAR)
    return {math.log(factor): needed for factor, needed in clarity.items()}


def _is_only_roughly(means: np.ndarray, shift: Shift) -> bool:
    """Whether a short series steps by another factor than the shift's, such as sixfold for tenfold."""
    inside = np.arange(shift.first, shift.stop)
    size = means[inside].mean() - np.delete(means, inside).mean()
    return len(means) < _SHORT_SERIES and bool(abs(size - shift.amount) > math.log(_NEAR_FACTOR))


def _rests_on_own_value(values: np.ndarray, others: np.ndarray) -> bool:
    """Whether most values are one number, to which far fewer of the others would be rounded."""
    distinct, counts = np.unique(values, return_counts=True)
    if 2 * counts.max(initial=0) <= len(values) or not len(others):
        return False
    usual = distinct[counts.argmax()]
    digits, exponent = f"{usual:.5e}".split("e")
    last_figure = 10.0 ** (int(exponent) - len(digits.rstrip("0")) + 2)
    alike = np.abs(others - usual) <= max(last_figure / 2, _ROUNDED_FACTOR * usual)
    return bool(2 * alike.mean() < counts.max() / len(values))


class _Search:
    """Holds the mean logarithm of each series in each of its periods, in order of series and time."""

    def __init__(self, measurements: Measurements, usable: np.ndarray) -> None:
        self._measurements, self._usable = measurements, usable
        times = measurements.samples["time"].to_numpy()
        days = np.ptp(times) / np.timedelta64(1, "D")
        self._period: Period = next(period for period, least in _LEAST_DAYS.items() if days >= least)
        steps = period_steps(times, self._period)
        first, span = steps.min(), int(np.ptp(steps)) + 1
        self._key_of_result = measurements.series_keys()
        cells = self._key_of_result * span + (steps - first)[measurements.results["sample"].to_numpy()]
        logs = np.log(measurements.results["value"][usable]).groupby(cells[usable]).agg(["mean", "size"])
        keys, steps = np.divmod(logs.index.to_numpy(), span)
        self._means, self._sizes, self._steps = logs["mean"].to_numpy(), logs["size"].to_numpy(), steps + first
        self._keys, self._series = np.unique(keys, return_inverse=True)
        self._parameter = self._keys % len(measurements.parameters)
        self._amounts = [_amounts(parameter) for parameter in measurements.parameters]
        self._screened = self._screen()

    def _screen(self) -> list[int]:
        """The series that are worth searching. The usual change from one period to the next measures their noise."""
        jumps = known_steps.largest_jumps(self._means, self._series, len(self._keys))
        noise = pd.Series(self._means).diff().abs().groupby(self._series).median().to_numpy()
        could_step = np.zeros(len(self._keys), bool)
        for parameter, amounts in enumerate(self._amounts):
            own = self._parameter == parameter
            for amount, clarity in amounts.items():
                could_step |= own & (jumps >= _SCREEN * amount) & (amount >= _SCREEN * clarity * noise)
        return np.flatnonzero(could_step).tolist()

    def shifts_of_one_station(self) -> dict[int, Shift]:
        """By series: the shift that it shows by itself."""
        shifts = {}
        for series in self._screened:
            own = self._periods_of(series)
            shift = self._find(self._means[own], self._steps[own], self._amounts[self._parameter[series]])
            if shift and not _is_only_roughly(self._means[own], shift):
                shifts[series] = shift
        return shifts

    def shifts_of_all_stations(self) -> dict[int, Shift]:
        """By series: the shift that its parameter's median over the stations shows, if the series shares it.

        A laboratory changes its unit for all stations at once, and their median has less noise than any one.
        """
        means = pd.Series(self._means)
        centred = means - means.groupby(self._series).transform("median")
        medians = centred.groupby([self._parameter[self._series], self._steps]).median()
        shifts = {}
        for parameter in np.flatnonzero(np.bincount(self._parameter) >= _LEAST_STATIONS).tolist():
            steps = medians[parameter].index.to_numpy()
            found = self._find(medians[parameter].to_numpy(), steps, dict.fromkeys(self._amounts[parameter], _CLEAR))
            if found is None:
                continue
            for series in np.flatnonzero(self._parameter == parameter).tolist():
                own = self._periods_of(series)
                shifted = np.isin(self._steps[own], steps[found.first : found.stop])
                if known_steps.shares_shift(self._means[own], shifted, found.amount):
                    shifts[series] = Shift.of(shifted, found.amount)
        return shifts

    def jumps_in_readings(self) -> dict[int, Span]:
        """By series: a lasting jump from one reading to the next. It shows a step that floods hide in the means."""
        spans = {}
        for series in self._screened:
            if np.median(self._sizes[self._periods_of(series)]) < _CONTINUOUS:
                continue
            times, logs = self._logs_of(series)
            amounts = np.log(unit_factors(self._measurements.parameters[self._parameter[series]]))
            if shift := known_steps.find_jump(logs, decimal_years(times), amounts):
                spans[series] = times[shift.first], np.append(times, _NEVER)[shift.stop], math.exp(shift.amount)
        return spans

    def stretches_in_fahrenheit(self) -> dict[int, Span]:
        """By series of temperatures in °C: a lasting run that only °F explains, where the rest has none."""
        parameters, spans = self._measurements.parameters, {}
        in_celsius = np.array([one.kind == "temperature" and one.likely()[1] == _HOTTEST for one in parameters])
        too_hot = np.bincount(self._series, self._means > math.log(_HOTTEST)) >= LEAST_PERIODS
        for series in np.flatnonzero(in_celsius[self._parameter] & too_hot).tolist():
            times, logs = self._logs_of(series)
            hot, cold = times[logs > math.log(_HOTTEST)], times[logs < math.log(_FREEZING)]
            if len(cold) and not ((cold >= hot[0]) & (cold <= hot[-1])).any():
                first = times[times > cold[cold < hot[0]].max(initial=times[0] - 1)][0]
                spans[series] = first, cold[cold > hot[-1]].min(initial=_NEVER), FAHRENHEIT
        return spans

    def span_of(self, series: int, shift: Shift) -> Span:
        """The times of a shift that was found in the periods."""
        ends = shift.stop < len(self._means[self._periods_of(series)])
        stop = self._edge(series, shift.stop, -shift.amount) if ends else _NEVER
        return self._edge(series, shift.first, shift.amount), stop, math.exp(shift.amount)

    def is_stuck(self, series: int, span: Span) -> bool:
        """Whether the stretch is a sensor that repeats one reading. In another unit it would still have moved."""
        if np.median(self._sizes[self._periods_of(series)]) < _CONTINUOUS:
            return False
        times, logs = self._logs_of(series)
        shifted = (times >= span[0]) & (times < span[1])
        inside, outside = (np.unique(own, return_counts=True)[1] for own in (logs[shifted], logs[~shifted]))
        return bool(inside.max(initial=0) > _STUCK * inside.sum() and 2 * outside.max(initial=0) < outside.sum())

    def is_a_limit(self, series: int, span: Span) -> bool:
        """Whether the higher side rests on a reporting limit that is written with no sign, and that the other lacks."""
        factor = span[2]
        if factor == FAHRENHEIT or max(factor, 1 / factor) >= _CERTAIN_FACTOR:
            return False
        times, logs = self._logs_of(series)
        shifted = (times >= span[0]) & (times < span[1])
        inside, outside = np.exp(logs[shifted]), np.exp(logs[~shifted])
        if factor > 1:
            return _rests_on_own_value(inside, outside * factor)
        return _rests_on_own_value(outside, inside / factor)

    def step(self, series: int, span: Span) -> UnitStep:
        measurements, (rows, times) = self._measurements, self._results_of(series)
        shifted, factor = (times >= span[0]) & (times < span[1]), span[2]
        if factor != FAHRENHEIT and self._is_rest_wrong(series, span, shifted.mean()):
            shifted, factor = ~shifted, 1 / factor
        station, parameter = divmod(int(self._keys[series]), len(measurements.parameters))
        first, last = times[shifted][[0, -1]].astype("M8[D]").tolist()
        ids = measurements.results.index.to_numpy()[rows]
        first_after = int(ids[np.searchsorted(times, span[0])])
        names = measurements.stations[station], measurements.parameters[parameter].name
        return UnitStep(*names, first, last, factor, ids[shifted], ids[~shifted], first_after)

    def _find(self, means: np.ndarray, steps: np.ndarray, amounts: dict[float, float]) -> Shift | None:
        if not amounts or len(means) < 2 * LEAST_PERIODS:
            return None
        years = decimal_years(period_dates(steps, self._period))
        return known_steps.find_shift(means, years, amounts)

    def _periods_of(self, series: int) -> slice:
        return slice(*np.searchsorted(self._series, [series, series + 1]))

    @cached_property
    def _by_key(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(self._key_of_result, kind="stable")
        return order, self._key_of_result[order]

    def _results_of(self, series: int) -> tuple[np.ndarray, np.ndarray]:
        """The positions and times of all its results, in order of time."""
        order, keys = self._by_key
        rows = order[slice(*np.searchsorted(keys, [self._keys[series], self._keys[series] + 1]))]
        times = self._measurements.samples["time"].to_numpy()[self._measurements.results["sample"].to_numpy()[rows]]
        in_time = np.argsort(times, kind="stable")
        return rows[in_time], times[in_time]

    def _logs_of(self, series: int) -> tuple[np.ndarray, np.ndarray]:
        """The times and logarithms of its detected values."""
        rows, times = self._results_of(series)
        usable = self._usable[rows]
        return times[usable], np.log(self._measurements.results["value"].to_numpy()[rows[usable]])

    def _edge(self, series: int, edge: int, amount: float) -> np.datetime64:
        """The time of the first result after a step, which lies in one of the two periods beside `edge`."""
        own, (times, logs) = self._periods_of(series), self._logs_of(series)
        around = np.isin(period_steps(times, self._period), self._steps[own][edge - 1 : edge + 1])
        before = float(np.median(self._means[own][max(edge - LEAST_PERIODS, 0) : edge]))
        return times[around][known_steps.exact_edge(logs[around], before, amount)]

    def _is_rest_wrong(self, series: int, span: Span, share: float) -> bool:
        """Whether the record's start is the doubtful part. As a rule the file's unit is that of its first results."""
        times, logs = self._logs_of(series)
        level, amount = float(np.median(logs[times < span[0]])), math.log(span[2])
        parameter = self._measurements.parameters[self._parameter[series]]
        low, high = parameter.likely()
        likely = [bool(low <= value <= high) for value in np.exp([level, level + amount])]
        if likely[0] != likely[1]:
            return likely[1]
        elsewhere = (self._parameter[self._series] == self._parameter[series]) & (self._series != series)
        if elsewhere.any() and not parameter.is_context and abs(amount) >= math.log(_CERTAIN_FACTOR):
            usual = np.median(self._means[elsewhere])
            return bool(abs(level + amount - usual) < abs(level - usual))
        return share > 0.75
