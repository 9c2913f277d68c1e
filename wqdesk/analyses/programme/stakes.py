"""What is at stake in each series: its limits, its weight, and how much a class or a breach is in doubt."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wqdesk.data.panel import Series
from wqdesk.data.project_data import ProjectData
from wqdesk.data.station_limits import from_item_unit
from wqdesk.engine.filling.record import MONTHS, Record

_UNLIMITED_SHARE = 0.1
"""Together, the series without a limit count this much of those with one."""
RECENT_MONTHS = 60
_DOUBT_WEIGHT, _OTHER_CLASSES = 2.0, 0.5
"""Doubt about a limit can triple a series' weight, and doubt about another class's boundary double it."""
_LEAST_RESULTS = 18
FAR_UNDER = 0.25
"""As a share of the limit."""


class Limited(NamedTuple):
    """A series' limits, in its parameter's unit. They are infinite or NaN where there is none, or it is a formula."""

    minimum: float
    maximum: float
    boundaries: list[float]
    """Of all its classes."""
    least_samples: float = 0
    """In a year."""
    needs_quarters: bool = False


@dataclass(frozen=True, eq=False)
class Stakes:
    """Arrays are stations × parameters."""

    limited: dict[Series, Limited]
    weights: np.ndarray
    """From the limits and the analyst alone, so no result moves them."""
    in_laboratory: np.ndarray

    def importance(self, record: Record) -> np.ndarray:
        """The weights, raised where recent results lie on both sides of a boundary.

        With a share p beyond it, the doubt is 2√(p(1 − p)). Neyman's allocation samples in that proportion.
        """
        importance = self.weights.copy()
        for series, limited in self.limited.items():
            low, high = (ends[-RECENT_MONTHS:, *series] for ends in (record.low, record.high))
            ends = np.array([limited.minimum, limited.maximum, *limited.boundaries])[:, None]
            over, under = (low > ends).sum(axis=1), (high <= ends).sum(axis=1)
            doubts = 2 * np.sqrt(over * under) / np.maximum(over + under, 1)
            importance[series] *= 1 + _DOUBT_WEIGHT * max(doubts[:2].max(), _OTHER_CLASSES * doubts.max())
        return importance

    def quiet(self, record: Record) -> np.ndarray:
        """Mark the laboratory's series that in five years were never detected, or were always far under their limit."""
        recent = record.rows(slice(-RECENT_MONTHS, None))
        measured = ~np.isnan(recent.values)
        quiet = (recent.non_detects == measured).all(axis=0)
        for series, limited in self.limited.items():
            highest = recent.high[:, *series].max(where=measured[:, *series], initial=0)
            is_simple = limited.minimum == -np.inf and math.isfinite(limited.maximum) and limited.least_samples <= 1
            quiet[series] = is_simple and highest <= limited.maximum * (1 if quiet[series] else FAR_UNDER)
        return np.asarray(quiet & self.in_laboratory & (measured.sum(axis=0) >= _LEAST_RESULTS))

    @property
    def quarterly(self) -> np.ndarray:
        """Mark the stations that have no class without a sample in each quarter."""
        stations = [station for (station, _), limited in self.limited.items() if limited.needs_quarters]
        return np.isin(np.arange(len(self.weights)), stations)

    def least_months(self, visits_a_month: np.ndarray) -> np.ndarray:
        """The months of samples that each series' standard needs in a year."""
        least = np.zeros(self.weights.shape)
        for series, limited in self.limited.items():
            least[series] = limited.least_samples
        return np.minimum(np.ceil(least / visits_a_month[:, None] - 1e-9), MONTHS).astype(int)


def stakes_of(data: ProjectData, judged: np.ndarray) -> Stakes:
    """`judged` marks the series that count in the programme."""
    setups, codes = data.parameter_setups, data.panel.stations
    limited = {(s, p): found for s, p in np.argwhere(judged).tolist() if (found := _limited(data, (s, p)))}
    weights = np.ones(judged.shape)
    if limited:
        weights[:] = min(_UNLIMITED_SHARE * len(limited) / max(judged.sum() - len(limited), 1), _UNLIMITED_SHARE)
        weights[*np.transpose(list(limited))] = 1
    for parameter, setup in enumerate(setups):
        if setup.weight is not None:
            weights[:, parameter] = setup.weight
    weights *= judged * np.array([data.stations[code].weight for code in codes])[:, None]
    return Stakes(limited, weights, judged & [setup.role == "laboratory" for setup in setups])


def _limited(data: ProjectData, series: Series) -> Limited | None:
    code, parameter, limits = data.panel.stations[series[0]], data.panel.parameters[series[1]], data.limits
    objective = limits.objective(code)
    matches = limits.matches(objective.standard) if objective else ()
    items = [match.item for match in matches if parameter in match.used]
    # A class needs its samples whether or not a limit is typed.
    least = max((item.terms.least_samples / item.terms.years for item in items), default=0)
    needs_quarters = any(item.needs_quarters for item in items)
    if objective is None or limits.is_typed(code, parameter):
        limit = limits.of(code, parameter)
        return Limited(limit.minimum, limit.maximum, [], least, needs_quarters) if limit else None
    if not items:
        return None
    # Items × minimum and maximum × classes
    ends = np.array([(item.minima, item.maxima) for item in items], float)
    for own, item in zip(ends, items, strict=True):
        own[np.isfinite(own)] = from_item_unit(parameter, item)(own[np.isfinite(own)])
        if item.varies:
            own[:] = np.nan
    target = ends[:, :, min(objective.target, ends.shape[2] - 1)]
    return Limited(target[:, 0].max(), target[:, 1].min(), ends[np.isfinite(ends)].tolist(), least, needs_quarters)
