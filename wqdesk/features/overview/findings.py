"""An overview's findings, each with the place where its evidence is."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wqdesk.data.names import station_name
from wqdesk.features.overview.results import Overview, Stopped
from wqdesk.features.summary.views import no_limits_notice
from wqdesk.features.trend.answer import count_sentences
from wqdesk.features.trend.results import IMPROVING, WORSENING
from wqdesk.features.trend.words import FILLS, direction_title
from wqdesk.language import listed, month_text, tr, tr_noop, tr_plural
from wqdesk.presentation.colours import BAD, GOOD, NEUTRAL, WARNING
from wqdesk.presentation.views import Evidence

_MOST_OF_A_KIND = 2
_MOST_NAMED = 3
_TRENDS = {
    (WORSENING, True): tr_noop("{parameter} is worsening at {stations}."),
    (WORSENING, False): tr_noop("{parameter} is probably worsening at {stations}."),
    (IMPROVING, True): tr_noop("{parameter} is improving at {stations}."),
    (IMPROVING, False): tr_noop("{parameter} is probably improving at {stations}."),
}
"""By direction, and whether it is firm."""


class Finding(NamedTuple):
    topic: str
    fill: str
    sentence: str
    evidence: Evidence


def findings_of(found: Overview) -> list[Finding]:
    trends = [*_trends(found, WORSENING), *_trends(found, IMPROVING)]
    if not trends or found.trends.are_like_chance:
        sentence = count_sentences(found.trends, np.arange(found.trends.samples.count))[0]
        trends = [Finding(tr("Trends"), NEUTRAL, sentence, Evidence("trend"))]
    return [*_classes(found), *_breaches(found), *trends, *_attention(found)]


def _stations(codes: Iterable[str]) -> str:
    return listed(map(station_name, codes), _MOST_NAMED)


def _classes(found: Overview) -> Iterator[Finding]:
    if found.ungraded:
        sentence = tr("No class can be given yet for {stations}. See why.", stations=_stations(found.ungraded))
        yield Finding(tr("Classes"), WARNING, sentence, Evidence("grade"))
    if not found.classes:
        return
    year = next(iter(found.classes.values())).year
    if missed := [station for station, own in found.classes.items() if own.polluted]:
        sentence = tr(
            "{stations} missed the target class in {year}, on the year's means.", stations=_stations(missed), year=year
        )
        yield Finding(tr("Classes"), BAD, sentence, Evidence("grade"))
    else:
        sentence = tr("Every station that was graded met its target class in {year}, on the year's means.", year=year)
        yield Finding(tr("Classes"), GOOD, sentence, Evidence("grade"))


def _breaches(found: Overview) -> Iterator[Finding]:
    samples, table, topic = found.trends.samples, found.breaches, tr("Breaches")
    if table.empty:
        yield Finding(topic, NEUTRAL, no_limits_notice(), Evidence("setup", "parameters"))
        return
    year = int(table["year"].iloc[0])
    table = table.assign(parameter=samples.parameter_names[table["series"]])
    totals = table.groupby("parameter")["breaches"].sum().sort_values(ascending=False, kind="stable")
    names = list(totals.index[totals > 0])
    if not names:
        yield Finding(topic, GOOD, tr("No limit was breached in {year}.", year=year), Evidence("summary"))
    for name in names[:_MOST_OF_A_KIND]:
        own = table[table["parameter"] == name].sort_values("breaches", ascending=False, kind="stable")
        sentence = tr(
            "{parameter}: {breaches:,} of {results:,} results in {year}, at {stations}.",
            parameter=name,
            breaches=own["breaches"].sum(),
            results=own["results"].sum(),
            year=year,
            stations=_stations(samples.station_codes[own.loc[own["breaches"] > 0, "series"]]),
        )
        yield Finding(topic, BAD, sentence, Evidence("summary", parameter=name))
    if others := names[_MOST_OF_A_KIND:]:
        sentence = tr("Also breached in {year}: {parameters}.", year=year, parameters=listed(others, _MOST_NAMED))
        yield Finding(topic, BAD, sentence, Evidence("summary", parameter=others[0]))


def _trends(found: Overview, direction: str) -> Iterator[Finding]:
    """A finding for each parameter's firm trends, and then for each one's probable trends."""
    trends, samples = found.trends, found.trends.samples
    names, codes, is_firm = samples.parameter_names, samples.station_codes, trends.is_firm
    stations_of: dict[tuple[bool, str], list[str]] = {}
    for series in trends.strongest_first(np.flatnonzero(trends.direction == direction)):
        stations_of.setdefault((bool(is_firm[series]), names[series]), []).append(codes[series])
    ranked = sorted(stations_of, key=lambda key: (not key[0], -len(stations_of[key])))
    topic, fill = direction_title(direction), FILLS[direction]
    for firm, name in ranked[:_MOST_OF_A_KIND]:
        stations = stations_of[firm, name]
        sentence = tr(_TRENDS[direction, firm], parameter=name, stations=_stations(stations))
        yield Finding(topic, fill, sentence, Evidence("trend", station=stations[0], parameter=name))
    named = {name for _, name in ranked[:_MOST_OF_A_KIND]}
    if others := list(dict.fromkeys(name for _, name in ranked if name not in named)):
        sentence = tr("See also {parameters}.", parameters=listed(others, _MOST_NAMED))
        yield Finding(topic, fill, sentence, Evidence("trend"))


def _attention(found: Overview) -> Iterator[Finding]:
    def finding(sentence: str, view: str, parameter: str = "") -> Finding:
        return Finding(tr("Check"), WARNING, sentence, Evidence("data", view, parameter=parameter))

    if found.suspects:
        sentence = tr_plural(
            "{count:,} value looks like a mistake.", "{count:,} values look like mistakes.", found.suspects
        )
        yield finding(sentence, "suspects")
    if found.conflicts:
        sentence = tr_plural(
            "{count:,} result conflicts with another for the same sample.",
            "{count:,} results conflict with others for the same samples.",
            found.conflicts,
        )
        yield finding(sentence, "conflicts")
    by_parameter: dict[str, list[Stopped]] = {}
    for stopped in found.stopped:
        by_parameter.setdefault(stopped.parameter, []).append(stopped)
    if own := by_parameter.pop("", None):
        stations, last = _stations([one.station for one in own]), month_text(max(one.last for one in own))
        yield finding(tr("No sample since {month} at {stations}.", month=last, stations=stations), "coverage")
    names = sorted(by_parameter, key=lambda name: -len(by_parameter[name]))
    if len(names) > 1:
        sentence = tr(
            "No longer measured at some or all stations: {parameters}.", parameters=listed(names, _MOST_NAMED)
        )
        yield Finding(tr("Check"), WARNING, sentence, Evidence("overview", "stopped"))
    elif names:
        own = by_parameter[names[0]]
        sentence = tr(
            "{parameter} has not been measured since {month} at {stations}.",
            parameter=names[0],
            month=month_text(max(one.last for one in own)),
            stations=_stations([one.station for one in own]),
        )
        yield finding(sentence, "coverage", names[0])
