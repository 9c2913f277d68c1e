"""A file that is sent again with its times, dates or stations put right."""

import numpy as np
import pandas as pd
import pytest

from tests.rivers import read, saved
from wqdesk.data.changes import Action
from wqdesk.data.editing import (
    confirmations,
    conversions,
    corrections,
    exclusions,
    settlements,
    with_corrections,
    with_edits_undone,
    without_last_file,
)
from wqdesk.data.suspects import CONFIRMED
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


def values_of(data):
    return sorted(data.dataset.measurements.results["value"])


@pytest.mark.parametrize(("column", "value"), [("Date", pd.Timestamp("2020-01-08 10:00")), ("Station", "Mill")])
def test_a_visits_edits_go_with_it_to_its_new_date_or_station(joined, column, value):
    again, last = month(), month()
    again.loc[0, column], last.loc[0, "Date"] = value, pd.Timestamp("2020-01-09 10:00")
    data = joined(month(), again, last)
    whole = data.dataset.measurements
    first, second, third, _ = whole.results.index[whole.results["sample"] == 0]
    made = *corrections(whole, [first], [55.5]), *conversions(whole, [second], "g/L"), *confirmations(whole, [third])
    edited = data.with_edits(made)
    moved = with_corrections(edited, 1)
    results = moved.dataset.measurements.results
    assert values_of(moved) == values_of(edited)
    assert (moved.dataset.measurements.of_results("place") == 2).sum() == 4
    assert results[CONFIRMED].sum() == 1
    assert (moved.dataset.changes["action"] == Action.CORRECTED).sum() == 1
    assert 55.5 not in values_of(with_edits_undone(moved, [0]))
    assert values_of(without_last_file(without_last_file(moved))) == values_of(edited)


def test_a_new_value_still_replaces_a_correction(joined):
    again = month()
    again.loc[0, NAMES[0]] = 99
    data = joined(month(), again)
    data = with_corrections(data.with_edits(corrections(data.dataset.measurements, [0], [55.5])), 1)
    assert values_of(data) == values_of(joined(again))


def with_replicates(*values):
    table = month()
    return pd.concat([table, *(table.iloc[:1, :2].assign(**{NAMES[0]: value}) for value in values)])


def test_a_replicate_beside_the_held_result_is_no_conflict(joined):
    assert counts(joined(month(), with_replicates(31.5))) == (33, 0)
    assert counts(joined(month(), with_replicates(31.5), with_replicates(31.5, 32.5), month())) == (34, 0)


@pytest.mark.parametrize("first", [(), (31.5,)])
def test_a_corrected_replicate_replaces_only_the_one_that_its_file_lacks(joined, first):
    data = joined(with_replicates(*first), with_replicates(31.5), with_replicates(32.5))
    assert conflicts_view(data.dataset)["held"].text(0) == "31.5"
    assert values_of(with_corrections(data, 1)) == values_of(joined(with_replicates(32.5)))


def test_a_moved_visits_replicate_keeps_its_correction(joined):
    again = with_replicates(31.5)
    again.loc[0, "Date"] = pd.Timestamp("2020-01-08 10:00")
    data = joined(with_replicates(31.5), again)
    whole = data.dataset.measurements
    edited = data.with_edits(corrections(whole, whole.results.index[whole.results["value"] == 31.5], [55.5]))
    assert values_of(with_corrections(edited, 1)) == values_of(edited)


def test_visits_that_come_again_with_a_depth_count_once_and_show_it(joined):
    first = month()
    first.loc[7, NAMES[1:]] = np.nan
    data = joined(first, first.assign(**{"Depth (m)": 0.2}))
    view = conflicts_view(data.dataset)
    assert counts(data) == (29, 29)
    assert view["source"].text(0).endswith("0.2 m")
    assert view["held_source"].text(0).endswith("no depth")
    assert counts(with_corrections(data, 1)) == (29, 0)


@pytest.mark.parametrize(("changed", "expected"), [(1, (40, 5)), (2, (45, 0))])
def test_a_visit_with_a_new_date_and_a_corrected_value_is_a_conflict(joined, changed, expected):
    first = month().assign(**{"Potassium (mg/L)": np.arange(8) + 2.5})
    again = first.copy()
    again.loc[0, "Date"] = pd.Timestamp("2020-01-08 10:00")
    again.loc[0, NAMES[:changed]] = 33.3
    data = joined(first, again, again)
    assert counts(data) == expected
    assert changed > 1 or values_of(with_corrections(data, 1)) == values_of(joined(again))
