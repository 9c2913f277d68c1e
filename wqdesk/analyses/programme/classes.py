"""Whether stations' classes would change, by their standard's own rules.

An estimate never counts in a class, so only kept samples do. A window of several years keeps what came before the test.
Those years may have been sampled less, which no calendar can mend: one that gives a class enough samples a year is not
held to the window's total.
"""

from dataclasses import replace
from datetime import date

import numpy as np

from wqdesk.analyses.assessment.status import assessed_rules
from wqdesk.data.censoring import Bounds
from wqdesk.data.grading.grades import Rule
from wqdesk.data.grading.judging import conditions_of
from wqdesk.data.grading.periods import grade_windows
from wqdesk.data.grading.record import Record
from wqdesk.data.grading.rules import graded_visits, has_limits
from wqdesk.data.project_data import ProjectData
from wqdesk.data.visits import Visits


class YearlyClasses:
    def __init__(self, data: ProjectData, test_from: date, is_open: np.ndarray) -> None:
        """Only the stations marked `is_open` count: one that has stopped has no class to lose."""
        self._full: np.ndarray | None = None
        self._rules = assessed_rules(data) if has_limits(data) else ()
        terms = [match.item.terms for rule in self._rules for match in rule.matches if match.used]
        if not terms:
            return
        visits = graded_visits(data)
        months = (visits.samples["time"].to_numpy().astype("M8[M]") - np.datetime64(test_from, "M")).astype(int)
        reach = max(one.years - (one.year_starts == 1) for one in terms)
        needed = months >= -12 * reach
        samples, bounds = visits.samples[needed].reset_index(drop=True), visits.bounds.at(needed)
        depths, held = (None if marks is None else marks[needed] for marks in (visits.depths, visits.held))
        self._visits = Visits(
            samples, visits.labels[needed], visits.parameters, visits.values[needed], bounds, depths, held
        )
        self._months, self._stations = months[needed], samples["station"].cat.codes.to_numpy()
        tested = samples.loc[(self._months >= 0) & is_open[self._stations], ["station", "time"]]
        years = tested.assign(time=tested["time"].to_numpy().astype("M8[Y]").astype("M8[s]"))
        self._years = years.drop_duplicates(ignore_index=True)
        self._reaches_back = (self._years["time"].dt.year < test_from.year + reach).to_numpy()
        self._full = self._grades(self._rules, bounds)

    def changed(self, kept: np.ndarray, enough: np.ndarray) -> tuple[int, int]:
        """The years with a class, and those in which it differs or is lost.

        `kept` marks the test years' cells, and `enough` the stations whose calendar has the samples that a class needs.
        """
        if self._full is None:
            return 0, 0
        # A gauge's readings may run on past the last visit.
        own = kept[np.clip(self._months, 0, len(kept) - 1), self._stations] | (self._months < 0)[:, None]
        bounds = Bounds(*(np.where(own, end, np.nan) for end in self._visits.bounds))
        thinned, graded = self._grades(self._rules, bounds), self._full >= 0
        excused = graded & (thinned != self._full) & self._reaches_back & enough[self._years["station"].cat.codes]
        if excused.any():
            thinned = np.where(excused, self._grades(tuple(map(_without_totals, self._rules)), bounds), thinned)
        return int(graded.sum()), int((graded & (thinned != self._full)).sum())

    def _grades(self, rules: tuple[Rule, ...], bounds: Bounds) -> np.ndarray:
        """A grade for each station and year, whatever is hidden."""
        visits = replace(self._visits, bounds=bounds)
        return grade_windows(rules, Record(visits, conditions_of(rules, visits)), self._years)["grade"]


def _without_totals(rule: Rule) -> Rule:
    """The rule with no least number of samples in its windows of several years."""
    matches = [
        replace(one, item=replace(one.item, terms=replace(one.item.terms, least_samples=0)))
        if one.item.terms.years > 1
        else one
        for one in rule.matches
    ]
    return replace(rule, matches=tuple(matches))
