"""The parameters that fail their standard or breach a limit in the year reported, the worst first."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wqdesk.analyses.assessment import words as status_words
from wqdesk.analyses.assessment.results import FAILED
from wqdesk.analyses.assessment.rows import worst_first
from wqdesk.analyses.assessment.words import stations_words
from wqdesk.analyses.overview.results import Overview
from wqdesk.analyses.trends.findings import TrendFinding
from wqdesk.analyses.trends.results import IMPROVING, WORSENING
from wqdesk.data.names import station_in_words
from wqdesk.features.overview.headline import most_breached
from wqdesk.language import paragraph, tr, tr_plural
from wqdesk.presentation.breaches import depth_sentences
from wqdesk.presentation.findings import Kind
from wqdesk.presentation.severity import Severity
from wqdesk.presentation.views import Evidence


class Trouble(NamedTuple):
    parameter: str
    stations: list[str]
    """The worst first."""
    kind: Kind
    severity: Severity
    sentence: str

    @property
    def topic(self) -> str:
        return tr("Breaches") if self.kind == Kind.BREACH else tr("Classes")

    @property
    def evidence(self) -> Evidence:
        return Evidence("summary" if self.kind == Kind.BREACH else "assess", parameter=self.parameter)


def troubles_of(found: Overview) -> list[Trouble]:
    """Those that fail, then those with breaches, then those that only give the worst class."""
    classed, breached = _classed(found), _breached(found)
    every = [*(one for one in classed if one.kind == Kind.FAILS), *breached, *classed]
    first: dict[str, Trouble] = {}
    for one in every:
        first.setdefault(one.parameter, one)
    return list(first.values())


def _classed(found: Overview) -> list[Trouble]:
    if (status := found.assessment) is None:
        return []
    table, made = worst_first(status, status.by_parameter), []
    for name, sentence in status_words.parameter_sentences(status).items():
        own = table[table["parameter"] == name]
        if len(failed := own[own["verdict"] == FAILED]):
            depths = depth_sentences(found.breaches[found.judged.parameter_names[found.breaches["series"]] == name])
            made.append(
                Trouble(name, list(failed["station"]), Kind.FAILS, Severity.BAD, paragraph([sentence, *depths]))
            )
        elif name in found.unlimited.yearly or found.all_breaches.empty:
            worst = own.loc[own["grade"] == own["grade"].max(), "station"]
            made.append(Trouble(name, list(worst), Kind.CLASS_WORSE, Severity.NEUTRAL, sentence))
    return made


def _breached(found: Overview) -> list[Trouble]:
    samples, table, made = found.judged, found.breaches, []
    for name in most_breached(samples.parameter_names, table):
        own, worst = table[samples.parameter_names[table["series"]] == name], found.worst_breaches[name]
        stations = most_breached(samples.station_codes, own)
        count = tr_plural(
            "{parameter} breached its limit in {breaches:,} of {count:,} result in {year}, at {stations}.",
            "{parameter} breached its limit in {breaches:,} of {count:,} results in {year}, at {stations}.",
            own["results"].sum(),
            parameter=name,
            breaches=own["breaches"].sum(),
            year=found.year,
            stations=stations_words(stations),
        )
        amount = tr(
            "The worst was {value} at {station}, against {limit}.",
            value=worst.result,
            station=station_in_words(worst.station),
            limit=worst.limit.words(""),
        )
        sentence = paragraph([count, amount, *depth_sentences(own)])
        made.append(Trouble(name, list(dict.fromkeys([worst.station, *stations])), Kind.BREACH, Severity.BAD, sentence))
    return made


def trend_of(found: Overview, trouble: Trouble, trends: Sequence[TrendFinding]) -> TrendFinding | None:
    """The parameter's highest finding that it is now worsening or improving."""
    names = found.trends.samples.parameter_names
    own = [one for one in trends if names[one.series] == trouble.parameter and one.direction in (WORSENING, IMPROVING)]
    return next((one for one in own if not (one.rank.is_past or one.rank.awaits_check)), None)


def series_of(found: Overview, trouble: Trouble) -> np.ndarray:
    """Its series among the trends', the worst station first."""
    samples = found.trends.samples
    own = {
        samples.station_codes[series]: series for series in np.flatnonzero(samples.parameter_names == trouble.parameter)
    }
    return np.array([own[code] for code in trouble.stations if code in own], int)


def outlook(found: Overview, trouble: Trouble, trends: Sequence[TrendFinding]) -> str:
    """A sentence on where the parameter is heading. Empty unless it has a trend or each of its stations was tested.

    Where no parameter has a trend, one sentence says that of them all.
    """
    if trend := trend_of(found, trouble, trends):
        return trend.sentences[0]
    series, tested = series_of(found, trouble), found.trends
    directions = np.concatenate([own[series] for own in (tested.direction, *tested.recent_directions.values())])
    if (
        trends
        and len(series) == len(trouble.stations)
        and tested.is_current[series].all()
        and IMPROVING not in directions
    ):
        return tr("It shows no clear improvement there.")
    return ""
