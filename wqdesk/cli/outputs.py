"""Refusing, before any work is done, an output that would destroy another file."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from wqdesk.errors import InputError
from wqdesk.language import tr
from wqdesk.report.formats import format_of
from wqdesk.report.recognise import is_our_report

_INPUT_OPTIONS = {"network", "river_lines", "apply", "standard", "costs"}


def check_outputs(options: Namespace, project: Path | None, spreadsheets: Sequence[Path]) -> None:
    """A report may replace a report that wqdesk wrote, and a save the project that was opened."""
    report, save = options.report, getattr(options, "save", None)
    if report and save and report.resolve() == save.resolve():
        raise InputError(tr("The report and the project cannot both be {path}. Choose another name.", path=report))
    others = [Path(value) for name, value in vars(options).items() if name in _INPUT_OPTIONS and value]
    inputs = [*spreadsheets, *others, *getattr(options, "set_up", [])]
    if (export := getattr(options, "export", None)) and export.exists():
        _refuse_inputs(export, [*inputs, *filter(None, [project])])
        if not options.overwrite:
            raise InputError(tr("{path} exists. Choose another name, or replace it with --overwrite.", path=export))
    if report and report.exists():
        _refuse_inputs(report, [*inputs, *filter(None, [project])])
        if not options.overwrite and not is_our_report(report):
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
        if not options.overwrite and not _is_among(save, list(filter(None, [project]))):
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
