"""Cheaper programmes: what each saving costs, the coming year's calendar, and the options side by side."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from wqdesk.analyses.closure.verdict_views import reasons_view
from wqdesk.analyses.filling.methods import fill_methods
from wqdesk.analyses.programme.budget import money
from wqdesk.analyses.programme.results import (
    CLOSE,
    DESIGNED,
    FIELD_ONLY,
    LESS_OFTEN,
    ROTATION,
    ROUNDS,
    TREND_YEARS,
    CurvePoint,
    Option,
    Programme,
    Scores,
)
from wqdesk.analyses.programme.schedule import schedule
from wqdesk.data.names import station_name
from wqdesk.engine.programme.calendars import Visit
from wqdesk.features.programme import headline
from wqdesk.features.programme.analysis_views import analyses_view
from wqdesk.features.programme.field_calendar import VISIT_TITLES, round_title
from wqdesk.language import listed, month_names, paragraph, tr, tr_noop, with_commas
from wqdesk.presentation.charts import Chart, HeatMap, KeyEntry, Trace
from wqdesk.presentation.colours import BLUE, GREEN, GREY, ORANGE, PALETTE, RED
from wqdesk.presentation.columns import Column, column, station_column, text_columns
from wqdesk.presentation.grids import heat_map_view
from wqdesk.presentation.numbers import plus_or_minus
from wqdesk.presentation.series_names import name_columns
from wqdesk.presentation.severity import Severity
from wqdesk.presentation.views import Chapter, Document, Section, View, under

_COLOURS = {CLOSE: ORANGE, LESS_OFTEN: GREY, FIELD_ONLY: PALETTE[3], ROTATION: RED, ROUNDS: GREEN, DESIGNED: BLUE}
_SHORT_TITLES = {
    CLOSE: tr_noop("Close"),
    LESS_OFTEN: tr_noop("Less often"),
    FIELD_ONLY: tr_noop("Field only"),
    ROTATION: tr_noop("Rotate"),
    ROUNDS: tr_noop("Rounds"),
    DESIGNED: tr_noop("Designed"),
}
_VISIT_FILLS = (Severity.NEUTRAL.fill, "#A9D0EE", BLUE)
_VISIT_MARKS = ("", "○", "●")
_VISIT_TITLES = (tr_noop("estimated"), tr_noop("field readings"), tr_noop("full sample"))
_CHOSEN = "#CFE5F5"
_ASSUMED = {
    "visit_cost": tr_noop("Cost of a visit"),
    "cost": tr_noop("Cost of an analysis"),
    "least_visits": tr_noop("Least visits"),
    "least_samples": tr_noop("Least visits, by the standard"),
    "station_weight": tr_noop("Weight of a station"),
    "weight": tr_noop("Weight of a parameter"),
}
_MOST_NAMED = 12


def curve_view(found: Programme) -> View:
    chosen = found.chosen
    plan, curve = CurvePoint(chosen.key, chosen.cost, chosen.expected_error), list(found.curve)
    # The curves are drawn from a few budgets, so the plan's own is made to pass through it.
    if own := [row for row, point in enumerate(curve) if point.option == plan.option]:
        rest = [curve[row] for row in own if curve[row].cost != plan.cost]
        curve[own[0] : own[-1] + 1] = sorted([*rest, plan], key=lambda point: point.cost)
    points = [*curve, plan]
    x_title, typical = tr("Cost, % of today's"), found.typical_parameter
    y_title = tr("Error in {parameter}", parameter=typical.title) if typical else tr("Error, %")
    errors = [float(f"{one.expected_error:.3g}") if typical else round(100 * one.expected_error, 2) for one in points]
    columns = [
        column("option", tr("Option"), [tr(headline.TITLES[point.option]) for point in points]),
        column("cost", x_title, [round(100 * point.cost, 1) for point in points], "exact"),
        column("error", y_title, errors, "exact"),
    ]
    traces = []
    for key, colour in _COLOURS.items():
        if rows := [row for row, point in enumerate(curve) if point.option == key]:
            traces.append(Trace(tr(_SHORT_TITLES[key]), "cost", "error", "line", colour, slice(rows[0], rows[-1] + 1)))
    traces.append(Trace(tr("This plan"), "cost", "error", "points", rows=slice(len(curve), None), weight=2))
    title = tr("What each saving costs: the expected error in annual means")
    if found.only_seasonal:
        title = tr("What each saving costs: the expected error in seasonal means")
    chart = Chart(title, x_title, y_title, tuple(traces))
    return View("curve", tr("Error against cost"), columns, charts=[chart])


def calendar_stations(found: Programme) -> np.ndarray:
    """The station in each row of the calendar, round by round."""
    visited = np.flatnonzero(found.today.calendar.any(axis=1))
    return visited if found.rounds is None else visited[np.argsort(found.rounds[visited], kind="stable")]


def calendar_view(found: Programme) -> View:
    stations = calendar_stations(found)
    calendar, titles = found.chosen.calendar[stations], list(map(tr, _VISIT_TITLES))
    texts, fills, marks = (np.array(by_visit, object)[calendar] for by_visit in (titles, _VISIT_FILLS, _VISIT_MARKS))
    shown = [visit for visit in reversed(Visit) if visit in calendar]
    key = tuple(KeyEntry(f"{_VISIT_MARKS[visit]} {titles[visit]}".strip(), _VISIT_FILLS[visit]) for visit in shown)
    names = station_column(found.stations[station] for station in stations)
    months = {f"month:{number}": name for number, name in enumerate(month_names(), 1)}
    return heat_map_view("calendar", HeatMap(tr("Next year's visits"), key, marks), names, months, texts, "text", fills)


def ranked_options(found: Programme) -> list[Option]:
    """The one recommended, then the rest from the least error, then today's."""

    def rank(option: Option) -> tuple[bool, float]:
        return option.key != found.recommended, option.scores.loss if option.scores else option.expected_error

    return [*sorted(found.options[1:], key=rank), found.today]


