"""A month's new file, as it really arrives: with slips, non-detects, breaches and corrections. Both fronts agree."""

import json

import numpy as np
import pandas as pd
import pytest

from tests.features.check.test_check import choose
from tests.rivers import saved
from wqdesk.analyses.closure.results import Stop
from wqdesk.data.editing import with_edits_undone
from wqdesk.features.data import page as data_page
from wqdesk.main import main

USUAL = {"A": 3.05, "B": 3.55, "C": 4.05}
TRUE_D = 4.55


def four_stations():
    """Ten simulated years in which each station reads 0.5 more than the one before."""
    rng, dates = np.random.default_rng(0), pd.date_range("2010-01-01", periods=120, freq="MS") + pd.Timedelta(days=14)
    nitrate = rng.uniform(1.5, 4, (120, 1)) + 0.5 * np.arange(4) + rng.normal(0, 0.08, (120, 4))
    temperature = 14 + 6 * np.sin(np.arange(120) / 1.91)[:, None] + rng.normal(0, 0.3, (120, 4))
    table = {"Station": list("ABCD") * 120, "Date": dates.repeat(4)}
    return pd.DataFrame(
        table | {"Nitrate (mg/L)": nitrate.ravel().round(2), "Temperature (°C)": temperature.ravel().round(1)}
    )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plan")
    arguments = [
        "plan",
        saved(four_stations(), folder / "base.csv"),
        "--close=D",
        "--limit=Nitrate=6.5",
        "--models=blend",
    ]
    assert main([*map(str, arguments), "--save", str(folder / "p.wqdesk")]) == 0
    return folder / "p.wqdesk"


def month(folder, nitrate, *more, day=15, name="new.csv", temperature=14):
    rows = [(station, f"2020-01-{day:02}", value, temperature) for station, value in nitrate.items()]
    rows += [(station, f"2020-01-{other_day:02}", value, temperature) for station, other_day, value in more]
    return saved(pd.DataFrame(rows, columns=four_stations().columns), folder / name)


@pytest.fixture
def estimated(wqdesk, project, tmp_path):
    def estimate(nitrate, *more, **options):
        found = wqdesk.json("estimate", project, month(tmp_path, nitrate, *more, **options))
        return found["estimates"][0] | {"breaches": found["breaches"], "temperature": found["estimates"][1]}

    return estimate


def test_each_check_sample_is_tested_alone(estimated):
    found = estimated(USUAL, ("D", 5, 6.9), ("D", 25, 3.6))
    assert [(one["station"], one["date"], one["result"]) for one in found["breaches"]] == [("D", "2020-01-05", "6.9")]
    assert found["warnings"][0].startswith("The check sample breaches")


def test_a_breach_at_an_open_station_comes_first(estimated, wqdesk, project, tmp_path):
    assert "breaches the limit (max 6.5 mg/L) at C" in estimated(USUAL | {"C": 7.1})["warnings"][0]
    assert wqdesk("estimate", project, tmp_path / "new.csv").startswith(
        "1 measured result breaches its limit: Nitrate at C"
    )


def test_a_censored_check_sample_proves_nothing_unless_it_does(estimated):
    found = estimated(USUAL, ("D", 15, "<20"))
    assert (found["check"], found["check_results"], found["breaches"]) == (None, "<20", [])
    assert found["warnings"] == ["The check sample, <20, cannot be judged against the limit (max 6.5 mg/L)."]
    assert estimated(USUAL, ("D", 15, ">20"))["breaches"][0]["result"] == ">20"
    assert "differs from the estimate" in estimated(USUAL, ("D", 15, "<1"))["warnings"][0]


@pytest.mark.parametrize(
    ("nitrate", "named"),
    [
        ({"B": 3.55, "C": 4050}, "Nitrate at C"),
        (USUAL | {"C": 40.5}, "Nitrate at C"),
        ({station: 1000 * value for station, value in USUAL.items()}, "Nitrate at A"),
        ({station: value / 1000 for station, value in USUAL.items()}, "Nitrate at A"),
    ],
)
def test_an_estimate_from_an_implausible_input_is_withheld(estimated, nitrate, named):
    found = estimated(nitrate)
    assert (found["predicted"], found["lower"], found["upper"]) == (None, None, None)
    assert any("Withheld" in text and named in text for text in found["warnings"])
    assert found["temperature"]["predicted"] == pytest.approx(14, abs=0.7)


def test_temperatures_in_another_unit_are_implausible(estimated):
    assert estimated(USUAL, temperature=57.2)["temperature"]["predicted"] is None


