"""The verdicts in words."""

from wqdesk.data.limits import limit_words
from wqdesk.data.names import listed_stations, station_in_words
from wqdesk.language import fixed_reason, month_names, reason, tr, tr_noop, tr_plural
from wqdesk.presentation.sampled_months import months_text

Ends = list[float | None]
_OUTCOMES = {
    "estimate": tr_noop("can be estimated"),
    "keep": tr_noop("keep measuring"),
    "insufficient": tr_noop("not enough evidence"),
}
NO_MODEL = fixed_reason("plan.no-model", tr_noop("No model could be fitted."))
SEASONAL_MEAN_IS_ENOUGH = fixed_reason(
    "plan.seasonal-mean-is-enough", tr_noop("The station's seasonal mean alone would meet this tolerance.")
)


def outcome_title(outcome: str) -> str:
    return tr(_OUTCOMES[outcome])


def _floored(share: float) -> str:
    """89.6% must not read as the 90% that it fails."""
    return f"{int(share * 100 + 1e-9)}%"


def _counts(met: int, tested: int, tolerance: str) -> dict[str, object]:
    return {"met": met, "tested": tested, "share": _floored(met / tested), "tolerance": tolerance}


@reason("plan.within")
def within(met: int, tested: int, tolerance: str) -> str:
    return tr(
        "{met:,} of {tested:,} test estimates ({share}) are within {tolerance}.", **_counts(met, tested, tolerance)
    )


@reason("plan.too-few-within")
def too_few_within(met: int, tested: int, tolerance: str) -> str:
    return tr(
        "Only {met:,} of {tested:,} test estimates ({share}) are within {tolerance}; 90% are needed.",
        **_counts(met, tested, tolerance),
    )


@reason("plan.too-few-tested")
def too_few_tested(met: int, tested: int, tolerance: str, bound: float) -> str:
    return tr(
        "{met:,} of {tested:,} test estimates ({share}) are within {tolerance}, but on so few the true share may be as "
        "low as {bound}.",
        bound=_floored(bound),
        **_counts(met, tested, tolerance),
    )


@reason("plan.passed")
def passed(met: int, tested: int, tolerance: str, bound: float) -> str:
    return tr(
        "{met:,} of {tested:,} test estimates ({share}) are within {tolerance}; the true share is at least {bound} "
        "with 95% confidence.",
        bound=_floored(bound),
        **_counts(met, tested, tolerance),
    )


@reason("plan.busy-months")
def busy_months(share: float) -> str:
    return tr("With every month counted equally that is only {share}; 90% are needed.", share=_floored(share))


@reason("plan.part-year")
def part_year(unknown: list[int]) -> str:
    if len(unknown) == len(month_names()):
        return tr("The training years and the test years have no season in common.")
    return tr(
        "Nothing is shown for {months}: that needs results in both the training and the test years.",
        months=months_text(unknown),
    )


@reason("plan.references-stopped")
def references_stopped(stations: list[str]) -> str:
    return tr("The test relied on {stations}, where it is no longer measured.", stations=listed_stations(stations))


@reason("plan.reached")
def reached(accuracy: str) -> str:
    return tr("They are within {accuracy} nine times in ten.", accuracy=accuracy)


@reason("plan.undecided")
def undecided(count: int) -> str:
    return tr_plural(
        "{count:,} test value is known only to lie beyond a laboratory limit, which does not show whether its estimate "
        "is within the tolerance.",
        "{count:,} test values are known only to lie beyond a laboratory limit, which does not show whether their "
        "estimates are within the tolerance.",
        count,
    )


@reason("plan.breaches-missed")
def breaches_missed(missed: int, count: int, limit: Ends, unit: str) -> str:
    return tr_plural(
        "The estimates would have missed the one breach of the limit ({limit}).",
        "The estimates would have missed {missed:,} of the {count:,} breaches of the limit ({limit}).",
        count,
        missed=missed,
        limit=limit_words(limit, unit),
    )


@reason("plan.deep-breaches")
def deep_breaches(count: int) -> str:
    return tr_plural(
        "{count:,} was only in deeper water, which is not estimated.",
        "{count:,} were only in deeper water, which is not estimated.",
        count,
    )


@reason("plan.lost-breaches")
def lost_breaches(count: int, parameter: str, station: str) -> str:
    return tr_plural(
        "{parameter} at {station} stops without a verdict, and its {count:,} breach in the test years would be lost.",
        "{parameter} at {station} stops without a verdict, and its {count:,} breaches in the test years would be lost.",
        count,
        parameter=parameter,
        station=station_in_words(station),
    )


@reason("plan.breaches-caught")
def breaches_caught(count: int, limit: Ends, unit: str) -> str:
    return tr_plural(
        "The estimates detected the one breach of the limit ({limit}).",
        "The estimates detected all the {count:,} breaches of the limit ({limit}).",
        count,
        limit=limit_words(limit, unit),
    )


@reason("plan.no-breach")
def no_breach(limit: Ends, unit: str) -> str:
    return tr(
        "No sample of the test years breached the limit ({limit}), so detecting a breach is untested.",
        limit=limit_words(limit, unit),
    )


@reason("plan.possible-breaches")
def possible_breaches(count: int, limit: Ends, unit: str) -> str:
    return tr_plural(
        "{count:,} visit cannot be judged against the limit ({limit}), so a breach may have been missed.",
        "{count:,} visits cannot be judged against the limit ({limit}), so breaches may have been missed.",
        count,
        limit=limit_words(limit, unit),
    )


@reason("plan.not-adopted")
def not_adopted(parameter: str, station: str) -> str:
    return tr(
        "{parameter} at {station} cannot be modelled on the whole record, so it gets no estimates.",
        parameter=parameter,
        station=station_in_words(station),
    )
