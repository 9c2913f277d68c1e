"""Choosing an ELM's nodes, depth, λ and C by three-fold validation, and fitting the choice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wqdesk.engine.neural.elm import Noise, corrupted, encoder, noise_draws, normal_equations, ridge_path
from wqdesk.engine.neural.layers import NeuralNet, hidden_layer, sigmoid_of_minus
from wqdesk.engine.statistics.folds import rotated_folds, thinned
from wqdesk.runtime.progress import Progress, no_progress

C_VALUES = 10.0 ** np.arange(-20, 21)
FOLDS = 3
NEAR_TIE = 1.01
"""An error up to this many times the best counts as equal to it."""
SEARCH_ROWS = 1500
_BATCH_VALUES = 150_000
"""Per array: enough to hide numpy's overhead, and small enough to stay in the processor's cache."""


@dataclass(frozen=True)
class SearchGrid:
    nodes: tuple[int, ...]
    depth: int = 0
    """The most auto-encoders to stack; 0 for one random hidden layer."""
    lambdas: tuple[float, ...] = (0.0,)
    encoder_c: float = 30.0
    noise: Noise = "gaussian"
    noise_level: float = 0.1

    @property
    def shape(self) -> tuple[int, int, int, int]:
        """Nodes × depth × λ × C."""
        return len(self.nodes), max(self.depth, 1), len(self.lambdas), len(C_VALUES)


SHALLOW_NODES = {"paper": tuple(range(3, 61, 3)), "quick": (3, 6, 12, 24)}
DEEP_NODES = {"paper": (3, 5, 8, 10, 15, 20, 30), "quick": (3, 5, 10, 15)}
DEPTH = {"paper": 4, "quick": 3}
LAMBDAS = {"paper": tuple(step / 100 for step in range(1, 101)), "quick": (0.01, 0.1, 1.0)}


class Choice(NamedTuple):
    nodes: int
    depth: int
    lambda_: float
    c: float


class Draws(NamedTuple):
    """Each trial's random numbers. A narrower layer takes the first columns of the widest."""

    weights: np.ndarray
    """Trials × layers × (width + 1) × width."""
    noise: np.ndarray
    """Trials × layers × rows × width, reused down a record with more rows."""

    def layer(self, index: int, inputs: int, nodes: int) -> np.ndarray:
        """Each trial's weights for one layer: a row for each input, then the bias."""
        return self.weights[:, index][:, [*range(inputs), -1], :nodes]

    def of(self, trials: slice) -> "Draws":
        return Draws(self.weights[trials], self.noise[trials])


def draw(generators: Sequence[np.random.Generator], grid: SearchGrid, rows: int, inputs: int) -> Draws:
    width = max(*grid.nodes, inputs)
    weights = [rng.uniform(-1, 1, (max(grid.depth, 1), width + 1, width)) for rng in generators]
    noise = [noise_draws(rng, (grid.depth, min(rows, SEARCH_ROWS), width), grid.noise) for rng in generators]
    return Draws(np.stack(weights), np.stack(noise))


