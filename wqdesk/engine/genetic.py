"""Paper B's real-coded genetic search for a network's starting weights, many searches at a time."""

import numpy as np

from wqdesk.engine.bpnn import Samples, Shape, forward
from wqdesk.engine.folds import thinned
from wqdesk.errors import Progress, unwatched

FITNESS_ROWS = 2000
_ELITE_SHARE = 0.1
_MUTATION_RATE = 0.1
_MUTATION_SIZE = 0.3
_BATCH_VALUES = 100_000


def random_networks(shape: Shape, rng: np.random.Generator, *count: int) -> np.ndarray:
    return rng.uniform(-1, 1, (*count, shape.size))


def threshold_networks(shape: Shape, rng: np.random.Generator, *count: int) -> np.ndarray:
    """Networks whose every node starts as a threshold on one standardised input, as a standard's limits are."""
    vectors = random_networks(shape, rng, *count)
    first = shape.split(vectors)[0]
    # The same order in every individual of a population, so that crossover blends like with like.
    turns = rng.random((count[0], *[1] * (len(count) - 1), max(shape.inputs, shape.nodes)))
    own = np.eye(shape.inputs)[turns.argsort()[..., : shape.nodes] % shape.inputs]
    first[..., :-1] = 0.05 * first[..., :-1] + 4 * own * rng.choice([-1, 1], (*count, shape.nodes, 1))
    first[..., -1] = -4 * rng.uniform(0, 2.5, (*count, shape.nodes))
    return vectors


def population_errors(shape: Shape, population: np.ndarray, data: Samples) -> np.ndarray:
    """The weighted squared error of searches × individuals, in pieces that fit the processor's cache."""
    searches, size = population.shape[:2]
    errors = np.empty((searches, size), np.float32)
    at_once = max(1, _BATCH_VALUES // (shape.nodes * data.t.shape[-1]))
    together = max(1, at_once // size)
    for start in range(0, searches, together):
        some = slice(start, start + together)
        x, t, w = data.of(some)
        for first in range(0, size, at_once):
            misses = forward(shape, population[some, first : first + at_once], x)[1]
            misses -= t[:, None]
            misses *= misses
            errors[some, first : first + at_once] = (misses @ w[..., None])[..., 0]
    return errors


def evolve(
    shape: Shape,
    population: np.ndarray,
    data: Samples,
    rng: np.random.Generator,
    generations: int = 100,
    progress: Progress = unwatched,
) -> tuple[np.ndarray, np.ndarray]:
    """From searches × individuals: each search's best network, and its mean squared error after every generation.

    Tournament selection, blend crossover and uniform mutation. The elite pass on unchanged, so the best never worsens.
    """
    data = data.rows(thinned(data.t.shape[-1], FITNESS_ROWS))
    data = Samples(*(array.astype(np.float32) for array in data._replace(w=data.w / data.w.sum(-1, keepdims=True))))
    population, (searches, size) = population.astype(np.float32), population.shape[:2]
    errors = population_errors(shape, population, data)
    elite = max(1, round(_ELITE_SHARE * size))
    each, history = np.arange(searches)[:, None], np.empty((searches, generations))
    for generation in range(generations):
        progress(generation / generations)
        order = errors.argsort(axis=1)
        # The fitter of two random individuals is the one of lower rank.
        ranks = rng.integers(size, size=(2, 2, searches, size - elite)).min(axis=0)
        mothers, fathers = population[each, order[each, ranks]]
        blend, chance = rng.random((2, *mothers.shape), np.float32)
        children = mothers + (2 * blend - 0.5) * (fathers - mothers)
        # A draw below the rate is itself uniform, so it also sizes the mutation.
        children += (chance < _MUTATION_RATE) * (chance * (2 * _MUTATION_SIZE / _MUTATION_RATE) - _MUTATION_SIZE)
        population = np.concatenate([population[each, order[:, :elite]], children], axis=1)
        errors = np.concatenate([errors[each, order[:, :elite]], population_errors(shape, children, data)], axis=1)
        history[:, generation] = errors.min(axis=1)
    return population[each[:, 0], errors.argmin(axis=1)].astype(float), history
