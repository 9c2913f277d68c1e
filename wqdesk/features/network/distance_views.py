"""Distances between stations, and the river diagram."""

import math
from itertools import pairwise

import numpy as np

from wqdesk.data.network import RiverNetwork
from wqdesk.language import tr
from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.colours import BAD, BLUE, GREY, ORANGE
from wqdesk.presentation.columns import column, texts_where
from wqdesk.presentation.network_notes import distance_view, network_notes
from wqdesk.presentation.views import Section, View

_WATER = "#8FBBDD"


def snaps_view(network: RiverNetwork) -> View:
    connected = np.isfinite(network.km).any(axis=1)
    columns = [
        column("station", tr("Station"), network.stations),
        column(
            "metres",
            tr("Distance to its river line"),
            network.snap_metres,
            "count",
            "m",
            fills=texts_where(~connected, BAD),
        ),
        column(
            "used", tr("Used"), texts_where(connected, tr("yes"), tr("no: too far from any line, or no coordinates"))
        ),
    ]
    note = tr("Each station is moved to the nearest point of a river line before distances are measured.")
    return View("snapping", tr("Snapping"), columns, note)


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
        Trace("", "x", "y", "hollow", GREY, rows[2], labels="label"),
        Trace("", "x", "y", "points", ORANGE, rows[3], labels="label"),
    )
    title = tr("Stations, with the length of each link")
    chart = Chart(title, tr("Distance upstream (km)"), "", traces, bare=True)
    if mapped:
        chart = Chart(
            title, tr("Longitude (°)"), tr("Latitude (°)"), traces, aspect=math.cos(math.radians(np.nanmean(y)))
        )
    columns = [
        column("x", "x", x.round(5), "exact"),
        column("y", "y", y.round(5), "exact"),
        column("label", tr("Label"), labels),
    ]
    return View("river", tr("Map") if mapped else tr("River"), columns, "", [chart], chart_only=True)


def network_answer(network: RiverNetwork) -> list[str]:
    about = {"count": len(network.stations), "km": np.nanmax(network.km, initial=0)}
    if network.kind == "river":
        lines = [tr("The {count:,} points are up to {km:,.1f} km apart along the river.", **about)]
    else:
        lines = [tr("The {count:,} points are up to {km:,.1f} km apart in a straight line.", **about)]
    pairs = np.triu_indices(len(network.km), 1)
    if apart := int(np.isnan(network.km[pairs]).sum()):
        lines.append(tr("{apart:,} of the {pairs:,} pairs are not connected.", apart=apart, pairs=len(pairs[0])))
    return lines


def network_section(network: RiverNetwork, stations: tuple[str, ...] = ()) -> Section:
    views = [distance_view(network), river_view(network)]
    if network.snap_metres is not None:
        views.insert(1, snaps_view(network))
    method = tr(
        "Distances follow the network's links, or the shortest path along the river lines on the WGS 84 ellipsoid. "
        "With coordinates alone they are great-circle distances, and are labelled straight-line."
    )
    return Section(
        tr("Network"),
        tr("How far apart are the stations?"),
        network_answer(network),
        views,
        network_notes(network, stations),
        [(tr("Network"), network.source)],
        [(tr("Distances"), method)],
    )
