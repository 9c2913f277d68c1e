"""Writing a report in the format that its file name asks for."""

from pathlib import Path
from typing import TYPE_CHECKING

from wqdesk.errors import InputError
from wqdesk.language import tr
from wqdesk.report.contents import Report
from wqdesk.runtime.files import replacing
from wqdesk.runtime.progress import Progress, no_progress

if TYPE_CHECKING:
    from wqdesk.report.drawing import Draw

WORD, PDF, WORKBOOK = ".docx", ".pdf", ".xlsx"


def format_of(path: Path) -> str:
    if path.suffix.lower() not in (WORD, PDF, WORKBOOK):
        raise InputError(
            tr("{path} names no format. End it in .docx or .pdf for the brief, or .xlsx for the workbook.", path=path)
        )
    return path.suffix.lower()


def write_report(report: Report, path: Path, progress: Progress = no_progress, draw: "Draw | None" = None) -> None:
    """A brief needs `draw`. Each format's libraries load only when it is asked for."""
    wanted = format_of(path)
    with replacing(path) as stream:
        if wanted == WORKBOOK:
            from wqdesk.report.workbook import write_workbook

            write_workbook(report, stream, progress)
            return
        assert draw is not None
        if wanted == WORD:
            from wqdesk.report.word import write_word

            write_word(report, stream, progress, draw)
        else:
            from wqdesk.report.pdf import write_pdf

            write_pdf(report, stream, progress, draw)
