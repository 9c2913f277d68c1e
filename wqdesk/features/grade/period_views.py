"""Grades by month and by year: the tables, the heat maps and the river map."""

from dataclasses import replace

import numpy as np

from wqdesk.analyses.grades.results import Grading
from wqdesk.data.grading import ccme
from wqdesk.data.grading.grades import Grades, Rule, StationIndex, is_all_yearly
from wqdesk.data.names import station_name
from wqdesk.language import tr
from wqdesk.presentation.charts import HeatMap
from wqdesk.presentation.columns import Column, column, station_column, texts_where
from wqdesk.presentation.grade_cells import (
    grade_column,
    grade_key,
    other_deciders,
    per_rule,
    verdict_columns,
    why_ungraded,
)
from wqdesk.presentation.grids import heat_map_view
from wqdesk.presentation.river_map import river_map
from wqdesk.presentation.severity import Severity, severity_where
from wqdesk.presentation.views import View

_MONTHS_MAPPED = 36
_LONGEST_MARK = 4


def _periods(rows: Grades, unit: str) -> np.ndarray:
    return rows["time"].astype(f"M8[{unit}]")


def _last_columns(grading: Grading, rows: Grades) -> list[Column]:
    tip = tr("A mean can meet the target when single samples do not.")
    counts = [
        column("samples", tr("Samples"), rows["samples"], "count"),
        column("polluted_samples", tr("Polluted samples"), rows["polluted_samples"], "count", tip=tip),
    ]
    return [
        *([] if is_all_yearly(grading.rules) else counts),
        *other_deciders(grading.rules, rows),
        *([] if rows.graded.all() else [column("reason", tr("Why no grade"), why_ungraded(grading.rules, rows))]),
    ]


def stations_view(grading: Grading) -> View:
    rows, year = grading.of_year().worst_first(), grading.reported_year
    return View(
        "stations",
        tr("Stations in {year}", year=year),
        [station_column(rows.table["station"]), *verdict_columns(grading.rules, rows), *_last_columns(grading, rows)],
        tr("Each station's grade for {year}. The worst first.", year=year),
        summary_columns=("station", "grade", "target", "decider", "value", "depth", "multiple", "reason"),
    )


def years_view(grading: Grading) -> View:
    rows = grading.years
    columns = [
        station_column(rows.table["station"]),
        column("year", tr("Year"), _periods(rows, "Y").astype(str)),
        *verdict_columns(grading.rules, rows),
        column("months", tr("Months sampled"), rows["months"], "count"),
        *_last_columns(grading, rows),
    ]
    note = tr("A year is graded on the mean of each item's monthly means, or on the statistic that its limit names.")
    return View("years", tr("By year"), columns, note)


def months_view(grading: Grading) -> View:
    rows = grading.months
    columns = [
        station_column(rows.table["station"]),
        column("month", tr("Month"), _periods(rows, "M").astype(str)),
        *verdict_columns(grading.rules, rows),
        *_last_columns(grading, rows),
    ]
    return View("months", tr("By month"), columns, tr("A month is graded on each item's mean."))


def year_map(grading: Grading) -> View:
    return _grade_map(grading, grading.years, "Y", "year_map", tr("Grade of each year"))


def month_map(grading: Grading) -> View:
    """The heat map of the latest months' grades. The table by month has the earlier ones."""
    months = _periods(grading.months, "M")
    recent = grading.months.where(months > months.max() - _MONTHS_MAPPED)
    return _grade_map(grading, recent, "M", "month_map", tr("Grade of each month"))


def _grade_map(grading: Grading, rows: Grades, unit: str, key: str, title: str) -> View:
    periods, stations = _periods(rows, unit), rows.table["station"].cat.remove_unused_categories()
    names = np.arange(periods.min(), periods.max() + 1).astype(str).tolist()
    cells = stations.cat.codes.to_numpy(), (periods - periods.min()).astype(int)
    grades = grade_column(grading.rules, rows, rows["grade"], "", "")
    titles, fills, marks = np.full((3, len(stations.cat.categories), len(names)), "", object)
    severities = np.full(titles.shape, Severity.NONE)
    titles[cells], fills[cells], severities[cells] = grades.values, grades.fills, grades.severities
    marks[cells] = per_rule(grading.rules, rows, lambda rule, own: _marks(rule, rows.at(own)))
    heat_map = HeatMap(title, grade_key(grading.rules), marks)
    first = station_column(list(stations.cat.categories))
    note = tr("Blue meets the station's target. An empty cell has no grade.")
    return heat_map_view(
        key, heat_map, first, dict(zip(names, names, strict=True)), titles, "text", fills, note, severities
    )


