"""What has changed, as named findings in the order of their weight for the river."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wqdesk.analyses.trends import results, words
from wqdesk.analyses.trends.results import NetworkTrends, leanings, least_rate
from wqdesk.analyses.trends.river import RiverTrends, river_trends
from wqdesk.data.names import STATIONS_IN_ALL, station_in_words
from wqdesk.engine.trends import LEVEL
from wqdesk.engine.years import years_of
from wqdesk.language import duration, listed, month_text, paragraph, tr, tr_noop, with_semicolons
from wqdesk.presentation.findings import Kind, Rank, in_order
from wqdesk.presentation.numbers import amount
from wqdesk.presentation.severity import Severity

CHECK = "check"
"""In place of a direction, for a step that most stations share or that came with a new method."""
_MOST_NAMED = 2
_PRESENT_YEARS = 10
"""A change is ranked by its size over at most this many years, and is of the past if it ended before them."""
_NAMED_RATE = 0.1
"""Among several parameters, a probable trend is named if its false discovery rate is under this."""
_AT_STATIONS = {
    (results.WORSENING, True): tr_noop("{parameter} is worsening at {stations}."),
    (results.IMPROVING, True): tr_noop("{parameter} is improving at {stations}."),
    (results.RISING, True): tr_noop("{parameter} is rising at {stations}."),
    (results.FALLING, True): tr_noop("{parameter} is falling at {stations}."),
    (results.WORSENING, False): tr_noop("{parameter} is probably worsening at {stations}."),
    (results.IMPROVING, False): tr_noop("{parameter} is probably improving at {stations}."),
    (results.RISING, False): tr_noop("{parameter} is probably rising at {stations}."),
    (results.FALLING, False): tr_noop("{parameter} is probably falling at {stations}."),
}
_ACROSS_THE_RIVER = {
    (results.WORSENING, True): tr_noop("{parameter} is worsening across the river ({rate})."),
    (results.IMPROVING, True): tr_noop("{parameter} is improving across the river ({rate})."),
    (results.RISING, True): tr_noop("{parameter} is rising across the river ({rate})."),
    (results.FALLING, True): tr_noop("{parameter} is falling across the river ({rate})."),
    (results.WORSENING, False): tr_noop("{parameter} is probably worsening across the river ({rate})."),
    (results.IMPROVING, False): tr_noop("{parameter} is probably improving across the river ({rate})."),
    (results.RISING, False): tr_noop("{parameter} is probably rising across the river ({rate})."),
    (results.FALLING, False): tr_noop("{parameter} is probably falling across the river ({rate})."),
}
"""Both by direction, and whether it is firm."""
_STEPPED = {
    True: tr_noop("{parameter} stepped up at {stations}."),
    False: tr_noop("{parameter} stepped down at {stations}."),
}
_KINDS = {results.WORSENING: Kind.WORSENING, CHECK: Kind.CHECK, results.IMPROVING: Kind.IMPROVING}


class TrendFinding(NamedTuple):
    direction: str
    sentences: tuple[str, ...]
    """The first can stand alone."""
    series: int
    """The one whose chart shows it best."""
    rank: Rank

    @property
    def sentence(self) -> str:
        return paragraph(self.sentences)

    @property
    def topic(self) -> str:
        return tr("Check") if self.direction == CHECK else words.direction_title(self.direction)

    @property
    def severity(self) -> Severity:
        return Severity.WARNING if self.direction == CHECK else words.SEVERITIES.get(self.direction, Severity.NEUTRAL)


class _Change(NamedTuple):
    """One change of one series, or of the river."""

    series: int
    direction: str
    q: float
    """Its false discovery rate."""
    has_ended: bool
    size: float
    """The least that it surely is, as a logarithm."""
    years: int = 0
    """The last years that show it, or 0 for the whole record."""
    is_step: bool = False
    """It is a step that makes no trend."""
    river_rate: str = ""
    """Only for a change of the river."""


def ranked_findings(found: NetworkTrends, series: np.ndarray) -> list[TrendFinding]:
    """A finding for each parameter and direction, among the series that are still sampled.

    The trends of a parameter that stepped at most stations follow that step.
    """
    parameter_of = found.samples.parameter
    parameters, current = np.unique(parameter_of[series]), series[found.is_current[series]]
    changes = [*_series_changes(found, current), *_river_changes(found, current)]

    stepped = {parameter for parameter, _ in found.shared_steps}

    def rank(one: _Change) -> Rank:
        is_in_doubt = one.direction != CHECK and parameter_of[one.series] in stepped
        kind = _KINDS.get(one.direction, Kind.NEUTRAL)
        kind = max(kind, Kind.CHECK) if is_in_doubt else kind
        return Rank(one.q >= _NAMED_RATE, one.has_ended, not found.has_limit[one.series], kind, is_in_doubt, -one.size)

    groups: dict[tuple[int, str], list[_Change]] = {}
    for one in sorted(changes, key=rank):
        if one.q < _NAMED_RATE or len(parameters) == 1:
            groups.setdefault((parameter_of[one.series], one.direction), []).append(one)
    told = [(own[0], _sentences(found, own)) for own in groups.values()]
    told += [(one, (sentence,)) for one, sentence in _shared_steps(found, parameters)]
    return in_order([TrendFinding(one.direction, sentences, int(one.series), rank(one)) for one, sentences in told])


def _series_changes(found: NetworkTrends, series: np.ndarray) -> Iterator[_Change]:
    """Each series' one change that matters now: a firm turn in its last years, or else its trend, or else its step."""
    periods = {0: found.fit.whole, **found.fit.recent}
    least = {years: least_rate(period.slopes, found.logarithmic) for years, period in periods.items()}
    turned = found.turned
    has_ended = _has_ended(found)
    is_stepped = np.isin(np.arange(found.samples.count), list(found.own_steps))
    for one in series[((turned > 0) | found.is_clear | is_stepped)[series]].tolist():
        if years := int(turned[one]):
            yield _Change(one, found.recent_directions[years][one], 0, False, least[years][one] * years, years)
        elif is_stepped[one] and not found.is_firm[one]:
            step = found.own_steps[one]
            direction = leanings(np.array([step.after - step.before]), found.worse[[one]])[0]
            direction = CHECK if step.with_new_method else direction
            size = abs(step.after - step.before) / 2 if found.logarithmic[one] else 0
            yield _Change(one, direction, 0, has_ended[one], size, is_step=True)
        else:
            size = least[0][one] * min(found.years[one], _PRESENT_YEARS)
            yield _Change(one, found.direction[one], found.slopes.q[one], has_ended[one], size)


