"""Simulated rivers with storms and spoiled records, under a closure and under a programme."""

import re

import numpy as np
import pandas as pd
import pytest

from tests.rivers import read, saved
from wqdesk.analyses.estimates.checking import new_results
from wqdesk.project.adoption import recipe_of

SOLIDS, PHOSPHORUS, HEAT = "Suspended solids (mg/L)", "Total phosphorus (mg/L)", "Temperature (°C)"
ALDER, BIRCH = ["A1", "A2", "A3", "A4", "A5"], ["B1", "B2", "B3"]
PLANS = {"closure": ("plan", "--close=A3,B3", "--models=linear"), "programme": ("programme", "--option=rotation")}
either_plan = pytest.mark.parametrize("plan", PLANS)


def two_rivers(seed=0, years=12, shared=0.25):
    """From 2005. Each river's stations share part of their noise."""
    rng, dates = np.random.default_rng(seed), pd.date_range("2005-01-01", periods=12 * years, freq="MS")
    season, sizes = np.sin(2 * np.pi * (dates.month.to_numpy() - 4) / 12)[:, None], [len(ALDER), len(BIRCH)]

    def noise():
        return shared * rng.normal(size=(len(dates), 2)).repeat(sizes, axis=1) + rng.normal(0, 0.2, (len(dates), 8))

    table = {
        "River": np.tile(np.repeat(["Alder", "Birch"], sizes), len(dates)),
        "Station": (ALDER + BIRCH) * len(dates),
        "Date": (dates + pd.Timedelta(days=14)).repeat(8),
        SOLIDS: 5 * np.exp(0.2 * season + noise()),
        PHOSPHORUS: 0.1 * np.exp(noise()),
        HEAT: 12 + 9 * season + 2 * noise(),
    }
    return pd.DataFrame({name: np.ravel(values) for name, values in table.items()}).round(
        dict.fromkeys([SOLIDS, PHOSPHORUS, HEAT], 4)
    )


def split(table, year=2013):
    return table[table["Date"].dt.year < year].copy(), table[table["Date"].dt.year >= year].copy()


def january(table, without=("A3", "B3")):
    return table[(table["Date"] == "2013-01-15") & ~table["Station"].isin(without)].copy()


def times(table, stations, columns, factor):
    table = table.copy()
    table.loc[table["Station"].isin(stations), columns] *= factor
    return table


def is_stormy(dates):
    return (12 * dates.dt.year + dates.dt.month) % 10 == 0


