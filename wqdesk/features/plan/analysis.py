"""Can these stations close together? A verdict for each station and parameter, with its reasons."""

from dataclasses import replace

import numpy as np

from wqdesk.data.project_data import ProjectData
from wqdesk.data.single_samples import SingleSamples
from wqdesk.errors import InputError
from wqdesk.features.compare.analysis import Closure, compare_closures, split_row
from wqdesk.features.compare.results import SeriesComparison, Skipped
from wqdesk.features.plan.criteria import closed_series, limits_of, tolerances_of
from wqdesk.features.plan.results import Plan, PlanSettings, Stop
from wqdesk.features.plan.search import search_for_stations
from wqdesk.features.plan.verdicts import judge
from wqdesk.language import tr
from wqdesk.runtime.progress import Progress, no_progress


def plan(data: ProjectData, settings: PlanSettings, progress: Progress = no_progress) -> Plan:
    """A suggested set is judged exactly as if the analyst had named it."""
    if not settings.suggest:
        return _judge_stops(data, settings, progress)
    search = search_for_stations(data, settings, lambda done: progress(0.8 * done))
    settings = replace(settings, stops=tuple(Stop(name) for name in search.steps[-1].stations))
    return replace(_judge_stops(data, settings, lambda done: progress(0.8 + 0.2 * done)), search=search)


def _judge_stops(data: ProjectData, settings: PlanSettings, progress: Progress) -> Plan:
    panel = data.panel_tested_from(settings.compare.test_from)
    closed = closed_series(panel, settings.stops)
    if not closed:
        raise InputError(tr("No station is marked to close. Choose at least one."))
    if len(closed) == panel.values[0].size and len(panel.stations) > 1:
        raise InputError(tr("Every station would close, leaving nothing to estimate from. Keep at least one open."))
    tolerances, limits = tolerances_of(panel, settings), limits_of(panel, settings)
    measured = [series for series in closed if not np.isnan(panel.values[:, *series]).all()]
    evidence = compare_closures(
        data, [Closure(series, closed) for series in measured], settings.compare, progress, None
    )

    outcomes: list[SeriesComparison | Skipped] = [*evidence.series, *evidence.skipped]
    by_name = {(one.station, one.parameter): one for one in outcomes}
    samples, verdicts = SingleSamples(data.measurements, data.pairing), []
    for station, parameter in measured:
        own = samples.of((station, parameter))
        test_steps = panel.steps[split_row(panel, (station, parameter), settings.compare.test_from) :]
        compared = by_name[panel.stations[station], panel.parameters[parameter]]
        tested = own.at(np.isin(own.steps, test_steps))
        verdicts.append(judge(compared, tested, tolerances[parameter], limits.get(parameter)))
    return Plan(settings, tuple(verdicts), evidence)