def test_a_slip_does_not_reach_the_next_month(wqdesk, project, tmp_path):
    february = month(tmp_path, USUAL, name="february.csv")
    february.write_text(february.read_text("utf-8").replace("2020-01", "2020-02"), "utf-8")
    after_slip, after_gap = (
        wqdesk.json("estimate", project, month(tmp_path, nitrate), february)["estimates"][1]["predicted"]
        for nitrate in (USUAL | {"C": 4050}, {"A": 3.05, "B": 3.55})
    )
    assert after_slip == pytest.approx(after_gap, rel=0.005)


def test_an_event_that_the_stations_share_comes_through_with_a_wider_interval(estimated):
    usual, flood = estimated(USUAL), estimated({station: 6 * value for station, value in USUAL.items()})
    assert flood["lower"] < 6 * TRUE_D < flood["upper"]
    assert flood["predicted"] > 4 * TRUE_D
    assert (flood["upper"] - flood["lower"]) / flood["predicted"] > 2 * (usual["upper"] - usual["lower"]) / TRUE_D


def test_inputs_under_a_high_limit_give_only_an_interval_that_holds_them_all(estimated):
    found = estimated(dict.fromkeys(USUAL, "<5"))
    assert found["predicted"] is None
    assert (found["lower"] < 1, found["upper"] > 5.5) == (True, True)
    assert estimated(dict.fromkeys(USUAL, ">5"))["upper"] is None


def test_a_corrected_file_is_asked_about_and_the_first_estimate_stays_on_record(wqdesk, project, tmp_path):
    kept, first = tmp_path / "kept.wqdesk", month(tmp_path, {"A": 1.52, "B": 2.02, "C": 2.52}, name="first.csv")
    before = wqdesk.json("estimate", project, first, "--save", kept)["estimates"][0]["predicted"]
    corrected = month(tmp_path, USUAL)
    assert "--conflicts new or --conflicts held" in wqdesk.refusal("estimate", kept, corrected)
    assert wqdesk.json("estimate", kept, corrected, "--conflicts=held")["estimates"][0]["predicted"] == before
    found = wqdesk.json("estimate", kept, corrected, "--conflicts=new")["estimates"][0]
    assert found["predicted"] == pytest.approx(TRUE_D, abs=0.2)
    assert f"follows the estimate of {before:.4g}" in found["warnings"][0]


def shown(page):
    return page.run_on_show.result.series[0]


@pytest.mark.parametrize(("answer", "expected"), [("new", TRUE_D), ("held", 3.0)])
def test_the_window_asks_which_of_two_issues_to_use(app, project, tmp_path, answer, expected):
    app.drop(project)
    app.load(month(tmp_path, {"A": 1.52, "B": 2.02, "C": 2.52}, name="first.csv"))
    app.load(month(tmp_path, USUAL))
    choose(app, "", answer)
    app.click("Accept")
    assert shown(app.window.page).predicted[0] == pytest.approx(expected, abs=0.2)
    assert len(app.session.project.adoption.issued.query("series == 0")) == 1 + (answer == "new")


def test_removing_a_corrected_file_brings_back_what_it_replaced(app, project, tmp_path):
    app.drop(project)
    app.load(month(tmp_path, {"A": 1.52}, name="first.csv"))
    held = app.session.data.measurements.results
    app.load(month(tmp_path, USUAL))
    choose(app, "", "new")
    app.click("Accept")
    app.go("data").remove_last_file()
    app.settle()
    assert app.session.data.measurements.results.equals(held)


def test_a_second_visit_gives_one_number_in_both_fronts(app, project, tmp_path, capsys):
    early, kept = month(tmp_path, {"A": 1.52, "B": 2.02, "C": 2.52}, day=2, name="early.csv"), tmp_path / "kept.wqdesk"
    app.drop(project)
    app.load(early)
    app.load(month(tmp_path, USUAL))
    main(["estimate", str(project), str(early), "--save", str(kept)])
    capsys.readouterr()
    main(["estimate", str(kept), str(tmp_path / "new.csv"), "--json"])
    assert json.loads(capsys.readouterr().out)["estimates"][0]["predicted"] == shown(app.window.page).predicted[0]


@pytest.mark.parametrize("undo", [True, False])
def test_the_plan_follows_its_station_through_a_rename(app, tmp_path, monkeypatch, undo):
    app.load(saved(four_stations(), tmp_path / "base.csv"))
    page = app.go("data")
    page.station.choose("D")
    monkeypatch.setattr(data_page, "ask_new_name", lambda *_: "Weir")
    page.rename_station()
    app.settle()
    page = app.go("plan")
    page.stops.tick([Stop("Weir")])
    page.choices.models.tick(["linear"])
    app.click("Judge this plan")
    app.click("Adopt this plan")
    if undo:
        app.session.change_data("the undoing", with_edits_undone(app.session.data, [0]))
        app.settle()
    app.load(month(tmp_path, USUAL | {"D": 40}))
    found = shown(app.window.page)
    assert (found.station, list(found.checks)) == ("D" if undo else "Weir", [40])
