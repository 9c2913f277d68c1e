"""What one reach does to one parameter: by how much it changes, whether any enters, and since when."""

from datetime import date
from typing import NamedTuple

import numpy as np

from wqdesk.analyses.loads.inputs import in_mg_per_litre
from wqdesk.analyses.loads.reasons import CannotEstimate
from wqdesk.analyses.reaches.results import LoadGain, Reach, SharedVisits, Verdict, exact
from wqdesk.data.limits import Limit
from wqdesk.data.parameters import Parameter
from wqdesk.engine.loads.annual import KG_A_DAY
from wqdesk.engine.loads.flow import DailyFlow
from wqdesk.engine.reaches import Median, by_month, flow_weights, log_ratios, mean_of, median_of, start_of_rise

RECENT_YEARS, NEW_YEARS = 5, 2
"""The figures are those of the last years. A rise that only the very last show is looked for too."""
FEWEST_MONTHS = 8
LEAST_RISE = 0.1
"""A smaller one is within the usual error of sampling and analysis."""
_SIMILAR_WITHIN = np.log(1.25)
_LOSES_WATER = 0.95


class Place(NamedTuple):
    above: tuple[str, ...]
    station: str
    parameter: Parameter
    km: float
    unbalanced: bool


def months_of_days(days: np.ndarray) -> np.ndarray:
    return days.astype("M8[D]").astype("M8[M]").astype(np.int64)


def recent_months(visits: SharedVisits) -> int:
    months = np.unique(months_of_days(visits.days))
    return int((months > months.max(initial=-(10**6)) - 12 * RECENT_YEARS).sum())


def judge_reach(
    place: Place, visits: SharedVisits, current: bool, limit: Limit | None, flow: DailyFlow | None
) -> Reach:
    month_of_visit = months_of_days(visits.days)
    months, logs = np.unique(month_of_visit), by_month(log_ratios(visits.below, visits.above), month_of_visit)
    first, newest = np.searchsorted(months, months[-1] - 12 * np.array([RECENT_YEARS, NEW_YEARS]), side="right")
    change, since, from_the_start = median_of(logs[:, first:]), None, False
    if len(months) - newest >= FEWEST_MONTHS:
        lately = median_of(logs[:, newest:])
        is_new = _rises(lately) and not _rises(change)
        has_gone = change.lower > 0 and lately.upper < np.log1p(LEAST_RISE) <= change.least and lately.firm <= 0
        if is_new or has_gone:
            first, change = newest, lately
    if _rises(change):
        if (start := start_of_rise(logs, change.least)) is not None:
            since = _day(months[start])
            if _rises(since_then := median_of(logs[:, start:])) and start > first:
                first, change = start, since_then
        else:
            early = max(int(np.searchsorted(months, months[0] + 12 * NEW_YEARS)), FEWEST_MONTHS)
            from_the_start = median_of(logs[:, :early]).lower > 0

    rows = month_of_visit >= months[first]
    lately_visits = SharedVisits(*(part[..., rows] for part in visits))
    with np.errstate(divide="ignore"):
        typical = [
            exact(median_of(np.log(by_month(one[:, rows], month_of_visit[rows]))))
            for one in (visits.above, visits.below)
        ]
    load, load_change = _load_gain(lately_visits, place.parameter, len(months) - first, flow)
    return Reach(
        *place,
        visits,
        _day(months[first]),
        _day(months[-1]),
        months[first:],
        change,
        float(np.exp(typical[0])),
        float(np.exp(typical[1])),
        load,
        _verdict(change, load, load_change),
        since,
        from_the_start,
        current,
        limit,
    )


def _day(month: np.integer) -> date:
    day: date = np.datetime64(int(month), "M").item()
    return day


def _rises(change: Median) -> bool:
    return change.firm > 0 and change.least >= np.log1p(LEAST_RISE)


def _load_gain(
    visits: SharedVisits, parameter: Parameter, of_months: int, flow: DailyFlow | None
) -> tuple[LoadGain | None, Median | None]:
    """The load below less the branches' sum, and the median of their log ratio, if most months have flow."""
    rows = (visits.flow_below > 0) & (visits.flow_above > 0) & np.isfinite(visits.below + visits.above).all(axis=0)
    month = months_of_days(visits.days[rows])
    months = np.unique(month)
    if len(months) < max(FEWEST_MONTHS, of_months / 2):
        return None, None
    try:
        convert = in_mg_per_litre(parameter)[0]
    except CannotEstimate:
        return None, None
    water_below, water_above = visits.flow_below[rows], visits.flow_above[rows]
    below = convert(visits.below[:, rows]) * water_below * KG_A_DAY
    above = convert(visits.above[:, rows]) * water_above * KG_A_DAY
    daily = _daily_flows(flow, visits.days[rows])
    weights = flow_weights(water_below, month, daily) if len(daily) else np.ones(len(month))

    def mean(bounds: np.ndarray) -> tuple[float, float, float]:
        return mean_of(by_month(np.broadcast_to(bounds * weights, below.shape), month), months)

    gain = LoadGain(
        *mean(below - above[::-1]), mean(below)[0], mean(water_below - water_above)[0], mean(water_below)[0]
    )
    return gain, median_of(by_month(log_ratios(below, above), month))


def _daily_flows(flow: DailyFlow | None, days: np.ndarray) -> np.ndarray:
    """The flows from the first of these days to the last, less dry days. Empty unless most days were read."""
    if flow is None:
        return np.zeros(0)
    numbers = flow.days.astype(np.int64)
    inside = (numbers >= days[0]) & (numbers <= days[-1])
    is_daily = (inside & ~flow.filled & ~np.isnan(flow.flow)).sum() > (days[-1] - days[0]) / 2
    return flow.flow[inside & (flow.flow > 0) & is_daily]


def _verdict(change: Median, load: LoadGain | None, load_change: Median | None) -> Verdict:
    least_rise = np.log1p(LEAST_RISE)
    if change.lower > 0 and change.least >= least_rise:
        if (
            load
            and load_change
            and load_change.lower <= 0
            and load.lower <= 0
            and load.water < (_LOSES_WATER - 1) * load.water_below
        ):
            return "concentrates"
        return "enters" if change.firm > 0 else "probably-enters"
    if load and load_change and _rises(load_change) and load.lower > 0:
        return "with-water"
    if change.upper < 0 and change.most <= -least_rise:
        return "falls"
    return "similar" if max(-change.lower, change.upper) < _SIMILAR_WITHIN else "unclear"
