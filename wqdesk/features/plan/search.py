"""Which N stations can close with the least loss? Each series is tried within its own training years."""

import math
from functools import partial
from itertools import combinations

import numpy as np

from wqdesk.data.censoring import mostly_non_detects
from wqdesk.data.panel import TRAINING_SHARE, Panel, Series, first_test_row
from wqdesk.data.project_data import ProjectData
from wqdesk.engine.statistics.scores import rmse
from wqdesk.errors import InputError
from wqdesk.features.compare.analysis import chosen_models, split_row
from wqdesk.features.plan.criteria import not_judged, yearly_cost
from wqdesk.features.plan.results import PlanSettings, Search, Step
from wqdesk.language import duration, tr
from wqdesk.models.virtual_station.availability import still_measured
from wqdesk.models.virtual_station.contract import CannotJudge
from wqdesk.models.virtual_station.registry import DEFAULT
from wqdesk.models.virtual_station.study import LEAST_TRAINING, Study
from wqdesk.runtime.progress import Progress, no_progress, part_of
from wqdesk.runtime.workers import WorkerPool

SETS_PER_SIZE = 48
_SETS_AT_ONCE = 4
_SLACK = 0.95
"""Closing a second station seldom helps the first, so a set loses at least about what its parts do."""
_WORST = 10.0
"""The loss, in tolerances, of a series that cannot be estimated at all."""

Stations = frozenset[int]


class Losses:
    """What closing a set of stations loses: within each series' training years, or on its test years."""

    def __init__(self, data: ProjectData, settings: PlanSettings, on_test_years: bool = False) -> None:
        models = chosen_models(data, settings.compare.models)[0]
        self.model = DEFAULT if DEFAULT in models else models[0]
        self.tuning, self.test_from = settings.compare.tuning.for_validation(), settings.compare.test_from
        self.panel, self.on_test_years = data.panel_tested_from(self.test_from), on_test_years
        self.tolerances = [setup.tolerance for setup in data.parameter_setups]
        self.left_out = {one for at in range(len(self.panel.stations)) for one in not_judged(data, self.panel, at)}

    def of_station(self, station: int, closed: Stations, progress: Progress) -> dict[int, float]:
        """By parameter, leaving out those that cannot be judged."""
        panel, losses = self.panel, {}
        open_data = panel.without(series for other in closed for series in panel.whole_station(other))
        judged = [series[1] for series in panel.whole_station(station) if series not in self.left_out]
        for done, parameter in enumerate(judged):
            step = part_of(progress, done, len(judged))
            step(0.0)
            loss = self._of_series((station, parameter), open_data, step)
            if not math.isnan(loss):
                losses[parameter] = min(loss, _WORST)
        return losses

    def _of_series(self, series: Series, open_data: Panel, progress: Progress = no_progress) -> float:
        """RMSE ÷ tolerance, or NaN."""
        panel, split = self.panel, split_row(self.panel, series, self.test_from)
        if not self.on_test_years:
            panel, open_data = panel.rows(slice(split)), open_data.rows(slice(split))
            split = first_test_row(~np.isnan(panel.values[:, *series]))
        observed = panel.values[:, *series]
        rows = split + np.flatnonzero(panel.bounds.at((slice(split, None), *series)).exact)
        if not len(rows) or mostly_non_detects(panel.non_detect_share(series)):
            return math.nan
        try:
            study = Study(panel, open_data, series, split)
            errors = study.predict_from(self.model, study.target, rows, self.tuning, progress) - observed[rows]
        except CannotJudge:
            return math.nan
        tolerance = self.tolerances[series[1]]
        allowed = tolerance.amount * np.abs(observed[rows]).mean() / 100 if tolerance.percent else tolerance.amount
        if not allowed or np.isnan(errors).all():
            return math.nan
        return rmse(errors[~np.isnan(errors)]) / allowed

    def of_sets(
        self, sets: list[Stations], alone: dict[int, dict[int, float]], pool: WorkerPool, progress: Progress
    ) -> list[float]:
        """A series that can be estimated with its station closed `alone`, but not in a set, costs that set the most."""
        pairs = [(station, closed) for closed in sets for station in sorted(closed)]
        found = dict(zip(pairs, pool.run([partial(self.of_station, *pair) for pair in pairs], progress), strict=True))

        def mean_loss(station: int, closed: Stations) -> float:
            losses = found[station, closed]
            return _mean([losses.get(parameter, _WORST) for parameter in alone.get(station) or losses])

        return [sum(mean_loss(station, closed) for station in sorted(closed)) for closed in sets]


