"""`wqdesk load`, against EGRET's answers and against sums worked by hand."""

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from tests.features.loads.records import CONCENTRATION, DAYS, FLOW, flow_table, sample_table
from tests.rivers import REAL_DATA, needs_real_data, saved

TRUE_KG = pd.Series(86.4 * 2 * FLOW).groupby(DAYS.year).sum()
"""At a steady 2 mg/L."""


@pytest.fixture
def files(tmp_path):
    return lambda *tables: [saved(table, tmp_path / f"{index}.csv") for index, table in enumerate(tables)]


def kg_of(found):
    return {row["year"]: row["kg"] for row in found["loads"]}


@needs_real_data
@pytest.mark.parametrize(("site", "parameter"), [("choptank", "Nitrate"), ("arkansas", "Ammonia")])
def test_wrtds_matches_egret(wqdesk, site, parameter):
    egret = pd.read_csv(REAL_DATA / f"answers/{site}-wrtds-annual.csv", index_col="water_year")
    paths = [REAL_DATA / f"flow/{site}-{part}.csv" for part in ("samples", "flow")]
    plain, kalman = (
        pd.DataFrame(
            wqdesk.json("load", *paths, "--parameter", parameter, "--year-starts=10", "--method", method)["loads"]
        ).set_index("year")
        for method in ("wrtds", "wrtds-kalman")
    )
    assert plain.index.tolist() == egret.index.tolist()
    np.testing.assert_allclose(plain["kg"], egret["flux_kg_day"] * egret["days"], rtol=1e-6)
    np.testing.assert_allclose(plain["flow_normalised_kg"], egret["fn_flux_kg_day"] * egret["days"], rtol=1e-6)
    np.testing.assert_allclose(plain["flow_normalised_concentration"], egret["fn_conc"], rtol=1e-6)
    np.testing.assert_allclose(kalman["kg_per_day"], egret["kalman_flux_kg_day"], rtol=0.03)


@pytest.mark.parametrize("method", ["auto", "wrtds", "wrtds-kalman", "interpolation", "beale"])
def test_a_steady_concentration_gives_its_own_load(wqdesk, files, method):
    found = wqdesk.json("load", *files(sample_table(2.0), flow_table()), "--method", method)
    assert kg_of(found) == pytest.approx(TRUE_KG.to_dict(), rel=1e-3)
    assert {row["method"] for row in found["loads"]} == {method}


@pytest.mark.parametrize(
    ("header", "value", "flow_header", "flow_factor", "options"),
    [
        ("Nitrate (µg/L as N)", 2000.0, "Discharge (cfs)", 0.3048**-3, []),
        ("Nitrate (g/m3)", 2.0, "Flow (ML/d)", 86.4, []),
        ("Nitrate (µmol/L)", 2000 / 14.007, "Q (L/s)", 1000, []),
        ("Nitrate", 2.0, "Flow", 1000, ["--unit", "Nitrate=mg/L", "--unit", "Flow=L/s"]),
    ],
)
def test_units_are_converted(wqdesk, files, header, value, flow_header, flow_factor, options):
    paths = files(sample_table(value, header), flow_table(FLOW * flow_factor, header=flow_header))
    assert kg_of(wqdesk.json("load", *paths, "--method=beale", *options)) == pytest.approx(TRUE_KG.to_dict(), rel=1e-3)


def test_a_gauge_is_scaled_by_area_and_outlives_the_scope(wqdesk, files):
    paths = files(sample_table(2.0), sample_table(1.0, station="B"), flow_table(station="Weir"))
    assert "--gauge, from: Weir" in wqdesk.refusal("load", *paths)
    options = ["--gauge=Weir", "--area=A=30", "--area=Weir=120", "--stations=A", "--parameters=Nitrate"]
    found = wqdesk.json("load", *paths, *options, "--method=beale")
    assert kg_of(found) == pytest.approx((TRUE_KG / 4).to_dict())
    assert "times 0.25" in wqdesk.err


def test_dates_narrow_as_cutting_the_files_does(wqdesk, files):
    tables = sample_table(), flow_table()
    scoped = wqdesk.json("load", *files(*tables), "--from=2011", "--to=2014-06")
    cut = [table[table["date"].between("2011-01-01", "2014-06-30")] for table in tables]
    assert scoped == wqdesk.json("load", *files(*cut))
    assert list(kg_of(scoped)) == [2011, 2012, 2013]


def test_gaps_dry_days_and_tides_are_named(wqdesk, files):
    flow = pd.Series(FLOW, DAYS)
    flow["2010-03-02":"2010-03-04"] = flow["2011-05-01":"2011-05-20"] = np.nan
    flow["2012-06-01":"2012-08-31"] = 0
    flow["2013-02-01"] = -3
    found = wqdesk.json("load", *files(sample_table(2.0), flow_table(flow.to_numpy())))
    assert {row["year"]: row["code"] for row in found["withheld"]} == {
        2011: "load.long-gap",
        2013: "load.negative-flow",
    }
    assert "missing on 20 days" in found["withheld"][0]["reason"]
    assert kg_of(found)[2012] == pytest.approx(86.4 * 2 * flow["2012"].sum(), rel=1e-3)
    assert (found["loads"][0]["filled_days"], found["series"][0]["left_out"]) == (3, 4)


def test_readings_through_a_tide_give_the_net_flow(wqdesk, files):
    ebb, flood = flow_table(FLOW + 50), flow_table(FLOW - 50)
    tidal = pd.concat([ebb.assign(date=DAYS + pd.Timedelta("3h")), flood.assign(date=DAYS + pd.Timedelta("9h"))])
    found = wqdesk.json("load", *files(sample_table(2.0), tidal), "--method=beale")
    assert kg_of(found) == pytest.approx(TRUE_KG.to_dict())


