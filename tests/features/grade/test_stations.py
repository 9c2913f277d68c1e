"""Each station by its own rule, typed limits, and what decides a grade."""

import numpy as np
import pandas as pd
import pytest

from tests.features.grade.classes import latest_classes
from tests.rivers import data_of, river, set_up
from wqdesk.analyses.grades.analysis import grade
from wqdesk.analyses.grades.results import GradeSettings
from wqdesk.data.scope import Scope
from wqdesk.errors import InputError
from wqdesk.features.grade.command import grading_json
from wqdesk.features.grade.views import grading_section


@pytest.fixture
def graded(tmp_path):
    def run(columns, **setup):
        table = pd.DataFrame({"station": "A", "date": "2020-01-15"} | columns)
        return grade(set_up(data_of(table, tmp_path), **setup), GradeSettings())

    return run


def field(grading, key, rows="samples"):
    return [row[key] for row in grading_json(grading)[rows]]


def test_each_station_has_its_own_water_type_target_and_standard(graded):
    stations = {"B": {"water": "lake"}, "C": {"target": "II"}, "D": {"standard": "none"}}
    found = graded({"station": list("ABCD"), "TP (mg/L)": 0.15}, standard="gb3838", stations=stations)
    assert field(found, "grade") == ["III", "V", "III", None]
    assert field(found, "polluted") == [False, True, True, None]
    assert [one and one["multiple"] for one in field(found, "deciding")][1:] == [2.0, 0.5, None]
    assert any("Not graded" in caveat and "D" in caveat for caveat in grading_section(found).caveats)


def test_no_standard_is_assumed(graded):
    with pytest.raises(InputError, match="No standard is chosen"):
        graded({"TP (mg/L)": [0.15]})


@pytest.mark.parametrize(
    ("standard", "limits", "expected"),
    [
        ("gb3838", {}, "III"),
        ("gb3838", {"TP": "120"}, "IV"),
        ("gb3838", {"TP": "150"}, "III"),
        ("gb3838", {"TP": "none"}, "I"),
        ("gb3838", {"Chloride": "250"}, "IV"),
        ("gb3838", {"Chloride": "300", "TP": "none"}, "I"),
        ("gb3838-lake", {"TP": "200"}, "III"),
        ("gb3838-lake", {"TP": "none", "TN": "2"}, "IV"),
        ("", {"Chloride": "250"}, "fail"),
        ("", {"Chloride": "300"}, "pass"),
        ("rpi", {}, "unpolluted"),
        ("rpi", {"Chloride": "250"}, "light"),
    ],
)
def test_a_typed_limit_replaces_the_standards(graded, standard, limits, expected):
    cells = {"TP (µg/L)": [150], "Chloride (mg/L)": 300, "TN (mg/L)": 3, "DO (mg/L)": 9, "BOD5 (mg/L)": 1}
    cells |= {"Suspended solids (mg/L)": 5, "NH3-N (mg/L)": 0.1}
    found = graded(cells, standard=standard, parameters={name: {"limit": text} for name, text in limits.items()})
    assert field(found, "grade") == [expected]


@pytest.mark.parametrize("standard", ["", "gb3838", "gb3838-lake"])
def test_a_sample_is_polluted_exactly_when_it_breaches_a_limit_of_the_set_up(tmp_path, standard):
    table = river(stations=4, periods=60, parameters=6, gaps=0.1)
    table = table.assign(phosphorus=table["phosphorus"] / 60, oxygen=table["oxygen"] * 2)
    data = set_up(
        data_of(table, tmp_path),
        standard=standard,
        stations={"S2": {"target": "IV"}} if standard else {},
        parameters={"nitrate": {"limit": "6"}},
        station_limits={"S1": {"oxygen": "7", "nitrate": "none"}, "S3": {"phosphorus": "0.02 to 0.09"}},
    )
    visits, breached = data.visits, []
    for station, values in zip(visits.samples["station"], visits.values, strict=True):
        limits = [data.limits.of(station, parameter) for parameter in visits.parameters]
        pairs = [(limit, value) for limit, value in zip(limits, values, strict=True) if limit]
        breached.append(any(value < limit.minimum or value > limit.maximum for limit, value in pairs))
    assert 0 < sum(breached) < len(breached)
    assert list(grade(data, GradeSettings()).samples["polluted"]) == breached


