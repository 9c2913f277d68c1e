"""Every reach of the river, for every pollutant, in order of what matters."""

from functools import cache
from typing import get_args

import numpy as np

from wqdesk.analyses.reaches.one_reach import FEWEST_MONTHS, RECENT_YEARS, Place, judge_reach, recent_months
from wqdesk.analyses.reaches.pairing import StationDays, flow_by_day, shared_visits, station_days
from wqdesk.analyses.reaches.results import Reach, Reaches, ReachSettings, Unjudged, Verdict, is_pollutant
from wqdesk.data.drainage import Drainage, drainage_of
from wqdesk.data.flow import Flows
from wqdesk.data.named_suspects import suspects_in
from wqdesk.data.parameters import has_true_zero
from wqdesk.data.project_data import ProjectData
from wqdesk.engine.reaches import MOST_DAYS_APART
from wqdesk.errors import InputError, NeedsAnswer
from wqdesk.language import tr
from wqdesk.runtime.progress import Progress, no_progress, part_of

_RECENT_DAYS = 365 * RECENT_YEARS


def find_reaches(data: ProjectData, settings: ReachSettings, progress: Progress = no_progress) -> Reaches:
    flows = Flows(data)
    drainage = _directed_drainage(data, flows, settings.outlet)
    samples, parameters = data.series_samples, data.measurements.parameters
    place = np.array([drainage.stations.index(code) for code in data.measurements.stations])[samples.station]
    stopped = samples.coverage.has_stopped(samples.times.max())
    flow_at = cache(lambda code: flow_by_day(flows.own(code)))
    reaches, unjudged = [], []
    for index, parameter in enumerate(parameters):
        numbers = np.flatnonzero((samples.parameter == index) & drainage.directed[place])
        if not is_pollutant(parameter) or not has_true_zero(
            parameter, samples.bounds.high[np.isin(samples.series, numbers)]
        ):
            continue
        records: dict[int, StationDays] = {}
        for series in numbers.tolist():
            code, span = drainage.stations[place[series]], samples.span(series)
            area = data.stations[code].catchment_area
            records[place[series]] = station_days(
                samples.times[span], samples.bounds_without_zeros.at(span), flow_at(code), area
            )
        for done, series in enumerate(numbers.tolist()):
            part_of(progress, index, len(parameters))(done / len(numbers))
            station = place[series]
            if not len(above := _next_above(drainage, station, records)):
                continue
            names = tuple(drainage.stations[one] for one in above), drainage.stations[station], parameter
            visits, unbalanced = shared_visits(records[station], [records[one] for one in above])
            if (months := recent_months(visits)) < FEWEST_MONTHS:
                unjudged.append(Unjudged(*names, months))
                continue
            where = Place(*names, float(drainage.km[above, station].max()), unbalanced)
            current = not stopped[numbers[np.isin(place[numbers], [station, *above])]].any()
            reaches.append(judge_reach(where, visits, current, samples.limits[series], flow_at(where.station)))
    if not reaches:
        raise InputError(
            tr(
                "No pollutant was sampled at a station and at those above it, within {days} days of each other, in "
                "{least} months. Check that the network names the stations as the data does.",
                days=MOST_DAYS_APART,
                least=FEWEST_MONTHS,
            )
        )
    reaches.sort(key=_rank)
    codes, lead = data.measurements.stations, reaches[0]
    sampled = [code for code in codes if code in flows.sampled]
    return Reaches(
        settings,
        tuple(reaches),
        tuple(unjudged),
        tuple(drainage.stations[one] for one in np.argsort(drainage.flows_to.sum(axis=0), kind="stable")),
        tuple(drainage.outlets),
        drainage.told_by,
        tuple(code for code in sampled if not drainage.directed[drainage.stations.index(code)]),
        suspects_in(
            data, [(codes.index(code), parameters.index(lead.parameter)) for code in (lead.station, *lead.above)]
        ),
    )


def _directed_drainage(data: ProjectData, flows: Flows, outlet: str) -> Drainage:
    if data.distance_kind != "river":
        raise InputError(
            tr(
                "Finding where a pollutant enters needs the stations' order along the river. Import a river network, "
                "or type one under River distances (or name one with --network). Coordinates alone are not enough."
            )
        )
    drainage = drainage_of(data, flows, outlet)
    on_network = [code for code, km in zip(drainage.stations, drainage.km.diagonal(), strict=True) if km == 0]
    if on_network and not drainage.directed.any():
        message = tr(
            "The network gives distances, but not which way the river flows. Choose the lowest station (--outlet)."
        )
        raise NeedsAnswer(message, "outlet", on_network)
    return drainage


def _next_above(drainage: Drainage, station: int, records: dict[int, StationDays]) -> np.ndarray:
    """The nearest stations above it, passing over those that were closed or seldom visited in its last years."""
    last, is_open = records[station].days[-1], np.zeros(len(drainage.stations), bool)
    for other in np.flatnonzero(drainage.flows_to[:, station]).tolist():
        if other in records:
            start, stop = np.searchsorted(records[other].days, [last - _RECENT_DAYS, last + MOST_DAYS_APART])
            is_open[other] = stop - start >= FEWEST_MONTHS
    return drainage.next_above(station, is_open)


def _rank(reach: Reach) -> tuple[bool, int, bool, bool, float]:
    """The present before the past; then by verdict; a breach, then a limit, before none; and the larger first."""
    breaches = bool(reach.limit and reach.typical_below > reach.limit.maximum)
    size = reach.load.kg / reach.load.kg_below if reach.load and reach.verdict == "with-water" else reach.change.lower
    return not reach.current, get_args(Verdict).index(reach.verdict), not breaches, reach.limit is None, -size
