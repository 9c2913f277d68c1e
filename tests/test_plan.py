"""Plans, suggestions and estimates."""

from dataclasses import replace
from datetime import date
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from tests.rivers import REAL_DATA, data_of, needs_real_data, read, river, saved
from wqdesk.analysis.comparison import CompareSettings
from wqdesk.analysis.plan import PlanSettings, Stop, plan, share_lower_bound
from wqdesk.analysis.suggest import SuggestSettings, suggest, training_losses
from wqdesk.runtime.progress import no_progress
from wqdesk.runtime.workers import WorkerPool

QUICK = CompareSettings(models=("blend",))


def verdicts(wqdesk, path, *options):
    found = wqdesk.json("plan", path, "--models=blend,linear", *options)["verdicts"]
    return {(verdict["station"], verdict["parameter"]): verdict for verdict in found}


@pytest.mark.parametrize(("within", "tested"), [(14, 14), (45, 50), (1, 9)])
def test_the_bound_is_clopper_pearsons(within, tested):
    assert share_lower_bound(within, tested) == pytest.approx(
        binomtest(within, tested, alternative="greater").proportion_ci().low
    )


def test_each_verdict_has_its_reason(wqdesk, tmp_path):
    path = saved(river(gaps=0), tmp_path / "r.csv")

    def judged(*options):
        found = verdicts(wqdesk, path, "--close=S3:temperature", *options)
        assert list(found) == [("S3", "temperature")]
        return found["S3", "temperature"]["verdict"], found["S3", "temperature"]["reason"]

    assert judged("--tolerance=temperature=0.01")[0] == "keep"
    assert judged("--tolerance=temperature=9", "--test-from=2011-01-01")[0] == "insufficient"
    verdict, reason = judged("--tolerance=temperature=90%", "--limit=temperature=99")
    assert verdict == "estimate"
    assert "untested" in reason
    assert "seasonal mean alone" in reason


def test_a_breach_that_the_monthly_mean_hides_is_missed(wqdesk, tmp_path):
    table = river(gaps=0)
    usual = table[(table["station"] == "S3") & (table["date"] == "2010-10-01")]
    extra = [
        usual.assign(date=f"2010-10-0{day}", temperature=usual["temperature"] + change)
        for day, change in ((2, 8), (3, -8))
    ]
    path = saved(pd.concat([table, *extra]).astype({"date": "M8[s]"}), tmp_path / "r.csv")
    found = verdicts(wqdesk, path, "--close=S3", "--tolerance=temperature=5", "--limit=temperature=min 3")[
        "S3", "temperature"
    ]
    assert (found["verdict"], found["within"], found["breaches"], found["missed"]) == ("keep", 1, 1, 1)


def test_stations_closed_together_are_not_each_others_inputs(tmp_path):
    table, settings = river(), PlanSettings((Stop("S3"), Stop("S4"), Stop("S5", "conductivity")), compare=QUICK)
    before = plan(data_of(table, tmp_path), settings)
    table.loc[table["station"] == "S4", ["temperature", "conductivity"]] *= 0.7
    after = plan(data_of(table, tmp_path), settings)
    assert [repr(v) for v in after.verdicts if v.station != "S4"] == [
        repr(v) for v in before.verdicts if v.station != "S4"
    ]
    assert "S5" in before.verdicts[-1].depends_on  # its temperature is still measured


@pytest.mark.parametrize(("seed", "model"), [(0, "blend"), (1, "linear"), (2, "linear"), (3, "linear")])
def test_suggest_finds_the_set_that_trying_every_set_finds(tmp_path, seed, model):
    data, settings = (
        data_of(river(seed, stations=8), tmp_path),
        PlanSettings(compare=CompareSettings(models=(model,))),
    )
    found, (losses, _) = (
        suggest(data, SuggestSettings(3, ("S1",), {"S2": "10"}, settings)),
        training_losses(data, settings),
    )
    for step in found.steps:
        sets = [frozenset(closed) for closed in combinations(range(1, 8), len(step.stations))]
        with WorkerPool() as pool:
            best = sets[np.argmin(losses.of_sets(sets, {}, pool, no_progress))]
        assert step.stations == tuple(f"S{station + 1}" for station in sorted(best))
        assert step.saving == 10 * (1 in best)


def test_suggest_chooses_within_the_training_years(tmp_path):
    table, settings = river(), SuggestSettings(2, plan=PlanSettings(compare=replace(QUICK, test_from=date(2008, 1, 1))))
    before = suggest(data_of(table, tmp_path), settings).steps[-1]
    table.loc[table["station"].isin(before.stations) & (table["date"] >= "2008"), "conductivity"] *= 3
    after = suggest(data_of(table, tmp_path), settings).steps[-1]
    assert (after.stations, after.training_loss) == (before.stations, before.training_loss)
    assert after.test_loss > 2 * before.test_loss


