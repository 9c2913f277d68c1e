"""The data as it is analysed: coverage, single series, suspect values, conflicts and edits."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from wqdesk.data.dataset import Dataset
from wqdesk.data.gauged import is_gauged
from wqdesk.data.measurements import ABOVE, BELOW, DETECTED, Measurements, is_held
from wqdesk.data.named_suspects import is_suspect
from wqdesk.data.names import station_in_words
from wqdesk.data.panel import Pairing, Period, period_steps
from wqdesk.data.project_data import ProjectData
from wqdesk.data.substance_titles import fraction_title, substance_title
from wqdesk.data.substances import basis_title
from wqdesk.features.data.headline import overview
from wqdesk.language import paragraph, tr, tr_plural
from wqdesk.presentation.chart_parts import limit_lines
from wqdesk.presentation.charts import Chart, HeatMap, KeyEntry, Style, Trace
from wqdesk.presentation.colours import INK, ORANGE, RED, shades
from wqdesk.presentation.columns import column, station_column
from wqdesk.presentation.conflicts import conflicts_view
from wqdesk.presentation.grids import time_bins
from wqdesk.presentation.imported import parameters_view, receipt_lines, receipt_view, result_columns
from wqdesk.presentation.views import FinePrint, Section, View
from wqdesk.project.run import Run
from wqdesk.project.state import Project
from wqdesk.report.contents import Part
from wqdesk.settings import setting_lines

_MOST_MAP_COLUMNS = 400


def suspects_view(data: ProjectData, order: pd.Index | None = None) -> View:
    reasons, measurements = data.suspects if order is None else data.suspects.loc[order], data.measurements
    why = column("why", tr("Why"), list(map(str, reasons)))
    columns = result_columns(measurements, measurements.results.loc[reasons.index], why)
    note = tr("These values look like mistakes. They are used until you exclude them.")
    if data.unit_steps:
        note = paragraph([note, tr("Those that seem to be in another unit are not, until you keep or convert them.")])
    return View("suspects", tr("Suspect values"), columns, note, result_ids=reasons.index.to_numpy())


def series_view(
    data: ProjectData, station: int, parameter: int, between: tuple[np.datetime64, np.datetime64] | None = None
) -> View:
    measurements = data.measurements
    own = (measurements.of_results("station") == station) & (measurements.results["parameter"].to_numpy() == parameter)
    times = measurements.of_results("time")
    if between:
        own &= (times >= between[0]) & (times <= between[1])
    order = np.flatnonzero(own)[np.argsort(times[own], kind="stable")]
    results = measurements.results.iloc[order]
    censor = results["censor"]
    kinds: list[tuple[str, str, object, Style, str]] = [
        ("measured", tr("Measured"), censor == DETECTED, "points", INK),
        ("below", tr("Below this limit"), censor == BELOW, "hollow", ORANGE),
        ("above", tr("Above this limit"), censor == ABOVE, "hollow", RED),
        ("suspect", tr("Suspect"), is_suspect(data)[order] | is_held(results), "crosses", RED),
    ]
    described = {one.key: one for one in result_columns(measurements, results)}
    columns, traces = [described["date"]], []
    for key, title, chosen, style, colour in kinds:
        columns.append(column(key, title, results["value"].where(chosen), "exact"))
        if np.isfinite(columns[-1].values).any():
            traces.append(Trace(title, "date", key, style, colour))
    if (imported := _imported_values(data, results)).notna().any():
        columns.append(column("imported", tr("As imported"), imported, "exact"))
    columns += [described[key] for key in ("depth", "file", "sheet", "cell") if key in described]
    note = tr_plural(
        "{count:,} result, {share:.0%} of them non-detects.",
        "{count:,} results, {share:.0%} of them non-detects.",
        len(results),
        share=(censor == BELOW).sum() / max(len(results), 1),
    )
    note = paragraph([note, tr("To correct or exclude, double-click a value, or drag across the chart.")])
    about, code = measurements.parameters[parameter], measurements.stations[station]
    title = tr("{parameter} at {station}", parameter=about.name, station=station_in_words(code))
    limits = limit_lines(data.limits.of(code, about), about.unit)
    source = tuple(key for key in ("file", "cell") if key in described)
    chart = Chart(title, tr("Date"), about.title, tuple(traces), limits=limits, hover=source)
    return View("series", tr("Series"), columns, note, [chart], result_ids=results.index.to_numpy())


def _imported_values(data: ProjectData, results: pd.DataFrame) -> pd.Series:
    """The values that the files gave, for the results that have been given others."""
    changes = data.dataset.changes
    first = changes.loc[~changes.index.duplicated(), "value"].reindex(results.index)
    return first.where(first != results["value"])


def identities_view(measurements: Measurements) -> View:
    """The parameters, with what each name was read as."""
    view = parameters_view(measurements)
    by_name = {parameter.name: parameter for parameter in measurements.parameters}
    present = [by_name[name] for name in view["parameter"].values]
    tip = tr("What wqdesk takes the name to mean. To correct it, rename the parameter.")
    read_as = [
        column("substance", tr("Read as"), [substance_title(parameter.identity) for parameter in present], tip=tip),
        column("fraction", tr("Fraction"), [fraction_title(parameter.identity) for parameter in present]),
        column("basis", tr("Expressed as"), [basis_title(parameter.identity.basis) for parameter in present]),
    ]
    return replace(view, columns=[*view.columns[:2], *read_as, *view.columns[2:]])


def coverage_view(measurements: Measurements, parameter: int | None = None, most: int = _MOST_MAP_COLUMNS) -> View:
    """The count of results by station and period. A gauge's are there only when their parameter is chosen."""
    own = measurements.results["parameter"].to_numpy() == parameter
    mapped = ~is_gauged(measurements) | own
    bins, periods = time_bins(measurements.of_results("time")[mapped], most)
    stations, rows = np.unique(measurements.of_results("station")[mapped], return_inverse=True)
    cells = rows * len(periods) + bins
    counted = cells if parameter is None else cells[own[mapped]]
    counts = np.bincount(counted, minlength=len(stations) * len(periods)).reshape(-1, len(periods))
    counts = np.where(counts > 0, counts, np.nan)
    fills = shades(counts / np.fmax.reduce(counts, axis=None, initial=1), "#DCECF8", "#5FA8DC")
    columns = [station_column([measurements.stations[index] for index in stations])]
    columns += [column(period, period, counts[:, at], "count", fills=fills[:, at]) for at, period in enumerate(periods)]
    note = tr("How many results each station has in each period. An empty cell is a gap.")
    key = (KeyEntry(tr("No results"), ""), KeyEntry(tr("Few"), "#DCECF8"), KeyEntry(tr("The most"), "#5FA8DC"))
    return View("coverage", tr("Coverage"), columns, note, heat_map=HeatMap(tr("Coverage"), key), names_aside=True)


