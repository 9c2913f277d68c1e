"""The settings and the results of comparing cheaper programmes."""

import math
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from wqdesk.analyses.closure.results import Verdict
from wqdesk.data.limits import Tolerance
from wqdesk.data.named_suspects import Suspect
from wqdesk.data.parameters import Parameter
from wqdesk.engine.programme.calendars import measured_by
from wqdesk.language import Reason

TODAY, LESS_OFTEN, CLOSE, FIELD_ONLY = "today", "less_often", "close", "field_only"
ROTATION, ROUNDS, DESIGNED, OWN = "rotation", "rounds", "designed", "own"
SAVINGS = (LESS_OFTEN, CLOSE, FIELD_ONLY, ROTATION, ROUNDS, DESIGNED)
LEAST_BUDGET = 0.05
TREND_YEARS = 10


@dataclass(frozen=True)
class ProgrammeSettings:
    budget: float = 0.5
    """As a share of today's cost."""
    option: str = ""
    """The one to show and adopt. Empty for the one recommended."""
    own: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The analyst's own calendar: twelve visits for each station's code."""
    test_from: date | None = None
    amount: float | None = None
    """The budget in money. If it is given, `budget` follows from it."""
    currency: str = ""
    fewer_analyses: bool = False
    """Analyse only once a year what is never detected, or is far under its limit."""


@dataclass(frozen=True)
class Breaches:
    """Single samples of the test years that were beyond their limit."""

    measured: int = 0
    flagged: int = 0
    """Not sampled, but a breach in that month was called likely."""
    missed: int = 0
    false_alarms: int = 0
    """Months in which a breach was called likely, though every sample was within the limit."""
    undecided: int = 0
    """Censored samples that may lie on either side of the limit. They are in no other count."""

    @property
    def total(self) -> int:
        return self.measured + self.flagged + self.missed


@dataclass(frozen=True)
class SeriesScore:
    station: str
    parameter: Parameter
    years: int
    annual: float
    """Nine annual means in ten were within this share of the true one. NaN for a reading with no true zero."""
    monthly: Tolerance | None
    """Nine skipped months in ten were estimated this closely."""
    breaches: Breaches
    annual_amount: float = math.nan
    """As `annual`, but in its own unit, for a reading with no true zero."""


@dataclass(frozen=True)
class Scores:
    """What a calendar would have lost in the test years."""

    error: float
    """The annual means' absolute error, in each series' standard deviations, averaged over the series."""
    within: float
    """Nine annual means in ten were within this share of the true one, among the parameters with a true zero."""
    by_parameter: dict[str, float]
    """The same, by each parameter's name."""
    breaches: Breaches
    classes: int
    """Stations' years that have a class."""
    classes_changed: int
    """Those whose class differs, or is lost, with only the samples that the calendar keeps."""
    found_visits: float
    """The share of the calendar's visits that the test years have results for."""
    series: tuple[SeriesScore, ...]
    in_own_units: dict[str, float] = field(default_factory=dict)
    """As `by_parameter`, but in each one's unit, for the readings with no true zero."""
    weighted_error: float = math.nan
    """As `error`, but by the series' weights, so mostly of those with a limit."""
    limited_error: float = math.nan
    """As `error`, but only of the series with a limit."""

    @property
    def loss(self) -> float:
        """The error that options are ranked by."""
        return self.error if math.isnan(self.weighted_error) else self.weighted_error


@dataclass(frozen=True, eq=False)
class QuietSeries:
    """The analyses that could be made once a year. Arrays are stations × parameters."""

    marked: np.ndarray
    highest: np.ndarray
    """Each one's highest recent result, as a share of its limit. NaN if it was never detected."""
    costs: np.ndarray
    """Of each analysis, in a month with a full sample."""
    tested: int = 0
    """The test years' results in the series that the training years would have marked."""
    detected: int = 0
    """Those of them that were detected for the first time, or were no longer far under their limit."""
    breached: int = 0


