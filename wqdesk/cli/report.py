"""`--report`: choosing its sections, and writing it."""

from argparse import Namespace
from collections.abc import Sequence

from wqdesk.cli.terminal import progress_line, tell
from wqdesk.data.project_data import ProjectData
from wqdesk.errors import InputError
from wqdesk.language import listed, tr
from wqdesk.report.contents import Part, report_of
from wqdesk.report.formats import WORKBOOK, format_of, write_report


def write_asked_report(options: Namespace, parts: Sequence[Part], data: ProjectData) -> None:
    report = report_of(_chosen(parts, options.sections), data, options.title, options.author)
    draw = None
    if format_of(options.report) != WORKBOOK:
        from wqdesk.gui.charts import for_briefs

        for_briefs.start_without_a_window()
        draw = for_briefs.draw
    with progress_line(tr("Writing the report")) as progress:
        write_report(report, options.report, progress, draw)
    tell(tr("Wrote {path}", path=options.report))


def _chosen(parts: Sequence[Part], sections: str) -> list[Part]:
    wanted = [key.strip().lower() for key in sections.split(",") if key.strip()]
    offered = ["all", *dict.fromkeys(part.key for part in parts)]
    if unknown := [key for key in wanted if key not in offered]:
        raise InputError(
            tr("This report has no section “{name}”. Choose from: {names}.", name=unknown[0], names=listed(offered, 30))
        )
    if not wanted:
        return [part for part in parts if part.usual]
    return [part for part in parts if part.key in wanted or "all" in wanted]
