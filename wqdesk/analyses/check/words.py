"""A check in words, for its page and its brief, and for every command that is given new files."""

from wqdesk.analyses.check.reasons import conflict_of
from wqdesk.analyses.check.results import Check, Conflict, Finding, Kind
from wqdesk.data.names import listed_stations
from wqdesk.language import day_text, listed, tr, tr_noop, tr_plural
from wqdesk.presentation.series_names import series_name

_TITLES: dict[Kind, str] = {
    "station": tr_noop("Unknown station"),
    "parameter": tr_noop("Unknown parameter"),
    "conflict": tr_noop("Conflict"),
    "date": tr_noop("Doubtful date"),
    "unit": tr_noop("Changed unit"),
    "copy": tr_noop("Copied visit"),
    "fault": tr_noop("Sensor fault"),
    "event": tr_noop("Event"),
    "class": tr_noop("Worse class"),
    "lower_class": tr_noop("Worse class"),
    "better_class": tr_noop("Better class"),
    "suspect": tr_noop("Suspect value"),
    "breach": tr_noop("Breach"),
    "unread": tr_noop("Not read"),
    "position": tr_noop("Changed position"),
    "missing_visit": tr_noop("Missing visit"),
    "missing_parameter": tr_noop("Missing parameter"),
    "detection_limit": tr_noop("Changed detection limit"),
    "usual_breach": tr_noop("Repeat breach"),
    "new_station": tr_noop("New station"),
    "new_parameter": tr_noop("New parameter"),
    "converted": tr_noop("Converted"),
    "missing_result": tr_noop("Missing result"),
    "decided": tr_noop("Your answer"),
}


def kind_title(kind: Kind) -> str:
    return tr(_TITLES[kind])


def subject(finding: Finding, most: int = 3) -> str:
    """The stations or the parameters that a finding is about. It may be about neither."""
    stations, parameters = finding.stations, finding.parameters
    if len(stations) == len(parameters) == 1:
        return series_name(parameters[0], stations[0])
    return listed(parameters, most) if parameters else listed_stations(stations, most)


def described(finding: Finding, most: int = 3) -> str:
    """A finding without its kind."""
    about = subject(finding, most)
    return tr("{subject}, {detail}", subject=about, detail=finding.detail) if about else str(finding.detail)


def sentence(finding: Finding) -> str:
    return tr("{kind}: {finding}.", kind=kind_title(finding.kind), finding=described(finding))


def conflict_text(one: Conflict) -> str:
    """Both values, each with its file and cell."""
    return tr("{subject}, {detail}", subject=series_name(one.parameter, one.station), detail=conflict_of(one))


def leading_sentences(found: Check, of_each_kind: int) -> list[str]:
    """The first few findings of each kind that needs action, and how many more there are."""
    by_kind: dict[Kind, list[Finding]] = {}
    for finding in found.to_act_on:
        by_kind.setdefault(finding.kind, []).append(finding)
    lines = [sentence(one) for own in by_kind.values() for one in own[:of_each_kind]]
    if more := len(found.to_act_on) - len(lines):
        lines.append(tr_plural("{count:,} more finding needs action.", "{count:,} more findings need action.", more))
    return lines


def source_name(found: Check) -> str:
    return listed(found.files, 2) if found.files else tr("the latest month")


def span_text(found: Check) -> str:
    return " – ".join(dict.fromkeys(day_text(time) for time in found.span or ()))


def what_is_new(found: Check) -> str:
    if not found.results:
        return tr("There is no new result in {files}.", files=source_name(found))
    return tr_plural(
        "{count:,} new result in {files}, at {stations} ({span}).",
        "{count:,} new results in {files}, at {stations} ({span}).",
        found.results,
        files=source_name(found),
        stations=listed_stations(found.stations, 3),
        span=span_text(found),
    )
