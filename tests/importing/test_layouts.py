"""Layouts as files: saved, passed back, remembered, and shipped for well-known formats."""

import pytest

from tests.importing.receipts import asked, listed
from tests.importing.test_meanings import results, values
from tests.importing.test_roles import DAYS, table
from tests.rivers import read, rows_of
from wqdesk.data.receipt import Outcome
from wqdesk.errors import InputError
from wqdesk.importing.layout.model import Answers, Role
from wqdesk.importing.layout.saved import read_layouts, write_layouts
from wqdesk.importing.pipeline import import_files

HEADER = 'Xa,Date,"Bank ""µ""",Xc,Atrazine'
ANSWERS = {"named_columns": {"Xa": Role.STATION, "C": Role.STATION_PART}, "codes": {("Xc", "L"): "below"}}


def saved(tmp_path, content, **answers):
    (tmp_path / "first.csv").write_text(content, encoding=answers.get("encoding", "utf-8"))
    write_layouts(import_files([tmp_path / "first.csv"], Answers(**answers)).layout, tmp_path / "lab.toml")
    return read_layouts(tmp_path / "lab.toml")


def test_a_saved_layout_reads_the_sources_next_file(tmp_path):
    layouts = saved(tmp_path, f"{HEADER}\nMill,13/01/2020,left,L,1\n", encoding="cp1252", **ANSWERS)
    (tmp_path / "next.csv").write_text(f"{HEADER},pH\nFord,01/02/2020,right,L,2,7\n", encoding="cp1252")
    found = rows_of(read(tmp_path / "next.csv", layouts=layouts))
    assert found[0] == ("Ford, right", "2020-02-01", "Atrazine", "", 2, "<")


def test_a_layout_does_not_overrule_what_a_file_shows(tmp_path, text):
    layouts = saved(tmp_path, "Site,Date,pH\nA,13/01,7\n", year=2019)
    assert rows_of(read(tmp_path / "first.csv", layouts=layouts))[0][1] == "2019-01-13"
    assert asked(text, "Site,Date,pH\nA,14/01,7\n", layouts=layouts).answer == "year"
    assert rows_of(text("Site,Date,pH\nA,01/13/2020,7\n", layouts=layouts))[0][1] == "2020-01-13"
    with pytest.raises(InputError, match="does not fit"):
        text("Place,Day,pH\nA,2020-01-13,7\n", layouts=layouts)


@pytest.mark.parametrize(
    "content",
    [
        "",
        "[[layout",
        '[[layout]]\ncolumns = {a = "river"}',
        '[[layout]]\ncolumns = {"/(/" = "date"}',
        "[[layout]]\nx = 1",
    ],
)
def test_a_damaged_layout_is_refused_by_name(tmp_path, content):
    (tmp_path / "lab.toml").write_text(content)
    with pytest.raises(InputError, match=r"lab\.toml is not a layout"):
        read_layouts(tmp_path / "lab.toml")


def test_one_formats_codes_do_not_apply_to_another(text):
    data = results(text, "Result,MeasureQualifierCode,Limit", "0.95,LQ,0.01", "0.85,PQL,0.01", "0.7,ND,0.01")
    assert values(data) == [(0.95, ""), (0.85, ""), (0.7, "")]
    assert listed(data, Outcome.FLAGGED) == {"D2": "doubtful-code", "D4": "unknown-code"}
    assert values(results(text, "Result,Flag", "5,K", "6,8")) == [(5, ""), (6, "")]


def test_sandres_codes(text):
    data = results(text, "Result,CdRqAna", "120,1", "900,8", "38,9", "0,0", "15,10")
    assert values(data) == [(120, ""), (900, ">"), (38, "<"), (15, "<")]