def test_a_short_record_gets_what_it_supports_and_says_so(wqdesk, files):
    (year,) = wqdesk.json("load", *files(sample_table()[:12], flow_table()))["loads"]
    assert year["lower"] < year["kg"] < year["upper"]
    assert year["flow_normalised_kg"] is None
    assert "WRTDS needs 30" in wqdesk.err
    (year,) = wqdesk.json("load", *files(sample_table()[:12:3], flow_table()))["loads"]
    assert (year["method"], year["lower"]) == ("beale", None)
    assert "only a simple method" in wqdesk.err


def test_a_mostly_censored_record_says_so(wqdesk, files):
    limit = np.quantile(CONCENTRATION, 0.7).round(2)
    results = np.where(np.less(CONCENTRATION, limit), f"<{limit}", CONCENTRATION.astype(str))
    wqdesk.json("load", *files(sample_table(results), flow_table()))
    assert "are non-detects" in wqdesk.err


@pytest.mark.parametrize(
    ("flow_header", "header", "kg"),
    [("Flow (mL/s)", "Nitrate (mg/L as N)", 1581.12), ("Flow (L/s)", "Nitrate (µM)", 22146.7)],
)
def test_millilitres_and_micromoles(wqdesk, files, flow_header, header, kg):
    found = wqdesk.json(
        "load", *files(sample_table(100.0, header), flow_table(500.0, header=flow_header)), "--method=beale"
    )
    assert kg_of(found)[2012] == pytest.approx(kg, rel=1e-4)


def test_a_mistyped_year_of_flow_changes_nothing(wqdesk, files):
    stray = pd.DataFrame({"station": ["A"], "date": pd.to_datetime(["1912-05-01"]), "Flow (m3/s)": [4.0]})
    clean = wqdesk.json("load", *files(sample_table(), flow_table()), "--method=wrtds")
    assert wqdesk.json("load", *files(sample_table(), pd.concat([stray, flow_table()])), "--method=wrtds") == clean


@pytest.mark.parametrize(
    ("tables", "options", "message"),
    [
        ([sample_table()], [], "holds no flow"),
        ([flow_table()], [], "needs a concentration"),
        ([sample_table(7.5, "pH"), flow_table()], ["--parameter=pH"], "pH"),
        ([sample_table(9.0, "Temperature (°C)"), flow_table()], ["--parameter=Temperature"], "this is in °C"),
        ([sample_table(90.0, "E. coli (CFU/100mL)"), flow_table()], ["--parameter=E. coli"], "mass in a volume"),
        ([sample_table(header="Nitrate"), flow_table()], [], "has no unit"),
        ([sample_table(), flow_table(header="Flow")], [], "Flow has no unit"),
        ([sample_table(), flow_table()], ["--parameter=Zinc"], "no parameter named"),
        ([sample_table(), flow_table(station="Weir")], ["--station=Weir"], "no results there"),
        ([sample_table()[:12], flow_table()], ["--method=wrtds"], "auto, interpolation and beale"),
        ([sample_table()[:2], flow_table()], [], "needs 3 sampled days"),
        ([sample_table("<0.5"), flow_table()], [], f"between 0 t and {TRUE_KG[2015] / 4000:.0f} t"),
        ([sample_table("ND"), flow_table()], [], "nothing bounds the load"),
        ([sample_table(), flow_table(station="Weir")], [], "with --gauge, from: Weir"),
        ([sample_table()[:12], flow_table()[800:]], [], "samples run from 2010 to 2010"),
        ([sample_table(), flow_table(0 * FLOW)], [], "missing, zero"),
        ([sample_table(), flow_table(-FLOW)], [], "negative"),
        ([sample_table(), flow_table()[10::30]], ["--method=beale"], "need daily flow"),
        ([sample_table()[:9], flow_table()[10::30]], [], "10 visits with flow"),
        ([sample_table()[::6], flow_table()[10::30]], [], "A quarter of the year has no visit"),
        ([sample_table()[:8], flow_table()[:250]], [], "only part of the year"),
    ],
)
def test_an_impossible_request_gets_one_message(wqdesk, files, tables, options, message):
    assert message in wqdesk.refusal("load", *files(*tables), *options)


def test_several_series_are_summed_up_and_reported(wqdesk, files, tmp_path):
    samples = pd.concat([sample_table(2.0), sample_table(3.0, station="B"), sample_table(station="C")])
    paths = files(samples, flow_table(), flow_table(station="B"))
    printed = wqdesk("load", *paths, "--method=interpolation", "--report", tmp_path / "loads.xlsx")
    assert printed.startswith(f"B carries the most Nitrate as N: {1.5 * TRUE_KG.mean() / 1000:,.0f} t in a mean year.")
    assert "C has no flow of its own" in printed
    cells = [cell for sheet in load_workbook(tmp_path / "loads.xlsx") for row in sheet.values for cell in row]
    assert any(cell == pytest.approx(TRUE_KG[2012] / 1000) for cell in cells if isinstance(cell, float))


def test_a_mean_year_names_only_the_years_that_have_a_load(wqdesk, files):
    flow = flow_table()[lambda table: table["date"].dt.strftime("%Y-%m") != "2011-06"]
    samples = pd.concat([sample_table(), sample_table(station="B")])
    printed = wqdesk("load", *files(samples, flow, flow_table(station="B")), "--method=interpolation")
    assert "2010 and 2012 to 2015" in printed
