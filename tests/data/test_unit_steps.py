"""Steps by a unit's factor: found, held out, and then kept or converted."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.rivers import REAL_DATA, data_of, needs_real_data, read, river, saved
from tests.sondes import CONDUCTIVITY, sonde_data, sondes, spoil
from wqdesk.data.unit_decisions import converting

NAMES = {"nitrate": "Nitrate (mg/L)", "conductivity": "Conductivity (µS/cm)", "phosphorus": "Phosphorus (mg/L)"}


def stepped(parameter, factor, first="2008-01-01", stop="2100", stations=("S2",), seed=0):
    table = river(seed, parameters=4, gaps=0)
    shifted = table["station"].isin(stations) & (table["date"] >= first) & (table["date"] < stop)
    table.loc[shifted, parameter] = (table.loc[shifted, parameter] * factor).round(7)
    return table.rename(columns=NAMES)


def found(data):
    return [(step.station, str(step.first), str(step.last), round(step.factor, 2)) for step in data.unit_steps]


@pytest.mark.parametrize(
    ("parameter", "factor"),
    [("nitrate", 4.43), ("conductivity", 10), ("conductivity", 0.1), ("phosphorus", 1000), ("nitrate", 71.39)],
)
def test_a_step_is_found_at_its_date_and_left_out_of_the_panel(tmp_path, parameter, factor):
    data = data_of(stepped(parameter, factor), tmp_path)
    assert found(data) == [("S2", "2008-01-01", "2011-12-01", factor)]
    assert np.isnan(data.panel.values).sum() == 48


@pytest.mark.parametrize("is_stuck", [False, True])
def test_a_sensor_that_sticks_at_a_tenth_is_in_no_other_unit(is_stuck):
    table = sondes(500, "4h", stations=["A"])
    spoil(table, "A", CONDUCTIVITY, 300, 200, lambda values, _: (values * 0 + values[0] if is_stuck else values) / 10)
    assert len(sonde_data(table).unit_steps) == (not is_stuck)


@pytest.mark.parametrize("is_limit", [False, True])
def test_a_higher_reporting_limit_with_no_sign_is_no_other_unit(tmp_path, is_limit):
    table = river(parameters=4, gaps=0)
    table["nitrate"] = np.random.default_rng(0).lognormal(np.log(0.0203), 0.3, len(table)).round(4)
    shifted = table["date"].between("2008", "2008-12-31")
    table.loc[shifted, "nitrate"] = 0.09 if is_limit else (table.loc[shifted, "nitrate"] * 4.43).round(2)
    table.loc[table["date"] == "2008-05-01", "nitrate"] = 0.13
    table.loc[table["date"] == "2008-09-01", "nitrate"] = 0.11
    assert len(data_of(table.rename(columns=NAMES), tmp_path).unit_steps) == 6 * (not is_limit)


def test_one_year_in_another_unit_at_every_station(tmp_path):
    stations = [f"S{number}" for number in range(1, 7)]
    data = data_of(stepped("nitrate", 4.43, "2004-01-01", "2005-01-01", stations), tmp_path)
    assert found(data) == [(station, "2004-01-01", "2004-12-01", 4.43) for station in stations]


def test_a_tenfold_step_at_every_station_is_found_in_a_parameter_that_varies_widely(tmp_path):
    stations = [f"S{number}" for number in range(1, 7)]
    table = stepped("phosphorus", 10, stations=stations)
    table[NAMES["phosphorus"]] *= np.exp(0.45 * np.random.default_rng(0).standard_normal(144)).repeat(6)
    assert found(data_of(table, tmp_path)) == [(station, "2008-01-01", "2011-12-01", 10) for station in stations]


def test_years_in_fahrenheit_are_held_out_and_converted(tmp_path):
    table = river(gaps=0)
    true, later = table["temperature"].copy(), (table["station"] == "S2") & (table["date"] >= "2008")
    table.loc[later, "temperature"] = 1.8 * true + 32
    data = data_of(table.rename(columns={"temperature": "Temperature (°C)"}), tmp_path)
    assert found(data) == [("S2", "2008-01-01", "2011-12-01", 1.8)]
    mended = replace(data, edits=tuple(converting(data, data.unit_steps[0].held[:1].tolist())))
    assert mended.panel.values[:, :, 0].ravel() == pytest.approx(true.to_numpy(), abs=1e-4)


def test_the_other_stations_show_that_the_start_is_the_wrong_side(tmp_path):
    data = data_of(stepped("phosphorus", 1000, "2000", "2008-01-01"), tmp_path)
    assert found(data) == [("S2", "2000-01-01", "2007-12-01", 1000)]


@pytest.mark.parametrize(("header", "factor"), [("Flow (m3/s)", 35.31), ("Water level (m)", 3.28)])
def test_a_gauge_changes_its_unit_in_the_middle_of_a_month(tmp_path, header, factor):
    rng, days = np.random.default_rng(1), pd.date_range("2015-01-01", "2019-12-31")
    floods = pd.Series(rng.exponential(size=len(days)) ** 2).ewm(alpha=0.1).mean()
    values = floods * np.exp(np.cos(days.day_of_year / 58)) if factor > 10 else 1 + floods / 20
    table = pd.DataFrame({"station": "G", "date": days, header: values * np.where(days >= "2018-06-13", factor, 1)})
    assert found(data_of(table, tmp_path)) == [("G", "2018-06-13", "2019-12-31", factor)]


def test_changes_of_the_river_itself_are_not_steps(tmp_path):
    doubled, gradual = stepped("nitrate", 2), river(parameters=4).rename(columns=NAMES)
    gradual[NAMES["conductivity"]] *= 10 ** np.linspace(0, 1, len(gradual))
    spill = stepped("phosphorus", 10, "2006-03-01", "2006-05-01")
    assert [found(data_of(table, tmp_path)) for table in (doubled, gradual, spill)] == [[], [], []]


def mean_of_s2(wqdesk, *arguments):
    (summary,) = wqdesk.json("summary", *arguments, "--stations", "S2", "--parameters", "Conductivity")["summaries"]
    return summary["n"], summary["mean"]


def test_nothing_is_concluded_across_a_step_until_it_is_kept_or_converted(wqdesk, tmp_path):
    true = river(parameters=4, gaps=0).query("station == 'S2'")["conductivity"].to_numpy()
    path = saved(stepped("conductivity", 10), tmp_path / "r.csv")
    assert mean_of_s2(wqdesk, path) == (96, pytest.approx(true[:96].mean()))
    assert "seems to be in another unit from 1 Jan 2008" in wqdesk.err

    (step,) = wqdesk.json("suspects", path)["unit_steps"]
    means = {"convert": true.mean(), "convert-rest": 10 * true.mean(), "keep": (true.sum() + 9 * true[96:].sum()) / 144}
    for decision, mean in means.items():
        project = tmp_path / f"{decision}.wqdesk"
        assert wqdesk.json("suspects", path, f"--{decision}", step["id"], "--save", project)["unit_steps"] == []
        assert mean_of_s2(wqdesk, project) == (144, pytest.approx(mean))
        assert "another unit" not in wqdesk.err
    assert "Only a change of unit" in wqdesk.refusal("suspects", path, "--convert", 0)


def test_the_window_converts_a_step_and_undoes_that(app, tmp_path):
    app.load(saved(stepped("conductivity", 10), tmp_path / "r.csv"))
    app.go("data").tabs.go("suspects")
    app.settle()
    app.click("Convert these dates")
    assert np.nanmax(app.session.data.panel.values[:, 1, 1]) < 20
    assert not np.isnan(app.session.data.panel.values).any()
    app.session.undo()
    app.settle()
    assert len(app.session.data.unit_steps) == 1


@needs_real_data
def test_real_records_have_only_their_real_changes_of_unit():
    exports = REAL_DATA / "exports"
    assert read(exports / "sprague-2001-2014.csv", encoding="mac_roman").unit_steps == ()
    assert read(exports / "southern-bug.csv").unit_steps == ()
    nitrite = [step for step in read(exports / "cauca.csv", encoding="cp1252").unit_steps if step.first.year < 2025]
    assert len(nitrite) > 12
    assert {(step.parameter, step.first.year, step.last.year, round(step.factor)) for step in nitrite} == {
        ("NITRITOS", 2001, 2005, 1000)
    }


def test_a_page_and_a_saved_run_name_the_step(app, replies, launch, tmp_path):
    app.load(saved(stepped("conductivity", 10), tmp_path / "r.csv"))
    page = app.go("fill")
    page.run()
    app.settle()
    assert "×10" in page.notes.text()
    replies.path = tmp_path / "p.wqdesk"
    app.click("&Save")
    again = launch()
    again.drop(replies.path)
    assert "×10" in again.session.project.runs[-1].section().caveats[0]


@pytest.mark.parametrize(("factor", "count"), [(6, 0), (10, 1)])
def test_a_short_series_must_step_by_the_factor_itself(tmp_path, factor, count):
    values = np.array([4, 4, 6, *factor * np.array([3.3, 3, 3.3, 4.3, 6.7, 6, 6.3, 5.3])])
    dates = pd.date_range("2019-10-01", periods=len(values), freq="5MS")
    table = pd.DataFrame({"station": "A", "date": dates, "Alkalinity": values})
    assert len(data_of(table, tmp_path).unit_steps) == count
