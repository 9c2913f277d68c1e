"""A programme's options and its answer, in words and large figures."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from wqdesk.analyses.programme import reasons
from wqdesk.analyses.programme.budget import money
from wqdesk.analyses.programme.results import (
    CLOSE,
    DESIGNED,
    FIELD_ONLY,
    LESS_OFTEN,
    OWN,
    ROTATION,
    ROUNDS,
    TODAY,
    TREND_YEARS,
    Option,
    Programme,
    Scores,
)
from wqdesk.data.names import listed_stations, station_in_words
from wqdesk.engine.programme.calendars import Visit, days_a_month, days_out
from wqdesk.features.programme.analysis_views import offer
from wqdesk.language import duration, listed, tr, tr_noop, tr_plural, with_commas
from wqdesk.presentation.numbers import amount, plus_or_minus
from wqdesk.presentation.views import Figure

TITLES = {
    TODAY: tr_noop("As today"),
    LESS_OFTEN: tr_noop("Every station less often"),
    CLOSE: tr_noop("Close stations"),
    FIELD_ONLY: tr_noop("Field readings only at some"),
    ROTATION: tr_noop("Rotate the visits"),
    ROUNDS: tr_noop("Rotate whole rounds"),
    DESIGNED: tr_noop("Designed calendar"),
    OWN: tr_noop("Your own calendar"),
}
_RECOMMENDED = {
    LESS_OFTEN: tr_noop("Visit every station less often, for {cost:.0%} of today's cost"),
    CLOSE: tr_noop("Closing stations loses least, at {cost:.0%} of today's cost"),
    FIELD_ONLY: tr_noop("Field readings alone at some stations lose least, at {cost:.0%} of today's cost"),
    ROTATION: tr_noop("Rotate the visits, for {cost:.0%} of today's cost"),
    ROUNDS: tr_noop("Rotate whole rounds, for {cost:.0%} of today's cost"),
    DESIGNED: tr_noop("A designed calendar loses least, at {cost:.0%} of today's cost"),
    TODAY: tr_noop("This budget pays for today's programme"),
}
_OVER_BUDGET = 1.001
_CLEARLY_FEWER = 3


def option_title(found: Programme, option: Option) -> str:
    if option.key == CLOSE:
        return tr_plural("Close {count:,} station", "Close {count:,} stations", len(found.closed_by(option)))
    if option.key == FIELD_ONLY:
        count = (option.calendar == Visit.FIELD).any(axis=1).sum()
        return tr_plural("Field readings only at {count:,} station", "Field readings only at {count:,} stations", count)
    return tr(TITLES[option.key])


def saving_text(found: Programme, option: Option) -> str:
    """In money where there are costs, and otherwise as a share."""
    saved = 1 - option.cost
    return money(saved * found.cost_today, found.settings.currency) if found.has_costs else f"{saved:z.0%}"


def part_text(part: int, whole: int) -> str:
    return tr("{part:,} of {whole:,}", part=part, whole=whole)


def days_of(found: Programme, option: Option) -> int | None:
    """The times that a round goes out in a year."""
    if found.rounds is None:
        return None
    return int(days_out(option.calendar, found.rounds) @ days_a_month(found.rounds, found.times_a_month))


def worst_parameter(found: Programme, scores: Scores) -> str:
    """Among those with a limit, if any has one."""
    names = [name for name in found.limited if name in scores.by_parameter] or list(scores.by_parameter)
    name = max(names, key=scores.by_parameter.__getitem__, default="")
    if not name or not scores.by_parameter[name]:
        return ""
    worst = tr("{parameter} {share}", parameter=name, share=plus_or_minus(scores.by_parameter[name]))
    if scores.by_parameter[name] < max(scores.by_parameter.values()):
        return tr("{worst} (of those with a limit)", worst=worst)
    return worst


def error_text(error: float, unit: str) -> str:
    """An error in a reading's own unit. Empty where there is none."""
    return "" if np.isnan(error) else f"±{amount(error, unit)}"


def own_unit_errors(found: Programme, scores: Scores) -> dict[str, str]:
    """By name: how close nine means in ten were, for the readings with no true zero."""
    units = {parameter.name: parameter.unit for parameter in found.parameters}
    return {name: error_text(error, units[name]) for name, error in scores.in_own_units.items()}


