"""An overview as an answer, a map and a list of findings."""

from functools import partial

from wqdesk.analyses.assessment import words as status_words
from wqdesk.analyses.overview.results import Overview
from wqdesk.analyses.trends.answer import chance_notice, trend_method
from wqdesk.data.names import station_name
from wqdesk.features.overview.findings import Finding, findings_of
from wqdesk.features.overview.headline import figures, year_notices
from wqdesk.features.overview.stations import map_view, stations_view
from wqdesk.features.overview.yearly_report import yearly_report
from wqdesk.language import tr
from wqdesk.presentation.breaches import breach_method
from wqdesk.presentation.columns import column
from wqdesk.presentation.views import Section, View


def _assumed_target(found: Overview) -> list[str]:
    """What a breach is, where a standard with no target class sets limits on single samples."""
    if not found.assessment or found.assessment.has_target:
        return []
    for rule in found.assessment.rules:
        items = (match.item for at, match in enumerate(rule.matches) if match.used and at not in rule.typed)
        if not rule.has_target and not all(item.is_yearly for item in items):
            sentence = tr(
                "No target class is chosen. Where no limit is typed, a breach is a result worse than {grade}.",
                grade=rule.standard.grade_titles[rule.target],
            )
            return [sentence]
    return []


def overview_section(found: Overview) -> Section:
    trends, findings = found.trends, findings_of(found)
    pictures = [view for view in (map_view(found), stations_view(found)) if len(view)]
    first, others = (
        _findings_view("findings", tr("Findings"), findings.leading),
        _findings_view("others", tr("Other findings"), findings.others),
    )
    views = [first, *(view for view in (others, *pictures, _stopped_view(found)) if len(view))]
    caveats = [chance_notice(trends)] if (trends.is_clear & ~trends.is_firm & trends.is_current).any() else []
    if len(found.all_breaches):
        caveats += year_notices(found)
        caveats += _assumed_target(found)
    return Section(
        tr("Overview"),
        tr("How is the river doing?"),
        findings.answer,
        views,
        caveats,
        methods=_methods(found),
        figures=figures(found),
        lead=(pictures[0].key, "findings"),
        in_brief=("findings", "river", "stations"),
        document=partial(yearly_report, found, findings),
    )


def _methods(found: Overview) -> list[tuple[str, str]]:
    """The methods that gave some finding."""
    methods = status_words.methods(found.assessment) if found.assessment and found.classes else []
    methods += [breach_method()] if len(found.all_breaches) else []
    return methods + ([trend_method()] if found.trends.is_tested.any() else [])


def _findings_view(key: str, title: str, findings: list[Finding]) -> View:
    columns = [
        column("topic", tr("Topic"), [one.topic for one in findings], severities=[one.severity for one in findings]),
        column("finding", tr("Finding"), [one.sentence for one in findings]),
    ]
    return View(key, title, columns, summary_columns=("topic", "finding"))


def _stopped_view(found: Overview) -> View:
    columns = [
        column("station", tr("Station"), [station_name(one.station) for one in found.stopped]),
        column("parameter", tr("Parameter"), [one.parameter or tr("Every parameter") for one in found.stopped]),
        column("last", tr("Last measured"), [one.last for one in found.stopped], "date"),
    ]
    note = tr("These have had no result for two years, and for three of their usual gaps, while others went on.")
    return View("stopped", tr("No longer measured"), columns, note)
