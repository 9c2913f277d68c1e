"""Each command: load, run one use case, and print or report its result."""

import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from typing import Any

from wqdesk.analysis.adopt import adopt
from wqdesk.analysis.classify import classify
from wqdesk.analysis.compare import compare, paper_protocol
from wqdesk.analysis.comparison import CompareSettings
from wqdesk.analysis.correlate import correlate
from wqdesk.analysis.estimate import estimate
from wqdesk.analysis.grade import GradeSettings, grade
from wqdesk.analysis.labels import ClassifySettings
from wqdesk.analysis.plan import PlanSettings, Stop, plan
from wqdesk.analysis.screen import screen
from wqdesk.analysis.suggest import SuggestSettings, suggest
from wqdesk.cli import as_json
from wqdesk.cli.loading import load, named_files, progress_line, refuse_to_overwrite, tell, tell_receipt
from wqdesk.cli.results_csv import ordered_results, write_results
from wqdesk.data.names import name_key
from wqdesk.data.project_data import ProjectData
from wqdesk.errors import InputError
from wqdesk.importing.limits import read_standard
from wqdesk.importing.pipeline import import_files
from wqdesk.importing.request import answers_from
from wqdesk.models.settings import ModelSettings
from wqdesk.presentation.plain_text import as_lines, printable
from wqdesk.presentation.views import Section, View
from wqdesk.project.file import SUFFIX, open_project, save_project
from wqdesk.project.state import Project
from wqdesk.views import compare as compare_views
from wqdesk.views.grade import ccme_view, grades_view
from wqdesk.views.network import correlation_section, network_section
from wqdesk.views.plan import reasons_view, steps_view
from wqdesk.views.sections import report_sections, section_of

_COLUMNS_PRINTED = {"Models": 11, "Recommendations": 8, "Classifiers": 8, "Reasons": 4, "Grades": 7}


def _report(options: Namespace, project: Project, results: int = 0, extra: Sequence[Section] = ()) -> None:
    """Write the report, if one was asked for, on the project's last `results` runs."""
    if options.report:
        from wqdesk.report.workbook import write_report

        refuse_to_overwrite([options.report], options)
        runs = project.runs[len(project.runs) - results :]
        with progress_line("Writing the report") as progress:
            write_report(report_sections(project, runs, extra), project.data, options.report, progress)
        tell(f"Wrote {options.report}")


def _show(options: Namespace, as_data: Callable[[], Any], section: Section, views: Sequence[View] = ()) -> None:
    tell(*section.caveats)
    if options.json:
        sys.stdout.write(as_json.dumps(as_data()) + "\n")
        return
    print(*map(printable, section.answer), sep="\n")
    for view in views or section.views[:1]:
        print("", *map(printable, as_lines(view, _COLUMNS_PRINTED.get(view.title))), sep="\n")


def read_command(options: Namespace) -> None:
    project = load(options)
    _report(options, project)
    results = ordered_results(project.data.measurements)
    if options.json:
        sys.stdout.write(as_json.dumps(as_json.results(results)) + "\n")
    else:
        write_results(results, sys.stdout)


def correlate_command(options: Namespace) -> None:
    project = load(options)
    network = project.data.network
    found = correlate(project.data.panel, options.parameter, options.method)
    section = correlation_section(found, network.kind if network else "")
    _report(options, project, extra=[section])
    _show(options, lambda: as_json.correlations(found), section, section.views[:2])


def distances_command(options: Namespace) -> None:
    project = load(options, needs_results=False)
    network = project.data.named_network
    if network is None:
        raise InputError("There is no river network. Name its table with --network.")
    section = network_section(network, project.data.measurements.stations if project.data.files else ())
    _report(options, project, extra=[section])
    _show(options, lambda: as_json.distances(network), section, [view for view in section.views if not view.chart_only])


def _tuning(options: Namespace) -> ModelSettings:
    return ModelSettings(
        **{f.name: getattr(options, f.name) for f in fields(ModelSettings) if hasattr(options, f.name)}
    )


def _compare_settings(options: Namespace) -> CompareSettings:
    return CompareSettings(models=tuple(options.models), test_from=options.test_from, tuning=_tuning(options))


def _rejoined(pieces: Sequence[str], names: Sequence[str]) -> tuple[str, ...]:
    """Put back together the names that had a comma in them, such as “Nitrogen, total”."""
    keys, found, start = set(map(name_key, names)), [], 0
    while start < len(pieces):
        ends = [end for end in range(start + 1, len(pieces) + 1) if name_key(",".join(pieces[start:end])) in keys]
        found.append(", ".join(pieces[start : (start := max(ends, default=start + 1))]))
    return tuple(found)


