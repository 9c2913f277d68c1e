"""The sensors' daily means, minima, maxima and classes, as tables, charts and sentences."""

import numpy as np
import pandas as pd

from wqdesk.data.measurements import CENSOR_SIGNS, DETECTED
from wqdesk.data.names import station_in_words, station_name
from wqdesk.data.project_data import ProjectData
from wqdesk.data.sensors.days import DayClasses
from wqdesk.language import listed, tr, tr_plural
from wqdesk.presentation.chart_parts import limit_lines
from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.colours import BLUE, RED
from wqdesk.presentation.columns import Column, column
from wqdesk.presentation.grade_cells import grade_column, verdict_columns
from wqdesk.presentation.series_names import series_name
from wqdesk.presentation.views import View, empty_view


def no_days() -> str:
    return tr("No series was logged at least every six hours, so there are no daily values.")


def days_view(data: ProjectData, days: pd.DataFrame) -> View:
    """Every series' days."""
    if days.empty:
        return empty_view(no_days())
    stations, parameters = data.measurements.stations, data.measurements.parameters
    columns = [
        column("station", tr("Station"), np.array([station_name(code) for code in stations], object)[days["station"]]),
        column("parameter", tr("Parameter"), np.array([one.title for one in parameters], object)[days["parameter"]]),
        column("date", tr("Date"), days["time"], "date"),
        column("mean", tr("Mean"), days["mean"], "number"),
        _extreme(days, "minimum", tr("Minimum")),
        _extreme(days, "maximum", tr("Maximum")),
        column("readings", tr("Readings"), days["readings"], "count"),
        _faulty(days["faulty"].to_numpy()),
    ]
    note = tr("A day with a gap of over six hours has no mean. A non-detect counts as half its limit.")
    return View("days", tr("Daily values"), columns, note)


def _extreme(days: pd.DataFrame, key: str, title: str) -> Column:
    values, censors = days[key].to_numpy(), days[f"{key}_censor"].to_numpy()
    texts = np.full(len(days), "", object)
    for row in np.flatnonzero(censors != DETECTED):
        texts[row] = f"{CENSOR_SIGNS[censors[row]]}{values[row]:g}" if np.isfinite(values[row]) else "ND"
    return column(key, title, np.where(censors == DETECTED, values, np.nan), "exact", bounds=texts)


def _faulty(counts: np.ndarray) -> Column:
    tip = tr("Readings in sensor faults that have not been excluded, corrected or kept.")
    return column("faulty", tr("In faults"), np.where(counts > 0, counts, np.nan), "count", tip=tip)


def series_days_view(data: ProjectData, days: pd.DataFrame, station: int, parameter: int) -> View:
    """One series' days, with a chart of their means and ranges."""
    own = days if days.empty else days[(days["station"] == station) & (days["parameter"] == parameter)]
    if own.empty:
        return empty_view(tr("This series was not logged at least every six hours, so it has no daily values."))
    view, code, about = (
        days_view(data, own),
        data.measurements.stations[station],
        data.measurements.parameters[parameter],
    )
    marked = column("marked", tr("Has faults"), own["mean"].where(own["faulty"] > 0), "number")
    traces = [
        Trace(tr("Minimum to maximum"), "date", "minimum", "band", BLUE, upper="maximum"),
        Trace(tr("Mean"), "date", "mean", "line", BLUE),
    ]
    columns = list(view.columns[2:])
    if np.isfinite(marked.values).any():
        columns.append(marked)
        traces.append(Trace(marked.title, "date", "marked", "crosses", RED))
    limits = limit_lines(data.limits.of(code, about), about.unit)
    chart = Chart(series_name(about.name, code), tr("Date"), about.title, tuple(traces), limits=limits)
    return View(view.key, view.title, columns, view.note, [chart])


def day_classes_view(classes: DayClasses | None) -> View:
    if classes is None:
        return empty_view(tr("No limit applies to a logged series. Choose a standard, or type limits, in the set-up."))
    rules, grades = classes.rules, classes.grades
    columns = [
        column("station", tr("Station"), grades.table["station"].map(station_name).astype(object)),
        column("date", tr("Date"), grades["time"], "date"),
        *(one for one in verdict_columns(rules, grades) if one.key != "multiple"),
        grade_column(rules, grades, grades["worst"], "worst", tr("Worst reading")),
        _faulty(grades["faulty"]),
    ]
    note = tr("A day's means are graded as one sample, on the logged parameters alone. A day with a gap cannot pass.")
    return View("day_classes", tr("Daily classes"), columns, note)


def day_sentences(days: pd.DataFrame, classes: DayClasses | None) -> list[str]:
    """Where days fail, and what that rests on."""
    if days.empty:
        return [no_days()]
    whole = tr(
        "{whole:,} of {count:,} days of readings are whole enough for a mean.",
        whole=days["whole"].sum(),
        count=len(days),
    )
    sentences = [*(_failures(classes) if classes else ()), whole]
    if faulty := int((days["faulty"] > 0).sum()):
        sentences.append(
            tr_plural(
                "{count:,} of them holds a sensor fault. Review the suspect values first.",
                "{count:,} of them hold sensor faults. Review the suspect values first.",
                faulty,
            )
        )
    return sentences


def _failures(classes: DayClasses) -> list[str]:
    table = classes.grades.table[classes.grades.graded]
    counts = (
        table.groupby("station", observed=True)["polluted"].agg(["sum", "size"]).sort_values("sum", ascending=False)
    )
    failing = [
        tr("{station} ({failed:,} of {count:,} days)", station=station_in_words(code), failed=failed, count=count)
        for code, (failed, count) in counts.iterrows()
        if failed
    ]
    if failing:
        return [tr("Daily means miss the target at {stations}.", stations=listed(failing, 4))]
    return [tr("Every day that can be judged meets its target, by its means.")] if len(table) else []
