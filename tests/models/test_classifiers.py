"""Each classifier against an independent answer, or a floor, on simulated samples."""

from functools import cache
from unittest.mock import patch

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import balanced_accuracy_score
from sklearn.utils.class_weight import compute_sample_weight

from wqdesk.engine.neural import bpnn
from wqdesk.models.classifier import backpropagation
from wqdesk.models.classifier.contract import Training
from wqdesk.models.classifier.registry import CLASSIFIERS, FittedClassifier, best_threshold, fit_classifier
from wqdesk.models.settings import ModelSettings
from wqdesk.runtime.progress import no_progress

BRIEF = ModelSettings(trials=2, generations=30)


def samples(seed, count=600):
    """Polluted where either of two skewed indicators is over its limit. Three more say nothing."""
    x = np.random.default_rng(seed).lognormal(0, 1.5, (count, 5))
    return x, (x[:, 0] > 8) | (x[:, 1] > 10)


def training(x, positive):
    return Training(x, positive, np.arange(len(x)) // 20)


@cache
def fitted(name):
    return fit_classifier(name, training(*samples(0)), BRIEF, no_progress)


@pytest.mark.parametrize(
    ("name", "floor"), [("logistic", 0.8), ("welm", 0.9), ("trees", 0.97), ("bpnn", 0.97), ("ga-bpnn", 0.97)]
)
def test_a_rule_of_two_limits_is_learned(name, floor):
    x, positive = samples(1, 3000)
    assert balanced_accuracy_score(positive, fitted(name).scores(x)[0] > 0.5) > floor


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_rare_class_weighs_as_much_as_the_common_one(name):
    rng = np.random.default_rng(0)
    positive = rng.random(3000) < 0.1
    x = rng.standard_normal((3000, 2)) + np.outer(positive, [1, 0])
    scores = CLASSIFIERS[name].fit(training(x, positive), BRIEF, no_progress).trial_scores(x).mean(axis=0)
    assert np.mean(scores[positive] > 0.5) > 0.55


def test_logistic_agrees_with_scikit_learn():
    x, positive = samples(0)
    z = fitted("logistic").core.scaling.apply(x)
    peer = LogisticRegression(class_weight="balanced", tol=1e-10, solver="newton-cholesky").fit(z, positive)
    assert fitted("logistic").scores(x)[0] == pytest.approx(peer.predict_proba(z)[:, 1], abs=1e-6)


def test_welm_is_weighted_ridge_regression_on_its_hidden_layer():
    x, positive = samples(0)
    core = CLASSIFIERS["welm"].fit(training(x, positive), ModelSettings(trials=1), no_progress)
    layer = core.nets[0][0]
    h = expit(core.scaling.apply(x) @ layer[:-1] + layer[-1])
    peer = Ridge(1 / core.chosen.values["c"], fit_intercept=False)
    peer.fit(h, np.where(positive, 1, -1), compute_sample_weight("balanced", positive))
    assert core.trial_scores(x)[0] == pytest.approx(expit(2 * peer.predict(h)), abs=1e-4)


def test_ga_bpnn_starts_from_the_genetic_searchs_best():
    with patch.object(backpropagation, "levenberg_marquardt", side_effect=backpropagation.levenberg_marquardt) as train:
        core = CLASSIFIERS["ga-bpnn"].fit(training(*samples(0, 200)), BRIEF, no_progress)
    architecture, starts, data = train.call_args.args
    errors = bpnn.squared_error(bpnn.forward(architecture, starts, data.x)[1], data) / data.w.sum()
    assert errors.mean() == pytest.approx(core.generations[-1], rel=1e-3)
    assert core.generations[-1] < core.generations[0] / 2


def test_the_cut_is_not_made_where_it_would_discard_the_deciding_indicator():
    rng = np.random.default_rng(0)
    x = rng.standard_normal((400, 1)) + 0.2 * rng.standard_normal((400, 6))
    assert not backpropagation.decide_cut(training(x, x[:, 0] > x[:, 1]), 0, no_progress).data.cut


def test_the_threshold_lies_between_the_classes_and_is_moved_to_a_half():
    positive = np.arange(100) < 20
    assert best_threshold(np.where(positive, 0.4, 0.1), positive) == pytest.approx(0.25)
    x, core = samples(1)[0], fitted("logistic").core
    assert ((FittedClassifier(core, 0.25).scores(x)[0] > 0.5) == (core.trial_scores(x)[0] > 0.25)).all()
