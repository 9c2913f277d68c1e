"""Tables whose dates are spread over rows and columns, loggers' files, and workbooks of linked sheets."""

import calendar
from datetime import date, timedelta

import pytest

from tests.importing.receipts import asked, listed
from tests.rivers import read, rows_of, write_workbook
from wqdesk.data.receipt import Outcome
from wqdesk.importing.pipeline import import_files

MONTHS = list(calendar.month_abbr)[1:]


def flow(month, day):
    return 100 * month + day


def a_year_of_flows(year):
    days = [date(year, 1, 1) + timedelta(step) for step in range(365 + calendar.isleap(year))]
    return [("Weir", day.isoformat(), "Flow", "m³/s", flow(day.month, day.day), "") for day in days]


def has_day(year, month, day):
    return day <= calendar.monthrange(year, month)[1]


@pytest.mark.parametrize("year", [2020, 2021])
@pytest.mark.parametrize("gaps_closed", [False, True])
@pytest.mark.parametrize("corner", ["Day", "Xq"])
def test_a_day_by_month_grid(text, year, gaps_closed, corner):
    lines = [f"Station: Weir | Year: {year} | Unit: m³/s", ";".join([corner, *MONTHS])]
    for day in range(1, 32):
        cells = [str(flow(month, day)) if has_day(year, month, day) else "" for month in range(1, 13)]
        lines.append(";".join([str(day), *(filter(None, cells) if gaps_closed else cells)]))
    data = text("\n".join([*lines, "Maximum" + ";5000" * 12]))
    assert rows_of(data) == a_year_of_flows(year)
    assert set(listed(data).values()) == {"summary"}
    assert bool(listed(data, Outcome.CONVERTED)) == gaps_closed


def test_a_month_by_day_grid(text):
    lines = ["Station: Weir", "Flow (m³/s)", "Year,Month," + ",".join(map(str, range(1, 32)))]
    for month in range(1, 13):
        cells = [str(flow(month, day)) for day in range(1, 32) if has_day(2021, month, day)]
        lines.append(",".join(["2021", str(month), *cells]))
    assert rows_of(text("\n".join(lines))) == a_year_of_flows(2021)


def test_months_above_parameters(text):
    table = "Station,January,,February,\n,pH,Atrazine (µg/L),pH,Atrazine (µg/L)\nA,7.1,1,7.2,2\n"
    assert asked(text, table).answer == "year"
    assert [row[1:5] for row in rows_of(text(table, year=2020))] == [
        ("2020-01-01", "Atrazine", "µg/L", 1),
        ("2020-01-01", "pH", "", 7.1),
        ("2020-02-01", "Atrazine", "µg/L", 2),
        ("2020-02-01", "pH", "", 7.2),
    ]


def test_years_above_months(text):
    data = text("Parameter: Nitrate (mg/L)\nStation,2019,,2020,\n,Nov,Dec,Jan,Feb\nA,1,2,3,4\nMean,1,2,3,4\n")
    assert [row[1] for row in rows_of(data)] == ["2019-11-01", "2019-12-01", "2020-01-01", "2020-02-01"]


def test_rdb_names_its_parameters_in_its_comments(text):
    samples = (
        "#  P00010  - Temperature, water, degrees Celsius\n"
        "#  P00665  - Phosphorus, water, unfiltered, milligrams per liter as phosphorus\n#\n"
        "agency_cd\tsite_no\tsample_dt\tsample_tm\tr00010\tp00010\tr00665\tp00665\n"
        "5s\t15s\t10d\t5d\t1s\t12s\t1s\t12s\n"
        "USGS\t0999\t2021-03-15\t10:00\tE\t8.5\t<\t0.01\n"
    )
    data = text(samples)
    assert rows_of(data) == [
        ("0999", "2021-03-15T10:00:00", "Phosphorus, water, unfiltered", "mg/L as P", 0.01, "<"),
        ("0999", "2021-03-15T10:00:00", "Temperature, water", "°C", 8.5, ""),
    ]
    assert listed(data, Outcome.FLAGGED) == {"F6": "doubtful-code"}
    daily = (
        "#    68478       00060     00003     Discharge, cubic feet per second (Mean)\n"
        "agency_cd\tsite_no\tdatetime\t68478_00060_00003\t68478_00060_00003_cd\n5s\t15s\t20d\t14n\t10s\n"
        "USGS\t0999\t2021-03-15\t191\tA\nUSGS\t0999\t2021-03-16\t5\tP:<\n"
    )
    assert [row[2:] for row in rows_of(text(daily))] == [
        ("Discharge", "ft³/s", 191, ""),
        ("Discharge", "ft³/s", 5, "<"),
    ]


