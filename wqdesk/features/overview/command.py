"""The JSON of `wqdesk overview`."""

import numpy as np

from wqdesk.features.overview.results import Overview
from wqdesk.features.summary.command import breach_records
from wqdesk.features.trend.command import trends_json
from wqdesk.presentation.as_json import Json


def overview_json(found: Overview) -> Json:
    trends = trends_json(found.trends)["trends"]
    classes = [
        {"station": station, "year": own.year, "grade": own.grade, "polluted": bool(own.polluted)}
        for station, own in found.classes.items()
    ]
    return {
        "first": found.first_day,
        "last": found.last_day,
        "breaches": breach_records(found.trends.samples, found.breaches),
        "classes": classes,
        "ungraded": found.ungraded,
        "trends": [trends[series] for series in np.flatnonzero(found.trends.is_clear)],
        "suspect_values": found.suspects,
        "conflicts": found.conflicts,
        "stopped": [
            {"station": one.station, "parameter": one.parameter or None, "last": one.last} for one in found.stopped
        ],
    }
