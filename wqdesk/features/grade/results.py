"""The settings and the results of grading."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from wqdesk.data.matching import Match
from wqdesk.data.named_suspects import Suspect
from wqdesk.data.names import find_name
from wqdesk.data.standards import Standard

NOT_MEASURED, UNCLEAR = -1, -2
"""In place of a class. UNCLEAR is a result whose limit leaves it on either side of the standard."""


@dataclass(frozen=True)
class GradeSettings:
    standard: Standard
    target: str = ""
    """The worst grade that is not polluted; empty for the standard's usual one."""
    matches: dict[str, str] = field(default_factory=dict)
    years: tuple[int, int] | None = None
    """The period of the CCME index; None for the whole record."""
    near_matches: dict[str, dict[str, bool]] = field(default_factory=dict)
    """By item and parameter: whether the analyst accepts a near match."""

    @property
    def target_index(self) -> int:
        grades = self.standard.grades[:-1]
        return find_name(self.target, grades, "grade") if self.target else self.standard.usual_target

    @property
    def item_target(self) -> int:
        """The class that a single item must meet. The River Pollution Index sets none, so it is the best."""
        return 0 if self.standard.key == "rpi" else self.target_index


@dataclass(frozen=True)
class StationIndex:
    """A station's CCME index."""

    station: str
    parameters: int
    tests: int
    failed: int
    factors: tuple[float, float, float]
    index: float
    """NaN without four parameters of four visits each."""


@dataclass(frozen=True, eq=False)
class Grading:
    settings: GradeSettings
    matches: tuple[Match, ...]
    samples: pd.DataFrame
    classes: np.ndarray
    """Samples × items."""
    grades: np.ndarray
    """A position in the standard's grades, or NOT_MEASURED."""
    points: np.ndarray
    """The River Pollution Index, where that is the standard."""
    ccme: tuple[StationIndex, ...]
    apart: tuple[int, ...] = ()
    """The items that are reported separately, and do not decide the grade."""
    suspects: tuple[Suspect, ...] = ()
    """Those that decide a polluted sample's grade."""
    doubted: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), bool))
    """Samples × items: an unused near match may fail there, so the sample is not called clean."""

    @property
    def withheld(self) -> np.ndarray:
        """Samples × items: those whose near match leaves the sample without a grade."""
        if self.doubted.shape != self.classes.shape:
            return np.zeros(self.classes.shape, bool)
        return self.doubted & (self.grades < 0)[:, None]

    @property
    def polluted(self) -> np.ndarray:
        return self.grades > self.settings.target_index

    @property
    def graded_classes(self) -> np.ndarray:
        """Samples × the items that decide the grade."""
        return np.delete(self.classes, self.apart, axis=1)

    @property
    def deciding(self) -> np.ndarray:
        """Samples × items: those in a graded sample's worst class."""
        worst = (self.classes == self.graded_classes.max(axis=1, keepdims=True)) & (self.grades >= 0)[:, None]
        worst[:, self.apart] = False
        return worst