def test_a_preamble_names_the_station_the_parameter_and_the_codes(text):
    data = text(
        "Station name,Weir\nStation number,0130\nRiver,Avon\nEasting,400746\nParameter,Stage\nUnit,m\n"
        "Codes, G = good; U = unchecked; X = below the detection limit\n"
        "Time stamp,Value,Flag,Interpolation\n2021-03-15,1.25,G,101\n2021-03-16,1.3,U,102\n2021-03-17,0.1,X,101\n"
    )
    assert [(row[0], *row[2:]) for row in rows_of(data)] == [
        ("Weir", "Stage", "m", value, sign) for value, sign in ((1.25, ""), (1.3, ""), (0.1, "<"))
    ]
    assert data.measurements.labels[["River", "Station number", "Easting"]].iloc[0].tolist() == [
        "Avon",
        "0130",
        "400746",
    ]
    assert listed(data, Outcome.FLAGGED) == {"B10": "doubtful-code"}


def test_a_table_about_the_station_is_not_the_results(text):
    results = "".join(f"P1,2020-01-{day:02},{day}\n" for day in range(1, 13))
    data = text(
        f"Site,Other name,X,Y,Start date\nP1,Weir,184,370,2020-01-01\n\nSite,Day of reading,Stand (cm)\n{results}"
    )
    assert [row[2:5] for row in rows_of(data)] == [("Stand", "cm", day) for day in range(1, 13)]


def test_results_that_point_into_other_sheets(tmp_path):
    sheets = {
        "Results": [
            ["sample_id", "parameter_id", "value"],
            [1, 1, 0.5],
            [1, 2, 7.5],
            [2, 1, "<0.1"],
            [3, 2, 8],
            [3, 9, 1],
        ],
        "Samples": [
            ["id", "station_id", "date"],
            [1, 1, date(2020, 1, 1)],
            [2, 2, date(2020, 1, 2)],
            [3, 1, date(2020, 1, 3)],
        ],
        "Stations": [
            ["id", "name", "river", "latitude", "longitude"],
            [1, "Mill", "Avon", 50, 8],
            [2, "Ford", "Test", 51, 8],
        ],
        "Parameters": [["id", "name", "unit"], [1, "Zinc", "mg/L"], [2, "pH", None]],
    }
    path = write_workbook(tmp_path / "book.xlsx", sheets)
    data = read(path)
    assert rows_of(data) == [
        ("Ford", "2020-01-02", "Zinc", "mg/L", 0.1, "<"),
        ("Mill", "2020-01-01", "Zinc", "mg/L", 0.5, ""),
        ("Mill", "2020-01-01", "pH", "", 7.5, ""),
        ("Mill", "2020-01-03", "pH", "", 8, ""),
    ]
    assert listed(data) == {"C6": "no-parameter"}
    assert data.measurements.labels["river"].tolist() == ["Avon", "Test", "Avon"]
    assert import_files([path]).coordinates == {"Mill": (50, 8), "Ford": (51, 8)}


def test_sheets_of_results_are_not_looked_up_in_each_other(tmp_path):
    sheets = {
        "Field": [["Site", "Date", "pH"], ["A", date(2020, 1, 1), 7], ["A", date(2020, 2, 1), 8]],
        "Survey": [["Site", "Visited", "Zinc"], ["A", date(2020, 3, 1), 1], ["B", date(2020, 3, 2), 2]],
    }
    found = rows_of(read(write_workbook(tmp_path / "book.xlsx", sheets)))
    assert [(row[1], row[4]) for row in found] == [
        ("2020-01-01", 7),
        ("2020-02-01", 8),
        ("2020-03-01", 1),
        ("2020-03-02", 2),
    ]
