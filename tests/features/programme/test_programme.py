from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from tests.rivers import data_of, river, saved
from wqdesk.analyses.programme import reasons
from wqdesk.analyses.programme.analysis import ProgrammeDesigner, design_programme
from wqdesk.analyses.programme.results import Breaches, ProgrammeSettings
from wqdesk.engine.programme.calendars import Visit
from wqdesk.features.programme.views import curve_view, programme_section
from wqdesk.runtime.progress import no_progress
from wqdesk.runtime.workers import WorkerPool

TEST_YEAR = 2009


@pytest.fixture
def table():
    return river(stations=6, parameters=3, gaps=0)


def designer_of(data):
    return ProgrammeDesigner(data, ProgrammeSettings(), no_progress, WorkerPool(1))


def options_of(found):
    return {option["option"]: option for option in found["options"]}


def visits_of(found):
    return {(row["station"], month): row for row in found["schedule"] for month in row["months"]}


def scheduled(table, found):
    return pd.MultiIndex.from_arrays([table["station"], table["date"].dt.month]).isin(list(visits_of(found)))


@pytest.mark.parametrize(
    ("options", "visits"),
    [(["--budget=33.33%"], 24), (["--budget=33%", "--option=designed"], 23), (["--budget=100%"], 72)],
)
def test_the_schedule_spends_the_budget_and_no_more(wqdesk, table, tmp_path, options, visits):
    found = wqdesk.json("programme", saved(table, tmp_path / "r.csv"), *options)
    assert len(visits_of(found)) == visits
    assert all(option["cost"] <= visits / 72 + 1e-9 for option in found["options"][1:])
    assert found["schedule"][0]["parameters"] == ["temperature", "conductivity", "nitrate"]


def test_a_replay_scores_what_filling_the_thinned_file_gives(wqdesk, table, tmp_path):
    path, limit = saved(table, tmp_path / "r.csv"), 5.0
    found = wqdesk.json("programme", path, "--option=rotation", "--limit", f"nitrate={limit}")
    assert found["test_years"] == [TEST_YEAR, 2011]
    kept = scheduled(table, found) | (table["date"].dt.year < TEST_YEAR)
    filled = wqdesk.json("fill", saved(table[kept], tmp_path / "thin.csv"), "--to=2011", f"--limit=nitrate={limit}")

    rows = table.assign(kept=kept, year=table["date"].dt.year, date=table["date"].dt.strftime("%Y-%m-15"))
    rows = rows.melt(["station", "date", "year", "kept"], var_name="parameter", value_name="truth")
    deviations = rows.groupby(["station", "parameter"])["truth"].std(ddof=0)
    rows = rows.merge(pd.DataFrame(filled["values"])).query(f"year >= {TEST_YEAR}")
    means = rows.groupby(["station", "parameter", "year"])[["value", "truth"]].mean()
    errors = (means["value"] - means["truth"]).abs()
    option = options_of(found)["rotation"]
    assert option["error"] == pytest.approx((errors.groupby(["station", "parameter"]).mean() / deviations).mean())
    shares = (errors / means["truth"]).drop("temperature", level="parameter")
    assert (shares <= option["within"] + 1e-12).mean() == pytest.approx(0.9, abs=0.02)
    degrees = errors.xs("temperature", level="parameter").quantile(0.9, interpolation="higher")
    assert option["in_own_units"] == {"temperature": pytest.approx(degrees)}
    assert "temperature" not in option["by_parameter"]

    nitrate = rows.query("parameter == 'nitrate'")
    breach, alarm = nitrate["truth"] > limit, ~nitrate["kept"] & (nitrate["breach_chance"] >= 0.5)
    assert option["breaches"] == {
        "measured": (breach & nitrate["kept"]).sum(),
        "flagged": (breach & alarm).sum(),
        "missed": (breach & ~nitrate["kept"] & ~alarm).sum(),
        "false_alarms": (~breach & alarm).sum(),
        "undecided": 0,
    }
    assert sorted(option["breaches"].values())[1] > 0
    assert option["against_usual"] < 1


def test_yearly_classes_come_from_the_samples_kept_alone(wqdesk, table, tmp_path):
    nitrate = table.groupby("station")["nitrate"].transform(lambda own: 4 * own / own.mean())
    table = table.assign(nitrate=nitrate.round(3))
    (tmp_path / "limits.csv").write_text("parameter,maximum,statistic\nnitrate,4,mean\n")
    limits = "--standard", tmp_path / "limits.csv"
    found = wqdesk.json("programme", saved(table, tmp_path / "r.csv"), "--option=rotation", *limits)
    tested = table.assign(kept=table["nitrate"].where(scheduled(table, found))).query(f"date.dt.year >= {TEST_YEAR}")
    fails = tested.groupby(["station", tested["date"].dt.year])[["nitrate", "kept"]].mean() > 4
    options = options_of(found)
    assert options["rotation"]["classes"] == 18
    assert options["rotation"]["classes_changed"] == (fails["nitrate"] != fails["kept"]).sum() > 0
    assert options["close"]["classes_changed"] == 3 * len(options["close"]["closed"])