def _encoder_layers(
    x: np.ndarray, training: int, draws: Draws, grid: SearchGrid, nodes: int, lambdas: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each auto-encoder's β and its output g(Xβᵀ), which is the next one's input (paper A, Eq. 16).

    They learn on the first `training` rows. The leading axes are trials × λ × folds.
    """
    for layer in range(grid.depth):
        inputs, clean = x.shape[-1], x[..., :training, :]
        noise = draws.noise[:, layer, :, :inputs].take(np.arange(training), axis=1, mode="wrap")[:, None, None]
        weights = draws.layer(layer, inputs, nodes)[:, None, None]
        noisy = corrupted(clean, noise, grid.noise, grid.noise_level)
        beta = encoder(clean, noisy, weights, grid.encoder_c, lambdas[:, None, None, None])
        x = sigmoid_of_minus(x @ -beta.mT)
        yield beta, x


def validation_errors(
    x: np.ndarray, t: np.ndarray, w: np.ndarray, draws: Draws, grid: SearchGrid, progress: Progress = no_progress
) -> np.ndarray:
    """The held-out RMSE of every setting, as trials × nodes × depth × λ × C."""
    order, training = rotated_folds(thinned(len(x), SEARCH_ROWS), FOLDS)
    x, t, w = x[order], t[order], w[order]
    trials, lambdas = len(draws.weights), np.array(grid.lambdas)
    errors = np.empty((trials, *grid.shape))

    def equations(h: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return normal_equations(h[..., :training, :], t[:, :training], w[:, :training])

    def held_out_error(h: np.ndarray, gram: np.ndarray, moment: np.ndarray) -> np.ndarray:
        residuals = h[..., training:, :] @ ridge_path(gram, moment, C_VALUES)
        residuals -= t[:, training:, None]
        return np.sqrt(np.einsum("...frc,...frc->...c", residuals, residuals) / t[:, training:].size)

    if not grid.depth:
        for batch in _batches(trials, order.size * max(grid.nodes)):
            progress(batch.start / trials)
            h = hidden_layer(x, draws.of(batch).layer(0, x.shape[-1], max(grid.nodes))[:, None])
            gram, moment = equations(h)
            for index, k in enumerate(grid.nodes):  # a layer of k nodes is the first k of the widest
                errors[batch, index, 0, 0] = held_out_error(h[..., :k], gram[..., :k, :k], moment[..., :k, :])
        return errors
    for index, nodes in enumerate(grid.nodes):
        for batch in _batches(trials, order.size * nodes * len(lambdas)):
            for some_lambdas in _batches(len(lambdas), order.size * nodes):
                stack = _encoder_layers(x, training, draws.of(batch), grid, nodes, lambdas[some_lambdas])
                for layer, (_, h) in enumerate(stack):
                    progress((sum(grid.nodes[:index]) + nodes * batch.start / trials) / sum(grid.nodes))
                    errors[batch, index, layer, some_lambdas] = held_out_error(h, *equations(h))
    return errors


def _batches(count: int, values_each: int) -> list[slice]:
    size = max(1, _BATCH_VALUES // values_each)
    return [slice(start, start + size) for start in range(0, count, size)]


def choose(errors: np.ndarray, grid: SearchGrid) -> Choice:
    """One trial's best setting. Near-ties go to the smallest C, because a huge C extrapolates wildly."""
    errors = np.nan_to_num(errors, nan=np.inf)
    c = first_near_tie(errors.min(axis=(0, 1, 2)))
    nodes, layer, lambda_ = np.unravel_index(errors[..., c].argmin(), errors.shape[:3])
    depth = int(layer) + 1 if grid.depth else 0
    return Choice(grid.nodes[nodes], depth, grid.lambdas[lambda_], float(C_VALUES[c]))


def first_near_tie(errors: np.ndarray) -> int:
    """The position of the first error that is as good as the best."""
    return int(np.argmax(errors <= NEAR_TIE * errors.min()))


def fit_elm(x: np.ndarray, t: np.ndarray, w: np.ndarray, draws: Draws, grid: SearchGrid, choice: Choice) -> NeuralNet:
    """Fit one trial on every row."""
    layers = []
    if grid.depth:
        stack = _encoder_layers(x, len(x), draws, grid, choice.nodes, np.array([choice.lambda_]))
        for _ in range(choice.depth):
            beta, output = next(stack)
            layers.append(_with_zero_bias(beta[0, 0, 0].T))
        h = output[0, 0, 0]
    else:
        layers.append(draws.layer(0, x.shape[1], choice.nodes)[0])
        h = hidden_layer(x, layers[0])
    output_weights = ridge_path(*normal_equations(h, t, w), np.array([choice.c]))
    return (*layers, _with_zero_bias(output_weights))


def _with_zero_bias(weights: np.ndarray) -> np.ndarray:
    return np.concatenate([weights, np.zeros((1, weights.shape[1]))])
