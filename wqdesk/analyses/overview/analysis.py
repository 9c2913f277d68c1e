"""Gathering the latest breaches and classes, the trends, and the data that needs attention."""

import numpy as np
import pandas as pd

from wqdesk.analyses.assessment.analysis import assess
from wqdesk.analyses.assessment.results import FAILED, INSUFFICIENT, MET, Assessment, AssessmentSettings
from wqdesk.analyses.assessment.status import assessed_rules, first_month
from wqdesk.analyses.overview.results import (
    Outcome,
    Overview,
    OverviewSettings,
    StationClass,
    Stopped,
    Unsampled,
    WorstBreach,
    YearlyLimit,
)
from wqdesk.analyses.trends.analysis import judge_trends
from wqdesk.analyses.trends.results import TrendSettings
from wqdesk.data.breaches import breaches_by_year, judge, without_limits
from wqdesk.data.coverage import Coverage
from wqdesk.data.dataset import result_texts
from wqdesk.data.grading.grades import NOT_MEASURED
from wqdesk.data.layers import is_named
from wqdesk.data.measurements import is_held
from wqdesk.data.parameters import shows_a_visit
from wqdesk.data.project_data import ProjectData
from wqdesk.data.reporting_year import reporting_year
from wqdesk.data.series_samples import SeriesSamples
from wqdesk.engine.years import years_of
from wqdesk.errors import InputError
from wqdesk.runtime.progress import Progress, no_progress


def survey(data: ProjectData, settings: OverviewSettings, progress: Progress = no_progress) -> Overview:
    trends = judge_trends(data, TrendSettings(), progress)
    judged = data.judged_samples
    sampled = shows_a_visit(judged.measurements.parameters)[judged.parameter]
    days = judged.times[sampled[judged.series]].astype("M8[D]")
    progress(1)
    breaches = breaches_by_year(judged, year_starts=1)
    year = data.setup.year or _year_with_limits(reporting_year(data), breaches)
    progress(1)
    assessment = _assessment(data, year, progress)
    classes = _classes(assessment) if assessment else {}
    is_in_step = pd.Series(is_held(data.measurements.results), data.measurements.results.index)[data.suspects.index]
    limited = dict.fromkeys(judged.station_codes[breaches.loc[breaches["year"] == year, "series"]])
    return Overview(
        settings,
        trends,
        days.min().item(),
        days.max().item(),
        year,
        judged,
        breaches,
        without_limits(data, judged),
        _unsampled(judged, breaches, year),
        classes,
        tuple(code for code in limited if code not in classes and data.limits.objective(code)),
        _yearly_limits(assessment) if assessment else (),
        data.unit_steps,
        len(data.suspects),
        int((~is_in_step).sum()),
        len(data.dataset.conflicts),
        _stopped(judged, sampled),
        assessment,
        bool(data.setup.year),
        _worst_breaches(judged, year),
    )


def _year_with_limits(year: int, breaches: pd.DataFrame) -> int:
    """The reporting year, or the last before it in which anything with a limit was measured."""
    earlier = breaches.loc[breaches["year"] <= year, "year"]
    return int(earlier.max()) if len(earlier) else year


def _worst_breaches(samples: SeriesSamples, year: int) -> dict[str, WorstBreach]:
    """Each parameter's result that is furthest beyond its limit, as a share of that limit."""
    rows, limits = np.flatnonzero(judge(samples)[0] & (years_of(samples.times) == year)), samples.applied()
    values = samples.drawn_values(rows)
    nearest = values.clip(limits.minimum[rows], limits.maximum[rows])
    excess = np.abs(values - nearest) / np.where(nearest == 0, 1, np.abs(nearest))
    names, found = samples.parameter_names[samples.series[rows]], {}
    for name, row in pd.Series(excess, rows).fillna(0).groupby(names).idxmax().items():
        series, (text,) = samples.series[row], result_texts(samples.results(np.array([row])))
        found[str(name)] = WorstBreach(samples.station_codes[series], text, samples.units[series], limits.of(row))
    return found


