"""The report: a summary, a list of contents, then each section's charts and tables."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from lxml import etree
from openpyxl import Workbook

from wqdesk.data.project_data import ProjectData
from wqdesk.errors import InputError
from wqdesk.language import tr
from wqdesk.presentation.views import Section, View
from wqdesk.report import cells, recognise
from wqdesk.report.charts import MOST_CHARTS, Placed, write_charts
from wqdesk.report.record import methods_view, record_view
from wqdesk.report.summary import write_summary
from wqdesk.report.tables import MOST_ROWS, write_table
from wqdesk.runtime.files import replacing
from wqdesk.runtime.progress import Progress, no_progress

_TAB_COLOURS = ("0077BB", "009E73", "E69F00", "CC79A7", "56B4E9", "999933")
_CELLS_PER_CHART = 2000


def write_report(sections: Sequence[Section], data: ProjectData, path: Path, progress: Progress = no_progress) -> None:
    book = _Book()
    try:
        with replacing(path) as stream:
            first_sheets = [book.add_section(section, number) for number, section in enumerate(sections)]
            book.entries.append((tr("About this report"), "", ""))
            for view in (methods_view(sections), record_view(sections, data)):
                about = book.add_table(view.title, view.title, view, "999999")
            with _temporary_files():
                write_summary(book.summary, sections, first_sheets, about[0].title, data.simulated)
                book.write(progress)
            book.workbook.save(stream)
    finally:
        book.release()


@contextlib.contextmanager
def _temporary_files() -> Iterator[None]:
    """openpyxl streams each sheet through the temporary folder, which may be full though the report's is not."""
    try:
        yield
    except (OSError, etree.SerialisationError):
        raise InputError(
            tr(
                "The report cannot be made, because the temporary folder, {folder}, is full or cannot be written. "
                "Free some space there. Nothing was changed.",
                folder=tempfile.tempdir or "",
            )
        ) from None


class _Book:
    def __init__(self) -> None:
        self.workbook = Workbook(write_only=True)
        self.workbook.properties.creator, self.workbook.properties.created = recognise.CREATOR, datetime.now()
        self.workbook.properties.identifier = recognise.IDENTIFIER
        self.summary, self.contents = self._new_sheet(tr("Summary")), self._new_sheet(cells.contents_title())
        self.entries: list[tuple[str, str, str]] = []
        self.writers: list[tuple[int, Callable[[Progress], None]]] = []

    def add_section(self, section: Section, number: int) -> str:
        """Plan a section's sheets, and give the name of its first table."""
        colour, views = _TAB_COLOURS[number % len(_TAB_COLOURS)], [view for view in section.views if len(view)]
        self.entries.append((section.question, "", ""))
        charts: list[Placed] = []
        first = self.contents.title
        for index, view in enumerate(sorted(views, key=lambda view: view.chart_only)):
            name = view.title if view.title not in self.workbook.sheetnames else f"{section.title} - {view.title}"
            sheets = self.add_table(name, view.title, view, colour)
            charts += [Placed(chart, view, sheets) for chart in view.charts]
            if index == 0:
                first = sheets[0].title
                if count := min(sum(len(view.charts) for view in views), MOST_CHARTS):
                    sheet = self._sheet(
                        tr("{section} charts", section=section.title),
                        tr("Native charts, tied to the tables that follow."),
                        colour,
                    )
                    self.writers.append((count * _CELLS_PER_CHART, partial(write_charts, sheet, sheet.title, charts)))
        return first

    def add_table(self, name: str, title: str, view: View, colour: str) -> list[Any]:
        sheets = []
        for start in range(0, len(view), MOST_ROWS):
            rows = range(start, min(start + MOST_ROWS, len(view)))
            sheets.append(
                self._sheet(name, tr("Continued.") if start else view.note or tr("The points of a chart."), colour)
            )
            self.writers.append((len(rows) * len(view.columns), partial(write_table, sheets[-1], title, view, rows)))
        return sheets

    def _new_sheet(self, name: str) -> Any:
        self.workbook._add_sheet(sheet := cells.Sheet(self.workbook, name))
        return sheet

    def _sheet(self, name: str, about: str, colour: str) -> Any:
        # Sheet names are all our own words; openpyxl numbers one that is taken.
        sheet = self._new_sheet(name[:29])
        sheet.sheet_properties.tabColor = colour
        self.entries.append(("", sheet.title, about))
        return sheet

    def write(self, progress: Progress) -> None:
        sheet = self.contents
        cells.set_up_page(sheet, landscape=False)
        sheet.column_dimensions["A"].width, sheet.column_dimensions["B"].width = 24, 76
        sheet.append([cells.text_cell(sheet, sheet.title, cells.TITLE)])
        sheet.append(
            [
                cells.text_cell(
                    sheet,
                    tr("Click a name to go to its sheet, and a sheet's title to come back."),
                    cells.Look(colour=cells.MUTED),
                )
            ]
        )
        for row, (heading, name, about) in enumerate(self.entries, 3):
            if heading:
                sheet.merged_cells.add(f"A{row}:B{row}")
                sheet.row_dimensions[row].height = cells.row_height(heading, 100, 11) + 3
                sheet.append([cells.text_cell(sheet, heading, cells.HEADING)])
            else:
                sheet.row_dimensions[row].height = cells.row_height(about, 76)
                sheet.append([cells.link_cell(sheet, name, name), cells.text_cell(sheet, about, cells.NOTE)])
        done, total = 0, 1.1 * sum(cost for cost, _ in self.writers)  # the last tenth is the zipping
        for cost, writer in self.writers:
            writer(lambda share, done=done, cost=cost: progress((done + share * cost) / total))  # type: ignore[misc]
            done += cost
        for written in self.workbook.worksheets:
            written.close()

    def release(self) -> None:
        """openpyxl streams each sheet through a temporary file, and leaves them behind if it never gets to save."""
        for sheet in self.workbook.worksheets:
            if sheet._writer is not None:
                with contextlib.suppress(Exception):
                    sheet.close()
                with contextlib.suppress(OSError, ValueError):
                    sheet._writer.cleanup()
