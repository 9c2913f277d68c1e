"""What visits say as wholes: the events that they found, other unusual ones, and those that were not made."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from wqdesk.analyses.estimates import reasons
from wqdesk.analyses.estimates.results import Estimation
from wqdesk.data.events import Event
from wqdesk.data.names import listed_stations, station_in_words
from wqdesk.data.panel import period_dates
from wqdesk.features.check.estimates.likely import measured_text, period_text
from wqdesk.language import listed, tr, with_semicolons
from wqdesk.presentation.columns import column, station_column
from wqdesk.presentation.numbers import amount
from wqdesk.presentation.series_names import name_of
from wqdesk.presentation.views import View

Visit = tuple[int, str]
"""A period and a station."""
_MOST_NAMED = 3
_LEAST_OUTSIDE = 4
_UNUSUAL_SHARE = 0.4
"""Four times the usual share. One storm moves many parameters together, so a binomial test would cry wolf."""


def event_title(estimation: Estimation, event: Event) -> str:
    stations, period = listed_stations(event.stations, 4), period_text(estimation, event.step)
    if event.river:
        return tr("An event on {river} in {period}, at {stations}", river=event.river, period=period, stations=stations)
    return tr("An event in {period}, at {stations}", period=period, stations=stations)


def event_place(estimation: Estimation, event: Event) -> str:
    return _named(estimation, [(event.step, event.stations[0])])


def event_values(event: Event) -> str:
    """Its most unusual values, as a sentence."""
    values = [
        tr(
            "{series}, {value} against a usual {usual}",
            series=name_of(one),
            value=f"{measured_text(one.value)} {one.parameter.unit}".strip(),
            usual=amount(one.usual, ""),
        )
        for one in event.values[:_MOST_NAMED]
    ]
    return tr("Most unusual: {values}.", values=with_semicolons(values))


def event_sentences(estimation: Estimation, events: Sequence[Event]) -> list[str]:
    return [
        tr("{event}. {values}", event=event_title(estimation, event), values=event_values(event)) for event in events
    ]


def events_view(estimation: Estimation) -> View:
    steps = np.array([event.step for event in estimation.events for _ in event.values], int)
    values = [one for event in estimation.events for one in event.values]
    columns = [
        station_column([one.station for one in values]),
        column("parameter", tr("Parameter"), [one.parameter.title for one in values]),
        column("date", tr("Date"), period_dates(steps, estimation.period), "date"),
        column("result", tr("Result"), [measured_text(one.value) for one in values]),
        column("usual", tr("Usual"), [amount(one.usual, "") for one in values]),
    ]
    note = tr("Unusual results that a neighbouring station, or the rest of the visit, bears out.")
    return View("events", tr("Events"), columns, note, summary_columns=[one.key for one in columns])


def visit_alerts(estimation: Estimation) -> list[str]:
    lines = []
    if missed := _missed_visits(estimation):
        lines.append(tr("Planned visits have no results: {visits}.", visits=_named(estimation, missed)))
    in_events = {(event.step, station) for event in estimation.events for station in event.stations}
    if unusual := [visit for visit in unusual_visits(estimation) if visit not in in_events]:
        lines.append(
            tr(
                "Many results were outside their intervals at {visits}. After a storm or a spill, the estimates for "
                "the other stations may be wrong too.",
                visits=_named(estimation, unusual),
            )
        )
    return lines


def unusual_visits(estimation: Estimation) -> list[Visit]:
    audited: Counter[Visit] = Counter()
    outside: Counter[Visit] = Counter()
    for series in estimation.series:
        is_outside = (series.checks < series.lower) | (series.checks > series.upper)
        audited.update(
            (step, series.station) for step in series.steps[~np.isnan(series.checks + series.lower)].tolist()
        )
        outside.update((step, series.station) for step in series.steps[is_outside].tolist())
    return [visit for visit, count in outside.items() if count >= max(_LEAST_OUTSIDE, _UNUSUAL_SHARE * audited[visit])]


def _missed_visits(estimation: Estimation) -> list[Visit]:
    planned, made = set(), set()
    for series in estimation.series:
        made |= {(step, series.station) for step in series.steps[series.sampled].tolist()}
        for step, warnings in zip(series.steps.tolist(), series.warnings, strict=True):
            if reasons.NOT_AS_PLANNED in warnings:
                planned.add((step, series.station))
    return list(planned - made)


def _named(estimation: Estimation, visits: list[Visit]) -> str:
    """The latest first."""
    ordered = sorted(visits, key=lambda visit: (-visit[0], visit[1]))
    names = [
        tr("{station} in {period}", station=station_in_words(code), period=period_text(estimation, step))
        for step, code in ordered
    ]
    return listed(names, 3)
