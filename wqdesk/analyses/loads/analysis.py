"""Annual loads for each chosen station and parameter."""

from collections import Counter
from dataclasses import asdict
from functools import partial

import numpy as np
import pandas as pd

from wqdesk.analyses.loads import reasons
from wqdesk.analyses.loads.from_visits import estimate_from_visits
from wqdesk.analyses.loads.inputs import Paired, could_have_load, in_mg_per_litre, pair_with_flow, why_held
from wqdesk.analyses.loads.one_series import About, estimate_series
from wqdesk.analyses.loads.reasons import CannotEstimate
from wqdesk.analyses.loads.results import VISITS, FlowSource, LoadSettings, RiverLoads, SeriesLoads
from wqdesk.analyses.loads.support import withheld_years
from wqdesk.data.flow import NO_FLOW, FlowRecord, Flows, NoFlowError
from wqdesk.data.flow_questions import flow_refusal
from wqdesk.data.measurements import is_held
from wqdesk.data.named_suspects import suspects_in
from wqdesk.data.names import find_name, station_in_words
from wqdesk.data.panel import Series
from wqdesk.data.parameters import find_parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.data.skipped import Skipped
from wqdesk.engine.loads.annual import LoadEstimator
from wqdesk.engine.loads.visits import FEWEST_VISITS
from wqdesk.errors import InputError
from wqdesk.language import tr
from wqdesk.runtime.progress import Progress, no_progress
from wqdesk.runtime.workers import WorkerPool

_SIMPLEST = "beale"
"""It stands in for the automatic method where the samples are too few for that."""


def estimate_loads(data: ProjectData, settings: LoadSettings, progress: Progress = no_progress) -> RiverLoads:
    measurements, flows = data.measurements, Flows(data)
    if not flows.gauges:
        raise NoFlowError(NO_FLOW)
    samples = data.series_samples
    records: dict[str, FlowRecord] = {}
    held = np.flatnonzero(is_held(measurements.results))
    held_keys, held_times = measurements.series_keys()[held], measurements.of_results("time")[held]
    jobs, skipped, used = [], [], []
    for series in _chosen_series(data, settings):
        progress(0.0)
        station, parameter = measurements.stations[series[0]], measurements.parameters[series[1]]
        try:
            results = samples.of(series)
            own_held = held_times[held_keys == series[0] * len(measurements.parameters) + series[1]]
            if not len(results.times):
                raise CannotEstimate(why_held(own_held) if len(own_held) else reasons.NOT_MEASURED)
            convert, basis = in_mg_per_litre(parameter)
            record = records[station] = records.get(station) or flows.of(station)
            paired = pair_with_flow(results, own_held, convert, record, data.scope)
            method = _workable_method(paired, settings, record.gauge)
        except (CannotEstimate, NoFlowError) as error:
            skipped.append(Skipped(station, parameter, error.reason))
            continue
        source = FlowSource(record.gauge, record.parameter, record.area_ratio)
        about = About(station, parameter, basis, data.stations[station].catchment_area, source)
        if method == VISITS:
            jobs.append(partial(estimate_from_visits, about, paired, settings.year_starts))
        else:
            jobs.append(partial(estimate_series, about, paired, method, settings.year_starts))
        used += [series, *_flow_series(data, source)]
    with WorkerPool(processes=len(jobs) > 1) as pool:
        outcomes = pool.run(jobs, progress) if jobs else []
    found = tuple(one for one in outcomes if isinstance(one, SeriesLoads))
    skipped += [one for one in outcomes if isinstance(one, Skipped)]
    if not found:
        raise _refusal(skipped)
    return RiverLoads(settings, found, tuple(skipped), suspects_in(data, used))


def _chosen_series(data: ProjectData, settings: LoadSettings) -> list[Series]:
    measurements = data.measurements
    stations, parameters = list(range(len(measurements.stations))), measurements.parameters
    if settings.station:
        stations = [find_name(settings.station, measurements.stations, "station")]
    wanted = [index for index, parameter in enumerate(parameters) if could_have_load(parameter)]
    if settings.parameter:
        wanted = [find_parameter(settings.parameter, parameters)]
    measured = {divmod(key, len(parameters)) for key in pd.unique(measurements.series_keys()).tolist()}
    every = [(station, parameter) for parameter in wanted for station in stations]
    if not every:
        raise InputError(tr("A load needs a concentration, in a unit such as mg/L, and the data holds none."))
    return [series for series in every if series in measured] or every[:1]


def _flow_series(data: ProjectData, source: FlowSource) -> list[Series]:
    """The series that the flow is from. Empty where the scope leaves it out."""
    stations, parameters = data.measurements.stations, data.measurements.parameters
    if source.gauge in stations and source.parameter in parameters:
        return [(stations.index(source.gauge), parameters.index(source.parameter))]
    return []


def _refusal(skipped: list[Skipped]) -> InputError:
    """The error to show when no series has a load: the reason that most of them share."""
    counts = Counter(one.reason.code for one in skipped)
    first = max(skipped, key=lambda one: counts[one.reason.code])
    names = {"parameter": first.parameter.name, "station": station_in_words(first.station), "why": first.reason}
    if len(skipped) == 1:
        return flow_refusal(tr("{parameter} at {station} gets no load. {why}", **names), first.reason)
    message = tr("No series gets a load. For example, {parameter} at {station}: {why}", **names)
    return flow_refusal(message, first.reason)


def _workable_method(paired: Paired, settings: LoadSettings, gauge: str) -> str:
    """The method to use, if the record gives it at least one year."""
    samples, flow = paired.samples, paired.flow
    estimator = LoadEstimator(samples, flow, settings.year_starts)
    method = _SIMPLEST if settings.method == "auto" and "auto" not in estimator.methods else settings.method
    if method not in estimator.methods:
        counts = {"count": len(samples.day), "measured": int((samples.side == 0).sum())}
        raise CannotEstimate(reasons.too_few(method=method, others=estimator.methods, **counts))
    years, withheld = estimator.years(method), withheld_years(paired, estimator, method)
    if set(years.year[years.samples > 0].tolist()) - set(withheld):
        return method
    with_readings = int((~np.isnan(flow.flow) & ~flow.filled | flow.negative).sum())
    is_spot_flow = 2 * with_readings < len(flow.days)
    if is_spot_flow and settings.method == "auto" and len(samples.day) >= FEWEST_VISITS:
        return VISITS
    if is_spot_flow and not paired.held:
        raise CannotEstimate(reasons.not_daily(gauge=gauge, days=with_readings, span=len(flow.days)))
    best_sampled = int(years.year[np.argmax(years.samples)])
    raise CannotEstimate(reasons.no_year(year=best_sampled, why=asdict(withheld[best_sampled])))