def test_the_deciding_value_is_the_furthest_past_its_limit(graded):
    cells = {"date": ["2020-01-15", "2020-02-15", "2020-03-15"], "COD (mg/L)": [22, 10, ">50"]}
    found = graded(cells | {"TP (µg/L)": [300, 10, 10], "DO (mg/L)": [8, 4, 8]}, standard="gb3838")
    first, second, third = field(found, "deciding")
    assert (first["item"], first["value"], first["limit"], first["multiple"]) == ("TP", 0.3, 0.2, 0.5)
    assert (second["item"], second["limit"], np.isnan(second["multiple"])) == ("DO", 5, True)
    assert (third["censor"], third["value"], third["multiple"]) == (">", 50, 1.5)


def test_a_year_is_graded_on_the_mean_of_its_monthly_means(graded):
    dates = ["2020-01-01", "2020-01-10", "2020-01-20", "2020-04-01", "2020-07-01", "2020-10-01", "2021-01-01"]
    found = graded({"date": dates, "COD (mg/L)": [10, 12, 14, 32, 22, 22, 20]}, standard="gb3838")
    assert field(found, "grade", "months") == ["I", "V", "IV", "IV", "III"]
    assert field(found, "grade", "years") == ["IV", None]
    assert field(found, "deciding", "years")[0]["value"] == (12 + 32 + 22 + 22) / 4
    assert field(found, "polluted_samples", "years") == [3, 0]
    assert latest_classes(found) == {"A": (2020, "IV", True)}


@pytest.mark.parametrize(("cells", "expected"), [(["<10", 28], "III"), (["<20", 28], None), (["<20", 44], "IV")])
def test_a_mean_with_non_detects_is_graded_on_what_they_prove(graded, cells, expected):
    dates = [f"2020-{month:02}-15" for month in (1, 4, 7, 10)]
    found = graded({"date": dates, "COD (mg/L)": cells * 2}, standard="gb3838")
    assert field(found, "grade", "years") == [expected]


def test_a_years_ccme_index_is_that_of_the_year_alone(sample):
    data = set_up(sample, standard="gb3838")
    yearly = [one.index for one in grade(data, GradeSettings()).ccme_by_year if one.year == 2015]
    alone = [one.index for one in grade(data, GradeSettings((2015, 2015))).ccme]
    assert np.isfinite(yearly).any()
    assert yearly == pytest.approx(alone, nan_ok=True)


def test_a_scope_grades_as_a_file_cut_by_hand(tmp_path):
    table = river(stations=3, periods=30, parameters=5)
    scope = Scope(stations=("S1", "S3"), parameters=("oxygen", "nitrate"))
    scoped = grade(set_up(data_of(table, tmp_path), standard="gb3838", scope=scope), GradeSettings())
    cut = table.loc[table["station"] != "S2", ["station", "date", "nitrate", "oxygen"]]
    by_hand = grade(set_up(data_of(cut, tmp_path), standard="gb3838"), GradeSettings())
    for rows in ("samples", "months", "years"):
        assert field(scoped, "grade", rows) == field(by_hand, "grade", rows)


def test_the_section_maps_the_latest_year_and_names_missing_items_once(sample):
    found = grade(set_up(sample, standard="gb3838"), GradeSettings())
    section = grading_section(found)
    assert list(section.lead) == ["year_map", "river"]
    on_map = section.views[1]
    shown = {
        code: result for code, result in zip(on_map["station"].values, on_map["result"].values, strict=True) if result
    }
    assert shown == {code: grade for code, (_, grade, _) in latest_classes(found).items()}
    assert sum("Mercury" in caveat for caveat in section.caveats) == 1
    grades = next(view for view in section.views if view.key == "grades")
    assert not any("Mercury" in column.text(0) for column in grades.columns)