def within_text(found: Programme, scores: Scores) -> str:
    """How close nine means in ten were: as a share, or else in the unit of the typical parameter."""
    if found.typical_parameter:
        return own_unit_errors(found, scores).get(found.typical_parameter.name, "")
    return plus_or_minus(scores.within)


def typical_text(found: Programme, value: float) -> str:
    """An expected error or a trend."""
    if np.isnan(value):
        return ""
    return amount(value, found.typical_parameter.unit) if found.typical_parameter else f"{value:.1%}"


def headline(found: Programme) -> list[str]:
    chosen = found.chosen
    named = {"option": option_title(found, chosen), "cost": chosen.cost}
    if chosen.key != found.recommended:
        first = tr("{option}, at {cost:.0%} of today's cost", **named)
    elif reasons.TOO_CLOSE_TO_CALL in found.notes:  # it did not lose least in the replay
        first = tr("Recommended overall: {option}, at {cost:.0%} of today's cost", **named)
    else:
        first = tr(_RECOMMENDED[chosen.key], cost=chosen.cost)
    seasons = [str(reasons.ONLY_SEASONAL)] if found.only_seasonal else []
    return [
        first,
        *_objections(found),
        *seasons,
        *_safer_option(found),
        *_replay_sentence(found),
        *_recommendation(found),
    ]


def _objections(found: Programme) -> list[str]:
    chosen, lines = found.chosen, []
    if chosen.key == OWN and chosen.cost > found.settings.budget * _OVER_BUDGET:
        lines.append(tr("That is over the budget of {budget:.0%}.", budget=found.settings.budget))
    if chosen.breaks_rules:
        stations = listed_stations(chosen.breaks_rules, 3)
        lines.append(tr("It has fewer samples than the rules demand at {stations}.", stations=stations))
    if closed := found.closed_by(chosen):
        lines.append(tr("It makes no visit to {stations}.", stations=listed_stations(closed, 4)))
    lost = found.occasional & ~found.planned.any(axis=0) & (chosen.calendar == Visit.FULL).any(axis=1)[:, None]
    return [*lines, *_skipped_sentences(lost, [one.name for one in found.parameters], found.stations)]


def _skipped_sentences(lost: np.ndarray, parameters: Sequence[str], stations: Sequence[str]) -> list[str]:
    """`lost` is stations × parameters. Parameters share a sentence only if they are lost at the same stations."""
    by_stations: dict[tuple[str, ...], list[str]] = {}
    for at in np.flatnonzero(lost.any(axis=0)).tolist():
        by_stations.setdefault(tuple(compress(stations, lost[:, at])), []).append(parameters[at])
    return [
        tr(
            "It skips every usual month of {parameters} at {stations}.",
            parameters=listed(names, 3),
            stations=listed_stations(list(where), 4),
        )
        for where, names in by_stations.items()
    ]


def _wrong_calls(scores: Scores) -> int:
    return scores.breaches.missed + scores.breaches.false_alarms


def _safer_option(found: Programme) -> list[str]:
    """The recommendation goes by annual means, so an option that misses far fewer breaches is named beside it.

    One that does so only by raising more false alarms is not.
    """
    scores = found.chosen.scores
    if scores is None:
        return []
    others = [
        (one.scores.breaches.missed, one)
        for one in found.options
        if one.scores and one.key not in (TODAY, OWN) and _wrong_calls(one.scores) < _wrong_calls(scores)
    ]
    if not others:
        return []
    fewest, option = min(others, key=lambda other: other[0])
    if fewest > scores.breaches.missed - max(_CLEARLY_FEWER, scores.breaches.missed / 3):
        return []
    sentence = tr(
        "If breaches matter most, see “{option}”: it would have missed {fewest:,}, against {missed:,}.",
        option=option_title(found, option),
        fewest=fewest,
        missed=scores.breaches.missed,
    )
    return [sentence]


