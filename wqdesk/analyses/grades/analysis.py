"""Grading samples, months and years, each station by its own standard and target."""

from dataclasses import replace
from functools import partial

import numpy as np

from wqdesk.analyses.grades.agency import agency_agreement
from wqdesk.analyses.grades.results import GradeSettings, Grading
from wqdesk.data.grading import ccme
from wqdesk.data.grading.grades import Grades, Rule, StationIndex
from wqdesk.data.grading.judging import judge
from wqdesk.data.grading.periods import grade_periods
from wqdesk.data.grading.rules import checked_rules, graded_visits
from wqdesk.data.named_suspects import suspects_changing
from wqdesk.data.project_data import ProjectData
from wqdesk.data.reporting_year import reporting_year
from wqdesk.data.what_if import Cell, Question
from wqdesk.errors import InputError
from wqdesk.runtime.progress import Progress, no_progress, part_of


def grade(data: ProjectData, settings: GradeSettings, progress: Progress = no_progress) -> Grading:
    rules = checked_rules(data)
    visits = graded_visits(data)
    samples, excursions = judge(rules, visits, part_of(progress, 0, 4), data.limits.conditions)
    months, years = grade_periods(rules, visits, samples, part_of(progress, 1, 4), data.limits.conditions)
    period = settings.years or (0, 9999)
    over_period, by_year = _ccme_indices(rules, samples, excursions, period, part_of(progress, 2, 4))
    agreement = agency_agreement(data, visits, rules, samples)
    progress(0.9)
    network = data.named_network and replace(data.named_network, table=(), warnings=())
    year = reporting_year(data)
    classes = Question(partial(yearly_classes, progress=lambda _: progress(0.9)), by_year=True)
    suspects = suspects_changing(data, classes, year)
    return Grading(settings, rules, samples, months, years, over_period, by_year, agreement, network, suspects, year)


def _ccme_indices(
    rules: tuple[Rule, ...], samples: Grades, excursions: ccme.Excursions, period: tuple[int, int], progress: Progress
) -> tuple[tuple[StationIndex, ...], tuple[StationIndex, ...]]:
    """Each station's index over the period, and in each of its years."""
    years, rule_of_row = samples.years, samples["rule"]
    chosen = samples.table[(years >= period[0]) & (years <= period[1])]
    over_period: list[StationIndex] = []
    by_year = []
    for station, own in chosen.groupby("station", observed=True):
        progress(len(over_period) / len(chosen["station"].cat.categories))
        rows = own.index.to_numpy()
        target = rules[rule_of_row[rows[0]]].item_target
        over_period.append(ccme.station_index(str(station), samples.classes[rows], excursions.at(rows), target))
        for year in np.unique(years[rows]).tolist():
            in_year = rows[years[rows] == year]
            index = ccme.station_index(str(station), samples.classes[in_year], excursions.at(in_year), target)
            by_year.append(replace(index, year=year))
    return tuple(over_period), tuple(by_year)


def yearly_classes(data: ProjectData, progress: Progress = no_progress) -> dict[Cell, str]:
    """The code of each station's class in each year that has one. Empty if nothing can be graded."""
    try:
        rules, visits = checked_rules(data), graded_visits(data)
        samples = judge(rules, visits, progress, data.limits.conditions)[0]
        years = grade_periods(rules, visits, samples, progress, data.limits.conditions)[1]
    except InputError:
        return {}
    return {
        Cell(row["station"], year=row["time"].year): rules[row["rule"]].standard.grades[row["grade"]]
        for row in years.where(years.graded).table.to_dict("records")
    }
