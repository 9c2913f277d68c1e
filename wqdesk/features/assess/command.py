"""`wqdesk assess`, and its JSON."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wqdesk.analyses.assessment.results import Assessment, AssessmentSettings
from wqdesk.analyses.assessment.rows import class_bounds, item_of
from wqdesk.analyses.assessment.words import reason
from wqdesk.commands.answer import Answer
from wqdesk.commands.options import Option
from wqdesk.commands.reporting_year import REPORTING_YEAR, in_year
from wqdesk.commands.request import Request
from wqdesk.language import tr, tr_noop
from wqdesk.presentation.as_json import Json, records, whole_numbers
from wqdesk.presentation.grade_cells import standards_title

_VIEW_BY = {"parameter": "status", "rule": "rules", "station": "stations"}
OPTIONS = (
    replace(REPORTING_YEAR, name="year"),
    Option("by", "", tr_noop("the table to print (default: parameter)"), choices=tuple(_VIEW_BY)),
)


def run(request: Request) -> Answer:
    project = request.run(in_year(request.load(), request.given.year), AssessmentSettings())
    if project.runs[-1].result.awaited:
        request.tell(
            tr("Accept a near match with --match ITEM=PARAMETER, or reject it with --no-match ITEM=PARAMETER.")
        )
        request.tell(
            tr('Where a unit or a basis is missing, give it too, as --match "Ammonia as N=NH4 in µg/L as NH4".')
        )
    return Answer.of_last_run(project, [_VIEW_BY[request.given.by or "parameter"]])


def assessment_json(found: Assessment) -> Json:
    rules, parameters, stations = found.by_rule, found.by_parameter, found.by_station
    rows = list(rules.itertuples())
    items, reasons = [item_of(found, row) for row in rows], np.array([reason(found, row) for row in rows], object)
    is_counted = np.array([item.is_counted and not item.terms.days for item in items], bool)
    assessments = records(
        station=rules["station"],
        parameter=rules["parameter"],
        statistic=[item.statistic.code or "mean" for item in items],
        rule=[item.terms.rule or None for item in items],
        **{key: rules[name].dt.strftime("%Y-%m-%d") for key, name in (("from", "first"), ("to", "last"))},
        **{name: rules[name] for name in ("n", "value", "lowest", "highest", "limit", "limits")},
        unit=[item.unit for item in items],
        exceedances=whole_numbers(rules["beyond"].to_numpy(float)),
        allowed=whole_numbers(rules["allowed"].to_numpy(float)),
        share=(rules["beyond"] / rules["n"].where(is_counted & (rules["n"] > 0))),
        unpaired=rules["unpaired"],
        more_needed=rules["lacking"],
        **_class_fields(found, rules),
        reason=reasons,
    )
    return {
        "standard": standards_title(found.rules),
        "year": found.year,
        "assessments": assessments,
        "parameters": records(
            station=parameters["station"],
            parameter=parameters["parameter"],
            **_class_fields(found, parameters),
            reason=reasons[parameters["decider"].to_numpy(int)],
        ),
        "stations": records(
            station=stations["station"],
            **_class_fields(found, stations),
            decided_by=np.append(rules["parameter"].to_numpy(object), [None])[stations["decider"].to_numpy(int)],
        ),
        "unanswered": [
            {"item": match.item.name, "parameter": near.parameter.name, "why": str(near.why)}
            for match in found.awaited
            for near in match.near
        ],
    }


def _class_fields(found: Assessment, table: pd.DataFrame) -> Json:
    rules = [found.rules[index] for index in table["rule"]]
    pairs = zip(rules, table["before"], strict=True)
    return {
        "class": table["class"],
        "class_may_be": [bound or None for bound in class_bounds(found, table)],
        "target": [rule.standard.grades[rule.target] if rule.has_target else None for rule in rules],
        "verdict": table["verdict"],
        "confidence": table["confidence"],
        "class_before": [rule.standard.grades[grade] if grade >= 0 else None for rule, grade in pairs],
        "change": [change or None for change in table["change"]],
    }
