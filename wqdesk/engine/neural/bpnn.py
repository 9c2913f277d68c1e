"""A network with one sigmoid hidden layer, trained by Levenberg-Marquardt, many networks at a time.

Samples run along the last axis. A network is one flat vector: each hidden node's input weights and threshold,
then the output's.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wqdesk.engine.neural.layers import Net, sigmoid_of_minus, with_bias
from wqdesk.runtime.progress import Progress, no_progress

MAX_ITERATIONS = 100
_PATIENCE = 6
_BATCH_VALUES = 400_000


@dataclass(frozen=True)
class Shape:
    inputs: int
    nodes: int
    sigmoid_output: bool = False

    @property
    def size(self) -> int:
        return self.nodes * (self.inputs + 2) + 1

    def split(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        first = vectors[..., : -self.nodes - 1].reshape(*vectors.shape[:-1], self.nodes, self.inputs + 1)
        return first, vectors[..., -self.nodes - 1 : -1], vectors[..., -1:]

    def as_net(self, vector: np.ndarray) -> Net:
        """Without the output's sigmoid, if it has one."""
        return self.split(vector)[0].T.copy(), vector[-self.nodes - 1 :, None].copy()


class Penalty(NamedTuple):
    """decay·Σw² over all weights, plus sparsity·Σ ln(1 + 2|w|)/2 over the input weights.

    The second draws each node to few inputs, yet lets it be steep on those.
    """

    decay: float = 0.0
    sparsity: float = 0.0

    def of(self, shape: Shape, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The cost, and for each weight the decay that has the same slope here."""
        on_input = np.zeros(shape.size)
        shape.split(on_input)[0][:, :-1] = self.sparsity
        size = np.sqrt(vectors**2 + 0.01)  # |w|, rounded off at zero
        cost = self.decay * np.vecdot(vectors, vectors) + np.log1p(2 * size) @ on_input / 2
        return cost, self.decay + on_input / (2 * size * (1 + 2 * size))


NO_PENALTY = Penalty()


class Samples(NamedTuple):
    """Each array has a leading axis over the networks."""

    x: np.ndarray
    """(inputs + 1) × samples, the last row all ones."""
    t: np.ndarray
    w: np.ndarray

    def of(self, networks: np.ndarray | slice) -> "Samples":
        return self if len(self.x) == 1 else Samples(self.x[networks], self.t[networks], self.w[networks])

    def rows(self, rows: np.ndarray | slice) -> "Samples":
        return Samples(*(np.ascontiguousarray(array[..., rows]) for array in self))


def samples(x: np.ndarray, t: np.ndarray, w: np.ndarray) -> Samples:
    """From networks × samples × inputs; a leading axis of one is shared by all the networks."""
    return Samples(np.ascontiguousarray(with_bias(x).mT), t, w)


def forward(shape: Shape, vectors: np.ndarray, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The hidden layers and outputs of networks × population vectors: one product serves a whole population."""
    first, second, threshold = shape.split(vectors)
    h = sigmoid_of_minus(-first.reshape(len(vectors), -1, shape.inputs + 1) @ x)
    h = h.reshape(*second.shape, -1)
    return h, output_layer(shape, h, second, threshold)


def output_layer(shape: Shape, h: np.ndarray, weights: np.ndarray, threshold: np.ndarray) -> np.ndarray:
    output = (np.ascontiguousarray(weights)[..., None, :] @ h)[..., 0, :]
    output += threshold
    return sigmoid_of_minus(np.negative(output, out=output)) if shape.sigmoid_output else output


def jacobian(shape: Shape, vectors: np.ndarray, data: Samples, h: np.ndarray, output: np.ndarray) -> np.ndarray:
    """√w · ∂output/∂weights, as networks × weights × samples.

    In float32: it only steers the step, and every step is judged on the float64 error.
    """
    gain = np.sqrt(data.w) * (output * (1 - output) if shape.sigmoid_output else np.ones_like(output))
    gain, h = gain[:, None].astype(np.float32), h.astype(np.float32)
    result = np.empty((len(vectors), shape.size, output.shape[-1]), np.float32)
    second = np.multiply(h, gain, out=result[:, -shape.nodes - 1 : -1])
    result[:, -1:] = gain
    delta = second * (1 - h) * shape.split(vectors)[1][..., None].astype(np.float32)
    delta[np.abs(delta) < 1e-12] = 0  # their products would be denormal, which is very slow
    first = result[:, : -shape.nodes - 1].reshape(len(vectors), shape.nodes, shape.inputs + 1, -1)
    np.multiply(delta[:, :, None], data.x[:, None].astype(np.float32), out=first)
    return result


def squared_error(output: np.ndarray, data: Samples) -> np.ndarray:
    return np.vecdot((output - data.t) ** 2, data.w)


def levenberg_marquardt(
    shape: Shape,
    starts: np.ndarray,
    data: Samples,
    *,
    penalty: Penalty = NO_PENALTY,
    held_out: Samples | None = None,
    iterations: int = MAX_ITERATIONS,
    tolerance: float = 1e-4,
    progress: Progress = no_progress,
) -> tuple[np.ndarray, np.ndarray]:
    """Minimise Σw(output − t)² plus the penalty from each start. Returns the networks and their errors.

    With `held_out`, each network is kept as it was at its lowest held-out error, which is the error returned.
    """
    size = max(1, _BATCH_VALUES // (shape.size * data.t.shape[-1]))
    found = []
    for start in range(0, len(starts), size):
        batch = slice(start, start + size)
        run = _Descent(shape, starts[batch], data.of(batch), penalty, held_out and held_out.of(batch))
        for iteration in range(iterations):
            progress((start + len(run.best) * iteration / iterations) / len(starts))
            if not run.step(tolerance):
                break
        found.append((run.best, run.best_error))
    return np.concatenate([best for best, _ in found]), np.concatenate([error for _, error in found])


class _Descent:
    def __init__(
        self, shape: Shape, starts: np.ndarray, data: Samples, penalty: Penalty, held_out: Samples | None
    ) -> None:
        self.shape, self.data, self.penalty, self.held_out = shape, data, penalty, held_out
        count = len(starts)
        self.vectors, self.cost = starts.copy(), np.full(count, np.inf)
        self.best, self.best_error = starts.copy(), np.full(count, np.inf)
        self.curvature, self.slope = np.empty((count, shape.size, shape.size)), np.empty((count, shape.size, 1))
        self.stalls, self.active = np.zeros(count, int), np.arange(count)
        self._try(starts)
        self.damping = 1e-2 * self.curvature.diagonal(axis1=1, axis2=2).max(axis=1) + 1e-9

    def step(self, tolerance: float) -> bool:
        active = self.active
        system = self.curvature[active]
        np.einsum("nii->ni", system)[...] += self.damping[active, None]
        before = self.cost[active]
        better = self._try(self.vectors[active] - np.linalg.solve(system, self.slope[active])[..., 0])
        self.damping[active] = np.maximum(self.damping[active] * np.where(better, 0.3, 5.0), 1e-9)
        settled = better & (before - self.cost[active] < tolerance * before)
        self.active = active[~settled & (self.damping[active] < 1e10) & (self.stalls[active] < _PATIENCE)]
        return bool(len(self.active))

    def _try(self, trial: np.ndarray) -> np.ndarray:
        """Move the active networks whose trial step lowers their cost."""
        data = self.data.of(self.active)
        h, output = (array[:, 0] for array in forward(self.shape, trial[:, None], data.x))
        error = squared_error(output, data)
        cost, decay = self.penalty.of(self.shape, trial)
        cost += error
        better = cost < self.cost[self.active]
        if not better.any():
            return better
        moved = self.active[better]
        if not better.all():
            trial, data, h, output, error = trial[better], data.of(better), h[better], output[better], error[better]
        self.vectors[moved], self.cost[moved] = trial, cost[better]
        j = jacobian(self.shape, trial, data, h, output)
        self.curvature[moved], decay = j @ j.mT, decay[better]
        np.einsum("nii->ni", self.curvature)[moved] += decay
        misses = (np.sqrt(data.w) * (output - data.t)).astype(np.float32)
        self.slope[moved] = j @ misses[..., None] + (decay * trial)[..., None]
        if self.held_out:
            held_out = self.held_out.of(moved)
            error = squared_error(forward(self.shape, trial[:, None], held_out.x)[1][:, 0], held_out)
        record = error < self.best_error[moved] if self.held_out else np.ones(len(moved), bool)
        self.best[moved[record]], self.best_error[moved[record]] = trial[record], error[record]
        self.stalls[moved] = np.where(record, 0, self.stalls[moved] + 1)
        return better
