"""What a classifier is trained on, and the fitted form that most of them share."""

from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from wqdesk.engine.neural.layers import NeuralNet, apply_net, sigmoid_of_minus
from wqdesk.engine.preparation.indicators import Scaling, class_weights
from wqdesk.engine.statistics.folds import group_folds, thinned
from wqdesk.language import Reason

Recipe = Literal["default", "paper"]
MOST_NEURAL_ROWS = 20_000
USUAL_EXTRA_NODES = 4


class Training(NamedTuple):
    x: np.ndarray
    """Samples × indicators."""
    positive: np.ndarray
    """Which samples are polluted."""
    groups: np.ndarray
    """Samples that are near copies share a group, which inner validation keeps whole."""
    recipe: Recipe = "default"
    extra_nodes: int | None = USUAL_EXTRA_NODES
    """The a in √(inputs + outputs) + a hidden nodes; None tries 1 to 10."""
    inner_folds: int = 3
    cut: bool = True
    """Whether a BPNN is fed the components that reach 85%, or the indicators themselves."""

    def rows(self, rows: np.ndarray) -> "Training":
        return self._replace(x=self.x[rows], positive=self.positive[rows], groups=self.groups[rows])

    def at_most(self, most: int) -> "Training":
        """About this many samples, spread evenly. A class with under a tenth of them keeps enough to learn from."""
        rows = thinned(len(self.x), most)
        rarer = np.flatnonzero(self.positive if self.positive.mean() < 0.5 else ~self.positive)
        if len(rarer) < len(self.x) / 10:
            rows = np.union1d(rows, rarer[thinned(len(rarer), most // 10)])
        return self.rows(rows)

    @property
    def weights(self) -> np.ndarray:
        return np.ones(len(self.x)) if self.recipe == "paper" else class_weights(self.positive)

    def scaling(self) -> Scaling:
        """The paper standardises the indicators as they are. By default skewed ones are transformed first."""
        return Scaling.learn(self.x, straighten=self.recipe != "paper")

    def folds(self, seed: int) -> np.ndarray:
        """Each sample's inner fold. With too few groups to fill the folds, each sample is its own group."""
        groups = self.groups if len(np.unique(self.groups)) >= self.inner_folds else np.arange(len(self.x))
        return group_folds(groups, self.positive, self.inner_folds, np.random.default_rng(seed))


class NetClassifier(Struct, frozen=True, tag="network"):
    """score = g(net(scaled indicators · projection)), with g the sigmoid and one neural network for each trial."""

    scaling: Scaling
    projection: np.ndarray
    nets: tuple[NeuralNet, ...]
    chosen: Reason
    generations: np.ndarray | None = None
    """The genetic search's best error in each generation, averaged over the trials."""

    def trial_scores(self, x: np.ndarray) -> np.ndarray:
        inputs = self.scaling.apply(x) @ self.projection
        return np.stack([sigmoid_of_minus(-apply_net(net, inputs)) for net in self.nets])
