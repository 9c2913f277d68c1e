import numpy as np
import pandas as pd
import pytest

from tests.engine import trend_records as records
from tests.features.loads.records import flow_table, sample_table
from tests.rivers import REAL_DATA, data_of, needs_real_data, saved, stem
from wqdesk.analyses.trends.analysis import judge_trends
from wqdesk.analyses.trends.results import TrendSettings
from wqdesk.features.trend.views import trend_section

YEARS = 12
TIME = np.arange(12 * YEARS) / 12


def station_table(station="S1", **columns):
    length = len(next(iter(columns.values())))
    return pd.DataFrame({"station": station, "date": records.mid_months(YEARS)[:length], **columns})


def noisy(seed, slope=0.0):
    return (8 * np.exp(slope * TIME + 0.05 * np.random.default_rng(seed).standard_normal(len(TIME)))).round(3)


def by_parameter(wqdesk, *arguments):
    return {row["parameter"]: row for row in wqdesk.json("trend", *arguments)["trends"]}


@needs_real_data
def test_the_command_matches_rkt_on_the_sprague(wqdesk):
    ours = pd.DataFrame(wqdesk.json("trend", REAL_DATA / "rivers/sprague.csv")["trends"])
    answers = pd.read_csv(REAL_DATA / "answers/sprague-seasonal-kendall.csv", index_col=["station", "parameter"])
    keys = ["n", "s", "variance_independent", "p_independent", "variance", "p", "slope"]
    ours = ours.set_index(["station", "parameter"]).loc[
        answers.index, [*keys, "lower_independent", "upper_independent"]
    ]
    assert len(ours) == 30
    np.testing.assert_allclose(ours, answers, rtol=1e-8, atol=1e-14)


@needs_real_data
def test_arkansas_gives_a_direction_and_no_slope(wqdesk):
    (row,) = wqdesk.json("trend", REAL_DATA / "censored/arkansas-monthly.csv")["trends"]
    assert (row["s"], row["direction"], row["slope"], row["lower"]) == (-546, "improving", None, None)


@pytest.mark.parametrize("simulate", [records.correlated, records.falling_limit, records.quarterly_then_monthly])
def test_rivers_without_a_trend_are_seldom_given_one(wqdesk, tmp_path, simulate):
    def shares(count, slope):
        table = records.as_table(*simulate(np.random.default_rng(3), count, YEARS, slope))
        found = pd.DataFrame(wqdesk.json("trend", saved(table, tmp_path / "r.csv"))["trends"])
        return (found["direction"] != "no clear trend").mean(), found["firm"].mean()

    clear, firm = shares(400, 0.0)
    assert clear <= 0.07 and firm == 0
    assert shares(40, 0.2)[0] > 0.8


def test_the_words_follow_which_way_is_worse(wqdesk, tmp_path):
    rising = noisy(0, 0.02)
    table = station_table(oxygen=rising, nitrate=rising, phosphorus=noisy(1, -0.02), pH=rising, chloride=noisy(2))
    found = by_parameter(wqdesk, saved(table.assign(**{"Flow (m3/s)": rising[::-1]}), tmp_path / "r.csv"))
    assert {name: row["direction"] for name, row in found.items()} == {
        "oxygen": "improving",
        "nitrate": "worsening",
        "phosphorus": "improving",
        "pH": "rising",
        "chloride": "no clear trend",
        "Flow": "falling",
    }
    assert found["nitrate"]["percent"] == pytest.approx(2, abs=0.2) and found["pH"]["percent"] is None
    assert 0 < found["chloride"]["detectable"] < 0.1


def test_what_the_set_up_calls_context_neither_improves_nor_worsens(tmp_path):
    data = data_of(station_table(nitrate=noisy(0, 0.02)), tmp_path)
    data = data.with_setup(data.setup.with_cells("parameters", [("nitrate", "role", "context")]))
    assert list(judge_trends(data, TrendSettings()).direction) == ["rising"]


def test_a_record_that_cannot_be_tested_says_why(wqdesk, tmp_path):
    short = saved(station_table(nitrate=noisy(0)[:36]), tmp_path / "short.csv")
    row = by_parameter(wqdesk, short)["nitrate"]
    assert (row["direction"], row["more_years"], row["p"]) == ("too short", 2, None)
    assert "it needs at least 2 years more" in wqdesk("trend", short, "--report", tmp_path / "r.xlsx")
    undetected = saved(station_table(nitrate=np.where(TIME < 6, "<1", "<0.1")), tmp_path / "undetected.csv")
    assert by_parameter(wqdesk, undetected)["nitrate"]["direction"] == "too few detects"


