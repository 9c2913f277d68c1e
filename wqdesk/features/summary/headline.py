"""A summary's sentences and figures: the breaches, and the stations with the lowest and the highest median."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wqdesk.analyses.statistics.results import Summary
from wqdesk.data.breaches import unjudged
from wqdesk.data.names import station_in_words
from wqdesk.data.parameters import Parameter
from wqdesk.features.summary.box_charts import (
    BOX_PERCENTS,
    ByStation,
)
from wqdesk.features.summary.focus import Focus
from wqdesk.features.summary.statistic_views import range_text
from wqdesk.language import paragraph, tr, tr_plural
from wqdesk.presentation.breaches import (
    breach_figure,
    depth_sentences,
)
from wqdesk.presentation.numbers import amount, percent
from wqdesk.presentation.sampled_months import months_texts
from wqdesk.presentation.views import Figure, View

_FEWEST_RANKED = 5
_MEDIAN = 1 + BOX_PERCENTS.index(50)


class Median(NamedTuple):
    station: str
    text: str
    """With its unit. It is a range, such as “<1 mg/L”, where no more is known."""
    months: str
    """Those sampled, where they do not stand for the whole year."""


def ranked_medians(by_station: ByStation, names: Sequence[str], parameter: Parameter) -> list[Median]:
    """The lowest and the highest, or one if they are the same station's, or none."""
    statistics = by_station.statistics
    median, lowest, highest = (one[:, _MEDIAN] for one in (statistics.values, statistics.lowest, statistics.highest))
    is_range = ~np.isnan(lowest)
    at_least, at_most = np.where(is_range, lowest, median), np.where(is_range, highest, median)
    rows = np.flatnonzero(np.isfinite(at_most))
    if not len(rows):
        return []
    # A station with a handful of results, or of one season, is not ranked beside those with more.
    rows = rows[statistics.results[rows] >= min(_FEWEST_RANKED, statistics.results[rows].max())]
    if by_station.all_seasons[rows].any():
        rows = rows[by_station.all_seasons[rows]]
    ends = rows[np.argmin(at_most[rows])], rows[np.lexsort((at_most[rows], at_least[rows]))[-1]]
    months = months_texts(by_station.months & ~by_station.all_seasons[:, None])

    def text(row: int) -> str:
        if is_range[row]:
            return f"{range_text(lowest[row], highest[row])} {parameter.unit}".strip()
        return amount(median[row], parameter.unit)

    return [Median(names[row], text(row), months[row]) for row in dict.fromkeys(ends)]


def median_sentences(medians: list[Median], parameter: Parameter) -> list[str]:
    if not medians:
        return [tr("{parameter} was detected too seldom to give a median.", parameter=parameter.name)]
    low, high = medians[0], medians[-1]
    if len(medians) == 1:
        sentence = tr(
            "{parameter}: the median at {at} is {value}.", parameter=parameter.name, at=_at(low), value=low.text
        )
    else:
        sentence = tr(
            "{parameter}: medians run from {low} at {lowest} to {high} at {highest}.",
            parameter=parameter.name,
            low=low.text,
            lowest=_at(low),
            high=high.text,
            highest=_at(high),
        )
    return [sentence]


def median_figures(medians: list[Median], parameter: Parameter) -> list[Figure]:
    """The figure of the worst median."""
    if not medians:
        return []
    title, worst = (
        (tr("Lowest median"), medians[0]) if parameter.worse == "lower" else (tr("Highest median"), medians[-1])
    )
    return [Figure("median", title, worst.text, _at(worst))]


def _at(median: Median) -> str:
    return tr("{name} ({months} only)", name=median.station, months=median.months) if median.months else median.station


def breach_sentences(found: Summary, focus: Focus) -> list[str]:
    own, name = found.breaches_of(focus.parameter.name), focus.parameter.name
    if own.empty:
        return []
    breaches, undecided, results = (int(one.sum()) for one in (own["breaches"], unjudged(own), own["results"]))
    doubt = tr_plural(
        "{parameter}: {count:,} result cannot be judged against its limit.",
        "{parameter}: {count:,} results cannot be judged against their limit.",
        undecided,
        parameter=name,
    )
    if undecided == results:
        return [doubt]
    if breaches:
        sentence = tr_plural(
            "{parameter} breached its limit in {breaches:,} of {count:,} result ({share}).",
            "{parameter} breached its limit in {breaches:,} of {count:,} results ({share}).",
            results,
            parameter=name,
            breaches=breaches,
            share=percent(breaches / results),
        )
        return [paragraph([sentence, *depth_sentences(own)]), *([doubt] if undecided else [])]
    if not undecided and len(own["series"].unique()) == len(focus.everywhere):
        return [tr("{parameter} shows no breach of its limit.", parameter=name)]
    sentence = tr_plural(
        "{parameter} shows no breach in the {count:,} result that could be judged.",
        "{parameter} shows no breach in the {count:,} results that could be judged.",
        results - undecided,
        parameter=name,
    )
    return [sentence, *([doubt] if undecided else [])]


def worst_sentences(found: Summary) -> list[str]:
    """The breaches over all parameters, and the series with most."""
    samples, by_series = found.judged, found.breaches.groupby("series")[["results", "breaches"]].sum()
    if not by_series["breaches"].any():
        return []
    worst, sentences = int(by_series["breaches"].idxmax()), []
    if len(np.unique(samples.parameter[by_series.index])) > 1:
        totals = by_series.sum().to_dict()
        sentences.append(tr("Over all parameters, {breaches:,} of {results:,} results breached a limit.", **totals))
    sentences.append(
        tr(
            "The most breaches were of {parameter} at {station}: {breaches:,} of {results:,}.",
            parameter=samples.parameter_of(worst).name,
            station=station_in_words(samples.station_codes[worst]),
            breaches=by_series.at[worst, "breaches"],
            results=by_series.at[worst, "results"],
        )
    )
    return sentences


def results_figure(focus: Focus, boxes: View) -> Figure:
    results = boxes["results"].values
    note = tr("{share} non-detects", share=percent(float(boxes["non_detects"].values @ results / results.sum())))
    return Figure("results", tr("Results: {parameter}", parameter=focus.parameter.name), f"{results.sum():,.0f}", note)


def breach_figures(found: Summary, focus: Focus) -> list[Figure]:
    name, figures = focus.parameter.name, []
    own = found.breaches_of(name)
    if len(own):
        latest = int(own["year"].max())
        parts = {"breaches": (tr("Breaches: {parameter}", parameter=name), own)}
        if own["year"].min() < latest:
            parts["latest_breaches"] = tr("Of those, in {year}", year=latest), own[own["year"] == latest]
        for key, (title, part) in parts.items():
            figures.append(breach_figure(key, title, part))
    return figures
