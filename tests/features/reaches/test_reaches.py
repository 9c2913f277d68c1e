"""Sources that are planted in a simulated branching river are found, and nothing else is."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import wqdesk
from tests.gui.test_pages import drawn
from tests.report.reading import squeezed, text_of
from tests.rivers import saved
from wqdesk.engine.reaches import median_of, same_visits

N, Q = "Nitrate (mg/L)", "Flow (m3/s)"
DATES = pd.date_range("2010-01-01", "2017-12-01", freq="MS") + pd.Timedelta(days=14)
LINKS = "station,downstream,distance_km\nA,Fork,4\nB,Fork,6\nFork,C,2\nC,D,10\nD,,\n"
SQUARE = "station,A,B,C,D\nA,0,10,6,16\nB,10,0,8,18\nC,6,8,0,10\nD,16,18,10,0\n"


def river(source=0.0, since=2000, kept=1.0):
    """A clean river A and a small dirty one B mix at C. Above D a source adds grams a second, and water is lost."""
    rng = np.random.default_rng(2)
    wet, level = np.exp(0.3 * rng.standard_normal((2, len(DATES))))
    flows = {"A": 9 * wet, "B": wet, "C": 10 * wet, "D": 10 * wet * kept}
    mixed = 9 * wet * level + 11 * wet * level
    grams = {"A": 9 * wet * level, "B": 11 * wet * level, "C": mixed, "D": mixed + source * (DATES.year >= since)}
    tables = [
        pd.DataFrame({"station": code, "date": DATES + pd.Timedelta(days=day), N: grams[code] / flow, Q: flow})
        for day, (code, flow) in enumerate(flows.items())
    ]
    table = pd.concat(tables, ignore_index=True)
    return table.assign(**{N: table[N] * np.exp(0.05 * rng.standard_normal(len(table)))}).round({N: 3, Q: 3})


@pytest.fixture
def reaches(tmp_path):
    def found(table, network=LINKS, **options):
        (tmp_path / "network.csv").write_text(network)
        return wqdesk.read(table, network=tmp_path / "network.csv").reaches(**options)

    return found


def by_station(found):
    return {row["station"]: row for row in found.json["reaches"]}


def test_a_source_is_placed_sized_and_dated_and_a_confluence_is_none(reaches, tmp_path):
    found = reaches(river(source=20, since=2015))
    confluence, below = by_station(found)["C"], by_station(found)["D"]
    assert (confluence["above"], confluence["verdict"]) == (["A", "B"], "similar")
    assert (below["verdict"], below["since"]) == ("enters", "2015-01")
    assert below["kg_lower"] < 20 * 86.4 < below["kg_upper"] < 22 * 86.4
    assert found.answer[0].startswith("Nitrate enters the reach from C to D: +")
    found.report(tmp_path / "reaches.xlsx")
    assert squeezed(found.answer[0]) in text_of(tmp_path / "reaches.xlsx")


def test_an_old_source_has_no_date_and_one_that_has_stopped_is_not_named(reaches):
    old = by_station(reaches(river(source=20)))["D"]
    assert (old["since"], old["from_the_start"]) == (None, True)
    table = river(source=20).where(lambda table: table["date"] < "2016", river())
    assert by_station(reaches(table))["D"]["verdict"] == "similar"


def test_without_flows_a_rise_must_pass_the_highest_branch(reaches):
    table = river().drop(columns=Q)
    assert by_station(reaches(table))["C"]["verdict"] == "unclear"
    assert by_station(reaches(table, area={"A": 90, "B": 10}))["C"]["verdict"] == "similar"


def test_lost_water_is_no_source(reaches):
    assert by_station(reaches(river(kept=0.6)))["D"]["verdict"] == "concentrates"


def test_a_rise_from_non_detects_is_a_bound(reaches):
    table = river(source=100).astype({N: object})
    table.loc[table["station"] != "D", N] = "<5"
    found = reaches(table)
    assert [by_station(found)[code]["verdict"] for code in "CD"] == ["unclear", "enters"]
    assert by_station(found)["D"]["percent"] is None
    assert "at least" in found.answer[0]


def test_the_direction_comes_from_flow_or_is_asked(reaches):
    table = river(source=20, kept=1.1)
    assert reaches(table, SQUARE).json["reaches"] == reaches(table).json["reaches"]
    with pytest.raises(wqdesk.NeedsAnswer, match="which way"):
        reaches(table.drop(columns=Q), SQUARE)
    assert by_station(reaches(table.drop(columns=Q), SQUARE, outlet="D"))["D"]["verdict"] == "enters"
    with pytest.raises(wqdesk.NeedsAnswer, match="gets smaller"):
        reaches(table, "station,river_km\nB,0\nC,8\nD,18\n")
    with pytest.raises(wqdesk.InputError, match="needs the stations' order"):
        wqdesk.read(table).reaches()


def test_a_closed_station_is_passed_over(reaches):
    table = river(source=20)
    found = by_station(reaches(table[(table["station"] != "C") | (table["date"] < "2012")]))
    assert (found["D"]["above"], found["D"]["current"], found["C"]["current"]) == (["A", "B"], True, False)


def test_visits_are_paired_once_and_only_when_close():
    assert same_visits(np.array([0, 30, 33, 100]), np.array([2, 32, 60])).tolist() == [0, -1, 1, -1]


@pytest.mark.parametrize("count", [8, 20, 60])
def test_the_interval_of_a_median_is_the_sign_tests(count):
    order = np.column_stack([np.arange(count // 2), np.arange(count // 2, count)]).ravel() + 1.0
    found = median_of(np.array([order, order]))
    assert found.lower == binom.ppf(0.05, count, 0.5) == count + 1 - found.upper


def test_the_page_follows_a_click_and_the_lowest_station(app, tmp_path):
    (tmp_path / "network.csv").write_text(LINKS)
    app.load(saved(river(source=20), tmp_path / "river.csv"), tmp_path / "network.csv")
    page = app.go("reaches")
    drawn(app)
    assert "C → D" in page.body.lead.pictures_with("visits").cards[0].chart.title
    page.body.lead.picked.emit("profile", 0)
    drawn(app)
    assert "A + B → C" in page.body.lead.pictures_with("visits").cards[0].chart.title
    page.outlet.choose("A")
    page.outlet.activated.emit(page.outlet.currentIndex())
    drawn(app)
    assert page.result.outlets == ("A",)


def test_visits_that_chase_storms_do_not_inflate_the_load_gained(reaches):
    days = pd.date_range("2010-01-01", "2014-12-31")
    flow = np.exp(1.2 * np.random.default_rng(3).standard_normal(len(days))).round(3)
    visited, added = (days.day == 15) | (flow > np.quantile(flow, 0.97)), np.sqrt(flow)
    tables = [
        pd.DataFrame({"station": code, "date": days, N: np.where(visited, level, np.nan).round(3), Q: flow})
        for code, level in {"C": 1.0, "D": 1 + added}.items()
    ]
    found = by_station(reaches(pd.concat(tables), "station,downstream,distance_km\nC,D,10\nD,,\n"))["D"]
    assert found["kg_per_day"] == pytest.approx(86.4 * (added * flow).mean(), rel=0.1)
