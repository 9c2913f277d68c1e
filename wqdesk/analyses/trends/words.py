"""Trends in words, marks and colours."""

import math
from typing import TYPE_CHECKING

import numpy as np

from wqdesk.analyses.trends import results
from wqdesk.analyses.trends.results import NetworkTrends, as_percent
from wqdesk.analyses.trends.steps import is_at_least, step_values
from wqdesk.data.censoring import mostly_non_detects
from wqdesk.data.names import station_in_words
from wqdesk.engine.trends import LEVEL
from wqdesk.language import duration, listed, month_text, tr, tr_noop, with_semicolons
from wqdesk.presentation.colours import BLUE, GREEN, RED
from wqdesk.presentation.numbers import amount, percent
from wqdesk.presentation.sampled_months import months_texts
from wqdesk.presentation.severity import Severity

if TYPE_CHECKING:
    from wqdesk.engine.trends.network import DatedStep

_TITLES = {
    results.WORSENING: tr_noop("Worsening"),
    results.IMPROVING: tr_noop("Improving"),
    results.RISING: tr_noop("Rising"),
    results.FALLING: tr_noop("Falling"),
    results.NO_CLEAR_TREND: tr_noop("No clear trend"),
    results.TOO_SHORT: tr_noop("Record too short"),
    results.TOO_FEW_DETECTS: tr_noop("Too few detects"),
    results.SAMPLING_MOVED: tr_noop("Hour or depth moved"),
}
_NOT_FIRM_TITLES = {
    results.WORSENING: tr_noop("Probably worsening"),
    results.IMPROVING: tr_noop("Probably improving"),
    results.RISING: tr_noop("Probably rising"),
    results.FALLING: tr_noop("Probably falling"),
}
_PAST_TITLES = {
    (results.WORSENING, True): tr_noop("Worsened, {years}"),
    (results.IMPROVING, True): tr_noop("Improved, {years}"),
    (results.RISING, True): tr_noop("Rose, {years}"),
    (results.FALLING, True): tr_noop("Fell, {years}"),
    (results.WORSENING, False): tr_noop("Probably worsened, {years}"),
    (results.IMPROVING, False): tr_noop("Probably improved, {years}"),
    (results.RISING, False): tr_noop("Probably rose, {years}"),
    (results.FALLING, False): tr_noop("Probably fell, {years}"),
    (results.NO_CLEAR_TREND, False): tr_noop("No clear trend, {years}"),
}
"""By direction, and whether it is firm."""
_LEANINGS = {
    results.WORSENING: tr_noop("It may be worsening ({confidence} confidence)."),
    results.IMPROVING: tr_noop("It may be improving ({confidence} confidence)."),
    results.RISING: tr_noop("It may be rising ({confidence} confidence)."),
    results.FALLING: tr_noop("It may be falling ({confidence} confidence)."),
}
_CHANGES = tr_noop("It changes by {slope} a year (95% limits: {lower} to {upper}).")
_CHANGED = tr_noop("It changed by {slope} a year (95% limits: {lower} to {upper}).")
NEW_METHOD = tr_noop("The detection limit or the precision changed then too, so check whether the method did.")
_OWN_STEP = tr_noop("A step in {month} ({change}) fits better than a slope.")
_SHARED_STEP = tr_noop("Its step in {month} ({change}) came at most stations, so is not counted as a trend.")
LARGE_RATIO = 3
"""A change by this factor is told by the levels before and after, and a smaller one as a share."""
_LEANS_FROM = 0.67
_CHANGING, _UNCLEAR = "#C9DFF2", "#6E6E6E"
PAST = "past"
"""In place of a past trend's direction, where a colour is chosen. It needs no action now."""
SEVERITIES = {
    results.WORSENING: Severity.BAD,
    results.IMPROVING: Severity.GOOD,
    results.NO_CLEAR_TREND: Severity.NEUTRAL,
}
FILLS = {code: severity.fill for code, severity in SEVERITIES.items()}
FILLS |= {results.RISING: _CHANGING, results.FALLING: _CHANGING, PAST: "#EFE6D5"}
COLOURS = {
    results.WORSENING: RED,
    results.IMPROVING: GREEN,
    results.RISING: BLUE,
    results.FALLING: BLUE,
    results.NO_CLEAR_TREND: _UNCLEAR,
    PAST: "#B8A888",
}
"""A series that was not tested has neither."""


def direction_title(direction: str, is_firm: bool = True) -> str:
    return tr(_TITLES[direction] if is_firm or direction not in results.CLEAR else _NOT_FIRM_TITLES[direction])


