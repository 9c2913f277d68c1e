"""Charts of percentiles: box plots by station, season and year, and the profile along the river."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wqdesk.analyses.statistics.analysis import split, statistics_of
from wqdesk.analyses.statistics.results import SEASONS, Summary
from wqdesk.data.names import name_key
from wqdesk.data.network import RiverNetwork
from wqdesk.engine.trends.order_statistics import Summaries
from wqdesk.features.summary.focus import Focus
from wqdesk.features.summary.statistic_views import months_columns, statistic_column
from wqdesk.language import listed, tr, tr_noop
from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.colours import BLUE, WATER
from wqdesk.presentation.columns import Column, column, spread
from wqdesk.presentation.river_shapes import diagram_positions
from wqdesk.presentation.sampled_months import months_texts
from wqdesk.presentation.series_parts import limit_lines, station_column
from wqdesk.presentation.views import View, empty_view

BOX_PERCENTS = (10, 25, 50, 75, 90)


class ByStation(NamedTuple):
    """The whole record of each series of the parameter in focus."""

    statistics: Summaries
    months: np.ndarray
    all_seasons: np.ndarray


def station_statistics(found: Summary, focus: Focus) -> ByStation:
    rows = np.flatnonzero(np.isin(found.samples.series, focus.everywhere))
    parts = split(found.samples, rows, "station", 1)
    return ByStation(statistics_of(found.samples, rows, parts, BOX_PERCENTS), parts.months, parts.all_seasons)


def station_boxes(found: Summary, focus: Focus, by_station: ByStation) -> View:
    names = station_column(found.samples, focus.everywhere)
    columns = [
        column("station", names.title, list(names.values)),
        *months_columns(by_station.months, by_station.all_seasons),
        *_box_columns(focus, by_station.statistics),
    ]
    title = tr("{parameter} by station", parameter=focus.parameter.name)
    chart = _box_chart(found, focus, title, "station", focus.everywhere)
    return View("by_station", tr("By station"), columns, _box_note(columns), [chart])


def part_boxes(found: Summary, focus: Focus, by: str) -> View:
    """Box plots by "year" or "season", with the chosen stations together."""
    samples, name = found.samples, focus.parameter.name
    rows = np.flatnonzero(np.isin(samples.series, focus.chosen))
    own = split(samples, rows, by, found.settings.year_starts)
    parts, pool = np.unique(own.part, return_inverse=True)
    stations = listed(station_column(samples, focus.chosen).values, 3)
    if by == "year":
        names = column("year", tr("Year"), _year_names(parts, pool, own.months, own.all_seasons))
        title, chart_title = tr("By year"), tr("{parameter} by year: {stations}", parameter=name, stations=stations)
    else:
        seasons = [tr(season) for season in SEASONS.values()]
        names = column("season", tr("Season"), [seasons[part] for part in parts])
        title, chart_title = tr("By season"), tr("{parameter} by season: {stations}", parameter=name, stations=stations)
    columns = [names, *_box_columns(focus, statistics_of(samples, rows, own, BOX_PERCENTS, pool))]
    chart = _box_chart(found, focus, chart_title, by, focus.chosen)
    return View(f"by_{by}", title, columns, _box_note(columns), [chart])


def _year_names(years: np.ndarray, pool: np.ndarray, months: np.ndarray, all_seasons: np.ndarray) -> list[str]:
    """Each year's name, with its months if no station covers it whole. `pool` gives each series' year its place."""
    sampled = np.zeros((len(years), 12), bool)
    np.logical_or.at(sampled, pool, months)
    sampled[pool[all_seasons]] = False
    texts = zip(years.tolist(), months_texts(sampled), strict=True)
    return [tr("{year} ({months})", year=year, months=text) if text else str(year) for year, text in texts]


def profile_view(found: Summary, focus: Focus) -> View:
    """Each station's median and quartiles, joined to those of the next station downstream."""
    samples, network = found.samples, found.network
    if network is None or network.kind != "river":
        return empty_view(tr("A profile needs the stations' order along the river. Add it under River distances."))
    position = {name_key(name): index for index, name in enumerate(network.stations)}
    places = np.array([position.get(name_key(code), -1) for code in samples.station_codes[focus.everywhere]])
    placed = np.flatnonzero(places >= 0)
    if not len(placed):
        return empty_view(tr("None of these stations is in the river network."))
    places = places[placed]
    statistics = {one.key: one for one in _percentile_columns(focus, station_statistics(found, focus).statistics)}
    km, medians = diagram_positions(network)[places, 0], statistics["median"].values[placed]
    # Below the stations' own rows come the two ends of each reach, and a gap that breaks the line.
    ends = [end for upper, lower in _reaches(network, places.tolist()) for end in (upper, lower, -1)]
    own, length = np.arange(len(placed)), len(placed) + len(ends)
    names = np.array(station_column(samples, focus.everywhere[placed]).values, object)
    unit = focus.parameter.unit
    columns = [
        column("station", tr("Station"), spread(names, own, length)),
        column("km", tr("Distance upstream"), [*km, *np.append(km, np.nan)[ends]], "number", "km"),
        column("median", tr("Median"), [*medians, *np.append(medians, np.nan)[ends]], "number", unit),
    ]
    for key in ("p25", "p75"):
        quartile = statistics[key]
        columns.append(column(key, quartile.title, spread(quartile.values[placed], own, length), "number", unit))
    reaches = Trace(tr("River"), "km", "median", "line", WATER, slice(len(placed), length))
    name = tr("Median and quartiles")
    points = Trace(name, "km", "median", "points", BLUE, slice(0, len(placed)), "p75", "station", "p25", weight=1.6)
    chart = Chart(
        tr("{parameter} along the river", parameter=focus.parameter.name),
        columns[1].header,
        focus.parameter.title,
        (reaches, points) if ends else (points,),
        limits=limit_lines(samples, focus.everywhere[placed]),
        log_y=focus.logarithmic,
    )
    return View("profile", tr("Along the river"), columns, tr("The river flows to the left."), [chart], chart_only=True)


