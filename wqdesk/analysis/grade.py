"""Grading samples by a standard's rule, and stations by the CCME index."""

import math
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from msgspec import Struct

from wqdesk.data.matching import Match, match_items, to_item_unit
from wqdesk.data.measurements import ABOVE, BELOW, DETECTED
from wqdesk.data.names import find_name
from wqdesk.data.parameters import Parameter
from wqdesk.data.standards import RPI_BANDS, RPI_POINTS, Item, Standard
from wqdesk.data.units import significant
from wqdesk.data.visits import Visits
from wqdesk.errors import InputError
from wqdesk.language import listed

NOT_MEASURED, UNCLEAR = -1, -2
"""In place of a class. UNCLEAR is a result whose limit leaves it on either side of the standard."""
CCME_BANDS = {"excellent": 95, "good": 80, "fair": 65, "marginal": 45, "poor": -math.inf}


@dataclass(frozen=True)
class GradeSettings:
    standard: Standard
    target: str = ""
    """The worst grade that is not polluted; empty for the standard's usual one."""
    matches: dict[str, str] = field(default_factory=dict)
    years: tuple[int, int] | None = None
    """The period of the CCME index; None for the whole record."""

    @property
    def target_index(self) -> int:
        grades = self.standard.grades[:-1]
        return find_name(self.target, grades, "grade") if self.target else self.standard.usual_target


@dataclass(frozen=True)
class StationIndex:
    station: str
    parameters: int
    tests: int
    failed: int
    factors: tuple[float, float, float]
    index: float
    band: str


class Grading(Struct, frozen=True, eq=False, tag="grading"):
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

    @property
    def polluted(self) -> np.ndarray:
        return self.grades > self.settings.target_index

    @property
    def deciding(self) -> np.ndarray:
        """Samples × items: the items in a graded sample's worst class."""
        return (self.classes == self.classes.max(axis=1, keepdims=True)) & (self.grades >= 0)[:, None]


def grade(visits: Visits, settings: GradeSettings) -> Grading:
    standard = settings.standard
    matches = match_items(standard, visits.parameters, settings.matches)
    if not any(match.parameter for match in matches):
        why = [match.note for match in matches if match.note != "not measured"]
        raise InputError(
            f"None of the parameters matches an item of {standard.title}"
            + (f": {listed(why, 3)}." if why else f", which has {listed([item.name for item in standard.items])}.")
            + " Match them yourself (--match ITEM=PARAMETER)."
        )
    is_rpi = standard.key == "rpi"
    target = 0 if is_rpi else settings.target_index
    classes = np.full((len(visits.samples), len(matches)), NOT_MEASURED, np.int8)
    excursions = np.zeros(classes.shape)
    for index, match in enumerate(matches):
        for parameter in filter(None, (match.parameter, *match.others)):
            open_ = classes[:, index] == NOT_MEASURED
            found = _judge_item(visits, parameter, match.item, target, rounded=is_rpi)
            classes[open_, index], excursions[open_, index] = (part[open_] for part in found)

    grades, points = classes.max(axis=1).clip(NOT_MEASURED), np.full(len(classes), np.nan)
    if is_rpi:
        complete = (classes >= 0).all(axis=1)
        points[complete] = RPI_POINTS[classes[complete]].mean(axis=1)
        grades = np.where(complete, np.searchsorted(list(RPI_BANDS.values()), points), NOT_MEASURED).astype(np.int8)
    first, last = settings.years or (0, 9999)
    chosen = visits.samples[visits.samples["time"].dt.year.between(first, last)]
    ccme = tuple(
        _ccme_index(station, classes[rows.index], excursions[rows.index], target)
        for station, rows in chosen.groupby("station", observed=True)
    )
    return Grading(settings, matches, visits.samples, classes, grades, points, ccme)


def _judge_item(
    visits: Visits, parameter: Parameter, item: Item, target: int, rounded: bool
) -> tuple[np.ndarray, np.ndarray]:
    column, convert = visits.parameters.index(parameter), to_item_unit(parameter, item)
    assert convert is not None
    censor = visits.censors[:, column]
    values = significant(convert(np.where(censor == BELOW, visits.limits[:, column], visits.values[:, column])), 12)
    if rounded:  # half up, as a person would
        values = np.floor(significant(values * 10**item.decimals, 12) + 0.5) / 10**item.decimals
    values = np.where(censor == DETECTED, values, np.nextafter(values, np.where(censor == ABOVE, np.inf, -np.inf)))
    classes = item.class_of(values)

    # A censored result counts only if every value that it might be lies on one side of the standard.
    far_end = np.where(censor == BELOW, 0.0, np.where(censor == ABOVE, np.inf, values))
    sides = [(ends > item.maxima[target]).astype(int) - (ends < item.minima[target]) for ends in (values, far_end)]
    unclear = (censor != DETECTED) & ((sides[0] != sides[1]) | np.isnan(values))
    if rounded:  # an index needs the very band
        unclear |= (censor != DETECTED) & (item.class_of(far_end) != classes)
    classes = np.where(unclear, UNCLEAR, np.where(np.isnan(values), NOT_MEASURED, classes))
    return classes, np.where(classes > target, _excursion(values, item, target), 0.0)


def _excursion(values: np.ndarray, item: Item, target: int) -> np.ndarray:
    """value ÷ limit − 1, inverted for a minimum."""
    minimum, maximum = item.minima[target], item.maxima[target]
    over = values / maximum if 0 < maximum < math.inf else np.abs(values - min(maximum, 0)) + 1
    under = minimum / np.maximum(values, minimum / 1000) if minimum > 0 else np.abs(values - max(minimum, -1e300)) + 1
    return np.where(values > maximum, over, under) - 1


def _ccme_index(station: str, classes: np.ndarray, excursions: np.ndarray, target: int) -> StationIndex:
    tested, failed = classes >= 0, classes > target
    counts = tested.any(axis=0).sum(), tested.sum(), failed.sum()
    if (tested.sum(axis=0) >= 4).sum() < 4:
        band = "needs four parameters with four visits each"
        return StationIndex(station, int(counts[0]), int(counts[1]), int(counts[2]), (math.nan,) * 3, math.nan, band)
    nse = excursions.sum() / counts[1]
    factors = (
        float(100 * failed.any(axis=0).sum() / counts[0]),
        float(100 * counts[2] / counts[1]),
        float(100 * nse / (nse + 1)),
    )
    index = max(0.0, 100 - math.hypot(*factors) / 1.732)
    band = next(name for name, start in CCME_BANDS.items() if index >= start)
    return StationIndex(station, int(counts[0]), int(counts[1]), int(counts[2]), factors, index, band)
