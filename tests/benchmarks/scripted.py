"""wqdesk's models as someone would script them with the peer libraries."""

from contextlib import redirect_stdout
from itertools import product

import numpy as np
import pandas as pd
import pygad
from hpelm import ELM
from pykrige.ok import OrdinaryKriging
from scipy.optimize import least_squares
from scipy.special import expit
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

from wqdesk.engine.neural.elm_search import C_VALUES, Choice, SearchGrid


def hpelm_layer(weights, outputs, c):
    machine = ELM(len(weights) - 1, outputs, norm=1 / c)
    machine.add_neurons(weights.shape[1], "sigm", -weights[:-1], -weights[-1])  # hpelm's sigmoid is 1 / (1 + eᶻ)
    return machine


def hpelm_encoder(x, draws, trial, layer, nodes, lambda_):
    """One auto-encoder, as the weights of the layer that it passes on."""
    weights = draws.layer(layer, x.shape[1], nodes)[trial]
    encoder = hpelm_layer(weights, x.shape[1], SearchGrid.encoder_c)
    noisy = x + SearchGrid.noise_level * draws.noise[trial, layer, : len(x), : x.shape[1]]
    encoder.add_data(noisy, x)
    if lambda_:  # hpelm has no contractive term, so it is added to the matrix that hpelm accumulates
        h = encoder.project(noisy)
        slope = h * (1 - h)
        encoder.nnet.HH += lambda_ * (slope.T @ slope) * (weights[:-1].T @ weights[:-1])
    encoder.nnet.solve()
    return np.vstack([encoder.nnet.B.T, np.zeros(nodes)])


def hpelm_top_layers(x, new, draws, trial, nodes, depth, lambda_):
    """For each depth in turn: the top layer's weights, and its inputs for the training rows and for `new`."""
    if not depth:
        yield draws.layer(0, x.shape[1], nodes)[trial], x, new
    for layer in range(depth):
        weights = hpelm_encoder(x, draws, trial, layer, nodes, lambda_)
        yield weights, x, new
        x, new = expit(x @ weights[:-1]), expit(new @ weights[:-1])


def hpelm_stack(x, t, new, draws, trial, choice):
    """Train one ELM, or one stack of auto-encoders layer by layer, and predict `new`."""
    *_, (weights, x, new) = hpelm_top_layers(x, new, draws, trial, choice.nodes, choice.depth, choice.lambda_)
    top = hpelm_layer(weights, 1, choice.c)
    with redirect_stdout(None):  # it announces each singular matrix
        top.train(x, t)
    return top.predict(new)[:, 0]


def hpelm_search(x, t, draws, trial, grid):
    """Every setting's error, with each layer and each HᵀH computed once, and only the last solve repeated per C."""
    squares, count = np.zeros(grid.shape), 0
    for train, test in folds_of(len(x)):
        count += len(test)
        for (row, nodes), (column, lambda_) in product(enumerate(grid.nodes), enumerate(grid.lambdas)):
            layers = hpelm_top_layers(x[train], x[test], draws, trial, nodes, grid.depth, lambda_)
            for layer, (weights, inputs, new) in enumerate(layers):
                top = hpelm_layer(weights, 1, 1.0)
                h, identity = top.project(inputs), np.eye(nodes)
                gram, moment = h.T @ h, h.T @ t[train, None]
                with redirect_stdout(None):
                    betas = np.hstack([top.nnet.solve_corr(gram + identity / c, moment) for c in C_VALUES])
                squares[row, layer, column] += ((top.project(new) @ betas - t[test, None]) ** 2).sum(axis=0)
    return np.sqrt(squares / count)


def folds_of(count):
    block = count // 3
    rows = np.arange(count - 3 * block, count)
    return [np.split(np.roll(rows, -(fold + 1) * block), [2 * block]) for fold in range(3)]


def hpelm_error(x, t, draws, trial, choice):
    misses = [
        hpelm_stack(x[train], t[train], x[test], draws, trial, choice) - t[test] for train, test in folds_of(len(x))
    ]
    return np.sqrt(np.mean(np.square(misses)))


