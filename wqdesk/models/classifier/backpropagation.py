"""Paper B's classifier: principal components, a genetic search, then Levenberg-Marquardt."""

import math

import numpy as np

from wqdesk.engine.neural.bpnn import NO_PENALTY, Penalty, Samples, Shape, forward, levenberg_marquardt, samples
from wqdesk.engine.neural.genetic import evolve
from wqdesk.engine.preparation.indicators import Scaling
from wqdesk.engine.preparation.pca import components_kept, principal_components
from wqdesk.models.classifier.contract import NETWORK_ROWS, NetClassifier, Recipe, Training
from wqdesk.models.settings import ModelSettings
from wqdesk.runtime.progress import Progress, part_of

_INNER_ROWS, _INNER_TRIALS = 2000, 3
MOST_INPUTS = 16
"""A step's cost grows with the square of the weights, so only the inputs that best part the classes are fed."""


def hidden_nodes(inputs: int, extra: int) -> int:
    return round(math.sqrt(inputs + 1)) + extra


def _descend(shape: Shape, starts: np.ndarray, data: Samples, recipe: Recipe, progress: Progress) -> np.ndarray:
    penalty = NO_PENALTY if recipe == "paper" else Penalty(0.003, 0.1 * math.sqrt(data.t.shape[-1]))
    return levenberg_marquardt(shape, starts, data, penalty=penalty, tolerance=1e-3, progress=progress)[0]


def inner_errors(data: Training, nodes: int | None, seed: int, progress: Progress) -> np.ndarray:
    """Each inner fold's part of the mean squared error of a few networks, on held-out groups of the samples."""
    data = data.at_most(_INNER_ROWS)
    scaling, projection = network_inputs(data)
    inputs = scaling.apply(data.x) @ projection
    held_out = data.folds(seed) == np.arange(data.inner_folds)[:, None]
    weights = np.repeat(data.weights * ~held_out, _INNER_TRIALS, axis=0)
    x, t = (np.broadcast_to(array, (len(weights), *array.shape)) for array in (inputs, data.positive.astype(float)))
    shape = Shape(inputs.shape[1], nodes or hidden_nodes(inputs.shape[1], 4), sigmoid_output=True)
    training, starts = samples(x, t, weights), data.starts(shape, np.random.default_rng(seed), len(weights))
    outputs = forward(shape, _descend(shape, starts, training, data.recipe, progress)[:, None], training.x)[1]
    scores = outputs.reshape(len(held_out), _INNER_TRIALS, -1).mean(axis=1)
    return np.vecdot((scores - data.positive) ** 2, data.weights * held_out) / len(inputs)


def network_inputs(data: Training) -> tuple[Scaling, np.ndarray]:
    """The scaling, and the matrix that turns scaled indicators into the network's inputs."""
    scaling = Scaling.learn(data.x, straighten=data.recipe != "paper")
    z, most = scaling.apply(data.x), None if data.recipe == "paper" else MOST_INPUTS
    if not data.cut:
        apart = np.abs(np.where(data.positive, data.weights, -data.weights) @ z)
        return scaling, np.eye(len(apart))[:, np.sort(np.argsort(-apart, kind="stable")[:most])]
    components = principal_components(z)
    return scaling, components.vectors[:, : components_kept(components.eigenvalues)][:, :most]


def decide_cut(data: Training, seed: int, progress: Progress) -> Training:
    """The 85% cut can discard the one indicator that matters, so it has to do as well on every inner fold."""
    if data.recipe == "paper":
        return data
    cut, uncut = (inner_errors(data._replace(cut=not i), None, seed, part_of(progress, i, 2)) for i in range(2))
    return data._replace(cut=bool((cut <= uncut).all()))


def node_trial(data: Training, seed: int, progress: Progress) -> np.ndarray:
    """Rows of hidden nodes and inner error, for a from 1 to 10."""
    counts = [hidden_nodes(network_inputs(data)[1].shape[1], extra) for extra in range(1, 11)]
    return np.array([(n, inner_errors(data, n, seed, part_of(progress, i, 10)).sum()) for i, n in enumerate(counts)])


def fit_network(data: Training, settings: ModelSettings, progress: Progress, *, genetic: bool) -> NetClassifier:
    steps = 7 if genetic else 2
    data = data.at_most(NETWORK_ROWS)
    scaling, projection = network_inputs(data)
    inputs = scaling.apply(data.x) @ projection
    if data.extra_nodes is None:
        trial = node_trial(data, settings.seed, part_of(progress, 0, steps))
        nodes = int(trial[trial[:, 1].argmin(), 0])
    else:
        nodes = hidden_nodes(inputs.shape[1], data.extra_nodes)
    shape, rng = Shape(inputs.shape[1], nodes, sigmoid_output=True), np.random.default_rng(settings.seed)
    training = samples(inputs[None], data.positive[None].astype(float), data.weights[None])
    starts, generations = data.starts(shape, rng, settings.trials), None
    if genetic:
        starts, history = evolve(
            shape,
            data.starts(shape, rng, settings.trials, settings.population),
            training,
            rng,
            settings.generations,
            lambda done: progress((1 + 5 * done) / steps),
        )
        generations = history.mean(axis=0)
    vectors = _descend(shape, starts, training, data.recipe, part_of(progress, steps - 1, steps))
    fed = f"{shape.inputs} of {data.x.shape[1]} {'components' if data.cut else 'indicators, with no 85% cut'}"
    chosen = f"{shape.inputs}-{nodes}-1, on {fed}"
    return NetClassifier(scaling, projection, tuple(map(shape.as_net, vectors)), chosen, generations)
