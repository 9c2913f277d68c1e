"""The warnings and notes that go with estimates."""

from datetime import date

from wqdesk.analyses.closure.reasons import Ends, outcome_title
from wqdesk.data.limits import limit_words
from wqdesk.data.names import listed_stations, station_in_words
from wqdesk.data.panel import Panel, Series
from wqdesk.language import Reason, day_text, fixed_reason, listed, reason, tr, tr_noop, tr_plural
from wqdesk.presentation.numbers import format_value
from wqdesk.presentation.series_names import series_name

Names = list[list[str]]
"""A parameter and a station each."""

NO_INPUTS = fixed_reason("estimate.no-inputs", tr_noop("No estimate: none of its inputs was measured."))
IN_TRAINING = fixed_reason("estimate.in-training", tr_noop("This period is within the training years."))
OUTSIDE_INTERVAL = fixed_reason(
    "estimate.outside-interval",
    tr_noop("The sample lies outside the interval estimated without it, as about one in ten will."),
)
NOT_AS_PLANNED = fixed_reason(
    "estimate.not-as-planned", tr_noop("The calendar has a visit here, but there is no result.")
)
REVISED = fixed_reason(
    "estimate.revised-some", tr_noop("An earlier estimate was issued, from data that has changed since.")
)
UNSEEN_SEASON = fixed_reason(
    "estimate.unseen-season", tr_noop("Withheld: this series' record has no samples from this season.")
)
LONG_UNSAMPLED = fixed_reason(
    "estimate.long-unsampled",
    tr_noop("Withheld: this series has gone unsampled for longer than its record can speak for. Take a sample."),
)
FAR_BEYOND_RECORD = fixed_reason(
    "estimate.far-beyond-record",
    tr_noop("Withheld: the estimate is far outside this series' record, and no event nearby explains that."),
)
AMONG_HELD = fixed_reason(
    "estimate.among-held",
    tr_noop("Withheld: this series' latest results may be in another unit. Keep or convert them."),
)
UNDER_DETECTION = fixed_reason(
    "estimate.under-detection",
    tr_noop("The estimate and the limit are both under the detection limit, so a breach cannot be judged."),
)


def _named(inputs: Names) -> str:
    return listed([series_name(*names) for names in inputs], 3)


@reason("estimate.check-breaches")
def check_breaches(result: str, limit: Ends, unit: str) -> str:
    return tr("The check sample breaches the limit ({limit}): {result}.", result=result, limit=limit_words(limit, unit))


@reason("estimate.check-undecided")
def check_undecided(result: str, limit: Ends, unit: str) -> str:
    return tr(
        "The check sample, {result}, cannot be judged against the limit ({limit}).",
        result=result,
        limit=limit_words(limit, unit),
    )


@reason("estimate.measured-breach")
def measured_breach(result: str, stations: list[str], limit: Ends, unit: str) -> str:
    return tr(
        "A measured sample breaches the limit ({limit}) at {stations}: {result}.",
        result=result,
        stations=listed_stations(stations, 3),
        limit=limit_words(limit, unit),
    )


@reason("estimate.estimate-breaches")
def estimate_breaches(limit: Ends, unit: str) -> str:
    return tr("The estimate breaches the limit ({limit}).", limit=limit_words(limit, unit))


@reason("estimate.interval-crosses")
def interval_crosses(limit: Ends, unit: str) -> str:
    return tr("The interval crosses the limit ({limit}).", limit=limit_words(limit, unit))


@reason("estimate.check-differs")
def check_differs(tolerance: str) -> str:
    return tr("The check sample differs from the estimate by more than {tolerance}.", tolerance=tolerance)


@reason("estimate.verdict")
def verdict_was(outcome: str) -> str:
    return tr("The plan's verdict was “{verdict}”.", verdict=outcome_title(outcome))


@reason("estimate.withheld-implausible")
def withheld_implausible(inputs: Names) -> str:
    return tr("Withheld, because an input is implausible. Check {inputs}.", inputs=_named(inputs))


@reason("estimate.left-out-implausible")
def left_out_implausible(inputs: Names) -> str:
    return tr("Estimated without an implausible input. Check {inputs}.", inputs=_named(inputs))


