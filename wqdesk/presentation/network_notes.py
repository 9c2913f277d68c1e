"""What the analyst should know about a river network."""

from dataclasses import replace

import numpy as np

from wqdesk.data.names import listed_stations
from wqdesk.data.network import RiverNetwork
from wqdesk.language import listed, tr
from wqdesk.presentation.colours import shades
from wqdesk.presentation.columns import station_column
from wqdesk.presentation.views import View, square

_MOST_SHADED = 1000


def distance_title(kind: str) -> str:
    return tr("River distance") if kind == "river" else tr("Straight-line distance")


def distance_view(network: RiverNetwork) -> View:
    if network.kind == "river":
        note = tr("River distance in kilometres. A blank means that the two are not connected.")
    else:
        note = tr("Straight-line distance in kilometres. A blank means that one has no coordinates.")
    fills = None
    if len(network.km) <= _MOST_SHADED:
        fills = shades(1 - network.km / max(np.nanmax(network.km, initial=0), 1e-9), "#FFFFFF", "#A8D8C8")
    names = station_column(network.stations)
    view = square("distances", tr("Distances"), names, network.km, "number", note, fills)
    return replace(view, columns=[names, *(replace(one, places=2) for one in view.columns[1:])])


def network_notes(network: RiverNetwork, stations: tuple[str, ...]) -> list[str]:
    notes = network_warnings(network, stations)
    only_network, only_data = network.unmatched(stations) if stations else ([], [])
    if network.kind != "river":
        notes.append(tr("These are straight-line distances, not distances along the river."))
    if only_data:
        notes.append(tr("In the data but not in the network: {names}.", names=listed_stations(only_data)))
    if only_network:
        notes.append(
            tr("In the network only, as junctions or unmeasured stations: {names}.", names=listed(only_network))
        )
    return notes


def network_warnings(network: RiverNetwork, stations: tuple[str, ...]) -> list[str]:
    warnings = [str(warning) for warning in network.warnings]
    if stations and len(network.unmatched(stations)[1]) == len(stations):
        mismatch = tr(
            "The network names none of the stations: it has {its}, and the data have {theirs}. Edit its names to "
            "match.",
            its=listed(network.stations, 3),
            theirs=listed(stations, 3),
        )
        warnings.insert(0, mismatch)
    return warnings
