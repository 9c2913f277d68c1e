"""`wqdesk estimate`, and its JSON."""

from collections.abc import Sequence

import numpy as np

from wqdesk.analyses.estimates.analysis import EstimateSettings, issue_estimates
from wqdesk.analyses.estimates.results import Breach, Estimation
from wqdesk.commands.answer import Answer
from wqdesk.commands.receipt import full_receipt
from wqdesk.commands.request import Request
from wqdesk.commands.shared_options import save_option
from wqdesk.data.layers import layer_name
from wqdesk.errors import InputError
from wqdesk.features.check.estimates.headline import warning_causes
from wqdesk.features.check.estimates.likely import extra_visits, possible_breaches
from wqdesk.language import tr, tr_noop
from wqdesk.presentation.as_json import Json, iso_periods, records

OPTIONS = (save_option(tr_noop("save the new data and the estimates issued")),)


def run(request: Request) -> Answer:
    project = request.load(with_receipt=False)
    if project.adoption is None:
        if any("plans" in part.folder for part in project.unreadable):
            raise InputError(project.unreadable_notice())
        name = request.held.path.name if request.held.path else tr("The project")
        raise InputError(
            tr(
                "{name} holds no adopted plan. Adopt one with wqdesk plan or wqdesk programme, and --save PROJECT.",
                name=name,
            )
        )
    if request.new_files.files:
        request.tell(*full_receipt(request.new_files))
    with request.progress(tr("Estimating")) as progress:
        settings = EstimateSettings(project.adoption, request.new_files.files)
        estimation, adoption = issue_estimates(project.data, settings, progress)
    project = project.with_adoption_updated(adoption).with_result(request.feature, estimation)
    return Answer.of_last_run(project, ("events", "breaches", "likely", "extra_visits", "warnings", "estimates"))


def breach_records(breaches: Sequence[Breach]) -> list[Json]:
    return [
        {
            "station": one.station,
            "parameter": one.parameter.name,
            "unit": one.parameter.unit,
            "date": one.time.isoformat().removesuffix("T00:00:00"),
            "result": one.result,
            "limit": one.limit.words(one.parameter.unit),
            "check": one.is_check,
            "depth": None if layer_name(one.depth or 0) else one.depth,
            "layer": layer_name(one.depth or 0) or None,
        }
        for one in breaches
    ]


def estimation_json(found: Estimation) -> Json:
    estimates = [
        {"station": one.station, "parameter": one.parameter.name, "unit": one.parameter.unit} | row
        for one in found.series
        for row in records(
            date=iso_periods(one.steps, found.period),
            predicted=one.predicted,
            lower=one.lower,
            upper=one.upper,
            breach_chance=one.chances,
            check=one.checks,
            check_results=[text or None for text in one.check_texts],
            warnings=[list(map(str, reasons)) for reasons in one.warnings],
        )
    ]
    review = [
        {"station": one.station, "parameter": one.parameter.name, "reason": str(one.review)}
        for one in found.series
        if one.review
    ]
    likely = [
        {
            "station": one.series.station,
            "parameter": one.series.parameter.name,
            "date": iso_periods(one.series.steps, found.period)[one.row],
            "chance": one.chance,
        }
        for one in possible_breaches(found)
    ]
    events = [
        {
            "date": iso_periods(np.array([event.step]), found.period)[0],
            "river": event.river or None,
            "stations": event.stations,
            "unvisited": list(event.unvisited),
            "results": [
                {
                    "station": one.station,
                    "parameter": one.parameter.name,
                    "unit": one.parameter.unit,
                    "value": one.value,
                    "usual": one.usual,
                }
                for one in event.values
            ],
        }
        for event in found.events
    ]
    return {
        "events": events,
        "breaches": breach_records(found.breaches),
        "judged": found.judged,
        "unjudged": list(map(str, found.unjudged)),
        "without_limits": list(found.without_limits),
        "likely_breaches": likely,
        "extra_visits": [visit._asdict() for visit in extra_visits(found)],
        "estimates": estimates,
        "causes": [{"warning": str(cause), "estimates": counts.total()} for cause, counts in warning_causes(found)],
        "review": review,
        "notes": list(map(str, found.notes)),
    }
