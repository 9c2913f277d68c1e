"""Random results, written in every shape and spelling, read back the same."""

import csv
import io
import tempfile
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rivers import read, rows_of, write_workbook
from wqdesk.data.receipt import WHOLE

UNITS = {"Nitrate": "mg/L", "Zinc": "µg/L", "Turbidity": "NTU"}
SPELLINGS = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%Y/%m/%d",
    "%Y%m%d",
    "%d %b %Y",
    "%d-%b-%y",
    "%B %d, %Y",
    "%Y年%m月%d日",
    "serial",
]


def visit_rows(table):
    return [["Station", "Date", *table.titles], *([s, table.date(d), *table.across(s, d)] for s, d in table.visits)]


def units_row(table):
    return [["Station", "Date", *UNITS], ["", "", *UNITS.values()], *visit_rows(table)[1:]]


def titled(table):
    return [
        ["Monitoring results"],
        ["Prepared by:", "the laboratory"],
        [],
        *visit_rows(table),
        [],
        ["Note: checked twice."],
    ]


def split_date(table):
    rows = ([s, d.year, d.month, d.day, *table.across(s, d)] for s, d in table.visits)
    return [["Site", "Year", "Month", "Day", *table.titles], *rows]


def result_rows(table):
    rows = ([s, table.date(d), p, table.cell(s, d, p), UNITS[p]] for s, d, p in table.results)
    return [["Estación", "Fecha", "Parámetro", "Valor", "Unidad"], *rows]


def dates_across(table):
    rows = ([s, p, UNITS[p], *(table.cell(s, d, p) for d in table.days)] for s in table.stations for p in UNITS)
    return [["Station", "Parameter", "Unit", *map(table.date, table.days)], *rows]


def stations_over_parameters(table):
    top = ["Date", *(text for s in table.stations for text in (s, "", ""))]
    rows = ([table.date(d), *(cell for s in table.stations for cell in table.across(s, d))] for d in table.days)
    return [top, ["", *table.titles * len(table.stations)], *rows]


def parameters_over_stations(table):
    top = ["Date", *(text for title in table.titles for text in (title, *[""] * (len(table.stations) - 1)))]
    rows = ([table.date(d), *(table.cell(s, d, p) for p in UNITS for s in table.stations)] for d in table.days)
    return [top, ["", *table.stations * len(UNITS)], *rows]


def samples_across(table):
    rows = ([p, UNITS[p], *(table.cell(s, d, p) for s, d in table.visits)] for p in UNITS)
    return [
        ["Station", "", *(s for s, _ in table.visits)],
        ["Date", "", *(table.date(d) for _, d in table.visits)],
        *rows,
    ]


def unknown_words(table):
    rows = ([UNITS[p], table.cell(s, d, p), s, p, table.date(d)] for s, d, p in table.results)
    return [["Qx", "Zzv", "Wk", "Jjr", "Datum"], *rows]


def each_line_quoted(table):
    lines = io.StringIO()
    csv.writer(lines, quoting=csv.QUOTE_ALL).writerows(visit_rows(table))
    return [[line] for line in lines.getvalue().splitlines()]


def after_comments(table):
    return [*([f"# note {number}, of many"] for number in range(400)), *visit_rows(table)]


def station_named_once(table):
    rows = ([s if d == table.days[0] else "", table.date(d), *table.across(s, d)] for s, d in table.visits)
    return [["Station", "Date", *table.titles], *rows]


def station_above_its_rows(table):
    blocks = ([[s], *([table.date(d), *table.across(s, d)] for d in table.days)] for s in table.stations)
    return [["Date", *table.titles], *(row for block in blocks for row in block)]


def laboratory_report(table):
    return [
        ["Client sample ID", "", *(s for s, _ in table.visits)],
        ["Lab ID", "", *(f"L{number}" for number in range(len(table.visits)))],
        ["Date sampled", "", *(table.date(d) for _, d in table.visits)],
        ["Analyte", "Units", *["Result"] * len(table.visits)],
        *samples_across(table)[2:],
    ]


def dates_over_parameters(table):
    top = ["Station", *(text for d in table.days for text in (table.date(d), "", ""))]
    rows = ([s, *(cell for d in table.days for cell in table.across(s, d))] for s in table.stations)
    return [top, ["", *table.titles * len(table.days)], *rows]


def station_in_the_title(table):
    return {
        f"Sheet{number}": [["Station:", name], ["Logger serial number:", 1234], [], *rows]
        for number, (name, rows) in enumerate(sheet_per_station(table).items())
    }


def sheet_per_station(table):
    return {
        s: [["Date", *table.titles], *([table.date(d), *table.across(s, d)] for d in table.days)]
        for s in table.stations
    }


def sheet_per_parameter(table):
    return {
        p: [["Date", *table.stations], ["", *[UNITS[p]] * len(table.stations)]]
        + [[table.date(d), *(table.cell(s, d, p) for s in table.stations)] for d in table.days]
        for p in UNITS
    }


