import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from tests.rivers import REAL_DATA, data_of, needs_real_data, read, river, saved, stem
from wqdesk.analyses.statistics.analysis import summarise
from wqdesk.analyses.statistics.results import ChartChoices, SummarySettings
from wqdesk.features.summary.views import summary_section


def one_series(folder, texts, station="A", step="MS"):
    dates = pd.date_range("2001-01-01", periods=len(texts), freq=step)
    return saved(pd.DataFrame({"station": station, "date": dates, "Zinc (ug/L)": texts}), folder / f"{station}.csv")


@needs_real_data
def test_the_command_matches_nada_on_seven_sets(wqdesk, tmp_path):
    files = []
    for name, own in pd.read_csv(REAL_DATA / "censored/values.csv").groupby("data"):
        texts = np.where(own["censored"] == 1, "<", "") + own["value"].astype(str).to_numpy(str)
        files.append(one_series(tmp_path, texts, name))
    ours = pd.DataFrame(wqdesk.json("summary", *files)["summaries"]).set_index("station")
    answers = pd.read_csv(REAL_DATA / "answers/censored-ros.csv", index_col="data").drop(columns="limits")
    answers = answers.rename(columns={"censored": "non_detects", "p50": "median"})
    assert len(answers) == 7
    np.testing.assert_allclose(ours.loc[answers.index, answers.columns], answers, rtol=1e-8)


