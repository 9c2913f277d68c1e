"""Assessing every station: its classes, how sure they are, and which have changed beyond chance."""

from itertools import product

import numpy as np
import pandas as pd

from wqdesk.analyses.assessment.results import BETTER, MET, WORSE, Assessment, AssessmentSettings
from wqdesk.analyses.assessment.status import (
    Status,
    assessed_rules,
    assessed_year,
    first_month,
    grade_codes,
    status_in,
    verdicts,
    worst_rules,
)
from wqdesk.data.grading.confidence import class_chances
from wqdesk.data.grading.grades import NOT_MEASURED, Rule
from wqdesk.data.grading.record import Record
from wqdesk.data.grading.rules import checked_rules, graded_visits, rules_of
from wqdesk.data.project_data import ProjectData
from wqdesk.data.standards import RPI_BANDS, RPI_POINTS
from wqdesk.engine.years import years_of
from wqdesk.runtime.progress import Progress, no_progress, part_of

_BEYOND_CHANCE = 0.9
"""A class has changed if the true classes of the two periods differ that way with at least this chance."""
Level = tuple[pd.DataFrame, np.ndarray]
"""A table, and for each row the chances of being in each class or a better one."""


def assess(
    data: ProjectData, settings: AssessmentSettings, progress: Progress = no_progress, year: int | None = None
) -> Assessment:
    """The status in the windows that end in `year`, or else in the reporting year."""
    checked_rules(data, own_classes=True)
    rules = assessed_rules(data)
    with_every_limit = rules_of(data, data.measurements.stations, data.measurements.parameters)
    record, year = Record(graded_visits(data), data.limits.conditions), year or assessed_year(data, rules)
    now, before = (
        status_in(rules, record, year, part_of(progress, earlier, 2), with_chances=True, earlier=earlier)
        for earlier in (False, True)
    )
    is_chance = _counts_are_alike(rules, now.by_rule, before.by_rule)
    tables = [_compared(*pair, is_chance) for pair in zip(_levels(rules, now), _levels(rules, before), strict=True)]
    withheld = {match.item.name for match in now.stations.awaited(rules)}
    awaited = {
        match.item.name: match
        for rule in rules
        for match in rule.matches
        if any(near.likely for near in match.near) or match.item.name in withheld
    }
    years = tuple(np.unique(years_of(np.unique(record.months), first_month(rules))).tolist())
    by_rule, by_parameter, by_station = tables
    return Assessment(
        settings,
        rules,
        year,
        years,
        by_rule,
        by_parameter,
        by_station,
        tuple(awaited.values()),
        record,
        data.named_network,
        now.stations,
        tuple(dict.fromkeys(name for _, name in sorted(_typed(with_every_limit) - _typed(rules)))),
    )


def _typed(rules: tuple[Rule, ...]) -> set[tuple[str, str]]:
    """The stations and parameters that are judged by a typed limit."""
    return {(code, rule.json_names[at]) for rule in rules for at in rule.typed for code in rule.stations}


def _levels(rules: tuple[Rule, ...], status: Status) -> list[Level]:
    """The tables by rule, by parameter and by station. Their rows are the same in every period."""
    by_rule, keys = status.by_rule, ["station", "parameter"]
    series = by_rule.groupby(keys, sort=False).ngroup().to_numpy(int)
    worst = worst_rules(by_rule)
    worst = worst.iloc[np.argsort(series[worst["decider"].to_numpy(int)])].reset_index(drop=True)
    # A parameter's statistics come from the same samples and rise together, so the least chance is that of all.
    chances = np.ones((len(worst), status.chances.shape[1]))
    with np.errstate(invalid="ignore"):
        np.minimum.at(chances, series, np.where(by_rule[["grade"]].to_numpy() == NOT_MEASURED, 1, status.chances))
    return [(by_rule, status.chances), (worst, chances), _stations(rules, status, worst, chances)]


