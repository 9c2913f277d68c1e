"""Each part of a rule against an independent answer, and what a rule refuses."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.rivers import data_of, saved, set_up
from wqdesk.analyses.assessment.analysis import assess
from wqdesk.analyses.assessment.results import AssessmentSettings
from wqdesk.analyses.assessment.status import status_table
from wqdesk.data.formulas import binomial_quantile, evaluate
from wqdesk.errors import InputError
from wqdesk.importing.limits import read_standard

ZINC = {"parameter": "Zinc", "unit": "µg/L"}


def lognormal_p90(values):
    logs = np.log10(values)
    return 10 ** (logs.mean() + 1.282 * logs.std(ddof=1))


STATISTICS = {
    ("mean", ""): np.mean,
    ("median", ""): np.median,
    ("geometric mean", ""): stats.gmean,
    ("p10", "hazen"): lambda values: np.percentile(values, 10, method="hazen"),
    ("p97.5", ""): lambda values: np.percentile(values, 97.5, method="hazen"),
    ("p75", "rank"): lambda values: np.percentile(values, 75, method="inverted_cdf"),
    ("p90", "lognormal"): lognormal_p90,
    ("sample", ""): np.max,
}


@pytest.mark.parametrize("seed", range(3))
def test_every_statistic_over_any_window_and_season(assessed, limits, tmp_path, seed):
    random = np.random.default_rng(seed)
    days = pd.Timestamp("2012-01-01") + pd.to_timedelta(random.choice(3650, 900, replace=False), "D")
    zinc = random.lognormal(3, 0.5, 900).round(1)
    table = pd.DataFrame({"station": random.choice(["A", "B", "C"], 900), "date": days, "Zinc (mg/L)": zinc / 1000})
    years, starts, first = random.integers(1, [5, 13, 13])
    season = [(first + step - 1) % 12 + 1 for step in range(7)]
    terms = ZINC | {"maximum": 21, "years": years, "year_starts": starts, "months": f"{first}-{season[-1]}"}
    standard = limits(
        *(terms | {"statistic": name, "method": method, "least_samples": 3} for name, method in STATISTICS)
    )
    rows = assessed(saved(table, tmp_path / "r.csv"), standard, "--year", 2019)
    stop = pd.Timestamp(2019 + (starts == 1), starts, 1)
    start = stop - pd.DateOffset(years=years)
    assert len(rows) == 3 * len(STATISTICS)
    for row, statistic in zip(rows, [*STATISTICS.values()] * 3, strict=True):
        own = zinc[(table["station"] == row["station"]) & (days >= start) & (days < stop) & days.month.isin(season)]
        assert (row["from"], row["to"]) == (f"{start:%Y-%m-%d}", f"{stop - pd.Timedelta(days=1):%Y-%m-%d}")
        assert (row["n"], row["value"]) == (len(own), pytest.approx(statistic(own)))
        assert row["verdict"] == ("failed" if round(statistic(own), 9) > 21 else "met")
        assert row["exceedances"] == ((own > 21).sum() if statistic is np.max else None)


@pytest.mark.parametrize(("outside", "verdict"), [(1, "met"), (2, "failed"), (8, "failed")])
def test_a_share_of_samples_may_be_outside_a_range(assessed, limits, samples, outside, verdict):
    path = samples(
        {
            "date": pd.date_range("2020-01-05", periods=19, freq="19D"),
            "pH": [6.1, *[9.4] * (outside - 1), *[7.5] * (19 - outside)],
        }
    )
    (row,) = assessed(path, limits({"parameter": "pH", "minimum": 6.5, "maximum": 9, "allowed": "10%"}))
    assert (row["exceedances"], row["allowed"], row["verdict"]) == (outside, 1, verdict)


def test_binomial_quantiles_are_scipys():
    counts = np.arange(1, 600)
    for level, share in ((0.8, 0.1), (0.9, 0.05), (0.95, 0.25)):
        assert (binomial_quantile(level, counts, share) == stats.binom.ppf(level, counts, share)).all()
    assert (binomial_quantile(0.8, [10, 16, 100], 0.1) + 1).tolist() == [3, 4, 13]  # Florida's planning list


@pytest.mark.parametrize(
    ("convention", "value", "verdict"),
    [("", 8, "insufficient"), ("half", 8, "met"), ("limit", 13, "failed"), ("zero", 3, "met")],
)
def test_non_detects_follow_the_rules_convention_or_prove_nothing(
    assessed, limits, samples, convention, value, verdict
):
    rule = ZINC | {"maximum": 10, "statistic": "mean", "non_detects": convention}
    (row,) = assessed(samples({"Zinc (µg/L)": ["<20", 6] * 6}), limits(rule))
    assert (row["value"], row["verdict"]) == (pytest.approx(value), verdict)


@pytest.mark.parametrize(
    ("high_days", "occasions"), [([], 0), ([10], 0), ([10, 11], 1), ([10, 11, 50, 51], 2), (range(12), 3)]
)
def test_runs_of_days_that_overlap_count_once(assessed, limits, samples, high_days, occasions):
    values = [25 if day in high_days else 1 for day in range(100)]
    path = samples({"date": pd.date_range("2020-01-01", periods=100), "Zinc (µg/L)": [1, 1, 1, *values[:-3]]})
    (row,) = assessed(path, limits(ZINC | {"maximum": 10, "statistic": "mean", "days": 4, "allowed_count": 1}))
    assert (row["exceedances"], row["verdict"]) == (occasions + (occasions == 3), "failed" if occasions > 1 else "met")


def test_a_sample_is_paired_with_its_own_visit_in_any_scope_and_unit(wqdesk, assessed, limits, tmp_path):
    rows = [("A", f"2020-{month:02}-15 09:15", "Zinc", 60, "µg/L") for month in range(1, 13)]
    rows += [("A", f"2020-{month:02}-15 09:00", "Water temperature", 50 + month, "°F") for month in range(1, 11)]
    rows += [
        ("A", "2020-11-16 09:00", "Water temperature", 99, "°F"),
        ("B", "2020-12-15 09:15", "Water temperature", 99, "°F"),
    ]
    path = saved(pd.DataFrame(rows, columns=["station", "date", "parameter", "value", "unit"]), tmp_path / "r.csv")
    standard = limits(ZINC | {"maximum": "5 * temperature"})  # 60 is over it under 12 °C, which is 53.6 °F
    (row,) = assessed(path, standard, "--parameters", "Zinc")
    assert (row["n"], row["unpaired"], row["exceedances"]) == (10, 2, 3)
    assert row["limit"] == pytest.approx(5 * 19 / 1.8)
    (counted,) = wqdesk.json("overview", path, "--standard", standard)["breaches"]
    assert (counted["breaches"], counted["unpaired"]) == (3, 2)
    graded = wqdesk.json("grade", path, "--standard", standard)["samples"]
    assert sum(sample["polluted"] is True for sample in graded) == 3


def test_a_statistic_is_of_each_sample_over_its_own_limit(assessed, limits, samples):
    path = samples({"Zinc (µg/L)": [9, 90] * 6, "Hardness (mg/L)": [10, 100] * 6})
    (row,) = assessed(path, limits(ZINC | {"maximum": "hardness", "statistic": "p90"}))
    assert (row["value"], row["limit"], row["verdict"]) == (90, pytest.approx(100), "met")


def test_a_stations_own_columns_give_its_limit(wqdesk, assessed, limits, tmp_path):
    table = pd.DataFrame({"station": ["A", "B", "C"], "date": "2020-05-01", "Zinc (µg/L)": 7})
    path, standard = (
        saved(table, tmp_path / "r.csv"),
        limits(ZINC | {"maximum": '5 if type == "upland" else 2 * depth_m'}),
    )
    assert "“type”" in (refusal := wqdesk.refusal("assess", path, "--standard", standard)) or "“depth_m”" in refusal
    stations = saved(
        pd.DataFrame({"station": ["A", "B"], "Type": ["Upland", "lowland"], "depth_m": 4}), tmp_path / "s.csv"
    )
    wqdesk("set-up", path, "--standard", standard, "--set-up", stations, "--save", tmp_path / "p.wqdesk")
    rows = wqdesk.json("assess", tmp_path / "p.wqdesk")["assessments"]
    assert [(row["limit"], row["verdict"]) for row in rows] == [(5, "failed"), (8, "met"), (None, "insufficient")]


def test_a_single_sample_breaches_no_mean_or_share_and_no_limit_out_of_season(wqdesk, limits, samples):
    path = samples({"Zinc (µg/L)": [50, *[1] * 11]})
    for rule in ({"statistic": "mean"}, {"allowed": 0.1}, {"months": "5-9"}):
        found = wqdesk.json("overview", path, "--standard", limits(ZINC | {"maximum": 10} | rule))
        assert not any(row["breaches"] for row in found["breaches"])
        assert found["classes"][0]["grade"] == "pass"


@pytest.mark.parametrize(
    ("rule", "named"),
    [
        ({"allowed": 10}, "allowed"),
        ({"months": "summer"}, "months"),
        ({"years": 0}, "years"),
        ({"year_starts": 13}, "year_starts"),
        ({"confidence": 0.9}, "confidence"),
        ({"maximum": "6-9"}, "6-9"),
        ({"maximum": "log(hardness)"}, "log10"),
        ({"maximum": "hardness.real"}, "cannot be worked out"),
        ({"maximum": "open(hardness)"}, "cannot be worked out"),
        ({"maximum": "hardness +"}, "not a number"),
    ],
)
def test_a_rule_that_cannot_be_obeyed_is_refused_with_its_row(limits, rule, named):
    with pytest.raises(InputError, match="row 2") as refusal:
        read_standard(str(limits(ZINC | {"maximum": 10} | rule)))
    assert named in str(refusal.value)


def test_an_unknown_input_spoils_only_what_depends_on_it():
    inputs = {"a": np.array([1, np.nan, 9]), "b": np.array([np.nan, 1, 9])}
    assert evaluate("1 if a < 5 or b < 5 else 2", inputs).tolist() == [1, 1, 2]
    assert np.isnan(evaluate("max(a, b)", inputs)).tolist() == [True, True, False]
    assert np.isnan(evaluate("9^9^9^a", inputs)).all()


def test_confidence_is_calibrated_and_only_real_changes_are_called(limits, tmp_path):
    """Stations of lognormal noise. In the second year, every tenth has five times its level."""
    random, count = np.random.default_rng(1), 400
    level = np.exp(random.uniform(0, 4, count))
    later = level * np.where(np.arange(count) % 10 == 0, 5, 1)
    values = np.column_stack([level, later]).repeat(12, axis=1) * random.lognormal(0, 0.4, (count, 24))
    dates = np.tile(pd.date_range("2019-01-01", periods=24, freq="MS"), count)
    table = pd.DataFrame(
        {"station": np.arange(count).repeat(24), "date": dates, "Zinc (µg/L)": values.ravel().round(3)}
    )
    edges = np.exp(np.arange(0, 6.1, 0.5))
    path = limits(
        *(ZINC | {"class": f"c{at}", "maximum": edge, "statistic": "median"} for at, edge in enumerate(edges))
    )
    data = set_up(
        data_of(table.assign(station="S" + table["station"].astype(str)), tmp_path), standard=read_standard(str(path))
    )
    rows = assess(data, AssessmentSettings()).by_parameter
    right, has_risen = rows["grade"] == np.searchsorted(edges, later), later > level
    assert abs(right.mean() - rows["confidence"].mean()) < 0.1
    assert right[rows["confidence"] > 0.75].mean() > right[rows["confidence"] < 0.6].mean() + 0.1
    assert (rows["change"][has_risen] == "worse").mean() > 0.9
    assert (rows["change"][~has_risen] != "").mean() < 0.05
    some = {("S3", "Zinc"), ("S40", "Zinc")}
    assert status_table(data, series=some)["class"].tolist() == rows["class"][[3, 40]].tolist()


def test_gb_3838_and_the_rpi_give_the_yearly_grades(wqdesk):
    for standard in ("gb3838", "rpi"):
        options = "--sample", "--standard", standard, "--from", 2021
        years = [row for row in wqdesk.json("grade", *options)["years"] if row["year"] == 2022]
        stations = wqdesk.json("assess", *options, "--year", 2022)["stations"]
        assert {row["station"]: row["class"] for row in stations if row["class"]} == {
            row["station"]: row["grade"] for row in years
        }


def test_no_target_is_assumed(wqdesk, samples):
    command = "assess", samples({"Total phosphorus (mg/L)": 0.15}), "--standard", "korea-rivers"
    assert "the worst class is “III”" in wqdesk(*command) + wqdesk.err
    assert wqdesk.json(*command)["stations"][0]["target"] is None
    assert "the target is missed at 1 of 1" in wqdesk(*command, "--target", "II") + wqdesk.err


def test_nothing_is_classed_while_the_only_match_is_unanswered(wqdesk, samples):
    found = wqdesk.json("assess", samples({"NH4 (mg/L)": 0.15}), "--standard", "nz-npsfm")
    assert (found["assessments"], found["stations"][0]["verdict"]) == ([], "insufficient")
    assert found["unanswered"][0]["parameter"] == "NH4"


def test_a_station_does_not_pass_while_a_sampled_parameter_has_no_known_limit(wqdesk, limits, samples):
    path = samples({"Zinc (µg/L)": 500, "Lead (µg/L)": 1})
    standard = limits(ZINC | {"maximum": "2 * hardness"}, {"parameter": "Lead", "unit": "µg/L", "maximum": 10})
    (year,) = wqdesk.json("grade", path, "--standard", standard)["years"]
    assert (year["grade"], "Zinc" in year["reason"]) == (None, True)
    assert "No station can be given a class" in wqdesk("assess", path, "--standard", standard)


def bathing_water(tmp_path, *typed, columns=slice(None)):
    """Four years of clean water with much phosphorus, under a standard of bacteria alone."""
    days, random = pd.date_range("2017-01-01", periods=48, freq="MS"), np.random.default_rng(0)
    table = pd.DataFrame({"station": "A", "date": days, "Total phosphorus (mg/L)": random.uniform(1, 2, 48)})
    table["E. coli (CFU/100 mL)"] = random.integers(20, 60, 48)
    data = set_up(data_of(table.iloc[:, columns], tmp_path), standard="eu-bathing-inland")
    return data.with_setup(data.setup.with_cells("parameters", [(name, "limit", text) for name, text in typed]))


def test_a_typed_limit_neither_gives_a_standards_class_nor_displaces_its_rule(tmp_path):
    found = assess(bathing_water(tmp_path, ("Total phosphorus", "0.03"), ("E. coli", "25")), AssessmentSettings())
    plain = assess(bathing_water(tmp_path), AssessmentSettings())
    pd.testing.assert_frame_equal(found.by_parameter, plain.by_parameter)
    assert found.by_station["grade"].tolist() == [0]
    assert found.unclassed == ("E. coli", "Total phosphorus")


def test_typed_limits_alone_give_no_class_of_a_standard(tmp_path):
    with pytest.raises(InputError, match="None of the parameters matches"):
        assess(bathing_water(tmp_path, ("Total phosphorus", "0.03"), columns=slice(3)), AssessmentSettings())


@pytest.mark.parametrize(("failed", "change"), [(1, ""), (8, "better")])
def test_one_sample_beyond_a_limit_is_no_change_beyond_chance(tmp_path, failed, change):
    arsenic = np.random.default_rng(0).uniform(0.3, 0.6, 48)
    arsenic[:failed] = 7
    days = pd.date_range("2019-01-01", periods=48, freq="SMS")
    data = data_of(pd.DataFrame({"station": "A", "date": days, "Arsenic (µg/L)": arsenic}), tmp_path)
    found = assess(
        data.with_setup(data.setup.with_cells("parameters", [("Arsenic", "limit", "5")])), AssessmentSettings()
    )
    assert {*found.by_rule["change"], *found.by_parameter["change"], *found.by_station["change"]} == {change}
