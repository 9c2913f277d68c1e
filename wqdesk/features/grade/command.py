"""`wqdesk grade`, and its JSON."""

from argparse import Namespace
from dataclasses import asdict, replace

import numpy as np

from wqdesk.cli import options
from wqdesk.cli.request import Request
from wqdesk.features.grade import ccme
from wqdesk.features.grade.results import NOT_MEASURED, UNCLEAR, GradeSettings, Grading
from wqdesk.features.grade.views import item_names
from wqdesk.importing.limits import read_standard
from wqdesk.language import tr
from wqdesk.presentation.as_json import Json, flagged_names, records, visit_fields


def add_standard_options(parser: options.Parser, required: bool) -> None:
    add = parser.add_argument
    add("--standard", required=required, metavar="NAME", help=tr("gb3838, gb3838-lake, rpi, or a limits file"))
    add("--target", default="", metavar="GRADE", help=tr("the worst grade that is not polluted (default: III)"))
    add(
        "--match",
        type=options.assignment,
        action="append",
        default=[],
        metavar="ITEM=PARAMETER",
        help=tr("correct a match"),
    )


def grade_settings(given: Namespace) -> GradeSettings:
    return GradeSettings(read_standard(given.standard, given.encoding), given.target, dict(given.match))


def add_options(parser: options.Parser) -> None:
    options.add_usual(parser)
    add_standard_options(parser, required=True)
    parser.add_argument("--ccme", action="store_true", help=tr("add each station's CCME index"))
    parser.add_argument("--ccme-years", type=options.between(int, 1800, 2199), nargs=2, metavar=("FIRST", "LAST"))


def run(request: Request) -> None:
    given = request.options
    settings = replace(grade_settings(given), years=given.ccme_years and tuple(given.ccme_years))
    project = request.run(request.load_and_tell(), settings)
    found = project.runs[-1]
    request.report(project)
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
        unclear=flagged_names(found.classes == UNCLEAR, names),
        not_measured=flagged_names(found.classes == NOT_MEASURED, names),
    )
    matches = [
        {"item": match.item.name, "parameter": match.parameter and match.parameter.name, "note": str(match.note)}
        for match in found.matches
    ]
    data: Json = {"standard": found.settings.standard.shown_title, "matches": matches, "samples": samples}
    if with_ccme:
        data["ccme"] = [asdict(one) | {"band": ccme.band_of(one.index) or ccme.TOO_FEW} for one in found.ccme]
    return data | {"suspects": found.suspects}
