"""Which N stations can close with the least loss? Each series is tried within its own training years."""

import math
from functools import partial
from itertools import combinations

import numpy as np

from wqdesk.analyses.closure.losses import ByParameter, Losses, RoughLosses, Stations, total_loss
from wqdesk.analyses.closure.results import ClosureSettings, Search, Step
from wqdesk.data.costs import sampling_costs
from wqdesk.data.panel import TRAINING_SHARE, Panel
from wqdesk.data.project_data import ProjectData
from wqdesk.errors import InputError
from wqdesk.language import duration, tr
from wqdesk.models.fill_support import seen_months
from wqdesk.models.virtual_station.availability import still_measured
from wqdesk.models.virtual_station.study import LEAST_TRAINING
from wqdesk.runtime.progress import Progress, part_of
from wqdesk.runtime.workers import WorkerPool

_WORK_PER_SIZE = 400
"""About this many fits of a short series are spent on each size of set."""
_FEWEST_SETS, _MOST_SETS = 2, 48
_SETS_AT_ONCE = 4
_SETS_SCREENED = 500
_DOUBT = 0.15
"""How far below its expected loss a set of one series may turn out. It shrinks with the root of their count."""
_ALTERNATIVES = 10


def search_for_stations(data: ProjectData, settings: ClosureSettings, progress: Progress) -> Search:
    losses, count = Losses(data, settings, progress), settings.suggest
    panel, test_from = losses.panel, settings.compare.test_from
    if test_from and panel.row_of(test_from) >= len(panel.steps):
        raise InputError(tr("There are no results from {day} on to test with. Choose an earlier date.", day=test_from))
    if len(panel.stations) == 1:
        raise InputError(tr("There is only one station, so no other is left to estimate it from."))
    if not 1 <= count < len(panel.stations):
        total = len(panel.stations)
        raise InputError(tr("Close from 1 to {most} of the {total} stations.", most=total - 1, total=total))
    required = [station for station, code in enumerate(panel.stations) if data.stations[code].must_stay_open]
    # A station that has already stopped is no saving.
    recent = None if test_from is None else panel.row_of(test_from)
    visited = np.flatnonzero(still_measured(panel, recent)[:, panel.quality].any(axis=1)).tolist()
    free = [station for station in visited if station not in required]
    # One that is never visited in some season cannot pass, so it is considered only if too few others are.
    all_year = np.asarray(seen_months((~np.isnan(panel.values) & panel.quality).any(axis=2), panel.dates).all(axis=0))
    if all_year[free].sum() >= count:
        free = [station for station in free if all_year[station]]

    with WorkerPool.for_data(panel.nbytes) as pool:
        finder = _Finder(losses, free, pool, part_of(progress, 0, count + 2))
        best = []
        for size in range(1, count + 1):
            found = finder.best_of_size(size, part_of(progress, size, count + 2))
            if found is None or len(finder.rough) < count:
                raise InputError(_too_few_to_judge(len(finder.rough), len(free), panel))
            best.append(found)
        last_part = part_of(progress, count + 1, count + 2)
        tested = [total_loss(stations, {}) for stations in losses.of_test_years().of_sets(best, pool, last_part)]
    known, costs = finder.known, sampling_costs(data)

    def step(closed: Stations, test_loss: float = math.nan) -> Step:
        names = tuple(panel.stations[station] for station in sorted(closed))
        return Step(names, known[closed], test_loss, float(costs.yearly[list(closed)].sum()))

    steps, alternatives = tuple(map(step, best, tested)), tuple(map(step, _alternatives(known, count)))
    passed_over = tuple(
        name for station, name in enumerate(panel.stations) if station not in {*finder.rough, *required}
    )
    staying = tuple(panel.stations[at] for at in required)
    return Search(losses.model, steps, len(known), passed_over, staying, alternatives, costs.notes)


def _alternatives(known: dict[Stations, float], count: int) -> list[Stations]:
    ranked = sorted(known, key=known.__getitem__)
    shown = []
    for size in dict.fromkeys([count, 1]):
        shown += [closed for closed in ranked if len(closed) == size][:_ALTERNATIVES]
    return shown


def _too_few_to_judge(judged: int, free: int, panel: Panel) -> str:
    return tr(
        "{judged} of the {free} stations that are free to close can be judged. The search needs about {needed} of "
        "results, and the data span {held}. Add earlier data, or close fewer.",
        judged=judged,
        free=free,
        needed=duration(math.ceil(LEAST_TRAINING / TRAINING_SHARE**2), panel.period),
        held=duration(len(panel.steps), panel.period),
    )


