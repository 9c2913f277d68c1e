"""`wqdesk grade`, and its JSON."""

from dataclasses import asdict

import numpy as np

from wqdesk.analyses.assessment.status import grade_codes
from wqdesk.analyses.grades.agency import with_water_types
from wqdesk.analyses.grades.analysis import grade
from wqdesk.analyses.grades.results import GradeSettings, Grading
from wqdesk.commands import values
from wqdesk.commands.answer import Answer
from wqdesk.commands.options import Option, Takes, flag
from wqdesk.commands.request import Request
from wqdesk.commands.shared_options import save_option
from wqdesk.data.grading import ccme
from wqdesk.data.grading.grades import HELD, NOT_MEASURED, TOO_FEW, UNCLEAR, Grades, Rule, StationIndex
from wqdesk.data.measurements import CENSOR_SIGNS
from wqdesk.features.grade import words
from wqdesk.features.grade.headline import agency_polluted
from wqdesk.language import tr, tr_noop
from wqdesk.presentation import grade_cells as cells
from wqdesk.presentation.as_json import Json, flagged_names, records, visit_fields
from wqdesk.presentation.depths import depth_fields

_VIEW_BY = {"sample": "grades", "month": "months", "year": "years"}


OPTIONS = (
    Option(
        "by",
        "",
        tr_noop("the grades to print (default: sample, or year if a limit is on a statistic)"),
        choices=tuple(_VIEW_BY),
    ),
    flag("ccme", tr_noop("add each station's CCME index for each year")),
    Option("ccme-years", "FIRST LAST", tr_noop("one CCME index over these years"), values.year, Takes.TWO),
    flag("fit-water-types", tr_noop("set the water types that the agency's classes fit")),
    save_option(tr_noop("save the data, the matches and the grades")),
)


def run(request: Request) -> Answer:
    given, project = request.given, request.load()
    settings = GradeSettings(tuple(given.ccme_years) or None)
    if given.fit_water_types and (agreement := grade(project.data, settings).agreement):
        request.tell(*words.water_type_sentences(agreement.water_types))
        project = project.with_setup(with_water_types(project.setup, agreement.water_types))
    project = request.run(project, settings)
    found = project.runs[-1]
    if found.result.samples.withheld.any() or found.result.years.withheld.any():
        request.tell(
            tr("Accept a near match with --match ITEM=PARAMETER, or reject it with --no-match ITEM=PARAMETER.")
        )
        request.tell(
            tr('Where a unit or a basis is missing, give it too, as --match "Ammonia as N=NH4 in µg/L as NH4".')
        )
    if found.result.agreement and found.result.agreement.water_types:
        request.tell(tr("Some stations' classes fit another water type. --fit-water-types sets it."))
    is_yearly = any(any(rule.yearly_items) for rule in found.result.rules)
    views = [_VIEW_BY[given.by or ("year" if is_yearly else "sample")]]
    if given.ccme:
        views.append("ccme_period" if settings.years else "ccme")
    return Answer(project, found.section, lambda: grading_json(found.result, given.ccme), views)


def grading_json(found: Grading, with_ccme: bool = True) -> Json:
    rules = [_rule_json(rule) for rule in found.rules if rule.matches]
    data: Json = {
        "standard": cells.standards_title(found.rules),
        "reported_year": found.reported_year or None,
        "matches": rules[0]["matches"],
        "rules": rules,
        "samples": _samples_json(found),
        "months": _periods_json(found, found.months, month=found.months["time"].astype("M8[M]").astype(str)),
        "years": _periods_json(found, found.years, year=found.years.table["time"].dt.year),
        "agreement": _agreement_json(found),
    }
    if with_ccme:
        data["ccme"] = list(map(_index_json, found.ccme))
        data["ccme_by_year"] = list(map(_index_json, found.ccme_by_year))
    return data | {"suspects": found.suspects}


