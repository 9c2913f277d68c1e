"""`wqdesk grade`, and its JSON."""

from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from wqdesk.cli import options
from wqdesk.cli.request import Request
from wqdesk.cli.terminal import tell
from wqdesk.data.project_data import ProjectData
from wqdesk.features.grade import ccme
from wqdesk.features.grade.analysis import settings_of
from wqdesk.features.grade.results import NOT_MEASURED, UNCLEAR, GradeSettings, Grading
from wqdesk.features.grade.views import item_names, standard_names
from wqdesk.language import tr
from wqdesk.presentation.as_json import Json, flagged_names, records, visit_fields


def grade_settings(data: ProjectData) -> GradeSettings:
    data.setup.own_standard()  # the window offers a standard, but a command must name one
    return settings_of(data.setup, data.measurements.parameters)


def add_options(parser: options.Parser) -> None:
    options.add_usual(parser, ("limits",))
    parser.add_argument("--ccme", action="store_true", help=tr("add each station's CCME index"))
    parser.add_argument("--ccme-years", type=options.between(int, 1800, 2199), nargs=2, metavar=("FIRST", "LAST"))
    parser.add_argument("--save", type=Path, metavar="PROJECT", help=tr("save the data, the matches and the grades"))


def run(request: Request) -> None:
    given, project = request.options, request.load_and_tell()
    settings = replace(grade_settings(project.data), years=given.ccme_years and tuple(given.ccme_years))
    project = request.run(project, settings)
    request.save(project)
    found = project.runs[-1]
    request.report(project)
    if found.result.withheld.any():
        tell(tr("Accept a near match with --match ITEM=PARAMETER, or turn it down with --no-match ITEM=PARAMETER."))
    views = ("grades", "ccme") if given.ccme else ("grades",)
    request.show(found.section(), lambda: grading_json(found.result, given.ccme), views)


def grading_json(found: Grading, with_ccme: bool = True) -> Json:
    names, codes = item_names(found), np.array([*found.settings.standard.grades, None], object)
    apart = {names[index]: codes[found.classes[:, index].clip(NOT_MEASURED)] for index in found.apart}
    samples = records(
        **visit_fields(found.samples),
        grade=codes[found.grades],
        index=found.points,
        polluted=np.array([False, True, None])[np.where(found.grades >= 0, found.polluted, -1)],
        decided_by=flagged_names(found.deciding, names),
        items=(found.graded_classes >= 0).sum(axis=1),
        separate=records(**apart) if apart else [{}] * len(found.samples),
        awaits=flagged_names(found.withheld, standard_names(found)),
        unclear=flagged_names(found.classes == UNCLEAR, names),
        not_measured=flagged_names(found.classes == NOT_MEASURED, names),
    )
    matches = [
        {
            "item": match.item.name,
            "parameter": match.parameter and match.parameter.name,
            "note": str(match.note),
            "near": [
                {"parameter": one.parameter.name, "likely": one.likely, "why": str(one.why)} for one in match.near
            ],
        }
        for match in found.matches
    ]
    data: Json = {"standard": found.settings.standard.shown_title, "matches": matches, "samples": samples}
    if with_ccme:
        data["ccme"] = [asdict(one) | {"band": ccme.band_of(one.index) or ccme.TOO_FEW} for one in found.ccme]
    return data | {"suspects": found.suspects}