class _Finder:
    """The screening model puts the sets in order, and the plan's own model tries the most promising."""

    def __init__(self, losses: Losses, free: list[int], pool: WorkerPool, progress: Progress) -> None:
        self.losses, self.pool = losses, pool
        self.rough: dict[int, RoughLosses] = {}
        """The stations that can be judged, as far as is known."""
        self.rough_alone: dict[int, float] = {}
        for done, station in enumerate(free):
            progress(done / len(free))
            if (rough := RoughLosses(losses, station)).parameters:
                self.rough[station], self.rough_alone[station] = rough, rough.of_sets([frozenset([station])])[0]
        self.alone: dict[int, ByParameter] = {}
        self.known: dict[Stations, float] = {}
        """The loss of each set that has been tried."""

    def best_of_size(self, size: int, progress: Progress) -> Stations | None:
        """Try sets until no untried one is likely to win, or the work allowed is spent."""
        if size == 1 and self._work(frozenset(self.rough)) <= _WORK_PER_SIZE:
            self._try([frozenset([station]) for station in self.rough], progress)
        rises = self._rises(self._candidates(size), progress)
        tried, work = 0, 0
        while True:
            best = min((one for one in self.known if len(one) == size), key=self.known.__getitem__, default=None)
            sets: list[Stations] = []
            work_before = work
            for closed in self._hopefuls(rises, math.inf if best is None else self.known[best])[:_SETS_AT_ONCE]:
                is_spent = tried >= _MOST_SETS or work + self._work(closed) > _WORK_PER_SIZE
                if is_spent and tried >= _FEWEST_SETS and (best or sets):
                    break
                sets.append(closed)
                tried, work = tried + 1, work + self._work(closed)
            if not sets:
                return best
            self._try(sets, partial(_report, progress, work_before, work))

    def _work(self, closed: Stations) -> int:
        return sum(self.rough[station].work for station in closed)

    def _expected_alone(self) -> dict[int, float]:
        """Each station's own loss: as tried, or else its rough loss times the usual ratio of the two."""
        tried = {station: self.known[frozenset([station])] for station in self.alone}
        ratio = np.median([loss / self.rough_alone[station] for station, loss in tried.items()] or [1.0])
        return {station: tried.get(station, ratio * self.rough_alone[station]) for station in self.rough}

    def _candidates(self, size: int) -> list[Stations]:
        """The most promising stations in every combination, and each smaller set that was tried with one more."""
        alone = self._expected_alone()
        ranked = sorted(alone, key=alone.__getitem__)
        best_few = max(count for count in range(len(ranked) + 1) if math.comb(count, size) <= _SETS_SCREENED)
        candidates = {frozenset(closed) for closed in combinations(ranked[:best_few], size)}
        smaller = [closed for closed in self.known if len(closed) == size - 1]
        grown = {closed | {station} for closed in smaller for station in ranked if station not in closed}
        in_order = sorted(grown, key=lambda closed: (self._least_of_parts(closed, alone), sorted(closed)))
        return sorted(candidates.union(in_order[:_SETS_SCREENED]), key=sorted)

    def _least_of_parts(self, closed: Stations, alone: dict[int, float]) -> float:
        """Closing a second station seldom helps the first, so a set loses at least about what its parts do."""
        splits = [self.known[closed - {s}] + alone[s] for s in closed if closed - {s} in self.known]
        return max([*splits, sum(alone[station] for station in sorted(closed))])

    def _rises(self, sets: list[Stations], progress: Progress) -> dict[Stations, dict[int, float]]:
        """For each set, each station's rough loss in it over its rough loss alone."""
        rises: dict[Stations, dict[int, float]] = {closed: {} for closed in sets}
        for station, rough in self.rough.items():
            progress(0.0)
            if own := [closed for closed in sets if station in closed]:
                for closed, loss in zip(own, rough.of_sets(own), strict=True):
                    rises[closed][station] = loss / self.rough_alone[station]
        return rises

    def _hopefuls(self, rises: dict[Stations, dict[int, float]], to_beat: float) -> list[Stations]:
        """The untried sets that might win, from the lowest expected loss up.

        The plan's model has more inputs to fall back on than the screening model, so a rise may be half as large.
        """
        alone, expected = self._expected_alone(), {}
        for closed, rise in rises.items():
            if closed in self.known or not closed <= alone.keys():
                continue
            series = sum(len(self.rough[station].parameters) for station in closed)
            least = sum(alone[station] * min(factor, (1 + factor) / 2) for station, factor in rise.items())
            if least * (1 - _DOUBT / math.sqrt(series)) < to_beat:
                expected[closed] = sum(alone[station] * factor for station, factor in rise.items())
        return sorted(expected, key=expected.__getitem__)

    def _try(self, sets: list[Stations], progress: Progress) -> None:
        found = self.losses.of_sets(sets, self.pool, progress)
        for closed, stations in zip(sets, found, strict=True):
            if len(closed) == 1:
                self._note_alone(stations)
            else:
                self._try_alone_where_incomplete(stations, lambda done: progress(1.0))
            if closed <= self.rough.keys():
                self.known[closed] = total_loss(stations, self.alone)

    def _note_alone(self, stations: dict[int, ByParameter]) -> None:
        for station, losses in stations.items():
            if losses:
                self.alone[station] = losses
            else:
                del self.rough[station]

    def _try_alone_where_incomplete(self, stations: dict[int, ByParameter], progress: Progress) -> None:
        """A series with no loss counts against a set only if it has one when its station closes alone."""
        untried = [station for station in stations if station in self.rough and station not in self.alone]
        incomplete = [station for station in untried if set(stations[station]) != self.rough[station].parameters]
        self._try([frozenset([station]) for station in incomplete], progress)


def _report(progress: Progress, work_before: int, work_after: int, done: float) -> None:
    progress(min((work_before + done * (work_after - work_before)) / _WORK_PER_SIZE, 1.0))
