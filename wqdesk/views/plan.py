"""Closure plans and suggestions."""

from collections import Counter
from dataclasses import replace

import numpy as np

from wqdesk.analysis.plan import Plan
from wqdesk.analysis.suggest import Suggestion
from wqdesk.data.names import counted
from wqdesk.language import listed
from wqdesk.models.virtual_station.registry import MODELS
from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.colours import BAD, BLUE, GOOD, GREEN, NEUTRAL, ORANGE
from wqdesk.presentation.views import Section, View
from wqdesk.views import compare
from wqdesk.views.compare_words import settings_lines
from wqdesk.views.table import View as titled_view
from wqdesk.views.table import column

OUTCOMES = {
    "estimate": ("can be estimated", GOOD),
    "keep": ("keep measuring", BAD),
    "insufficient": ("not enough evidence", NEUTRAL),
}


def closing(plan: Plan) -> str:
    return listed(
        [f"{stop.parameter} at {stop.station}" if stop.parameter else stop.station for stop in plan.settings.stops]
    )


def verdict_grid(plan: Plan) -> View:
    """Parameters down and stations across: there are usually more of the first."""
    outcome = {(verdict.station, verdict.parameter.name): OUTCOMES[verdict.outcome] for verdict in plan.verdicts}
    stations, parameters = (list(dict.fromkeys(key[part] for key in outcome)) for part in (0, 1))
    columns = [column("Parameter", parameters)]
    for station in stations:
        texts, fills = np.array([outcome.get((station, name), ("", "")) for name in parameters], object).T
        columns.append(column(station, texts, fills=fills))
    return titled_view(
        "Verdicts",
        columns,
        "“Can be estimated” needs 90% of test estimates within the tolerance, and at least 80% with 95% confidence.",
    )


def reasons_view(plan: Plan) -> View:
    verdicts = plan.verdicts
    texts, fills = np.array([OUTCOMES[verdict.outcome] for verdict in verdicts], object).reshape(-1, 2).T
    return titled_view(
        "Reasons",
        [
            column("Station", [v.station for v in verdicts]),
            column("Parameter", [v.parameter.name for v in verdicts]),
            column("Verdict", texts, fills=fills),
            column("Reason", [v.reason for v in verdicts]),
            column("Tolerance", [v.tolerance.words(v.parameter.unit) for v in verdicts]),
            column(
                "Within it",
                [v.within for v in verdicts],
                "percent",
                tip="The share of test estimates within the tolerance.",
            ),
            column(
                "Lower bound",
                [v.lower_bound for v in verdicts],
                "percent",
                tip="The 95% lower confidence bound on that share.",
            ),
            column("RMSE", [v.rmse for v in verdicts], "number", tip="The typical error on the test period."),
            column("Unit", [v.parameter.unit for v in verdicts]),
            column("Model", [MODELS[v.model].title if v.model else "" for v in verdicts]),
            column("References", [", ".join(v.references) for v in verdicts]),
        ],
        "Each verdict is on the test years, with all the closed stations silent together.",
    )


def dependence_view(plan: Plan) -> View:
    estimated = [verdict for verdict in plan.verdicts if verdict.outcome == "estimate"]
    used = Counter(station for verdict in estimated for station in verdict.depends_on)
    leaning = {
        station: [f"{v.parameter.name} at {v.station}" for v in estimated if station in v.references]
        for station in used
    }
    stations = sorted(used, key=lambda station: -len(leaning[station]))
    return titled_view(
        "Depends on",
        [
            column("Open station", stations),
            column("Input to", [used[station] for station in stations], "count", "series"),
            column("A main reference for", [listed(leaning[station], 12) for station in stations]),
        ],
        "The open stations behind the series that can be estimated. Judge the plan again before closing any of them.",
    )


