"""An overview's sentences and figures: the breaches of the year and since, and what could not be judged."""

import numpy as np
import pandas as pd

from wqdesk.analyses.assessment import words as status_words
from wqdesk.analyses.assessment.words import stations_words
from wqdesk.analyses.overview.results import Overview, Unsampled
from wqdesk.data.breaches import unjudged
from wqdesk.data.names import station_in_words
from wqdesk.language import day_text, listed, paragraph, tr, tr_plural
from wqdesk.presentation.breaches import awaited_limits_sentences, breach_figure, depth_sentences, no_limit_sentences
from wqdesk.presentation.views import Figure

MOST_NAMED = 3


def most_breached(names: np.ndarray, table: pd.DataFrame) -> list[str]:
    """The stations or parameters with a breach, the one with most first. `names` is by series."""
    totals = table["breaches"].groupby(names[table["series"]], sort=False).sum()
    return list(totals[totals > 0].sort_values(ascending=False, kind="stable").index)


def year_sentence(found: Overview) -> str:
    """Where limits were breached in the year. An all-clear is given only of what could be judged."""
    table, year = found.breaches, found.year
    if breached := most_breached(found.judged.station_codes, table):
        return tr_plural(
            "In {year}, limits were breached at {breached:,} of {count:,} station: {stations}.",
            "In {year}, limits were breached at {breached:,} of {count:,} stations: {stations}.",
            len(np.unique(found.judged.station[table["series"]])),
            year=year,
            breached=len(breached),
            stations=stations_words(breached),
        )
    judged = int(table["results"].sum() - unjudged(table).sum())
    if not judged:
        return tr("No result of {year} can be judged against a limit.", year=year)
    if found.is_all_judged:
        return tr("No limit was breached in {year}.", year=year)
    return tr_plural(
        "In {year}, there was no breach in the {count:,} result that could be judged.",
        "In {year}, there was no breach in the {count:,} results that could be judged.",
        judged,
        year=year,
    )


def newer_sentences(found: Overview) -> list[str]:
    """The sentence on the breaches after the year reported, if there are any."""
    table, samples = found.newer_breaches, found.judged
    if not table["breaches"].any():
        return []
    sentence = tr_plural(
        "Since the end of {year}, there has been {count:,} breach: {parameters} at {stations}.",
        "Since the end of {year}, there have been {count:,} breaches: {parameters} at {stations}.",
        table["breaches"].sum(),
        year=found.year,
        parameters=listed(most_breached(samples.parameter_names, table), MOST_NAMED),
        stations=stations_words(most_breached(samples.station_codes, table)),
    )
    return [paragraph([sentence, *depth_sentences(table)])]


def _parameters_with(found: Overview, kind: str) -> str:
    """The parameters that have any result of a kind in the year: a column of the breaches."""
    series = found.breaches.loc[found.breaches[kind] > 0, "series"]
    return listed(dict.fromkeys(found.judged.parameter_names[series]), MOST_NAMED)


def undecided_sentences(found: Overview) -> list[str]:
    if not (count := found.breaches["undecided"].sum()):
        return []
    if found.breaches["unpaired"].any():
        sentence = tr_plural(
            "In {year}, {count:,} result cannot be judged ({unpaired:,} with no known limit): {parameters}.",
            "In {year}, {count:,} results cannot be judged ({unpaired:,} with no known limit): {parameters}.",
            count,
            year=found.year,
            unpaired=found.breaches["unpaired"].sum(),
            parameters=_parameters_with(found, "undecided"),
        )
        return [sentence]
    sentence = tr_plural(
        "In {year}, {count:,} result written with < or > cannot be judged: {parameters}.",
        "In {year}, {count:,} results written with < or > cannot be judged: {parameters}.",
        count,
        year=found.year,
        parameters=_parameters_with(found, "undecided"),
    )
    if (ever := found.all_breaches["undecided"].sum()) > count:
        return [paragraph([sentence, tr("In the whole record, {count:,} results cannot be judged.", count=ever)])]
    return [sentence]


