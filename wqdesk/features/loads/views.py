"""A run on loads as a section: one series in full, or several side by side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wqdesk.data.names import station_name
from wqdesk.features.loads import series_views, summary, words
from wqdesk.features.loads.methods import methods
from wqdesk.features.loads.results import METHODS, RiverLoads, SeriesLoads
from wqdesk.features.loads.summary import MassUnit
from wqdesk.language import tr
from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.colours import BLUE
from wqdesk.presentation.columns import Column, column
from wqdesk.presentation.numbers import with_unit
from wqdesk.presentation.views import Section, View, stacked
from wqdesk.settings import setting_lines

_MOST_CHARTS = 4


def loads_section(found: RiverLoads) -> Section:
    unit = summary.mass_unit(*found.series)
    views = _one_series(found.series[0], unit) if len(found.series) == 1 else _several_series(found, unit)
    if found.skipped:
        views.append(_skipped_view(found))
    return Section(
        tr("Loads"),
        tr("How much does the river carry each year?"),
        words.answer(found),
        views,
        words.caveats(found),
        setting_lines(found.settings),
        methods(found),
        words.figures(found),
        lead=("annual", "samples") if len(found.series) == 1 else ("series",),
        suspects=found.suspects,
    )


def _one_series(series: SeriesLoads, unit: MassUnit) -> list[View]:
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
        column("station", tr("Station"), [station_name(one.station) for one in series]),
        column("parameter", tr("Parameter"), [words.substance(one) for one in series]),
    ]


def _series_view(found: RiverLoads, unit: MassUnit) -> View:
    series = found.series
    years = [one.estimated["year"] for one in series]
    means = np.array([one.estimated["kg"].mean() for one in series])
    areas = np.array([one.catchment_area for one in series], float)
    columns = [
        *_names(series),
        column("years", tr("Years"), [tr("{first} to {last}", first=own.min(), last=own.max()) for own in years]),
        column("mean", with_unit(tr("Load in a mean year"), unit.symbol), means / unit.kg, "number", estimate=True),
        column("change", tr("Flow-normalised change"), list(map(summary.normalised_change, series)), "percent"),
        column(
            "unsampled",
            tr("Above sampled flow"),
            [summary.share_of_load(one, "share_above_sampled_flow") for one in series],
            "percent",
        ),
        column("yield", tr("Yield (kg/km² a year)"), means / areas, "number", estimate=True),
        column("method", tr("Method"), [tr(METHODS[one.method]) for one in series]),
        column(
            "caveats", tr("Caveats"), [" ".join(words.series_caveats(one, found.settings.method)) for one in series]
        ),
    ]
    charts = []
    parameters = [one.parameter for one in series]  # each parameter's series are together
    for parameter in list(dict.fromkeys(parameters))[:_MOST_CHARTS]:
        first = parameters.index(parameter)
        bars = Trace("", "mean", "station", "bars", BLUE, rows=slice(first, first + parameters.count(parameter)))
        charts.append(Chart(words.substance(series[first]), columns[3].title, "", (bars,), hover=("years",)))
    note = tr("Each mean is over the series' own years, and wet years carry more.")
    shown = ("station", "parameter", "years", "mean", "change")
    return View("series", tr("Series"), columns, note, charts, printed_columns=6, summary_columns=shown)


def _skipped_view(found: RiverLoads) -> View:
    columns = [
        column("station", tr("Station"), [station_name(one.station) for one in found.skipped]),
        column("parameter", tr("Parameter"), [one.parameter.name for one in found.skipped]),
        column("why", tr("Why"), [str(one.reason) for one in found.skipped]),
    ]
    return View("skipped", tr("No load"), columns)
