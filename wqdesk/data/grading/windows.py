"""Holding a parameter's samples against one item's rule, in every month or window of years at once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wqdesk.data.censoring import Bounds, cell_means
from wqdesk.data.conditions import Applied, sampled_at
from wqdesk.data.grading.confidence import chances_of_counts, chances_of_statistic
from wqdesk.data.grading.grades import HELD, NOT_MEASURED, TOO_FEW, UNCLEAR, UNPAIRED, Rule
from wqdesk.data.grading.judging import Tested, against_limits, best_class, in_item_unit, is_worse
from wqdesk.data.grading.record import Periods, sort_key
from wqdesk.data.grading.saturation import is_saturated, is_saturation
from wqdesk.data.grading.statistics import (
    above_zero,
    allowed_counts,
    bounds_of,
    for_logarithms,
    least_samples,
    statistic_of,
    within_share,
)
from wqdesk.data.items import UNNAMED, Item, Statistic
from wqdesk.data.parameters import Parameter

_BUSY = 2
"""A month is busy with more than this many times the samples of its window's median month."""
_MEAN = Statistic("mean")


class Figures(NamedTuple):
    """What lies behind each period's class."""

    n: np.ndarray
    value: np.ndarray
    """The statistic, or the worst sample. A non-detect that the rule has no convention for is half its limit here."""
    lowest: np.ndarray
    highest: np.ndarray
    """What the results prove of it."""
    minima: np.ndarray
    maxima: np.ndarray
    """Periods × classes, as are the next three: the limits that applied to the value."""
    beyond: np.ndarray
    """The samples, or runs of days, that are proved to be beyond the limit."""
    allowed: np.ndarray
    """How many may be. NaN for a rule that does not count them."""
    chances: np.ndarray
    """That the water is truly in the class or a better one. NaN unless they were asked for."""


class Assessed(NamedTuple):
    tested: Tested
    """Its classes are TOO_FEW, HELD or UNPAIRED where the samples do not settle one."""
    so_far: np.ndarray
    """The classes that the samples give, however few they are."""
    figures: Figures
    unpaired: np.ndarray
    unseen: np.ndarray
    """How many quarters of the year, or of the rule's season, have no sample."""


class _Samples(NamedTuple):
    group: np.ndarray
    times: np.ndarray
    bounds: Bounds
    values: np.ndarray
    """The same, with a stand-in for each censored result."""
    depths: np.ndarray
    held: np.ndarray
    limits: Applied

    def at(self, rows: np.ndarray) -> "_Samples":
        if rows.dtype == bool and rows.all():
            return self
        plain = (self.values[rows], self.depths[rows], self.held[rows])
        return _Samples(self.group[rows], self.times[rows], self.bounds.at(rows), *plain, self.limits.at(rows))


def assess(rule: Rule, index: int, parameter: Parameter, periods: Periods, with_chances: bool = False) -> Assessed:
    """How the parameter does against the rule's item at `index`, in each period. The worst layer counts."""
    item, record, count = rule.matches[index].item, periods.record, len(periods)
    column = record.visits.parameters.index(parameter)
    rows, samples = _samples(item, periods, column)
    is_unpaired = np.zeros(len(rows), bool) if samples.limits.unpaired is None else samples.limits.unpaired
    sampled, unpaired, held = (np.bincount(samples.group, flags, count) for flags in (None, is_unpaired, samples.held))
    usable = ~is_unpaired & ~samples.held
    judge = _Judge(rule, index, parameter, count, with_chances)
    if item.is_counted and not (item.terms.days or item.terms.average):
        tested, figures = judge.counted(samples.at(~is_unpaired))
    else:
        found = []
        for layer in record.layers(rows[usable], column):
            found.append(judge.layer(samples.at(usable).at(layer), periods.monthly))
            if rule.standard.takes_saturation(item) and index not in rule.typed:
                _excuse_saturated(*found[-1], item, periods, len(found) - 1)
        tested, figures = _worst(found, rule.item_target)
    unseen = _unseen_quarters(item, samples.at(usable), count)
    if periods.monthly:
        is_short = figures.n == 0
    else:
        is_short = (figures.n < least_samples(item)) | (item.needs_quarters & (unseen > 0))
    classes = np.where(is_short & (sampled > 0), TOO_FEW, tested.classes)
    classes = np.where((unpaired > 0) & (figures.n == 0), UNPAIRED, classes)
    awaits_unit = (classes < 0) if item.statistic == UNNAMED else (classes <= rule.item_target)
    classes = np.where((held > 0) & awaits_unit & (is_short | (item.statistic != UNNAMED)), HELD, classes)
    settled = tested._replace(classes=classes.astype(np.int8), excursions=np.where(classes < 0, 0, tested.excursions))
    return Assessed(settled, tested.classes, figures, unpaired.astype(int), unseen)


