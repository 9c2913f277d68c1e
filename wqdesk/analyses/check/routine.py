"""Which visits and results were due, by the adopted plan or else by the record's own habit, and did not come."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from wqdesk.analyses.check import reasons
from wqdesk.analyses.check.new_results import NewResults, month_code
from wqdesk.analyses.check.results import Finding
from wqdesk.data.edits import Edit, renamed_parameter, renamed_station
from wqdesk.data.parameters import counterparts
from wqdesk.project.adoption import Recipe

_YEAR = 12
_LEAST_ROUNDS = 3
_USUAL_VISIT, _USUAL_RESULT = 0.75, 0.9
"""The share of the last twelve rounds in which something must have been done, to be due."""
_RECENT_MONTHS = 24


class Routine:
    """What was measured in each month that had any visit. `recipe` is the adopted plan's, and `edits` rename it."""

    def __init__(self, new: NewResults, recipe: Recipe | None, edits: tuple[Edit, ...]) -> None:
        self._new, self._recipe, self._edits = new, recipe, edits
        whole, shown = new.whole, new.is_quality
        self._months, row = np.unique(new.months[shown], return_inverse=True)
        self._measured = np.zeros((len(self._months), len(whole.stations), len(whole.parameters)), bool)
        self._measured[row, new.station[shown], new.parameter[shown]] = True
        self._visited = np.asarray(self._measured.any(axis=2))

    def may_be_due(self, month: int) -> np.ndarray:
        """Mark the stations that have been visited lately, and that no plan leaves out in this month."""
        row = int(np.searchsorted(self._months, month))
        lately = (self._months >= month - _RECENT_MONTHS) | (np.arange(len(self._months)) >= row - _LEAST_ROUNDS)
        planned, skipped = self._plan(month)
        return np.asarray(self._visited[lately].any(axis=0) & (planned.any(axis=1) | ~skipped.any(axis=1)))

    def findings(self) -> Iterator[Finding]:
        """What is missing from the new results' last twelve months. Earlier months of the record are not reopened."""
        new = self._new
        last_held = new.months[new.is_quality & ~new.is_new].max(initial=-(2**31))
        months = np.unique(new.months[new.is_quality & new.is_new & (new.months >= last_held)])
        if not len(months) or last_held < self._months[0]:
            return
        yield from self._skipped_months(int(last_held), int(months[-1]))
        for month in months[::-1][:_YEAR].tolist():
            yield from self._missing_in(month)

    def _skipped_months(self, last_held: int, last: int) -> Iterator[Finding]:
        """Months with no visit at all, though the same month of each of the two years before had some."""
        between = np.setdiff1d(np.arange(last_held + 1, min(last, last_held + _YEAR)), self._months)
        due = np.isin(between - _YEAR, self._months) & np.isin(between - 2 * _YEAR, self._months)
        if due.any():
            yield Finding("missing_visit", reasons.no_visits(months=list(map(month_code, between[due]))))

    def _missing_in(self, month: int) -> Iterator[Finding]:
        row, whole, code = int(np.searchsorted(self._months, month)), self._new.whole, month_code(month)
        stations, names = np.array(whole.stations, object), np.array([one.name for one in whole.parameters], object)
        planned, skipped = self._plan(month)
        usual = self._habit(self._measured, self._visited[:, :, None], row, _USUAL_RESULT) & ~skipped
        usually_visited = self._habit(self._visited, np.ones((len(self._months), 1), bool), row, _USUAL_VISIT)
        by_habit = usually_visited & ~planned.any(axis=1) & (usual.any(axis=1) | ~skipped.any(axis=1))
        for due, is_planned in (planned.any(axis=1), True), (by_habit, False):
            if (missing := due & ~self._visited[row]).any():
                detail = reasons.not_visited(month=code, is_planned=is_planned)
                yield Finding("missing_visit", detail, tuple(stations[missing]))

        lacking = usual & self._visited[row][:, None] & ~self._measured[row]
        everywhere = lacking.any(axis=0) & ~self._measured[row].any(axis=0)
        if everywhere.any():
            yield Finding("missing_parameter", reasons.not_measured(month=code), (), tuple(names[everywhere]))
        if series := [[names[at], stations[station]] for station, at in np.argwhere(lacking & ~everywhere)]:
            yield Finding("missing_result", reasons.results_missing(month=code, series=series))

    def _habit(self, done: np.ndarray, could: np.ndarray, row: int, share: float) -> np.ndarray:
        """Mark what is usually `done` in this row's month, among the earlier months in which it `could` have been."""
        start = max(row - 3 * _YEAR, 0)
        done, could = done[start:row], could[start:row]
        turns_ago = np.cumsum(could[::-1], axis=0)[::-1]
        rounds = (could & (turns_ago <= _YEAR)).sum(axis=0)
        often = ((done & (turns_ago <= _YEAR)).sum(axis=0) >= share * rounds) & (rounds >= _LEAST_ROUNDS)
        often &= (done & (turns_ago <= 2)).any(axis=0)
        # The same month of the two years before shows a seasonal or a quarterly programme.
        ago = self._months[row] - self._months[start:row]
        in_season = np.isin(ago, (_YEAR, 2 * _YEAR))
        times, had_begun = done[in_season].sum(axis=0), done[ago > 2 * _YEAR].any(axis=0)
        # What has been left out twice in a row, where it was done a year before, has stopped.
        last_done = np.where(done, ago.reshape(-1, *[1] * (done.ndim - 1)), 3 * _YEAR).min(axis=0, initial=3 * _YEAR)
        missed = sum(done[at] & (ago[at] - _YEAR < last_done) for at in np.flatnonzero(ago > _YEAR))
        seasonal = (times == 2) & (missed < 2)
        return np.asarray((often & ~((times == 0) & had_begun & (in_season.sum() == 2))) | seasonal)

    def _plan(self, month: int) -> tuple[np.ndarray, np.ndarray]:
        """Stations × parameters: mark the series that the plan measures in this month, and those that it leaves out."""
        planned, skipped = np.zeros((2, *self._measured.shape[1:]), bool)
        recipe = self._recipe
        if recipe is None or (recipe.calendar and month <= recipe.last_step):  # a calendar begins after the last visit
            return planned, skipped
        for (station, at), cell in self._cells.items():
            if recipe.calendar is None:
                skipped[cell] = (station, at) in self._closed
            elif needed := recipe.calendar.needed[station, at]:
                is_due = recipe.calendar.due is None or recipe.calendar.due[month % _YEAR, station, at]
                planned[cell] = is_due and recipe.calendar.visits[station, month % _YEAR] >= needed
                skipped[cell] = not planned[cell]
        return planned, skipped

    @cached_property
    def _closed(self) -> set[tuple[int, int]]:
        return set(self._recipe.closed if self._recipe else ())

    @cached_property
    def _cells(self) -> dict[tuple[int, int], tuple[int, int]]:
        """The position in the record of each of the plan's stations and parameters."""
        recipe, whole = self._recipe, self._new.whole
        assert recipe
        positions = {code: at for at, code in enumerate(whole.stations)}
        stations = [positions.get(renamed_station(code, self._edits)) for code in recipe.stations]
        found = [counterparts(renamed_parameter(one, self._edits), whole.parameters) for one in recipe.parameters]
        return {
            (station, at): (position, own[0])
            for station, position in enumerate(stations)
            for at, own in enumerate(found)
            if position is not None and own
        }