def held_sentences(found: Overview) -> list[str]:
    if not (count := found.breaches["held"].sum()):
        return []
    sentence = tr_plural(
        "In {year}, {count:,} result may be in another unit, so cannot be judged: {parameters}.",
        "In {year}, {count:,} results may be in another unit, so cannot be judged: {parameters}.",
        count,
        year=found.year,
        parameters=_parameters_with(found, "held"),
    )
    return [sentence]


def unsampled_sentences(found: Overview, with_stopped: bool = True) -> list[str]:
    """What was sampled too little. Those that breached when last sampled come first: their silence is no good news.

    That is not said of one that has stopped, whose breaches are of the past.
    """
    stopped = {(one.station, one.parameter) for one in found.stopped}
    breached, others = [], []
    for one in found.unsampled:
        has_stopped = bool({(one.station, ""), (one.station, one.parameter)} & stopped)
        if one.breached_before and not has_stopped:
            breached.append(one)
        elif with_stopped or not has_stopped:
            others.append(one)
    sentences = []
    if breached:
        sentences.append(
            tr(
                "Sampled little or not at all in {year}, after breaching a limit: {names}.",
                year=found.year,
                names=_names(breached),
            )
        )
    if others:
        sentences.append(tr("Sampled little or not at all in {year}: {names}.", year=found.year, names=_names(others)))
    return [paragraph(sentences)] if sentences else []


def year_notices(found: Overview) -> list[str]:
    """Why the year reported is not the last, or how much of the last it holds."""
    day = day_text(found.last_day)
    if found.last_day.year > found.year and not found.is_year_chosen:
        return [
            tr(
                "{year} is the latest year that was sampled well enough. The results go on to {day}.",
                year=found.year,
                day=day,
            )
        ]
    if found.last_day.year == found.year and found.last_day.month < 12:
        return [tr("The last year is counted only up to {day}.", day=day)]
    return []


def _names(unsampled: list[Unsampled]) -> str:
    """Whole stations, and then each parameter with its stations."""
    stations_of: dict[str, list[str]] = {"": []}
    for one in unsampled:
        stations_of.setdefault(one.parameter, []).append(one.station)
    names = list(map(station_in_words, stations_of.pop("")))
    for name, codes in stations_of.items():
        if len(codes) == 1:
            names.append(tr("{parameter} at {station}", parameter=name, station=station_in_words(codes[0])))
        else:
            names.append(tr("{parameter} at {count:,} stations", parameter=name, count=len(codes)))
    return listed(names, MOST_NAMED)


def limits_answer(found: Overview) -> list[str]:
    """The answer on limits: the classes if any fails, or else the breaches. An all-clear comes with its doubts."""
    status = [status_words.stations_sentence(found.assessment)] if _class_leads(found) and found.assessment else []
    if found.all_breaches.empty or any(own.polluted for own in found.classes.values()):
        return status
    year, newer = [year_sentence(found)], newer_sentences(found)
    if found.breaches["breaches"].any():
        return year
    doubts = [*awaited_limits_sentences(found.unlimited), *undecided_sentences(found), *held_sentences(found)]
    return [*newer, *year, *status, *doubts, *unsampled_sentences(found), *no_limit_sentences(found.unlimited)]


def _class_leads(found: Overview) -> bool:
    """Whether a station fails, or some limit is one that no single sample can breach."""
    return bool(found.yearly) or any(own.polluted for own in found.classes.values())


def extent(found: Overview) -> str:
    return tr_plural(
        "{count:,} station, from {first} to {last}.",
        "{count:,} stations, from {first} to {last}.",
        len(found.trends.samples.measurements.stations),
        first=day_text(found.first_day),
        last=day_text(found.last_day),
    )


def figures(found: Overview) -> list[Figure]:
    samples, table = found.trends.samples, found.breaches
    years = tr("{first} to {last}", first=found.first_day.year, last=found.last_day.year)
    note = tr_plural("of {count:,} parameter", "of {count:,} parameters", len(samples.measurements.parameters))
    made = [
        Figure("stations", tr("Stations"), f"{len(samples.measurements.stations):,}", years),
        Figure("results", tr("Results"), f"{len(found.judged.rows):,}", note),
    ]
    if len(table):
        made.append(breach_figure("breaches", tr("Breaches in {year}", year=found.year), table))
    return made
