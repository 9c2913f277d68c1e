"""Testing values against an item's limits, and making one grade of a row's items. A row is a sample or a period."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from wqdesk.data.censoring import Bounds
from wqdesk.data.conditions import Applied, Conditions, in_season, sampled_at
from wqdesk.data.grading import ccme
from wqdesk.data.grading.grades import NOT_MEASURED, TOO_FEW, UNCLEAR, UNPAIRED, Grades, Rule
from wqdesk.data.grading.saturation import is_saturated, is_saturation
from wqdesk.data.matching import Match, to_item_unit
from wqdesk.data.measurements import ABOVE, BELOW, DETECTED
from wqdesk.data.parameters import Parameter
from wqdesk.data.standards import RPI_BANDS, RPI_POINTS
from wqdesk.data.units import significant
from wqdesk.data.visits import Visits
from wqdesk.runtime.progress import Progress, no_progress

_ROWS_AT_ONCE = 20_000
_WITHOUT_MULTIPLE = {"ph", "temperature", "oxygen", "oxygen-saturation"}


class Tested(NamedTuple):
    """Values against the limits of one item, or with a column for each item."""

    classes: np.ndarray
    values: np.ndarray
    """In the item's unit. For a censored result, the end of its bounds that gave the class."""
    censors: np.ndarray
    excursions: np.ndarray
    """CCME's: 0 for a result that meets the target."""
    depths: np.ndarray
    minimum: np.ndarray
    maximum: np.ndarray
    """The target class's limits, as they applied to each value."""
    at_best: np.ndarray
    """Where the class is UNCLEAR: the best that the results allow."""


Test = Callable[[int, Parameter], Tested]
"""Tests a parameter against the item at that position."""


def judge(
    rules: tuple[Rule, ...], visits: Visits, progress: Progress = no_progress, conditions: Conditions | None = None
) -> tuple[Grades, ccme.Excursions]:
    """The grades of single samples, and each item's CCME excursion. Formulas draw on `conditions`, or on the visits."""
    test = partial(_test_samples, visits, conditions or conditions_of(rules, visits))
    grades, excursions = grades_of(rules, visits.samples, lambda rule, rows: partial(test, rule, rows), progress)
    if (depths := visits.depths) is not None:
        grades.table["depth"] = np.where(grades["decider"] < 0, np.fmin.reduce(depths, axis=1), grades.depths)
    return grades, excursions


def conditions_of(rules: tuple[Rule, ...], visits: Visits) -> Conditions:
    cells: dict[str, dict[str, str]] = {}
    for station, name, text in (cell for rule in rules for cell in rule.facts):
        cells.setdefault(station, {})[name] = text
    return Conditions.of_visits(visits, cells)


def grades_of(
    rules: tuple[Rule, ...],
    rows: pd.DataFrame,
    tests: Callable[[Rule, np.ndarray], Test],
    progress: Progress = no_progress,
) -> tuple[Grades, ccme.Excursions]:
    """The grades and excursions of any rows. `tests` gives the test of some rows that share a rule."""
    rule_of = {station: index for index, rule in enumerate(rules) for station in rule.stations}
    by_code = np.array([rule_of.get(station, -1) for station in rows["station"].cat.categories], np.int32)
    table = rows.assign(rule=by_code[rows["station"].cat.codes.to_numpy()])
    shape = len(rows), max(len(rule.matches) for rule in rules)
    classes, excursions = np.full(shape, NOT_MEASURED, np.int8), ccme.Excursions(np.zeros(shape), np.zeros(shape, bool))
    deciding, withheld = np.zeros(shape, bool), np.zeros(shape, bool)
    verdicts: list[pd.DataFrame] = []
    for rule, own in _batches(rules, table["rule"].to_numpy()):
        items = slice(len(rule.matches))
        progress(sum(len(done) for done in verdicts) / max(len(rows), 1))
        test = tests(rule, own)
        tested = _test_items(rule, test, len(own))
        grades, points, decided = _grades(rule, tested.classes)
        doubted = _doubted(rule, test, tested.classes)
        grades[doubted.any(axis=1) & (grades <= rule.target)] = NOT_MEASURED
        grades[_is_disproved(rule, tested, grades)] = NOT_MEASURED
        decided[grades < 0] = False
        classes[own, items], excursions.sizes[own, items] = tested.classes, tested.excursions
        excursions.is_least[own, items] = (tested.excursions > 0) & (tested.censors != DETECTED)
        deciding[own, items], withheld[own, items] = decided, doubted & (grades < 0)[:, None]
        columns = {"grade": grades, "polluted": grades > rule.target, "points": points}
        verdicts.append(pd.DataFrame(columns | _deciding_values(rule, tested, decided, grades), index=own))
    table = table.join(pd.concat(verdicts))
    if table["depth"].isna().all():
        del table["depth"]
    return Grades(table, classes, deciding, withheld), excursions


