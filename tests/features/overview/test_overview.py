import numpy as np
import pandas as pd
from openpyxl import load_workbook

from tests.rivers import REAL_DATA, needs_real_data, river, saved


def troubled_river():
    """Nitrate rises at S1, S3 stops in 2006, phosphorus stops at S2 in 2007, and one temperature is a slip."""
    table = river(stations=3, parameters=4, gaps=0)
    years = (table["date"] - table["date"].min()).dt.days / 365
    table["nitrate"] = (table["nitrate"] * np.where(table["station"] == "S1", np.exp(0.1 * years), 1)).round(3)
    table["phosphorus"] = (table["phosphorus"] / 40).mask((table["station"] == "S2") & (table["date"] >= "2008"))
    table.loc[9, "temperature"] = 55
    return table[(table["station"] != "S3") | (table["date"] < "2007")]


def test_the_overview_gathers_what_the_other_commands_find(wqdesk, tmp_path):
    table = troubled_river()
    correction = saved(table[:1].assign(nitrate=3.21), tmp_path / "later.csv")
    files = saved(table, tmp_path / "r.csv"), correction
    found = wqdesk.json("overview", *files, "--limit", "nitrate=8", "--report", tmp_path / "r.xlsx")

    latest = table[table["date"].dt.year == 2011]
    expected = (latest["nitrate"] > 8).groupby(latest["station"]).sum().to_dict()
    assert {row["station"]: row["breaches"] for row in found["breaches"]} == expected
    assert expected["S1"] > 0
    clear = [row for row in wqdesk.json("trend", *files)["trends"] if row["direction"] != "no clear trend"]
    assert found["trends"] == clear
    assert ("S1", "nitrate", "worsening") in [(row["station"], row["parameter"], row["direction"]) for row in clear]
    assert (found["suspect_values"], found["conflicts"], found["classes"]) == (1, 1, [])
    assert found["stopped"] == [
        {"station": "S2", "parameter": "phosphorus", "last": "2007-12-01"},
        {"station": "S3", "parameter": None, "last": "2006-12-01"},
    ]
    assert "Findings" in load_workbook(tmp_path / "r.xlsx").sheetnames


def test_classes_are_those_of_the_latest_year(wqdesk, tmp_path):
    dates = pd.date_range("2020-01-01", periods=24, freq="MS")
    tables = [
        pd.DataFrame({"station": "A", "date": dates, "Total phosphorus (mg/L)": [0.5] * 12 + [0.05] * 12}),
        pd.DataFrame({"station": "B", "date": dates, "Total phosphorus (mg/L)": [0.05] * 12 + [0.25] * 12}),
    ]
    path = saved(pd.concat(tables), tmp_path / "r.csv")
    assert wqdesk.json("overview", path, "--standard", "gb3838")["classes"] == [
        {"station": "A", "year": 2021, "grade": "II", "polluted": False},
        {"station": "B", "year": 2021, "grade": "IV", "polluted": True},
    ]
    assert "B missed the target class in 2021" in wqdesk("overview", path, "--standard", "gb3838")
    assert wqdesk("overview", path).count("No limits are set") == 1


@needs_real_data
def test_stations_whose_class_awaits_a_match_are_named_and_no_old_class_stands_in(wqdesk):
    path = REAL_DATA / "exports/sprague-2001-2014.csv"
    found = wqdesk.json("overview", path, "--encoding", "mac_roman", "--standard", "gb3838")
    assert (found["classes"], len(found["ungraded"])) == ([], 8)


def test_a_gauge_that_outruns_the_samples_stops_no_station(wqdesk, tmp_path):
    days = pd.date_range("2000-01-01", "2009-12-31", freq="7D")
    flow = saved(
        pd.DataFrame({"station": "S1", "date": days, "Flow (m3/s)": np.arange(len(days)) % 9 + 1}), tmp_path / "q.csv"
    )
    found = wqdesk.json("overview", saved(river(stations=2, periods=60), tmp_path / "r.csv"), flow)
    assert (found["last"], found["stopped"]) == ("2004-12-01", [])