def _marks(rule: Rule, rows: Grades) -> np.ndarray:
    """What fits in a cell: the index, the class, or a cross for polluted."""
    classes = rule.standard.classes
    if rule.is_index:
        return np.array(["" if np.isnan(points) else f"{points:g}" for points in rows["points"]], object)
    if all(0 < len(name) <= _LONGEST_MARK for name in classes):
        return np.array([*classes, f">{classes[-1]}", ""], object)[rows["grade"]]
    return texts_where(rows["polluted"], "×")


def map_view(grading: Grading) -> View | None:
    rows, stations = grading.latest_year(), [code for rule in grading.rules for code in rule.stations]
    if grading.network is None or not len(rows) or not grading.network.has_any(stations):
        return None
    grades = grade_column(grading.rules, rows, rows["grade"], "", "")
    assert grades.fills is not None
    view = river_map(
        grading.network,
        {code: station_name(code) for code in stations},
        dict(zip(rows["station"], grades.fills, strict=True)),
        key=[entry for entry in grade_key(grading.rules) if entry.colour in grades.fills],
        results=dict(zip(rows["station"], grades.values, strict=True)),
        title=tr("Grades in {year}", year=grading.reported_year),
    )
    return replace(view, title=tr("Map of grades"))


def ccme_views(grading: Grading) -> list[View]:
    note = tr("The CCME water quality index of each year, with the target's limits as objectives.")
    yearly = _ccme_view(grading.ccme_by_year, "ccme", tr("CCME index"), note)
    note = tr("The CCME water quality index over the whole record, with the target's limits as objectives.")
    if years := grading.settings.years:
        note = tr(
            "The CCME water quality index from {first} to {last}, with the target's limits as objectives.",
            first=years[0],
            last=years[1],
        )
    over_period = _ccme_view(grading.ccme, "ccme_period", tr("CCME, whole period"), note)
    is_one_year = len({one.year for one in grading.ccme_by_year}) == 1
    return [yearly] if is_one_year and not years else [yearly, over_period]


def band_words(index: StationIndex) -> str:
    if (band := ccme.band_of(index.index)) is None:
        return tr(ccme.why_no_index(index))
    title = tr(ccme.BANDS[band][1])
    is_certain = index.at_least is None or ccme.band_of(index.at_least) == band
    return title if is_certain else tr("{grade} or worse", grade=title)


def _ccme_view(found: tuple[StationIndex, ...], key: str, title: str, note: str) -> View:
    bands = [ccme.band_of(one.index) for one in found]
    tips = (
        tr("The share of parameters that ever fail."),
        tr("The share of tests that fail."),
        tr("By how much they fail."),
    )
    columns = [station_column([one.station for one in found])]
    if any(one.year for one in found):
        columns.append(column("year", tr("Year"), [str(one.year) for one in found]))
    columns += [
        column("index", tr("Index"), [one.index for one in found], "number", tip=tr("100 is best."), places=1),
        column(
            "band",
            tr("Band"),
            list(map(band_words, found)),
            severities=severity_where([band in {"marginal", "poor"} for band in bands], Severity.WARNING),
        ),
        *(
            column(f"f{at + 1}", f"F{at + 1}", [one.factors[at] for one in found], "number", tip=tip, places=1)
            for at, tip in enumerate(tips)
        ),
        column("parameters", tr("Parameters"), [one.parameters for one in found], "count"),
        column("tests", tr("Tests"), [one.tests for one in found], "count"),
        column("failed", tr("Failed"), [one.failed for one in found], "count"),
    ]
    if any(one.at_least is not None for one in found):
        least = [np.nan if one.at_least is None else np.floor(one.at_least * 10) / 10 for one in found]
        tip = tr("The least that the index could be, where a failed result is zero or is written with < or >.")
        columns.append(column("at_least", tr("At least"), least, "number", tip=tip, places=1))
    return View(key, title, columns, note)