def _unsampled(samples: SeriesSamples, breaches: pd.DataFrame, year: int) -> tuple[Unsampled, ...]:
    """The series with no breach in `year` that had at most half the quarters or depth of their year before."""
    if breaches.empty:
        return ()
    table = breaches.merge(samples.coverage.years(), on=["series", "year"])
    before = table[table["year"] < year].groupby("series").last()
    now = table[table["year"] == year].set_index("series")
    own = now[["results", "breaches", "quarters", "reach"]].reindex(before.index, fill_value=0)
    reach = own["reach"].mask(own["reach"].isna() & is_named(before["reach"]), 0)  # the surface has no depth
    is_shallower = (2 * reach < before["reach"]) & (reach < before["deepest"])  # than its breaches
    is_missed = ((2 * own["quarters"] <= before["quarters"]) | is_shallower) & (own["breaches"] == 0)
    codes, names = samples.station_codes, samples.parameter_names
    missed = pd.DataFrame({"results": own["results"], "breached": before["breaches"] > 0})[is_missed]
    sampled_stations = set(codes[now.index.difference(missed.index)])
    found = []
    for code, rows in missed.groupby(codes[missed.index], sort=False):
        if code in sampled_stations:
            found += [Unsampled(str(code), names[at], results, breached) for at, results, breached in rows.itertuples()]
        else:
            found.append(Unsampled(str(code), "", int(rows["results"].sum()), bool(rows["breached"].any())))
    return tuple(found)


def _assessment(data: ProjectData, year: int, progress: Progress) -> Assessment | None:
    """The status, where a standard gives any. One whose years do not start in January has its own latest year."""
    if not any(data.limits.objective(code) for code in data.measurements.stations):
        return None
    try:
        return assess(data, AssessmentSettings(), progress, year if first_month(assessed_rules(data)) == 1 else None)
    except InputError:  # no parameter in the scope is an item of the standard
        return None


def _classes(found: Assessment) -> dict[str, StationClass]:
    classes = {}
    for row in found.by_station[found.by_station["grade"] >= 0].itertuples():
        standard = found.rules[row.rule].standard
        titles = standard.grades[row.grade], standard.grade_titles[row.grade]
        classes[row.station] = StationClass(found.year, *titles, row.verdict == FAILED)
    return classes


def _yearly_limits(found: Assessment) -> tuple[YearlyLimit, ...]:
    """How each station that was sampled did against the limits that no single sample can breach."""
    outcomes: dict[str, Outcome] = {MET: "met", FAILED: "breached", INSUFFICIENT: "not judged"}
    names = [rule.names for rule in found.rules]
    return tuple(
        YearlyLimit(row.station, names[row.rule][row.item], outcomes[row.verdict])
        for row in found.by_rule[found.by_rule["grade"] != NOT_MEASURED].itertuples()
        if found.rules[row.rule].matches[row.item].item.is_yearly
    )


def _stopped(samples: SeriesSamples, sampled: np.ndarray) -> tuple[Stopped, ...]:
    """The stations that stopped while others went on, and the parameters while their station did."""
    is_visit = sampled[samples.series]
    stations, times = samples.station[samples.series[is_visit]], samples.times[is_visit]
    order = np.lexsort((times, stations))
    visits = Coverage(stations[order], times[order], len(samples.measurements.stations))
    closed = visits.has_stopped(times.max())
    dropped = samples.coverage.has_stopped(visits.last[samples.station])
    stopped = []
    for station, code in enumerate(samples.measurements.stations):
        if closed[station]:
            stopped.append(Stopped(code, "", visits.last[station].astype("M8[D]").item()))
            continue
        for series in np.flatnonzero(dropped & (samples.station == station)).tolist():
            last = samples.coverage.last[series].astype("M8[D]").item()
            stopped.append(Stopped(code, samples.parameter_of(series).name, last))
    return tuple(stopped)