@pytest.fixture
def adopted(wqdesk, tmp_path):
    table = river(gaps=0)
    old = saved(table[table["date"] < "2011"], tmp_path / "old.csv")
    verdicts(
        wqdesk,
        old,
        "--close=S3",
        "--tolerance",
        "temperature=2",
        "conductivity=50%",
        "--limit=temperature=15",
        "--save",
        tmp_path / "p.wqdesk",
    )
    old.unlink()

    def estimate(new):
        found = wqdesk.json("estimate", tmp_path / "p.wqdesk", saved(new, tmp_path / "new.csv"))
        return pd.DataFrame(found["estimates"]).query("parameter == 'temperature'").reset_index(), found["review"]

    return table[table["date"] >= "2011"].copy(), estimate


def test_estimates_warn(adopted):
    new, estimate = adopted
    new = new[new["station"] != "S3"]
    new.loc[(new["date"] == "2011-02") & (new["station"] == "S2"), "temperature"] = np.nan
    new.loc[new["date"] == "2011-03", "temperature"] = 39
    found, _ = estimate(new)
    assert "Input missing: temperature at S2." in found["warnings"][1]
    assert any("outside the training range" in text for text in found["warnings"][2])
    crossing = [any("crosses the limit" in text for text in texts) for texts in found["warnings"]]
    assert crossing == list((found["lower"] <= 15) & (found["upper"] > 15))
    assert any(crossing)


def test_check_samples_are_compared_and_never_used(adopted):
    new, estimate = adopted
    good, review = estimate(new)
    assert not review
    assert list(good["check"]) == list(new[new["station"] == "S3"]["temperature"])
    new.loc[(new["station"] == "S3") & (new["date"] >= "2011-09"), "temperature"] += 6
    bad, review = estimate(new)
    assert list(bad["predicted"]) == list(good["predicted"])
    assert "needs review" in review[0]["reason"]


def test_new_data_in_another_unit_gives_the_same_estimates(wqdesk, tmp_path):
    table = river(gaps=0).rename(columns={"temperature": "temperature (°C)"})
    verdicts(
        wqdesk,
        saved(table[table["date"] < "2011"], tmp_path / "old.csv"),
        "--close=S3",
        "--save",
        tmp_path / "p.wqdesk",
    )
    new = table[(table["date"] >= "2011") & (table["station"] != "S3")]
    fahrenheit = new.rename(columns={"temperature (°C)": "Temperature (°F)"}).assign(
        **{"Temperature (°F)": new.iloc[:, 2] * 1.8 + 32}
    )
    found = [
        wqdesk.json("estimate", tmp_path / "p.wqdesk", saved(one, tmp_path / "new.csv"))["estimates"]
        for one in (new, fahrenheit)
    ]
    assert [row["predicted"] for row in found[1]] == pytest.approx([row["predicted"] for row in found[0]])


def test_a_station_that_stopped_has_its_missing_years_filled(wqdesk, tmp_path):
    table = river(gaps=0)
    lost = (table["station"] == "S3") & (table["date"] >= "2008")
    verdicts(wqdesk, saved(table[~lost], tmp_path / "r.csv"), "--close=S3", "--save", tmp_path / "p.wqdesk")
    found = pd.DataFrame(wqdesk.json("estimate", tmp_path / "p.wqdesk")["estimates"]).query(
        "parameter == 'temperature'"
    )
    assert np.std(found["predicted"].to_numpy() - table[lost]["temperature"]) < 1


@needs_real_data
def test_the_delta_closes_two_stations(wqdesk, tmp_path):
    table = pd.read_csv(REAL_DATA / "rivers/delta.csv")
    old, closed = saved(table[table["date"] < "2019"], tmp_path / "old.csv"), table["station"].isin(["D7", "D8"])
    for tolerance, expected in (("0.01", "keep"), ("2", "estimate")):
        found = verdicts(
            wqdesk, old, "--close=D7,D8", f"--tolerance=temperature={tolerance}", "--save", tmp_path / "p.wqdesk"
        )
        assert [found[station, "temperature"]["verdict"] for station in ("D7", "D8")] == [expected] * 2
    new = saved(table[(table["date"] >= "2019") & ~closed], tmp_path / "new.csv")
    found = (
        pd.DataFrame(wqdesk.json("estimate", tmp_path / "p.wqdesk", new)["estimates"])
        .query("parameter == 'temperature'")
        .merge(table)
    )
    assert len(found) == 24
    assert np.sqrt(((found["predicted"] - found["temperature"]) ** 2).mean()) < 1


def test_a_new_unit_is_not_assumed_for_old_results_of_another_size(wqdesk, tmp_path):
    table = river(parameters=3)
    old, project = saved(table[:-6], tmp_path / "old.csv"), tmp_path / "p.wqdesk"
    wqdesk("plan", old, "--close=S3:nitrate", "--limit", "nitrate=20", "--models=linear", "--save", project)
    new = table[-6:].assign(nitrate=table["nitrate"].mask(table["station"] == "S3", 25.0))
    for factor, used in ((1, True), (1000, False)):
        named = new.assign(nitrate=new["nitrate"] * factor).rename(columns={"nitrate": "nitrate (µg/L)"})
        (found,) = wqdesk.json("estimate", project, saved(named, tmp_path / "new.csv"))["estimates"]
        assert (found["predicted"] is not None) == used
        assert found["warnings"][0].startswith("The check sample breaches") == used
        assert len(read(old, tmp_path / "new.csv").measurements.parameters) == 4 - used
