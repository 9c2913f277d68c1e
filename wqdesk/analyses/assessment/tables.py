"""An assessment's tables, and its grid of stations by parameters."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wqdesk.analyses.assessment.class_map import class_mark
from wqdesk.analyses.assessment.results import BETTER, FAILED, SURE, WORSE, Assessment
from wqdesk.analyses.assessment.rows import Row, deciding, item_of, worst_first
from wqdesk.analyses.assessment.words import (
    MOST_NAMED,
    class_titles,
    grade_title,
    limit_words,
    period_words,
    reason,
    value_words,
)
from wqdesk.data.grading.grades import NOT_MEASURED
from wqdesk.data.grading.statistics import least_samples
from wqdesk.data.items import Item
from wqdesk.language import listed, month_names, tr, tr_plural, with_semicolons
from wqdesk.presentation.charts import KeyEntry
from wqdesk.presentation.columns import Column, column, station_column, text_columns
from wqdesk.presentation.grade_cells import grade_fills, grade_key, why_ungraded
from wqdesk.presentation.grids import GridCell, series_grid
from wqdesk.presentation.numbers import with_unit
from wqdesk.presentation.severity import Severity, severity_where
from wqdesk.presentation.views import View

_ARROWS = {WORSE: " ▼", BETTER: " ▲", "": ""}


def sampled(table: pd.DataFrame) -> pd.DataFrame:
    """The rows that have a sample in their window."""
    return table[table["grade"] != NOT_MEASURED]


def grid_series(found: Assessment) -> list[tuple[str, str]]:
    """The station and parameter behind each cell of the grid. A station's own class has no parameter."""
    table = sampled(found.by_parameter)
    stations = found.by_station[found.by_station["station"].isin(table["station"])]
    return [*((code, "") for code in stations["station"]), *zip(table["station"], table["parameter"], strict=True)]


def grid_view(found: Assessment) -> View:
    table, overall = sampled(found.by_parameter), tr("Station's class")
    stations = found.by_station[found.by_station["station"].isin(table["station"])]
    fills = [grade_fills(rule) for rule in found.rules]
    cells = []
    titles = [*class_titles(found, stations), *class_titles(found, table)]
    for row, title in zip((*stations.itertuples(), *table.itertuples()), titles, strict=True):
        if row.grade < 0:
            cells.append(GridCell(tr("not enough data"), "–", Severity.NEUTRAL))
            continue
        text = (
            title
            if np.isnan(row.confidence)
            else tr("{grade} ({share} sure)", grade=title, share=_share(row.confidence))
        )
        mark = class_mark(_short(found, row.rule, row.grade), row.confidence) + _ARROWS[row.change]
        severity = Severity.BAD if row.verdict == FAILED else Severity.GOOD
        cells.append(GridCell(text, mark, severity, fills[row.rule][row.grade]))
    badness = (
        table.assign(failed=(table["verdict"] == FAILED) & table.index.isin(deciding(found).index))
        .groupby("parameter")[["failed", "grade"]]
        .sum()
    )
    grid = series_grid(
        "grid",
        tr("Classes in {year}", year=period_words(found)),
        [(code, name or overall) for code, name in grid_series(found)],
        cells,
        [*grade_key(found.rules), KeyEntry(tr("Not enough data"), Severity.NEUTRAL.fill)],
        stations=worst_first(found, stations)["station"],
        parameters=[overall, *badness.sort_values(["failed", "grade"], ascending=False, kind="stable").index],
        parameters_down=len(stations) < len(badness),
        note=tr(
            "? is under {share:.0%} sure. ▼ is worse and ▲ better than the period before, beyond chance.", share=SURE
        ),
        hint=tr("Click a cell to see its samples and their limit."),
    )
    return replace(grid, chart_only=True)


def _short(found: Assessment, rule: int, grade: int) -> str:
    """A grade's title for a small cell."""
    standard = found.rules[rule].standard
    is_unnamed = standard.grades[grade].startswith("worse than")
    return f">{standard.classes[-1]}" if is_unnamed else standard.grade_titles[grade]