def verdicts(found: NetworkTrends) -> np.ndarray:
    titles = {(code, is_firm): direction_title(code, is_firm) for code in _TITLES for is_firm in (True, False)}
    pairs = list(zip(found.direction, found.is_firm.tolist(), strict=True))
    texts = np.array([titles[pair] for pair in pairs], object)
    for series in np.flatnonzero(found.is_tested & found.spans.is_past).tolist():
        texts[series] = tr(_PAST_TITLES[pairs[series]], years=years_text(found, series))
    return texts


def years_text(found: NetworkTrends, series: int) -> str:
    """A series' years: “1990 to 1999”, or “1990 to 1994 and 2021 to 2025” across a long gap."""
    spans = found.spans
    ends = [spans.first[series], *filter(None, spans.gap[series]), spans.last[series]]
    return listed(
        tr("{first} to {last}", first=first, last=last) if first < last else str(first)
        for first, last in zip(ends[::2], ends[1::2], strict=True)
    )


def years_texts(found: NetworkTrends, series: np.ndarray) -> np.ndarray:
    """`years_text` of each, which is written once for all that share it."""
    ends = np.column_stack([found.spans.first, found.spans.last, found.spans.gap])[series]
    _, firsts, which = np.unique(ends, axis=0, return_index=True, return_inverse=True)
    return np.array([years_text(found, one) for one in series[firsts]], object)[which]


def partial_months(found: NetworkTrends, series: np.ndarray) -> np.ndarray:
    """The months of each series that does not cover the whole year, as text. Empty for the others."""
    return months_texts(found.spans.months[series] & ~found.spans.all_seasons[series, None])


def _months_judged(found: NetworkTrends, series: int) -> str:
    """A series' months, if they lack a season. A recent trend shows only those of the last two years."""
    (months,) = partial_months(found, np.array([series]))
    if months or not found.turned[series]:
        return str(months)
    latest = found.samples.coverage.latest
    return str(months_texts((latest.months[[series]] > 0) & ~latest.all_seasons[series])[0])


def limits_of_record(found: NetworkTrends, series: int) -> str:
    """What to add to a current trend's name, if its record has a long gap or lacks a season. Empty otherwise."""
    months = _months_judged(found, series)
    parts = [years_text(found, series)] if found.spans.gap[series, 0] and not found.spans.is_past[series] else []
    return with_semicolons([*parts, *([tr("{months} only", months=months)] if months else [])])


def arrows(found: NetworkTrends) -> np.ndarray:
    """Each series' arrow, which points the way that the values go. A hollow one is not firm."""
    rising, firm, clear = found.slopes.rate > 0, found.is_firm, found.is_clear
    cases = [firm & rising, firm, clear & rising, clear, found.is_tested]
    return np.select(cases, ["▲", "▼", "△", "▽", "–"], "").astype(object)


def by_direction(found: NetworkTrends, colours: dict[str, str]) -> np.ndarray:
    return np.array([colours.get(code, "") for code in colour_codes(found)], object)


def severities(found: NetworkTrends) -> np.ndarray:
    return np.array([SEVERITIES.get(code, Severity.NONE) for code in colour_codes(found)])


def colour_codes(found: NetworkTrends) -> np.ndarray:
    return np.where(found.is_tested & found.spans.is_past, PAST, found.direction)


def series_title(found: NetworkTrends, series: int) -> str:
    station = station_in_words(found.samples.station_codes[series])
    return tr("{parameter} at {station}", parameter=found.samples.parameter_of(series).name, station=station)


def signed_percent(share: float) -> str:
    """A percentage with its sign, and with a decimal while it is small."""
    return f"{share:+z,.{1 if abs(share) < 10 else 0}f}%".replace("-", "−")


def change_text(change: float, logarithmic: bool, unit: str) -> str:
    """A change on the fitted scale: “−2.4%”, or in units where a percentage means nothing."""
    return signed_percent(float(as_percent(np.array(change), np.array(True)))) if logarithmic else signed(change, unit)


def rate(found: NetworkTrends, series: int, years: int = 0) -> str:
    """A series' rate over its whole record or its last `years`: “−2.4% a year”. Empty if it rests on non-detects."""
    period = found.fit.recent.get(years, found.fit.whole)
    if mostly_non_detects(period.censored_share[series]) if years else math.isnan(found.sizes.slope[series]):
        return ""
    unit = found.samples.parameter_of(series).unit
    return tr("{change} a year", change=change_text(period.slopes.rate[series], found.logarithmic[series], unit))