def _reaches(network: RiverNetwork, places: list[int]) -> list[tuple[int, int]]:
    """Each station and the next one downstream, as positions in `places`. Junctions are passed over."""
    below = {link.upstream: link.downstream for link in network.links}
    reaches = []
    for upper, place in enumerate(places):
        lower = below.get(place)
        while lower is not None and lower not in places:
            lower = below.get(lower)
        if lower is not None:
            reaches.append((upper, places.index(lower)))
    return reaches


def _percentile_columns(focus: Focus, statistics: Summaries) -> list[Column]:
    titles = {"p10": tr("10%"), "p25": tr("25%"), "median": tr("Median"), "p75": tr("75%"), "p90": tr("90%")}
    columns = [
        column("results", tr("Results"), statistics.results, "count"),
        column("non_detects", tr("Non-detects"), statistics.non_detects / statistics.results, "percent"),
    ]
    for place, (key, title) in enumerate(titles.items(), 1):
        columns.append(statistic_column(key, title, statistics, place, focus.parameter.unit))
    return columns


def _box_columns(focus: Focus, statistics: Summaries) -> list[Column]:
    """The percentiles, with a lower whisker or quartile that is only a range drawn at its top, if the box has a top."""
    columns = {one.key: one for one in _percentile_columns(focus, statistics)}
    top = np.where(np.isnan(columns["p75"].values), np.nan, np.fmin(columns["median"].values, columns["p75"].values))
    for place, key in ((2, "p25"), (1, "p10")):
        own = columns[key]
        top = np.where(np.isnan(own.values), np.minimum(statistics.highest[:, place], top), own.values)
        columns[key] = replace(own, values=top)
    return list(columns.values())


def _box_chart(found: Summary, focus: Focus, title: str, names: str, series: np.ndarray) -> Chart:
    name = tr("Median, quartiles, and whiskers from 10% to 90%")
    boxes = Trace(name, names, "median", "boxes", BLUE, lower="p25", upper="p75", whiskers=("p10", "p90"))
    return Chart(
        title,
        "",
        focus.parameter.title,
        (boxes,),
        limits=limit_lines(found.samples, series),
        log_y=focus.logarithmic,
        hover=("results", "non_detects"),
    )


def _box_note(columns: Sequence[Column]) -> str:
    lowest = next(one for one in columns if one.key == "p10")
    note = tr_noop("A box is cut off at the detection limit, or left out where too few results were detected.")
    return tr(note) if lowest.bounds is not None or np.isnan(lowest.values).any() else ""
