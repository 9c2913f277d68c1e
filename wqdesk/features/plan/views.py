"""A plan's verdicts, and the search that suggested it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wqdesk.data.names import station_name
from wqdesk.features.compare import views as compare_views
from wqdesk.features.compare.at_a_glance import recent_view
from wqdesk.features.compare.methods import testing_methods
from wqdesk.features.compare.words import model_lines, model_title, series_name
from wqdesk.features.plan.at_a_glance import free_stations, plan_figures, plan_headline
from wqdesk.features.plan.reasons import outcome_title
from wqdesk.features.plan.results import Plan, Search, Verdict
from wqdesk.language import listed, tr, tr_noop, tr_plural
from wqdesk.presentation.chart_parts import limit_lines
from wqdesk.presentation.charts import Chart, HeatMap, KeyEntry, Trace
from wqdesk.presentation.colours import BAD, BLUE, GOOD, GREEN, NEUTRAL, ORANGE, WARNING
from wqdesk.presentation.columns import Column, column, station_column
from wqdesk.presentation.views import Section, View

_FILLS = {"estimate": GOOD, "keep": BAD, "insufficient": NEUTRAL}
_NOT_JUDGED = {
    "context": tr_noop("Not judged, being context and not water quality: {parameters}."),
    "stopped": tr_noop("Not judged, being no longer measured: {parameters}."),
    "chosen": tr_noop("Not judged, as the set-up says: {parameters}."),
}
_SIGNS = {"estimate": "✓", "keep": "✗", "insufficient": "?"}


def closing(plan: Plan) -> str:
    stops = plan.settings.stops
    return listed(
        [series_name(stop.parameter, stop.station) if stop.parameter else station_name(stop.station) for stop in stops]
    )


def _name_of(verdict: Verdict) -> str:
    return series_name(verdict.parameter.name, verdict.station)


def reason_text(verdict: Verdict) -> str:
    return " ".join(map(str, verdict.reasons))


def _fill(verdict: Verdict) -> str:
    return WARNING if verdict.is_near_miss else _FILLS[verdict.outcome]


def _outcome_column(key: str, title: str, verdicts: Sequence[Verdict | None]) -> Column:
    fills = np.array([_fill(one) if one else "" for one in verdicts], object)
    return column(key, title, [outcome_title(one.outcome) if one else "" for one in verdicts], fills=fills)


def verdict_at(plan: Plan, row: int, place: int) -> Verdict | None:
    """The verdict behind a cell of the grid."""
    stations, parameters = _grid_names(plan)
    wanted = stations[place : place + 1], parameters[row : row + 1]
    return next((one for one in plan.verdicts if ([one.station], [one.parameter.name]) == wanted), None)


def _grid_names(plan: Plan) -> tuple[list[str], list[str]]:
    stations = dict.fromkeys(verdict.station for verdict in plan.verdicts)
    return list(stations), list(dict.fromkeys(verdict.parameter.name for verdict in plan.verdicts))


def _mark(verdict: Verdict) -> str:
    accuracy = verdict.reached.words("") if verdict.reached else ""
    return f"{_SIGNS[verdict.outcome]} {accuracy}".strip()


def verdict_grid(plan: Plan) -> View:
    """Parameters down and stations across: there are usually more of the first."""
    stations, parameters = _grid_names(plan)
    verdicts = np.full((len(parameters), len(stations)), None, object)
    marks = np.full(verdicts.shape, "", object)
    for verdict in plan.verdicts:
        cell = parameters.index(verdict.parameter.name), stations.index(verdict.station)
        verdicts[cell], marks[cell] = verdict, _mark(verdict)
    columns = [column("parameter", tr("Parameter"), parameters)]
    for at, code in enumerate(stations):
        columns.append(_outcome_column(f"at:{code}", station_name(code), list(verdicts[:, at])))
    key = [KeyEntry(f"{_SIGNS[outcome]} {outcome_title(outcome)}", fill) for outcome, fill in _FILLS.items()]
    if any(verdict.is_near_miss for verdict in plan.verdicts):
        key.insert(1, KeyEntry(tr("✗ a near miss"), WARNING))
    heat_map = HeatMap(tr("Nine test estimates in ten were this close"), tuple(key), marks)
    note = tr(
        "“Can be estimated” needs 90% of test estimates within the tolerance, and at least 80% with 95% confidence."
    )
    summary = [one.key for one in columns]
    return View("verdicts", tr("Verdicts"), columns, note, heat_map=heat_map, summary_columns=summary)


def verdict_view(plan: Plan, verdict: Verdict) -> View:
    """The chart behind one verdict, or with no chart its reason alone."""
    for series in plan.evidence.series:
        if (series.station, series.parameter) == (verdict.station, verdict.parameter) and series.recommended:
            view = recent_view(series, [series.recommended])
            chart = replace(view.charts[0], limits=limit_lines(verdict.limit, series.parameter.unit))
            return replace(view, key="verdict", note=reason_text(verdict), charts=[chart])
    return View("verdict", _name_of(verdict), [column("reason", _name_of(verdict), [reason_text(verdict)])])


def _worst_first(plan: Plan) -> list[Verdict]:
    """Of the series that were tested: by breaches missed, and then by how seldom they are within the tolerance."""
    tested = [verdict for verdict in plan.verdicts if not math.isnan(verdict.within)]
    return sorted(tested, key=lambda verdict: (-verdict.missed, verdict.within))


def _extremes(plan: Plan) -> list[View]:
    """The charts of the series that the plan serves worst and best."""
    ranked = _worst_first(plan)
    views = [replace(verdict_view(plan, one), key="worst", title=tr("Worst series")) for one in ranked[:1]]
    views += [replace(verdict_view(plan, one), key="best", title=tr("Best series")) for one in ranked[1:][-1:]]
    return [view for view in views if view.charts]


def _risk(plan: Plan) -> str:
    if missed := _missed_breaches(plan):
        return missed[0]
    worst = next((verdict for verdict in _worst_first(plan) if verdict.outcome == "keep"), None)
    if worst is None:
        return ""
    return tr("{series} is estimated worst. {reason}", series=_name_of(worst), reason=reason_text(worst))


def reasons_view(verdicts: Sequence[Verdict], key: str = "reasons") -> View:
    within_tip = tr("The share of test estimates that are shown to be within the tolerance.")
    bound_tip = tr("The 95% lower confidence bound on that share.")
    columns = [
        station_column([one.station for one in verdicts]),
        column("parameter", tr("Parameter"), [one.parameter.name for one in verdicts]),
        _outcome_column("verdict", tr("Verdict"), verdicts),
        column("reason", tr("Reason"), list(map(reason_text, verdicts))),
        column("tolerance", tr("Tolerance"), [one.tolerance.words(one.parameter.unit) for one in verdicts]),
        column("reached", tr("Nine in ten within"), [one.reached_words() for one in verdicts]),
        column("within", tr("Within it"), [one.within for one in verdicts], "percent", tip=within_tip),
        column("lower_bound", tr("Lower bound"), [one.lower_bound for one in verdicts], "percent", tip=bound_tip),
        column(
            "rmse",
            tr("RMSE"),
            [one.rmse for one in verdicts],
            "number",
            tip=tr("The typical error on the test period."),
        ),
        column("unit", tr("Unit"), [one.parameter.unit for one in verdicts]),
        column("model", tr("Model"), [model_title(one.model) for one in verdicts]),
        column("references", tr("References"), [", ".join(map(station_name, one.references)) for one in verdicts]),
    ]
    note = tr("Each verdict is on the test years, with all the closed stations silent together.")
    summary = ("station", "parameter", "verdict", "tolerance", "within", "reached")
    return View(key, tr("Reasons"), columns, note, printed_columns=4, summary_columns=summary)


def dependence_view(plan: Plan) -> View:
    estimated = [verdict for verdict in plan.verdicts if verdict.outcome == "estimate"]
    used = Counter(station for verdict in estimated for station in verdict.depends_on)
    main_for = {station: [_name_of(one) for one in estimated if station in one.references] for station in used}
    stations = sorted(used, key=lambda station: -len(main_for[station]))
    columns = [
        station_column(stations, title=tr("Open station")),
        column("input_to", tr("Series that use it"), [used[station] for station in stations], "count"),
        column("main_for", tr("A main reference for"), [listed(main_for[station], 12) for station in stations]),
    ]
    note = tr(
        "The open stations behind the series that can be estimated. Judge the plan again before closing any of them."
    )
    return View("dependence", tr("Depends on"), columns, note)


def steps_view(search: Search) -> View:
    steps, closed = search.steps, np.arange(len(search.steps)) + 1
    tip = tr(
        "RMSE divided by the tolerance, averaged over the closed stations' parameters. Under about 0.6, most can be "
        "estimated."
    )
    columns = [
        column("closed", tr("Closed"), closed, "count"),
        column("stations", tr("Best set"), [", ".join(map(station_name, step.stations)) for step in steps]),
        column(
            "training",
            tr("Error in the training years"),
            [step.training_loss for step in steps] / closed,
            "ratio",
            tip=tip,
        ),
        column("test", tr("Error in the test years"), [step.test_loss for step in steps] / closed, "ratio", tip=tip),
    ]
    traces = (
        Trace(tr("Training years"), "closed", "training", "estimate", BLUE),
        Trace(tr("Test years"), "closed", "test", "estimate", ORANGE),
    )
    charts = [Chart(tr("Error against the number closed"), tr("Stations closed"), tr("RMSE ÷ tolerance"), traces)]
    if any(step.saving for step in steps):
        saving = tr("Saving a year")
        columns.append(column("saving", saving, [step.saving for step in steps], "count"))
        charts.append(
            Chart(saving, tr("Stations closed"), saving, (Trace(saving, "closed", "saving", "estimate", GREEN),))
        )
    note = tr("Each set was chosen within the training years, then scored on the test years.")
    return View("suggestions", tr("Suggestions"), columns, note, charts)


def alternatives_view(search: Search) -> View:
    sets = search.alternatives
    sizes = [len(step.stations) for step in sets]
    losses = [step.training_loss / size for step, size in zip(sets, sizes, strict=True)]
    tip = tr("RMSE divided by the tolerance, averaged over the closed stations' parameters.")
    columns = [
        column("closed", tr("Closed"), sizes, "count"),
        column("rank", tr("Rank"), [sizes[: row + 1].count(size) for row, size in enumerate(sizes)], "count"),
        column("stations", tr("Stations"), [", ".join(map(station_name, step.stations)) for step in sets]),
        column("training", tr("Error in the training years"), losses, "ratio", tip=tip),
    ]
    if any(step.saving for step in sets):
        columns.append(column("saving", tr("Saving a year"), [step.saving for step in sets], "count"))
    note = tr("The best of the sets that were tried. Judge another of them if the first cannot close.")
    return View("alternatives", tr("Alternatives"), columns, note)


def _missed_breaches(plan: Plan) -> list[str]:
    missing = sorted((verdict for verdict in plan.verdicts if verdict.missed), key=lambda verdict: -verdict.missed)
    if not missing:
        return []
    where = [
        tr("{series} ({missed:,} of {count:,})", series=_name_of(one), missed=one.missed, count=one.breaches)
        for one in missing
    ]
    return [
        tr_plural(
            "This plan would have missed the one breach of a limit in the test years: {where}.",
            "This plan would have missed {missed:,} of {count:,} breaches of a limit in the test years: {where}.",
            sum(verdict.breaches for verdict in plan.verdicts),
            missed=sum(verdict.missed for verdict in missing),
            where=listed(where, 4),
        )
    ]


def _search_answer(search: Search) -> list[str]:
    last = search.steps[-1]
    lines = [
        tr_plural(
            "Of {count:,} set tried with {model}, closing {stations} loses least.",
            "Of {count:,} sets tried with {model}, closing {stations} loses least.",
            search.sets_tried,
            model=model_title(search.model),
            stations=listed(map(station_name, last.stations)),
        )
    ]
    if last.saving:
        lines.append(tr("That saves {saving:,.0f} a year.", saving=last.saving))
    return lines


def plan_answer(plan: Plan) -> list[str]:
    """Missed breaches come first."""
    counts = Counter(verdict.outcome for verdict in plan.verdicts)
    lines = _missed_breaches(plan) + (_search_answer(plan.search) if plan.search else [])
    lines.append(
        tr(
            "The plan stops {stops}. Of its {total:,} series, {estimate:,} can be estimated, {keep:,} should still be "
            "measured, and {insufficient:,} have too little evidence.",
            stops=closing(plan),
            total=len(plan.verdicts),
            estimate=counts["estimate"],
            keep=counts["keep"],
            insufficient=counts["insufficient"],
        )
    )
    whole = [stop.station for stop in plan.settings.stops if not stop.parameter]
    if free := free_stations(plan):
        lines.append(tr("{stations} can close entirely.", stations=listed(map(station_name, free))))
    elif whole:
        lines.append(tr("No station is shown to be able to close entirely within these tolerances."))
    passed = [verdict for verdict in plan.verdicts if verdict.outcome == "estimate"]
    if main := list(dict.fromkeys(name for verdict in passed for name in verdict.references)):
        lines.append(
            tr(
                "The estimates depend most on {stations}, which must stay open.",
                stations=listed(map(station_name, main)),
            )
        )
    return lines


def _headline(plan: Plan) -> list[str]:
    stops = _search_answer(plan.search) if plan.search else [tr("The plan stops {stops}.", stops=closing(plan))]
    return [
        plan_headline(plan),
        *stops,
        *_missed_breaches(plan),
        tr("Click a verdict to see its chart and its reason."),
    ]


def _caveats(plan: Plan) -> list[str]:
    caveats, passed = [], [verdict for verdict in plan.verdicts if verdict.outcome == "estimate"]
    if plan.search and plan.search.passed_over:
        stations = listed(map(station_name, plan.search.passed_over))
        caveats.append(tr("Not considered, having stopped or too short a record: {stations}.", stations=stations))
    for why, names in plan.not_judged.items():
        caveats.append(tr(_NOT_JUDGED[why], parameters=listed(names)))
    if passed:
        caveats.append(
            tr("The verdicts hold for a river that behaves as it did in the test years. Take check samples.")
        )
    if untested := [_name_of(verdict) for verdict in passed if verdict.limit and not verdict.breaches]:
        caveats.append(tr("No breach occurred for {series}, so detecting one is untested.", series=listed(untested, 4)))
    return caveats + compare_views.caveats(plan.evidence)


def _settings_lines(plan: Plan) -> list[tuple[str, str]]:
    tolerances = {one.parameter.name: one.tolerance.words(one.parameter.unit) for one in plan.verdicts}
    limits = {_name_of(one): one.limit.words(one.parameter.unit) for one in plan.verdicts if one.limit}
    lines = [(tr("Stopping"), closing(plan))]
    for title, found in ((tr("Tolerances"), tolerances), (tr("Limits"), limits)):
        lines.append((title, "; ".join(f"{name} {text}" for name, text in found.items()) or tr("none")))
    if plan.search:
        lines.append((tr("Must stay open"), ", ".join(map(station_name, plan.search.required)) or tr("none")))
    return lines + model_lines(plan.settings.compare)


def plan_section(plan: Plan) -> Section:
    views = [
        verdict_grid(plan),
        reasons_view(plan.verdicts),
        dependence_view(plan),
        *compare_views.main_evidence(plan.evidence),
    ]
    views += _extremes(plan)
    question = tr("Can we stop measuring {stops}?", stops=closing(plan))
    if plan.search:
        views.insert(1, steps_view(plan.search))
        if plan.search.alternatives:
            views.insert(2, alternatives_view(plan.search))
        question = tr_plural(
            "Which station can close with the least loss?",
            "Which {count} stations can close with the least loss?",
            len(plan.search.steps),
        )
    rule = tr(
        "A series can be estimated if at least 90% of its test estimates are shown to be within the tolerance, the "
        "exact one-sided 95% lower bound on that share (Clopper-Pearson) is at least 80%, and no single sample's "
        "breach of a stated limit was or may have been missed."
    )
    methods = [(tr("Verdicts"), rule), *testing_methods()]
    lines, suspects = plan_answer(plan), plan.evidence.suspects
    return Section(
        tr("Plan"),
        question,
        lines,
        views,
        _caveats(plan),
        _settings_lines(plan),
        methods,
        figures=plan_figures(plan),
        headline=_headline(plan),
        suspects=suspects,
        risk=_risk(plan),
        in_brief=("verdicts", "suggestions", "worst", "best", "reasons"),
    )


def run_title(plan: Plan) -> str:
    if plan.search:
        return tr("Suggested: {stops}", stops=closing(plan))
    return tr("Stop {stops}", stops=closing(plan))