def step_size(found: NetworkTrends, step: "DatedStep") -> str:
    """A step as a change, or by its two levels if it is large. Non-detects count as their limit."""
    unit, change = found.samples.parameter_of(step.series).unit, step.after - step.before
    at_least = is_at_least(found, step)
    if not found.logarithmic[step.series] or abs(change) < math.log(LARGE_RATIO):
        size = change_text(change, found.logarithmic[step.series], unit)
        return tr("{change} or more", change=size) if at_least else size
    levels = step_values(found, step)
    texts = [
        ("≤" if at_least and one == min(levels) else "") + amount(one, own)
        for one, own in zip(levels, ("", unit), strict=True)
    ]
    return tr("from {before} to {after}", before=texts[0], after=texts[1])


def recent_verdict(found: NetworkTrends, series: int, years: int) -> str:
    """Empty if those last years were not tested by themselves."""
    direction = found.recent_directions[years][series]
    return direction and direction_title(direction, found.fit.recent[years].slopes.q[series] < LEVEL)


def _when_sentences(found: NetworkTrends, series: int) -> list[str]:
    """The series' steps, and its last years."""
    sentences = []
    for step in (one for one in found.fit.steps if one.series == series):
        template = _OWN_STEP if step.shared_in is None else _SHARED_STEP
        sentences.append(tr(template, change=step_size(found, step), month=month_text(step.month.astype(object))))
        if step.with_new_method:
            sentences.append(tr(NEW_METHOD))
    for years in found.fit.recent:
        if verdict := recent_verdict(found, series, years):
            if found.recent_directions[years][series] in results.CLEAR and (size := rate(found, series, years)):
                verdict = tr("{name} ({rate})", name=verdict, rate=size)
            sentences.append(tr("The last {span}: {verdict}.", span=duration(years, "year"), verdict=verdict))
    return sentences


def series_sentences(found: NetworkTrends, series: int) -> list[str]:
    """What lies behind one series' verdict, and what its record does not cover."""
    sentences = _test_sentences(found, series)
    if found.unmarked_limit[series]:
        sentences.append(tr("Its lowest values look like a detection limit written without <, and are read as one."))
    if not found.is_tested[series]:
        return sentences
    sentences += _when_sentences(found, series)
    if found.moved[series]:
        sentences.append(tr("Its visits moved to another hour or depth, which the test allows for."))
    before, after = found.spans.gap[series]
    if before:
        sentences.append(
            tr(
                "There are no results from {first} to {last}, so any change may have come at any time in that gap.",
                first=before + 1,
                last=after - 1,
            )
        )
    if months := _months_judged(found, series):
        sentences.append(
            tr("Lately it was sampled only in {months}, so this says nothing of other months.", months=months)
        )
    return sentences


def _test_sentences(found: NetworkTrends, series: int) -> list[str]:
    sizes, direction, unit = found.sizes, found.direction[series], found.samples.units[series]
    more_years = found.more_years[series]
    if direction == results.TOO_SHORT:
        return [tr("A test needs at least {wait} more of samples.", wait=duration(more_years, "year"))]
    if direction == results.TOO_FEW_DETECTS:
        return [tr("Too few of its results lie above its detection limits.")]
    if direction == results.SAMPLING_MOVED:
        return [tr("Its hour or depth of sampling moved with the years, so no trend can be told apart from that.")]
    confidence = percent(found.slopes.confidence[series])
    if direction in results.CLEAR:
        sentences = [tr("The confidence in the direction is {confidence}.", confidence=confidence)]
        if math.isnan(sizes.slope[series]):
            return [*sentences, tr("Its size depends on non-detects, so is not given.")]
        slope, lower, upper = (values[series] for values in (sizes.slope, sizes.lower, sizes.upper))
        template = _CHANGED if found.spans.is_past[series] else _CHANGES
        size = tr(template, slope=signed(slope, unit), lower=signed(lower, ""), upper=signed(upper, ""))
        return [size, *sentences]
    sentences = []
    if found.slopes.confidence[series] >= _LEANS_FROM and not found.spans.is_past[series]:
        sentences.append(tr(_LEANINGS[found.leaning[series]], confidence=confidence))
    if sizes.detectable[series] > 0:
        missed = amount(sizes.detectable[series], unit)
        sentences.append(tr("A change of up to {slope} a year could have been missed.", slope=missed))
    if found.slopes.confidence[series] >= _LEANS_FROM and math.isfinite(more_years):
        sentences.append(tr("Confirming its slope would take about {wait} more.", wait=duration(more_years, "year")))
    return sentences


def signed(value: float, unit: str) -> str:
    sign = "+" if value > 0 else "−" if value < 0 else ""
    return sign + amount(abs(value), unit)