def test_no_hidden_value_moves_a_replays_design_or_its_estimates(table, tmp_path):
    def replayed(table):
        replay, planner = designer_of(data_of(table, tmp_path))._replay
        calendar = planner.calendar("designed", 0.5)
        return calendar, replay.follow(calendar, no_progress, WorkerPool(1))[1]

    table = table.astype({"nitrate": object})
    table.loc[[7, 13, 700, 701, 702, 703], "nitrate"] = "ND"
    calendar, estimates = replayed(table)
    skipped = calendar[table["station"].str[1:].astype(int) - 1, table["date"].dt.month - 1] == Visit.NONE
    hidden = skipped & (table["date"].dt.year >= TEST_YEAR)
    table.loc[hidden, ["temperature", "conductivity", "nitrate"]] = [30.0, 900.0, 0.001]
    again, moved = replayed(table)
    assert (again == calendar).all()
    assert np.array_equal(moved, estimates)


def test_costs_and_rules_come_from_the_file_and_every_option_keeps_them(wqdesk, table, tmp_path):
    prices = {"S1": 10, "S2": 10, "S3": 400, "S4": 20, "S5": 20, "S6": 300}
    stations = [
        f"{code},{price},{9 if code == 'S6' else ''},{'yes' if code == 'S3' else ''}" for code, price in prices.items()
    ]
    (tmp_path / "costs.csv").write_text("\n".join(["station,visit_cost,least_visits,must_stay_open", *stations]))
    (tmp_path / "more.csv").write_text("parameter,cost\nnitrate,200\n")
    costs = "--costs", tmp_path / "costs.csv", "--set-up", tmp_path / "more.csv"
    found = wqdesk.json("programme", saved(table, tmp_path / "r.csv"), *costs, "--budget=60%", "--option=designed")
    assert found["cost_today"] == 12 * (sum(prices.values()) + 6 * 200)
    visits, options = visits_of(found), options_of(found)
    spent = sum(prices[station] + 200 * ("nitrate" in row["parameters"]) for (station, _), row in visits.items())
    assert spent / found["cost_today"] == pytest.approx(options["designed"]["cost"])
    assert spent <= 0.6 * found["cost_today"]
    assert sum(station == "S6" and row["visit"] == "full" for (station, _), row in visits.items()) >= 9
    assert any(row["visit"] == "field" for row in visits.values())
    assert not {"S3", "S6"} & {code for option in options.values() for code in option["closed"]}
    assert "field_only" in options
    assert options["designed"]["expected_error"] < 0.9 * options["rotation"]["expected_error"]
    assert "rules alone cost" in wqdesk.refusal("programme", tmp_path / "r.csv", *costs, "--budget=10%")


def test_today_is_how_each_station_has_lately_been_visited(table, tmp_path):
    station, month, year = table["station"], table["date"].dt.month, table["date"].dt.year
    dropped = ((station == "S1") & (month % 3 != 0)) | ((station == "S2") & (year > 2008))
    dropped |= ((station == "S3") & (month < 3)) | ((station == "S4") & (year == 2011) & (month == 5))
    twice = table[station == "S5"].assign(date=table["date"] + pd.Timedelta(days=14))
    found = design_programme(data_of(pd.concat([table[~dropped], twice]), tmp_path), ProgrammeSettings())
    assert np.count_nonzero(found.today.calendar, axis=1).tolist() == [4, 0, 10, 12, 12, 12]
    assert found.cost_today == 4 + 10 + 12 + 24 + 12
    assert all((option.calendar <= found.today.calendar).all() for option in found.options)
    assert np.count_nonzero(found.option("rotation").calendar, axis=1).tolist() == [2, 0, 5, 6, 6, 6]
    assert {reasons.stopped(stations=["S2"]), reasons.several_a_month(stations=["S5"])} <= set(found.notes)


def test_a_gauge_is_no_visit_and_goes_on_recording(table, tmp_path):
    days = pd.date_range("1995-01-01", "2013-06-30", freq="5D")
    flow = pd.DataFrame({"station": "S1", "date": days, "flow (m3/s)": 5 + np.sin(np.arange(len(days)))})
    table = table[table["date"].dt.month % 2 == 0]
    study = designer_of(data_of(pd.concat([table, flow]), tmp_path))
    assert study.practice.cost == 36
    replay = study._replay[0]
    assert replay.years == [2009, 2010, 2011]
    kept, *_ = replay.follow(np.zeros((6, 12), int), no_progress, WorkerPool(1))
    assert kept[:, 0, 3].all()
    assert not kept[:, :, :3].any()


