"""Paper B's classifier: principal components, a genetic search, then Levenberg-Marquardt."""

import math

import numpy as np

from wqdesk.engine.bpnn import NO_PENALTY, Penalty, Samples, Shape, forward, levenberg_marquardt, samples, squared_error
from wqdesk.engine.folds import thinned
from wqdesk.engine.genetic import evolve
from wqdesk.engine.indicators import Scaling
from wqdesk.engine.pca import components_kept, principal_components
from wqdesk.errors import Progress, part_of
from wqdesk.models.classifier_contract import NetClassifier, Recipe, Training
from wqdesk.models.contract import ModelSettings

_INNER_ROWS = 3000
_NETWORK_ROWS = 20_000


def hidden_nodes(inputs: int, extra: int) -> int:
    return round(math.sqrt(inputs + 1)) + extra


def _descend(shape: Shape, starts: np.ndarray, data: Samples, recipe: Recipe, progress: Progress) -> np.ndarray:
    penalty = NO_PENALTY if recipe == "paper" else Penalty(0.003, 0.1 * math.sqrt(data.t.shape[-1]))
    return levenberg_marquardt(shape, starts, data, penalty=penalty, tolerance=1e-3, progress=progress)[0]


def inner_errors(data: Training, inputs: np.ndarray, nodes: int, seed: int, progress: Progress) -> np.ndarray:
    """Each inner fold's part of a network's mean squared error on held-out groups of the training samples."""
    rows = thinned(len(inputs), _INNER_ROWS)
    data, inputs = data.rows(rows), inputs[rows]
    held_out = data.folds(seed) == np.arange(data.inner_folds)[:, None]
    x, t = (np.broadcast_to(array, (len(held_out), *array.shape)) for array in (inputs, data.positive.astype(float)))
    shape, training = Shape(inputs.shape[1], nodes, sigmoid_output=True), samples(x, t, data.weights * ~held_out)
    starts = data.starts(shape, np.random.default_rng(seed), len(held_out))
    outputs = forward(shape, _descend(shape, starts, training, data.recipe, progress)[:, None], training.x)[1][:, 0]
    return squared_error(outputs, training._replace(w=data.weights * held_out)) / len(rows)


def network_inputs(data: Training, seed: int, progress: Progress) -> tuple[Scaling, np.ndarray]:
    """The scaling, and what feeds the network: the leading principal components, or the indicators themselves."""
    scaling = Scaling.learn(data.x, straighten=data.recipe != "paper")
    z = scaling.apply(data.x)
    components = principal_components(z)
    cut, uncut = components.vectors[:, : components_kept(components.eigenvalues)], np.eye(z.shape[1])
    if data.recipe == "paper" or cut.shape == uncut.shape:
        return scaling, cut if data.recipe == "paper" else uncut
    # The 85% cut can discard the one indicator that matters, so it has to do as well on every fold.
    errors = [
        inner_errors(data, z @ vectors, hidden_nodes(vectors.shape[1], 4), seed, part_of(progress, index, 2))
        for index, vectors in enumerate((cut, uncut))
    ]
    return scaling, cut if (errors[0] <= errors[1]).all() else uncut


def node_trial(data: Training, inputs: np.ndarray, seed: int, progress: Progress) -> np.ndarray:
    """Rows of hidden nodes and inner error, for a from 1 to 10."""
    counts = [hidden_nodes(inputs.shape[1], extra) for extra in range(1, 11)]
    return np.array(
        [(n, inner_errors(data, inputs, n, seed, part_of(progress, i, 10)).sum()) for i, n in enumerate(counts)]
    )


def fit_network(data: Training, settings: ModelSettings, progress: Progress, *, genetic: bool) -> NetClassifier:
    steps = 8 if genetic else 3
    data = data.rows(thinned(len(data.x), _NETWORK_ROWS))
    scaling, projection = network_inputs(data, settings.seed, part_of(progress, 0, steps))
    inputs = scaling.apply(data.x) @ projection
    if data.extra_nodes is None:
        trial = node_trial(data, inputs, settings.seed, part_of(progress, 1, steps))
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
            lambda done: progress((2 + 5 * done) / steps),
        )
        generations = history.mean(axis=0)
    vectors = _descend(shape, starts, training, data.recipe, part_of(progress, steps - 1, steps))
    rotated = data.recipe == "paper" or shape.inputs < data.x.shape[1]
    fed = f"{shape.inputs} of {data.x.shape[1]} components" if rotated else "the indicators, with no 85% cut"
    chosen = f"{shape.inputs}-{nodes}-1, on {fed}"
    return NetClassifier(scaling, projection, tuple(map(shape.as_net, vectors)), chosen, generations)
