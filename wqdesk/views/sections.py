"""A project's results as the sections of a report."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from wqdesk.analysis.classify import Classification
from wqdesk.analysis.comparison import Comparison
from wqdesk.analysis.correlate import METHODS, Method, correlate
from wqdesk.analysis.estimate import Estimation
from wqdesk.analysis.grade import Grading
from wqdesk.analysis.plan import Plan
from wqdesk.analysis.screen import Screening
from wqdesk.analysis.suggest import Suggestion
from wqdesk.data.names import counted
from wqdesk.data.project_data import ProjectData
from wqdesk.errors import InputError
from wqdesk.language import listed
from wqdesk.presentation.views import Section
from wqdesk.project.state import Project, Result, Run
from wqdesk.views.classify import classification_section
from wqdesk.views.compare import comparison_section
from wqdesk.views.data import data_section
from wqdesk.views.estimate import estimation_section
from wqdesk.views.grade import grading_section
from wqdesk.views.network import correlation_section, correlation_view, network_section, pair_list
from wqdesk.views.plan import closing, plan_section, suggestion_section
from wqdesk.views.screen import screening_section
from wqdesk.views.table import stacked

STALE = "Out of date: the data has changed since this was worked out. Run it again."
_SECTIONS: dict[type, Callable[[Any], Section]] = {
    Plan: plan_section,
    Suggestion: suggestion_section,
    Estimation: estimation_section,
    Comparison: comparison_section,
    Screening: screening_section,
    Grading: grading_section,
    Classification: classification_section,
}


def section_of(result: Result) -> Section:
    return _SECTIONS[type(result)](result)


def latest_runs(runs: Sequence[Run]) -> list[Run]:
    """The last run of each kind; a suggestion is a kind of plan."""
    return list({Plan if isinstance(run.result, Suggestion) else type(run.result): run for run in runs}.values())


def report_sections(
    project: Project, runs: Sequence[Run], extra: Sequence[Section] = (), method: Method = "pearson"
) -> list[Section]:
    data, sections, parameters = project.data, list(extra), dict[str, None]()
    plans = [plan_in(run.result) for run in runs]
    for run, plan in sorted(
        zip(runs, plans, strict=True), key=lambda pair: list(_SECTIONS).index(type(pair[0].result))
    ):
        section = section_of(run.result)
        if project.is_stale(run):
            section = replace(section, answer=[_adopted_on(project, plan) or STALE, *section.answer])
        sections.append(section)
        if isinstance(comparison := plan.evidence if plan else run.result, Comparison):
            parameters |= dict.fromkeys(series.parameter.name for series in comparison.series)
        # Estimates are defended by the evidence of the plan that made them.
        if isinstance(run.result, Estimation) and project.adoption and not any(_adopted_on(project, p) for p in plans):
            adopted = plan_section(project.adoption.plan)
            answer = [_adopted_on(project, project.adoption.plan), *adopted.answer]
            sections.append(replace(adopted, title="Adopted", answer=answer, views=adopted.views[:3]))
    if data.files and not extra:
        names = list(parameters or ([] if runs else [p.name for p in data.measurements.parameters]))
        sections += correlation_sections(data, names, method)
    if data.named_network and not any(section.title == "Network" for section in sections):
        sections.append(network_section(data.named_network, data.measurements.stations if data.files else ()))
    return sections + ([data_section(data)] if data.files else [])


def plan_in(result: Result) -> Plan | None:
    return result.plan if isinstance(result, Suggestion) else result if isinstance(result, Plan) else None


def _adopted_on(project: Project, plan: Plan | None) -> str:
    """New data makes a plan's verdicts old, but those of the adopted plan are frozen on purpose."""
    adoption = project.adoption
    if (
        plan
        and adoption
        and [(v.station, v.reason) for v in plan.verdicts] == [(v.station, v.reason) for v in adoption.plan.verdicts]
    ):
        return f"This is the adopted plan, as judged on the data held on {adoption.adopted}."
    return ""


def correlation_sections(data: ProjectData, parameters: Sequence[str], method: Method = "pearson") -> list[Section]:
    """Several parameters share their tables, one below the other."""
    kind, found = data.network.kind if data.network else "", []
    for name in parameters:
        try:
            found.append(correlate(data.panel, name, method))
        except InputError:  # measured at one station, or renamed since
            continue
    if len(found) < 2:
        return [correlation_section(one, kind) for one in found]
    sections = [correlation_section(one, kind) for one in found]
    squares = stacked([({"Parameter": one.parameter.name}, correlation_view(one)) for one in found])
    note = f"{METHODS[method]} correlation between stations. Station pairs has the count behind each figure."
    pairs = stacked([({"Parameter": one.parameter.name}, pair_list(one, kind)) for one in found])
    views = [replace(squares, note=note), pairs]
    return [replace(sections[0], answer=[section.answer[0] for section in sections[:2]], views=views, caveats=())]


def run_title(result: Result) -> str:
    """A few words that tell a run from others of its kind."""
    match result:
        case Comparison(settings=settings):
            what = f"{listed(settings.parameters) or 'All parameters'} at {listed(settings.stations) or 'all stations'}"
            return f"{what}, {settings.tuning.search} search, seed {settings.tuning.seed}"
        case Plan():
            return f"Stop {closing(result)}"
        case Suggestion():
            return f"Suggested: {closing(result.plan)}"
        case Estimation():
            return counted(sum(len(series.steps) for series in result.series), "estimate")
        case Grading():
            return result.settings.standard.title
        case Classification():
            inputs = counted(len(result.indicators), "input")
            return f"{inputs}, {result.settings.recipe} recipe, {result.settings.split} split"
        case Screening():
            return result.source
