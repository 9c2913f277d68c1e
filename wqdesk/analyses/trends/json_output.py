"""Trends as JSON."""

import numpy as np

from wqdesk.analyses.trends.results import NetworkTrends, as_percent
from wqdesk.analyses.trends.river import RiverTrends, river_trends
from wqdesk.analyses.trends.steps import is_at_least, step_percent, step_values
from wqdesk.data.censoring import mostly_non_detects
from wqdesk.engine.trends import LEVEL
from wqdesk.presentation.as_json import Json, records, whole_numbers
from wqdesk.presentation.sampled_months import month_numbers


def trends_json(found: NetworkTrends) -> Json:
    return {"trends": _series_records(found), "river_trends": _river_records(found), "steps": _step_records(found)}


def _series_records(found: NetworkTrends) -> list[Json]:
    samples, slopes, kendall, sizes, spans = found.samples, found.slopes, found.kendall, found.sizes, found.spans
    recent: dict[str, object] = {}
    for years, period in found.fit.recent.items():
        recent[f"direction_{years}"] = [code or None for code in found.recent_directions[years]]
        recent[f"firm_{years}"] = period.slopes.q < LEVEL
        has_size = found.logarithmic & ~mostly_non_detects(period.censored_share)
        recent[f"percent_{years}"] = as_percent(period.slopes.rate, has_size)
    return records(
        station=samples.station_codes,
        parameter=samples.parameter_names,
        unit=samples.units,
        direction=found.direction,
        firm=found.is_firm,
        current=~spans.is_past,
        first_year=spans.first,
        last_year=spans.last,
        gap=[ends if ends[0] else None for ends in spans.gap.tolist()],
        months=month_numbers(spans.months),
        all_seasons=spans.all_seasons,
        confidence=slopes.confidence,
        n=found.fit.whole.values,
        years=found.years,
        seasons=found.seasons,
        s=whole_numbers(kendall.s),
        variance=kendall.variance,
        variance_independent=kendall.variance_independent,
        p=kendall.p,
        p_independent=kendall.p_independent,
        p_persistent=slopes.p,
        q=slopes.q,
        slope=_slopes(found),
        fitted_slope=sizes.slope,
        lower=sizes.lower,
        upper=sizes.upper,
        sen_slope=kendall.slope,
        sen_lower=kendall.lower,
        sen_upper=kendall.upper,
        lower_independent=kendall.lower_independent,
        upper_independent=kendall.upper_independent,
        percent=found.percent_a_year,
        percent_lower=found.percents(slopes.lower),
        percent_upper=found.percents(slopes.upper),
        **recent,
        detectable=sizes.detectable,
        more_years=whole_numbers(found.more_years),
        thinned=found.thinned,
        flow_adjusted=found.adjusted,
        unmarked_limit=found.unmarked_limit,
        sampling_moved=found.moved,
    )


def _slopes(found: NetworkTrends) -> np.ndarray:
    """Sen's slope where it lies within the limits and no hour or depth moved, and otherwise the line's."""
    sen, sizes = found.kendall.slope, found.sizes
    return np.where(~found.moved & (sizes.lower <= sen) & (sen <= sizes.upper), sen, sizes.slope)


def _river_records(found: NetworkTrends) -> list[Json]:
    whole = river_trends(found)
    recent: dict[str, object] = {}
    for years in found.fit.recent:
        own = river_trends(found, years)
        recent[f"direction_{years}"] = [code or None for code in own.direction]
        recent[f"percent_{years}"] = as_percent(own.slopes.rate, own.logarithmic)
    return records(
        parameter=whole.names,
        direction=whole.direction,
        firm=whole.is_firm,
        stations=whole.stations,
        percent=as_percent(whole.slopes.rate, whole.logarithmic),
        lower=as_percent(whole.slopes.lower, whole.logarithmic),
        upper=as_percent(whole.slopes.upper, whole.logarithmic),
        **_in_units(whole),
        p=whole.slopes.p,
        q=whole.slopes.q,
        **recent,
    )


def _in_units(river: RiverTrends) -> dict[str, np.ndarray]:
    """The rates of the readings that have no percentage."""
    rates = zip(("slope", "slope_lower", "slope_upper"), river.slopes, strict=False)
    return {key: np.where(river.logarithmic, np.nan, values) for key, values in rates}


def _step_records(found: NetworkTrends) -> list[Json]:
    steps, samples = found.fit.steps, found.samples
    series = np.array([step.series for step in steps], int)
    before, after = np.reshape([step_values(found, step) for step in steps], (-1, 2)).T
    return records(
        station=samples.station_codes[series],
        parameter=samples.parameter_names[series],
        date=[f"{step.month}-01" for step in steps],
        percent=np.array([step_percent(found, step) for step in steps]),
        before=before,
        after=after,
        at_least=[is_at_least(found, step) for step in steps],
        shared=[step.shared_in is not None for step in steps],
        with_new_method=[step.with_new_method for step in steps],
    )
