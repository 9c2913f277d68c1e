"""Sigmoid layers, and applying a trained feed-forward network."""

import numpy as np

Net = tuple[np.ndarray, ...]
"""One (inputs + 1) × outputs matrix per layer, its last row the bias. The last layer is linear."""


def sigmoid_of_minus(z: np.ndarray) -> np.ndarray:
    """1 / (1 + eᶻ), in place. Callers negate their small weights instead of this large array."""
    with np.errstate(over="ignore", under="ignore"):
        np.exp(z, out=z)
    z += 1
    return np.reciprocal(z, out=z)


def with_bias(x: np.ndarray) -> np.ndarray:
    return np.concatenate([x, np.ones((*x.shape[:-1], 1), x.dtype)], axis=-1)


def hidden_layer(x: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """g(xA + b), over any leading axes."""
    z = x @ -weights[..., :-1, :]
    z -= weights[..., -1:, :]
    return sigmoid_of_minus(z)


def apply_net(net: Net, x: np.ndarray) -> np.ndarray:
    for weights in net[:-1]:
        x = hidden_layer(x, weights)
    return x @ net[-1][:-1, 0] + net[-1][-1, 0]