def _samples(item: Item, periods: Periods, column: int) -> tuple[np.ndarray, _Samples]:
    """The visits that measured the parameter, and their samples with the rule's convention for non-detects."""
    record, visits = periods.record, periods.record.visits
    rows, group = periods.members(item)
    measured = ~np.isnan(visits.bounds.low[rows, column])
    rows, group = rows[measured], group[measured]
    bounds, values = visits.bounds.at((rows, column)), visits.values[rows, column]
    if convention := item.terms.non_detects or ("limit" if item.statistic.method == "lognormal" else ""):
        is_below = bounds.censored & (bounds.low <= 0)
        values = np.where(is_below, values * {"half": 1, "limit": 2, "zero": 0}[convention], values)
        values = np.where(np.isnan(values), bounds.low, values)
        if item.statistic.method == "lognormal" or item.statistic.kind == "geometric mean":
            values = above_zero(values, group, len(periods))
            values = np.where(values > 0, values, 1.0)  # nothing was ever found, and 1 is the least count
        bounds = Bounds(values, values)
    limits = record.conditions.limits(item, sampled_at(visits, rows, column))
    if limits.divisors is not None:
        divisors = np.where(limits.divisors > 0, limits.divisors, 1.0)
        bounds, values = Bounds(bounds.low / divisors, bounds.high / divisors), values / divisors
    depths = np.full(len(rows), np.nan) if visits.depths is None else visits.depths[rows, column]
    held = np.zeros(len(rows), bool) if visits.held is None else visits.held[rows, column]
    return rows, _Samples(group, record.times[rows], bounds, values, depths, held, limits)


