"""The links drawn for a table of distances, against every possible tree."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from wqdesk.data.network import along_links, shortest_links


def joins_all(pairs, count):
    joined = {0}
    for _ in pairs:
        joined |= {station for pair in pairs if joined.intersection(pair) for station in pair}
    return len(joined) == count


@pytest.mark.parametrize("seed", range(10))
def test_the_links_are_the_shortest_tree_even_where_stations_share_a_spot(seed):
    places = np.random.default_rng(seed).integers(0, 3, (5, 2))
    places[3] = places[1]
    km = cdist(places, places)
    trees = [pairs for pairs in combinations(combinations(range(5), 2), 4) if joins_all(pairs, 5)]
    links = shortest_links(km)
    assert sum(link.km for link in links) == pytest.approx(min(sum(km[pair] for pair in tree) for tree in trees))
    assert np.isfinite(along_links("ABCDE", links)).all()


def test_separate_rivers_stay_separate():
    km = np.full((5, 5), np.nan)
    np.fill_diagonal(km, 0)
    km[0, 2] = km[2, 0] = 4.0
    km[1, 4] = km[4, 1] = 0.0
    assert shortest_links(km) == ((2, 0, 4.0), (4, 1, 0.0))
