"""An overview as an answer, a map and a list of findings."""

import numpy as np

from wqdesk.data.names import station_name
from wqdesk.features.overview.findings import findings_of
from wqdesk.features.overview.results import Overview
from wqdesk.features.overview.stations import map_view, stations_view
from wqdesk.features.summary.views import breach_method
from wqdesk.features.trend.answer import chance_notice, count_sentences
from wqdesk.features.trend.results import IMPROVING, WORSENING
from wqdesk.features.trend.views import direction_figures, trend_method
from wqdesk.language import day_text, tr, tr_plural
from wqdesk.presentation.columns import column
from wqdesk.presentation.views import Figure, Section, View


def overview_section(found: Overview) -> Section:
    trends = found.trends
    views = [findings_view(found), map_view(found), stations_view(found), _stopped_view(found)]
    views = [view for view in views if len(view)]
    answer = [*_latest_year(found), *count_sentences(trends, np.arange(trends.samples.count)), _extent(found)]
    if len(answer) == 2 and not trends.is_tested.any():
        answer.reverse()
    caveats = [chance_notice(trends)] if (trends.is_clear & ~trends.is_firm).any() else []
    if len(found.breaches) and found.last_day.month < 12 and found.breaches["year"].iloc[0] == found.last_day.year:
        caveats.append(tr("The last year is counted only up to {day}.", day=day_text(found.last_day)))
    return Section(
        tr("Overview"),
        tr("How is the river doing?"),
        answer,
        views,
        caveats,
        methods=[breach_method(), trend_method()],
        figures=_figures(found),
        lead=(views[1].key, "findings"),
        in_brief=("findings", "river", "stations"),
    )


def findings_view(found: Overview) -> View:
    topics, fills, sentences, _ = zip(*findings_of(found), strict=True)
    columns = [
        column("topic", tr("Topic"), topics, fills=np.array(fills, object)),
        column("finding", tr("Finding"), sentences),
    ]
    return View("findings", tr("Findings"), columns, summary_columns=("topic", "finding"))


def _stopped_view(found: Overview) -> View:
    columns = [
        column("station", tr("Station"), [station_name(one.station) for one in found.stopped]),
        column("parameter", tr("Parameter"), [one.parameter or tr("Every parameter") for one in found.stopped]),
        column("last", tr("Last measured"), [one.last for one in found.stopped], "date"),
    ]
    note = tr("These have had no result for two years, and for three of their usual gaps, while others went on.")
    return View("stopped", tr("No longer measured"), columns, note)


def _latest_year(found: Overview) -> list[str]:
    table = found.breaches
    if table.empty:
        return []
    breaches, year = int(table["breaches"].sum()), int(table["year"].iloc[0])
    if not breaches:
        return [tr("No limit was breached in {year}.", year=year)]
    stations = found.trends.samples.station[table["series"]]
    return [
        tr_plural(
            "In {year}, limits were breached at {breached:,} of {count:,} station.",
            "In {year}, limits were breached at {breached:,} of {count:,} stations.",
            len(np.unique(stations)),
            year=year,
            breached=len(np.unique(stations[table["breaches"] > 0])),
        )
    ]


def _extent(found: Overview) -> str:
    return tr_plural(
        "{count:,} station, from {first} to {last}.",
        "{count:,} stations, from {first} to {last}.",
        len(found.trends.samples.measurements.stations),
        first=day_text(found.first_day),
        last=day_text(found.last_day),
    )


def _figures(found: Overview) -> list[Figure]:
    figures, table, samples = [], found.breaches, found.trends.samples
    if len(table):
        breaches, title = int(table["breaches"].sum()), tr("Breaches in {year}", year=table["year"].iloc[0])
        note = tr_plural(
            "of {count:,} result with a limit", "of {count:,} results with a limit", table["results"].sum()
        )
        figures.append(Figure("breaches", title, f"{breaches:,}", note, breaches > 0))
    else:
        note = tr_plural("of {count:,} parameter", "of {count:,} parameters", len(samples.measurements.parameters))
        figures.append(Figure("results", tr("Results"), f"{len(samples.rows):,}", note))
    if found.classes:
        met, graded = sum(not own.polluted for own in found.classes.values()), len(found.classes)
        value = tr("{count:,} of {total:,}", count=met, total=graded)
        note = tr("stations, in {year}", year=next(iter(found.classes.values())).year)
        figures.append(Figure("classes", tr("Met the target class"), value, note, met < graded))
    if found.trends.is_tested.any():
        figures += direction_figures(found.trends, np.arange(samples.count), (IMPROVING, WORSENING))
    note = tr("{suspects:,} suspect, {conflicts:,} in conflict", suspects=found.suspects, conflicts=found.conflicts)
    return [*figures, Figure("to_check", tr("Values to check"), f"{found.suspects + found.conflicts:,}", note)]
