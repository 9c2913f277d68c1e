import numpy as np
import pandas as pd
import pytest

from tests.rivers import saved

BRIEF = ("--trials=2", "--generations=5")
LABEL = ("--label=polluted", "--positive=yes")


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


def numeric_label():
    table = labelled()
    return table.assign(
        polluted=(table["polluted"] == "yes").astype(int), grade=np.where(table["polluted"] == "yes", 4, 2)
    )


def test_a_column_that_looks_like_a_label_is_no_input(wqdesk, tmp_path):
    path = saved(numeric_label(), tmp_path / "l.csv")
    for labels in (["--standard=gb3838"], ["--label=polluted", "--positive=1"]):
        assert wqdesk.json("classify", path, *labels, "--models=logistic")["inputs"] == [
            "ammonia",
            "phosphorus",
            "turbidity",
        ]


def test_nor_is_it_ticked_as_one_in_the_window(app, tmp_path):
    app.load(saved(numeric_label(), tmp_path / "l.csv"))
    assert app.go("classify").inputs.ticked() == ("ammonia", "phosphorus", "turbidity")
