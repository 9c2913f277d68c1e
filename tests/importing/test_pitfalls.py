"""Files in which a careless reading would change a number, a date or a name in silence."""

from datetime import date

import pytest

from tests.rivers import read, rows_of, write_workbook
from wqdesk.errors import InputError

DAY = date(2020, 1, 13)


@pytest.fixture
def rows(tmp_path):
    def import_lines(*lines, **answers):
        (tmp_path / "file.csv").write_text("\n".join(lines), encoding="utf-8")
        return rows_of(read(tmp_path / "file.csv", **answers))

    return import_lines


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("TP,Flag,NH4,Flag,pH", "0.01,U,0.3,,7", "0.2,,0.02,U,7"),
        ("TP,Q,NH4,Q,pH", "0.01,<,0.3,,7", "0.2,,0.02,<,7"),
        ("pH,Flag,TP,Flag,NH4", "7,<,0.01,,0.3", "7,,0.2,<,0.02"),
        ("pH,TP,Flag,NH4,Flag", "7,0.01,U,0.3,", "7,0.2,,0.02,U"),
        (",TP,,NH4,pH", "<,0.01,,0.3,7", ",0.2,<,0.02,7"),
    ],
)
def test_a_flag_goes_with_its_own_parameter(rows, header, first, second):
    found = rows(f"Site,Date,{header}", f"A,2020-01-13,{first}", f"A,2020-02-13,{second}")
    assert [(row[2], row[4]) for row in found if row[5]] == [("TP", 0.01), ("NH4", 0.02)]


@pytest.mark.parametrize("marks", ["NitrateCode,DOCCode", "NO3 code,DOC_code", "Nitrate flag,DOC flag"])
def test_a_mark_far_from_its_parameter_goes_with_the_one_that_it_names(rows, marks):
    found = rows(
        f"Site,Date,NO3-N,DOC,pH,{marks}",
        "A,2020-01-13,NA,1.5,7.1,BDL,NA",
        "A,2020-02-13,0.4,NA,7.2,NA,BDL",
        "A,2020-03-13,0.5,1.7,7.3,NA,NA",
    )
    assert [row[2] for row in found if row[5]] == ["NO3-N", "DOC"]
    assert len(found) == 9


@pytest.mark.parametrize(
    ("header", "below", "detected"),
    [("Xyz", "<", ""), ("", "<", ""), ("Flag", "<LOD", ""), ("Detected", "N", "Y"), ("Code remarque", "10", "1")],
)
def test_a_qualifier_under_any_header(rows, header, below, detected):
    found = rows(f"Site,Date,Parameter,{header},Result", f"A,{DAY},Cu,{below},5", f"A,{DAY},Zn,{detected},7")
    assert [row[4:] for row in found] == [(5, "<"), (7, "")]


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Detection limit (ug/L)", "ND,mg/L,10", (0.01, "<")),
        ("LOD,LOQ", "<LOD,mg/L,0.01,0.03", (0.01, "<")),
        ("LOD,LOQ", "<LOQ,mg/L,0.01,0.03", (0.03, "<")),
        ("Limit,Condition", ",mg/L,24,Above quantification limit", (24, ">")),
        ("Limit", "4.0×10-5L,mg/L,", (0.00004, "<")),
        ("Limit", "ND(0.02),mg/L,", (0.02, "<")),
        ("Limit", "1.1×10³,mg/L,", (1100, "")),
    ],
)
def test_the_right_limit(rows, header, cells, expected):
    assert rows(f"Site,Date,Parameter,Result,Unit,{header}", f"A,{DAY},Zn,{cells}")[0][4:] == expected


def test_one_parameters_limit_is_not_anothers(rows):
    assert [row[4] for row in rows("Site,Date,TP (mg/L),LOD,Zn (ug/L)", f"A,{DAY},ND,0.01,ND")] == [0.01, None]


def test_taiwans_years_below_100(rows):
    assert [row[1] for row in rows("Site,Date,pH", "A,99/02/14,7", "A,100/03/15,7")] == ["2010-02-14", "2011-03-15"]
    assert [row[1] for row in rows("Site,Year,Month,pH", "A,99,12,7", "A,100,1,7")] == ["2010-12-01", "2011-01-01"]


@pytest.mark.parametrize(
    ("lines", "words", "answers", "expected"),
    [
        (["Site,Date,pH", "A,20-01-13,7", "A,20-02-14,7", "A,20-03-25,7"], "year", {"date_order": "ymd"}, 7),
        (["Site;Date;Conductivity", "A;13.01.2020;1.250", "A;14.02.2020;980"], "decimal", {"decimal": ","}, 1250),
    ],
)
def test_what_could_be_read_two_ways_is_asked(rows, lines, words, answers, expected):
    with pytest.raises(InputError, match=words):
        rows(*lines)
    assert rows(*lines, **answers)[0][1::3] == (str(DAY), expected)


def test_different_things_stay_apart(rows):
    assert len({row[2] for row in rows("Site,Date,Temperature,Temperature", f"A,{DAY},4,25")}) == 2
    found = rows("River,Site,Date,pH", f"Avon,1,{DAY},7", f"Test,1,{DAY},8", f"Avon,2,{DAY},7")
    assert [row[0] for row in found] == ["1, Avon", "1, Test", "2"]
    with pytest.raises(InputError, match="row 4: a second table"):
        rows("Station: Up", "Date,pH", f"{DAY},7", "Station: Down", "Date,pH", f"{DAY},8", as_station="Up")


def test_names_are_not_taken_for_something_else(rows):
    assert [row[2] for row in rows("Site,Date,N,Lat,Conductivity at 25°C", f"A,{DAY},1.5,52.1,400")] == [
        "Conductivity at 25°C",
        "N",
    ]
    assert rows("Site,Fecha de análisis,Fecha de visita,pH", f"A,2020-02-05,{DAY},7")[0][1] == str(DAY)


@pytest.mark.parametrize(
    ("names", "header", "row", "answers", "field", "expected"),
    [
        (["Nitrate", "Zinc"], ["Site", "Date", "mg/L"], ["A", DAY], {}, 2, ["Nitrate", "Zinc"]),
        (["Dissolved", "Total"], ["Site", "Date", "Zn"], ["A", DAY], {}, 2, ["Zn, dissolved", "Zn, total"]),
        (["2019", "2020"], ["Site", "Month", "pH"], ["A", 3], {}, 1, ["2019-03-01", "2020-03-01"]),
        (["Down", "Up"], ["Date", "Atrazine"], [DAY], {"as_station": "Up"}, 0, ["Down", "Up"]),
        (["Atrazine", "Zinc"], ["Date", "Up"], [DAY], {}, 2, ["Atrazine", "Zinc"]),
        (["Data", "Example"], ["Site", "Date", "pH"], ["A", DAY], {}, 4, [7]),
    ],
)
def test_what_a_sheets_name_says(tmp_path, names, header, row, answers, field, expected):
    sheets = {name: [header, [*row, 7 + index]] for index, name in enumerate(names)}
    found = rows_of(read(write_workbook(tmp_path / "book.xlsx", sheets), **answers))
    assert [result[field] for result in found] == expected
