"""The answer, the figures and the caveats of the reaches."""

import math

import numpy as np

from wqdesk.analyses.reaches.one_reach import FEWEST_MONTHS
from wqdesk.analyses.reaches.results import Reach, Reaches, Unjudged
from wqdesk.data.coverage import coverage_of
from wqdesk.data.names import listed_stations, station_in_words, station_name
from wqdesk.data.panel import period_dates
from wqdesk.language import listed, month_text, tr, tr_noop, tr_plural
from wqdesk.presentation.numbers import amount, percent, signed_percent
from wqdesk.presentation.sampled_months import months_text
from wqdesk.presentation.views import Figure

VERDICTS = {
    "enters": tr_noop("Enters"),
    "probably-enters": tr_noop("Probably enters"),
    "with-water": tr_noop("More load, with more water"),
    "concentrates": tr_noop("Higher, as water is lost"),
    "falls": tr_noop("Falls"),
    "similar": tr_noop("Little change"),
    "unclear": tr_noop("Not clear"),
}
_MOST_IN_ANSWER = 3
_TOLD_BY = {
    "network": tr_noop("By the network, the river flows towards {stations}."),
    "flow": tr_noop(
        "The river is taken to flow towards {stations}, which has the most water. If no station lies below every "
        "branch, import a network that names each station's next one downstream."
    ),
    "analyst": tr_noop("As chosen, the river flows towards {stations}."),
}


def reach_name(reach: Reach | Unjudged) -> str:
    return " + ".join(map(station_name, reach.above)) + f" → {station_name(reach.station)}"


def drawn_reach(found: Reaches) -> Reach:
    chosen = found.chosen
    own = [one for one in chosen if one.parameter == chosen[0].parameter]
    return next((one for one in own if one.station == found.settings.drawn), own[0])


def since_text(reach: Reach) -> str:
    if reach.since:
        return month_text(reach.since)
    first = np.datetime64(int(reach.visits.days[0]), "D").item().year
    return tr("{year} or earlier", year=first) if reach.from_the_start else ""


def _names(reach: Reach) -> dict[str, str]:
    above = listed_stations(reach.above, 3)
    return {"parameter": reach.parameter.name, "above": above, "below": station_in_words(reach.station)}


def _rise(reach: Reach) -> str:
    """A median's rise, or the least that it can be."""
    if math.isnan(reach.ratio):
        return tr("at least {size}", size=signed_percent(math.expm1(reach.change.least)))
    return signed_percent(reach.ratio - 1)


def _entry(reach: Reach) -> str:
    names = _names(reach) | {"size": _rise(reach)}
    if not reach.current:
        template = tr_noop(
            "{parameter} entered the reach from {above} to {below}, until sampling ended in {since}: {size}."
        )
        return tr(template, since=reach.last.year, **names)
    if since := since_text(reach):
        return tr("{parameter} enters the reach from {above} to {below}: {size}, since {since}.", since=since, **names)
    return tr("{parameter} enters the reach from {above} to {below}: {size}.", **names)


def answer(found: Reaches) -> list[str]:
    """The first finding of each of the first few reaches, then where most of the leading parameter's load joins."""
    chosen = found.chosen
    by_reach: dict[str, list[Reach]] = {}
    for reach in chosen:
        if reach.verdict == "enters":
            by_reach.setdefault(reach.station, []).append(reach)
    sentences = []
    for first, *others in list(by_reach.values())[:_MOST_IN_ANSWER]:
        sentences.append(_entry(first))
        if others and len(sentences) == 1:
            names = listed([one.parameter.name for one in others], 3)
            sentences.append(tr("That reach also adds {parameters}.", parameters=names))
    if not sentences:
        sentences.append(_no_entry(found))
    loads = [
        (one.load, one)
        for one in chosen
        if one.parameter == chosen[0].parameter and one.load and one.load.lower > 0 and one.current
    ]
    if loads:
        load, reach = max(loads, key=lambda pair: pair[0].kg)
        template = tr_noop(
            "The largest load of {parameter} joins the reach from {above} to {below}: {mass} a day, which is "
            "{share} of what passes there."
        )
        sentences.append(
            tr(template, mass=amount(load.kg, "kg"), share=percent(load.kg / load.kg_below), **_names(reach))
        )
    return sentences