@dataclass(frozen=True)
class _Judge:
    rule: Rule
    index: int
    parameter: Parameter
    count: int
    with_chances: bool

    @property
    def item(self) -> Item:
        return self.rule.matches[self.index].item

    def converted(self, bounds: Bounds) -> Bounds:
        return in_item_unit(bounds, self.parameter, self.rule, self.index)

    def plain(self, values: np.ndarray) -> np.ndarray:
        """Values in the item's unit."""
        return self.converted(Bounds(values, values)).low

    def layer(self, samples: _Samples, monthly: bool) -> tuple[Tested, Figures]:
        """The test of one layer's samples. China's yearly mean is that of the monthly means."""
        item = self.item
        average = item.terms.average or ("month" if item.statistic == UNNAMED and not monthly else "")
        averaged = _averaged(samples, average) if average else samples
        if item.is_counted:
            return self.counted(averaged)
        tested, figures = self.summarised(averaged)
        singles = samples if item.statistic == UNNAMED else averaged
        beyond = _by_class(self._sides(singles)[0], singles.group, self.count)
        return tested, figures._replace(n=np.bincount(singles.group, minlength=self.count), beyond=beyond)

    def summarised(self, samples: _Samples) -> tuple[Tested, Figures]:
        """The test of a statistic."""
        statistic, group, count = self.item.statistic, samples.group, self.count
        bounds = self.converted(bounds_of(statistic, samples.bounds, group, count))
        stand_ins = above_zero(samples.values, group, count) if statistic.kind == "geometric mean" else samples.values
        value = np.where(bounds.censored, self.plain(statistic_of(statistic, stand_ins, group, count)), bounds.low)
        values, limits = self.plain(stand_ins), samples.limits
        minima, maxima = (_limit_of_statistic(statistic, ends, values, group, count) for ends in limits[:2])
        needs_band = self.rule.is_index and self.rule.roles[self.index] == "class"
        tested = against_limits(bounds, Applied(minima, maxima), self.rule.item_target, needs_band)
        nothing = np.full(minima.shape, np.nan)
        chances = nothing
        if self.with_chances:
            even = _evenly_spread(samples)
            centre = value if even.all() else statistic_of(statistic, values[even], group[even], count)
            chances = chances_of_statistic(statistic, values[even], group[even], centre, minima, maxima)
        figures = Figures(np.zeros(count, int), value, *bounds, minima, maxima, nothing, nothing, chances)
        return tested._replace(depths=cell_means(samples.depths, group, (count,))), figures

    def counted(self, samples: _Samples) -> tuple[Tested, Figures]:
        """The test of how many samples, or runs of days, are beyond the limit. The worst of them is its value."""
        item, count, target = self.item, self.count, self.rule.item_target
        sizes = np.bincount(samples.group, minlength=count)
        if item.terms.days and not item.allowed:
            samples = _running(samples, item)
        proved, possible = self._sides(samples)
        if item.terms.days:
            beyond, doubtful = (_runs_beyond(flags, samples, item, count) for flags in (proved, possible))
        else:
            beyond, doubtful = (_by_class(flags, samples.group, count) for flags in (proved, possible))
        allowed = allowed_counts(item, sizes)
        at_best, at_worst = best_class(beyond <= allowed), best_class(doubtful <= allowed)
        classes = np.select([at_worst <= target, at_best > target], [at_worst, at_best], UNCLEAR)

        bounds, values = self.converted(samples.bounds), self.plain(samples.values)
        singles = against_limits(bounds, samples.limits, target)
        minima, maxima = (np.broadcast_to(ends, proved.shape) for ends in samples.limits[:2])
        worst = _worst_samples(singles, values, minima, maxima, samples.group, count)

        def of_worst(own: np.ndarray) -> np.ndarray:
            return np.concatenate([own, np.full((1, *own.shape[1:]), np.nan)])[worst]

        tested = Tested(*(of_worst(own) for own in singles._replace(depths=samples.depths)))
        tested = tested._replace(
            classes=np.where(sizes > 0, classes, NOT_MEASURED),
            censors=np.nan_to_num(tested.censors).astype(np.int8),
            excursions=np.where(classes > target, tested.excursions, 0.0),
            at_best=at_best,
        )
        chances = np.full(allowed.shape, np.nan)
        if self.with_chances:
            even = _evenly_spread(samples) | (not item.allowed)  # every sample tells of a limit on each
            own = values[even], samples.group[even], minima[even], maxima[even]
            chances = chances_of_counts(item, *own, beyond, allowed)
        shown = map(of_worst, (values, *bounds, minima, maxima))
        return tested, Figures._make([sizes, *shown, beyond, allowed, chances])

    def _sides(self, samples: _Samples) -> tuple[np.ndarray, np.ndarray]:
        """Samples × classes: whether each is proved to be beyond the limit, and whether it may be."""
        bounds, (minima, maxima) = self.converted(samples.bounds).at((slice(None), None)), samples.limits[:2]
        return bounds.side(minima, maxima) != 0, ~bounds.within(minima, maxima)


