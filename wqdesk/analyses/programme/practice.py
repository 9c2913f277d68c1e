"""Today's programme, read from the last two years and the set-up: its visits, its series, its costs and its rules."""

from dataclasses import dataclass, replace

import numpy as np

from wqdesk.analyses.programme import reasons
from wqdesk.analyses.programme.stakes import Stakes, stakes_of
from wqdesk.data.costs import RECENT_MONTHS, sampling_costs
from wqdesk.data.coverage import coverage_of
from wqdesk.data.gauged import gauged_series
from wqdesk.data.parameters import has_true_zero
from wqdesk.data.project_data import ProjectData
from wqdesk.data.rounds import rounds_of
from wqdesk.engine.filling.constants import CONSTANTS
from wqdesk.engine.filling.record import Record, Status
from wqdesk.engine.programme.calendars import Costs, Rules, Visit, by_quarter, days_a_month, visits_needed
from wqdesk.errors import InputError
from wqdesk.language import Reason, tr
from wqdesk.models.fill_support import seen_months

_POSSIBLE_MONTHS = 60
"""A station can be visited in any calendar month that it was within this many."""
_FULLER = 1.1
"""Months differ if the fullest has this many times the series of the emptiest."""


@dataclass(frozen=True, eq=False)
class Practice:
    calendar: np.ndarray
    needed: np.ndarray
    """Stations × parameters: the least visit that measures each series that is still sampled."""
    judged: np.ndarray
    """The same, without the series that the set-up keeps out of verdicts."""
    taken: np.ndarray
    """The same for every series, with context and those that have stopped."""
    due: np.ndarray
    """Months × stations × parameters: every month, or the usual ones of a series that is in only some samples."""
    gauged: np.ndarray
    """The series that are recorded without a visit."""
    costs: Costs
    has_costs: bool
    rules: Rules
    notes: tuple[Reason, ...]
    true_zero: np.ndarray
    """By parameter: whether its errors can be shares of its values."""
    seen: np.ndarray
    """Months × stations × parameters: the calendar months that each series' record has seen."""
    modelled: np.ndarray
    """The judged series that can be estimated."""
    stakes: Stakes
    round_names: tuple[str, ...]
    day_cost: float
    analyses: np.ndarray
    """Stations × parameters: what each adds to the cost of a month in which it is analysed."""
    by_standard: np.ndarray
    """By station: whether its least samples are its standard's."""
    visits_a_month: np.ndarray

    @property
    def seasonal(self) -> np.ndarray:
        """The modelled series that were never sampled in some season, and so have no annual mean."""
        return self.modelled & ~self.seen.all(axis=0)

    @property
    def fuller_months(self) -> np.ndarray:
        """Mark those in which clearly more series are due."""
        counts = self.due[:, self.needed > Visit.NONE].sum(axis=1)
        return np.asarray((counts > (counts.min() + counts.max()) / 2) & (counts.max() >= _FULLER * counts.min()))

    @property
    def only_seasonal(self) -> bool:
        return bool(self.seasonal.any() and (self.seasonal == self.modelled).all())

    @property
    def typical_parameter(self) -> int | None:
        """The one in whose unit a typical error is given, where none has a true zero. Otherwise it is a share."""
        counts = self.modelled.sum(axis=0)
        return int(counts.argmax()) if counts.any() and not counts[self.true_zero].any() else None

    def typical(self, amounts: np.ndarray, means: np.ndarray) -> float:
        """The median of the series' amounts, each as a share of its mean or in the unit of `typical_parameter`."""
        if self.typical_parameter is None:
            amounts = (amounts / np.where(means != 0, np.abs(means), np.nan))[:, self.true_zero]
        else:
            amounts = amounts[:, self.typical_parameter]
        known = amounts[np.isfinite(amounts)]
        return float(np.median(known)) if len(known) else np.nan

    @property
    def rules_for_classes(self) -> Rules:
        """The rules, with at least one sample at each open station that has a limit and a weight."""
        stations = [series[0] for series in self.stakes.limited if self.stakes.weights[series]]
        has_class = np.isin(np.arange(len(self.calendar)), stations) & self.calendar.any(axis=1)
        return replace(self.rules, least_samples=np.maximum(self.rules.least_samples, has_class))

    @property
    def cost(self) -> float:
        return self.costs.total(self.calendar)


def by_month(data: ProjectData) -> ProjectData:
    """The data paired by month, as a calendar is, however the project pairs its stations."""
    return data if data.pairing.period == "month" else replace(data, pairing=replace(data.pairing, period="month"))


