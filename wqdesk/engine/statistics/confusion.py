"""Scoring yes-or-no calls (paper B, Eqs. 3 and 4)."""

import math
from typing import NamedTuple

import numpy as np


class Confusion(NamedTuple):
    caught: int
    missed: int
    false_alarms: int
    cleared: int

    @classmethod
    def of(cls, truth: np.ndarray, called: np.ndarray) -> "Confusion":
        truth, called = np.asarray(truth, bool), np.asarray(called, bool)
        return cls(
            caught=int(np.sum(truth & called)),
            missed=int(np.sum(truth & ~called)),
            false_alarms=int(np.sum(~truth & called)),
            cleared=int(np.sum(~truth & ~called)),
        )

    @property
    def polluted_accuracy(self) -> float:
        return _share(self.caught, self.missed)

    @property
    def clean_accuracy(self) -> float:
        return _share(self.cleared, self.false_alarms)

    @property
    def accuracy(self) -> float:
        return _share(self.caught + self.cleared, self.missed + self.false_alarms)

    @property
    def balanced_accuracy(self) -> float:
        return (self.polluted_accuracy + self.clean_accuracy) / 2

    def precision(self, prevalence: float) -> float:
        """The share of alarms that are true, where the share p of all samples is polluted.

        By Bayes' rule it is p·sensitivity / (p·sensitivity + (1 − p)·(1 − specificity)).
        """
        return _share(prevalence * self.polluted_accuracy, (1 - prevalence) * (1 - self.clean_accuracy))


def _share(part: float, rest: float) -> float:
    return part / (part + rest) if part + rest else math.nan


def roc_curve(truth: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The false-alarm rate and the share caught, at every threshold."""
    order = np.argsort(-scores, kind="stable")
    last_of_tie = np.append(np.diff(scores[order]) != 0, True)
    caught = np.append(0, np.cumsum(truth[order])[last_of_tie])
    false_alarms = np.append(0, np.cumsum(~truth[order])[last_of_tie])
    return false_alarms / max(false_alarms[-1], 1), caught / max(caught[-1], 1)


def area_under_roc(truth: np.ndarray, scores: np.ndarray) -> float:
    false_alarms, caught = roc_curve(truth, scores)
    return float(np.trapezoid(caught, false_alarms))


def log_odds(scores: np.ndarray, surest: float) -> np.ndarray:
    """ln(p / (1 − p)), with p kept at least `surest` from 0 and 1."""
    scores = np.clip(scores, surest, 1 - surest)
    return np.log(scores / (1 - scores))