def plan_answer(plan: Plan) -> list[str]:
    counts = Counter(verdict.outcome for verdict in plan.verdicts)
    lines = [
        f"The plan stops {closing(plan)}. Of its {counted(len(plan.verdicts), 'series')}, "
        f"{counts['estimate']} can be estimated, "
        f"{counts['keep']} should still be measured, and {counts['insufficient']} have too little evidence."
    ]
    whole = [stop.station for stop in plan.settings.stops if not stop.parameter]
    blocked = {verdict.station.casefold() for verdict in plan.verdicts if verdict.outcome != "estimate"}
    if free := [station for station in whole if station.casefold() not in blocked]:
        lines.append(f"{listed(free)} can close entirely.")
    elif whole:
        lines.append("No station can close entirely within these tolerances.")
    main = list(dict.fromkeys(name for v in plan.verdicts if v.outcome == "estimate" for name in v.references))
    return lines + [f"The estimates depend most on {listed(main)}, which must stay open."] * bool(main)


def plan_section(plan: Plan) -> Section:
    estimated = [verdict for verdict in plan.verdicts if verdict.outcome == "estimate"]
    caveats = ["The verdicts hold for a river that behaves as it did in the test years. Take check samples."] * bool(
        estimated
    )
    if untested := [f"{v.parameter.name} at {v.station}" for v in estimated if v.limit and not v.breaches]:
        caveats.append(f"No breach occurred for {listed(untested, 4)}, so detecting one is untested.")
    criteria = {v.parameter.name: v.tolerance.words(v.parameter.unit) for v in plan.verdicts}
    limits = {v.parameter.name: v.limit.words(v.parameter.unit) for v in plan.verdicts if v.limit}
    settings = [("Stopping", closing(plan))]
    settings += [
        (title, "; ".join(f"{name} {text}" for name, text in found.items()) or "none")
        for title, found in (("Tolerances", criteria), ("Limits", limits))
    ]
    evidence = [
        view for view in compare.evidence(plan.evidence) if view.title in {"Models", "Predictions", "Explanation"}
    ]
    return Section(
        "Plan",
        f"Can we stop measuring {closing(plan)}?",
        plan_answer(plan),
        [verdict_grid(plan), reasons_view(plan), dependence_view(plan), *evidence],
        caveats + compare.caveats(plan.evidence) * (len(plan.evidence.series) > 1),
        settings + settings_lines(plan.settings.compare)[3:],
    )


def steps_view(suggestion: Suggestion) -> View:
    steps, closed = suggestion.steps, np.arange(len(suggestion.steps)) + 1
    tip = "RMSE divided by the tolerance, averaged over the closed stations' parameters."
    tip += " Under about 0.6, most can be estimated."
    columns = [
        column("Closed", closed, "count"),
        column("Best set", [", ".join(step.stations) for step in steps]),
        column("Error in the training years", [step.training_loss for step in steps] / closed, "ratio", tip=tip),
        column("Error in the test years", [step.test_loss for step in steps] / closed, "ratio", tip=tip),
    ]
    traces = tuple(
        Trace(name, "Closed", f"Error in the {name.lower()}", "estimate", colour)
        for name, colour in (("Training years", BLUE), ("Test years", ORANGE))
    )
    charts = [Chart("Error against the number closed", "Stations closed", "RMSE ÷ tolerance", traces)]
    if any(step.saving for step in steps):
        columns.append(column("Saving", [step.saving for step in steps], "count", "a year"))
        charts.append(
            Chart("Saving", "Stations closed", "Saving a year", (Trace("", "Closed", "Saving", "estimate", GREEN),))
        )
    return titled_view(
        "Suggestions", columns, "Each set was chosen within the training years, then scored on the test years.", charts
    )


def suggestion_section(suggestion: Suggestion) -> Section:
    section, last = plan_section(suggestion.plan), suggestion.steps[-1]
    saving = f", saving {last.saving:,.0f} a year" if last.saving else ""
    tried = f"{suggestion.sets_tried:,} sets tried with {MODELS[suggestion.model].title}"
    first = f"Of {tried}, closing {listed(last.stations)} loses least{saving}."
    skipped = f"Not considered, having stopped or too short a record: {listed(suggestion.passed_over)}."
    return replace(
        section,
        question=f"Which {counted(len(last.stations), 'station')} can close with the least loss?",
        answer=[first, *section.answer],
        views=[section.views[0], steps_view(suggestion), *section.views[1:]],
        caveats=[*[skipped] * bool(suggestion.passed_over), *section.caveats],
        settings=[("Must stay open", ", ".join(suggestion.settings.required) or "none"), *section.settings],
    )
