"""The pollution classifiers. Each is fitted on a Training and scores samples from 0 (clean) to 1 (polluted)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from wqdesk.engine import elm_search
from wqdesk.engine.bpnn import NO_PENALTY, Penalty, Samples, Shape, forward, levenberg_marquardt, samples, squared_error
from wqdesk.engine.elm import normal_equations, ridge_path
from wqdesk.engine.folds import group_folds, thinned
from wqdesk.engine.genetic import evolve, random_networks, threshold_networks
from wqdesk.engine.indicators import Scaling, class_weights
from wqdesk.engine.layers import Net, apply_net, hidden_layer, sigmoid_of_minus
from wqdesk.engine.logistic import fit_logistic
from wqdesk.engine.pca import components_kept, principal_components
from wqdesk.errors import Progress, part_of
from wqdesk.models.contract import ModelSettings

Recipe = Literal["default", "paper"]
_INNER_ROWS = 3000
_NETWORK_ROWS = 20_000
_WELM_NODES = 100


class Training(NamedTuple):
    x: np.ndarray
    positive: np.ndarray
    groups: np.ndarray
    """Samples that are near copies share a group, which inner validation keeps whole."""
    recipe: Recipe = "default"
    extra_nodes: int | None = 4
    """The a in √(inputs + outputs) + a hidden nodes; None tries 1 to 10."""
    inner_folds: int = 3

    def rows(self, rows: np.ndarray) -> "Training":
        return self._replace(x=self.x[rows], positive=self.positive[rows], groups=self.groups[rows])

    @property
    def weights(self) -> np.ndarray:
        return np.ones(len(self.x)) if self.recipe == "paper" else class_weights(self.positive)

    def starts(self, shape: Shape, rng: np.random.Generator, *count: int) -> np.ndarray:
        return (random_networks if self.recipe == "paper" else threshold_networks)(shape, rng, *count)

    def folds(self, seed: int) -> np.ndarray:
        groups = self.groups if len(np.unique(self.groups)) >= self.inner_folds else np.arange(len(self.x))
        return group_folds(groups, self.positive, self.inner_folds, np.random.default_rng(seed))


class NetClassifier(Struct, frozen=True, tag="network"):
    scaling: Scaling
    projection: np.ndarray
    nets: tuple[Net, ...]
    chosen: str
    generations: np.ndarray | None = None
    """The genetic search's best error in each generation, averaged over the trials."""

    def trial_scores(self, x: np.ndarray) -> np.ndarray:
        inputs = self.scaling.apply(x) @ self.projection
        return np.stack([sigmoid_of_minus(-apply_net(net, inputs)) for net in self.nets])


class TreeClassifier(Struct, frozen=True, tag="trees"):
    scaling: Scaling
    text: str
    """LightGBM's own plain-text form of the trees."""
    chosen: str

    def trial_scores(self, x: np.ndarray) -> np.ndarray:
        import lightgbm

        booster = lightgbm.Booster(model_str=self.text)
        return np.asarray(booster.predict(self.scaling.apply(x), num_threads=1))[None]


FittedClassifier = NetClassifier | TreeClassifier


def hidden_nodes(inputs: int, extra: int) -> int:
    return round(math.sqrt(inputs + 1)) + extra


def _descend(shape: Shape, starts: np.ndarray, data: Samples, recipe: Recipe, progress: Progress) -> np.ndarray:
    penalty = NO_PENALTY if recipe == "paper" else Penalty(0.003, 0.1 * math.sqrt(data.t.shape[-1]))
    return levenberg_marquardt(shape, starts, data, penalty=penalty, tolerance=1e-3, progress=progress)[0]


def inner_error(data: Training, inputs: np.ndarray, nodes: int, seed: int, progress: Progress) -> float:
    """A network's mean squared error on held-out groups of the training samples."""
    rows = thinned(len(inputs), _INNER_ROWS)
    data, inputs = data.rows(rows), inputs[rows]
    held_out = data.folds(seed) == np.arange(data.inner_folds)[:, None]
    x, t = (np.broadcast_to(array, (len(held_out), *array.shape)) for array in (inputs, data.positive.astype(float)))
    shape, training = Shape(inputs.shape[1], nodes, sigmoid_output=True), samples(x, t, data.weights * ~held_out)
    starts = data.starts(shape, np.random.default_rng(seed), len(held_out))
    outputs = forward(shape, _descend(shape, starts, training, data.recipe, progress)[:, None], training.x)[1][:, 0]
    return float(squared_error(outputs, training._replace(w=data.weights * held_out)).sum() / len(rows))


