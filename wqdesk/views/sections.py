"""A project's results as the sections of a report."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from wqdesk.analysis.classify import Classification
from wqdesk.analysis.comparison import Comparison
from wqdesk.analysis.correlate import Method, correlate
from wqdesk.analysis.estimate import Estimation
from wqdesk.analysis.grade import Grading
from wqdesk.analysis.plan import Plan
from wqdesk.analysis.screen import Screening
from wqdesk.analysis.suggest import Suggestion
from wqdesk.data.basis import Basis
from wqdesk.data.names import counted, listed
from wqdesk.errors import InputError
from wqdesk.project.state import Project, Result, Run
from wqdesk.views.classify import classification_section
from wqdesk.views.compare import comparison_section
from wqdesk.views.data import data_section
from wqdesk.views.estimate import estimation_section
from wqdesk.views.grade import grading_section
from wqdesk.views.network import correlation_section, network_section, pair_list
from wqdesk.views.plan import closing, plan_section, suggestion_section
from wqdesk.views.screen import screening_section
from wqdesk.views.table import Section, stacked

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
    basis, sections, parameters = project.basis, list(extra), dict[str, None]()
    for run in sorted(runs, key=lambda run: list(_SECTIONS).index(type(run.result))):
        section = section_of(run.result)
        sections.append(replace(section, answer=[STALE, *section.answer]) if project.is_stale(run) else section)
        result = run.result.plan if isinstance(run.result, Suggestion) else run.result
        result = result.evidence if isinstance(result, Plan) else result
        if isinstance(result, Comparison):
            parameters |= dict.fromkeys(series.parameter.name for series in result.series)
        if (
            isinstance(result, Estimation)
            and project.adoption
            and not any(isinstance(r.result, Plan | Suggestion) for r in runs)
        ):
            adopted = plan_section(project.adoption.plan)
            question = f"On what evidence was the plan adopted, on {project.adoption.adopted}?"
            sections.append(replace(adopted, question=question, views=adopted.views[:3]))
    if basis.files and not extra:
        names = list(parameters or ([] if runs else [p.name for p in basis.measurements.parameters]))
        sections += correlation_sections(basis, names, method)
    if basis.named_network and not any(section.title == "Network" for section in sections):
        sections.append(network_section(basis.named_network, basis.measurements.stations if basis.files else ()))
    return sections + ([data_section(basis)] if basis.files else [])


def correlation_sections(basis: Basis, parameters: Sequence[str], method: Method = "pearson") -> list[Section]:
    """One parameter gets a square table; several share one list of pairs."""
    kind, found = basis.network.kind if basis.network else "", []
    for name in parameters:
        try:
            found.append(correlate(basis.panel, name, method))
        except InputError:  # measured at one station, or renamed since
            continue
    if len(found) < 2:
        return [correlation_section(one, kind) for one in found]
    sections = [correlation_section(one, kind) for one in found]
    pairs = stacked([({"Parameter": one.parameter.name}, pair_list(one, kind)) for one in found])
    return [replace(sections[0], answer=[section.answer[0] for section in sections[:2]], views=[pairs], caveats=())]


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
            return f"{counted(len(result.trained.inputs), 'input')}, {result.settings.recipe} recipe, {result.settings.split} split"
        case Screening():
            return result.source
