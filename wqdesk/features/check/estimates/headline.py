"""An estimation's answer: its headline, its figures, its worst risk, and what needs action."""

from collections import Counter

import numpy as np

from wqdesk.analyses.estimates import reasons
from wqdesk.analyses.estimates.results import Breach, Estimation
from wqdesk.data.names import station_name
from wqdesk.data.panel import period_dates
from wqdesk.features.check.estimates.likely import (
    extra_visits,
    period_text,
    possible_breaches,
    why_to_visit,
)
from wqdesk.features.check.estimates.visit_alerts import (
    event_place,
    event_sentences,
    event_title,
    event_values,
    unusual_visits,
    visit_alerts,
)
from wqdesk.language import Reason, day_text, listed, paragraph, tr, tr_plural, with_semicolons
from wqdesk.models.breach_chances import LIKELY
from wqdesk.presentation.depths import depth_words
from wqdesk.presentation.numbers import format_value
from wqdesk.presentation.series_names import name_of, names_of
from wqdesk.presentation.views import Figure

_MOST_EVENTS_NAMED = 2


def estimation_headline(estimation: Estimation) -> str:
    for event in estimation.latest_events[:1]:
        return event_title(estimation, event)
    if estimation.breaches:
        return tr_plural(
            "{count:,} measured result breaches its limit",
            "{count:,} measured results breach their limits",
            len(estimation.breaches),
        )
    if count := sum(int(one.estimate_breaches.sum()) for one in estimation.series):
        return tr_plural("{count:,} estimate breaches its limit", "{count:,} estimates breach their limits", count)
    if estimation.unjudged:
        return tr("No breach was found, but not everything could be judged")
    if not estimation.series:
        return event_title(estimation, estimation.events[0])
    latest = period_text(estimation, estimation.last_step)
    is_clear = all(one.chance < LIKELY for one in possible_breaches(estimation))
    if estimation.is_programme and is_clear and any(series.limit for series in estimation.series):
        return tr("No breach is measured or likely, up to {date}", date=latest)
    stations = listed(dict.fromkeys(station_name(series.station) for series in estimation.series), 3)
    return tr("Estimates for {stations}, up to {date}", stations=stations, date=latest)


def estimation_figures(estimation: Estimation) -> list[Figure]:
    series, measured, possible = estimation.series, len(estimation.breaches), possible_breaches(estimation)
    titles = tr("Measured breaches"), tr("Likely breaches")
    if measured or estimation.judged or any(one.limit for one in series):
        likely = sum(one.chance >= LIKELY for one in possible)
        note = tr("more likely than not; possible: {count:,} more", count=len(possible) - likely)
        figures = [
            Figure("measured_breaches", titles[0], f"{measured:,}", tr("single samples beyond a limit"), measured > 0),
            Figure("estimated_breaches", titles[1], f"{likely:,}", note, likely > 0),
        ]
    else:
        figures = [Figure("measured_breaches", tr("Breaches"), "–", tr("the estimated series have no limits"))]
    for best in extra_visits(estimation)[:1]:
        title = tr("An extra visit is worth most at")
        figures.append(Figure("extra_visit", title, station_name(best.station), why_to_visit(best)))
    if not series:
        return figures[:1]
    held, audits = _audit_counts(estimation)
    if estimation.is_programme and audits:
        value, note = tr("{held:,} of {audits:,}", held=held, audits=audits), tr("about nine in ten should be")
        title = tr("Results within their intervals")
        return [*figures, Figure("audits", title, value, note, bool(unusual_visits(estimation)))]
    predicted = estimation.unmeasured_estimates
    note = tr_plural(
        "{withheld:,} withheld; {count:,} cause for warnings",
        "{withheld:,} withheld; {count:,} causes for warnings",
        len(warning_causes(estimation)),
        withheld=np.isnan(predicted).sum(),
    )
    return [*figures, Figure("estimates", tr("Estimates given"), f"{np.isfinite(predicted).sum():,}", note)]


def _audit_counts(estimation: Estimation) -> tuple[int, int]:
    """The samples that lay within the interval estimated without them, and all that can be compared with one."""
    held = sum(((one.lower <= one.checks) & (one.checks <= one.upper)).sum() for one in estimation.series)
    return int(held), int(sum((~np.isnan(one.checks + one.lower)).sum() for one in estimation.series))


def _causes_of(warning: Reason) -> list[Reason]:
    """One odd input is one cause, whichever others it is named with. Breaches have tables of their own."""
    about_limits = reasons.check_breaches, reasons.measured_breach, reasons.estimate_breaches, reasons.interval_crosses
    if warning.code in [make().code for make in about_limits]:
        return []
    if warning.code == reasons.revised().code:
        return [reasons.REVISED]
    if "inputs" in warning.values:
        return [Reason(warning.code, {"inputs": [one]}) for one in warning.values["inputs"]]
    return [warning]


def warning_causes(estimation: Estimation) -> list[tuple[Reason, Counter[str]]]:
    """Each cause with how many of each series' estimates it touches, the widest first."""
    causes: dict[Reason, Counter[str]] = {}
    for series in estimation.series:
        name = name_of(series)
        for warning, count in Counter(warning for found in series.warnings for warning in found).items():
            for cause in _causes_of(warning):
                causes.setdefault(cause, Counter())[name] += count
    return sorted(causes.items(), key=lambda cause: -cause[1].total())