@reason("estimate.withheld-censored")
def withheld_censored(inputs: Names) -> str:
    return tr(
        "Withheld: only the interval can be given, because a laboratory limit hides the value of {inputs}.",
        inputs=_named(inputs),
    )


@reason("estimate.input-missing")
def input_missing(inputs: Names) -> str:
    return tr("Input missing: {inputs}.", inputs=_named(inputs))


@reason("estimate.input-outside")
def input_outside(inputs: Names) -> str:
    return tr("Input outside the training range: {inputs}.", inputs=_named(inputs))


@reason("estimate.input-to-check")
def input_to_check(parameter: str, station: str, value: float, unit: str, period: str) -> str:
    return tr(
        "{value} for {series} ({period})",
        value=f"{value:,.6g} {unit}".strip(),
        series=series_name(parameter, station),
        period=period,
    )


def naming_input(panel: Panel, row: int, series: Series) -> Reason:
    parameter = panel.parameters[series[1]]
    return input_to_check(
        parameter=parameter.name,
        station=panel.stations[series[0]],
        value=panel.values[row, *series],
        unit=parameter.unit,
        period=format_value(panel.dates[row], "date"),
    )


@reason("estimate.event-nearby")
def event_nearby(stations: list[str]) -> str:
    return tr("Unusual results were measured nearby, at {stations}.", stations=listed_stations(stations, 4))


@reason("estimate.undecided")
def undecided(count: int, series: Names) -> str:
    return tr_plural(
        "{count:,} result cannot be judged, because a laboratory limit hides its value: {series}.",
        "{count:,} results cannot be judged, because laboratory limits hide their values: {series}.",
        count,
        series=_named(series),
    )


@reason("estimate.doubted")
def doubted(count: int, series: Names) -> str:
    return tr_plural(
        "{count:,} result cannot be judged, because it may be a mistake or in another unit: {series}.",
        "{count:,} results cannot be judged, because they may be mistakes or in another unit: {series}.",
        count,
        series=_named(series),
    )


@reason("estimate.unknown")
def unknown(series: Names) -> str:
    return tr(
        "The latest period has no result, and no estimate that can be judged, for {series}.", series=_named(series)
    )


@reason("estimate.stray-date")
def stray_date(station: str, period: str) -> str:
    return tr(
        "Check the date of the visit to {station} ({period}). It is over a year after every other, and was not used.",
        station=station_in_words(station),
        period=period,
    )


@reason("estimate.nothing-estimated")
def nothing_estimated(why: str) -> str:
    return tr("Nothing was estimated. {why}", why=why)


@reason("estimate.review")
def review(missed: int, checks: int) -> str:
    return tr(
        "{missed} of the last {checks} check samples missed the tolerance: the plan needs review.",
        missed=missed,
        checks=checks,
    )


@reason("estimate.revised")
def revised(value: float, unit: str, day: str) -> str:
    return tr(
        "This follows the estimate of {value} issued on {day}, from data that has changed since.",
        value=f"{value:.4g} {unit}".strip(),
        day=day_text(date.fromisoformat(day)),
    )


@reason("estimate.not-in-plan")
def not_in_plan(names: list[str]) -> str:
    return tr(
        "Not in the plan, so tested against limits but not estimated: {names}.",
        names=listed_stations(names),
    )


@reason("estimate.refitted")
def refitted(day: str) -> str:
    return tr(
        "On {day} the plan's models were fitted again from the saved data, because this wqdesk's differ from the ones "
        "saved. Estimates that had been issued are unchanged.",
        day=day_text(date.fromisoformat(day)),
    )


@reason("estimate.not-refitted")
def not_refitted(inputs: Names) -> str:
    return tr("The saved data no longer allow a model of {series}. Judge the plan again.", series=_named(inputs))


@reason("estimate.drifting")
def drifting(missed: int, checks: int) -> str:
    return tr(
        "{missed} of the last {checks} samples lay outside their intervals: visit this station more often.",
        missed=missed,
        checks=checks,
    )


@reason("estimate.not-modelled")
def not_modelled(inputs: Names) -> str:
    return tr(
        "Too few varying results are measured within the method's limits to estimate {series}.", series=_named(inputs)
    )


@reason("estimate.judged-yearly")
def judged_yearly(names: list[str]) -> str:
    return tr("Judged by a statistic of the year, so no single sample breaches: {names}.", names=listed(names, 4))
