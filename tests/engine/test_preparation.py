"""Scaling, gaps, principal components and logistic regression against scikit-learn and paper B's table."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from tests.rivers import REAL_DATA, needs_real_data
from wqdesk.engine.preparation.asinh_scale import AsinhScale, asinh
from wqdesk.engine.preparation.gaps import fill_gaps
from wqdesk.engine.preparation.indicators import Scaling
from wqdesk.engine.preparation.pca import components_kept, components_of, principal_components
from wqdesk.engine.regression.logistic import fit_logistic
from wqdesk.engine.statistics.confusion import Confusion, area_under_roc


def test_gaps_are_filled_by_the_conditional_mean(rng):
    correlation = np.corrcoef(rng.standard_normal((5, 40)).cumsum(axis=0))
    row = np.array([0.5, np.nan, -1.0, np.nan, 2.0])
    filled, variance = fill_gaps(row[None], correlation)
    gain = correlation[1::2, ::2] @ np.linalg.inv(correlation[::2, ::2])
    assert filled[0, 1::2] == pytest.approx(gain @ row[::2])
    assert variance[0, 1::2] == pytest.approx(np.diag(correlation[1::2, 1::2] - gain @ correlation[::2, 1::2]))


def test_pca_logistic_regression_and_calls_agree_with_scikit_learn(rng):
    x = scale(rng.standard_normal((200, 6)) @ rng.standard_normal((6, 6)))
    components, peer = principal_components(x), PCA().fit(x)
    assert components.eigenvalues / 6 == pytest.approx(peer.explained_variance_ratio_)
    assert pytest.approx(peer.components_) == components.vectors.T
    truth, w = x[:, 0] + rng.standard_normal(200) > 0.5, rng.uniform(0.5, 2, 200)
    fitted = LogisticRegression(tol=1e-10, solver="newton-cholesky").fit(x, truth, w)
    assert fit_logistic(x, truth, w) == pytest.approx([*fitted.coef_[0], *fitted.intercept_], abs=1e-5)
    scores = x[:, 0].round(1)
    assert area_under_roc(truth, scores) == pytest.approx(metrics.roc_auc_score(truth, scores))
    assert Confusion.of(truth, scores > 0).balanced_accuracy == pytest.approx(
        metrics.balanced_accuracy_score(truth, scores > 0)
    )


@needs_real_data
def test_pca_gives_paper_bs_table_1():
    rows = [
        line.strip("| \n").split(" | ")
        for line in (REAL_DATA.parent / "papers" / "pca-ga-bpnn.txt").read_text("utf-8").splitlines()
    ]
    matrix = np.array([row[1:] for row in rows if len(row) == 24], float)
    printed = np.array([row[1] for row in rows if len(row) == 4 and row[0].isdigit()], float)
    eigenvalues = components_of((matrix + matrix.T) / 2).eigenvalues
    assert eigenvalues == pytest.approx(printed, abs=0.06)
    assert (components_kept(printed), components_kept(eigenvalues)) == (15, 14)


def test_the_asinh_scale_is_logarithmic_for_large_values_and_can_be_undone(rng):
    values = np.append(rng.lognormal(0, 1, 200), [0.0, -0.3])[:, None]
    learned, z = AsinhScale.learn_and_apply(values, knee_share=0.9)
    assert (z.mean(), z.std()) == pytest.approx((0, 1), abs=1e-6)
    assert learned.apply(values) == pytest.approx(z)
    assert np.diff(learned.apply(np.array([1e3, 1e4]))) * learned.deviation == pytest.approx(np.log(10), rel=1e-4)
    assert learned.undo(z) == pytest.approx(values)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_asinh_agrees_with_numpys(dtype):
    values = np.outer([0, 1e-9, 0.02, 1, 40, 1e9, 1e25, np.inf, np.nan], [1, -1]).astype(dtype)
    expected = pytest.approx(np.arcsinh(values / 2), nan_ok=True, abs=10 * float(np.finfo(dtype).eps), rel=1e-6)
    assert asinh(values, np.full(2, 2, dtype)) == expected


def test_only_skewed_indicators_are_transformed(rng):
    x = np.column_stack([rng.normal(7, 1, 300), rng.lognormal(0, 2, 300), np.full(300, 4.0)])
    z = Scaling.learn(x, straighten=True).apply(x)
    assert z[:, 0] == pytest.approx(scale(x[:, 0]))
    assert z[:, 1] == pytest.approx(scale(np.arcsinh(x[:, 1] / np.quantile(x[:, 1], 0.1))))
    assert not z[:, 2].any()
