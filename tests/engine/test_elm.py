"""The batched ELM routes against plain solves of the paper's equations."""

from itertools import product

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import Ridge

from wqdesk.engine.neural import elm_search as search
from wqdesk.engine.neural.elm import contraction, corrupted, noise_draws, normal_equations, ridge_path
from wqdesk.engine.neural.layers import apply_net, hidden_layer
from wqdesk.models.virtual_station.neural import season_weights

RNG = np.random.default_rng(0)
X = RNG.random((90, 3))
T = np.sin(3 * X[:, 0]) + X[:, 1] * X[:, 2] + 0.1 * RNG.standard_normal(90)
MODELS = {
    "elm": (search.SearchGrid((4, 9)), np.ones(90)),
    "welm": (search.SearchGrid((4, 9)), RNG.uniform(0.1, 0.4, 90)),
    "elm-dae": (search.SearchGrid((4, 9), depth=3), RNG.uniform(0.1, 0.4, 90)),
    "elm-cdae": (search.SearchGrid((4, 9), depth=3, lambdas=(0.05, 0.7)), RNG.uniform(0.1, 0.4, 90)),
}


def plain_prediction(train, new, w, draws, trial, grid, choice):
    x, x_new = X[train], X[new]
    for layer in range(max(choice.depth, 1)):
        a, b = (
            draws.weights[trial, layer, : x.shape[1], : choice.nodes],
            draws.weights[trial, layer, -1, : choice.nodes],
        )
        if not choice.depth:
            x, x_new = expit(x @ a + b), expit(x_new @ a + b)
            break
        h = expit((x + grid.noise_level * draws.noise[trial, layer, : len(x), : x.shape[1]]) @ a + b)
        g = h * (1 - h)
        system = np.eye(choice.nodes) / grid.encoder_c + h.T @ h + choice.lambda_ * (g.T @ g) * (a.T @ a)
        beta = np.linalg.solve(system, h.T @ x)
        x, x_new = expit(x @ beta.T), expit(x_new @ beta.T)
    weights = np.diag(w[train])
    return x_new @ np.linalg.solve(np.eye(choice.nodes) / choice.c + x.T @ weights @ x, x.T @ weights @ T[train])


def settings_of(grid):
    for index in product(*map(range, grid.shape[:3]), range(16, 27, 2)):  # C from 10⁻⁴ to 10⁶
        depth = index[1] + 1 if grid.depth else 0
        yield index, search.Choice(grid.nodes[index[0]], depth, grid.lambdas[index[2]], search.C_VALUES[index[3]])


@pytest.mark.parametrize("model", MODELS)
def test_search_and_fit_agree_with_plain_solves(model):
    grid, w = MODELS[model]
    draws = search.draw([np.random.default_rng(trial) for trial in range(2)], grid, *X.shape)
    errors, everything = search.validation_errors(X, T, w, draws, grid), np.arange(90)
    for index, choice in settings_of(grid):
        misses = []
        for held_out in np.split(everything, 3):
            train = (np.arange(60) + held_out[-1] + 1) % 90
            misses += list(plain_prediction(train, held_out, w, draws, 1, grid, choice) - T[held_out])
        assert errors[1][index] == pytest.approx(np.sqrt(np.mean(np.square(misses))), rel=1e-4)
        net = search.fit_elm(X, T, w, draws.of(slice(1, 2)), grid, choice)
        assert apply_net(net, X) == pytest.approx(
            plain_prediction(everything, everything, w, draws, 1, grid, choice), abs=1e-4
        )


@pytest.mark.parametrize("c", [1e-2, 1.0, 1e3, 1e6])
def test_elm_is_ridge_regression_on_its_hidden_layer(c):
    h = hidden_layer(X, np.random.default_rng(1).uniform(-1, 1, (4, 20)))
    beta = ridge_path(*normal_equations(h, T, np.ones(90)), np.array([c]))[:, 0]
    assert h @ beta == pytest.approx(Ridge(1 / c, fit_intercept=False).fit(h, T).predict(h), abs=1e-5)


def test_contractive_term_is_the_squared_jacobian():
    rng = np.random.default_rng(2)
    weights, beta = rng.uniform(-1, 1, (4, 6)), rng.standard_normal((6, 3))
    slopes = (
        np.array([hidden_layer(X + step, weights) - hidden_layer(X - step, weights) for step in 1e-6 * np.eye(3)])
        / 2e-6
    )
    omega = contraction(hidden_layer(X, weights), weights[:-1])
    assert np.trace(omega) == pytest.approx((slopes**2).sum(), rel=1e-7)
    assert np.trace(beta.T @ omega @ beta) == pytest.approx(((slopes @ beta) ** 2).sum(), rel=1e-7)


def test_a_near_tie_goes_to_the_smaller_c():
    grid = search.SearchGrid((3, 6))
    errors = np.full(grid.shape, 2.0)
    errors[0, 0, 0, 40], errors[1, 0, 0, 23], errors[1, 0, 0, 21] = 1.0, 1.008, 1.02
    assert search.choose(errors, grid) == (6, 0, 0.0, 1000.0)


@pytest.mark.parametrize(("noise", "values"), [("masking", {0.0, 0.5}), ("salt-and-pepper", {0.0, 0.5, 1.0})])
def test_noise_corrupts_the_stated_share(noise, values):
    noisy = corrupted(np.full(20_000, 0.5), noise_draws(np.random.default_rng(0), (20_000,), noise), noise, 0.2)
    assert set(noisy) == values
    assert (noisy != 0.5).mean() == pytest.approx(0.2, abs=0.01)


def test_season_weights_are_the_quarters_shares():
    quarters = np.array([0, 0, 0, 1, 2, 2, 3, 3])
    assert season_weights(quarters, inverse=False) == pytest.approx(np.array([3, 3, 3, 1, 2, 2, 2, 2]) / 8)
    assert np.bincount(quarters, season_weights(quarters, inverse=True)) == pytest.approx([0.5] * 4)