def _share(confidence: float) -> str:
    """It is rounded down, so that no class is called surer than it is, and none certain."""
    return ">99%" if confidence > 0.99 else f"{int(100 * confidence)}%"


def _class_columns(found: Assessment, table: pd.DataFrame) -> list[Column]:
    rows, fills = list(table.itertuples()), [[*grade_fills(rule), ""] for rule in found.rules]
    titles = [title or tr("not enough data") for title in class_titles(found, table)]
    severities = np.select(
        [table["verdict"] == FAILED, table["grade"] < 0], [Severity.BAD, Severity.NEUTRAL], Severity.GOOD
    )
    tip = tr("The chance that measuring all the time would give this same class.")
    columns = [
        column(
            "class", tr("Class"), titles, severities=severities, fills=[fills[r.rule][max(r.grade, -1)] for r in rows]
        ),
        column(
            "confidence",
            tr("Confidence"),
            ["" if np.isnan(row.confidence) else _share(row.confidence) for row in rows],
            tip=tip,
            severities=severity_where(table["confidence"] < SURE, Severity.WARNING),
        ),
    ]
    if any(rule.has_target and rule.standard.has_classes for rule in found.rules):
        targets = [grade_title(rule, rule.target) if rule.has_target else "" for rule in found.rules]
        columns.append(column("target", tr("Target"), [targets[row.rule] for row in rows]))
    if (table["before"] >= 0).any():
        tip = tr("The class of the period before. An arrow marks a change that chance does not explain.")
        before = [grade_title(found.rules[row.rule], row.before) + _ARROWS[row.change] for row in rows]
        changes = np.select([table["change"] == WORSE, table["change"] == BETTER], [Severity.BAD, Severity.GOOD])
        columns.append(column("before", tr("Before"), before, tip=tip, severities=changes))
    return columns


def _status_view(found: Assessment, table: pd.DataFrame, key: str, title: str, note: str) -> View:
    rows = list(table.itertuples())
    items = [item_of(found, row) for row in rows]
    pairs = list(zip(rows, items, strict=True))
    tip = tr("The statistic, or else the worst sample.")
    columns = [
        station_column(table["station"]),
        column("parameter", tr("Parameter"), table["parameter"]),
        column("samples", tr("Samples"), table["n"], "count"),
        column("statistic", tr("Statistic"), [item.rule_title for item in items]),
        column("value", tr("Value"), [value_words(row, item.unit) for row, item in pairs], tip=tip),
        column("limit", tr("Limit"), [limit_words(found.rules[row.rule], row, "") for row in rows]),
        *_class_columns(found, table),
        column("reason", tr("Reason"), [reason(found, row) for row in rows]),
    ]
    return View(key, title, columns, note, summary_columns=("station", "parameter", "class", "confidence", "reason"))


def status_view(found: Assessment) -> View:
    note = tr("Each station and parameter by the rule that decides it, the worst first.")
    return _status_view(found, worst_first(found, sampled(found.by_parameter)), "status", tr("Status table"), note)


def rules_view(found: Assessment) -> View:
    note = tr("Where a parameter has several rules, the worst decides.")
    return _status_view(found, sampled(found.by_rule), "rules", tr("Every rule"), note)