def _index_json(index: StationIndex) -> Json:
    return asdict(index) | {"band": ccme.band_of(index.index) or ccme.why_no_index(index)}


def _rule_json(rule: Rule) -> Json:
    matches = [
        {
            "item": match.item.name,
            "statistic": match.item.statistic.code or "sample",
            "parameter": match.parameter and match.parameter.name,
            "note": str(match.note),
            "near": [
                {"parameter": one.parameter.name, "likely": one.likely, "why": str(one.why)} for one in match.near
            ],
        }
        for match in rule.matches
    ]
    target = rule.standard.grades[rule.target]
    return {"stations": rule.stations, "standard": rule.title, "target": target, "matches": matches}


def _flagged(found: Grading, rows: Grades, flags: np.ndarray, as_in_standard: bool = False) -> list[list[str]]:
    lists: list[list[str]] = [[]] * len(rows)
    for rule, own in rows.by_rule(found.rules):
        names = [match.item.name for match in rule.matches] if as_in_standard else rule.json_names
        for row, flagged in zip(own.tolist(), flagged_names(flags[own], names), strict=True):
            lists[row] = flagged
    return lists


def _verdict_fields(found: Grading, rows: Grades) -> Json:
    statistics = cells.of_decider(found.rules, rows, lambda rule: [one.item.statistic.code for one in rule.matches])
    deciding = records(
        item=cells.of_decider(found.rules, rows, lambda rule: rule.json_names),
        value=rows["value"],
        censor=CENSOR_SIGNS[rows["censor"]],
        unit=cells.of_decider(found.rules, rows, cells.item_units),
        limit=rows["limit"],
        multiple=rows["multiple"],
        **depth_fields(rows.depths),
        statistic=[code or None for code in statistics],
    )
    return {
        "grade": cells.per_rule(found.rules, rows, lambda rule, own: grade_codes(rule, rows["grade"][own])),
        "index": rows["points"],
        "polluted": np.array([False, True, None])[np.where(rows.graded, rows["polluted"], -1)],
        "decided_by": _flagged(found, rows, rows.deciding),
        "deciding": [one if one["item"] else None for one in deciding],
        "items": cells.judged_items(found.rules, rows)[0],
    }


def _samples_json(found: Grading) -> list[Json]:
    samples = found.samples
    separate: list[Json] = [{} for _ in range(len(samples))]
    for rule, rows in samples.by_rule(found.rules):
        for index in rule.items("apart"):
            name = rule.json_names[index]
            for row, code in zip(rows.tolist(), grade_codes(rule, samples.classes[rows, index]), strict=True):
                separate[row][name] = code
    return records(
        **visit_fields(samples.table),
        **_verdict_fields(found, samples),
        **depth_fields(samples.depths),
        separate=separate,
        awaits=_flagged(found, samples, samples.withheld, as_in_standard=True),
        unclear=_flagged(found, samples, samples.classes == UNCLEAR),
        not_measured=_flagged(found, samples, samples.classes == NOT_MEASURED),
    )


def _periods_json(found: Grading, rows: Grades, **period: object) -> list[Json]:
    counts = {name: rows[name] for name in ("months", "samples", "polluted_samples")}
    lacking = {
        "reason": [why or None for why in cells.why_ungraded(found.rules, rows)],
        "too_few": _flagged(found, rows, rows.classes == TOO_FEW),
        "held": _flagged(found, rows, rows.classes == HELD),
        "unclear": _flagged(found, rows, rows.classes == UNCLEAR),
    }
    return records(station=rows["station"], **period, **_verdict_fields(found, rows), **counts, **lacking)


def _agreement_json(found: Grading) -> Json | None:
    agreement = found.agreement
    if agreement is None:
        return None
    return {
        "column": agreement.column,
        "compared": int(agreement.compared(found.samples).sum()),
        "agree": int(agreement.agrees(found.samples).sum()),
        "agency_polluted": agency_polluted(found, agreement),
        "water_types": agreement.water_types,
    }
