"""The map of the stations' classes, which the status page and the Overview share."""

from wqdesk.analyses.assessment.results import SURE, Assessment
from wqdesk.analyses.assessment.rows import worst_first
from wqdesk.analyses.assessment.words import grade_title, period_words
from wqdesk.data.names import station_name
from wqdesk.language import tr
from wqdesk.presentation.grade_cells import grade_fills, grade_key
from wqdesk.presentation.river_map import river_map
from wqdesk.presentation.views import View, empty_view


def class_mark(title: str, confidence: float) -> str:
    """A class as it is written in a cell or on the map, with a question mark if it is in doubt."""
    return f"{title}?" if confidence < SURE else title


def class_map(found: Assessment) -> View:
    stations = worst_first(found, found.by_station)
    if found.network is None or not found.network.has_any(stations["station"]):
        return empty_view()
    labels, colours, results = {code: station_name(code) for code in stations["station"]}, {}, {}
    for row in stations[stations["grade"] >= 0].itertuples():
        rule = found.rules[row.rule]
        results[row.station] = class_mark(grade_title(rule, row.grade), row.confidence)
        labels[row.station] = tr("{name}: {mark}", name=labels[row.station], mark=results[row.station])
        colours[row.station] = grade_fills(rule)[row.grade]
    key = [entry for entry in grade_key(found.rules) if entry.colour in colours.values()]
    title = tr("Classes in {year}", year=period_words(found))
    return river_map(found.network, labels, colours, key=key, results=results, title=title)
