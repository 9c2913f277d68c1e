"""Kriging against PyKrige, and variograms against the ones that made the data."""

import numpy as np
import pytest
from pykrige.ok import OrdinaryKriging
from scipy.spatial.distance import cdist

from wqdesk.data.network import Link, along_links
from wqdesk.engine.regression.kriging import Variogram, empirical_variogram, fit_variogram, krige


def test_kriging_agrees_with_pykrige(rng):
    places, values = rng.uniform(0, 40, (9, 2)), rng.standard_normal((30, 8))
    values[rng.random(values.shape) < 0.2] = np.nan
    km = cdist(places, places)
    estimates, variances = krige(values, km[1:, 1:], km[0, 1:], Variogram(0.2, 1.5, 12.0))
    for row, estimate, variance in zip(values, estimates, variances, strict=True):
        known = ~np.isnan(row)
        peer = OrdinaryKriging(
            *places[1:][known].T, row[known], "exponential", {"psill": 1.5, "range": 36.0, "nugget": 0.2}
        )
        assert (estimate, variance) == pytest.approx(
            [one[0] for one in peer.execute("points", *places[:1].T)], abs=1e-8
        )


def test_no_variance_is_negative_on_a_branching_river(rng):
    gave_way = []
    for _ in range(25):
        links = [Link(station, int(rng.integers(station)), rng.uniform(1, 9)) for station in range(1, 12)]
        km = along_links([""] * 12, links)
        values = rng.standard_normal((80, 1)) * np.cos(km[0] / 2) + 0.05 * rng.standard_normal((80, 12))
        points = empirical_variogram(values, km)
        points[:, 1] = Variogram(0.0, 1.0, 60.0, 15.0)(points[:, 0])
        variogram, exponential = fit_variogram(points, km)
        gave_way.append(exponential)
        assert (krige(values[:, 1:], km[1:, 1:], km[0, 1:], variogram)[1] >= 0).all()
    assert any(gave_way)


def test_the_wavy_variogram_is_recovered_on_one_stem(rng):
    km, truth = cdist(*[rng.uniform(0, 60, (15, 1))] * 2), Variogram(0.2, 1.0, 30.0, 40.0)
    covariance = 1.2 - truth(km) + 0.2 * np.eye(15)
    fitted, gave_way = fit_variogram(
        empirical_variogram(rng.multivariate_normal(np.zeros(15), covariance, 5000), km), km
    )
    assert not gave_way
    assert fitted(km) == pytest.approx(truth(km), abs=0.15)
