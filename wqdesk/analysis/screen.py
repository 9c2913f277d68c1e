"""Early warning: a trained classifier applied to new samples."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from msgspec import Struct

from wqdesk.data.parameters import Parameter
from wqdesk.data.units import converter
from wqdesk.data.visits import Visits
from wqdesk.engine.neural.layers import sigmoid_of_minus
from wqdesk.engine.regression.logistic import fit_logistic
from wqdesk.engine.statistics.confusion import Confusion
from wqdesk.errors import InputError
from wqdesk.language import listed
from wqdesk.models.classifier.registry import FittedClassifier
from wqdesk.runtime.workers import pin_blas


@dataclass(frozen=True, eq=False)
class TrainedClassifier:
    model: str
    fitted: FittedClassifier
    inputs: tuple[Parameter, ...]
    ranges: np.ndarray
    slope: float
    intercept: float
    """With the slope, turns a score's log-odds into those of a probability."""
    held_out_scores: np.ndarray
    held_out_truth: np.ndarray

    def probability(self, scores: np.ndarray) -> np.ndarray:
        return sigmoid_of_minus(-self.slope * _log_odds(scores) - self.intercept)

    @property
    def usual_threshold(self) -> float:
        """The probability at which the comparison made its calls, weighing the two classes equally."""
        return float(self.probability(np.array([0.5]))[0])

    def alarms_at(self, threshold: float) -> Confusion:
        """What this threshold would have done with the held-out samples."""
        return Confusion.of(self.held_out_truth, self.probability(self.held_out_scores) > threshold)


class Screening(Struct, frozen=True, eq=False, tag="screening"):
    trained: TrainedClassifier
    source: str
    samples: pd.DataFrame
    """The likeliest to be polluted first."""
    probabilities: np.ndarray
    """NaN for a sample with none of the inputs."""
    missing: np.ndarray
    outside: np.ndarray
    """Samples × inputs, as is `missing`."""
    threshold: float


def _log_odds(scores: np.ndarray) -> np.ndarray:
    scores = np.clip(scores, 1e-9, 1 - 1e-9)
    return np.log(scores / (1 - scores))


def calibrated(
    model: str,
    fitted: FittedClassifier,
    inputs: tuple[Parameter, ...],
    x: np.ndarray,
    scores: np.ndarray,
    truth: np.ndarray,
    prevalence: float,
) -> TrainedClassifier:
    """Scores come from weighted classes. Platt scaling on the held-out ones makes them real-world probabilities."""
    weights = np.where(truth, prevalence / truth.mean(), (1 - prevalence) / (1 - truth.mean()))
    slope, intercept = fit_logistic(_log_odds(scores)[:, None], truth, weights)
    ranges = np.array([np.nanmin(x, axis=0), np.nanmax(x, axis=0)])
    return TrainedClassifier(model, fitted, inputs, ranges, max(float(slope), 1e-3), float(intercept), scores, truth)


def screen(trained: TrainedClassifier, visits: Visits, source: str, threshold: float | None = None) -> Screening:
    pin_blas()
    columns, lacking = [], []
    for wanted in trained.inputs:
        alike = [at for at, parameter in enumerate(visits.parameters) if parameter.same_as(wanted)]
        if alike:
            at = max(alike, key=lambda at: bool(visits.parameters[at].unit) == bool(wanted.unit))
            columns.append((converter(visits.parameters[at].unit, wanted.unit) or np.asarray)(visits.values[:, at]))
        else:
            lacking.append(wanted.title)
    if lacking:
        raise InputError(
            f"{source} has no {listed(lacking)}, which the classifier was trained on. "
            "Add what is lacking, or train a classifier without it."
        )
    x = np.column_stack(columns)
    probabilities = trained.probability(trained.fitted.scores(x)[0])
    probabilities[np.isnan(x).all(axis=1)] = np.nan
    order = np.argsort(-probabilities, kind="stable")
    x = x[order]
    return Screening(
        trained,
        source,
        visits.samples.iloc[order].reset_index(drop=True),
        probabilities[order],
        np.isnan(x),
        (x < trained.ranges[0]) | (x > trained.ranges[1]),
        trained.usual_threshold if threshold is None else threshold,
    )