def _has_ended(found: NetworkTrends) -> np.ndarray:
    """Mark the series whose change is of the past: an old step, or a rate that their last ten years rule out."""
    rate, lately = found.slopes.rate, found.fit.recent[_PRESENT_YEARS].slopes
    has_ended = np.where(rate > 0, lately.upper < rate, lately.lower > rate)
    for series, step in found.own_steps.items():
        has_ended[series] |= years_of(np.array(step.month)) <= found.spans.last[series] - _PRESENT_YEARS
    goes_on = found.is_clear & (found.recent_directions[_PRESENT_YEARS] == found.direction)
    return has_ended & ~goes_on


def _river_changes(found: NetworkTrends, series: np.ndarray) -> Iterator[_Change]:
    """Each parameter's clear trend over the river: a firm turn in its last years, or else that of the whole record."""
    whole = river_trends(found)
    recent = {years: river_trends(found, years) for years in sorted(found.fit.recent)}
    parameter_of = found.samples.parameter
    for at, one in enumerate(whole.series):
        own = series[parameter_of[series] == parameter_of[one]]
        is_news = [
            (years, trends)
            for years, trends in recent.items()
            if trends.is_firm[at] and (trends.direction[at] != whole.direction[at] or not whole.is_firm[at])
        ]
        years, trends = is_news[0] if is_news else (0, whole)
        if len(own) and trends.direction[at] in results.CLEAR:
            size = least_rate(trends.slopes, trends.logarithmic)[at] * (
                years or min(found.years[own].max(), _PRESENT_YEARS)
            )
            shown = own[np.argmax(found.slopes.rate[own] * trends.slopes.rate[at] / found.slopes.detectable[own])]
            rate = _in_last_years(river_rate(found, trends, at), years)
            yield _Change(shown, trends.direction[at], trends.slopes.q[at], False, size, years, river_rate=rate)


def river_rate(found: NetworkTrends, river: RiverTrends, at: int) -> str:
    unit = found.samples.parameter_of(river.series[at]).unit
    return tr("{change} a year", change=words.change_text(river.slopes.rate[at], river.logarithmic[at], unit))


def _in_last_years(rate: str, years: int) -> str:
    span = tr("in the last {span}", span=duration(years, "year")) if years else ""
    return with_semicolons(filter(None, [rate, span]))