SHAPES = [
    visit_rows, units_row, titled, split_date, result_rows, dates_across, stations_over_parameters,
    parameters_over_stations, samples_across, sheet_per_station, sheet_per_parameter, unknown_words, after_comments,
    station_named_once, station_above_its_rows, laboratory_report, dates_over_parameters, station_in_the_title,
]  # fmt: skip


class Table:
    def __init__(self, seed, spelling, mark):
        rng = np.random.default_rng(seed)
        self.spelling, self.mark, self.titles = spelling, mark, [f"{name} ({unit})" for name, unit in UNITS.items()]
        self.stations = [
            str(name) for name in rng.choice(["Old Mill", "S2", "北門", "TR-7", "Río Alto"], 3, replace=False)
        ]
        # A day past the 12th settles the order, and a value with two decimals the mark.
        self.days = sorted(
            {date(2019, 3, 25), *(date.fromordinal(int(day)) for day in rng.integers(730_200, 738_000, 5))}
        )
        self.visits = [(station, day) for station in self.stations for day in self.days]
        self.results = {
            (station, day, name): (
                round(float(rng.lognormal(1, 2)) + 0.01, 2 if day.day == 25 else 3),
                "<" * (rng.random() < 0.2),
            )
            for station, day in self.visits
            for name in UNITS
            if day.day == 25 or rng.random() < 0.85
        }

    def date(self, day):
        if self.spelling is None:
            return day
        return str((day - date(1899, 12, 30)).days) if self.spelling == "serial" else day.strftime(self.spelling)

    def cell(self, *key):
        value, sign = self.results.get(key, ("", ""))
        return value if self.spelling is None and not sign else f"{sign}{value}".replace(".", self.mark)

    def across(self, station, day):
        return [self.cell(station, day, name) for name in UNITS]

    def expected(self):
        return sorted((s, d.isoformat(), p, UNITS[p], *result) for (s, d, p), result in self.results.items())


def write_text(path, rows, separator):
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, delimiter=separator).writerows(rows)
    return path


@pytest.mark.parametrize("shape", [*SHAPES, each_line_quoted])
@settings(max_examples=20)
@given(st.integers(0, 10**6), st.sampled_from(SPELLINGS), st.sampled_from(".,"), st.sampled_from(",;\t"))
def test_text_files_read_back(shape, seed, spelling, mark, separator):
    table = Table(seed, spelling, mark)
    sheets = shape(table)
    with tempfile.TemporaryDirectory() as folder:
        named = sheets.items() if isinstance(sheets, dict) else [("results", sheets)]
        paths = [write_text(Path(folder) / f"{name}.csv", rows, separator) for name, rows in named]
        assert rows_of(read(*paths)) == table.expected()


@pytest.mark.parametrize("shape", SHAPES)
def test_workbooks_read_back(shape, tmp_path):
    table = Table(1, None, ".")
    sheets = shape(table) if isinstance(shape(table), dict) else {"Data": shape(table)}
    extra = {"Old": [["Station", "Date", "pH"], ["X", date(2020, 1, 1), 7]], "Read me": [["Fill in the other sheets."]]}
    assert rows_of(read(write_workbook(tmp_path / "book.xlsx", sheets | extra, hidden=["Old"]))) == table.expected()


JUNK = st.one_of(
    st.sampled_from(["", "7.5", "<1", "ND", "-", "-3", "2020-02-30", "2020-01-01", "A", "Blank"]), st.text(max_size=5)
)


@settings(max_examples=150)
@given(
    st.sampled_from([visit_rows, result_rows, dates_across]),
    st.lists(st.tuples(st.integers(2, 999), st.integers(0, 99), JUNK), max_size=6),
)
def test_every_cell_is_kept_or_in_the_receipt(shape, damage):
    rows = shape(Table(2, "%Y-%m-%d", "."))
    for row, column, text in damage:
        rows[2 + row % (len(rows) - 2)][column % len(rows[0])] = text.replace("\0", "")
    rows.append(rows[2])
    with tempfile.TemporaryDirectory() as folder:
        dataset = read(write_text(Path(folder) / "file.csv", rows, ","), decimal=".", date_order="dmy").dataset
    kept = set(dataset.measurements.results[["row", "column"]].itertuples(index=False, name=None))
    listed = set(dataset.receipt.entries[["row", "column"]].itertuples(index=False, name=None))
    for row, cells in enumerate(rows[1:], 1):
        for column in {visit_rows: range(2, 5), result_rows: [3], dates_across: range(3, len(cells))}[shape]:
            assert not cells[column].strip() or (row, column) in kept or {(row, column), (WHOLE, column)} & listed


def test_merged_cells_cover_their_rows(tmp_path):
    rows = [["Station", "Date", "pH"], ["A", date(2020, 1, 1), 7], [None, date(2020, 2, 1), 8]]
    assert [row[0] for row in rows_of(read(write_workbook(tmp_path / "b.xlsx", {"S": rows}, ["A2:A3"])))] == ["A", "A"]
