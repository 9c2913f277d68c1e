"""The answer and the figures of a run on loads."""

import re
from datetime import date

import numpy as np

from wqdesk.analyses.loads import summary
from wqdesk.analyses.loads.results import VISITS, RiverLoads, SeriesLoads
from wqdesk.data.names import station_in_words
from wqdesk.data.substances import basis_title
from wqdesk.language import listed, month_text, tr, tr_noop
from wqdesk.presentation.numbers import amount, percent, signed_percent
from wqdesk.presentation.views import Figure

MUCH_UNSAMPLED = 0.1
"""A larger share of the load from flows above any sample's needs action."""
_ROSE = tr_noop(
    "Without the effect of wet and dry years, the load rose by {share} from {first} to {last} (90% interval: {low} to "
    "{high})."
)
_FELL = tr_noop(
    "Without the effect of wet and dry years, the load fell by {share} from {first} to {last} (90% interval: {low} to "
    "{high})."
)
_MOST_IN_ANSWER = 3


def substance(series: SeriesLoads) -> str:
    """The parameter's name, with what the mass is of: a tonne of nitrate as N is 4.4 tonnes of nitrate."""
    name, basis = series.parameter.name, basis_title(series.basis)
    is_the_element = (series.parameter.kind, series.basis) in {("phosphorus", "p"), ("nitrogen", "n")}
    if not basis or is_the_element or basis in re.split(r"[\W_]+", name):
        return name
    return tr("{parameter} as {basis}", parameter=name, basis=basis)


def series_title(series: SeriesLoads) -> str:
    return tr("{parameter} at {station}", parameter=substance(series), station=station_in_words(series.station))


def run_title(found: RiverLoads) -> str:
    if len(found.series) == 1:
        return series_title(found.series[0])
    return listed(dict.fromkeys(series.parameter.name for series in found.series), 3)


def answer(found: RiverLoads) -> list[str]:
    if len(found.series) == 1:
        (series,) = found.series
        floods = [] if series.method == VISITS else [_high_flows(series)]
        return [_latest_load(series, found.settings.year_starts), *_change(series), *floods]
    by_parameter: dict[str, list[SeriesLoads]] = {}
    for series in found.series:
        by_parameter.setdefault(series.parameter.name, []).append(series)
    largest = [max(own, key=lambda series: series.estimated["kg"].mean()) for own in by_parameter.values()]
    sentences = []
    for series in largest[:_MOST_IN_ANSWER]:
        names = {
            "parameter": substance(series),
            "station": station_in_words(series.station),
            "mass": summary.mass_unit(series).text(series.estimated["kg"].mean()),
        }
        if len(by_parameter[series.parameter.name]) > 1:
            sentences.append(tr("{station} carries the most {parameter}: {mass} in a mean year.", **names))
        else:
            sentences.append(tr("{station} carries {mass} of {parameter} in a mean year.", **names))
    return sentences


def _latest_load(series: SeriesLoads, year_starts: int) -> str:
    year, kg = int(series.estimated["year"].iloc[-1]), series.estimated["kg"].iloc[-1]
    names = {
        "station": station_in_words(series.station),
        "mass": summary.mass_unit(series).text(kg),
        "parameter": substance(series),
    }
    if year_starts == 1:
        return tr("{station} carried {mass} of {parameter} in {year}.", year=year, **names)
    month = month_text(date(year, year_starts - 1, 1))
    return tr("{station} carried {mass} of {parameter} in the year to the end of {month}.", month=month, **names)


def _change(series: SeriesLoads) -> list[str]:
    if not (change := series.change):
        return []
    names = {"first": change.first, "last": change.last}
    if not change.direction:
        return [
            tr(
                "Without the effect of wet and dry years, the samples show neither a rise nor a fall from {first} to "
                "{last}: the change lies between {low} and {high} (90% interval).",
                low=signed_percent(change.lower),
                high=signed_percent(change.upper),
                **names,
            )
        ]
    low, high = (f"{end:.0%}" for end in sorted([abs(change.lower), abs(change.upper)]))
    sentence = _ROSE if change.direction > 0 else _FELL
    return [tr(sentence, share=f"{abs(change.share):.0%}", low=low, high=high, **names)]


def _high_flows(series: SeriesLoads) -> str:
    high = summary.high_flows(series)
    return tr(
        "Flows from {flow} up carry {load} of the load on {days} of the days, and had {samples} of the samples.",
        flow=amount(high.least_flow, "m³/s"),
        load=percent(high.load),
        days=percent(high.days),
        samples=percent(high.samples),
    )


def figures(found: RiverLoads) -> list[Figure]:
    if len(found.series) == 1:
        return series_figures(found.series[0])
    directions = [series.change.direction for series in found.series if series.change]
    unsampled = sum(summary.share_of_load(one, "share_above_sampled_flow") > MUCH_UNSAMPLED for one in found.series)

    def of_all(count: int) -> str:
        return tr("{count:,} of {total:,}", count=count, total=len(found.series))

    total = len(found.series) + len(found.skipped)
    made = [
        Figure("series", tr("Series with loads"), tr("{count:,} of {total:,}", count=len(found.series), total=total))
    ]
    if directions:
        note = tr("flow-normalised; by the 90% interval")
        made.append(Figure("falling", tr("Lower than at first"), of_all(directions.count(-1)), note))
        made.append(Figure("rising", tr("Higher than at first"), of_all(directions.count(1)), note))
    if all(series.method == VISITS for series in found.series):
        return made
    note = tr("over {share} of the load is extrapolated", share=percent(MUCH_UNSAMPLED))
    return [*made, Figure("unsampled", tr("Floods not sampled"), of_all(unsampled), note, unsampled > 0)]


def series_figures(series: SeriesLoads) -> list[Figure]:
    years, unit = series.estimated, summary.mass_unit(series)
    latest, note = years.iloc[-1], tr("no interval")
    if not np.isnan(latest["lower"]):
        note = tr("90% interval: {low} to {high}", low=unit.text(latest["lower"]), high=unit.text(latest["upper"]))
    made = [Figure("latest", tr("Load in {year:.0f}", year=latest["year"]), unit.text(latest["kg"]), note)]
    if len(years) > 1:
        note = tr(
            "{count} years, from {low} to {high}",
            count=len(years),
            low=unit.text(years["kg"].min()),
            high=unit.text(years["kg"].max()),
        )
        made.append(Figure("mean", tr("Load in a mean year"), unit.text(years["kg"].mean()), note))
    if change := series.change:
        title = tr("Change from {first} to {last}", first=change.first, last=change.last)
        note = tr(
            "flow-normalised; 90% interval: {low} to {high}",
            low=signed_percent(change.lower),
            high=signed_percent(change.upper),
        )
        made.append(
            Figure("change", title, signed_percent(change.share) if change.direction else tr("Not clear"), note)
        )
    if series.method == VISITS:
        return made
    share = summary.share_of_load(series, "share_above_sampled_flow")
    note = tr("the highest sampled was {flow}", flow=amount(series.samples["flow"].max(), "m³/s"))
    return [*made, Figure("unsampled", tr("Load above any sampled flow"), percent(share), note, share > MUCH_UNSAMPLED)]
