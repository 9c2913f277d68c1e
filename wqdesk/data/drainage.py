"""Which stations' water passes which others.

A table of links or of river kilometres says which way the river runs. A square table or a map layer gives only
distances, so there the lowest station is the one that the analyst names, or else the one with the most water.
"""

from typing import Literal, NamedTuple

import numpy as np

from wqdesk.data.flow import Flows
from wqdesk.data.names import find_name, name_key, station_in_words
from wqdesk.data.network import RiverNetwork
from wqdesk.data.project_data import ProjectData
from wqdesk.errors import InputError, NeedsAnswer
from wqdesk.language import tr

_SHRINKS = 0.8
"""A river that has under this share of its water left, in most of its reaches, may have been given back to front."""


class Drainage(NamedTuple):
    """Arrays are stations × stations, over all the stations of the data, whatever the scope."""

    stations: tuple[str, ...]
    km: np.ndarray
    """Along the river. NaN between stations that it does not join."""
    flows_to: np.ndarray
    """Whether the row's water passes the column."""
    directed: np.ndarray
    """By station: whether the direction of its river is known."""
    told_by: Literal["network", "flow", "analyst"]

    @property
    def outlets(self) -> list[str]:
        """The lowest station of each river."""
        lowest = self.flows_to.any(axis=0) & ~self.flows_to.any(axis=1)
        return [self.stations[index] for index in np.flatnonzero(lowest)]

    def next_above(self, station: int, among: np.ndarray) -> np.ndarray:
        """Of the marked stations, the nearest one above it on each branch."""
        above = np.flatnonzero(self.flows_to[:, station] & among)
        return above[~self.flows_to[np.ix_(above, above)].any(axis=1)]


def drainage_of(data: ProjectData, flows: Flows, outlet: str = "") -> Drainage:
    """The stations' order along the river. Without a network along the river, no station has any."""
    stations, network = data.dataset.measurements.stations, data.named_network
    count = len(stations)
    flows_to, directed = np.zeros((count, count), bool), np.zeros(count, bool)
    if network is None or network.kind != "river":
        if outlet:
            raise InputError(
                tr("The lowest station can be used only with distances along the river. Import a network.")
            )
        return Drainage(stations, np.full((count, count), np.nan), flows_to, directed, "network")
    km = network.km_between(stations)
    named = find_name(outlet, stations, "station") if outlet else None
    if named is not None and np.isnan(km[named, named]):
        raise InputError(tr("{station} is not on the river network.", station=station_in_words(stations[named])))
    if network.has_direction:
        flows_to = _along_links(network, stations)
    sizes = _Sizes(data, flows)
    told_by: Literal["network", "flow", "analyst"] = "network"
    for first in np.unique(np.argmax(~np.isnan(km[~np.isnan(km.diagonal())]), axis=1)):
        river = np.flatnonzero(~np.isnan(km[first]))
        among = np.ix_(river, river)
        if named is not None and named in river:
            flows_to[among], told_by = _towards(km[among], river.tolist().index(named)), "analyst"
        elif network.has_direction:
            _check_direction([stations[index] for index in river], flows_to[among], sizes)
        elif np.isfinite(size := sizes.of([stations[index] for index in river])).all():
            flows_to[among], told_by = _towards(km[among], int(size.argmax())), "flow"
        else:
            continue
        directed[river] = True
    return Drainage(stations, km, flows_to, directed, told_by)


class _Sizes:
    """How much water each station has: its catchment's area where all are known, or else its median flow."""

    def __init__(self, data: ProjectData, flows: Flows) -> None:
        self._data, self._flows = data, flows

    def of(self, stations: list[str]) -> np.ndarray:
        areas = np.array([self._data.stations[code].catchment_area for code in stations], float)
        if np.isfinite(areas).all():
            return areas
        records = map(self._flows.own, stations)
        return np.array([np.nan if record is None else np.nanmedian(record.values) for record in records])


def _along_links(network: RiverNetwork, stations: tuple[str, ...]) -> np.ndarray:
    position = {name_key(code): index for index, code in enumerate(stations)}
    place = [position.get(name_key(name)) for name in network.stations]  # None for a junction
    below = {link.upstream: link.downstream for link in network.links}
    flows_to = np.zeros((len(stations), len(stations)), bool)
    for node, start in enumerate(place):
        while start is not None and node in below:
            node = below[node]
            if place[node] is not None:
                flows_to[start, place[node]] = True
    return flows_to


def _towards(km: np.ndarray, outlet: int) -> np.ndarray:
    """Water passes the stations that lie on its way to the outlet, to within the rounding of the distances."""
    rounding = 1.5 if (km == km.round()).all() else 0.15
    to_outlet = km[:, outlet]
    rank = np.argsort(np.lexsort((np.arange(len(km)) != outlet, to_outlet)))  # two stations may share a place
    return (km + to_outlet - to_outlet[:, None] <= rounding) & (rank[:, None] > rank)


def _check_direction(stations: list[str], flows_to: np.ndarray, sizes: _Sizes) -> None:
    """Ask which end is the lowest if an unbranched river shrinks, since its kilometres may count from the source."""
    if not (flows_to | flows_to.T | np.eye(len(stations), dtype=bool)).all():
        return
    downwards = [stations[index] for index in np.argsort(flows_to.sum(axis=0))]
    size = sizes.of(downwards)
    size = size[np.isfinite(size)]
    if len(size) > 1 and size[-1] < _SHRINKS * size[0] and (np.diff(size) < 0).mean() > 0.5:
        message = tr(
            "The network runs from {first} down to {last}, but the river gets smaller that way. Choose the lowest "
            "station (--outlet).",
            first=station_in_words(downwards[0]),
            last=station_in_words(downwards[-1]),
        )
        raise NeedsAnswer(message, "outlet", [downwards[0], downwards[-1]])
