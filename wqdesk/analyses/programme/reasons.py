"""What a programme's result rests on, and why an option is missing."""

from collections.abc import Sequence

from wqdesk.data.names import listed_stations
from wqdesk.language import duration, fixed_reason, listed, reason, tr, tr_noop, tr_plural
from wqdesk.presentation.series_names import series_name

NO_COSTS = fixed_reason(
    "programme.no-costs", tr_noop("No costs are set up, so every visit counts as 1 and analyses as nothing.")
)
NO_DAY_COST = fixed_reason(
    "programme.no-day-cost",
    tr_noop("A day out has no cost in the set-up, so this calendar does not try to save days out."),
)
NOTHING_MODELLED = fixed_reason(
    "programme.nothing-modelled",
    tr_noop(
        "No series has enough varying results above its detection limit to be estimated. Skipped months would stay "
        "unknown, and nothing shows what a saving would lose."
    ),
)
NO_FIELD_SAVING = fixed_reason(
    "programme.no-field-saving", tr_noop("It needs field readings, and the cost of the laboratory's analyses.")
)
OVER_BUDGET = fixed_reason("programme.over-budget", tr_noop("It cannot be brought within this budget."))
NOTHING_LEFT = fixed_reason("programme.nothing-left", tr_noop("No station would be left to sample in full."))
ONLY_SEASONAL = fixed_reason(
    "programme.only-seasonal",
    tr_noop("Some seasons were never sampled, so there are no annual means. Errors are of the sampled months' means."),
)
BETTER_THAN_TODAY = fixed_reason(
    "programme.better-than-today",
    tr_noop(
        "Expected errors are against sampling every month. One is under today's because that calendar moves "
        "visits to months or stations where they tell more. The replay can test only the visits that were made."
    ),
)
TOO_CLOSE_TO_CALL = fixed_reason(
    "programme.too-close-to-call",
    tr_noop(
        "Another option had less error in the replay, but with a record of this length the difference could be chance."
    ),
)


def _named(stations: list[str]) -> str:
    return listed_stations(stations, 4)


@reason("programme.too-short")
def too_short(months: int, needed: int) -> str:
    return tr(
        "Nothing could be replayed: that needs {needed} of results to learn from and a calendar year to test on, with "
        "two or more visits, and the record spans {held}. The errors shown are only expected ones.",
        needed=duration(needed, "month"),
        held=duration(months, "month"),
    )


@reason("programme.one-test-year")
def one_test_year(year: int) -> str:
    return tr("The replay is based on {year} alone, so another year could rank the options differently.", year=year)


@reason("programme.irregular")
def irregular(share: float) -> str:
    return tr(
        "Visits have been irregular: the test years have results for only {share:.0%} of today's calendar. The replay "
        "can only skip visits that were made, so its figures are rough.",
        share=share,
    )


@reason("programme.unmodelled")
def unmodelled(count: int, parameters: list[str], stations: Sequence[str] = ()) -> str:
    names = list(map(series_name, parameters, stations)) or parameters
    return tr_plural(
        "{count:,} series has too few detected results to be estimated, and the errors leave it out: {parameters}.",
        "{count:,} series have too few detected results to be estimated, and the errors leave them out: {parameters}.",
        count,
        parameters=listed(names, 2),
    )


@reason("programme.seasonal")
def seasonal(stations: list[str]) -> str:
    return tr(
        "Some series were never sampled in some seasons, so they have no annual mean and the replayed errors leave "
        "them out, at {stations}.",
        stations=_named(stations),
    )


@reason("programme.not-replayed")
def not_replayed(stations: list[str]) -> str:
    return tr(
        "Some series have too few results before the test years or in them, so the replayed errors leave them out, "
        "at {stations}.",
        stations=_named(stations),
    )


@reason("programme.stopped")
def stopped(stations: list[str]) -> str:
    return tr("Left out, having had no visit for two years: {stations}.", stations=_named(stations))


@reason("programme.several-a-month")
def several_a_month(stations: list[str]) -> str:
    return tr(
        "A month of the calendar stands for all of that month's usual visits, and there are several at {stations}.",
        stations=_named(stations),
    )


@reason("programme.occasional")
def occasional(parameters: list[str]) -> str:
    return tr(
        "What is in only some of today's samples is planned, and paid for, only in its usual months: {parameters}.",
        parameters=listed(parameters, 4),
    )
