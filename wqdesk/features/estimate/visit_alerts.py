"""What a programme's visits say as wholes: those that were not made, and those that found something unusual."""

from collections import Counter

import numpy as np

from wqdesk.data.names import station_name
from wqdesk.features.estimate import reasons
from wqdesk.features.estimate.likely import period_text
from wqdesk.features.estimate.results import Estimation
from wqdesk.language import listed, tr

Visit = tuple[int, str]
"""A period and a station."""
_LEAST_OUTSIDE = 4
_UNUSUAL_SHARE = 0.4
"""Four times the usual share. One storm moves many parameters together, so a binomial test would cry wolf."""


def visit_alerts(estimation: Estimation) -> list[str]:
    lines = []
    if missed := _missed_visits(estimation):
        lines.append(tr("Planned visits have no results: {visits}.", visits=_named(estimation, missed)))
    if unusual := unusual_visits(estimation):
        lines.append(
            tr(
                "Many results were outside their intervals at {visits}. After a storm or a spill, the estimates for "
                "the other stations may be wrong too.",
                visits=_named(estimation, unusual),
            )
        )
    return lines


def unusual_visits(estimation: Estimation) -> list[Visit]:
    audited: Counter[Visit] = Counter()
    outside: Counter[Visit] = Counter()
    for series in estimation.series:
        is_outside = (series.checks < series.lower) | (series.checks > series.upper)
        audited.update(
            (step, series.station) for step in series.steps[~np.isnan(series.checks + series.lower)].tolist()
        )
        outside.update((step, series.station) for step in series.steps[is_outside].tolist())
    return [visit for visit, count in outside.items() if count >= max(_LEAST_OUTSIDE, _UNUSUAL_SHARE * audited[visit])]


def _missed_visits(estimation: Estimation) -> list[Visit]:
    planned, made = set(), set()
    for series in estimation.series:
        made |= {(step, series.station) for step in series.steps[series.sampled].tolist()}
        for step, warnings in zip(series.steps.tolist(), series.warnings, strict=True):
            if reasons.NOT_AS_PLANNED in warnings:
                planned.add((step, series.station))
    return list(planned - made)


def _named(estimation: Estimation, visits: list[Visit]) -> str:
    """The latest first."""
    ordered = sorted(visits, key=lambda visit: (-visit[0], visit[1]))
    names = [
        tr("{station} in {period}", station=station_name(code), period=period_text(estimation, step))
        for step, code in ordered
    ]
    return listed(names, 3)
