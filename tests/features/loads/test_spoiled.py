"""Records spoiled as real ones are. Each year is withheld with its reason, or is right within what is stated."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.engine import load_records as rivers
from tests.features.loads.records import CONCENTRATION, DAYS, FLOW, flow_table, sample_table
from tests.rivers import read, saved
from wqdesk.analyses.loads.analysis import estimate_loads
from wqdesk.analyses.loads.results import LoadSettings
from wqdesk.data.measurements import HELD
from wqdesk.engine.loads.annual import NEEDS, LoadEstimator
from wqdesk.engine.loads.change import change_margin
from wqdesk.errors import InputError
from wqdesk.features.loads.caveats import series_caveats
from wqdesk.features.loads.json_output import loads_json

HEADER = "Nitrate (mg/L as N)"
WATER_KG = pd.Series(86.4 * FLOW).groupby(DAYS.year).sum()
"""The load of 1 mg/L."""
TRUE_KG = pd.Series(86.4 * FLOW * CONCENTRATION).groupby(DAYS.year).sum()
MONTHLY = np.arange(len(DAYS)) % 30 == 10


def on_days(days, values=CONCENTRATION):
    return pd.DataFrame({"station": "A", "date": DAYS, HEADER: values})[days]


def censored(days, text, values=CONCENTRATION):
    return np.where(days, text, values.astype(str))


@pytest.fixture
def files(tmp_path):
    return lambda samples, flow=FLOW: [saved(samples, tmp_path / "s.csv"), saved(flow_table(flow), tmp_path / "q.csv")]


def by_year(rows, key):
    return {row["year"]: row[key] for row in rows}


@pytest.mark.parametrize("method", NEEDS)
def test_summer_samples_give_no_load(wqdesk, files, method):
    summer = on_days(DAYS.month.isin([5, 6, 7, 8, 9]) & (DAYS.day % 10 == 0))
    refusal = wqdesk.refusal("load", *files(summer), "--method", method)
    assert "January, February, March, April, October, November and December" in refusal


def test_a_season_without_water_needs_no_samples(wqdesk, files):
    flow = np.where(DAYS.month.isin([6, 7, 8, 9]), 0, FLOW)
    found = wqdesk.json("load", *files(on_days(MONTHLY & (flow > 0), 2.0), flow))
    truth = pd.Series(2 * 86.4 * flow).groupby(DAYS.year).sum()
    assert by_year(found["loads"], "kg") == pytest.approx(truth.to_dict(), rel=1e-3)


@pytest.mark.parametrize("method", ["auto", "wrtds"])
def test_samples_at_low_flow_alone_give_no_load(wqdesk, files, method):
    low = pd.Series(FLOW).groupby([DAYS.year, DAYS.month]).transform("min").to_numpy() == FLOW
    assert "at flows that the samples do not cover" in wqdesk.refusal("load", *files(on_days(low)), "--method", method)


@pytest.mark.parametrize("method", ["auto", "wrtds-kalman"])
def test_a_year_in_a_gap_has_no_load(wqdesk, files, method):
    found = wqdesk.json("load", *files(on_days(MONTHLY & ~DAYS.year.isin([2012, 2013]))), "--method", method)
    assert by_year(found["withheld"], "code") == {2012: "load.no-samples", 2013: "load.no-samples"}
    assert list(by_year(found["loads"], "kg")) == [2010, 2011, 2014, 2015]


@pytest.mark.parametrize("method", ["interpolation", "beale"])
def test_a_simple_method_gives_no_load_for_a_part_year(wqdesk, files, method):
    found = wqdesk.json("load", *files(on_days(MONTHLY & (DAYS < "2015-03-31"))), "--method", method)
    assert by_year(found["withheld"], "code") == {2015: "load.far-in-time"}


@pytest.mark.parametrize("method", NEEDS)
def test_years_of_non_detects_get_bounds_and_make_no_change(wqdesk, files, method):
    found = wqdesk.json("load", *files(sample_table(censored(DAYS.year < 2013, "<9"))), "--method", method)
    assert by_year(found["withheld"], "least_kg")[2011] == 0
    assert by_year(found["withheld"], "most_kg")[2011] == pytest.approx(9 * WATER_KG[2011], rel=0.02)
    assert min(by_year(found["loads"], "kg")) >= 2013
    assert found["series"][0]["flow_normalised_change"] is None


def test_no_stand_in_makes_a_simple_methods_load(wqdesk, files):
    found = wqdesk.json(
        "load", *files(sample_table(censored(DAYS == "2011-04-06", "<50", 0 * FLOW + 2))), "--method=beale"
    )
    (year,) = found["withheld"]
    assert year["year"] == 2011
    assert year["least_kg"] < 2 * WATER_KG[2011] < year["most_kg"]


@pytest.mark.parametrize("method", ["auto", "beale"])
def test_years_above_a_limit_get_only_a_least_load(wqdesk, files, method):
    above = (DAYS.year == 2011) & (CONCENTRATION > 0.3)
    found = wqdesk.json("load", *files(sample_table(censored(above, ">0.3"))), "--method", method)
    (year,) = found["withheld"]
    assert (year["year"], year["code"], year["most_kg"]) == (2011, "load.at-least", None)
    assert 0 < year["least_kg"] < TRUE_KG[2011]


def test_a_bare_nd_is_under_the_least_value_detected(wqdesk, files):
    low = np.less(CONCENTRATION, np.quantile(CONCENTRATION, 0.3))
    least = CONCENTRATION[MONTHLY & ~low].min()
    bare, stated = (wqdesk.json("load", *files(sample_table(censored(low, text)))) for text in ("ND", f"<{least}"))
    assert bare["series"][0]["samples"] == MONTHLY.sum()
    assert by_year(bare["loads"], "kg") == pytest.approx(by_year(stated["loads"], "kg"))


def test_a_result_too_high_to_measure_spares_the_other_years(wqdesk, files):
    found = wqdesk.json("load", *files(sample_table(censored(DAYS == "2011-04-06", "TNTC"))))
    assert found["series"][0]["samples"] == MONTHLY.sum()
    assert by_year(found["loads"], "kg")[2014] == pytest.approx(TRUE_KG[2014], rel=0.2)


@pytest.mark.parametrize(("parameter", "code"), [("Flow", "load.held-flow"), ("Nitrate", "load.held-results")])
@pytest.mark.parametrize("years", [[2010], [2012, 2013], [2014, 2015]])
def test_years_beyond_a_step_in_the_unit_are_withheld(files, parameter, code, years):
    data = read(*files(sample_table(2.0)))
    whole = data.dataset.measurements
    of_parameter = whole.results["parameter"] == [one.name for one in whole.parameters].index(parameter)
    held = of_parameter & pd.DatetimeIndex(whole.of_results("time")).year.isin(years)
    results = whole.results.assign(value=whole.results["value"] * np.where(held, 35.3, 1), **{HELD: held})
    stepped = replace(data)
    vars(stepped)["dataset"] = replace(data.dataset, measurements=replace(whole, results=results))
    result = estimate_loads(stepped, LoadSettings())
    found = loads_json(result)
    assert by_year(found["withheld"], "code") == dict.fromkeys(years, code)
    assert by_year(found["loads"], "kg") == pytest.approx((2 * WATER_KG.drop(years)).to_dict(), rel=1e-3)
    assert "by a unit's factor" in str(series_caveats(result.series[0], "auto"))


@pytest.mark.parametrize(("yearly", "words"), [(0, "neither a rise nor a fall"), (-0.3, "fell by"), (0.3, "rose by")])
def test_a_change_is_worded_by_its_interval(wqdesk, files, yearly, words):
    noise = 0.2 * np.random.default_rng(1).standard_normal(len(DAYS))
    paths = files(sample_table(np.exp(yearly * np.arange(len(DAYS)) / 365.25 + noise).round(4)))
    assert words in wqdesk("load", *paths, "--method=wrtds")
    (series,) = wqdesk.json("load", *paths, "--method=wrtds")["series"]
    assert series["flow_normalised_change_lower"] < np.expm1(5 * yearly) < series["flow_normalised_change_upper"]
    assert series["flow_normalised_change_years"] == [2010, 2015]


def test_the_interval_of_a_change_holds_and_finds_a_large_one():
    rng, ends = np.random.default_rng(0), []
    for mechanism in 8 * [rivers.diluting, rivers.flushing, rivers.saturating, rivers.stored]:
        flow = rivers.simulated_flow(rng, 8)
        halving = 0.5 ** (np.arange(len(flow.days)) / 365.25 / 7)
        estimator = LoadEstimator(
            rivers.sampled(rivers.simulated_concentration(rng, mechanism, flow) * halving, flow), flow
        )
        line = estimator.estimate("wrtds").flow_normalised_kg
        ends.append(line[-1] / line[0] * change_margin(estimator, 0, 7) ** np.array([-1, 1]))
    lower, upper = np.transpose(ends)
    assert np.mean((lower < 0.5) & (upper > 0.5)) >= 0.8
    assert np.mean(upper < 1) >= 0.7


SPOILED = {
    "moved month": np.where(DAYS.year < 2013, DAYS.month % 3 == 1, DAYS.month % 3 == 0) & (DAYS.day == 15),
    "part years": MONTHLY & (DAYS > "2010-10") & (DAYS < "2015-04"),
    "long gap": MONTHLY & ((DAYS < "2011-04") | (DAYS > "2013-10")),
    "closed": MONTHLY & (DAYS < "2013-07"),
    "busy month": MONTHLY | ((DAYS.year == 2012) & (DAYS.month == 7)),
    "summers only at the end": MONTHLY & ((DAYS.year < 2013) | DAYS.month.isin([6, 7, 8])),
    "changing limit": MONTHLY,
}


@pytest.mark.parametrize("kind", SPOILED)
def test_what_is_stated_of_a_spoiled_record_holds(files, kind):
    rng, held = np.random.default_rng(2), []
    for mechanism in rivers.MECHANISMS:
        daily = rivers.simulated_flow(rng, 7)
        flow = (daily.flow[-len(DAYS) :] + 0.1).round(3)
        true = (20 * rivers.simulated_concentration(rng, mechanism, daily)[-len(DAYS) :]).round(4)
        limit = np.quantile(true, np.where(DAYS.year < 2013, 0.9, 0.2)).round(3) * (kind == "changing limit")
        results = censored(true < limit, np.char.add("<", limit.astype(str)), true)
        try:
            found = loads_json(estimate_loads(read(*files(on_days(SPOILED[kind], results), flow)), LoadSettings()))
        except InputError as refusal:
            assert "at flows that the samples do not cover" in str(refusal)
            continue
        truth = pd.Series(86.4 * flow * true).groupby(DAYS.year).sum()
        held += [row["lower"] < truth[row["year"]] < row["upper"] for row in found["loads"]]
        held += [row["least_kg"] <= truth[row["year"]] < row["most_kg"] for row in found["withheld"] if row["most_kg"]]
    assert len(held) >= 20
    assert np.mean(held) >= 0.8


def test_years_after_a_change_to_summer_sampling_give_no_load_and_no_change(wqdesk, files):
    found = wqdesk.json("load", *files(on_days(MONTHLY & ((DAYS.year < 2013) | DAYS.month.isin([6, 7, 8, 9])))))
    assert by_year(found["withheld"], "code") == {2015: "load.unseen-season"}
    assert found["series"][0]["flow_normalised_change"] is None


@pytest.mark.parametrize("text", ["ND", "0"])
def test_bare_non_detects_of_an_earlier_and_higher_limit_are_not_taken_as_low(wqdesk, files, text):
    values = np.exp(0.5 * np.random.default_rng(0).standard_normal(len(DAYS))).round(3)
    weekly, truth = np.arange(len(DAYS)) % 7 == 0, pd.Series(86.4 * FLOW * values).groupby(DAYS.year).sum()
    samples = on_days(weekly, censored((DAYS.year < 2013) & (values < 1.2), text, values))
    kg = by_year(wqdesk.json("load", *files(samples), "--method", "wrtds")["loads"], "kg")
    assert sum(kg[year] for year in (2010, 2011, 2012)) == pytest.approx(truth.loc[:2012].sum(), rel=0.15)


def test_an_unsampled_flood_in_a_year_without_a_load_does_not_set_the_normalised_line(wqdesk, files):
    flood = (DAYS >= "2012-04-01") & (DAYS < "2012-05-01")
    flow = np.where(flood, 3 * FLOW.max(), FLOW)
    flow[(DAYS >= "2012-09-01") & (DAYS < "2012-10-01")] = np.nan
    found = wqdesk.json("load", *files(on_days(MONTHLY & ~flood), flow), "--method", "wrtds")
    assert set(by_year(found["loads"], "flow_normalised_kg").values()) == {None}
    assert "no flow-normalised load" in str(found["series"][0]["caveats"])
