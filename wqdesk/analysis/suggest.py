"""Which N stations can close with the least loss? Chosen within the training years, then judged on the test years."""

import math
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations

import numpy as np
from msgspec import Struct

from wqdesk.analysis.compare import chosen_models
from wqdesk.analysis.plan import Plan, PlanSettings, Stop, criteria, plan
from wqdesk.analysis.tolerances import parse_cost
from wqdesk.data.names import find_name
from wqdesk.data.panel import TRAINING_SHARE, Panel, first_test_row
from wqdesk.data.project_data import ProjectData
from wqdesk.engine.statistics.scores import rmse
from wqdesk.errors import InputError
from wqdesk.models.virtual_station.availability import still_measured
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


@dataclass(frozen=True)
class SuggestSettings:
    count: int
    required: tuple[str, ...] = ()
    costs: dict[str, str] = field(default_factory=dict)
    """Each station's yearly cost, as typed."""
    plan: PlanSettings = field(default_factory=PlanSettings)


@dataclass(frozen=True)
class Step:
    stations: tuple[str, ...]
    training_loss: float
    """RMSE ÷ tolerance, averaged over each closed station's parameters and summed over the stations."""
    test_loss: float
    saving: float


class Suggestion(Struct, frozen=True, eq=False, tag="suggestion"):
    settings: SuggestSettings
    model: str
    steps: tuple[Step, ...]
    """The best set of each size."""
    sets_tried: int
    plan: Plan
    passed_over: tuple[str, ...] = ()
    """Stations that have already stopped, or are too short to judge."""


class Losses:
    """What closing a set of stations loses, on a panel split at one row."""

    def __init__(self, data: ProjectData, settings: PlanSettings, panel: Panel, split: int) -> None:
        models = chosen_models(data, settings.compare.models)[0]
        self.model = DEFAULT if DEFAULT in models else models[0]
        self.tuning = settings.compare.tuning.for_validation()
        self.panel, self.split, self.tolerances = panel, split, criteria(panel, settings)[0]

    def of_station(self, station: int, closed: Stations, progress: Progress) -> dict[int, float]:
        """By parameter, leaving out those that cannot be judged."""
        panel, losses = self.panel, {}
        open_data = panel.without(series for other in closed for series in panel.whole_station(other))
        for parameter, about in enumerate(panel.parameters):
            step = part_of(progress, parameter, len(panel.parameters))
            step(0.0)
            observed = panel.values[:, station, parameter]
            measured = np.flatnonzero(~np.isnan(observed))
            rows = measured[measured >= self.split]
            if not len(rows) or panel.non_detects[measured, station, parameter].mean() > 0.5:
                continue
            try:
                study = Study(panel, open_data, (station, parameter), self.split)
                errors = study.predict_from(self.model, study.target, rows, self.tuning, step) - observed[rows]
            except InputError:
                continue
            tolerance = self.tolerances[about]
            allowed = tolerance.amount * (np.abs(observed[rows]).mean() / 100 if tolerance.percent else 1)
            if allowed and not np.isnan(errors).all():
                losses[parameter] = min(rmse(errors[~np.isnan(errors)]) / allowed, _WORST)
        return losses

    def of_sets(
        self, sets: list[Stations], alone: dict[int, dict[int, float]], pool: WorkerPool, progress: Progress
    ) -> list[float]:
        pairs = [(station, closed) for closed in sets for station in sorted(closed)]
        found = dict(zip(pairs, pool.run([partial(self.of_station, *pair) for pair in pairs], progress), strict=True))
        return [
            sum(
                _mean([found[s, closed].get(p, _WORST) for p in alone.get(s) or found[s, closed]])
                for s in sorted(closed)
            )
            for closed in sets
        ]


def _mean(losses: list[float]) -> float:
    return sum(losses) / len(losses) if losses else math.nan


def training_losses(data: ProjectData, settings: PlanSettings) -> tuple[Losses, int]:
    """Losses that see the training years only, and the row at which those years end."""
    test_from = settings.compare.test_from
    panel = data.panel_tested_from(test_from)
    start = first_test_row(np.ones(len(panel.steps))) if test_from is None else panel.row_of(test_from)
    if start >= len(panel.steps):
        raise InputError(f"There are no results from {test_from} on to test with. Choose an earlier date.")
    panel = data.panel_tested_from(test_from or panel.dates[start].item().date())
    return Losses(data, settings, panel.rows(slice(start)), int(TRAINING_SHARE * start)), start


def suggest(data: ProjectData, settings: SuggestSettings, progress: Progress = no_progress) -> Suggestion:
    with WorkerPool(processes=True) as pool:
        losses, start = training_losses(data, settings.plan)
        steps, tried, passed_over = _search(data, settings, losses, start, pool, lambda done: progress(0.8 * done))
    # The years that chose the set may not also judge it.
    compare = replace(settings.plan.compare, test_from=data.panel.dates[start].item().date())
    stops = tuple(Stop(name) for name in steps[-1].stations)
    judged = plan(data, replace(settings.plan, stops=stops, compare=compare), lambda done: progress(0.8 + 0.2 * done))
    return Suggestion(settings, losses.model, steps, tried, judged, passed_over)


def _search(
    data: ProjectData, settings: SuggestSettings, losses: Losses, start: int, pool: WorkerPool, progress: Progress
) -> tuple[tuple[Step, ...], int, tuple[str, ...]]:
    panel = data.panel_tested_from(settings.plan.compare.test_from)
    required = {find_name(name, panel.stations, "station") for name in settings.required}
    costs = {
        find_name(name, panel.stations, "station"): parse_cost(text, name) for name, text in settings.costs.items()
    }
    # A station that has already stopped is no saving, and could not be judged on the test years.
    free = [s for s in np.flatnonzero(still_measured(panel, start).any(axis=1)).tolist() if s not in required]
    if not 1 <= settings.count < len(panel.stations):
        raise InputError(f"Close from 1 to {len(panel.stations) - 1} of the {len(panel.stations)} stations.")
    stages = settings.count + 1
    singles = pool.run([partial(losses.of_station, s, frozenset([s])) for s in free], part_of(progress, 0, stages))
    alone = {station: found for station, found in zip(free, singles, strict=True) if found}
    if len(alone) < settings.count:
        raise InputError(
            f"{len(alone)} of the {len(free)} stations that are free to close can be judged. The search needs about "
            f"{math.ceil(LEAST_TRAINING / TRAINING_SHARE**2)} {panel.period}s of results, and the data span "
            f"{len(panel.steps)}. Add earlier data{', or close fewer' * bool(alone)}."
        )
    known = {frozenset([station]): _mean(list(found.values())) for station, found in alone.items()}
    best = [min(known, key=known.__getitem__)]
    for size in range(2, settings.count + 1):
        best.append(_best_of_size(size, losses, alone, known, pool, part_of(progress, size - 1, stages)))

    tested = Losses(data, settings.plan, panel, start).of_sets(best, {}, pool, part_of(progress, stages - 1, stages))
    steps = tuple(
        Step(
            tuple(panel.stations[s] for s in sorted(closed)),
            known[closed],
            loss,
            sum(costs.get(s, 0.0) for s in closed),
        )
        for closed, loss in zip(best, tested, strict=True)
    )
    return steps, len(known), tuple(name for s, name in enumerate(panel.stations) if s not in {*alone, *required})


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
