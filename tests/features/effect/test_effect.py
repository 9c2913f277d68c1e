"""A change that is planted in a simulated river is measured, and what cannot be measured is withheld."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize_scalar
from scipy.stats import norm

import wqdesk
from tests.gui.test_pages import drawn
from tests.report.reading import squeezed, text_of
from tests.rivers import saved
from wqdesk.engine.effect.difference import mean_difference
from wqdesk.engine.regression.censored import Censored

P = "Total phosphorus (mg/L)"
MONTHS = pd.date_range("2010-01-01", "2016-12-01", freq="MS") + pd.Timedelta(days=14)


def river(changes, stations="ABCD", wet=0.4):
    """Seven years. All stations rise by `wet` from 2015, and those in `changes` are then multiplied too."""
    rng, after = np.random.default_rng(1), MONTHS.year >= 2015
    shared = 0.3 * np.sin(MONTHS.month * np.pi / 6) + 0.3 * rng.standard_normal(len(MONTHS)) + wet * after
    tables = []
    for station in stations:
        values = np.exp(shared + 0.1 * rng.standard_normal(len(MONTHS))) * np.where(after, changes.get(station, 1), 1)
        tables.append(pd.DataFrame({"station": station, "date": MONTHS, P: values.round(3)}))
    return pd.concat(tables, ignore_index=True)


def effect(table, network=None, **options):
    return wqdesk.read(table, network=network).effect(station="A", at="2015-01-01", **options)


def holds(found, percent):
    return found.effects["lower"][0] < percent < found.effects["upper"][0]


def codes(found):
    return {row["station"]: row["code"] for row in found.json["controls"] if not row["used"]}


def test_a_change_is_told_from_the_wet_years_and_no_later_value_moves_the_expected_ones(tmp_path):
    halved, same = effect(river({"A": 0.5})), effect(river({}))
    assert holds(halved, -50) and holds(same, 0)
    assert halved.effects["upper"][0] < -35
    assert list(halved.months["expected"]) == list(same.months["expected"])
    assert "lower than expected" in halved.answer[0] and "no clear change" in same.answer[0]
    halved.report(tmp_path / "effect.xlsx")
    assert squeezed(halved.answer[0]) in text_of(tmp_path / "effect.xlsx")


def test_stations_downstream_are_no_controls(tmp_path):
    (tmp_path / "network.csv").write_text("station,downstream,distance_km\nD,A,5\nA,B,5\nB,C,5\nC,,\n")
    table = river({"A": 0.5, "B": 0.6, "C": 0.7})
    found = effect(table, tmp_path / "network.csv")
    assert codes(found) == {"B": "effect.downstream", "C": "effect.downstream"}
    assert holds(found, -50)
    assert effect(table, not_controls=["B", "C"]).json["effects"] == found.json["effects"]
    assert "which stations lie downstream" in str(effect(table).effects["caveats"][0])


def test_a_control_that_changed_too_is_dropped():
    found = effect(river({"A": 0.5, "B": 0.5}, "ABCDE"))
    assert codes(found) == {"B": "effect.changed"}
    assert holds(found, -50)


def test_an_earlier_trend_is_not_credited_to_the_measure():
    table = river({}, "ABC")
    table.loc[table["station"] == "A", P] *= np.exp(-0.15 * np.arange(len(MONTHS)) / 12)
    assert holds(effect(table), 0)


def test_non_detects_enter_by_likelihood_or_give_a_bound():
    table = river({"A": 0.4}, "ABC", wet=0)
    assert holds(effect(table.assign(**{P: table[P].astype(object).mask(table[P] < 0.42, "<0.42")})), -60)
    gone = table[P].astype(object).mask((table["station"] == "A") & (table["date"] >= "2015"), "<0.2")
    found = effect(table.assign(**{P: gone}))
    assert found.json["effects"][0]["percent"] is None
    assert -85 < found.effects["upper"][0] < -70
    assert "at least" in found.answer[0]


def test_a_floor_that_falls_at_every_station_is_no_change():
    table = river({}, "ABC", wet=0)
    table[P] = table[P].clip(lower=np.where(table["date"] < "2015", 1.1, 0.3))
    assert holds(effect(table), 0)


def test_zeros_under_a_limit_that_fell_are_no_rise():
    table = river({}, "A", wet=0)
    table[P] = table[P].where((table["date"] >= "2015") | (table[P] > 1.1), 0)
    as_written = table.assign(**{P: table[P].astype(str).replace("0.0", "ND")})
    assert holds(effect(table), 0) and effect(table).json["effects"] == effect(as_written).json["effects"]


def test_a_tenfold_step_counts_only_at_the_date():
    table = river({"A": 0.1}, "ABC", wet=0)
    table[P] = (
        table[P] * (table[P] / table.groupby(["station", table["date"] >= "2015"])[P].transform("median")) ** -0.8
    ).round(4)
    assert len(wqdesk.read(table).suspects().unit_steps) == 1
    assert effect(table).effects["percent"][0] == pytest.approx(-90, abs=2)
    for at in ("2013-06-01", "2016-01-01"):
        assert abs(wqdesk.read(table).effect(station="A", at=at).effects["percent"][0]) < 15


def test_a_tenfold_step_that_other_stations_make_too_is_no_change():
    table = river(dict.fromkeys("ABC", 0.1), "ABC", wet=0)
    level = table.groupby(["station", table["date"] >= "2015"])[P].transform("median")
    table[P] = (level * (table[P] / level) ** 0.2).round(4)
    assert len(wqdesk.read(table).suspects().unit_steps) == 3
    assert abs(effect(table).effects["percent"][0]) < 25
    # With too short a past to be controls, they still show whose step it is.
    with pytest.raises(wqdesk.InputError, match="laboratory"):
        effect(table[(table["station"] == "A") | (table["date"] >= "2014-03")])


@pytest.mark.parametrize("factor", [0.05, 7])
def test_a_far_shift_at_every_station_is_no_change_and_hides_none(factor):
    everywhere = dict.fromkeys("ABCD", factor)
    assert holds(effect(river(everywhere, wet=0)), 0)
    halved = effect(river(everywhere | {"A": factor / 2}, wet=0))
    assert holds(halved, -50) and halved.effects["upper"][0] < 0


def test_a_season_that_was_not_sampled_before_is_left_out():
    table = river({"A": 0.5}, "ABC")
    found = effect(table[table["date"].dt.month.between(4, 9) | (table["date"] >= "2015")])
    assert found.effects["months_after"][0] == 12
    assert "The change is that of Apr" in str(found.effects["caveats"][0])


@pytest.mark.parametrize(
    ("at", "message"), [("2011-01-01", "months before"), ("2016-10-01", "3 of the months after"), (None, "the date")]
)
def test_too_short_a_record_is_refused(at, message):
    with pytest.raises(wqdesk.InputError, match=message):
        wqdesk.read(river({}, "A")).effect(at=at)


def test_censored_differences_give_the_mean_of_greatest_likelihood():
    true = 0.3 + 0.1 * norm.ppf(np.linspace(0.2, 0.8, 12))
    value, side = np.maximum(true, 0.3), -(true < 0.3).astype(int)
    found = mean_difference(Censored(value, side), 0.01 * np.eye(12), np.arange(12))
    best = minimize_scalar(
        lambda mean: -np.where(side, norm.logcdf(value, mean, 0.09), norm.logpdf(value, mean, 0.09)).sum()
    )
    assert found.value == pytest.approx(best.x, abs=0.005)
    assert found.deviation > 0.1 / np.sqrt(12)


def test_the_page_measures_a_change_and_recalls_its_choices(app, tmp_path):
    app.load(saved(river({"A": 0.5}, "ABC"), tmp_path / "river.csv"))
    page = app.go("effect")
    app.click("Measure the change")
    drawn(app)
    assert page.run_on_show.result.change.direction == -1
    assert page.body.lead.pictures_with("months")
    page.not_controls.tick(["B", "C"])
    app.click("Measure the change")
    assert page.run_on_show.result.used == []
    page.history.choose(app.session.project.runs[0])
    page.history.activated.emit(0)
    drawn(app)
    assert page.not_controls.ticked() == ()


def weekly(limit_before, limit_after, change=1.0):
    """Four stations with a steady base and rare storms. Only A is low enough for the limits to hide much."""
    rng, days = np.random.default_rng(4), pd.date_range("2011-01-03", "2017-12-31", freq="7D")
    shared, after = np.where(rng.random(len(days)) < 0.25, 12, 1), days.year >= 2015
    limits, tables = np.where(after, limit_after, limit_before), []
    for station, level in {"A": np.where(after, change, 1), "B": 9, "C": 10, "D": 11}.items():
        values = (level * shared * np.exp(0.15 * rng.standard_normal(len(days)))).round(2)
        texts = np.where(values < limits, np.char.add("<", limits.astype(str)), values.astype(str))
        tables.append(pd.DataFrame({"station": station, "date": days, P: texts}))
    return pd.concat(tables, ignore_index=True)


@pytest.mark.parametrize("limits", [(5.0, 0.5), (0.5, 5.0)])
def test_another_limit_is_no_change_where_months_have_several_samples(limits):
    found = effect(weekly(*limits))
    assert holds(found, 0)
    assert "under 5" in str(found.effects["caveats"][0])


def test_months_that_a_limit_hid_are_not_called_unsampled():
    table = river({}, "A", wet=0)
    table[P] = table[P].astype(object).mask((table["date"] < "2015") & (table.index % 6 > 0), "<5")
    with pytest.raises(wqdesk.InputError, match="A detection limit hid most results"):
        effect(table)


def test_a_series_that_is_mostly_non_detects_on_both_sides_gets_no_change():
    table = river({}, wet=0)
    own = table["station"] == "A"
    limit = table.loc[own, P].quantile(0.8)
    table[P] = table[P].astype(str).mask(own & (table[P] < limit), f"<{limit:.3f}")
    with pytest.raises(wqdesk.InputError, match="non-detects, both before and after"):
        effect(table)


def test_a_refusal_says_which_months_it_counted():
    table = river({}, "A", wet=0)
    with pytest.raises(wqdesk.InputError, match="in 0 of the 96 months before"):
        wqdesk.read(table).effect(station="A", at="2040-01-01")
