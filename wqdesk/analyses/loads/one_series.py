"""The loads of one parameter at one station, with no figure for a year that its record does not support."""

from dataclasses import asdict
from typing import NamedTuple

import numpy as np
import pandas as pd

from wqdesk.analyses.loads import reasons
from wqdesk.analyses.loads.inputs import Paired
from wqdesk.analyses.loads.results import Change, FlowSource, SeriesLoads
from wqdesk.analyses.loads.support import normal_flow_is_unsampled, withheld_years
from wqdesk.data.censoring import Bounds, mostly_non_detects
from wqdesk.data.coverage import Coverage
from wqdesk.data.parameters import Parameter
from wqdesk.data.skipped import Skipped
from wqdesk.engine.loads.annual import LoadEstimator, Loads
from wqdesk.engine.loads.bounds import load_bounds
from wqdesk.engine.loads.change import change_margin
from wqdesk.language import Reason
from wqdesk.runtime.progress import Progress

FLOW_CLASSES = (0.0, 0.5, 0.75, 0.9, 0.99)
"""The quantile of daily flow at which each class starts."""
_YEARS_FOR_CHANGE = 5
_COUNTS = ["samples", "filled_days"]
_FACTS = ["mean_flow", *_COUNTS]
"""The columns that a year without a load keeps."""


class About(NamedTuple):
    station: str
    parameter: Parameter
    basis: str
    catchment_area: float | None
    flow: FlowSource


class _Supported(NamedTuple):
    loads: Loads
    withheld: dict[int, Reason]
    bounds: dict[int, tuple[float, float]]

    @property
    def kg(self) -> pd.Series:
        """By year, over the flow record, and NaN where it is withheld."""
        years = self.loads.years.year
        return pd.Series(np.where(np.isin(years, list(self.withheld)), np.nan, self.loads.kg), years)


def estimate_series(
    about: About, paired: Paired, method: str, year_starts: int, progress: Progress
) -> SeriesLoads | Skipped:
    samples, flow = paired.samples, paired.flow
    estimator = LoadEstimator(samples, flow, year_starts)
    chosen = _supported(paired, estimator, method, lambda done: progress(0.8 * done))
    if chosen.kg.isna().all():
        year = max(chosen.bounds)
        return Skipped(about.station, about.parameter, reasons.no_year(year=year, why=asdict(chosen.withheld[year])))
    # The others cost little beside it, except for the automatic method.
    every = {method: chosen} | {
        name: _supported(paired, estimator, name, lambda done: progress(0.8))
        for name in estimator.methods
        if name not in (method, "auto")
    }
    has_load = chosen.kg.notna().to_numpy()
    if normal_flow_is_unsampled(estimator, has_load):
        blank = np.full(len(has_load), np.nan)
        loads = chosen.loads._replace(flow_normalised_kg=blank, flow_normalised_concentration=blank)
        chosen = chosen._replace(loads=loads)
    table = _year_table(chosen)
    lost_a_season = any(why.code == "load.unseen-season" for why in chosen.withheld.values())  # it bends the line
    return SeriesLoads(
        *about,
        method,
        table.reset_index(),
        chosen.withheld,
        {name: one.kg.reindex(table.index).to_numpy() for name, one in every.items()},
        sample_table(paired),
        {name: one.loads.held_out for name, one in every.items()},
        paired.left_out,
        _flow_classes(paired, np.where(has_load[estimator.year], chosen.loads.daily_concentration, np.nan)),
        tuple(chosen.loads.weights.tolist()),
        chosen.bounds,
        None if lost_a_season else _change(estimator, chosen.loads, has_load, lambda done: progress(0.8 + 0.2 * done)),
    )


def sample_table(paired: Paired) -> pd.DataFrame:
    samples, flow = paired.samples, paired.flow
    columns = {
        "date": flow.days[samples.day].astype("M8[s]"),
        "flow": flow.flow[samples.day],
        "value": samples.value,
        "censor": samples.side,
    }
    return pd.DataFrame(columns)