def compare_command(options: Namespace) -> None:
    project = load(options)
    settings = replace(
        _compare_settings(options),
        stations=tuple(name for name in options.station if _is_not_all(name, project.data.measurements.stations)),
        parameters=tuple(name for name in options.parameter if name_key(name) != "all"),
        references=_rejoined(options.references, project.data.measurements.stations),
    )
    with progress_line("Comparing") as progress:
        found = compare(project.data, paper_protocol(settings) if options.protocol else settings, progress)
    if not found.series and not options.json:
        raise InputError(" ".join(compare_views.answer(found)) or "There is no series to compare.")
    section = section_of(found)
    if not found.series:
        tell(*section.answer)
    _report(options, project.with_result(found), 1)
    views = [view for view in section.views if view is section.views[0] or (view.title == "Not judged" and len(view))]
    _show(options, lambda: as_json.comparison(found), section, views)


def _is_not_all(name: str, stations: Sequence[str]) -> bool:
    return name_key(name) != "all" or "all" in map(name_key, stations)


def _stops(pieces: Sequence[str], data: ProjectData) -> tuple[Stop, ...]:
    stations, parameters = data.measurements.stations, data.measurements.parameters
    known = {name_key(station): Stop(station) for station in stations}
    known |= {name_key(f"{s}:{p.name}"): Stop(s, p.name) for s in stations for p in parameters}
    return tuple(known.get(name_key(text)) or Stop(*text.rsplit(":", 1)) for text in _rejoined(pieces, list(known)))


def plan_command(options: Namespace) -> None:
    project = load(options)
    data = project.data
    if options.save and options.save.suffix.lower() != SUFFIX:
        refuse_to_overwrite([options.save], options)
    settings = PlanSettings(
        _stops(options.close or [], data), dict(options.tolerance), dict(options.limit), _compare_settings(options)
    )
    suggestion = None
    with progress_line("Planning") as progress:
        if options.suggest:
            required = _rejoined(options.required, data.measurements.stations)
            suggestion = suggest(
                data, SuggestSettings(options.suggest, required, dict(options.cost), settings), progress
            )
        judged = suggestion.plan if suggestion else plan(data, settings, progress)
    project = project.with_result(suggestion or judged)
    if options.save:
        with progress_line("Adopting") as progress:
            project = replace(project, adoption=adopt(data, judged, progress))
        save_project(project, options.save)
        tell(f"Adopted the plan, and saved {options.save}")
    _report(options, project, 1)
    views = [*([steps_view(suggestion)] if suggestion else []), reasons_view(judged)]
    _show(options, lambda: as_json.plan(judged, suggestion), section_of(suggestion or judged), views)


def estimate_command(options: Namespace) -> None:
    project = open_project(options.project)
    if project.adoption is None:
        raise InputError(f"{options.project.name} holds no adopted plan. Adopt one with: wqdesk plan … --save PROJECT")
    new = import_files(named_files(options), answers_from(options)).files
    if new:
        tell_receipt(ProjectData(new))
    found = estimate(project.data, project.adoption, new)
    project = replace(project, data=replace(project.data, files=(*project.data.files, *new)))
    _report(options, project.with_result(found), 1)
    _show(options, lambda: as_json.estimation(found), section_of(found))


def _grade_settings(options: Namespace) -> GradeSettings:
    years = getattr(options, "ccme_years", None)
    return GradeSettings(read_standard(options.standard), options.target, dict(options.match), years and tuple(years))


def grade_command(options: Namespace) -> None:
    settings, project = _grade_settings(options), load(options)
    found = grade(project.data.visits, settings)
    _report(options, project.with_result(found), 1)
    views = [grades_view(found), *[ccme_view(found)] * options.ccme]
    _show(options, lambda: as_json.grading(found, options.ccme), section_of(found), views)


def classify_command(options: Namespace) -> None:
    if bool(options.standard) == bool(options.label) or bool(options.label) != bool(options.positive):
        raise InputError("Say where the labels come from: either --label COLUMN --positive VALUE, or --standard NAME.")
    project = load(options)
    visits = project.data.visits
    settings = ClassifySettings(
        options.label,
        tuple(options.positive),
        _grade_settings(options) if options.standard else None,
        _rejoined(options.inputs, [parameter.name for parameter in visits.parameters]),
        tuple(options.models),
        options.recipe,
        options.split,
        None if options.extra_nodes == "trial" else int(options.extra_nodes),
        _tuning(options),
    )
    new = options.apply and ProjectData(
        import_files([options.apply], answers_from(options)).files, pairing=project.data.pairing
    )
    with progress_line("Classifying") as progress:
        found = classify(visits, settings, progress)
    project, section, screening = project.with_result(found), section_of(found), None
    views = list(section.views[:1])
    if new:
        tell_receipt(new)
        screening = screen(found.trained, new.visits, options.apply.name, options.threshold)
        project, warning = project.with_result(screening), section_of(screening)
        section, views = replace(section, answer=[*section.answer, *warning.answer]), [*views, warning.views[0]]
    _report(options, project, 1 + bool(new))
    _show(options, lambda: as_json.classification(found, screening), section, views)


def self_check_command(options: Namespace) -> None:
    from wqdesk.gui.self_check import self_check

    for step in self_check():
        print(step, flush=True)
