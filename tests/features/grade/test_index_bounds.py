"""A failed result that is censored only bounds the CCME index."""

import pandas as pd
import pytest

import wqdesk
from wqdesk.data.grading.grades import StationIndex
from wqdesk.features.grade.period_views import band_words


def graded(first):
    dates = pd.date_range("2020-01-01", periods=12, freq="MS")
    columns = {"BOD5 (mg/L)": [first, *[2] * 11], "COD (mg/L)": 5, "Fluoride (mg/L)": 0.2, "pH": 7.1}
    return wqdesk.read(pd.DataFrame({"station": "A", "date": dates} | columns)).grade(standard="gb3838", ccme=True)


def test_a_result_over_its_range_gives_the_most_and_the_least_index():
    exact, bounded = graded(8), graded(">8")
    (known,), (open_ended,) = exact.json["ccme"], bounded.json["ccme"]
    assert known["at_least"] is None
    assert open_ended["index"] == known["index"]
    assert open_ended["at_least"] == pytest.approx(100 - (25**2 + (100 / 48) ** 2 + 100**2) ** 0.5 / 1.732)
    for found, band in ((known, "good"), (open_ended, "good or worse")):
        assert band_words(StationIndex(**{key: value for key, value in found.items() if key != "band"})) == band
