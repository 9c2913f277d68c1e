"""What an assessment holds."""

from dataclasses import dataclass

import pandas as pd

from wqdesk.data.grading.grades import Grades, Rule
from wqdesk.data.grading.record import Record
from wqdesk.data.matching import Match
from wqdesk.data.network import RiverNetwork

MET, FAILED, INSUFFICIENT = "met", "failed", "insufficient"
BETTER, WORSE = "better", "worse"
SURE = 0.8
"""A class with less confidence is marked as in doubt."""


@dataclass(frozen=True)
class AssessmentSettings:
    """What is drawn. The standards, the targets and the reporting year are the project's set-up."""

    station: str = ""
    parameter: str = ""


@dataclass(frozen=True, eq=False)
class Assessment:
    """Three tables, from each rule up to each station. They share these columns:

    station, and rule: a position in `rules`
    grade: a position in that standard's grades, or one of the codes for none in data/grading/grades.py
    class: the grade's code, or None
    verdict: MET, FAILED or INSUFFICIENT. With no target, only the standard's polluted grades fail.
    confidence: the chance that the grade is the true one, or NaN
    before: the grade of the period before, which shares no sample with this one
    change: BETTER or WORSE, where chance does not explain the difference, and otherwise empty
    """

    settings: AssessmentSettings
    rules: tuple[Rule, ...]
    year: int
    """The year in which every window ends."""
    years: tuple[int, ...]
    """Those that have samples."""
    by_rule: pd.DataFrame
    """A row for each station, parameter and item of its standard. It also has:

    parameter: its name, and item: a position in the rule's matches
    first, last: the window's days
    n, value, lowest, highest: as in `Figures`
    limit_of: the class whose `minimum` and `maximum` are given, with the count `beyond` them and the count `allowed`
    limits: the nearer of the two ends, for every class
    so_far: the grade that the samples give, however few they are
    lacking, unpaired, unseen: the samples still needed, those with no limit, and the quarters with no sample
    """
    by_parameter: pd.DataFrame
    """A row for each station and parameter. Its `decider` is the row of `by_rule` that gives it its grade."""
    by_station: pd.DataFrame
    """A row for each station that has a standard or a limit. Its `decider` is a row of `by_rule`, or −1."""
    awaited: tuple[Match, ...]
    """The items with a near match that the analyst has not answered."""
    record: Record
    network: RiverNetwork | None
    grades: Grades
    """The same stations as `by_station`, in its order."""
    unclassed: tuple[str, ...]
    """The parameters whose typed limit is no part of their station's standard, and so gives no class."""

    @property
    def has_target(self) -> bool:
        """Whether every station is held to a target that was chosen."""
        return all(rule.has_target for rule in self.rules if rule.matches)
