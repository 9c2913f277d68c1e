"""Trends in words, marks and colours."""

import math

import numpy as np

from wqdesk.data.names import station_name
from wqdesk.features.trend import results
from wqdesk.features.trend.results import NetworkTrends
from wqdesk.language import duration, tr, tr_noop
from wqdesk.presentation.colours import BAD, BLUE, GOOD, GREEN, NEUTRAL, RED
from wqdesk.presentation.numbers import amount, percent

_TITLES = {
    results.WORSENING: tr_noop("Worsening"),
    results.IMPROVING: tr_noop("Improving"),
    results.RISING: tr_noop("Rising"),
    results.FALLING: tr_noop("Falling"),
    results.NO_CLEAR_TREND: tr_noop("No clear trend"),
    results.TOO_SHORT: tr_noop("Record too short"),
    results.TOO_FEW_DETECTS: tr_noop("Too few detects"),
}
_NOT_FIRM_TITLES = {
    results.WORSENING: tr_noop("Probably worsening"),
    results.IMPROVING: tr_noop("Probably improving"),
    results.RISING: tr_noop("Probably rising"),
    results.FALLING: tr_noop("Probably falling"),
}
_LEANINGS = {
    results.WORSENING: tr_noop("It may be worsening ({confidence} confidence)."),
    results.IMPROVING: tr_noop("It may be improving ({confidence} confidence)."),
    results.RISING: tr_noop("It may be rising ({confidence} confidence)."),
    results.FALLING: tr_noop("It may be falling ({confidence} confidence)."),
}
_LEANS_FROM = 0.67
_CHANGING, _UNCLEAR = "#C9DFF2", "#6E6E6E"
FILLS = {
    results.WORSENING: BAD,
    results.IMPROVING: GOOD,
    results.RISING: _CHANGING,
    results.FALLING: _CHANGING,
    results.NO_CLEAR_TREND: NEUTRAL,
}
COLOURS = {
    results.WORSENING: RED,
    results.IMPROVING: GREEN,
    results.RISING: BLUE,
    results.FALLING: BLUE,
    results.NO_CLEAR_TREND: _UNCLEAR,
}
"""A series that was not tested has neither."""


def direction_title(direction: str, is_firm: bool = True) -> str:
    return tr(_TITLES[direction] if is_firm or direction not in results.CLEAR else _NOT_FIRM_TITLES[direction])


def verdicts(found: NetworkTrends) -> np.ndarray:
    titles = {(code, is_firm): direction_title(code, is_firm) for code in _TITLES for is_firm in (True, False)}
    return np.array([titles[pair] for pair in zip(found.direction, found.is_firm.tolist(), strict=True)], object)


def arrows(found: NetworkTrends) -> np.ndarray:
    """They point the way that the values go. A hollow one is not firm."""
    rising, firm, clear = found.trends.s > 0, found.is_firm, found.is_clear
    cases = [firm & rising, firm, clear & rising, clear, found.is_tested]
    return np.select(cases, ["▲", "▼", "△", "▽", "–"], "").astype(object)


def by_direction(found: NetworkTrends, colours: dict[str, str]) -> np.ndarray:
    return np.array([colours.get(code, "") for code in found.direction], object)


def series_title(found: NetworkTrends, series: int) -> str:
    station = station_name(found.samples.station_codes[series])
    return tr("{parameter} at {station}", parameter=found.samples.parameter_of(series).name, station=station)


def rate(found: NetworkTrends, series: int) -> str:
    """“−2.4% a year”, or in units where a percentage means nothing. Empty where the slope is withheld."""
    slope, share = found.trends.slope[series], found.percent_a_year[series]
    if math.isfinite(share):
        return tr("{change} a year", change=f"{share:+.1f}%".replace("-", "−"))
    return "" if math.isnan(slope) else tr("{change} a year", change=_signed(slope, found.samples.units[series]))


def series_sentences(found: NetworkTrends, series: int) -> list[str]:
    """What lies behind one series' verdict."""
    trends, direction, unit = found.trends, found.direction[series], found.samples.units[series]
    more_years = found.more_years[series]
    if direction == results.TOO_SHORT:
        return [tr("A test needs at least {wait} more of samples.", wait=duration(more_years, "year"))]
    if direction == results.TOO_FEW_DETECTS:
        return [tr("No result is proved to be above or below another of its season.")]
    if found.unmarked_limit[series]:
        return [
            tr(
                "Its lowest values look like a detection limit, written without <. "
                "A change in that limit could explain its trend."
            )
        ]
    confidence = percent(trends.confidence[series])
    if direction in results.CLEAR:
        sentences = [tr("The confidence in the direction is {confidence}.", confidence=confidence)]
        if math.isnan(trends.slope[series]):
            return [*sentences, tr("Its size depends on non-detects, so is not given.")]
        slope, lower, upper = (values[series] for values in (trends.slope, trends.lower, trends.upper))
        size = tr("It changes by {slope} a year.", slope=_signed(slope, unit))
        if math.isfinite(lower + upper):
            size = tr(
                "It changes by {slope} a year (95% limits: {lower} to {upper}).",
                slope=_signed(slope, unit),
                lower=_signed(lower, ""),
                upper=_signed(upper, ""),
            )
        return [size, *sentences]
    sentences = []
    if trends.confidence[series] >= _LEANS_FROM:
        sentences.append(tr(_LEANINGS[found.leaning[series]], confidence=confidence))
    if trends.detectable[series] > 0:
        missed = amount(trends.detectable[series], unit)
        sentences.append(tr("A change of up to {slope} a year could have been missed.", slope=missed))
    if trends.confidence[series] >= _LEANS_FROM and math.isfinite(more_years):
        sentences.append(tr("Confirming its slope would take about {wait} more.", wait=duration(more_years, "year")))
    return sentences


def _signed(value: float, unit: str) -> str:
    sign = "+" if value > 0 else "−" if value < 0 else ""
    return sign + amount(abs(value), unit)
