"""What a limit means: its statistic, its side, its unit and its basis."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import gmean

from tests.features.grade.classes import latest_classes
from tests.rivers import saved
from wqdesk.data.breaches import judge
from wqdesk.data.grading.saturation import met_by_saturation
from wqdesk.data.limits import Limit
from wqdesk.data.project_data import ProjectData
from wqdesk.data.setup import Setup
from wqdesk.features.registry import FEATURES
from wqdesk.features.setup.export import export_setup
from wqdesk.importing.limits import limits_table, read_standard
from wqdesk.importing.pipeline import import_files
from wqdesk.project.opening import open_project
from wqdesk.project.saving import save_project
from wqdesk.project.state import Project

ZINC = np.random.default_rng(0).lognormal(3, 1, 12).round(1)
MONTHS = [f"2020-{month:02}-15" for month in range(1, 13)]


@pytest.fixture
def monthly(tmp_path):
    return lambda columns: saved(pd.DataFrame({"station": "A", "date": MONTHS, **columns}), tmp_path / "r.csv")


@pytest.fixture
def limits(tmp_path):
    def write(*lines):
        (tmp_path / "limits.csv").write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / "limits.csv"

    return write


@pytest.mark.parametrize(
    ("statistic", "expected"),
    [
        ("annual mean,", ZINC.mean()),
        ("median,", np.median(ZINC)),
        ("geometric mean,", gmean(ZINC)),
        ("90th percentile,", np.percentile(ZINC, 90, method="hazen")),
        ("p75,rank", np.sort(ZINC)[8]),
    ],
)
def test_a_statistic_is_judged_on_the_year_alone(wqdesk, monthly, limits, tmp_path, statistic, expected):
    standard = limits("parameter,unit,statistic,method,maximum", f"Zinc,µg/L,{statistic},1")
    wqdesk("grade", monthly({"Zinc (µg/L)": ZINC}), "--standard", standard, "--save", tmp_path / "p.wqdesk")
    found = wqdesk.json("grade", tmp_path / "p.wqdesk")
    assert found["years"][0]["deciding"]["value"] == pytest.approx(expected)
    assert {row["polluted"] for row in found["samples"] + found["months"]} == {None}
    data = open_project(tmp_path / "p.wqdesk", FEATURES)[0].data
    assert data.limits.of("A", data.measurements.parameters[0]) is None
    assert read_standard(str(limits(*map(",".join, limits_table(data.setup.standard))))) == data.setup.standard


@pytest.mark.parametrize(("peak", "grade"), [(13, "pass"), (15, "fail")])
def test_a_parameter_may_have_a_limit_on_its_mean_and_on_each_sample(wqdesk, monthly, limits, peak, grade):
    standard = limits("parameter,unit,statistic,maximum", "Lead,µg/L,mean,2", "Lead,µg/L,sample,14")
    found = wqdesk.json("grade", monthly({"Lead (µg/L)": [peak, *[0.5] * 11]}), "--standard", standard)
    assert (found["years"][0]["grade"], found["samples"][0]["grade"]) == (grade, grade)


@pytest.mark.parametrize(
    ("statistic", "values", "grade"),
    [
        ("p95", [1, None, None] * 4, None),
        ("median", ["<20"] * 12, None),
        ("median", [*["<5"] * 8, *[">90"] * 4], "pass"),
        ("p90", [*["<5"] * 8, *[">90"] * 4], "fail"),
        ("geometric mean", [0, *[900] * 11], "fail"),
        ("geometric mean", ["<2", *[900] * 11], "fail"),
        ("geometric mean", [0, 0, 900] * 4, None),
    ],
)
def test_a_statistic_says_only_what_its_results_prove(wqdesk, monthly, limits, statistic, values, grade):
    standard = limits("parameter,unit,statistic,maximum", f"Zinc,µg/L,{statistic},10")
    (year,) = wqdesk.json("grade", monthly({"Zinc (µg/L)": values}), "--standard", standard)["years"]
    assert (year["grade"], bool(year["reason"])) == (grade, grade is None)


@pytest.mark.parametrize(
    ("lines", "named"),
    [
        (("parameter,maximum,season", "Zinc,1,summer"), "“season”"),
        (("parameter,maximum,statistic,allowed", "Zinc,1,mean,0.1"), "“allowed”"),
        (("parameter,maximum,station", "Zinc,1,A"), "“station”"),
        (("parameter,maximum,statistic", "Zinc,1,mode"), "“mode”"),
        (("parameter,maximum,statistic,method", "Zinc,1,p90,weibull"), "“weibull”"),
        (("parameter,limit", "pH,6.5"), "minimum or the maximum"),
        (("parameter,maximum", "Dissolved oxygen,>5"), "“>5”"),
    ],
)
def test_what_a_limits_file_says_is_never_ignored(wqdesk, monthly, limits, lines, named):
    assert named in wqdesk.refusal("grade", monthly({"Zinc (µg/L)": ZINC}), "--standard", limits(*lines))


def test_a_bare_limit_of_ph_is_asked_about_unless_a_project_holds_it(wqdesk, monthly, limits, tmp_path):
    path = monthly({"pH": 7.0})
    assert "minimum or the maximum" in wqdesk.refusal("grade", path, "--limit", "pH=6.5")
    assert "minimum or the maximum" in wqdesk.refusal("grade", path, "--set-up", limits("parameter,limit", "pH,6.5"))
    assert wqdesk.json("grade", path, "--limit", "pH=min 6.5")["years"][0]["grade"] == "pass"
    data = ProjectData(import_files([path]).files, setup=Setup(parameters={"pH": {"limit": "6.5"}}))
    assert data.limits.of("A", data.measurements.parameters[0]) == Limit(maximum=6.5)
    save_project(Project(data), tmp_path / "p.wqdesk")
    assert wqdesk.json("grade", tmp_path / "p.wqdesk")["years"][0]["grade"] == "fail"


@pytest.mark.parametrize(
    ("header", "item", "basis", "factor"),
    [
        ("Dissolved ammonium (NH4)", "Ammonia as N", "NH4", 14.007 / 18.039),
        ("Ammonia (NH4)", "Ammonia as N", "NH4", 14.007 / 18.039),
        ("Orthophosphate", "Total phosphorus", "PO4", 30.974 / 94.971),
        ("Nitrate", "Nitrate", "NO3", 14.007 / 62.004),
        ("Nitrate", "Nitrate", "N", 1),
    ],
)
def test_accepting_an_ion_asks_for_its_basis_and_converts_it(wqdesk, monthly, limits, header, item, basis, factor):
    standard = limits("parameter,unit,maximum", f"{item},mg/L as {'P' if basis == 'PO4' else 'N'},1")
    command = "grade", monthly({f"{header} (mg/L)": 9.0}), "--standard", standard
    assert f'--match "{item}={header} as {basis}"' in wqdesk.refusal(*command, "--match", f"{item}={header}")
    found = wqdesk.json(*command, "--match", f"{item}={header} as {basis}")
    assert found["samples"][0]["deciding"]["value"] == pytest.approx(9 * factor)


def test_a_limit_that_does_not_say_its_basis_cannot_be_accepted(wqdesk, monthly, limits):
    command = (
        "grade",
        monthly({"NO3-N (mg/L)": 20.0}),
        "--standard",
        limits("parameter,unit,maximum", "Nitrate,mg/L,50"),
    )
    assert "mg/L as NO3" in wqdesk.refusal(*command, "--match", "Nitrate=NO3-N")


def test_a_result_with_no_unit_is_judged_once_its_size_or_the_analyst_settles_it(wqdesk, monthly, tmp_path):
    assert wqdesk.json("grade", monthly({"TotalP": 0.05}), "--standard=gb3838")["years"][0]["grade"] == "II"
    command = "grade", monthly({"TotalP": 12.0}), "--standard=gb3838"
    assert {sample["polluted"] for sample in wqdesk.json(*command)["samples"]} == {None}
    assert "TotalP has no unit" in wqdesk(*command) + wqdesk.err
    wqdesk(*command, "--match", "Total phosphorus=TotalP in µg/L", "--save", tmp_path / "p.wqdesk")
    assert wqdesk.json("grade", tmp_path / "p.wqdesk")["years"][0]["grade"] == "I"


def test_the_page_asks_for_a_unit_and_then_a_basis(app, monthly):
    app.load(monthly({"Ammonium": 1200.0}))
    page = app.go("grade")
    app.click("GB 3838-2002, rivers")
    app.click("Use it, in µg/L")
    app.click("Use it, as NH4")
    assert not page.choices.offers.isVisible()
    assert latest_classes(page.grading)["A"][1] == "III"


def test_saturated_water_is_in_class_one_unless_its_oxygen_contradicts_that(wqdesk, monthly):
    path = monthly({"DO (mg/L)": [5.9, 4.8, 5.9, 1.0] * 3, "DO (%)": [93, 90, 89, 95] * 3})
    samples = wqdesk.json("grade", path, "--standard=gb3838")["samples"]
    assert [sample["grade"] for sample in samples[:4]] == ["I", "I", "III", "worse than V"]
    data = ProjectData(import_files([path]).files, setup=Setup(standard="gb3838", target="I"))
    assert list(met_by_saturation(data.judged_samples)[:4]) == [True, True, False, False]


def test_every_page_takes_a_limit_as_grading_does(wqdesk, monthly, limits, tmp_path):
    path = monthly({"DO (mg/L)": 5.9, "DO (%)": [93, 80] * 6, "TotalP": 12.0})
    data = ProjectData(import_files([path]).files, setup=Setup(standard="gb3838", target="I"))
    assert judge(data.judged_samples)[0].sum() == 6
    standard = read_standard(str(limits("parameter,unit,statistic,maximum", "Zinc,µg/L,p90,1")))
    export_setup(data.with_setup(Setup(standard=standard)), tmp_path / "set-up.xlsx")
    assert read_standard(str(tmp_path / "set-up.xlsx")).items == standard.items


def test_the_set_up_page_asks_for_the_side_of_a_bare_ph(app, monthly):
    app.load(monthly({"pH": 7.0}))
    page = app.go("setup")
    page._change("", lambda setup: setup.with_cells("parameters", [("pH", "limit", "6.5")]))
    app.settle()
    assert "minimum or the maximum" in page.banner.text()
    assert not app.session.data.setup.parameters
