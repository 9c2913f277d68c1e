"""The few numbers that sum up a series' loads, and the unit that they are shown in."""

from typing import NamedTuple

import numpy as np

from wqdesk.data.measurements import BELOW
from wqdesk.features.loads.results import SeriesLoads
from wqdesk.presentation.numbers import amount

_YEARS_FOR_CHANGE = 5


class MassUnit(NamedTuple):
    symbol: str
    kg: float

    def text(self, kg: float) -> str:
        return amount(float(f"{kg / self.kg:.3g}"), self.symbol)


def mass_unit(*series: SeriesLoads) -> MassUnit:
    """Tonnes, unless the usual year's load is under one."""
    usual = np.median([one.estimated["kg"].median() for one in series])
    return MassUnit("t", 1000.0) if usual >= 1000 else MassUnit("kg", 1.0)


def normalised_change(series: SeriesLoads) -> float:
    """In the flow-normalised load from the first year to the last, as a share. NaN for a record too short for one."""
    line = series.estimated["flow_normalised_kg"].to_numpy()
    return float(line[-1] / line[0] - 1) if len(line) >= _YEARS_FOR_CHANGE and line[0] > 0 else np.nan


def share_of_load(series: SeriesLoads, column: str) -> float:
    """One of the years' shares, over the whole record."""
    years = series.estimated
    return float(years[column] @ years["kg"] / (years["kg"].sum() or 1))


def held_out_errors(series: SeriesLoads) -> dict[str, float]:
    """By method, Σ q·|predicted − observed| / Σ q·observed over the samples that every method predicts.

    A non-detect counts as half its limit. Empty where the methods have no sample in common.
    """
    samples = series.samples
    observed = np.where(samples["censor"] == BELOW, samples["value"] / 2, samples["value"])
    shared = ~np.isnan(list(series.held_out.values())).any(axis=0)
    if not shared.any():
        return {}
    flow, observed = samples["flow"].to_numpy()[shared], observed[shared]
    return {
        method: float(np.abs(predicted[shared] - observed) @ flow / (observed @ flow))
        for method, predicted in series.held_out.items()
    }


class HighFlows(NamedTuple):
    """The top tenth or so of the days, by flow."""

    least_flow: float
    days: float
    load: float
    samples: float


def high_flows(series: SeriesLoads) -> HighFlows:
    top = series.flow_classes.iloc[-2:]
    return HighFlows(top["least_flow"].iloc[0], top["days"].sum(), top["load"].sum(), top["samples"].sum())
