"""The ways to meet a budget, each as a calendar, and the error that the model expects of them."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from wqdesk.analyses.programme import reasons
from wqdesk.analyses.programme.practice import Practice
from wqdesk.analyses.programme.results import CLOSE, DESIGNED, FIELD_ONLY, LESS_OFTEN, ROTATION, ROUNDS, CurvePoint
from wqdesk.engine.filling.fill import Filled
from wqdesk.engine.filling.pulse import Pulse, Pulsing
from wqdesk.engine.filling.record import MONTHS, Status
from wqdesk.engine.programme.calendars import Rules, Visit, affordable, first_of_the_year, measured_by
from wqdesk.engine.programme.design import adjusted, design, least_cost, reduced_stations
from wqdesk.engine.programme.even import in_the_same_months, rotated, rounds_rotated
from wqdesk.engine.programme.expected_error import error_model
from wqdesk.engine.programme.pooling import pooled
from wqdesk.language import Reason
from wqdesk.models.fill_support import seen_months
from wqdesk.runtime.progress import Progress, no_progress

_TYPED_TO = 0.0005
_EVEN = {ROTATION: rotated, ROUNDS: rounds_rotated, LESS_OFTEN: in_the_same_months}
_CURVE_SHARES = (1 / 4, 1 / 3, 1 / 2, 2 / 3, 5 / 6)
_QUIET_WEIGHT = 0.1


def exact_share(share: float) -> float:
    """33.3% means a third, and must not lose a visit to rounding."""
    simple = float(Fraction(share).limit_denominator(MONTHS))
    return simple if abs(simple - share) < _TYPED_TO else share


class Planner:
    """Chooses calendars from one stretch of the record: the training years, or all of it."""

    def __init__(self, filled: Filled, practice: Practice, fewer_analyses: bool = False) -> None:
        record, stakes = filled.record, practice.stakes
        self.practice, self.quiet = practice, stakes.quiet(record)
        self.yearly = self.quiet & fewer_analyses
        """The series that are analysed only in their first sample of the year."""
        self._yearly_costs = practice.analyses * self.yearly
        prices = practice.costs.prices.copy()
        prices[..., Visit.FULL] -= (self._yearly_costs * practice.due).sum(axis=2).T
        self.costs = replace(practice.costs, prices=prices)

        importance = stakes.importance(record) * ~self.yearly
        # Nothing can be estimated of a series that is never detected, and little is lost.
        importance[self.quiet & (filled.statuses != Status.ESTIMATED)] *= _QUIET_WEIGHT
        seen = seen_months(filled.measured, record.dates)
        model = error_model(filled, practice.judged, seen, importance, practice.due)
        recent = slice(-filled.constants.recent_periods, None)
        values = np.ma.masked_array(filled.completed.value[recent], ~seen[record.months[recent]])
        self._typical_variation = practice.typical(model.deviations, values.mean(axis=0).filled(np.nan))
        self.model = pooled(model)
        self._found: dict[tuple[str, float], np.ndarray | Reason] = {}

    def share_of(self, calendar: np.ndarray) -> float:
        """A calendar's cost, as a share of today's."""
        yearly = self._yearly_costs[self._first_samples(calendar).any(axis=0)].sum()
        return float(self.costs.total(calendar) + yearly) / self.practice.cost

    def budget(self, share: float) -> float:
        """What a share of today's cost leaves after the yearly analyses."""
        return float(share * self.practice.cost - self._yearly_costs.sum())

    def measured(self, calendar: np.ndarray) -> np.ndarray:
        """12 × stations × parameters: what is recorded if the calendar is followed."""
        # A past visit keeps what it measured, whichever months were usual then.
        visited = np.where(self.yearly, self._first_samples(calendar), measured_by(calendar, self.practice.taken))
        return np.asarray(visited | self.practice.gauged)

    def _first_samples(self, calendar: np.ndarray) -> np.ndarray:
        return first_of_the_year(measured_by(calendar, self.practice.taken, self.practice.due))

    def remember(self, option: str, share: float, calendar: np.ndarray | Reason) -> None:
        """Keep a calendar that a copy of this planner found in a helper process."""
        self._found[option, share] = calendar

    def curve(self, option: str, progress: Progress) -> list[CurvePoint]:
        """The option's expected error at several budgets."""
        pulse = Pulsing(progress).pulse
        calendars = [self.quick_calendar(option, share, pulse) for share in _CURVE_SHARES]
        found = [one for one in calendars if isinstance(one, np.ndarray)]
        points = [CurvePoint(option, self.share_of(one), self.expected_error(one, pulse)) for one in found]
        return list(dict.fromkeys(points))

    def expected_error(self, calendar: np.ndarray, pulse: Pulse) -> float:
        """The error in the annual mean of a series with the typical deviation, as `Practice.typical` gives it."""
        return self.model.with_pulse(pulse).overall(calendar) * self._typical_variation

    def calendar(self, option: str, share: float, progress: Progress = no_progress) -> np.ndarray | Reason:
        """The option's calendar for this share of today's cost, or why it has none."""
        if (option, share) not in self._found:
            self._found[option, share] = self._search(option, self.budget(share), progress)
        return self._found[option, share]

    def quick_calendar(self, option: str, share: float, pulse: Pulse) -> np.ndarray | Reason:
        """The same, but a design is only adjusted from an even calendar, which is quick enough for a slider."""
        if option != DESIGNED or (option, share) in self._found:
            return self.calendar(option, share, lambda done: pulse())
        model = self.model.with_pulse(pulse)
        even = [self.calendar(key, share) for key in (ROTATION, ROUNDS, LESS_OFTEN)]
        rules = self._rules(option, self.budget(share))
        starts = [one for one in even if isinstance(one, np.ndarray)] or [rules.lowest]
        start = min(starts, key=model.overall)
        found = adjusted(model, self.costs, rules, self.budget(share), start)
        return found.calendar if found and found.calendar.any() else reasons.OVER_BUDGET

    def _rules(self, option: str, budget: float) -> Rules:
        """The samples that a class needs are kept if the budget allows. Closing a station gives its class up."""
        for rules in self.practice.rules_for_classes, self.practice.rules:
            if option not in (CLOSE, FIELD_ONLY) and affordable(least_cost(self.costs, rules), budget):
                return rules
        return self.practice.rules.without_quarters()

    def _search(self, option: str, budget: float, progress: Progress) -> np.ndarray | Reason:
        today, costs, rules = self.practice.calendar, self.costs, self._rules(option, budget)
        progress(0)
        if option in _EVEN:
            even = _EVEN[option](today, costs, rules, budget, self.practice.fuller_months)
            return reasons.OVER_BUDGET if even is None else even
        if option == FIELD_ONLY and not self._field_readings_save():
            return reasons.NO_FIELD_SAVING
        if option == DESIGNED:
            found = design(self.model, costs, rules, budget, progress)
        else:
            cut_to = Visit.NONE if option == CLOSE else Visit.FIELD
            model = self.model.with_pulse(lambda: progress(0))
            found = reduced_stations(model, costs, rules, budget, rules.applied_to(today), cut_to)
        if found is None:
            return reasons.OVER_BUDGET
        return found.calendar if (found.calendar == Visit.FULL).any() else reasons.NOTHING_LEFT

    def _field_readings_save(self) -> bool:
        prices = self.costs.prices
        has_readings = (self.practice.needed == Visit.FIELD).any(axis=1)
        return bool((has_readings & (prices[..., Visit.FIELD] < prices[..., Visit.FULL]).any(axis=1)).any())
