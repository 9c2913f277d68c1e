"""How files are saved: workbooks' formats, OpenDocument, encodings, quotation marks, and names on the command line."""

import zipfile
from datetime import date

import pytest
from openpyxl import load_workbook
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from tests.importing.receipts import asked, listed
from tests.rivers import read, rows_of, write_workbook
from wqdesk.cli.parser import parse_arguments
from wqdesk.data.receipt import Outcome
from wqdesk.features.registry import FEATURES
from wqdesk.importing.files import text as text_files
from wqdesk.importing.files.encodings import words_in_each_encoding

HEADER = ["Station", "Date", "DO saturation (%)"]


def changed(path, rows, change):
    book = load_workbook(write_workbook(path, {"Data": rows}))
    change(book, book.active)
    book.save(path)
    return path


def test_percentages_are_read_as_they_are_shown(tmp_path):
    def formats(book, sheet):
        for cell, code in (("C2", "0%"), ("C3", "0.0%"), ("C4", '0"%"')):
            sheet[cell].number_format = code

    rows = [HEADER, *(["A", date(2020, 1, day), value] for day, value in enumerate([0.95, 0.91125, 93, 0.95], 1))]
    assert [row[4] for row in rows_of(read(changed(tmp_path / "b.xlsx", rows, formats)))] == [95, 91.125, 93, 0.95]


def test_hidden_cells_are_read_and_listed(tmp_path):
    def hide(book, sheet):
        sheet.row_dimensions[3].hidden = sheet.column_dimensions["D"].hidden = True

    rows = [[*HEADER, "pH"], ["A", date(2020, 1, 1), 90, 7], ["A", date(2020, 1, 2), 91, 8]]
    data = read(changed(tmp_path / "b.xlsx", rows, hide))
    assert len(rows_of(data)) == 4
    assert listed(data, Outcome.FLAGGED) == {"row 3": "hidden-cells", "column D": "hidden-cells"}


def test_a_workbook_that_counts_from_1904(tmp_path):
    rows = [HEADER, ["A", date(2020, 1, 15), 90], ["B", (date(2020, 1, 15) - date(1904, 1, 1)).days, 90]]
    path = changed(tmp_path / "b.xlsx", rows, lambda book, sheet: setattr(book, "epoch", CALENDAR_MAC_1904))
    assert [row[1] for row in rows_of(read(path))] == ["2020-01-15"] * 2


def test_a_stray_space_far_down_costs_nothing(tmp_path):
    rows = [HEADER, ["A", date(2020, 1, 15), 90]]
    path = changed(tmp_path / "b.xlsx", rows, lambda book, sheet: sheet.cell(200_000, 700, " "))
    assert rows_of(read(path)) == [("A", "2020-01-15", "DO saturation", "%", 90, "")]


def test_dates_that_a_spreadsheet_half_converted(tmp_path):
    def with_dates(*dates):
        return write_workbook(tmp_path / "b.xlsx", {"Data": [HEADER, *(["A", day, 90] for day in dates)]})

    path = with_dates("25/01/2021", date(2021, 8, 2), "22/02/2021")
    assert asked(read, path).answer == "date_order"
    assert [row[1] for row in rows_of(read(path, date_order="dmy"))] == ["2021-01-25", "2021-02-08", "2021-02-22"]
    assert [row[1] for row in rows_of(read(path, date_order="mdy"))] == ["2021-01-25", "2021-02-22", "2021-08-02"]
    assert len(rows_of(read(with_dates("25/01/2021", date(2021, 8, 2), date(2021, 8, 20))))) == 3


def test_an_open_document_file(tmp_path):
    def word(text, more=""):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'

    def visit(day, kind, value):
        return (
            f'<table:table-cell office:value-type="date" office:date-value="{day}"/>'
            f'<table:table-cell office:value-type="{kind}" office:value="{value}"/>'
        )

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    merged = word("A", 'table:number-rows-spanned="2"')
    content = (
        f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Data">'
        f"<table:table-row>{''.join(map(word, HEADER))}</table:table-row>"
        f"<table:table-row>{merged}{visit('2020-01-15', 'percentage', 0.95)}</table:table-row>"
        '<table:table-row table:visibility="collapse">'
        f"<table:covered-table-cell/>{visit('2020-02-15', 'float', 93)}</table:table-row>"
        "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    with zipfile.ZipFile(tmp_path / "b.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    data = read(tmp_path / "b.ods")
    assert [(*row[:2], row[4]) for row in rows_of(data)] == [("A", "2020-01-15", 95), ("A", "2020-02-15", 93)]
    assert listed(data, Outcome.FLAGGED) == {"row 3": "hidden-cells"}


@pytest.mark.parametrize("saved", ["utf-16", "utf-8-sig"])
@pytest.mark.parametrize("chosen", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_byte_order_mark_overrules_the_encoding(tmp_path, saved, chosen):
    (tmp_path / "a.csv").write_text("Site\tDate\tTemp °C\nSüd\t2021-03-15\t8.5\n", encoding=saved)
    assert rows_of(read(tmp_path / "a.csv", encoding=chosen)) == [("Süd", "2021-03-15", "Temp", "°C", 8.5, "")]


def test_a_files_words_under_each_encoding(tmp_path):
    (tmp_path / "a.csv").write_text("站名,date,水溫\n", encoding="cp950")
    words = words_in_each_encoding(tmp_path / "a.csv")
    assert (words["cp950"], words["utf-8-sig"]) == (["站名", "水溫"], [None, None])


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("block", [1, 7, 64, 2**18])
def test_quotation_marks_wherever_the_file_is_cut(tmp_path, monkeypatch, line_end, block):
    monkeypatch.setattr(text_files, "_BLOCK_BYTES", block)
    lines = [
        "Station,Date,pH,Note",
        '="0061",2020-01-15,7,12" pipe',
        '"Süd" mill,2020-02-15,8,"a, b"',
        'B,2020-02-15,9,"two',
        'lines"',
    ]
    (tmp_path / "a.csv").write_bytes(line_end.join(lines).encode())
    measurements = read(tmp_path / "a.csv").measurements
    assert measurements.samples["station"].tolist() == ["0061", '"Süd" mill', "B"]
    assert measurements.labels["Note"].tolist() == ['12" pipe', "a, b", "two lines"]


def test_wildcards_are_expanded(wqdesk, tmp_path):
    folder = tmp_path / "data [2020]"
    folder.mkdir()
    for name in ("a.csv", "b.csv", "~$a.csv", "c.txt"):
        (folder / name).write_text(f"station,date,pH\n{name},2020-01-13,7\n")
    assert [line.split(",")[0] for line in wqdesk("read", folder / "*.csv").splitlines()[1:]] == ["a.csv", "b.csv"]
    assert "*.ods is not a file" in wqdesk.refusal("read", folder / "*.ods")


@pytest.mark.parametrize("names", [["C:\\data\\March.XLSX"], ["a.csv", "b.csv"], ["river.wqdesk"], []])
def test_files_dropped_on_the_shortcut_open_the_window(names):
    options = parse_arguments(names, FEATURES)
    assert (options.command, list(map(str, options.files))) == ("open", names)