@dataclass(frozen=True, eq=False)
class Option:
    key: str
    calendar: np.ndarray
    """The coming year's: stations × months, of engine.programme.calendars.Visit."""
    cost: float
    """As a share of today's."""
    expected_error: float
    """In a typical series' annual mean, as a share of it. It comes from the model, and needs no replay."""
    trend: float
    """The smallest trend that the middle series' samples would reveal, as a share of its mean in a year."""
    unsampled: int
    """Series that get no samples, and so no trend test."""
    breaks_rules: tuple[str, ...] = ()
    """The codes of the stations whose rules it breaks. Only the analyst's own calendar can."""
    scores: Scores | None = None


@dataclass(frozen=True)
class CurvePoint:
    option: str
    cost: float
    expected_error: float


@dataclass(frozen=True, eq=False)
class Programme:
    settings: ProgrammeSettings
    stations: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    needed: np.ndarray
    """Stations × parameters: the least visit that measures each series of the programme."""
    cost_today: float
    has_costs: bool
    """Without any, each visit costs 1."""
    day_cost: float
    has_limits: bool
    options: tuple[Option, ...]
    """Today's first."""
    recommended: str
    curve: tuple[CurvePoint, ...]
    unavailable: dict[str, Reason] = field(default_factory=dict)
    """Why an option is missing, by its key."""
    test_years: tuple[int, int] | None = None
    """The first and the last. None where the record allows no replay."""
    usual_error: float = math.nan
    """Scores.error of visiting every station less often and averaging the samples, with no estimates."""
    closure: tuple[Verdict, ...] = ()
    """The verdicts on the closed stations, where closing is the option shown."""
    notes: tuple[Reason, ...] = ()
    suspects: tuple[Suspect, ...] = ()
    typical_parameter: Parameter | None = None
    """Where no parameter has a true zero, expected errors and trends are this one's, in its unit and not as shares."""
    only_seasonal: bool = False
    """No series was sampled in every season, so each mean is that of the sampled months."""
    rounds: np.ndarray | None = None
    """By station: its position in `round_names`. None in a run from before rounds were found."""
    round_names: tuple[str, ...] = ()
    limited: tuple[str, ...] = ()
    """The names of the parameters that have a limit."""
    quiet: QuietSeries | None = None
    assumptions: tuple[tuple[str, str, float], ...] = ()
    """The costs, rules and weights used: a key of the set-up, a station's code or a parameter's name, and its value."""
    rivers: tuple[str, ...] = ()
    """By station."""
    last_visit: date | None = None
    due: np.ndarray | None = None
    """Months × stations × parameters: when a visit measures each series. None for every month."""
    visits_a_month: np.ndarray | None = None
    """By station: the visits that a month of the calendar stands for. None for one each."""

    @property
    def times_a_month(self) -> np.ndarray:
        return np.ones(len(self.stations), int) if self.visits_a_month is None else self.visits_a_month.astype(int)

    def visits_of(self, option: Option) -> int:
        """In a year."""
        return int(np.count_nonzero(option.calendar, axis=1) @ self.times_a_month)

    @property
    def planned(self) -> np.ndarray:
        """Months × stations × parameters: what the chosen calendar measures, before any analysis is made yearly."""
        return measured_by(self.chosen.calendar, self.needed, self.due)

    @property
    def occasional(self) -> np.ndarray:
        """Mark the series that are analysed only in their usual months."""
        return np.zeros(self.needed.shape, bool) if self.due is None else ~self.due.all(axis=0) & (self.needed > 0)

    @property
    def round_of(self) -> list[str]:
        """Each station's round, by name."""
        return [""] * len(self.stations) if self.rounds is None else [self.round_names[at] for at in self.rounds]

    @property
    def yearly(self) -> np.ndarray:
        """Mark the series that are analysed only once a year."""
        is_used = self.quiet and self.settings.fewer_analyses and self.chosen.key != TODAY
        return self.quiet.marked if self.quiet and is_used else np.zeros(self.needed.shape, bool)

    def option(self, key: str) -> Option | None:
        return next((one for one in self.options if one.key == key), None)

    @property
    def today(self) -> Option:
        return self.options[0]

    @property
    def chosen(self) -> Option:
        """The one to show and adopt."""
        return self.option(self.settings.option) or self.option(self.recommended) or self.today

    def closed_by(self, option: Option) -> list[str]:
        lost = self.today.calendar.any(axis=1) & ~option.calendar.any(axis=1)
        return [self.stations[station] for station in np.flatnonzero(lost)]