def _title_column(found: Programme) -> Column:
    options, titles = ranked_options(found), []
    for option in options:
        title = headline.option_title(found, option)
        titles.append(tr("{option} (recommended)", option=title) if option.key == found.recommended else title)
    fills = np.array([_CHOSEN if option is found.chosen else "" for option in options], object)
    return column("option", tr("Option at this budget"), titles, fills=fills)


def _typical_column(found: Programme, key: str, title: str, values: list[float], tip: str) -> Column:
    if typical := found.typical_parameter:
        return column(key, title, values, "number", typical.unit, tip=tip)
    return column(key, title, values, "percent", tip=tip)


def options_view(found: Programme) -> View:
    options = ranked_options(found)

    def scored(key: str, title: str, text: Callable[[Scores], str], tip: str = "") -> Column:
        return column(key, title, [text(option.scores) if option.scores else "" for option in options], tip=tip)

    columns = [
        _title_column(found),
        column("saving", tr("Saving a year"), [headline.saving_text(found, option) for option in options]),
    ]
    if len(found.round_names) > 1:
        columns.append(column("days", tr("Days out"), [headline.days_of(found, one) for one in options], "count"))
    today = found.today.scores
    expected, expected_tip = [one.expected_error for one in options], tr("In a typical series' mean, by the model.")
    columns.append(_typical_column(found, "expected", tr("Expected error"), expected, expected_tip))
    if today:
        error_tip = tr("The means' error, as a share of each series' standard deviation, averaged by their weights.")
        replayed = [option.scores.loss if option.scores else np.nan for option in options]
        means = tr("Seasonal means") if found.only_seasonal else tr("Annual means")
        within_tip = tr("Nine means in ten were this close to those of all the samples.")
        columns += [
            column("error", tr("Replayed error (SD)"), replayed, "ratio", tip=error_tip),
            scored("within", means, lambda scores: headline.within_text(found, scores), within_tip),
        ]
    if today and today.by_parameter:
        columns.append(scored("worst", tr("Worst parameter"), partial(headline.worst_parameter, found)))
    if today and today.breaches.total:
        total = today.breaches.total
        columns.append(
            scored("missed", tr("Breaches missed"), lambda one: headline.part_text(one.breaches.missed, total))
        )
    if today and today.classes:
        tip = tr("Stations' years whose class differs, or is lost, with only the samples that are kept.")
        columns.append(
            scored(
                "classes",
                tr("Wrong or lost classes"),
                lambda one: headline.part_text(one.classes_changed, one.classes),
                tip,
            )
        )
    trend_tip = tr(
        "A year, for the middle series, over {years} years. Blank if some series would not be sampled.",
        years=TREND_YEARS,
    )
    # An option that leaves series unsampled sees no trend in those, so its figure cannot stand beside the others'.
    trends = [np.nan if one.unsampled else one.trend for one in options]
    if np.isfinite(trends).any():
        columns.append(_typical_column(found, "trend", tr("Smallest trend"), trends, trend_tip))
    missing = [
        tr("Not offered: {option}. {why}", option=tr(headline.TITLES[key]), why=why)
        for key, why in found.unavailable.items()
    ]
    summary = [one.key for one in columns if one.key in ("option", "saving", "days", "within", "missed", "classes")]
    summary += ["expected"] if today is None else []
    return View("options", tr("Options"), columns, paragraph(missing), summary_columns=summary)