def _evenly_spread(samples: _Samples) -> np.ndarray:
    """Mark the samples that show what the whole window was like: a busy month keeps only as many as a usual one.

    A rule counts them all, so a campaign can decide a class. Its confidence then says that it may not be the true one.
    """
    keys = sort_key(samples.group, samples.times.astype("M8[M]").astype(np.int64))
    _, firsts, month, sizes = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    group = samples.group[firsts]
    usual = statistic_of(Statistic("median"), sizes, group, group.max(initial=-1) + 1)[group]
    kept = np.where(sizes > _BUSY * usual, usual / sizes, 1.0)[month]
    place = np.arange(len(keys)) - firsts[month]
    return np.asarray(np.floor((place + 1) * kept + 0.5) > np.floor(place * kept + 0.5))


def _by_class(flags: np.ndarray, group: np.ndarray, count: int) -> np.ndarray:
    return np.column_stack([np.bincount(group, own, count) for own in flags.T])


def _worst_samples(
    singles: Tested, values: np.ndarray, minima: np.ndarray, maxima: np.ndarray, group: np.ndarray, count: int
) -> np.ndarray:
    """The position of each group's worst sample, or −1: by its class, and then by how near it is to its limit."""
    rows, grade = np.arange(len(values)), np.clip(singles.classes, 0, minima.shape[1] - 1)
    grade = np.where(np.isinf(minima[rows, grade]) & np.isinf(maxima[rows, grade]), 0, grade)
    with np.errstate(divide="ignore", invalid="ignore"):
        over, under = ((values - ends[rows, grade]) / np.abs(ends[rows, grade]) for ends in (maxima, minima))
    order = np.lexsort((np.nan_to_num(np.fmax(over, -under), nan=-np.inf), singles.excursions, singles.classes, group))
    sizes = np.bincount(group, minlength=count)
    return np.append(order, -1)[np.where(sizes > 0, np.cumsum(sizes) - 1, -1)]


def _limit_of_statistic(
    statistic: Statistic, limits: np.ndarray, values: np.ndarray, group: np.ndarray, count: int
) -> np.ndarray:
    """Groups × classes: the one limit that stands for the samples' own, where they differ.

    Each sample is held against its own, so the statistic meets that limit when the statistic of value ÷ limit meets 1.
    """
    if len(limits) == 1:
        return np.broadcast_to(limits, (count, limits.shape[1]))
    found = []
    for own in limits.T:
        usual, first = statistic_of(Statistic("median"), own, group, count), np.searchsorted(group, group)
        with np.errstate(divide="ignore", invalid="ignore"):
            paired = statistic_of(statistic, values, group, count) / statistic_of(statistic, values / own, group, count)
        differ = np.bincount(group, own != own[first], count) > 0
        found.append(np.where(differ & np.isfinite(paired) & (paired > 0), paired, usual))
    return np.column_stack(found)


def _averaged(samples: _Samples, unit: str) -> _Samples:
    """One sample for each day or month."""
    times = samples.times.astype("M8[D]" if unit == "day" else "M8[M]")
    is_new = np.ones(len(times), bool)
    is_new[1:] = (np.diff(samples.group) != 0) | (times[1:] != times[:-1])
    if is_new.all():
        return samples
    part = np.cumsum(is_new) - 1

    def means(values: np.ndarray) -> np.ndarray:
        return cell_means(values, part, (part[-1] + 1,))

    firsts = samples.at(is_new)
    limits = firsts.limits
    if limits.unpaired is not None:
        minima, maxima = (np.column_stack(list(map(means, ends.T))) for ends in samples.limits[:2])
        limits = limits._replace(minima=minima, maxima=maxima)
    bounds = Bounds(*map(means, samples.bounds))
    return firsts._replace(bounds=bounds, values=means(samples.values), depths=means(samples.depths), limits=limits)


def _runs(samples: _Samples, days: int) -> tuple[np.ndarray, np.ndarray]:
    """For the run of days that ends on each sample's day: its first sample, and the one after its last."""
    keys = sort_key(samples.group, samples.times.astype("M8[D]").astype(np.int64))
    return np.searchsorted(keys, keys - days + 1), np.searchsorted(keys, keys, "right")