def test_a_falling_limit_makes_no_trend_where_the_file_gives_half_the_limit(wqdesk, tmp_path):
    def found(slope):
        halved, _ = records.halved_falling_limit(np.random.default_rng(4), 100, YEARS, slope)
        path = saved(records.as_table(halved, halved), tmp_path / "r.csv")
        return pd.DataFrame(wqdesk.json("trend", path)["trends"])

    level = found(0.0)
    assert (level["p"] < 0.05).mean() > 0.1
    assert (level["direction"] != "no clear trend").mean() <= 0.07
    assert level.loc[level["unmarked_limit"], "slope"].isna().all()
    assert (found(-0.3)["direction"] == "improving").mean() > 0.9


@needs_real_data
def test_the_spragues_nitrite_whose_floor_halves_has_no_trend(wqdesk):
    path = REAL_DATA / "exports/sprague-2001-2014.csv"
    found = pd.DataFrame(wqdesk.json("trend", path, "--encoding", "mac_roman", "--parameters", "NO2")["trends"])
    assert (found["p"] < 0.05).sum() >= 5
    assert found["unmarked_limit"].all() and set(found["direction"]) == {"too few detects"}


def test_many_tests_that_pass_no_oftener_than_chance_are_not_the_answer(wqdesk, tmp_path):
    values, _ = records.correlated(np.random.default_rng(1), 200, YEARS, 0.0, correlation=0)
    table = records.as_table(values[:100], values[:100])
    table["Sulphate (mg/L)"] = values[100:].ravel()
    printed = wqdesk("trend", saved(table, tmp_path / "r.csv"))
    assert printed.startswith("No trend stands out from what chance gives")
    assert "Probably" in printed


def test_flow_adjustment_removes_the_trend_that_drier_years_make(wqdesk, tmp_path):
    flow = noisy(1, -0.1) * np.exp(0.5 * np.random.default_rng(5).standard_normal(len(TIME)))
    table = station_table(nitrate=noisy(0) / np.sqrt(flow))
    dry = saved(table, tmp_path / "dry.csv")
    assert "Nothing can be adjusted for flow" in wqdesk.refusal("trend", dry, "--flow-adjusted")
    wet = saved(table.assign(**{"Flow (m3/s)": flow}), tmp_path / "wet.csv")
    assert by_parameter(wqdesk, wet)["nitrate"]["direction"] == "worsening"
    row = by_parameter(wqdesk, wet, "--flow-adjusted", "--parameters", "nitrate")["nitrate"]
    assert (row["direction"], row["flow_adjusted"]) == ("no clear trend", True)

    gauge = saved(station_table("G", **{"Flow (ft3/s)": flow}), tmp_path / "gauge.csv")
    no_unit = saved(table.assign(Flow=flow), tmp_path / "no-unit.csv")
    other = saved(station_table("H", **{"Flow (ft3/s)": flow[::-1]}), tmp_path / "other.csv")
    assert "--gauge" in wqdesk.refusal("trend", dry, gauge, other, "--flow-adjusted")
    for files in ((dry, gauge, "--gauge", "G"), (no_unit,), (dry, gauge, other, "--gauge", "G")):
        assert by_parameter(wqdesk, *files, "--flow-adjusted")["nitrate"]["slope"] == pytest.approx(row["slope"])


def test_the_grid_the_map_and_the_line_agree(tmp_path):
    tables = [
        station_table("S1", nitrate=noisy(0, 0.02), oxygen=noisy(1, 0.02)),
        station_table("S2", nitrate=noisy(2), oxygen=np.nan),
    ]
    found = judge_trends(data_of(pd.concat(tables), tmp_path, stem(2)), TrendSettings(parameter="nitrate"))
    section = trend_section(found)
    views = {view.key: view for view in section.views}
    assert section.answer[0] == "nitrate is worsening at S1 (+2.1% a year)."
    assert list(views["grid"]["of:nitrate"].values) == ["Worsening", "No clear trend"]
    assert list(views["grid"]["of:oxygen"].values) == ["Improving", ""]
    assert views["grid"].heat_map.marks.tolist() == [["▲", "▲"], ["–", ""]]
    assert list(views["river"]["label"].values[-2:]) == ["▲ S1", "S2"]
    line, measured = views["series"]["line"].values, views["series"]["measured"].values
    assert (line[-1] - line[0]) / TIME[-1] == pytest.approx(views["trends"]["slope"].values[0], rel=0.03)
    assert (measured > line).mean() == pytest.approx(0.5, abs=0.1)


def dated_table(dates, values, station="S1"):
    return pd.DataFrame({"station": station, "date": dates, "nitrate (mg/L)": values})


