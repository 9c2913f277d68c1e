"""The pollution classifiers. Each scores samples from 0 (clean) to 1 (polluted)."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from msgspec import Struct

from wqdesk.engine.neural import elm_search
from wqdesk.engine.neural.elm import normal_equations, ridge_path
from wqdesk.engine.neural.layers import hidden_layer, sigmoid_of_minus
from wqdesk.engine.preparation.indicators import Scaling, class_weights
from wqdesk.engine.regression.logistic import fit_logistic
from wqdesk.models.classifier.backpropagation import decide_cut, fit_network
from wqdesk.models.classifier.contract import NETWORK_ROWS, NetClassifier, Training
from wqdesk.models.settings import ModelSettings
from wqdesk.runtime.progress import Progress, part_of

_WELM_NODES = 100
_THRESHOLD_ROWS = 3000


class TreeClassifier(Struct, frozen=True, tag="trees"):
    scaling: Scaling
    text: str
    """LightGBM's own plain-text form of the trees."""
    chosen: str

    def trial_scores(self, x: np.ndarray) -> np.ndarray:
        import lightgbm

        booster = lightgbm.Booster(model_str=self.text)
        return np.asarray(booster.predict(self.scaling.apply(x), num_threads=1))[None]


def fit_weighted_elm(data: Training, settings: ModelSettings, progress: Progress) -> NetClassifier:
    data = data.at_most(NETWORK_ROWS)
    scaling = Scaling.learn(data.x, straighten=data.recipe != "paper")
    z, t, w = scaling.apply(data.x), np.where(data.positive, 1.0, -1.0), class_weights(data.positive)
    folds, nets, chosen = data.folds(settings.seed), [], []
    for trial, rng in enumerate(settings.generators()):
        progress(trial / settings.trials)
        layer = rng.uniform(-1, 1, (z.shape[1] + 1, _WELM_NODES)) * min(1.0, 3 / math.sqrt(z.shape[1]))
        h = hidden_layer(z, layer)
        gram, moment = normal_equations(h, t, w)
        errors = np.zeros(len(elm_search.C_VALUES))
        for held_out in folds == np.unique(folds)[:, None]:
            own_gram, own_moment = normal_equations(h[held_out], t[held_out], w[held_out])
            outputs = h[held_out] @ ridge_path(gram - own_gram, moment - own_moment, elm_search.C_VALUES)
            errors += w[held_out] @ (np.clip(outputs, -1, 1) - t[held_out, None]) ** 2
        chosen.append(elm_search.C_VALUES[errors.argmin()])
        # Doubled, so that the sigmoid of an output near 0 rises as (output + 1) / 2 does.
        nets.append((layer, np.vstack([2 * ridge_path(gram, moment, np.array(chosen[-1:])), [0.0]])))
    about = f"{_WELM_NODES} nodes, C = {sorted(chosen)[len(chosen) // 2]:g}"
    return NetClassifier(scaling, np.eye(z.shape[1]), tuple(nets), about)


def fit_logistic_regression(data: Training, settings: ModelSettings, progress: Progress) -> NetClassifier:
    scaling = Scaling.learn(data.x, straighten=data.recipe != "paper")
    beta = fit_logistic(scaling.apply(data.x), data.positive, class_weights(data.positive))
    return NetClassifier(scaling, np.eye(data.x.shape[1]), ((beta[:, None],),), "")


