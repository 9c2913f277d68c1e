"""Paper B's real-coded genetic search for a network's starting weights, many searches at a time."""

import numpy as np

from wqdesk.engine.neural.bpnn import Samples, Shape, forward, output_layer
from wqdesk.engine.neural.layers import sigmoid_of_minus
from wqdesk.engine.statistics.folds import thinned
from wqdesk.runtime.progress import Progress, no_progress

FITNESS_ROWS = 2000
_ELITE_SHARE = 0.1
_TOURNAMENT = 4
_MUTATION_SIZE = 0.5
_BATCH_VALUES = 1_000_000


def random_networks(shape: Shape, rng: np.random.Generator, *count: int) -> np.ndarray:
    return rng.uniform(-1, 1, (*count, shape.size))


def threshold_networks(shape: Shape, rng: np.random.Generator, *count: int) -> np.ndarray:
    """Networks whose every node starts as a threshold on one standardised input, as a standard's limits are."""
    vectors = random_networks(shape, rng, *count)
    first = shape.split(vectors)[0]
    # The same order in every individual of a population, so that crossover swaps like for like.
    turns = rng.random((count[0], *[1] * (len(count) - 1), max(shape.inputs, shape.nodes)))
    own = np.eye(shape.inputs)[turns.argsort()[..., : shape.nodes] % shape.inputs]
    first[..., :-1] = 0.05 * first[..., :-1] + 4 * own * rng.choice([-1, 1], (*count, shape.nodes, 1))
    first[..., -1] = -4 * rng.uniform(0, 2.5, (*count, shape.nodes))
    return vectors


def evolve(
    shape: Shape,
    population: np.ndarray,
    data: Samples,
    rng: np.random.Generator,
    generations: int = 100,
    progress: Progress = no_progress,
) -> tuple[np.ndarray, np.ndarray]:
    """From searches × individuals: each search's best network, and its mean squared error after every generation."""
    data = data.rows(thinned(data.t.shape[-1], FITNESS_ROWS))
    data = Samples(*(array.astype(np.float32) for array in data._replace(w=data.w / data.w.sum(-1, keepdims=True))))
    searches, size = population.shape[:2]
    together = max(1, _BATCH_VALUES // (size * shape.nodes * data.t.shape[-1]))
    best, history = np.empty((searches, shape.size)), np.empty((searches, generations))
    for start in range(0, searches, together):
        some = slice(start, start + together)
        living = _Population(shape, population[some], data.of(some))
        for generation in range(generations):
            progress((start + len(living.errors) * generation / generations) / searches)
            living.breed(rng)
            history[some, generation] = living.errors.min(axis=1)
        best[some] = living.best()
    return best, history


class _Population:
    """Parents are chosen by tournament, and a child takes each hidden node whole from one of them.

    A node means something only as a whole, and its activations can be inherited with it: of a child's hidden layer,
    only the one node that mutates is computed again. The elite pass on unchanged, so the best never worsens.
    """

    def __init__(self, shape: Shape, vectors: np.ndarray, data: Samples) -> None:
        self.shape, self.data = shape, data
        first, second, self.thresholds = shape.split(vectors.astype(np.float32))
        self.nodes = np.concatenate([first, second[..., None]], axis=-1)
        self.hidden = forward(shape, vectors.astype(np.float32), data.x)[0]
        self.spare = np.empty_like(self.hidden)
        self.errors = self._errors(slice(None))

    def breed(self, rng: np.random.Generator) -> None:
        searches, size, nodes, genes = self.nodes.shape
        elite, each = max(1, round(_ELITE_SHARE * size)), np.arange(searches)[:, None]
        order = self.errors.argsort(axis=1)
        # The fittest of a few random individuals is the one of lowest rank. The elite are their own parents.
        ranks = rng.integers(size, size=(_TOURNAMENT, 2, searches, size)).min(axis=0)
        ranks[..., :elite] = np.arange(elite)
        mothers, fathers = order[each, ranks]
        parents = np.where(rng.random((searches, size, nodes)) < 0.5, mothers[..., None], fathers[..., None])
        inherited = (each[..., None] * size + parents) * nodes + np.arange(nodes)
        self.nodes, self.thresholds = self.nodes.reshape(-1, genes)[inherited], self.thresholds[each, mothers]
        np.take(self.hidden.reshape(inherited.size, -1), inherited, axis=0, out=self.spare, mode="clip")
        self.hidden, self.spare = self.spare, self.hidden

        mutated = each, np.arange(elite, size), rng.integers(nodes, size=(searches, size - elite))
        steps = _MUTATION_SIZE * (2 * rng.random((searches, size - elite, genes + 1), np.float32) - 1)
        self.nodes[mutated] = changed = self.nodes[mutated] + steps[..., :-1]
        self.thresholds[:, elite:] += steps[..., -1:] / 4  # it moves every output at once
        self.hidden[mutated] = sigmoid_of_minus(-changed[..., :-1] @ self.data.x)
        self.errors = np.concatenate([self.errors[each, order[:, :elite]], self._errors(slice(elite, None))], axis=1)

    def _errors(self, some: slice) -> np.ndarray:
        misses = output_layer(self.shape, self.hidden[:, some], self.nodes[:, some, :, -1], self.thresholds[:, some])
        misses -= self.data.t[:, None]
        misses *= misses
        return (misses @ self.data.w[..., None])[..., 0]

    def best(self) -> np.ndarray:
        fittest = np.arange(len(self.errors)), self.errors.argmin(axis=1)
        nodes = self.nodes[fittest]
        return np.column_stack([nodes[..., :-1].reshape(len(nodes), -1), nodes[..., -1], self.thresholds[fittest]])
