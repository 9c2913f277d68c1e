import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from tests.rivers import REAL_DATA, data_of, needs_real_data, river, saved, stem
from wqdesk.features.summary.analysis import summarise
from wqdesk.features.summary.results import ChartChoices, SummarySettings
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