def _supported(paired: Paired, estimator: LoadEstimator, method: str, progress: Progress) -> _Supported:
    """A method's loads, less those of the years beyond its samples and of those that only have bounds."""
    loads, withheld = estimator.estimate(method, progress), withheld_years(paired, estimator, method)
    ranges, bounds = Bounds(*load_bounds(estimator, method, loads)), {}
    for row in np.flatnonzero(ranges.censored & ~ranges.exact):
        if (year := int(loads.years.year[row])) not in withheld:
            bounds[year] = least, most = float(ranges.low[row]), float(ranges.high[row])
            withheld[year] = (
                reasons.at_least(least=least) if np.isinf(most) else reasons.between(least=least, most=most)
            )
    return _Supported(loads, dict(sorted(withheld.items())), bounds)


def _year_table(found: _Supported) -> pd.DataFrame:
    """Indexed by year, from the first that is sampled or withheld to the last."""
    loads, years = found.loads, found.loads.years
    columns = {
        "kg": loads.kg,
        "lower": loads.lower,
        "upper": loads.upper,
        "flow_normalised_kg": loads.flow_normalised_kg,
        "kg_per_day": loads.kg / years.days,
        "mean_concentration": loads.mean_concentration,
        "flow_normalised_concentration": loads.flow_normalised_concentration,
        "mean_flow": years.mean_flow,
        "samples": years.samples,
        "filled_days": years.filled_days,
        "share_above_sampled_flow": loads.share_above_sampled_flow,
    }
    listed = [*years.year[years.samples > 0], *found.withheld]
    table = pd.DataFrame(columns, index=years.year).reindex(pd.RangeIndex(min(listed), max(listed) + 1, name="year"))
    table.loc[list(found.withheld), table.columns.difference(_FACTS)] = np.nan
    table[_COUNTS] = table[_COUNTS].fillna(0).astype(int)
    return table


def _change(estimator: LoadEstimator, loads: Loads, has_load: np.ndarray, progress: Progress) -> Change | None:
    """The change between the first and the last year that has a load and mostly measured samples, if enough do.

    Both ends must be sampled in as many quarters as any of those years, since the line bends towards a missing season.
    """
    samples, line = estimator.samples, loads.flow_normalised_kg
    censored = np.bincount(estimator.year[samples.day], samples.side != 0, len(line))
    rows = np.flatnonzero(has_load & (line > 0) & ~mostly_non_detects(censored / np.maximum(loads.years.samples, 1)))
    rows = rows[loads.years.samples[rows] > 0]
    if len(rows) < _YEARS_FOR_CHANGE:
        return None
    sampled = Coverage(np.zeros(len(samples.day), int), estimator.flow.days[samples.day], 1).years(
        estimator.year_starts
    )
    quarters = sampled.set_index("year").loc[loads.years.year[rows], "quarters"].to_numpy()
    first, last = rows[quarters == quarters.max()][[0, -1]]
    if last - first + 1 < _YEARS_FOR_CHANGE:
        return None
    ratio, margin = float(line[last] / line[first]), change_margin(estimator, first, last, progress)
    if not np.isfinite(margin):
        return None
    years = loads.years.year.tolist()
    return Change(years[first], years[last], ratio - 1, ratio / margin - 1, ratio * margin - 1)


def _flow_classes(paired: Paired, concentration: np.ndarray) -> pd.DataFrame:
    """Each class of flow's shares, over the years that have a load. Classes that ties make alike are merged."""
    flow, estimated = paired.flow.flow, ~np.isnan(concentration)
    least = np.unique(np.quantile(flow[estimated], FLOW_CLASSES, method="lower"))

    def shares(flows: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        totals = np.bincount(np.searchsorted(least[1:], flows, side="right"), weights, len(least))
        return totals / (totals.sum() or 1)

    return pd.DataFrame(
        {
            "least_flow": least,
            "days": shares(flow[estimated]),
            "load": shares(flow[estimated], (concentration * flow)[estimated]),
            "samples": shares(flow[paired.samples.day]),
        }
    )