def choices_of(grid):
    return {
        index: Choice(
            grid.nodes[index[0]], index[1] + 1 if grid.depth else 0, grid.lambdas[index[2]], C_VALUES[index[3]]
        )
        for index in np.ndindex(grid.shape)
    }


class ScriptedBpnn:
    """A one-hidden-layer neural network in wqdesk's order of weights."""

    def __init__(self, x, t, nodes, sigmoid_output):
        self.x, self.t, self.nodes, self.squashed = np.column_stack([x, np.ones(len(x))]), t, nodes, sigmoid_output
        self.size, self.jacobians = nodes * (x.shape[1] + 2) + 1, 0

    def forward(self, vector, x=None):
        h = expit((self.x if x is None else x) @ vector[: -self.nodes - 1].reshape(self.nodes, -1).T)
        output = h @ vector[-self.nodes - 1 : -1] + vector[-1]
        return h, expit(output) if self.squashed else output

    def residuals(self, vector):
        return self.forward(vector)[1] - self.t

    def jacobian(self, vector):
        self.jacobians += 1
        h, output = self.forward(vector)
        gain = (output * (1 - output) if self.squashed else np.ones(len(h)))[:, None]
        delta = gain * h * (1 - h) * vector[-self.nodes - 1 : -1]
        return np.column_stack([(delta[:, :, None] * self.x[:, None]).reshape(len(h), -1), gain * h, gain])

    def minpack(self, start, evaluations):
        return least_squares(self.residuals, start, self.jacobian, method="lm", max_nfev=evaluations).x

    def pygad(self, seed):
        search = pygad.GA(
            num_generations=100, sol_per_pop=50, num_parents_mating=25, num_genes=self.size, keep_elitism=5,
            init_range_low=-1, init_range_high=1, parent_selection_type="tournament", K_tournament=2,
            crossover_type="uniform", mutation_percent_genes=10,
            random_mutation_min_val=-0.3, random_mutation_max_val=0.3,
            fitness_func=lambda _, vector, index: -np.mean(self.residuals(vector) ** 2), random_seed=seed,
            suppress_warnings=True,
        )  # fmt: skip
        search.run()
        return search.population[search.last_generation_fitness.argmax()]


def pykrige_record(places, values, nugget, sill, range_km):
    """The first place from the others, period by period. One model serves each pattern of missing stations."""
    parameters = {"psill": sill, "range": 3 * range_km, "nugget": nugget}
    models, estimates = {}, []
    for row in values:
        known = ~np.isnan(row)
        if known.tobytes() not in models:
            models[known.tobytes()] = OrdinaryKriging(*places[1:][known].T, row[known], "exponential", parameters)
        model = models[known.tobytes()]
        model.Z = row[known]
        estimates.append(model.execute("points", *places[:1].T)[0][0])
    return np.array(estimates)


def gaussian_process(inputs):
    """One length scale: a few hundred samples cannot settle one for each input."""
    kernel = ConstantKernel() * RBF(np.sqrt(inputs), (0.1, 1e3)) + WhiteKernel(0.2)
    return GaussianProcessRegressor(kernel, normalize_y=True)


def on_asinh_scale(make_learner, values, times, y, train, test):
    """A learner's estimates of y in the test rows.

    The measured `values` and y are put on an asinh scale, and `times` are not. Inputs are standardised, and a gap takes
    its mean.
    """

    def knee(series):
        size = series.iloc[train].abs()
        return size[size > 0].median()

    values, y = pd.DataFrame(values), pd.Series(y)
    x = pd.DataFrame(np.column_stack([np.arcsinh(values / knee(values)), times]))
    x = x.loc[:, x.iloc[train].std() > 0]
    x = ((x - x.iloc[train].mean()) / x.iloc[train].std()).fillna(0).to_numpy()
    learner = make_learner(x.shape[1]).fit(x[train], np.arcsinh(y.iloc[train] / knee(y)))
    return knee(y) * np.sinh(learner.predict(x[test]))
