"""Storms and spills in new results: unusual values that neighbouring stations, or the rest of a visit, share.

A slip of the pen or of a unit touches one value or one column. An event leaves other traces.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wqdesk.data.coverage import coverage_of
from wqdesk.data.panel import PERIOD_SECONDS, Panel, Series
from wqdesk.data.parameters import Parameter
from wqdesk.data.plausibility import at_most, implausible
from wqdesk.data.project_data import ProjectData
from wqdesk.data.unit_steps.step import unit_factors
from wqdesk.engine.events import LEAST_VALUES, carried_departure, learn_usual, likeness
from wqdesk.engine.preparation.gaps import column_medians
from wqdesk.runtime.progress import Progress

_RAISED, _UNUSUAL, _STRIKING = 1.0, 2.5, 4.0
"""In standard deviations from the series' usual level for the season."""
_LEAST_DEVIATION = np.log(2) / _UNUSUAL
"""On the logarithmic scale, so that a value must double or halve to be unusual."""
_LEAST_CHANGES = 3
"""An event moves a reading such as pH by this many times the least change that matters."""
_OFFSET = 0.1
"""The share of a series' median that is added before its logarithm is taken, for the sake of zeros."""
_SUPPORT = 1 / 3
"""A witness is unusual too, and departs by at least this share of the value's own score, or strikingly."""
_PARAMETERS_PER_WITNESS = 15
"""Of many parameters some are unusual by chance, so a visit needs one more witness for each so many."""
_UNIT_FACTOR = 300.0
"""A value this many times its usual level is nearer to a unit's 1,000 than to anything a river does."""
_MISSING_CODES = (999, 999.9, 9999, 99999, 999999)
_ALIKE = 0.4
"""The correlation that makes two stations neighbours by their records alone."""
_LEAST_LIKENESS = 0.2
_FALLBACK_NEIGHBOURS = 4
_WIDESPREAD = 1 / 3
"""The share of the other stations, and two at least, that bear a value out wherever they are."""
_NEAR_KM = 5.0
"""In a straight line, where the river's course is not known."""
_RESULTS_PER_CHANCE = 100
"""Of many results some are striking by chance, so an event that breaks no limit needs one more for each so many."""
_RARITY = 0.9
"""An event is larger than the largest cluster of striking results in this share of the record's own periods."""
_LEAST_IN_OTHER_UNIT = 3
_MOSTLY = 0.85
_MOVED_ALONG = 1.5
"""In standard deviations, at the median station."""
_SLIPPED_POINT = 10.0
_MOST_PERIODS_LEARNED = 600


@dataclass(frozen=True)
class UnusualValue:
    station: str
    parameter: Parameter
    value: float
    """The period's mean. Where it is censored, the least extreme that it can be."""
    usual: float


@dataclass(frozen=True)
class Event:
    step: int
    values: tuple[UnusualValue, ...]
    """Those that breach a limit first, and then the most unusual."""
    river: str
    """Empty unless all its stations are on one river with a name."""
    unvisited: tuple[str, ...]
    """Its stations' neighbours that have no result for its leading parameter, the likeliest to share it first."""

    @property
    def stations(self) -> list[str]:
        return list(dict.fromkeys(one.station for one in self.values))


class Carried(NamedTuple):
    """What an event nearby implies for one series in one period."""

    value: float
    lower: float
    upper: float
    is_rise: bool
    neighbours: int
    """How many measured the parameter, struck or not."""
    stations: list[str]
    """Where it was measured."""


def on_one_river(data: ProjectData, panel: Panel) -> np.ndarray:
    """Stations × stations: whether the river network, or else the river's name or a short distance, joins them."""
    rivers = np.array([data.river_of.get(code, "") for code in panel.stations])
    joined = (rivers == rivers[:, None]) & (rivers != "")
    if network := data.named_network:
        km = network.km_between(panel.stations)
        joined |= ~np.isnan(km) if network.kind == "river" else km <= _NEAR_KM
    return np.asarray(joined)


