"""Floors for accuracy and for the intervals, on the four real rivers."""

from functools import cache

import numpy as np
import pytest

from tests.models.panels import BRIEF
from tests.models.real_rivers import RIVERS, river_studies, tails
from tests.rivers import needs_real_data
from wqdesk.engine.statistics.scores import rmse
from wqdesk.models.virtual_station.registry import MODELS

pytestmark = needs_real_data
WORST_SCORES = {
    "blend": 0.85, "elm": 1.0, "welm": 1.0, "elm-dae": 1.0, "elm-cdae": 1.0, "bpnn": 1.0, "ga-bpnn": 1.0,
    "kriging-anomaly": 1.1, "move1": 1.22, "kriging": 1.45, "idw": 1.52, "seasonal-mean": 1.52, "nearest": 1.58,
}  # fmt: skip


@cache
def errors(river, model):
    return np.array(
        [
            rmse(study.predict_from(model, study.target, rows, BRIEF) - observed)
            for study, rows, observed in river_studies(river)
        ]
    )


@pytest.mark.parametrize("model", WORST_SCORES)
def test_the_error_beside_least_squares_stays_as_low_as_published(model):
    rivers = [river for river in RIVERS if river != "lam-tsuen" or not MODELS[model].needs_river_network]
    ratios = np.concatenate([errors(river, model) / errors(river, "linear") for river in rivers])
    assert len(ratios) >= 94
    assert np.exp(np.log(ratios).mean()) <= WORST_SCORES[model]


def test_the_blends_intervals_hold_nine_in_ten_and_their_tails_are_even():
    table = tails([study for river in RIVERS for study in river_studies(river)])
    assert 0.87 <= 1 - table["below"].mean() - table["above"].mean() <= 0.93
    nutrients = table["parameter"].isin(["nitrate", "nitrogen", "phosphorus", "bod"])
    for skewed in (table[table["skewed"]], table[nutrients]):
        smaller, larger = sorted(skewed[["below", "above"]].mean())
        assert len(skewed) > 40
        assert larger <= min(0.07, 2 * smaller)
        assert skewed["zero"].mean() < 0.01