def test_closing_comes_with_the_verdicts_of_a_plan(wqdesk, table, tmp_path):
    path = saved(table, tmp_path / "r.csv")
    found = wqdesk.json("programme", path, "--option=close", "--budget=70%")
    closed = options_of(found)["close"]["closed"]
    assert len(closed) == 2
    assert found["verdicts"] == wqdesk.json("plan", path, "--close", ",".join(closed), "--models=blend")["verdicts"]


def test_the_smallest_trend_grows_as_the_samples_thin_and_the_curve_falls_with_cost(table, tmp_path):
    found = design_programme(data_of(table, tmp_path), ProgrammeSettings())
    assert found.option("rotation").trend / found.today.trend == pytest.approx(2**0.5, rel=0.03)
    assert found.option("close").unsampled == 9
    points = [point for point in found.curve if point.option == "designed"]
    assert (points[0].cost, points[-1].cost) == (0.25, 1)
    assert (np.diff([point.expected_error for point in points]) < 0).all()


@pytest.mark.parametrize(
    ("periods", "change", "note"),
    [
        (20, {}, "programme.too-short"),
        (36, {}, "programme.one-test-year"),
        (60, {"temperature": "<2", "conductivity": "<5"}, reasons.NOTHING_MODELLED.code),
        (60, {"conductivity": "<5"}, "programme.unmodelled"),
    ],
)
def test_a_thin_record_gets_a_plain_statement(wqdesk, tmp_path, periods, change, note):
    table = river(stations=3, periods=periods, gaps=0).assign(**change)
    found = design_programme(data_of(table, tmp_path), ProgrammeSettings())
    (said,) = [one for one in found.notes if one.code == note]
    section = programme_section(found)
    assert str(said) in [*section.answer, *section.caveats]
    assert found.chosen.cost <= 0.5
    assert wqdesk.json("programme", tmp_path / "river.csv", "--report", tmp_path / "r.xlsx")["schedule"]


def test_a_series_that_stops_varying_does_not_swamp_the_error(table, tmp_path):
    table.loc[(table["station"] == "S1") & (table["date"].dt.year >= TEST_YEAR), "nitrate"] = 0.1 + 0.2
    found = design_programme(data_of(table, tmp_path), ProgrammeSettings())
    assert all(0 < option.scores.error < 1 for option in found.options[1:])


def test_irregular_visits_are_said_to_be(tmp_path):
    table = river(stations=4, gaps=0).sample(frac=0.4, random_state=0)
    found = design_programme(data_of(table, tmp_path), ProgrammeSettings())
    assert "programme.irregular" in [note.code for note in found.notes]


def test_what_cannot_be_done_is_refused(wqdesk, table, tmp_path):
    path = saved(table, tmp_path / "r.csv")
    assert "field readings" in wqdesk.refusal("programme", path, "--option=field_only")
    assert "two years of results" in wqdesk.refusal("programme", path, "--test-from", date(2030, 1, 1))
    assert "as 50%" in wqdesk.refusal("programme", path, "--budget", "0.5")
    for budget in ("150%", "half%"):
        with pytest.raises(SystemExit):
            wqdesk("programme", path, "--budget", budget)


@pytest.mark.parametrize(("false_alarms", "is_named"), [(10, True), (17, False)])
def test_an_option_is_not_safer_for_raising_more_false_alarms(table, tmp_path, false_alarms, is_named):
    found = design_programme(data_of(table, tmp_path), ProgrammeSettings(option="rotation"))
    counts = {"close": Breaches(48, 50, 6, false_alarms)}
    options = [
        replace(one, scores=replace(one.scores, breaches=counts.get(one.key, Breaches(54, 41, 9, 10))))
        for one in found.options
    ]
    answer = " ".join(programme_section(replace(found, options=tuple(options))).answer)
    assert ("If breaches matter most" in answer) == is_named
    assert "10 false alarms" in answer


def test_a_record_that_shows_no_year_of_visits_gets_no_programme(wqdesk, table, tmp_path):
    once_each = table[table["date"].dt.year == 2000 + table["station"].str[1:].astype(int)].drop_duplicates("station")
    for short in river(periods=1), river(periods=6), once_each:
        assert "twelve months" in wqdesk.refusal("programme", saved(short, tmp_path / "r.csv"))


def test_the_plan_lies_on_its_curve(table, tmp_path):
    found = design_programme(data_of(table, tmp_path), ProgrammeSettings(budget=0.6, option="designed"))
    *curves, plan = zip(*(one.values for one in curve_view(found).columns), strict=True)
    assert plan in curves


def test_a_share_typed_as_a_fraction_is_quoted_as_typed(wqdesk, table, tmp_path):
    (tmp_path / "c.csv").write_text("station,visit_cost\nS1,100\n")
    asked = "programme", saved(table, tmp_path / "r.csv"), "--costs", tmp_path / "c.csv", "--budget=0.6"
    assert "0.6 is under" in wqdesk.refusal(*asked)
