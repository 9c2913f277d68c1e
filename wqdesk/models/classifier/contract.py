"""What a classifier is trained on, and the fitted form that most of them share."""

from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from wqdesk.engine.neural.bpnn import Shape
from wqdesk.engine.neural.genetic import random_networks, threshold_networks
from wqdesk.engine.neural.layers import Net, apply_net, sigmoid_of_minus
from wqdesk.engine.preparation.indicators import Scaling, class_weights
from wqdesk.engine.statistics.folds import group_folds, thinned

Recipe = Literal["default", "paper"]
NETWORK_ROWS = 20_000


class Training(NamedTuple):
    x: np.ndarray
    positive: np.ndarray
    groups: np.ndarray
    """Samples that are near copies share a group, which inner validation keeps whole."""
    recipe: Recipe = "default"
    extra_nodes: int | None = 4
    """The a in √(inputs + outputs) + a hidden nodes; None tries 1 to 10."""
    inner_folds: int = 3
    cut: bool = True
    """Whether a network is fed the components that reach 85%, or the indicators themselves."""

    def rows(self, rows: np.ndarray) -> "Training":
        return self._replace(x=self.x[rows], positive=self.positive[rows], groups=self.groups[rows])

    def at_most(self, most: int) -> "Training":
        """About this many samples, spread evenly. A rare class keeps enough to learn from."""
        rows, rare = thinned(len(self.x), most), np.flatnonzero(self.positive == (self.positive.mean() < 0.5))
        if len(rare) < len(self.x) / 10:
            rows = np.union1d(rows, rare[thinned(len(rare), most // 10)])
        return self.rows(rows)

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
