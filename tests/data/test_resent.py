"""A file that is sent again with its times, dates or stations put right."""

import numpy as np
import pandas as pd
import pytest

from tests.rivers import read, saved
from wqdesk.data.editing import exclusions, settlements
from wqdesk.presentation.conflicts import conflicts_view

NAMES = ["Chloride (mg/L)", "Sulphate (mg/L)", "Calcium (mg/L)", "Sodium (mg/L)"]


def month(seed=0, start="2020-01-06 10:00"):
    times = pd.date_range(start, periods=4, freq="7D")
    table = pd.DataFrame(
        [(station, time) for station in ("Weir", "Ford") for time in times], columns=["Station", "Date"]
    )
    table[NAMES] = np.random.default_rng(seed).normal(30, 4, (8, 4)).round(2)
    return table


@pytest.fixture
def joined(tmp_path):
    return lambda *tables: read(*(saved(table, tmp_path / f"{at}.csv") for at, table in enumerate(tables)))


def counts(data):
    return len(data.dataset.measurements.results), len(data.dataset.conflicts)


@pytest.mark.parametrize("start", ["2020-01-06", "2020-01-06 11:00"])
def test_visits_with_another_time_of_day_count_once_and_keep_their_edits(joined, start):
    again = month(start=start)
    again.loc[1, NAMES[0]] = 99
    data = joined(month(), again, again)
    assert counts(data) == (32, 1)
    assert counts(data.with_edits(exclusions(data.dataset.measurements, [0]))) == (31, 1)


@pytest.mark.parametrize("start", ["2020-01-06", "2020-01-06 15:00", "2020-02-03 10:00"])
def test_other_visits_stay_apart(joined, start):
    assert counts(joined(month(), month(1, start))) == (64, 0)


@pytest.mark.parametrize(
    ("column", "value", "shown"),
    [("Date", pd.Timestamp("2020-01-08 10:00"), "2020-01-08"), ("Station", "Mill", "Mill")],
)
def test_a_visit_with_another_date_or_station_is_a_conflict(joined, column, value, shown):
    again = month()
    again.loc[0, column] = value
    data = joined(month(), again, again)
    assert counts(data) == (32, 4)
    assert conflicts_view(data.dataset)["source"].text(0).endswith(shown)
    for use_later in True, False:
        settled = data.with_edits(settlements(data, data.dataset.conflicts.index, use_later))
        whole = settled.dataset.measurements
        assert counts(settled) == (32, 0)
        assert (whole.of_results("place") == 1).sum() == 4 * use_later
    assert counts(data.with_edits(exclusions(data.dataset.measurements, [0]))) == (31, 3)


def test_a_month_under_the_wrong_dates_does_not_displace_the_real_one(joined):
    start = "2020-02-03 10:00"
    assert counts(joined(month(), month(start=start), month(1, start))) == (64, 32)


def test_a_lone_visit_that_equals_an_earlier_one_is_kept(joined):
    later = month(1, "2020-02-03 10:00")
    later.loc[0, NAMES] = month().loc[3, NAMES]
    assert counts(joined(month(), later)) == (64, 0)