def _replay_sentence(found: Programme) -> list[str]:
    if found.test_years is None:
        return [str(note) for note in found.notes[:1]]
    if found.chosen.scores is None or found.chosen.key == TODAY:
        return []
    first, last = found.test_years
    years = str(first) if first == last else tr("{first} to {last}", first=first, last=last)
    if found.chosen.key == OWN:
        return [tr("Replayed on {years}.", years=years)]
    return [tr("Replayed on {years}, which the choice of visits had not seen.", years=years)]


def _recommendation(found: Programme) -> list[str]:
    recommended = found.option(found.recommended)
    if recommended is None or recommended is found.chosen:
        return [str(note) for note in found.notes if note == reasons.TOO_CLOSE_TO_CALL]
    return [tr("Recommended at this budget: {option}.", option=option_title(found, recommended))]


def _breach_sentence(scores: Scores) -> str:
    return tr(
        "Of the test years' breaches of a limit, it would have missed {missed}, measured {measured:,} and flagged "
        "{flagged:,} by estimate.",
        missed=part_text(scores.breaches.missed, scores.breaches.total),
        measured=scores.breaches.measured,
        flagged=scores.breaches.flagged,
    )


def _undecided_sentence(scores: Scores) -> str:
    return tr_plural(
        "{count:,} censored result of the test years cannot be judged against its limit, and may be a breach.",
        "{count:,} censored results of the test years cannot be judged against their limits, and may be breaches.",
        scores.breaches.undecided,
    )


def _accuracy_sentences(found: Programme, scores: Scores) -> list[str]:
    lines = []
    if worst := worst_parameter(found, scores):
        named = {"share": plus_or_minus(scores.within), "worst": worst}
        if found.only_seasonal:
            lines.append(
                tr(
                    "Nine in ten of the sampled months' means were within {share}; the worst parameter is {worst}.",
                    **named,
                )
            )
        else:
            lines.append(tr("Nine annual means in ten were within {share}; the worst parameter is {worst}.", **named))
    if any(scores.in_own_units.values()):
        errors = own_unit_errors(found, scores).items()
        readings = with_commas(tr("{parameter} {share}", parameter=name, share=text) for name, text in errors)
        lines.append(tr("In their own units, nine means in ten were this close: {readings}.", readings=readings))
    return lines


def risk(found: Programme) -> str:
    scores = found.chosen.scores
    if scores is None:
        return str(found.notes[0]) if found.notes else ""
    if scores.breaches.missed:
        worst = max(scores.series, key=lambda one: one.breaches.missed)
        return tr(
            "In the test years it would have missed {missed} breaches, and most often {parameter} at {station} "
            "({count:,}).",
            missed=part_text(scores.breaches.missed, scores.breaches.total),
            count=worst.breaches.missed,
            parameter=worst.parameter.name,
            station=station_in_words(worst.station),
        )
    if scores.breaches.undecided:
        return _undecided_sentence(scores)
    if found.only_seasonal:
        return str(reasons.ONLY_SEASONAL)
    worst_share = worst_parameter(found, scores)
    return worst_share and tr("The least certain annual means are those of {worst}.", worst=worst_share)


def answer(found: Programme) -> list[str]:
    """The headline as a sentence, the saving, and then the replay's figures."""
    first, *rest = headline(found)
    lines = [tr("{headline}.", headline=first)]
    if found.has_costs and found.chosen.cost < 1:
        lines.append(tr("That saves {saving} a year.", saving=saving_text(found, found.chosen)))
    return [*lines, *offer(found), *replay_sentences(found), *rest]


def replay_sentences(found: Programme) -> list[str]:
    """What the chosen option would have lost in the test years."""
    scores, lines = found.chosen.scores if found.chosen.key != TODAY else None, []
    if scores and scores.classes:
        changed = part_text(scores.classes_changed, scores.classes)
        lines.append(
            tr("With only its samples, {changed} yearly classes would have been wrong or lost.", changed=changed)
        )
    if scores and scores.breaches.total:
        lines.append(_breach_sentence(scores))
    if scores and (count := scores.breaches.false_alarms):
        lines.append(
            tr_plural(
                "Its estimates would have raised {count:,} false alarm.",
                "Its estimates would have raised {count:,} false alarms.",
                count,
            )
        )
    if scores and scores.breaches.undecided:
        lines.append(_undecided_sentence(scores))
    if scores:
        lines += _accuracy_sentences(found, scores)
    if scores and found.usual_error > 0:
        lines.append(
            tr(
                "Their error is {ratio:.2f} times that of visiting every station less often and averaging the samples.",
                ratio=scores.error / found.usual_error,
            )
        )
    if found.closure:
        passed = part_text(sum(verdict.outcome == "estimate" for verdict in found.closure), len(found.closure))
        lines.append(tr("Month by month, {passed} closed series can be estimated within tolerance.", passed=passed))
    return lines


