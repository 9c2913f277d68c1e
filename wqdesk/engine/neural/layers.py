"""Sigmoid layers, and applying a trained feed-forward neural network."""

import numpy as np

NeuralNet = tuple[np.ndarray, ...]
"""One (inputs + 1) × outputs matrix per layer, its last row the bias. The last layer is linear."""


def sigmoid_of_minus(z: np.ndarray) -> np.ndarray:
    """g(−z) = 1 / (1 + eᶻ), overwriting z. Callers negate their small weights, which saves a pass over this array."""
    with np.errstate(over="ignore", under="ignore"):
        np.exp(z, out=z)
    z += 1
    return np.reciprocal(z, out=z)


def with_bias(x: np.ndarray) -> np.ndarray:
    """With a last column of ones."""
    return np.concatenate([x, np.ones((*x.shape[:-1], 1), x.dtype)], axis=-1)


def hidden_layer(x: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """H = g(XA + b) with g the sigmoid, over any leading axes. `weights` holds A, then the row b."""
    z = x @ -weights[..., :-1, :]
    z -= weights[..., -1:, :]
    return sigmoid_of_minus(z)


def apply_net(net: NeuralNet, x: np.ndarray) -> np.ndarray:
    """The single output for each row of x."""
    for weights in net[:-1]:
        x = hidden_layer(x, weights)
    return x @ net[-1][:-1, 0] + net[-1][-1, 0]
