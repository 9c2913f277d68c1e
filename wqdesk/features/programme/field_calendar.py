"""The coming twelve months for the field team: a workbook by month and round, a CSV file, or an .ics calendar."""

import io
from collections import defaultdict
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple
from uuid import NAMESPACE_OID, uuid5

import numpy as np

from wqdesk.analyses.programme.results import Programme
from wqdesk.analyses.programme.schedule import StationVisits, schedule
from wqdesk.data.names import station_name
from wqdesk.data.project_data import ProjectData
from wqdesk.errors import InputError
from wqdesk.features.programme import headline
from wqdesk.language import month_names, tr, tr_noop, with_commas
from wqdesk.presentation.columns import column, station_column, text_columns
from wqdesk.presentation.plain_text import write_delimited
from wqdesk.presentation.views import Section, View, under
from wqdesk.report.contents import Report
from wqdesk.report.formats import write_report
from wqdesk.runtime.files import replacing
from wqdesk.runtime.progress import Progress

VISIT_TITLES = {
    "full": tr_noop("full sample"),
    "field": tr_noop("field readings"),
    "added": tr_noop("added analyses"),
    "yearly": tr_noop("yearly analyses"),
}
KINDS = {".xlsx": tr_noop("Excel workbooks"), ".ics": tr_noop("Calendar files"), ".csv": tr_noop("CSV files")}


class DayOut(NamedTuple):
    month: date
    """Its first day. The team chooses the day."""
    round: str
    visits: list[StationVisits]


def days_out(found: Programme, today: date) -> list[DayOut]:
    """Each round's months in the twelve that follow today, or the last visit if that is later."""
    months = np.datetime64(max(today, found.last_visit or today), "M") + np.arange(1, 13)
    by_month: dict[int, dict[str, list[StationVisits]]] = defaultdict(lambda: defaultdict(list))
    for row in schedule(found):
        for month in row.months:
            by_month[month][row.round].append(row)
    return [DayOut(first, *own) for first in months.tolist() for own in by_month[first.month].items()]


def round_title(name: str) -> str:
    return tr("Round {number}", number=name) if name.isdigit() else name


def _visit_title(visit: StationVisits) -> str:
    return _with_times(tr(VISIT_TITLES[visit.visit]), visit)


def _with_times(name: str, visit: StationVisits) -> str:
    return tr("{name}, {count} times in the month", name=name, count=visit.times) if visit.times > 1 else name


def _month_title(month: date) -> str:
    return tr("{month} {year}", month=month_names("wide")[month.month - 1], year=month.year)


def _rivers(found: Programme) -> dict[str, str]:
    return defaultdict(str, zip(found.stations, found.rivers, strict=False))


def crew_view(found: Programme, today: date) -> View:
    """A row for each visit, month by month."""
    rows, rivers = [(day, visit) for day in days_out(found, today) for visit in day.visits], _rivers(found)
    columns = [
        column("month", tr("Month"), [month_names("wide")[day.month.month - 1] for day, _ in rows]),
        column("code", tr("Code"), [visit.station for _, visit in rows]),
        station_column(visit.station for _, visit in rows),
        column("visit", tr("Visit"), [_visit_title(visit) for _, visit in rows]),
        column("parameters", tr("Parameters"), [with_commas(visit.parameters) for _, visit in rows]),
        column("year", tr("Year"), [day.month.year for day, _ in rows], "exact"),
        column("round", tr("Round"), [round_title(day.round) for day, _ in rows]),
        column("river", tr("River"), [rivers[visit.station] for _, visit in rows]),
    ]
    return View("crew", tr("For the field crew"), columns, tr("The coming year's visits, month by month."))


def _printable_views(found: Programme, today: date) -> list[View]:
    """A table for each month, and then the lists of parameters, which are too long to repeat in each row."""
    lists: dict[tuple[str, ...], str] = {}
    rows, rivers = defaultdict(list), _rivers(found)
    for day in days_out(found, today):
        for visit in day.visits:
            name = lists.setdefault(tuple(visit.parameters), tr("List {number}", number=len(lists) + 1))
            wanted = tr("{name}: {value}", name=_visit_title(visit), value=name)
            place = rivers[visit.station], visit.station, station_name(visit.station)
            rows[day.month].append((round_title(day.round), *place, wanted, ""))
    titles = {
        "round": tr("Round"),
        "river": tr("River"),
        "code": tr("Code"),
        "station": tr("Station"),
        "sample": tr("What to sample"),
        "done": tr("Date sampled"),
    }
    needed = {"river": any(rivers.values()), "code": any(station_name(code) != code for code in found.stations)}
    months = [
        View(str(month), _month_title(month), [one for one in text_columns(titles, own) if needed.get(one.key, True)])
        for month, own in rows.items()
    ]
    listed = [(name, with_commas(parameters)) for parameters, name in lists.items()]
    what = View(
        "lists", tr("What to sample"), text_columns({"list": tr("List"), "parameters": tr("Parameters")}, listed)
    )
    return [*under(tr("Months"), months), what]


def _as_ics(found: Programme, today: date) -> bytes:
    """An event for each day out, across its whole month, which leaves the team's diary free."""
    from icalendar import Calendar, Event

    calendar = Calendar()
    calendar.add("prodid", "-//wqdesk//Monitoring programme//EN")
    calendar.add("version", "2.0")
    for day in days_out(found, today):
        stations = dict.fromkeys(station_name(visit.station) for visit in day.visits)
        lines = [
            tr(
                "{name}: {value}",
                name=_with_times(station_name(visit.station), visit),
                value=with_commas(visit.parameters),
            )
            for visit in day.visits
        ]
        event = Event()
        # The same round in the same month keeps its id, so importing a changed calendar replaces its event.
        event.add("uid", str(uuid5(NAMESPACE_OID, repr((found.stations[:1], day.round, day.month)))))
        event.add("dtstamp", datetime.now(UTC))
        event.add("dtstart", day.month)
        event.add("dtend", (np.datetime64(day.month, "M") + 1).item())
        event.add("transp", "TRANSPARENT")
        event.add(
            "summary", tr("{name}: {value}", name=round_title(day.round) or tr("Visits"), value=with_commas(stations))
        )
        event.add("description", "\n".join(lines))
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def calendar_path(text: str) -> Path:
    if Path(text).suffix.lower() not in KINDS:
        raise InputError(tr("{path} names no format. End it in .xlsx, .ics or .csv.", path=text))
    return Path(text)


def export_calendar(found: Programme, data: ProjectData, path: Path, progress: Progress) -> None:
    today = date.today()
    if path.suffix.lower() == ".xlsx":
        question = tr("Where and when do we sample?")
        section = Section(tr("Calendar"), question, headline.for_the_team(found), _printable_views(found, today))
        write_report(Report([section], [], data), path, progress)
        return
    if path.suffix.lower() == ".ics":
        content = _as_ics(found, today)
    else:
        view, text = crew_view(found, today), io.StringIO()
        write_delimited(text, view.columns, range(len(view)), ",")
        content = text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after its mark
    with replacing(path, progress) as stream:
        stream.write(content)
