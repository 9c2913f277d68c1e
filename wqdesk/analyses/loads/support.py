"""Which years a record can give a load for, and why the others have none."""

import numpy as np

from wqdesk.analyses.loads import reasons
from wqdesk.analyses.loads.inputs import Paired
from wqdesk.data.coverage import Coverage, flow_coverage
from wqdesk.engine.loads.annual import LOCAL_METHODS, LoadEstimator, Years, YearStatus
from wqdesk.engine.years import months_of, years_of
from wqdesk.language import Reason

_MOST_IN_UNSEEN_SEASON = 0.1
"""Of a year's water. So a river that is dry or frozen in the months without samples still has a load."""
_MOST_UNSEEN = 0.25
"""Of a year's water, at flows that the samples do not cover, or far in time from them."""
_FAR_DAYS = 60
"""No day is this far from a sample where visits are quarterly."""


def withheld_years(paired: Paired, estimator: LoadEstimator, method: str) -> dict[int, Reason]:
    """The years without a load, from the first sampled year to the last, each with its gravest reason."""
    years = estimator.years(method)
    sampled = np.flatnonzero(years.samples)
    rows = range(sampled[0], sampled[-1] + 1)
    unsampled = {
        int(years.year[row]): reasons.NO_SAMPLES for row in rows if years.mean_flow[row] and row not in sampled
    }
    of_flow = {int(years.year[row]): _by_status(years, row) for row in rows if years.status[row]}
    held = held_years(paired, estimator.year_starts)
    beyond = {int(years.year[row]): why for row, why in _beyond_samples(estimator, method).items() if row in rows}
    return dict(sorted((beyond | unsampled | of_flow | held).items()))


def held_years(paired: Paired, year_starts: int) -> dict[int, Reason]:
    """The sampled years whose flow or results lie beyond a step by a unit's factor."""
    held = {int(year): why for times, why in paired.held for year in np.unique(years_of(times, year_starts))}
    first, last = years_of(paired.span, year_starts)
    return {year: why for year, why in held.items() if first <= year <= last}


def normal_flow_is_unsampled(estimator: LoadEstimator, has_load: np.ndarray) -> bool:
    """Whether much of the record's water is floods above any sample, in years that have no load to show for it."""
    water = np.nan_to_num(estimator.flow.flow)
    unseen = (water > water[estimator.samples.day].max()) & ~has_load[estimator.year]
    return bool(water @ unseen > _MOST_UNSEEN * water.sum())


def _by_status(years: Years, row: int) -> Reason:
    by_status = {
        YearStatus.PART_YEAR: reasons.PART_YEAR,
        YearStatus.NEGATIVE_FLOW: reasons.NEGATIVE_FLOW,
        YearStatus.LONG_GAP: reasons.long_gap(days=years.missing_days[row] + years.filled_days[row]),
        YearStatus.MANY_GAPS: reasons.many_gaps(days=years.filled_days[row]),
        YearStatus.FEW_SAMPLES: reasons.few_in_year(count=years.samples[row]),
    }
    return by_status[years.status[row]]


def _beyond_samples(estimator: LoadEstimator, method: str) -> dict[int, Reason]:
    """By row: the years in which much of the water passed in seasons, at flows or at times that no sample shows."""
    flow, day, year = estimator.flow, estimator.samples.day, estimator.year
    water = np.nan_to_num(flow.flow)

    def over(most: float, days: np.ndarray) -> dict[int, float]:
        shares = np.bincount(year, water * days) / np.maximum(np.bincount(year, water), np.finfo(float).tiny)
        return {int(row): shares[row] for row in np.flatnonzero(shares > most)}

    found: dict[int, Reason] = {}
    if method in LOCAL_METHODS:
        far = _far_from_samples(day, year, within_year=method == "beale")
        found |= {
            row: reasons.far_in_time(share=share, days=_FAR_DAYS) for row, share in over(_MOST_UNSEEN, far).items()
        }
    flows = flow_coverage(flow.flow[day], flow.flow[np.isin(year, year[day])])
    for row, share in over(_MOST_UNSEEN, flows.unseen(flow.flow)).items():
        found[row] = reasons.unseen_flows(share=share, lowest=flows.lowest, highest=flows.highest)
    # The samples are repeated as one series for each year, so that all the years are looked at together.
    names = estimator.years(method).year
    coverage = Coverage(np.arange(len(names)).repeat(len(day)), np.tile(flow.days[day], len(names)), len(names))
    unseen = ~coverage.near(names, estimator.year_starts).seen_months
    for row, share in over(_MOST_IN_UNSEEN_SEASON, unseen[year, months_of(flow.days)]).items():
        found[row] = reasons.unseen_season(share=share, months=np.flatnonzero(unseen[row]) + 1)
    return found


def _far_from_samples(sampled: np.ndarray, year: np.ndarray, within_year: bool) -> np.ndarray:
    """Mark the days with no sample near them, or none of their own year."""
    days = np.arange(len(year))
    after = np.searchsorted(sampled, days)
    neighbours = sampled[np.clip([after - 1, after], 0, len(sampled) - 1)]
    near = np.abs(neighbours - days) <= _FAR_DAYS
    return ~(near & (year[neighbours] == year) if within_year else near).any(axis=0)