def marking(estimation: Estimation) -> str:
    if estimation.is_programme:
        return tr("A value that is not marked as measured is an estimate.")
    return tr("The closed stations' values are estimates, not measurements.")


def result_text(breach: Breach, unit: str = "") -> str:
    result = f"{breach.result} {unit}".strip()
    return (
        result if breach.depth is None else tr("{item} (depth: {depth})", item=result, depth=depth_words(breach.depth))
    )


def _estimated_breaches(estimation: Estimation) -> list[str]:
    series = [one for one in estimation.series if one.estimate_breaches.any()]
    return [tr("An estimate breaches the limit for {series}.", series=names_of(series))] if series else []


def worst_risk(estimation: Estimation) -> str:
    """The latest event, or else the measured breaches, or else an estimated one, or else whatever needs action."""
    if found := [*event_sentences(estimation, estimation.latest_events[:1]), *_measured_breaches(estimation)]:
        return found[0]
    return next(iter([*_estimated_breaches(estimation), *_alerts(estimation)]), "")


def _alerts(estimation: Estimation) -> list[str]:
    """What needs action, besides measured breaches and the leading event."""
    series, lines = estimation.series, []
    if others := estimation.events[1 if estimation.latest_events else 0 :]:
        places = listed([event_place(estimation, event) for event in others], _MOST_EVENTS_NAMED)
        if estimation.latest_events:
            lines.append(tr("Events were also measured at {places}.", places=places))
        else:
            lines.append(tr("Events were measured earlier at {places}.", places=places))
    if estimation.inputs_to_check:
        inputs = listed(map(str, reversed(estimation.inputs_to_check)), 3)
        lines.append(tr("Check these implausible inputs, which were not used: {inputs}.", inputs=inputs))
    lines += [*_estimated_breaches(estimation), *visit_alerts(estimation)]
    lines += [tr("{name}: {value}", name=name_of(one), value=one.review) for one in series if one.review]
    return lines


def _measured_breaches(estimation: Estimation) -> list[str]:
    if not estimation.breaches:
        return []
    found = [
        tr(
            "{series}, {result} on {day}",
            series=name_of(one),
            result=result_text(one, one.parameter.unit),
            day=day_text(one.time),
        )
        for one in estimation.breaches[:3]
    ]
    return [
        tr_plural(
            "{count:,} measured result breaches its limit: {latest}.",
            "{count:,} measured results breach their limits, most recently: {latest}.",
            len(estimation.breaches),
            latest=with_semicolons(found),
        )
    ]


def _what_was_judged(estimation: Estimation) -> list[str]:
    """What was found within its limits, if all was, and what could not be judged."""
    lines = []
    if estimation.judged and not estimation.breaches:
        lines.append(
            tr_plural(
                "No breach in the {count:,} new result that could be judged.",
                "No breach in the {count:,} new results that could be judged.",
                estimation.judged,
            )
        )
        if estimation.without_limits:
            lines.append(tr("No limit is set for {parameters}.", parameters=listed(estimation.without_limits, 4)))
    lines += map(str, estimation.unjudged)
    return [paragraph(lines)] if lines else []


def estimation_answer(estimation: Estimation) -> list[str]:
    lines = event_sentences(estimation, estimation.latest_events[:1])
    lines += [*_measured_breaches(estimation), *_alerts(estimation), *_what_was_judged(estimation)]
    return [*lines, *about_the_skipped(estimation)]


def about_the_skipped(estimation: Estimation) -> list[str]:
    """Where an extra visit is worth most, and what was estimated."""
    series, lines = estimation.series, []
    if not series:
        return []
    for best in extra_visits(estimation)[:1]:
        station = station_name(best.station)
        lines.append(tr("An extra visit is worth most at {station} ({why}).", station=station, why=why_to_visit(best)))
    dates = period_dates(np.concatenate([one.steps for one in series]), estimation.period)
    predicted = estimation.unmeasured_estimates
    unmeasured = [one for one in series if not (one.sampled & estimation.is_programme).all()] or series
    lines.append(
        tr_plural(
            "{count:,} estimate for {stations} ({span}); {withheld:,} withheld or lacking, {warned:,} with a warning.",
            "{count:,} estimates for {stations} ({span}); {withheld:,} withheld or lacking, {warned:,} with a warning.",
            np.isfinite(predicted).sum(),
            stations=listed(dict.fromkeys(station_name(one.station) for one in unmeasured)),
            span=" – ".join(dict.fromkeys(format_value(date, "date") for date in (dates.min(), dates.max()))),
            withheld=np.isnan(predicted).sum(),
            warned=sum(
                bool(one.warnings[row])
                for one in series
                for row in np.flatnonzero(np.isfinite(one.predicted) & ~(one.sampled & estimation.is_programme))
            ),
        )
    )
    return [*lines, marking(estimation)]


def headline_sentences(estimation: Estimation) -> list[str]:
    event = [event_values(one) for one in estimation.latest_events[:1]]
    judged = [] if estimation.breaches else _what_was_judged(estimation)
    rest = [*judged, *_alerts(estimation)] if estimation.unjudged else [*_alerts(estimation), *judged]
    return [estimation_headline(estimation), *event, *rest]
