"""The overview as a yearly report: the status, what changed, and the trends in what matters."""

from dataclasses import replace

import numpy as np

from wqdesk.analyses.assessment import tables
from wqdesk.analyses.assessment import words as status_words
from wqdesk.analyses.assessment.results import WORSE, Assessment
from wqdesk.analyses.assessment.rows import worst_first
from wqdesk.analyses.overview.results import Overview
from wqdesk.analyses.trends.findings import ranked_findings
from wqdesk.analyses.trends.series_chart import series_view
from wqdesk.data.names import listed_stations, station_in_words
from wqdesk.features.overview import troubles
from wqdesk.features.overview.findings import Findings
from wqdesk.features.overview.headline import most_breached
from wqdesk.features.overview.stations import map_view
from wqdesk.language import paragraph, tr
from wqdesk.presentation.columns import column, station_column
from wqdesk.presentation.findings import Kind, leading
from wqdesk.presentation.grade_cells import grade_fills, standards_title
from wqdesk.presentation.severity import Severity
from wqdesk.presentation.views import Chapter, Document, View, empty_view

_STATIONS_IN_ROWS = 24
"""More stations are listed by class."""
_STATIONS_OF_A_CLASS = 60
_MOST_CHARTS, _CHARTS_OF_TROUBLES = 4, 3
_MOST_CHANGES, _MOST_TRENDS = 12, 5
_SKEWED = 8
_TRENDS = (Kind.WORSENING, Kind.CHECK, Kind.IMPROVING)


def yearly_report(found: Overview, findings: Findings) -> Document:
    status = found.assessment if found.classes else None
    summary = [one.sentence for one in findings.leading]
    trends = [one for one in findings.others if one.evidence.page == "trend" and one.rank.kind in _TRENDS]
    of_data = [one for one in findings.others if one.evidence.page != "trend" and one.severity <= Severity.WARNING]
    chapters = [
        _status(found, status),
        *([_changes(status, summary)] if status and (status.by_parameter["before"] >= 0).any() else []),
        Chapter(tr("Trends"), [one.sentence for one in leading(trends, _MOST_TRENDS)], _trend_charts(found)),
    ]
    return Document(
        tr("Water-quality report for {year}", year=status_words.period_words(status) if status else found.year),
        summary,
        chapters,
        [one.sentence for one in of_data if one.severity != Severity.GOOD],
    )


def _status(found: Overview, status: Assessment | None) -> Chapter:
    title, breaches = tr("Status"), _breaches_view(found)
    if status is None:
        return Chapter(title if len(found.breaches) else tr("Stations"), [], [map_view(found), breaches])
    graded = status.by_station["grade"] >= 0
    stations = _stations_view(status) if 0 < graded.sum() <= _STATIONS_IN_ROWS else _by_class_view(status)
    sentences = [tr("The standard is {standard}.", standard=standards_title(status.rules))]
    views = [map_view(found), stations, breaches, tables.boundaries_view(status)]
    return Chapter(title, [*sentences, *status_words.doubt_sentences(status)], views)


def _stations_view(status: Assessment) -> View:
    """A row for each station with a class. The note names the others, by their reason."""
    view = tables.stations_view(status)
    table = worst_first(status, status.by_station).assign(reason=view["reason"].values)
    lacking = [
        tr(
            "No class at {stations}: {reason}.",
            stations=listed_stations(own["station"], _STATIONS_OF_A_CLASS),
            reason=why,
        )
        for why, own in table[table["grade"] < 0].groupby("reason", sort=False)
    ]
    return replace(view.at(np.flatnonzero(table["grade"] >= 0)), note=paragraph(lacking))


def _by_class_view(status: Assessment) -> View:
    table = worst_first(status, status.by_station)
    titles = [status_words.grade_title(status.rules[row.rule], row.grade) for row in table.itertuples()]
    groups = [own for _, own in table.assign(title=titles).groupby("title", sort=False)]
    firsts = [next(own.itertuples()) for own in groups]
    fills = [grade_fills(status.rules[row.rule])[row.grade] if row.grade >= 0 else "" for row in firsts]
    # Without a space after each Chinese comma, LibreOffice breaks the line inside a station's code.
    names = [listed_stations(own["station"], _STATIONS_OF_A_CLASS).replace("、", "、 ") for own in groups]
    columns = [
        column("class", tr("Class"), [row.title or tr("not enough data") for row in firsts], fills=fills),
        column("count", tr("Count"), [len(own) for own in groups], "count"),
        column("stations", tr("Stations"), names),
    ]
    return View("by_class", tr("Stations by class"), columns)


