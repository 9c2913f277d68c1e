"""Back-propagation and the genetic search against finite differences and SciPy."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime, least_squares

from wqdesk.engine.neural import bpnn, genetic
from wqdesk.engine.neural.levenberg_marquardt import Penalty, levenberg_marquardt


def net_problem(rng, sigmoid_output, dtype=float):
    architecture, x = bpnn.Architecture(3, 3, sigmoid_output), rng.standard_normal((1, 300, 3))
    truth, data = (
        2 * genetic.random_nets(architecture, rng, 1),
        bpnn.samples(x, np.zeros((1, 300)), rng.uniform(0.5, 2, (1, 300)), dtype),
    )
    data.t[:] = bpnn.forward(architecture, truth, data.x)[1] + 0.02 * rng.standard_normal(300)

    def residuals(vector):
        return np.sqrt(data.w[0]) * (bpnn.forward(architecture, vector[None], data.x.astype(float))[1][0] - data.t[0])

    return architecture, data, truth + 0.3 * rng.standard_normal(architecture.size), residuals


@pytest.mark.parametrize("sigmoid_output", [False, True])
def test_lm_jacobian_agrees_with_finite_differences(rng, sigmoid_output):
    architecture, data, start, residuals = net_problem(rng, sigmoid_output)
    h, output = bpnn.forward(architecture, start, data.x)
    assert (
        pytest.approx(approx_fprime(start[0], residuals), abs=1e-5)
        == bpnn.jacobian(architecture, start, data, h, output)[0].T
    )


@pytest.mark.parametrize("sigmoid_output", [False, True])
def test_lm_reaches_scipys_error_from_the_same_start(rng, sigmoid_output):
    architecture, data, start, residuals = net_problem(rng, sigmoid_output, np.float32)
    error = levenberg_marquardt(architecture, start, data, tolerance=1e-7)[1][0]
    assert error == pytest.approx(2 * least_squares(residuals, start[0], method="lm").cost, rel=5e-3)


def test_penalty_gives_its_own_slope(rng):
    architecture, penalty = bpnn.Architecture(3, 2), Penalty(0.1, 2.0)
    vector = rng.standard_normal(architecture.size)
    slope = approx_fprime(vector, lambda at: penalty.of(architecture, at)[0])
    assert 2 * penalty.of(architecture, vector)[1] * vector == pytest.approx(slope, abs=1e-5)


def test_genetic_search_never_gets_worse(rng):
    architecture, data, _, residuals = net_problem(rng, True, np.float32)
    best, history = genetic.evolve(architecture, genetic.random_nets(architecture, rng, 3, 50), data, rng)
    assert (np.diff(history) <= 0).all()
    assert (history[:, -1] < history[:, 0] / 3).all()
    assert history[:, -1] == pytest.approx([(residuals(one) ** 2).sum() / data.w.sum() for one in best], rel=1e-3)


def test_training_stops_at_the_lowest_held_out_error(rng):
    architecture, x = bpnn.Architecture(3, 12), rng.standard_normal((1, 240, 3))
    noisy = bpnn.samples(x, x[..., 0] + rng.standard_normal((1, 240)), np.ones((1, 240)))
    training, held_out = noisy.rows(slice(40)), noisy.rows(slice(40, None))
    starts = genetic.random_nets(architecture, rng, 4)

    def held_out_errors(vectors):
        return bpnn.squared_error(bpnn.forward(architecture, vectors, held_out.x)[1], held_out)

    stopped, errors = levenberg_marquardt(architecture, starts, training, held_out=held_out)
    assert errors == pytest.approx(held_out_errors(stopped))
    assert (errors < held_out_errors(levenberg_marquardt(architecture, starts, training)[0]) / 2).all()


def test_tournaments_beat_parents_drawn_at_random(rng, monkeypatch):
    architecture, data, _, _ = net_problem(rng, True, np.float32)
    populations = genetic.random_nets(architecture, rng, 20, 50)
    selected = genetic.evolve(architecture, populations, data, rng, 20)[1][:, -1]
    monkeypatch.setattr(genetic, "_TOURNAMENT_SIZE", 1)
    assert selected.mean() < 0.7 * genetic.evolve(architecture, populations, data, rng, 20)[1][:, -1].mean()