def _batches(rules: tuple[Rule, ...], rule_of_row: np.ndarray) -> Iterator[tuple[Rule, np.ndarray]]:
    """Each rule with its rows, a few at a time, since each row takes several arrays of all the standard's items."""
    for index, rule in enumerate(rules):
        rows = np.flatnonzero(rule_of_row == index)
        for batch in np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1):
            yield rule, batch


def untested(shape: tuple[int, ...]) -> Tested:
    values, depths, minimum, maximum = np.full((4, *shape), np.nan)
    classes, (censors, at_best) = np.full(shape, NOT_MEASURED, np.int8), np.zeros((2, *shape), np.int8)
    return Tested(classes, values, censors, np.zeros(shape), depths, minimum, maximum, at_best)


def _test_items(rule: Rule, test: Test, count: int) -> Tested:
    found = untested((count, len(rule.matches)))
    for index, match in enumerate(rule.matches):
        so_far = Tested(*(whole[:, index] for whole in found))
        for parameter in match.used:  # a clear result under one name settles an unclear one under another
            tested = test(index, parameter)
            worse = is_worse(tested, so_far, unclear_at=-0.5)
            for whole, part in zip(so_far, tested, strict=True):
                whole[worse] = part[worse]
    return found


def _test_samples(
    visits: Visits, conditions: Conditions, rule: Rule, rows: np.ndarray, index: int, parameter: Parameter
) -> Tested:
    """Single samples against one item. They say nothing of a limit on a year, or outside the limit's season."""
    item, column, target = rule.matches[index].item, visits.parameters.index(parameter), rule.item_target
    if item.is_yearly:
        return untested((len(rows),))
    sampled, bounds = sampled_at(visits, rows, column), visits.bounds.at((rows, column))
    limits = conditions.limits(item, sampled)
    if limits.divisors is not None:
        bounds = Bounds(*(end / np.where(limits.divisors > 0, limits.divisors, 1.0) for end in bounds))
    bounds = in_item_unit(bounds, parameter, rule, index)
    tested = against_limits(bounds, limits, target, needs_band=rule.is_index and rule.roles[index] == "class")
    if rule.standard.takes_saturation(item) and index not in rule.typed:
        saturation = visits.bounds.low[:, list(map(is_saturation, visits.parameters))][rows]
        met = is_saturated(saturation, bounds.low[:, None]).any(axis=1)
        tested.classes[met], tested.excursions[met] = 0, 0.0
    if visits.held is not None:  # a value that may be in another unit can fail an item, but cannot meet it
        tested.classes[visits.held[rows, column] & (tested.classes <= target)] = UNCLEAR
    if limits.unpaired is not None:
        tested.classes[limits.unpaired & (tested.classes != NOT_MEASURED)] = UNPAIRED
    tested.classes[~in_season(item, sampled.times)] = NOT_MEASURED
    tested.excursions[tested.classes < 0] = 0.0
    return tested if sampled.depths is None else tested._replace(depths=sampled.depths)


def is_worse(tested: Tested, other: Tested, unclear_at: float) -> np.ndarray:
    """Mark the rows where `tested` is the worse. An unclear result ranks among the classes at `unclear_at`."""
    new, so_far = (
        np.select([one.classes == UNCLEAR, one.classes == NOT_MEASURED], [unclear_at, -np.inf], one.classes)
        for one in (tested, other)
    )
    return np.asarray((new > so_far) | ((new == so_far) & (tested.excursions > other.excursions)))


def in_item_unit(bounds: Bounds, parameter: Parameter, rule: Rule, index: int) -> Bounds:
    """The bounds as they are compared with the rule's item at `index`. A typed limit is in the parameter's own unit."""
    item, is_typed = rule.matches[index].item, rule.roles[index] == "extra"
    to_unit = np.asarray if is_typed else to_item_unit(parameter, item)
    assert to_unit is not None

    def as_compared(values: np.ndarray) -> np.ndarray:
        values = significant(to_unit(values), 12)
        if rule.is_index and not is_typed:  # half up, as a person would
            return np.floor(significant(values * 10**item.decimals, 12) + 0.5) / 10**item.decimals
        return values

    return bounds.converted(as_compared)


def against_limits(bounds: Bounds, limits: Applied, target: int, needs_band: bool = False) -> Tested:
    """Each value's class. With `needs_band`, a censored value is unclear unless its very class is proved."""
    minimum, maximum = (np.broadcast_to(ends[:, target], len(bounds.low)) for ends in limits[:2])
    of_low, of_high = (best_class((end[:, None] >= limits.minima) & (end[:, None] <= limits.maxima)) for end in bounds)
    side = bounds.side(minimum, maximum)
    # A censored result is no better than it is proved to be, and fails by no more than it is proved to.
    by_low = np.where(side != 0, side > 0, of_low > of_high)
    classes, values = np.where(by_low, of_low, of_high), np.where(by_low, bounds.low, bounds.high)
    unclear = bounds.censored & (of_low != of_high) if needs_band else bounds.undecided(minimum, maximum)
    classes = np.where(np.isnan(bounds.low), NOT_MEASURED, np.where(unclear, UNCLEAR, classes))
    censors = np.where(bounds.censored, np.where(by_low, ABOVE, BELOW), DETECTED)
    failed = classes > target
    excursions = np.where(failed, ccme.excursions(np.where(failed, values, 0.0), minimum, maximum), 0.0)
    at_best = np.minimum(of_low, of_high)
    at_best = np.where(unclear & (at_best <= target), at_best, 0)
    return Tested(classes, values, censors, excursions, np.full(len(values), np.nan), minimum, maximum, at_best)


