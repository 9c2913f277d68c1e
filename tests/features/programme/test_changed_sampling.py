"""A replay compares like with like where the record was not always sampled as it is today."""

from tests.rivers import river, saved


def options_of(found):
    return {one["option"]: one for one in found["options"]}


def test_an_earlier_cut_is_not_laid_to_the_new_one(wqdesk, tmp_path):
    table = river(stations=4, periods=144, parameters=3, gaps=0)
    in_turn = (table["date"].dt.month + table["station"].str[1].astype(int)) % 2 == 0
    path = saved(table[(table["date"] < "2010") | in_turn], tmp_path / "r.csv")
    limit = f"nitrate={table['nitrate'].median()}"
    options = options_of(wqdesk.json("programme", path, "--budget=99%", "--limit", limit))
    today = options["today"]["breaches"]
    assert today["missed"] + today["flagged"] > 0
    assert options["rotation"]["breaches"]["measured"] >= 0.85 * today["measured"]


def test_quarterly_visits_in_other_months_are_still_kept(wqdesk, tmp_path):
    table = river(stations=4, periods=144, parameters=3, gaps=0)
    path = saved(table[table["date"].dt.month % 3 == (table["date"] < "2010")], tmp_path / "r.csv")
    options = options_of(wqdesk.json("programme", path, "--budget=75%", "--limit", "nitrate=0.1"))
    every = options["today"]["breaches"]
    assert every["missed"] == every["flagged"] == 0
    assert options["less_often"]["breaches"]["measured"] == 0.75 * every["measured"]


def clean_river():
    table = river(stations=4, periods=156, parameters=3, gaps=0)
    return table.assign(nitrate=table["nitrate"] / 100).rename(columns={"nitrate": "nitrate (mg/L)"})


def five_year_standard(tmp_path):
    rule = "parameter,unit,class,maximum,statistic,years,least_samples\n"
    classes = "nitrate,mg/L,A,1,median,5,30\nnitrate,mg/L,B,2,median,5,30\n"
    (tmp_path / "limits.csv").write_text(rule + classes)
    return "--standard", tmp_path / "limits.csv"


def test_a_typed_limit_leaves_a_class_the_samples_that_it_needs(wqdesk, tmp_path):
    path, standard = saved(clean_river(), tmp_path / "r.csv"), five_year_standard(tmp_path)
    found = wqdesk.json("programme", path, *standard, "--limit", "nitrate=5", "--fewer-analyses")
    assert not found["fewer_analyses"]
    assert all(len(row["months"]) >= 6 for row in found["schedule"] if row["visit"] == "full")


def test_sparse_years_before_the_test_lose_no_class(wqdesk, tmp_path):
    table = clean_river()
    path = saved(table[(table["date"] >= "2010") | (table["date"].dt.month % 3 == 0)], tmp_path / "r.csv")
    rotation = options_of(wqdesk.json("programme", path, *five_year_standard(tmp_path)))["rotation"]
    assert (rotation["classes"], rotation["classes_changed"]) == (8, 0)


def test_a_calendar_with_too_few_samples_still_loses_them(wqdesk, tmp_path):
    table = clean_river()
    path = saved(table[(table["date"] >= "2010") | (table["date"].dt.month % 3 == 0)], tmp_path / "r.csv")
    (tmp_path / "rules.csv").write_text("station,least_visits\n" + "".join(f"S{n},1\n" for n in range(1, 5)))
    options = *five_year_standard(tmp_path), "--costs", tmp_path / "rules.csv", "--budget=25%"
    assert options_of(wqdesk.json("programme", path, *options))["rotation"]["classes_changed"] == 8


def test_a_station_that_stopped_in_the_test_years_has_no_class_to_lose(wqdesk, tmp_path):
    table = clean_river()
    path = saved(table[(table["station"] != "S4") | (table["date"] < "2011")], tmp_path / "r.csv")
    options = options_of(wqdesk.json("programme", path, *five_year_standard(tmp_path)))
    assert (options["rotation"]["classes"], options["rotation"]["classes_changed"]) == (9, 0)