def _running_mean(values: np.ndarray, first: np.ndarray, stop: np.ndarray) -> np.ndarray:
    sums = np.add.reduceat(np.append(values, 0), np.column_stack([first, stop]).ravel())[::2] if len(values) else values
    return np.asarray(sums / (stop - first))


def _running(samples: _Samples, item: Item) -> _Samples:
    """The samples, each as the mean or the geometric mean of the run of days that it ends."""
    first, stop = _runs(samples, item.terms.days)
    bounds, values, limits = samples.bounds, samples.values, samples.limits

    def mean(own: np.ndarray) -> np.ndarray:
        if item.statistic == _MEAN:
            return _running_mean(own, first, stop)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(np.exp(_running_mean(np.log(np.maximum(own, 0)), first, stop)))

    if item.statistic != _MEAN:
        count = samples.group.max(initial=0) + 1
        bounds, values = for_logarithms(bounds, samples.group, count), above_zero(values, samples.group, count)
    if limits.unpaired is not None:
        minima, maxima = (np.column_stack([_running_mean(own, first, stop) for own in ends.T]) for ends in limits[:2])
        limits = limits._replace(minima=minima, maxima=maxima)
    return samples._replace(bounds=Bounds(*map(mean, bounds)), values=mean(values), limits=limits)


def _runs_beyond(flags: np.ndarray, samples: _Samples, item: Item, count: int) -> np.ndarray:
    """Groups × classes: how many runs of days are beyond the limit. Two that share a sample count once."""
    first, stop = _runs(samples, item.terms.days)
    found = np.zeros((count, flags.shape[1]))
    for grade, own in enumerate(flags.T):
        if item.allowed:
            before = np.append(0, np.cumsum(own))
            own = before[stop] - before[first] > within_share(item.allowed[grade], stop - first)
        free_from = 0
        for row in np.flatnonzero(own).tolist():
            if first[row] >= free_from:
                found[samples.group[row], grade] += 1
                free_from = stop[row]
    return found


def _unseen_quarters(item: Item, samples: _Samples, count: int) -> np.ndarray:
    months = samples.times.astype("M8[M]").astype(np.int64) % 12 + 1
    season = item.terms.months or [(item.terms.year_starts - 1 + step) % 12 + 1 for step in range(12)]
    quarter = np.zeros(13, int)
    quarter[list(season)] = np.arange(len(season)) // 3
    seen = np.zeros((count, quarter.max() + 1), bool)
    seen[samples.group, quarter[months]] = True
    return np.asarray((~seen).sum(axis=1))


def _excuse_saturated(tested: Tested, figures: Figures, item: Item, periods: Periods, layer: int) -> None:
    """Put oxygen in class I where the same layer's mean saturation is high enough."""
    for column in np.flatnonzero(list(map(is_saturation, periods.record.visits.parameters))).tolist():
        rows, samples = _samples(item, periods, column)
        layers = list(periods.record.layers(rows, column))
        own = samples.at(layers[min(layer, len(layers) - 1)] & ~samples.held)
        own = own if periods.monthly else _averaged(own, "month")
        met = is_saturated(cell_means(own.bounds.low, own.group, (len(periods),)), figures.lowest)
        tested.classes[met], tested.excursions[met], figures.chances[met] = 0, 0.0, np.nan


def _worst(layers: list[tuple[Tested, Figures]], target: int) -> tuple[Tested, Figures]:
    tested, figures = layers[0]
    for deeper, its_figures in layers[1:]:
        worse = is_worse(deeper, tested, unclear_at=target + 0.5)
        tested = Tested(*(np.where(worse, *pair) for pair in zip(deeper, tested, strict=True)))
        figures = Figures(*(np.where(worse, new.T, old.T).T for new, old in zip(its_figures, figures, strict=True)))
    return tested, figures
