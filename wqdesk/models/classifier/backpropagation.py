"""Paper B's classifier: principal components, a genetic search, then Levenberg-Marquardt."""

import math

import numpy as np

from wqdesk.engine.neural.bpnn import Architecture, Samples, forward, samples
from wqdesk.engine.neural.genetic import evolve, random_nets, threshold_nets
from wqdesk.engine.neural.levenberg_marquardt import NO_PENALTY, Penalty, levenberg_marquardt
from wqdesk.engine.preparation.indicators import Scaling
from wqdesk.engine.preparation.pca import components_kept, principal_components
from wqdesk.models.classifier import reasons
from wqdesk.models.classifier.contract import MOST_NEURAL_ROWS, USUAL_EXTRA_NODES, NetClassifier, Recipe, Training
from wqdesk.models.settings import ModelSettings
from wqdesk.runtime.progress import Progress, part_of

_INNER_ROWS, _INNER_TRIALS = 2000, 3
MOST_INPUTS = 16
"""A step's cost grows with the square of the weights, so only the inputs that best separate the classes are fed."""


def hidden_nodes(inputs: int, extra: int) -> int:
    """√(inputs + outputs) + a, with one output."""
    return round(math.sqrt(inputs + 1)) + extra


def fit_bpnn(data: Training, settings: ModelSettings, progress: Progress, *, genetic: bool) -> NetClassifier:
    # One step of progress for the nodes, five for the genetic search, and one for the training.
    steps = 7 if genetic else 2

    def searched(done: float) -> None:
        progress((1 + 5 * done) / steps)

    data = data.at_most(MOST_NEURAL_ROWS)
    scaling, projection = _learn_inputs(data)
    inputs = scaling.apply(data.x) @ projection
    if data.extra_nodes is None:
        counts, errors = node_trial(data, settings.seed, part_of(progress, 0, steps)).T
        nodes = int(counts[errors.argmin()])
    else:
        nodes = hidden_nodes(inputs.shape[1], data.extra_nodes)
    architecture = Architecture(inputs.shape[1], nodes, sigmoid_output=True)

    rng = np.random.default_rng(settings.seed)
    training = samples(inputs[None], data.positive[None].astype(float), data.weights[None])
    starts, generations = _starting_nets(architecture, data.recipe, rng, settings.trials), None
    if genetic:
        populations = _starting_nets(architecture, data.recipe, rng, settings.trials, settings.population)
        starts, history = evolve(architecture, populations, training, rng, settings.generations, searched)
        generations = history.mean(axis=0)
    vectors = _train(architecture, starts, training, data.recipe, part_of(progress, steps - 1, steps))

    describe = reasons.bpnn_on_components if data.cut else reasons.bpnn_on_indicators
    chosen = describe(inputs=architecture.inputs, nodes=nodes, indicators=data.x.shape[1])
    return NetClassifier(scaling, projection, tuple(map(architecture.as_net, vectors)), chosen, generations)


def decide_cut(data: Training, seed: int, progress: Progress) -> Training:
    """The 85% cut can discard the one indicator that matters, so it has to do as well on every inner fold."""
    if data.recipe == "paper":
        return data
    with_cut = _inner_errors(data._replace(cut=True), None, seed, part_of(progress, 0, 2))
    without_cut = _inner_errors(data._replace(cut=False), None, seed, part_of(progress, 1, 2))
    return data._replace(cut=bool((with_cut <= without_cut).all()))


def node_trial(data: Training, seed: int, progress: Progress) -> np.ndarray:
    """Rows of hidden nodes and inner error, for a from 1 to 10."""
    inputs = _learn_inputs(data)[1].shape[1]
    rows = []
    for extra in range(1, 11):
        nodes = hidden_nodes(inputs, extra)
        rows.append((nodes, _inner_errors(data, nodes, seed, part_of(progress, extra - 1, 10)).sum()))
    return np.array(rows)


def _learn_inputs(data: Training) -> tuple[Scaling, np.ndarray]:
    """The scaling, and the matrix that turns scaled indicators into the neural network's inputs."""
    scaling = data.scaling()
    z = scaling.apply(data.x)
    most = None if data.recipe == "paper" else MOST_INPUTS
    if data.cut:
        components = principal_components(z)
        return scaling, components.vectors[:, : components_kept(components.eigenvalues)][:, :most]
    # In proportion to the difference between the two classes' means.
    separation = np.abs(np.where(data.positive, data.weights, -data.weights) @ z)
    best = np.argsort(-separation, kind="stable")[:most]
    return scaling, np.eye(len(separation))[:, np.sort(best)]


def _starting_nets(architecture: Architecture, recipe: Recipe, rng: np.random.Generator, *count: int) -> np.ndarray:
    if recipe == "paper":
        return random_nets(architecture, rng, *count)
    return threshold_nets(architecture, rng, *count)


def _train(
    architecture: Architecture, starts: np.ndarray, data: Samples, recipe: Recipe, progress: Progress
) -> np.ndarray:
    penalty = NO_PENALTY
    if recipe != "paper":
        penalty = Penalty(decay=0.003, sparsity=0.1 * math.sqrt(data.t.shape[-1]))
    return levenberg_marquardt(architecture, starts, data, penalty=penalty, tolerance=1e-3, progress=progress)[0]


def _inner_errors(data: Training, nodes: int | None, seed: int, progress: Progress) -> np.ndarray:
    """Σ w·(score − label)² / n over each inner fold, the score being the mean of a few nets that never saw it."""
    data = data.at_most(_INNER_ROWS)
    scaling, projection = _learn_inputs(data)
    inputs = scaling.apply(data.x) @ projection
    nodes = nodes or hidden_nodes(inputs.shape[1], USUAL_EXTRA_NODES)
    architecture = Architecture(inputs.shape[1], nodes, sigmoid_output=True)

    # All the nets train in one batch on every sample. A net's held-out samples have no weight.
    held_out = data.folds(seed) == np.arange(data.inner_folds)[:, None]
    weights = np.repeat(np.where(held_out, 0.0, data.weights), _INNER_TRIALS, axis=0)
    x = np.broadcast_to(inputs, (len(weights), *inputs.shape))
    training = samples(x, np.broadcast_to(data.positive.astype(float), weights.shape), weights)
    starts = _starting_nets(architecture, data.recipe, np.random.default_rng(seed), len(weights))
    vectors = _train(architecture, starts, training, data.recipe, progress)

    outputs = forward(architecture, vectors, training.x)[1]
    scores = outputs.reshape(len(held_out), _INNER_TRIALS, -1).mean(axis=1)
    return np.vecdot((scores - data.positive) ** 2, np.where(held_out, data.weights, 0.0)) / len(inputs)