@pytest.mark.parametrize(
    ("options", "part", "part_of"),
    [
        (["--by", "year"], "year", lambda date: date.year),
        (["--by", "year", "--year-starts", "10"], "year", lambda date: date.year + (date.month >= 10)),
        (
            ["--by", "season"],
            "season",
            lambda date: ["Dec-Feb", "Mar-May", "Jun-Aug", "Sep-Nov"][date.month % 12 // 3],
        ),
    ],
)
def test_statistics_and_breaches_match_pandas(wqdesk, tmp_path, options, part, part_of):
    table = river(stations=3, periods=60, parameters=3)
    found = wqdesk.json("summary", saved(table, tmp_path / "r.csv"), "--limit", "nitrate=4", *options)
    ours = pd.DataFrame(found["summaries"]).query("parameter == 'nitrate'").set_index(["station", part])
    groups = table["nitrate"].groupby([table["station"], table["date"].map(part_of)])
    expected = groups.agg(["count", "mean", "std", "median", lambda own: own.quantile(0.9), lambda own: sum(own > 4)])
    assert len(ours) == len(expected) and ours["breaches"].sum() > 0
    is_part = (groups.count() < 10) & (part == "year")
    assert ours.loc[is_part.index[is_part], "mean"].isna().all() and is_part.any() == ("10" in options)
    for at in is_part.index[is_part]:
        ours.loc[at, ["mean", "sd", "median", "p90"]] = [
            ours.at[at, "part_year"][key] for key in ("mean", "sd", "median", "p90")
        ]
    np.testing.assert_allclose(ours.loc[expected.index, ["n", "mean", "sd", "median", "p90", "breaches"]], expected)
    assert sum(row["breaches"] for row in found["breaches_by_year"]) == (table["nitrate"] > 4).sum()
    assert {row["breaches"] for row in found["summaries"] if row["parameter"] != "nitrate"} == {None}


def test_only_a_proved_breach_of_a_single_sample_counts(wqdesk, tmp_path):
    path = one_series(tmp_path, ["1", "1", "11", "10", "<20", "<10", ">10", ">3"], step="D")
    (row,) = wqdesk.json("summary", path, "--limit", "Zinc=10")["summaries"]
    assert (row["n"], row["non_detects"], row["breaches"], row["undecided"]) == (8, 2, 2, 2)
    assert "mean" in row["minima"]
    assert "2 results written with < or >" in wqdesk.err


def test_statistics_that_non_detects_cannot_support_are_withheld(wqdesk, tmp_path):
    files = one_series(tmp_path, ["<1"] * 17 + ["4", "5", "6"]), one_series(tmp_path, ["<1"] * 5, "B")
    mostly, only = wqdesk.json("summary", *files, "--report", tmp_path / "r.xlsx")["summaries"]
    assert (mostly["mean"], mostly["median"], mostly["p90"]) == (None, None, pytest.approx(4.1))
    assert (only["non_detects"], only["mean"], only["p95"]) == (5, None, None)
    assert wqdesk.err.count("No limits are set") == 1


def test_each_chart_draws_the_numbers_that_it_names(tmp_path):
    table = river(stations=3, periods=48, parameters=3, gaps=0)
    data = data_of(table, tmp_path, stem(3))
    data = data.with_setup(data.setup.with_cells("parameters", [("nitrate", "limit", "4")]))
    charts = ChartChoices("nitrate", ("S1", "S3"), "temperature", logarithmic=True)
    views = {view.key: view for view in summary_section(summarise(data, SummarySettings(charts=charts))).views}
    chosen = table[table["station"] != "S2"].sort_values(["station", "date"])
    medians = table.groupby("station")["nitrate"].median()

    np.testing.assert_allclose(views["time"]["measured"].values, chosen["nitrate"])
    np.testing.assert_allclose(views["against"]["other"].values, chosen["temperature"])
    np.testing.assert_allclose(views["by_station"]["median"].values, medians)
    np.testing.assert_allclose(
        views["by_year"]["p90"].values, chosen.groupby(chosen["date"].dt.year)["nitrate"].quantile(0.9)
    )
    assert list(views["by_season"]["results"].values) == [24] * 4
    np.testing.assert_allclose(views["profile"]["median"].values[:3], medians)
    assert list(views["profile"]["km"].values[:3]) == [0, 7, 14]
    breaches = table[table["date"].dt.year == 2001].groupby("station")["nitrate"].agg(lambda own: sum(own > 4))
    assert list(views["breaches"]["2001"].values) == list(breaches)
    for key in ("time", "against", "by_station", "by_year", "by_season", "profile"):
        (chart,) = views[key].charts
        assert chart.log_y and [limit.value for limit in chart.limits] == [4]


def test_the_report_holds_the_statistics(wqdesk, tmp_path):
    wqdesk("summary", "--sample", "--standard", "gb3838", "--chart", "BOD5", "--log", "--report", tmp_path / "r.xlsx")
    assert {"Statistics", "Breaches by year"} <= set(load_workbook(tmp_path / "r.xlsx").sheetnames)
    assert "no parameter named" in wqdesk.refusal("summary", "--sample", "--chart", "gold")


def dated(folder, dates, texts, **more):
    table = pd.DataFrame({"station": "A", "date": dates, "Zinc (ug/L)": texts, **more})
    return saved(table, folder / "dated.csv")


def test_a_busy_month_does_not_outweigh_the_year(wqdesk, tmp_path):
    visits = [f"2020-{month:02}-15" for month in range(1, 13) if month != 7]
    dates = [*visits, *pd.date_range("2020-07-01", periods=30).strftime("%Y-%m-%d")]
    path = dated(tmp_path, dates, [5] * 11 + [60] * 30)
    for by in ("year", "station"):
        (row,) = wqdesk.json("summary", path, "--by", by)["summaries"]
        assert (row["n"], row["mean"], row["median"], row["p75"]) == (41, pytest.approx((11 * 5 + 60) / 12), 5, 5)
    summer = wqdesk.json("summary", path, "--by", "season")["summaries"][2]
    assert summer["mean"] == pytest.approx((5 + 60 + 5) / 3)
    views = {view.key: view for view in summary_section(summarise(read(path), SummarySettings())).views}
    assert [views[key]["p75"].values[0] for key in ("by_station", "by_year")] == [5, 5]


def test_part_of_a_year_has_no_annual_statistics(wqdesk, tmp_path):
    path = one_series(tmp_path, list(range(1, 16)))
    whole, part = wqdesk.json("summary", path, "--by", "year")["summaries"]
    assert (whole["mean"], whole["withheld"], whole["part_year"]) == (6.5, None, None)
    assert (part["mean"], part["median"], part["months"], part["part_year"]["mean"]) == (None, None, [1, 2, 3], 14)
    assert part["withheld"] and "Jan to Mar" in wqdesk("summary", path, "--by", "year")
    views = {view.key: view for view in summary_section(summarise(read(path), SummarySettings("year"))).views}
    assert list(views["by_year"]["year"].values) == ["2001", "2002 (Jan to Mar)"]
    np.testing.assert_equal(
        [*views["statistics"]["mean"].values, *views["part_years"]["mean"].values], [6.5, np.nan, 14]
    )


def test_a_station_of_one_season_is_not_ranked_beside_whole_years(wqdesk, tmp_path):
    summer = dated(tmp_path, [f"{year}-0{month}-15" for year in (2001, 2002, 2003) for month in (6, 7, 8)], 90)
    assert "the median at A (Jun to Aug only) is 90" in wqdesk("summary", summer)
    assert "the median at B is 4" in wqdesk("summary", summer, one_series(tmp_path, [4] * 24, "B"))


def test_a_statistic_that_is_only_under_a_limit_is_shown_so(wqdesk, tmp_path):
    path = one_series(tmp_path, ["<2"] * 9 + ["70", "72", "74"])
    (row,) = wqdesk.json("summary", path)["summaries"]
    assert row["median"] < 2 and 18 <= row["mean"] <= 19.5
    assert (row["ranges"]["median"], row["ranges"]["mean"]) == ([0, 2], [18, 19.5])
    printed = wqdesk("summary", path)
    assert "the median at A is <2 ug/L" in printed and "18 to 19.5" in printed and printed.count("<2 ") == 3


@pytest.mark.parametrize("bare", ["ND", "<0"])
def test_a_non_detect_with_no_limit_lies_under_the_least_detected(wqdesk, tmp_path, bare):
    detects = ["3", "4", "6", "9", "15"]
    files = one_series(tmp_path, [bare] * 7 + detects), one_series(tmp_path, ["<3"] * 7 + detects, "B")
    without, with_limit = wqdesk.json("summary", *files)["summaries"]
    assert without["ranges"]["median"] == [0, 3]
    assert without == with_limit | {"station": "A"}


def test_every_depth_is_judged_and_the_statistics_keep_to_one(wqdesk, tmp_path):
    dates = pd.date_range("2020-01-01", periods=12, freq="MS").repeat(2)
    path = dated(tmp_path, dates, [2, 30] * 12, **{"Depth (m)": [0.5, 8] * 12})
    found = wqdesk.json("summary", path, "--limit", "Zinc=10")
    (row,), (year,) = found["summaries"], found["breaches_by_year"]
    assert (row["n"], row["mean"], row["judged"], row["breaches"]) == (12, 2, 24, 12)
    assert (year["breaches"], year["shallowest"], year["deepest"]) == (12, 8, 8)
    assert "Depth of the breaches: 8 m." in wqdesk("summary", path, "--limit", "Zinc=10")


@pytest.mark.parametrize(
    ("texts", "answer"),
    [
        (["<20"] * 6, "Zinc: 6 results cannot be judged against their limit."),
        (["<20"] * 4 + ["1", "2"], "Zinc shows no breach in the 2 results that could be judged."),
        (["<5"] * 4 + ["1", "2"], "Zinc shows no breach of its limit."),
    ],
)
def test_no_breach_is_said_only_of_what_could_be_judged(wqdesk, tmp_path, texts, answer):
    assert wqdesk("summary", one_series(tmp_path, texts), "--limit", "Zinc=10").startswith(answer)


def test_a_percentile_under_the_detection_limit_is_given_as_under_it(wqdesk, tmp_path):
    values = np.exp(2 * np.random.default_rng(0).standard_normal(90) - 1).round(2)
    texts = np.where(values < 1, "<1", values.astype(str))
    texts[np.argmin(values)] = "<0.01"  # one lower limit does not show what lay under the others
    (row,) = wqdesk.json("summary", one_series(tmp_path, texts))["summaries"]
    assert row["ranges"]["median"] == [0, 1]
    assert row["p90"] > 1 and row["mean"] > 0


def test_a_box_is_cut_off_at_the_detection_limit(tmp_path):
    dates, texts = pd.date_range("2001-01-01", periods=24, freq="MS"), ["<2"] * 8 + list(range(3, 19))
    table = pd.DataFrame({"station": "A", "date": dates, "Zinc (ug/L)": texts})
    section = summary_section(summarise(data_of(table, tmp_path), SummarySettings()))
    quartile = next(view for view in section.views if view.key == "by_station")["p25"]
    assert (quartile.values[0], quartile.text(0)) == (pytest.approx(2), "<2")


def test_the_depth_of_a_few_breaches_is_not_given_as_that_of_all(wqdesk, tmp_path):
    dates = pd.date_range("2020-01-01", periods=12, freq="MS")
    path = dated(tmp_path, dates, [30] * 12, **{"Depth (m)": [0.2, 0.4] + [None] * 10})
    printed = wqdesk("summary", path, "--limit", "Zinc=10")
    assert "12 of 12" in printed and "Depth of the breaches" not in printed
