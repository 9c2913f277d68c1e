"""Correlations between stations."""

import contextlib
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from wqdesk.analyses.comparison.methods import pairing_method
from wqdesk.analyses.comparison.results import Comparison
from wqdesk.analyses.correlation.analysis import CorrelateSettings, Correlations, correlate
from wqdesk.data.names import listed_stations, station_in_words, station_name
from wqdesk.data.network import RiverNetwork
from wqdesk.errors import InputError
from wqdesk.features.network import FEATURE
from wqdesk.features.network.distance_views import distances_section, map_section
from wqdesk.features.network.headline import (
    correlation_answer,
    correlation_figures,
    correlation_headline,
)
from wqdesk.language import tr
from wqdesk.presentation.charts import Chart, HeatMap, KeyEntry, Trace
from wqdesk.presentation.colours import BLUE, correlation_fills
from wqdesk.presentation.columns import column, station_column
from wqdesk.presentation.network_notes import distance_title
from wqdesk.presentation.numbers import with_unit
from wqdesk.presentation.river_map import river_map
from wqdesk.presentation.series_names import series_name
from wqdesk.presentation.severity import Severity
from wqdesk.presentation.views import Section, View, square, stacked, under
from wqdesk.project.run import Run
from wqdesk.project.state import Project
from wqdesk.report.contents import Part
from wqdesk.settings import setting_lines

VIEWED_KEY = "correlated"
"""Of the project's choices: the parameter that was last chosen on the page."""
_MOST_MARKED, _MOST_USUAL_CELLS = 24, 10_000


def _method_title(found: Correlations) -> str:
    return setting_lines(found.settings)[0][1]


def _weak(found: Correlations) -> np.ndarray:
    """Mark the correlations that rest on few pairs, or on a few extreme values."""
    return ~np.isnan(found.r) & ~found.support.firm & ~np.eye(len(found.r), dtype=bool)


def _palest(found: Correlations) -> float:
    """The R that is drawn white: the lowest, to a tenth, so that R from 0.9 to 1 is not all one colour."""
    lowest = found.r[found.support.firm].min(initial=1)
    return float(np.clip(np.floor(10 * lowest) / 10, 0, 0.9))


def _fills(found: Correlations) -> np.ndarray:
    return np.where(_weak(found), Severity.NEUTRAL.fill, correlation_fills(found.r, _palest(found)))


def correlation_view(found: Correlations) -> View:
    """The correlation of every two stations: paper A's Table 1."""
    note = tr(
        "Correlation of {parameter} between stations ({method}), on the periods that both measured. A blank has "
        "under three pairs, or a constant series.",
        parameter=found.parameter.name,
        method=_method_title(found),
    )
    names, weak = station_column(found.stations), _weak(found)
    view = square("correlations", tr("Correlations"), names, found.r, "ratio", note, _fills(found))
    with_counts = [replace(one, counts=pairs) for one, pairs in zip(view.columns[1:], found.pairs, strict=True)]
    marks = None
    if len(found.stations) <= _MOST_MARKED:
        marks = np.array([["" if math.isnan(r) else f"{r:z.2f}" for r in row] for row in found.r.tolist()], object)
        marks[weak] = "(" + marks[weak] + ")"
    key = (
        (*_correlation_key(found), KeyEntry(tr("(Few pairs, or from extremes)"), Severity.NEUTRAL.fill))
        if weak.any()
        else _correlation_key(found)
    )
    heat_map = HeatMap(tr("{parameter}: correlation", parameter=found.parameter.name), key, marks)
    return replace(view, columns=[names, *with_counts], heat_map=heat_map)


def _correlation_key(found: Correlations) -> tuple[KeyEntry, ...]:
    palest = _palest(found)
    steps = np.linspace(-1, 1, 5) if (found.r[found.support.firm] < 0).any() else np.linspace(palest, 1, 3)
    fills = correlation_fills(steps, palest)
    return tuple(KeyEntry(f"R = {r:.2g}", fill) for r, fill in zip(steps, fills, strict=True))


def correlation_map(found: Correlations, network: RiverNetwork, station: int) -> View:
    """The stations, coloured by their correlation with one of them."""
    names, r = found.stations, found.r[station]
    return river_map(
        network,
        {code: station_name(code) for code in names},
        dict(zip(names, _fills(found)[station], strict=True)),
        key=_correlation_key(found),
        results={name: f"R = {value:z.3f}" for name, value in zip(names, r, strict=True) if not math.isnan(value)},
        title=tr("Correlation with {station}", station=station_in_words(names[station])),
        selected=names[station],
    )


def pairs_view(found: Correlations) -> View:
    note = tr("How many periods are used for each correlation of {parameter}.", parameter=found.parameter.name)
    return square("pairs", tr("Pairs"), station_column(found.stations), found.pairs, "count", note)