def sampled_parameters(data: ProjectData) -> np.ndarray:
    """Mark those that a visit is made for: all but context."""
    sampled = np.array([setup.role != "context" for setup in data.parameter_setups])
    if not sampled.any():
        raise InputError(tr("Every parameter is context, such as flow, so there are no samples to plan."))
    return sampled


def _pinned(least: np.ndarray, due: np.ndarray) -> np.ndarray:
    """The calendar that gives each series its `least` samples among the months in which it is due."""
    calendar = np.full((len(least), len(due)), Visit.NONE)
    for station, parameter in np.argwhere(least * due.any(axis=0)):
        months = np.flatnonzero(due[:, station, parameter])
        count = min(least[station, parameter], len(months))
        calendar[station, months[np.arange(count) * len(months) // count]] = Visit.FULL
    return calendar


def practice_of(data: ProjectData, record: Record) -> Practice:
    """Today's programme. `record` is monthly, and ends with the last visit."""
    setups, codes, today = data.parameter_setups, np.array(data.panel.stations, object), sampling_costs(data)
    results = ~np.isnan(record.values) & sampled_parameters(data)
    calendar, active = np.where(today.months, Visit.FULL, Visit.NONE), today.months.sum(axis=1) > 0
    in_field = np.array([setup.role != "laboratory" for setup in setups])
    needed = visits_needed(results[-RECENT_MONTHS:].any(axis=0), in_field)
    judged = np.where([setup.judged is not False for setup in setups], needed, Visit.NONE)
    taken = visits_needed(np.ones(needed.shape, bool), in_field)
    # A free field reading is taken at every visit, however often it was missed.
    due = today.due | ~today.due.any(axis=0) | (in_field & (today.analyses == 0))

    rounds, round_names = rounds_of(data)
    day_costs = today.day * days_a_month(rounds, today.visits_a_month)
    costs = Costs.of(today.visit, today.analyses * due, day_costs, taken, rounds)
    stakes, notes = stakes_of(data, judged > Visit.NONE), list(today.notes)
    has_costs = costs.total(calendar) > 0
    if not has_costs:
        costs = Costs.of(np.ones(len(codes)), today.analyses, 0.0, taken, rounds)
        notes.append(reasons.NO_COSTS)
    if stopped := codes[~active & results.any(axis=(0, 2))].tolist():
        notes.append(reasons.stopped(stations=stopped))
    if several := codes[active & (today.visits_a_month > 1)].tolist():
        notes.append(reasons.several_a_month(stations=several))
    occasional = ~due.all(axis=0) & (needed > Visit.NONE)
    if names := [data.panel.parameters[at].name for at in np.flatnonzero(occasional.any(axis=0))]:
        notes.append(reasons.occasional(parameters=names))
    lately = slice(-_POSSIBLE_MONTHS, None)
    possible = coverage_of(results[lately].any(axis=2), record.dates[lately]).months > 0
    stations = [data.stations[code] for code in codes]
    is_untyped = np.array(["least_visits" not in data.setup.stations.get(code, {}) for code in codes])
    least_months = stakes.least_months(today.visits_a_month) * is_untyped[:, None]
    by_standard = np.minimum(least_months.max(axis=1), today.months.sum(axis=1))
    quarterly = stakes.quarterly & is_untyped & by_quarter(possible & (calendar == Visit.FULL)).all(axis=1)
    least = np.maximum([station.least_visits for station in stations], by_standard)
    rules = Rules.of(least * active, active & [station.must_stay_open for station in stations], rounds)
    rules = replace(rules, lowest=_pinned(least_months * occasional, due & today.months.T[:, :, None]))
    # A month in which a station is never visited may be frozen or dry.
    possible |= (possible.sum(axis=1) < rules.least_samples)[:, None]
    return Practice(
        calendar,
        needed,
        judged,
        taken,
        due,
        gauged_series(data.measurements) | np.array([setup.stays for setup in setups]),
        replace(costs, prices=costs.prices * today.visits_a_month[:, None, None]),
        has_costs,
        replace(rules, highest=np.where(possible & active[:, None], Visit.FULL, Visit.NONE), quarterly=quarterly),
        tuple(notes),
        np.array([has_true_zero(one, record.values[:, :, at]) for at, one in enumerate(data.panel.parameters)]),
        seen_months(~np.isnan(record.values), record.dates),
        (record.statuses(CONSTANTS) == Status.ESTIMATED) & (judged > Visit.NONE),
        stakes,
        round_names,
        today.day,
        today.analyses * today.visits_a_month[:, None],
        by_standard > 0,
        today.visits_a_month,
    )
