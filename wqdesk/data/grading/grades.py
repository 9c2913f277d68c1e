"""The rule that grades a station, and the grades that it gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from wqdesk.data.matching import Match
from wqdesk.data.standards import Standard
from wqdesk.engine.years import years_of
from wqdesk.language import tr

NOT_MEASURED, UNCLEAR, TOO_FEW, HELD, UNPAIRED = -1, -2, -3, -4, -5
"""In place of a class. UNCLEAR is a result whose limit leaves it on either side of the standard.

In a month or a year, TOO_FEW is an item that was sampled too little, and HELD one that awaits a word on its unit.
UNPAIRED is a result whose limit is a formula of something that was not measured with it.
"""
Role = Literal["class", "apart", "extra"]
"""An item gives the sample its class, or is reported apart, or is a typed limit that the standard's classes lack."""


@dataclass(frozen=True)
class Rule:
    """What some stations are graded by: their standard and target, with the typed limits put in."""

    stations: tuple[str, ...]
    standard: Standard
    """It has no items where the stations have no standard."""
    target: int
    """The worst grade that is not polluted."""
    matches: tuple[Match, ...]
    """One for each item."""
    roles: tuple[Role, ...]
    typed: tuple[int, ...] = ()
    """The items whose limit the analyst typed."""
    facts: tuple[tuple[str, str, str], ...] = ()
    """The cells of the stations table that the standard's formulas use: a station, a name and its text."""
    has_target: bool = True
    """Whether the target was chosen. If not, it is the standard's usual line, and no one's objective."""

    @property
    def is_index(self) -> bool:
        return self.standard.key == "rpi"

    @property
    def is_gb_3838(self) -> bool:
        return self.standard.is_gb_3838

    @property
    def yearly_items(self) -> list[bool]:
        """For each measured item, whether its limit is on a statistic of the year."""
        return [match.item.is_yearly for match in self.matches if match.used]

    @property
    def item_target(self) -> int:
        """The class that a single item must meet. The River Pollution Index sets none, so it is the best."""
        return 0 if self.is_index else self.target

    @property
    def title(self) -> str:
        return self.standard.shown_title if self.standard.items else tr("your own limits")

    @property
    def names(self) -> list[str]:
        """The items' names: in the analyst's own words, where one is matched."""
        names = [match.parameter.name if match.parameter else match.item.title for match in self.matches]
        return [
            tr("{item} ({statistic})", item=name, statistic=match.item.rule_title) if match.item.is_yearly else name
            for name, match in zip(names, self.matches, strict=True)
        ]

    @property
    def json_names(self) -> list[str]:
        """The items' names, the same in every language."""
        return [match.parameter.name if match.parameter else match.item.name for match in self.matches]

    def items(self, *roles: Role) -> list[int]:
        return [index for index, role in enumerate(self.roles) if role in roles]


@dataclass(frozen=True, eq=False)
class Grades:
    """The grades of samples, or of each station's months or years."""

    table: pd.DataFrame
    """For each row:

    station, time: the sample's, or the start of the period
    rule: a position in the grading's rules
    grade: a position in that rule's grades, or NOT_MEASURED
    polluted: worse than the station's target
    points: the River Pollution Index, where that is the standard
    decider: the deciding item that is furthest past its limit, or −1 in the best grade
    value, censor, limit, multiple: that item's, in the standard's unit
    depth: of that item's result, or else of the sample. It is there only if the data has depths.

    A sample also has timed and row. A period also has samples, polluted_samples, months, and beyond_limit: whether an
    item with too few samples fails on those that it has.
    """
    classes: np.ndarray
    """Rows × the items of each row's own rule, as are the next two."""
    deciding: np.ndarray
    """The items that give the row its grade."""
    withheld: np.ndarray
    """An unanswered near match may fail there, so the row is not called clean."""

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.table[name].to_numpy()

    @property
    def graded(self) -> np.ndarray:
        return self["grade"] >= 0

    @property
    def depths(self) -> np.ndarray:
        return self["depth"] if "depth" in self.table else np.full(len(self), np.nan)

    @property
    def years(self) -> np.ndarray:
        return years_of(self["time"])

    def at(self, rows: np.ndarray) -> "Grades":
        table = self.table.iloc[rows].reset_index(drop=True)
        return Grades(table, self.classes[rows], self.deciding[rows], self.withheld[rows])

    def where(self, flags: np.ndarray) -> "Grades":
        return self.at(np.flatnonzero(flags))

    def worst_first(self) -> "Grades":
        """The periods, polluted first, then by grade, by how far past the limit, and by polluted samples."""
        distance = np.nan_to_num(np.fmax(self["multiple"], self["points"]))
        return self.at(np.lexsort((-self["polluted_samples"], -distance, -self["grade"], ~self["polluted"])))

    def awaited(self, rules: tuple[Rule, ...]) -> list[Match]:
        """The matches whose unanswered offers leave some row without a grade."""
        return [
            match
            for rule, rows in self.by_rule(rules)
            for match, held in zip(rule.matches, self.withheld[rows].any(axis=0), strict=False)
            if held
        ]

    def by_item(self, rules: tuple[Rule, ...], flags: np.ndarray, *roles: Role) -> dict[str, np.ndarray]:
        """Flags of rows × items, as a mark on the rows for each flagged item's name. `roles` narrow the items."""
        found: dict[str, np.ndarray] = {}
        for rule, rows in self.by_rule(rules):
            for index, (name, role) in enumerate(zip(rule.names, rule.roles, strict=True)):
                if flags[rows, index].any() and (role in roles or not roles):
                    found.setdefault(name, np.zeros(len(self), bool))[rows] |= flags[rows, index]
        return found

    def breached(self, rules: tuple[Rule, ...]) -> np.ndarray:
        """Mark the items beyond their limit in each row. An index's have none, so fail where they make it fail."""
        breached = np.zeros(self.classes.shape, bool)
        for rule, rows in self.by_rule(rules):
            breached[rows] = self.classes[rows] > rule.item_target
            if rule.is_index:
                cells = rows[:, None], rule.items("class")
                breached[cells] = self.deciding[cells] & self["polluted"][rows, None]
        return breached

    def by_rule(self, rules: tuple[Rule, ...]) -> Iterator[tuple[Rule, np.ndarray]]:
        """Each rule that has rows, with their positions."""
        for index, rows in self.table.groupby("rule").indices.items():
            yield rules[int(index)], np.asarray(rows)


@dataclass(frozen=True)
class StationIndex:
    """A station's CCME index."""

    station: str
    parameters: int
    tests: int
    failed: int
    factors: tuple[float, float, float]
    index: float
    """NaN without four parameters of four visits each, or where an excursion is undefined."""
    year: int | None = None
    at_least: float | None = None
    """Where an excursion is undefined or censored: the index if it were without end. `index` is then the most."""


def is_all_yearly(rules: Sequence[Rule]) -> bool:
    """Whether every measured item has its limit on a statistic of the year, so that no sample has a grade."""
    return {yearly for rule in rules for yearly in rule.yearly_items} == {True}
