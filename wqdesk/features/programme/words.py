"""A programme's options and its answer, in words and large figures."""

import numpy as np

from wqdesk.data.names import station_name
from wqdesk.engine.programme.calendars import Visit
from wqdesk.features.programme import reasons
from wqdesk.features.programme.results import (
    CLOSE,
    DESIGNED,
    FIELD_ONLY,
    LESS_OFTEN,
    OWN,
    ROTATION,
    TODAY,
    TREND_YEARS,
    Option,
    Programme,
    Scores,
)
from wqdesk.language import duration, listed, tr, tr_noop, tr_plural
from wqdesk.presentation.numbers import plus_or_minus
from wqdesk.presentation.views import Figure

TITLES = {
    TODAY: tr_noop("As today"),
    LESS_OFTEN: tr_noop("Every station less often"),
    CLOSE: tr_noop("Close stations"),
    FIELD_ONLY: tr_noop("Field readings only at some"),
    ROTATION: tr_noop("Rotate the visits"),
    DESIGNED: tr_noop("Designed calendar"),
    OWN: tr_noop("Your own calendar"),
}
_RECOMMENDED = {
    LESS_OFTEN: tr_noop("Visit every station less often, for {cost:.0%} of today's cost"),
    CLOSE: tr_noop("Closing stations loses least, at {cost:.0%} of today's cost"),
    FIELD_ONLY: tr_noop("Field readings alone at some stations lose least, at {cost:.0%} of today's cost"),
    ROTATION: tr_noop("Rotate the visits, for {cost:.0%} of today's cost"),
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
    return f"{saved * found.cost_today:z,.0f}" if found.has_costs else f"{saved:z.0%}"


def part_text(part: int, whole: int) -> str:
    return tr("{part:,} of {whole:,}", part=part, whole=whole)


def worst_parameter(scores: Scores) -> str:
    name = max(scores.by_parameter, key=scores.by_parameter.__getitem__, default="")
    if not name or not scores.by_parameter[name]:
        return ""
    return tr("{parameter} {share}", parameter=name, share=plus_or_minus(scores.by_parameter[name]))


def headline(found: Programme) -> list[str]:
    chosen = found.chosen
    named = {"option": option_title(found, chosen), "cost": chosen.cost}
    if chosen.key != found.recommended:
        first = tr("{option}, at {cost:.0%} of today's cost", **named)
    elif reasons.TOO_CLOSE_TO_CALL in found.notes:  # it did not lose least in the replay
        first = tr("Recommended overall: {option}, at {cost:.0%} of today's cost", **named)
    else:
        first = tr(_RECOMMENDED[chosen.key], cost=chosen.cost)
    return [first, *_objections(found), *_safer_option(found), *_replay_sentence(found), *_recommendation(found)]


def _objections(found: Programme) -> list[str]:
    chosen, lines = found.chosen, []
    if chosen.key == OWN and chosen.cost > found.settings.budget * _OVER_BUDGET:
        lines.append(tr("That is over the budget of {budget:.0%}.", budget=found.settings.budget))
    if chosen.breaks_rules:
        stations = listed(map(station_name, chosen.breaks_rules), 3)
        lines.append(tr("It has fewer samples than the rules demand at {stations}.", stations=stations))
    if closed := found.closed_by(chosen):
        lines.append(tr("It makes no visit to {stations}.", stations=listed(map(station_name, closed), 4)))
    return lines


def _safer_option(found: Programme) -> list[str]:
    """The recommendation goes by annual means, so an option that misses far fewer breaches is named beside it."""
    scores = found.chosen.scores
    others = [(one.scores.breaches.missed, one) for one in found.options if one.scores and one.key not in (TODAY, OWN)]
    if scores is None or not others:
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
            station=station_name(worst.station),
        )
    worst_share = worst_parameter(scores)
    return worst_share and tr("The least certain annual means are those of {worst}.", worst=worst_share)


def answer(found: Programme) -> list[str]:
    """The headline as a sentence, then the worst risk and the figures."""
    first, *rest = headline(found)
    chosen, lines = found.chosen, [tr("{headline}.", headline=first)]
    scores = chosen.scores if chosen.key != TODAY else None
    if found.has_costs and chosen.cost < 1:
        lines.append(tr("That saves {saving} a year.", saving=saving_text(found, chosen)))
    if scores and scores.breaches.total:
        lines.append(_breach_sentence(scores))
    if scores and worst_parameter(scores):
        lines.append(
            tr(
                "Over all stations and parameters, nine annual means in ten were within {share}; the worst parameter "
                "is {worst}.",
                share=plus_or_minus(scores.within),
                worst=worst_parameter(scores),
            )
        )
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
    return lines + rest


def caveats(found: Programme) -> list[str]:
    notes = found.notes[1:] if found.test_years is None else found.notes
    lines = [str(note) for note in notes if note != reasons.TOO_CLOSE_TO_CALL]
    if found.has_costs and not found.day_cost and found.chosen.key in (ROTATION, DESIGNED):
        lines.append(str(reasons.NO_DAY_COST))
    return lines


def figures(found: Programme) -> list[Figure]:
    chosen, today = found.chosen, found.today
    visits = tr(
        "{visits:,} visits in place of {today:,}",
        visits=np.count_nonzero(chosen.calendar),
        today=np.count_nonzero(today.calendar),
    )
    saving = Figure("saving", tr("Saving a year"), saving_text(found, chosen), visits)
    return [saving, _accuracy_figure(chosen), _breach_figure(found), _trend_figure(chosen, today)]


def _accuracy_figure(option: Option) -> Figure:
    if option.scores is None:
        value = "–" if np.isnan(option.expected_error) else f"{option.expected_error:.1%}"
        return Figure("expected_error", tr("Expected error"), value, tr("in a typical annual mean"))
    worst = worst_parameter(option.scores)
    note = tr("worst: {worst}", worst=worst) if worst else tr("in the test years")
    return Figure("within", tr("Nine annual means in ten within"), plus_or_minus(option.scores.within) or "–", note)


def _breach_figure(found: Programme) -> Figure:
    title, scores = tr("Breaches missed"), found.chosen.scores
    if scores is None:
        return Figure("missed", title, "–", tr("not replayed"))
    breaches = scores.breaches
    if not breaches.total:
        return Figure(
            "missed", title, "–", tr("none in the test years") if found.has_limits else tr("no limits are set")
        )
    note = tr("{measured:,} measured, {flagged:,} more flagged by estimate", **vars(breaches))
    return Figure("missed", title, part_text(breaches.missed, breaches.total), note, breaches.missed > 0)


def _trend_figure(option: Option, today: Option) -> Figure:
    title = tr("Smallest trend still seen")
    if np.isnan(option.trend):
        return Figure("trend", title, "–", tr("too few results to say"))
    note = tr("{today:.1%} today, over {span}", today=today.trend, span=duration(TREND_YEARS, "year"))
    if option.unsampled:
        note = tr("{today:.1%} today; none in {count:,} unsampled series", today=today.trend, count=option.unsampled)
    return Figure("trend", title, tr("{share:.1%} a year", share=option.trend), note)
