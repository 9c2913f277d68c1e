"""A run on loads as a section: one series in full, or several side by side."""

from collections.abc import Sequence
from dataclasses import astuple, replace

import numpy as np

from wqdesk.analyses.loads import summary
from wqdesk.analyses.loads.results import METHOD_TITLES, VISITS, RiverLoads, SeriesLoads
from wqdesk.analyses.loads.summary import MassUnit
from wqdesk.features.loads import caveats, headline, series_views
from wqdesk.features.loads.caveats import methods
from wqdesk.language import listed, paragraph, tr
from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.colours import BLUE
from wqdesk.presentation.columns import Column, column, station_column
from wqdesk.presentation.numbers import with_unit
from wqdesk.presentation.views import Section, View, stacked
from wqdesk.settings import setting_lines

_MOST_CHARTS = 4


def loads_section(found: RiverLoads) -> Section:
    unit = summary.mass_unit(*found.series)
    is_one = len(found.series) == 1
    views = _one_series(found.series[0], unit) if is_one else _several_series(found, unit)
    if found.skipped:
        views.append(_skipped_view(found))
    return Section(
        tr("Loads"),
        tr("How much does the river carry each year?"),
        headline.answer(found),
        views,
        caveats.caveats(found),
        setting_lines(found.settings),
        methods(found),
        headline.figures(found),
        lead=("annual", "samples") if is_one else ("series",),
        suspects=found.suspects,
        risk=caveats.risk(found),
        in_brief=("annual", "samples", "flows", "methods") if is_one else ("series", "annual"),
    )


def _one_series(series: SeriesLoads, unit: MassUnit) -> list[View]:
    if series.method == VISITS:
        return [
            series_views.annual_view(series, unit),
            series_views.samples_view(series),
            series_views.concentration_view(series),
        ]
    return [
        series_views.annual_view(series, unit),
        series_views.samples_view(series),
        series_views.held_out_view(series),
        series_views.flow_classes_view(series),
        series_views.methods_view(series, unit),
        series_views.methods_by_year_view(series, unit),
        series_views.concentration_view(series),
    ]


def _several_series(found: RiverLoads, unit: MassUnit) -> list[View]:
    names = _names(found.series)
    annual = stacked([series_views.annual_view(series, unit) for series in found.series], names)
    annual = replace(annual, charts=annual.charts[:_MOST_CHARTS], printed_columns=9, summary_columns=())
    compared = stacked([series_views.methods_view(series, unit) for series in found.series], names)
    return [_series_view(found, unit), annual, replace(compared, charts=(), summary_columns=())]


def _names(series: Sequence[SeriesLoads]) -> list[Column]:
    return [
        station_column(one.station for one in series),
        column("parameter", tr("Parameter"), [headline.substance(one) for one in series]),
    ]


def _years_text(years: list[int]) -> str:
    """Such as “2010 and 2014 to 2016”, so that a year without a load is not named."""
    runs = np.split(years, np.flatnonzero(np.diff(years) > 1) + 1)
    return listed(tr("{first} to {last}", first=run[0], last=run[-1]) if len(run) > 1 else str(run[0]) for run in runs)


def _series_view(found: RiverLoads, unit: MassUnit) -> View:
    parameters = list(dict.fromkeys(one.parameter for one in found.series))
    series = sorted(found.series, key=lambda one: (parameters.index(one.parameter), -one.estimated["kg"].mean()))
    years = [one.estimated["year"] for one in series]
    means = np.array([one.estimated["kg"].mean() for one in series])
    changes = np.array([astuple(one.change)[2:] if one.change else [np.nan] * 3 for one in series])
    areas = np.array([one.catchment_area for one in series], float)
    columns = [
        *_names(series),
        column("years", tr("Years"), [_years_text(own.tolist()) for own in years]),
        column("mean", with_unit(tr("Load in a mean year"), unit.symbol), means / unit.kg, "number", estimate=True),
        column("change", tr("Flow-normalised change"), changes[:, 0], "percent"),
        column("change-lower", tr("90% from"), changes[:, 1], "percent"),
        column("change-upper", tr("90% to"), changes[:, 2], "percent"),
        column(
            "unsampled",
            tr("Above sampled flow"),
            [summary.share_of_load(one, "share_above_sampled_flow") for one in series],
            "percent",
        ),
        column("yield", tr("Yield (kg/km² a year)"), means / areas, "number", estimate=True),
        station_column([one.flow.gauge for one in series], "gauge", tr("Flow gauge")),
        column("method", tr("Method"), [tr(METHOD_TITLES[one.method]) for one in series]),
        column(
            "caveats", tr("Cautions"), [paragraph(caveats.series_caveats(one, found.settings.method)) for one in series]
        ),
    ]
    charts = []
    for parameter in parameters[:_MOST_CHARTS]:
        rows = [row for row, one in enumerate(series) if one.parameter == parameter]
        bars = Trace("", "mean", "station", "bars", BLUE, rows=slice(rows[0], rows[-1] + 1))
        charts.append(Chart(headline.substance(series[rows[0]]), columns[3].title, "", (bars,), hover=("years",)))
    note = tr("Each mean is over the series' own years, and wet years carry more.")
    columns = series_views.without_blanks(columns)
    shown = [one.key for one in columns[: 5 if np.isnan(changes).all() else 7]]
    return View("series", tr("Series"), columns, note, charts, printed_columns=len(shown) + 1, summary_columns=shown)


def _skipped_view(found: RiverLoads) -> View:
    columns = [
        station_column(one.station for one in found.skipped),
        column("parameter", tr("Parameter"), [one.parameter.name for one in found.skipped]),
        column("why", tr("Why"), [str(one.reason) for one in found.skipped]),
    ]
    return View("skipped", tr("No load"), columns)
