"""The classifiers that paper B's is compared with: logistic regression, boosted trees and a weighted ELM."""

import math
from statistics import median_high

import numpy as np
from msgspec import Struct

from wqdesk.engine.neural.elm import normal_equations, ridge_path
from wqdesk.engine.neural.elm_search import C_VALUES
from wqdesk.engine.neural.layers import hidden_layer
from wqdesk.engine.preparation.indicators import Scaling, class_weights
from wqdesk.engine.regression.logistic import fit_logistic
from wqdesk.language.reasons import Reason, verbatim
from wqdesk.models.classifier import reasons
from wqdesk.models.classifier.contract import MOST_NEURAL_ROWS, NetClassifier, Training
from wqdesk.models.settings import ModelSettings
from wqdesk.runtime.progress import Progress

_WELM_NODES = 100
_TOTAL_LEARNING = 7.5
"""The count of trees times their learning rate."""


class TreeClassifier(Struct, frozen=True, tag="trees"):
    scaling: Scaling
    text: str
    """LightGBM's own plain-text form of the trees."""
    chosen: Reason

    def trial_scores(self, x: np.ndarray) -> np.ndarray:
        import lightgbm

        booster = lightgbm.Booster(model_str=self.text)
        return np.asarray(booster.predict(self.scaling.apply(x), num_threads=1))[None]


def fit_logistic_regression(data: Training, settings: ModelSettings, progress: Progress) -> NetClassifier:
    """It is kept as a neural network with no hidden layer."""
    scaling = data.scaling()
    beta = fit_logistic(scaling.apply(data.x), data.positive, class_weights(data.positive))
    net = (beta[:, None],)
    return NetClassifier(scaling, np.eye(data.x.shape[1]), (net,), verbatim(text=""))


def fit_trees(data: Training, settings: ModelSettings, progress: Progress, trees: int = 150) -> TreeClassifier:
    import lightgbm

    scaling = Scaling.learn(data.x, straighten=False)
    options = {
        "objective": "binary",
        "verbose": -1,
        "num_threads": 1,
        "deterministic": True,
        "force_col_wise": True,
        "seed": settings.seed % 2**31,
        "learning_rate": _TOTAL_LEARNING / trees,
        "num_leaves": 6,
        "min_data_in_leaf": int(np.clip(len(data.x) // 20, 2, 20)),
        "min_data_in_bin": 1,
    }
    table = lightgbm.Dataset(scaling.apply(data.x), data.positive.astype(float), weight=class_weights(data.positive))
    booster = lightgbm.train(options, table, trees, callbacks=[lambda state: progress(state.iteration / trees)])
    return TreeClassifier(scaling, booster.model_to_string(), reasons.tree_count(trees=booster.num_trees()))


def fit_weighted_elm(data: Training, settings: ModelSettings, progress: Progress) -> NetClassifier:
    """β = (I/C + HᵀWH)⁻¹HᵀWT, with T = ±1 and W the class weights."""
    data = data.at_most(MOST_NEURAL_ROWS)
    scaling = data.scaling()
    z, t, w = scaling.apply(data.x), np.where(data.positive, 1.0, -1.0), class_weights(data.positive)
    folds = data.folds(settings.seed)
    weight_size = min(1.0, 3 / math.sqrt(z.shape[1]))  # many inputs would otherwise saturate the sigmoids
    nets, c_of_trial = [], []
    for trial, rng in enumerate(settings.generators()):
        progress(trial / settings.trials)
        hidden_weights = rng.uniform(-1, 1, (z.shape[1] + 1, _WELM_NODES)) * weight_size
        beta, c = _cross_validated_ridge(hidden_layer(z, hidden_weights), t, w, folds)
        # Doubled, so that the sigmoid of an output near 0 rises as (output + 1) / 2 does.
        nets.append((hidden_weights, np.vstack([2 * beta, [0.0]])))
        c_of_trial.append(c)
    chosen = reasons.welm_settings(nodes=_WELM_NODES, c=median_high(c_of_trial))
    return NetClassifier(scaling, np.eye(z.shape[1]), tuple(nets), chosen)


def _cross_validated_ridge(h: np.ndarray, t: np.ndarray, w: np.ndarray, folds: np.ndarray) -> tuple[np.ndarray, float]:
    """β and its C, the one with the least Σ w·(clip(Hβ, ±1) − t)² on the held-out folds."""
    gram, moment = normal_equations(h, t, w)
    errors = np.zeros(len(C_VALUES))
    for fold in np.unique(folds):
        held_out = folds == fold
        own_gram, own_moment = normal_equations(h[held_out], t[held_out], w[held_out])
        outputs = h[held_out] @ ridge_path(gram - own_gram, moment - own_moment, C_VALUES)
        errors += w[held_out] @ (np.clip(outputs, -1, 1) - t[held_out, None]) ** 2
    c = float(C_VALUES[errors.argmin()])
    return ridge_path(gram, moment, np.array([c])), c
