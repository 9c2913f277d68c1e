"""The ways in which two days' concentrations can be alike: the parts of a Gaussian process's kernel."""

from typing import NamedTuple

import numpy as np

from wqdesk.engine.loads.flow import DailyFlow, decimal_days
from wqdesk.engine.regression.kernels import exponential, matern
from wqdesk.engine.years import harmonics

_MARGIN = 2.0
"""An input is followed this many of its deviations beyond its sampled range, and is then held level."""


class Part(NamedTuple):
    inputs: np.ndarray
    """Days × inputs."""
    variance: float
    """The prior guess of its weight, where the samples' variance is 1."""
    smooth: bool = False
    """A Matérn 3/2 kernel on the inputs, in place of their product."""
    memory: float = np.inf
    """The kernel is multiplied by exp(−days apart / memory)."""
    main: bool = False
    """It carries the main signal, and so does not shrink with the noise."""


def kernels(parts: list[Part], first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The unweighted kernels, as parts × first days × second days."""
    apart = np.abs(first[:, None] - second)
    lags = np.arange(apart.max(initial=0) + 1)
    found = np.empty((len(parts), len(first), len(second)))
    for kernel, part in zip(found, parts, strict=True):
        a, b = part.inputs[first], part.inputs[second]
        if part.smooth:
            matern(a, b, out=kernel)
        else:
            np.dot(a, b.T, out=kernel)
        if np.isfinite(part.memory):
            kernel *= exponential(lags, part.memory)[apart]
    return found


class WeightedKernels:
    """The sum of the parts under each of several sets of weights, in single precision.

    The products that share a memory are one matrix product, which is several times quicker than adding `kernels`.
    """

    def __init__(self, parts: list[Part], weights: np.ndarray) -> None:
        """`weights` is sets × parts. A smooth part has no memory."""
        own = weights.astype(np.float32).T
        self._smooth = [
            (part.inputs.astype(np.float32), one) for part, one in zip(parts, own, strict=True) if part.smooth
        ]
        self._products = {}
        for memory in dict.fromkeys(part.memory for part in parts if not part.smooth):
            group = [index for index, part in enumerate(parts) if part.memory == memory and not part.smooth]
            inputs = np.hstack([parts[index].inputs for index in group], dtype=np.float32)
            self._products[memory] = (
                inputs,
                own[group].repeat([parts[index].inputs.shape[1] for index in group], axis=0).T,
            )

    def between(self, first: np.ndarray, second: np.ndarray, sets: slice = slice(None)) -> np.ndarray:
        """Sets × first days × second days."""
        apart = np.abs(first.astype(np.float32)[:, None] - second.astype(np.float32))
        total: np.ndarray = np.zeros((), np.float32)
        kernel = np.empty_like(apart)
        for memory, (inputs, weights) in self._products.items():
            product = (inputs[first] * weights[sets, None]) @ inputs[second].T
            if np.isfinite(memory):
                product *= exponential(apart, memory, out=kernel)
            total = np.add(product, total, out=product)
        for inputs, weights in self._smooth:
            matern(inputs[first], inputs[second], out=kernel)
            for one, weight in zip(total, weights[sets], strict=True):
                one += weight * kernel
        return total

    def variances(self, days: np.ndarray) -> np.ndarray:
        """Sets × days."""
        smooth = sum(weights[:, None] for _, weights in self._smooth)
        return np.asarray(smooth + sum(weights @ inputs[days].T ** 2 for inputs, weights in self._products.values()))


def kernel_parts(flow: DailyFlow, sampled: np.ndarray) -> list[Part]:
    known = np.flatnonzero(~np.isnan(flow.flow))
    log_q = np.interp(np.arange(len(flow.days)), known, flow.log_flow[known])
    q = np.exp(log_q)

    def scaled(*inputs: np.ndarray) -> np.ndarray:
        columns = np.column_stack(inputs)
        standard = (columns - columns.mean(axis=0)) / (columns.std(axis=0) + 1e-6)
        return np.clip(standard, standard[sampled].min(axis=0) - _MARGIN, standard[sampled].max(axis=0) + _MARGIN)

    level = scaled(log_q)
    flood = scaled(np.log1p(q / q.mean()))
    change = np.diff(log_q, prepend=log_q[0], append=log_q[-1])
    change = np.tanh(change / (2 * change.std() + 1e-6))
    rise = scaled(change[:-1], log_q - _recent_mean(log_q, 7), change[1:])
    # The share of today's flow that arrived lately: the first water of a flood washes off the most.
    gain = np.maximum(np.diff(q, prepend=q[0]), 0)
    fresh = scaled(*(np.sqrt(np.minimum(days * _recent_mean(gain, days) / q, 1.5)) for days in (1, 3, 8)))
    wetness = scaled(*(np.log(_recent_mean(q, days)) for days in (30, 200, 600)), _recent_mean(log_q, 30))
    season, half_yearly = np.hsplit(harmonics(decimal_days(flow.days), 2), 2)
    always = np.ones_like(level)
    # From 0 in a low river to 1 at the flows that carry the load.
    high = 1 / (1 + np.exp(np.average(level[:, 0], weights=q) - 2 * level))
    return [
        Part(always, 1.0, main=True),
        Part(level, 0.3, main=True),
        Part(flood, 0.3, main=True),
        Part(level / 2, 0.2, smooth=True, main=True),
        Part(season, 0.1, main=True),
        Part(half_yearly, 0.02),
        Part(np.hstack([rise, fresh]), 0.01),
        Part(np.hstack([rise, fresh]) * high, 0.02),
        Part(wetness, 0.01),
        Part(np.hstack([level / 2, season / 1.5]), 0.05, smooth=True),
        Part(np.hstack([level / 2, rise[:, :2] / 3]), 0.03, smooth=True),
        Part(np.hstack([level / 2, rise[:, :2] / 4, wetness[:, :2] / 4, season / 3]), 0.05, smooth=True),
        Part(always, 0.04, memory=3000),
        Part(level, 0.01, memory=3000),
        Part(always, 0.02, memory=200),
        Part(high, 0.02, memory=200),
        Part(high, 0.05, memory=40),
        Part(1 - high, 0.05, memory=40),
        Part(high, 0.1, memory=6),
        Part(1 - high, 0.1, memory=6),
        Part(always, 0.05, memory=6),
        Part(always, 0.03, memory=0.5),
    ]


def _recent_mean(values: np.ndarray, days: int) -> np.ndarray:
    """An exponentially weighted mean up to each day. The time before the record counts as average."""
    weights = (1 - 1 / days) ** np.arange(6 * days)
    padded = np.concatenate([np.full(len(weights) - 1, values.mean()), values])
    return np.convolve(padded, weights / weights.sum(), mode="valid")
