"""The rest of the engine against SciPy, scikit-learn, PyKrige and pandas."""

import numpy as np
import pandas as pd
import pytest
from pykrige.ok import OrdinaryKriging
from scipy.optimize import approx_fprime, least_squares
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from tests.rivers import REAL_DATA, needs_real_data
from wqdesk.data.network import Link, along_links
from wqdesk.engine.neural import bpnn, genetic
from wqdesk.engine.preparation.gaps import fill_gaps
from wqdesk.engine.preparation.pca import components_kept, components_of, principal_components
from wqdesk.engine.regression import gaussian_process as process
from wqdesk.engine.regression.kriging import Variogram, empirical_variogram, fit_variogram, krige
from wqdesk.engine.regression.logistic import fit_logistic
from wqdesk.engine.statistics.confusion import Confusion, area_under_roc
from wqdesk.engine.statistics.correlation import pearson
from wqdesk.engine.statistics.scores import score, skill
from wqdesk.models.virtual_station.references import best_correlated

PAPERS = REAL_DATA.parent / "papers"


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def network_problem(rng, sigmoid_output):
    shape, x = bpnn.Shape(3, 3, sigmoid_output), rng.standard_normal((1, 300, 3))
    truth, data = (
        2 * genetic.random_networks(shape, rng, 1),
        bpnn.samples(x, np.zeros((1, 300)), rng.uniform(0.5, 2, (1, 300))),
    )
    data = data._replace(t=bpnn.forward(shape, truth[None], data.x)[1][0] + 0.02 * rng.standard_normal(300))

    def residuals(vector):
        return np.sqrt(data.w[0]) * (bpnn.forward(shape, vector[None, None], data.x)[1][0, 0] - data.t[0])

    return shape, data, truth + 0.3 * rng.standard_normal(shape.size), residuals


@pytest.mark.parametrize("sigmoid_output", [False, True])
def test_lm_jacobian_agrees_with_finite_differences(rng, sigmoid_output):
    shape, data, start, residuals = network_problem(rng, sigmoid_output)
    h, output = (array[:, 0] for array in bpnn.forward(shape, start[None], data.x))
    assert (
        pytest.approx(approx_fprime(start[0], residuals), abs=1e-5) == bpnn.jacobian(shape, start, data, h, output)[0].T
    )


@pytest.mark.parametrize("sigmoid_output", [False, True])
def test_lm_reaches_scipys_error_from_the_same_start(rng, sigmoid_output):
    shape, data, start, residuals = network_problem(rng, sigmoid_output)
    error = bpnn.levenberg_marquardt(shape, start, data, tolerance=1e-7)[1][0]
    assert error == pytest.approx(2 * least_squares(residuals, start[0], method="lm").cost, rel=5e-3)


def test_penalty_gives_its_own_slope(rng):
    shape, penalty = bpnn.Shape(3, 2), bpnn.Penalty(0.1, 2.0)
    vector = rng.standard_normal(shape.size)
    slope = approx_fprime(vector, lambda at: penalty.of(shape, at)[0])
    assert 2 * penalty.of(shape, vector)[1] * vector == pytest.approx(slope, abs=1e-5)


def test_genetic_search_never_gets_worse(rng):
    shape, data, _, residuals = network_problem(rng, True)
    best, history = genetic.evolve(shape, genetic.random_networks(shape, rng, 3, 50), data, rng)
    assert (np.diff(history) <= 0).all()
    assert (history[:, -1] < history[:, 0] / 3).all()
    assert history[:, -1] == pytest.approx([(residuals(one) ** 2).sum() / data.w.sum() for one in best], rel=1e-3)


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


def test_correlations_and_scores_agree_with_pandas_and_scikit_learn(rng):
    values = 1e6 + rng.standard_normal((50, 4)).cumsum(axis=1)
    observed, predicted = values[:, 0] - 1e6 + 9, values[:, 1] - 1e6 + 9
    values[rng.random(values.shape) < 0.3] = np.nan
    assert pearson(values, values)[0] == pytest.approx(pd.DataFrame(values).corr().to_numpy(), abs=1e-8)
    peers = [metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.mean_absolute_percentage_error]
    expected = [peer(observed, predicted) for peer in peers]
    expected += [
        np.corrcoef(observed, predicted)[0, 1],
        (predicted - observed).mean(),
        metrics.r2_score(observed, predicted),
    ]
    assert score(observed, predicted) == pytest.approx(expected)