def test_a_visit_that_moves_to_another_season_makes_no_trend_and_hides_none(wqdesk, tmp_path):
    dates = [f"{year}-{3 if year < 2010 else 8:02}-15" for year in range(2000, 2020)]
    level = np.repeat([4.0, 9.0], 10) + np.random.default_rng(0).normal(0, 0.1, 20).round(2)
    row = by_parameter(wqdesk, saved(dated_table(dates, level), tmp_path / "r.csv"))["nitrate"]
    assert (row["direction"], row["months"], row["all_seasons"]) == ("no clear trend", [8], False)
    path = saved(dated_table(dates, level - 0.15 * np.arange(20)), tmp_path / "r.csv")
    row = by_parameter(wqdesk, path)["nitrate"]
    assert (row["direction"], row["slope"]) == ("improving", pytest.approx(-0.15, abs=0.03))
    assert "sampled only in Aug" in wqdesk("trend", path)


def test_a_bare_non_detect_counts_as_one_with_a_limit_does(wqdesk, tmp_path):
    values = noisy(0, -0.01) * np.random.default_rng(1).lognormal(0, 0.1, len(TIME))
    texts = np.char.mod("%.3f", values)
    table = station_table(nitrate=np.where(values < 7.5, "ND", texts), ammonia=np.where(values < 7.5, "<7.5", texts))
    found = by_parameter(wqdesk, saved(table, tmp_path / "r.csv"))
    assert (found["nitrate"]["n"], found["nitrate"]["direction"]) == (len(TIME), "improving")
    assert found["nitrate"]["s"] == pytest.approx(found["ammonia"]["s"], rel=0.03)


def test_a_series_that_has_stopped_is_told_in_the_past_with_its_years(wqdesk, tmp_path):
    dates = records.mid_months(YEARS)
    old, new = dated_table(dates - 7305, noisy(0, 0.03), "Old"), dated_table(dates, noisy(2), "New")
    path = saved(pd.concat([old, new, new.assign(station="Newer")]), tmp_path / "r.csv")
    rows = {row["station"]: row for row in wqdesk.json("trend", path)["trends"]}
    assert [rows["Old"][key] for key in ("current", "first_year", "last_year")] == [False, 1980, 1991]
    assert rows["New"]["current"]
    for command in (["trend"], ["trend", "--stations", "Old"], ["overview"]):
        printed = wqdesk(command[0], path, *command[1:])
        assert "nitrate at Old: Worsened, 1980 to 1991." in printed and "worsening" not in printed.lower()
    found = wqdesk.json("overview", path)
    assert (found["trends"], found["past_trends"]) == ([], [rows["Old"]])


@pytest.mark.parametrize(("years_since", "current"), [(1, False), (5, True)])
def test_a_long_gap_is_named_and_a_late_return_is_not_the_present(wqdesk, tmp_path, years_since, current):
    dates = records.mid_months(25)
    kept = (dates < np.datetime64("2008")) | (dates >= np.datetime64(str(2025 - years_since)))
    values = 5 + np.arange(300) / 60 + np.random.default_rng(0).normal(0, 0.2, 300)
    path = saved(dated_table(dates, values.round(2))[kept], tmp_path / "r.csv")
    row = by_parameter(wqdesk, path)["nitrate"]
    assert (row["direction"], row["gap"], row["current"]) == ("worsening", [2007, 2025 - years_since], current)
    assert row["lower"] < 0.2 < row["upper"]
    assert f"no results from 2008 to {2024 - years_since}" in wqdesk("trend", path)


def test_a_gauge_is_linked_in_one_click_for_the_adjustment(app, tmp_path):
    app.load(saved(sample_table(), tmp_path / "s.csv"), saved(flow_table(station="Weir"), tmp_path / "q.csv"))
    page = app.go("trend")
    assert not page.gauge_offer.isVisible()
    page.flow_adjusted.click()
    app.settle()
    assert page.result is None
    page.gauge_offer.only.click()
    app.settle()
    assert page.result.adjusted.tolist() == [True, False] and not page.gauge_offer.isVisible()


@pytest.mark.parametrize(("months", "years", "direction"), [(41, 4, "too short"), (60, 5, "worsening")])
def test_a_record_is_as_long_as_its_span_not_the_calendar_years_that_it_touches(
    wqdesk, tmp_path, months, years, direction
):
    table = station_table(**{"Nitrate (mg/L)": noisy(0, 0.2)})[10 : 10 + months]
    (row,) = wqdesk.json("trend", saved(table, tmp_path / "r.csv"))["trends"]
    assert (row["years"], row["direction"]) == (years, direction)
