"""What the Trends page and the Overview name, and in which order."""

import re

import numpy as np
import pandas as pd
import pytest

from tests.engine import trend_records as records
from tests.rivers import REAL_DATA, needs_real_data, saved

TIME = np.arange(240) / 12


def network(path, stations=4, **changes):
    """A simulated file of 20 years. Each change is of the logarithm, by month or by station and month."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"station": np.repeat(list("ABCD")[:stations], 240), "date": np.tile(records.mid_months(20), stations)}
    )
    for name, change in changes.items():
        table[f"{name} (mg/L)"] = (2 * np.exp(change + 0.2 * rng.standard_normal((stations, 240)))).round(3).ravel()
    return saved(table, path / "river.csv")


def at_a(change):
    return np.eye(4)[:, :1] * change


def test_findings_are_ranked_by_the_present_then_limits_then_size(wqdesk, tmp_path):
    path = network(tmp_path, Nitrate=at_a(0.03 * TIME), Ammonia=at_a(0.1 * TIME), Chloride=at_a(3.0 * (TIME >= 4)))

    def first_words(*options):
        return [line.split()[0] for line in wqdesk("trend", path, *options).splitlines()[:3]]

    assert first_words() == ["Ammonia", "Nitrate", "Chloride"]
    assert first_words("--limit", "Nitrate=50", "--limit", "Chloride=250") == ["Nitrate", "Ammonia", "Chloride"]
    assert "Chloride is worsening at A (a step in Jan 2004: from " in wqdesk("trend", path)
    assert wqdesk("overview", path).startswith("Ammonia is worsening at A (median 1.9")


def test_a_turn_for_the_worse_leads_though_the_whole_record_improved(wqdesk, tmp_path):
    path = network(tmp_path, Ammonia=at_a(0.2 * np.abs(TIME - 15)), Nitrate=0)
    row = wqdesk.json("trend", path)["trends"][0]
    assert (row["direction"], row["direction_5"], row["firm_5"]) == ("improving", "worsening", True)
    assert row["percent_5"] == pytest.approx(22, abs=5)
    first = wqdesk("trend", path).splitlines()[0]
    assert first.startswith("Ammonia is worsening at A") and "in the last 5 years" in first


def test_the_rivers_trend_and_a_laboratorys_step(wqdesk, tmp_path):
    path = network(tmp_path, Nitrate=-0.02 * TIME, Barium=np.log(2) * (TIME >= 12.25))
    found = wqdesk.json("trend", path)
    nitrate, barium = found["river_trends"]
    assert (nitrate["direction"], barium["direction"]) == ("improving", "no clear trend")
    assert -2.6 < nitrate["lower"] < -1.98 < nitrate["upper"] < -1.4
    assert [(row["parameter"], row["date"], row["shared"]) for row in found["steps"]] == [
        ("Barium", "2012-04-01", True)
    ] * 4
    assert np.mean([row["percent"] for row in found["steps"]]) == pytest.approx(100, abs=10)
    assert {row["direction"] for row in found["trends"] if row["parameter"] == "Barium"} == {"no clear trend"}
    assert "Barium stepped at 4 of 4 stations in Apr 2012" in wqdesk("overview", path)


def test_the_words_and_the_limits_agree(wqdesk, tmp_path):
    values, _ = records.correlated(np.random.default_rng(0), 100, 10, 0.1)
    rows = pd.DataFrame(wqdesk.json("trend", saved(records.as_table(values, values), tmp_path / "r.csv"))["trends"])
    is_clear = rows["direction"] != "no clear trend"
    assert 0.2 < is_clear.mean() < 0.8 and is_clear.equals(rows["lower"] * rows["upper"] > 0)
    assert rows["slope"].between(rows["lower"], rows["upper"]).all()


def test_rounding_does_not_make_a_trends_size_zero(wqdesk, tmp_path):
    values = (0.02 + 0.0006 * TIME[None, :120] + np.random.default_rng(0).normal(0, 0.002, 120)).round(2)
    (row,) = wqdesk.json("trend", saved(records.as_table(values, values), tmp_path / "r.csv"))["trends"]
    assert (row["direction"], row["sen_slope"]) == ("worsening", 0) and 0.0002 < row["slope"] < 0.001


@pytest.mark.parametrize("written", [lambda limit: 0 * limit, lambda limit: limit], ids=["as zero", "as the limit"])
def test_a_floor_that_falls_by_a_third_makes_no_trend(wqdesk, tmp_path, written):
    values, _ = records.correlated(np.random.default_rng(0), 40, 20, 0, 0.3)
    limit = np.where(TIME < 10, 1.2, 0.8)
    values = np.where(values < limit, written(limit), values)
    rows = pd.DataFrame(wqdesk.json("trend", saved(records.as_table(values, values), tmp_path / "r.csv"))["trends"])
    assert (rows["p"] < 0.05).mean() > 0.15 and (rows["direction"] == "no clear trend").mean() >= 0.95


@needs_real_data
def test_hong_kong_leads_with_ammonia_at_gr2_and_dates_the_step_in_its_metals(wqdesk):
    files = sorted((REAL_DATA / "exports").glob("hong-kong-*.csv"))
    first, *others = wqdesk("trend", *files, "--parameters", "Ammonia-Nitrogen,Manganese").splitlines()[:4]
    assert "worsening at GR2 (median 0.235 in 2016, 7.70 mg/L in 2020)" in first
    assert any(line.startswith("Manganese stepped at") and "in Apr 2018" in line for line in others)


AWKWARD = REAL_DATA / "awkward/2.0.0/analysis"


@needs_real_data
@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("thirtyfold-rise-hidden", r"Ammonia is worsening at S0 \(.*\) and S1 "),
        ("network-lab-step", "Barium stepped at 6 of 6 stations in Jan 2013 .* Check whether the laboratory"),
    ],
)
def test_the_overview_of_an_awkward_network(wqdesk, name, first):
    assert re.match(first, wqdesk("overview", AWKWARD / f"{name}.csv"))


@needs_real_data
@pytest.mark.parametrize("name", ["zeros-for-nondetects", "unmarked-limit-falls-a-third", "sampling-hour-shift"])
def test_a_change_of_practice_in_an_awkward_file_is_no_trend(wqdesk, name):
    (row,) = wqdesk.json("trend", AWKWARD / f"{name}.csv")["trends"]
    assert row["direction"] == "no clear trend" and row["p_independent"] < 0.05


@needs_real_data
def test_the_awkward_rounded_phosphorus_rises_by_a_thousandth_a_year(wqdesk):
    (row,) = wqdesk.json("trend", AWKWARD / "p-rounded.csv")["trends"]
    assert row["direction"] == "worsening" and row["slope"] == pytest.approx(0.001, abs=0.0002)


def test_a_trend_beside_a_laboratorys_step_does_not_lead(wqdesk, tmp_path):
    path = network(tmp_path, Nitrate=at_a(0.03 * TIME), Barium=0.08 * TIME - 1.5 * (TIME >= 17.25))
    first, second = wqdesk("trend", path).splitlines()[:2]
    assert first.startswith("Nitrate is worsening") and second.startswith("Barium stepped at 4 of 4")


@pytest.mark.parametrize(
    ("written", "is_new_method"),
    [
        (lambda value, after: f"{value:.2f}", False),
        (lambda value, after: f"{value:.2g}", False),
        (lambda value, after: f"{value:.3f}" if after else f"{value:.1f}", True),
        (lambda value, after: f"<{limit}" if value < (limit := 6 if after else 1.6) else f"{value:.2f}", True),
    ],
)
def test_a_step_with_another_precision_or_limit_is_to_be_checked(wqdesk, tmp_path, written, is_new_method):
    table = pd.read_csv(network(tmp_path, stations=1, Arsenic=1.7 * (TIME >= 14)))
    low = np.where(np.arange(240) % 9 == 0, 0.4, 1)
    table["Arsenic (mg/L)"] = list(map(written, table["Arsenic (mg/L)"] * low, TIME >= 14))
    path = saved(table, tmp_path / "written.csv")
    assert ("check whether the method did" in wqdesk("overview", path)) == is_new_method
    assert wqdesk.json("trend", path)["trends"][0]["direction"] == ("no clear trend" if is_new_method else "worsening")
