"""The settings and the results of a summary."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wqdesk.data.named_suspects import Suspect
from wqdesk.data.network import RiverNetwork
from wqdesk.data.series_samples import SeriesSamples
from wqdesk.language import tr_noop
from wqdesk.settings import setting

if TYPE_CHECKING:  # it loads SciPy, which reading the command line does without
    from wqdesk.engine.trends.order_statistics import Summaries

PERCENTS = (5, 10, 25, 50, 75, 90, 95)
SEASONS = {
    "Dec-Feb": tr_noop("Dec to Feb"),
    "Mar-May": tr_noop("Mar to May"),
    "Jun-Aug": tr_noop("Jun to Aug"),
    "Sep-Nov": tr_noop("Sep to Nov"),
}
"""Each season's code and title. They are named by their months, which holds in both hemispheres."""


@dataclass(frozen=True)
class ChartChoices:
    """They change no statistic. One that is empty is chosen from the data."""

    parameter: str = ""
    stations: tuple[str, ...] = ()
    against: str = ""
    logarithmic: bool | None = None
    first: str = ""
    """The key of the view to show first."""


@dataclass(frozen=True)
class SummarySettings:
    by: str = setting(
        "station",
        tr_noop("Statistics by"),
        tr_noop("Summarise each station's whole record, or split it by year or by season."),
        choices={"station": tr_noop("station"), "year": tr_noop("year"), "season": tr_noop("season")},
    )
    year_starts: int = setting(
        1,
        tr_noop("Year starts in month"),
        tr_noop("1 gives calendar years, and 10 water years from October. A year is named for its end."),
        between=(1, 12),
    )
    charts: ChartChoices = field(default_factory=ChartChoices)


@dataclass(frozen=True, eq=False)
class Groups:
    """A row for each series, or for each of its years or seasons that has results."""

    series: np.ndarray
    part: np.ndarray
    """The year, or the position in SEASONS."""
    statistics: "Summaries"
    breaches: np.ndarray
    """NaN where there is no limit."""
    undecided: np.ndarray

    def percentile(self, percent: int) -> np.ndarray:
        return self.statistics.percentiles[:, PERCENTS.index(percent)]

    def is_minimum(self, percent: int) -> np.ndarray:
        return self.statistics.percentile_is_minimum[:, PERCENTS.index(percent)]


@dataclass(frozen=True, eq=False)
class Summary:
    settings: SummarySettings
    samples: SeriesSamples
    groups: Groups
    breaches: pd.DataFrame
    """For each year of each series that has a limit: series, year, results, breaches and undecided."""
    network: RiverNetwork | None
    suspects: tuple[Suspect, ...]
