"""The settings and the results of comparing the stations along a river."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

import numpy as np

from wqdesk.data.limits import Limit
from wqdesk.data.named_suspects import Suspect
from wqdesk.data.parameters import Parameter, has_true_zero
from wqdesk.engine.reaches import Median

Verdict = Literal["enters", "probably-enters", "with-water", "concentrates", "falls", "similar", "unclear"]
_EXACT_WITHIN = 0.05


@dataclass(frozen=True)
class ReachSettings:
    outlet: str = ""
    parameter: str = ""
    """The one that the answer is about. Empty for all."""
    drawn: str = ""
    """The station at the foot of the reach whose visits are drawn. Empty for the first in rank."""


class SharedVisits(NamedTuple):
    """Those of a station that have a visit close in time at each station above it. Bounds are 2 × visits."""

    days: np.ndarray
    below: np.ndarray
    above: np.ndarray
    """The bounds of the branches' mixture."""
    flow_below: np.ndarray
    flow_above: np.ndarray
    """The branches' sum, in m³/s. NaN where any is unknown."""


class LoadGain(NamedTuple):
    """Means over the visits that have flow, weighted to match any daily flow. In kg a day, and m³/s."""

    kg: float
    lower: float
    upper: float
    kg_below: float
    water: float
    water_below: float


@dataclass(frozen=True, eq=False)
class Reach:
    """One parameter, from the nearest stations above to the station below."""

    above: tuple[str, ...]
    station: str
    parameter: Parameter
    km: float
    """Of its longest branch."""
    unbalanced: bool
    """Whether much of its branches' water fails to arrive."""
    visits: SharedVisits
    first: date
    last: date
    months: np.ndarray
    """The months from `first` to `last` that have shared visits, counted from 1970. The figures are theirs."""
    change: Median
    """Of ln(below / above)."""
    typical_above: float
    typical_below: float
    """Medians. NaN where non-detects or unknown shares leave them open."""
    load: LoadGain | None
    verdict: Verdict
    since: date | None
    """When a rise began, if that is within the record."""
    from_the_start: bool
    """Whether the first shared visits show the rise already."""
    current: bool
    limit: Limit | None

    @property
    def ratio(self) -> float:
        """Below over above. NaN where it is known only between bounds."""
        return float(np.exp(exact(self.change)))


def exact(median: Median) -> float:
    """A median of logarithms, or NaN if its bounds are far apart."""
    return (median.least + median.most) / 2 if median.most <= median.least + _EXACT_WITHIN else np.nan


class Unjudged(NamedTuple):
    """A reach with too few shared visits."""

    above: tuple[str, ...]
    station: str
    parameter: Parameter
    months: int


@dataclass(frozen=True, eq=False)
class Reaches:
    settings: ReachSettings
    reaches: tuple[Reach, ...]
    """The one that matters most comes first. There is at least one."""
    unjudged: tuple[Unjudged, ...]
    downwards: tuple[str, ...]
    """The stations on the network, each before those that its water passes."""
    outlets: tuple[str, ...]
    told_by: str
    unplaced: tuple[str, ...]
    """The sampled stations that are off the network, or on a river of unknown direction."""
    suspects: tuple[Suspect, ...]

    @property
    def chosen(self) -> list[Reach]:
        """Those of the parameter that the answer is about, or all if it has none."""
        return [one for one in self.reaches if one.parameter.name == self.settings.parameter] or list(self.reaches)


def is_pollutant(parameter: Parameter) -> bool:
    """Whether more of it can enter a river: not flow, oxygen, pH or temperature."""
    return not parameter.is_context and parameter.worse != "lower" and has_true_zero(parameter, np.zeros(0))
