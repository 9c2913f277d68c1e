"""Choosing reference stations."""

import numpy as np

from tests.rivers import REAL_DATA, needs_real_data
from wqdesk.engine.statistics.correlation import pearson
from wqdesk.models.virtual_station.references import best_correlated, choose_references, wanted_in_common


@needs_real_data
def test_the_top_three_rule_gives_paper_as_references():
    rows = [
        line.split("\t")
        for line in (REAL_DATA.parent / "papers" / "virtual-station-deep-elm.txt").read_text("utf-8").splitlines()
    ]
    temperature, conductivity = np.array([row[1:] for row in rows if len(row) == 9 and row[0]], float).reshape(2, 8, 8)
    expected = [(temperature, 1, {2, 3, 4}), (temperature, 7, {3, 4, 8}), (conductivity, 1, {2, 3, 4})]
    for table, station, references in [*expected, (conductivity, 3, {1, 2, 4}), (conductivity, 5, {1, 4, 8})]:
        others = np.where(np.arange(8) == station - 1, np.nan, table[station - 1])
        assert {index + 1 for index in best_correlated(others)[:3]} == references


def test_a_station_that_barely_overlaps_is_passed_over():
    rng = np.random.default_rng(0)
    history = rng.standard_normal(100)
    values = history[:, None] + rng.standard_normal((100, 5)) * [0.01, 0.3, 0.6, 1.0, 3.0]
    values[20:, 0] = np.nan
    assert choose_references(
        values, history, pearson(history[:, None], values)[0][0], wanted_in_common(len(history), 18)
    ) == [1, 2, 3]