def pair_scatter(found: Correlations, first: int, second: int) -> View:
    what = found.parameter.name
    if found.settings.method == "deseasonalised":
        what = tr("{parameter}, seasons removed", parameter=what)
    across, up = (with_unit(series_name(what, found.stations[at]), found.parameter.unit) for at in (first, second))
    r = "–" if math.isnan(found.r[first, second]) else f"{found.r[first, second]:.3f}"
    title = tr("R = {r} on {pairs:,} pairs", r=r, pairs=found.pairs[first, second])
    columns = [
        column("x", across, found.values[:, first], "number"),
        column("y", up, found.values[:, second], "number"),
    ]
    chart = Chart(title, across, up, (Trace(tr("A period that both measured"), "x", "y", "points", BLUE),))
    return View("scatter", tr("Scatter"), columns, charts=[chart], chart_only=True)


def pair_list(found: Correlations) -> View:
    """Each pair once, with correlation against distance where there are distances."""
    first, second = np.triu_indices(len(found.stations), 1)
    names, r, charts = station_column(found.stations).values, found.r[first, second], []
    columns = [
        column("station", tr("Station"), names[first]),
        column("other", tr("Other station"), names[second]),
        column("r", tr("R"), r, "ratio", fills=_fills(found)[first, second]),
        column("pairs", tr("Pairs"), found.pairs[first, second], "count"),
    ]
    if found.km is not None:
        columns.append(column("km", tr("Distance, km"), found.km[first, second], "number"))
        title = tr("{parameter}: correlation against distance", parameter=found.parameter.name)
        across = with_unit(distance_title(found.distance_kind), "km")
        charts.append(
            Chart(
                title,
                across,
                tr("R"),
                (Trace(tr("A pair of stations"), "km", "r", "points", BLUE),),
                hover=("station", "other"),
            )
        )
    note = tr("The correlation of each pair of stations ({method}).", method=_method_title(found))
    return View("station_pairs", tr("Station pairs"), columns, note, charts)


def correlation_section(found: Correlations) -> Section:
    views, caveats = [correlation_view(found), pairs_view(found)], []
    if found.km is not None:
        views.append(pair_list(found))
    if censored := [name for name, share in zip(found.stations, found.non_detects, strict=True) if share]:
        caveats.append(
            tr(
                "{parameter} has results written with < or > at {stations}. Their periods are left out, so those "
                "correlations are of the measured values alone.",
                parameter=found.parameter.name,
                stations=listed_stations(censored, 4),
            )
        )
    question, answer = tr("Which stations follow each other?"), [correlation_answer(found)]
    return Section(
        tr("Correlations"),
        question,
        answer,
        under(tr("Correlations"), views),
        caveats,
        methods=[pairing_method()],
        figures=correlation_figures(found),
        headline=correlation_headline(found),
        in_brief=("correlations", "station_pairs"),
        suspects=found.suspects,
    )


def _several_parameters(found: Sequence[Correlations]) -> Section:
    """One section for several parameters, which share their tables, one below the other."""
    names = [column("parameter", tr("Parameter"), [one.parameter.name for one in found])]
    note = tr(
        "Correlation between stations ({method}). Station pairs has the count behind each figure.",
        method=_method_title(found[0]),
    )
    squares = replace(stacked(list(map(correlation_view, found)), names), note=note)
    views = [squares, stacked(list(map(pair_list, found)), names)]
    suspects = [suspect for one in found[:2] for suspect in one.suspects]
    answer = list(map(correlation_answer, found[:2]))
    return replace(
        correlation_section(found[0]),
        answer=answer,
        views=under(tr("Correlations"), views),
        caveats=(),
        figures=(),
        headline=(),
        in_brief=(),
        suspects=suspects,
    )


def _correlations_section(project: Project, names: Sequence[str]) -> Section:
    method, found = project.choices.get(FEATURE.key, CorrelateSettings.method), []
    for name in names:
        with contextlib.suppress(InputError):  # measured at one station, or renamed since
            found.append(correlate(project.data, CorrelateSettings(name, method)))
    if not found:
        answer = [tr("No parameter is measured at two stations, so there is nothing to correlate.")]
        return Section(tr("Correlations"), tr("Which stations follow each other?"), answer, [])
    return _several_parameters(found) if len(found) > 1 else correlation_section(found[0])


def background_parts(project: Project, runs: Sequence[Run]) -> list[Part]:
    """A report's map, distances and correlations. A comparison's report has them unless they are large.

    The correlations are of the compared parameters and the one last viewed, or else of all.
    """
    data, parts = project.data, []
    series = [one for run in runs if isinstance(run.result, Comparison) for one in run.result.series]
    if data.named_network and data.distances:
        parts.append(Part("map", tr("Map of the stations"), partial(map_section, data)))
        is_small = data.distances.km.size <= _MOST_USUAL_CELLS
        parts.append(Part("distances", tr("Distances"), partial(distances_section, data), bool(series) and is_small))
    if data.files and not any(run.feature is FEATURE for run in runs):
        compared = list(dict.fromkeys(one.parameter.name for one in series))
        viewed, room = project.choices.get(VIEWED_KEY), _MOST_USUAL_CELLS // len(data.measurements.stations) ** 2
        if viewed and viewed not in compared and 0 < len(compared) < room:
            compared.append(str(viewed))
        names = compared or [parameter.name for parameter in data.measurements.parameters]
        is_small = len(names) <= room
        build = partial(_correlations_section, project, names)
        parts.append(Part("correlations", tr("Correlations"), build, bool(series) and is_small))
    return parts
