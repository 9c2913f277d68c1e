"""What is new in some files, and what in them needs action, found before they join the record."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from wqdesk.analyses.check import laboratory, reasons, sensors, values, visits
from wqdesk.analyses.check.classes import class_changes
from wqdesk.analyses.check.joining import Joined, marked_new
from wqdesk.analyses.check.new_results import NewResults
from wqdesk.analyses.check.results import RANKED, Check, Finding
from wqdesk.analyses.check.routine import Routine
from wqdesk.analyses.estimates.checking import check_new_results, every_result
from wqdesk.data.events import Departures, on_one_river
from wqdesk.data.panel import period_steps
from wqdesk.data.project_data import ProjectData
from wqdesk.data.scope import Scope
from wqdesk.errors import InputError
from wqdesk.project.adoption import Recipe
from wqdesk.runtime.process_settings import pin_blas
from wqdesk.runtime.progress import Progress, no_progress

_MOST_CHARTS = 60
_MOST_CONFLICTS_RANKED = 5
"""The table of conflicts has the rest."""
_EVENT_DAYS = 365
"""Events are sought in this last stretch of the new results."""


@dataclass(frozen=True, eq=False)
class CheckSettings:
    joined: Joined | None = None
    """How the new files joined the data. With none, the data's latest month is checked against the earlier ones."""
    recipe: Recipe | None = None
    """The adopted plan's, which says what visits were due."""


def check(data: ProjectData, settings: CheckSettings, progress: Progress = no_progress) -> Check:
    """The findings, ranked. Every result is checked, in the scope or not."""
    pin_blas()
    joined = settings.joined
    whole = every_result(data, data.pairing.period)
    new = marked_new(whole, len(joined.held.files)) if joined else _latest_month(whole)
    files = whole.files[len(joined.held.files) :] if joined else ()
    times = new.times[new.is_new].astype("M8[s]")
    found = Check(
        files=tuple(file.name for file in files),
        results=int(new.is_new.sum()),
        repeated=0,
        stations=tuple(new.whole.stations[at] for at in np.unique(new.station[new.is_new])),
        span=(times.min().item(), times.max().item()) if len(times) else None,
        findings=(),
    )
    if joined:
        found = _with_the_files(found, whole, new, joined)
    if found.results:
        found = _with_the_values(found, whole, new, settings.recipe, lambda _: progress(0.3))
        more = [
            *visits.odd_dates(new),
            *visits.copied_visits(new),
            *laboratory.detection_limits(new),
            *Routine(new, settings.recipe, whole.edits).findings(),
            *class_changes(_before(whole, found, joined), whole, new, lambda _: progress(0.8)),
        ]
        found = replace(found, findings=(*found.findings, *more))
    ranked = sorted(found.findings, key=lambda one: RANKED.index(one.kind))
    charted = [at for at, one in enumerate(ranked) if one.result_id is not None][:_MOST_CHARTS]
    for at in charted:
        ranked[at] = replace(ranked[at], history=values.history_of(whole.judged_samples, new, ranked[at]))
    return replace(found, findings=tuple(ranked))


def _latest_month(data: ProjectData) -> NewResults:
    every = marked_new(data, 0)
    return replace(every, is_new=every.months == every.months[every.is_quality].max())


def _before(data: ProjectData, found: Check, joined: Joined | None) -> ProjectData:
    """The record without the new results, under today's set-up."""
    if joined:
        return every_result(joined.held.with_setup(data.setup), data.pairing.period)
    assert found.span
    return data.with_scope(Scope(last=found.span[0].date() - timedelta(days=1)))


