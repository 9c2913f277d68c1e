"""The settings and the results of grading."""

from dataclasses import dataclass

import numpy as np

from wqdesk.data.grading.grades import Grades, Rule, StationIndex
from wqdesk.data.named_suspects import Suspect
from wqdesk.data.network import RiverNetwork


@dataclass(frozen=True)
class GradeSettings:
    """A grading's one setting. Standards, targets, limits and matches are the project's set-up."""

    years: tuple[int, int] | None = None
    """The period of a single CCME index for each station; None for the whole record."""


@dataclass(frozen=True)
class WaterTypeFit:
    """A station whose agency classes fit the limits of the other water type."""

    station: str
    water: str
    """river or lake: the one that fits."""
    samples: int
    agree_now: int
    agree_then: int


@dataclass(frozen=True, eq=False)
class Agreement:
    """The agency's own verdict on each sample, from a column of the data."""

    column: str
    has_classes: bool
    """If not, it says only whether a sample is polluted."""
    said: np.ndarray
    """A position in the sample's grades; or 1 for polluted and 0 for clean. NOT_MEASURED where it says nothing."""
    water_types: tuple[WaterTypeFit, ...] = ()

    def compared(self, samples: Grades) -> np.ndarray:
        return (self.said >= 0) & samples.graded

    def agrees(self, samples: Grades) -> np.ndarray:
        return self.compared(samples) & (self.said == samples["grade" if self.has_classes else "polluted"])


@dataclass(frozen=True, eq=False)
class Grading:
    settings: GradeSettings
    rules: tuple[Rule, ...]
    samples: Grades
    months: Grades
    years: Grades
    """A run from the first release has no rows here, nor in `months`."""
    ccme: tuple[StationIndex, ...]
    """Over the settings' period."""
    ccme_by_year: tuple[StationIndex, ...] = ()
    agreement: Agreement | None = None
    network: RiverNetwork | None = None
    """For the map."""
    suspects: tuple[Suspect, ...] = ()
    """Those that would change a class of the reported year."""
    year: int | None = None
    """The latest that was sampled well enough. Runs of earlier releases have none."""

    @property
    def reported_year(self) -> int:
        return self.year or int(self.years.years[self.years.graded].max(initial=0))

    def of_year(self, year: int | None = None) -> Grades:
        """The rows of `year`, or else of the reported year: every station that was sampled, with a grade or without."""
        return self.years.where(self.years.years == (year or self.reported_year))

    def latest_year(self, year: int | None = None) -> Grades:
        """Those of the same rows that have a grade."""
        rows = self.of_year(year)
        return rows.where(rows.graded)