def _mean(losses: list[float]) -> float:
    return sum(losses) / len(losses) if losses else math.nan


def search_for_stations(data: ProjectData, settings: PlanSettings, progress: Progress) -> Search:
    losses, count = Losses(data, settings), settings.suggest
    panel, test_from = losses.panel, settings.compare.test_from
    if test_from and panel.row_of(test_from) >= len(panel.steps):
        raise InputError(tr("There are no results from {day} on to test with. Choose an earlier date.", day=test_from))
    if not 1 <= count < len(panel.stations):
        total = len(panel.stations)
        raise InputError(tr("Close from 1 to {most} of the {total} stations.", most=total - 1, total=total))
    required = [station for station, code in enumerate(panel.stations) if data.stations[code].must_stay_open]
    # A station that has already stopped is no saving.
    recent = None if test_from is None else panel.row_of(test_from)
    visited = np.flatnonzero(still_measured(panel, recent)[:, panel.quality].any(axis=1)).tolist()
    free = [station for station in visited if station not in required]

    with WorkerPool(processes=True) as pool:
        jobs = [partial(losses.of_station, station, frozenset([station])) for station in free]
        singles = pool.run(jobs, part_of(progress, 0, count + 1))
        alone = {station: found for station, found in zip(free, singles, strict=True) if found}
        if len(alone) < count:
            raise InputError(_too_few_to_judge(len(alone), len(free), panel))
        known = {frozenset([station]): _mean(list(found.values())) for station, found in alone.items()}
        best = [min(known, key=known.__getitem__)]
        for size in range(2, count + 1):
            best.append(_best_of_size(size, losses, alone, known, pool, part_of(progress, size - 1, count + 1)))
        tested = Losses(data, settings, on_test_years=True).of_sets(best, {}, pool, part_of(progress, count, count + 1))

    steps = []
    for closed, test_loss in zip(best, tested, strict=True):
        names = tuple(panel.stations[station] for station in sorted(closed))
        steps.append(Step(names, known[closed], test_loss, sum(yearly_cost(data, station) for station in closed)))
    passed_over = tuple(name for station, name in enumerate(panel.stations) if station not in {*alone, *required})
    return Search(losses.model, tuple(steps), len(known), passed_over, tuple(panel.stations[at] for at in required))


def _too_few_to_judge(judged: int, free: int, panel: Panel) -> str:
    return tr(
        "{judged} of the {free} stations that are free to close can be judged. The search needs about {needed} of "
        "results, and the data span {held}. Add earlier data, or close fewer.",
        judged=judged,
        free=free,
        needed=duration(math.ceil(LEAST_TRAINING / TRAINING_SHARE**2), panel.period),
        held=duration(len(panel.steps), panel.period),
    )


def _best_of_size(
    size: int,
    losses: Losses,
    alone: dict[int, dict[int, float]],
    known: dict[Stations, float],
    pool: WorkerPool,
    progress: Progress,
) -> Stations:
    """Try sets in the order of what their parts lose, until no untried one can win or the budget is spent."""

    def floor(closed: Stations) -> float:
        splits = [known[closed - {s}] + known[frozenset([s])] for s in closed if closed - {s} in known]
        return max([*splits, sum(known[frozenset([s])] for s in sorted(closed))])

    # The candidates: the most promising stations in every combination, and each smaller set tried with one more.
    ranked = sorted(alone, key=lambda station: known[frozenset([station])])
    best_few = max(count for count in range(size, len(ranked) + 1) if math.comb(count, size) <= 5000)
    candidates = {frozenset(closed) for closed in combinations(ranked[:best_few], size)}
    candidates |= {closed | {s} for closed in known if len(closed) == size - 1 for s in ranked if s not in closed}
    queue = sorted(candidates, key=lambda closed: (floor(closed), sorted(closed)))[:SETS_PER_SIZE]
    best = queue[0]
    for start in range(0, len(queue), _SETS_AT_ONCE):
        sets = [c for c in queue[start : start + _SETS_AT_ONCE] if _SLACK * floor(c) < known.get(best, math.inf)]
        if not sets:
            break
        step = part_of(progress, start // _SETS_AT_ONCE, math.ceil(len(queue) / _SETS_AT_ONCE))
        known.update(zip(sets, losses.of_sets(sets, alone, pool, step), strict=True))
        best = min([best, *sets], key=known.__getitem__)
    return best