def fit_trees(data: Training, settings: ModelSettings, progress: Progress) -> TreeClassifier:
    import lightgbm

    scaling, rounds = Scaling.learn(data.x, straighten=False), 150
    options = {
        "objective": "binary",
        "verbose": -1,
        "num_threads": 1,
        "deterministic": True,
        "force_col_wise": True,
        "seed": settings.seed % 2**31,
        "learning_rate": 0.05,
        "num_leaves": 6,
        "min_data_in_leaf": int(np.clip(len(data.x) // 20, 2, 20)),
        "min_data_in_bin": 1,
    }
    table = lightgbm.Dataset(scaling.apply(data.x), data.positive.astype(float), weight=class_weights(data.positive))
    booster = lightgbm.train(options, table, rounds, callbacks=[lambda state: progress(state.iteration / rounds)])
    return TreeClassifier(scaling, booster.model_to_string(), f"{booster.num_trees()} trees")


@dataclass(frozen=True)
class Classifier:
    title: str
    fit: Callable[[Training, ModelSettings, Progress], NetClassifier | TreeClassifier]
    colour: str
    about: str
    cost: int = 1
    stand_in: str = ""
    """For a model that is surer of its training samples than of others: the model to find its threshold with."""


CLASSIFIERS = {
    "logistic": Classifier(
        "Logistic", fit_logistic_regression, "#E69F00", "Logistic regression on all the indicators."
    ),
    "trees": Classifier("Trees", fit_trees, "#0077BB", "Gradient-boosted decision trees (LightGBM).", 2, "trees"),
    "welm": Classifier("WELM", fit_weighted_elm, "#7766CC", "An extreme learning machine with weighted classes.", 2),
    "bpnn": Classifier(
        "BPNN",
        partial(fit_network, genetic=False),
        "#44AA99",
        "Principal components into a network trained by Levenberg-Marquardt from random weights.",
        12,
        stand_in="bpnn",
    ),
    "ga-bpnn": Classifier(
        "GA-BPNN",
        partial(fit_network, genetic=True),
        "#D55E00",
        "Principal components into a network that starts from the best weights of a genetic search.",
        30,
        stand_in="bpnn",
    ),
}


@dataclass(frozen=True, eq=False)
class FittedClassifier:
    core: NetClassifier | TreeClassifier
    threshold: float

    def scores(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The score of the trials' mean, and each trial's own. Their odds are shifted so that the call is at 0.5."""
        trials = self.core.trial_scores(x)
        raw = np.vstack([trials.mean(axis=0), trials])
        odds_for, odds_against = raw * (1 - self.threshold), (1 - raw) * self.threshold
        shifted = odds_for / (odds_for + odds_against)
        return shifted[0], shifted[1:]


def fit_classifier(name: str, data: Training, settings: ModelSettings, progress: Progress) -> FittedClassifier:
    model = CLASSIFIERS[name]
    threshold = 0.5
    if model.stand_in == "bpnn":
        data = decide_cut(data, settings.seed, part_of(progress, 0, 4))
    if model.stand_in and data.recipe != "paper":
        threshold = _threshold(CLASSIFIERS[model.stand_in], data, settings, part_of(progress, 1, 4))
    return FittedClassifier(model.fit(data, settings, part_of(progress, 1, 2)), threshold)


def _threshold(model: Classifier, data: Training, settings: ModelSettings, progress: Progress) -> float:
    """The score that best parts the classes at stations that a model has not seen, where it is less sure."""
    data = data.at_most(_THRESHOLD_ROWS)
    folds, scores = data.folds(settings.seed), np.zeros(len(data.x))
    for fold in np.unique(folds):
        training = data.rows(folds != fold)._replace(extra_nodes=data.extra_nodes or 4)
        if training.positive.all() or not training.positive.any():
            return 0.5
        fitted = model.fit(training, replace(settings, trials=3), part_of(progress, fold, data.inner_folds))
        scores[folds == fold] = fitted.trial_scores(data.x[folds == fold]).mean(axis=0)
    # Balanced accuracy, smoothed so that a few samples cannot decide it, and drawn gently toward 0.5.
    candidates = np.linspace(0.15, 0.85, 15)
    called = sigmoid_of_minus((candidates[:, None] - scores) / 0.05)
    gain = called @ (class_weights(data.positive) * np.where(data.positive, 1, -1)) / len(scores)
    return float(candidates[(gain - 0.02 * np.abs(candidates - 0.5)).argmax()])