def test_undefined_scores_are_blank():
    found = score(np.array([0.0, 1.0, 2.0]), np.full(3, 0.1))
    assert np.isnan([found.mape, found.r]).all()


def test_skill_interval_holds_zero_for_equal_models(rng):
    found = [skill(*rng.standard_normal((2, 120)) ** 2, seed) for seed in range(200)]
    assert 0.88 <= np.mean([one.lower < 0 < one.upper for one in found]) <= 0.99


def test_gaps_are_filled_by_the_conditional_mean(rng):
    correlation = np.corrcoef(rng.standard_normal((5, 40)).cumsum(axis=0))
    row = np.array([0.5, np.nan, -1.0, np.nan, 2.0])
    filled, variance = fill_gaps(row[None], correlation)
    gain = correlation[1::2, ::2] @ np.linalg.inv(correlation[::2, ::2])
    assert filled[0, 1::2] == pytest.approx(gain @ row[::2])
    assert variance[0, 1::2] == pytest.approx(np.diag(correlation[1::2, 1::2] - gain @ correlation[::2, 1::2]))


def test_a_long_record_is_fitted_on_all_its_rows(rng):
    x = rng.standard_normal((4000, 2))
    inputs, truth = process.Inputs(x, (x,), np.linspace(0, 5, 4000)), x[:, 0] + np.sin(2 * x[:, 1])
    priors = process.Priors(np.ones(2), np.arange(2), np.ones(2, bool), np.array([0.3, 0.01, 0.01, 0.01]), 0.2)
    t = truth + 0.5 * rng.standard_normal(4000)
    few = slice(None, None, 4000 // process.MOST_ANCHORS + 1)
    errors = [
        (process.fit_process(inputs.rows(rows), t[rows], priors).predict(inputs) - truth).std()
        for rows in (slice(None), few)
    ]
    assert errors[0] < 0.7 * errors[1]


def test_pca_logistic_regression_and_calls_agree_with_scikit_learn(rng):
    x = scale(rng.standard_normal((200, 6)) @ rng.standard_normal((6, 6)))
    components, peer = principal_components(x), PCA().fit(x)
    assert components.eigenvalues / 6 == pytest.approx(peer.explained_variance_ratio_)
    assert pytest.approx(peer.components_) == components.vectors.T
    truth, w = x[:, 0] + rng.standard_normal(200) > 0.5, rng.uniform(0.5, 2, 200)
    fitted = LogisticRegression(tol=1e-10, solver="newton-cholesky").fit(x, truth, w)
    assert fit_logistic(x, truth, w) == pytest.approx([*fitted.coef_[0], *fitted.intercept_], abs=1e-5)
    scores = x[:, 0].round(1)
    assert area_under_roc(truth, scores) == pytest.approx(metrics.roc_auc_score(truth, scores))
    assert Confusion.of(truth, scores > 0).balanced_accuracy == pytest.approx(
        metrics.balanced_accuracy_score(truth, scores > 0)
    )


@needs_real_data
def test_pca_gives_paper_bs_table_1():
    rows = [line.strip("| \n").split(" | ") for line in (PAPERS / "pca-ga-bpnn.txt").read_text("utf-8").splitlines()]
    matrix = np.array([row[1:] for row in rows if len(row) == 24], float)
    printed = np.array([row[1] for row in rows if len(row) == 4 and row[0].isdigit()], float)
    eigenvalues = components_of((matrix + matrix.T) / 2).eigenvalues
    assert eigenvalues == pytest.approx(printed, abs=0.06)
    assert (components_kept(printed), components_kept(eigenvalues)) == (15, 14)


@needs_real_data
def test_the_top_three_rule_gives_paper_as_references():
    rows = [line.split("\t") for line in (PAPERS / "virtual-station-deep-elm.txt").read_text("utf-8").splitlines()]
    temperature, conductivity = np.array([row[1:] for row in rows if len(row) == 9 and row[0]], float).reshape(2, 8, 8)
    expected = [(temperature, 1, {2, 3, 4}), (temperature, 7, {3, 4, 8}), (conductivity, 1, {2, 3, 4})]
    for table, station, references in [*expected, (conductivity, 3, {1, 2, 4}), (conductivity, 5, {1, 4, 8})]:
        others = np.where(np.arange(8) == station - 1, np.nan, table[station - 1])
        assert {index + 1 for index in best_correlated(others)[:3]} == references
