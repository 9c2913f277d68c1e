"""Grades, classifiers and early warning."""

import numpy as np
import pandas as pd
import pytest

from tests.rivers import REAL_DATA, needs_real_data, saved

BRIEF = ("--trials=2", "--generations=5")
LABEL = ("--label=polluted", "--positive=yes")


@pytest.fixture
def graded(wqdesk, tmp_path):
    def grade(standard, cells, *options):
        path = saved(pd.DataFrame([{"station": "A", "date": "2020-01-01", **cells}]), tmp_path / "sample.csv")
        return wqdesk.json("grade", path, "--standard", standard, *options)["samples"][0]

    return grade


@pytest.mark.parametrize(
    ("standard", "header", "cell", "expected"),
    [
        ("gb3838", "COD (mg/L)", 15, "I"),
        ("gb3838", "Dissolved oxygen (mg/L)", 5.0, "III"),
        ("gb3838", "Total P (mg/L)", 0.2, "III"),
        ("gb3838", "总磷(μg/L)", 200, "III"),
        ("gb3838-lake", "Total P (mg/L)", 0.2, "V"),
        ("gb3838", "Faecal coliforms (CFU/100 mL)", 1500, "IV"),
        ("gb3838", "Mercury (mg/L)", "<0.0005", None),
        ("gb3838", "Mercury (mg/L)", "<0.0001", "III"),
        ("gb3838", "Mercury (mg/L)", "ND", None),
        ("gb3838", "pH", 9.1, "worse than V"),
        ("gb3838", "DO (mg/L)", "<0.5", "worse than V"),
        ("gb3838", "Faecal coliforms (MPN/L)", ">2400", None),
        ("gb3838", "Faecal coliforms (MPN/L)", ">40000", "worse than V"),
        ("gb3838", "Ammonia (mg/L as NH4)", 1.2, "III"),
    ],
)
def test_gb_3838(graded, standard, header, cell, expected):
    assert graded(standard, {header: cell})["grade"] == expected


def test_the_worst_item_decides_and_what_is_unclear_never_passes(graded):
    cells = {"COD (mg/L)": 25, "BOD5 (mg/L)": 5, "pH": 7, "Mercury (µg/L)": "<1", "Copper": 900, "DO (%)": 1}
    found = graded("gb3838", cells)
    assert (found["grade"], found["decided_by"], found["items"], found["unclear"]) == (
        "IV",
        ["COD", "BOD5"],
        3,
        ["Mercury"],
    )
    assert graded("gb3838", cells, "--match=Copper=Copper")["grade"] == "worse than V"


@pytest.mark.parametrize(
    ("values", "index", "expected"),
    [
        ((6.5, 3.0, 25, 0.6), 2.0, "unpolluted"),
        ((6.45, 3.04, 20.04, 0.504), 1.0, "unpolluted"),
        ((4.55, 4.95, 100, 0.995), 5.25, "moderate"),
        ((1.9, 15.1, 101, 3.01), 10, "severe"),
        ((6.5, 3.0, 25, None), None, None),
    ],
)
def test_river_pollution_index(graded, values, index, expected):
    found = graded("rpi", dict(zip(["DO", "BOD5", "Suspended solids", "NH3-N"], values, strict=True)))
    assert (found["index"], found["grade"]) == (index, expected)


def test_own_limits(graded, wqdesk, tmp_path):
    limits = tmp_path / "limits.csv"
    limits.write_text("parameter,unit,minimum,maximum\nBoron,mg/L,,1\nNitrate,mg/L,,10\n")
    assert graded(limits, {"boron (ug/L)": 1001, "NO3NO2 (mg/L)": 99})["decided_by"] == ["boron"]
    assert graded(limits, {"boron (ug/L)": 1000})["grade"] == "pass"
    limits.write_text("parameter,maximum\nBoron,much\n")
    assert "row 2" in wqdesk.refusal("grade", "--sample", "--standard", limits)


@needs_real_data
def test_the_ccme_manuals_example(wqdesk):
    path = REAL_DATA / "standards/ccme-north-saskatchewan-1997.csv"
    found = wqdesk.json("grade", path, "--as-station=Devon", "--standard", path, "--ccme")["ccme"][0]
    assert (found["tests"], found["failed"], round(found["index"], 1), found["band"]) == (103, 4, 88.1, "good")


def labelled(stations=15, each=30, seed=0):
    rng, count = np.random.default_rng(seed), stations * each
    table = pd.DataFrame({"station": np.repeat([f"S{n}" for n in range(stations)], each)})
    table["date"] = np.tile(pd.date_range("2010-01-01", periods=each, freq="QS"), stations)
    table[["ammonia", "phosphorus", "turbidity"]] = rng.lognormal([-1, -2.5, 2], 0.8, (count, 3)).round(3)
    table["polluted"] = np.where((table["ammonia"] > 1) | (table["phosphorus"] > 0.2), "yes", "no")
    table.loc[::17, "turbidity"] = np.nan
    return table


