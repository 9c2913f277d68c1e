"""A project's results as the sections of a report."""

from collections.abc import Sequence
from dataclasses import replace

from wqdesk.feature import Feature
from wqdesk.language import day_text, tr
from wqdesk.presentation.views import Section
from wqdesk.project.run import Run
from wqdesk.project.state import Project


def latest_runs(runs: Sequence[Run]) -> list[Run]:
    """The last run of each feature."""
    return list({run.feature: run for run in runs}.values())


def report_sections(project: Project, runs: Sequence[Run], features: Sequence[Feature]) -> list[Section]:
    ordered = sorted(runs, key=lambda run: run.feature.report_order)
    sections = [section_with_status(project, run) for run in ordered]
    for feature in sorted(features, key=lambda feature: feature.report_order):
        if feature.background:
            sections += feature.background(project, runs)
    return sections


def section_with_status(project: Project, run: Run) -> Section:
    """New data makes a run out of date, but the adopted plan's verdicts are frozen on purpose."""
    section, adoption = run.section(), project.adoption
    section = replace(section, suspects=[one for one in section.suspects if one.result_id not in project.data.kept])
    if adoption and run.is_same_as(adoption.evidence):
        status = tr("This is the adopted plan, as judged on the data held on {day}.", day=day_text(adoption.adopted))
        return replace(section, answer=[*section.answer, status])
    if why := project.why_out_of_date(run):
        return replace(section, answer=[why, *section.answer])
    return section