class Departures:
    """How far each result after `last_known` lies from its usual level. Arrays are periods × stations × parameters.

    A period is compared with the record up to `last_known` or up to its own year, so no later result changes it.
    """

    def __init__(
        self, panel: Panel, last_known: int, joined: np.ndarray, rivers: Mapping[str, str], progress: Progress
    ) -> None:
        self._first = int(np.searchsorted(panel.steps, last_known, "right"))
        self._whole, self._joined, self._rivers = panel, joined, rivers
        self.panel = panel.rows(slice(self._first, None))
        known = panel.values[: self._first]
        self._is_even = np.array([one.facts.spread == "even" for one in panel.parameters]) | (known < 0).any((0, 1))
        self._least_changes = np.array([one.least_change() for one in panel.parameters])
        self._offset = np.full(panel.values.shape[1:], np.nan)
        if len(known):
            self._offset = _OFFSET * column_medians(np.where(known > 0, known, np.nan))

        self._level, self._deviation = np.full((2, *self.panel.values.shape), np.nan)
        self._seen = np.zeros(self._level.shape, bool)
        self._likeness = np.zeros(joined.shape)
        self._commonplace = np.zeros(len(self.panel.steps))
        """By period: how many striking results one station and its neighbours often have together."""
        years = self.panel.dates.astype("M8[Y]")
        for start in np.unique(years, return_index=True)[1].tolist() if self._first else ():
            progress(0)
            self._learn(start, years == years[start])
        # A censored result departs only as far as its bounds prove.
        self._departure = np.clip(0, *(self._scaled(end) - self._level for end in self.panel.bounds))
        self.factors = self._moved_by_a_factor()
        """Periods × parameters: the unit's factor by which all of a parameter's results seem to have moved, or 1."""
        self._in_other_unit = (self.factors != 1)[:, None] & self.panel.bounds.exact & ~np.isnan(self._departure)
        self._scores = np.where(self._like_slips() | self._in_other_unit, np.nan, self._departure / self._deviation)
        self.shared = np.zeros(self._scores.shape, bool)
        """Marks the unusual values that others bear out."""
        for row in np.flatnonzero((np.abs(self._scores) >= _UNUSUAL).sum(axis=(1, 2)) > 1):
            progress(0)
            self.shared[row] = self._shared_among(self._scores[row])

    def events(self, steps: np.ndarray, breached: Collection[tuple[int, str, str]]) -> list[Event]:
        """The events in these periods that make the water strikingly worse. The latest first, and then the largest.

        `breached` holds the period, the station and the parameter's name of each breach of a limit.
        """
        panel, found = self.panel, []
        for row in np.flatnonzero(np.isin(panel.steps, steps) & self.shared.any(axis=(1, 2)))[::-1].tolist():
            scores, step = self._scores[row], int(panel.steps[row])
            matters = ~self._is_even | (np.abs(self._departure[row]) >= _LEAST_CHANGES * self._least_changes)
            sizes = np.where(self.shared[row] & self._seen[row] & matters & self._is_worse(scores), np.abs(scores), 0)
            beyond = np.zeros(sizes.shape, bool)
            for station, at in np.argwhere(sizes).tolist():
                beyond[station, at] = (step, panel.stations[station], panel.parameters[at].name) in breached
            enough = 2 + np.isfinite(scores).sum() // _RESULTS_PER_CHANCE
            groups = [np.where(group[:, None], sizes, 0) for group in self._groups(sizes.max(axis=1) >= _STRIKING)]
            for own in sorted(groups, key=lambda own: (not own[beyond].any(), -own.sum())):
                striking = own >= _STRIKING
                if striking.sum() > self._commonplace[row] and (striking.sum() >= enough or striking[beyond].sum() > 1):
                    found.append(self._event(row, own, beyond))
        return found

    def implausible(self, last_step: int) -> np.ndarray:
        """Mark the results after `last_step` that look like slips, and that nothing bears out."""
        past, panel = self._whole.rows(self._whole.steps <= last_step), self.panel
        wrong = np.zeros(panel.values.shape, bool)
        if not len(past.steps):
            return wrong
        lowest, highest = np.fmin.reduce(past.values), np.fmax.reduce(at_most(past))
        known = (~np.isnan(past.values)).sum(axis=0) >= LEAST_VALUES
        measured = np.where(panel.bounds.exact & known, panel.values, np.nan)
        for at, parameter in enumerate(panel.parameters):
            wrong[:, :, at] = implausible(measured[:, :, at], lowest[:, at], highest[:, at], parameter)
        return np.asarray(((wrong & ~self.shared) | self._in_other_unit) & (panel.steps > last_step)[:, None, None])

    def carried(self, series: Series, hidden: np.ndarray) -> Iterator[tuple[int, Carried]]:
        """Each period in which neighbours share an unusual value of this series' parameter, with what that implies.

        The station's own results are not used, nor the series marked in `hidden`, which is stations × parameters.
        """
        station, parameter = series
        stirred = self._stirred & (self._scores[:, :, parameter] * self._witness_sides[parameter] >= _RAISED)
        suspected = (self.shared[:, :, parameter] | stirred) & self._neighbours[station]
        for row in np.flatnonzero(suspected.any(axis=1)).tolist():
            scores = np.where(hidden, np.nan, self._scores[row])
            scores[station] = np.nan
            measured = self._neighbours[station] & ~np.isnan(scores[:, parameter])
            struck = measured & (self._shared_among(scores, parameter)[:, parameter] | stirred[row])
            if struck.any() and not np.isnan(self._level[row, *series]):
                departures, weights = self._departure[row, measured, parameter], self._weights[station, measured]
                is_logarithmic = not self._is_even[parameter]
                own = carried_departure(departures, weights, self._deviation[row, *series], is_logarithmic)
                ends = np.clip(
                    self._unscaled(self._level[row, *series] + own, series),
                    *self.panel.parameters[parameter].possible(),
                )
                names = [self.panel.stations[at] for at in np.flatnonzero(struck)]
                is_rise = bool(self._departure[row, struck, parameter].sum() > 0)
                yield (
                    int(self.panel.steps[row]),
                    Carried(ends[0], ends[1], ends[2], is_rise, len(weights), names),
                )

    def _learn(self, start: int, rows: np.ndarray) -> None:
        end = self._first + start
        past = self._whole.rows(np.unique(np.linspace(0, end - 1, _MOST_PERIODS_LEARNED).round().astype(int)))
        # A non-detect counts as its limit, so that a rise above it is at least as large as it is said to be.
        values = at_most(past)
        least = np.where(self._is_even, np.maximum(self._least_changes / 2, 1e-9), _LEAST_DEVIATION)
        history, shape = self._scaled(values).reshape(len(values), -1), (-1, *values.shape[1:])
        usual = learn_usual(history, past.years, np.tile(least, len(past.stations)))
        self._level[rows] = usual.level(self.panel.years[rows]).reshape(shape)
        self._deviation[rows] = usual.deviation.reshape(shape)
        self._seen[rows] = (
            coverage_of(~np.isnan(history), past.dates).seen_months.T[self.panel.months[rows]].reshape(shape)
        )
        if start == 0:
            self._likeness = likeness(usual.scores.reshape(shape))
        scores = ((history - usual.level(past.years)) / usual.deviation).reshape(shape)
        striking = ((np.abs(scores) >= _STRIKING) & self._is_worse(scores)).sum(axis=2)
        largest = (striking + striking @ self._neighbours).max(axis=1)
        # A programme that skips visits finds less of any event.
        usual_count = max(np.median(np.isfinite(scores).sum(axis=(1, 2))), 1)
        share = np.minimum(np.isfinite(self.panel.values[rows]).sum(axis=(1, 2)) / usual_count, 1)
        self._commonplace[rows] = share * np.quantile(largest, _RARITY)

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        return np.where(self._is_even, values, np.log(np.maximum(values, 0) + self._offset))

    def _unscaled(self, scaled: np.ndarray, series: Series) -> np.ndarray:
        return scaled if self._is_even[series[1]] else np.maximum(np.exp(scaled) - self._offset[series], 0)

    def _of_kind(self, *kinds: str) -> np.ndarray:
        return np.array([one.kind in kinds for one in self.panel.parameters])

    def _moved_by_a_factor(self) -> np.ndarray:
        """The factor of each parameter that has moved by a unit's at all stations, while no other has."""
        found = np.ones((len(self.panel.steps), len(self.panel.parameters)))
        if PERIOD_SECONDS[self.panel.period] < PERIOD_SECONDS["day"]:  # a storm passes through every factor
            return found
        departures = np.where(self.panel.bounds.exact, self._departure, np.nan)
        is_unusual, measured = np.abs(departures) >= _UNUSUAL * self._deviation, ~np.isnan(departures)
        for at, parameter in enumerate(self.panel.parameters):
            others = self.panel.quality & ~self._is_even & (np.arange(departures.shape[2]) != at)
            suspected = (measured[:, :, at].sum(axis=1) >= _LEAST_IN_OTHER_UNIT) & ~self._is_even[at]
            suspected &= 2 * is_unusual[:, :, at].sum(axis=1) > measured[:, :, at].sum(axis=1)
            for row in np.flatnonzero(suspected):
                stations = measured[row, :, at]
                factors = np.array([_SLIPPED_POINT, *unit_factors(parameter)])
                factors = np.concatenate([factors, 1 / factors])
                without_factor = self.panel.values[row, stations, at] / factors[:, None]
                scaled = np.log(np.maximum(without_factor, 0) + self._offset[stations, at])
                scores = (scaled - self._level[row, stations, at]) / self._deviation[row, stations, at]
                # Among many stations, and many parameters, some are unusual by chance.
                left = np.where(
                    (np.abs(scores) < _UNUSUAL).mean(axis=1) >= _MOSTLY, np.abs(scores.mean(axis=1)), np.inf
                )
                moved_too = is_unusual[row][stations][:, others].sum(axis=0).max(initial=0)
                is_alone = measured[row][:, others].any() and moved_too < max(2, _WIDESPREAD * stations.sum())
                # A thaw or a flood moves another parameter the same way at most stations, though perhaps less far.
                typical = column_medians(departures[row, stations] / self._deviation[row, stations])
                along = np.sign(typical[at]) * typical[others] >= max(_MOVED_ALONG, _SUPPORT * abs(typical[at]))
                if is_alone and not along.any() and left.min() < _RAISED:
                    found[row, at] = factors[left.argmin()]
        return found

    def _like_slips(self) -> np.ndarray:
        """Mark the values that have the form of a slip, which bear nothing out however many there are."""
        values, parameters = self.panel.values, self.panel.parameters
        ranges = [one.likely() if one.kind == "temperature" else one.possible() for one in parameters]
        least, most = np.transpose(ranges)
        found = (values < least) | (values > most) | np.isin(values, _MISSING_CODES)
        found |= (values == 0) & self._of_kind("ph", "conductivity")
        times = values / np.exp(np.where(self._is_even, np.nan, self._level))
        found |= (times < 1 / _UNIT_FACTOR) & (self._departure < 0) & ~self._of_kind("oxygen", "oxygen-saturation")
        # Bacteria and solids can rise a thousandfold, but then some other parameter of the visit rises too.
        huge = times > _UNIT_FACTOR
        stirred = (~huge & (self._departure >= _UNUSUAL * self._deviation)).any(axis=2, keepdims=True)
        is_flashy = np.array([one.facts.spread == "flashy" for one in parameters])
        return np.asarray(found | (huge & ~(is_flashy & stirred)))

    @cached_property
    def _neighbours(self) -> np.ndarray:
        """Stations × stations: mark the neighbours. One with no river and no close match has the likest."""
        others = ~np.eye(len(self._joined), dtype=bool)
        near = (self._joined | (self._likeness >= _ALIKE)) & others
        for station in np.flatnonzero(~near.any(axis=1) & ~self._joined.diagonal()):
            near[station, np.argsort(-self._likeness[station])[: _FALLBACK_NEIGHBOURS + 1]] = True
        return np.asarray((near | near.T) & others)

    @cached_property
    def _weights(self) -> np.ndarray:
        return np.asarray(self._neighbours * np.maximum(self._likeness, _LEAST_LIKENESS) ** 2)

    @cached_property
    def _witness_sides(self) -> np.ndarray:
        """By parameter, the way that an event moves it: oxygen down, and concentrations up."""
        falls = self._of_kind("oxygen", "oxygen-saturation")
        return np.where(falls, -1, np.where(self._is_even, 0, 1))

    @cached_property
    def _stirred(self) -> np.ndarray:
        """Periods × stations: the visits that found an event, in which even a modest rise is not chance."""
        return np.asarray((self._scores * self._witness_sides >= _STRIKING).sum(axis=2) > 1)

    def _shared_among(self, scores: np.ndarray, only: int | None = None) -> np.ndarray:
        """Mark the unusual among one period's scores, of stations × parameters, that others bear out."""
        shared, unusual = np.zeros(scores.shape, bool), np.abs(scores) >= _UNUSUAL
        if only is not None:
            unusual &= np.arange(scores.shape[1]) == only
        in_visit = np.where(self._of_kind("conductivity"), np.abs(scores), scores * self._witness_sides)
        wanted = 1 + (~np.isnan(scores)).sum(axis=1) // _PARAMETERS_PER_WITNESS
        for station, parameter in np.argwhere(unusual).tolist():
            score = scores[station, parameter]
            enough = min(max(_SUPPORT * abs(score), _UNUSUAL), _STRIKING)
            agrees = np.sign(score) * scores[:, parameter] >= enough
            is_widespread = agrees.sum() - 1 >= max(2, _WIDESPREAD * (np.isfinite(scores[:, parameter]).sum() - 1))
            elsewhere = is_widespread or agrees[self._neighbours[station]].any()
            in_same_visit = np.delete(in_visit[station], parameter) >= enough
            is_heat = self.panel.parameters[parameter].kind == "temperature"
            shared[station, parameter] = elsewhere or (in_same_visit.sum() >= wanted[station] and not is_heat)
        return shared

    def _is_worse(self, scores: np.ndarray) -> np.ndarray:
        """Mark the departures toward worse water. A flood's flow and a cold spell are weather, not pollution."""
        is_quality = self.panel.quality & ~self._of_kind("temperature")
        lower_is_worse = np.array([one.worse == "lower" for one in self.panel.parameters])
        return np.asarray(is_quality & (((scores < 0) == lower_is_worse) | self._of_kind("ph")))

    def _groups(self, struck: np.ndarray) -> Iterator[np.ndarray]:
        """Mark each set of these stations that are joined through neighbours."""
        left = struck.copy()
        while left.any():
            group = np.arange(len(left)) == left.argmax()
            while (more := left & ~group & self._neighbours[group].any(axis=0)).any():
                group |= more
            left &= ~group
            yield group

    def _event(self, row: int, sizes: np.ndarray, beyond: np.ndarray) -> Event:
        panel, level = self.panel, self._level[row]
        # Breaches lead, and then the parameter that departs most over all the stations, not one odd trace metal.
        by_parameter = sizes.sum(axis=0)
        cells = sorted(
            zip(*np.nonzero(sizes), strict=True), key=lambda at: (not beyond[at], -by_parameter[at[1]], -sizes[at])
        )
        values = []
        for cell in cells:
            usual = float(self._unscaled(level[cell], cell))
            value = float(np.clip(usual, *panel.bounds.at((row, *cell))))
            values.append(UnusualValue(panel.stations[cell[0]], panel.parameters[cell[1]], value, usual))
        rivers = {self._rivers.get(one.station, "") for one in values}
        pull = self._weights @ sizes.sum(axis=1) * np.isnan(panel.values[row, :, cells[0][1]])
        unvisited = tuple(panel.stations[at] for at in np.argsort(-pull, kind="stable") if pull[at] > 0)
        return Event(int(panel.steps[row]), tuple(values), rivers.pop() if len(rivers) == 1 else "", unvisited)
