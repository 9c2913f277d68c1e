"""The recommended classifier, trained on every labelled sample, with its scores turned into probabilities."""

from dataclasses import dataclass

import numpy as np

from wqdesk.data.parameters import Parameter
from wqdesk.engine.regression.logistic import fit_logistic
from wqdesk.engine.statistics.confusion import Confusion, log_odds
from wqdesk.models.classifier.registry import CLASSIFIERS, FittedClassifier
from wqdesk.project.cache import Cache

QUANTILES = (np.arange(20) + 0.5) / 20


@dataclass(frozen=True, eq=False)
class TrainedClassifier:
    model: str
    fitted: Cache
    inputs: tuple[Parameter, ...]
    ranges: np.ndarray
    """The lowest and highest training value of each input."""
    quantiles: np.ndarray
    """Values spread evenly through the training samples × inputs: what a missing input might have been."""
    slope: float
    intercept: float
    held_out_scores: np.ndarray
    held_out_truth: np.ndarray

    def current(self) -> FittedClassifier | None:
        """The fitted classifier, or None if another version of the model trained it."""
        return self.fitted.get(CLASSIFIERS[self.model].version, FittedClassifier)

    def probability(self, scores: np.ndarray) -> np.ndarray:
        """The chance of pollution, by Platt scaling: p = 1 / (1 + exp(−slope·logit(score) − intercept))."""
        return 1 / (1 + np.exp(np.minimum(-self.slope * log_odds(scores, 1e-9) - self.intercept, 700)))

    @property
    def usual_threshold(self) -> float:
        """The probability at which the comparison made its calls, weighing the two classes equally."""
        return float(self.probability(np.array([0.5]))[0])

    def alarms_at(self, threshold: float) -> Confusion:
        """What this threshold would have done with the held-out samples."""
        return Confusion.of(self.held_out_truth, self.probability(self.held_out_scores) > threshold)


def calibrated(
    model: str,
    fitted: FittedClassifier,
    inputs: tuple[Parameter, ...],
    x: np.ndarray,
    scores: np.ndarray,
    truth: np.ndarray,
    prevalence: float,
) -> TrainedClassifier:
    """The classifier with Platt scaling, which turns the scores of weighted classes into real probabilities."""
    weights = np.where(truth, prevalence / truth.mean(), (1 - prevalence) / (1 - truth.mean()))
    slope, intercept = fit_logistic(log_odds(scores, 1e-9)[:, None], truth, weights)
    return TrainedClassifier(
        model,
        Cache(CLASSIFIERS[model].version, fitted),
        inputs,
        np.array([np.nanmin(x, axis=0), np.nanmax(x, axis=0)]),
        np.nanquantile(x, QUANTILES, axis=0),
        max(float(slope), 1e-3),
        float(intercept),
        scores,
        truth,
    )