def parameters_view(found: Programme, today: Scores) -> View:
    names = sorted([*today.by_parameter, *today.in_own_units], key=lambda name: name not in found.limited)
    columns = [column("parameter", tr("Parameter"), names)]
    for option in ranked_options(found)[:-1]:
        if option.scores:
            texts = {name: plus_or_minus(share) for name, share in option.scores.by_parameter.items()}
            texts |= headline.own_unit_errors(found, option.scores)
            columns.append(
                column(option.key, headline.option_title(found, option), [texts.get(name, "") for name in names])
            )
    note = tr("Nine means in ten were this close to those of all the samples, in the test years.")
    return View("parameters", tr("By parameter"), columns, note)


def _breach_columns(counts: list[dict[str, int]]) -> list[Column]:
    titles = {
        "measured": tr("Breaches measured"),
        "flagged": tr("Flagged by estimate"),
        "missed": tr("Missed"),
        "false_alarms": tr("False alarms"),
    }
    if any(one.get("undecided") for one in counts):
        titles["undecided"] = tr("Cannot be judged")
    return [column(key, title, [one.get(key) for one in counts], "count") for key, title in titles.items()]


def breaches_view(found: Programme) -> View:
    counts = [vars(option.scores.breaches) if option.scores else {} for option in ranked_options(found)]
    note = tr(
        "Single samples beyond a limit in the test years, at every depth. A skipped one is flagged if a breach that "
        "month was estimated as more likely than not. A false alarm is such a month whose samples were all within it."
    )
    return View("breaches", tr("Breaches"), [_title_column(found), *_breach_columns(counts)], note)


def series_view(found: Programme, scores: Scores) -> View:
    series = scores.series
    annual = [plus_or_minus(one.annual) or headline.error_text(one.annual_amount, one.parameter.unit) for one in series]
    means = tr("Seasonal means within") if found.only_seasonal else tr("Annual means within")
    monthly = [one.monthly.words(one.parameter.unit) if one.monthly else "" for one in series]
    columns = [
        *name_columns(series),
        column("years", tr("Years scored"), [one.years for one in series], "count"),
        column("annual", means, annual),
        column("monthly", tr("Skipped months within"), monthly),
    ]
    if scores.breaches.total or scores.breaches.false_alarms or scores.breaches.undecided:
        columns += _breach_columns([vars(one.breaches) for one in series])
    note = tr("The option shown, in the test years. Each error was met nine times in ten.")
    return View("series", tr("By station and parameter"), columns, note)


def visits_view(found: Programme) -> View:
    rows, names = schedule(found), month_names()
    columns = [
        station_column(one.station for one in rows),
        column("visit", tr("Visit"), [tr(VISIT_TITLES[one.visit]) for one in rows]),
        column("count", tr("A year"), [len(one.months) for one in rows], "count"),
        column("months", tr("Months"), [with_commas(names[month - 1] for month in one.months) for one in rows]),
        column("parameters", tr("Parameters"), [with_commas(one.parameters) for one in rows]),
    ]
    if has_rounds := len(found.round_names) > 1:
        columns.insert(1, column("round", tr("Round"), [round_title(one.round) for one in rows]))
    note = tr("The coming year's visits, station by station.")
    return View("visits", tr("Visits"), columns, note, printed_columns=4 + has_rounds)