def _stations(rules: tuple[Rule, ...], status: Status, by_parameter: pd.DataFrame, of_parameters: np.ndarray) -> Level:
    grades, classes = status.stations, np.arange(of_parameters.shape[1])
    table = pd.DataFrame({"station": grades["station"], "rule": grades["rule"], "grade": grades["grade"].astype(int)})
    chances = np.full((len(table), len(classes)), np.nan)
    codes, outcomes, deciders = np.empty(len(table), object), np.empty(len(table), object), np.full(len(table), -1)
    rows_of = by_parameter.groupby("station").indices
    own_grades, items, rule_rows = (by_parameter[name].to_numpy(int) for name in ("grade", "item", "decider"))
    for rule, rows in grades.by_rule(rules):
        codes[rows], outcomes[rows] = (
            grade_codes(rule, grades["grade"][rows]),
            verdicts(grades["grade"][rows], rule.target),
        )
        for row in rows[grades.graded[rows]].tolist():
            counted = np.array(rows_of.get(table.at[row, "station"], ()), int)
            counted = counted[np.isin(items[counted], rule.items("class", "extra"))]
            own = counted[own_grades[counted] >= 0]
            if not len(own):
                continue
            # Of parameters in the same class, the one that is least surely no worse speaks for the station.
            no_worse = np.nan_to_num(of_parameters[own, np.minimum(own_grades[own], classes[-1])], nan=-1)
            worst = own[np.lexsort((no_worse, items[own] != grades["decider"][row], -own_grades[own]))[0]]
            deciders[row] = rule_rows[worst]
            is_partial = outcomes[row] == MET and (own_grades[counted] < NOT_MEASURED).any()
            if is_partial or np.isnan(of_parameters[worst]).any():
                continue
            each = np.where(np.isnan(of_parameters[own]), classes >= own_grades[own, None], of_parameters[own])
            if not rule.is_index:
                chances[row] = each.prod(axis=0)
            elif len(own) == len(RPI_POINTS) and not rule.items("extra"):
                chances[row] = _index_chances(each)
    return table.assign(**{"class": codes}, verdict=outcomes, decider=deciders), chances


def _index_chances(of_items: np.ndarray) -> np.ndarray:
    """The chances of the River Pollution Index's bands, over every combination of its items' points."""
    combinations = np.array(list(product(range(len(RPI_POINTS)), repeat=len(of_items))))
    each = class_chances(of_items)[np.arange(len(of_items)), combinations].prod(axis=1)
    bands = np.searchsorted(list(RPI_BANDS.values()), RPI_POINTS[combinations].mean(axis=1))
    return np.cumsum(np.bincount(bands, each, of_items.shape[1]))[: of_items.shape[1]]


def _counts_are_alike(rules: tuple[Rule, ...], now: pd.DataFrame, before: pd.DataFrame) -> np.ndarray:
    """Mark the rules on single samples whose shares beyond one limit could differ by chance.

    With no change, each such sample falls in a period in proportion to that period's samples.
    """
    from scipy.special import bdtr  # slow to load

    items = [rules[rule].matches[item].item for rule, item in zip(now["rule"], now["item"], strict=True)]
    is_counted = np.array([item.is_counted and not item.terms.days for item in items], bool)
    beyond = np.nan_to_num([table["beyond"].to_numpy(float) for table in (now, before)]).astype(int)
    sizes = np.array([table["n"].to_numpy(float) for table in (now, before)])
    p = bdtr(beyond, beyond.sum(axis=0), sizes / np.maximum(sizes.sum(axis=0), 1)).min(axis=0)
    return np.asarray(is_counted & (now["limit_of"] == before["limit_of"]) & (p > 1 - _BEYOND_CHANCE))


def _compared(now: Level, before: Level, is_chance: np.ndarray) -> pd.DataFrame:
    """This period's table, with each grade's confidence and its change since the period before.

    `is_chance` marks the rules that show no change, which counts where one decides the worse of the two periods.
    """
    grades, earlier = (table["grade"].to_numpy(int) for table, _ in (now, before))
    own, its = class_chances(now[1]), class_chances(before[1])
    confidence = np.where(grades >= 0, own[np.arange(len(grades)), np.maximum(grades, 0)], np.nan)
    is_worse = np.tri(own.shape[1], k=-1)
    worse, better = (np.einsum("ri,ij,rj->r", own, order, its) for order in (is_worse, is_worse.T))
    deciders = (table.get("decider", table.index).to_numpy(int) for table, _ in (now, before))
    decider = np.where(grades > earlier, *deciders)
    known = (grades >= 0) & (earlier >= 0) & ~np.append(is_chance, False)[decider]
    changes = [
        known & (grades > earlier) & (worse >= _BEYOND_CHANCE),
        known & (grades < earlier) & (better >= _BEYOND_CHANCE),
    ]
    return now[0].assign(confidence=confidence.round(3), before=earlier, change=np.select(changes, [WORSE, BETTER], ""))
