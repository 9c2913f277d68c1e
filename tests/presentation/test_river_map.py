from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from tests.gui import pictures
from wqdesk.data.network import straight_lines
from wqdesk.presentation.river_map import river_map
from wqdesk.presentation.river_shapes import in_kilometres, upstream_shares


def stations_of(view):
    rows = np.flatnonzero(view["station"].values != "")
    return {view["station"].values[row]: np.array([view["x"].values[row], view["y"].values[row]]) for row in rows}


def test_distances_on_the_map_are_those_on_the_ground():
    network = pictures.network()
    spots, km = list(stations_of(river_map(network)).values()), straight_lines(network.places)
    for one, other in combinations(range(len(spots)), 2):
        assert np.hypot(*(spots[one] - spots[other])) == pytest.approx(km[one, other], rel=0.003)


def test_the_date_line_does_not_tear_a_map():
    assert in_kilometres(np.array([[-179.9, 0.0]]), np.array([179.9, 0.0]))[0, 0] == pytest.approx(22.24, abs=0.01)


@pytest.mark.parametrize("direction", [1, -1])
def test_a_line_weighs_what_drains_through_it_whichever_way_it_was_drawn(direction):
    lines = [[(0, 3), (0, 0)], [(1, 0), (0, 0)], [(0, 0), (0, -4)]]
    assert upstream_shares([np.array(line[::direction], float) for line in lines]) == pytest.approx([3 / 8, 1 / 8, 1])


def test_only_the_named_stations_are_drawn_under_the_callers_spelling():
    view = river_map(pictures.network(), {"mill bridge": "The mill", "Elsewhere": "Lost"}, {"mill bridge": "#FF0000"})
    assert list(stations_of(view)) == ["mill bridge"]
    assert (view["label"].values[-1], view["station"].fills[-1]) == ("The mill", "#FF0000")


def test_without_coordinates_it_is_the_river_diagram():
    view = river_map(pictures.network(mapped=False))
    assert not view.charts[0].is_map
    assert [spot[0] for spot in stations_of(view).values()] == [27, 19, 18, 12, 0]


def test_a_station_that_cannot_be_drawn_is_named():
    network = pictures.network()
    assert river_map(network).note == ""
    places = network.places.copy()
    places[0] = np.nan
    first, second, *_ = network.stations
    view = river_map(replace(network, places=places), {name: name for name in (first, second, "Elsewhere")})
    assert list(stations_of(view)) == [second]
    assert view.note == f"Not on the map, having no usable coordinates: {first} and Elsewhere."
    assert "outside the river network: Elsewhere." in river_map(pictures.network(mapped=False), {"Elsewhere": ""}).note