def test_classifiers_learn_a_rule_with_whole_stations_held_out(wqdesk, tmp_path):
    table = labelled().assign(pH=7.0)
    found = wqdesk.json("classify", saved(table, tmp_path / "l.csv"), *LABEL, *BRIEF)
    samples, truth = pd.DataFrame(found["samples"]), table["polluted"] == "yes"
    assert list(samples["row"]) == list(range(2, 452))
    assert (samples.groupby("station")["fold"].nunique() == 1).all()
    assert "constant: pH" in found["notes"][0]
    assert found["importance"][2] < 0.02 < 0.1 < min(found["importance"][:2])
    for model, calls in pd.DataFrame(list(samples["called"])).items():
        assert found["models"][model]["balanced_accuracy"] == pytest.approx(
            (calls[truth].mean() + 1 - calls[~truth].mean()) / 2
        )
        assert found["models"][model]["balanced_accuracy"] > (0.75 if model == "logistic" else 0.9)


def test_shuffled_labels_cannot_be_learned(wqdesk, tmp_path):
    table = labelled(30)
    table["polluted"] = np.random.default_rng(1).permutation(table["polluted"])
    for model in wqdesk.json("classify", saved(table, tmp_path / "l.csv"), *LABEL, *BRIEF)["models"].values():
        assert model["balanced_accuracy"] == pytest.approx(0.5, abs=0.06)


def test_a_folds_own_samples_teach_it_nothing(wqdesk, tmp_path):
    table, options = labelled(), (*LABEL, *BRIEF, "--split=year")
    before = pd.DataFrame(wqdesk.json("classify", saved(table, tmp_path / "l.csv"), *options)["samples"])
    held_out = before.index[before["fold"] == 0]
    table.loc[held_out, "polluted"] = "yes"
    table.loc[held_out[::2], "turbidity"] = 5000
    after = pd.DataFrame(wqdesk.json("classify", saved(table, tmp_path / "l.csv"), *options)["samples"])
    assert list(after["called"][held_out[1::2]]) == list(before["called"][held_out[1::2]])


def test_the_papers_recipe_and_split(wqdesk, tmp_path):
    table = labelled()
    options = ("--standard=gb3838", "--recipe=paper", "--split=paper", "--models=ga-bpnn", "--extra-nodes=trial")
    found = wqdesk.json("classify", saved(table, tmp_path / "l.csv"), *options, *BRIEF)
    assert "only learns the rule" in found["notes"][0]
    assert "components" in found["models"]["ga-bpnn"]["settings"]
    for _, repeat in pd.DataFrame(found["samples"]).groupby("fold"):
        assert table.drop(repeat["row"] - 2)["polluted"].value_counts().nunique() == 1


def test_awkward_tables(wqdesk, tmp_path):
    def path(table):
        return saved(table, tmp_path / "l.csv")

    assert "each class" in wqdesk.refusal("classify", path(labelled().assign(polluted="yes")), *LABEL)
    assert "one station" in wqdesk.refusal("classify", path(labelled(1, 200)), *LABEL)
    assert "no column “class”" in wqdesk.refusal("classify", path(labelled()), "--label=class", "--positive=1")
    few = wqdesk.json("classify", path(labelled(3, 60)), *LABEL, *BRIEF)
    assert {sample["fold"] for sample in few["samples"]} == {0, 1, 2}


def test_early_warning_lists_the_worst_first(wqdesk, tmp_path):
    arguments = ("classify", saved(labelled(), tmp_path / "l.csv"), *LABEL, "--models=trees", "--apply")
    new = labelled(1, 3).assign(ammonia=[0.1, 90, 0.1], phosphorus=0.02, turbidity=[5, 5, None])
    found = wqdesk.json(*arguments, saved(new, tmp_path / "new.csv"))["new_samples"]
    assert [(one["row"], one["call"], one["outside_range"]) for one in found][0:1] == [(3, "polluted", ["ammonia"])]
    assert [(one["call"], one["missing"]) for one in sorted(found[1:], key=lambda one: one["row"])] == [
        ("clean", []),
        ("clean", ["turbidity"]),
    ]
    assert "no phosphorus" in wqdesk.refusal(*arguments, saved(new.drop(columns="phosphorus"), tmp_path / "new.csv"))


def test_an_item_under_two_names_is_graded_under_both(wqdesk, tmp_path):
    lines = ["station,date,pH,TP (mg/L),Total phosphorus (µg/L)", "A,2020-01-01,7,0.9,", "A,2021-01-01,7,,250"]
    (tmp_path / "renamed.csv").write_text("\n".join(lines), encoding="utf-8")
    samples = wqdesk.json("grade", tmp_path / "renamed.csv", "--standard", "gb3838")["samples"]
    assert [sample["grade"] for sample in samples] == ["worse than V", "IV"]