def _pairing_lines(pairing: Pairing) -> list[str]:
    ((_, period),) = setting_lines(pairing)
    paired = tr("Stations are paired by {period}.", period=period)
    if pairing.depth is None:
        return [paired, tr("The shallowest depth of each visit is used.")]
    return [paired, tr("Results near {depth:g} m are used.", depth=pairing.depth)]


def row_in_period(view: View, time: np.datetime64, period: Period) -> int | None:
    """The first row of a series that lies in the same period as a time."""
    steps = period_steps(view["date"].values, period)
    rows = np.flatnonzero(steps == period_steps(np.array([time]), period)[0])
    return int(rows[0]) if len(rows) else None


def conflicts_notice(dataset: Dataset) -> str:
    if dataset.conflicts.empty:
        return ""
    return tr_plural(
        "{count:,} result differs from another for the same sample, and is not used. See Conflicts.",
        "{count:,} results differ from others for the same samples, and are not used. See Conflicts.",
        len(dataset.conflicts),
    )


def data_parts(project: Project, runs: Sequence[Run]) -> list[Part]:
    if not project.data.files:
        return []
    return [Part("data", tr("The data and its import"), partial(data_section, project.data))]


def data_section(data: ProjectData) -> Section:
    dataset, measurements = data.dataset, data.measurements
    views = [identities_view(measurements), coverage_view(measurements, most=32), receipt_view(dataset.receipt)]
    views += [suspects_view(data), conflicts_view(dataset)]
    counts, *notes = receipt_lines(dataset.receipt, dataset.imported_count)[:6]
    headline = [*overview(measurements), counts]
    if not data.scope.is_everything:
        headline.append(tr("The import's counts are of the whole files, not of the scope alone."))
    answer = [*headline, *notes]
    method = tr(
        "Every cell of data is either kept or listed in the import receipt. Rows imported twice count once. Blanks, "
        "rejected results and impossible values are left out; unlikely values are kept and flagged."
    )
    caveats = list(filter(None, [conflicts_notice(dataset)]))
    question, methods = tr("What data is this based on?"), [FinePrint(tr("Import"), method)]
    methods.append(FinePrint(tr("Period and depth"), paragraph(_pairing_lines(data.pairing))))
    return Section(
        tr("Data"),
        question,
        answer,
        views,
        caveats,
        methods=methods,
        headline=headline,
        in_brief=("coverage",),
        is_record=True,
    )
