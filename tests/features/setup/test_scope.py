"""A narrowed analysis equals the same analysis on a file that was cut down by hand."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from tests.rivers import REAL_DATA, data_of, needs_real_data, read, river, saved
from wqdesk.data.editing import station_rename
from wqdesk.data.scope import Scope

COMMANDS = [
    ("read",),
    ("correlate", "--parameter", "nitrate"),
    ("compare", "--station", "S2", "--models", "blend,linear"),
    ("plan", "--close", "S3", "--limit", "nitrate=5", "--models", "linear"),
    ("plan", "--suggest", "1", "--models", "linear"),
    ("grade", "--standard", "gb3838", "--ccme"),
]


def two_rivers():
    table = river(stations=7, parameters=5).astype({"nitrate": object})
    table.loc[::17, "nitrate"] = "ND"
    upper = table["station"].isin(["S1", "S2", "S3", "S4"])
    return table.assign(River=np.where(upper, "Upper, Long", "Lower"), Zone=np.where(upper, "hills", "plain"))


def without_rows(found):
    """Source rows differ between the two files, and so do the results' numbers."""
    if isinstance(found, dict):
        return {key: without_rows(value) for key, value in found.items() if key not in {"row", "result_id"}}
    return [without_rows(value) for value in found] if isinstance(found, list) else found


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: " ".join(command[:2]))
@pytest.mark.parametrize(
    "which", [("--stations", "s1,S2,S3,S4"), ("--river", "upper, long"), ("--where", "Zone=hills")]
)
def test_a_scope_equals_a_file_cut_by_hand(wqdesk, tmp_path, command, which):
    table = two_rivers()
    cut = table[(table["Zone"] == "hills") & table["date"].between("2001-03-01", "2010-12-31")]
    by_hand = saved(cut.drop(columns=["conductivity", "phosphorus"]), tmp_path / "cut.csv")
    scope = (*which, "--parameters", "temperature,nitrate,oxygen", "--from", "2001-03", "--to", "2010")
    narrowed = wqdesk.json(*command, saved(table, tmp_path / "all.csv"), *scope)
    assert "Scope: " in wqdesk.err
    assert without_rows(narrowed) == without_rows(wqdesk.json(*command, by_hand))


def test_an_empty_scope_and_an_unknown_name_are_refused(wqdesk, tmp_path):
    path = saved(two_rivers(), tmp_path / "r.csv")
    assert "No result is within this scope" in wqdesk.refusal("read", path, "--from", "2020")
    assert "Choose from: Lower and Upper, Long" in wqdesk.refusal("read", path, "--river", "Nile")


def test_the_last_day_includes_its_evening(wqdesk, tmp_path):
    path = saved(river(stations=2, periods=72, step="h", gaps=0), tmp_path / "r.csv")
    results = wqdesk.json("read", path, "--from", "2000-01-02", "--to", "2000-01-02")["results"]
    assert len(results) == 24 * 2 * 2


def test_a_later_file_without_the_label_column_stays_in_its_stations_scope(tmp_path):
    table = two_rivers()
    old, new = table[table["date"] < "2011"], table[table["date"] >= "2011"].drop(columns=["River", "Zone"])
    data = read(saved(old, tmp_path / "old.csv"), saved(new, tmp_path / "new.csv"))
    for scope in (Scope(labels={"Zone": ("plain",)}), Scope(rivers=("Lower",))):
        panel = data.with_scope(scope).panel
        assert (panel.stations, len(panel.steps)) == (("S5", "S6", "S7"), 144)


def test_a_scope_follows_a_rename_and_deletes_nothing(tmp_path):
    whole = data_of(two_rivers(), tmp_path)
    data = whole.with_scope(Scope(stations=("S1", "S2"), last=date(2005, 1, 1)))
    renamed = data.with_rename(station_rename(whole.measurements, "S1", "Weir"))
    assert renamed.measurements.stations == ("S2", "Weir")
    pd.testing.assert_frame_equal(renamed.with_scope(Scope()).measurements.results, whole.measurements.results)


def test_a_plan_adopted_in_a_scope_estimates_as_one_from_the_cut_file(wqdesk, tmp_path):
    table = two_rivers()
    table = table[(table["station"] != "S3") | (table["date"] < "2011")]
    cut = table[(table["Zone"] == "hills") & (table["date"] >= "2002")]
    plan, estimates = ("plan", "--close", "S3", "--models", "blend", "--save"), []
    for name, rows, scope in (("all", table, ("--river", "Upper, Long", "--from", "2002")), ("cut", cut, ())):
        project = tmp_path / f"{name}.wqdesk"
        wqdesk(*plan, project, saved(rows, tmp_path / f"{name}.csv"), *scope, "--to", "2010")
        estimates.append(wqdesk.json("estimate", project)["estimates"])
    assert estimates[0] == estimates[1]
    assert len(estimates[0]) == 12 * 5

    few = wqdesk.json("estimate", tmp_path / "all.wqdesk", "--parameters", "oxygen", "--from", "2011-07")["estimates"]
    assert few == [one for one in estimates[0] if one["parameter"] == "oxygen" and one["date"] >= "2011-07"]


@needs_real_data
def test_hong_kong_narrows_to_one_river():
    data = read(*sorted((REAL_DATA / "exports").glob("hong-kong-*.csv"))).with_scope(Scope(rivers=("Lam Tsuen River",)))
    assert (len(data.stations), len(data.measurements.stations)) == (82, 9)
