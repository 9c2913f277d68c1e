"""Correlations, distances and the river diagram."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from wqdesk.analysis.correlate import METHODS, Correlations
from wqdesk.data.network import RiverNetwork
from wqdesk.language import listed
from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.colours import BAD, BLUE, GREY, ORANGE, correlation_fills, shades
from wqdesk.presentation.views import Section, View
from wqdesk.views.table import View as titled_view
from wqdesk.views.table import column, square

DISTANCE_WORDS = {"river": "River distance", "straight-line": "Straight-line distance"}
_WATER = "#8FBBDD"


def correlation_view(found: Correlations) -> View:
    note = (
        f"{METHODS[found.method]} correlation of {found.parameter.name} between stations, on the periods that each "
        "pair shares. A blank has under three pairs, or a constant series."
    )
    view = square("Correlations", "Station", found.stations, found.r, "ratio", note, correlation_fills(found.r))
    counted = [replace(one, counts=pairs) for one, pairs in zip(view.columns[1:], found.pairs, strict=True)]
    return replace(view, columns=[view.columns[0], *counted])


def pairs_view(found: Correlations) -> View:
    note = f"How many periods stand behind each correlation of {found.parameter.name}."
    return square("Pairs", "Station", found.stations, found.pairs, "count", note)


def pair_scatter(found: Correlations, first: int, second: int) -> View:
    names, unit = (found.stations[first], found.stations[second]), found.parameter.unit
    what = found.parameter.name + (", seasons removed" if found.method == "deseasonalised" else "")
    x_title, y_title = (f"{what} at {name}" + (f" ({unit})" if unit else "") for name in names)
    r = "undefined" if math.isnan(found.r[first, second]) else f"{found.r[first, second]:.3f}"
    title = f"R = {r} on {found.pairs[first, second]:,} pairs"
    columns = [column("x", found.values[:, first], "number"), column("y", found.values[:, second], "number")]
    return titled_view(
        "Scatter", columns, charts=[Chart(title, x_title, y_title, (Trace("", "x", "y", "points"),))], chart_only=True
    )


def pair_list(found: Correlations, kind: str) -> View:
    """Each pair once, with correlation against distance where there are distances."""
    first, second = np.triu_indices(len(found.stations), 1)
    names = np.array(found.stations, object)
    columns = [
        column("Station", names[first]),
        column("Other station", names[second]),
        column("R", found.r[first, second], "ratio", fills=correlation_fills(found.r[first, second])),
        column("Pairs", found.pairs[first, second], "count"),
    ]
    note = f"{METHODS[found.method]} correlation of each pair of stations."
    if found.km is None:
        return titled_view("Station pairs", columns, note)
    columns.append(column("Distance, km", found.km[first, second], "number"))
    trace = Trace("", "Distance, km", "R", "points", BLUE)
    chart = Chart(
        f"{found.parameter.name}: correlation against distance", f"{DISTANCE_WORDS[kind]} (km)", "R", (trace,)
    )
    return titled_view("Station pairs", columns, note, [chart])


def closest_pair(found: Correlations) -> tuple[int, int]:
    first, second = np.triu_indices(len(found.r), 1)
    best = np.nan_to_num(found.r[first, second], nan=-2).argmax()
    return int(first[best]), int(second[best])


def correlation_answer(found: Correlations) -> str:
    first, second = pair = closest_pair(found)
    if math.isnan(found.r[pair]):
        return f"No two stations have enough varying {found.parameter.name} results in the same periods to correlate."
    return (
        f"For {found.parameter.name}, {found.stations[first]} and {found.stations[second]} follow each other most "
        f"closely (R = {found.r[pair]:.3f} on {found.pairs[pair]:,} pairs). "
        f"The median pair has R = {np.nanmedian(found.r[np.triu_indices(len(found.r), 1)]):.3f}."
    )


def correlation_section(found: Correlations, kind: str = "") -> Section:
    answer = [correlation_answer(found)]
    censored = [name for name, share in zip(found.stations, found.non_detects, strict=True) if share > 0.5]
    caveats = [
        f"{found.parameter.name} is mostly non-detects at {listed(censored)}, so its correlations there mean little."
    ]
    views = [correlation_view(found), pairs_view(found), *([pair_list(found, kind)] if found.km is not None else [])]
    return Section("Correlations", "Which stations follow each other?", answer, views, caveats * bool(censored))


def distance_view(network: RiverNetwork) -> View:
    note = f"{DISTANCE_WORDS[network.kind]} in kilometres. A blank means that the two are not connected."
    fills = shades(1 - network.km / max(np.nanmax(network.km, initial=0), 1e-9), "#FFFFFF", "#A8D8C8")
    return square("Distances", "Station", network.stations, network.km, "number", note, fills)


def snaps_view(network: RiverNetwork) -> View:
    assert network.snap_metres is not None
    connected = np.isfinite(network.km).any(axis=1)
    fills = np.where(connected, "", BAD).astype(object)
    return titled_view(
        "Snapping",
        [
            column("Station", network.stations),
            column("Distance to its river line", network.snap_metres, "count", "m", fills=fills),
            column("Used", np.where(connected, "yes", "no: too far from any line, or no coordinates")),
        ],
        "Each station is moved to the nearest point of a river line before distances are measured.",
    )


def _tree_positions(network: RiverNetwork) -> np.ndarray:
    """Distance upstream along x, and a row for each branch."""
    above: dict[int, list[tuple[int, float]]] = {}
    for link in network.links:
        above.setdefault(link.downstream, []).append((link.upstream, link.km))
    positions, row = np.zeros((len(network.stations), 2)), -1
    mouths = sorted(set(range(len(positions))) - {link.upstream for link in network.links}, reverse=True)
    waiting = [(mouth, 0.0, True) for mouth in mouths]
    while waiting:
        station, km, new_row = waiting.pop()
        row += new_row
        positions[station] = km, -row
        branches = [(upper, km + length, index > 0) for index, (upper, length) in enumerate(above.get(station, []))]
        waiting += reversed(branches)
    return positions


def river_view(network: RiverNetwork) -> View:
    mapped = network.places is not None
    places = network.places if network.places is not None else _tree_positions(network)
    ends = np.array([(link.upstream, link.downstream) for link in network.links], int).reshape(-1, 2)
    # A link that goes on from the last one continues its line: LibreOffice drops a point that repeats after a gap.
    path: list[int] = []
    for upper, lower in ends.tolist():
        path += [lower] if path[-1:] == [upper] else [-1, upper, lower]
    links = np.vstack([places, [np.nan, np.nan]])[path[1:]]
    lengths = [f"{link.km:.3g} km" if link.km < 100 else f"{link.km:.0f} km" for link in network.links]
    lines = np.zeros((0, 2)) if network.lines is None else network.lines
    parts = [(lines, []), (links, []), (places[ends].mean(axis=1), lengths), (places, list(network.stations))]
    starts = np.cumsum([0, *(len(points) for points, _ in parts)]).tolist()
    rows = [slice(start, stop) for start, stop in pairwise(starts)]
    x, y = np.concatenate([points for points, _ in parts]).T
    labels = [text for points, texts in parts for text in texts or [""] * len(points)]
    solid = network.kind == "river" and network.lines is None
    traces = (
        Trace("", "x", "y", "line", _WATER, rows[0]),
        Trace("", "x", "y", "line" if solid else "dashed", BLUE if solid else GREY, rows[1]),
        Trace("", "x", "y", "hollow", GREY, rows[2], labels="Label"),
        Trace("", "x", "y", "points", ORANGE, rows[3], labels="Label"),
    )
    title = f"Stations, with the {DISTANCE_WORDS[network.kind].lower()} of each link"
    chart = Chart(title, "Distance upstream (km)", "", traces, bare=True)
    if mapped:
        chart = Chart(title, "Longitude (°)", "Latitude (°)", traces, aspect=math.cos(math.radians(np.nanmean(y))))
    return titled_view(
        "Map" if mapped else "River",
        [column("x", x.round(5), "exact"), column("y", y.round(5), "exact"), column("Label", labels)],
        "",
        [chart],
        chart_only=True,
    )


def network_notes(network: RiverNetwork, stations: tuple[str, ...]) -> list[str]:
    only_network, only_data = network.unmatched(stations) if stations else ([], [])
    notes = ["These are straight-line distances, not distances along the river."] * (network.kind != "river")
    notes += [f"In the data but not in the network: {listed(only_data)}."] * bool(only_data)
    notes += [f"In the network only, as junctions or unmeasured stations: {listed(only_network)}."] * bool(only_network)
    return [*network_warnings(network, stations), *notes]


def network_warnings(network: RiverNetwork, stations: tuple[str, ...]) -> list[str]:
    if not stations or len(network.unmatched(stations)[1]) < len(stations):
        return list(network.warnings)
    names = f"it has {listed(network.stations, 3)}, and the data have {listed(stations, 3)}"
    return [f"The network names none of the stations: {names}. Edit its names to match.", *network.warnings]


def network_answer(network: RiverNetwork) -> str:
    pairs = np.triu_indices(len(network.km), 1)
    answer = f"{len(network.stations)} points, up to {np.nanmax(network.km, initial=0):,.1f} km apart"
    if apart := int(np.isnan(network.km[pairs]).sum()):
        answer += f"; {apart:,} of the {len(pairs[0]):,} pairs are not connected"
    return f"{DISTANCE_WORDS[network.kind]}s between {answer}."


def network_section(network: RiverNetwork, stations: tuple[str, ...] = ()) -> Section:
    views = [
        distance_view(network),
        *([snaps_view(network)] if network.snap_metres is not None else []),
        river_view(network),
    ]
    return Section(
        "Network",
        "How far apart are the stations?",
        [network_answer(network)],
        views,
        network_notes(network, stations),
        [("Network", network.source)],
    )
