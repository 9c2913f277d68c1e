"""Choosing a cheaper programme, and what is said in the months and years after it."""

import numpy as np
import pandas as pd

import wqdesk
from tests.rivers import data_of, river, saved
from wqdesk.analyses.trends.analysis import judge_trends
from wqdesk.analyses.trends.results import TrendSettings
from wqdesk.analyses.trends.series_chart import series_view
from wqdesk.main import main

AMMONIA = "Ammonia (mg/L)"


def network(seed=0, stations=4, periods=96):
    table = river(seed, stations, periods, gaps=0)
    return table.rename(columns={table.columns[-1]: AMMONIA})


def turned_after_a_cut():
    """Ten steady years, then five of a fall. The last two have only July to October."""
    dates = pd.date_range("2005-01-15", periods=180, freq="30.44D").normalize()
    fall = 0.3 * np.abs(np.arange(180) - 120).clip(0, 60) / 12
    noise = np.random.default_rng(0).normal(0, 0.1, 180)
    table = pd.DataFrame({"station": "Weir", "date": dates, AMMONIA: np.exp(noise - fall).round(3)})
    return table[(dates.year < 2018) | dates.month.isin([7, 8, 9, 10])]


def test_a_station_with_a_limit_keeps_a_sample_where_the_budget_allows():
    table = network(stations=8)
    table = table[table["date"].dt.month.isin([3, 9])]
    found = wqdesk.read(table).programme(budget=0.7, limit={"Ammonia": 6})
    assert found.options.set_index("option").loc[found.recommended, "closed"] == []


def test_a_recent_trend_names_the_months_that_are_still_sampled():
    record = wqdesk.read(turned_after_a_cut())
    assert "sampled only in Jul to Oct" in " ".join(record.trend().answer)
    both = pd.concat([turned_after_a_cut().assign(station=name) for name in ("Weir", "Ford")])
    assert "in the last 5 years; Jul to Oct only" in " ".join(wqdesk.read(both).trend().answer)


def test_a_chart_draws_the_recent_trend_that_its_title_names(tmp_path):
    view = series_view(judge_trends(data_of(turned_after_a_cut(), tmp_path), TrendSettings()), 0)
    line, measured = view["recent"].values, view["measured"].values
    assert "in the last 5 years" in view.charts[0].title
    assert np.isnan(line[:115]).all()
    assert np.abs(np.log(line / measured)[-30:]).max() < 0.4


def test_a_calendar_does_not_judge_the_month_before_it_was_adopted():
    table = network()
    for station in "S1", "S2":
        short = table[(table["date"] < table["date"].max()) | (table["station"] == station)]
        adopted = wqdesk.read(short).programme(budget=0.75, option="rotation").adopt()
        assert not any("planned for" in line for line in adopted.check().answer)


def test_only_stations_with_an_estimate_are_named_as_having_one():
    table = network(periods=97)
    is_new = table["date"] == table["date"].max()
    adopted = wqdesk.read(table[~is_new]).programme(budget=0.5, option="rotation").adopt()
    found = adopted.check(table[is_new & (table["station"] != "S3")])
    assert any(line.startswith("2 estimates for S3 (") for line in found.answer)


def test_an_earlier_event_alone_is_not_said_to_be_another():
    table = network(stations=6, periods=98)
    months = table["date"].unique()
    table.loc[table["date"] == months[-2], AMMONIA] *= 4
    adopted = wqdesk.read(table[table["date"] < months[-2]]).programme(budget=0.5, option="rotation").adopt()
    said = " ".join(adopted.check(table[table["date"] >= months[-2]]).river.estimate().answer)
    assert "Events were measured earlier at" in said


def test_replacing_an_adopted_plan_is_told(tmp_path, capsys):
    path, project = str(saved(network(), tmp_path / "river.csv")), str(tmp_path / "river.wqdesk")
    main(["programme", path, "--save", project])
    assert "replaces" not in capsys.readouterr().err
    main(["plan", project, "--close", "S2", "--models", "linear", "--save", project])
    assert "This replaces the plan that is adopted now." in capsys.readouterr().err


def test_an_expected_error_under_todays_is_explained():
    table = network(stations=6)
    table = table[(table["date"].dt.year < 2005) | table["date"].dt.month.isin([1, 2, 3, 4])]
    found = wqdesk.read(table).programme(budget=0.8)
    assert found.options["expected_error"].idxmin() > 0
    assert any("against sampling every month" in note for note in found.json["notes"])


def test_a_stray_analysis_does_not_blank_every_smallest_trend():
    table = network()
    is_stray = (table["date"] == "2006-04-01") & (table["station"] == "S1")
    is_missed = (table["date"] == "2006-05-01") & (table["station"] == "S1")
    table = table.assign(**{"Zinc (mg/L)": np.where(is_stray, 0.1, np.nan)})
    table = table[(table["date"].dt.month.isin([2, 5, 8, 11]) & ~is_missed) | is_stray]
    options = wqdesk.read(table).programme(budget=0.75).options.set_index("option")
    assert options.loc[["today", "rotation"], "unsampled_series"].tolist() == [0, 0]
