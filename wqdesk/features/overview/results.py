"""What an overview holds."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import pandas as pd

from wqdesk.features.grade.results import StationClass
from wqdesk.features.trend.results import NetworkTrends


@dataclass(frozen=True)
class OverviewSettings:
    """It has none: the scope and the set-up decide everything."""


class Stopped(NamedTuple):
    station: str
    parameter: str
    """Empty where the whole station has stopped."""
    last: date


@dataclass(frozen=True, eq=False)
class Overview:
    settings: OverviewSettings
    trends: NetworkTrends
    first_day: date
    last_day: date
    """Of the samples. A gauge's record may run on."""
    breaches: pd.DataFrame
    """The last year that has results with a limit: series, year, results, breaches and undecided."""
    classes: dict[str, StationClass]
    """By station, in the latest year."""
    ungraded: tuple[str, ...]
    """The stations that have limits from a standard in the latest year, but no class."""
    suspects: int
    conflicts: int
    stopped: tuple[Stopped, ...]