def caveats(found: Programme) -> list[str]:
    notes = found.notes[1:] if found.test_years is None else found.notes
    lines = [str(note) for note in notes if note not in (reasons.TOO_CLOSE_TO_CALL, reasons.ONLY_SEASONAL)]
    has_rounds = found.option(ROUNDS) is not None
    if (found.has_costs or has_rounds) and not found.day_cost and found.chosen.key in (ROTATION, DESIGNED):
        lines.append(str(reasons.NO_DAY_COST))
    return lines


def _visits_text(found: Programme) -> str:
    chosen, today = found.chosen, found.today
    counts = {"visits": found.visits_of(chosen), "today": found.visits_of(today)}
    if len(found.round_names) > 1:
        days = {"days": days_of(found, chosen), "days_today": days_of(found, today)}
        return tr("{visits:,} visits on {days:,} days out; today {today:,} on {days_today:,}", **counts, **days)
    return tr("{visits:,} visits in place of {today:,}", **counts)


def for_the_team(found: Programme) -> list[str]:
    how = tr("Visit a round's stations on one day, at about the same time of each month.")
    return [tr("{name}: {value}", name=option_title(found, found.chosen), value=_visits_text(found)), how]


def figures(found: Programme) -> list[Figure]:
    saving = Figure("saving", tr("Saving a year"), saving_text(found, found.chosen), _visits_text(found))
    scores, last = found.chosen.scores, _trend_figure(found)
    if scores and scores.classes:
        wrong = part_text(scores.classes_changed, scores.classes)
        last = Figure(
            "classes", tr("Wrong or lost classes"), wrong, tr("in the test years"), scores.classes_changed > 0
        )
    return [saving, _accuracy_figure(found), _breach_figure(found), last]


def _accuracy_figure(found: Programme) -> Figure:
    scores, typical = found.chosen.scores, found.typical_parameter
    if scores is None:
        note = tr("in a typical mean of the sampled months") if found.only_seasonal else tr("in a typical annual mean")
        value = typical_text(found, found.chosen.expected_error) or "–"
        return Figure("expected_error", tr("Expected error"), value, typical.name if typical else note)
    worst = worst_parameter(found, scores)
    note = tr("worst: {worst}", worst=worst) if worst else tr("in the test years")
    title = tr("Nine seasonal means in ten within") if found.only_seasonal else tr("Nine annual means in ten within")
    return Figure("within", title, within_text(found, scores) or "–", typical.name if typical else note)


def _breach_figure(found: Programme) -> Figure:
    title, scores = tr("Breaches missed"), found.chosen.scores
    if scores is None:
        return Figure("missed", title, "–", tr("not replayed"))
    breaches = scores.breaches
    if breaches.undecided:
        note = tr_plural("{count:,} result cannot be judged", "{count:,} results cannot be judged", breaches.undecided)
    elif breaches.total:
        note = tr("{measured:,} measured, {flagged:,} more flagged by estimate", **vars(breaches))
    else:
        note = tr("none in the test years") if found.has_limits else tr("no limits are set")
    value = part_text(breaches.missed, breaches.total) if breaches.total else "–"
    return Figure("missed", title, value, note, breaches.missed > 0)


def _trend_figure(found: Programme) -> Figure:
    title, option, today = tr("Smallest trend still seen"), found.chosen, typical_text(found, found.today.trend)
    if np.isnan(option.trend):
        return Figure("trend", title, "–", tr("too few results to say"))
    note = tr("{today} today, over {span}", today=today, span=duration(TREND_YEARS, "year"))
    if option.unsampled:
        note = tr("{today} today; none in {count:,} unsampled series", today=today, count=option.unsampled)
    return Figure("trend", title, tr("{change} a year", change=typical_text(found, option.trend)), note)