def assumptions_view(found: Programme) -> View:
    """The costs, rules and rounds used. Stations or parameters with the same value share a row."""
    currency, alike = found.settings.currency, defaultdict(list)
    for key, name, value in found.assumptions:
        text = f"{value:,g} {currency}".strip() if key.endswith("cost") else f"{value:g}"
        alike[tr(_ASSUMED[key]), text].append(name if key in ("cost", "weight") else station_name(name))
    for at in calendar_stations(found) if len(found.round_names) > 1 else ():
        alike[tr("Round"), round_title(found.round_of[at])].append(station_name(found.stations[at]))
    rows = [(*what, listed(names, _MOST_NAMED)) for what, names in sorted(alike.items(), key=lambda item: item[0][0])]
    if found.day_cost:
        rows.insert(0, (tr("Cost of a day out"), money(found.day_cost, currency), tr("each round")))
    if found.limited:
        rows.append((tr("Counted most"), tr("those with a limit"), listed(found.limited, _MOST_NAMED)))
    columns = text_columns({"what": tr("Item"), "value": tr("Value"), "names": tr("Applies to")}, rows)
    return View("assumptions", tr("Costs and rules"), columns, summary_columns=("what", "value", "names"))


def _methods() -> list[tuple[str, str]]:
    options = tr(
        "Today's programme visits each station as often as in the fuller of the last two years. Each option meets the "
        "budget and the stations' rules. The designed calendar, and the stations to close or reduce, minimise the "
        "error that the model expects in annual means. Series with a limit count most, and more where a class or a "
        "breach is in doubt. A day out is paid for each round that goes."
    )
    replay = tr(
        "Each option is chosen on the training years alone. The visits that it skips are then hidden from the test "
        "years and estimated from those that it keeps, earlier and later. A few test years give an uncertain result, "
        "so the recommendation weighs the replayed error by a third and the expected error by two thirds. With under "
        "five training years, rotation is recommended unless another option has 10% less error. The coming year's "
        "calendar is chosen in the same way from the whole record."
    )
    samples = tr(
        "Yearly classes and trends use only the samples that an option keeps. The smallest trend is the one that ten "
        "years of independent samples would reveal with 80% power at the 5% level."
    )
    return [(tr("Options"), options), (tr("Replay"), replay), (tr("Classes and trends"), samples), *fill_methods()]


def programme_section(found: Programme) -> Section:
    options, replayed = [options_view(found), *([curve_view(found)] if found.curve else [])], []
    if (today := found.today.scores) and len(found.options) > 1:
        replayed.append(parameters_view(found, today))
        if today.breaches.total or today.breaches.undecided:
            replayed.append(breaches_view(found))
    if found.chosen.scores:
        replayed.append(series_view(found, found.chosen.scores))
    if found.closure:
        replayed.append(reasons_view(found.closure, "closure"))
    views = [
        *under(tr("Options"), options),
        *under(tr("Calendar"), [calendar_view(found), visits_view(found)]),
        *under(tr("Replay"), replayed),
        *([analyses_view(found, found.quiet)] if found.quiet else []),
        assumptions_view(found),
    ]
    settings = [(tr("Budget"), tr("{share:.4g}% of today's cost", share=100 * found.settings.budget))]
    if found.has_costs:
        settings.append((tr("Today's cost a year"), money(found.cost_today, found.settings.currency)))
    return Section(
        tr("Programme"),
        tr("How do we monitor for less?"),
        headline.answer(found),
        views,
        headline.caveats(found),
        settings,
        _methods(),
        headline.figures(found),
        headline.headline(found),
        lead=("curve", "calendar", "options"),
        risk=headline.risk(found),
        in_brief=("options", "curve", "calendar", "closure", "assumptions"),
        suspects=found.suspects,
        document=partial(_document, found, {view.key: view for view in views}),
    )


def _document(found: Programme, views: dict[str, View]) -> Document:
    def only(*keys: str) -> list[View]:
        return [views[key] for key in keys if key in views]

    chapters = [
        Chapter(tr("Options"), [], only("options", "curve")),
        Chapter(tr("What would have been lost"), headline.replay_sentences(found), only("closure")),
        Chapter(tr("Calendar"), [], only("assumptions", "calendar")),
    ]
    return Document(tr("A monitoring programme for less"), [], chapters)


def run_title(found: Programme) -> str:
    return tr("{option}, {cost:.0%}", option=headline.option_title(found, found.chosen), cost=found.chosen.cost)
