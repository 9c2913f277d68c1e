"""Agreement with the agency's own classes, and the water types that they point to."""

import pandas as pd
import pytest

from tests.features.grade.classes import latest_classes
from tests.rivers import REAL_DATA, needs_real_data, saved


def lake_and_river(tmp_path, header="水质类别", lake="Ⅳ", river="Ⅱ"):
    """0.08 mg/L of phosphorus is class II in a river and IV in a lake."""
    dates = [f"2020-{month:02}-15" for month in (1, 4, 7, 10)]
    table = {"station": ["Mere"] * 4 + ["Beck"] * 4, "date": dates * 2, "TP (mg/L)": 0.08}
    return saved(pd.DataFrame(table | {header: [lake] * 4 + [river] * 4}), tmp_path / "agency.csv")


@pytest.mark.parametrize(
    "column",
    [("水质类别", "Ⅳ类", "Ⅱ类"), ("Class", 4, 2), ("Water quality class", "iv", "Class II"), ("Polluted", "yes", "no")],
)
@pytest.mark.parametrize(("standard", "fit"), [("gb3838", ("Mere", "lake")), ("gb3838-lake", ("Beck", "river"))])
def test_the_other_water_type_is_found_and_can_be_set(wqdesk, tmp_path, column, standard, fit):
    arguments = "grade", lake_and_river(tmp_path, *column), "--standard", standard
    found = wqdesk.json(*arguments)["agreement"]
    assert (found["compared"], found["agree"], found["agency_polluted"]) == (8, 4, 4)
    assert [(one["station"], one["water"]) for one in found["water_types"]] == [fit]
    fitted = wqdesk.json(*arguments, "--fit-water-types")["agreement"]
    assert (fitted["agree"], fitted["water_types"]) == (8, [])


@pytest.mark.parametrize("column", [("Target class", "IV", "II"), ("Class", "urban", "rural")])
def test_another_kind_of_class_is_not_the_agencys_grade(wqdesk, tmp_path, column):
    assert wqdesk.json("grade", lake_and_river(tmp_path, *column), "--standard=gb3838")["agreement"] is None


@pytest.mark.parametrize("column", [{"RPI": [1.0, 2.25, 10]}, {"污染程度": ["未(稍)受污染", "輕度污染", "嚴重污染"]}])
def test_taiwans_index_is_compared_as_a_number_or_in_words(wqdesk, tmp_path, column):
    table = {"station": list("ABC"), "date": "2020-01-15", "DO": [8, 8, 8], "BOD5": [1, 6, 1]}
    path = saved(pd.DataFrame(table | {"Suspended solids": 5, "NH3-N": 0.1} | column), tmp_path / "rpi.csv")
    found = wqdesk.json("grade", path, "--standard=rpi")["agreement"]
    assert (found["compared"], found["agree"]) == (3, 2)


@needs_real_data
def test_taihus_lake_stations_are_found(wqdesk):
    arguments = "grade", REAL_DATA / "labelled/taihu.csv", "--standard=gb3838"
    fits = wqdesk.json(*arguments)["agreement"]["water_types"]
    assert {one["station"].partition("-")[2] for one in fits} == {"五里湖心", "兰山嘴", "平台山", "西山", "锡东水厂"}
    found = wqdesk.json(*arguments, "--fit-water-types")
    assert (sum(one["polluted"] for one in found["samples"]), found["agreement"]["agency_polluted"]) == (249, 255)


def test_the_page_asks_for_a_standard_and_sets_the_water_type(app, tmp_path):
    app.load(lake_and_river(tmp_path))
    page = app.go("grade")
    assert (page.grading, app.session.project.setup.standard) == (None, "")
    app.click("GB 3838-2002, rivers")
    assert "Mere" in page.water_types.text()
    app.click("Set these water types")
    assert app.session.data.stations["Mere"].water == "lake"
    assert not page.water_types.isVisible()
    (reported,) = page.shown_runs()
    assert latest_classes(reported.result)["Mere"][1] == "IV"
    page.body.lead.cell_picked.emit("month_map", 1, 4)
    app.settle()
    assert page.tabs.panel.view.key == "months"
    app.session.undo()
    app.settle()
    assert not page.grading.samples["polluted"].any()


def test_the_grades_on_show_are_still_offered_to_a_second_report(app, replies, tmp_path):
    app.load(lake_and_river(tmp_path))
    page = app.go("grade")
    app.click("GB 3838-2002, rivers")
    app.go("data")
    replies.path = tmp_path / "report.xlsx"
    app.export()
    assert len(page.shown_runs()) == 1
