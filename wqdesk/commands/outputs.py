"""Refusing, before any work is done, an output that would destroy another file."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from wqdesk.commands.options import Given
from wqdesk.errors import InputError
from wqdesk.language import tr
from wqdesk.report.formats import format_of
from wqdesk.report.recognise import is_our_report


def check_outputs(given: Given, project: Path | None, inputs: Sequence[Path]) -> None:
    """Raise InputError for an output in another file's place.

    A report may replace a report that wqdesk wrote, and a save the project that was opened.
    """
    report, save, export = (getattr(given, name, None) for name in ("report", "save", "export"))
    projects = [project] if project else []
    for one, other in combinations(filter(None, [report, save, export, getattr(given, "save_layout", None)]), 2):
        if one.resolve() == other.resolve():
            raise InputError(tr("Two outputs cannot both be {path}. Choose another name.", path=one))
    if export and export.exists():
        _refuse_inputs(export, [*inputs, *projects])
        if not given.overwrite:
            raise InputError(tr("{path} exists. Choose another name, or replace it with --overwrite.", path=export))
    if report and report.exists():
        _refuse_inputs(report, [*inputs, *projects])
        if not given.overwrite and not is_our_report(report):
            raise InputError(
                tr(
                    "{path} exists, and is not a report as wqdesk wrote it. Choose another name, or replace it with "
                    "--overwrite.",
                    path=report,
                )
            )
    if report:
        format_of(report)
    if save and save.exists():
        _refuse_inputs(save, inputs)
        if not given.overwrite and not _is_among(save, projects):
            raise InputError(
                tr(
                    "{path} exists, and is not the project that was opened. Choose another name, or replace it with "
                    "--overwrite.",
                    path=save,
                )
            )


def _is_among(output: Path, paths: Sequence[Path]) -> bool:
    return any(path.is_file() and path.samefile(output) for path in paths)


def _refuse_inputs(output: Path, inputs: Sequence[Path]) -> None:
    if _is_among(output, inputs):
        raise InputError(
            tr("{path} is one of the input files, and would be overwritten. Choose another name.", path=output)
        )