def _breaches_view(found: Overview) -> View:
    """A row for each parameter that breached its limit in the year. The summary tells of a single one."""
    samples, table = found.judged, found.breaches
    names = most_breached(samples.parameter_names, table)
    if len(names) < 2:
        return empty_view()
    own = [table[samples.parameter_names[table["series"]] == name] for name in names]
    worst = [found.worst_breaches[name] for name in names]

    def of_all(count: int, total: int) -> str:
        return tr("{count:,} of {total:,}", count=count, total=total)

    columns = [
        column("parameter", tr("Parameter"), names),
        column("results", tr("Results"), [of_all(one["breaches"].sum(), one["results"].sum()) for one in own]),
        column("stations", tr("Stations"), [of_all((one["breaches"] > 0).sum(), len(one)) for one in own]),
        column("worst", tr("Worst result"), [f"{one.result} ({station_in_words(one.station)})" for one in worst]),
        column("limit", tr("Limit"), [one.limit.words("") for one in worst]),
    ]
    return View("breaches", tr("Single results beyond their limits in {year}", year=found.year), columns)


def _changes(status: Assessment, summary: list[str]) -> Chapter:
    """The classes that changed, unless the summary has named them all."""
    title, count = tr("What changed"), (status.by_parameter["change"] != "").sum()
    if count > status_words.MOST_NAMED:
        return Chapter(title, [], [_changes_view(status)])
    sentences = list(status_words.change_sentences(status).values()) or [tr("No class changed beyond chance.")]
    return Chapter(title, [sentence for sentence in sentences if sentence not in summary])


def _changes_view(status: Assessment) -> View:
    """The classes that changed beyond chance, those that fell first."""
    table = worst_first(status, status.by_parameter[status.by_parameter["change"] != ""])
    is_worse = table["change"] == WORSE
    room = max(_MOST_CHANGES - min((~is_worse).sum(), _MOST_CHANGES // 3), 0)
    shown = [*table[is_worse][:room].itertuples(), *table[~is_worse].itertuples()][:_MOST_CHANGES]
    rules = [status.rules[row.rule] for row in shown]
    pairs = list(zip(rules, shown, strict=True))
    columns = [
        station_column([row.station for row in shown]),
        column("parameter", tr("Parameter"), [row.parameter for row in shown]),
        column("before", tr("Before"), [status_words.grade_title(rule, row.before) for rule, row in pairs]),
        column(
            "class",
            tr("Class, {year}", year=status.year),
            [status_words.grade_title(rule, row.grade) for rule, row in pairs],
            fills=[grade_fills(rule)[row.grade] for rule, row in pairs],
        ),
    ]
    note = tr("In all, {worse:,} fell and {better:,} rose.", worse=is_worse.sum(), better=(~is_worse).sum())
    return View("changes", tr("Classes that changed beyond chance"), columns, note if len(shown) < len(table) else "")


def _trend_charts(found: Overview) -> list[View]:
    """A chart for each of the parameters that matter most: of its trend if it has one, or else at its worst station."""
    trends = found.trends
    ranked = ranked_findings(trends, np.arange(trends.samples.count))
    chosen: list[int] = []
    for trouble in troubles.troubles_of(found)[:_CHARTS_OF_TROUBLES]:
        trend = troubles.trend_of(found, trouble, ranked)
        chosen += [trend.series] if trend else troubles.series_of(found, trouble)[:1].tolist()
    by_parameter: dict[int, int] = {}
    for series in (*chosen, *(one.series for one in leading(ranked, _MOST_CHARTS))):
        by_parameter.setdefault(trends.samples.parameter[series], series)
    return [_chart(series_view(trends, series)) for series in list(by_parameter.values())[:_MOST_CHARTS]]


def _chart(view: View) -> View:
    """A series' chart with no note. It is logarithmic where a few high values would flatten the rest."""
    values = np.fmax(view["measured"].values, view["censored"].values)
    values = values[np.isfinite(values)]
    is_skewed = bool(len(values) and values.min() > 0 and values.max() > _SKEWED * np.median(values))
    return replace(view, note="", charts=[replace(chart, log_y=is_skewed) for chart in view.charts])