def best_class(meets: np.ndarray) -> np.ndarray:
    """The first class that each row meets, or the number of classes where it meets none."""
    return np.where(meets.any(axis=1), meets.argmax(axis=1), meets.shape[1])


def _grades(rule: Rule, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's grade, its River Pollution Index, and the items that decide it."""
    classed, extra = rule.items("class"), rule.items("extra")
    worst = classes[:, classed].max(axis=1, initial=NOT_MEASURED)
    deciding = np.zeros(classes.shape, bool)
    deciding[:, classed] = (classes[:, classed] == worst[:, None]) & (worst >= 0)[:, None]
    grades, points = worst.copy(), np.full(len(classes), np.nan)
    if rule.is_index:
        complete = (classes[:, classed] >= 0).all(axis=1)
        points[complete] = RPI_POINTS[classes[complete][:, classed]].mean(axis=1)
        grades = np.where(complete, np.searchsorted(list(RPI_BANDS.values()), points), NOT_MEASURED).astype(np.int8)
    else:  # typed limits alone show that the target is met, and no more
        grades[(grades < 0) & (classes[:, extra] >= 0).any(axis=1)] = rule.target
    breached = classes[:, extra] > rule.item_target
    lowered = breached.any(axis=1) & (grades <= rule.target)
    grades[lowered], deciding[lowered] = rule.target + 1, False
    deciding[:, extra] = breached & (grades == rule.target + 1)[:, None]
    return grades, points, deciding


def _is_disproved(rule: Rule, tested: Tested, grades: np.ndarray) -> np.ndarray:
    """Mark the grades that are better than an unclear item is proved to be."""
    at_best = np.where(tested.classes == UNCLEAR, tested.at_best, 0)[:, rule.items("class")]
    return np.asarray(grades < at_best.max(axis=1, initial=0))


def _doubted(rule: Rule, test: Test, classes: np.ndarray) -> np.ndarray:
    """Where an unanswered near match would fail an item, or where a likely one is all that the row has."""
    doubted = np.zeros(classes.shape, bool)
    for index in rule.items("class"):
        match = rule.matches[index]
        for offer in match.near:
            found = test(index, offer.parameter).classes
            doubted[:, index] |= found > rule.item_target
            if offer.likely:
                doubted[:, index] |= ~np.isin(found, (NOT_MEASURED, TOO_FEW)) & (classes[:, index] < 0)
    return doubted


def _deciding_values(rule: Rule, tested: Tested, deciding: np.ndarray, grades: np.ndarray) -> dict[str, np.ndarray]:
    """The columns on the deciding item that is furthest past its limit. Its multiple is (value − limit) / limit."""
    count = len(grades)
    decider, censor = np.full(count, -1, np.int16), np.zeros(count, np.int8)
    value, limit, multiple, depth = np.full((4, count), np.nan)
    furthest = np.full(count, -np.inf)
    for index, match in enumerate(rule.matches):
        rows = deciding[:, index] & (grades > 0) & (tested.excursions[:, index] > furthest)
        own = significant(tested.values[rows, index], 12)
        furthest[rows], decider[rows] = tested.excursions[rows, index], index
        value[rows], censor[rows] = own, tested.censors[rows, index]
        limit[rows], multiple[rows], depth[rows] = np.nan, np.nan, tested.depths[rows, index].round(2)
        if rule.is_index and rule.roles[index] == "class":
            continue
        minimum, maximum = tested.minimum[rows, index], tested.maximum[rows, index]
        limit[rows] = np.where((tested.values[rows, index] < minimum) | np.isinf(maximum), minimum, maximum)
        if _has_multiple(match):
            over = (tested.values[rows, index] > maximum) & (maximum > 0)
            multiple[rows] = np.where(over, significant(own / np.where(over, maximum, 1.0) - 1, 10), np.nan)
    return {"decider": decider, "value": value, "censor": censor, "limit": limit, "multiple": multiple, "depth": depth}


def _has_multiple(match: Match) -> bool:
    """Whether an item has an exceedance multiple. China's method gives none for oxygen, pH or temperature."""
    return Parameter(match.item.name, match.item.unit).kind not in _WITHOUT_MULTIPLE
