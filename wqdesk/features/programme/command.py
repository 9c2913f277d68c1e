"""`wqdesk programme`, and its JSON."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from wqdesk.analyses.closure.verdict_views import verdict_json
from wqdesk.analyses.programme.adopt import adopt_programme
from wqdesk.analyses.programme.budget import with_budget
from wqdesk.analyses.programme.results import SAVINGS, Programme, ProgrammeSettings
from wqdesk.analyses.programme.results import Option as ProgrammeOption
from wqdesk.analyses.programme.schedule import schedule
from wqdesk.commands import values
from wqdesk.commands.answer import Answer
from wqdesk.commands.options import Option, flag
from wqdesk.commands.request import Request
from wqdesk.commands.shared_options import save_option
from wqdesk.errors import InputError
from wqdesk.features.programme.analysis_views import analyses_spared
from wqdesk.features.programme.field_calendar import calendar_path, export_calendar
from wqdesk.features.programme.headline import days_of, option_title
from wqdesk.language import day_text, tr, tr_noop
from wqdesk.presentation.as_json import Json, records
from wqdesk.project.run import Run
from wqdesk.project.state import Project
from wqdesk.runtime.progress import Progress


def _budget(text: str) -> ProgrammeSettings:
    return with_budget(ProgrammeSettings(), text)


def _share_text(value: Any) -> str:
    """0.5 as “50%”."""
    return f"{100 * value:.12g}%" if isinstance(value, int | float) and value <= 1 else values.as_text(value)


OPTIONS = (
    Option(
        "budget",
        "N%",
        tr_noop("a share of today's cost, or an amount of money (default: 50%%)"),
        _budget,
        write=_share_text,
    ),
    flag("fewer-analyses", tr_noop("analyse once a year what is never detected, or is far under its limit")),
    Option(
        "costs", "FILE", tr_noop("a set-up table with the costs and the stations' rules"), values.path, is_input=True
    ),
    Option(
        "option", "", tr_noop("show and adopt this one (default: the one recommended)"), choices=SAVINGS, default=""
    ),
    Option("test-from", "YEAR", tr_noop("replay from this year on"), values.first_day),
    Option("export", "OUT", tr_noop("write the field team's calendar as .xlsx, .ics or .csv"), calendar_path),
    save_option(tr_noop("adopt the programme, and save the project")),
)


def _adopted(request: Request, project: Project) -> Run | None:
    """The run of the programme that is in force, whose calendar the team follows."""
    adoption = project.adoption
    if not (adoption and adoption.evidence and adoption.evidence.feature is request.feature):
        return None
    request.tell(
        tr(
            "This is the programme adopted on {day}. To design another, give a budget (--budget).",
            day=day_text(adoption.adopted),
        )
    )
    return adoption.evidence


def run(request: Request) -> Answer:
    given = request.given
    if given.costs:
        given.set_up = [*given.set_up, given.costs]
    choices = {"option": given.option, "test_from": given.test_from, "fewer_analyses": given.fewer_analyses}
    project = request.load()
    adopted = None if given.budget or given.costs or any(choices.values()) else _adopted(request, project)
    if adopted:
        project = replace(project, runs=(*project.runs, adopted))
    else:
        project = request.run(project, replace(given.budget or ProgrammeSettings(), **choices))
    if why := project.runs[-1].result.unavailable.get(given.option):
        raise InputError(tr("There is no such option here: {option}. {why}", option=given.option, why=why))

    def adopt(progress: Progress) -> Project:
        return project.with_new_adoption(adopt_programme(project.data, project.runs[-1]))

    return replace(
        Answer.of_last_run(project, ("options", "visits", "closure")),
        adopt=None if adopted else adopt,
        export=lambda path, progress: export_calendar(project.runs[-1].result, project.data, path, progress),
    )


def _option_json(found: Programme, option: ProgrammeOption) -> Json:
    plain: Json = {
        "option": option.key,
        "title": option_title(found, option),
        "recommended": option.key == found.recommended,
        "cost": option.cost,
        "saving": (1 - option.cost) * found.cost_today,
        "visits": found.visits_of(option),
        "days_out": days_of(found, option),
        "closed": found.closed_by(option),
        "expected_error": option.expected_error,
        "smallest_trend": option.trend,
        "unsampled_series": option.unsampled,
    }
    scores = option.scores
    if scores is None:
        replayed = (
            "error",
            "weighted_error",
            "limited_error",
            "against_usual",
            "within",
            "by_parameter",
            "in_own_units",
            "breaches",
            "classes",
            "classes_changed",
        )
        return plain | dict.fromkeys(replayed)
    return plain | {
        "error": scores.error,
        "weighted_error": scores.loss,
        "limited_error": scores.limited_error,
        "against_usual": scores.error / (found.usual_error or np.nan),
        "within": scores.within,
        "by_parameter": scores.by_parameter,
        "in_own_units": scores.in_own_units,
        "breaches": asdict(scores.breaches),
        "classes": scores.classes,
        "classes_changed": scores.classes_changed,
    }


def _analyses_json(found: Programme) -> list[Json]:
    if found.quiet is None:
        return []
    series, spared = np.nonzero(found.quiet.marked), analyses_spared(found, found.quiet)
    return records(
        station=[found.stations[at] for at in series[0]],
        parameter=[found.parameters[at].name for at in series[1]],
        highest=found.quiet.highest[series],
        spared=spared[series],
        saving=(spared * found.quiet.costs)[series],
    )


def programme_json(found: Programme) -> Json:
    return {
        "budget": found.settings.budget,
        "cost_today": found.cost_today,
        "currency": found.settings.currency,
        "recommended": found.recommended,
        "chosen": found.chosen.key,
        "schedule": [row._asdict() for row in schedule(found)],
        "options": [_option_json(found, option) for option in found.options],
        "fewer_analyses": _analyses_json(found),
        "unavailable": {key: str(why) for key, why in found.unavailable.items()},
        "test_years": found.test_years,
        "error_parameter": found.typical_parameter and found.typical_parameter.title,
        "only_seasonal": found.only_seasonal,
        "curve": found.curve,
        "verdicts": list(map(verdict_json, found.closure)),
        "notes": list(map(str, found.notes)),
        "suspects": found.suspects,
    }