def _sentences(found: NetworkTrends, changes: list[_Change]) -> tuple[str, ...]:
    """The words for the changes of one parameter in one direction, of which the weightiest is first."""
    name = found.samples.parameter_of(changes[0].series).name
    by_sentence: dict[str, list[_Change]] = {}
    for one in changes:
        step, kind = found.own_steps[one.series] if one.is_step else None, (one.direction, one.q < LEVEL)
        templates = _ACROSS_THE_RIVER if one.river_rate else _AT_STATIONS
        by_sentence.setdefault(_STEPPED[step.after > step.before] if step else templates[kind], []).append(one)
    sentences = []
    for template, own in list(by_sentence.items())[:2]:
        if own[0].river_rate:
            sentences.append(tr(template, parameter=name, rate=own[0].river_rate))
            continue
        names = [_station_with_size(found, one) for one in own[: _MOST_NAMED + 1]]
        names += [""] * (len(own) - len(names))  # counted, but not listed
        sentences.append(tr(template, parameter=name, stations=listed(names, _MOST_NAMED, STATIONS_IN_ALL)))
    return (paragraph([*sentences, tr(words.NEW_METHOD)]),) if changes[0].direction == CHECK else tuple(sentences)


def _station_with_size(found: NetworkTrends, change: _Change) -> str:
    series, samples, step = change.series, found.samples, found.own_steps.get(change.series)
    if change.years:
        parts = [_in_last_years(words.rate(found, series, change.years), change.years)]
    elif step and (change.is_step or (step.after - step.before) * found.slopes.rate[series] > 0):
        template = tr_noop("{month}: {change}") if change.is_step else tr_noop("a step in {month}: {change}")
        parts = [tr(template, change=words.step_size(found, step), month=month_text(step.month.astype(object)))]
    else:
        parts = [_first_and_last(found, series) or words.rate(found, series)]
        if change.has_ended:
            parts.append(tr("slower in the last {span}", span=duration(_PRESENT_YEARS, "year")))
    size = with_semicolons(filter(None, [*parts, words.limits_of_record(found, series)]))
    name = station_in_words(samples.measurements.stations[samples.station[series]])
    return tr("{name} ({rate})", name=name, rate=size) if size else name


def _first_and_last(found: NetworkTrends, series: int) -> str:
    """The medians of a series' first and last well-sampled years, if they are measured and show a large change."""
    rows = found.samples.span(series)
    years, bounds = years_of(found.samples.times[rows]), found.tested_values.at(rows)
    sampled, counts = np.unique(years, return_counts=True)
    first, last = sampled[2 * counts > np.median(counts)][[0, -1]]
    (low, before), (later_low, after) = ([np.median(end[years == year]) for end in bounds] for year in (first, last))
    if not (found.logarithmic[series] and 0 < low == before and 0 < later_low == after):
        return ""
    if np.log(after / before) * np.sign(found.slopes.rate[series]) < np.log(words.LARGE_RATIO):
        return ""
    unit = found.samples.parameter_of(series).unit
    return tr(
        "median {before} in {first}, {after} in {last}",
        before=amount(before, ""),
        first=first,
        after=amount(after, unit),
        last=last,
    )


def _shared_steps(found: NetworkTrends, parameters: np.ndarray) -> Iterator[tuple[_Change, str]]:
    """The words for each month with shared steps. It gives the largest, and names the others within a month of it."""
    typical = {
        key: sorted(steps, key=lambda step: step.after - step.before)[len(steps) // 2]
        for key, steps in found.shared_steps.items()
        if key[0] in parameters
    }
    sizes = {key: abs(step.after - step.before) * found.logarithmic[step.series] for key, step in typical.items()}
    by_month: dict[np.datetime64, list[int]] = {}
    for parameter, month in sorted(sizes, key=lambda key: -sizes[key]):
        near = next((other for other in by_month if abs(other - month).astype(int) <= 1), month)
        by_month.setdefault(near, []).append(parameter)
    for month, own in by_month.items():
        key, names = (own[0], month), [found.samples.measurements.parameters[one].name for one in own]
        step = typical[key]
        first = tr(
            "{parameter} stepped at {count:,} of {total:,} stations in {month} (typically {change}).",
            parameter=names[0],
            count=len(found.shared_steps[key]),
            total=int((found.is_tested & (found.samples.parameter == own[0])).sum()),
            month=month_text(month.astype(object)),
            change=words.step_size(found, step),
        )
        others = [tr("So did {parameters}.", parameters=listed(names[1:]))] if names[1:] else []
        sentence = paragraph([first, *others, tr("Check whether the laboratory or a method changed then.")])
        is_old = bool(years_of(np.array(month)) <= found.spans.last[step.series] - _PRESENT_YEARS)
        yield _Change(step.series, CHECK, 0, is_old, sizes[key]), sentence
