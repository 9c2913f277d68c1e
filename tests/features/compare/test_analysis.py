"""The rules of evaluation."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from tests.rivers import data_of, river, saved, stem
from wqdesk.analyses.comparison.analysis import compare, recommend
from wqdesk.analyses.comparison.results import CompareSettings
from wqdesk.errors import Cancelled
from wqdesk.models.settings import ModelSettings
from wqdesk.models.virtual_station.registry import MODELS
from wqdesk.runtime import workers

BRIEF = ModelSettings(trials=2, generations=5)
ONE = CompareSettings(("S3",), ("conductivity",), test_from=date(2008, 1, 1), tuning=BRIEF)
ELMS = ("elm", "welm", "elm-dae", "elm-cdae")


def run(table, folder, **changes):
    return compare(data_of(table, folder, stem(6)), replace(ONE, **changes)).series[0]


def everything_learned(series):
    models = {
        r.model: (r.predicted.tobytes(), r.lower.tobytes(), r.upper.tobytes(), r.details.chosen, r.validation_rmse)
        for r in series.models
    }
    return series.references, series.recommended, models


@pytest.mark.parametrize("test_from", [ONE.test_from, None])
def test_nothing_leaks_from_the_closed_station(tmp_path, test_from):
    table = river().astype({"conductivity": object})
    table.loc[[14, 50], "conductivity"] = "ND"  # stands in as half the series' smallest value
    before = run(table, tmp_path, test_from=test_from)
    assert len(before.models) == len(MODELS)
    closed = table["station"] == "S3"
    table.loc[closed & (table["date"] >= "2008-09"), "conductivity"] *= 0.01
    table.loc[closed, "temperature"] += np.arange(closed.sum()) % 7
    after = run(table, tmp_path, test_from=test_from)
    assert everything_learned(after) == everything_learned(before)
    assert after.models[0].scores != before.models[0].scores


def test_the_open_stations_test_years_teach_nothing(tmp_path):
    table = river()
    before = run(table, tmp_path)
    table.loc[table["date"] >= "2010", "conductivity"] *= 5
    for result in run(table, tmp_path).models:
        old = before.result_of(result.model)
        assert (result.details.chosen, result.validation_rmse) == (old.details.chosen, old.validation_rmse)
        assert result.predicted[:24] == pytest.approx(old.predicted[:24], nan_ok=True)


def test_numbers_depend_on_neither_the_other_models_nor_the_workers(tmp_path, monkeypatch):
    data, settings = (
        data_of(river(), tmp_path, stem(6)),
        replace(ONE, stations=(), tuning=ModelSettings(trials=3, generations=20)),
    )
    monkeypatch.setattr(workers, "worker_count", lambda: 3)
    together = compare(data, settings).series
    monkeypatch.setattr(workers, "worker_count", lambda: 1)
    for series in together[3:]:
        for model in ("blend", "elm-cdae", "ga-bpnn"):
            alone = compare(data, replace(settings, stations=(series.station,), models=(model,))).series[0]
            assert everything_learned(alone)[2][model] == everything_learned(series)[2][model]


def test_baselines_agree_with_independent_fits(tmp_path):
    table = river(gaps=0)
    series, wide = run(table, tmp_path), table.pivot(index="date", columns="station", values="conductivity")
    train, test = wide[:"2007"], wide["2008":]
    references = list(train.corr()["S3"].drop("S3").nlargest(3).index)
    x, y, weights = train[references[0]], train["S3"], 1 / np.array([14, 7, 7, 14, 21]) ** 2
    expected = {
        "linear": LinearRegression().fit(train[references], y).predict(test[references]),
        "nearest": test[references[0]],
        "move1": y.mean() + y.std() / x.std() * (test[references[0]] - x.mean()),
        "seasonal-mean": y.groupby(y.index.month).mean()[test.index.month],
        "idw": test.drop(columns="S3") @ weights / weights.sum(),
    }
    assert list(series.references) == references
    for model, predicted in expected.items():
        assert series.result_of(model).predicted == pytest.approx(np.asarray(predicted))


def test_a_pollution_event_is_not_flattened_but_one_outlier_is(tmp_path):
    table, models = river(gaps=0), (*ELMS, "bpnn", "blend", "linear")
    highest = table[table["date"] < "2008"].groupby("station")["conductivity"].max()
    references = run(table, tmp_path, models=("linear",)).references
    for month, stations in (("2010-06", references), ("2011-06", references[:1])):
        rows = (table["date"] == month) & table["station"].isin(stations)
        table.loc[rows, "conductivity"] = 3 * highest[table.loc[rows, "station"]].to_numpy()
    series = run(table, tmp_path, models=models)
    assert series.outside[[29, 41]].all()
    for result in series.models:
        assert result.predicted[29] > 1.8 * highest["S3"], result.model
        assert result.model == "linear" or result.predicted[41] < 1.2 * highest["S3"]


def test_a_station_that_stopped_is_estimated_to_the_end_of_the_data(tmp_path):
    table = river(gaps=0)
    series = run(table[(table["station"] != "S3") | (table["date"] < "2007")], tmp_path, test_from=None)
    assert (series.start, series.scored.sum(), len(series.scored)) == (58, 26, 86)
    assert all(np.isfinite(result.predicted).all() for result in series.models)


def test_a_station_that_stopped_is_no_reference(tmp_path):
    table = river(gaps=0)
    assert "S2" in run(table, tmp_path, models=("linear",)).references
    assert (
        "S2"
        not in run(table[(table["station"] != "S2") | (table["date"] < "2010")], tmp_path, models=("blend",)).depends_on
    )


def test_the_blend_answers_without_its_references_and_less_surely(tmp_path):
    table = river(gaps=0)
    whole = run(table, tmp_path, models=("blend",))
    table.loc[(table["date"] == "2009-01") & table["station"].isin(whole.references[:2]), "conductivity"] = np.nan
    before, after = whole.models[0], run(table, tmp_path, models=("blend",)).models[0]
    assert (after.upper - after.lower)[12] > 1.1 * (before.upper - before.lower)[12]


def test_named_references_are_the_only_inputs(tmp_path):
    table = river()
    before = run(table, tmp_path, references=("s1", "S6"))
    table.loc[table["station"].isin(["S2", "S4", "S5"]), ["conductivity", "temperature"]] *= 1.5
    assert everything_learned(run(table, tmp_path, references=("S1", "S6"))) == everything_learned(before)


def test_intervals_cover_nine_in_ten_and_stay_possible(tmp_path):
    table = river(stations=8, periods=240, parameters=3)
    table["nitrate"] = (table["nitrate"] - table.groupby("station")["nitrate"].transform("min")).round(3)
    found = compare(data_of(table, tmp_path), CompareSettings(models=("blend", "linear", "elm"), tuning=BRIEF)).series
    for model in ("blend", "linear", "elm"):
        assert 0.87 <= np.mean([series.result_of(model).coverage for series in found]) <= 0.96
        assert min(np.nanmin(series.result_of(model).lower) for series in found) >= 0


def test_only_a_clear_lead_displaces_the_blend():
    errors, rows = np.random.default_rng(0).standard_normal(90), np.arange(90)
    assert recommend({"blend": errors, "linear": 0.95 * errors}, rows, 0)[0] == "blend"
    assert recommend({"blend": errors, "linear": 0.6 * errors}, rows, 0)[0] == "linear"
    assert recommend({"elm": errors, "linear": 0.95 * errors}, rows, 0)[0] == "linear"


def test_one_failed_model_is_one_failed_row(wqdesk, tmp_path, monkeypatch):
    monkeypatch.setitem(MODELS, "elm", replace(MODELS["elm"], fit=lambda *_: 1 / 0))
    found = wqdesk.json(
        "compare",
        saved(river(), tmp_path / "r.csv"),
        "--station=s1",
        "--parameter=TEMPERATURE",
        "--models=elm,kriging,linear",
    )
    models = found["results"][0]["models"]
    assert "ZeroDivisionError" in models["elm"]["error"]
    assert "network" in models["kriging"]["error"]
    assert models["linear"]["predictions"][0]["date"] == "2008-05-15"


def test_the_paper_protocol_scores_the_whole_grid(wqdesk, tmp_path):
    arguments = ("compare", saved(river(periods=48), tmp_path / "r.csv"), "--station=S1", "--parameter=temperature")
    models = wqdesk.json(*arguments, "--search=paper", "--trials=1", f"--models={','.join(ELMS)}")["results"][0][
        "models"
    ]
    assert [models[name]["candidates"] for name in ELMS] == [820, 820, 1148, 114_800]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda table: table[table["station"] == "S1"], "one station only"),
        (lambda table: table.assign(temperature=7.0), "constant"),
        (lambda table: table[:60], "needs 18"),
        (lambda table: table[(table["station"] == "S1") == (table["date"].dt.month < 7)], "no open station"),
        (lambda table: table.assign(temperature="<1"), "non-detects"),
    ],
)
def test_what_cannot_be_judged_gets_one_message(wqdesk, tmp_path, spoil, words):
    assert words in wqdesk.refusal(
        "compare", saved(spoil(river()), tmp_path / "r.csv"), "--station=S1", "--parameter=temperature"
    )


def test_cancelling_stops_every_worker(tmp_path):
    def cancel(done):
        if done > 0.15:
            raise Cancelled

    with pytest.raises(Cancelled):
        compare(data_of(river(), tmp_path), CompareSettings(), cancel)


def test_an_event_is_not_inflated_by_references_of_another_size(sample):
    settings = CompareSettings(("Farm Weir",), ("Ammonia",), models=("linear", "elm"))
    (series,) = compare(sample, settings).series
    spill = np.nanargmax(series.observed[series.start :])
    assert series.result_of("elm").predicted[spill] == pytest.approx(series.observed[series.start + spill], rel=0.3)


def test_a_record_that_began_long_before_the_others_is_split_by_the_years_that_they_share(tmp_path):
    table = river(stations=3, periods=300, gaps=0)
    recent = table["date"] >= table["date"].unique()[240]
    data = data_of(table[recent | (table["station"] == "S3")], tmp_path)
    (series,) = compare(data, replace(ONE, test_from=None, models=("linear",))).series
    assert (series.start, series.scored.sum()) == (240 + 42, 18)
