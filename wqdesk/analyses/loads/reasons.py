"""Why a series or a year has no load."""

from typing import Any

from wqdesk.analyses.loads.results import METHODS
from wqdesk.analyses.loads.summary import unit_for
from wqdesk.data.names import station_in_words
from wqdesk.data.unit_steps.step import days_in_words
from wqdesk.engine.loads.annual import FEWEST_IN_YEAR, MOST_FILLED_DAYS, NEEDS
from wqdesk.engine.loads.flow import LONGEST_FILLED_GAP
from wqdesk.engine.loads.visits import FEWEST_VISITS
from wqdesk.language import (
    Reason,
    fixed_reason,
    listed,
    month_names,
    paragraph,
    reason,
    tr,
    tr_noop,
    tr_plural,
)
from wqdesk.presentation.numbers import amount, percent


class CannotEstimate(Exception):
    def __init__(self, why: Reason) -> None:
        self.reason = why


NOT_MEASURED = fixed_reason("load.not-measured", tr_noop("It has no results there."))
PART_YEAR = fixed_reason("load.part-year", tr_noop("The flow record covers only part of the year."))
NO_SAMPLES = fixed_reason("load.no-samples", tr_noop("The year has no sample."))
QUARTER_WITHOUT_FLOW = fixed_reason(
    "load.quarter-without-flow", tr_noop("A quarter of the year has no visit with both a sample and a flow.")
)
NO_LIMITS = fixed_reason(
    "load.no-limits", tr_noop("No result is a measured value or gives a limit, so nothing bounds the load.")
)
NEGATIVE_FLOW = fixed_reason(
    "load.negative-flow",
    tr_noop("A day's mean flow is negative, as in a tidal reach, where these methods do not hold."),
)


@reason("load.long-gap")
def long_gap(days: int) -> str:
    return tr(
        "The flow is missing on {days:,} days. Only gaps of up to {longest} days are filled.",
        days=days,
        longest=LONGEST_FILLED_GAP,
    )


@reason("load.many-gaps")
def many_gaps(days: int) -> str:
    return tr(
        "The flow is missing on {days:,} days. At most {most} in a year are filled.", days=days, most=MOST_FILLED_DAYS
    )


@reason("load.few-in-year")
def few_in_year(count: int) -> str:
    return tr_plural(
        "The year has {count} sample, and this method needs {least}.",
        "The year has {count} samples, and this method needs {least}.",
        count,
        least=FEWEST_IN_YEAR,
    )


@reason("load.unseen-season")
def unseen_season(share: float, months: list[int]) -> str:
    return tr(
        "{share} of the year's water passed in months that the samples do not cover: {months}.",
        share=percent(share),
        months=listed([month_names("wide")[month - 1] for month in months], 12),
    )


@reason("load.unseen-flows")
def unseen_flows(share: float, lowest: float, highest: float) -> str:
    return tr(
        "{share} of the year's water passed at flows that the samples do not cover. They were taken at {lowest} to "
        "{highest}.",
        share=percent(share),
        lowest=amount(lowest, "m³/s"),
        highest=amount(highest, "m³/s"),
    )


@reason("load.far-in-time")
def far_in_time(share: float, days: int) -> str:
    return tr(
        "{share} of the year's water passed over {days} days from a sample, which is too far for this method.",
        share=percent(share),
        days=days,
    )


@reason("load.between")
def between(least: float, most: float) -> str:
    unit = unit_for(most)
    return tr(
        "Non-detects show only that the load was between {least} and {most}.",
        least=unit.text(least),
        most=unit.text(most),
    )


@reason("load.at-least")
def at_least(least: float) -> str:
    return tr("Results above a “>” limit show only that the load was over {least}.", least=unit_for(least).text(least))


@reason("load.held-flow")
def held_flow(gauge: str, first: str, last: str) -> str:
    return tr(
        "The flow at {gauge} steps by a unit's factor, so from {first} to {last} it may be in another unit. Keep or "
        "convert that step on the Data page (or with wqdesk suspects --keep or --convert).",
        gauge=station_in_words(gauge),
        **days_in_words(first, last),
    )


@reason("load.held-results")
def held_results(first: str, last: str) -> str:
    return tr(
        "The results step by a unit's factor, so from {first} to {last} they may be in another unit. Keep or convert "
        "that step on the Data page (or with wqdesk suspects --keep or --convert).",
        **days_in_words(first, last),
    )


@reason("load.not-a-concentration")
def not_a_concentration(unit: str) -> str:
    return tr("A load needs a mass in a volume of water, such as mg/L, and this is in {unit}.", unit=unit)


@reason("load.no-mass")
def no_mass(unit: str) -> str:
    return tr("It is in {unit}, and its molar mass is not known. Import it as a mass, such as mg/L.", unit=unit)


@reason("load.no-unit")
def no_unit(parameter: str) -> str:
    return tr(
        "It has no unit. If it is a concentration, give it one by renaming it on the Data page, as "
        "“{parameter} (mg/L)” or “{parameter} (µg/L)”, or with --unit.",
        parameter=parameter,
    )


@reason("load.no-overlap")
def no_overlap(gauge: str, flow_years: list[int], sample_years: list[int]) -> str:
    return tr(
        "On every sampled day the flow is missing, zero or negative. The samples run from {first_sample} to "
        "{last_sample}, and the flow at {gauge} from {first_flow} to {last_flow}.",
        gauge=station_in_words(gauge),
        first_sample=sample_years[0],
        last_sample=sample_years[1],
        first_flow=flow_years[0],
        last_flow=flow_years[1],
    )


@reason("load.not-daily")
def not_daily(gauge: str, days: int, span: int) -> str:
    return tr(
        "{gauge} has flow on only {days:,} of {span:,} days. Loads need daily flow, or else the automatic method and "
        "{least} visits with flow. Import its daily flow, or choose another flow gauge in the set-up or with --gauge.",
        least=FEWEST_VISITS,
        gauge=station_in_words(gauge),
        days=days,
        span=span,
    )


@reason("load.too-few")
def too_few(method: str, count: int, measured: int, others: list[str]) -> str:
    sentence = tr(
        "{method} needs {least} sampled days with flow, {least_measured} of them not censored, and the record has "
        "{count} and {measured}.",
        method=tr(METHODS[method]),
        least=NEEDS[method].samples,
        least_measured=NEEDS[method].measured,
        count=count,
        measured=measured,
    )
    if not others:
        return sentence
    return paragraph([sentence, tr("It supports these methods: {methods}.", methods=listed(others))])


@reason("load.no-year")
def no_year(year: int, why: dict[str, Any]) -> str:
    """The sentence for a series with no load in any year. `why` holds the fields of that year's own reason."""
    return tr("No year can be given a load. In {year}: {why}", year=year, why=Reason(**why))
