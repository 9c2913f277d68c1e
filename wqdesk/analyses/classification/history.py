"""The classifier with each station's latest known results, judged on later dates beside “the same as last time”.

The chance is a logistic regression on the classifier's log-odds for the sample, and on the station's past: its last
label, its recent share of polluted samples, and the log-odds of its last sample, so that a change in them counts.
"""

from dataclasses import dataclass
from datetime import datetime

import numpy as np
import pandas as pd

from wqdesk.analyses.classification import LEAST_PER_CLASS
from wqdesk.data.panel import TRAINING_SHARE
from wqdesk.engine.regression.logistic import fit_logistic
from wqdesk.engine.statistics.confusion import Confusion, log_odds
from wqdesk.models.classifier.contract import Training
from wqdesk.models.classifier.registry import CLASSIFIERS, choose_for_bpnns, fit_classifier
from wqdesk.models.settings import ModelSettings
from wqdesk.runtime.progress import Progress, part_of

_PAST = ["polluted", "share", "log_odds"]
_HALF_LIFE = 3
"""Samples, in the recent share."""
_REACH = 3
"""A result counts as a station's latest for this many of the usual gaps between samples."""
"""Of the earlier samples with a past, and of the later ones."""
_SUREST = 0.002
_RIDGE = 0.3


@dataclass(frozen=True, eq=False)
class StationHistory:
    since: datetime
    """The first of the later dates. Nothing from then on was learned from before it was judged."""
    with_history: Confusion
    alone: Confusion
    as_last_time: Confusion
    """All three are of the same later samples."""
    coefficients: np.ndarray
    """Fitted on every date."""
    reach: float
    """In seconds."""
    latest: pd.DataFrame
    """A row for each station: station, time, and its past."""

    @property
    def helps(self) -> bool:
        """Whether it beat the classifier alone. Only then is it used on new samples."""
        return self.with_history.balanced_accuracy > self.alone.balanced_accuracy

    def past_of(self, samples: pd.DataFrame) -> np.ndarray:
        """A row for each sample, its station's last label first. NaN where that is not earlier, or is too old."""
        return _past_of(samples, self.latest, self.reach)

    def probability(self, scores: np.ndarray, past: np.ndarray) -> np.ndarray:
        return _probability(self.coefficients, np.column_stack([log_odds(scores, _SUREST), past]))


def judge_history(
    model: str, training: Training, samples: pd.DataFrame, settings: ModelSettings, progress: Progress
) -> StationHistory | None:
    """The model with history, learned on the earlier 70% of the samples. None where too few follow another."""
    times, positive = samples["time"].to_numpy("M8[s]"), training.positive
    since = np.sort(times)[int(TRAINING_SHARE * len(times))]
    gaps = _keys(samples).drop_duplicates().sort_values("time").groupby("station")["time"].diff().dropna()
    if gaps.empty:
        return None
    earlier, reach = times < since, _REACH * gaps.median().total_seconds()
    has_past = ~np.isnan(_past_of(samples, _after_each(samples, positive, positive), reach)[:, 0])
    learned, judged = has_past & earlier, has_past & ~earlier
    if min((rows & side).sum() for rows in (learned, judged) for side in (positive, ~positive)) < LEAST_PER_CLASS:
        return None
    scores = _unseen_scores(model, training, earlier, settings, progress)
    if scores is None:
        return None
    known = _after_each(samples, positive, scores)
    x = np.column_stack([log_odds(scores, _SUREST), _past_of(samples, known, reach)])

    def fitted(rows: np.ndarray) -> np.ndarray:
        return fit_logistic(x[rows], positive[rows], np.ones(rows.sum()), _RIDGE)

    # A call above the share of polluted samples weighs the two classes equally.
    calls = _probability(fitted(learned), x[judged]) > positive[earlier].mean(), scores[judged] > 0.5, x[judged, 1] > 0
    with_history, alone, as_last_time = (Confusion.of(positive[judged], called) for called in calls)
    latest = known.drop_duplicates("station", keep="last").reset_index(drop=True).astype({"station": "category"})
    return StationHistory(since.item(), with_history, alone, as_last_time, fitted(has_past), reach, latest)


def _unseen_scores(
    model: str, training: Training, earlier: np.ndarray, settings: ModelSettings, progress: Progress
) -> np.ndarray | None:
    """Each sample's score by a fit to earlier samples other than its own. None if a fit would lack a class."""
    folds = np.full(len(earlier), -1)
    folds[earlier] = training.rows(earlier).folds(settings.seed)
    names = np.unique(folds)
    if not all(0 < training.positive[earlier & (folds != fold)].mean() < 1 for fold in names):
        return None
    choices, scores = None, np.zeros(len(earlier))
    if CLASSIFIERS[model].uses_components:
        choices = choose_for_bpnns(training.rows(earlier), settings.seed, lambda done: progress(0.0))
    for index, fold in enumerate(names):
        own, step = settings if fold < 0 else settings.for_validation(), part_of(progress, index, len(names))
        fit = fit_classifier(model, training.rows(earlier & (folds != fold)), own, step, choices)
        scores[folds == fold] = fit.scores(training.x[folds == fold])[0]
    return scores


def _keys(samples: pd.DataFrame) -> pd.DataFrame:
    stations = pd.array(samples["station"].to_numpy(object), "str")
    return pd.DataFrame({"station": stations, "time": samples["time"].to_numpy("M8[s]")})


def _after_each(samples: pd.DataFrame, positive: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    """What is known of its station once each sample has its label, in time order."""
    known = _keys(samples).assign(polluted=positive.astype(float), log_odds=log_odds(scores, _SUREST))
    known = known.sort_values("time", kind="stable")
    return known.assign(share=known.groupby("station")["polluted"].ewm(halflife=_HALF_LIFE).mean().droplevel(0))


def _past_of(samples: pd.DataFrame, known: pd.DataFrame, reach: float) -> np.ndarray:
    wanted = _keys(samples).dropna().sort_values("time", kind="stable")  # a typed sample has no time
    tolerance = np.timedelta64(int(reach), "s").item()
    known = _keys(known).assign(**{name: known[name].to_numpy() for name in _PAST})
    found = pd.merge_asof(wanted, known, on="time", by="station", tolerance=tolerance, allow_exact_matches=False)
    return np.asarray(found[_PAST].set_axis(wanted.index).reindex(range(len(samples))), float)


def _probability(coefficients: np.ndarray, x: np.ndarray) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-x @ coefficients[:-1] - coefficients[-1])))
