"""What an overview holds."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

import pandas as pd

from wqdesk.analyses.assessment.results import Assessment
from wqdesk.analyses.trends.results import NetworkTrends
from wqdesk.data.breaches import Unlimited, unjudged
from wqdesk.data.limits import Limit
from wqdesk.data.series_samples import SeriesSamples
from wqdesk.data.unit_steps.step import UnitStep
from wqdesk.language import unit_text

Outcome = Literal["met", "breached", "not judged"]


@dataclass(frozen=True)
class OverviewSettings:
    """An overview's settings. It has none: the scope and the set-up decide everything."""


class Stopped(NamedTuple):
    station: str
    parameter: str
    """Empty where the whole station has stopped."""
    last: date


class Unsampled(NamedTuple):
    """Something with a limit and no breach in the year reported, but at most half its earlier quarters or depth."""

    station: str
    parameter: str
    """Empty where that holds for every limit of the station."""
    results: int
    breached_before: bool
    """In the last year before in which it was sampled."""


class StationClass(NamedTuple):
    year: int
    grade: str
    """Its code."""
    title: str
    polluted: bool


class YearlyLimit(NamedTuple):
    """A station's limit on a statistic of the year reported."""

    station: str
    item: str
    outcome: Outcome


class WorstBreach(NamedTuple):
    station: str
    written: str
    unit: str
    limit: Limit

    @property
    def result(self) -> str:
        is_long = self.written.isdigit() and len(self.written) > 4
        return f"{format(int(self.written), ',') if is_long else self.written} {unit_text(self.unit)}".strip()


@dataclass(frozen=True, eq=False)
class Overview:
    settings: OverviewSettings
    trends: NetworkTrends
    first_day: date
    last_day: date
    """Of the samples. A gauge's record may run on."""
    year: int
    """The year reported: the one chosen, or the latest that was sampled well enough."""
    judged: SeriesSamples
    """At every depth."""
    all_breaches: pd.DataFrame
    """The `breaches_by_year` of the judged samples."""
    unlimited: Unlimited
    unsampled: tuple[Unsampled, ...]
    classes: dict[str, StationClass]
    """By station, in the year reported."""
    ungraded: tuple[str, ...]
    """The stations that have limits from a standard in that year, but no class."""
    yearly: tuple[YearlyLimit, ...]
    unit_steps: tuple[UnitStep, ...]
    suspects: int
    slips: int
    """The suspect values that are in no unit step."""
    conflicts: int
    stopped: tuple[Stopped, ...]
    assessment: Assessment | None
    is_year_chosen: bool
    worst_breaches: dict[str, WorstBreach]
    """By parameter, in the year reported."""

    @property
    def breaches(self) -> pd.DataFrame:
        """The breaches of the year reported."""
        return self.all_breaches[self.all_breaches["year"] == self.year]

    @property
    def newer_breaches(self) -> pd.DataFrame:
        return self.all_breaches[self.all_breaches["year"] > self.year]

    @property
    def is_all_judged(self) -> bool:
        """Whether every result of the year was judged, and everything with a limit was sampled."""
        return not (unjudged(self.breaches).any() or any(self.unlimited) or self.unsampled)