def _no_entry(found: Reaches) -> str:
    chosen = found.chosen
    if likely := next((one for one in chosen if one.verdict == "probably-enters"), None):
        template = tr_noop(
            "No rise is firm. The likeliest is of {parameter}, in the reach from {above} to {below}: {size}."
        )
        return tr(template, size=_rise(likely), **_names(likely))
    names = listed(dict.fromkeys(one.parameter.name for one in chosen), 3)
    return tr("No reach shows a clear rise in {parameters} from a source of its own.", parameters=names)


def figures(found: Reaches) -> list[Figure]:
    """Those of the reach that is drawn."""
    reach, made = drawn_reach(found), []
    low, high = np.expm1([reach.change.lower, reach.change.upper])
    if math.isfinite(reach.ratio) or reach.change.least > 0:
        ends = {"low": signed_percent(low), "high": signed_percent(high)} if np.isfinite(high) else None
        note = tr("90% interval: {low} to {high}", **ends) if ends else ""
        made.append(Figure("change", reach_name(reach), _rise(reach), note, reach.verdict == "enters"))
    if math.isfinite(reach.typical_below):
        unit, note = reach.parameter.unit, ""
        if math.isfinite(reach.typical_above):
            note = tr("{value} above the reach", value=amount(reach.typical_above, unit))
        title = tr("Median, {first} to {last}", first=reach.first.year, last=reach.last.year)
        made.append(Figure("median", title, amount(reach.typical_below, unit), note))
    if load := reach.load:
        note = tr("90% interval: {low} to {high}", low=amount(load.lower, ""), high=amount(load.upper, ""))
        made.append(Figure("load", tr("Load gained (kg/day)"), amount(load.kg, ""), note))
    return made


def caveats(found: Reaches) -> list[str]:
    reach = drawn_reach(found)
    sentences = [
        tr(_TOLD_BY[found.told_by], stations=listed_stations(found.outlets, 3)),
        tr("A reach includes its unmonitored tributaries, and what forms in the river itself."),
    ]
    if found.settings.parameter and reach.parameter.name != found.settings.parameter:
        sentences.insert(0, tr("No reach can be judged for {parameter}.", parameter=found.settings.parameter))
    sampled = coverage_of(np.ones((len(reach.months), 1), bool), period_dates(reach.months, "month"))
    if not sampled.all_seasons[0]:
        months = months_text(np.unique(reach.months % 12).tolist())
        sentences.append(tr("The figures of {reach} are of {months} only.", reach=reach_name(reach), months=months))
    if unbalanced := dict.fromkeys(station_name(one.station) for one in found.chosen if one.unbalanced):
        sentence = tr_noop(
            "Far less water reaches {stations} than the branches above carry, so no load is given, and a rise must "
            "pass the highest branch. Unless water is taken out there, check the network."
        )
        sentences.insert(0, tr(sentence, stations=listed(unbalanced, 3)))
    elif any(len(one.above) > 1 and math.isnan(one.ratio) and one.load is None for one in found.chosen):
        sentences.append(
            tr("Where branches meet with no known flows or catchment areas, a rise must pass the highest branch.")
        )
    if found.unplaced:
        stations = listed_stations(found.unplaced, 4)
        sentences.append(tr("Left out, since their place on the river is not known: {stations}.", stations=stations))
    if found.unjudged:
        sentences.append(
            tr_plural(
                "{count:,} comparison is left out, for having shared visits in under {least} months.",
                "{count:,} comparisons are left out, for having shared visits in under {least} months.",
                len(found.unjudged),
                least=FEWEST_MONTHS,
            )
        )
    return sentences
