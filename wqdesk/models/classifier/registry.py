"""The pollution classifiers. Each scores samples from 0 (clean) to 1 (polluted)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from wqdesk.engine.neural.layers import sigmoid_of_minus
from wqdesk.engine.preparation.indicators import class_weights
from wqdesk.language import tr_noop
from wqdesk.models.classifier.backpropagation import decide_cut, fit_bpnn
from wqdesk.models.classifier.baselines import TreeClassifier, fit_logistic_regression, fit_trees, fit_weighted_elm
from wqdesk.models.classifier.contract import NetClassifier, Training
from wqdesk.models.settings import ModelSettings
from wqdesk.runtime.progress import Progress, part_of

_ROWS_AT_ONCE = 10_000
"""A hidden layer has a column for each of up to 100 nodes."""
_THRESHOLD_ROWS = 3000
_THRESHOLDS = np.linspace(0.15, 0.85, 15)

Fit = Callable[[Training, ModelSettings, Progress], NetClassifier | TreeClassifier]


@dataclass(frozen=True)
class Classifier:
    title: str
    fit: Fit
    colour: str
    about: str
    cost: int = 1
    """Its rough running time, for the progress bar."""
    uses_components: bool = False
    """It is a BPNN, whose inputs and threshold `choose_for_bpnns` settles."""
    fit_for_threshold: Fit | None = None
    """If it is surer of its training samples than of new ones, this quicker fit sets its threshold on inner folds."""
    version: str = "1"
    """Raise it whenever its fitted arrays or its scores would change. Projects retrain those of any other version."""


CLASSIFIERS = {
    "logistic": Classifier(
        tr_noop("Logistic"), fit_logistic_regression, "#E69F00", tr_noop("Logistic regression on all the indicators.")
    ),
    "trees": Classifier(
        tr_noop("Trees"),
        fit_trees,
        "#0077BB",
        tr_noop("Gradient-boosted decision trees (LightGBM)."),
        cost=2,
        fit_for_threshold=partial(fit_trees, trees=50),
        version="2",
    ),
    "welm": Classifier(
        tr_noop("WELM"),
        fit_weighted_elm,
        "#7766CC",
        tr_noop("An extreme learning machine with weighted classes."),
        cost=2,
    ),
    "bpnn": Classifier(
        tr_noop("BPNN"),
        partial(fit_bpnn, genetic=False),
        "#44AA99",
        tr_noop("Principal components into a neural network trained by Levenberg-Marquardt from random weights."),
        cost=3,
        uses_components=True,
        version="3",
    ),
    "ga-bpnn": Classifier(
        tr_noop("GA-BPNN"),
        partial(fit_bpnn, genetic=True),
        "#D55E00",
        tr_noop("Principal components into a neural network that starts from the best weights of a genetic search."),
        cost=8,
        uses_components=True,
        version="3",
    ),
}


@dataclass(frozen=True, eq=False)
class FittedClassifier:
    core: NetClassifier | TreeClassifier
    threshold: float

    def scores(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The score of the trials' mean, and each trial's own.

        A raw score s becomes s(1 − τ) / (s(1 − τ) + (1 − s)τ), which moves the threshold τ to 0.5.
        """
        trials = np.hstack([self.core.trial_scores(rows) for rows in np.array_split(x, len(x) // _ROWS_AT_ONCE + 1)])
        raw = np.vstack([trials.mean(axis=0), trials])
        odds_for, odds_against = raw * (1 - self.threshold), (1 - raw) * self.threshold
        shifted = odds_for / (odds_for + odds_against)
        return shifted[0], shifted[1:]


class BpnnChoices(NamedTuple):
    """What inner folds decide. It is the same with and without the genetic search."""

    cut: bool
    threshold: float


def choose_for_bpnns(data: Training, seed: int, progress: Progress) -> BpnnChoices:
    if data.recipe == "paper":
        return BpnnChoices(cut=True, threshold=0.5)
    tried, scores, _ = decide_cut(data, seed, progress)
    if not _every_fold_learns_both_classes(tried, tried.folds(seed)):
        return BpnnChoices(tried.cut, 0.5)
    return BpnnChoices(tried.cut, best_threshold(scores, tried.positive))


def fit_classifier(
    name: str, data: Training, settings: ModelSettings, progress: Progress, choices: BpnnChoices | None = None
) -> FittedClassifier:
    """`choices` are those for these data, if they have already been made."""
    model = CLASSIFIERS[name]
    threshold = 0.5
    if model.uses_components:
        cut, threshold = choices or choose_for_bpnns(data, settings.seed, part_of(progress, 0, 2))
        data = data._replace(cut=cut)
    elif model.fit_for_threshold and data.recipe != "paper":
        threshold = _held_out_threshold(model.fit_for_threshold, data, settings, part_of(progress, 0, 2))
    return FittedClassifier(model.fit(data, settings, part_of(progress, 1, 2)), threshold)


def _every_fold_learns_both_classes(data: Training, folds: np.ndarray) -> bool:
    return all(0 < data.positive[folds != fold].mean() < 1 for fold in np.unique(folds))


def _held_out_threshold(fit: Fit, data: Training, settings: ModelSettings, progress: Progress) -> float:
    """The score that best separates the classes at stations that a model has not seen."""
    data = data.at_most(_THRESHOLD_ROWS)
    folds, scores = data.folds(settings.seed), np.zeros(len(data.x))
    if not _every_fold_learns_both_classes(data, folds):
        return 0.5
    for fold in np.unique(folds):
        fitted = fit(data.rows(folds != fold), settings, part_of(progress, fold, data.inner_folds))
        scores[folds == fold] = fitted.trial_scores(data.x[folds == fold]).mean(axis=0)
    return best_threshold(scores, data.positive)


def best_threshold(scores: np.ndarray, positive: np.ndarray) -> float:
    """The τ with the highest balanced accuracy − 0.02·|τ − 0.5|.

    A call counts as g((score − τ) / 0.05), with g the sigmoid, so that a few samples near τ cannot decide it.
    """
    called = sigmoid_of_minus((_THRESHOLDS[:, None] - scores) / 0.05)
    signed_weights = class_weights(positive) * np.where(positive, 1, -1)
    above_chance = called @ signed_weights / len(scores)
    return float(_THRESHOLDS[(above_chance - 0.02 * np.abs(_THRESHOLDS - 0.5)).argmax()])