def test_the_codes_of_usgs(text):
    tails = ["WS,,0.012,n,R", "WS,,0.04,u,S", "WS,,9.9,,Q", "OAQ,,0.001,,R", "WS,<,0.01,r,R"]
    rows = (["01491000", day, "00665", tail] for day, tail in zip(DAYS, tails, strict=False))
    data = text(table("site_no,sample_dt,parm_cd,medium_cd,remark_cd,result_va,val_qual_tx,dqi_cd", rows))
    assert values(data) == [(0.012, ""), (0.04, ""), (0.01, "<")]
    assert listed(data) == {"F4": "rejected", "F5": "blank"}
    header = "monitoring_location_id,parameter_code,statistic_id,time,value,unit_of_measure,qualifier"
    found = rows_of(text(table(header, [["USGS-1", "00300", "00002", DAYS[0], 6, "mg/l", "['LESSTHAN']"]])))
    assert found[0][2:] == ("Dissolved oxygen, minimum", "mg/l", 6, "<")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("GEMS Station Number,Sample Date,Parameter Code,Value Flags,Value,Data Quality", "Pb-Tot,<,2,Fair"),
        ("sys_loc_code,sample_date,chemical_name,result_value,detect_flag,reporting_detection_limit", "Lead,,N,2"),
        ("StationCode,SampleDate,Analyte,Result,ResultQualCode,MDL,RL", "Lead,-88,ND,2,5"),
    ],
)
def test_other_formats(text, header, row):
    data = text(f"{header}\nA,2020-01-13,{row}\n")
    assert values(data) == [(2, "<")]
    assert "import.known-format" in {note.code for note in data.dataset.receipt.notes}


def test_a_sondes_header_gives_the_order_of_its_dates(text):
    header = "Date (MM/DD/YYYY),Time (HH:mm:ss),Time (Fract. Sec),Site Name,pH,Battery V"
    assert rows_of(text(f"{header}\n01/02/2020,10:00:00,0,A,7,5.9\n")) == [
        ("A", "2020-01-02T10:00:00", "pH", "", 7, "")
    ]


def test_a_layout_on_the_command_line(wqdesk, tmp_path):
    data, layout = tmp_path / "a.csv", tmp_path / "lab.toml"
    data.write_text("Xa,Date,Lead\nMill,01/02/2020,3\n")
    for _ in range(2):
        first = wqdesk("read", data, "--station-column", "Xa", "--date-order", "mdy", "--save-layout", layout)
    assert wqdesk("read", data, "--layout", layout) == first
    assert "Mill,2020-01-02,Lead" in first
    assert "input files" in wqdesk.refusal("read", data, "--layout", layout, "--save-layout", data, "--overwrite")
    (tmp_path / "notes.txt").write_text("mine")
    assert "exists" in wqdesk.refusal("read", data, "--layout", layout, "--save-layout", tmp_path / "notes.txt")


def test_a_project_remembers_roles_and_codes_but_not_the_order_of_dates(wqdesk, tmp_path):
    first, second, project = tmp_path / "a.csv", tmp_path / "b.csv", tmp_path / "p.wqdesk"
    first.write_text("Xa,Date,Xc,Lead\nMill,13/01/2020,L,3\n")
    second.write_text("Xa,Date,Xc,Lead\nFord,01/02/2020,L,4\n")
    wqdesk("set-up", first, "--station-column", "Xa", "--code", "Xc:L=below", "--save", project)
    assert "--date-order" in wqdesk.refusal("read", project, second)
    assert "Ford,2020-02-01,Lead,,4,<" in wqdesk("read", project, second, "--date-order", "dmy")


def test_numbers_that_were_labels_are_not_results_in_the_next_months_file(wqdesk, tmp_path):
    first, second, project = tmp_path / "a.csv", tmp_path / "b.csv", tmp_path / "p.wqdesk"
    codes = {"Mill": 33742500, "Ford": 33740000, "Weir": 33765001}
    for path, months in ((first, range(1, 12)), (second, [12])):
        rows = [f"{name},{code},2020-{at:02}-15,{at + code % 7}.5" for at in months for name, code in codes.items()]
        path.write_text("\n".join(["Xa,Xb,Date,Lead", *rows]))
    wqdesk("set-up", first, "--station-column", "Xa", "--save", project)
    assert ",Xb," not in wqdesk("read", project, second)
