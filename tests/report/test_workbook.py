import csv
import io
import zipfile
from datetime import datetime

import pytest
from openpyxl import load_workbook

from tests.rivers import river, saved
from wqdesk.data.project_data import ProjectData
from wqdesk.errors import Cancelled
from wqdesk.features.registry import FEATURES
from wqdesk.project.state import Project
from wqdesk.report import chart_series, tables, workbook
from wqdesk.report.contents import report_sections

AWKWARD = ["=1+1", "#N/A", "@x", "a\x01b/c\\[d]", "北門 <b>x</b>", "long " * 80 + "name"]


def table_of(sheet):
    header, *rows = sheet.iter_rows(min_row=tables.HEADER_ROW, values_only=True)
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_reports_numbers_are_the_command_lines(wqdesk, tmp_path):
    options = ("--station=Mill Bridge", "--parameter=pH", "--models=blend,elm,kriging", "--seed=7")
    found = wqdesk.json("compare", "--sample", *options, "--report", tmp_path / "r.xlsx")["results"][0]
    book, blend = load_workbook(tmp_path / "r.xlsx"), found["models"]["blend"]
    assert next(row for row in table_of(book["Models"]) if row["Model"] == "Blend")["RMSE"] == pytest.approx(
        blend["rmse"], rel=1e-14
    )
    predictions = [row for row in table_of(book["Predictions"]) if row["Role"] != "training"]
    assert [row["Date"] for row in predictions] == [datetime.fromisoformat(one["date"]) for one in blend["predictions"]]
    for column, key in (("Measured", "observed"), ("Blend estimate", "predicted"), ("Blend low", "lower")):
        assert [row[column] for row in predictions] == pytest.approx([one[key] for one in blend["predictions"]])

    assert book.sheetnames[:2] == ["Summary", "Contents"]
    assert "simulated" in book["Summary"]["A3"].value
    assert [
        cell.hyperlink.location.split("'")[1] for cell in book["Contents"]["A"] if cell.hyperlink
    ] == book.sheetnames[2:]
    record = {row["Item"]: row["Value"] for row in table_of(book["Record"])}
    assert (record["Seed"], len(record["SHA-256"])) == ("7", 64)
    series = book["Compare charts"]._charts[0].series
    assert {one.yVal.numRef.f.split("!")[0] for one in series} == {"'Predictions'"}
    assert all(
        book[name].freeze_panes and book[name].auto_filter.ref for name in ("Models", "Predictions", "Correlations")
    )


def test_users_text_stays_text(wqdesk, tmp_path):
    table = river(periods=60).rename(columns={"conductivity": "=SUM(A1) (=m/g)"})
    table["station"] = table["station"].map({f"S{number}": name for number, name in enumerate(AWKWARD, 1)})
    path = saved(table, tmp_path / "=file.csv")
    wqdesk("compare", path, "--models=linear", "--report", tmp_path / "r.xlsx")
    assert "\x01" not in wqdesk.out
    cells = [cell for sheet in load_workbook(tmp_path / "r.xlsx") for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells} <= {"s", "inlineStr", "n", "d"}
    assert {cell.value for cell in cells} >= {name.replace("\x01", "␁") for name in AWKWARD}
    rows = list(csv.DictReader(io.StringIO(wqdesk("read", path))))
    assert {row["station"] for row in rows} >= {"'=1+1", "'@x", "#N/A"}
    assert {row["parameter"] for row in rows} == {"temperature", "'=SUM(A1)"}


def test_a_long_table_goes_on_over_several_sheets(wqdesk, tmp_path, monkeypatch):
    for module in (workbook, chart_series):
        monkeypatch.setattr(module, "MOST_ROWS", 250)
    wqdesk(
        "compare",
        saved(river(periods=60, gaps=0), tmp_path / "r.csv"),
        "--models=linear",
        "--report",
        tmp_path / "r.xlsx",
    )
    book = load_workbook(tmp_path / "r.xlsx")
    assert [len(table_of(book[name])) for name in book.sheetnames if name.startswith("Predictions")] == [250, 250, 220]


def test_a_report_that_cannot_be_written_loses_nothing(wqdesk, tmp_path):
    source, old = saved(river(), tmp_path / "r.csv"), tmp_path / "old.xlsx"
    old.write_bytes(b"last month's")
    old.chmod(0o444)
    assert "read-only" in wqdesk.refusal("read", source, "--overwrite", "--report", old)
    assert "cannot be written" in wqdesk.refusal("read", source, "--report", tmp_path / "no folder" / "r.xlsx")
    assert "input files" in wqdesk.refusal("read", source, "--report", source)
    assert old.read_bytes() == b"last month's"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["old.xlsx", "r.csv"]


def test_a_cancelled_export_leaves_the_old_file_and_no_drafts(sample: ProjectData, tmp_path, monkeypatch):
    def cancel(done):
        if done > 0.5:
            raise Cancelled

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    sections = report_sections(Project(sample), [], FEATURES)
    workbook.write_report(sections, sample, tmp_path / "r.xlsx")
    before = (tmp_path / "r.xlsx").read_bytes()
    with pytest.raises(Cancelled):
        workbook.write_report(sections, sample, tmp_path / "r.xlsx", cancel)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]
    assert zipfile.is_zipfile(tmp_path / "r.xlsx")