def with_storms(table, seed=1):
    """One month in ten, the Alder's solids rise up to fiftyfold, by another amount at each station."""
    rng, table = np.random.default_rng(seed), table.copy()
    struck = is_stormy(table["Date"]) & (table["River"] == "Alder")
    strength = rng.uniform(1, 3, struck.sum() // len(ALDER)).repeat(len(ALDER)) * rng.uniform(0.3, 1.3, struck.sum())
    table.loc[struck, [SOLIDS, PHOSPHORUS]] *= np.exp(strength[:, None] * [1, 0.7])
    return table


@pytest.fixture
def adopt(wqdesk, tmp_path):
    """Adopts a plan on a record. What it returns gives the JSON for a new table, with the estimates as a table."""

    def adopted(plan, record, *options):
        project = tmp_path / "p.wqdesk"
        wqdesk(PLANS[plan][0], saved(record, tmp_path / "old.csv"), *PLANS[plan][1:], *options, "--save", project)

        def estimate(new, *more):
            found = wqdesk.json("estimate", project, saved(new, tmp_path / "new.csv"), *more)
            numbers = dict.fromkeys(["predicted", "lower", "upper", "breach_chance"], float)
            return found | {"table": pd.DataFrame(found["estimates"]).astype(numbers) if found["estimates"] else None}

        return estimate

    return adopted


def row(found, station="A3", parameter="Suspended solids"):
    table = found["table"]
    return table[(table["station"] == station) & (table["parameter"] == parameter)].iloc[-1]


def against(found, truth, stations=("A3",), columns=(SOLIDS, PHOSPHORUS)):
    """The estimates beside the true values, with whether each interval holds its value."""
    true = truth.melt(["Station", "Date"], columns, "parameter", "true").query("Station in @stations")
    true = true.assign(date=true["Date"].astype(str), parameter=true["parameter"].str.split(r" \(").str[0])
    both = found["table"].merge(true.rename(columns={"Station": "station"}))
    return both.assign(held=both["true"].between(both["lower"], both["upper"]))


@either_plan
def test_a_storm_is_used_leads_the_answer_and_draws_the_visit(adopt, wqdesk, tmp_path, plan):
    record, later = split(two_rivers())
    estimate = adopt(plan, record, "--limit", "Suspended solids=25")
    calm = estimate(january(later))
    assert calm["events"] == []
    # One station passes its record many times over, and the others only just.
    storm = times(times(january(later), ["A2"], [SOLIDS], 20), ["A1", "A4"], [SOLIDS], 8)
    found = estimate(storm)
    (event,) = found["events"]
    assert (event["river"], event["stations"][0], event["unvisited"]) == ("Alder", "A2", ["A3"])
    assert not any("implausible" in cause["warning"] for cause in found["causes"])
    assert row(found)["predicted"] > 3 * row(calm)["predicted"]
    assert row(found)["upper"] > storm[SOLIDS].nlargest(2).min()
    assert row(found, "B3")["upper"] < 25
    assert found["extra_visits"][0]["station"] == "A3"
    printed = wqdesk("estimate", tmp_path / "p.wqdesk", tmp_path / "new.csv")
    assert printed.startswith("An event on Alder in Jan 2013, at A2")


@either_plan
def test_a_slip_is_held_back_unless_the_rest_of_its_visit_bears_it_out(adopt, plan):
    record, later = split(two_rivers())
    estimate = adopt(plan, record)
    for stations, columns, factor, is_event in (
        (["A2"], [SOLIDS], 20, False),
        (["A2", "B1"], [SOLIDS], 20, False),
        (ALDER + BIRCH, [SOLIDS, PHOSPHORUS], 1000, False),
        (["A2"], [SOLIDS, PHOSPHORUS], 20, True),
    ):
        found = estimate(times(january(later), stations, columns, factor))
        assert bool(found["events"]) == is_event
        assert any("implausible" in cause["warning"] for cause in found["causes"]) != is_event


def test_stations_share_an_event_though_nothing_says_that_they_are_neighbours(adopt):
    record, later = split(two_rivers(shared=0).drop(columns="River"))
    found = adopt("programme", record)(times(january(later), ALDER, [SOLIDS], 10))
    assert set(found["events"][0]["stations"]) == {"A1", "A2", "A4", "A5"}
    assert not any("implausible" in cause["warning"] for cause in found["causes"])


@either_plan
def test_intervals_hold_nine_in_ten_in_storms_and_in_calm(adopt, plan):
    record, later = split(two_rivers(years=17))
    later = with_storms(later)
    found = adopt(plan, record)(later[~later["Station"].isin(["A3", "B3"])])
    both = against(found, later)
    in_storm = is_stormy(both["Date"])
    assert both["held"][in_storm].mean() > 0.85
    assert both["held"][~in_storm].mean() > 0.85
    assert 0.5 < both["predicted"][in_storm].sum() / both["true"][in_storm].sum() < 1.3
    named = is_stormy(pd.to_datetime(pd.Series([event["date"] for event in found["events"]])))
    assert (named.all(), len(named) >= 7) == (True, True)  # of 11, some of them slight


@either_plan
def test_a_season_that_the_record_never_saw_is_withheld(adopt, plan):
    record, later = split(two_rivers())
    is_summer = record["Date"].dt.month.between(5, 9)
    found = adopt(plan, record[is_summer | (record["Station"] != "A3")])(later[~later["Station"].isin(["A3", "B3"])])
    both = against(found, later, columns=[HEAT])
    summer = both["Date"].dt.month.between(5, 9)
    assert list(both["predicted"].notna()) == list(summer)
    assert both["held"][summer].mean() > 0.75
    assert all("no samples from this season" in " ".join(texts) for texts in both["warnings"][~summer])
    assert not any("none of its inputs" in cause["warning"] for cause in found["causes"])


def test_a_model_is_not_trusted_for_ever_without_a_sample(adopt):
    record, later = split(two_rivers(), 2008)
    estimate, is_open = adopt("closure", record), ~later["Station"].isin(["A3", "B3"])
    both = against(estimate(later[is_open]), later)
    assert both["predicted"][both["Date"] < "2015-05"].notna().all()  # two and a half times its three years
    assert both["predicted"][both["Date"] > "2015-08"].isna().all()
    assert against(estimate(later[is_open | (later["Date"] == "2012-06-15")]), later)["predicted"].notna().all()


@either_plan
def test_every_station_depth_and_parameter_is_tested_against_its_limit(adopt, plan):
    record, later = split(two_rivers().assign(**{"Depth (m)": 0.5}))
    estimate = adopt(plan, record, "--standard=gb3838", "--parameters=Suspended solids,Temperature")
    new = january(later).assign(**{PHOSPHORUS: 0.1})
    added = new[:3].assign(Station=["A1", "B1", "New"], River=["Alder", "Birch", "Alder"])
    added = added.assign(**{"Depth (m)": [8, 0.5, 0.5], PHOSPHORUS: [0.5, 0.6, 0.7]})
    found = estimate(pd.concat([new[new["Station"] != "B1"], added]), "--stations=A3")
    assert {(one["station"], one["result"], one["depth"]) for one in found["breaches"]} == {
        ("A1", "0.5", 8),
        ("B1", "0.6", 0.5),
        ("New", "0.7", 0.5),
    }
    alone = estimate(added[2:])
    assert ([one["station"] for one in alone["breaches"]], alone["estimates"]) == (["New"], [])


@either_plan
def test_no_breach_is_said_only_of_what_could_be_judged(adopt, wqdesk, tmp_path, plan):
    record, later = split(two_rivers())
    new = january(later).astype({PHOSPHORUS: object})
    new.loc[new["Station"].isin(["A1", "A2"]), PHOSPHORUS] = ["<2", "ND"]
    found = adopt(plan, record, "--limit", "Total phosphorus=1")(new)
    assert (found["breaches"], found["judged"], found["unjudged"][0][:9]) == ([], 4, "2 results")
    printed = wqdesk("estimate", tmp_path / "p.wqdesk", tmp_path / "new.csv")
    assert "No breach in the 4 new results that could be judged. No limit is set for Suspended solids" in printed
    assert "2 results cannot be judged" in printed


@either_plan
def test_a_bare_non_detect_is_a_low_value(adopt, plan):
    record, later = split(two_rivers())
    estimate, new = adopt(plan, record), january(later).astype({SOLIDS: object})
    bare, limited = (
        row(estimate(new.assign(**{SOLIDS: new[SOLIDS].mask(new["River"] == "Alder", text)})))
        for text in ("ND", f"<{record[SOLIDS].min() * 1.2:.2f}")
    )
    assert bare["upper"] == pytest.approx(limited["upper"], rel=0.2)
    assert bare["upper"] < record[SOLIDS].median()


@either_plan
def test_stand_ins_make_no_breach(adopt, plan):
    record, later = split(two_rivers())
    record[SOLIDS] = record[SOLIDS].astype(object).mask((record[SOLIDS] < 4.5) & (record["Station"] == "A3"), "<4.5")
    found = adopt(plan, record, "--limit", "Suspended solids=1.5")(times(january(later), ALDER, [SOLIDS], 0.7))
    assert row(found)["predicted"] < 4.5
    assert (row(found)["lower"], np.isnan(row(found)["breach_chance"])) == (0, True)
    assert "Suspended solids at A3" in found["unjudged"][0]


def test_a_detection_just_over_a_record_of_non_detects_is_no_slip(adopt):
    record, later = split(two_rivers().assign(**{"Oil (mg/L)": "<0.5"}))
    found = adopt("programme", record)(january(later).assign(**{"Oil (mg/L)": ["0.7"] + ["<0.5"] * 5}))
    assert not any("implausible" in cause["warning"] for cause in found["causes"])


def test_a_later_file_for_the_month_of_adoption_is_checked(tmp_path):
    record, _ = split(two_rivers())
    old, late = saved(record, tmp_path / "old.csv"), record[-8:-7].assign(Date=pd.Timestamp("2012-12-28"))
    data = read(old, saved(late, tmp_path / "late.csv"))
    new = new_results(data, recipe_of(read(old), ()), ())
    assert list(data.measurements.of_results("time")[new]) == [np.datetime64("2012-12-28")] * 3


def test_the_page_leads_with_the_event_and_shows_a_breach_that_allows_no_estimate(adopt, app, tmp_path):
    record, later = split(two_rivers())
    adopt("programme", record, "--limit", "Suspended solids=25")
    app.drop(tmp_path / "p.wqdesk")
    app.load(saved(january(later)[:1].assign(Station="New", **{SOLIDS: 40}), tmp_path / "other.csv"))
    page = app.window.page
    assert [one.station for one in page.run_on_show.result.breaches] == ["New"]
    app.load(saved(times(january(later), ["A1", "A2"], [SOLIDS], 20), tmp_path / "storm.csv"))
    section = page.section(page.run_on_show.result)
    assert "An event on Alder" in section.headline[0]
    assert "An event on Alder" in section.risk


@either_plan
def test_one_parameter_in_another_unit_at_every_station_is_no_event(adopt, plan):
    nitrate = "Nitrate (mg/L as N)"
    record, later = split(two_rivers().rename(columns={PHOSPHORUS: nitrate}))
    found = adopt(plan, record)(times(january(later), ALDER + BIRCH, [nitrate], 4.43))
    assert found["events"] == []
    assert any("implausible" in cause["warning"] for cause in found["causes"])
    assert not row(found, parameter="Nitrate")["predicted"] > 0.2


def test_oxygen_that_is_saturated_enough_is_no_breach_to_a_closure_a_replay_or_a_check(adopt, wqdesk, tmp_path):
    table = two_rivers()
    table = table[["Station", "Date"]].assign(
        **{
            "Dissolved oxygen (mg/L)": 6.5 + table[PHOSPHORUS],
            "Dissolved oxygen (% saturation)": 95 + table[PHOSPHORUS],
        }
    )
    record, later = split(table)
    options = saved(record, tmp_path / "r.csv"), "--standard=gb3838", "--target=I"
    verdict = wqdesk.json("plan", *options, "--close=A3", "--models=linear")["verdicts"][0]
    assert ("7.5" in verdict["reason"], verdict["breaches"]) == (True, 0)
    assert wqdesk.json("programme", *options)["options"][0]["breaches"]["measured"] == 0
    found = adopt("closure", record, *options[1:])(january(later, without=()))
    assert not any("check sample breaches" in text for one in found["estimates"] for text in one["warnings"])


def test_a_few_striking_results_among_very_many_are_an_event_only_if_they_breach_a_limit(adopt):
    rng, table = np.random.default_rng(0), two_rivers()
    table = table.assign(
        **{f"Trace {letter} (mg/L)": rng.lognormal(0, 0.2, len(table)) for letter in "ABCDEFGHIJKLMNOPQ"}
    )
    record, later = split(table)
    estimate, new = adopt("closure", record), times(january(later), ["A1", "A2"], [SOLIDS], 12)
    assert estimate(new)["events"] == []
    assert len(estimate(new, "--limit", "Suspended solids=25")["events"]) == 1


@either_plan
@pytest.mark.parametrize("factor", [10, 1000])
def test_results_that_are_implausibly_low_clear_no_limit(adopt, plan, factor):
    record, later = split(two_rivers())
    new = times(january(later), ALDER + BIRCH, [PHOSPHORUS], 1 / factor)
    found = adopt(plan, record, "--limit", "Total phosphorus=0.2", "Suspended solids=50")(new)
    assert found["judged"] == 6
    assert found["unjudged"][0].startswith("6 results cannot be judged, because they may be mistakes")


def test_a_thaw_that_raises_a_second_parameter_less_is_no_change_of_unit(adopt):
    record, later = split(two_rivers(shared=0))
    usual = january(later).assign(**{SOLIDS: 4.1, PHOSPHORUS: 0.1})
    estimate, tripled = adopt("closure", record), times(usual, ALDER + BIRCH, [PHOSPHORUS], 3.07)
    assert any("implausible" in cause["warning"] for cause in estimate(tripled)["causes"])
    thaw = estimate(times(tripled, ALDER + BIRCH, [SOLIDS], 1.8))
    assert not any("implausible" in cause["warning"] for cause in thaw["causes"])
    assert row(thaw, parameter="Total phosphorus")["predicted"] > 0.1


def test_only_the_estimates_that_are_counted_are_said_to_have_a_warning(adopt, wqdesk, tmp_path):
    record, later = split(two_rivers())
    adopt("programme", record, "--limit", "Total phosphorus=0.001", "Suspended solids=0.001")
    said = wqdesk("estimate", tmp_path / "p.wqdesk", saved(january(later), tmp_path / "new.csv"))
    given, warned = map(int, re.search(r"(\d+) estimates for .* (\d+) with a warning", said).groups())
    assert 0 < warned <= given


def test_a_programme_for_some_stations_plans_no_visit_before_it_was_adopted(wqdesk, tmp_path):
    record, later = split(two_rivers())
    record = record[(record["Date"] < "2012-11-01") | (record["River"] == "Alder")]
    project, new = tmp_path / "p.wqdesk", saved(january(later, without=()), tmp_path / "new.csv")
    wqdesk("programme", saved(record, tmp_path / "old.csv"), "--river=Birch", "--budget=90%", "--save", project)
    printed = wqdesk("estimate", project, new)
    assert "Planned visits have no results" not in printed and "2013" in printed