def _with_the_files(found: Check, data: ProjectData, new: NewResults, joined: Joined) -> Check:
    """The check, with what the files themselves show: their names, conflicts, units, positions and unread cells."""
    held, files = joined.held.files, data.files[len(joined.held.files) :]
    findings = [
        *_about_names(new, joined),
        *_about_conflicts(joined),
        *laboratory.unit_changes(new, held, files),
        *laboratory.unread_cells(held, files),
        *visits.moved_stations(data.stations, joined.places),
    ]
    unused = sum(len(file.measurements.results) for file in files) - found.results
    unused -= sum(len(edit.exclude) for edit in joined.decisions.edits)
    return replace(
        found,
        findings=tuple(findings),
        repeated=max(unused - (0 if joined.decisions.conflicts == "new" else joined.conflict_count), 0),
        conflicts=joined.conflicts,
        open_questions=len(joined.open_questions) + joined.has_open_conflicts,
    )


def _about_names(new: NewResults, joined: Joined) -> Iterator[Finding]:
    asked = {one.name for one in joined.open_questions}
    for one in joined.open_questions:
        yield Finding(one.kind, one.why, *(((one.name,), ()) if one.kind == "station" else ((), (one.name,))))
    for name, known in joined.merged.items():
        if name not in asked:
            yield Finding("decided", reasons.taken_as(known=known), (), (name,))
    if stations := tuple(new.whole.stations[at] for at in new.first_seen(new.station)):
        yield Finding("new_station", reasons.NOT_HELD_BEFORE, stations)
    if names := tuple(new.whole.parameters[at].title for at in new.first_seen(new.parameter)):
        yield Finding("new_parameter", reasons.NOT_HELD_BEFORE, (), names)


def _about_conflicts(joined: Joined) -> Iterator[Finding]:
    if joined.conflict_count and (answer := joined.decisions.conflicts):
        yield Finding("decided", reasons.conflicts_settled(count=joined.conflict_count, use_new=answer == "new"))
        return
    for one in joined.conflicts[:_MOST_CONFLICTS_RANKED]:
        detail = reasons.conflict_of(one)
        yield Finding("conflict", detail, (one.station,), (one.parameter,), one.time, one.new_source)


def _with_the_values(
    found: Check, data: ProjectData, new: NewResults, recipe: Recipe | None, progress: Progress
) -> Check:
    """The check, with the suspects, events and breaches among the new values."""
    findings, departures, in_events = list[Finding](), None, np.zeros(len(new.is_new), bool)
    try:
        panel, period = data.panel, data.pairing.period
        times = new.times[new.is_new]
        since = np.maximum(times.min(), times.max() - np.timedelta64(_EVENT_DAYS, "D"))
        last_known = int(period_steps(since, period)) - 1
        # A plan's estimates learn what is usual from its adoption on, and the two must find the same events.
        learned = min(last_known, recipe.last_step) if recipe and recipe.pairing.period == period else last_known
        departures = Departures(panel, learned, on_one_river(data, panel), data.river_of, progress)
    except InputError as error:  # such as a record too large to pair by period
        found = replace(found, notes=(reasons.not_checked(why=str(error)),))
    else:
        seen = check_new_results(data, new.is_new, departures, last_known)
        unlimited = [reasons.without_limits(names=seen.without_limits)] if seen.without_limits else []
        notes = (*seen.unjudged, *seen.notes, *unlimited)
        found = replace(found, breaches=seen.breaches, judged=seen.judged or 0, notes=notes)
        findings += values.event_findings(seen.events, new, period)
        in_events = values.in_events(new, seen.events, period)
    logged = sensors.judged_as_a_sensors(data, progress)
    in_other_units, shifted = values.shifted_units(data, new, departures, logged)
    # A suspect that breaches its limit matters most.
    beyond = {(one.station, one.parameter.name, one.time) for one in found.breaches}
    doubted = values.suspects(data, new, shifted | logged, in_events, progress)
    findings += [
        *in_other_units,
        *sensors.fault_findings(data, new, new.is_new & logged & ~shifted),
        *sorted(doubted, key=lambda one: (*one.stations, *one.parameters, one.time) not in beyond),
    ]
    return replace(found, findings=(*found.findings, *findings, *values.breach_findings(data.judged_samples, new)))