def network_inputs(data: Training, seed: int, progress: Progress) -> tuple[Scaling, np.ndarray]:
    """The scaling, and what feeds the network: the leading principal components, or the indicators themselves."""
    scaling = Scaling.learn(data.x, straighten=data.recipe != "paper")
    z = scaling.apply(data.x)
    components = principal_components(z)
    cut, uncut = components.vectors[:, : components_kept(components.eigenvalues)], np.eye(z.shape[1])
    if data.recipe == "paper" or cut.shape == uncut.shape:
        return scaling, cut if data.recipe == "paper" else uncut
    # The 85% cut can discard the one indicator that matters, so it has to earn its place.
    errors = [
        inner_error(data, z @ vectors, hidden_nodes(vectors.shape[1], 4), seed, part_of(progress, index, 2))
        for index, vectors in enumerate((cut, uncut))
    ]
    return scaling, cut if errors[0] <= errors[1] else uncut


def node_trial(data: Training, inputs: np.ndarray, seed: int, progress: Progress) -> np.ndarray:
    """Rows of hidden nodes and inner error, for a from 1 to 10."""
    counts = [hidden_nodes(inputs.shape[1], extra) for extra in range(1, 11)]
    return np.array([(n, inner_error(data, inputs, n, seed, part_of(progress, i, 10))) for i, n in enumerate(counts)])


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


def fit_weighted_elm(data: Training, settings: ModelSettings, progress: Progress) -> NetClassifier:
    scaling = Scaling.learn(data.x, straighten=data.recipe != "paper")
    z, t, w = scaling.apply(data.x), np.where(data.positive, 1.0, -1.0), class_weights(data.positive)
    folds, nets, chosen = data.folds(settings.seed), [], []
    for trial, rng in enumerate(settings.generators()):
        progress(trial / settings.trials)
        layer = rng.uniform(-1, 1, (z.shape[1] + 1, _WELM_NODES)) * min(1.0, 3 / math.sqrt(z.shape[1]))
        h = hidden_layer(z, layer)
        gram, moment = normal_equations(h, t, w)
        errors = np.zeros(len(elm_search.C_VALUES))
        for held_out in folds == np.unique(folds)[:, None]:
            own_gram, own_moment = normal_equations(h[held_out], t[held_out], w[held_out])
            outputs = h[held_out] @ ridge_path(gram - own_gram, moment - own_moment, elm_search.C_VALUES)
            errors += w[held_out] @ (np.clip(outputs, -1, 1) - t[held_out, None]) ** 2
        chosen.append(elm_search.C_VALUES[errors.argmin()])
        # Doubled, so that the sigmoid of an output near 0 rises as (output + 1) / 2 does.
        nets.append((layer, np.vstack([2 * ridge_path(gram, moment, np.array(chosen[-1:])), [0.0]])))
    about = f"{_WELM_NODES} nodes, C = {sorted(chosen)[len(chosen) // 2]:g}"
    return NetClassifier(scaling, np.eye(z.shape[1]), tuple(nets), about)


def fit_logistic_regression(data: Training, settings: ModelSettings, progress: Progress) -> NetClassifier:
    scaling = Scaling.learn(data.x, straighten=data.recipe != "paper")
    beta = fit_logistic(scaling.apply(data.x), data.positive, class_weights(data.positive))
    return NetClassifier(scaling, np.eye(data.x.shape[1]), ((beta[:, None],),), "")


def fit_trees(data: Training, settings: ModelSettings, progress: Progress) -> TreeClassifier:
    import lightgbm

    scaling, rounds = Scaling.learn(data.x, straighten=False), 150
    options = {
        "objective": "binary",
        "verbose": -1,
        "num_threads": 1,
        "deterministic": True,
        "force_col_wise": True,
        "seed": settings.seed % 2**31,
        "learning_rate": 0.05,
        "num_leaves": 6,
        "min_data_in_leaf": int(np.clip(len(data.x) // 20, 2, 20)),
        "min_data_in_bin": 1,
    }
    table = lightgbm.Dataset(scaling.apply(data.x), data.positive.astype(float), weight=class_weights(data.positive))
    booster = lightgbm.train(options, table, rounds, callbacks=[lambda state: progress(state.iteration / rounds)])
    return TreeClassifier(scaling, booster.model_to_string(), f"{booster.num_trees()} trees")


@dataclass(frozen=True)
class Classifier:
    title: str
    fit: Callable[[Training, ModelSettings, Progress], FittedClassifier]
    colour: str
    about: str
    cost: int = 1


CLASSIFIERS = {
    "logistic": Classifier(
        "Logistic", fit_logistic_regression, "#E69F00", "Logistic regression on all the indicators."
    ),
    "trees": Classifier("Trees", fit_trees, "#0077BB", "Gradient-boosted decision trees (LightGBM).", 2),
    "welm": Classifier("WELM", fit_weighted_elm, "#7766CC", "An extreme learning machine with weighted classes.", 2),
    "bpnn": Classifier(
        "BPNN",
        partial(fit_network, genetic=False),
        "#EE8866",
        "Principal components into a network trained by Levenberg-Marquardt from random weights.",
        8,
    ),
    "ga-bpnn": Classifier(
        "GA-BPNN",
        partial(fit_network, genetic=True),
        "#D55E00",
        "Principal components into a network that starts from the best weights of a genetic search.",
        30,
    ),
}
