"""wqdesk's models as someone would script them with the peer libraries."""

from contextlib import redirect_stdout

import numpy as np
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


def hpelm_stack(x, t, new, draws, trial, choice):
    """Train one ELM, or one stack of auto-encoders layer by layer, and predict `new`."""
    for layer in range(choice.depth):
        weights = draws.layer(layer, x.shape[1], choice.nodes)[trial]
        encoder = hpelm_layer(weights, x.shape[1], SearchGrid.encoder_c)
        noisy = x + SearchGrid.noise_level * draws.noise[trial, layer, : len(x), : x.shape[1]]
        if choice.lambda_:  # hpelm has no contractive term, so it is added to the matrix that hpelm accumulates
            h = encoder.project(noisy)
            slope = h * (1 - h)
            encoder.add_data(noisy, x)
            encoder.nnet.HH += choice.lambda_ * (slope.T @ slope) * (weights[:-1].T @ weights[:-1])
            encoder.nnet.solve()
        else:
            encoder.train(noisy, x)
        if layer < choice.depth - 1:
            x, new = expit(x @ encoder.nnet.B.T), expit(new @ encoder.nnet.B.T)
    weights = (
        np.vstack([encoder.nnet.B.T, np.zeros(choice.nodes)])
        if choice.depth
        else draws.layer(0, x.shape[1], choice.nodes)[trial]
    )
    top = hpelm_layer(weights, 1, choice.c)
    with redirect_stdout(None):  # it announces each singular matrix
        top.train(x, t)
    return top.predict(new)[:, 0]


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


class RiverNetwork:
    """A one-hidden-layer network in wqdesk's order of weights."""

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
            crossover_type="uniform", mutation_probability=0.1,
            random_mutation_min_val=-0.3, random_mutation_max_val=0.3,
            fitness_func=lambda _, vector, index: -np.mean(self.residuals(vector) ** 2), random_seed=seed,
            suppress_warnings=True,
        )  # fmt: skip
        search.run()
        return search.population[search.last_generation_fitness.argmax()]


def pykrige_record(places, values, nugget, sill, range_km):
    """The first place from the others, period by period."""
    parameters, estimates = {"psill": sill, "range": 3 * range_km, "nugget": nugget}, []
    for row in values:
        known = ~np.isnan(row)
        kriging = OrdinaryKriging(*places[1:][known].T, row[known], "exponential", parameters)
        estimates.append(kriging.execute("points", *places[:1].T)[0][0])
    return np.array(estimates)


def gaussian_process(inputs):
    kernel = ConstantKernel() * RBF(np.full(inputs, np.sqrt(inputs)), (0.1, 1e3)) + WhiteKernel(0.2)
    return GaussianProcessRegressor(kernel, normalize_y=True)