def stations_view(found: Assessment) -> View:
    table, lacking = worst_first(found, found.by_station), why_ungraded(found.rules, found.grades)
    deciders = list(found.by_rule.itertuples())
    counted = deciding(found)
    unjudged = counted[counted["grade"] < NOT_MEASURED].groupby("station")["parameter"].agg(list)

    def station_reason(row: Row) -> str:
        if row.decider < 0:
            return str(lacking[row.Index])
        decider, others = deciders[row.decider], unjudged.get(row.station)
        clauses = [tr("{name}: {value}", name=decider.parameter, value=reason(found, decider))]
        if others and row.verdict != FAILED:
            clauses.append(tr("{parameters} could not be judged", parameters=listed(others, MOST_NAMED)))
        return with_semicolons(clauses)

    reasons = list(map(station_reason, table.itertuples()))
    judged = found.by_parameter[found.by_parameter["grade"] >= 0]["station"].value_counts()
    columns = [
        station_column(table["station"]),
        *_class_columns(found, table),
        column("judged", tr("Parameters judged"), judged.reindex(table["station"], fill_value=0), "count"),
        column("reason", tr("Reason"), reasons),
    ]
    return View("stations", tr("Stations"), columns, summary_columns=("station", "class", "confidence", "reason"))


def limits_view(found: Assessment) -> View:
    """The class boundaries of the items that were measured."""
    rows: dict[tuple[str, ...], None] = {}
    for rule in found.rules:
        for match, role in zip(rule.matches, rule.roles, strict=True):
            item, grades = match.item, range(1 if role == "extra" else match.item.limited_classes)
            if not match.used:
                continue
            limits = [" ".join([item.limit_words(at), *item.allowed[at : at + 1]]) for at in grades]
            if item.formulas:
                limits = limits[:1]
            elif rule.standard.has_classes and role != "extra":
                limits = [tr("{name}: {value}", name=grade_title(rule, at), value=limits[at]) for at in grades]
            names = listed(one.name for one in match.used)
            rows[
                item.title, names, item.rule_title, _window(item), str(least_samples(item)), with_semicolons(limits)
            ] = None
    titles = {
        "item": tr("Item"),
        "parameter": tr("Parameter"),
        "statistic": tr("Statistic"),
        "window": tr("Window"),
        "least": tr("Least samples"),
        "limits": tr("Limits"),
    }
    summary = ("item", "statistic", "window", "limits")
    return View("limits", tr("Rules and limits"), text_columns(titles, list(rows)), summary_columns=summary)


def boundaries_view(found: Assessment) -> View:
    """The limits as a brief gives them: a column for each class, where all the rules are of one such standard."""
    rule = next((one for one in found.rules if one.matches), found.rules[0])
    is_one = all(one.standard == rule.standard and "extra" not in one.roles for one in found.rules if one.matches)
    items = dict.fromkeys(match.item for one in found.rules for match in one.matches if match.used)
    if not (is_one and items and rule.standard.has_classes) or any(item.formulas for item in items):
        return limits_view(found)
    rows = [
        [with_unit(item.title, item.unit), item.rule_title, *(_boundary(item, at) for at in range(len(item.maxima)))]
        for item in items
    ]
    grades = {f"class:{at}": grade_title(rule, at) for at in range(max(item.limited_classes for item in items))}
    titles = {"item": tr("Item"), "statistic": tr("Statistic"), **grades}
    windows = dict.fromkeys(map(_window, items))
    note = tr("{name}: {value}", name=tr("Window"), value=with_semicolons(windows))
    return View("limits", tr("Class boundaries"), text_columns(titles, [row[: len(titles)] for row in rows]), note)


def _boundary(item: Item, grade: int) -> str:
    """A class's limit in a few characters, such as “≤ 0.2”, with any share of samples that may be beyond it."""
    low, high = (
        np.format_float_positional(end, 6, fractional=False, trim="-")
        for end in (item.minima[grade], item.maxima[grade])
    )
    has_low, has_high = np.isfinite([item.minima[grade], item.maxima[grade]])
    if not (has_low or has_high):
        return ""
    words = f"{low}–{high}" if has_low and has_high else f"≥ {low}" if has_low else f"≤ {high}"
    return " ".join([words, *(f"({share})" for share in item.allowed[grade : grade + 1])])


def _window(item: Item) -> str:
    month = month_names("wide")[item.terms.year_starts - 1]
    return tr_plural("{count} year from {month}", "{count} years from {month}", item.terms.years, month=month)
